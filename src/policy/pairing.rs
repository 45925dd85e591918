//! Two statements that a model was asked about.

use serde::{Deserialize, Serialize};

/// Why two statements might disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    /// One forbids or demands, and the other allows; or their figures cannot both be met.
    Force,
    /// They give different figures of one measure.
    Figures,
    /// They name different approvers.
    Approvers,
}

/// A model's judgement on whether two statements disagree. It is no proof, and changes no decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Pairing {
    /// It derives from the two texts alone, so an answer outlives renumbering and renaming.
    pub id: String,
    /// The ids of the sentences, the more binding first.
    pub sentences: [String; 2],
    /// The two as the judge reads them, with their lead-ins and their cast restored.
    pub texts: [String; 2],
    /// The ids of other sentences in the same words as either.
    pub copies: Vec<String>,
    /// The ids of their rules that come nearest to a clash: a permit or a duty, and a prohibition.
    pub rules: Option<[String; 2]>,
    pub ground: Ground,
    /// The figures or approvers that differ, in words.
    pub difference: Option<String>,
    /// How near they are in meaning, in percent.
    pub closeness: u8,
    /// How strongly the judge thinks that they disagree, out of 100.
    pub probability: u8,
    /// `built-in`, or the name of the user's model.
    pub judge: String,
}
