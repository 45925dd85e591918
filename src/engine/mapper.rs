//! Binding a build's terms and facts one by one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::reach::Reach;
use super::{Build, Engine};
use crate::bind::{Bound, Deployed};
use crate::error::{Error, Result};
use crate::files;
use crate::mapping::{self, Bindable, Suggestion};
use crate::policy::{Catalogue, Decider, Directive, Effect, Entry, Policy, Rule};
use crate::review::{self, quoted};

/// The reason that is saved when `nothing` is given none.
const NO_SUCH_THING: &str = "our systems have no such thing";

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

    /// The statement for [`Mapper::bind`] that a person's answer makes, signed and dated. An answer is the numbers of
    /// suggestions, from 1; `nothing`, `true` or `false` with a reason; or what follows `to` in a binding.
    pub fn statement(&self, answer: &str, suggestions: &[Suggestion], author: &str) -> String {
        let choice = |number: &str| {
            let id = &suggestions
                .get(number.parse::<usize>().ok()?.checked_sub(1)?)?
                .id;
            Some(if self.kind == Bindable::Fact {
                id.clone()
            } else {
                quoted(id)
            })
        };
        let numbers = answer.split([' ', ',']).filter(|number| !number.is_empty());
        let chosen: Option<Vec<String>> = numbers.map(choice).collect();
        let (first, rest) = answer.split_once(' ').unwrap_or((answer, ""));
        let (target, reason) = match (chosen, first) {
            (Some(ids), _) => (ids.join(" and "), ""),
            (None, "nothing" | "n") if rest.is_empty() => ("nothing".into(), NO_SUCH_THING),
            (None, "nothing" | "n") => ("nothing".into(), rest),
            (None, "true" | "false") => (first.into(), rest),
            _ if self.kind != Bindable::Fact && !answer.contains(['"', '“']) => {
                (quoted(answer), "")
            }
            _ => (answer.into(), ""),
        };
        let because = match reason.trim() {
            "" => String::new(),
            reason => format!("\n  because {}", quoted(reason)),
        };
        let (opening, author, today) = (self.opening(), quoted(author), files::today());
        format!("{opening} {target}{because}\n  by {author} on {today}")
    }
}

/// A build's bindings, with more being added. Only [`Mapper::save`] writes a file.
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

    /// The `.rules` file in which every build of these files and folders finds a binding.
    pub fn review_file(documents: &[PathBuf]) -> PathBuf {
        Reach::new(documents, &[]).review_file(None)
    }

    /// Adds what [`Mapper::bind`] returned to a `.rules` file, and loses nothing that another program saves meanwhile.
    pub fn save(file: impl AsRef<Path>, entry: &str) -> Result<()> {
        review::append_to(file.as_ref(), entry)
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
