//! The kinds of term, and of link between two terms.

use serde::{Deserialize, Serialize};

/// What a term names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// Who acts.
    Role,
    /// What they do.
    Action,
    /// What they do it to.
    Resource,
    /// What they do it for.
    Purpose,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Role, Self::Action, Self::Resource, Self::Purpose];
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["role", "action", "resource", "purpose"][*self as usize])
    }
}

/// Why one term lies beneath another. Prohibitions pass through every link, permits through the first two kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Passage {
    Stated,
    Harmless,
    Modifier,
}
