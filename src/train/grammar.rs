//! Treebank sentences as examples for the reader: each verb's subject and object, and nothing about its force.
//!
//! Labelled policies are too few to teach who does what to what in a long sentence. A treebank has that for every verb.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::frames::Key;
use crate::frames::network::Input;
use crate::frames::tagging::{TAGS, tag};
use crate::frames::window::{Part, Window, Word};
use crate::neural::WordPieces;
use crate::policy::Span;
use crate::syntax::treebank::Tree;

/// Shorter sentences teach nothing that the policies do not.
const LENGTHS: Range<usize> = 12..90;

/// The tags that a word may have.
pub type Allowed = [bool; TAGS];

pub struct Clauses {
    pub window: Window,
    pub input: Input,
    /// The place of each verb, with what each word may be to it.
    pub verbs: BTreeMap<usize, Vec<Allowed>>,
}

/// `None` for a sentence with no verb that acts on something.
pub fn clauses(tree: &Tree, splitter: &WordPieces) -> Option<Clauses> {
    let sentence = Sentence(tree);
    // The part as a whole has the first place.
    let verbs = (0..tree.len()).filter_map(|verb| Some((verb + 1, sentence.tags(verb)?)));
    let verbs = BTreeMap::from_iter(verbs);
    if verbs.is_empty() || !LENGTHS.contains(&tree.len()) {
        return None;
    }
    let word = |at: usize| Word {
        form: tree[at].form.clone(),
        span: Span::new(at, at + 1),
        attached: tree[at].form.starts_with([',', '.', ';', ':', ')', '\'']),
    };
    let window = Window {
        parts: vec![Part {
            unit: 0,
            mark: None,
            words: (0..tree.len()).map(word).collect(),
            reach: vec![0],
            above: Vec::new(),
        }],
    };
    Some(Clauses {
        input: Input::new(&window, splitter),
        window,
        verbs,
    })
}

#[derive(Clone, Copy)]
struct Sentence<'a>(&'a Tree);

