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

pub use baselines::train_baseline;
pub use classifier::train_classifier;
pub use dataset::{Derivation, derive};
pub use epochs::{Run, Schedule};
pub use evaluation::{Evaluation, Method, Trial};
pub use inference::train_cross_encoder;
pub use labels::{as_offsets, read_labelled};
pub use pairs::training_pairs;
pub use parser::train_parser;
pub use reader::{ReaderData, measure_reader, train_reader};
#[cfg(test)]
pub use treebank::read_tree;
pub use treebank::read_treebank;
