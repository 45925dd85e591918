//! OpenDocument spreadsheets, whose cells keep their text as it shows.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{MOST_CELLS, Place, Sheet, flag_maybe_struck, too_large, warn_of_hidden_sheet};
use crate::document::block::{Origins, Reading, Refusal, STRUCK_OUT};
use crate::document::readers::package::{Package, descendants};
use crate::document::text::Text;
use crate::document::{notes, symbols};
use crate::xml::Element;

struct Styles<'a>(HashMap<&'a str, &'a Element>);

impl<'a> Styles<'a> {
    /// A property by the first of these styles that has it, or inherits it.
    fn get(&self, names: &[&str], property: &str) -> Option<&'a str> {
        names.iter().rev().find_map(|name| {
            let first = self.0.get(name).copied();
            let line = std::iter::successors(first, |style| {
                self.0.get(style.attribute("parent-style-name")?).copied()
            });
            line.take(self.0.len())
                .flat_map(|style| &style.children)
                .find_map(|own| own.attribute(property))
        })
    }

    fn strikes(&self, names: &[&str]) -> bool {
        self.get(names, "text-line-through-style")
            .is_some_and(|line| line != "none")
    }

    /// Whether one of these conditions applies a style that strikes text out. It may cite the name that people see.
    fn may_strike(&self, conditions: &[&Element]) -> bool {
        let cited = |condition: &Element, (name, style): (&&str, &&Element)| {
            let applied = ["apply-style-name", "style"].map(|key| condition.attribute(key));
            let names = [Some(*name), style.attribute("display-name")];
            names
                .iter()
                .any(|own| own.is_some() && applied.contains(own))
        };
        conditions.iter().any(|condition| {
            let mut applied = self.0.iter().filter(|style| cited(condition, *style));
            applied.any(|(name, _)| self.strikes(&[name]))
        })
    }
}

/// "'Key list'.A2:'Key list'.B3" as "A2:B3".
fn without_sheet_names(ranges: &str) -> String {
    static SHEET: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:'[^']*'|[^ :.'])*\.").expect("the pattern is valid"));
    SHEET.replace_all(ranges, "").into()
}

fn count(element: &Element, attribute: &str) -> usize {
    let count = element
        .attribute(attribute)
        .and_then(|count| count.parse::<u32>().ok());
    count.unwrap_or(1).max(1) as usize
}

fn is_hidden(line: &Element) -> bool {
    line.attribute("visibility")
        .is_some_and(|visibility| visibility != "visible")
}

/// An element's text and its children in the order in which they stand.
fn in_order(element: &Element) -> impl Iterator<Item = (&str, Option<&Element>)> {
    let mut from = 0;
    let children = element.children.iter().map(Some).chain([None]);
    children.map(move |child| {
        let to = child.map_or(element.text.len(), |child| child.text_before);
        (&element.text[std::mem::replace(&mut from, to)..to], child)
    })
}

pub fn read(package: &mut Package) -> Result<Reading, Refusal> {
    let (content, shared) = (
        package.required("content.xml")?,
        package.xml("styles.xml")?.unwrap_or_default(),
    );
    let styles = [&shared, &content]
        .into_iter()
        .flat_map(|part| descendants(part, "style"));
    let styles = Styles(
        styles
            .filter_map(|style| Some((style.attribute("name")?, style)))
            .collect(),
    );
    let may_strike = |(name, style): (&&str, &&Element)| {
        let conditions = Vec::from_iter(style.all("map"));
        styles.may_strike(&conditions).then(|| name.to_string())
    };
    let conditional: HashSet<String> = styles.0.iter().filter_map(may_strike).collect();
    let mut reading = Reading {
        origins: Origins::Lines,
        ..Reading::default()
    };
    for table in descendants(&content, "table") {
        let name = table.attribute("name").unwrap_or_default();
        if styles.get(
            &[table.attribute("style-name").unwrap_or_default()],
            "display",
        ) == Some("false")
        {
            warn_of_hidden_sheet(name, &mut reading);
            continue;
        }
        let mut reader = Reader {
            styles: &styles,
            conditional: &conditional,
            reading: &mut reading,
            sheet: Sheet {
                name: name.into(),
                ..Sheet::default()
            },
        };
        reader.table(table)?;
        let sheet = reader.sheet;
        sheet.add_to(&mut reading)?;
    }
    Ok(reading)
}

struct Reader<'a> {
    styles: &'a Styles<'a>,
    /// The styles that strike text out when some formula holds.
    conditional: &'a HashSet<String>,
    reading: &'a mut Reading,
    sheet: Sheet,
}

