//! Who reviewed what, as a build records it.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    pub by: Option<String>,
    pub on: Option<NaiveDate>,
    pub because: Option<String>,
    /// A waiver's last day.
    pub until: Option<NaiveDate>,
}

impl Signature {
    /// A ruling keeps its author, day and reason when someone sets its sentence's class. Their reason is added.
    pub fn with_class_by(&self, classer: &Self) -> Self {
        let note = classer.because.as_ref().map(|reason| match &classer.by {
            Some(author) => format!("class set by {author}: {reason}"),
            None => format!("class: {reason}"),
        });
        let reasons: Vec<String> = self.because.iter().cloned().chain(note).collect();
        Self {
            because: (!reasons.is_empty()).then(|| reasons.join("; ")),
            ..self.clone()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReviewKind {
    Accept,
    Reject,
    Replace,
    /// It sets a sentence's class, and no more.
    Class,
    Waiver,
    /// A rule, term or precedence of the reviewer's own.
    Declaration,
    /// A verdict on a requirement.
    Verdict,
    /// A whole document's status, scope or dates.
    Restriction,
}

impl ReviewKind {
    /// Whether it says how its sentences are read, and does not just cite them.
    pub fn is_correction(self) -> bool {
        matches!(
            self,
            Self::Accept | Self::Reject | Self::Replace | Self::Class
        )
    }
}

/// An entry as provenance.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The id of the entry, which is a sentence of its file.
    pub statement: String,
    pub kind: ReviewKind,
    /// The ids of the sentences that it is about.
    pub about: BTreeSet<String>,
    pub signature: Signature,
    pub waives: Option<String>,
    /// Why it no longer applies.
    pub stale: Option<String>,
}
