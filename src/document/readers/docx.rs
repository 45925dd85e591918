//! Word documents. Tracked changes are read as accepted.

use std::collections::HashMap;

use super::grid::Grid;
use super::numbering::{Numbering, value};
use super::package::{Package, damaged};
use crate::document::block::{Block, Reading, Refusal, STRUCK_OUT};
use crate::document::notes;
use crate::document::text::Text;
use crate::xml::Element;

const TRACKED: &str = "it has tracked changes, which were read as accepted";

struct Reader<'a> {
    styles: HashMap<&'a str, &'a Element>,
    notes: HashMap<(&'a str, &'a str), &'a Element>,
    numbering: Numbering,
    reading: Reading,
    /// Footnotes and text boxes, which follow the paragraph that holds them.
    waiting: Vec<&'a Element>,
    /// The start of a paragraph whose end was deleted.
    carried: Text,
}

pub fn read(package: &mut Package, main: &str) -> Result<Reading, Refusal> {
    let document = package
        .xml(main)?
        .ok_or_else(|| damaged("its main part is missing"))?;
    let mut part = |kind: &str| -> Result<Element, Refusal> {
        let name = package.related(main, kind)?;
        Ok(name
            .map(|name| package.xml(&name))
            .transpose()?
            .flatten()
            .unwrap_or_default())
    };
    let (styles, numbering, footnotes, endnotes) = (
        part("styles")?,
        part("numbering")?,
        part("footnotes")?,
        part("endnotes")?,
    );
    let notes = footnotes.children.iter().chain(&endnotes.children);
    let mut reader = Reader {
        styles: styles
            .all("style")
            .filter_map(|style| Some((style.attribute("styleId")?, style)))
            .collect(),
        notes: notes
            .filter_map(|note| Some(((note.name.as_str(), note.attribute("id")?), note)))
            .collect(),
        numbering: Numbering::new(numbering),
        reading: Reading::default(),
        waiting: Vec::new(),
        carried: Text::default(),
    };
    let blocks = reader.blocks(&document, 0);
    Ok(Reading {
        blocks,
        ..reader.reading
    })
}

