//! What extraction finds in one sentence. It may have holes, which resolution fills.

use std::collections::BTreeSet;

use super::doubt::Doubt;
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
    /// "we"
    Author,
    /// "you"
    Reader,
    /// The unspoken "you" of a command.
    Addressed,
    /// The subject that "May view …" leaves to its heading.
    Elided,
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

    /// Conditions that go wherever the phrase goes, such as "their own".
    pub conditions: Vec<Condition>,
    /// "Their records" narrows a permit to their own. Only "their own" narrows a prohibition.
    pub says_own: bool,
    /// "your"
    pub is_readers: bool,
    /// Why a permit for it cannot be enforced.
    pub doubt: Option<Doubt>,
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
    /// What "except that" answers.
    OwnSentence,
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
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    /// The base verb. Empty for "do so", which repeats an earlier statement's.
    pub verb: String,
    pub span: Option<Span>,
    /// The text has only a word of force, such as "banned".
    pub is_unnamed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub force: Force,
    pub subjects: Vec<Phrase>,
    pub action: Action,
    pub resources: Vec<Phrase>,
    pub qualifiers: Vec<Qualifier>,
    /// The conditions that open its sentence, and so govern its "only" too.
    pub occasions: Vec<Condition>,
    /// "Only X may"
    pub only_subjects: bool,

    /// "may view only X"
    pub only_resources: bool,
    /// "may only view X"
    pub only_action: bool,
    /// The action that no one person may combine with this one.
    pub separated_from: Option<String>,
    /// "The same applies to X": the earlier statement's force too.
    pub repeats_force: bool,
    /// It is passive and names no agent, so what it forbids it forbids to everyone.
    pub agentless: bool,
    /// A table states it, and no sentence.
    pub in_table: bool,
    /// The reader's, for its frame.
    pub probability: f32,
    /// The two readers differ on its frame.
    pub disputed: bool,
    /// The other units that it takes words from.
    pub rests_on: BTreeSet<usize>,
    /// Why a permit from it cannot be enforced.
    pub doubts: BTreeSet<Doubt>,
}

impl Statement {
    /// Whether it says "only", and so forbids too.
    pub fn is_exclusive(&self) -> bool {
        self.only_subjects
            || self.only_resources
            || self.only_action
            || self
                .qualifiers
                .iter()
                .any(|qualifier| matches!(qualifier, Qualifier::OnlyWhen(_)))
    }

    pub fn new(force: Force) -> Self {
        Self {
            force,
            subjects: Vec::new(),
            action: Action::default(),
            resources: Vec::new(),
            qualifiers: Vec::new(),
            occasions: Vec::new(),
            only_subjects: false,

            only_resources: false,
            only_action: false,
            separated_from: None,
            repeats_force: false,
            agentless: false,
            in_table: false,
            probability: 1.0,
            disputed: false,
            rests_on: BTreeSet::new(),
            doubts: BTreeSet::new(),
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

/// The rules of one part of the text prevail over those of another.
#[derive(Clone, Debug, PartialEq)]
pub struct Precedence {
    pub winner: Citation,
    pub loser: Citation,
}

/// What one unit does to the rules of others.
#[derive(Clone, Debug, PartialEq)]
pub enum Bearing {
    /// Their permits hold only on this condition.
    Limits(Condition),
    /// They are not in force.
    Voids,
    /// They leave out these parties or things, or these circumstances. Only a sure exemption `lifts` prohibitions.
    Exempts {
        who: Vec<Phrase>,
        when: Vec<Condition>,
        lifts: bool,
    },
    /// Its items are forbidden.
    Forbids,
}

/// The units that a [`Bearing`] is on.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Previous,
    Below,
    Section,
    Document,
    Cited(Vec<Citation>),
    /// Those whose rules have these words.
    Named(Vec<String>),
    /// Those around it, and those of its document whose subject or resource it names.
    Kindred,
    /// Those of its document whose subject is this role.
    Role(String),
    Units(Vec<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Surrounding {
    pub bearing: Bearing,
    pub target: Target,
    /// If not, it holds the permits that it reaches.
    pub sure: bool,
}

impl Surrounding {
    /// What it says of its whole document's status, scope or dates, if it does.
    pub fn on_document(&self) -> Option<String> {
        match &self.bearing {
            _ if self.target != Target::Document => None,
            Bearing::Voids => Some("the document is not in force, and grants nothing".into()),
            Bearing::Limits(condition) => {
                Some(format!("the document's permits hold only if {condition}"))
            }
            Bearing::Exempts { who, when, .. } => {
                let left_out = who
                    .iter()
                    .map(|phrase| phrase.words.clone())
                    .chain(when.iter().map(Condition::to_string));
                Some(format!(
                    "the document does not apply to {}",
                    left_out.collect::<Vec<_>>().join(", ")
                ))
            }
            Bearing::Forbids => None,
        }
    }
}

/// Words that may have the title of another document, which is then out of force.
#[derive(Clone, Debug)]
pub struct Ending {
    pub words: String,
    /// If not, it holds that document's permits.
    pub sure: bool,
}

/// All that one unit says.
#[derive(Clone, Debug, Default)]
pub struct Extracted {
    pub statements: Vec<Statement>,
    pub definitions: Vec<Definition>,
    pub precedence: Vec<Precedence>,
    pub surroundings: Vec<Surrounding>,
    /// What it may do to other units, should its `surroundings` reach no rule.
    pub unplaced: Option<Surrounding>,
    pub ends: Option<Ending>,
    /// Whom it says that the document binds.
    pub audience: Vec<Phrase>,
    /// It has a modal, or may otherwise state a rule.
    pub has_cue: bool,
    /// It may forbid something that no statement accounts for.
    pub loses_prohibition: bool,
}
