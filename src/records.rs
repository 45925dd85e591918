//! CSV files with named columns, as people and spreadsheets save them.

use crate::error::{Error, Result};

/// Of two that a header has equally often, the later is taken.
const SEPARATORS: [u8; 4] = *b"|\t;,";

pub struct Record {
    /// From 1.
    pub line: usize,
    cells: Vec<String>,
}

impl Record {
    /// Empty if the row or the file lacks the column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|column| self.cells.get(column));
        cell.map_or("", String::as_str)
    }
}

pub struct Records {
    name: String,
    header_line: usize,
    pub header: Vec<String>,
    pub rows: Vec<Record>,
}

/// A column's name without its case, spaces and punctuation.
pub fn column_key(name: &str) -> String {
    name.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The values of a cell that lists several.
pub fn listed(cell: &str) -> Vec<String> {
    let values = cell.split([';', '\n']).map(str::trim);
    let values = values.filter(|value| !value.is_empty());
    values.map(str::to_owned).collect()
}

impl Records {
    /// The header is the first line that has the column `anchor`, so a title may stand above it.
    pub fn parse(name: &str, text: &str, anchor: &str) -> Result<Self> {
        let mut rows = read_rows(name, text, anchor)?.into_iter();
        let Some(header) = rows.next() else {
            return Err(Error::input(
                name,
                "it is empty; start it with a header row",
            ));
        };
        let records = Self {
            name: name.into(),
            header_line: header.line,
            header: header.cells,
            rows: rows.collect(),
        };
        for (column, title) in records.header.iter().enumerate() {
            if !title.is_empty() && records.column(&[title]) != Some(column) {
                return Err(records.header_fault(format!("two columns are named {title:?}")));
            }
        }
        let width = records.header.len();
        match records.rows.iter().find(|row| row.cells.len() > width) {
            Some(row) => Err(records.fault(
                row,
                "the row has more cells than the header; put a cell that has a separator in quotation marks",
            )),
            None => Ok(records),
        }
    }

    /// The column of the first of these names that the header has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            let mut titles = self.header.iter();
            titles.position(|title| column_key(title) == column_key(name))
        })
    }

    pub fn required(&self, names: &[&str]) -> Result<usize> {
        self.column(names)
            .ok_or_else(|| self.header_fault(format!("the header has no column `{}`", names[0])))
    }

    pub fn place(&self, row: &Record) -> String {
        format!("{}:{}", self.name, row.line)
    }

    pub fn fault(&self, row: &Record, cause: impl std::fmt::Display) -> Error {
        Error::input(self.place(row), cause)
    }

    pub fn header_fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("{}:{}", self.name, self.header_line), cause)
    }
}

/// The rows that are not blank, without their empty cells at the end.
fn read_rows(name: &str, text: &str, anchor: &str) -> Result<Vec<Record>> {
    let has_anchor = |line: &str| {
        let keys = line.split(SEPARATORS.map(char::from)).map(column_key);
        keys.clone().count() > 1
            && keys
                .into_iter()
                .any(|key| key.trim_end_matches('s') == anchor)
    };
    let above = text.lines().position(has_anchor).unwrap_or(0);
    let skipped: usize = text.split_inclusive('\n').take(above).map(str::len).sum();
    let text = &text[skipped..];
    let first = text
        .lines()
        .find(|line| line.contains(char::is_alphanumeric));
    let first = first.unwrap_or_default();
    let count = |separator: &u8| first.bytes().filter(|byte| byte == separator).count();
    let separator = SEPARATORS.into_iter().max_by_key(count).unwrap_or(b',');
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let (mut rows, mut last_start) = (Vec::new(), 0);
    for record in reader.into_records() {
        let record = record.map_err(|error| Error::input(name, error))?;
        let start = record.position().map_or(0, |at| at.byte() as usize);
        last_start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().into()).collect();
        while cells.last().is_some_and(String::is_empty) {
            cells.pop();
        }
        if !cells.is_empty() {
            let line = line_ends.partition_point(|&end| end < last_start) + above + 1;
            rows.push(Record { line, cells });
        }
    }
    // An open quotation mark takes every later row into its cell.
    let last = text[last_start..].trim_end();
    if let Some(row) = rows.last()
        && last.contains('\n')
        && last.matches('"').count() % 2 == 1
    {
        let place = format!("{name}:{}", row.line);
        return Err(Error::input(place, "a quotation mark is not closed"));
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_give_the_same_rows_on_their_own_lines() {
        for (text, line) in [
            ("user,role\nann,nurse\n", 2),
            ("sep=;\r\n User ;ROLE;\r\n;;\r\n\r\nann ;\"nurse\";\r\n", 5),
            ("Access, by \"user\n\nuser;role\nann;nurse", 4),
            ("role\tuser\nnurse\tann", 2),
        ] {
            let records = Records::parse("a.csv", text, "role").unwrap();
            let [row] = &records.rows[..] else {
                panic!("{text:?} has one row");
            };
            let cells = ["user", "role"].map(|name| row.cell(records.column(&[name])));
            assert_eq!((cells, row.line), (["ann", "nurse"], line));
        }
    }

    #[test]
    fn rows_that_would_be_misread_are_refused() {
        for (text, cause) in [
            ("a,b\n1,\"2\n3,4\n", "a.csv:2: a quotation mark"),
            ("a,b\n1,2,3\n", "a.csv:2: the row has more cells"),
            ("a,A\n", "a.csv:1: two columns"),
            ("\n", "empty"),
        ] {
            let message = Records::parse("a.csv", text, "role")
                .err()
                .unwrap()
                .to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
