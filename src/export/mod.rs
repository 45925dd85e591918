//! From a policy to what is deployed: XACML, Cedar, and requests to test them with.

mod addresses;
mod attributes;
mod cedar;
mod cedar_ids;
mod cedar_schema;
mod cedar_string;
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

pub use cedar::cedar;
pub use cedar_ids::cedar_entities;
pub use cedar_schema::{cedar_schema, cedar_schema_json};
pub use handover::{attributes, not_exported};
pub use profile::Profile;
pub use requests::{XacmlAsker, test_requests, xacml_request};
pub use verify::{Departure, MOST_DEPARTURES, departures};
pub use xacml::xacml;
