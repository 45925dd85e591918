//! What every reader gives: blocks in reading order.

use std::sync::LazyLock;

use regex::Regex;

use super::Caveat;
use super::outline::has_modal;
use super::text::Text;
use crate::lexicon::{self, list};

#[derive(Debug)]
pub enum Block {
    /// A heading by its markup or font, with its level from 1.
    Heading(usize, Text),
    /// It may begin with a typed marker, or turn out to be a heading.
    Paragraph(Text),
    /// An item of a marked-up list, its marker first. `depth` grows with nesting, by any step.
    Item {
        depth: usize,
        text: Text,
    },
    /// A further paragraph of the item at this depth.
    Continuation {
        depth: usize,
        text: Text,
    },
    Table(Vec<Vec<Text>>),
    Literal(Text),
    /// A footnote. It leaves the outline around it as it is.
    Note {
        label: String,
        text: Text,
    },
    /// A `key: value` line about the document.
    Field(Text),
    /// Sentences from a header, a footer or a stamp, which stand under no heading.
    Margin(Text),
}

impl Block {
    /// Its texts, unless they are shown as they are.
    pub fn prose_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Self::Heading(_, text)
            | Self::Paragraph(text)
            | Self::Item { text, .. }
            | Self::Continuation { text, .. }
            | Self::Margin(text)
            | Self::Note { text, .. } => vec![text],
            Self::Table(rows) => rows.iter_mut().flatten().collect(),
            Self::Literal(_) | Self::Field(_) => Vec::new(),
        }
    }

    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Self::Literal(text) | Self::Field(text) => vec![text],
            other => other.prose_mut(),
        }
    }

    /// Stands for something that a person would see and that cannot be read.
    pub fn unreadable(description: &str, origin: usize) -> Self {
        let mut text = Text::new(&format!("[{description}]"), origin);
        text.flag_from(0, Caveat::Unreadable);
        Self::Literal(text)
    }

    /// A reviewer's comment is no rule, and is reported if it forbids something.
    pub fn comment(mut text: Text) -> Self {
        if forbids_in_words(text.as_str()) {
            text.flag_from(0, Caveat::Unreadable);
        }
        Self::Literal(text)
    }

    /// The block for text inside a list item, given its depth and whether it has given a block yet, or outside any.
    pub fn within(item: Option<(usize, &mut bool)>, text: Text) -> Option<Self> {
        (!text.is_empty()).then(|| {
            match item.map(|(depth, started)| (depth, std::mem::replace(started, true))) {
                Some((depth, true)) => Self::Continuation { depth, text },
                Some((depth, false)) => Self::Item { depth, text },
                None => Self::Paragraph(text),
            }
        })
    }
}

pub fn forbids_in_words(text: &str) -> bool {
    static BAN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?im)\b(?:(?:must|shall|may|should)\s+(?:not|never)|cannot|prohibited|forbidden|not\s+(?:allowed|permitted))\b|^\s*(?:do not|don't|never) ").expect("the pattern is valid")
    });
    BAN.is_match(text)
}

/// What the origins in a reader's [`Text`] count.
#[derive(Debug, Default)]
pub enum Origins {
    /// Bytes of this decoded file.
    Bytes(String),
    Lines,
    Pages,
    #[default]
    Nothing,
}

#[derive(Debug, Default)]
pub struct Reading {
    pub blocks: Vec<Block>,
    pub origins: Origins,
    pub warnings: Vec<String>,
    /// The text of headers, footers, banners and stamps.
    pub margins: Vec<Text>,
}

impl Reading {
    /// Takes in a file that is embedded at `origin`, and gives its blocks.
    pub fn embed(&mut self, inner: Self, origin: usize) -> Vec<Block> {
        inner.warnings.iter().for_each(|warning| self.warn(warning));
        let mut blocks = with_margins(inner.blocks, inner.margins);
        blocks
            .iter_mut()
            .flat_map(Block::texts_mut)
            .for_each(|text| text.relocate(origin));
        blocks
    }

    pub fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.into());
        }
    }
}

/// A status in a margin goes first, as a banner does, and a rule last. Titles and page numbers are dropped.
pub fn with_margins(blocks: Vec<Block>, margins: Vec<Text>) -> Vec<Block> {
    let (mut first, mut last, mut seen) =
        (Vec::new(), Vec::new(), std::collections::HashSet::new());
    for text in margins {
        let words = lexicon::words(
            &text
                .as_str()
                .replace(|letter: char| letter.is_ascii_digit(), ""),
        );
        if !seen.insert(words.clone()) {
            continue;
        }
        let is_rule =
            has_modal(text.as_str()) || list("margin-words").occurs_in(&words) && words.len() > 2;
        if list("status-words").occurs_in(&words) && !has_modal(text.as_str()) {
            let origin = text.origins().map_or(0, |(first, _)| first);
            let mut status = Text::new(if words[0] == "status" { "" } else { "Status: " }, origin);
            status.append(&text);
            first.push(Block::Field(status));
        } else if is_rule {
            last.push(Block::Margin(text));
        }
    }
    first.into_iter().chain(blocks).chain(last).collect()
}

/// Why a file cannot be read, and what to do about it.
pub type Refusal = String;

/// The heading level of a term in a definition list.
pub const DEFINED_TERM: usize = 99;
pub const DEEPEST_NESTING: usize = 200;
pub const HIDDEN: &str = "hidden text was left out";
pub const STRUCK_OUT: &str = "struck-through text was left out";
