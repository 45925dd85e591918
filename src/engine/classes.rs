//! All that the classifiers say of each sentence.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::Engine;
use super::cache::Cache;
use crate::classify::{self, Clusters, Exemplars, Prediction, Traversal, likeliest};
use crate::error::{Error, Result};
use crate::policy::Sentence;
use crate::report;
use crate::resolve::Analysed;

/// A sentence with its topic, and its labels beyond class and type.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Classified {
    /// The sentence, with its class and type.
    pub sentence: Sentence,
    /// Its topic.
    pub cluster: String,
    /// Its narrower topic, which may be empty.
    pub subcluster: String,
    /// True if no classifier predicts topics, so that they are those with the nearest descriptions.
    pub unsupervised: bool,
    /// The likeliest label in each column that a classifier predicts.
    pub labels: BTreeMap<String, String>,
}

/// What a sentence's nearest labelled sentences say.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Vote {
    /// Their commonest class, unless none is near enough.
    pub class: Option<String>,
    /// Nearest first.
    pub neighbours: Vec<Neighbour>,
}

/// A labelled sentence near another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Neighbour {
    /// The distance over the other's count of words.
    pub ratio: f32,
    /// Its label.
    pub class: String,
    /// Its words.
    pub text: String,
}

/// The result of [`Engine::classify`].
pub struct Classes<'a> {
    engine: &'a Engine,
    cache: Cache,
    documents: Vec<Analysed>,
    sentences: Vec<Classified>,
    /// Each sentence's document and unit.
    places: Vec<(usize, usize)>,
    warnings: Vec<String>,
}

impl Classified {
    fn new(sentence: &Sentence, prediction: &Prediction, [cluster, subcluster]: [&str; 2]) -> Self {
        let label =
            |column: &String| Some((column.clone(), likeliest(prediction, column)?.0.clone()));
        let labels: BTreeMap<String, String> = prediction.keys().filter_map(label).collect();
        let own = |column: &str| labels.get(column).map(String::as_str);
        // The nearest subcluster need not lie in a predicted cluster.
        let subcluster = if own("cluster").is_some() {
            ""
        } else {
            subcluster
        };
        Self {
            sentence: sentence.clone(),
            cluster: own("cluster").unwrap_or(cluster).into(),
            subcluster: own("subcluster").unwrap_or(subcluster).into(),
            unsupervised: own("cluster").is_none() && own("subcluster").is_none(),
            labels,
        }
    }
}

impl Engine {
    /// Classifies every sentence of these files and folders but the headings.
    pub fn classify(&self, paths: &[impl AsRef<Path>]) -> Result<Classes<'_>> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().into()).collect();
        let cache = self.cache();
        let inputs = self.read(&paths, &cache)?.unjudged();
        let (policy, embed) = (self.resolve(&inputs, &cache)?, self.models.embedder()?);
        let (clusters, mut rest) = (Clusters::new(&embed), policy.sentences.iter());
        let (mut sentences, mut places) = (Vec::new(), Vec::new());
        for (index, Analysed { document, .. }) in inputs.documents.iter().enumerate() {
            let mut predictions = BTreeMap::from_iter(self.models.predictions(document, &cache)?);
            let texts = Vec::from_iter(document.units.iter().map(|unit| unit.text.as_str()));
            for (unit, (vector, sentence)) in embed(&texts).iter().zip(rest.by_ref()).enumerate() {
                if !sentence.heading {
                    let prediction = predictions.remove(&unit).unwrap_or_default();
                    sentences.push(Classified::new(
                        sentence,
                        &prediction,
                        clusters.nearest(vector),
                    ));
                    places.push((index, unit));
                }
            }
        }
        Ok(Classes {
            engine: self,
            cache,
            documents: inputs.documents,
            sentences,
            places,
            warnings: report::warnings(&policy),
        })
    }
}

impl Classes<'_> {
    /// In the order of the text.
    pub fn sentences(&self) -> &[Classified] {
        &self.sentences
    }

    /// As [`Build::warnings`](crate::Build::warnings).
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// For each sentence, the vote of its `count` nearest in files of labelled sentences, among those whose
    /// [ratio](Neighbour::ratio) is at most `threshold`.
    pub fn votes(&self, files: &[PathBuf], count: usize, threshold: f32) -> Result<Vec<Vote>> {
        let graph = |&(document, unit): &(usize, usize)| -> Result<&Traversal> {
            Ok(&self
                .engine
                .models
                .traversals(&self.documents[document], &self.cache)?[unit])
        };
        let graphs = self.places.iter().map(graph).collect::<Result<Vec<_>>>()?;
        let examples = classify::read_example_files(files)?;
        let labels = examples.iter().map(|each| {
            each.labels
                .get("class")
                .ok_or_else(|| Error::input(&each.place, "the `class` column is missing or empty"))
        });
        let labels = labels.collect::<Result<Vec<_>>>()?;
        let exemplars = Exemplars::new(&self.engine.traversals_of(&examples)?);
        let vote = |graph: &Traversal| {
            let nearest = exemplars.nearest(graph, count, threshold);
            let neighbours = nearest.iter().map(|near| Neighbour {
                ratio: near.ratio,
                class: labels[near.index].clone(),
                text: examples[near.index].context.text.clone(),
            });
            Vote {
                class: classify::vote(&nearest, |index| labels[index]).cloned(),
                neighbours: neighbours.collect(),
            }
        };
        Ok(graphs.into_par_iter().map(vote).collect())
    }
}
