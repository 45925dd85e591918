//! One way in which two editions of a statement differ.

use std::fmt;

use serde::Serialize;

/// Which way a change goes for those whom the policy binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Direction {
    /// It allows more, or asks for less.
    Looser,
    /// It does some of each.
    Mixed,
    /// It allows less, or asks for more.
    Stricter,
    /// The words differ, and a person must say how.
    Unclear,
    /// It says the same.
    Same,
}

/// What a statement does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Force {
    /// It forbids, whether or not its rule could be read.
    Prohibition,
    /// It requires.
    Duty,
    /// It allows, or says that something is not needed.
    Permit,
    /// It says what a term means.
    Definition,
    /// It is other policy.
    Statement,
}

/// What part of a statement differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ShiftKind {
    /// The whole of it was added or removed.
    Statement,
    /// How strongly it binds, as from "must" to "should".
    Force,
    /// A deadline, period, frequency, length or amount.
    Figure,
    /// Whose approval it needs.
    Approver,
    /// A condition or an exception.
    Condition,
    /// Whom it binds.
    Subject,
    /// What it is about.
    Scope,
    /// One of its rules was added or removed.
    Rule,
}

/// One difference between two editions of a statement.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// What differs.
    pub kind: ShiftKind,
    /// The force of what it changes.
    pub force: Force,
    /// Which way it goes.
    pub direction: Direction,
    /// That part as it was.
    pub old: Option<String>,
    /// That part as it is.
    pub new: Option<String>,
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.kind {
            ShiftKind::Statement => "statement",
            ShiftKind::Force => "force",
            ShiftKind::Figure => "figure",
            ShiftKind::Approver => "approver",
            ShiftKind::Condition => "condition",
            ShiftKind::Subject => "subject",
            ShiftKind::Scope => "scope",
            ShiftKind::Rule => "rule",
        };
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(f, "{name}: “{old}” becomes “{new}”"),
            (Some(old), None) => write!(f, "{name} removed: {old}"),
            (None, Some(new)) => write!(f, "{name} added: {new}"),
            (None, None) => f.write_str(name),
        }
    }
}
