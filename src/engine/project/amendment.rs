//! What an edit will change in `.rules` files.

use std::path::PathBuf;

use super::impact::Summary;
use crate::policy::{Sentence, Span};
use crate::review::Rewrite;

pub(super) struct Plan {
    pub rewrites: Vec<Rewrite>,
    pub summary: Summary,
    pub by: String,
}

/// An entry's text, which may be empty, in place of an old entry or else at the end of the file.
pub(super) struct Amendment {
    pub path: PathBuf,
    pub old: Option<Span>,
    pub text: String,
}

/// What one action comes to.
pub(super) struct Part {
    pub amendments: Vec<Amendment>,
    /// In the past tense, as "Accepted".
    pub verb: &'static str,
    pub object: String,
    pub sentences: Vec<String>,
}

impl Part {
    pub fn about(sentence: &Sentence, verb: &'static str, amendment: Amendment) -> Self {
        Self {
            amendments: vec![amendment],
            verb,
            object: excerpt(&sentence.text),
            sentences: vec![sentence.id.clone()],
        }
    }
}

/// A description quotes no more letters of a sentence than this.
const LONGEST_EXCERPT: usize = 60;

pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => format!("“{}…”", text[..end].trim_end()),
        None => format!("“{text}”"),
    }
}
