//! From a policy to what is deployed: XACML, Cedar, and requests to test them with.

mod cedar;
#[cfg(test)]
mod engine_tests;
mod handover;
mod logic;
mod profile;
mod questions;
mod requests;
mod several;
#[cfg(test)]
mod tests;
mod verify;
mod xacml;

pub use cedar::{cedar, cedar_schema};
pub use handover::{attributes, not_exported};
pub use profile::Profile;
pub use requests::{test_requests, xacml_request};
pub use verify::{Departure, MOST_DEPARTURES, departures};
pub use xacml::xacml;