impl Sentence<'_> {
    fn head(self, word: usize) -> Option<usize> {
        self.0[word].head.checked_sub(1)
    }

    fn is(self, word: usize, relations: &[&str]) -> bool {
        relations.contains(&self.0[word].relation.as_str())
    }

    fn children(self, word: usize) -> Vec<usize> {
        Vec::from_iter((0..self.0.len()).filter(|&other| self.head(other) == Some(word)))
    }

    fn child(self, word: usize, relations: &[&str]) -> Option<usize> {
        let mut children = self.children(word).into_iter();
        children.find(|&child| self.is(child, relations))
    }

    fn extent(self, word: usize) -> Range<usize> {
        let parts = self
            .children(word)
            .into_iter()
            .map(|each| self.extent(each));
        parts.fold(word..word + 1, |all, part| {
            all.start.min(part.start)..all.end.max(part.end)
        })
    }

    /// The noun that stands for a relative pronoun, or the word itself.
    fn referent(self, word: usize, verb: usize) -> Option<usize> {
        match self.0[word].form.to_lowercase().as_str() {
            "who" | "which" | "that" if self.is(verb, &["acl:relcl"]) => self.head(verb),
            "who" | "which" | "that" | "what" => None,
            _ => Some(word),
        }
    }

    /// Its own, or the one that it shares with an earlier verb.
    fn subject(self, verb: usize) -> Option<usize> {
        if let Some(own) = self.child(verb, &["nsubj", "nsubj:pass"]) {
            return self.referent(own, verb);
        }
        let above = self.head(verb)?;
        match self.0[verb].relation.as_str() {
            "conj" => self.subject(above),
            "xcomp" => (self.child(above, &["obj", "iobj"])).or_else(|| self.subject(above)),
            _ => None,
        }
    }

    fn is_passive(self, verb: usize) -> bool {
        let shares_auxiliary = self.is(verb, &["conj"])
            && self.0[verb].form.ends_with("ed")
            && self.child(verb, &["nsubj", "aux", "obj"]).is_none()
            && self.head(verb).is_some_and(|first| self.is_passive(first));
        self.child(verb, &["aux:pass"]).is_some() || shares_auxiliary
    }

    /// In "copy or sell the data", the one object stands after both verbs.
    fn object(self, verb: usize) -> Option<usize> {
        let first = self.head(verb).filter(|_| self.is(verb, &["conj"]));
        let shared = || self.child(first?, &["obj"]).filter(|&noun| noun > verb);
        self.referent(self.child(verb, &["obj"]).or_else(shared)?, verb)
    }

    /// A noun with the modifiers before it, less its article and its possessive pronoun.
    fn core(self, noun: usize) -> Range<usize> {
        let is_part = |&word: &usize| {
            self.is(word, &["amod", "compound", "flat"]) && word < noun
                || self.is(word, &["flat"])
                || self.is(word, &["nmod:poss"]) && self.0[word].tag != "PRON"
        };
        let parts = self.children(noun).into_iter().filter(is_part);
        let all = parts.fold(noun..noun + 1, |all, word| {
            let own = self.extent(word);
            all.start.min(own.start)..all.end.max(own.end)
        });
        let start = all.clone().find(|&word| self.0[word].tag != "DET");
        start.unwrap_or(noun)..all.end
    }

    /// The treebank does not say which of a noun's dependants belong to its name, so any of them may.
    fn mark(self, allowed: &mut [Allowed], key: Key, noun: usize) {
        for word in self.extent(noun) {
            allowed[word][tag(key, true)] = true;
            allowed[word][tag(key, false)] = true;
        }
        let conjuncts = self.children(noun).into_iter();
        let conjuncts = conjuncts.filter(|&word| self.is(word, &["conj"]));
        for core in [noun]
            .into_iter()
            .chain(conjuncts)
            .map(|each| self.core(each))
        {
            for word in core.clone() {
                allowed[word] = std::array::from_fn(|own| own == tag(key, word == core.start));
            }
        }
    }

    fn tags(self, verb: usize) -> Option<Vec<Allowed>> {
        let is_noun =
            |word: &usize| ["NOUN", "PROPN", "PRON"].contains(&self.0[*word].tag.as_str());
        if self.0[verb].tag != "VERB" || self.child(verb, &["xcomp"]).is_some() {
            return None;
        }
        let (actor, patient) = match self.is_passive(verb) {
            true => (self.child(verb, &["obl:agent"]), self.subject(verb)),
            false => (Some(self.subject(verb)?), self.object(verb)),
        };
        let patient = patient.filter(is_noun)?;
        let names = [Key::Action, Key::Subject, Key::Resource];
        let names = names.map(|key| [tag(key, true), tag(key, false)]);
        let other: Allowed = std::array::from_fn(|own| !names.as_flattened().contains(&own));
        let mut allowed = vec![other; self.0.len()];
        // With no agent, a policy's frame may still name who acts.
        match actor {
            Some(actor) => self.mark(&mut allowed, Key::Subject, actor),
            None => allowed.iter_mut().for_each(|word| {
                names[1].iter().for_each(|&subject| word[subject] = true);
            }),
        }
        self.mark(&mut allowed, Key::Resource, patient);
        allowed[verb] = std::array::from_fn(|own| own == tag(Key::Action, true));
        if let Some(next) = allowed.get_mut(verb + 1) {
            next[tag(Key::Action, false)] |= self.0[verb + 1].tag == "ADP";
        }
        Some(allowed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::treebank::Annotated;

    #[test]
    fn a_verb_takes_the_subject_and_object_that_it_shares() {
        let words = [
            ("The", "DET", 3, "det"),
            ("night", "NOUN", 3, "compound"),
            ("cooks", "NOUN", 4, "nsubj"),
            ("wash", "VERB", 0, "root"),
            ("and", "CCONJ", 6, "cc"),
            ("dry", "VERB", 4, "conj"),
            ("pans", "NOUN", 4, "obj"),
            ("at", "ADP", 9, "case"),
            ("dawn", "NOUN", 4, "obl"),
        ];
        let tree = Tree::from_iter(words.map(|(form, tag, head, relation)| Annotated {
            form: form.into(),
            lemma: String::new(),
            tag: tag.into(),
            head,
            relation: relation.into(),
        }));
        let allowed = Sentence(&tree).tags(5).unwrap();
        let only = |word: usize| Vec::from_iter((0..TAGS).filter(|&own| allowed[word][own]));
        assert_eq!(only(1), [tag(Key::Subject, true)]);
        assert_eq!(only(2), [tag(Key::Subject, false)]);
        assert_eq!(only(6), [tag(Key::Resource, true)]);
        assert!(allowed[8][tag(Key::If, false)] && !allowed[8][tag(Key::Resource, true)]);
    }
}
