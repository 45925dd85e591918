//! Documents judged against regulations, without the rest of a build.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Engine;
use crate::error::Result;
use crate::policy::{Judgement, Policy};
use crate::{comply, report};

/// The verdicts of [`Engine::comply`], with the sentences that they cite.
#[derive(Clone, Debug)]
pub struct Compliance(Policy);

impl Engine {
    /// Judges files and folders against the regulations that the options name. Unlike [`Engine::compile`], it looks for no
    /// conflicts and makes no graph.
    pub fn comply(&self, paths: &[impl AsRef<Path>]) -> Result<Compliance> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().into()).collect();
        let cache = self.cache();
        self.resolve(&self.read(&paths, &cache)?, &cache)
            .map(Compliance)
    }
}

impl Compliance {
    /// The name of each list of requirements that comes with ordain, and how many it has.
    pub fn built_in_regulations() -> Vec<(&'static str, usize)> {
        let lists = comply::built_in_regulations().into_iter();
        lists
            .map(|(name, text)| (name, text.lines().count()))
            .collect()
    }

    /// Adds, after each regulation's verdicts, those on all the documents [as one suite](Judgement::together).
    #[must_use]
    pub fn with_joint_verdicts(mut self) -> Self {
        let lists = self
            .0
            .judgements
            .chunk_by(|a, b| a.regulation == b.regulation);
        let with_joint = lists.flat_map(|own| [own.to_vec(), Judgement::together(own)]);
        self.0.judgements = with_joint.flatten().collect();
        self
    }

    /// Each document against each requirement.
    pub fn judgements(&self) -> &[Judgement] {
        &self.0.judgements
    }

    /// As [`Build::warnings`](crate::Build::warnings).
    pub fn warnings(&self) -> Vec<String> {
        report::warnings(&self.0)
    }

    /// The verdicts and their evidence, for people.
    pub fn text(&self) -> String {
        report::judgement_text(&self.0)
    }

    /// Each judgement as a row of `compliance.jsonl`.
    pub fn rows(&self) -> Vec<impl Serialize + use<>> {
        report::judgement_rows(&self.0)
    }

    /// A header, and a row for each judgement.
    pub fn table(&self) -> Vec<Vec<String>> {
        report::judgement_table(&self.0)
    }

    /// A table of requirements by documents.
    pub fn matrix(&self) -> Vec<Vec<String>> {
        report::coverage_matrix(&self.0)
    }
}
