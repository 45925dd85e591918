//! List markers and outline numbers.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counter {
    Digits,
    Lower,
    Upper,
    LowerRoman,
    UpperRoman,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    Bullet(char),
    /// `3.2` or `C.1`, with its number of parts.
    Decimal(usize),
    Dotted(Counter),
    Bracketed(Counter),
    /// `Article 7` or `Enclosure 2`, by its lower-case word.
    Named(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub style: Style,
    pub value: usize,
    /// Without its dot or brackets.
    pub label: String,
}

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?<bullet>[-*+•◦▪▫●○■□‣·–—➢➤►]|o) ",
        r"(?<bare>[•◦▪●■➢►])",
        r"(?<word>§|(?i:article|section|clause|part|chapter|annex|appendix|schedule|enclosure|exhibit|attachment)) ?(?<named>\d+(?:[.-]\d+)*|[IVX]+|[A-Z])\b(?:[.:]| [-–—])?(?: |$)",
        r"(?<decimal>(?:\d{1,3}|[A-Z]\d?)(?:\.\d{1,4})+)\.?(?: |$)|(?<lettered>[A-Z]\d{1,2}|\d{1,3}(?:-\d{1,3}){2})\. ",
        r"\(?(?<bracketed>\d{1,3}|[a-z]{1,5}|[A-Z])\)(?: |$)",
        r"(?<dotted>\d{1,3}|[a-z]{1,5}|[A-Z]|[IVX]+)\.(?: |$|--|—|–)",
    ];
    Regex::new(&format!("^(?:{})", forms.join("|"))).expect("the pattern is valid")
});

/// The possible readings of the marker that `text` starts with, and its length: `(i)` is a letter or a numeral.
pub fn read_marker(text: &str) -> Option<(Vec<Marker>, usize)> {
    let found = MARKER.captures(text)?;
    let (length, group) = (found[0].len(), |name| {
        found.name(name).map(|part| part.as_str())
    });
    let starts_lower = text[length..].starts_with(char::is_lowercase);
    let last_number = |label: &str| {
        label
            .rsplit(['.', '-'])
            .next()
            .and_then(|last| counters(last).first().map(|(_, value)| *value))
            .unwrap_or(0)
    };
    let one = |style, label: String, value| {
        vec![Marker {
            style,
            value,
            label,
        }]
    };
    let each = |label: &str, style: fn(Counter) -> Style| {
        counters(label)
            .into_iter()
            .map(|(counter, value)| Marker {
                style: style(counter),
                value,
                label: label.into(),
            })
            .collect()
    };
    // "● = allowed" explains its sign.
    if text[length..].starts_with("= ") {
        return None;
    }
    let readings = if let Some(bullet) = group("bullet").or(group("bare")) {
        one(Style::Bullet(bullet.chars().next()?), String::new(), 0)
    } else if let (Some(word), Some(number)) = (group("word"), group("named")) {
        // "Section 3.2 does not apply" is a sentence about a section.
        if starts_lower || text[length..].starts_with(['(', ',']) {
            return None;
        }
        let mut name = word.to_lowercase();
        name[..word.len().min(usize::from(word.is_ascii()))].make_ascii_uppercase();
        one(
            Style::Named(word.to_lowercase()),
            format!("{name} {number}"),
            last_number(number),
        )
    } else if let Some(label) = group("decimal").or(group("lettered")) {
        one(
            Style::Decimal(label.split(['.', '-']).count()),
            label.into(),
            last_number(label),
        )
    } else if let Some(label) = group("bracketed") {
        each(label, Style::Bracketed)
    } else {
        each(group("dotted")?, Style::Dotted)
    };
    (!readings.is_empty()).then_some((readings, length))
}

