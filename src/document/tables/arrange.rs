//! Telling a grid of short cells from a table that only lays out sentences, and from its titles and legends.

use super::parts::{Part, distinct, is_mark, joined};
use super::prose::{self, is_statement};
use super::{Change, Changes, ColumnName};
use crate::document::text::Text;
use crate::document::{Caveat, fields};
use crate::lexicon::list;

fn filled(row: &[Text]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

pub fn arrange(rows: Vec<Vec<Text>>) -> Vec<Part> {
    let tables = side_by_side(rows).into_iter().flat_map(stacked);
    tables.flat_map(arrange_one).collect()
}

/// Moves the rows of a table that has no header of its own to the table before it, and says whether it did.
pub fn continue_table(rows: &mut Vec<Vec<Text>>, more: &mut Vec<Vec<Text>>) -> bool {
    let continues = rows.last().map(Vec::len) == more.first().map(Vec::len) && lacks_header(more);
    if continues {
        rows.append(more);
    }
    continues
}

/// Whether the first row has answers, as "View charts | Yes | No" may and "Question | Yes | No" does not.
fn lacks_header(rows: &[Vec<Text>]) -> bool {
    let [first, body @ ..] = rows else {
        return false;
    };
    let [label, cells @ ..] = &first[..] else {
        return false;
    };
    let mut answers = cells.iter().filter(|cell| !cell.is_empty());
    let is_answer = |cell: &Text| {
        let meaning = list("cells").value(&cell.as_str().to_lowercase());
        cell.as_str().chars().count() <= 3 && matches!(meaning, Some("permit" | "deny"))
    };
    let recurs = |cell: &Text| {
        body.iter()
            .flatten()
            .any(|other| other.as_str() == cell.as_str())
    };
    !label.is_empty()
        && ColumnName::of(label.as_str()).is_none()
        && answers.clone().all(is_answer)
        && answers.any(|cell| cells.len() == 1 || body.is_empty() || recurs(cell))
}

/// A sheet may have its legend, or another table, beyond a blank column.
fn side_by_side(mut rows: Vec<Vec<Text>>) -> Vec<Vec<Vec<Text>>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let top = |column: usize| {
        let mut cells = rows.iter().filter_map(|row| row.get(column));
        cells.find(|cell| !cell.is_empty()).map(Text::as_str)
    };
    let opens_table = |name: &str| {
        list("legend-headings").has(&name.trim_end_matches(':').to_lowercase())
            || name.contains(" = ")
            || ["code", "symbol"].contains(&name.to_lowercase().as_str())
            || ColumnName::exactly(name) == Some(ColumnName::Role)
                && (0..width).find_map(top) == Some(name)
    };
    let first = (0..width)
        .find(|&column| top(column).is_some())
        .unwrap_or(0);
    let is_start =
        |&column: &usize| top(column - 1).is_none() && top(column).is_some_and(opens_table);
    let starts: Vec<usize> = (first + 2..width).filter(is_start).collect();
    let mut tables = Vec::new();
    for start in starts.into_iter().rev() {
        let right = rows
            .iter_mut()
            .map(|row| row.split_off(start.min(row.len())));
        tables.push(right.collect());
    }
    tables.push(rows);
    tables.reverse();
    tables
}

/// A sheet may hold several tables, one below another. No row may be read under the header of another.
fn stacked(rows: Vec<Vec<Text>>) -> Vec<Vec<Vec<Text>>> {
    let (mut tables, mut rows_so_far) = (Vec::new(), Vec::<Vec<Text>>::new());
    // Of the table so far: its header, and how many full rows it has.
    let (mut header, mut full, mut has_marks, mut after_gap) =
        (Vec::<Text>::new(), 0, false, false);
    for row in rows {
        if filled(&row) == 0 {
            after_gap = true;
            continue;
        }
        let is_full = distinct(&row).len() > 1;
        if is_full && full > 1 && is_new_header(&row, &header, after_gap && has_marks) {
            let titles = rows_so_far
                .iter()
                .rev()
                .take_while(|row| distinct(row).len() == 1)
                .count();
            let titles = rows_so_far.split_off(rows_so_far.len() - titles);
            tables.push(std::mem::replace(&mut rows_so_far, titles));
            (full, has_marks) = (0, false);
        }
        if is_full {
            if full == 0 {
                header.clone_from(&row);
            }
            full += 1;
            has_marks |= row.iter().any(is_mark);
            after_gap = false;
        }
        rows_so_far.push(row);
    }
    tables.push(rows_so_far);
    tables
}

fn is_new_header(row: &[Text], header: &[Text], is_set_apart: bool) -> bool {
    let names = |row: &[Text]| {
        row.iter()
            .map(|cell| cell.as_str().to_owned())
            .collect::<Vec<_>>()
    };
    let corner = row[0].as_str();
    let is_corner = matches!(
        ColumnName::exactly(corner),
        Some(ColumnName::Role | ColumnName::Action | ColumnName::Permitted)
    ) && !["staff", "personnel"].contains(&corner.to_lowercase().as_str());
    let holds_answers = |cell: &Text| is_mark(cell) || is_statement(cell);
    let only_acts = || {
        row[1..]
            .iter()
            .any(|cell| list("table-actions").has(&cell.as_str().to_lowercase()))
    };
    let is_short_answer = |cell: &Text| {
        (1..=4).contains(&cell.as_str().len()) && !cell.as_str().contains(char::is_lowercase)
            || list("table-limits")
                .prefix_of(&crate::lexicon::words(cell.as_str()))
                .is_some()
    };
    let repeats_corner = !corner.is_empty() && corner == header[0].as_str();
    names(row) != names(header)
        && !row.iter().any(holds_answers)
        && (repeats_corner
            || is_corner && (is_set_apart || !only_acts() && !corner.ends_with('s'))
            || is_set_apart && !only_acts() && !row.iter().any(is_short_answer))
}

