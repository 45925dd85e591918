//! The words of a paragraph as they show: fields by their results, controls by their state, symbols by their looks.

use super::styles::{ground_under, is_on};
use super::tabs::Gap;
use super::{Field, Reader, Version, note_label, shows_placeholder};
use crate::document::block::{HIDDEN, STRUCK_OUT};
use crate::document::readers::numbering::value;
use crate::document::readers::package::descendants;
use crate::document::text::Text;
use crate::document::{Caveat, colour, notes, symbols};
use crate::xml::Element;

/// The formatting of a run, nearest first.
struct Format<'a>(Vec<&'a Element>);

impl<'a> Format<'a> {
    fn get(&self, name: &str) -> Option<&'a Element> {
        self.0.iter().find_map(|each| each.child(name))
    }

    fn has(&self, flag: &str) -> bool {
        self.get(flag).is_some_and(is_on)
    }

    fn value(&self, name: &str) -> &'a str {
        self.get(name)
            .and_then(|own| own.attribute("val"))
            .unwrap_or_default()
    }

    fn font(&self) -> &'a str {
        let fonts = self.0.iter().filter_map(|each| each.child("rFonts"));
        fonts
            .into_iter()
            .find_map(|fonts| fonts.attribute("ascii").or(fonts.attribute("hAnsi")))
            .unwrap_or_default()
    }
}

fn symbol(font: &str, code: Option<&str>) -> char {
    let code = code
        .and_then(|code| u32::from_str_radix(code, 16).ok())
        .unwrap_or(0);
    let is_root = font == "Symbol" && code & 0xff == 0xd6;
    let unicode = char::from_u32(code).filter(|letter| !('\u{f000}'..='\u{f0ff}').contains(letter));
    symbols::in_font(font, code)
        .or(is_root.then_some('✓'))
        .or(unicode)
        .unwrap_or('▪')
}

/// What an old-style form field shows, if it has no result of its own.
fn form_field(data: &Element) -> Option<&str> {
    if let Some(checkbox) = data.child("checkBox") {
        return Some(symbols::checkbox(
            checkbox
                .child("checked")
                .or(checkbox.child("default"))
                .is_some_and(is_on),
        ));
    }
    let list = data.child("ddList")?;
    let chosen = value(list, "result")
        .or(value(list, "default"))
        .and_then(|index| index.parse().ok());
    list.all("listEntry")
        .nth(chosen.unwrap_or(0))?
        .attribute("val")
}

impl<'a> Reader<'a> {
    pub(super) fn runs(
        &mut self,
        owner: &'a Element,
        style: Option<&str>,
        version: Version,
        text: &mut Text,
    ) {
        let outside = self.within.ground;
        let properties = self.styles.properties(owner.child("pPr"), style, "pPr");
        if owner.name == "p" {
            self.within.ground = properties.into_iter().rev().fold(outside, ground_under);
        }
        for child in &owner.children {
            let checkbox = child.child("sdtPr").and_then(|own| own.child("checkbox"));
            match (child.name.as_str(), version) {
                ("pPr" | "sdtPr" | "Fallback", _) => {}
                ("del" | "moveFrom", Version::Accepted) | ("ins" | "moveTo", Version::Rejected) => {
                    text.omit()
                }
                ("r", _) => self.run(child, style, version, text),
                _ if checkbox.is_some() => {
                    let ticked = checkbox
                        .and_then(|own| own.child("checked"))
                        .is_some_and(is_on);
                    text.push(symbols::checkbox(ticked), 0, false);
                    // Some writers put the option's words into the control too.
                    let words = descendants(child, "t")
                        .into_iter()
                        .map(|part| part.text.trim_start_matches(['☐', '☑', '☒']));
                    words
                        .filter(|words| words.chars().count() > 1)
                        .for_each(|words| text.push(words, 0, false));
                }
                _ => {
                    let start = text.as_str().len();
                    self.runs(child, style, version, text);
                    if shows_placeholder(child) {
                        text.flag_from(start, Caveat::Placeholder);
                    }
                }
            }
        }
        self.within.ground = outside;
    }

