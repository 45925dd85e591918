//! Catching slips in the names that a reviewer types, and relating two terms.

use std::collections::HashSet;

use super::Project;
use super::amendment::Part;
use super::edit::Refusal;
use crate::extract::from_words;
use crate::lexicon::{self, list};
use crate::policy::wording::{fold, split_qualifier};
use crate::policy::{Condition, Directive, Kind, Signature, Term, TermUse, Written};
use crate::store::word;

/// A shorter word is one letter away from too many others.
const SHORTEST_SLIP: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Same,
    Beneath,
    Apart,
}

/// A word as a noun and as a verb.
fn stems(word: &str) -> impl Iterator<Item = String> + use<> {
    let word = word.trim_end_matches("'s");
    [Some(lexicon::singular(word)), lexicon::base_verb(word)]
        .into_iter()
        .flatten()
}

fn names(written: &Written) -> Vec<(Kind, &String)> {
    let mut names = Vec::new();
    for (kind, scope) in written.rule.scopes() {
        let own = scope.words.iter().chain(&scope.except);
        names.extend(own.map(|name| (kind, name)));
    }
    for atom in written.rule.condition.atoms() {
        match atom {
            Condition::Purpose(name) => names.push((Kind::Purpose, name)),
            Condition::Recipient(name) => names.push((Kind::Role, name)),
            _ => {}
        }
    }
    let other_action = written.separated_from.iter();
    names.extend(other_action.map(|name| (Kind::Action, name)));
    names
}

fn spoken(kind: Kind) -> String {
    let article = if kind == Kind::Action { "an" } else { "a" };
    format!("{article} {}", word(&kind))
}

impl Project {
    /// What a rule calls the thing that these words name. `None` is anyone or anything.
    pub(super) fn name_for(&self, kind: Kind, words: &str) -> Result<Option<String>, Refusal> {
        let words = words.trim();
        let lower = words.to_lowercase();
        if !words.contains(char::is_alphanumeric) {
            return Err(Refusal::unsuitable("a name needs a letter or a figure"));
        } else if ["anyone", "anybody", "everyone", "anything", "everything"].contains(&&*lower) {
            return Ok(None);
        }
        let name = match kind {
            _ if self.build.policy.vocabulary[kind]
                .concepts
                .contains_key(words) =>
            {
                words.into()
            }
            Kind::Action => {
                let mut words = lexicon::words(words);
                if let Some(verb) = lexicon::base_verb(&words[0]).or(lexicon::act_of(&words[0])) {
                    words[0] = verb;
                }
                words.join(" ")
            }
            _ => from_words(words).words,
        };
        Ok(Some(if name.is_empty() { lower } else { name }))
    }

    fn kinds_of(&self, name: &str) -> Vec<Kind> {
        let vocabulary = &self.build.policy.vocabulary;
        let has = |kind: &Kind| vocabulary[*kind].named(name).is_some();
        Kind::ALL.into_iter().filter(has).collect()
    }

    fn words_in_use(&self) -> HashSet<String> {
        let sentences = self.build.sentences().iter();
        let words: HashSet<String> = sentences
            .flat_map(|sentence| lexicon::words(&sentence.text))
            .collect();
        let parts = words
            .iter()
            .flat_map(|word| word.split('-').chain([&**word]));
        parts.flat_map(stems).collect()
    }

    /// A name is doubtful if it has a word that no document uses, and that is no English or is nearly a term's.
    fn check_spelling(&self, kinds: &[Kind], name: &str) -> Result<(), Refusal> {
        let vocabulary = &self.build.policy.vocabulary;
        if kinds
            .iter()
            .any(|kind| vocabulary[*kind].named(name).is_some())
        {
            return Ok(());
        }
        let in_use = self.words_in_use();
        let terms = || kinds.iter().flat_map(|kind| vocabulary[*kind].terms());
        let is_near_miss = |word: &str| {
            let mut known = terms().flat_map(|term| lexicon::words(term));
            word.len() >= SHORTEST_SLIP
                && known.any(|known| strsim::damerau_levenshtein(&known, word) == 1)
        };
        let is_slip = |word: &&str| {
            word.chars().all(char::is_alphabetic)
                && !list("function-words").has(word)
                && !stems(word).any(|stem| in_use.contains(&stem))
                && (!lexicon::is_word(word) || is_near_miss(word))
        };
        let words = lexicon::words(split_qualifier(name).0);
        let Some(slip) = words.iter().flat_map(|word| word.split('-')).find(is_slip) else {
            return Ok(());
        };
        let distance = |term: &&Term| strsim::damerau_levenshtein(term, name);
        let nearest = terms()
            .filter(|term| distance(term) <= 2)
            .min_by_key(distance);
        let hint = nearest.map(|term| format!("; did you mean “{term}”?"));
        Err(Refusal::DoubtfulName(format!(
            "“{slip}” is in no document{}",
            hint.unwrap_or_default()
        )))
    }

