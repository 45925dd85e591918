//! Excel workbooks, with what their formatting shows and hides.

use super::{Sheet, numbers, place, warn_of_hidden_sheet};
use crate::document::block::{Origins, Reading, Refusal, STRUCK_OUT};
use crate::document::colour::{self, Colour};
use crate::document::readers::numbering::value;
use crate::document::readers::package::{Package, damaged, descendants};
use crate::document::text::Text;
use crate::document::{Caveat, notes, symbols};
use crate::xml::Element;

/// How a cell looks.
#[derive(Clone, Copy, Default)]
struct Style<'a> {
    font: Option<&'a Element>,
    format: &'a str,
    ground: Option<Colour>,
}

struct Book<'a> {
    strings: Vec<&'a Element>,
    styles: Vec<Style<'a>>,
    /// What conditional formats apply.
    overlays: &'a [Element],
    from_1904: bool,
}

fn is_set(element: &Element, attribute: &str) -> bool {
    matches!(element.attribute(attribute), Some("1" | "true"))
}

fn number(element: &Element, attribute: &str) -> Option<usize> {
    element.attribute(attribute)?.parse().ok()
}

fn has_flag(font: Option<&Element>, flag: &str) -> bool {
    font.and_then(|font| font.child(flag))
        .is_some_and(|flag| !matches!(flag.attribute("val"), Some("0" | "false")))
}

fn colour_of(element: &Element) -> Option<Colour> {
    let is_white = element.attribute("theme") == Some("0") && element.attribute("tint").is_none()
        || matches!(element.attribute("indexed"), Some("1" | "9"));
    // The first two of eight digits are an opacity, which Excel ignores.
    let stated = || {
        element
            .attribute("rgb")
            .and_then(|rgb| colour::parse(rgb.get(rgb.len().checked_sub(6)?..)?))
    };
    is_white.then_some(colour::PAPER).or_else(stated)
}

fn solid_colour(fill: &Element) -> Option<Colour> {
    let pattern = fill.child("patternFill")?;
    colour_of(pattern.child("fgColor")?)
        .filter(|_| pattern.attribute("patternType") == Some("solid"))
}

fn styles(part: &Element) -> Vec<Style<'_>> {
    let entries = |name: &str| part.child(name).map_or(&[][..], |list| &list.children[..]);
    let style = |cell: &Element| {
        let id = cell.attribute("numFmtId").unwrap_or_default();
        let own = entries("numFmts")
            .iter()
            .find(|format| format.attribute("numFmtId") == Some(id));
        Style {
            font: number(cell, "fontId").and_then(|font| entries("fonts").get(font)),
            format: own
                .and_then(|own| own.attribute("formatCode"))
                .unwrap_or(numbers::built_in(id)),
            ground: match number(cell, "fillId").unwrap_or(0) {
                0 => Some(colour::PAPER),
                fill => entries("fills").get(fill).and_then(solid_colour),
            },
        }
    };
    entries("cellXfs").iter().map(style).collect()
}

fn words_of(owner: &Element) -> String {
    descendants(owner, "t")
        .iter()
        .map(|words| words.text.as_str())
        .collect()
}

pub fn read(package: &mut Package, main: &str) -> Result<Reading, Refusal> {
    let (workbook, links) = (package.required(main)?, package.links(main)?);
    let (strings, style_part) = (
        package.related_xml(main, "sharedStrings")?,
        package.related_xml(main, "styles")?,
    );
    let book = Book {
        strings: strings.all("si").collect(),
        styles: styles(&style_part),
        overlays: style_part
            .child("dxfs")
            .map_or(&[][..], |list| &list.children[..]),
        from_1904: workbook
            .child("workbookPr")
            .is_some_and(|own| is_set(own, "date1904")),
    };
    let mut reading = Reading {
        origins: Origins::Lines,
        ..Reading::default()
    };
    for entry in descendants(&workbook, "sheet") {
        let name = entry.attribute("name").unwrap_or_default();
        if entry
            .attribute("state")
            .is_some_and(|state| state != "visible")
        {
            warn_of_hidden_sheet(name, &mut reading);
            continue;
        }
        let link = links
            .iter()
            .find(|link| Some(link.id.as_str()) == entry.attribute("id"));
        let part = &link
            .ok_or_else(|| damaged(format!("the sheet {name:?} is missing")))?
            .part;
        let mut sheet = book.sheet(&package.required(part)?, &mut reading)?;
        sheet.name = name.into();
        for comment in descendants(&package.related_xml(part, "comments")?, "comment") {
            sheet.comments.extend(
                comment
                    .attribute("ref")
                    .and_then(place)
                    .map(|place| (place, words_of(comment))),
            );
        }
        sheet.boxes = descendants(&package.related_xml(part, "drawing")?, "p")
            .into_iter()
            .map(words_of)
            .collect();
        sheet.add_to(&mut reading)?;
    }
    Ok(reading)
}

