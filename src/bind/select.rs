//! Which of the exported terms a name covers.

use super::Deployed;
use super::meaning::term_of;
use crate::policy::{Kind, Lean, Term, TermUse};

impl<'a> Deployed<'a> {
    /// Whether the documents or the catalogue have the name.
    pub fn knows(self, kind: Kind, name: &str) -> bool {
        let uses = self.terms_of(kind, name);
        uses.iter().any(|used| term_of(used).is_some())
            || self.policy.bindings.catalogue.entry(kind, name).is_some()
    }

    /// Whether a request's fact with this id can make a difference.
    pub fn has_fact(self, id: &str) -> bool {
        self.in_words().facts.contains_key(id)
            || self.policy.bindings.catalogue.attribute_type(id).is_some()
    }

    /// The entries at and beneath an id, or those that are bound to some words. A wide `lean` adds those that get
    /// the words' prohibitions only. Where the catalogue does not list the kind, they are the documents' terms.
    pub fn covered_by(self, kind: Kind, name: &str, lean: Lean) -> Vec<&'a Term> {
        let (exported, documents) = (self.exported(), &self.stated.vocabulary[kind]);
        let systems = &exported.systems;
        let all = exported.vocabulary[kind].terms();
        if systems.catalogue.entry(kind, name).is_some() {
            let is_beneath = |id: &&Term| systems.catalogue.lineage(kind, id).contains(name);
            return all.filter(is_beneath).collect();
        }
        let [TermUse::Exactly(term)] = &documents.interpret(name, None)[..] else {
            let selectors = systems.selectors.iter().filter(|_| kind == Kind::Resource);
            let matching = selectors.filter(|(_, own)| own.selects(name, &Default::default()));
            // The longest prefix has the meanings of the shorter ones.
            let longest = matching.map(|(own, _)| own).max_by_key(|own| own.len());
            return Vec::from_iter(longest);
        };
        let meanings = self.bound.and_then(|bound| bound.meanings.get(&kind));
        let is_covered = |own: &&Term| {
            let passage = match meanings {
                Some(meanings) => meanings[*own].above(documents).get(term).copied(),
                None => documents
                    .above(own)
                    .find_map(|(above, passes)| (above == term).then_some(passes)),
            };
            let may_hold = || {
                let meanings = meanings.filter(|_| kind != Kind::Role);
                meanings.is_some_and(|all| all[*own].touching(documents).contains(term))
            };
            passage == Some(true) || lean == Lean::Wide && (passage.is_some() || may_hold())
        };
        all.filter(is_covered).collect()
    }
}
