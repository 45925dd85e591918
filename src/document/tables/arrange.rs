//! Telling a grid of short cells from a table that only lays out sentences, and from its titles and legends.

use super::ColumnName;
use super::parts::{Part, distinct, is_mark, joined};
use super::prose::{self, is_statement};
use crate::document::fields;
use crate::document::text::Text;
use crate::lexicon::list;

fn filled(row: &[Text]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

pub fn arrange(rows: Vec<Vec<Text>>) -> Vec<Part> {
    stacked(rows).into_iter().flat_map(arrange_one).collect()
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
    } else if let Some(prose) = prose::arrange(rows) {
        parts.extend(prose);
    } else {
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