    pub(super) fn check_rules(&self, rules: &[Written]) -> Result<(), Refusal> {
        let mut all = rules.iter().flat_map(names);
        all.try_for_each(|(kind, name)| self.check_spelling(&[kind], name))
    }

    /// The kinds of term that a relation between two names would join.
    fn shared_kinds(&self, [one, other]: [&str; 2]) -> Result<Vec<Kind>, Refusal> {
        let (mut ones, others) = (self.kinds_of(one), self.kinds_of(other));
        let (Some(&one_kind), Some(&other_kind)) = (ones.first(), others.first()) else {
            ones.extend(others);
            return Ok(ones);
        };
        ones.retain(|kind| others.contains(kind));
        if ones.is_empty() {
            return Err(Refusal::unsuitable(format!(
                "“{one}” is {} and “{other}” is {}; only terms of one kind can be related",
                spoken(one_kind),
                spoken(other_kind)
            )));
        }
        Ok(ones)
    }

    fn check_new_names(&self, kinds: &[Kind], names: [&str; 2]) -> Result<(), Refusal> {
        let searched = if kinds.is_empty() { &Kind::ALL } else { kinds };
        for name in names {
            self.check_spelling(searched, name)?;
        }
        let Some(&kind) = kinds.first() else {
            return Err(Refusal::DoubtfulName(format!(
                "neither “{}” nor “{}” is a term of the policy",
                names[0], names[1]
            )));
        };
        let is_new_person =
            |name: &&str| self.kinds_of(name).is_empty() && from_words(name).is_actor;
        match names.into_iter().find(is_new_person) {
            Some(person) if !kinds.contains(&Kind::Role) => Err(Refusal::DoubtfulName(format!(
                "“{person}” seems to be a role, and the other term is {}",
                spoken(kind)
            ))),
            _ => Ok(()),
        }
    }

    /// Whether the two are one term already, or the second lies beneath the first.
    fn check_circle(
        &self,
        kind: Kind,
        relation: Relation,
        [one, other]: [&str; 2],
    ) -> Result<(), Refusal> {
        let hierarchy = &self.build.policy.vocabulary[kind];
        let terms = hierarchy.named(one).zip(hierarchy.named(other));
        let is_above = |(one, other): (&Term, &Term)| {
            hierarchy.inherits_prohibitions(&TermUse::Exactly(other.clone()), one)
        };
        if fold(kind, one) == fold(kind, other) || terms.is_some_and(|(one, other)| one == other) {
            Err(Refusal::unsuitable(format!(
                "“{one}” and “{other}” are one term already"
            )))
        } else if relation == Relation::Beneath && terms.is_some_and(is_above) {
            Err(Refusal::unsuitable(format!(
                "“{other}” lies beneath “{one}”; merge them if they are one"
            )))
        } else {
            Ok(())
        }
    }

    pub(super) fn relate(
        &self,
        relation: Relation,
        names: [&String; 2],
        signature: &Signature,
        names_confirmed: bool,
    ) -> Result<Part, Refusal> {
        let names = names.map(|name| name.trim());
        if !names
            .iter()
            .all(|name| name.contains(char::is_alphanumeric))
        {
            return Err(Refusal::unsuitable("a name needs a letter or a figure"));
        }
        let kinds = self.shared_kinds(names)?;
        for kind in &kinds {
            self.check_circle(*kind, relation, names)?;
        }
        if !names_confirmed {
            self.check_new_names(&kinds, names)?;
        }
        let [one, other] = names.map(|name| match split_qualifier(name) {
            (words, Some(document)) => format!("{}@{document}", words.to_lowercase()),
            (words, None) => words.to_lowercase(),
        });
        let object = |link: &str| format!("“{one}” {link} “{other}”");
        let (verb, object, directive) = match relation {
            Relation::Same => ("Merged", object("into"), Directive::Same(one, other)),
            Relation::Beneath => (
                "Placed",
                object("beneath"),
                Directive::Beneath(one, other, true),
            ),
            Relation::Apart => (
                "Kept",
                object("apart from"),
                Directive::Beneath(one, other, false),
            ),
        };
        Ok(Part {
            amendments: vec![self.declaration(&directive, signature)],
            verb,
            object,
            sentences: Vec::new(),
        })
    }
}
