//! Labelled sets that an issuance's own structure gives.

use serde_json::{Value, json};

use super::context_of;
use crate::document::{Document, UnitKind};
use crate::lexicon::{self, list};

/// Shorter units are names and fragments.
const FEWEST_WORDS: usize = 5;

/// Each sentence under a Policy, Responsibilities or Procedures heading, typed by that heading, which it does not show.
pub fn statement_types(document: &Document) -> Vec<Value> {
    let row = |index: usize| {
        let unit = &document.units[index];
        let named =
            |heading: usize| list("section-types").value(&lexicon::words(&document.units[heading].text).join(" "));
        let kind = document.headings(index).filter_map(named).last()?;
        let is_statement =
            matches!(unit.kind, UnitKind::Item | UnitKind::Sentence) && unit.text.split(' ').count() >= FEWEST_WORDS;
        let name = std::path::Path::new(&document.path).file_stem()?.to_string_lossy();
        is_statement.then(|| json!({"document": name, "lead-in": context_of(document, index).lead_in, "text": unit.text, "type": kind}))
    };
    (0..document.units.len()).filter_map(row).collect()
}
