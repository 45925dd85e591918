//! A document's parties and own names, once they are settled.

use std::collections::BTreeSet;

use crate::extract::{Phrase, from_words};
use crate::lexicon::{self, list};

/// A name that a document uses this often is the name of its own organisation or product.
pub const PERVASIVE: usize = 4;
/// A word for readers must be the subject of this many rules before "you" is taken to mean it.
pub const HABITUAL: usize = 2;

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
    pub(super) implied_names: BTreeSet<String>,
    /// What those of them that are acronyms stand for.
    pub(super) long_names: Vec<String>,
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

/// A term has lost its capitals, so its last letter must not be taken for a plural again.
pub fn of_term(term: &str) -> Phrase {
    Phrase {
        words: term.into(),
        ..from_words(term)
    }
}
