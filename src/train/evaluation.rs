//! Classifiers measured side by side, by cross-validation.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::bayes::NaiveBayes;
use super::classifier::train_classifier;
use super::epochs::{Run, Schedule};
use super::scores::{self, Guess, Scores};
use crate::classify::{self, Context, Example, Exemplars, Prediction, TextClassifier, Traversal};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::neural::Precision;
use crate::{files, report};

/// What to measure, and how.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The label to predict. Without it, `class` or the only one.
    pub column: Option<String>,
    /// The classifiers to compare.
    pub methods: Vec<Method>,
    /// Into how many parts the rows are split.
    pub folds: usize,
    /// How many neighbours vote in [`Method::Knn`].
    pub neighbours: usize,
    /// The examples are in their documents' order.
    pub in_order: bool,
    /// The checkpoint that [`Method::Network`] adapts.
    pub base: String,
    /// How that network is trained. Its seed also draws the folds.
    pub schedule: Schedule,
}

/// A way to classify.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Method {
    /// A label at random, weighted by its frequency
    Random,
    /// Naive Bayes over words
    Bayes,
    /// Nearest neighbours over sentence graphs
    Knn,
    /// A network trained afresh for each fold, which is slow
    Network,
    /// The built-in model or --classifier, as it is, on all the rows
    Model,
}

pub struct Trial<'a> {
    options: &'a Evaluation,
    engine: Engine,
    column: String,
    names: Vec<String>,
    examples: Vec<Example>,
    labels: Vec<usize>,
    graphs: Vec<Traversal>,
}

impl<'a> Trial<'a> {
    pub fn new(
        engine: Engine,
        options: &'a Evaluation,
        mut examples: Vec<Example>,
    ) -> Result<Self> {
        let only = examples[0]
            .labels
            .keys()
            .next()
            .filter(|_| examples[0].labels.len() == 1);
        let column = options
            .column
            .as_ref()
            .or(only)
            .map_or("class", String::as_str)
            .to_owned();
        examples.retain(|example| example.labels.contains_key(&column));
        let names: Vec<String> = examples
            .iter()
            .map(|each| each.labels[&column].clone())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        if names.len() < 2 {
            return Err(Error::Usage(format!(
                "the column `{column}` needs at least two different labels; choose another with --column"
            )));
        }
        let graphs = if options.methods.contains(&Method::Knn) {
            engine.traversals_of(&examples)?
        } else {
            Vec::new()
        };
        let labels = examples
            .iter()
            .filter_map(|each| names.binary_search(&each.labels[&column]).ok())
            .collect();
        Ok(Self {
            options,
            engine,
            column,
            names,
            examples,
            labels,
            graphs,
        })
    }

