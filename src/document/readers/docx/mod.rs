//! Word documents. Where tracked changes are pending, both versions are read.

mod objects;
mod runs;
mod styles;
mod tables;
mod tabs;

use std::collections::HashMap;

use super::Embedded;
use super::numbering::{Numbering, value};
use super::package::{Link, Package, descendants};
use super::plain::is_navigation;
use crate::document::block::{Block, Reading, Refusal};
use crate::document::colour::{self, Colour, PAPER};
use crate::document::text::Text;
use crate::document::{Caveat, sentences};
use crate::xml::Element;
use styles::Styles;
use tabs::{Gap, Tabbed};

const TRACKED: &str = "it has tracked changes; the permits that they touch are held, and the prohibitions of both versions apply";
/// Text boxes and notes can hold others, and a note can cite itself.
const DEEPEST_INSET: usize = 3;

/// A paragraph with its tracked changes all accepted, or all rejected.
#[derive(Clone, Copy, PartialEq)]
enum Version {
    Accepted,
    Rejected,
}

/// The part of an open field that the runs are in. Only a result shows.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Code,
    Result,
}

struct Reader<'a> {
    package: Package<'a>,
    links: Vec<Link>,
    embedded: Embedded<'a>,
    styles: Styles<'a>,
    notes: HashMap<String, &'a Element>,
    numbering: Numbering,
    reading: Reading,
    /// Footnotes, text boxes and diagrams, which follow the paragraph that holds them.
    waiting: Vec<&'a Element>,
    /// The start of a paragraph whose end was deleted.
    carried: Text,
    /// The tabs and line breaks of the paragraph that was read last.
    gaps: Vec<Gap>,
    /// The fields that are open, outermost first.
    fields: Vec<Field>,
    /// What the elements around the current one say of all that they hold.
    within: Within<'a>,
}

#[derive(Clone, Copy, Default)]
struct Within<'a> {
    caveat: Option<Caveat>,
    table_style: Option<&'a str>,
    /// The colour behind the text, if it is known.
    ground: Option<Colour>,
    /// In a cell, whose row is read a second time as it was.
    accepted_only: bool,
    depth: usize,
}

pub fn read(mut package: Package, main: &str, embedded: Embedded) -> Result<Reading, Refusal> {
    let (document, links) = (package.required(main)?, package.links(main)?);
    let mut part = |kind: &str| package.related_xml(main, kind);
    let (styles, numbering) = (part("styles")?, part("numbering")?);
    let (footnotes, endnotes, comments) =
        (part("footnotes")?, part("endnotes")?, part("comments")?);
    let margins = links
        .iter()
        .filter(|link| ["header", "footer"].contains(&link.kind.as_str()));
    let margins: Vec<Element> = margins
        .map(|link| package.required(&link.part))
        .collect::<Result<_, _>>()?;
    let notes = footnotes.children.iter().chain(&endnotes.children);
    let mut reader = Reader {
        package,
        links,
        embedded,
        styles: Styles::new(&styles),
        notes: notes
            .map(|note| (note_label(&note.name, note), note))
            .collect(),
        numbering: Numbering::new(numbering),
        reading: Reading::default(),
        waiting: Vec::new(),
        carried: Text::default(),
        gaps: Vec::new(),
        fields: Vec::new(),
        within: Within {
            ground: document
                .child("background")
                .map_or(Some(PAPER), |page| colour::parse(page.attribute("color")?)),
            ..Within::default()
        },
    };
    let mut blocks = reader.blocks(&document);
    for margin in &margins {
        reader.fields.clear();
        let texts = texts_of(reader.blocks(margin));
        let stamps = descendants(margin, "textpath")
            .into_iter()
            .filter_map(|stamp| stamp.attribute("string"));
        reader.reading.margins.extend(
            texts
                .into_iter()
                .chain(stamps.map(|stamp| Text::new(stamp, 0))),
        );
    }
    blocks.extend(
        texts_of(reader.blocks(&comments))
            .into_iter()
            .map(Block::comment),
    );
    Ok(Reading {
        blocks,
        ..reader.reading
    })
}