impl<'a> Reader<'a> {
    /// An element's own properties, then those of its style and that style's bases.
    fn properties(
        &self,
        own: Option<&'a Element>,
        style: Option<&str>,
        kind: &str,
    ) -> Vec<&'a Element> {
        let first = style.and_then(|id| self.styles.get(id).copied());
        let styles = std::iter::successors(first, |style| {
            self.styles.get(value(style, "basedOn")?).copied()
        })
        .take(20);
        own.into_iter()
            .chain(styles.filter_map(|style| style.child(kind)))
            .collect()
    }

    fn blocks(&mut self, container: &'a Element, depth: usize) -> Vec<Block> {
        let mut blocks = Vec::new();
        for child in &container.children {
            match child.name.as_str() {
                "p" => blocks.extend(self.paragraph(child)),
                "tbl" => blocks.extend(self.table(child, depth)),
                "del" | "moveFrom" => self.reading.warn(TRACKED),
                _ => blocks.extend(self.blocks(child, depth)),
            }
            // A note can refer to itself.
            for inner in std::mem::take(&mut self.waiting)
                .into_iter()
                .filter(|_| depth < 3)
            {
                let texts = self.blocks(inner, depth + 1).into_iter();
                blocks.extend(texts.map(|block| {
                    if let (Block::Paragraph(text), true) = (&block, inner.name.ends_with("note")) {
                        Block::Note {
                            label: note_label(inner),
                            text: text.clone(),
                        }
                    } else {
                        block
                    }
                }));
            }
        }
        blocks
    }

    fn paragraph(&mut self, paragraph: &'a Element) -> Option<Block> {
        let own = paragraph.child("pPr");
        let style = own.and_then(|own| value(own, "pStyle"));
        let name = style
            .and_then(|id| self.styles.get(id))
            .and_then(|style| value(style, "name"))
            .unwrap_or_default()
            .to_lowercase();
        let mut words = std::mem::take(&mut self.carried);
        self.runs(paragraph, style, &mut words);
        if own
            .and_then(|own| own.child("rPr"))
            .is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some())
        {
            self.carried = words;
            return None;
        }
        let properties = self.properties(own, style, "pPr");
        let numbered = |name: &str| {
            properties
                .iter()
                .find_map(|each| value(each.child("numPr")?, name))
        };
        let level = numbered("ilvl")
            .and_then(|level| level.parse().ok())
            .unwrap_or(0);
        let marker = numbered("numId")
            .and_then(|list| self.numbering.next(list, level))
            .filter(|marker| !marker.trim().is_empty());
        if words.is_empty()
            || name.starts_with("toc ")
            || super::plain::is_navigation(words.as_str())
        {
            return None;
        }
        let mut text = Text::new(&format!("{} ", marker.as_deref().unwrap_or_default()), 0);
        text.append(&words);
        let by_name = if name == "title" {
            Some(0)
        } else {
            name.strip_prefix("heading ")
                .and_then(|level| level.parse().ok())
        };
        let by_outline = properties
            .iter()
            .find_map(|each| value(each, "outlineLvl")?.parse::<usize>().ok())
            .filter(|level| *level < 9);
        Some(match by_name.or(by_outline.map(|level| level + 1)) {
            Some(level) => Block::Heading(level, text),
            None if marker.as_deref() == Some("•") => Block::Item { depth: level, text },
            None => Block::Paragraph(text),
        })
    }

    fn runs(&mut self, owner: &'a Element, style: Option<&str>, text: &mut Text) {
        for child in &owner.children {
            match child.name.as_str() {
                "pPr" | "sdtPr" => {}
                "del" | "moveFrom" => self.reading.warn(TRACKED),
                "r" => self.run(child, style, text),
                name => {
                    ["ins", "moveTo"]
                        .contains(&name)
                        .then(|| self.reading.warn(TRACKED));
                    self.runs(child, style, text);
                }
            }
        }
    }

    fn run(&mut self, run: &'a Element, style: Option<&str>, text: &mut Text) {
        let own = run.child("rPr");
        let properties = [
            self.properties(own, own.and_then(|own| value(own, "rStyle")), "rPr"),
            self.properties(None, style, "rPr"),
        ]
        .concat();
        let on = |name: &str| {
            properties
                .iter()
                .find_map(|each| each.child(name))
                .is_some_and(|flag| {
                    !matches!(flag.attribute("val"), Some("0" | "false" | "off" | "none"))
                })
        };
        if on("strike") || on("dstrike") || on("vanish") {
            return self.reading.warn(if on("vanish") {
                "hidden text was left out"
            } else {
                STRUCK_OUT
            });
        }
        for part in &run.children {
            match part.name.as_str() {
                "t" => text.push(&part.text, 0, on("b") || on("i") || on("u")),
                "tab" | "br" | "cr" => text.space(),
                "noBreakHyphen" => text.push("-", 0, false),
                "sym" => text.push(
                    match part
                        .attribute("char")
                        .unwrap_or_default()
                        .to_uppercase()
                        .as_str()
                    {
                        "F0FC" | "F0FE" => "✓",
                        "F0FB" | "F0FD" => "✗",
                        _ => "•",
                    },
                    0,
                    false,
                ),
                "footnoteReference" | "endnoteReference" => {
                    let key = (
                        part.name.trim_end_matches("Reference"),
                        part.attribute("id").unwrap_or_default(),
                    );
                    text.push(&notes::mark(&format!("{}{}", key.0, key.1)), 0, false);
                    self.waiting.extend(self.notes.remove(&key));
                }
                _ => text_boxes(part, &mut self.waiting),
            }
        }
    }

    fn table(&mut self, table: &'a Element, depth: usize) -> Vec<Block> {
        let rows = parts(table, "tr");
        let deleted = |row: &Element| {
            row.child("trPr")
                .is_some_and(|own| own.child("del").is_some())
        };
        rows.iter()
            .any(|row| deleted(row))
            .then(|| self.reading.warn(TRACKED));
        let rows: Vec<&Element> = rows.into_iter().filter(|row| !deleted(row)).collect();
        if rows.iter().all(|row| parts(row, "tc").len() == 1) {
            return rows
                .iter()
                .flat_map(|row| self.blocks(row, depth))
                .collect();
        }
        let (mut grid, mut after) = (Grid::default(), Vec::new());
        for row in rows {
            grid.start_row();
            if let Some(skipped) = row
                .child("trPr")
                .and_then(|own| value(own, "gridBefore")?.parse().ok())
                .filter(|skipped| *skipped > 0)
            {
                grid.add(Text::default(), skipped, 1);
            }
            for cell in parts(row, "tc") {
                let own = cell.child("tcPr");
                let continues = own
                    .and_then(|own| own.child("vMerge"))
                    .is_some_and(|merge| merge.attribute("val") != Some("restart"));
                let mut text = if continues {
                    grid.above()
                } else {
                    Text::default()
                };
                for block in self.blocks(cell, depth) {
                    match block {
                        Block::Table(_) | Block::Note { .. } => after.push(block),
                        Block::Heading(_, line)
                        | Block::Paragraph(line)
                        | Block::Literal(line)
                        | Block::Field(line)
                        | Block::Item { text: line, .. }
                        | Block::Continuation { text: line, .. } => text.append_line(&line),
                    }
                }
                grid.add(
                    text,
                    own.and_then(|own| value(own, "gridSpan")?.parse().ok())
                        .unwrap_or(1),
                    1,
                );
            }
        }
        [Block::Table(grid.finish())]
            .into_iter()
            .chain(after)
            .collect()
    }
}

fn note_label(note: &Element) -> String {
    format!("{}{}", note.name, note.attribute("id").unwrap_or_default())
}

/// The rows of a table or the cells of a row, which content controls may wrap.
fn parts<'a>(owner: &'a Element, name: &str) -> Vec<&'a Element> {
    owner
        .children
        .iter()
        .flat_map(|child| {
            if child.name == name {
                vec![child]
            } else {
                parts(child, name)
            }
        })
        .collect()
}

fn text_boxes<'a>(element: &'a Element, found: &mut Vec<&'a Element>) {
    match element.name.as_str() {
        "txbxContent" => found.push(element),
        // It repeats the drawing for older readers.
        "Fallback" => {}
        _ => element
            .children
            .iter()
            .for_each(|child| text_boxes(child, found)),
    }
}
