//! The user's own language model as a second reader: tasks for it, checks on its answers, and a client for its server.

mod answer;
mod links;
mod pairs;
mod server;
mod task;
mod verdicts;

use std::path::{Path, PathBuf};

pub use answer::accept;
pub use links::definitions;
pub use pairs::pair_tasks;
pub use server::{ModelServer, Reply};
pub use task::{Task, section_tasks, set_task};
pub use verdicts::verdict_tasks;

use crate::document::Document;
use crate::error::Result;
use crate::files;
use crate::frames::StoredFrames;

/// A document with the answers that are stored beside it.
pub struct Answered {
    pub document: Document,
    pub stored: StoredFrames,
}

/// `policy.pdf.answers`, for `policy.pdf`.
pub fn answers_path(document: &str) -> PathBuf {
    Path::new(document).with_added_extension("answers")
}

/// What its answers call a document.
pub fn name(document: &Document) -> String {
    Path::new(&document.path)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// Empty if nothing is stored. The file's place says which document it is about, so the two can be renamed together.
pub fn parse_answers(document: &Document, text: &str) -> Result<StoredFrames> {
    Ok(
        StoredFrames::parse(&answers_path(&document.path).display().to_string(), text)?
            .renamed(&name(document)),
    )
}

pub fn read_answers(document: &Document) -> Result<StoredFrames> {
    let path = answers_path(&document.path);
    if path.exists() {
        parse_answers(document, &files::read_text(&path)?)
    } else {
        Ok(StoredFrames::default())
    }
}
