//! One document against one regulation: retrieve, infer, and weigh the evidence.

use std::collections::{HashMap, HashSet};

use super::calibration::{Nearness, Signs, percent};
use super::claims::Claims;
use super::elements::{Obstacle, elements};
use super::glossary::Glossary;
use super::parties::Parties;
use super::passages::{Passage, passages};
use super::search::Search;
use super::{Pair, Probabilities, answers, rulings};
use crate::lexicon::{self, list};
use crate::neural::softmax;
use crate::policy::{
    Demand, Effect, Evidence, Judgement, Outcome, Policy, ReviewKind, Rule, Sentence, Verdict,
};
use crate::resolve::Analysed;

/// How many passages are weighed for each claim.
const CANDIDATES: usize = 12;
const MOST_EVIDENCE: usize = 5;

/// The model is not asked about a passage whose cosine with the claim is lower.
const UNRELATED: f32 = 0.2;

/// The most log odds that a passage with an obstacle keeps: it meets nothing, and a person should look.
const OBSTRUCTED: f32 = -0.4;

/// The log odds of a document with no passage at all.
const NOTHING: f32 = -10.0;

pub struct Case<'a> {
    analysed: &'a Analysed,
    pub claims: &'a Claims<'a>,
    pub passages: Vec<Passage<'a>>,
    parties: Parties,
    /// For each claim, all the passages with their scores in the search, best first.
    pub ranked: Vec<Vec<(usize, f32)>>,
    /// For each claim, the first of those.
    pub candidates: Vec<Vec<Candidate>>,
}

pub struct Candidate {
    pub passage: usize,
    /// The passage's, with the definitions that this claim needs.
    premise: String,
    nearness: Nearness,
}

impl Candidate {
    fn is_related(&self) -> bool {
        self.nearness.likeness >= UNRELATED
    }
}

/// A candidate with its log odds.
struct Weighed<'a> {
    passage: &'a Passage<'a>,
    premise: &'a str,
    signs: Signs,
    obstacle: Option<Obstacle>,
    reason: Option<String>,
}

impl Weighed<'_> {
    /// Whether it would meet the claim, were there no obstacle.
    fn agrees(&self) -> bool {
        self.signs.meeting() > 0.0
    }

    fn meeting(&self) -> f32 {
        self.signs.meeting().min(self.ceiling())
    }

    fn ceiling(&self) -> f32 {
        match self.obstacle {
            Some(_) => OBSTRUCTED,
            None => f32::MAX,
        }
    }

    fn contradicting(&self) -> f32 {
        self.signs.contradicting()
    }

    fn evidence(&self) -> Evidence {
        Evidence {
            sentence: self.passage.sentence.id.clone(),
            supports: percent(self.meeting()),
            contradicts: percent(self.contradicting()),
        }
    }
}

impl<'a> Case<'a> {
    /// `sentences` are those of the document's units, and `rules` include theirs.
    pub fn new(
        analysed: &'a Analysed,
        sentences: &'a [Sentence],
        rules: &'a [Rule],
        claims: &'a Claims<'a>,
        embed: impl Fn(&[&str]) -> Vec<Vec<f32>>,
    ) -> Self {
        let (passages, parties) = passages(analysed, sentences, rules, claims.regulation);
        let glossary = Glossary::new(analysed);
        let premises = Vec::from_iter(passages.iter().map(|each| each.premise.as_str()));
        let searchable = Vec::from_iter(premises.iter().map(|each| glossary.searchable(each)));
        let search = Search::new(&searchable, embed(&premises));
        let (mut ranked, mut candidates) = (Vec::new(), Vec::new());
        for claim in &claims.all {
            let own = search.ranked(&claim.text, &claim.vector);
            let candidate = |&(passage, score): &(usize, f32)| {
                let premise = glossary.gloss(premises[passage], &claim.text);
                let nearness = Nearness {
                    distance: own[0].1 - score,
                    likeness: search.likeness(passage, &claim.vector),
                    coverage: search.coverage(&premise, &claim.text),
                };
                Candidate {
                    passage,
                    premise,
                    nearness,
                }
            };
            candidates.push(own.iter().take(CANDIDATES).map(candidate).collect());
            ranked.push(own);
        }
        Self {
            analysed,
            claims,
            passages,
            parties,
            ranked,
            candidates,
        }
    }

