//! Automatic numbering. Word stores the rule for a list's numbers, and never the numbers.

use std::collections::{HashMap, HashSet};

use crate::document::marker::roman;
use crate::document::symbols;
use crate::xml::Element;

const LEVELS: usize = 9;

/// A number in a format named as Word or HTML names it.
pub fn count_as(number: usize, format: &str) -> String {
    let letters = || {
        char::from(b'a' + (number.saturating_sub(1) % 26) as u8)
            .to_string()
            .repeat(number.div_ceil(26).clamp(1, 9))
    };
    match format {
        "lowerLetter" | "a" => letters(),
        "upperLetter" | "A" => letters().to_uppercase(),
        "lowerRoman" | "i" => roman(number),
        "upperRoman" | "I" => roman(number).to_uppercase(),
        "decimalZero" => format!("{number:02}"),
        "none" => String::new(),
        _ => number.to_string(),
    }
}

pub fn value<'a>(owner: &'a Element, name: &str) -> Option<&'a str> {
    owner.child(name)?.attribute("val")
}

/// A bullet may be a box to tick, or a cross.
fn bullet(level: &Element) -> &'static str {
    let letter = value(level, "lvlText")
        .and_then(|text| text.chars().next())
        .unwrap_or('•');
    let font = level
        .child("rPr")
        .and_then(|own| own.child("rFonts")?.attribute("ascii"));
    match symbols::in_font(font.unwrap_or_default(), letter.into())
        .or(symbols::plain(letter))
        .unwrap_or(letter)
    {
        '☐' => "• ☐",
        '✗' => "• ✗",
        _ => "•",
    }
}

#[derive(Default)]
pub struct Numbering {
    definitions: Element,
    /// Lists that share a definition share their counters.
    counters: HashMap<String, [Option<usize>; LEVELS]>,
    restarted: HashSet<(String, usize)>,
}

impl Numbering {
    pub fn new(definitions: Element) -> Self {
        Self {
            definitions,
            ..Self::default()
        }
    }

    /// The marker that [`Self::next`] would give, without counting it.
    pub fn peek(&mut self, list: &str, level: usize) -> Option<String> {
        let before = (self.counters.clone(), self.restarted.clone());
        let marker = self.next(list, level);
        (self.counters, self.restarted) = before;
        marker
    }

    /// The marker of the next paragraph at this level of this list.
    pub fn next(&mut self, list: &str, level: usize) -> Option<String> {
        let level = level.min(LEVELS - 1);
        let instance = self
            .definitions
            .all("num")
            .find(|num| num.attribute("numId") == Some(list))?;
        let mut definition = self
            .definitions
            .all("abstractNum")
            .find(|each| each.attribute("abstractNumId") == value(instance, "abstractNumId"))?;
        if let Some(style) = value(definition, "numStyleLink") {
            definition = self
                .definitions
                .all("abstractNum")
                .find(|each| value(each, "styleLink") == Some(style))?;
        }
        let at_level = |each: &&Element, level: usize| {
            each.attribute("ilvl").and_then(|own| own.parse().ok()) == Some(level)
        };
        let overriding = |level: usize| {
            instance
                .all("lvlOverride")
                .find(|each| at_level(each, level))
        };
        let rule = |level: usize| {
            overriding(level)
                .and_then(|each| each.child("lvl"))
                .or_else(|| definition.all("lvl").find(|each| at_level(each, level)))
        };
        let start = |level: usize| {
            rule(level)
                .and_then(|rule| value(rule, "start")?.parse().ok())
                .unwrap_or(1usize)
        };

        let counters = self
            .counters
            .entry(definition.attribute("abstractNumId")?.into())
            .or_default();
        let restart = overriding(level)
            .and_then(|each| value(each, "startOverride")?.parse().ok())
            .filter(|_| self.restarted.insert((list.into(), level)));
        counters[level] = restart
            .or(counters[level].map(|last| last.saturating_add(1)))
            .or(Some(start(level)));
        for (deeper, counter) in counters.iter_mut().enumerate().skip(level + 1) {
            // A level may restart only after a higher one than its parent, or never.
            let restarts_after =
                rule(deeper).and_then(|rule| value(rule, "lvlRestart")?.parse::<usize>().ok());
            counter.take_if(|_| restarts_after.is_none_or(|after| level < after));
        }
        let own = rule(level)?;
        if value(own, "numFmt") == Some("bullet") {
            return Some(bullet(own).into());
        }
        let mut marker = value(own, "lvlText")?.to_owned();
        for (outer, counter) in counters.iter_mut().enumerate().take(level + 1) {
            let format = rule(outer)
                .and_then(|rule| value(rule, "numFmt"))
                .filter(|format| own.child("isLgl").is_none() || *format == "decimalZero");
            marker = marker.replace(
                &format!("%{}", outer + 1),
                &count_as(
                    *counter.get_or_insert(start(outer)),
                    format.unwrap_or_default(),
                ),
            );
        }
        // A bare "3" or "a" would read as a word.
        Some(
            if !marker.is_empty() && marker.chars().all(char::is_alphanumeric) {
                marker + "."
            } else {
                marker
            },
        )
    }
}
