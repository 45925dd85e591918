//! Training pairs and calibration data from documents whose requirements are labelled with verdicts and evidence.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::comply::Case;
use crate::engine::{Cache, Engine};
use crate::error::Result;
use crate::policy::{Quote, Verdict};
use crate::{document, resolve};

/// For each requirement of a document.
const MOST_POSITIVES: usize = 2;
const NEGATIVES: usize = 3;

/// Shorter texts are found in others by chance.
const SHORTEST_MATCH: usize = 20;

/// A row of `doc`, `text` and `labels`, which gives each requirement's id a `verdict` and its `evidence`.
#[derive(Deserialize)]
pub struct LabelledDocument {
    /// Its name.
    pub doc: String,
    /// Its whole text.
    pub text: String,
    /// By requirement id.
    labels: BTreeMap<String, Label>,
}

#[derive(Deserialize)]
struct Label {
    verdict: Verdict,
    evidence: Vec<String>,
}

/// Rows for `ordain train nli`, with the premises that judging these documents would give the model.
pub fn training_pairs(
    engine: &Engine,
    labelled: &[LabelledDocument],
    seed: u64,
) -> Result<Vec<Value>> {
    let mut random = fastrand::Rng::with_seed(seed);
    rows_of_cases(engine, labelled, |case, each| {
        Ok(pairs_of(case, each, &mut random))
    })
}

/// Rows for `tools/fit_calibration.py`: each labelled verdict, with what the judge knows of its candidates.
pub fn calibration_signs(engine: &Engine, labelled: &[LabelledDocument]) -> Result<Vec<Value>> {
    rows_of_cases(engine, labelled, |case, each| {
        let (regulation, inferred) = (
            case.claims.regulation,
            engine.models.judge()?.infer(&case.pairs())?,
        );
        let all = regulation.requirements.iter().zip(case.signs(&inferred));
        let rows = all.filter_map(|(requirement, mut row)| {
            row["verdict"] = each.labels.get(&requirement.id)?.verdict.name().into();
            row["regulation"] = regulation.name.as_str().into();
            row["requirement"] = requirement.id.as_str().into();
            row["document"] = each.doc.as_str().into();
            Some(row)
        });
        Ok(rows.collect())
    })
}

fn rows_of_cases(
    engine: &Engine,
    labelled: &[LabelledDocument],
    mut rows_of: impl FnMut(&Case, &LabelledDocument) -> Result<Vec<Value>>,
) -> Result<Vec<Value>> {
    let (regulations, embedder) = (engine.regulations()?, engine.models.embedder()?);
    let claims = regulations
        .iter()
        .map(|each| engine.claims(each, &Cache::default()));
    let claims: Vec<_> = claims.collect::<Result<_>>()?;
    let mut rows = Vec::new();
    for (index, each) in labelled.iter().enumerate() {
        let analysed = engine.models.analyse(
            document::read(&format!("{}.txt", each.doc), each.text.as_bytes())?,
            &Default::default(),
            &Cache::default(),
        )?;
        let policy = resolve::resolve(&[&analysed]);
        for claims in &claims {
            let case = Case::new(
                &analysed,
                &policy.sentences,
                &policy.rules,
                claims,
                &embedder,
            );
            rows.extend(rows_of(&case, each)?);
        }
        engine
            .options
            .progress
            .work("reading", index + 1, labelled.len());
    }
    Ok(rows)
}

/// The evidence has its verdict's label. Other passages that the search puts near the top are neutral.
fn pairs_of(case: &Case, labelled: &LabelledDocument, random: &mut fastrand::Rng) -> Vec<Value> {
    let essences: Vec<String> = case
        .passages
        .iter()
        .map(|passage| Quote::essence(&passage.sentence.text))
        .collect();
    let mut rows = Vec::new();
    for (index, requirement) in case.claims.regulation.requirements.iter().enumerate() {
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
        let mut negatives: Vec<usize> = case.candidates[index]
            .iter()
            .map(|candidate| candidate.passage)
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
