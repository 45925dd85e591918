//! Who gained and who lost access between two versions. Rewording that changes no decision is no change.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use super::access::{MOST_CIRCUMSTANCES, reached, relevant};
use crate::policy::{Decider, Decision, Request, circumstances};

/// Access that one version gives and the other does not.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// True if the new version permits it, false if the old one did.
    pub gained: bool,
    /// A request that the two answer differently.
    pub example: Request,
    /// The ids of the old version's sentences that decide it.
    pub old_sentences: Vec<String>,
    /// The ids of the new version's sentences that decide it.
    pub new_sentences: Vec<String>,
}

pub fn diff(old: &Decider, new: &Decider) -> Vec<Change> {
    let points: BTreeSet<_> = reached(old).into_iter().chain(reached(new)).collect();
    let changes = |[role, action, resource]: [&String; 3]| {
        let point = Request::new(role, action, resource);
        let rules = [old, new].map(|version| relevant(version, &point));
        let conditions = [old, new]
            .into_iter()
            .zip(&rules)
            .flat_map(|(version, rules)| {
                rules
                    .iter()
                    .map(|rule| (&rule.condition, &version.vocabulary))
            });
        let mut found: Vec<Change> = Vec::new();
        for sample in &circumstances(conditions, MOST_CIRCUMSTANCES).0 {
            let example = point.clone().in_circumstances(sample);
            let [Ok(before), Ok(after)] = [old, new].map(|version| {
                example
                    .interpret(&version.vocabulary)
                    .map(|query| version.decide(&query))
            }) else {
                continue;
            };
            let gained = after.decision == Decision::Permit;
            if gained != (before.decision == Decision::Permit)
                && !found.iter().any(|change| change.gained == gained)
            {
                let [old_sentences, new_sentences] =
                    [(&rules[0], before), (&rules[1], after)].map(|(rules, answer)| {
                        let deciding = rules.iter().filter(|rule| {
                            answer.rules.contains(&rule.id) || answer.rules.is_empty()
                        });
                        deciding
                            .map(|rule| rule.sentence.clone())
                            .collect::<BTreeSet<_>>()
                            .into_iter()
                            .collect()
                    });
                found.push(Change {
                    gained,
                    example,
                    old_sentences,
                    new_sentences,
                });
            }
        }
        found
    };
    let mut all: Vec<Change> = points.into_par_iter().flat_map_iter(changes).collect();
    all.sort_by_key(|change| !change.gained);
    all
}
