//! What needs a person, ordered by what an answer settles.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::Project;
use super::held::{is_held_description, waits};
use super::synonyms::lookalikes;
use crate::audit::{Finding, FindingKind};
use crate::engine::OpenName;
use crate::error::Result;
use crate::mapping::Bindable;
use crate::policy::{
    Aspect, Directive, Effect, Kind, Outcome, Remark, Review, ReviewKind, Rule, Sentence, Term,
};

/// Why something is in the queue. The queue has them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Who a document's "we" or "you" is. Merge the item's term into a role.
    UnknownParty,
    /// A sentence puts its document out of force, or limits it. Accept the sentence to agree, or reject it.
    DocumentStatus,
    /// Two terms may be one. Merge or distinguish them.
    SimilarTerms,
    /// A term or a fact is bound to nothing in the catalogue.
    Binding,
    /// Two readers read a sentence differently.
    ReadersDisagree,
    /// A sentence seems to forbid something that could not be read.
    UnreadProhibition,
    /// Two statements cannot both be followed.
    Conflict,
    /// Another finding that fails a check.
    Error,
    /// A sentence changed after it was reviewed.
    StaleReview,
    /// A model thinks two statements opposed.
    SuspectedConflict,
    /// A permit is exported, and nobody has read it.
    EnforcedPermit,
    /// A permit is held only because the project exports none that nobody has read.
    UnreviewedPermit,
    /// A permit is not exported until someone accepts it.
    HeldPermit,
    /// A sentence seems to state a rule that could not be read.
    Unread,
    /// A sentence that gave no rule may be policy.
    DoubtfulClass,
    /// A sentence says what is done, and not that it is allowed. These are in [`Queue::descriptions`] alone.
    Description,
}

/// One question for a person.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// Why it is asked.
    pub reason: Reason,
    /// The id of the sentence to look at first.
    pub sentence: Option<String>,
    /// The id of the finding that raises it.
    pub finding: Option<String>,
    /// The terms that it is about.
    pub terms: Vec<String>,
    /// For a binding, what its one term is.
    pub kind: Option<Bindable>,
    /// For a binding, the start of the statement that answers it, up to and with `to`.
    pub opening: Option<String>,
    /// How many rules the answer bears on.
    pub settles: usize,
    /// For enforced permits, how sure the reading of the least sure is, in percent.
    pub certainty: Option<u8>,
}

/// What waits for a person, and how much is done.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Queue {
    /// In the order in which to answer them.
    pub items: Vec<Item>,
    /// The descriptions, which grant nothing and wait for nobody. Accepting one enforces it.
    pub descriptions: Vec<Item>,
    /// The rulings, waivers and declarations that stand.
    pub answered: usize,
    /// The permits that are enforced, or held only until they are reviewed.
    pub permits: usize,
    /// Those of them that a person has accepted or written.
    pub reviewed_permits: usize,
}

fn reason_for(finding: &Finding, asks_for_bindings: bool) -> Option<Reason> {
    match finding.kind {
        _ if finding.waived.is_some() => None,
        FindingKind::UnknownParty => Some(Reason::UnknownParty),
        FindingKind::DocumentStatus => Some(Reason::DocumentStatus),
        FindingKind::ReadersDisagree => Some(Reason::ReadersDisagree),
        FindingKind::UnreadProhibition => Some(Reason::UnreadProhibition),
        FindingKind::StaleReview => Some(Reason::StaleReview),
        FindingKind::SuspectedConflict => Some(Reason::SuspectedConflict),
        // Their terms are asked about, each once.
        FindingKind::UnboundProhibition | FindingKind::UnboundExclusion if asks_for_bindings => {
            None
        }
        _ if !finding.fails() => None,
        _ if finding.is_conflict() => Some(Reason::Conflict),
        _ => Some(Reason::Error),
    }
}

fn binding_item(name: OpenName) -> Item {
    Item {
        reason: Reason::Binding,
        sentence: name.sentences.first().cloned(),
        finding: None,
        opening: Some(name.opening()),
        terms: vec![name.words],
        kind: Some(name.kind),
        settles: name.permits + name.prohibitions,
        certainty: None,
    }
}

fn is_ruled_on(sentence: &Sentence, review: Option<&Review>) -> bool {
    sentence.is_review()
        || review.is_some_and(|review| review.stale.is_none() && review.kind != ReviewKind::Class)
}

/// A permit that is still held keeps its sentence in the queue, whatever was said of it.
fn sentence_item(sentence: &Sentence, rules: &[&Rule], review: Option<&Review>) -> Option<Item> {
    let is_open = !is_ruled_on(sentence, review);
    let enforced = rules
        .iter()
        .filter(|rule| rule.is_enforced(Effect::Permit) || rule.awaits_review());
    let certainty = enforced
        .map(|rule| rule.certainty())
        .min()
        .filter(|_| is_open);
    let reason = match sentence.outcome {
        _ if rules.iter().any(|rule| rule.awaits_review()) => Reason::UnreviewedPermit,
        _ if certainty.is_some() => Reason::EnforcedPermit,
        _ if !sentence.is_review() && rules.iter().any(|rule| waits(rule)) => Reason::HeldPermit,
        Outcome::Unread if is_open => Reason::Unread,
        _ if rules.iter().any(|rule| is_held_description(rule)) => Reason::Description,
        // Only a doubt about whether it is policy at all can change a rule.
        Outcome::NotARule if is_open && review.is_none() && sentence.has_doubtful_class() => {
            Reason::DoubtfulClass
        }
        _ => return None,
    };
    Some(Item {
        reason,
        sentence: Some(sentence.id.clone()),
        finding: None,
        terms: Vec::new(),
        kind: None,
        opening: None,
        settles: rules.len(),
        certainty,
    })
}

