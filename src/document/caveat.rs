//! What a page shows about a passage that its words do not say.

use std::fmt;

use serde::Serialize;

/// Why the permits of a unit, and of the units under it, are held. Its prohibitions apply all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Caveat {
    /// It is visible, could not be read and may forbid something, so it counts as an unread prohibition.
    Unreadable,
    Hidden,
    Verbatim,
    Unticked,
    Unchosen,
    PendingChange,
    Placeholder,
    MissingNote,
    /// It stands under words that are struck out, or is the wording that an amendment removes.
    Struck,
    /// A conditional format strikes it out when some formula holds.
    MaybeStruck,
}

impl fmt::Display for Caveat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreadable => "it could not be read",
            Self::Hidden => "it is hidden from whoever reads the document",
            Self::Verbatim => "it is shown as code",
            Self::Unticked => "it is an option that is not ticked or not agreed",
            Self::Unchosen => "it offers alternatives, and none was chosen",
            Self::PendingChange => "a tracked change to it is neither accepted nor rejected",
            Self::Placeholder => "it has a blank that was not filled in",
            Self::MissingNote => "it refers to a note that cannot be found",
            Self::Struck => "it belongs to wording that was taken out",
            Self::MaybeStruck => "a conditional format may strike it out",
        })
    }
}
