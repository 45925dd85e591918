//! `bind` statements.

use std::collections::BTreeSet;

use super::rule::{self, has, name, part, parts, words};
use super::{Fault, Pair, Rule};
use crate::policy::{
    AttributeTest, Binding, Condition, FactBinding, Kind, Network, Order, Predicate, Target,
    TermBinding,
};

pub(super) fn of_term(pair: &Pair, kind: Kind) -> Result<Binding, Fault> {
    if kind == Kind::Purpose {
        return Err(Fault::at(
            &part(pair, Rule::kind),
            "a catalogue has no purposes; name their values under [xacml.values.purpose]",
        ));
    }
    let mut binding = TermBinding {
        kind,
        words: name(&part(pair, Rule::term))?,
        wholly: BTreeSet::new(),
        partly: BTreeSet::new(),
    };
    for written in parts(pair, Rule::target) {
        let value = words(&part(&written, Rule::text));
        if value.is_empty() {
            return Err(Fault::at(
                &written,
                "an id, a prefix or a tag cannot be empty",
            ));
        }
        let target = if has(&written, Rule::PREFIX) {
            Target::Prefix(value)
        } else if has(&written, Rule::TAG) {
            Target::Tag(value)
        } else {
            Target::Entry(value)
        };
        if kind != Kind::Resource && !matches!(target, Target::Entry(_)) {
            return Err(Fault::at(
                &written,
                "only a resource is bound by prefix or tag",
            ));
        }
        if has(&written, Rule::PART_OF) {
            binding.partly.insert(target);
        } else {
            binding.wholly.insert(target);
        }
    }
    Ok(Binding::Term(binding))
}

pub(super) fn of_fact(pair: &Pair) -> Result<Binding, Fault> {
    let mut tests = BTreeSet::new();
    let condition = match parts(pair, Rule::truth).next() {
        Some(truth) if is_true(&truth) => Condition::ALWAYS,
        Some(_) => Condition::Any(Vec::new()),
        None => formula(&part(pair, Rule::formula), &mut tests)?,
    };
    Ok(Binding::Fact(FactBinding {
        name: name(&part(pair, Rule::text))?,
        condition,
        tests,
    }))
}

fn is_true(truth: &Pair) -> bool {
    truth.as_str().eq_ignore_ascii_case("true")
}

fn formula(pair: &Pair, tests: &mut BTreeSet<AttributeTest>) -> Result<Condition, Fault> {
    let mut inner = || {
        let parts = pair.clone().into_inner();
        parts
            .filter(|part| ![Rule::AND, Rule::OR, Rule::NOT].contains(&part.as_rule()))
            .map(|part| formula(&part, tests))
            .collect::<Result<Vec<_>, _>>()
    };
    match pair.as_rule() {
        Rule::formula => Ok(Condition::any(inner()?)),
        Rule::formula_all => Ok(Condition::all(inner()?)),
        Rule::formula_not => Ok(Condition::all(inner()?).negated()),
        Rule::attribute_test => attribute_test(pair, tests),
        _ => rule::condition(pair),
    }
}

fn attribute_test(pair: &Pair, tests: &mut BTreeSet<AttributeTest>) -> Result<Condition, Fault> {
    let mut pieces = pair.clone().into_inner();
    let attribute = pieces.next().expect("the grammar requires it").as_str();
    let mut test = |predicate| {
        let test = AttributeTest {
            attribute: attribute.into(),
            predicate,
        };
        let fact = test.fact();
        tests.insert(test);
        Condition::Fact(fact)
    };
    let (Some(sign), Some(operand)) = (pieces.next(), pieces.next()) else {
        return Ok(test(Predicate::IsTrue));
    };
    let orders = [Order::Less, Order::AtMost, Order::AtLeast, Order::More];
    let order = orders.into_iter().find(|own| own.sign() == sign.as_str());
    let written = || operand.as_str().to_owned();
    let equal = match (sign.as_rule(), operand.as_rule(), order) {
        (Rule::CONTAINS, Rule::text, _) => test(Predicate::Contains(words(&operand))),
        (Rule::CONTAINS, ..) => test(Predicate::ContainsValueOf(written())),
        (_, Rule::networks, _) => {
            let listed = parts(&operand, Rule::network).map(|each| network(&each));
            test(Predicate::InNetworks(listed.collect::<Result<_, _>>()?))
        }
        (_, Rule::texts, _) => {
            let listed = parts(&operand, Rule::text).map(|text| words(&text));
            test(Predicate::Among(listed.collect()))
        }
        (_, Rule::number, Some(order)) => test(Predicate::Compares(order, rule::hundredths(pair))),
        (.., Some(_)) => return Err(Fault::at(&operand, "this sign compares with a number")),
        (_, Rule::number, None) => Condition::all(
            [Order::AtLeast, Order::AtMost]
                .map(|order| test(Predicate::Compares(order, rule::hundredths(pair)))),
        ),
        (_, Rule::text, None) => test(Predicate::Among([words(&operand)].into())),
        (_, Rule::truth, None) if is_true(&operand) => test(Predicate::IsTrue),
        (_, Rule::truth, None) => test(Predicate::IsTrue).negated(),
        _ => test(Predicate::SameAs(written())),
    };
    Ok(if sign.as_str() == "!=" {
        equal.negated()
    } else {
        equal
    })
}

fn network(pair: &Pair) -> Result<Network, Fault> {
    let network = match pair.as_str().split_once('/') {
        Some((first, bits)) => (first.parse().ok().zip(bits.parse().ok()))
            .and_then(|(first, bits)| Network::new(first, bits)),
        None => pair.as_str().parse().ok().map(Network::of_one),
    };
    let advice = match network {
        Some(network) if !Network::MAPPED.contains(network.first) => return Ok(network),
        Some(_) => "write an IPv4 range in its own notation, as 10.8.0.0/16",
        None => "write a range by its first address, as 10.8.0.0/16 or fd00::/8",
    };
    Err(Fault::at(pair, advice))
}

/// Whether it takes something out of every decision, which a reader of the file should find explained.
pub(super) fn needs_reason(binding: &Binding) -> bool {
    match binding {
        Binding::Term(binding) => binding.targets().next().is_none(),
        Binding::Fact(binding) => binding.condition.atoms().is_empty(),
    }
}
