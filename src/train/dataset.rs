//! Labelled sets that an issuance's own structure gives, as in the CSIAC-DoDIN paper.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::classify::sections::{
    context_of, is_long_statement, parent_text, preamble, section_type,
};
use crate::document::Document;

/// What a derived data set teaches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Derivation {
    /// Each statement's type, by the section that it is in
    Type,
    /// Whether a statement belongs with a document's purpose
    PurposeText,
    /// Whether a statement belongs with a document's scope
    ScopeText,
    /// Whether an item belongs under another
    TextText,
}

/// Rows for `ordain train classifier` and `ordain evaluate`. None shows a section's heading.
pub fn derive(task: Derivation, documents: &[Document], seed: u64) -> Vec<Value> {
    let (mut rows, mut pairs) = (Vec::new(), Vec::new());
    for document in documents {
        let name = std::path::Path::new(&document.path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let preamble = preamble(
            document,
            if task == Derivation::ScopeText {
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
                Derivation::Type => rows.push(json!({"document": name, "lead-in": context_of(document, unit).lead_in, "text": text, "type": kind})),
                Derivation::TextText => pairs.extend(parent_text(document, unit).map(|parent| (name.clone(), parent.to_owned(), text))),
                Derivation::PurposeText | Derivation::ScopeText => pairs.extend(preamble.clone().map(|premise| (name.clone(), premise, text))),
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
            derive(Derivation::Type, &documents, 1)
                .iter()
                .all(|row| row["type"] == "responsibility")
        );
        for (task, count) in [(Derivation::PurposeText, 8), (Derivation::TextText, 4)] {
            let rows = derive(task, &documents, 1);
            let is_about_radios = |text: &Value| text.as_str().unwrap().contains("radios");
            assert_eq!(rows.len(), count);
            assert!(rows.iter().all(|row| (row["fits"] == 1)
                == (is_about_radios(&row["premise"]) == is_about_radios(&row["text"]))));
        }
    }
}
