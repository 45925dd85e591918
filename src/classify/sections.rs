//! Where a statement stands in its document: its section, its lead-ins and the document's preamble.

use super::examples::Context;
use crate::document::{Document, UnitKind};
use crate::lexicon::{self, list};

/// Shorter units are names and fragments.
const FEWEST_WORDS: usize = 5;

/// Whether the classifier is asked about a unit.
pub fn is_statement(kind: &UnitKind) -> bool {
    matches!(kind, UnitKind::Sentence | UnitKind::Item)
}

pub fn context_of(document: &Document, unit: usize) -> Context {
    let text = |above: Option<usize>| {
        above
            .map(|above| document.units[above].text.clone())
            .unwrap_or_default()
    };
    let mut lead_ins: Vec<&str> = document
        .ancestors(unit)
        .map(|above| &document.units[above])
        .filter(|above| above.is_lead_in())
        .map(|above| above.text.as_str())
        .collect();
    lead_ins.reverse();
    Context {
        heading: text(document.headings(unit).next()),
        lead_in: lead_ins.join(" "),
        text: text(Some(unit)),
    }
}

/// The kind of the outermost section around a unit that has a known heading.
pub fn section_type(document: &Document, unit: usize) -> Option<&'static str> {
    let named = |heading: usize| {
        list("section-types").value(&lexicon::words(&document.units[heading].text).join(" "))
    };
    document.headings(unit).filter_map(named).last()
}

pub fn is_long_statement(document: &Document, unit: usize) -> bool {
    is_statement(&document.units[unit].kind)
        && document.units[unit].text.split(' ').count() >= FEWEST_WORDS
}

/// The first sentences of the section on a document's "purpose" or "scope".
pub fn preamble(document: &Document, kind: &str) -> Option<String> {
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
pub fn parent_text(document: &Document, unit: usize) -> Option<&str> {
    document.units[unit]
        .parent
        .filter(|&parent| is_long_statement(document, parent))
        .map(|parent| document.units[parent].text.as_str())
}
