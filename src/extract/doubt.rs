//! Why a permit is held for review and not enforced.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The reader thinks a permission likely, and no more.
    Unsure,
    /// The reader is not sure what part these words play.
    UnsureOf(String),
    /// A negation stands before the action, and no frame accounts for it.
    Negated,
    TooLong,
    /// The user's model grants what the built-in reader does not.
    Disputed,
    Describes,
    NotPolicy,
    NoSubject,
    NoResource,
    /// A pronoun, or its like, with no antecedent.
    Unresolved(String),
    /// A pronoun, and what it is taken for.
    Guessed(String, String),
    OnlySuggested,
    /// Each of these quotes the unit that causes it.
    NotInForce(String),
    PerhapsLimited(String),
    UnderProhibition(String),
    NearUnread(String),
    /// What the document's reader, or the table's, could not take at face value.
    Layout(String),
    StaleReview,
    ClassedOtherwise,
}

impl Doubt {
    /// Whether the permit's own words may be misread, so that a person must see the rule to accept it.
    pub fn is_about_reading(&self) -> bool {
        matches!(
            self,
            Self::Unsure
                | Self::UnsureOf(_)
                | Self::Negated
                | Self::TooLong
                | Self::Disputed
                | Self::NoSubject
                | Self::NoResource
                | Self::OnlySuggested
        )
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsure => f.write_str("the reader is not sure that it is a permission"),
            Self::UnsureOf(words) => {
                write!(f, "the reader is not sure of the part that “{words}” plays")
            }
            Self::Negated => f.write_str("a negation stands before its action"),
            Self::TooLong => f.write_str("its sentence is too long to be read whole"),
            Self::Disputed => f.write_str("the two readers disagree on it"),
            Self::Describes => {
                f.write_str("it describes what is done, and does not say that it is allowed")
            }
            Self::NotPolicy => f.write_str("its sentence does not read as policy"),
            Self::NoSubject => f.write_str("it does not say who may"),
            Self::NoResource => f.write_str("it does not name a resource"),
            Self::Unresolved(words) => write!(f, "it is not clear what “{words}” refers to"),
            Self::Guessed(words, taken) => write!(f, "“{words}” seems to be {taken}"),
            Self::OnlySuggested => f.write_str("the text only says when it is not forbidden"),
            Self::NotInForce(words) => write!(f, "it is not in force: “{words}”"),
            Self::PerhapsLimited(words) => write!(f, "this may limit it: “{words}”"),
            Self::UnderProhibition(words) => write!(f, "it stands under a prohibition: “{words}”"),
            Self::NearUnread(words) => {
                write!(f, "a prohibition near it could not be read: “{words}”")
            }
            Self::Layout(reason) => f.write_str(reason),
            Self::StaleReview => f.write_str("its review is stale"),
            Self::ClassedOtherwise => f.write_str("a reviewer classed it as no policy"),
        }
    }
}