    /// Hands `print` each method's tables as they are ready, and then the summary.
    pub fn report(&self, print: impl Fn(String) -> Result<()>) -> Result<()> {
        let documents: Vec<&str> = self
            .examples
            .iter()
            .map(|each| each.document.as_str())
            .collect();
        let has_documents = self.examples.iter().all(|each| each.document != each.place)
            && documents.iter().any(|name| *name != documents[0]);
        let mut summary = vec![
            [
                "method",
                "folds",
                "precision",
                "recall",
                "weighted F1",
                "micro F1",
                "macro F1",
            ]
            .map(String::from)
            .to_vec(),
        ];
        for &method in &self.options.methods {
            let splits = [("stratified", None), ("by document", Some(&documents[..]))];
            for (split, documents) in
                splits
                    .into_iter()
                    .take(if has_documents && method != Method::Model {
                        2
                    } else {
                        1
                    })
            {
                let (name, split) = (
                    format!("{method:?}").to_lowercase(),
                    if method == Method::Model {
                        "none"
                    } else {
                        split
                    },
                );
                let guesses = self.guesses(method, documents)?;
                let scores = self.scores(&guesses, f32::INFINITY);
                let figures = scores
                    .weighted()
                    .into_iter()
                    .chain([scores.micro_f1(), scores.macro_f1()])
                    .map(percent);
                summary.push(
                    [name.clone(), split.into()]
                        .into_iter()
                        .chain(figures)
                        .collect(),
                );
                if method != Method::Random {
                    print(format!(
                        "{name}, folds: {split}\n\n{}\n{}\n",
                        self.confusion(&scores),
                        self.thresholds(method, &guesses)
                    ))?;
                }
            }
        }
        print(format!(
            "{} by `{}`\n\n{}",
            report::counted(self.labels.len(), "example"),
            self.column,
            report::aligned(&summary)
        ))
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

impl Trial<'_> {
    fn guesses(&self, method: Method, documents: Option<&[&str]>) -> Result<Vec<Guess>> {
        let (count, mut random) = (
            self.options.folds,
            fastrand::Rng::with_seed(self.options.schedule.seed),
        );
        let all: Vec<usize> = (0..self.labels.len()).collect();
        if method == Method::Model {
            return self.guess(method, &[], &all, &mut random);
        }
        let (folds, mut guesses) = (
            scores::folds(&self.labels, documents, count, &mut random),
            Vec::new(),
        );
        for fold in folds.iter().collect::<BTreeSet<_>>() {
            let (test, train): (Vec<usize>, Vec<usize>) =
                all.iter().partition(|&&example| folds[example] == *fold);
            guesses.extend(test.iter().copied().zip(self.guess(
                method,
                &train,
                &test,
                &mut random,
            )?));
            self.engine
                .options
                .progress
                .work("evaluating", guesses.len(), all.len());
        }
        guesses.sort_by_key(|(example, _)| *example);
        Ok(guesses.into_iter().map(|(_, guess)| guess).collect())
    }

    fn guess(
        &self,
        method: Method,
        train: &[usize],
        test: &[usize],
        random: &mut fastrand::Rng,
    ) -> Result<Vec<Guess>> {
        let labels: Vec<usize> = train.iter().map(|&example| self.labels[example]).collect();
        let contexts: Vec<Context> = test
            .iter()
            .map(|&example| self.examples[example].context.clone())
            .collect();
        let words = |context: &Context| format!("{} {}", context.lead_in, context.text);
        Ok(match method {
            Method::Random => test
                .iter()
                .map(|_| scores::weighted_random(&labels, random))
                .collect(),
            Method::Bayes => {
                let texts: Vec<String> = train
                    .iter()
                    .map(|&example| words(&self.examples[example].context))
                    .collect();
                let model = NaiveBayes::new(
                    self.names.len(),
                    texts.iter().map(String::as_str).zip(labels),
                );
                contexts
                    .iter()
                    .map(|context| Guess::likeliest(model.probabilities(&words(context))))
                    .collect()
            }
            Method::Knn => {
                let exemplars = Exemplars::new(train.iter().map(|&example| &self.graphs[example]));
                let guess = |&example: &usize| {
                    let near = exemplars.nearest(
                        &self.graphs[example],
                        self.options.neighbours,
                        f32::INFINITY,
                    );
                    Guess {
                        label: classify::vote(&near, |index| labels[index]).unwrap_or(0),
                        doubt: near.first().map_or(f32::MAX, |first| first.ratio),
                    }
                };
                test.par_iter().map(guess).collect()
            }
            Method::Model if self.column == "fits" => self
                .engine
                .models
                .co_occur(&contexts)?
                .into_iter()
                .map(|fits| Guess::likeliest([1.0 - fits, fits]))
                .collect(),
            Method::Model => self.read(self.engine.models.predict(&contexts)?, test)?,
            Method::Network => self.read(self.train(train)?.predict(&contexts), test)?,
        })
    }

    fn train(&self, on: &[usize]) -> Result<TextClassifier> {
        let (folder, models) = (
            tempfile::tempdir().map_err(Error::io("a temporary folder"))?,
            &self.engine.models,
        );
        let run = Run {
            schedule: self.options.schedule,
            start: None,
            out: &folder.path().join("model"),
            progress: &self.engine.options.progress,
        };
        let examples: Vec<Example> = on
            .iter()
            .map(|&example| self.examples[example].clone())
            .collect();
        train_classifier(&models.hub, &self.options.base, None, &examples, &run)?;
        TextClassifier::load(
            "the fold's model",
            &files::read(run.out)?,
            Precision::Int8,
            |base| models.checkpoint(base),
        )
    }

    fn read(&self, mut predictions: Vec<Prediction>, test: &[usize]) -> Result<Vec<Guess>> {
        let mut rest = &mut predictions[..];
        for document in test
            .chunk_by(|&a, &b| self.examples[a].document == self.examples[b].document)
            .filter(|_| self.options.in_order)
        {
            classify::smooth_types(rest.split_off_mut(..document.len()).unwrap_or_default());
        }
        let guess = |prediction: &Prediction| {
            let known = prediction.get(&self.column).ok_or_else(|| {
                Error::Usage(format!(
                    "no model predicts `{}`; name one with --classifier",
                    self.column
                ))
            })?;
            Ok(Guess::likeliest(self.names.iter().map(|name| {
                known
                    .iter()
                    .find(|(label, _)| label == name)
                    .map_or(0.0, |(_, share)| *share)
            })))
        };
        predictions.iter().map(guess).collect()
    }

    fn scores(&self, guesses: &[Guess], threshold: f32) -> Scores {
        let answered = self
            .labels
            .iter()
            .zip(guesses)
            .filter(|(_, guess)| guess.doubt <= threshold);
        Scores::new(
            self.names.len(),
            answered.map(|(label, guess)| (*label, guess.label)),
        )
    }

    fn confusion(&self, scores: &Scores) -> String {
        let header = ["right \\ guessed"]
            .into_iter()
            .chain(self.names.iter().map(String::as_str))
            .chain(["precision", "recall", "F1"]);
        let row = |(label, name): (usize, &String)| {
            let counts = scores.confusion[label].iter().map(usize::to_string);
            [name.clone()]
                .into_iter()
                .chain(counts)
                .chain(scores.of_label(label).map(percent))
                .collect()
        };
        report::aligned(
            &[header.map(String::from).collect()]
                .into_iter()
                .chain(self.names.iter().enumerate().map(row))
                .collect::<Vec<_>>(),
        )
    }

    fn thresholds(&self, method: Method, guesses: &[Guess]) -> String {
        let (name, thresholds) = match method {
            Method::Knn => (
                "distance / words ≤",
                [0.25, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0],
            ),
            _ => (
                "1 - confidence ≤",
                [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 1.0],
            ),
        };
        let row = |threshold: f32| {
            let scores = self.scores(guesses, threshold);
            let figures = [
                scores.total() as f64 / guesses.len() as f64,
                scores.weighted()[2],
                scores.micro_f1(),
            ];
            [threshold.to_string()]
                .into_iter()
                .chain(figures.map(percent))
                .collect()
        };
        let header = [name, "answered", "weighted F1", "accuracy"]
            .map(String::from)
            .to_vec();
        report::aligned(
            &[header]
                .into_iter()
                .chain(thresholds.map(row))
                .collect::<Vec<_>>(),
        )
    }
}
