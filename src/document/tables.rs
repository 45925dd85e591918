//! Telling a grid of short cells from a table that only lays out sentences.

use std::sync::Arc;

use super::Row;
use super::outline::has_modal;
use super::text::Text;
use crate::lexicon::{self, list};

pub enum Part {
    Paragraph(Text),
    Field(Text),
    Header(Text),
    Row(Text, Row),
    /// Cells beside a statement, such as its owner.
    Aside(Text),
}

pub fn arrange(mut rows: Vec<Vec<Text>>) -> Vec<Part> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    rows.iter_mut()
        .for_each(|row| row.resize(width, Text::default()));
    let used: Vec<usize> = (0..width)
        .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
        .collect();
    let rows: Vec<Vec<Text>> = rows
        .into_iter()
        .map(|row| used.iter().map(|&column| row[column].clone()).collect())
        .collect();

    let spans_table = |row: &[Text]| {
        let filled: Vec<&str> = row
            .iter()
            .map(Text::as_str)
            .filter(|cell| !cell.is_empty())
            .collect();
        filled.iter().all(|cell| *cell == filled[0])
            && (used.len() != 2 || row[1].is_empty() || filled.len() == 2)
    };
    // An exporter's "Generated:, 3 May" above the header is no header either.
    let is_sparse = |row: &[Text]| {
        row.iter().filter(|cell| !cell.is_empty()).count() * 2 <= used.len()
            || row[0].as_str().ends_with(':')
    };
    let titles = rows
        .iter()
        .take_while(|row| spans_table(row) || used.len() > 2 && is_sparse(row))
        .count();
    let mut parts: Vec<Part> = rows[..titles]
        .iter()
        .map(|row| Part::Paragraph(joined(distinct(row), " ")))
        .collect();
    let Some((header, body)) = rows[titles..].split_first() else {
        return parts;
    };

    if let Some(fields) = super::fields::control_table(&rows[titles..]) {
        parts.extend(fields.into_iter().map(Part::Field));
        return parts;
    }
    let statements_in = |column: usize| {
        rows[titles..]
            .iter()
            .filter(|row| is_statement(&row[column]))
            .count()
    };
    if (0..used.len()).any(|column| statements_in(column) * 2 >= body.len().max(1)) {
        let named = !header.iter().any(is_statement);
        parts.extend(named.then(|| Part::Header(joined(header, " | "))));
        parts.extend(
            rows[titles + usize::from(named)..]
                .iter()
                .flat_map(|row| statements(row, named.then_some(header))),
        );
        return parts;
    }
    let names: Arc<[String]> = header.iter().map(|cell| cell.as_str().to_owned()).collect();
    parts.push(Part::Header(joined(header, " | ")));
    for row in body {
        let cells: Vec<String> = row.iter().map(|cell| cell.as_str().to_owned()).collect();
        if spans_table(row) && row.iter().any(is_statement) {
            parts.push(Part::Paragraph(joined(distinct(row), " ")));
        } else if cells[..] != names[..] {
            parts.push(Part::Row(
                joined(row, " | "),
                Row {
                    header: Arc::clone(&names),
                    cells,
                },
            ));
        }
    }
    parts
}

fn is_statement(cell: &Text) -> bool {
    let words = lexicon::words(cell.as_str());
    let opens_with_modal = words.first().is_some_and(|first| list("modals").has(first));
    words.len() >= 4 && has_modal(cell.as_str()) && !opens_with_modal
        || words.len() >= 12 && cell.as_str().ends_with('.')
}

/// A row's sentences. A column that limits them, such as "Condition" or "Status", goes with each in brackets.
fn statements(row: &[Text], header: Option<&[Text]>) -> Vec<Part> {
    let name = |column: usize| header.map_or("", |header| header[column].as_str());
    let limits =
        |column: usize| list("qualifier-columns").has(&lexicon::words(name(column)).join(" "));
    let is_prose = |column: &usize| {
        !limits(*column)
            && (is_statement(&row[*column])
                || lexicon::words(row[*column].as_str()).len() > 2
                    && row[*column].as_str().ends_with('.'))
    };
    let (prose, others): (Vec<usize>, Vec<usize>) = (0..row.len())
        .filter(|&column| !row[column].is_empty())
        .partition(is_prose);
    let number = others.first().copied().filter(|&column| {
        column == 0
            && row[0]
                .as_str()
                .chars()
                .all(|letter| letter.is_ascii_digit() || letter == '.')
    });
    let mut parts = Vec::new();
    for &column in &prose {
        let (mut text, cell) = (Text::default(), &row[column]);
        let (first, last) = cell.origins().unwrap_or_default();
        if let Some(number) = number {
            text.push(
                &format!("{}. ", row[number].as_str().trim_end_matches('.')),
                first,
                false,
            );
        }
        let limiting = others.iter().filter(|&&other| {
            limits(other) && !list("unrestricted-cells").has(&row[other].as_str().to_lowercase())
        });
        let brackets: String = limiting
            .map(|&other| {
                format!(
                    " ({}: {})",
                    name(other),
                    row[other].as_str().trim_end_matches('.')
                )
            })
            .collect();
        if brackets.is_empty() {
            text.append(cell);
        }
        for range in super::sentences::split(cell.as_str())
            .into_iter()
            .filter(|_| !brackets.is_empty())
        {
            text.append(&cell.slice(
                range.start..range.start + cell.as_str()[range].trim_end_matches('.').len(),
            ));
            text.push(&format!("{brackets}. "), last, false);
        }
        parts.push(Part::Paragraph(text));
    }
    let aside: Vec<&Text> = others
        .iter()
        .filter(|&&column| Some(column) != number)
        .map(|&column| &row[column])
        .collect();
    parts.extend((!aside.is_empty()).then(|| Part::Aside(joined(aside, " | "))));
    parts
}

/// A merged cell repeats its text in every column that it spans.
pub fn distinct(row: &[Text]) -> Vec<&Text> {
    let mut cells: Vec<&Text> = row.iter().filter(|cell| !cell.is_empty()).collect();
    cells.dedup_by(|a, b| a.as_str() == b.as_str());
    cells
}

pub fn joined<'a>(cells: impl IntoIterator<Item = &'a Text>, separator: &str) -> Text {
    let cells: Vec<&Text> = cells.into_iter().collect();
    let (mut text, mut origin) = (
        Text::default(),
        cells
            .iter()
            .find_map(|cell| cell.origins())
            .map_or(0, |(first, _)| first),
    );
    for (index, cell) in cells.iter().enumerate() {
        text.push(if index == 0 { "" } else { separator }, origin, false);
        text.append(cell);
        origin = cell.origins().map_or(origin, |(_, last)| last);
    }
    text
}
