//! Judging each document against the regulations that the options name.

use super::Engine;
use super::cache::Cache;
use crate::comply::{Case, Claims, Probabilities, Regulation};
use crate::error::Result;
use crate::files;
use crate::policy::{Judgement, Policy};
use crate::resolve::Analysed;

/// The model reads this many pairs between two reports of progress.
const PAIRS_A_STEP: usize = 48;

impl Engine {
    pub(crate) fn regulations(&self) -> Result<Vec<Regulation>> {
        self.options
            .against
            .iter()
            .map(|source| Regulation::read(source, &self.options.only))
            .collect()
    }

    pub(crate) fn claims<'a>(
        &self,
        regulation: &'a Regulation,
        cache: &Cache,
    ) -> Result<Claims<'a>> {
        let read = self
            .models
            .analyse(regulation.to_document(), &Default::default(), cache)?;
        Ok(Claims::new(regulation, &read, self.models.embedder()?))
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
            let (claims, embedder) = (self.claims(&regulation, cache)?, self.models.embedder()?);
            let mut rest = &policy.sentences[..];
            for (index, analysed) in documents.iter().enumerate() {
                let sentences = rest
                    .split_off(..analysed.document.units.len())
                    .unwrap_or_default();
                let case = Case::new(analysed, sentences, &policy.rules, &claims, &embedder);
                let name = files::sha256(format!(
                    "{:?} {}",
                    std::path::absolute(&analysed.document.path),
                    regulation.name
                ));
                let stage = format!("judging document {} of {}", index + 1, documents.len());
                judgements.extend(case.judge(&self.infer(&case, &name, &stage)?));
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
}
