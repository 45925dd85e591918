//! Documents against a regulation's requirements, by natural language inference.

mod baselines;
mod cross;
mod judge;
mod pairs;
mod parties;
mod passages;
mod regulation;
mod rulings;
mod search;
mod training;

pub use baselines::{Baseline, Design, train_baseline};
pub use cross::CrossEncoder;
pub use judge::{Case, hold_contradicting};
pub use pairs::{LabelledDocument, training_pairs};
pub use regulation::{Regulation, built_in_regulations};
pub use training::train_cross_encoder;

use crate::classify::Example;
use crate::error::{Error, Result};

pub const LABELS: [&str; 3] = ["entailment", "neutral", "contradiction"];

/// In the order of [`LABELS`].
pub type Probabilities = [f32; 3];

/// A premise and a hypothesis.
pub type Pair<'a> = (&'a str, &'a str);

/// A model that tells whether a premise entails or contradicts a hypothesis.
pub trait Inference: Send + Sync {
    fn infer(&self, pairs: &[Pair]) -> Result<Vec<Probabilities>>;
}

/// An example's pair, and its place in [`LABELS`].
fn labelled(example: &Example) -> Result<(Pair<'_>, usize)> {
    let label = example
        .labels
        .get("label")
        .and_then(|label| LABELS.iter().position(|known| known == label));
    let label = label
        .filter(|_| !example.context.lead_in.is_empty())
        .ok_or_else(|| {
            Error::input(
                &example.place,
                format!(
                    "a pair needs `premise`, `hypothesis` and a `label` that is one of {}",
                    LABELS.join(", ")
                ),
            )
        })?;
    Ok(((&example.context.lead_in, &example.context.text), label))
}
