//! CSV files, with any usual separator.

use super::{MOST_CELLS, flag_error, too_large};
use crate::document::Caveat;
use crate::document::block::{Block, Origins, Reading, Refusal};
use crate::document::outline::has_modal;
use crate::document::readers::package::damaged;
use crate::document::text::Text;

pub fn read(source: &str) -> Result<Reading, Refusal> {
    // Excel's hint at the separator is no row.
    let hint = source
        .strip_prefix("sep=")
        .and_then(|rest| rest.bytes().next());
    let records = |separator: u8| {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(source.as_bytes());
        reader.into_records().skip(usize::from(hint.is_some()))
    };
    let evenness =
        |separator: &u8| evenness(&Vec::from_iter(records(*separator).take(200).flatten()));
    let best = b",|;\t"
        .iter()
        .max_by_key(|separator| evenness(separator))
        .filter(|separator| evenness(separator) > 0);
    let (mut rows, mut widest) = (Vec::new(), 0);
    let starts: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
    let separator = hint.or(best.copied()).unwrap_or(0x1f);
    // The open quote can hide the separator too.
    let guessed = [separator, b',', b';', b'\t'];
    if let Some(line) = guessed[..if separator == 0x1f { 4 } else { 1 }]
        .iter()
        .find_map(|separator| unclosed_quote(source, *separator))
    {
        return Err(format!(
            "the quote that opens in line {line} is never closed; close it"
        ));
    }
    let mut reading = Reading {
        origins: Origins::Lines,
        ..Reading::default()
    };
    let mut above = csv::StringRecord::new();
    for record in records(separator) {
        let record = record.map_err(damaged)?;
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let start = source.len() - source[start..].trim_start_matches(['\r', '\n']).len();
        let line = starts.partition_point(|&end| end < start) + 1;
        let unquoted = |cell: &str| {
            Text::new(
                cell.trim()
                    .strip_prefix('"')
                    .and_then(|inner| inner.strip_suffix('"'))
                    .filter(|inner| !inner.contains('"'))
                    .unwrap_or(cell),
                line,
            )
        };
        // The CSV reader skips a blank line, which may part two tables.
        if source[..start].trim_end_matches([' ', '\r', '\n']).len() + 2 < start
            || source[..start].ends_with("\n\n")
        {
            rows.push(Vec::new());
        }
        let mut row: Vec<Text> = record.iter().map(unquoted).collect();
        row.iter_mut()
            .for_each(|cell| flag_error(cell, &mut reading));
        if is_shifted(&record, &above) {
            reading.warn(&format!(
                "line {line} has a cell too many; put quotes around any that holds a comma"
            ));
            row.iter_mut()
                .for_each(|cell| cell.flag_from(0, Caveat::Unreadable));
        } else {
            above.clone_from(&record);
        }
        rows.push(row);
        widest = widest.max(record.len());
        if rows.len() * widest > MOST_CELLS {
            return Err(too_large());
        }
    }
    reading.blocks.push(Block::Table(rows));
    Ok(reading)
}

/// The right separator gives most rows the same width, and splits no sentence at its commas.
fn evenness(rows: &[csv::StringRecord]) -> usize {
    let widths: Vec<usize> = rows.iter().map(csv::StringRecord::len).collect();
    let in_prose = rows.iter().any(|row| {
        row.iter()
            .zip(row.iter().skip(1))
            .any(|(cell, next)| has_modal(cell) && !cell.ends_with('.') && next.starts_with(' '))
    });
    let alike = widths
        .iter()
        .filter(|&&width| width > 1)
        .map(|width| widths.iter().filter(|other| *other == width).count())
        .max()
        .unwrap_or(0);
    if in_prose || alike * 2 < widths.len().min(12) {
        0
    } else {
        alike
    }
}

/// "View, print charts" without quotes puts each answer after it under the wrong name.
fn is_shifted(record: &csv::StringRecord, above: &csv::StringRecord) -> bool {
    let is_spaced = |cell: &str| cell.starts_with(' ') && !cell.trim().is_empty();
    (3..record.len()).contains(&above.len())
        && record.iter().take(above.len() - 1).any(is_spaced)
        && !above.iter().any(is_spaced)
}

/// The CSV reader lets a quote that is never closed swallow the rows after it. This gives the line of such a quote.
fn unclosed_quote(source: &str, separator: u8) -> Option<usize> {
    let bytes = source.as_bytes();
    let ends_cell = |at: usize| {
        bytes
            .get(at)
            .is_none_or(|byte| [separator, b'\r', b'\n'].contains(byte))
    };
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at] == b'"' && (at == 0 || ends_cell(at - 1)) {
            let opening = at;
            at += 1;
            while at < bytes.len() && (bytes[at] != b'"' || bytes.get(at + 1) == Some(&b'"')) {
                at += if bytes[at] == b'"' { 2 } else { 1 };
            }
            // The quote that seems to close it, lines later, may be the one that opens another cell.
            if at >= bytes.len() || !ends_cell(at + 1) && bytes[opening..at].contains(&b'\n') {
                return Some(crate::xml::line_at(source, opening));
            }
        }
        at += 1;
    }
    None
}