fn note_label(kind: &str, element: &Element) -> String {
    format!("{kind}{}", element.attribute("id").unwrap_or_default())
}

fn texts_of(mut blocks: Vec<Block>) -> Vec<Text> {
    blocks
        .iter_mut()
        .flat_map(Block::texts_mut)
        .map(std::mem::take)
        .collect()
}

fn is_tracked(element: &Element) -> bool {
    [
        "ins",
        "del",
        "moveFrom",
        "moveTo",
        "rPrChange",
        "cellIns",
        "cellDel",
    ]
    .contains(&element.name.as_str())
        || element.children.iter().any(is_tracked)
}

fn shows_placeholder(control: &Element) -> bool {
    control
        .child("sdtPr")
        .and_then(|own| own.child("showingPlcHdr"))
        .is_some_and(styles::is_on)
}

/// Flags the sentences of `new` that `old` lacks, and gives those of `old` that `new` lacks.
fn compare(old: &Text, new: &mut Text) -> Text {
    let split = |text: &Text| sentences::split(text.as_str());
    let has = |text: &Text, sentence: &str| {
        split(text)
            .into_iter()
            .any(|own| text.as_str()[own] == *sentence)
    };
    let mut lost = Text::default();
    for sentence in split(old)
        .into_iter()
        .filter(|own| !has(new, &old.as_str()[own.clone()]))
    {
        lost.space();
        lost.append(&old.slice(sentence));
    }
    lost.flag_from(0, Caveat::PendingChange);
    for sentence in split(new) {
        if !has(old, &new.as_str()[sentence.clone()]) {
            new.flag(sentence, Caveat::PendingChange);
        }
    }
    lost
}

impl<'a> Reader<'a> {
    fn blocks(&mut self, container: &'a Element) -> Vec<Block> {
        let (mut blocks, mut tabbed) = (Vec::new(), Vec::new());
        for child in &container.children {
            let outside = self.within;
            match child.name.as_str() {
                "p" => {
                    let (first, (own, mut rows)) = (blocks.len(), self.paragraph(child));
                    blocks.extend(own);
                    rows.iter_mut()
                        .for_each(|rows| rows.blocks = first..blocks.len());
                    tabbed.extend(rows);
                }
                "tbl" => blocks.extend(self.table(child)),
                "altChunk" => blocks.extend(self.embedded_file(child)),
                // It repeats the choice before it for older readers.
                "Fallback" => {}
                name => {
                    if ["ins", "del", "moveFrom", "moveTo"].contains(&name) {
                        self.reading.warn(TRACKED);
                        self.within.caveat = Some(Caveat::PendingChange);
                    } else if shows_placeholder(child) {
                        self.within.caveat = Some(Caveat::Placeholder);
                    }
                    blocks.extend(self.blocks(child));
                }
            }
            self.within = outside;
            for inset in std::mem::take(&mut self.waiting) {
                blocks.extend(self.inset(inset));
            }
        }
        tabs::gather(&mut blocks, &tabbed);
        blocks
    }

    /// A note, a text box, a diagram or an embedded file.
    fn inset(&mut self, inset: &'a Element) -> Vec<Block> {
        let outside = self.within;
        if outside.depth == DEEPEST_INSET {
            return vec![Block::unreadable(
                "text that lies too deep within boxes and notes",
                0,
            )];
        }
        self.within = Within {
            depth: outside.depth + 1,
            ground: None,
            accepted_only: false,
            ..outside
        };
        let fields = std::mem::take(&mut self.fields);
        let blocks = match inset.name.as_str() {
            "relIds" => self.diagram(inset),
            "OLEObject" => self.embedded_file(inset),
            "footnote" | "endnote" => {
                let note = |text| Block::Note {
                    label: note_label(&inset.name, inset),
                    text,
                };
                texts_of(self.blocks(inset)).into_iter().map(note).collect()
            }
            _ => self.blocks(inset),
        };
        (self.within, self.fields) = (outside, fields);
        blocks
    }

