//! `train` and `dataset`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::arguments::Documents;
use super::session::Session;
use super::terminal::{print, print_json};
use crate::train::{
    self, CLASSIFIER_BASE, Derivation, Design, Model, NLI_BASE, READER_BASE, Schedule,
};
use crate::{Error, Result};

#[derive(Subcommand)]
pub enum Train {
    /// The reader of rules, from .frames or .labels files, the .answers that `ordain assist` stored, or .rules files
    Reader {
        #[command(flatten)]
        training: Training,
        /// The BERT, RoBERTa or DeBERTa-v3 checkpoint to adapt: a hub name or a folder
        #[arg(long, value_name = "MODEL", default_value = READER_BASE)]
        base: String,
        /// Keep only the checkpoint's first layers
        #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(1..))]
        layers: Option<u8>,
        /// Where the documents that the labels name lie, if not beside them
        #[arg(long, value_name = "DIR")]
        documents: Option<PathBuf>,
        /// Labels that choose the best epoch and calibrate it. Without them, every tenth document is held out
        #[arg(long, value_name = "FILE")]
        dev: Vec<PathBuf>,
        /// A CoNLL-U or .trees file, whose verbs teach it subjects and objects
        #[arg(long, value_name = "FILE")]
        treebank: Vec<PathBuf>,
    },
    /// The tagger, lemmatiser and parser, from CoNLL-U or .trees files
    Parser {
        #[command(flatten)]
        training: Training,
        /// The treebank that chooses the best epoch
        #[arg(long, value_name = "FILE")]
        dev: PathBuf,
    },
    /// A classifier of texts or pairs, from CSV, TSV or JSON Lines files
    Classifier {
        #[command(flatten)]
        training: Training,
        /// The BERT, RoBERTa or DeBERTa-v3 checkpoint to adapt: a hub name or a folder
        #[arg(long, value_name = "MODEL", default_value = CLASSIFIER_BASE)]
        base: String,
        /// Keep only the checkpoint's first layers, which is faster and less accurate
        #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(1..))]
        layers: Option<u8>,
    },
    /// A model of inference, from files of `premise`, `hypothesis` and `label`, or from SNLI's or MultiNLI's
    Nli {
        #[command(flatten)]
        training: Training,
        /// The cross-encoder to adapt: a hub name or a folder
        #[arg(long, value_name = "MODEL", default_value = NLI_BASE)]
        base: String,
        /// Train one of the two small baseline networks instead
        #[arg(long, value_enum, requires = "glove", conflicts_with = "base")]
        design: Option<Design>,
        /// Their word vectors
        #[arg(long, value_name = "FILE", requires = "design")]
        glove: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Training {
    /// Name a file twice to weigh it twice
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The model to write. An interrupted run leaves it whole, and resumes when it is repeated
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this model
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    pace: Pace,
}

#[derive(Args)]
pub struct Pace {
    #[arg(long, default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    #[arg(long, default_value = "0.0015")]
    learning_rate: f64,
    /// Word pieces in a batch
    #[arg(long, default_value = "600", value_name = "PIECES")]
    batch: usize,
    #[arg(long, default_value = "1")]
    seed: u32,
}

impl Pace {
    pub fn schedule(&self) -> Schedule {
        Schedule {
            epochs: self.epochs.into(),
            learning_rate: self.learning_rate,
            pieces_per_batch: self.batch,
            seed: self.seed.into(),
        }
    }
}

#[derive(Args)]
pub struct Dataset {
    /// Issuances; or with --against, JSON Lines of `doc`, `text` and `labels`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "type")]
    task: Derivation,
    /// Derive pairs for `ordain train nli` with these requirements
    #[arg(long, value_name = "REGULATION", conflicts_with = "task")]
    against: Vec<PathBuf>,
    /// Print what the judge knows of each labelled verdict, to calibrate it, in place of pairs
    #[arg(long, requires = "against")]
    signs: bool,
    /// Print stored frames as offsets into the documents in this folder, to share labels without the text
    #[arg(long, value_name = "DIR", conflicts_with_all = ["task", "against"])]
    offsets: Option<PathBuf>,
    #[arg(long, default_value = "1")]
    seed: u64,
}

pub fn train(session: &Session, train: &Train) -> Result<()> {
    let (Train::Reader { training, .. }
    | Train::Parser { training, .. }
    | Train::Classifier { training, .. }
    | Train::Nli { training, .. }) = train;
    let model = match train {
        Train::Reader {
            base,
            layers,
            documents,
            dev,
            treebank,
            ..
        } => Model::Reader {
            base,
            layers: *layers,
            documents: documents.as_deref(),
            dev,
            treebanks: treebank,
        },
        Train::Parser { dev, .. } => Model::Parser { dev },
        Train::Classifier { base, layers, .. } => Model::Classifier {
            base,
            layers: *layers,
        },
        Train::Nli {
            design: Some(design),
            glove: Some(glove),
            ..
        } => Model::Baseline {
            design: *design,
            glove,
        },
        Train::Nli { base, .. } => Model::Nli { base },
    };
    let training = train::Training {
        files: &training.files,
        out: &training.out,
        start: training.start.as_deref(),
        schedule: training.pace.schedule(),
    };
    train::train(model, &training, &session.options)?;
    print(format!("Wrote {}\n", training.out.display()))
}

pub fn dataset(
    session: &Session,
    Dataset {
        paths,
        task,
        against,
        signs,
        offsets,
        seed,
    }: Dataset,
) -> Result<()> {
    if let Some(documents) = offsets {
        return print(train::offsets(&paths, &documents)?);
    }
    let rows = if against.is_empty() {
        train::derive(task, &paths, seed)?
    } else {
        let labelled = paths
            .iter()
            .map(|path| super::terminal::read_json_lines(path))
            .collect::<Result<Vec<Vec<_>>>>()?;
        let labelled: Vec<_> = labelled
            .into_iter()
            .flatten()
            .map(|(_, document)| document)
            .collect();
        let documents = Documents {
            against,
            ..Documents::default()
        };
        let engine = session.engine(&documents, None)?;
        match signs {
            true => train::calibration_signs(&engine, &labelled)?,
            false => train::training_pairs(&engine, &labelled, seed)?,
        }
    };
    if rows.is_empty() {
        return Err(Error::Usage(
            "there are no rows: the task needs sections such as Purpose, Policy and Responsibilities, or labels".into(),
        ));
    }
    print_json(rows)
}
