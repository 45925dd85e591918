//! What every reader gives: blocks in reading order.

use super::text::Text;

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
}

impl Block {
    /// Its texts, unless they are shown as they are.
    pub fn prose_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Self::Heading(_, text)
            | Self::Paragraph(text)
            | Self::Item { text, .. }
            | Self::Continuation { text, .. }
            | Self::Note { text, .. } => vec![text],
            Self::Table(rows) => rows.iter_mut().flatten().collect(),
            Self::Literal(_) | Self::Field(_) => Vec::new(),
        }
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
}

impl Reading {
    pub fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.into());
        }
    }
}

/// Why a file cannot be read, and what to do about it.
pub type Refusal = String;

/// The heading level of a term in a definition list.
pub const DEFINED_TERM: usize = 99;
pub const DEEPEST_NESTING: usize = 200;
pub const STRUCK_OUT: &str = "struck-through text was left out";
