//! CSV files and workbooks, as tables.

use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, Sheets};

use super::package::damaged;
use crate::document::block::{Block, Origins, Reading, Refusal};
use crate::document::outline::has_modal;
use crate::document::text::Text;

const MOST_CELLS: u64 = 5_000_000;

fn too_large() -> Refusal {
    format!("a sheet spans more than {MOST_CELLS} cells; clear the unused rows and columns")
}

pub fn read_csv(source: &str) -> Result<Reading, Refusal> {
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
    // The right separator gives most rows the same width, and splits no sentence at its commas.
    let evenness = |separator: &u8| {
        let rows: Vec<csv::StringRecord> = records(*separator).take(200).flatten().collect();
        let widths: Vec<usize> = rows.iter().map(csv::StringRecord::len).collect();
        let in_prose = rows.iter().any(|row| {
            row.iter().zip(row.iter().skip(1)).any(|(cell, next)| {
                has_modal(cell) && !cell.ends_with('.') && next.starts_with(' ')
            })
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
    };
    let best = b",|;\t"
        .iter()
        .max_by_key(|separator| evenness(separator))
        .filter(|separator| evenness(separator) > 0);
    let (mut rows, mut widest) = (Vec::new(), 0);
    let starts: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
    for record in records(hint.or(best.copied()).unwrap_or(0x1f)) {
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
        rows.push(record.iter().map(unquoted).collect());
        widest = widest.max(record.len());
        if (rows.len() * widest) as u64 > MOST_CELLS {
            return Err(too_large());
        }
    }
    Ok(Reading {
        blocks: vec![Block::Table(rows)],
        origins: Origins::Lines,
        ..Reading::default()
    })
}

pub fn read_workbook(bytes: &[u8]) -> Result<Reading, Refusal> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut reading = Reading {
        origins: Origins::Lines,
        ..Reading::default()
    };
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible {
            reading.warn(&format!("the hidden sheet {:?} was left out", sheet.name));
            continue;
        }
        let merged = match &mut book {
            Sheets::Xlsx(book) => {
                // A range is dense, so one stray cell far away would fill the memory.
                let (mut cells, mut corner) = (
                    book.worksheet_cells_reader(&sheet.name).map_err(damaged)?,
                    (0, 0),
                );
                while let Some(cell) = cells.next_cell().map_err(damaged)? {
                    if *cell.get_value() != calamine::DataRef::Empty {
                        corner = (
                            corner.0.max(cell.get_position().0),
                            corner.1.max(cell.get_position().1),
                        );
                    }
                }
                drop(cells);
                if (u64::from(corner.0) + 1) * (u64::from(corner.1) + 1) > MOST_CELLS {
                    return Err(too_large());
                }
                book.merge_cells_by_sheet_name(&sheet.name)
                    .map_err(damaged)?
            }
            Sheets::Xls(book) => book
                .merge_cells_by_sheet_name(&sheet.name)
                .map_err(damaged)?,
            _ => Vec::new(),
        };
        let range = book.worksheet_range(&sheet.name).map_err(damaged)?;
        let Some(((top, left), (bottom, right))) = range.start().zip(range.end()) else {
            continue;
        };
        let cell = |row: u32, column: u32| {
            let place = merged
                .iter()
                .find(|region| region.contains(row, column))
                .map_or((row, column), |region| region.start);
            Text::new(
                &range
                    .get_value(place)
                    .map(Data::to_string)
                    .unwrap_or_default(),
                row as usize + 1,
            )
        };
        reading
            .blocks
            .push(Block::Heading(1, Text::new(&sheet.name, top as usize + 1)));
        reading.blocks.push(Block::Table(
            (top..=bottom)
                .map(|row| (left..=right).map(|column| cell(row, column)).collect())
                .collect(),
        ));
    }
    Ok(reading)
}
