//! The links between terms that would turn a suspected conflict into a proved one.

use serde::{Deserialize, Serialize};

use super::overlap::shared_terms;
use crate::compare::Setting;
use crate::policy::{Condition, Kind, Rule, Term, Vocabulary};

/// Rules that are further apart were misread, and no link mends that.
const MOST_LINKS: usize = 3;

/// A link between two terms that no document states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TermLink {
    /// The term that would be merged into the other, or placed beneath it.
    pub term: String,
    /// That other.
    pub other: String,
    /// True if the two would be one, and false if the first would be a kind of the second.
    pub is_same: bool,
}

impl TermLink {
    fn beneath(term: &str, other: &str) -> Self {
        Self {
            term: term.into(),
            other: other.into(),
            is_same: false,
        }
    }

    fn relation(&self) -> &'static str {
        if self.is_same {
            "the same as"
        } else {
            "a kind of"
        }
    }

    /// Such as "is `release` the same as `disclose`?"
    pub fn question(&self) -> String {
        format!("is `{}` {} `{}`?", self.term, self.relation(), self.other)
    }

    /// The line of a `.rules` file that answers yes.
    pub fn statement(&self) -> String {
        let [term, other] =
            [&self.term, &self.other].map(|name| serde_json::Value::from(name.as_str()));
        format!("{term} is {} {other}", self.relation())
    }
}

/// The purposes or the recipients that a rule is confined to.
fn confined_to(rule: &Rule, kind: Kind) -> Vec<&Term> {
    let atoms = rule
        .condition
        .atoms()
        .into_iter()
        .filter(|_| !rule.is_gate());
    let terms = atoms.filter_map(|atom| match (atom, kind) {
        (Condition::Purpose(term), Kind::Purpose) | (Condition::Recipient(term), Kind::Role) => {
            Some(term)
        }
        _ => None,
    });
    terms.collect()
}

/// What a permit or a duty lacks to meet a prohibition. `None` if links alone cannot bring them together.
pub(super) fn missing_links(
    pair @ [rule, ban]: [&Rule; 2],
    vocabulary: &Vocabulary,
) -> Option<Vec<TermLink>> {
    let mut links = Vec::new();
    for (slot, shared) in shared_terms(vocabulary, pair).iter().enumerate() {
        let ((kind, own), (_, theirs)) = (rule.scopes()[slot], ban.scopes()[slot]);
        let is_open = kind != Kind::Resource && own.term.is_none() && theirs.term.is_none();
        if !shared.is_empty() && (kind != Kind::Resource || own.term.is_some()) || is_open {
            continue;
        }
        let (hierarchy, term, other) =
            (&vocabulary[kind], own.term.as_ref()?, theirs.term.as_ref()?);
        let is_above = |one: &Term, two: &Term| hierarchy.above(two).any(|(above, _)| above == one);
        links.push(match () {
            () if hierarchy.concepts[other].stand_in || is_above(other, term) => return None,
            () if kind == Kind::Action => TermLink {
                is_same: true,
                ..TermLink::beneath(term, other)
            },
            () if is_above(term, other) => TermLink::beneath(other, term),
            () => TermLink::beneath(term, other),
        });
    }
    for kind in [Kind::Purpose, Kind::Role] {
        let [own, theirs] = pair.map(|rule| confined_to(rule, kind));
        let meets = |term: &&Term| {
            theirs
                .iter()
                .any(|other| vocabulary[kind].overlapping(term).contains(other))
        };
        let first = own
            .first()
            .zip(theirs.first())
            .filter(|_| !own.iter().any(meets));
        links.extend(first.map(|(term, other)| TermLink::beneath(term, other)));
    }
    let settings = pair.map(|rule| {
        rule.condition
            .facts()
            .find_map(|fact| Setting::of(fact, vocabulary))
    });
    if let [Some(own), Some(theirs)] = &settings
        && !ban.is_gate()
        && own.sort == theirs.sort
        && !own.meets(theirs)
    {
        links.push(TermLink::beneath(&own.name, &theirs.name));
    }
    (links.len() <= MOST_LINKS).then_some(links)
}