/// The rows at one width, without the columns that are blank throughout.
fn trimmed(mut rows: Vec<Vec<Text>>) -> Vec<Vec<Text>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter_mut()
        .for_each(|row| row.resize(width, Text::default()));
    let is_used: Vec<bool> = (0..width)
        .map(|column| rows.iter().any(|row| !row[column].is_empty()))
        .collect();
    for row in &mut rows {
        let origin = row
            .iter()
            .find_map(Text::origins)
            .map_or(0, |(first, _)| first);
        let mut used = is_used.iter();
        row.retain(|_| used.next() == Some(&true));
        // A blank label repeats the one above it, and one that was struck out must not.
        for cell in row
            .iter_mut()
            .filter(|cell| cell.is_empty() && cell.has_omission())
        {
            cell.push("—", origin, false);
        }
    }
    rows
}

fn spans_table(row: &[Text]) -> bool {
    let mut texts = row.iter().map(Text::as_str).filter(|cell| !cell.is_empty());
    let first = texts.next();
    texts.all(|cell| Some(cell) == first) && (row.len() != 2 || !row[0].is_empty())
}

fn is_title(row: &[Text]) -> bool {
    // An exporter's "Generated:, 3 May" above the header is no header either. Names over groups of columns are one.
    let names_groups =
        row[0].is_empty() || ColumnName::exactly(row[0].as_str()) == Some(ColumnName::Role);
    let is_sparse = filled(row) * 2 <= row.len() && !names_groups || row[0].as_str().ends_with(':');
    spans_table(row) || row.len() > 2 && is_sparse
}

fn arrange_one(rows: Vec<Vec<Text>>) -> Vec<Part> {
    let rows = trimmed(rows);
    let (titles, rows) = rows.split_at(rows.iter().take_while(|row| is_title(row)).count());
    let line = |row: &Vec<Text>| Part::Paragraph(joined(distinct(row), " "));
    let mut parts: Vec<Part> = titles.iter().map(line).collect();
    let Some((header, body)) = rows.split_first() else {
        return parts;
    };
    if let Some(fields) = fields::control_table(rows) {
        parts.extend(fields.into_iter().map(Part::Field));
    } else if let Some(changes) = list_of_changes(header, body) {
        parts.extend(changes);
    } else if let Some(prose) = prose::arrange(rows) {
        parts.extend(prose);
    } else {
        let mut unnamed = vec![Text::default(); header.len()];
        unnamed[0] = Text::new("—", header[0].origins().map_or(0, |(first, _)| first));
        let (header, body) = if lacks_header(rows) {
            (&unnamed, rows)
        } else {
            (header, body)
        };
        parts.push(Part::Header(header.clone()));
        let is_header = |row: &[Text]| {
            row.iter()
                .map(Text::as_str)
                .eq(header.iter().map(Text::as_str))
        };
        let remarks = body.iter().rev().take_while(|row| is_remark(row)).count();
        let (body, remarks) = body.split_at(body.len() - remarks);
        parts.extend(
            body.iter()
                .filter(|row| !is_header(row))
                .flat_map(|row| grid_row(row)),
        );
        parts.extend(remarks.iter().map(line));
    }
    parts
}

/// The rows of a table of changes, and then the wording that they quote.
fn list_of_changes(header: &[Text], body: &[Vec<Text>]) -> Option<Vec<Part>> {
    fn texts(row: &[Text]) -> Vec<&str> {
        row.iter().map(Text::as_str).collect()
    }
    let columns = Changes::of(&texts(header), body.iter().map(|row| texts(row)))?;
    let mut parts = vec![Part::Header(header.into())];
    parts.extend(body.iter().cloned().map(Part::Row));
    for row in body {
        let change = Change::of(row[columns.change].as_str());
        let adds = matches!(
            change,
            Some(Change::Replaces | Change::Alters | Change::Adds)
        );
        for (name, cell) in header
            .iter()
            .zip(row)
            .filter(|(_, cell)| is_statement(cell))
        {
            let mut wording = cell.clone();
            if !adds || list("past-wording").occurs_in(&crate::lexicon::words(name.as_str())) {
                wording.flag_from(0, Caveat::Struck);
            }
            parts.push(Part::Paragraph(wording));
        }
    }
    Some(parts)
}

/// A legend or a note in the last rows of a sheet.
fn is_remark(row: &[Text]) -> bool {
    let text = joined(distinct(row), " ");
    let words = text.as_str();
    let is_key = list("legend-headings").has(&words.to_lowercase());
    words.contains(" = ")
        || spans_table(row) && (words.contains([':', '=']) || words.ends_with('.') || is_key)
}

/// A row across the table may be a band, a sentence, or a band with a sentence after it.
fn grid_row(row: &[Text]) -> Vec<Part> {
    let text = joined(distinct(row), " ");
    if !spans_table(row) || !is_statement(&text) && !text.as_str().contains(" Note:") {
        return vec![Part::Row(row.into())];
    }
    let emphasised = text
        .first_emphasis()
        .filter(|range| range.start == 0 && range.end < text.as_str().len());
    let end = text
        .as_str()
        .find(" Note:")
        .or(emphasised.map(|range| range.end));
    let band = end.map(|end| Part::Row(vec![text.slice(0..end); row.len()]));
    band.into_iter()
        .chain([Part::Paragraph(text.rest(end.unwrap_or(0)))])
        .collect()
}