fn counters(label: &str) -> Vec<(Counter, usize)> {
    if let Ok(number) = label.parse() {
        return vec![(Counter::Digits, number)];
    }
    let (lower, bytes) = (label.to_lowercase(), label.as_bytes());
    let (letters, numerals) = if lower == label {
        (Counter::Lower, Counter::LowerRoman)
    } else {
        (Counter::Upper, Counter::UpperRoman)
    };
    let position = |at: usize| usize::from(lower.as_bytes()[at].saturating_sub(b'a')) + 1;
    let as_letter = match bytes {
        [_] => Some(position(0)),
        [first, second] if first == second => Some(26 + position(0)),
        [b'a', _] if !["am", "an", "as", "at"].contains(&label) => Some(26 + position(1)),
        _ => None,
    };
    let as_numeral = (1..40).find(|&value| roman(value) == lower);
    as_letter
        .map(|value| (letters, value))
        .into_iter()
        .chain(as_numeral.map(|value| (numerals, value)))
        .collect()
}

pub fn roman(mut value: usize) -> String {
    let mut numeral = String::new();
    for (size, letters) in [
        (1000, "m"),
        (900, "cm"),
        (500, "d"),
        (400, "cd"),
        (100, "c"),
        (90, "xc"),
        (50, "l"),
        (40, "xl"),
        (10, "x"),
        (9, "ix"),
        (5, "v"),
        (4, "iv"),
        (1, "i"),
    ] {
        numeral += &letters.repeat((value / size).min(9));
        value %= size;
    }
    numeral
}

impl Marker {
    /// Whether it numbers the item after that one.
    pub fn follows(&self, earlier: &Self) -> bool {
        self.style == earlier.style && self.value == earlier.value + 1
    }

    /// The marker before it, in a list that counts by digits or single letters.
    pub fn previous(&self) -> Option<Self> {
        let (Style::Dotted(counter) | Style::Bracketed(counter)) = self.style else {
            return None;
        };
        let value = self.value.checked_sub(1).filter(|value| *value > 0)?;
        let label = match counter {
            Counter::Digits => value.to_string(),
            Counter::Lower => ('a'..='z').nth(value - 1)?.into(),
            Counter::Upper => ('A'..='Z').nth(value - 1)?.into(),
            Counter::LowerRoman | Counter::UpperRoman => return None,
        };
        Some(Self {
            style: self.style.clone(),
            value,
            label,
        })
    }

    /// The full number of this item under the one numbered `outer`.
    pub fn number_under(&self, outer: Option<&str>) -> Option<String> {
        let label = &self.label;
        let is_attachment = |outer: &str| {
            !outer.contains(',')
                && [
                    "Enclosure",
                    "Appendix",
                    "Attachment",
                    "Annex",
                    "Schedule",
                    "Exhibit",
                ]
                .iter()
                .any(|word| outer.starts_with(word))
        };
        Some(match (&self.style, outer) {
            (Style::Bullet(_), _) => return outer.map(str::to_owned),
            (Style::Decimal(_) | Style::Dotted(_), Some(outer)) if is_attachment(outer) => {
                format!("{outer}, {label}")
            }
            (Style::Decimal(_), Some(outer)) if outer.contains(", ") => {
                format!("{}, {label}", outer.split(", ").next()?)
            }
            (Style::Named(_) | Style::Decimal(_), _) | (Style::Dotted(_), None) => label.clone(),
            (Style::Dotted(Counter::Digits) | Style::Bracketed(_), outer) => {
                format!("{}({label})", outer.unwrap_or_default())
            }
            (Style::Dotted(_), Some(outer)) => format!("{outer}.{label}"),
        })
    }
}

/// The parts of an outline number, however it is punctuated: `5.c.(2)` and `Paragraph 5c(2)` give `5`, `c`, `2`.
pub fn section_parts(number: &str) -> Vec<String> {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\d+|[a-z]+").expect("the pattern is valid"));
    let lower = number.to_lowercase();
    let parts = PART.find_iter(&lower).map(|part| part.as_str());
    parts
        .filter(|part| !crate::lexicon::list("section-words").has(part))
        .map(str::to_owned)
        .collect()
}