    fn format(&self, run: &'a Element, style: Option<&str>, version: Version) -> Format<'a> {
        let current = run.child("rPr");
        let earlier = current
            .and_then(|own| own.child("rPrChange"))
            .filter(|_| version == Version::Rejected);
        let own = earlier.map_or(current, |change| change.child("rPr"));
        let layers = [
            self.styles
                .properties(own, own.and_then(|own| value(own, "rStyle")), "rPr"),
            self.styles.properties(None, style, "rPr"),
            self.styles.properties(None, self.within.table_style, "rPr"),
            self.styles.default_run.into_iter().collect(),
        ];
        Format(layers.concat())
    }

    fn run(&mut self, run: &'a Element, style: Option<&str>, version: Version, text: &mut Text) {
        let format = self.format(run, style, version);
        let is_struck = format.has("strike") || format.has("dstrike");
        let start = text.as_str().len();
        for part in &run.children {
            let shows = !self.fields.contains(&Field::Code) && !is_struck && !format.has("vanish");
            match (part.name.as_str(), part.attribute("fldCharType")) {
                ("fldChar", Some("begin")) => {
                    let shown = part.child("ffData").and_then(form_field).filter(|_| shows);
                    text.push(shown.unwrap_or_default(), 0, false);
                    self.fields.push(Field::Code);
                }
                ("fldChar", Some("separate")) => self
                    .fields
                    .last_mut()
                    .into_iter()
                    .for_each(|field| *field = Field::Result),
                ("fldChar", _) => _ = self.fields.pop(),
                ("rPr", _) => {}
                _ if shows => self.content(part, &format, version, text),
                ("t" | "sym", _) if !self.fields.contains(&Field::Code) => {
                    text.omit_words(&part.text);
                    self.reading
                        .warn(if is_struck { STRUCK_OUT } else { HIDDEN });
                }
                _ => {}
            }
        }
        if format.value("vertAlign") == "superscript" && run.child("t").is_some() {
            notes::mark_raised(text, start);
        }
        let layers = format.0.iter().rev().copied();
        let ground = layers.fold(self.within.ground, ground_under);
        let is_unseen = colour::hides(ground, colour::parse(format.value("color")));
        if self
            .styles
            .name(format.get("rStyle").and_then(|own| own.attribute("val")))
            == "Placeholder Text"
        {
            text.flag_from(start, Caveat::Placeholder);
        }
        if (is_unseen
            || format
                .value("sz")
                .parse()
                .is_ok_and(|half_points: u32| half_points <= 4))
            && text.as_str().len() > start
        {
            text.flag_from(start, Caveat::Hidden);
        }
    }

    fn content(&mut self, part: &'a Element, format: &Format, version: Version, text: &mut Text) {
        let emphasised = format.has("b") || format.has("i") || format.has("u");
        let is_hidden = part
            .attribute("style")
            .is_some_and(|style| style.contains("visibility:hidden"))
            || matches!(
                part.child("docPr").and_then(|own| own.attribute("hidden")),
                Some("1" | "true")
            );
        match part.name.as_str() {
            _ if is_hidden => self.reading.warn(HIDDEN),
            // An empty text field shows as five en spaces.
            "t" if part.text.starts_with("\u{2002}\u{2002}")
                || part.text == "\u{2002}" && !self.fields.is_empty() =>
            {
                text.push("___", 0, false)
            }
            "t" | "delText" => {
                let font = format.font();
                let is_pictures = symbols::in_font(font, 'a'.into()).is_some();
                let shown = |letter: char| symbols::in_font(font, letter.into()).unwrap_or(letter);
                let words = if is_pictures {
                    part.text.chars().map(shown).collect()
                } else {
                    part.text.clone()
                };
                text.push(&words, 0, emphasised);
            }
            name @ ("tab" | "ptab" | "br" | "cr") => {
                let gap = if name.ends_with("tab") {
                    Gap::Tab
                } else {
                    Gap::Line
                };
                self.gaps.push(gap(text.as_str().len()));
                text.space();
            }
            "noBreakHyphen" => text.push("-", 0, false),
            "sym" | "symEx" => text.push(
                &symbol(
                    part.attribute("font").unwrap_or_default(),
                    part.attribute("char"),
                )
                .to_string(),
                0,
                false,
            ),
            "footnoteReference" | "endnoteReference" => {
                let label = note_label(part.name.trim_end_matches("Reference"), part);
                text.push(&notes::mark(&label), 0, false);
                self.waiting.extend(self.notes.remove(&label));
            }
            "docPr" => {
                let labels = ["descr", "title"]
                    .into_iter()
                    .filter_map(|name| part.attribute(name));
                text.push(
                    labels
                        .into_iter()
                        .find_map(symbols::named)
                        .unwrap_or_default(),
                    0,
                    false,
                );
            }
            "txbxContent" | "relIds" | "OLEObject" => self
                .waiting
                .extend((version == Version::Accepted).then_some(part)),
            "instrText" | "delInstrText" | "Fallback" | "rt" => {}
            _ => part
                .children
                .iter()
                .for_each(|inner| self.content(inner, format, version, text)),
        }
    }
}
