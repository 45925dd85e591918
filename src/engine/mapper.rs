//! Binding a build's terms and facts one by one.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::{Build, Engine};
use crate::bind::{Bound, Deployed};
use crate::error::{Error, Result};
use crate::mapping::{self, Bindable, Suggestion};
use crate::policy::{Catalogue, Decider, Directive, Effect, Entry, Policy, Rule};
use crate::review;

/// A term or a fact that an enforced rule names and no statement binds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OpenName {
    /// What it is.
    pub kind: Bindable,
    /// Its wording.
    pub words: String,
    /// How many permits name it.
    pub permits: usize,
    /// How many prohibitions name it.
    pub prohibitions: usize,
    /// The ids of those rules' sentences.
    pub sentences: Vec<String>,
}

impl OpenName {
    fn new(kind: Bindable, words: &str, rules: &[&Rule]) -> Self {
        let count = |effect| rules.iter().filter(|rule| rule.effect == effect).count();
        let mut seen = HashSet::new();
        let sentences = rules.iter().map(|rule| &rule.sentence);
        Self {
            kind,
            words: words.into(),
            permits: count(Effect::Permit),
            prohibitions: count(Effect::Deny),
            sentences: sentences.filter(|id| seen.insert(*id)).cloned().collect(),
        }
    }

    /// The start of the statement that binds it, up to and with `to`.
    pub fn opening(&self) -> String {
        review::bind_opening(self.kind.kind(), &self.words)
    }
}

/// A build's bindings, with more being added. It writes no file.
pub struct Mapper<'a> {
    engine: &'a Engine,
    policy: Policy,
    stated: &'a Decider,
    bound: Option<Bound>,
}

impl Engine {
    /// Starts from the build's bindings, and its catalogue unless another is given.
    pub fn mapper<'a>(
        &'a self,
        build: &'a Build,
        catalogue: Option<Catalogue>,
    ) -> Result<Mapper<'a>> {
        let mut policy = build.policy.clone();
        if let Some(catalogue) = catalogue {
            policy.bindings.catalogue = Arc::new(catalogue);
        }
        if policy.bindings.catalogue.is_empty() {
            return Err(Error::Usage(
                "the build has no catalogue; set `catalogue` in ordain.toml and build again, or give --catalogue".into(),
            ));
        }
        Ok(Mapper {
            engine: self,
            bound: Bound::new(&policy, &build.decider)?,
            stated: &build.decider,
            policy,
        })
    }
}

impl Mapper<'_> {
    /// What is left to bind. Resources come first, since one that the systems lack settles all its rules.
    pub fn open(&self) -> Vec<OpenName> {
        let deployed = Deployed {
            policy: &self.policy,
            stated: self.stated,
            bound: self.bound.as_ref(),
        };
        let gaps = deployed.gaps();
        let terms = gaps.open_terms.iter();
        let terms =
            terms.map(|((kind, term), rules)| OpenName::new(Bindable::of(*kind), term, rules));
        let facts = gaps.open_facts.iter();
        let facts = facts.map(|(fact, rules)| OpenName::new(Bindable::Fact, &fact.text, rules));
        let mut open: Vec<OpenName> = terms.chain(facts).collect();
        open.sort_by_key(|name| {
            (
                name.kind,
                std::cmp::Reverse((name.prohibitions, name.permits)),
            )
        });
        open
    }

    /// For each wording, what it may mean, best first; nothing where nothing fits. It loads the encoder.
    pub fn suggest(&self, questions: &[(Bindable, &str)]) -> Result<Vec<Vec<Suggestion>>> {
        let embed = self.engine.models.embedder()?;
        Ok(mapping::suggest(&self.policy, questions, embed))
    }

    /// Takes one `bind` statement with its indented lines, if a build would, and returns it as it should be saved.
    pub fn bind(&mut self, statement: &str) -> Result<String> {
        let (entry, bound) = add_binding(&mut self.policy, self.stated, statement)?;
        self.bound = bound;
        Ok(review::entry_text(&entry.directive, &entry.signature))
    }
}

/// Gives the policy one more binding, and returns it with the rules as they are then bound. A refusal changes nothing.
pub(super) fn add_binding(
    policy: &mut Policy,
    stated: &Decider,
    statement: &str,
) -> Result<(Entry, Option<Bound>)> {
    let wrong = |cause: &str| Error::input("the binding", cause);
    let entries = review::parse(&review::append("", statement));
    let entries = entries.map_err(|fault| wrong(&fault.message))?;
    let [entry] = &entries[..] else {
        return Err(wrong("give one statement"));
    };
    let Directive::Bind(binding) = &entry.directive else {
        return Err(wrong("it must start with `bind`"));
    };
    policy.bindings.stated.push((None, binding.clone()));
    let bound = Bound::new(policy, stated).map_err(|error| {
        policy.bindings.stated.pop();
        error.at("the binding")
    })?;
    Ok((entry.clone(), bound))
}
