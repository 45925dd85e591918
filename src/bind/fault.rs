//! Errors in bindings.

use crate::error::Error;
use crate::policy::Policy;

/// An error at the statement that makes a binding.
pub fn fault(policy: &Policy, statement: &Option<String>, cause: String) -> Error {
    let mut sentences = policy.sentences.iter();
    let sentence = sentences.find(|sentence| Some(&sentence.id) == statement.as_ref());
    let place = sentence.map_or_else(|| "ordain.toml".into(), |sentence| sentence.citation());
    Error::input(place, cause)
}
