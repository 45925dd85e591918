//! What a document says about a regulation's requirements.

use serde::{Deserialize, Serialize};

/// Below this confidence, in percent, a person should look at a verdict.
const SURE: u8 = 70;

/// Whether a document provides for a requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It does.
    Met,
    /// It provides otherwise.
    Contradicted,
    /// It is silent.
    NotAddressed,
}

/// A sentence that bears on a requirement.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Its id.
    pub sentence: String,
    /// The probability that it meets the requirement, in percent.
    pub supports: u8,
    /// The probability that it contradicts the requirement, in percent.
    pub contradicts: u8,
}

/// One document against one requirement. It assists a legal review, and does not replace one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The document's path, as given.
    pub doc: String,
    /// The name of the list of requirements.
    pub regulation: String,
    /// The requirement's id.
    pub requirement: String,
    /// Where the regulation states it.
    pub citation: String,
    /// The requirement's words.
    pub text: String,
    /// The verdict.
    pub verdict: Verdict,
    /// How likely the verdict is to be right, in percent.
    pub confidence: u8,
    /// What the extracted rules or figures add to it.
    pub reason: Option<String>,
    /// Best first. When the document is silent, these are the nearest sentences.
    pub evidence: Vec<Evidence>,
}

impl Judgement {
    /// Whether the verdict is doubtful.
    pub fn needs_review(&self) -> bool {
        self.confidence < SURE
    }
}
