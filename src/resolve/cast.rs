//! Who "we" and "you" are: settled once for each document, from definitions, the scope and the title.

use std::collections::{BTreeMap, BTreeSet};

use super::Analysed;
use crate::extract::{Definition, Force, Phrase, Reference, from_words};
use crate::lexicon::{self, list};

/// A name that a document uses this often is the name of its own organisation or product.
const PERVASIVE: usize = 4;
/// A word for readers must be the subject of this many rules before "you" is taken to mean it.
const HABITUAL: usize = 2;

/// The parties that a word stands for, and the unit that says so, if it is in the same document.
#[derive(Clone, Debug, PartialEq)]
pub struct Party {
    pub phrases: Vec<Phrase>,
    pub evidence: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Cast {
    pub author: Option<Party>,
    /// Whom "you" and commands speak to.
    pub readers: Option<Party>,
    /// The organisations and products that the document is about.
    pub own_names: BTreeSet<String>,
    /// Those that are in its title, are its author or run through its whole set, and so only say whose something is.
    implied_names: BTreeSet<String>,
    pub shared_term: String,
    /// It lays more rules on "you" than on "we", so what may be done is for its readers to do.
    pub instructs: bool,
    /// "The Council" and its one longer name.
    pub bodies: Vec<(String, String)>,
}

impl Cast {
    /// The one party that "you" is. Several share a term of this document's own, which stands above them.
    pub fn you(&self) -> Option<Party> {
        let readers = self.readers.clone()?;
        let shared = Phrase {
            words: self.shared_term.clone(),
            is_actor: true,
            ..Phrase::default()
        };
        Some(if readers.phrases.len() > 1 {
            Party {
                phrases: vec![shared],
                ..readers
            }
        } else {
            readers
        })
    }