impl Reader<'_> {
    fn table(&mut self, table: &Element) -> Result<(), Refusal> {
        // Where each run of columns ends, and the style of its cells.
        let mut columns: Vec<(usize, &str)> = Vec::new();
        for column in descendants(table, "table-column") {
            let start = columns.last().map_or(0, |(end, _)| *end);
            let end = start + count(column, "number-columns-repeated");
            self.sheet
                .hidden_columns
                .extend(is_hidden(column).then_some(start..=end - 1));
            columns.push((
                end,
                column
                    .attribute("default-cell-style-name")
                    .unwrap_or_default(),
            ));
        }
        let mut top = 0;
        for row in descendants(table, "table-row") {
            let (height, mut left) = (count(row, "number-rows-repeated"), 0);
            self.sheet
                .hidden_rows
                .extend(is_hidden(row).then_some(top..=top + height - 1));
            for cell in &row.children {
                let width = count(cell, "number-columns-repeated");
                let is_filled = cell.name == "table-cell"
                    && (!cell.children.is_empty() || cell.attribute("formula").is_some());
                if is_filled && (top + height).saturating_mul(left + width) > MOST_CELLS {
                    return Err(too_large());
                }
                for column in (left..left + width).take_while(|_| is_filled) {
                    let by_column = columns
                        .iter()
                        .find(|(end, _)| column < *end)
                        .map(|(_, style)| *style);
                    let style = cell
                        .attribute("style-name")
                        .or(row.attribute("default-cell-style-name"))
                        .or(by_column);
                    (top..top + height)
                        .for_each(|row| self.cell(cell, (row, column), style.unwrap_or_default()));
                }
                left += width;
            }
            top += height;
        }
        for shape in table.all("shapes") {
            self.add_boxes(shape);
        }
        for format in descendants(table, "conditional-format") {
            if self.styles.may_strike(&Vec::from_iter(&format.children)) {
                let ranges = format.attribute("target-range-address");
                let ranges = without_sheet_names(ranges.unwrap_or_default());
                self.sheet.may_strike(&ranges, self.reading);
            }
        }
        Ok(())
    }

    fn words(&mut self, owner: &Element, style: &str, line: usize) -> Text {
        let mut text = Text::default();
        for paragraph in owner.all("p") {
            text.space();
            self.span(paragraph, &mut vec![style], line, &mut text);
        }
        text
    }

    fn add_boxes(&mut self, shape: &Element) {
        for paragraph in descendants(shape, "p") {
            let mut text = Text::default();
            self.span(paragraph, &mut Vec::new(), 1, &mut text);
            self.sheet.boxes.push(text.as_str().into());
        }
    }

    fn cell(&mut self, cell: &Element, place: Place, style: &str) {
        if cell.attribute("formula").is_some() && cell.child("p").is_none() {
            return self.sheet.uncalculated(place, self.reading);
        }
        let mut text = self.words(cell, style, place.0 + 1);
        if let Some(date) = cell.attribute("date-value").filter(|_| !text.is_empty()) {
            text = Text::new(date.trim_end_matches("T00:00:00"), place.0 + 1);
        }
        if self.conditional.contains(style) {
            flag_maybe_struck(&mut text, self.reading);
        }
        self.sheet.cells.insert(place, text);
        for inner in cell.children.iter().filter(|inner| inner.name != "p") {
            if inner.name == "annotation" {
                let comment = self.words(inner, "", place.0 + 1);
                self.sheet.comments.push((place, comment.as_str().into()));
            } else {
                self.add_boxes(inner);
            }
        }
        let last = (
            place.0 + count(cell, "number-rows-spanned") - 1,
            place.1 + count(cell, "number-columns-spanned") - 1,
        );
        self.sheet
            .merged
            .extend((last != place).then_some((place, last)));
    }

    fn span<'e>(
        &mut self,
        span: &'e Element,
        styles: &mut Vec<&'e str>,
        line: usize,
        text: &mut Text,
    ) {
        styles.push(span.attribute("style-name").unwrap_or_default());
        let get = |property| self.styles.get(styles, property).unwrap_or_default();
        let (font, is_bold) = (get("font-name"), get("font-weight") == "bold");
        let is_struck = self.styles.strikes(styles);
        let is_raised = span.name == "span"
            && !["", "0%"].contains(&get("text-position").split(' ').next().unwrap_or_default());
        let start = text.as_str().len();
        for (words, child) in in_order(span) {
            if is_struck && !words.is_empty() {
                self.reading.warn(STRUCK_OUT);
                text.omit();
            } else {
                let shown: String = words
                    .chars()
                    .map(|letter| symbols::in_font(font, letter.into()).unwrap_or(letter))
                    .collect();
                text.push(&shown, line, is_bold);
            }
            match child {
                Some(child) if ["s", "tab", "line-break"].contains(&child.name.as_str()) => {
                    text.space()
                }
                Some(child) => self.span(child, styles, line, text),
                None => {}
            }
        }
        if is_raised {
            notes::mark_raised(text, start);
        }
        styles.pop();
    }
}
