//! The names of classes and types in labelled files and models.

use crate::policy::{Class, StatementType};

pub const CLASSES: [(&str, Class); 5] = [
    ("policy", Class::Policy),
    ("digital-policy", Class::DigitalPolicy),
    ("functional", Class::Functional),
    ("non-functional", Class::NonFunctional),
    ("not-applicable", Class::NotApplicable),
];

pub const TYPES: [(&str, StatementType); 3] = [
    ("policy", StatementType::Policy),
    ("responsibility", StatementType::Responsibility),
    ("procedure", StatementType::Procedure),
];

/// The labels of the columns that a build reads. Other columns take any labels.
pub fn known_labels(column: &str) -> Option<Vec<&'static str>> {
    match column {
        "class" => Some(CLASSES.map(|(name, _)| name).into()),
        "type" => Some(TYPES.map(|(name, _)| name).into()),
        "access" | "fits" => Some(vec!["0", "1"]),
        _ => None,
    }
}