impl Book<'_> {
    fn sheet(&self, part: &Element, reading: &mut Reading) -> Result<Sheet, Refusal> {
        let mut sheet = Sheet::default();
        let is_hidden = |line: &Element, size: &str| {
            is_set(line, "hidden")
                || line.attribute(size).and_then(|size| size.parse().ok()) == Some(0.0f32)
        };
        for columns in part
            .all("cols")
            .flat_map(|columns| &columns.children)
            .filter(|columns| is_hidden(columns, "width"))
        {
            let ends = number(columns, "min").zip(number(columns, "max"));
            sheet
                .hidden_columns
                .extend(ends.map(|(first, last)| first.saturating_sub(1)..=last.saturating_sub(1)));
        }
        for merged in part.all("mergeCells").flat_map(|merged| &merged.children) {
            let ends = merged
                .attribute("ref")
                .and_then(|range| range.split_once(':'));
            sheet
                .merged
                .extend(ends.and_then(|(first, last)| place(first).zip(place(last))));
        }
        // A table's style or a rule of formatting can fill a cell that has no fill of its own.
        let may_be_filled = part
            .child("tableParts")
            .or(part.child("conditionalFormatting"))
            .is_some();
        let mut next_row = 0;
        for row in part.all("sheetData").flat_map(|data| data.all("row")) {
            let at = number(row, "r").map_or(next_row, |number| {
                number.saturating_sub(1).min(u32::MAX as usize)
            });
            next_row = at + 1;
            sheet
                .hidden_rows
                .extend(is_hidden(row, "ht").then_some(at..=at));
            let mut next_column = 0;
            for cell in row.all("c") {
                let own = cell
                    .attribute("r")
                    .and_then(place)
                    .unwrap_or((at, next_column));
                next_column = own.1.saturating_add(1);
                let has_value = cell
                    .child("v")
                    .is_some_and(|own| !own.text.is_empty() || cell.attribute("t") == Some("str"));
                if cell.child("f").is_some() && !has_value {
                    sheet.uncalculated(own, reading);
                } else {
                    sheet
                        .cells
                        .insert(own, self.cell(cell, own.0 + 1, may_be_filled, reading)?);
                }
            }
        }
        for margin in part
            .all("headerFooter")
            .flat_map(|margins| &margins.children)
        {
            reading.margins.extend(margin_sections(&margin.text));
        }
        self.flag_conditionally_struck(part, &mut sheet, reading);
        Ok(sheet)
    }

    fn flag_conditionally_struck(&self, part: &Element, sheet: &mut Sheet, reading: &mut Reading) {
        let strikes = |rule: &Element| {
            let overlay = rule
                .child("dxf")
                .or_else(|| self.overlays.get(number(rule, "dxfId")?));
            has_flag(overlay.and_then(|overlay| overlay.child("font")), "strike")
        };
        for rules in descendants(part, "conditionalFormatting") {
            if !rules.all("cfRule").any(strikes) {
                continue;
            }
            let extended = rules.child("sqref").map(|ranges| ranges.text.as_str());
            let ranges = rules.attribute("sqref").or(extended).unwrap_or_default();
            sheet.may_strike(ranges, reading);
        }
    }

    fn cell(
        &self,
        cell: &Element,
        line: usize,
        may_be_filled: bool,
        reading: &mut Reading,
    ) -> Result<Text, Refusal> {
        let style = self
            .styles
            .get(number(cell, "s").unwrap_or(0))
            .copied()
            .unwrap_or_default();
        let stored = cell.child("v").map_or("", |own| own.text.as_str());
        let rich =
            match cell.attribute("t") {
                Some("s") if !stored.is_empty() => {
                    let shared = stored
                        .trim()
                        .parse()
                        .ok()
                        .and_then(|index: usize| self.strings.get(index));
                    Some(*shared.ok_or_else(|| {
                        damaged(format!("a cell in row {line} has lost its text"))
                    })?)
                }
                _ => cell.child("is"),
            };
        let plain = match (cell.attribute("t"), stored.parse::<f64>()) {
            (Some("b"), _) => (if ["1", "true"].contains(&stored) {
                "TRUE"
            } else {
                "FALSE"
            })
            .into(),
            (Some("d"), _) => stored
                .trim_end_matches('Z')
                .trim_end_matches("T00:00:00")
                .into(),
            (None | Some("n"), Ok(number)) => numbers::shown(
                number,
                if style.format.is_empty() {
                    "0"
                } else {
                    style.format
                },
                self.from_1904,
            ),
            _ => stored.to_owned(),
        };
        let mut runs = vec![(
            rich.map_or(plain.as_str(), |rich| {
                rich.child("t").map_or("", |own| own.text.as_str())
            }),
            style.font,
        )];
        let own_runs = rich.into_iter().flat_map(|rich| rich.all("r"));
        runs.extend(own_runs.filter_map(|run| {
            Some((
                run.child("t")?.text.as_str(),
                run.child("rPr").or(style.font),
            ))
        }));
        let mut text = Text::default();
        for (words, font) in runs.into_iter().filter(|(words, _)| !words.is_empty()) {
            if has_flag(font, "strike") {
                reading.warn(STRUCK_OUT);
                text.omit();
                continue;
            }
            let start = text.as_str().len();
            push_run(&mut text, words, font, line);
            let ink = font.and_then(|font| colour_of(font.child("color")?));
            if colour::hides(style.ground, ink) && !may_be_filled || style.format == ";;;" {
                text.flag_from(start, Caveat::Hidden);
            }
        }
        Ok(text)
    }
}

fn push_run(text: &mut Text, words: &str, font: Option<&Element>, line: usize) {
    let start = text.as_str().len();
    let name = font
        .and_then(|font| value(font, "name").or(value(font, "rFont")))
        .unwrap_or_default();
    let mut words = words.replace("_x000D_", " ");
    if symbols::in_font(name, 'a'.into()).is_some() {
        words = words
            .chars()
            .map(|letter| symbols::in_font(name, letter.into()).unwrap_or(letter))
            .collect();
    }
    text.push(&words, line, has_flag(font, "b") || has_flag(font, "i"));
    if font.and_then(|font| value(font, "vertAlign")) == Some("superscript") {
        notes::mark_raised(text, start);
    }
}

/// A printed header's left, centre and right parts, without their codes.
fn margin_sections(coded: &str) -> Vec<Text> {
    static CODE: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r#"&(?:"[^"]*"|K[0-9A-Fa-f]{6}|\d+|[A-Z])"#)
            .expect("the pattern is valid")
    });
    CODE.split(coded).map(|words| Text::new(words, 1)).collect()
}
