//! Labelled sets that an issuance's own structure gives, as in the CSIAC-DoDIN paper.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::context_of;
use crate::document::Document;
use crate::lexicon::{self, list};

/// Shorter units are names and fragments.
const FEWEST_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Task {
    /// Each statement's type, by the section that it is in
    Type,
    /// Whether a statement belongs with a document's purpose
    PurposeText,
    /// Whether a statement belongs with a document's scope
    ScopeText,
    /// Whether an item belongs under another
    TextText,
}

/// The kind of the outermost section around a unit that has a known heading.
pub(super) fn section_type(document: &Document, unit: usize) -> Option<&'static str> {
    let named = |heading: usize| {
        list("section-types").value(&lexicon::words(&document.units[heading].text).join(" "))
    };
    document.headings(unit).filter_map(named).last()
}

pub(super) fn is_long_statement(document: &Document, unit: usize) -> bool {
    super::is_statement(&document.units[unit].kind)
        && document.units[unit].text.split(' ').count() >= FEWEST_WORDS
}

/// The first sentences of the section on a document's "purpose" or "scope".
pub(super) fn preamble(document: &Document, kind: &str) -> Option<String> {
    let under = |unit: &usize| {
        is_long_statement(document, *unit) && section_type(document, *unit) == Some(kind)
    };
    let sentences: Vec<&str> = (0..document.units.len())
        .filter(under)
        .take(4)
        .map(|unit| document.units[unit].text.as_str())
        .collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The nearest statement that a unit stands under.
pub(super) fn parent_text(document: &Document, unit: usize) -> Option<&str> {
    document.units[unit]
        .parent
        .filter(|&parent| is_long_statement(document, parent))
        .map(|parent| document.units[parent].text.as_str())
}

/// Rows for `ordain train classifier` and `ordain evaluate`. None shows a section's heading.
pub fn derive(task: Task, documents: &[Document], seed: u64) -> Vec<Value> {
    let (mut rows, mut pairs) = (Vec::new(), Vec::new());
    for document in documents {
        let name = std::path::Path::new(&document.path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let preamble = preamble(
            document,
            if task == Task::ScopeText {
                "scope"
            } else {
                "purpose"
            },
        );
        for unit in (0..document.units.len()).filter(|&unit| is_long_statement(document, unit)) {
            let Some(kind) =
                section_type(document, unit).filter(|kind| !["purpose", "scope"].contains(kind))
            else {
                continue;
            };
            let text = &document.units[unit].text;
            match task {
                Task::Type => rows.push(json!({"document": name, "lead-in": context_of(document, unit).lead_in, "text": text, "type": kind})),
                Task::TextText => pairs.extend(parent_text(document, unit).map(|parent| (name.clone(), parent.to_owned(), text))),
                Task::PurposeText | Task::ScopeText => pairs.extend(preamble.clone().map(|premise| (name.clone(), premise, text))),
            }
        }
    }
    // As many negatives as positives: a premise at random, with the text of a pair that has another premise.
    let (positive, mut random): (HashSet<_>, _) = (
        pairs
            .iter()
            .map(|(_, premise, text)| (premise, *text))
            .collect(),
        fastrand::Rng::with_seed(seed),
    );
    let draws =
        (0..pairs.len() * 100).map(|_| [(); 2].map(|()| &pairs[random.usize(..pairs.len())]));
    let negatives = draws
        .filter(|[one, other]| !positive.contains(&(&one.1, other.2)))
        .take(pairs.len());
    let all = pairs
        .iter()
        .map(|pair| ([pair, pair], 1))
        .chain(negatives.map(|pair| (pair, 0)));
    rows.extend(
        all.map(|([one, other], fits)| json!({"document": one.0, "premise": one.1, "text": other.2, "fits": fits})),
    );
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_give_types_and_pairs_with_as_many_negatives() {
        let issuance = |topic: &str| {
            let text = format!(
                "# Purpose\n\nThis issuance governs all {topic} in the fleet.\n\n# Responsibilities\n\n\
                 The officer in charge of {topic} will:\n\n- inspect all {topic} every single week."
            );
            Document::of(&format!("{topic}.md"), &text)
        };
        let documents = [issuance("radios"), issuance("boats")];
        assert!(
            derive(Task::Type, &documents, 1)
                .iter()
                .all(|row| row["type"] == "responsibility")
        );
        for (task, count) in [(Task::PurposeText, 8), (Task::TextText, 4)] {
            let rows = derive(task, &documents, 1);
            let is_about_radios = |text: &Value| text.as_str().unwrap().contains("radios");
            assert_eq!(rows.len(), count);
            assert!(rows.iter().all(|row| (row["fits"] == 1)
                == (is_about_radios(&row["premise"]) == is_about_radios(&row["text"]))));
        }
    }
}
