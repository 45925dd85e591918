//! A test on one of the catalogue's attributes, in XACML and in Cedar. An absent attribute passes neither the test nor
//! its opposite.

use std::collections::BTreeSet;

use super::addresses::{families, pattern};
use super::cedar_string::quoted;
use super::logic::Field;
use super::profile::Names;
use super::questions::{call, size};
use crate::policy::{
    AttributeTest, AttributeType, AttributeValue, Catalogue, Network, Order, Predicate, SUBJECT_ID,
    Selector, TAGS,
};
use crate::xacml::{DataType, Designator, Expression, Function, Value};

fn string(text: &str) -> Expression {
    Expression::Value(Value::string(text))
}

fn has_values(count: i64, attribute: &Designator) -> Expression {
    let count = Expression::Value(Value::integer(count));
    call("integer-equal", [size(attribute), count])
}

fn only(attribute: &Designator) -> Expression {
    let function = format!("{}-one-and-only", attribute.kind.name());
    call(&function, [Expression::Designator(attribute.clone())])
}

fn compares(attribute: &Designator, order: Order, hundredths: i64) -> Expression {
    let relation = match order {
        Order::Less => "less-than",
        Order::AtMost => "less-than-or-equal",
        Order::AtLeast => "greater-than-or-equal",
        Order::More => "greater-than",
    };
    let [whole, fractional] = [DataType::Integer, DataType::Double].map(|kind| Designator {
        kind,
        ..attribute.clone()
    });
    // The JSON profile sends a whole number as an integer, whatever the attribute's type.
    let sent_as = |own: &Designator, other: &Designator, bound: Value| {
        let function = format!("{}-{relation}", own.kind.name());
        let holds = call(&function, [only(own), Expression::Value(bound)]);
        call("and", [has_values(1, own), has_values(0, other), holds])
    };
    let as_whole = sent_as(
        &whole,
        &fractional,
        Value::integer(order.whole_bound(hundredths)),
    );
    if attribute.kind == DataType::Integer {
        return as_whole;
    }
    let bound = Value::double(hundredths as f64 / 100.0);
    call("or", [as_whole, sent_as(&fractional, &whole, bound)])
}

/// That the request shows the test to have this truth.
pub fn in_xacml(names: &Names, test: &AttributeTest, truth: bool) -> Expression {
    let own = &names.attribute(&test.attribute);
    let is_set = matches!(
        test.predicate,
        Predicate::Contains(_) | Predicate::ContainsValueOf(_)
    );
    let mut parts = vec![if is_set {
        call("not", [has_values(0, own)])
    } else {
        has_values(1, own)
    }];
    parts.extend(test.other().map(|id| has_values(1, &names.attribute(id))));
    let bag = || Expression::Designator(own.clone());
    let matches = |network| {
        call(
            "string-regexp-match",
            [string(&pattern(network)), only(own)],
        )
    };
    let holds = match &test.predicate {
        Predicate::Compares(order, bound) => {
            return compares(own, if truth { *order } else { order.opposite() }, *bound);
        }
        Predicate::IsTrue => only(own),
        Predicate::Among(listed) => {
            let listed = call("string-bag", listed.iter().map(|text| string(text)));
            call("string-is-in", [only(own), listed])
        }
        Predicate::SameAs(other) => {
            call("string-equal", [only(own), only(&names.attribute(other))])
        }
        Predicate::Contains(member) => call("string-is-in", [string(member), bag()]),
        Predicate::ContainsValueOf(other) => {
            call("string-is-in", [only(&names.attribute(other)), bag()])
        }
        Predicate::InNetworks(networks) => {
            let any_matches =
                |networks: &BTreeSet<Network>| call("or", networks.iter().copied().map(matches));
            parts.extend((!truth).then(|| any_matches(&families(networks))));
            if networks.iter().any(|network| network.first.is_ipv6()) {
                parts.push(call("not", [matches(Network::MAPPED)]));
            }
            any_matches(networks)
        }
    };
    parts.push(if truth { holds } else { call("not", [holds]) });
    call("and", parts)
}

pub fn selected(names: &Names, selector: &Selector) -> Expression {
    let is_in = |value, attribute| {
        call(
            "string-is-in",
            [string(value), Expression::Designator(attribute)],
        )
    };
    match selector {
        Selector::UnknownTags => has_values(0, &names.attribute(TAGS)),
        Selector::Prefix(prefix) => starts_with(names.designator(&Field::Resource), prefix),
        Selector::Tag(tag) => is_in(tag, names.attribute(TAGS)),
    }
}

/// That some value of the attribute starts so.
fn starts_with(attribute: Designator, prefix: &str) -> Expression {
    let [any_of, starts_with] = ["any-of", "string-starts-with"].map(|name| {
        Function::from_id(&format!("urn:oasis:names:tc:xacml:3.0:function:{name}"))
            .expect("it is a standard function")
    });
    let arguments = vec![
        Expression::Function(starts_with),
        string(prefix),
        Expression::Designator(attribute),
    ];
    Expression::Apply(any_of, arguments)
}