    /// In Elmstead's policy, "Elmstead staff" and "staff" are one term.
    pub fn without_own_name(&self, words: &str) -> String {
        let mut rest = words;
        while let Some((_, shorter)) = rest
            .split_once(' ')
            .filter(|(first, _)| self.implied_names.contains(*first))
        {
            rest = shorter;
        }
        let is_common = rest
            .split(' ')
            .next()
            .is_some_and(|first| lexicon::is_word(first) && !list("function-words").has(first));
        let is_name = self
            .author
            .iter()
            .flat_map(|author| &author.phrases)
            .any(|author| author.words == words);
        if is_common && !is_name { rest } else { words }.into()
    }
}

/// A document that does not say takes what all the others that do say agree on.
pub fn casts(documents: &[&Analysed], names: &[String]) -> Vec<Cast> {
    let mut casts: Vec<Cast> = documents.iter().map(|analysed| stated(analysed)).collect();
    let author = agreed(casts.iter().map(|cast| &cast.author));
    let readers =
        agreed(casts.iter().map(|cast| &cast.readers)).or_else(|| usual_readers(documents));
    let common = common_names(&casts);
    for ((cast, analysed), name) in casts.iter_mut().zip(documents).zip(names) {
        cast.shared_term = format!("you@{name}");
        cast.author = cast
            .author
            .take()
            .or_else(|| author.clone())
            .or_else(|| named_author(analysed, &cast.own_names));
        cast.readers = cast.readers.take().or_else(|| readers.clone());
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
    }
    casts
}

/// The own names of several documents, and of most of those that have any.
fn common_names(casts: &[Cast]) -> Vec<String> {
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

fn instructs(analysed: &Analysed) -> bool {
    let count = |references: &[Reference]| {
        let statements = analysed
            .extracted
            .iter()
            .flat_map(|found| &found.statements);
        let subjects = statements.flat_map(|statement| &statement.subjects);
        subjects
            .filter(|subject| references.contains(&subject.reference))
            .count()
    };
    let readers = count(&[Reference::Reader, Reference::Addressed]);
    readers >= HABITUAL && readers > 2 * count(&[Reference::Author])
}

/// Each kind of body that the document calls by one longer name nine times in ten.
fn bodies(analysed: &Analysed) -> Vec<(String, String)> {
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
        let (modifier, _) = modifiers
            .into_iter()
            .find(|(_, count)| *count >= HABITUAL && count * 10 >= all * 9)?;
        let long = format!("{modifier} {noun}");
        Some((noun, long))
    };
    counts.into_iter().filter_map(long_name).collect()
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
    Cast {
        author: defined(analysed, "we"),
        readers: defined(analysed, "you").or_else(|| scope(analysed)),
        own_names: own_names(analysed),
        instructs: instructs(analysed),
        bodies: bodies(analysed),
        ..Cast::default()
    }
}

fn defined(analysed: &Analysed, pronoun: &str) -> Option<Party> {
    analysed
        .extracted
        .iter()
        .enumerate()
        .find_map(|(unit, found)| {
            let alias = found
                .definitions
                .iter()
                .find_map(|definition| match definition {
                    Definition::Alias { short, long } if short == pronoun => Some(long),
                    _ => None,
                });
            let members = found
                .definitions
                .iter()
                .filter_map(|definition| match definition {
                    Definition::Beneath {
                        narrower,
                        broader,
                        sure: true,
                    } if broader == pronoun => Some(narrower),
                    _ => None,
                });
            let names: Vec<&String> = alias.map_or_else(|| members.collect(), |name| vec![name]);
            let phrases: Vec<Phrase> = names.into_iter().map(|name| from_words(name)).collect();
            (!phrases.is_empty()).then_some(Party {
                phrases,
                evidence: Some(unit),
            })
        })
}

fn scope(analysed: &Analysed) -> Option<Party> {
    let first = analysed
        .extracted
        .iter()
        .position(|found| !found.audience.is_empty())?;
    let in_same_list = |unit: &usize| {
        analysed.document.units[*unit].parent == analysed.document.units[first].parent
    };
    let units = (first..analysed.extracted.len()).take_while(in_same_list);
    let named = units.flat_map(|unit| &analysed.extracted[unit].audience);
    let phrases: Vec<Phrase> = named
        .filter(|phrase| {
            phrase.is_actor && matches!(phrase.reference, Reference::Name | Reference::Definite)
        })
        .cloned()
        .collect();
    (!phrases.is_empty()).then_some(Party {
        phrases,
        evidence: Some(first),
    })
}

/// What documents call their readers where they do not say "you": the general words on which they lay most rules.
fn usual_readers(documents: &[&Analysed]) -> Option<Party> {
    let statements = documents
        .iter()
        .flat_map(|analysed| &analysed.extracted)
        .flat_map(|found| &found.statements);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for statement in statements.filter(|statement| statement.force != Force::Describe) {
        let subjects = statement
            .subjects
            .iter()
            .filter(|subject| subject.head() != "member" || subject.words == "member");
        let groups: BTreeSet<&str> = subjects
            .filter_map(|subject| list("readers").value(subject.head()))
            .collect();
        groups
            .into_iter()
            .for_each(|group| *counts.entry(group).or_default() += 1);
    }
    // Whoever is told the rules for users is, at work, an employee too.
    let most = counts
        .values()
        .copied()
        .max()
        .filter(|most| *most >= HABITUAL)?;
    let groups = counts.into_iter().filter(|(group, count)| {
        *count >= HABITUAL && (count * 3 >= most || group.starts_with("employee"))
    });
    Some(Party {
        phrases: groups
            .flat_map(|(group, _)| group.split(' '))
            .map(from_words)
            .collect(),
        evidence: None,
    })
}

/// The one own name that rules have as their subject.
fn named_author(analysed: &Analysed, own_names: &BTreeSet<String>) -> Option<Party> {
    let subjects = analysed
        .extracted
        .iter()
        .flat_map(|found| &found.statements)
        .flat_map(|statement| &statement.subjects);
    let acting: BTreeSet<&String> = subjects
        .map(|subject| &subject.words)
        .filter(|words| own_names.contains(*words))
        .collect();
    let [name] = Vec::from_iter(acting)[..] else {
        return None;
    };
    Some(Party {
        phrases: vec![from_words(name)],
        evidence: None,
    })
}

/// Capitalised words that are in no dictionary, are no acronym that the document spells out, and pervade it.
fn own_names(analysed: &Analysed) -> BTreeSet<String> {
    // A review file only quotes names. Taking one for its own would drop it from the reviewer's terms.
    if !analysed.entries.is_empty() {
        return BTreeSet::new();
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
        if let Definition::Alias { short, .. } = definition {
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
        .map(|(word, _)| word)
        .collect()
}
