//! From what is known of a passage to the odds of each verdict. The weights hold for all requirements, and were fitted on
//! documents that the judge was not trained on.

use super::Probabilities;

/// The model's probabilities are not to be believed beyond these log odds.
const SUREST: f32 = 6.0;

const MEETING: Weights = Weights {
    // A false `met` costs more than a missed one, so this is a little under the fitted -0.83.
    base: -0.95,
    inference: 0.89,
    distance: -0.86,
    likeness: 1.58,
};
const CONTRADICTING: Weights = Weights {
    base: -3.43,
    inference: 0.97,
    distance: -0.75,
    likeness: 6.16,
};

/// What is known of a passage and a claim.
pub struct Signs {
    pub inferred: Probabilities,
    /// By how many standard deviations the search puts it behind its first passage.
    pub distance: f32,
    /// The cosine of the two. The model is too sure of passages on another subject, which are all that a silent document has.
    pub likeness: f32,
}

struct Weights {
    base: f32,
    inference: f32,
    distance: f32,
    likeness: f32,
}

impl Signs {
    /// The log odds, against silence, that the passage meets the claim.
    pub fn meeting(&self) -> f32 {
        self.weigh(self.inferred[0], &MEETING)
    }

    pub fn contradicting(&self) -> f32 {
        self.weigh(self.inferred[2], &CONTRADICTING)
    }

    fn weigh(&self, share: f32, weights: &Weights) -> f32 {
        let log_odds = (share / (1.0 - share).max(f32::EPSILON)).ln();
        weights.base
            + weights.inference * log_odds.clamp(-SUREST, SUREST)
            + weights.distance * self.distance
            + weights.likeness * self.likeness
    }
}

/// The probability that some log odds stand for, in percent.
pub fn percent(log_odds: f32) -> u8 {
    (100.0 / (1.0 + (-log_odds).exp())).round() as u8
}
