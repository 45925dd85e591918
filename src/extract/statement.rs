//! What extraction finds in one sentence. It may have holes, which resolution fills.

use std::collections::BTreeSet;

use super::typed::Period;
use crate::policy::{Condition, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Force {
    Permit,
    Deny,
    Oblige,
    /// A plain description, with no modal.
    Describe,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reference {
    /// It names a term.
    #[default]
    Name,
    /// "the records": a term, unless it repeats a fuller one.
    Definite,
    /// "such records"
    Demonstrative,
    /// "they", "it"
    Pronoun,
    /// "you"
    Reader,
    /// "anyone", "nobody", "anything"
    Any,
    /// The text gives none.
    Unstated,
}

/// A noun phrase as a subject or resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase {
    /// Lower case and singular, with no article.
    pub words: String,
    pub span: Option<Span>,
    pub reference: Reference,
    pub plural: bool,
    /// Its head noun can name a role.
    pub is_actor: bool,
    pub except: Vec<Phrase>,
    /// What "including" or "such as" puts beneath it.
    pub examples: Vec<Phrase>,
    /// Conditions that go wherever the phrase goes, such as "their own".
    pub conditions: Vec<Condition>,
}

impl Phrase {
    pub fn of(reference: Reference) -> Self {
        Self {
            reference,
            ..Self::default()
        }
    }

    /// The noun that the phrase is about.
    pub fn head(&self) -> &str {
        let core =
            self.words.split(' ').enumerate().take_while(|(at, word)| {
                *at == 0 || !crate::lexicon::list("prepositions").has(word)
            });
        core.last().map_or("", |(_, word)| word)
    }
}

/// A part of the text that a sentence points to.
#[derive(Clone, Debug, PartialEq)]
pub enum Citation {
    /// By the parts of its number, and the words that may name its document.
    Section(Vec<String>, String),
    /// "the foregoing", or what "however" answers.
    Previous,
    ThisSection,
    ThisDocument,
    /// By words of its title.
    Document(String),
    /// "any other provision"
    Everything,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Qualifier {
    /// The rule applies when this holds.
    When(Condition),
    /// The rule applies unless this holds.
    Unless(Condition),
    /// The rule applies when this holds, and the text says "only".
    OnlyWhen(Condition),
    /// With the event that it runs from, and its whole wording.
    Period(Period, String, String),
    /// It is an exception to what is cited.
    Overrides(Citation),
    /// What is cited makes exceptions to it. The wording is kept in case nothing is found there.
    YieldsTo(Citation, String),
    /// An exclusion that stands apart from the phrase that it limits.
    Except(Vec<Phrase>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    /// The base verb. Empty for "do so", which repeats an earlier statement's.
    pub verb: String,
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub force: Force,
    pub subjects: Vec<Phrase>,
    pub action: Action,
    pub resources: Vec<Phrase>,
    pub qualifiers: Vec<Qualifier>,
    /// "Only X may"
    pub only_subjects: bool,
    /// "The lab's access is limited to X" binds nobody outside the lab.
    pub only_within: Option<Condition>,
    /// "may view only X"
    pub only_resources: bool,
    /// "may only view X"
    pub only_action: bool,
    /// The action that no one person may combine with this one.
    pub separated_from: Option<String>,
    /// "The same applies to X": the earlier statement's force too.
    pub repeats_force: bool,
    /// The action comes from a noun, so a heading may supply its resource.
    pub nominal: bool,
    /// "Do not print it."
    pub imperative: bool,
    /// No modal or other explicit word gives its force.
    pub unmarked: bool,
    /// Why a permit from it cannot be enforced.
    pub doubts: BTreeSet<String>,
    pub patterns: Vec<&'static str>,
}

impl Statement {
    pub fn new(force: Force, pattern: &'static str) -> Self {
        Self {
            force,
            subjects: Vec::new(),
            action: Action::default(),
            resources: Vec::new(),
            qualifiers: Vec::new(),
            only_subjects: false,
            only_within: None,
            only_resources: false,
            only_action: false,
            separated_from: None,
            repeats_force: false,
            nominal: false,
            imperative: false,
            unmarked: false,
            doubts: BTreeSet::new(),
            patterns: vec![pattern],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Definition {
    /// The document gives this term a meaning of its own.
    Term(String),
    /// With `sure` false the narrower term is qualified, so only prohibitions pass.
    Beneath {
        narrower: String,
        broader: String,
        sure: bool,
    },
    NotBeneath {
        narrower: String,
        broader: String,
    },
    Alias {
        short: String,
        long: String,
    },
}

impl std::fmt::Display for Definition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Term(term) => write!(f, "it defines {term}"),
            Self::Beneath {
                narrower,
                broader,
                sure: true,
            } => write!(f, "{narrower} is a kind of {broader}"),
            Self::Beneath {
                narrower,
                broader,
                sure: false,
            } => {
                write!(
                    f,
                    "{narrower} may be a kind of {broader}, so only prohibitions pass"
                )
            }
            Self::NotBeneath { narrower, broader } => {
                write!(f, "{narrower} is not a kind of {broader}")
            }
            Self::Alias { short, long } => write!(f, "{short} is another name for {long}"),
        }
    }
}

/// A statement about how rules rank.
#[derive(Clone, Debug, PartialEq)]
pub enum Precedence {
    Prevails {
        winner: Citation,
        loser: Citation,
    },
    /// "Section 3 does not apply to X"
    Exempts {
        from: Citation,
        who: Vec<Phrase>,
        when: Vec<Condition>,
    },
}

/// All that one unit says.
#[derive(Clone, Debug, Default)]
pub struct Extracted {
    pub statements: Vec<Statement>,
    pub definitions: Vec<Definition>,
    pub precedence: Vec<Precedence>,
    /// Its noun phrases, the grammatical subject's first, for later references to find.
    pub mentions: Vec<Phrase>,
    /// How many of the mentions are the grammatical subject.
    pub topics: usize,
    /// It has a modal or a word of permission or prohibition.
    pub has_cue: bool,
    /// It has a word of prohibition that no statement accounts for.
    pub loses_prohibition: bool,
    /// A pattern recognised it as stating no rule, as "is not required to" does.
    pub dismissed: bool,
}
