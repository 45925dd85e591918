//! Tables for terminals and spreadsheets. The first row is the header.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use crate::audit::Access;
use crate::xml::Element;

/// Wider columns are not padded to, so that one long cell does not push the rest off the screen.
const WIDEST_PADDING: usize = 100;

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

/// A cell that a spreadsheet would take for a formula gets an apostrophe.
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
pub fn xlsx(rows: &[Vec<String>]) -> zip::result::ZipResult<Vec<u8>> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    const TYPES: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
    let main =
        |name: &str| Element::new(name).with("xmlns", format!("{SCHEMAS}/spreadsheetml/2006/main"));
    let link = |kind: &str, target: &str| {
        let link = Element::new("Relationship")
            .with("Id", "rId1")
            .with(
                "Type",
                format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}"),
            )
            .with("Target", target);
        Element::new("Relationships")
            .with("xmlns", format!("{SCHEMAS}/package/2006/relationships"))
            .holding([link])
    };
    let part = |name: &str, kind: &str| {
        Element::new("Override")
            .with("PartName", name)
            .with("ContentType", format!("{TYPES}.{kind}+xml"))
    };
    let relationships = Element::new("Default").with("Extension", "rels").with(
        "ContentType",
        "application/vnd.openxmlformats-package.relationships+xml",
    );
    let cell = |text: &String| {
        Element::new("c")
            .with("t", "inlineStr")
            .holding([Element::new("is").holding([Element::new("t").saying(text)])])
    };
    let frozen = Element::new("pane")
        .with("xSplit", "1")
        .with("ySplit", "1")
        .with("topLeftCell", "B2")
        .with("state", "frozen");
    let sheet = [
        Element::new("sheetViews").holding([Element::new("sheetView")
            .with("workbookViewId", "0")
            .holding([frozen])]),
        Element::new("sheetFormatPr")
            .with("defaultColWidth", "28")
            .with("defaultRowHeight", "15"),
        Element::new("sheetData").holding(
            rows.iter()
                .map(|row| Element::new("row").holding(row.iter().map(cell))),
        ),
    ];
    let listed = Element::new("sheet")
        .with("name", "Access")
        .with("sheetId", "1")
        .with("r:id", "rId1");
    let parts = [
        (
            "[Content_Types].xml",
            Element::new("Types")
                .with("xmlns", format!("{SCHEMAS}/package/2006/content-types"))
                .holding([
                    relationships,
                    part("/xl/workbook.xml", "sheet.main"),
                    part("/xl/worksheets/sheet1.xml", "worksheet"),
                ]),
        ),
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            main("workbook")
                .with(
                    "xmlns:r",
                    format!("{SCHEMAS}/officeDocument/2006/relationships"),
                )
                .holding([Element::new("sheets").holding([listed])]),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/worksheets/sheet1.xml", main("worksheet").holding(sheet)),
    ];
    let mut package = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, xml) in parts {
        package.start_file(name, zip::write::SimpleFileOptions::default())?;
        package.write_all(xml.to_document().as_bytes())?;
    }
    Ok(package.finish()?.into_inner())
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
}
