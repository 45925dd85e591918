//! Documents against a regulation's requirements, by natural language inference.

mod acronyms;
mod answers;
pub mod baselines;
mod calibration;
mod claims;
pub mod cross;
mod elements;
mod glossary;
mod judge;
mod oscal;
mod overrule;
mod parties;
mod passages;
mod regulation;
mod requirement;
mod rulings;
mod search;
mod standing;

pub use answers::answer_key;
pub use baselines::{Baseline, Design};
pub use claims::Claims;
pub use cross::CrossEncoder;
pub use judge::{Case, hold_contradicting};
pub use overrule::{contradicting, overrule};
pub use regulation::{Regulation, built_in_regulations};

use crate::error::Result;

pub const LABELS: [&str; 3] = ["entailment", "neutral", "contradiction"];

/// In the order of [`LABELS`].
pub type Probabilities = [f32; 3];

/// A premise and a hypothesis.
pub type Pair<'a> = (&'a str, &'a str);

/// A model that tells whether a premise entails or contradicts a hypothesis.
pub trait Inference: Send + Sync {
    fn infer(&self, pairs: &[Pair]) -> Result<Vec<Probabilities>>;
}
