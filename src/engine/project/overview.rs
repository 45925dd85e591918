//! A build as a reviewer looks it over: its documents, terms and facts.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use crate::engine::Build;
use crate::error::Result;
use crate::lexicon::list;
use crate::policy::{Fact, Kind, Proviso, Request, Rule, Term, is_rules_file};
use crate::store::word;
use crate::{audit, report};

/// A file that a build read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Source<'a> {
    /// As given.
    pub path: &'a str,
    /// The shortest end of its path that no other shares.
    pub name: &'a str,
    /// False if it was left out.
    pub read: bool,
    /// What could not be taken at face value, or why it was left out.
    pub warnings: &'a [String],
    /// Whether it is a `.rules` file.
    pub is_review: bool,
    /// Its status, scope and dates. With none, it is in force without limit.
    pub provisos: &'a [Proviso],
}

/// The terms of one kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Terms<'a> {
    /// `role`, `action`, `resource` or `purpose`.
    pub kind: String,
    /// In alphabetical order.
    pub terms: Vec<TermEntry<'a>>,
    /// Their hierarchy as an SVG element, if any are linked.
    pub picture: Option<String>,
}

/// A term with its other names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TermEntry<'a> {
    /// What a request or a rule calls it.
    pub term: &'a str,
    /// What a person is shown.
    pub label: String,
    /// The other names that are defined for it.
    pub aliases: Vec<&'a str>,
    /// Every other way in which the rules' sentences or a request may put it.
    pub wordings: BTreeSet<String>,
    /// The terms right above it.
    pub broader: Vec<&'a str>,
}

/// A query that comes with ordain.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SavedQuery {
    /// Its name.
    pub name: String,
    /// Its text, whose first line describes it.
    pub sparql: String,
}

impl SavedQuery {
    /// All of them, by name.
    pub fn all() -> Vec<Self> {
        let saved = audit::saved_queries().into_iter();
        let each = saved.map(|each| Self {
            name: each.name,
            sparql: each.query,
        });
        each.collect()
    }
}

impl Build {
    /// The documents, then the files of declarations.
    pub fn sources(&self) -> Vec<Source<'_>> {
        let sources = self.policy.documents.iter().map(|each| Source {
            path: &each.path,
            name: &each.name,
            read: each.read,
            warnings: &each.warnings,
            is_review: is_rules_file(&each.path),
            provisos: &each.provisos,
        });
        sources.collect()
    }

    /// One line on what became of the sentences, with how many are unread.
    pub fn coverage(&self) -> String {
        report::coverage(&self.policy)
    }

    /// The roles, actions, resources and purposes.
    pub fn terms(&self) -> Vec<Terms<'_>> {
        Kind::ALL.map(|kind| self.terms_of(kind)).into()
    }

    fn terms_of(&self, kind: Kind) -> Terms<'_> {
        let hierarchy = &self.policy.vocabulary[kind];
        let mut wordings = self.wordings(kind);
        let mut terms = Vec::new();
        for term in hierarchy.terms() {
            let above = hierarchy.links_from(term).map(|link| link.broader.as_str());
            let aliases = hierarchy.concepts[term].aliases.iter();
            terms.push(TermEntry {
                term,
                label: report::term_label(term),
                aliases: aliases.map(String::as_str).collect(),
                wordings: wordings.remove(term).unwrap_or_default(),
                broader: above
                    .filter(|term| !hierarchy.concepts[*term].stand_in)
                    .collect(),
            });
        }
        Terms {
            kind: word(&kind),
            terms,
            picture: report::picture(hierarchy),
        }
    }

    fn wordings(&self, kind: Kind) -> HashMap<&Term, BTreeSet<String>> {
        let sentences = self.policy.sentences_by_id();
        let mut wordings = HashMap::<&Term, BTreeSet<String>>::new();
        for rule in self.rules() {
            for (_, scope) in rule.scopes().into_iter().filter(|(own, _)| *own == kind) {
                let Some(term) = &scope.term else { continue };
                let place = sentences.get(rule.sentence()).zip(scope.span);
                let quoted = place.and_then(|(sentence, span)| sentence.text.get(span.range()));
                let both = quoted.into_iter().chain(scope.words.as_deref());
                let own = wordings.entry(term).or_default();
                own.extend(both.map(str::to_lowercase));
            }
        }
        if kind == Kind::Action {
            for verb in list("same-actions").entries() {
                if let Some(term) = self.policy.vocabulary[kind].named(&verb) {
                    let own = wordings.entry(term).or_default();
                    own.extend(list("same-actions").value(&verb).map(str::to_owned));
                    own.insert(verb);
                }
            }
        }
        wordings
    }

    /// The facts that the rules' conditions name, held rules and duties included.
    pub fn named_facts(&self) -> Vec<&Fact> {
        let stated = self.rules().iter().flat_map(|rule| rule.condition.facts());
        let all: BTreeSet<&Fact> = stated.chain(self.decider.facts.values()).collect();
        all.into_iter().collect()
    }

    /// The enforced rules on a request's subject, action and resource, whether or not their conditions hold.
    pub fn rules_reaching(&self, request: &Request) -> Result<Vec<&Rule>> {
        let query = request.interpret(&self.policy.vocabulary)?;
        Ok(self.decider.reaching(&query))
    }

    /// The media type and body that answer a query under the SPARQL 1.1 Protocol, for this `Accept` header.
    #[cfg(feature = "cli")]
    pub fn answer_query(
        &self,
        sparql: &str,
        accept: &str,
        time_limit: std::time::Duration,
    ) -> Result<(&'static str, Vec<u8>)> {
        self.store.answer(sparql, accept, time_limit)
    }

    /// Each judgement as a row of `compliance.jsonl`, with the words of its evidence.
    pub fn judgement_rows(&self) -> Vec<impl Serialize + use<>> {
        report::judgement_rows(&self.policy)
    }

    /// The same for all the documents as one suite. One document alone has none.
    pub fn joint_judgement_rows(&self) -> Vec<impl Serialize + use<>> {
        report::joint_rows(&self.policy)
    }
}
