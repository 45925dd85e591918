//! Which held permits a person is asked about, and which a ruling enforces.

use std::collections::BTreeSet;

use super::edit::RulePart;
use crate::policy::{Origin, Rule, Written};

/// Whether it is a held permit that the text states. One that a gate suggests, or that describes, is not.
pub(super) fn waits(rule: &Rule) -> bool {
    !rule.held_because.is_empty() && ![Origin::Suggested, Origin::Described].contains(&rule.origin)
}

pub(super) fn is_held_description(rule: &Rule) -> bool {
    !rule.held_because.is_empty() && rule.origin == Origin::Described
}

/// The held permits that accepting a sentence enforces. A description beside a stated rule is not among them.
pub(super) fn enforceable(rules: &mut [Written]) -> impl Iterator<Item = &mut Rule> {
    let only_describes = rules
        .iter()
        .all(|each| each.rule.origin == Origin::Described);
    let all = rules.iter_mut().map(|each| &mut each.rule);
    all.filter(move |rule| waits(rule) || only_describes && is_held_description(rule))
}

pub(super) fn enforce(rule: &mut Rule) {
    rule.held_because.clear();
}

/// What a held permit does not name, where "anyone" or "anything" may not be assumed.
pub(super) fn gaps(rule: &Rule) -> Vec<RulePart> {
    let slots = [
        (RulePart::Subject, &rule.subject),
        (RulePart::Resource, &rule.resource),
    ];
    let empty = slots
        .into_iter()
        .filter(|(_, scope)| scope.term.is_none() && !rule.awaits_review());
    empty.map(|(part, _)| part).collect()
}

pub(super) fn missing_parts(rules: &[Written]) -> BTreeSet<RulePart> {
    enforceable(&mut rules.to_vec())
        .flat_map(|rule| gaps(rule))
        .collect()
}
