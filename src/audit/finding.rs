//! Findings.

use serde::{Deserialize, Serialize};

use crate::policy::{Request, Review};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// A conflict or an unread prohibition. It fails `ordain check`.
    Error,
    /// Probably a fault in the text.
    Warning,
    /// Worth a reviewer's look.
    Note,
}

/// One thing that a check found, about one set of sentences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// It stays the same while the sentences do.
    pub id: String,
    /// The conflicts are `permit-deny`, `duty-deny`, `exclusivity`, `separation` and `limit`.
    pub kind: String,
    /// How much it matters.
    pub severity: Severity,
    /// What was found.
    pub message: String,
    /// The ids of the sentences that it is about.
    pub sentences: Vec<String>,
    /// The ids of their rules that take part.
    pub rules: Vec<String>,
    /// What the check adds, such as why a permit is held.
    pub details: Vec<String>,
    /// The links between terms that connect the rules, such as `nurse → clinical staff`.
    pub chain: Vec<String>,
    /// The ids of the sentences that state those links.
    pub definitions: Vec<String>,
    /// A request on which the rules clash.
    pub witness: Option<Request>,
    /// What the exported policy does about it.
    pub resolution: Option<String>,
    /// Who waived it and why, while the waiver lasts.
    pub waived: Option<String>,
}

impl Finding {
    /// Whether it fails `ordain check`: it is an error, and nobody has waived it.
    pub fn fails(&self) -> bool {
        self.severity == Severity::Error && self.waived.is_none()
    }

    /// Whether a waiver would answer it. A held permit stays held under one.
    pub fn can_be_waived(&self) -> bool {
        self.kind != "held-rule"
    }

    /// Whether a review is a waiver of it, expired or not.
    pub(crate) fn is_covered_by(&self, review: &Review) -> bool {
        let waives = review.waives.as_ref();
        let by_words = waives == Some(&self.kind)
            && !self.sentences.is_empty()
            && self.sentences.iter().all(|id| review.about.contains(id));
        review.stale.is_none() && (by_words || waives == Some(&self.id))
    }

    /// Applies the waiver that covers it, or notes that the waiver has expired.
    pub(super) fn waive(&mut self, reviews: &[Review], today: chrono::NaiveDate) {
        for review in reviews {
            if !self.is_covered_by(review) {
                continue;
            }
            let signature = &review.signature;
            let [by, because] = [&signature.by, &signature.because]
                .map(|words| words.as_deref().unwrap_or_default());
            match signature.until {
                Some(last) if last < today => self
                    .details
                    .push(format!("the waiver by {by} expired on {last}")),
                until => {
                    self.waived = Some(format!(
                        "waived by {by}{}: {because}",
                        until
                            .map(|last| format!(" until {last}"))
                            .unwrap_or_default()
                    ))
                }
            }
        }
    }

    /// Whether two statements cannot both be followed.
    pub fn is_conflict(&self) -> bool {
        [
            "permit-deny",
            "duty-deny",
            "exclusivity",
            "separation",
            "limit",
        ]
        .contains(&self.kind.as_str())
    }
}
