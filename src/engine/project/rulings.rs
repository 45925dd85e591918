//! Ruling on a sentence: accepting, rejecting, correcting, and renewing a stale review.

use std::path::Path;

use super::amendment::{Amendment, Part};
use super::edit::{Obstacle, Refusal};
use super::held::{enforce, enforceable, gaps, missing_parts};
use super::{Project, draft};
use crate::engine::reach::Reach;
use crate::policy::{
    Class, Correction, Directive, Effect, Entry, Kind, Outcome, Policy, Review, ReviewKind,
    Sentence, Signature, Written,
};
use crate::review::{self, Printer};

pub(super) fn obstacle(
    sentence: &Sentence,
    rules: &[Written],
    review: Option<&Review>,
) -> Option<Obstacle> {
    let forbids = rules.iter().any(|each| each.rule.effect == Effect::Deny);
    if review.is_some_and(|review| review.stale.is_some()) {
        Some(Obstacle::StaleReview)
    } else if sentence.outcome == Outcome::UnreadProhibition && !forbids {
        Some(Obstacle::UnreadProhibition)
    } else if !missing_parts(rules).is_empty() {
        Some(Obstacle::MissingPart)
    } else {
        None
    }
}

fn blocked(sentence: &Sentence, obstacle: Obstacle) -> Refusal {
    Refusal::Blocked {
        citation: sentence.citation(),
        obstacle,
    }
}

/// The rules are written out, so that a later reader cannot change what was accepted.
fn accepted(mut rules: Vec<Written>) -> Change {
    enforceable(&mut rules).for_each(enforce);
    Change::Ruling(ReviewKind::Accept, rules)
}

/// What an edit says about a sentence.
enum Change {
    Class(Class),
    Ruling(ReviewKind, Vec<Written>),
    /// What the old entry says.
    Nothing,
}

impl Project {
    /// Of two corrections to a sentence, the later.
    pub(super) fn review_of(&self, id: &str) -> Option<&Review> {
        let mut reviews = self.build.policy.reviews.iter();
        reviews.rfind(|review| review.kind.is_correction() && review.about.contains(id))
    }

    pub(super) fn stale_review_of(&self, id: &str) -> Result<&Review, Refusal> {
        let stale = self.review_of(id).filter(|review| review.stale.is_some());
        stale.ok_or_else(|| Refusal::unsuitable("the sentence has no stale review"))
    }

    fn rules_of(&self, sentence: &Sentence) -> Vec<Written> {
        Printer::new(&self.build.policy).rules(sentence)
    }

    /// Changes a sentence's correction, or makes one.
    fn correct(
        &self,
        sentence: &Sentence,
        change: Change,
        signature: &Signature,
    ) -> Result<Amendment, Refusal> {
        if sentence.is_review() {
            return Err(Refusal::unsuitable(
                "it is an entry of a `.rules` file; withdraw it, or change it there",
            ));
        }
        let printer = Printer::new(&self.build.policy);
        let review = self.review_of(&sentence.id);
        let old = review.map(|review| self.entry(&review.statement));
        let (file, old) = old.transpose()?.unzip();
        let document = Path::new(&sentence.doc);
        let path = file.unwrap_or_else(|| self.inputs.reach.review_file(Some(document)));

        let quote = printer.quote(sentence);
        let mut correction = Correction {
            quote: quote.clone(),
            kind: ReviewKind::Class,
            class: None,
            rules: Vec::new(),
        };
        let mut signature = signature.clone();
        if let Some(Entry {
            directive: Directive::Correct(old),
            signature: old_signature,
            ..
        }) = old
        {
            correction.kind = old.kind;
            correction.class = old.class;
            correction.rules = old.rules.clone();
            match change {
                Change::Class(_) if old.kind != ReviewKind::Class => {
                    signature = old_signature.with_class_by(&signature);
                }
                Change::Nothing => {
                    signature.because = signature.because.or(old_signature.because.clone());
                }
                _ => {}
            }
        }
        match change {
            Change::Class(class) => correction.class = Some(class),
            Change::Ruling(kind, rules) => (correction.kind, correction.rules) = (kind, rules),
            Change::Nothing => {}
        }
        if let Some(name) = &mut correction.quote.document {
            *name = Reach::name_in(&path, document, name);
        }

        // An entry that also rules on the same words elsewhere stays, and the new one stands over it here.
        let fresh = review.filter(|review| review.stale.is_none());
        let about = fresh.into_iter().flat_map(|review| &review.about);
        let is_shared = about
            .filter_map(|id| self.build.sentence(id))
            .any(|other| printer.quote(other) != quote);
        Ok(Amendment {
            path,
            old: old.filter(|_| !is_shared).map(|entry| entry.span),
            text: review::entry_text(&Directive::Correct(correction), &signature),
        })
    }

    pub(super) fn accept(&self, id: &str, signature: &Signature) -> Result<Part, Refusal> {
        let sentence = self.sentence(id)?;
        let rules = self.rules_of(sentence);
        let review = self.review_of(id);
        if let Some(obstacle) = obstacle(sentence, &rules, review) {
            return Err(blocked(sentence, obstacle));
        } else if review.is_some_and(|review| review.kind == ReviewKind::Reject) {
            return Err(Refusal::unsuitable(
                "the sentence is rejected; withdraw that first, to see its rules",
            ));
        }
        let amendment = self.correct(sentence, accepted(rules), signature)?;
        Ok(Part::about(sentence, "Accepted", amendment))
    }

