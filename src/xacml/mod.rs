//! The XACML 3.0 language: its model, reader, writer and evaluator. It knows nothing of ordain's rules.

mod apply;
mod combine;
mod evaluate;
mod explain;
mod function;
mod model;
mod open;
mod outcome;
mod read;
mod request;
mod response;
mod symbolic;
#[cfg(test)]
pub(crate) mod tests;
mod typecheck;
mod value;
mod write;

pub use evaluate::XacmlPolicy;
pub use explain::XacmlStep;
pub(crate) use function::Function;
pub(crate) use model::{
    Algorithm, Assignment, Body, Designator, Directive, Effect, Expression, Match, Node,
};
pub(crate) use request::Attribute;
pub use request::XacmlRequest;
pub use response::{XacmlDecision, XacmlResponse};
pub(crate) use symbolic::{Attributes, Possible, Reading, Relation, Subtlety, Survey, Sweep};
pub(crate) use value::{Data, DataType, Moment, Value};
pub(crate) use write::to_xml;

const NAMESPACE: &str = "urn:oasis:names:tc:xacml:3.0:core:schema:wd-17";

/// The attribute categories, by their short names in the JSON profile.
pub(crate) const CATEGORIES: [(&str, &str); 8] = [
    (
        "AccessSubject",
        "urn:oasis:names:tc:xacml:1.0:subject-category:access-subject",
    ),
    (
        "Action",
        "urn:oasis:names:tc:xacml:3.0:attribute-category:action",
    ),
    (
        "Resource",
        "urn:oasis:names:tc:xacml:3.0:attribute-category:resource",
    ),
    (
        "Environment",
        "urn:oasis:names:tc:xacml:3.0:attribute-category:environment",
    ),
    (
        "RecipientSubject",
        "urn:oasis:names:tc:xacml:1.0:subject-category:recipient-subject",
    ),
    (
        "IntermediarySubject",
        "urn:oasis:names:tc:xacml:1.0:subject-category:intermediary-subject",
    ),
    (
        "Codebase",
        "urn:oasis:names:tc:xacml:1.0:subject-category:codebase",
    ),
    (
        "RequestingMachine",
        "urn:oasis:names:tc:xacml:1.0:subject-category:requesting-machine",
    ),
];
