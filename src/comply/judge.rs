//! One document against one regulation: retrieve, infer, and weigh the evidence.

use std::collections::HashMap;

use super::parties::Parties;
use super::passages::{Passage, passages};
use super::search::Search;
use super::{Pair, Probabilities, Regulation, rulings};
use crate::policy::{Effect, Evidence, Judgement, Policy, ReviewKind, Rule, Sentence, Verdict};
use crate::resolve::Analysed;

/// How many passages the model reads for each requirement.
const CANDIDATES: usize = 12;
const MOST_EVIDENCE: usize = 5;

/// The log odds that a passage loses for each standard deviation by which the search puts it behind the first.
const DISTANCE_COST: f32 = 0.45;

/// The model is too sure of passages on another subject, which are all that a silent document has. They lose log odds in
/// proportion to how far their cosine with the requirement falls below this.
const RELATED: f32 = 0.45;
const UNRELATED_COST: f32 = 20.0;

/// The probabilities from which the best passage meets, or contradicts, a requirement. They hold for all requirements.
const MEETS: f32 = 0.4;
const CONTRADICTS: f32 = 0.6;

pub struct Case<'a> {
    path: &'a str,
    pub regulation: &'a Regulation,
    pub passages: Vec<Passage<'a>>,
    parties: Parties,
    /// For each requirement, all the passages with their scores in the search, best first.
    pub ranked: Vec<Vec<(usize, f32)>>,
    search: Search,
    /// The requirements' vectors.
    vectors: Vec<Vec<f32>>,
}

impl<'a> Case<'a> {
    /// `sentences` are those of the document's units, and `rules` include theirs.
    pub fn new(
        analysed: &'a Analysed,
        sentences: &'a [Sentence],
        rules: &'a [Rule],
        regulation: &'a Regulation,
        embed: impl Fn(&[&str]) -> Vec<Vec<f32>>,
    ) -> Self {
        let (passages, parties) = passages(analysed, sentences, rules, regulation);
        let premises: Vec<&str> = passages
            .iter()
            .map(|passage| passage.premise.as_str())
            .collect();
        let (search, texts): (_, Vec<&str>) = (
            Search::new(&premises, embed(&premises)),
            regulation
                .requirements
                .iter()
                .map(|each| each.text.as_str())
                .collect(),
        );
        let vectors = embed(&texts);
        let ranked = texts
            .iter()
            .zip(&vectors)
            .map(|(text, vector)| search.ranked(text, vector))
            .collect();
        Self {
            path: &analysed.document.path,
            regulation,
            passages,
            parties,
            ranked,
            search,
            vectors,
        }
    }

    pub fn candidates(&self, requirement: usize) -> &[(usize, f32)] {
        &self.ranked[requirement][..self.passages.len().min(CANDIDATES)]
    }

