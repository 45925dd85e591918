//! What the documents say that wordings mean.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::extract::Definition;
use crate::lexicon::list;
use crate::policy::wording::{fold, generalisations};
use crate::policy::{Directive, Kind, Term};
use crate::resolve::Source;
use crate::resolve::corrections::directives;

pub type Key = Vec<String>;

/// Names that keep growing when they are replaced by their long forms stop after so many steps.
const LONGEST_CHAIN: usize = 8;

pub fn noun(words: &str) -> Key {
    fold(Kind::Resource, words)
}

pub struct Glossary<'a> {
    pub sources: &'a [Source<'a>],
    /// For a short name, each document's long one.
    aliases: HashMap<Key, BTreeMap<usize, String>>,
    definers: HashMap<Key, BTreeSet<usize>>,
    /// What reviewers declare to be the same, which alone applies to actions and purposes.
    synonyms: Vec<(&'a str, &'a str)>,
}

impl<'a> Glossary<'a> {
    pub fn new(sources: &'a [Source<'a>]) -> Self {
        let synonyms = directives(sources).filter_map(|(_, directive)| {
            if let Directive::Same(other, name) = directive {
                Some((other.as_str(), name.as_str()))
            } else {
                None
            }
        });
        let mut glossary = Self {
            sources,
            aliases: HashMap::new(),
            definers: HashMap::new(),
            synonyms: synonyms.collect(),
        };
        for (document, unit, definition) in definitions(sources) {
            if let Definition::Alias { short, long } = definition
                && !sources[document].once_rejected.contains(&unit)
            {
                glossary
                    .aliases
                    .entry(noun(short))
                    .or_default()
                    .entry(document)
                    .or_insert_with(|| long.clone());
            }
        }
        for (document, source) in sources.iter().enumerate() {
            for (short, long) in &source.cast.bodies {
                let own = glossary.aliases.entry(noun(short)).or_default();
                own.entry(document).or_insert_with(|| long.clone());
            }
        }
        for (document, _, definition) in definitions(sources) {
            if let Definition::Term(term) = definition {
                glossary
                    .definers
                    .entry(noun(&glossary.expanded(document, term)))
                    .or_default()
                    .insert(document);
            }
        }
        // "We" and "you" are each document's own, unless the documents come from one organisation.
        let documents = || {
            sources
                .iter()
                .enumerate()
                .filter(|(_, source)| source.entries.is_empty())
        };
        let names: Vec<_> = documents()
            .map(|(_, source)| &source.cast.own_names)
            .filter(|names| !names.is_empty())
            .collect();
        let is_shared = |name: &String| names.iter().all(|others| others.contains(name));
        if !names
            .first()
            .is_some_and(|first| first.iter().any(is_shared))
        {
            for pronoun in ["we", "you"] {
                let uses = |source: &Source| {
                    let statements = source.extracted.iter().flat_map(|found| &found.statements);
                    statements
                        .flat_map(|statement| &statement.subjects)
                        .any(|subject| subject.words == pronoun)
                };
                let users = documents()
                    .filter(|(_, source)| uses(source))
                    .map(|(document, _)| document);
                glossary
                    .definers
                    .entry(noun(pronoun))
                    .or_default()
                    .extend(users);
            }
        }
        glossary
    }

    /// A document's own long name for a short one, or the one on which all documents agree.
    fn long_name(&self, document: Option<usize>, short: &str) -> Option<&String> {
        let longs = self.aliases.get(&noun(short))?;
        document
            .and_then(|document| longs.get(&document))
            .or_else(|| {
                longs
                    .values()
                    .next()
                    .filter(|first| longs.values().all(|other| noun(other) == noun(first)))
            })
    }

    /// The long name of the whole, or of the noun that its modifiers stand before.
    fn lengthened(&self, document: usize, words: &str) -> Option<String> {
        let parts: Vec<&str> = words.split(' ').collect();
        let core = (1..parts.len())
            .find(|&at| list("prepositions").has(parts[at]))
            .unwrap_or(parts.len());
        let ranges = std::iter::once(0..parts.len()).chain((0..core).map(|start| start..core));
        ranges.into_iter().find_map(|range| {
            let long = self.long_name(Some(document), &parts[range.clone()].join(" "))?;
            // A long name may be the shorter, as in "cargo ship is the same as ship".
            let has_it = noun(&parts[..range.end].join(" ")).ends_with(&noun(long))
                && noun(long).len() >= range.len();
            (!has_it).then(|| {
                [&parts[..range.start], &[long.as_str()], &parts[range.end..]]
                    .concat()
                    .join(" ")
            })
        })
    }

    /// The one wording of all that are other names for these words, even where names stand for each other in a circle.
    fn expanded(&self, document: usize, words: &str) -> String {
        let mut chain = vec![words.to_owned()];
        while let Some(next) = self
            .lengthened(document, &chain[chain.len() - 1])
            .filter(|_| chain.len() <= LONGEST_CHAIN)
        {
            if let Some(start) = chain
                .iter()
                .position(|earlier| noun(earlier) == noun(&next))
            {
                return chain.drain(start..).min().unwrap_or(next);
            }
            chain.push(next);
        }
        self.sources[document]
            .cast
            .shortest_name(&chain[chain.len() - 1])
    }

    /// The wording with its long name, and with its document if another defines it too.
    pub fn full(&self, kind: Kind, document: usize, words: &str) -> String {
        if !matches!(kind, Kind::Role | Kind::Resource) {
            let declared = self
                .synonyms
                .iter()
                .find(|(other, _)| fold(kind, other) == fold(kind, words));
            return declared.map_or(words, |(_, name)| name).into();
        } else if words
            .rsplit_once('@')
            .is_some_and(|(_, name)| self.sources.iter().any(|source| source.name == name))
        {
            return words.into();
        }
        let words = self.expanded(document, &words.replace('@', " at "));
        let contested = |key: &Key| {
            self.definers
                .get(key)
                .is_some_and(|definers| definers.len() > 1 && definers.contains(&document))
        };
        let key = noun(&words);
        let qualified = contested(&key)
            || generalisations(kind, &key)
                .iter()
                .any(|(broader, _)| contested(broader));
        if qualified {
            format!("{words}@{}", self.sources[document].name)
        } else {
            words
        }
    }
}

pub fn definitions<'a>(
    sources: &'a [Source],
) -> impl Iterator<Item = (usize, usize, &'a Definition)> {
    let in_document = |(document, source): (usize, &'a Source)| {
        source.standing().flat_map(move |(unit, found)| {
            found
                .definitions
                .iter()
                .map(move |definition| (document, unit, definition))
        })
    };
    sources.iter().enumerate().flat_map(in_document)
}

/// Every wording of one kind, by what it folds to.
#[derive(Default)]
pub struct Wordings(pub BTreeMap<Key, BTreeSet<String>>);

impl Wordings {
    pub fn add(&mut self, kind: Kind, words: String) {
        self.0.entry(fold(kind, &words)).or_default().insert(words);
    }

    /// The same term whichever wording came first.
    pub fn term(&self, key: &Key) -> Option<Term> {
        let all = self.0.get(key)?;
        all.get(&key.join(" ")).or(all.first()).cloned()
    }
}
