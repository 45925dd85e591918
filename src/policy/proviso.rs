//! A document's status, scope and dates.

use serde::{Deserialize, Serialize};

use super::Condition;

/// What a statement about a whole document settles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Aspect {
    /// Whether it is in force.
    Status,
    /// Whom or what it covers.
    Scope,
    /// From when, or until when.
    Dates,
}

impl Aspect {
    pub(crate) fn of_limit(condition: &Condition) -> Self {
        let mut atoms = condition.atoms().into_iter();
        match atoms.all(|atom| matches!(atom, Condition::Date(..))) {
            true => Self::Dates,
            false => Self::Scope,
        }
    }
}

/// Something that limits a whole document, which it or a reviewer says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proviso {
    /// What it settles.
    pub aspect: Aspect,
    /// What follows from it, in words.
    pub effect: String,
    /// The id of the sentence or the review entry that says it.
    pub sentence: String,
}

/// What a reviewer can say of a whole document. Each only takes permits away, so none can grant by going out of date.
#[derive(Clone, Debug, PartialEq)]
pub enum Restriction {
    NotInForce,
    OnlyIf(Condition),
    /// A role, as a wording.
    LeavesOut(String),
}
