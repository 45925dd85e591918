//! `evaluate`.

use std::path::PathBuf;

use clap::Args;

use super::learn::Pace;
use super::session::Session;
use super::terminal::print;
use crate::Result;
use crate::train::{self, CLASSIFIER_BASE, Evaluation, Method};

#[derive(Args)]
pub struct Evaluate {
    /// CSV, TSV or JSON Lines with `text`, a label and, for folds by document, `document`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The label to predict [default: `class`, or the only one]
    #[arg(long)]
    column: Option<String>,
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "random,bayes,knn"
    )]
    methods: Vec<Method>,
    #[arg(long, default_value = "10", value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// How many neighbours vote
    #[arg(short, default_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    k: u16,
    /// The rows are in their documents' order, so neighbours weigh in on types, as in a build
    #[arg(long)]
    in_order: bool,
    /// The checkpoint that the `network` method adapts
    #[arg(long, value_name = "MODEL", default_value = CLASSIFIER_BASE)]
    base: String,
    #[command(flatten)]
    pace: Pace,
}

pub fn evaluate(session: &Session, options: Evaluate) -> Result<()> {
    let evaluation = Evaluation {
        column: options.column,
        methods: options.methods,
        folds: options.folds.into(),
        neighbours: options.k.into(),
        in_order: options.in_order,
        base: options.base,
        schedule: options.pace.schedule(),
    };
    train::evaluate(&options.files, &evaluation, &session.options, print)
}
