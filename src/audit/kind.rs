//! The kinds of finding.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Gives each kind its name in one place.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// What a finding is about. It prints, serialises, sorts and compares as its name, such as `permit-deny`.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum FindingKind {
            $($(#[$doc])* $kind,)*
            /// What one of the user's own checks found, under a name that no built-in kind has.
            Custom(String),
        }

        impl FindingKind {
            /// Its name in reports and waivers.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$kind => $name,)*
                    Self::Custom(name) => name,
                }
            }
        }

        impl From<&str> for FindingKind {
            fn from(name: &str) -> Self {
                match name {
                    $($name => Self::$kind,)*
                    _ => Self::Custom(name.into()),
                }
            }
        }
    };
}

kinds! {
    /// The same request is permitted and forbidden.
    PermitDeny = "permit-deny",
    /// Someone must do what they are forbidden to do.
    DutyDeny = "duty-deny",
    /// A permit reaches beyond an “only”.
    Exclusivity = "exclusivity",
    /// One role is permitted two actions that no one person may both take.
    Separation = "separation",
    /// Something must be kept for longer than it may be kept.
    Limit = "limit",
    /// A held permit would clash with a prohibition.
    HeldClash = "held-clash",
    /// A prohibition that names no resource may cover a rule.
    WidenedClash = "widened-clash",
    /// Two rules clash if their differently worded circumstances can meet.
    PossibleClash = "possible-clash",
    /// Two rules clash only if a guess about their words is right.
    GuessedClash = "guessed-clash",
    /// A model thinks that two statements contradict each other.
    SuspectedConflict = "suspected-conflict",
    /// Two statements seem to give two figures, or two approvers, for one thing.
    DifferingFigures = "differing-figures",
    /// A sentence contradicts a requirement.
    ContradictedRequirement = "contradicted-requirement",
    /// A rule cites a section that its document does not have.
    DanglingReference = "dangling-reference",
    /// A term is defined twice.
    DefinedTwice = "defined-twice",
    /// A sentence sets its whole document's status, scope or dates.
    DocumentStatus = "document-status",
    /// Someone must do what others are permitted to do and they are not.
    DutyWithoutPermission = "duty-without-permission",
    /// A permit is held for review, and is not exported.
    HeldRule = "held-rule",
    /// Two terms are each defined as a kind of the other.
    HierarchyCycle = "hierarchy-cycle",
    /// A rule's condition can never hold.
    ImpossibleCondition = "impossible-condition",
    /// An item seems to have nothing to do with where it stands.
    Misplaced = "misplaced",
    /// A prohibition covers all of a permit.
    NeverEffective = "never-effective",
    /// The built-in reader and the user's model read a sentence differently.
    ReadersDisagree = "readers-disagree",
    /// A rule adds nothing, because another sentence says as much.
    Redundant = "redundant",
    /// A review no longer fits the documents.
    StaleReview = "stale-review",
    /// Permits go to "we" or "you", and nothing says who that is.
    UnknownParty = "unknown-party",
    /// A sentence seems to state a rule that could not be read.
    Unread = "unread",
    /// A sentence seems to forbid something that could not be read.
    UnreadProhibition = "unread-prohibition",
    /// A permit names what no catalogue entry is.
    UnboundPermit = "unbound-permit",
    /// A prohibition names what no catalogue entry is.
    UnboundProhibition = "unbound-prohibition",
    /// A permit leaves out what no catalogue entry is.
    UnboundExclusion = "unbound-exclusion",
    /// No rule covers some catalogue entries.
    UncoveredEntry = "uncovered-entry",
}

impl FindingKind {
    /// Whether a user's check asks, by its name, for a witness of each pair of rules that it finds.
    pub(super) fn is_custom_clash(&self) -> bool {
        matches!(self, Self::Custom(name) if name.ends_with("-clash"))
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for FindingKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for FindingKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| name.as_str().into())
    }
}

impl AsRef<str> for FindingKind {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

/// With another kind, or with a name.
impl<T: AsRef<str> + ?Sized> PartialEq<T> for FindingKind {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for FindingKind {}

/// By name, so that the order of a report does not hang on that of the variants.
impl Ord for FindingKind {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for FindingKind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for FindingKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_stored_compared_and_sorted_as_its_name() {
        let json = r#"["permit-deny","our-own","duty-deny"]"#;
        let mut kinds: Vec<FindingKind> = serde_json::from_str(json).unwrap();
        assert!(matches!(
            kinds[..],
            [
                FindingKind::PermitDeny,
                FindingKind::Custom(_),
                FindingKind::DutyDeny
            ]
        ));
        assert_eq!(serde_json::to_string(&kinds).unwrap(), json);
        kinds.sort();
        assert_eq!(kinds, ["duty-deny", "our-own", "permit-deny"]);
        assert_eq!(format!("{:8}|", kinds[1]), "our-own |");
    }
}
