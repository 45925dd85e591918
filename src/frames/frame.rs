//! What one unit says, as spans of the document. docs/frames.md gives the meaning of each force and key.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::policy::Span;

/// An enum whose variants have a name in the notation. Their order is that of the trained reader's outputs.
macro_rules! named {
    ($name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name { $(#[serde(rename = $text)] $variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.name().eq_ignore_ascii_case(name))
            }
        }
    };
}

named!(Force {
    Permit = "permit",
    Deny = "deny",
    Oblige = "oblige",
    Does = "does",
    Separates = "separates",
    Repeats = "repeats",
    Means = "means",
    Same = "same",
    Addresses = "addresses",
    Limits = "limits",
    Voids = "voids",
    Exempts = "exempts",
    Forbids = "forbids",
});

named!(Key {
    Action = "a",
    Subject = "s",
    Resource = "r",
    If = "if",
    Unless = "unless",
    Purpose = "for",
    Recipient = "to",
    Except = "except",
    Despite = "despite",
    From = "from",
    Until = "until",
});

named!(Extent {
    Previous = "previous",
    Below = "below",
    Section = "section",
    Document = "document",
    Cited = "cited",
    Named = "named",
});

named!(Actor {
    Reader = "reader",
    Author = "author",
});

impl Force {
    /// Whether its frames have an action.
    pub fn has_action(self) -> bool {
        self <= Self::Separates
    }

    /// Whether its frames are about other units, and have an extent.
    pub fn surrounds(self) -> bool {
        self >= Self::Limits
    }
}

impl Key {
    /// The keys that `only` can name.
    pub const EXCLUSIVE: [Self; 6] = [
        Self::Action,
        Self::Subject,
        Self::Resource,
        Self::If,
        Self::Purpose,
        Self::Recipient,
    ];

    /// Whether it narrows what a rule covers, as opposed to naming it.
    pub fn narrows(self) -> bool {
        !matches!(
            self,
            Self::Action | Self::Subject | Self::Resource | Self::Despite
        )
    }
}

/// A quotation with its part in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub key: Key,
    /// The frame's unit, or one within its reach.
    pub unit: usize,
    pub span: Span,
    pub probability: f32,
}

impl Argument {
    pub fn words<'a>(&self, document: &'a Document) -> &'a str {
        &document.units[self.unit].text[self.span.range()]
    }

    pub fn overlaps(&self, unit: usize, span: Span) -> bool {
        self.unit == unit && self.span.start < span.end && span.start < self.span.end
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub force: Force,
    /// That the unit has a frame of this force here. A written frame is certain.
    pub probability: f32,
    pub arguments: Vec<Argument>,
    pub only: BTreeSet<Key>,
    pub extent: Option<Extent>,
    /// Who acts, where no words within reach say so. The trained reader never gives it.
    #[serde(skip)]
    pub by: Option<Actor>,
    /// The two readers differ on it.
    #[serde(skip)]
    pub disputed: bool,
}

impl Frame {
    pub fn new(force: Force) -> Self {
        Self {
            force,
            probability: 1.0,
            arguments: Vec::new(),
            only: BTreeSet::new(),
            extent: None,
            by: None,
            disputed: false,
        }
    }

    pub fn all(&self, key: Key) -> impl Iterator<Item = &Argument> {
        self.arguments
            .iter()
            .filter(move |argument| argument.key == key)
    }

    pub fn has(&self, key: Key) -> bool {
        self.all(key).next().is_some()
    }
}

/// The units that a unit's frames may quote, the likeliest first: itself, its lead-ins, the two before it, its headings.
pub fn within_reach(document: &Document, unit: usize) -> Vec<usize> {
    let lead_ins = document
        .ancestors(unit)
        .filter(|&above| !document.units[above].is_heading());
    let before = (unit.saturating_sub(2)..unit).rev();
    let mut seen = BTreeSet::new();
    let all = [unit]
        .into_iter()
        .chain(lead_ins)
        .chain(before)
        .chain(document.headings(unit));
    all.filter(|&each| seen.insert(each)).collect()
}
