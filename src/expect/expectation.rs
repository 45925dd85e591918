//! What one test expects.

use serde::{Deserialize, Serialize};

use crate::policy::{Decision, Request};

/// What a test expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Expected {
    /// [`Decision::Permit`].
    Permit,
    /// [`Decision::Deny`].
    Deny,
    /// [`Decision::Conditional`].
    Conditional,
    /// [`Decision::NotApplicable`].
    NotApplicable,
    /// Any decision but a permit.
    NotPermit,
    /// No permit for anyone, in any circumstances. It is proved, or answered with a counter-example.
    Never,
}

impl Expected {
    pub(super) fn admits(self, decision: Decision) -> bool {
        match self {
            Self::Permit => decision == Decision::Permit,
            Self::Deny => decision == Decision::Deny,
            Self::Conditional => decision == Decision::Conditional,
            Self::NotApplicable => decision == Decision::NotApplicable,
            Self::NotPermit => decision != Decision::Permit,
            // Only a counter-example is ever decided.
            Self::Never => false,
        }
    }
}

/// One expected decision, or one invariant.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub(super) id: String,
    /// Its file and line.
    pub(super) place: String,
    pub(super) expected: Expected,
    /// In an invariant, what it leaves out stands for anyone or anything.
    pub(super) request: Request,
    /// The roles that an invariant does not speak of.
    pub(super) except: Vec<String>,
}
