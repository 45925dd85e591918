//! What a request can say of a fact.

use serde::{Deserialize, Serialize};

/// The value of a fact.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a fact is true, false or a number")]
#[non_exhaustive]
pub enum Value {
    /// For a yes-or-no fact.
    Boolean(bool),
    /// For an amount or a number of days, with at most two decimals.
    Number(f64),
}

impl Value {
    pub(crate) fn hundredths(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some((number * 100.0).round() as i64),
            Self::Boolean(_) => None,
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Boolean(value)
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}