    /// What the model has to read.
    pub fn pairs(&self) -> Vec<Pair<'_>> {
        let claims = self.claims.all.iter().zip(&self.candidates);
        let pairs = claims.flat_map(|(claim, candidates)| {
            let related = candidates.iter().filter(|each| each.is_related());
            related.map(|each| (each.premise.as_str(), claim.text.as_str()))
        });
        pairs.collect()
    }

    /// `inferred` answers [`Self::pairs`].
    pub fn judge(&self, inferred: &[Probabilities]) -> Vec<Judgement> {
        let weighed = self.weigh_all(inferred);
        let judgement = |index: usize| {
            let (own, claim) = (self.judgement(index, &weighed), &self.claims.all[index]);
            let obstacle = |passage: &Passage| Obstacle::find(passage, claim, &self.parties);
            answers::apply(own, self.analysed, &self.passages, obstacle)
        };
        (0..self.claims.demands.len()).map(judgement).collect()
    }

    /// For each requirement, all that its verdict is calibrated from: the candidates of each demand, and of the whole.
    #[cfg(feature = "train")]
    pub fn signs(&self, inferred: &[Probabilities]) -> Vec<serde_json::Value> {
        use serde_json::json;
        let weighed = self.weigh_all(inferred);
        let row = |each: &Weighed| json!({"premise": each.premise, "signs": each.signs, "ceiling": each.ceiling()});
        let rows = |place: usize| Vec::from_iter(weighed[place].iter().map(row));
        let requirement = |(index, places): (usize, &std::ops::Range<usize>)| json!({"demands": Vec::from_iter(places.clone().map(rows)), "whole": rows(index)});
        self.claims
            .demands
            .iter()
            .enumerate()
            .map(requirement)
            .collect()
    }

    fn weigh_all(&self, inferred: &[Probabilities]) -> Vec<Vec<Weighed<'_>>> {
        let mut inferred = inferred.iter().copied();
        let claims = 0..self.claims.all.len();
        Vec::from_iter(claims.map(|claim| self.weigh(claim, &mut inferred)))
    }

    /// A claim's candidates, those that come nearest to meeting it first.
    fn weigh(
        &self,
        index: usize,
        inferred: &mut impl Iterator<Item = Probabilities>,
    ) -> Vec<Weighed<'_>> {
        let claim = &self.claims.all[index];
        let (rules, mut all) = (Vec::from_iter(&claim.rules), Vec::new());
        for candidate in &self.candidates[index] {
            let passage = &self.passages[candidate.passage];
            let answer = candidate.is_related().then(|| inferred.next());
            let answer = answer.flatten().unwrap_or([0.0, 1.0, 0.0]);
            let (inferred, reason) =
                rulings::adjust(answer, passage, &claim.text, &rules, &self.parties);
            let obstacle = Obstacle::find(passage, claim, &self.parties);
            all.push(Weighed {
                passage,
                premise: &candidate.premise,
                signs: Signs::new(inferred, candidate.nearness),
                obstacle,
                reason,
            });
        }
        all.sort_by(|a, b| b.meeting().total_cmp(&a.meeting()));
        all
    }

    fn judgement(&self, index: usize, weighed: &[Vec<Weighed>]) -> Judgement {
        let (requirement, whole) = (&self.claims.regulation.requirements[index], &weighed[index]);
        let places = self.claims.demands[index].clone();
        // The model finds a whole requirement entailed by a passage that has only half, so only the demands count.
        let best = |place: usize| weighed[place].first();
        let odds = places
            .clone()
            .map(|place| best(place).map_or(NOTHING, Weighed::meeting));
        let meeting = odds.fold(f32::MAX, f32::min);
        let all = || {
            places
                .clone()
                .flat_map(|place| &weighed[place])
                .chain(whole)
        };
        let contradicting = all().map(Weighed::contradicting).fold(NOTHING, f32::max);
        let (verdict, confidence) = verdict(meeting, contradicting);

        let mut cited: Vec<&Weighed> = places.clone().filter_map(best).chain(whole).collect();
        if verdict == Verdict::Contradicted {
            cited = all().collect();
            cited.sort_by(|a, b| b.contradicting().total_cmp(&a.contradicting()));
        }
        let mut seen = HashSet::new();
        cited.retain(|each| seen.insert(&each.passage.sentence.id));
        let is_far_fetched = verdict == Verdict::Met
            && cited
                .first()
                .is_some_and(|first| defines_another_thing(first.passage, &requirement.text));
        let confidence = match is_far_fetched {
            true => confidence.min(Judgement::SURE - 1),
            false => confidence,
        };
        let reason = cited.first().and_then(|first| match verdict {
            Verdict::NotAddressed => {
                let obstacle = first.obstacle.as_ref().filter(|_| first.agrees());
                obstacle.map(ToString::to_string)
            }
            _ => first.reason.clone(),
        });
        Judgement {
            doc: self.analysed.document.path.clone(),
            regulation: self.claims.regulation.name.clone(),
            requirement: requirement.id.clone(),
            citation: requirement.citation.clone(),
            text: requirement.text.clone(),
            verdict,
            confidence,
            reason,
            evidence: cited
                .iter()
                .take(MOST_EVIDENCE)
                .map(|each| each.evidence())
                .collect(),
            demands: places
                .clone()
                .map(|place| self.demand(place, best(place)))
                .collect(),
            model: None,
            control: requirement.control.clone(),
            overruling: None,
        }
    }

    fn demand(&self, place: usize, best: Option<&Weighed>) -> Demand {
        let claim = &self.claims.all[place];
        let met_by = best.filter(|best| best.meeting() > 0.0);
        Demand {
            text: claim.text.clone(),
            met_by: met_by.map(|best| best.passage.sentence.id.clone()),
            supports: percent(best.map_or(NOTHING, Weighed::meeting)),
            elements: elements(
                claim,
                best.map(|best| (best.passage, best.premise)),
                best.is_some_and(Weighed::agrees),
                &self.parties,
            ),
        }
    }
}

