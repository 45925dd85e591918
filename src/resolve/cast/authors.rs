//! The names that run through a document, and which of them is its author's, where it does not define "we".

use std::collections::{BTreeMap, BTreeSet};

use super::party::{Cast, HABITUAL, PERVASIVE, Party, of_term};
use super::readers::title_of_terms;
use crate::extract::{Definition, Phrase, Reference, from_words};
use crate::lexicon::{self, list};
use crate::resolve::Analysed;

/// How many units from its title on a document takes to introduce its author.
const OPENING: usize = 30;

/// A document that calls its author by a name that runs through another, which has a defined name for it, means that party.
pub fn unite_authors(casts: &mut [Cast]) {
    let name = |cast: &Cast| cast.author_name().map(str::to_owned);
    let is_role = |cast: &&Cast| name(cast).is_some_and(|name| list("author-names").has(&name));
    let [defining] = Vec::from_iter(casts.iter().filter(is_role).cloned())
        .try_into()
        .unwrap_or([Cast::default()]);
    for cast in casts.iter_mut() {
        if name(cast).is_some_and(|name| defining.own_names.contains(&name)) {
            cast.author = defining.author.clone().map(|author| Party {
                evidence: None,
                ..author
            });
        }
    }
}

/// Terms that speak as "we" are those of the party that they name most, if they name it from the start.
pub fn author_of_terms(analysed: &Analysed, cast: &Cast) -> Option<Party> {
    let title = title_of_terms(analysed).filter(|_| cast.has_active_author)?;
    let units = &analysed.document.units;
    let texts = Vec::from_iter(units.iter().map(|unit| unit.text.to_lowercase()));
    let mut names = BTreeSet::from_iter(cast.chief_name.clone());
    for (unit, found) in units.iter().zip(&analysed.extracted) {
        let subjects = found.statements.iter().flat_map(|own| &own.subjects);
        let proper = subjects
            .filter(|subject| !subject.is_actor)
            .filter_map(|subject| {
                let name = unit.text[subject.span?.range()]
                    .trim_start_matches("The ")
                    .trim_start_matches("the ");
                let is_proper = name.contains(' ')
                    && name
                        .split(' ')
                        .all(|word| word.starts_with(char::is_uppercase));
                is_proper.then(|| name.to_lowercase())
            });
        names.extend(proper.filter(|name| !list("data-nouns").has(from_words(name).head())));
    }
    let mentions = |name: &String| texts.iter().filter(|text| text.contains(name)).count();
    let name = names.into_iter().max_by_key(mentions)?;
    let evidence = (title..units.len())
        .take(OPENING)
        .find(|&unit| texts[unit].contains(&name))?;
    (mentions(&name) >= PERVASIVE).then(|| Party {
        phrases: vec![of_term(&name)],
        evidence: Some(evidence),
    })
}

/// The document's commonest own name, if rules have it as their subject. A name that "we" use or buy is a supplier's.
pub fn named_author(analysed: &Analysed, name: &String) -> Option<Party> {
    let mut statements = analysed
        .extracted
        .iter()
        .flat_map(|found| &found.statements);
    let is_supplier = statements.clone().any(|statement| {
        let is_ours = |subject: &Phrase| subject.reference == Reference::Author;
        statement.subjects.iter().any(is_ours)
            && statement.resources.iter().any(|thing| thing.words == *name)
    });
    let acts = statements.any(|own| own.subjects.iter().any(|subject| subject.words == *name));
    (acts && !is_supplier).then(|| Party {
        phrases: vec![of_term(name)],
        evidence: None,
    })
}

/// The own names of several documents, and of most of those that have any.
pub fn common_names(casts: &[Cast]) -> Vec<String> {
    let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
    for name in casts.iter().flat_map(|cast| &cast.own_names) {
        *counts.entry(name).or_default() += 1;
    }
    let named = casts
        .iter()
        .filter(|cast| !cast.own_names.is_empty())
        .count();
    let common = counts
        .into_iter()
        .filter(|(_, count)| *count > 1 && count * 2 > named);
    common.map(|(name, _)| name.clone()).collect()
}

/// Capitalised words that are in no dictionary and pervade the document. An acronym that it spells out counts only for an organisation.
pub fn own_names(analysed: &Analysed) -> BTreeMap<String, usize> {
    // A review file only quotes names. Taking one for its own would drop it from the reviewer's terms.
    if !analysed.entries.is_empty() {
        return BTreeMap::new();
    }
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for (unit, own) in analysed.document.units.iter().enumerate() {
        let words = own
            .text
            .split([' ', '\''])
            .map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()));
        for word in words.filter(|word| {
            word.len() > 2
                && word.starts_with(|first: char| !first.is_lowercase())
                && word.contains(char::is_alphabetic)
                && !word.contains('-')
        }) {
            *counts.entry(word.to_lowercase()).or_default() +=
                if unit == 0 { PERVASIVE / 2 } else { 1 };
        }
    }
    for definition in analysed
        .extracted
        .iter()
        .flat_map(|found| &found.definitions)
    {
        if let Definition::Alias { short, long } = definition
            && !is_organisation(long)
        {
            counts.remove(short);
        }
    }
    let is_name = |word: &String| {
        !lexicon::is_word(word)
            && !list("function-words").has(word)
            && !list("pronouns").has(word)
            && !["you", "your", "our"].contains(&word.as_str())
            && !lexicon::is_actor(&lexicon::singular(word))
    };
    counts
        .into_iter()
        .filter(|(word, count)| *count >= PERVASIVE && is_name(word))
        .collect()
}

/// Each kind of body that the document calls by one longer name nine times in ten, or mostly and in a heading.
pub fn bodies(analysed: &Analysed) -> Vec<(String, String)> {
    let mut counts: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
    for unit in &analysed.document.units {
        let words = lexicon::words(&unit.text);
        for (at, noun) in words
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(_, word)| list("named-bodies").has(word))
        {
            let is_modifier = |word: &String| {
                !list("function-words").has(word)
                    && !list("determiners").has(word)
                    && !list("times-of-office").has(word)
                    && !word.contains('\'')
            };
            let modifiers = words[..at]
                .iter()
                .rev()
                .take_while(|word| is_modifier(word))
                .count();
            let article = words[..at - modifiers].last();
            if (1..=3).contains(&modifiers)
                && article.is_some_and(|word| list("determiners").has(word))
            {
                *counts
                    .entry(noun.clone())
                    .or_default()
                    .entry(words[at - 1].clone())
                    .or_default() += 1;
            }
        }
    }
    let long_name = |(noun, modifiers): (String, BTreeMap<String, usize>)| {
        let all: usize = modifiers.values().sum();
        let headings = analysed
            .document
            .units
            .iter()
            .filter(|unit| unit.is_heading());
        let headings = Vec::from_iter(headings.map(|unit| unit.text.to_lowercase()));
        let heads_section = |modifier: &String| {
            let long = format!("{modifier} {noun}");
            headings.iter().any(|heading| heading.contains(&long))
        };
        let titled = Vec::from_iter(modifiers.keys().filter(|each| heads_section(each)));
        let (modifier, _) = modifiers.iter().find(|&(modifier, &count)| {
            count >= HABITUAL && count * 10 >= all * 9 || titled == [modifier] && count * 2 > all
        })?;
        let long = format!("{modifier} {noun}");
        Some((noun, long))
    };
    counts.into_iter().filter_map(long_name).collect()
}

fn is_organisation(name: &str) -> bool {
    let noun = from_words(name);
    name.contains(' ') && list("kinds-of-organisation").has(noun.head())
}
