//! What comes with a decision.

use super::model::Designator;
use super::value::Value;

/// Why a decision is Indeterminate.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    MissingAttribute(Box<Designator>),
    Syntax(String),
    Processing(String),
}

/// An obligation or advice with its values.
#[derive(Clone, Debug, PartialEq)]
pub struct Fulfilment {
    pub id: String,
    pub is_obligation: bool,
    /// Each attribute's id, category, issuer and value.
    pub assignments: Vec<(String, Option<String>, Option<String>, Value)>,
}
