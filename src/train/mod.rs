//! Data sets, training, evaluation and the papers' baselines. A build needs none of it.

mod adapted;
mod agreement;
mod baselines;
mod bayes;
mod classifier;
mod dataset;
mod epochs;
mod evaluation;
mod fused;
mod grammar;
mod inference;
mod jobs;
mod labels;
mod pairs;
mod parameters;
mod parser;
mod reader;
mod reviews;
mod scores;
mod targets;
mod treebank;
mod variation;

pub use crate::comply::Design;
pub use dataset::Derivation;
pub use epochs::Schedule;
pub use evaluation::{Evaluation, Method};
pub use jobs::{
    CLASSIFIER_BASE, Model, NLI_BASE, READER_BASE, Training, derive, evaluate, offsets,
    score_reader, train,
};
pub use pairs::{LabelledDocument, calibration_signs, training_pairs};
#[cfg(test)]
pub(crate) use treebank::read_tree;
