//! A build as it is deployed: in the organisation's ids, against its tests and against its entitlements.

use std::collections::BTreeSet;
use std::path::Path;

use super::Build;
use crate::audit::{self, Access};
use crate::bind::{Deployed, stated_id};
use crate::error::{Error, Result};
use crate::expect::{self, Expectation, TestRun};
use crate::policy::{AWAITING_REVIEW, AttributeValue, Decider, Kind, Lean, Policy, Request, Rule};
use crate::reconcile::{self, Entitlement, Reconciled};
use crate::xacml::XacmlPolicy;
use crate::{Catalogue, files};

impl Build {
    pub(crate) fn deployed(&self) -> Deployed<'_> {
        Deployed {
            policy: &self.policy,
            stated: &self.decider,
            bound: self.bound.as_ref(),
        }
    }

    pub(super) fn exported(&self) -> &Decider {
        self.deployed().exported()
    }

    /// The catalogue that it was compiled with, which may be empty.
    pub fn catalogue(&self) -> &Catalogue {
        &self.policy.bindings.catalogue
    }

    /// Whether the documents or the catalogue have this name.
    pub fn knows(&self, kind: Kind, name: &str) -> bool {
        self.deployed().knows(kind, name)
    }

    /// Whether a request's fact with this id can make a difference.
    pub fn has_fact(&self, id: &str) -> bool {
        self.deployed().has_fact(id)
    }

    /// The value of one of the catalogue's attributes, from what a person typed.
    pub fn attribute_value(&self, id: &str, typed: &str) -> Result<AttributeValue> {
        self.catalogue().read_value(id, typed).map_err(Error::Usage)
    }

    /// How many permits are held only because nobody has reviewed them.
    pub fn awaiting_review(&self) -> usize {
        let rules = self.policy.rules.iter();
        rules.filter(|rule| rule.awaits_review()).count()
    }

    /// A conflict lies in the documents whether or not anyone has reviewed its permit, so the checks read this.
    pub(super) fn as_if_reviewed(&self) -> Option<Policy> {
        let awaits = self.policy.rules.iter().any(Rule::awaits_review);
        let mut policy = awaits.then(|| self.policy.clone())?;
        for rule in &mut policy.rules {
            rule.held_because.remove(AWAITING_REVIEW);
        }
        Some(policy)
    }

    /// The rules of two builds in terms that they share. In ids, a changed binding is a change too.
    pub(super) fn comparable<'a>(&'a self, other: &'a Self) -> [&'a Decider; 2] {
        let [own, others] = [self, other].map(|build| build.catalogue().entries.keys());
        if own.eq(others) {
            [self.exported(), other.exported()]
        } else {
            [&self.decider, &other.decider]
        }
    }

    /// In ids, unless the filters are the documents' words.
    pub(super) fn access(&self, filters: [Option<&str>; 3]) -> Vec<Access> {
        let deployed = self.deployed();
        let [subject, action, resource] =
            filters.map(|name| Vec::from_iter(name.map(str::to_owned)));
        let request = Request {
            subject,
            action,
            resource,
            ..Request::default()
        };
        if deployed.batch([&request]).requests[0].in_words {
            return audit::who(deployed.in_words(), filters);
        }
        // What a role can do is what that role can do, not what narrower ones can.
        let one_role = filters[0].filter(|role| {
            let catalogue = self.catalogue();
            !catalogue.lists(Kind::Role) || catalogue.entry(Kind::Role, role).is_some()
        });
        let wanted = [Kind::Role, Kind::Action, Kind::Resource].map(|kind| {
            let name = filters[kind as usize]?;
            Some(BTreeSet::from_iter(deployed.covered_by(
                kind,
                name,
                Lean::Narrow,
            )))
        });
        let mut found = audit::who(deployed.exported(), [one_role, None, None]);
        found.retain(|access| {
            let mut slots = [&access.subject, &access.action, &access.resource]
                .into_iter()
                .zip(&wanted);
            slots.all(|(name, wanted)| wanted.as_ref().is_none_or(|all| all.contains(name)))
        });
        for access in &mut found {
            access.rules = access.rules.iter().map(|id| stated_id(id).into()).collect();
            access.rules.dedup();
        }
        found
    }

    /// Runs a file of expected decisions and invariants, in JSON Lines or CSV, on the rules and on an XACML policy.
    pub fn test(&self, file: impl AsRef<Path>, xacml: &XacmlPolicy) -> Result<TestRun> {
        let file = file.as_ref();
        let (name, text) = (file.display().to_string(), files::read_text(file)?);
        let tests = Expectation::parse(&name, &text, self.catalogue())?;
        expect::run(self.deployed(), &self.profile, xacml, &tests)
    }

    /// Judges each entitlement, in ids or in the documents' words, and keeps their order.
    pub fn reconcile(&self, entitlements: &[Entitlement]) -> Result<Vec<Reconciled>> {
        reconcile::reconcile(self.deployed(), entitlements)
    }
}