impl Project {
    /// What needs a person: first what settles many rules, then what could grant or forbid wrongly, then the rest.
    pub fn queue(&self) -> Result<Queue> {
        let (rules, reviews) = (self.rules_by_sentence(), self.reviews_by_sentence());
        let mut items: Vec<Item> = self.open_names()?.into_iter().map(binding_item).collect();
        let asks_for_bindings = !items.is_empty();
        items.extend(self.term_items());
        let findings = self.build.findings()?.iter();
        items.extend(findings.filter_map(|finding| self.finding_item(finding, asks_for_bindings)));

        // These ask for a ruling on their sentence already.
        let rules_on_sentence = [
            Reason::ReadersDisagree,
            Reason::UnreadProhibition,
            Reason::StaleReview,
        ];
        let asked: HashSet<String> = items
            .iter()
            .filter(|item| rules_on_sentence.contains(&item.reason))
            .filter_map(|item| item.sentence.clone())
            .collect();
        let void = self.void_documents();
        let (mut permits, mut reviewed_permits) = (0, 0);
        for sentence in self.build.sentences() {
            let id = sentence.id.as_str();
            let own = rules.get(id).map_or(&[][..], Vec::as_slice);
            let review = reviews.get(id).copied();
            let enforced = own
                .iter()
                .filter(|rule| rule.is_enforced(Effect::Permit) || rule.awaits_review());
            let enforced = enforced.count();
            permits += enforced;
            if is_ruled_on(sentence, review) {
                reviewed_permits += enforced;
            }
            let is_settled = |item: &Item| {
                asked.contains(id)
                    || item.reason == Reason::HeldPermit && void.contains(&sentence.doc)
            };
            items.extend(sentence_item(sentence, own, review).filter(|item| !is_settled(item)));
        }
        items.sort_by_key(|item| {
            let is_question = item.reason <= Reason::SimilarTerms;
            let weight = if is_question { item.settles } else { 0 };
            (item.reason, Reverse(weight), item.certainty)
        });
        let entries = self.build.policy.reviews.iter();
        let (descriptions, items) = items
            .into_iter()
            .partition(|item| item.reason == Reason::Description);
        Ok(Queue {
            items,
            descriptions,
            answered: entries.filter(|review| review.stale.is_none()).count(),
            permits,
            reviewed_permits,
        })
    }

    /// The documents that are not in force. That one question settles all their permits.
    fn void_documents(&self) -> HashSet<&String> {
        let documents = self.build.policy.documents.iter();
        documents
            .filter(|document| {
                document
                    .provisos
                    .iter()
                    .any(|each| each.aspect == Aspect::Status)
            })
            .map(|document| &document.path)
            .collect()
    }

    fn finding_item(&self, finding: &Finding, asks_for_bindings: bool) -> Option<Item> {
        let mut item = Item {
            reason: reason_for(finding, asks_for_bindings)?,
            sentence: finding.sentences.first().cloned(),
            finding: Some(finding.id.clone()),
            terms: Vec::new(),
            kind: None,
            opening: None,
            settles: finding.rules.len(),
            certainty: None,
        };
        let rules = self.build.rules().iter();
        let sentence = || self.build.sentence(finding.sentences.first()?);
        if item.reason == Reason::UnknownParty {
            let pronoun = sentence()?.remarks.iter().find_map(|remark| match remark {
                Remark::UnknownParty(pronoun) => Some(pronoun.as_str()),
                _ => None,
            });
            item.terms.extend(pronoun.map(str::to_owned));
            item.settles = rules.filter(|rule| rule.subject() == pronoun).count();
        } else if item.reason == Reason::DocumentStatus {
            let (document, sentences) = (&sentence()?.doc, self.build.policy.sentences_by_id());
            item.settles = rules
                .filter(|rule| sentences[rule.sentence()].doc == *document)
                .count();
        }
        Some(item)
    }

    fn term_items(&self) -> Vec<Item> {
        let entries = self
            .inputs
            .declarations
            .iter()
            .flat_map(|file| &file.entries);
        let apart: Vec<[&String; 2]> = entries
            .filter_map(|entry| match &entry.directive {
                Directive::Beneath(one, other, false) => Some([one, other]),
                _ => None,
            })
            .collect();
        let mut items = Vec::new();
        for (slot, kind) in [(0, Kind::Role), (2, Kind::Resource)] {
            let hierarchy = &self.build.policy.vocabulary[kind];
            for pair in lookalikes(kind, hierarchy) {
                let is_one = |term: Option<&Term>| term.is_some_and(|term| pair.contains(&term));
                let is_answered =
                    |names: &[&String; 2]| names.iter().all(|name| is_one(hierarchy.named(name)));
                let deciding = self.build.decider.rules.iter();
                let bearing: Vec<&Rule> = deciding
                    .filter(|rule| is_one(rule.scopes()[slot].1.term.as_ref()))
                    .collect();
                if bearing.is_empty() || apart.iter().any(is_answered) {
                    continue;
                }
                items.push(Item {
                    reason: Reason::SimilarTerms,
                    sentence: Some(bearing[0].sentence.clone()),
                    finding: None,
                    terms: pair.map(String::clone).into(),
                    kind: None,
                    opening: None,
                    settles: bearing.len(),
                    certainty: None,
                });
            }
        }
        items
    }
}
