//! Who "we" and "you" are: settled once for each document, from definitions, the scope and the title.

use std::collections::{BTreeMap, BTreeSet};

use super::Analysed;
use crate::document::Unit;
use crate::extract::{Definition, Force, Phrase, Reference, from_words};
use crate::lexicon::{self, list};

/// A name that a document uses this often is the name of its own organisation or product.
const PERVASIVE: usize = 4;
/// A word for readers must be the subject of this many rules before "you" is taken to mean it.
const HABITUAL: usize = 2;
/// How many units from its title on a document takes to introduce its author.
const OPENING: usize = 30;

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
    /// The commonest of those, which may well be its author.
    pub chief_name: Option<String>,
    /// Those that are in its title, are its author or run through its whole set, and so only say whose something is.
    implied_names: BTreeSet<String>,
    /// What those of them that are acronyms stand for.
    long_names: Vec<String>,
    pub shared_term: String,
    /// It lays more rules on "you" than on "we", so what may be done is for its readers to do.
    pub instructs: bool,
    /// It has rules for "we", so sanctions that name no agent are its author's.
    pub has_active_author: bool,
    /// It says in so many words who "you" is.
    pub defines_readers: bool,
    /// It tells the public what its author does with their data.
    pub is_privacy_notice: bool,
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

    pub fn author_name(&self) -> Option<&str> {
        Some(&self.author.as_ref()?.phrases.first()?.words)
    }

    /// Whether its readers are its author's own staff or members, and no other party to a contract.
    pub fn binds_own_people(&self) -> bool {
        let mut readers = self.readers.iter().flat_map(|party| &party.phrases);
        readers.any(|reader| list("own-people").has(reader.head()))
    }

    /// In Elmstead's policy, "Elmstead staff", "staff of the company" and "staff" are one term.
    pub fn shortest_name(&self, words: &str) -> String {
        let all = Vec::from_iter(words.split(' '));
        let is_own = |word: &str| self.implied_names.contains(word);
        let start = all[..all.len() - 1]
            .iter()
            .take_while(|word| is_own(word))
            .count();
        let long_name = self
            .long_names
            .iter()
            .find(|name| words.starts_with(&format!("{name} ")));
        let start = long_name.map_or(start, |name| name.split(' ').count());
        let is_home = |tail: &[&str]| {
            let is_place = |word: &&str| is_own(word) || list("whole-organisations").has(word);
            let is_grammar = |word: &&str| ["our", "this", "one", "of"].contains(word);
            tail.last().is_some_and(is_place)
                && tail.iter().all(|word| is_place(word) || is_grammar(word))
        };
        // "Use of the service" needs its object.
        let end = (start + 1..all.len()).find(|&at| {
            ["of", "in"].contains(&all[at])
                && is_home(&all[at + 1..])
                && lexicon::is_actor(all[at - 1])
        });
        let rest = &all[start..end.unwrap_or(all.len())];
        let is_common = lexicon::is_word(rest[0]) && !list("function-words").has(rest[0]);
        let mut authors = self.author.iter().flat_map(|author| &author.phrases);
        match is_common && authors.all(|author| author.words != words) {
            true => rest.join(" "),
            false => words.into(),
        }
    }
}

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

/// A document that calls its author by a name that runs through another, which has a defined name for it, means that party.
fn unite_authors(casts: &mut [Cast]) {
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

fn users_of_terms(analysed: &Analysed) -> Option<Party> {
    title_of_terms(analysed).map(|title| Party {
        phrases: readers_in("user customer").collect(),
        evidence: Some(title),
    })
}

/// The first unit or the first heading, if it names terms of use or a privacy notice. A web page's menu may stand before it.
fn title_of_terms(analysed: &Analysed) -> Option<usize> {
    let units = &analysed.document.units;
    let candidates = [0]
        .into_iter()
        .chain(units.iter().position(Unit::is_heading));
    candidates
        .filter(|&unit| unit < units.len())
        .find(|&unit| list("titles-of-terms").occurs_in(&lexicon::words(&units[unit].text)))
}

/// Terms that speak as "we" are those of the party that they name most, if they name it from the start.
fn author_of_terms(analysed: &Analysed, cast: &Cast) -> Option<Party> {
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

/// Documents that keep naming staff, more than users and customers, speak to them.
fn staff_of_handbook(documents: &[&Analysed]) -> Option<Party> {
    let units = documents
        .iter()
        .flat_map(|analysed| &analysed.document.units);
    let words = units.flat_map(|unit| lexicon::words(&unit.text));
    let groups = words.filter_map(|word| list("readers").value(&lexicon::singular(&word)));
    let groups = Vec::from_iter(groups);
    let mentions = |group: &str| groups.iter().filter(|own| own.starts_with(group)).count();
    let staff = mentions("employee");
    (staff >= PERVASIVE && staff > mentions("user") + mentions("customer")).then_some(Party {
        phrases: readers_in(list("readers").value("employee")?).collect(),
        evidence: None,
    })
}

fn readers_in(group: &str) -> impl Iterator<Item = Phrase> {
    group
        .split(' ')
        .map(|name| from_words(&name.replace('_', " ")))
}

/// Each kind of body that the document calls by one longer name nine times in ten, or mostly and in a heading.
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
    Cast {
        chief_name: commonest.map(|(name, _)| name.clone()),
        author: defined(analysed, "we"),
        readers: defined(analysed, "you").or_else(|| scope(analysed)),
        own_names: names.into_keys().collect(),
        instructs: instructs(&[analysed]),
        has_active_author: count_subjects(analysed, &[Reference::Author]) >= HABITUAL,
        defines_readers: defined(analysed, "you").is_some(),
        is_privacy_notice: title_of_terms(analysed).is_some_and(|title| {
            analysed.document.units[title]
                .text
                .to_lowercase()
                .contains("privacy")
        }) && count_subjects(analysed, &[Reference::Author]) >= HABITUAL,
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

/// A term has lost its capitals, so its last letter must not be taken for a plural again.
pub fn of_term(term: &str) -> Phrase {
    Phrase {
        words: term.into(),
        ..from_words(term)
    }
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
        phrases: groups.flat_map(|(group, _)| readers_in(group)).collect(),
        evidence: None,
    })
}

/// The document's commonest own name, if rules have it as their subject.
fn named_author(analysed: &Analysed, name: &String) -> Option<Party> {
    let mut subjects = analysed
        .extracted
        .iter()
        .flat_map(|found| &found.statements)
        .flat_map(|statement| &statement.subjects);
    subjects
        .any(|subject| subject.words == *name)
        .then(|| Party {
            phrases: vec![of_term(name)],
            evidence: None,
        })
}

fn is_organisation(name: &str) -> bool {
    let noun = from_words(name);
    name.contains(' ') && list("kinds-of-organisation").has(noun.head())
}

/// Capitalised words that are in no dictionary and pervade the document. An acronym that it spells out counts only for an organisation.
fn own_names(analysed: &Analysed) -> BTreeMap<String, usize> {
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
