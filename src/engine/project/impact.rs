//! What comes of an edit.

use std::collections::BTreeSet;

use super::held::waits;
use crate::audit::{self, Change};
use crate::engine::Build;
use crate::policy::{Effect, Fact, Kind, Policy};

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
    pub(super) fn between(before: &Build, after: &Build, summary: &Summary) -> Self {
        let facts = before
            .decider
            .facts
            .values()
            .chain(after.decider.facts.values());
        let own = after.rules().iter();
        let own = own.filter(|rule| summary.sentences.contains(&rule.sentence) && waits(rule));
        let bans = |policy: &Policy| prohibitions(policy, &summary.sentences);
        let new_terms = Kind::ALL.into_iter().flat_map(|kind| {
            let old = &before.policy.vocabulary[kind];
            let all = after.policy.vocabulary[kind].terms();
            all.filter(move |term| old.named(term).is_none())
        });
        // A binding changes nothing in the documents' words. Other edits show there even while their terms are unbound.
        let changes = if after.policy.bindings.stated == before.policy.bindings.stated {
            audit::diff(&before.decider, &after.decider)
        } else {
            before.diff(after)
        };
        Self {
            description: summary.description.clone(),
            changes,
            facts: distinct(facts),
            lost_prohibitions: Vec::from_iter(&bans(&before.policy) - &bans(&after.policy)),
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
