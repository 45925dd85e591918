//! The links between terms that the documents state.

use std::collections::{BTreeMap, BTreeSet};

use super::glossary::{Glossary, Key, Wordings, definitions, noun};
use crate::extract::{Definition, from_words};
use crate::lexicon::list;
use crate::policy::wording::fold;
use crate::policy::{Kind, Passage};
use crate::resolve::Source;
use crate::resolve::drafts::Draft;

/// A link as the text states it, before it is known which kind of term it joins.
pub struct Stated {
    pub narrower: String,
    pub broader: String,
    /// `None` says that there is no link.
    pub passage: Option<Passage>,
    pub sentence: String,
    /// A reviewer declares it, so it may join actions too.
    declared: bool,
}

pub fn stated_links(glossary: &Glossary) -> Vec<Stated> {
    let link = |document: usize, unit: usize, [narrower, broader]: [&String; 2], passage| Stated {
        narrower: glossary.full(Kind::Resource, document, narrower),
        broader: glossary.full(Kind::Resource, document, broader),
        passage,
        sentence: glossary.sources[document].ids[unit].clone(),
        declared: !glossary.sources[document].entries.is_empty(),
    };
    let defined = definitions(glossary.sources).flat_map(|(document, unit, definition)| {
        let link = |names, passage| link(document, unit, names, passage);
        // Until a stale rejection is renewed, its definition passes prohibitions and no permit.
        let was_rejected = glossary.sources[document].once_rejected.contains(&unit);
        let doubtful = Some(Passage::Modifier);
        match definition {
            Definition::Beneath {
                narrower,
                broader,
                sure,
            } if *sure && !was_rejected => vec![link([narrower, broader], Some(Passage::Stated))],
            Definition::NotBeneath { narrower, broader } if !was_rejected => {
                vec![link([narrower, broader], None)]
            }
            Definition::Beneath {
                narrower, broader, ..
            }
            | Definition::NotBeneath { narrower, broader } => {
                vec![link([narrower, broader], doubtful)]
            }
            Definition::Alias { short, long } if was_rejected => {
                vec![link([short, long], doubtful), link([long, short], doubtful)]
            }
            Definition::Alias { .. } | Definition::Term(_) => Vec::new(),
        }
    });
    defined
        .filter(|link| !link.narrower.is_empty() && !link.broader.is_empty())
        .collect()
}

/// Puts the parties that a document's "you" stands for beneath the term that they share.
pub fn reader_links(glossary: &Glossary, roles: &Wordings) -> Vec<Stated> {
    let mut links = Vec::new();
    for (document, source) in glossary.sources.iter().enumerate() {
        let is_used = roles
            .0
            .contains_key(&fold(Kind::Role, &source.cast.shared_term));
        for readers in source.cast.readers.iter().filter(|_| is_used) {
            links.extend(readers.phrases.iter().map(|reader| Stated {
                narrower: glossary.full(Kind::Role, document, &reader.words),
                broader: source.cast.shared_term.clone(),
                passage: Some(Passage::Stated),
                sentence: source.ids[readers.evidence.unwrap_or(0)].clone(),
                declared: false,
            }));
        }
    }
    links
}

/// What a handbook forbids to its organisation, it forbids to the staff who read it.
pub fn staff_links(glossary: &Glossary, roles: &Wordings) -> Vec<Stated> {
    let mut links = Vec::new();
    let sources = glossary.sources.iter().enumerate();
    for (document, source) in sources.filter(|(_, source)| source.cast.binds_own_people()) {
        let full = |name: &str| glossary.full(Kind::Role, document, name);
        let (Some(author), Some(title)) = (source.cast.author_name().map(full), source.ids.first())
        else {
            continue;
        };
        let readers = source.cast.readers.iter().flat_map(|party| &party.phrases);
        let staff = readers.filter(|reader| list("own-people").has(reader.head()));
        for reader in staff.filter(|_| roles.0.contains_key(&fold(Kind::Role, &author))) {
            links.push(Stated {
                narrower: full(&reader.words),
                broader: author.clone(),
                passage: Some(Passage::Modifier),
                sentence: title.clone(),
                declared: false,
            });
        }
    }
    links
}

