//! What makes a table less than plain.

use std::fmt;

use crate::document::Caveat;
use crate::lexicon::{self, list};

/// Why a permit from a table is held.
#[derive(Clone, Debug, PartialEq)]
pub enum Uncertainty {
    AmbiguousMark,
    UnknownCell,
    MissingLabel,
    DoubtfulCaption,
    Describes,
    /// A column's name and its cell.
    Column(String),
    /// The name of a column, or of several.
    Group(String),
    Title(String),
    Commented,
    Caveat(Caveat),
}

impl fmt::Display for Uncertainty {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AmbiguousMark => {
                formatter.write_str("its mark has several meanings, and no legend says which")
            }
            Self::UnknownCell => formatter.write_str("its cell is neither a mark nor an action"),
            Self::MissingLabel => formatter.write_str("its row or column has no name"),
            Self::DoubtfulCaption => formatter.write_str("its table may list what is not allowed"),
            Self::Describes => {
                formatter.write_str("its table says what a role does, and not that it is allowed")
            }
            Self::Column(wording) => write!(formatter, "its row says “{wording}”"),
            Self::Group(name) => write!(formatter, "its table’s header says “{name}”"),
            Self::Title(title) => write!(formatter, "its table stands under “{title}”"),
            Self::Commented => formatter.write_str("its row may be commented out"),
            Self::Caveat(caveat) => caveat.fmt(formatter),
        }
    }
}

pub fn is_limiting_topic(text: &str) -> bool {
    let words = lexicon::words(text);
    list("limiting-topics").occurs_in(&words)
        || is_lapsed(text)
        || list("prepositions").prefix_of(&words).is_some()
}

/// "Requested access", "Not approved"
pub fn is_lapsed(text: &str) -> bool {
    list("lapsed-words").occurs_in(&lexicon::words(text))
}

/// "Sign-off needed"
pub fn is_demand(text: &str) -> bool {
    list("demanding-words").occurs_in(&lexicon::words(text))
}
