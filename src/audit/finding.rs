//! Findings.

use serde::{Deserialize, Serialize};

use super::kind::FindingKind;
use super::links::TermLink;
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
    /// What it is about. [`Finding::is_conflict`] tells the conflicts from the rest.
    pub kind: FindingKind,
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
    /// For a suspected conflict, the links between terms that its rules lack to meet.
    #[serde(default)]
    pub links: Vec<TermLink>,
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
        self.kind != FindingKind::HeldRule
    }

    /// Whether a review is a waiver of it, expired or not.
    fn is_covered_by(&self, review: &Review) -> bool {
        let by_words = self.is_waived_in_part(review)
            && self.sentences.iter().all(|id| review.about.contains(id));
        by_words || review.stale.is_none() && review.waives.as_ref() == Some(&self.id)
    }

    fn is_waived_in_part(&self, review: &Review) -> bool {
        let is_quoted = |id: &String| review.about.contains(id);
        review.stale.is_none()
            && review.waives.as_deref() == Some(self.kind.as_str())
            && self.sentences.iter().any(is_quoted)
    }

    /// Its waivers: those of the whole, or else those of each of the pairs that a group of equal rules makes.
    pub(crate) fn waivers<'a>(&self, reviews: &'a [Review]) -> Vec<&'a Review> {
        let whole = Vec::from_iter(reviews.iter().filter(|review| self.is_covered_by(review)));
        let is_part = |review: &&Review| {
            self.is_waived_in_part(review)
                && review.about.len() > 1
                && review.about.iter().all(|id| self.sentences.contains(id))
        };
        let parts = Vec::from_iter(reviews.iter().filter(is_part));
        let is_quoted = |id: &String| parts.iter().any(|review| review.about.contains(id));
        if whole.is_empty() && self.sentences.iter().all(is_quoted) {
            parts
        } else {
            whole
        }
    }

    /// Applies the waiver that covers it, or notes that the waiver has expired.
    pub(super) fn waive(&mut self, reviews: &[Review], today: chrono::NaiveDate) {
        let mut waivers = self.waivers(reviews);
        if !waivers.iter().any(|review| self.is_covered_by(review)) {
            // The parts hold together only until the first of them expires.
            waivers.sort_by_key(|review| review.signature.until.unwrap_or(chrono::NaiveDate::MAX));
            waivers.truncate(1);
        }
        for review in waivers {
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

    /// Whether a model thinks that two statements disagree, and nothing proves it.
    pub fn is_suspicion(&self) -> bool {
        matches!(
            self.kind,
            FindingKind::SuspectedConflict | FindingKind::DifferingFigures
        )
    }

    /// Whether two rules meet, but only if a guess is right.
    pub(super) fn is_lesser_clash(&self) -> bool {
        matches!(
            self.kind,
            FindingKind::HeldClash
                | FindingKind::WidenedClash
                | FindingKind::PossibleClash
                | FindingKind::GuessedClash
        )
    }

    /// Takes over what a lesser clash between the same sentences shows.
    pub(super) fn absorb(&mut self, lesser: Self) {
        if self.witness.is_some() {
            return;
        }
        let advice = match lesser.kind {
            FindingKind::HeldClash => {
                "The rules meet, but the permit is held and is not exported. Accepting it proves the conflict."
            }
            FindingKind::GuessedClash => {
                "The rules meet, and the prohibition wins on export. Accepting both sentences proves the conflict."
            }
            _ => "The rules meet if their circumstances can, and the prohibition wins on export.",
        };
        self.details
            .retain(|detail| self.links.iter().all(|link| *detail != link.question()));
        self.details.extend(lesser.details);
        self.links
            .retain(|_| lesser.kind == FindingKind::PossibleClash);
        self.details
            .extend(self.links.iter().map(TermLink::question));
        if self.links.is_empty() {
            self.resolution = Some(advice.into());
        }
        (self.rules, self.witness) = (lesser.rules, lesser.witness);
        (self.chain, self.definitions) = (lesser.chain, lesser.definitions);
    }

    /// Whether two statements cannot both be followed.
    pub fn is_conflict(&self) -> bool {
        matches!(
            self.kind,
            FindingKind::PermitDeny
                | FindingKind::DutyDeny
                | FindingKind::Exclusivity
                | FindingKind::Separation
                | FindingKind::Limit
        )
    }
}
