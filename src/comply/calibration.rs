//! From what is known of a passage to the odds of each verdict. The weights hold for all requirements.
//! `models/train calibration` fits them on documents that the judge was not trained on.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// The model's probabilities are not to be believed beyond these log odds.
const SUREST: f32 = 6.0;

static FITTED: LazyLock<Calibration> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../models/calibration.json"))
        .expect("the weights are well formed")
});

#[derive(Deserialize)]
struct Calibration {
    meeting: Weights,
    contradicting: Weights,
}

#[derive(Deserialize)]
struct Weights {
    base: f32,
    inference: f32,
    distance: f32,
    likeness: f32,
    coverage: f32,
}

/// How near a passage is to a claim. The model is too sure of passages on another subject, which are all that a silent
/// document has.
#[derive(Clone, Copy, Serialize)]
pub struct Nearness {
    /// By how many standard deviations the search puts it behind its first passage.
    pub distance: f32,
    /// The cosine of the two.
    pub likeness: f32,
    /// The share of the claim's words that it has, where rare ones count for more.
    pub coverage: f32,
}

/// What is known of a passage and a claim.
#[derive(Serialize)]
pub struct Signs {
    /// The model's log odds.
    entailment: f32,
    contradiction: f32,
    #[serde(flatten)]
    nearness: Nearness,
}

impl Signs {
    pub fn new([entails, _, contradicts]: super::Probabilities, nearness: Nearness) -> Self {
        let log_odds = |share: f32| {
            let odds = share / (1.0 - share).max(f32::EPSILON);
            odds.ln().clamp(-SUREST, SUREST)
        };
        Self {
            entailment: log_odds(entails),
            contradiction: log_odds(contradicts),
            nearness,
        }
    }

    /// The log odds, against silence, that the passage meets the claim.
    pub fn meeting(&self) -> f32 {
        self.weigh(self.entailment, &FITTED.meeting)
    }

    pub fn contradicting(&self) -> f32 {
        self.weigh(self.contradiction, &FITTED.contradicting)
    }

    fn weigh(&self, inferred: f32, weights: &Weights) -> f32 {
        weights.base
            + weights.inference * inferred
            + weights.distance * self.nearness.distance
            + weights.likeness * self.nearness.likeness
            + weights.coverage * self.nearness.coverage
    }
}

/// The probability that some log odds stand for, in percent.
pub fn percent(log_odds: f32) -> u8 {
    (100.0 / (1.0 + (-log_odds).exp())).round() as u8
}