    /// What the model has to read.
    pub fn pairs(&self) -> Vec<Pair<'_>> {
        let requirements = self.regulation.requirements.iter().enumerate();
        let pairs = requirements.flat_map(|(index, each)| {
            self.candidates(index)
                .iter()
                .map(|(passage, _)| (self.passages[*passage].premise.as_str(), each.text.as_str()))
        });
        pairs.collect()
    }

    /// `inferred` answers [`Self::pairs`]. `required` is the policy that the regulation's own sentences give.
    pub fn judge(&self, inferred: &[Probabilities], required: &Policy) -> Vec<Judgement> {
        let mut inferred = inferred.iter();
        let judgement = |(index, requirement): (usize, &super::regulation::Requirement)| {
            let rules: Vec<&Rule> = required
                .rules
                .iter()
                .filter(|rule| rule.sentence == required.sentences[index].id)
                .collect();
            let weigh = |(&(passage, closeness), &[entails, neutral, contradicts]): (
                &(usize, f32),
                &Probabilities,
            )| {
                let doubt = DISTANCE_COST * (self.ranked[index][0].1 - closeness)
                    + UNRELATED_COST
                        * (RELATED - self.search.likeness(passage, &self.vectors[index])).max(0.0);
                let weights = [entails, neutral * doubt.exp(), contradicts];

                let inferred = weights.map(|weight| weight / weights.iter().sum::<f32>());
                let (shares, reason) = rulings::adjust(
                    inferred,
                    &self.passages[passage],
                    &requirement.text,
                    &rules,
                    &self.parties,
                );
                (self.passages[passage].sentence, shares, reason)
            };
            let mut weighed: Vec<_> = self
                .candidates(index)
                .iter()
                .zip(inferred.by_ref())
                .map(weigh)
                .collect();
            let best = |label: usize| {
                weighed
                    .iter()
                    .map(|(_, shares, _)| shares[label])
                    .fold(0.0, f32::max)
            };
            let (verdict, confidence) = verdict(best(0), best(2));
            let weight = |shares: &Probabilities| match verdict {
                Verdict::Met => shares[0],
                Verdict::Contradicted => shares[2],
                Verdict::NotAddressed => 1.0 - shares[1],
            };
            weighed.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
            let evidence = weighed
                .iter()
                .take(MOST_EVIDENCE)
                .map(|(sentence, shares, _)| Evidence {
                    sentence: sentence.id.clone(),
                    supports: percent(shares[0]),
                    contradicts: percent(shares[2]),
                });
            Judgement {
                doc: self.path.into(),
                regulation: self.regulation.name.clone(),
                requirement: requirement.id.clone(),
                citation: requirement.citation.clone(),
                text: requirement.text.clone(),
                verdict,
                confidence: percent(confidence),
                reason: weighed
                    .first()
                    .and_then(|(.., reason)| reason.clone())
                    .filter(|_| verdict != Verdict::NotAddressed),
                evidence: evidence.collect(),
            }
        };
        self.regulation
            .requirements
            .iter()
            .enumerate()
            .map(judgement)
            .collect()
    }
}

fn percent(share: f32) -> u8 {
    (share * 100.0).round() as u8
}

/// From the best passages' probabilities of entailment and of contradiction.
fn verdict(supports: f32, contradicts: f32) -> (Verdict, f32) {
    let odds = |share: f32| (share + 0.02) / (1.02 - share);
    let scores = [
        (Verdict::Met, odds(supports) / odds(MEETS)),
        (Verdict::Contradicted, odds(contradicts) / odds(CONTRADICTS)),
        (Verdict::NotAddressed, 1.0),
    ];
    let (verdict, best) = scores
        .into_iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or(scores[2]);
    (
        verdict,
        best / scores.iter().map(|(_, score)| score).sum::<f32>(),
    )
}

/// Holds the permits of each sentence that contradicts a requirement, unless a person has ruled on that sentence.
pub fn hold_contradicting(policy: &mut Policy) {
    let contradicted = policy
        .judgements
        .iter()
        .filter(|judgement| judgement.verdict == Verdict::Contradicted);
    let mut citations: HashMap<&String, &String> = HashMap::new();
    for judgement in contradicted {
        let against = judgement
            .evidence
            .iter()
            .enumerate()
            .filter(|(rank, cited)| *rank == 0 || cited.contradicts >= percent(CONTRADICTS));
        citations.extend(against.map(|(_, cited)| (&cited.sentence, &judgement.citation)));
    }
    let rulings = policy.reviews.iter().filter(|review| {
        review.stale.is_none() && matches!(review.kind, ReviewKind::Accept | ReviewKind::Replace)
    });
    rulings
        .flat_map(|review| &review.about)
        .for_each(|sentence| _ = citations.remove(sentence));
    for rule in policy
        .rules
        .iter_mut()
        .filter(|rule| rule.effect == Effect::Permit)
    {
        rule.held_because.extend(
            citations
                .get(&rule.sentence)
                .map(|citation| format!("it contradicts {citation}")),
        );
    }
}
