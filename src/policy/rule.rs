//! Rules, constraints, and the policy that holds them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::source::{DocumentRecord, Sentence, Span};
use super::vocabulary::{Hierarchy, Kind, Reach, Term, TermUse, Vocabulary};

/// Why `enforce = "reviewed"` holds a permit that nothing else does.
pub const AWAITING_REVIEW: &str = "nobody has reviewed it";

/// What a rule does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// It allows.
    Permit,
    /// It forbids.
    Deny,
    /// It requires, and grants nothing.
    Oblige,
}

/// Whether a rule takes part in decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// It does.
    Enforced,
    /// It is shown for review and not exported.
    Held,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Stated,
    /// A plain description of what is done. It is held unless a person enforces it.
    Described,
    /// A stated "not unless": it forbids without its condition and conflicts with no permit.
    Gate,
    /// The permit that a gate suggests.
    Suggested,
    /// The prohibition on everyone else in "only X may".
    Exclusive,
    /// The prohibition in other circumstances in "may only for P". It acts as a gate.
    Confined,
    /// The prohibition that follows from a duty to do something first, or in a certain way. It acts as a gate.
    Required,
    /// What `decide` derives from a [`Separation`]. It is never stored.
    Separated,
}

/// A term with the words that a sentence uses for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mention {
    pub term: Term,
    pub words: String,
}

/// A subject, action or resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Scope {
    /// `None` covers every term.
    pub term: Option<Term>,
    /// The document's words. `None` for anyone or anything.
    pub words: Option<String>,
    /// Where those words are in the rule's sentence, if they are in it.
    pub span: Option<Span>,
    pub except: BTreeSet<Term>,
}

impl Scope {
    /// Whether a person with these roles falls under the subject of a rule with this effect.
    pub fn binds(&self, effect: Effect, roles: &[TermUse], hierarchy: &Hierarchy) -> bool {
        let surely = |term: &Term| {
            roles
                .iter()
                .any(|role| hierarchy.inherits_permits(role, term))
        };
        let possibly = |term: &Term| {
            roles
                .iter()
                .any(|role| hierarchy.inherits_prohibitions(role, term))
        };
        if effect == Effect::Deny {
            self.term.as_ref().is_none_or(possibly) && !self.except.iter().any(surely)
        } else {
            let known = || roles.iter().any(|role| matches!(role, TermUse::Exactly(_)));
            self.term.as_ref().map_or_else(known, surely) && !self.except.iter().any(possibly)
        }
    }

    /// How much of a requested action or resource falls under this scope of a rule with this effect.
    pub fn reach(&self, effect: Effect, used: &TermUse, hierarchy: &Hierarchy) -> Reach {
        if effect == Effect::Deny {
            let covers = |part: &TermUse| {
                self.term
                    .as_ref()
                    .is_none_or(|term| hierarchy.inherits_prohibitions(part, term))
                    && !self
                        .except
                        .iter()
                        .any(|term| hierarchy.inherits_permits(part, term))
            };
            return match covers(used) {
                true => Reach::Whole,
                false if hierarchy.parts(used).iter().any(covers) => Reach::Part,
                false => Reach::None,
            };
        }
        let excluded = |part: &TermUse| {
            self.except
                .iter()
                .any(|term| hierarchy.inherits_prohibitions(part, term))
        };
        let named = self
            .term
            .as_ref()
            .map_or(matches!(used, TermUse::Exactly(_)), |term| {
                hierarchy.inherits_permits(used, term)
            });
        match named && !excluded(used) {
            false => Reach::None,
            true if !self.except.is_empty() && hierarchy.parts(used).iter().any(excluded) => {
                Reach::Part
            }
            true => Reach::Whole,
        }
    }

