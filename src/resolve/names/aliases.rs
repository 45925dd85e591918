//! The other wordings by which a request may name a term.

use std::collections::{BTreeMap, BTreeSet};

use super::glossary::{Glossary, Key, Wordings};
use crate::lexicon::list;
use crate::policy::wording::{fold, split_qualifier};
use crate::policy::{Concept, Kind, Link, Passage, Term};
use crate::resolve::Source;
use crate::resolve::cast::Cast;

/// The wordings that each of the documents' own wordings became.
pub type Renamed = BTreeMap<(Kind, String), BTreeSet<String>>;

/// A wording that was replaced still names its term, so that no merge takes a request out of a rule that names it. One
/// that documents use differently stands beneath each of its meanings, and gets the prohibitions of all.
pub fn add_aliases(
    renamed: &Renamed,
    kind: Kind,
    wordings: &Wordings,
    concepts: &mut BTreeMap<Term, Concept>,
) -> BTreeSet<Link> {
    let mut meanings: BTreeMap<Key, (&String, BTreeSet<Term>)> = BTreeMap::new();
    for ((_, words), fulls) in renamed.iter().filter(|((own, _), _)| *own == kind) {
        let terms = fulls
            .iter()
            .filter_map(|full| wordings.term(&fold(kind, full)));
        meanings
            .entry(fold(kind, words))
            .or_insert((words, BTreeSet::new()))
            .1
            .extend(terms);
    }
    let mut links = BTreeSet::new();
    for (key, (words, terms)) in meanings {
        let own = wordings.term(&key);
        let is_other = |term: &&Term| {
            Some(*term) != own.as_ref() && fold(kind, split_qualifier(term).0) != key
        };
        match (&own, &terms.iter().filter(is_other).collect::<Vec<_>>()[..]) {
            (_, []) => {}
            (None, [term]) => concepts
                .entry((*term).clone())
                .or_default()
                .aliases
                .extend([words.clone()]),
            (_, others) => {
                let narrower = own.clone().unwrap_or_else(|| words.clone());
                concepts.entry(narrower.clone()).or_default();
                let link = |broader: &&Term| Link {
                    narrower: narrower.clone(),
                    broader: (*broader).clone(),
                    passage: Passage::Modifier,
                    sentence: None,
                };
                links.extend(others.iter().map(link));
            }
        }
    }
    links
}

/// A request may say "the company" for the one organisation that wrote the documents, and "you" for their one party of
/// readers, where they leave those words free.
pub fn name_parties(
    glossary: &Glossary,
    wordings: &Wordings,
    concepts: &mut BTreeMap<Term, Concept>,
) {
    let author = |cast: &Cast| Some(cast.author_name().unwrap_or("we").to_owned());
    let reader = |cast: &Cast| Some(cast.you()?.phrases.pop()?.words);
    let mut name = |party: &dyn Fn(&Cast) -> Option<String>, names: Vec<String>| {
        let of_document = |(document, source): (usize, &Source)| {
            let full = glossary.full(Kind::Role, document, &party(&source.cast)?);
            wordings.term(&fold(Kind::Role, &full))
        };
        let sources = glossary.sources.iter().enumerate();
        let terms: BTreeSet<Term> = sources.filter_map(of_document).collect();
        let taken: BTreeSet<Key> = by_wording(Kind::Role, concepts).into_keys().collect();
        if let [term] = &Vec::from_iter(terms)[..] {
            let free = names
                .into_iter()
                .filter(|name| !taken.contains(&fold(Kind::Role, name)));
            concepts
                .entry(term.clone())
                .or_default()
                .aliases
                .extend(free);
        }
    };
    name(&author, list("author-names").entries().collect());
    name(&reader, vec!["you".into()]);
}

pub fn by_wording(kind: Kind, concepts: &BTreeMap<Term, Concept>) -> BTreeMap<Key, &Term> {
    let wordings = concepts.iter().flat_map(|(term, concept)| {
        concept
            .aliases
            .iter()
            .chain([term])
            .map(move |words| (words, term))
    });
    wordings
        .map(|(words, term)| (fold(kind, words), term))
        .collect()
}
