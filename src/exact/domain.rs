//! The names that a request can use, and what each means to each version of a policy.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use crate::policy::{Decider, Kind, Term, TermUse};

/// A name that no document has.
pub const OTHER: &str = "something else";

/// A name for a kind of a term that no document has: its prohibitions apply and its permits do not.
pub fn unlisted(term: &str) -> String {
    format!("unlisted {term}")
}

pub struct Name {
    pub words: String,
    /// What it means in each version.
    pub uses: Vec<Vec<TermUse>>,
    /// False for a name that makes a poorer example than another that would do.
    pub is_plain: bool,
}

/// For each role, the names that its prohibitions reach, and whether its permits do.
type Holders = HashMap<Term, Vec<(usize, bool)>>;

pub struct Domain<'a> {
    pub versions: Vec<&'a Decider>,
    names: [OnceLock<Vec<Name>>; 4],
    holders: OnceLock<Vec<Holders>>,
}

impl<'a> Domain<'a> {
    /// With every term and alias of any version, an unlisted kind of each role and purpose, and an unknown name.
    pub fn new(versions: impl IntoIterator<Item = &'a Decider>) -> Self {
        Self {
            versions: versions.into_iter().collect(),
            names: Default::default(),
            holders: OnceLock::new(),
        }
    }

    /// With just these names, for each [`Kind`].
    pub fn with_names(decider: &'a Decider, names: [Vec<Name>; 4]) -> Self {
        Self {
            names: names.map(OnceLock::from),
            ..Self::new([decider])
        }
    }

    pub fn names(&self, kind: Kind) -> &[Name] {
        self.names[kind as usize].get_or_init(|| self.gather(kind))
    }

    fn gather(&self, kind: Kind) -> Vec<Name> {
        let hierarchies = || {
            self.versions
                .iter()
                .map(|version| &version.vocabulary[kind])
        };
        let terms: BTreeSet<&Term> = hierarchies()
            .flat_map(|hierarchy| hierarchy.terms())
            .collect();
        let aliases = hierarchies().flat_map(|hierarchy| {
            hierarchy
                .concepts
                .values()
                .flat_map(|concept| &concept.aliases)
        });
        let plain = terms
            .iter()
            .copied()
            .chain(aliases)
            .cloned()
            .chain([OTHER.into()]);
        // An unlisted kind of an action or a resource is never permitted.
        let modified = matches!(kind, Kind::Role | Kind::Purpose).then_some(&terms);
        let modified = modified
            .into_iter()
            .flatten()
            .map(|term| (unlisted(term), false));
        let name = |(words, is_plain): (String, bool)| Name {
            uses: hierarchies()
                .map(|hierarchy| hierarchy.interpret(&words, None))
                .collect(),
            words,
            is_plain,
        };
        let mut seen = BTreeSet::new();
        let names = plain.map(|words| (words, true)).chain(modified).map(name);
        names
            .filter(|name| seen.insert(name.uses.clone()))
            .collect()
    }

    pub(super) fn holders(&self, version: usize, role: &Term) -> &[(usize, bool)] {
        let index = |(version, decider): (usize, &&'a Decider)| {
            let (roles, mut holders) = (&decider.vocabulary[Kind::Role], Holders::new());
            for (place, name) in self.names(Kind::Role).iter().enumerate() {
                for used in &name.uses[version] {
                    let (TermUse::Exactly(term) | TermUse::KindOf(term)) = used else {
                        continue;
                    };
                    for (broader, _) in roles.above(term) {
                        holders
                            .entry(broader.clone())
                            .or_default()
                            .push((place, roles.inherits_permits(used, broader)));
                    }
                }
            }
            holders
        };
        let all = self
            .holders
            .get_or_init(|| self.versions.iter().enumerate().map(index).collect());
        all[version].get(role).map_or(&[], Vec::as_slice)
    }
}
