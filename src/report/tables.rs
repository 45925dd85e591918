//! Tables for terminals and spreadsheets. The first row is the header.

use std::collections::{BTreeMap, BTreeSet};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};

use crate::audit::Access;

/// Wider columns are not padded to, so that one long cell does not push the rest off the screen.
const WIDEST_PADDING: usize = 100;
/// In a workbook, in pixels. Longer cells wrap.
const WIDEST_COLUMN: u32 = 420;

/// A table as plain text, one line a row.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| Some(row.get(column)?.chars().count()))
            .max()
            .unwrap_or(0)
            .min(WIDEST_PADDING)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{:width$}  ", cell.replace(char::is_control, " ")))
            .collect::<String>()
            .trim_end()
            .to_owned()
            + "\n"
    };
    rows.iter().map(line).collect()
}

/// A table as CSV. A cell that a spreadsheet would take for a formula gets an apostrophe.
pub fn csv(rows: &[Vec<String>]) -> String {
    let is_formula = |cell: &str| {
        cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
    };
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .from_writer(Vec::new());
    let written = rows.iter().try_for_each(|row| {
        writer.write_record(row.iter().map(|cell| {
            if is_formula(cell) {
                format!("'{cell}")
            } else {
                cell.clone()
            }
        }))
    });
    written.expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

/// Resources down the side, roles along the top, and actions with their conditions in the cells.
pub fn matrix(access: &[Access]) -> Vec<Vec<String>> {
    let roles: BTreeSet<&str> = access.iter().map(|each| each.subject.as_str()).collect();
    let mut cells: BTreeMap<&str, BTreeMap<&str, Vec<String>>> = BTreeMap::new();
    for Access {
        subject,
        action,
        resource,
        condition,
        ..
    } in access
    {
        cells
            .entry(resource)
            .or_default()
            .entry(subject)
            .or_default()
            .push(condition.as_ref().map_or_else(
                || action.clone(),
                |condition| format!("{action} (if {condition})"),
            ));
    }
    let row = |(resource, by_role): (&&str, &BTreeMap<&str, Vec<String>>)| {
        [(*resource).to_owned()]
            .into_iter()
            .chain(roles.iter().map(|role| {
                by_role
                    .get(role)
                    .map(|actions| actions.join("; "))
                    .unwrap_or_default()
            }))
            .collect()
    };
    [["resource"]
        .iter()
        .chain(&roles)
        .map(|name| (*name).to_owned())
        .collect()]
    .into_iter()
    .chain(cells.iter().map(row))
    .collect()
}

/// A workbook of one sheet, in which every cell is text and so never a formula.
pub fn xlsx(rows: &[Vec<String>]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The clock's time would make the same table give other bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    let body = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let header = body.clone().set_bold();
    let sheet = workbook.add_worksheet().set_freeze_panes(1, 1)?;
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            let format = if row == 0 { &header } else { &body };
            sheet.write_string_with_format(row, column, cell, format)?;
        }
    }
    sheet.set_autofit_max_width(WIDEST_COLUMN).autofit();
    workbook.save_to_buffer()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_becomes_a_formula() {
        let rows = [
            vec!["name".to_owned(), "note".into()],
            vec!["=SUM(A1)".into(), "-3".into()],
        ];
        assert_eq!(csv(&rows), "name,note\n'=SUM(A1),-3\n");
        assert_eq!(
            crate::document::read("a.xlsx", &xlsx(&rows).unwrap())
                .unwrap()
                .units[2]
                .text,
            "=SUM(A1) | -3"
        );
    }

    #[test]
    fn a_table_that_a_workbook_cannot_hold_is_refused() {
        assert!(xlsx(&[vec!["a".repeat(32_768)]]).is_err());
        assert!(xlsx(&[vec!["a".into(); 70_000]]).is_err());
    }
}
