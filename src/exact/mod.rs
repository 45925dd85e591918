//! Exact answers about all requests at once: is there one that a policy permits, or that two answer differently?
//!
//! A [`Domain`] holds one or more versions of a policy and the names that a request can use. A [`Space`] over it turns
//! "this version permits it" into a formula over what the request leaves open: the roles, purpose, recipient, time and
//! facts, each of which may also be left out. Join formulas with the space's `circuit`, then ask for an example:
//!
//! ```text
//! let domain = Domain::new([&decider]);
//! let mut space = Space::new(&domain);
//! let permitted = space.permits(0, Person::Any, &actions, &resources).permitted;
//! let is_contractor = space.is_a(0, "contractor", Lean::Wide);
//! let goal = space.circuit.all([permitted, is_contractor]);
//! space.example(goal, &[])    // None proves that no contractor is ever permitted, whatever other roles they hold
//! ```
//!
//! `meaning.rs` restates `policy::decide`, and is tested against it.

mod domain;
mod example;
mod meaning;
mod memory;
mod space;
#[cfg(test)]
mod tests;

pub use domain::{Domain, Name, OTHER, unlisted};
pub use example::Example;
pub use meaning::Person;
pub use space::{Input, Space};
