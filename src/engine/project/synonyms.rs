//! Pairs of terms that may be one. They are only ever asked about.

use std::collections::{BTreeMap, BTreeSet};

use crate::lexicon::{self, list};
use crate::policy::wording::{fold, split_qualifier};
use crate::policy::{Hierarchy, Kind, Term};

/// Fewer initials than this match by chance.
const FEWEST_INITIALS: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Sense(u32),
    Word(String),
}

fn meaning(word: String) -> Meaning {
    match lexicon::senses(&word).next() {
        Some(sense) if lexicon::is_noun(&word) => Meaning::Sense(sense),
        _ => Meaning::Word(word),
    }
}

fn initials(term: &str) -> String {
    let words = lexicon::words(term);
    let content = words
        .iter()
        .filter(|word| !list("function-words").has(word));
    content.filter_map(|word| word.chars().next()).collect()
}

/// Unlinked terms whose words have the same commonest senses, or of which one is the other's initials. The shorter
/// comes first.
pub(super) fn lookalikes(kind: Kind, hierarchy: &Hierarchy) -> BTreeSet<[&Term; 2]> {
    let mut by_meaning = BTreeMap::<Vec<Meaning>, Vec<&Term>>::new();
    let mut pairs = Vec::new();
    for term in hierarchy.terms() {
        if split_qualifier(term).1.is_some() {
            continue;
        }
        let meanings = fold(kind, term).into_iter().map(meaning).collect();
        let same = by_meaning.entry(meanings).or_default();
        pairs.extend(same.first().map(|first| [*first, term]));
        same.push(term);

        let initials = initials(term);
        if initials.len() >= FEWEST_INITIALS && !lexicon::is_word(&initials) {
            pairs.extend(hierarchy.named(&initials).map(|short| [short, term]));
        }
    }
    let is_above = |one: &Term, other: &Term| hierarchy.above(other).any(|(term, _)| term == one);
    pairs.retain(|[one, other]| !is_above(one, other) && !is_above(other, one));
    for pair in &mut pairs {
        pair.sort_by_key(|term| term.len());
    }
    pairs.into_iter().collect()
}
