//! Who "we" and "you" are: settled once for each document, from definitions, the scope and the title.

mod authors;
mod party;
mod readers;

use std::collections::BTreeSet;

use super::Analysed;
use crate::extract::{Definition, Reference};
use crate::lexicon;
use authors::{author_of_terms, bodies, common_names, named_author, own_names, unite_authors};
use party::HABITUAL;
pub use party::{Cast, Party, of_term};
use readers::{scope, staff_of_handbook, title_of_terms, users_of_terms, usual_readers};

/// A document that does not say takes what all the others that do say agree on.
pub fn casts(documents: &[&Analysed], names: &[String]) -> Vec<Cast> {
    let mut casts: Vec<Cast> = documents.iter().map(|analysed| stated(analysed)).collect();
    unite_authors(&mut casts);
    let author = agreed(casts.iter().map(|cast| &cast.author));
    let readers = agreed(casts.iter().map(|cast| &cast.readers))
        .or_else(|| usual_readers(documents))
        .or_else(|| staff_of_handbook(documents));
    let common = common_names(&casts);
    // A short page of a handbook instructs as its other pages do.
    let is_handbook = !common.is_empty() && instructs(documents);
    for ((cast, analysed), name) in casts.iter_mut().zip(documents).zip(names) {
        cast.shared_term = format!("you@{name}");
        cast.instructs |= is_handbook && !cast.has_active_author;
        cast.author = cast
            .author
            .take()
            .or_else(|| author.clone())
            .or_else(|| author_of_terms(analysed, cast))
            .or_else(|| named_author(analysed, cast.chief_name.as_ref()?));
        let known = cast.readers.take().or_else(|| readers.clone());
        cast.readers = known.or_else(|| users_of_terms(analysed));
        let title = analysed
            .document
            .units
            .first()
            .map(|title| title.text.to_lowercase())
            .unwrap_or_default();
        let is_author = |name: &String| {
            cast.author
                .iter()
                .flat_map(|author| &author.phrases)
                .any(|author| author.words == *name)
        };
        cast.implied_names = cast
            .own_names
            .iter()
            .filter(|name| title.contains(*name) || is_author(name))
            .chain(&common)
            .cloned()
            .collect();
        let definitions = analysed
            .extracted
            .iter()
            .flat_map(|found| &found.definitions);
        let long_name = |definition: &Definition| match definition {
            Definition::Alias { short, long } if cast.implied_names.contains(short) => {
                Some(long.clone())
            }
            _ => None,
        };
        cast.long_names = definitions.filter_map(long_name).collect();
    }
    casts
}

/// How many of a document's statements have one of these as their subject.
fn count_subjects(analysed: &Analysed, references: &[Reference]) -> usize {
    let statements = analysed
        .extracted
        .iter()
        .flat_map(|found| &found.statements);
    let subjects = statements.flat_map(|statement| &statement.subjects);
    subjects
        .filter(|subject| references.contains(&subject.reference))
        .count()
}

fn instructs(documents: &[&Analysed]) -> bool {
    let count = |references: &[Reference]| -> usize {
        documents
            .iter()
            .map(|each| count_subjects(each, references))
            .sum()
    };
    let readers = count(&[Reference::Reader, Reference::Addressed]);
    readers >= HABITUAL && readers > 2 * count(&[Reference::Author])
}

fn agreed<'a>(parties: impl Iterator<Item = &'a Option<Party>>) -> Option<Party> {
    let mut known = parties.flatten();
    let first = known.next()?;
    let names = |party: &Party| {
        party
            .phrases
            .iter()
            .map(|phrase| phrase.words.clone())
            .collect::<BTreeSet<_>>()
    };
    known
        .all(|other| names(other) == names(first))
        .then(|| Party {
            evidence: None,
            ..first.clone()
        })
}

fn stated(analysed: &Analysed) -> Cast {
    let names = own_names(analysed);
    let commonest = names.iter().max_by_key(|(_, count)| **count);
    let defined_readers = defined(analysed, "you");
    let has_active_author = count_subjects(analysed, &[Reference::Author]) >= HABITUAL;
    Cast {
        chief_name: commonest.map(|(name, _)| name.clone()),
        author: defined(analysed, "we"),
        defines_readers: defined_readers.is_some(),
        readers: defined_readers.or_else(|| scope(analysed)),
        own_names: names.into_keys().collect(),
        instructs: instructs(&[analysed]),
        has_active_author,
        is_privacy_notice: title_of_terms(analysed).is_some_and(|title| {
            analysed.document.units[title]
                .text
                .to_lowercase()
                .contains("privacy")
        }) && has_active_author,
        bodies: bodies(analysed),
        ..Cast::default()
    }
}

/// The first name that the document gives the pronoun. For "you", all that it puts beneath the word are readers too.
fn defined(analysed: &Analysed, pronoun: &str) -> Option<Party> {
    let (mut alias, mut members) = (None, Vec::new());
    for (unit, found) in analysed.extracted.iter().enumerate() {
        for definition in &found.definitions {
            match definition {
                Definition::Alias { short, long } if short == pronoun => {
                    alias.get_or_insert((unit, long));
                }
                Definition::Beneath {
                    narrower,
                    broader,
                    sure: true,
                } if broader == pronoun => members.push((unit, narrower)),
                _ => {}
            }
        }
    }
    members.retain(|(_, name)| alias.is_none_or(|(_, own)| pronoun == "you" && own != *name));
    // "The categories of people below" names no party.
    let can_read = |(_, name): &(usize, &String)| {
        let party = of_term(name);
        pronoun != "you" || party.is_actor || !lexicon::is_word(party.head())
    };
    let all = Vec::from_iter(alias.into_iter().chain(members).filter(can_read));
    let names = BTreeSet::from_iter(all.iter().map(|(_, name)| *name));
    Some(Party {
        evidence: Some(all.first()?.0),
        phrases: names.into_iter().map(|name| of_term(name)).collect(),
    })
}
