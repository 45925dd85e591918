//! A person's verdict on a requirement, in place of the model's.

use super::{Quote, Verdict};

/// A verdict as a person writes it in a `.rules` file.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnVerdict {
    pub regulation: String,
    pub requirement: String,
    pub document: String,
    pub verdict: Verdict,
    /// The requirement's words when it was reviewed.
    pub worded: Option<String>,
    /// The passages that it rests on, best first.
    pub about: Vec<Quote>,
    /// Those that the model took for a contradiction, and the reviewer does not.
    pub despite: Vec<Quote>,
}
