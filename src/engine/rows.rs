//! The JSON Lines files of a build.

use serde::Serialize;
use serde_json::{Value, json};

use crate::policy::{Kind, Policy, Rule, Scope};

/// Rows as JSON Lines. It panics on a row that JSON cannot hold, such as a map whose keys are lists.
pub fn lines<T: Serialize>(rows: impl IntoIterator<Item = T>) -> String {
    rows.into_iter()
        .map(|row| serde_json::to_string(&row).expect("plain data serialises") + "\n")
        .collect()
}

pub fn write<T: Serialize>(
    out: &mut dyn std::io::Write,
    rows: impl IntoIterator<Item = T>,
) -> std::io::Result<()> {
    rows.into_iter()
        .try_for_each(|row| out.write_all(lines([row]).as_bytes()))
}

pub fn rule_row(policy: &Policy, rule: &Rule) -> Value {
    let aliases = |kind: Kind, scope: &Scope| {
        let named = scope.term.as_ref().and_then(|term| {
            Some((
                term,
                policy.vocabulary[kind]
                    .concepts
                    .get(term)
                    .filter(|concept| !concept.stand_in)?,
            ))
        });
        let names = named
            .into_iter()
            .flat_map(|(term, concept)| concept.aliases.iter().chain([term]));
        names
            .filter(|name| Some(*name) != scope.words.as_ref())
            .cloned()
            .collect::<Vec<_>>()
    };
    json!({
        "id": rule.id,
        "sentence": rule.sentence,
        "effect": rule.effect,
        "status": rule.status(),
        "subject": rule.subject(),
        "action": rule.action(),
        "resource": rule.resource(),
        "aliases": {"subject": aliases(Kind::Role, &rule.subject), "resource": aliases(Kind::Resource, &rule.resource)},
        "implied": rule.is_implied(),
        "text": rule.to_string(),
        "origin": rule.origin,
        "except": {"subject": rule.subject.except, "action": rule.action.except, "resource": rule.resource.except},
        "condition": (!rule.condition.is_always()).then_some(&rule.condition),
        "limit": rule.limit,
        "overrides": rule.overrides,
        "duties": rule.duties,
        "held_because": rule.held_because,
        "reader": rule.reader,
        "certainty": rule.certainty,
        "inferences": rule.inferences,
    })
}
