//! A policy's answer to all requests at once, as a formula.
//!
//! [`Survey`] lists the attributes that a policy reads and the values that it compares them with. The caller turns
//! those into a few candidates for each attribute, one for each class of values that the policy can tell apart. The
//! policy is then evaluated on all of them together. Where a function could tell apart more than that, the survey says so.

mod decisions;
mod expressions;
mod sieve;
mod survey;

pub use decisions::Sweep;
pub use expressions::{Attributes, Possible};
pub use survey::{Reading, Relation, Subtlety, Survey};
