//! The other wordings by which a request may name a term.

use std::collections::{BTreeMap, BTreeSet};

use super::glossary::{Glossary, Key, Wordings};
use crate::lexicon::list;
use crate::policy::wording::{fold, split_qualifier};
use crate::policy::{Concept, Kind, Link, Passage, Term};
use crate::resolve::Source;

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

/// A request calls the one organisation that wrote the documents "the company", where they leave that word free.
pub fn name_author(
    glossary: &Glossary,
    wordings: &Wordings,
    concepts: &mut BTreeMap<Term, Concept>,
) {
    let of_document = |(document, source): (usize, &Source)| {
        let name = source
            .cast
            .author
            .as_ref()
            .and_then(|author| author.phrases.first())
            .map_or("we", |author| &author.words);
        wordings.term(&fold(
            Kind::Role,
            &glossary.full(Kind::Role, document, name),
        ))
    };
    let authors: BTreeSet<Term> = glossary
        .sources
        .iter()
        .enumerate()
        .filter_map(of_document)
        .collect();
    let [author] = Vec::from_iter(&authors)[..] else {
        return;
    };
    let taken: BTreeSet<Key> = by_wording(Kind::Role, concepts).into_keys().collect();
    let free = list("author-names")
        .entries()
        .filter(|name| !taken.contains(&fold(Kind::Role, name)));
    concepts
        .entry(author.clone())
        .or_default()
        .aliases
        .extend(free);
}

/// A request may say "you" as the documents do, where that is one party in all of them.
pub fn name_reader(
    glossary: &Glossary,
    wordings: &Wordings,
    concepts: &mut BTreeMap<Term, Concept>,
) {
    let of_document = |(document, source): (usize, &Source)| {
        let name = &source.cast.you()?.phrases.pop()?.words;
        wordings.term(&fold(
            Kind::Role,
            &glossary.full(Kind::Role, document, name),
        ))
    };
    let sources = glossary.sources.iter().enumerate();
    let readers: BTreeSet<Term> = sources.filter_map(of_document).collect();
    let is_free = !by_wording(Kind::Role, concepts).contains_key(&fold(Kind::Role, "you"));
    if let ([reader], true) = (&Vec::from_iter(readers)[..], is_free) {
        let concept = concepts.entry(reader.clone()).or_default();
        concept.aliases.insert("you".into());
    }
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
