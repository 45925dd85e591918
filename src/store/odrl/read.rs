//! A rule's condition from its ODRL constraints. An operator that we do not write is never taken for one that we do.
//!
//! Format 1 has no lists, negates with `ord:not`, and ends a time with `ord:until`.

use std::collections::HashSet;

use crate::policy::{Comparison, Condition, Fact};
use crate::store::names::{expand, from_word};
use crate::store::node::Node;

/// Deeper conditions are a cycle.
const DEEPEST: usize = 64;

/// Exclusions are left out: they are derived from the rule's `ord:except…` properties and the vocabulary.
pub fn condition_of(rule: Node) -> Option<Condition> {
    let constraints = rule
        .nodes("odrl:constraint")
        .filter(|constraint| !constraint.is("ScopeConstraint"));
    let parts = constraints.map(|constraint| condition(constraint, 0));
    Some(Condition::all(parts.collect::<Option<Vec<_>>>()?))
}

/// A property's values, or the members of the list that is its value. A list that breaks off or loops gives none.
fn members<'a>(node: Node<'a>, predicate: &str) -> Option<Vec<Node<'a>>> {
    let (mut found, end) = (Vec::new(), expand("rdf:nil"));
    // Each document's graph repeats the conditions that it shares with another.
    let mut heads = HashSet::new();
    for mut cell in node.nodes(predicate).filter(|head| heads.insert(head.iri)) {
        if cell.value("rdf:first").is_none() && cell.iri != end {
            found.push(cell);
            continue;
        }
        let mut seen = HashSet::new();
        while cell.iri != end {
            if !seen.insert(cell.iri) {
                return None;
            }
            found.push(cell.nodes("rdf:first").next()?);
            cell = cell.nodes("rdf:rest").next()?;
        }
    }
    Some(found)
}

fn condition(node: Node, depth: usize) -> Option<Condition> {
    if !node.is("odrl:LogicalConstraint") {
        return test(node);
    }
    let predicate = ["odrl:and", "odrl:or", "not"]
        .into_iter()
        .find(|predicate| node.value(predicate).is_some());
    let predicate = predicate.filter(|_| depth < DEEPEST)?;
    let parts = members(node, predicate)?
        .into_iter()
        .map(|part| condition(part, depth + 1));
    let mut parts = parts.collect::<Option<Vec<_>>>()?;
    if predicate == "not" {
        return parts.pop().map(Condition::negated);
    }
    let is_negation = node.is("Negation");
    if is_negation {
        parts = parts.into_iter().map(Condition::negated).collect();
    }
    let joined = match (
        (predicate == "odrl:and") != is_negation,
        node.is("TimeRange"),
    ) {
        (true, true) => time_range(&parts)?,
        (true, false) => Condition::all(parts),
        (false, _) => Condition::any(parts),
    };
    Some(if is_negation {
        joined.negated()
    } else {
        joined
    })
}

fn time_range(ends: &[Condition]) -> Option<Condition> {
    let [Condition::Time { from, to: 1440 }, Condition::Not(end)] = ends else {
        return None;
    };
    match **end {
        Condition::Time { from: to, to: 1440 } if *from < to => {
            Some(Condition::Time { from: *from, to })
        }
        _ => None,
    }
}

fn minutes(clock: &str) -> Option<u16> {
    let (hours, minutes) = (
        clock.get(..2)?.parse::<u16>().ok()?,
        clock.get(3..5)?.parse::<u16>().ok()?,
    );
    Some(hours * 60 + minutes).filter(|minutes| *minutes < 1440)
}

fn test(node: Node) -> Option<Condition> {
    let (left, values) = (
        node.nodes("odrl:leftOperand").next()?,
        members(node, "odrl:rightOperand")?,
    );
    let right = *values.first()?;
    let (operator, holds) = match node
        .value("odrl:operator")?
        .strip_prefix(&expand("odrl:"))?
    {
        "gt" => ("lteq", false),
        "lt" => ("gteq", false),
        "isNoneOf" => ("isAnyOf", false),
        "eq" => ("eq", right.iri.parse().ok()?),
        "isA" => ("isAnyOf", true),
        other => (other, true),
    };
    let comparison = match operator {
        "lteq" => Some(Comparison::AtMost),
        "gteq" => Some(Comparison::AtLeast),
        _ => None,
    };
    let test = match (left.iri.rsplit(['/', ':']).next()?, operator) {
        _ if let Some(kind) = left.value("factType") => {
            let fact = Fact::new(&left.id()?, from_word(kind)?, left.value("rdfs:label")?);
            if operator == "eq" {
                Condition::Fact(fact)
            } else {
                Condition::Quantity(
                    fact,
                    comparison?,
                    (right.iri.parse::<f64>().ok()? * 100.0).round() as i64,
                )
            }
        }
        ("timeOfDay", "gteq") => Condition::between(
            minutes(right.iri)?,
            node.value("until").map_or(Some(0), minutes)?,
        ),
        ("weekday", "isAnyOf") => Condition::Weekdays(
            values
                .iter()
                .map(|day| day.iri.parse().ok())
                .collect::<Option<_>>()?,
        ),
        ("dateTime", _) => Condition::Date(comparison?, right.iri.parse().ok()?),
        // The rest of the list follows from its first term and the vocabulary.
        ("purpose", "isAnyOf") => Condition::Purpose(right.id()?),
        ("recipient", "isAnyOf") => Condition::Recipient(right.id()?),
        _ => return None,
    };
    Some(if holds { test } else { test.negated() })
}
