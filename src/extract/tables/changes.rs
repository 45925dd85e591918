//! An amendment's table of changes, whose rows take the paragraphs that they cite out of force.

use crate::document::{Cell, Change, Changes, Document, Table, section_parts};
use crate::extract::{Bearing, Citation, Extracted, Surrounding, Target, citation};
use crate::lexicon::{self, list};

/// What each row says, if the table lists changes.
pub fn read(document: &Document, header: usize, table: &Table) -> Option<Vec<Extracted>> {
    fn texts(row: &[Cell]) -> Vec<&str> {
        row.iter().map(|cell| cell.text.as_str()).collect()
    }
    let rows = table.rows.iter().map(|row| texts(row));
    let columns = Changes::of(&texts(&table.header), rows)?;
    let is_history = document.is_under(header, list("history-words"))
        || list("history-words").occurs_in(&lexicon::words(&document.units[header].text));
    let title = &document.units[0].text;
    let is_amendment = list("amending-words").occurs_in(&lexicon::words(title));
    // "Amendment 1 to the Travel Policy" may number its own paragraphs as the policy does.
    let amended = title.split_once(" to ").filter(|_| is_amendment);
    let surrounding = |row: &[Cell]| {
        let change = Change::of(&row[columns.change].text)?;
        let named = columns.document.map(|at| row[at].text.as_str());
        let named = named.or(amended.map(|(_, amended)| amended));
        let mut cited = sections(&row[columns.cited].text, named.unwrap_or_default());
        // A document that lists its own changes has made them, and its paragraph 4 is the new one.
        let is_made = !is_amendment && change != Change::Suspends;
        cited.retain(|cited| !(is_made && is_own(document, cited)));
        let voids = !matches!(change, Change::Adds | Change::Keeps);
        (voids && !is_history && !cited.is_empty()).then_some(Surrounding {
            bearing: Bearing::Voids,
            target: Target::Cited(cited),
            sure: change != Change::Alters,
        })
    };
    let found = table.rows.iter().map(|row| Extracted {
        surroundings: Vec::from_iter(surrounding(row)),
        has_cue: !is_history && Change::of(&row[columns.change].text).is_none(),
        ..Extracted::default()
    });
    Some(found.collect())
}

/// The sections in a cell, which need not call them so.
fn sections(cell: &str, document: &str) -> Vec<Citation> {
    let mut cited = citation::sections(&format!("section {cell}"));
    if cited.is_empty() {
        cited = citation::sections(cell);
    }
    for each in &mut cited {
        if let Citation::Section(_, named) = each
            && named.is_empty()
        {
            *named = document.into();
        }
    }
    cited
}

fn is_own(document: &Document, cited: &Citation) -> bool {
    let Citation::Section(parts, named) = cited else {
        return false;
    };
    let mut numbers = document.units.iter().flat_map(|unit| &unit.section);
    named.is_empty() && numbers.any(|number| section_parts(number).starts_with(parts))
}
