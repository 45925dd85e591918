//! What each entry, prefix and tag is, in the documents' terms.

use std::collections::{BTreeMap, BTreeSet};

use crate::policy::{Catalogue, Hierarchy, Kind, Policy, Selector, Target, Term, TermUse};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meaning {
    /// All of it is each of these.
    pub whole: BTreeSet<TermUse>,
    /// Some of it may be these.
    pub parts: BTreeSet<Term>,
}

/// By id, or by the name of a prefix or a tag.
pub type Meanings = BTreeMap<String, Meaning>;

pub fn term_of(used: &TermUse) -> Option<&Term> {
    match used {
        TermUse::Exactly(term) | TermUse::KindOf(term) => Some(term),
        TermUse::Unknown(_) => None,
    }
}

impl Meaning {
    pub fn of(used: TermUse) -> Self {
        Self {
            whole: [used].into(),
            parts: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.whole.extend(other.whole.iter().cloned());
        self.parts.extend(other.parts.iter().cloned());
    }

    /// The terms whose permits reach it, and those whose prohibitions alone do.
    pub fn above<'a>(&self, hierarchy: &'a Hierarchy) -> BTreeMap<&'a Term, bool> {
        let mut above = BTreeMap::new();
        for used in &self.whole {
            let ancestors = term_of(used).into_iter();
            for (term, passes) in ancestors.flat_map(|term| hierarchy.above(term)) {
                *above.entry(term).or_default() |= passes && matches!(used, TermUse::Exactly(_));
            }
        }
        above
    }

    /// The terms that some part of it may fall under.
    pub fn touching<'a>(&self, hierarchy: &'a Hierarchy) -> BTreeSet<&'a Term> {
        let exact = self.whole.iter().filter_map(|used| match used {
            TermUse::Exactly(term) => Some(term),
            _ => None,
        });
        exact
            .chain(&self.parts)
            .flat_map(|term| hierarchy.overlapping(term))
            .collect()
    }
}

/// What the bindings say of each target itself.
fn stated(policy: &Policy, kind: Kind) -> BTreeMap<&Target, Meaning> {
    let mut stated = BTreeMap::<_, Meaning>::new();
    for binding in policy.bindings.of_terms(kind) {
        let uses = policy.vocabulary[kind].interpret(&binding.words, None);
        let terms = || uses.iter().filter_map(term_of).cloned();
        for target in &binding.wholly {
            let known = uses.iter().filter(|used| term_of(used).is_some());
            let whole = &mut stated.entry(target).or_default().whole;
            whole.extend(known.cloned());
        }
        for target in &binding.partly {
            let meaning = stated.entry(target).or_default();
            meaning.parts.extend(terms());
            // Nobody can ask as a part of themselves, so any holder of the role may be the one that is meant.
            if kind == Kind::Role {
                meaning.whole.extend(terms().map(TermUse::KindOf));
            }
        }
    }
    stated
}

pub fn of_catalogue(policy: &Policy, kind: Kind) -> Meanings {
    let (catalogue, hierarchy) = (&*policy.bindings.catalogue, &policy.vocabulary[kind]);
    let (mut own, mut selectors) = (BTreeMap::new(), Vec::new());
    for (target, meaning) in stated(policy, kind) {
        match target {
            Target::Entry(id) => _ = own.insert(id.as_str(), meaning),
            other => selectors.extend(other.selector().map(|selector| (selector, meaning))),
        }
    }
    let select = |meaning: &mut Meaning, id: &str, tags: &BTreeSet<String>| {
        for (selector, selected) in &selectors {
            if selector.selects(id, tags) {
                meaning.add(selected);
            }
        }
    };
    let mut meanings = Meanings::new();
    let mut held = Meanings::new();
    for (id, _) in catalogue.of_kind(kind) {
        let lineage = catalogue.lineage(kind, id);
        let mut meaning = inherited(catalogue, kind, hierarchy, &lineage, &own);
        for &above in &lineage {
            if let Some(entry) = catalogue.entry(kind, above) {
                select(&mut meaning, above, &entry.tags);
            }
        }
        for above in lineage.into_iter().filter(|above| above != id) {
            let terms = meaning.whole.iter().filter_map(term_of);
            let parts = &mut held.entry(above.into()).or_default().parts;
            parts.extend(terms.chain(&meaning.parts).cloned());
        }
        meanings.insert(id.clone(), meaning);
    }
    for (id, beneath) in held {
        meanings.entry(id).or_default().add(&beneath);
    }
    for (selector, meaning) in &selectors {
        let mut meaning = meaning.clone();
        if let Selector::Prefix(prefix) = selector {
            select(&mut meaning, prefix, &BTreeSet::new());
        } else {
            let unknown = meanings.entry(Selector::UnknownTags.to_string());
            let terms = meaning.whole.iter().filter_map(term_of);
            let parts = &mut unknown.or_default().parts;
            parts.extend(terms.chain(&meaning.parts).cloned());
        }
        meanings.insert(selector.to_string(), meaning);
    }
    meanings
}

/// A folder of charts in a store of records holds charts, and none of the store's other records.
fn inherited(
    catalogue: &Catalogue,
    kind: Kind,
    hierarchy: &Hierarchy,
    lineage: &BTreeSet<&str>,
    own: &BTreeMap<&str, Meaning>,
) -> Meaning {
    let bound: Vec<(&str, &Meaning)> = lineage
        .iter()
        .filter_map(|&id| Some((id, own.get(id)?)))
        .collect();
    let mut meaning = Meaning::default();
    for &(id, stated) in &bound {
        let is_beneath = |other: &str| other != id && catalogue.lineage(kind, other).contains(id);
        let narrower: Vec<&TermUse> = bound
            .iter()
            .filter(|(other, _)| is_beneath(other))
            .flat_map(|(_, other)| &other.whole)
            .collect();
        let is_narrowed = |used: &&TermUse| {
            let mut narrower = narrower.iter();
            term_of(used)
                .is_some_and(|term| narrower.any(|narrow| hierarchy.inherits_permits(narrow, term)))
        };
        let kept = stated.whole.iter().filter(|used| !is_narrowed(used));
        meaning.whole.extend(kept.cloned());
        meaning.parts.extend(stated.parts.iter().cloned());
    }
    meaning
}