    pub fn phrase(&self, everything: &str) -> String {
        let name = self
            .words
            .as_deref()
            .or(self.term.as_deref())
            .unwrap_or(everything);
        match self.except.is_empty() {
            true => name.into(),
            false => format!(
                "{name} (except {})",
                self.except.iter().cloned().collect::<Vec<_>>().join(", ")
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LimitKind {
    KeepAtLeast,
    KeepAtMost,
    Deadline,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Limit {
    pub kind: LimitKind,
    pub minutes: i64,
    pub words: String,
}

/// One step from a sentence's words to its rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Inference {
    pub note: String,
    /// The sentence that it rests on, if that is another.
    pub evidence: Option<String>,
    /// In percent. It is fixed for each kind of step, and ranks them.
    pub confidence: u8,
}

/// One effect for one subject, action and resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub(crate) id: String,
    pub(crate) sentence: String,
    pub(crate) effect: Effect,
    pub(crate) origin: Origin,
    pub(crate) subject: Scope,
    pub(crate) action: Scope,
    pub(crate) resource: Scope,
    pub(crate) condition: Condition,
    pub(crate) limit: Option<Limit>,
    /// The ids of the duties that using this permit brings.
    pub(crate) duties: BTreeSet<String>,
    /// The ids of the prohibitions that this rule is an exception to.
    pub(crate) overrides: BTreeSet<String>,
    pub(crate) held_because: BTreeSet<String>,
    pub(crate) reader: String,
    pub(crate) certainty: u8,
    pub(crate) inferences: BTreeSet<Inference>,
}

impl Rule {
    pub(crate) fn new(
        effect: Effect,
        sentence: &str,
        [subject, action, resource]: [Scope; 3],
    ) -> Self {
        Self {
            id: String::new(),
            sentence: sentence.into(),
            effect,
            origin: Origin::Stated,
            subject,
            action,
            resource,
            condition: Condition::ALWAYS,
            limit: None,
            duties: BTreeSet::new(),
            overrides: BTreeSet::new(),
            held_because: BTreeSet::new(),
            reader: String::new(),
            certainty: 100,
            inferences: BTreeSet::new(),
        }
    }

    /// Its identifier, which derives from its content.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The id of its sentence.
    pub fn sentence(&self) -> &str {
        &self.sentence
    }

    /// What it does.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// Whether it takes part in decisions.
    pub fn status(&self) -> Status {
        if self.held_because.is_empty() {
            Status::Enforced
        } else {
            Status::Held
        }
    }

    /// Whom it concerns, in the document's words; `None` for anyone.
    pub fn subject(&self) -> Option<&str> {
        self.subject.words.as_deref()
    }

    /// What they do, in the document's words; `None` for anything.
    pub fn action(&self) -> Option<&str> {
        self.action.words.as_deref()
    }

    /// What they do it to, in the document's words; `None` for anything.
    pub fn resource(&self) -> Option<&str> {
        self.resource.words.as_deref()
    }

    /// Who read it: `built-in`, `table`, `review`, or the name of the user's model.
    pub fn reader(&self) -> &str {
        &self.reader
    }

    /// How sure its reader was that the sentence has this effect, in percent.
    pub fn certainty(&self) -> u8 {
        self.certainty
    }

    /// True if no clause states it, like the prohibition that follows from "only".
    pub fn is_implied(&self) -> bool {
        self.follows_from_another() || self.origin == Origin::Required
    }

    /// Whether it only spells out what another rule of its sentence means, and has no words of its own.
    pub(crate) fn follows_from_another(&self) -> bool {
        !matches!(
            self.origin,
            Origin::Stated | Origin::Described | Origin::Gate | Origin::Required
        )
    }

    pub(crate) fn awaits_review(&self) -> bool {
        self.held_because.contains(AWAITING_REVIEW)
    }

    pub(crate) fn is_gate(&self) -> bool {
        matches!(
            self.origin,
            Origin::Gate | Origin::Confined | Origin::Required
        )
    }

    pub(crate) fn is_enforced(&self, effect: Effect) -> bool {
        self.effect == effect && self.held_because.is_empty()
    }

    pub(crate) fn scopes(&self) -> [(Kind, &Scope); 3] {
        [
            (Kind::Role, &self.subject),
            (Kind::Action, &self.action),
            (Kind::Resource, &self.resource),
        ]
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modal = match self.effect {
            Effect::Permit => "may",
            Effect::Deny => "must not",
            Effect::Oblige => "must",
        };
        let unnamed = if self.effect == Effect::Deny {
            "anything"
        } else {
            "(unstated)"
        };
        write!(
            f,
            "{} {modal} {} {}",
            self.subject.phrase("anyone"),
            self.action.phrase("use"),
            self.resource.phrase(unnamed)
        )?;
        match &self.condition {
            condition if condition.is_always() => {}
            Condition::Not(inner) => write!(f, ", unless {inner}")?,
            condition => write!(f, ", if {condition}")?,
        }
        self.limit
            .as_ref()
            .map_or(Ok(()), |limit| write!(f, ", {}", limit.words))
    }
}

/// No one person does both actions to the same resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Separation {
    pub id: String,
    pub sentence: String,
    pub subject: Scope,
    pub actions: [Mention; 2],
    pub resource: Scope,
}

impl fmt::Display for Separation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = &self.actions;
        write!(
            f,
            "no one {} may both {} and {} {}",
            self.subject.phrase("person"),
            first.words,
            second.words,
            self.resource.phrase("the same thing")
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    pub documents: Vec<DocumentRecord>,
    pub sentences: Vec<Sentence>,
    pub rules: Vec<Rule>,
    pub separations: Vec<Separation>,
    pub vocabulary: Vocabulary,
    pub reviews: Vec<super::Review>,
    pub judgements: Vec<super::Judgement>,
    pub pairings: Vec<super::Pairing>,
    pub bindings: super::Bindings,
    /// The versions of the compiler and its models.
    pub tools: BTreeMap<String, String>,
}

impl Policy {
    pub fn sentences_by_id(&self) -> std::collections::HashMap<&str, &Sentence> {
        self.sentences
            .iter()
            .map(|sentence| (sentence.id.as_str(), sentence))
            .collect()
    }

    pub fn rules_by_id(&self) -> std::collections::HashMap<&str, &Rule> {
        self.rules
            .iter()
            .map(|rule| (rule.id.as_str(), rule))
            .collect()
    }
}
