//! Judging each document against the regulations that the options name.

use serde_json::Value;

use super::Engine;
use super::cache::Cache;
use crate::comply::{self, Case, LabelledDocument, Probabilities, Regulation};
use crate::error::Result;
use crate::policy::{Judgement, Policy};
use crate::resolve::{self, Analysed};
use crate::{document, files};

/// The model reads this many pairs between two reports of progress.
const PAIRS_A_STEP: usize = 48;

impl Engine {
    fn regulations(&self) -> Result<Vec<Regulation>> {
        self.options
            .against
            .iter()
            .map(|source| Regulation::read(source, &self.options.only))
            .collect()
    }

    /// `policy` starts with the sentences of `documents`.
    pub(super) fn judge(
        &self,
        documents: &[Analysed],
        policy: &Policy,
        cache: &Cache,
    ) -> Result<Vec<Judgement>> {
        let mut judgements = Vec::new();
        for regulation in self.regulations()? {
            let (required, embedder) = (
                resolve::resolve(&[&self.models.analyse(
                    regulation.to_document(),
                    &Default::default(),
                    cache,
                )?]),
                self.models.embedder()?,
            );
            let mut rest = &policy.sentences[..];
            for (index, analysed) in documents.iter().enumerate() {
                let sentences = rest
                    .split_off(..analysed.document.units.len())
                    .unwrap_or_default();
                let case = Case::new(analysed, sentences, &policy.rules, &regulation, &embedder);
                let name = files::sha256(format!(
                    "{:?} {}",
                    std::path::absolute(&analysed.document.path),
                    regulation.name
                ));
                let stage = format!("judging document {} of {}", index + 1, documents.len());
                judgements.extend(case.judge(&self.infer(&case, &name, &stage)?, &required));
            }
        }
        Ok(judgements)
    }

    /// The cache holds hashes and numbers, and none of the document's words.
    fn infer(&self, case: &Case, cache_name: &str, stage: &str) -> Result<Vec<Probabilities>> {
        let path = self
            .options
            .judgement_cache
            .as_ref()
            .map(|folder| folder.join(cache_name));
        let (cache, pairs, mut inferred) = (
            Cache::open(path.as_deref(), self.models.inference_fingerprint()),
            case.pairs(),
            Vec::new(),
        );
        for some in pairs.chunks(PAIRS_A_STEP) {
            self.options.progress.go_on()?;
            inferred.extend(
                cache.answer("infer", some, |missing| self.models.judge()?.infer(missing))?,
            );
            self.options
                .progress
                .work(stage, inferred.len(), pairs.len());
        }
        // A cache that cannot be written only costs time.
        let _ = path.map(|path| files::write_whole(&path, cache.to_text().as_bytes()));
        Ok(inferred)
    }

    /// Rows for `ordain train nli`, with the premises that judging these documents would give the model.
    pub(crate) fn training_pairs(
        &self,
        labelled: &[LabelledDocument],
        seed: u64,
    ) -> Result<Vec<Value>> {
        let (regulations, embedder) = (self.regulations()?, self.models.embedder()?);
        let (mut rows, mut random) = (Vec::new(), fastrand::Rng::with_seed(seed));
        for (index, each) in labelled.iter().enumerate() {
            let analysed = self.models.analyse(
                document::read(&format!("{}.txt", each.doc), each.text.as_bytes())?,
                &Default::default(),
                &Cache::default(),
            )?;
            let policy = resolve::resolve(&[&analysed]);
            for regulation in &regulations {
                let case = Case::new(
                    &analysed,
                    &policy.sentences,
                    &policy.rules,
                    regulation,
                    &embedder,
                );
                rows.extend(comply::training_pairs(&case, each, &mut random));
            }
            self.options
                .progress
                .work("reading", index + 1, labelled.len());
        }
        Ok(rows)
    }
}