/// A definition lays no duty, so a person should see one that is said to meet a requirement in which none of its nouns occurs.
fn defines_another_thing(passage: &Passage, requirement: &str) -> bool {
    let nouns = |text: &str| {
        let words = lexicon::words(text).into_iter();
        let forms = words.map(|word| lexicon::singular(&word));
        forms
            .filter(|word| lexicon::is_noun(word) && !list("function-words").has(word))
            .collect::<HashSet<_>>()
    };
    passage.sentence.outcome == Outcome::Definition
        && nouns(&passage.sentence.text).is_disjoint(&nouns(requirement))
}

/// From the best log odds of meeting and of contradicting, the likeliest verdict and its probability in percent.
fn verdict(meeting: f32, contradicting: f32) -> (Verdict, u8) {
    let verdicts = [Verdict::Met, Verdict::Contradicted, Verdict::NotAddressed];
    let shares = softmax(&[meeting, contradicting, 0.0], 1.0);
    let likeliest = verdicts
        .into_iter()
        .zip(shares)
        .max_by(|a, b| a.1.total_cmp(&b.1));
    let (verdict, share) = likeliest.unwrap_or((Verdict::NotAddressed, 0.0));
    (verdict, (share * 100.0).round() as u8)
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
            .filter(|(rank, cited)| *rank == 0 || cited.contradicts > 50);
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
