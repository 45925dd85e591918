//! CSV files and workbooks, as tables.

pub mod csv;
mod numbers;
pub mod ods;
pub mod xlsx;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::document::block::{Block, Reading, Refusal};
use crate::document::text::Text;
use crate::document::{Caveat, notes};

const MOST_CELLS: usize = 5_000_000;

fn too_large() -> Refusal {
    format!("a sheet spans more than {MOST_CELLS} cells; clear the unused rows and columns")
}

/// A row and a column, from 0.
type Place = (usize, usize);

/// "B3"
fn place(reference: &str) -> Option<Place> {
    let (letters, digits) =
        reference.split_at(reference.find(|letter: char| letter.is_ascii_digit())?);
    let digit = |letter: char| letter.to_digit(36)?.checked_sub(9);
    let column = letters.chars().try_fold(0usize, |column, letter| {
        column.checked_mul(26)?.checked_add(digit(letter)? as usize)
    })?;
    Some((
        digits.parse::<u32>().ok()?.checked_sub(1)? as usize,
        column.checked_sub(1)?,
    ))
}

/// One sheet of a workbook in either format.
#[derive(Default)]
struct Sheet {
    name: String,
    cells: BTreeMap<Place, Text>,
    /// The first and the last place of each.
    merged: Vec<(Place, Place)>,
    hidden_rows: Vec<RangeInclusive<usize>>,
    hidden_columns: Vec<RangeInclusive<usize>>,
    comments: Vec<(Place, String)>,
    /// The paragraphs of its text boxes.
    boxes: Vec<String>,
}

impl Sheet {
    /// A formula that was saved without its value may say anything.
    fn uncalculated(&mut self, place: Place, reading: &mut Reading) {
        reading
            .warn("it has formulas without a value; open it, let it calculate and save it again");
        let mut text = Text::new("?", place.0 + 1);
        text.flag_from(0, Caveat::Unreadable);
        self.cells.insert(place, text);
    }

    /// Formulas are not evaluated, so every cell in the ranges of a conditional format that strikes text out is in doubt.
    fn may_strike(&mut self, ranges: &str, reading: &mut Reading) {
        for range in ranges.replace('$', "").split_whitespace() {
            let (first, last) = range.split_once(':').unwrap_or((range, range));
            let whole = ((0, 0), (usize::MAX, usize::MAX));
            let (first, last) = place(first).zip(place(last)).unwrap_or(whole);
            let columns = first.1.min(last.1)..=last.1.max(first.1);
            for ((_, column), text) in self.cells.range_mut(first.min(last)..=last.max(first)) {
                if columns.contains(column) {
                    flag_maybe_struck(text, reading);
                }
            }
        }
    }

    fn add_to(mut self, reading: &mut Reading) -> Result<(), Refusal> {
        self.cells
            .retain(|_, text| !text.is_empty() || text.has_omission());
        self.cells
            .values_mut()
            .for_each(|cell| flag_error(cell, reading));
        let mut after = Vec::new();
        for (place, comment) in std::mem::take(&mut self.comments) {
            let (label, text) = (
                format!("{}-{}-{}", reading.blocks.len(), place.0, place.1),
                Text::new(&comment, place.0 + 1),
            );
            match self.cells.get_mut(&place).filter(|cell| !cell.is_empty()) {
                Some(cell) => {
                    cell.push(&notes::mark(&label), place.0 + 1, false);
                    after.push(Block::Note { label, text });
                }
                None => after.push(Block::comment(text)),
            }
        }
        let height = self.cells.keys().map(|(row, _)| row + 1).max().unwrap_or(0);
        let width = self
            .cells
            .keys()
            .map(|(_, column)| column + 1)
            .max()
            .unwrap_or(0);
        if height.saturating_mul(width) > MOST_CELLS {
            return Err(too_large());
        }
        let mut rows = vec![vec![Text::default(); width]; height];
        for ((row, column), text) in self.cells {
            rows[row][column] = text;
        }
        for ((top, left), (bottom, right)) in self
            .merged
            .into_iter()
            .filter(|((top, left), _)| *top < height && *left < width)
        {
            let text = rows[top][left].clone();
            for row in rows.iter_mut().take(bottom + 1).skip(top) {
                row.iter_mut()
                    .take(right + 1)
                    .skip(left)
                    .for_each(|cell| cell.clone_from(&text));
            }
        }
        let hides = |ranges: &[RangeInclusive<usize>], at: usize| {
            ranges.iter().any(|range| range.contains(&at))
        };
        for (at, row) in rows.iter_mut().enumerate() {
            let is_hidden = hides(&self.hidden_rows, at);
            for (_, cell) in row.iter_mut().enumerate().filter(|(column, cell)| {
                !cell.is_empty() && (is_hidden || hides(&self.hidden_columns, *column))
            }) {
                reading.warn("it has hidden rows or columns; their permits are held, and their prohibitions apply");
                cell.flag_from(0, Caveat::Hidden);
            }
        }
        if height > 0 || !self.boxes.is_empty() {
            reading
                .blocks
                .push(Block::Heading(1, Text::new(&self.name, 1)));
            reading.blocks.push(Block::Table(rows));
            reading.blocks.extend(
                self.boxes
                    .iter()
                    .map(|words| Block::Paragraph(Text::new(words, 1))),
            );
            reading.blocks.extend(after);
        }
        Ok(())
    }
}

fn flag_maybe_struck(cell: &mut Text, reading: &mut Reading) {
    if cell.caveat().is_none() {
        reading.warn("a conditional format may strike out cells; their permits are held, and their prohibitions apply");
        cell.flag_from(0, Caveat::MaybeStruck);
    }
}

/// "#REF!" and a formula that was never calculated may stand for anything.
fn flag_error(cell: &mut Text, reading: &mut Reading) {
    let text = cell.as_str();
    let is_error = text.starts_with('#')
        && (text.ends_with(['!', '?']) || text == "#N/A")
        && !text.contains(char::is_lowercase);
    if is_error || text.starts_with('=') && text.ends_with(')') {
        reading.warn("it has cells that show an error or a formula; put their values in");
        cell.flag_from(0, Caveat::Unreadable);
    }
}

fn warn_of_hidden_sheet(name: &str, reading: &mut Reading) {
    reading.warn(&format!("the hidden sheet {name:?} was left out"));
}