pub fn xacml_values(attribute: &Designator, value: &AttributeValue) -> Vec<Value> {
    match value {
        AttributeValue::Boolean(truth) => vec![Value::boolean(*truth)],
        AttributeValue::Number(number) if attribute.kind == DataType::Integer => {
            vec![Value::integer(*number as i64)]
        }
        AttributeValue::Number(number) => vec![Value::double(*number)],
        AttributeValue::Text(text) => vec![Value::string(text)],
        AttributeValue::Texts(texts) => texts.iter().map(|text| Value::string(text)).collect(),
    }
}

/// The test that an attribute is given, and its value.
pub fn cedar_access(id: &str) -> (String, String) {
    let (owner, name) = id.split_once('.').unwrap_or_default();
    let variable = if owner == "subject" {
        "principal"
    } else {
        owner
    };
    let name = quoted(name);
    (
        format!("{variable} has {name}"),
        format!("{variable}[{name}]"),
    )
}

pub fn in_cedar(catalogue: &Catalogue, test: &AttributeTest, truth: bool) -> String {
    let is_user = |id: &String| catalogue.attribute_type(id) == Some(AttributeType::User);
    let of_entities = test.attributes().any(is_user);
    let (mut parts, mut values) = (Vec::new(), Vec::new());
    for id in test.attributes() {
        if of_entities && id == SUBJECT_ID {
            values.push("principal".into());
        } else {
            let (given, value) = cedar_access(id);
            parts.push(given);
            values.push(value);
        }
    }
    let (own, other) = (&values[0], &values[values.len() - 1]);
    let holds = match &test.predicate {
        Predicate::IsTrue => return format!("({} && {own} == {truth})", parts[0]),
        Predicate::Among(listed) => {
            let listed: Vec<String> = listed.iter().map(|text| quoted(text)).collect();
            format!("[{}].contains({own})", listed.join(", "))
        }
        Predicate::Compares(order, bound) => {
            let is_decimal =
                catalogue.attribute_type(&test.attribute) == Some(AttributeType::Decimal);
            cedar_comparison(own, *order, *bound, is_decimal)
        }
        Predicate::SameAs(_) => format!("{own} == {other}"),
        Predicate::Contains(member) => {
            parts.push(format!("!{own}.isEmpty()"));
            format!("{own}.contains({})", quoted(member))
        }
        Predicate::ContainsValueOf(_) => {
            parts.push(format!("!{own}.isEmpty()"));
            format!("{own}.contains({other})")
        }
        Predicate::InNetworks(networks) => {
            parts.push(in_ranges(own, &families(networks)));
            if networks.iter().any(|network| network.first.is_ipv6()) {
                parts.push(format!("!{}", in_ranges(own, &[Network::MAPPED].into())));
            }
            in_ranges(own, networks)
        }
    };
    parts.push(if truth { holds } else { format!("!({holds})") });
    format!("({})", parts.join(" && "))
}

fn in_ranges(value: &str, networks: &BTreeSet<Network>) -> String {
    let test = |network: &Network| {
        // Cedar refuses the dotted form in which Rust prints this range.
        let range = match *network {
            Network::MAPPED => "::ffff:0:0/96".into(),
            other => other.to_string(),
        };
        format!("{value}.isInRange(ip(\"{range}\"))")
    };
    format!(
        "({})",
        Vec::from_iter(networks.iter().map(test)).join(" || ")
    )
}

fn cedar_comparison(value: &str, order: Order, hundredths: i64, is_decimal: bool) -> String {
    if !is_decimal {
        return format!("{value} {} {}", order.sign(), order.whole_bound(hundredths));
    }
    let method = match order {
        Order::Less => "lessThan",
        Order::AtMost => "lessThanOrEqual",
        Order::AtLeast => "greaterThanOrEqual",
        Order::More => "greaterThan",
    };
    format!(
        "{value}.{method}(decimal(\"{:.2}\"))",
        hundredths as f64 / 100.0
    )
}

/// An expression that errs if the attribute has a value of another type. A truth value is only compared, and needs none.
pub fn cedar_guard(id: &str, value_type: AttributeType) -> Option<String> {
    let (given, value) = cedar_access(id);
    let probe = match value_type {
        AttributeType::Boolean => return None,
        AttributeType::Integer => format!("{value} * 0 == 0"),
        AttributeType::String => format!("{value} like \"*\""),
        AttributeType::Decimal => format!("{value}.lessThan(decimal(\"0.0\")) || true"),
        AttributeType::Set => format!("{value}.isEmpty() || true"),
        AttributeType::Ip => format!("{value}.isIpv4() || true"),
        AttributeType::User => format!("{value} in principal || true"),
    };
    Some(format!("(if {given} then {probe} else true)"))
}
