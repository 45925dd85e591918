//! What an auditor asks of a policy: its findings, who can do what, and what changed.

mod access;
mod checks;
mod diff;
#[cfg(test)]
mod exact_tests;
mod finding;
mod kind;
mod links;
mod overlap;
mod overlaps;
#[cfg(test)]
mod tests;
mod unbound;
mod witness;

pub use access::{Access, who};
pub use checks::{Check, built_in_checks, run_checks, saved_queries, user_checks};
pub use diff::{Change, diff};
pub use finding::{Finding, Severity};
pub use kind::FindingKind;
pub use links::TermLink;
pub use unbound::unbound;
pub use witness::explain_pair;
