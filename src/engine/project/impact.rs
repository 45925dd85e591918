//! What comes of an edit.

use std::collections::BTreeSet;

use super::held::waits;
use crate::audit::{self, Change};
use crate::bind::Bound;
use crate::engine::Build;
use crate::policy::{Decider, Effect, Fact, Kind, Policy};

/// An edit in a few words, and the ids of the sentences that it is about.
#[derive(Clone, Default)]
pub(super) struct Summary {
    pub description: String,
    pub sentences: Vec<String>,
}

/// What an edit does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The edit in a few words.
    pub description: String,
    /// Who gains and who loses access.
    pub changes: Vec<Change>,
    /// The facts that those changes may name.
    pub facts: Vec<Fact>,
    /// The prohibitions that the edit's sentences no longer give. They may change no access until a permit is added.
    pub lost_prohibitions: Vec<String>,
    /// Why permits of the edit's sentences are held even so.
    pub still_held: Vec<String>,
    /// The terms that the policy did not have before.
    pub new_terms: Vec<String>,
}

impl Impact {
    pub(super) fn between(before: &Build, after: &Policy, summary: &Summary) -> Self {
        let decider = Decider::new(after);
        let facts = before.decider.facts.values().chain(decider.facts.values());
        let own = after.rules.iter();
        let own = own.filter(|rule| summary.sentences.contains(&rule.sentence) && waits(rule));
        let bans = |policy: &Policy| prohibitions(policy, &summary.sentences);
        let new_terms = Kind::ALL.into_iter().flat_map(|kind| {
            let old = &before.policy.vocabulary[kind];
            let all = after.vocabulary[kind].terms();
            all.filter(move |term| old.named(term).is_none())
        });
        // A binding changes nothing in the documents' words.
        let is_rebound = after.bindings.stated != before.policy.bindings.stated;
        let bound = is_rebound
            .then(|| Bound::new(after, &decider).ok().flatten())
            .flatten();
        let changes = match &bound {
            Some(bound) => audit::diff(before.exported(), bound.exported()),
            None => audit::diff(&before.decider, &decider),
        };
        Self {
            description: summary.description.clone(),
            changes,
            facts: distinct(facts),
            lost_prohibitions: Vec::from_iter(&bans(&before.policy) - &bans(after)),
            still_held: distinct(own.flat_map(|rule| &rule.held_because)),
            new_terms: distinct(new_terms),
        }
    }
}

fn prohibitions(policy: &Policy, sentences: &[String]) -> BTreeSet<String> {
    let rules = policy.rules.iter();
    let bans =
        rules.filter(|rule| rule.effect == Effect::Deny && sentences.contains(&rule.sentence));
    let separations = policy.separations.iter();
    let separations = separations.filter(|each| sentences.contains(&each.sentence));
    let bans = bans.map(ToString::to_string);
    bans.chain(separations.map(ToString::to_string)).collect()
}

fn distinct<'a, T: Ord + Clone + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let sorted: BTreeSet<&T> = items.collect();
    sorted.into_iter().cloned().collect()
}