/// "Either party" is each of the two on whom an agreement lays most rules, if no other document has parties.
pub fn party_links(sources: &[Source], drafts: &[Draft]) -> Vec<Stated> {
    const PARTY: &str = "party";
    let is_party = |draft: &&Draft| draft.rule.subject.term.as_deref() == Some(PARTY);
    let documents: BTreeSet<usize> = drafts
        .iter()
        .filter(is_party)
        .map(|draft| draft.document)
        .collect();
    let [document] = Vec::from_iter(documents)[..] else {
        return Vec::new();
    };
    let source = &sources[document];
    let says_two = |unit: &crate::document::Unit| {
        list("two-parties").occurs_in(&crate::lexicon::words(&unit.text))
    };
    let Some(evidence) = source.document.units.iter().position(says_two) else {
        return Vec::new();
    };
    let mut units: BTreeMap<&String, BTreeSet<usize>> = BTreeMap::new();
    for draft in drafts.iter().filter(|draft| draft.document == document) {
        let subject = draft.rule.subject.term.iter();
        for term in subject.filter(|term| from_words(term).head() != PARTY) {
            units.entry(term).or_default().insert(draft.unit);
        }
    }
    let mut busiest: Vec<(usize, &String)> = units
        .into_iter()
        .map(|(term, own)| (own.len(), term))
        .collect();
    busiest.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    // Each must stand well clear of whoever comes third.
    let least = 2 * busiest.get(2).map_or(1, |(count, _)| *count);
    let parties = busiest
        .into_iter()
        .take(2)
        .filter(|(count, _)| *count >= least);
    let link = |(_, party): (usize, &String)| Stated {
        narrower: party.clone(),
        broader: PARTY.into(),
        passage: Some(Passage::Stated),
        sentence: source.ids[evidence].clone(),
        declared: false,
    };
    parties.map(link).collect()
}

/// Gives each stated link to the kinds whose terms it touches, and its terms with it. Returns the links by kind.
pub fn spread(stated: &[Stated], wordings: &mut [Wordings; 4]) -> [BTreeSet<usize>; 4] {
    let mut linked: [BTreeSet<usize>; 4] = Default::default();
    let take = |kind: Kind,
                index: usize,
                wordings: &mut [Wordings; 4],
                linked: &mut [BTreeSet<usize>; 4]| {
        linked[kind as usize].insert(index);
        [&stated[index].narrower, &stated[index].broader]
            .into_iter()
            .for_each(|words| wordings[kind as usize].add(kind, words.clone()));
    };
    let keys: Vec<[Key; 2]> = stated
        .iter()
        .map(|link| [noun(&link.narrower), noun(&link.broader)])
        .collect();
    for (index, link) in stated
        .iter()
        .enumerate()
        .filter(|(_, link)| link.passage.is_some())
    {
        take(
            if from_words(&link.narrower).is_actor {
                Kind::Role
            } else {
                Kind::Resource
            },
            index,
            wordings,
            &mut linked,
        );
    }
    for kind in Kind::ALL {
        let is_known = |key: &Key, wordings: &[Wordings; 4]| {
            wordings[kind as usize]
                .0
                .contains_key(&if matches!(kind, Kind::Purpose | Kind::Action) {
                    fold(kind, &key.join(" "))
                } else {
                    key.clone()
                })
        };
        loop {
            let touches = |index: &usize| {
                (kind != Kind::Action || stated[*index].declared)
                    && !linked[kind as usize].contains(index)
                    && if stated[*index].passage.is_some() {
                        keys[*index].iter().any(|key| is_known(key, wordings))
                    } else {
                        is_known(&keys[*index][1], wordings)
                    }
            };
            let reached: Vec<usize> = (0..stated.len()).filter(touches).collect();
            if reached.is_empty() {
                break;
            }
            reached
                .into_iter()
                .for_each(|index| take(kind, index, wordings, &mut linked));
        }
    }
    linked
}
