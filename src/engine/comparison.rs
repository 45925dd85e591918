//! The stages that compare statements by meaning: suspected conflicts, and two editions.

use std::collections::HashMap;

use super::cache::Cache;
use super::inputs::Inputs;
use super::models::Models;
use super::{Build, Engine};
use crate::audit::Change;
use crate::compare::{self, Edition, Question, Revisions, Vector};
use crate::comply::Inference;
use crate::error::Result;
use crate::policy::{Pairing, Policy};
use crate::report;

/// The models read this many texts, or pairs, between two looks at whether the job was cancelled.
const TEXTS_A_STEP: usize = 2048;
const PAIRS_A_STEP: usize = 96;

impl Revisions {
    /// One self-contained HTML page with both editions side by side, under these names, and the [changes](Build::diff) in access.
    pub fn page(&self, names: [&str; 2], access: &[Change]) -> String {
        report::side_by_side(names, self, access)
    }
}

impl Engine {
    /// The statements of policy that `new` adds, removes, changes or rewords, aligned by meaning. A model is loaded only if
    /// each edition has statements that the other lacks.
    pub fn revisions(&self, old: &Build, new: &Build) -> Result<Revisions> {
        let [old, new] = [old, new].map(|build| Edition::new(&build.policy));
        let cache = Cache::default();
        let rows = compare::align(&old, &new, &|texts| self.embed(texts, &cache))?;
        Ok(Revisions::new([&old, &new], &rows))
    }

    /// As [`Self::resolve`], with the judgements on statements that may disagree.
    pub(crate) fn resolve_and_compare(&self, inputs: &Inputs, cache: &Cache) -> Result<Policy> {
        let mut policy = self.resolve(inputs, cache)?;
        if !self.options.proved_only {
            let questions = compare::questions(&policy, &|texts| self.embed(texts, cache))?;
            policy.pairings = self.judge_pairs(questions, inputs, cache)?;
            let version = Models::conflict_judge_version();
            policy.tools.insert("conflict-judge".into(), version.into());
        }
        Ok(policy)
    }

    fn embed(&self, texts: &[&str], cache: &Cache) -> Result<Vec<Vector>> {
        cache.answer("embed", texts, |missing| {
            let (embed, mut vectors) = (self.models.embedder()?, Vec::new());
            for some in missing.chunks(TEXTS_A_STEP) {
                self.options.progress.go_on()?;
                vectors.extend(embed(some).iter().map(|values| Vector::new(values)));
            }
            Ok(vectors)
        })
    }

    /// The user's model has the last word on the pairs that it answered.
    fn judge_pairs(
        &self,
        questions: Vec<Question>,
        inputs: &Inputs,
        cache: &Cache,
    ) -> Result<Vec<Pairing>> {
        let texts = questions.iter().map(|each| &each.pairing.texts);
        // The judge learned to look for the shorter text's clause in the longer.
        let longer_first = texts.map(|[one, other]| match one.len() < other.len() {
            true => (other.as_str(), one.as_str()),
            false => (one.as_str(), other.as_str()),
        });
        let texts = Vec::from_iter(longer_first);
        let percents: Vec<u8> =
            cache.answer(Models::conflict_judge_version(), &texts, |missing| {
                let (judge, mut percents) = (self.models.conflict_judge()?, Vec::new());
                for some in missing.chunks(PAIRS_A_STEP) {
                    self.options.progress.go_on()?;
                    let judged = judge.infer(some)?.into_iter();
                    percents.extend(
                        judged.map(|[.., contradicts]| (contradicts * 100.0).round() as u8),
                    );
                    self.options
                        .progress
                        .work("comparing", percents.len(), missing.len());
                }
                Ok(percents)
            })?;
        let answers = inputs.documents.iter().flat_map(|each| &each.pair_answers);
        let answers: HashMap<_, _> = answers.collect();
        let judged = questions
            .into_iter()
            .zip(percents)
            .map(|(question, percent)| {
                let mut pairing = question.judged(f32::from(percent) / 100.0);
                if let Some(answer) = answers.get(&pairing.id) {
                    pairing.probability = 100 * u8::from(answer.disagree);
                    pairing.judge.clone_from(&answer.reader);
                }
                pairing
            });
        Ok(judged.collect())
    }
}
