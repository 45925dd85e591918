//! Training, scoring and deriving data, from files.
//!
//! Training takes options and no engine, since an engine reads the trained models that may be yet to be written.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::baselines::train_baseline;
use super::classifier::train_classifier;
use super::dataset::{self, Derivation};
use super::epochs::{Run, Schedule};
use super::evaluation::{Evaluation, Trial};
use super::inference::train_cross_encoder;
use super::labels::{as_offsets, read_labelled};
use super::parser::train_parser;
use super::reader::{ReaderData, measure_reader, train_reader};
use super::treebank::read_treebank;
use crate::classify::read_example_files;
use crate::comply::Design;
use crate::engine::{Engine, Options};
use crate::error::{Error, Result};
use crate::frames::Labelled;
use crate::neural::{DEBERTA, MINILM};
use crate::syntax::treebank::Tree;
use crate::{document, files};

/// The checkpoint that a reader adapts by default.
pub const READER_BASE: &str = DEBERTA.repository;
/// The checkpoint that a classifier adapts by default.
pub const CLASSIFIER_BASE: &str = MINILM.repository;
/// The checkpoint that a model of inference adapts by default.
pub const NLI_BASE: &str = DEBERTA.repository;

/// What to train. A `base` is a checkpoint's hub name or folder.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Model<'a> {
    /// The reader of rules, from `.frames`, `.labels`, `.answers` or `.rules` files.
    Reader {
        /// The checkpoint to adapt.
        base: &'a str,
        /// Keep only so many of its first layers.
        layers: Option<u8>,
        /// Where the documents that the labels name lie, if not beside them.
        documents: Option<&'a Path>,
        /// Labels that choose the best epoch. Without them, every tenth document is held out.
        dev: &'a [PathBuf],
        /// Treebanks whose verbs teach it subjects and objects.
        treebanks: &'a [PathBuf],
    },
    /// The tagger, lemmatiser and parser, from CoNLL-U or `.trees` files.
    Parser {
        /// The treebank that chooses the best epoch.
        dev: &'a Path,
    },
    /// A classifier of texts or pairs, from CSV, TSV or JSON Lines.
    Classifier {
        /// The checkpoint to adapt.
        base: &'a str,
        /// Keep only so many of its first layers.
        layers: Option<u8>,
    },
    /// A model of inference, from rows of `premise`, `hypothesis` and `label`.
    Nli {
        /// The cross-encoder to adapt.
        base: &'a str,
    },
    /// A small baseline network for inference, from the same rows.
    Baseline {
        /// Which of the two.
        design: Design,
        /// Its word vectors.
        glove: &'a Path,
    },
}

/// What the training of any model needs.
#[derive(Clone, Copy, Debug)]
pub struct Training<'a> {
    /// The labelled data. A file that is named twice weighs twice.
    pub files: &'a [PathBuf],
    /// The model to write.
    pub out: &'a Path,
    /// A model of the same kind to go on from.
    pub start: Option<&'a Path>,
    /// How long and how fast.
    pub schedule: Schedule,
}

fn labelled(paths: &[PathBuf], documents: Option<&Path>) -> Result<Vec<Labelled>> {
    let mut all = Vec::new();
    for path in paths {
        all.extend(read_labelled(path, documents)?);
    }
    Ok(all)
}

fn trees(paths: &[PathBuf]) -> Result<Vec<Tree>> {
    let each = paths.iter().map(|path| read_treebank(path));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

/// Trains a model and writes its best epoch. An interrupted run resumes when it is repeated.
pub fn train(model: Model<'_>, training: &Training<'_>, options: &Options) -> Result<()> {
    let start = training
        .start
        .map(|path| files::read(path).map(|bytes| (path.display().to_string(), bytes)));
    let run = Run {
        schedule: training.schedule,
        start: start.transpose()?,
        out: training.out,
        progress: &options.progress,
    };
    let (hub, paths) = (options.hub(), training.files);
    match model {
        Model::Reader {
            base,
            layers,
            documents,
            dev,
            treebanks,
        } => {
            let data = ReaderData::new(
                labelled(paths, documents)?,
                labelled(dev, documents)?,
                trees(treebanks)?,
            );
            train_reader(&hub, base, layers, data, &run)
        }
        Model::Parser { dev } => train_parser(&hub, [trees(paths)?, read_treebank(dev)?], &run),
        Model::Classifier { base, layers } => {
            train_classifier(&hub, base, layers, &read_example_files(paths)?, &run)
        }
        Model::Nli { base } => train_cross_encoder(&hub, base, &read_example_files(paths)?, &run),
        Model::Baseline { design, glove } => train_baseline(
            design,
            (&glove.display().to_string(), &files::read_text(glove)?),
            &read_example_files(paths)?,
            &run,
        ),
    }
}

/// Cross-validates classifiers on labelled rows. It hands `each` a method's tables when they are ready, and then the summary.
pub fn evaluate(
    paths: &[PathBuf],
    evaluation: &Evaluation,
    options: &Options,
    each: impl Fn(String) -> Result<()>,
) -> Result<()> {
    if paths.is_empty() {
        return Err(Error::Usage("name a file of labelled rows".into()));
    }
    let examples = read_example_files(paths)?;
    Trial::new(Engine::new(options.clone())?, evaluation, examples)?.report(each)
}

/// How the frames of the engine's reader agree with labelled ones, as text. The labels' documents lie in `documents`, or
/// beside them.
pub fn score_reader(
    engine: &Engine,
    paths: &[PathBuf],
    documents: Option<&Path>,
) -> Result<String> {
    let agreement = measure_reader(&labelled(paths, documents)?, |windows| {
        engine.models.read(windows)
    })?;
    Ok(agreement.to_string())
}

/// Rows for a classifier, labelled by the structure of the issuances in these files and folders.
pub fn derive(task: Derivation, paths: &[PathBuf], seed: u64) -> Result<Vec<Value>> {
    let found = document::find_documents(paths)?;
    let documents = found.iter().map(|path| document::read_file(path));
    Ok(dataset::derive(
        task,
        &documents.collect::<Result<Vec<_>>>()?,
        seed,
    ))
}

/// Stored frames as offsets into the documents in a folder, so that labels can be shared without the text.
pub fn offsets(paths: &[PathBuf], documents: &Path) -> Result<String> {
    Ok(as_offsets(&labelled(paths, Some(documents))?, "model-labelled").to_string())
}
