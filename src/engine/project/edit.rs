//! What a reviewer can do, and why it may be refused.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::policy::{Class, Verdict};

/// One thing that a reviewer does. Sentences and findings are named by their ids.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum Action {
    /// The sentence's rules are right, and its held permits are enforced.
    Accept { sentence: String },
    /// The sentence states no rule and defines nothing.
    Reject { sentence: String },
    /// These are the sentence's rules, one a line in the rule language.
    Replace { sentence: String, rules: String },
    /// Gives the held permits the subject or resource that they lack, and enforces those. No other rule changes.
    Fill {
        sentence: String,
        subject: Option<String>,
        resource: Option<String>,
    },
    /// Sets the sentence's class.
    Class { sentence: String, class: Class },
    /// A stale review holds for the sentence as it now stands.
    Renew { sentence: String },
    /// Drops a stale review, and accepts the new reading unless that has an [`Obstacle`].
    Reread { sentence: String },
    /// Removes an entry of a `.rules` file, by the id of its own statement.
    Withdraw { statement: String },
    /// `term` is another name for `into`.
    Merge { term: String, into: String },
    /// `term` is a kind of `beneath`.
    Place { term: String, beneath: String },
    /// `term` is neither `from` nor a kind of it.
    Distinguish { term: String, from: String },
    /// States the [links](crate::Finding::links) that a suspected conflict asks about.
    Confirm { finding: String },
    /// One `bind` statement of the rule language. One to nothing or to a constant needs the edit's reason.
    Bind { binding: String },
    /// The finding no longer fails a check, up to the day `until`. The edit needs a reason.
    Waive {
        finding: String,
        until: Option<NaiveDate>,
    },
    /// Removes the waivers that cover a finding.
    Unwaive { finding: String },
    /// Gives a [`Judgement`](crate::Judgement) a person's verdict, which may be the model's. `passages` are the sentences
    /// that show it, best first. The edit needs a reason.
    Overrule {
        doc: String,
        regulation: String,
        requirement: String,
        verdict: Verdict,
        passages: Vec<String>,
    },
    /// Limits the document with this path: `is not in force`, `applies only if CONDITION` or `grants nothing to ROLE`.
    Restrict { doc: String, restriction: String },
    /// All of these or none, as one step of undo.
    Several { actions: Vec<Action> },
}

/// An action with its signature.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    #[serde(flatten)]
    pub(super) action: Action,
    pub(super) by: Option<String>,
    pub(super) because: Option<String>,
    #[serde(default)]
    pub(super) names_confirmed: bool,
}

impl Edit {
    /// Signed by the project's author, with no reason.
    pub fn new(action: Action) -> Self {
        Self {
            action,
            by: None,
            because: None,
            names_confirmed: false,
        }
    }

    /// Signs it with another name.
    #[must_use]
    pub fn by(mut self, author: &str) -> Self {
        self.by = Some(author.into());
        self
    }

    /// Gives the reason.
    #[must_use]
    pub fn because(mut self, reason: &str) -> Self {
        self.because = Some(reason.into());
        self
    }

    /// Its names are meant as written, so none is refused as a [`Refusal::DoubtfulName`].
    #[must_use]
    pub fn with_names_confirmed(mut self) -> Self {
        self.names_confirmed = true;
        self
    }
}

/// Why a sentence's rules cannot be accepted as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Obstacle {
    /// It changed after it was reviewed. [`Project::compare`](super::Project::compare) shows both sides.
    #[error("its review is stale; keep that review, or take the new reading")]
    StaleReview,
    /// It seems to forbid something, and has no prohibition.
    #[error(
        "its prohibition was not read; write the rule, or reject the sentence if it forbids nothing"
    )]
    UnreadProhibition,
    /// A held permit lacks its subject or its resource.
    #[error("a permit does not say who may, or on what; name that first")]
    MissingPart,
}

/// Why an edit was not made. Nothing was saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum Refusal {
    /// A file has changed, or an id is no longer in the build. [`Project::refresh`](super::Project::refresh) and look again.
    #[error("the files changed meanwhile, and nothing was saved; look again")]
    Outdated,
    /// The rules are not in the rule language. Both places count from 1.
    #[error("{message}")]
    Syntax {
        line: usize,
        column: usize,
        message: String,
    },
    /// The sentence with this citation cannot be ruled on in this way.
    #[error("{citation}: {obstacle}")]
    Blocked {
        citation: String,
        obstacle: Obstacle,
    },
    /// A name looks like a slip. [`Edit::with_names_confirmed`] saves it all the same.
    #[error("{0}")]
    DoubtfulName(String),
    /// The edit would not do what it says, for this reason.
    #[error("{0}")]
    Unsuitable(String),
    /// The files do not build, or could not be written.
    #[error(transparent)]
    Failed(#[from] Error),
}

impl Refusal {
    pub(super) fn unsuitable(cause: impl Into<String>) -> Self {
        Self::Unsuitable(cause.into())
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Failed(error) => error,
            other => Self::Usage(other.to_string()),
        }
    }
}

/// What some words of a sentence are to a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RulePart {
    /// Who acts.
    Subject,
    /// What they do.
    Action,
    /// What they do it to.
    Resource,
    /// The rule applies only when this holds.
    Condition,
    /// The rule applies except when this holds.
    Exception,
    /// What it is done for.
    Purpose,
    /// Who receives the resource.
    Recipient,
}