    pub(super) fn reject(&self, id: &str, signature: &Signature) -> Result<Part, Refusal> {
        let sentence = self.sentence(id)?;
        let ruling = Change::Ruling(ReviewKind::Reject, Vec::new());
        let amendment = self.correct(sentence, ruling, signature)?;
        Ok(Part::about(sentence, "Rejected", amendment))
    }

    pub(super) fn replace(
        &self,
        id: &str,
        text: &str,
        signature: &Signature,
        names_confirmed: bool,
    ) -> Result<Part, Refusal> {
        let sentence = self.sentence(id)?;
        let rules = draft::parse(text)?;
        if rules.is_empty() {
            return Err(Refusal::unsuitable(
                "write at least one rule, or reject the sentence",
            ));
        } else if !names_confirmed {
            self.check_rules(&rules)?;
        }
        let ruling = Change::Ruling(ReviewKind::Replace, rules);
        let amendment = self.correct(sentence, ruling, signature)?;
        Ok(Part::about(sentence, "Corrected", amendment))
    }

    pub(super) fn fill(
        &self,
        id: &str,
        filling: [&Option<String>; 2],
        signature: &Signature,
        names_confirmed: bool,
    ) -> Result<Part, Refusal> {
        let sentence = self.sentence(id)?;
        let mut rules = self.rules_of(sentence);
        match obstacle(sentence, &rules, self.review_of(id)) {
            Some(Obstacle::MissingPart) => {}
            Some(other) => return Err(blocked(sentence, other)),
            None => {
                return Err(Refusal::unsuitable(
                    "none of its permits lacks a subject or a resource; edit its rules to change one",
                ));
            }
        }
        for rule in enforceable(&mut rules).filter(|rule| !gaps(rule).is_empty()) {
            let slots = [
                (Kind::Role, &mut rule.subject),
                (Kind::Resource, &mut rule.resource),
            ];
            for ((kind, scope), words) in slots.into_iter().zip(filling) {
                if scope.term.is_some() {
                    continue;
                }
                let Some(words) = words else {
                    return Err(blocked(sentence, Obstacle::MissingPart));
                };
                scope.term = self.name_for(kind, words)?;
                scope.words = scope.term.clone();
            }
            enforce(rule);
        }
        if !names_confirmed {
            self.check_rules(&rules)?;
        }
        let ruling = Change::Ruling(ReviewKind::Accept, rules);
        let amendment = self.correct(sentence, ruling, signature)?;
        let mut part = Part::about(sentence, "Completed", amendment);
        let names: Vec<&str> = filling.into_iter().flatten().map(String::as_str).collect();
        part.object += &format!(" with “{}”", names.join("” and “"));
        Ok(part)
    }

    pub(super) fn set_class(
        &self,
        id: &str,
        class: Class,
        signature: &Signature,
    ) -> Result<Part, Refusal> {
        let sentence = self.sentence(id)?;
        // A class says nothing about a stale ruling, so it must neither renew nor displace one.
        let stale = self.stale_review_of(id);
        if stale.is_ok_and(|review| review.kind != ReviewKind::Class) {
            return Err(blocked(sentence, Obstacle::StaleReview));
        }
        let amendment = self.correct(sentence, Change::Class(class), signature)?;
        let mut part = Part::about(sentence, "Classed", amendment);
        part.object += &format!(" as {}", crate::store::word(&class));
        Ok(part)
    }

    pub(super) fn renew(&mut self, id: &str, signature: &Signature) -> Result<Part, Refusal> {
        self.stale_review_of(id)?;
        let amendment = self.correct(self.sentence(id)?, Change::Nothing, signature)?;
        let renewed = self.try_out(&self.rewrites([&amendment])?)?;
        let mut reviews = renewed.reviews.into_iter();
        let own = reviews.rfind(|each| each.kind.is_correction() && each.about.contains(id));
        if let Some(cause) = own.and_then(|review| review.stale) {
            return Err(Refusal::unsuitable(format!(
                "it would still be stale, since {cause}; edit its rules"
            )));
        }
        let sentence = self.sentence(id)?;
        Ok(Part::about(sentence, "Kept the review of", amendment))
    }

    /// The policy without a sentence's stale review.
    pub(super) fn unreviewed(&mut self, id: &str) -> Result<Policy, Refusal> {
        let removal = self.removal(&self.stale_review_of(id)?.statement)?;
        Ok(self.try_out(&self.rewrites([&removal])?)?)
    }

    pub(super) fn reread(&mut self, id: &str, signature: &Signature) -> Result<Part, Refusal> {
        let policy = self.unreviewed(id)?;
        let sentence = *policy.sentences_by_id().get(id).ok_or(Refusal::Outdated)?;
        let rules = Printer::new(&policy).rules(sentence);
        if obstacle(sentence, &rules, None).is_some() {
            let removal = self.removal(&self.stale_review_of(id)?.statement)?;
            return Ok(Part::about(sentence, "Dropped the review of", removal));
        }
        let amendment = self.correct(sentence, accepted(rules), signature)?;
        Ok(Part::about(sentence, "Took the new reading of", amendment))
    }
}
