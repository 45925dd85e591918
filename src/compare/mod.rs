//! Statements side by side: those of one policy that may disagree, and those of two editions that correspond.
//!
//! The models are handed in as functions, so everything here can be tested without them.

mod align;
mod approvers;
mod edits;
mod figures;
mod footing;
mod neighbours;
mod oppose;
mod revision;
mod setting;
mod shift;
mod shifts;
mod statement;
#[cfg(test)]
mod tests;
mod topic;

pub use align::{Edition, align};
pub use edits::{Edit, edits};
pub use footing::{asks_for, first_equals, footings};
pub use neighbours::Vector;
pub use oppose::{Question, questions};
pub(crate) use revision::Line;
pub use revision::{Quotation, Revision, RevisionKind, Revisions};
pub use setting::Setting;
pub use shift::{Direction, Force, Shift, ShiftKind};

/// Gives a vector for each text.
pub type Embed<'a> = &'a dyn Fn(&[&str]) -> crate::error::Result<Vec<Vector>>;
