//! `models`.

use std::path::PathBuf;

use clap::Subcommand;

use super::arguments::Documents;
use super::session::Session;
use super::terminal::print;
use crate::{PretrainedModel, Result, read_text};

#[derive(Subcommand)]
pub enum Models {
    /// Download the pretrained models
    Fetch {
        /// Also copy them here, for `--models` on a machine with no network
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
    /// Print how the reader's frames agree with labelled ones
    #[cfg(feature = "train")]
    Score {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Where the documents that the labels name lie, if not beside them
        #[arg(long, value_name = "DIR")]
        documents: Option<PathBuf>,
    },
    /// Print how many of a file's lines the encoder reads in a second
    Time { file: PathBuf },
}

pub fn models(session: &Session, command: Models) -> Result<()> {
    match command {
        Models::Fetch { to } => fetch(session, to),
        #[cfg(feature = "train")]
        Models::Score { files, documents } => {
            let engine = session.engine(&Documents::default(), None)?;
            print(crate::train::score_reader(&engine, &files, documents.as_deref())? + "\n")
        }
        Models::Time { file } => {
            let (text, embed) = (
                read_text(&file)?,
                session.engine(&Documents::default(), None)?.embedder()?,
            );
            let (lines, started) = (text.lines().collect::<Vec<_>>(), std::time::Instant::now());
            print(format!(
                "{:.0}\n",
                embed(&lines).len() as f64 / started.elapsed().as_secs_f64()
            ))
        }
    }
}

fn fetch(session: &Session, to: Option<PathBuf>) -> Result<()> {
    for model in PretrainedModel::all() {
        model.fetch(&session.options, to.as_deref())?;
        print(format!(
            "{} is in {}\n",
            model.name(),
            to.as_ref()
                .map_or("the cache".into(), |folder| folder.display().to_string())
        ))?;
    }
    to.map_or(Ok(()), |folder| {
        print(format!("Use it with --models {}\n", folder.display()))
    })
}
