//! What to tell someone who has just made or checked a build.

use serde::Serialize;

use super::Build;
use crate::audit::Finding;
use crate::policy::{Effect, Origin, Rule};
use crate::report;

/// How many rules a build has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct RuleCounts {
    /// Enforced permits.
    pub permit: usize,
    /// Enforced prohibitions.
    pub deny: usize,
    /// Enforced duties.
    pub oblige: usize,
    /// Permits that are held for review, without those that a gate only suggests.
    pub held: usize,
    /// As [`Build::awaiting_review`].
    pub awaiting_review: usize,
}

impl Build {
    /// Its rules, counted by effect and status.
    pub fn rule_counts(&self) -> RuleCounts {
        let rules = || self.rules().iter();
        let enforced = |effect| rules().filter(|rule| rule.is_enforced(effect)).count();
        let is_held =
            |rule: &&Rule| !rule.held_because.is_empty() && rule.origin != Origin::Suggested;
        RuleCounts {
            permit: enforced(Effect::Permit),
            deny: enforced(Effect::Deny),
            oblige: enforced(Effect::Oblige),
            held: rules().filter(is_held).count(),
            awaiting_review: self.awaiting_review(),
        }
    }

    /// A line for each thing that a reader could not take at face value, and for each document that was left out.
    pub fn warnings(&self) -> Vec<String> {
        report::warnings(&self.policy)
    }

    /// The kinds and ids that are waived, and that none of these findings has.
    pub fn idle_waivers(&self, findings: &[Finding]) -> Vec<&str> {
        let is_found = |name: &str| {
            findings
                .iter()
                .any(|each| each.kind == name || each.id == name)
        };
        let waived = self
            .policy
            .reviews
            .iter()
            .filter_map(|review| review.waives.as_deref());
        waived.filter(|name| !is_found(name)).collect()
    }
}
