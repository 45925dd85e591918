//! Terms and the graph that they form.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Bfs, EdgeFiltered, Walker};
use serde::{Deserialize, Serialize};

pub use super::kind::{Kind, Passage};
use super::likeness;
use super::wording::{MOST_MODIFIERS, fold_with, generalisations_with, split_qualifier};
use crate::lexicon::Lexicon;

/// A term's one name, among all its wordings.
pub type Term = String;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    pub narrower: Term,
    pub broader: Term,
    pub passage: Passage,
    /// The sentence that states it.
    pub sentence: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Concept {
    pub aliases: BTreeSet<String>,
    /// It stands for "the resources of this document", and no request names it.
    pub stand_in: bool,
}

/// A term as a request uses it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TermUse {
    Exactly(Term),
    /// Some unknown kind of the term: its prohibitions apply and its permits do not.
    KindOf(Term),
    Unknown(String),
}

/// How much of a requested term a rule's term covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    None,
    Part,
    Whole,
}

/// The terms of one kind, with the closure of their links.
#[derive(Clone, Debug, PartialEq)]
pub struct Hierarchy {
    kind: Kind,
    lexicon: Arc<Lexicon>,
    pub concepts: BTreeMap<Term, Concept>,
    pub links: BTreeSet<Link>,
    by_wording: HashMap<Vec<String>, Term>,
    /// Its terms are a catalogue's ids, which a request names letter for letter.
    pub are_ids: bool,
    /// Each term's ancestors, itself included, and whether their permits reach it.
    above: HashMap<Term, BTreeMap<Term, bool>>,
    below: HashMap<Term, BTreeSet<Term>>,
}

impl Hierarchy {
    pub fn new(kind: Kind, concepts: BTreeMap<Term, Concept>, links: BTreeSet<Link>) -> Self {
        Self::with_lexicon(Lexicon::built_in().clone(), kind, concepts, links)
    }

    /// Wordings are matched to its terms by these lists.
    pub fn with_lexicon(
        lexicon: Arc<Lexicon>,
        kind: Kind,
        concepts: BTreeMap<Term, Concept>,
        links: BTreeSet<Link>,
    ) -> Self {
        let mut graph = DiGraphMap::<&str, bool>::new();
        for term in concepts.keys() {
            graph.add_node(term);
        }
        for link in &links {
            let passes = link.passage != Passage::Modifier
                || graph.edge_weight(&link.narrower, &link.broader) == Some(&true);
            graph.add_edge(&link.narrower, &link.broader, passes);
        }
        let for_permits =
            EdgeFiltered::from_fn(&graph, |(_, _, passes): (&str, &str, &bool)| *passes);
        let (mut above, mut below) = (HashMap::new(), HashMap::<Term, BTreeSet<Term>>::new());
        for term in graph.nodes() {
            let mut ancestors: BTreeMap<Term, bool> = Bfs::new(&graph, term)
                .iter(&graph)
                .map(|ancestor| (ancestor.into(), false))
                .collect();
            ancestors.extend(
                Bfs::new(&for_permits, term)
                    .iter(&for_permits)
                    .map(|ancestor| (ancestor.into(), true)),
            );
            for ancestor in ancestors.keys() {
                below
                    .entry(ancestor.clone())
                    .or_default()
                    .insert(term.into());
            }
            above.insert(term.into(), ancestors);
        }
        let named = concepts.iter().filter(|(_, concept)| !concept.stand_in);
        let wordings = named.flat_map(|(term, concept)| {
            let lexicon = &lexicon;
            concept
                .aliases
                .iter()
                .chain([term])
                .map(move |wording| (fold_with(lexicon, kind, wording), term.clone()))
        });
        Self {
            kind,
            by_wording: wordings.collect(),
            are_ids: false,
            lexicon,
            concepts,
            links,
            above,
            below,
        }
    }

    pub fn into_ids(self) -> Self {
        Self {
            by_wording: HashMap::new(),
            are_ids: true,
            ..self
        }
    }