    /// A paragraph's words with its changes accepted, and the sentences that rejecting them would bring back.
    fn versions(&mut self, paragraph: &'a Element) -> (Text, Text) {
        let style = self.styles.of_paragraph(paragraph);
        let (mut old, mut new) = (Text::default(), Text::default());
        if is_tracked(paragraph) {
            self.reading.warn(TRACKED);
            let fields = self.fields.clone();
            self.runs(paragraph, style, Version::Rejected, &mut old);
            self.fields = fields;
        }
        self.gaps.clear();
        self.runs(paragraph, style, Version::Accepted, &mut new);
        if is_tracked(paragraph) {
            old = compare(&old, &mut new);
        }
        self.within
            .caveat
            .inspect(|caveat| new.flag_from(0, *caveat));
        (old, new)
    }

    /// Its blocks as prose, and its rows if it may be a part of a table.
    fn paragraph(&mut self, paragraph: &'a Element) -> (Vec<Block>, Option<Tabbed>) {
        let (own, style) = (paragraph.child("pPr"), self.styles.of_paragraph(paragraph));
        let (old, mut own_words) = self.versions(paragraph);
        if !self.within.accepted_only {
            own_words.keep_place_of_lead_in(0);
        }
        let mut words = std::mem::take(&mut self.carried);
        words.append(&own_words);
        let properties = self.styles.properties(own, style, "pPr");
        let numbered = |name: &str| {
            properties
                .iter()
                .find_map(|each| value(each.child("numPr")?, name))
        };
        let level = numbered("ilvl")
            .and_then(|level| level.parse().ok())
            .unwrap_or(0);
        let mark = own.and_then(|own| own.child("rPr"));
        let is_joined =
            mark.is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some());
        let marker = numbered("numId").and_then(|list| {
            if is_joined {
                self.numbering.peek(list, level)
            } else {
                self.numbering.next(list, level)
            }
        });
        if is_joined {
            self.carried = std::mem::take(&mut words);
        }
        let name = self.styles.name(style).to_lowercase();
        let by_name = match name.strip_prefix("heading ") {
            Some(level) => level.parse().ok(),
            None => (name == "title").then_some(0),
        };
        let by_outline = properties
            .iter()
            .find_map(|each| value(each, "outlineLvl")?.parse::<usize>().ok());
        let heading = by_name.or(by_outline.filter(|level| *level < 9).map(|level| level + 1));
        let is_whole = words.as_str() == own_words.as_str() && !self.within.accepted_only;
        let may_be_row = is_whole && heading.is_none() && !name.starts_with("toc ");
        let mut rows = may_be_row
            .then(|| Tabbed::of(&own_words, &self.gaps, marker.is_some()))
            .flatten();
        if let Some(rows) = &mut rows {
            rows.has_stops = properties.iter().any(|each| each.child("tabs").is_some());
            rows.is_changed = !old.is_empty();
        }
        let block = |words: Text| {
            if words.is_empty()
                || name.starts_with("toc ")
                || !self.within.accepted_only && is_navigation(words.as_str())
            {
                // A heading that is struck out still ends the section before it.
                return words.has_omission().then(|| match heading {
                    Some(level) => Block::Heading(level, words.slice(0..0)),
                    None => Block::Literal(words.slice(0..0)),
                });
            }
            let mut text = Text::new(&format!("{} ", marker.as_deref().unwrap_or_default()), 0);
            text.append(&words);
            Some(match heading {
                Some(level) => Block::Heading(level, text),
                None if marker
                    .as_ref()
                    .is_some_and(|marker| marker.starts_with('•')) =>
                {
                    Block::Item { depth: level, text }
                }
                None => Block::Paragraph(text),
            })
        };
        let old = Some(old).filter(|old| !old.is_empty() && !self.within.accepted_only);
        (
            old.into_iter().chain([words]).filter_map(block).collect(),
            rows,
        )
    }
}
