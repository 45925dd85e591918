//! Training pairs from documents whose requirements are labelled with verdicts and evidence.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Case;
use crate::policy::{Quote, Verdict};

/// For each requirement of a document.
const MOST_POSITIVES: usize = 2;
const NEGATIVES: usize = 3;

/// Shorter texts are found in others by chance.
const SHORTEST_MATCH: usize = 20;

#[derive(Deserialize)]
pub struct LabelledDocument {
    pub doc: String,
    pub text: String,
    /// By requirement id.
    labels: BTreeMap<String, Label>,
}

#[derive(Deserialize)]
struct Label {
    verdict: Verdict,
    evidence: Vec<String>,
}

/// The evidence has its verdict's label. Other passages that the search puts near the top are neutral.
pub fn training_pairs(
    case: &Case,
    labelled: &LabelledDocument,
    random: &mut fastrand::Rng,
) -> Vec<Value> {
    let essences: Vec<String> = case
        .passages
        .iter()
        .map(|passage| Quote::essence(&passage.sentence.text))
        .collect();
    let mut rows = Vec::new();
    for (index, requirement) in case.regulation.requirements.iter().enumerate() {
        let Some(Label { verdict, evidence }) = labelled.labels.get(&requirement.id) else {
            continue;
        };
        let evidence: Vec<String> = evidence.iter().map(|text| Quote::essence(text)).collect();
        let is_evidence = |passage: &usize| {
            let own = &essences[*passage];
            evidence.iter().any(|cited| {
                own.len().min(cited.len()) >= SHORTEST_MATCH
                    && (own.contains(cited) || cited.contains(own))
            })
        };
        // A lead-in is cited with its item, and says nothing alone.
        let is_whole = |passage: &usize| !case.passages[*passage].sentence.text.ends_with(':');
        let positives = case.ranked[index]
            .iter()
            .map(|(passage, _)| *passage)
            .filter(is_evidence)
            .filter(is_whole)
            .take(MOST_POSITIVES);
        let mut negatives: Vec<usize> = case
            .candidates(index)
            .iter()
            .map(|(passage, _)| *passage)
            .filter(|passage| !is_evidence(passage))
            .collect();
        random.shuffle(negatives.get_mut(1..).unwrap_or_default());
        let label = if *verdict == Verdict::Met {
            "entailment"
        } else {
            "contradiction"
        };
        let all = positives.map(|passage| (passage, label)).chain(
            negatives
                .into_iter()
                .take(NEGATIVES)
                .map(|passage| (passage, "neutral")),
        );
        rows.extend(all.map(|(passage, label)| {
            json!({"document": labelled.doc, "premise": case.passages[passage].premise, "hypothesis": requirement.text, "label": label})
        }));
    }
    rows
}