    /// Whether a request can name it so.
    pub fn can_name(&self, used: &TermUse) -> bool {
        let is_id = |term: &Term| self.concepts.get(term).is_some_and(|own| !own.stand_in);
        !self.are_ids || matches!(used, TermUse::Exactly(term) if is_id(term))
    }

    fn fold(&self, wording: &str) -> Vec<String> {
        fold_with(&self.lexicon, self.kind, wording)
    }

    /// The terms that a request can name.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.concepts
            .iter()
            .filter(|(_, concept)| !concept.stand_in)
            .map(|(term, _)| term)
    }

    /// A term's ancestors, itself included, and whether their permits reach it.
    pub fn above(&self, term: &str) -> impl Iterator<Item = (&Term, bool)> + use<'_> {
        self.above
            .get(term)
            .into_iter()
            .flatten()
            .map(|(ancestor, permits)| (ancestor, *permits))
    }

    pub fn links_from(&self, term: &str) -> impl Iterator<Item = &Link> {
        let first = Link {
            narrower: term.into(),
            broader: Term::new(),
            passage: Passage::Stated,
            sentence: None,
        };
        self.links
            .range(first..)
            .take_while(move |link| link.narrower == term)
    }

    /// A term's descendants, itself included.
    pub fn below(&self, term: &str) -> impl Iterator<Item = &Term> + use<'_> {
        self.below.get(term).into_iter().flatten()
    }

    /// The terms that have something beneath them in common with this one.
    pub fn overlapping(&self, term: &str) -> BTreeSet<&Term> {
        self.below(term)
            .flat_map(|part| self.above(part))
            .map(|(ancestor, _)| ancestor)
            .collect()
    }

    fn passage(&self, used: &TermUse, broader: &str) -> Option<bool> {
        match used {
            TermUse::Exactly(term) => self.above.get(term)?.get(broader).copied(),
            TermUse::KindOf(term) => self.above.get(term)?.get(broader).map(|_| false),
            TermUse::Unknown(_) => None,
        }
    }

    pub fn inherits_permits(&self, used: &TermUse, broader: &str) -> bool {
        self.passage(used, broader) == Some(true)
    }

    pub fn inherits_prohibitions(&self, used: &TermUse, broader: &str) -> bool {
        self.passage(used, broader).is_some()
    }

    /// The used term and what is known to lie beneath it.
    pub fn parts(&self, used: &TermUse) -> Vec<TermUse> {
        match used {
            TermUse::Exactly(term) => self.below(term).cloned().map(TermUse::Exactly).collect(),
            other => vec![other.clone()],
        }
    }

    /// The term that has this wording or alias.
    pub fn named(&self, words: &str) -> Option<&Term> {
        self.by_wording.get(&self.fold(words))
    }

    /// What a request means by `words`: a known term, or else the known terms that it modifies.
    pub fn interpret(&self, words: &str, document: Option<&str>) -> Vec<TermUse> {
        if self.are_ids {
            let id = Some(TermUse::Exactly(words.into())).filter(|id| self.can_name(id));
            return vec![id.unwrap_or_else(|| TermUse::Unknown(words.into()))];
        }
        let qualified = document
            .filter(|_| split_qualifier(words).1.is_none())
            .map(|document| format!("{words}@{document}"));
        let folded = self.fold(qualified.as_deref().unwrap_or(words));
        let plain = self.fold(split_qualifier(words).0);
        let rivals = self.qualified_as(&plain);
        if let Some(term) = self
            .by_wording
            .get(&folded)
            .filter(|_| folded != plain || rivals.is_empty())
        {
            return vec![TermUse::Exactly(term.clone())];
        }
        if let Some(term) = self.by_wording.get(&plain).filter(|_| rivals.is_empty()) {
            return vec![TermUse::Exactly(term.clone())];
        }
        let mut found: BTreeSet<TermUse> = rivals.into_iter().map(TermUse::KindOf).collect();
        for (broader, passage) in generalisations_with(&self.lexicon, self.kind, &plain)
            .into_iter()
            .chain(generalisations_with(&self.lexicon, self.kind, &folded))
        {
            let rivals = self.qualified_as(&broader);
            let exact = passage == Passage::Harmless && rivals.is_empty();
            found.extend(self.by_wording.get(&broader).cloned().map(if exact {
                TermUse::Exactly
            } else {
                TermUse::KindOf
            }));
            found.extend(
                rivals
                    .into_iter()
                    .filter(|_| document.is_none())
                    .map(TermUse::KindOf),
            );
        }
        if plain.len() > MOST_MODIFIERS + 1 {
            found.extend(
                self.terms_like(|term| likeness::modifies(&self.lexicon, &plain, term))
                    .map(TermUse::KindOf),
            );
        }
        if matches!(self.kind, Kind::Role | Kind::Resource)
            && !found.iter().any(|used| matches!(used, TermUse::Exactly(_)))
        {
            found.extend(
                self.terms_like(|term| likeness::is_reordering(&self.lexicon, &plain, term))
                    .map(TermUse::Exactly),
            );
        }
        if self.kind == Kind::Resource
            && !found.iter().any(|used| matches!(used, TermUse::Exactly(_)))
        {
            found.extend(
                self.terms_like(|term| likeness::is_likely(&self.lexicon, &plain, term))
                    .map(TermUse::KindOf),
            );
        }
        let implied = |used: &TermUse| {
            found
                .iter()
                .filter(|other| *other != used)
                .any(|other| match used {
                    TermUse::Exactly(term) => {
                        self.inherits_permits(other, term) && !self.mutual(other, term)
                    }
                    TermUse::KindOf(term) => {
                        self.inherits_prohibitions(other, term) && !self.mutual(other, term)
                    }
                    TermUse::Unknown(_) => false,
                })
        };
        let narrowest: Vec<TermUse> = found
            .iter()
            .filter(|used| !implied(used))
            .cloned()
            .collect();
        if narrowest.is_empty() {
            vec![TermUse::Unknown(words.into())]
        } else {
            narrowest
        }
    }

    /// The terms that these words may be short for. A role is short only for itself with a phrase after it, since a
    /// developer is not taken to be an on-call developer.
    pub fn longer_names(&self, words: &str) -> BTreeSet<&Term> {
        let asked = self.fold(words);
        let is_longer = |wording: &[String]| match self.kind {
            Kind::Role => wording.starts_with(&asked),
            _ => asked.first().is_some_and(|first| wording.contains(first)),
        } && likeness::modifies(&self.lexicon, wording, &asked);
        let all = self.by_wording.iter();
        all.filter(|(wording, _)| is_longer(wording))
            .map(|(_, term)| term)
            .collect()
    }

    fn terms_like(&self, is_like: impl Fn(&[String]) -> bool) -> impl Iterator<Item = Term> {
        self.by_wording
            .iter()
            .filter(move |(wording, _)| is_like(wording))
            .map(|(_, term)| term.clone())
    }

    /// Whether the two lie on a cycle, so that neither can stand for the other.
    fn mutual(&self, used: &TermUse, term: &str) -> bool {
        matches!(used, TermUse::Exactly(other) | TermUse::KindOf(other) if self.above(term).any(|(ancestor, _)| ancestor == other))
    }

    /// The terms that have this wording and are qualified by a document.
    fn qualified_as(&self, folded: &[String]) -> Vec<Term> {
        let below = self
            .by_wording
            .get(folded)
            .into_iter()
            .flat_map(|term| self.below(term));
        below
            .filter(|term| matches!(split_qualifier(term), (words, Some(_)) if self.fold(words) == folded))
            .cloned()
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary([Hierarchy; 4]);

impl Vocabulary {
    pub fn from_fn(hierarchy: impl FnMut(Kind) -> Hierarchy) -> Self {
        Self(Kind::ALL.map(hierarchy))
    }

    pub fn lexicon(&self) -> &Lexicon {
        &self[Kind::Role].lexicon
    }
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self::from_fn(|kind| Hierarchy::new(kind, BTreeMap::new(), BTreeSet::new()))
    }
}

impl std::ops::Index<Kind> for Vocabulary {
    type Output = Hierarchy;

    fn index(&self, kind: Kind) -> &Hierarchy {
        &self.0[kind as usize]
    }
}
