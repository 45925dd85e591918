//! Permission tables, in any orientation, and glossaries laid out as tables.
//!
//! Every cell is a label, an answer or a limit, and a cell that is not understood limits or holds its row.

mod caption;
mod cell;
mod changes;
mod deeds;
mod key;
mod layout;
mod legend;
mod limits;
mod place;
mod rules;
mod settings;
#[cfg(test)]
mod tests;
mod uncertainty;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

pub use legend::is_legend;

use super::{Bearing, Extracted, Target, definitions};
use crate::document::{ColumnName, Document, Table, UnitKind};
use crate::lexicon::{self, list};
use key::Key;
use legend::Legend;

/// Adds what each table row says to what was found in the units of a document. Returns the units that only explain a table.
pub fn read_into(document: &Document, found: &mut [Extracted]) -> Vec<usize> {
    if !document.units.iter().any(|unit| unit.is_tabular()) {
        return Vec::new();
    }
    let key = Key::of(document);
    settings::confine(document, &key, found);
    for (unit, mut row) in read(document, &key) {
        row.definitions.append(&mut found[unit].definitions);
        found[unit] = row;
    }
    keep_notes_to_their_cells(document, found);
    set_aside_what_refers_to_tables(document, found)
}

/// An entry of a key states no rule. Neither a rule that is "subject to the table above", nor a sentence that names what
/// a table's edges show, limits that table.
fn set_aside_what_refers_to_tables(document: &Document, found: &mut [Extracted]) -> Vec<usize> {
    static YIELDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?i)\b(?:subject to|according to|in accordance with) [^,;.]*\b(?:tables?|matrix)\b",
        )
        .expect("the pattern is valid")
    });
    let (mut marks, mut labels) = (HashSet::new(), HashSet::new());
    for unit in document.units.iter().filter(|unit| unit.is_tabular()) {
        for cell in unit.text.split('|').map(|cell| cell.trim().to_lowercase()) {
            if cell.chars().count() > 3 {
                labels.insert(cell);
            } else if unit.kind != UnitKind::TableHeader {
                marks.insert(cell);
            }
        }
    }
    let mut explaining = Vec::new();
    for (at, (unit, found)) in document.units.iter().zip(found).enumerate() {
        if marks.is_empty() || unit.is_tabular() {
            continue;
        } else if legend::explains(document, unit, &marks) {
            *found = Extracted::default();
            explaining.push(at);
        } else if key::explains_label(document, unit, &labels) {
            found.statements.clear();
        } else if legend::names_axes(unit) {
            found.surroundings.clear();
            explaining.push(at);
        } else if !found.statements.is_empty() && YIELDS.is_match(&unit.text) {
            found.surroundings.retain(|each| {
                !matches!(
                    (&each.bearing, &each.target),
                    (Bearing::Limits(_), Target::Named(_))
                )
            });
        }
    }
    explaining
}

/// "Applies only to their own teams" limits the cells that cite it, and not the whole document.
fn keep_notes_to_their_cells(document: &Document, found: &mut [Extracted]) {
    let tabular = document.units.iter().filter(|unit| unit.is_tabular());
    let notes: HashSet<&usize> = tabular.flat_map(|unit| &unit.notes).collect();
    for &note in notes {
        if !list("own-document").occurs_in(&lexicon::words(&document.units[note].text)) {
            found[note].surroundings.retain(|each| {
                each.target != Target::Document || !matches!(each.bearing, Bearing::Limits(_))
            });
        }
    }
}

/// What each table row says, by its unit.
fn read(document: &Document, key: &Key) -> HashMap<usize, Extracted> {
    let rows = document
        .units
        .iter()
        .enumerate()
        .filter_map(|(unit, each)| match &each.kind {
            UnitKind::Row(row) => Some((unit, each.parent?, &*row.table)),
            _ => None,
        });
    let rows: Vec<(usize, usize, &Table)> = rows.collect();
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
        } else if let Some(changes) = changes::read(document, header, table) {
            changes
        } else if is_key(document, header, table) {
            vec![Extracted::default(); table.rows.len()]
        } else {
            rules::read(table, &Legend::of(document, header, last + 1, key))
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

/// "N | Not permitted" explains a mark, and forbids nothing.
fn is_key(document: &Document, header: usize, table: &Table) -> bool {
    let mut headings = document.headings(header).map(|at| &document.units[at]);
    let is_named = key::is_key_header(&document.units[header])
        || headings.next().is_some_and(key::is_key_heading);
    let is_mark = |text: &str| text.chars().count() <= 2 || cell::mark(text).is_some();
    is_named && table.header.len() == 2 && table.rows.iter().all(|row| is_mark(&row[0].text))
}
