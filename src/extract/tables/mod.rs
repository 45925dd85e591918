//! Permission tables, in any orientation, and glossaries laid out as tables.
//!
//! Every cell is a label, an answer or a limit, and a cell that is not understood limits or holds its row.

mod cell;
mod deeds;
mod layout;
mod legend;
mod limits;
mod place;
mod rules;
#[cfg(test)]
mod tests;
mod uncertainty;

use std::collections::HashMap;

pub use legend::is_legend;

use super::{Extracted, definitions};
use crate::document::{ColumnName, Document, Table, UnitKind};
use crate::lexicon::list;
use legend::Legend;

/// Adds what each table row says to what was found in the units of a document.
pub fn read_into(document: &Document, found: &mut [Extracted]) {
    for (unit, mut row) in read(document) {
        row.definitions.append(&mut found[unit].definitions);
        found[unit] = row;
    }
}

/// What each table row says, by its unit.
fn read(document: &Document) -> HashMap<usize, Extracted> {
    let rows = document
        .units
        .iter()
        .enumerate()
        .filter_map(|(unit, each)| match &each.kind {
            UnitKind::Row(row) => Some((unit, each.parent?, &*row.table)),
            _ => None,
        });
    let rows: Vec<(usize, usize, &Table)> = rows.collect();
    if rows.is_empty() {
        return HashMap::new();
    }
    let general = legend::general_entries(document);
    let of_table = |rows: &[(usize, usize, &Table)]| {
        let ((_, header, table), (last, ..)) = (rows[0], rows[rows.len() - 1]);
        let found = if is_glossary(document, header, table) {
            table
                .rows
                .iter()
                .map(|row| Extracted {
                    definitions: definitions::meaning(&row[0].text, &row[1].text),
                    ..Extracted::default()
                })
                .collect()
        } else {
            rules::read(table, &Legend::of(document, header, last + 1, &general))
        };
        rows.iter()
            .map(|(unit, ..)| *unit)
            .zip(found)
            .collect::<Vec<_>>()
    };
    rows.chunk_by(|a, b| a.1 == b.1)
        .flat_map(of_table)
        .collect()
}

fn is_glossary(document: &Document, header: usize, table: &Table) -> bool {
    table.header.len() == 2
        && (ColumnName::of(&table.header[0].text) == Some(ColumnName::Term)
            || document.is_under(header, list("glossary-headings")))
}
