//! What some words are about, whatever their forms.

use rustc_hash::FxHashSet;

use crate::lexicon::{self, Lexicon, list};

/// One form for a word's inflections and spellings, and for the noun of its act.
pub fn stem(word: &str) -> String {
    let singular = lexicon::singular(word.trim_end_matches("'s"));
    let verb = lexicon::act_of(&singular).or_else(|| lexicon::base_verb(&singular));
    let base = Lexicon::built_in().one_spelling(&verb.unwrap_or(singular));
    match list("same-actions").value(&base) {
        Some(action) => action.into(),
        None => base,
    }
}

#[derive(Clone, Debug)]
pub struct Word {
    pub stem: String,
    /// WordNet's, of the word and of its stem.
    pub senses: Vec<u32>,
}

/// The content words of a text, each once and in order.
#[derive(Clone, Debug, Default)]
pub struct Topic {
    pub words: Vec<Word>,
    stems: FxHashSet<String>,
    senses: FxHashSet<u32>,
}

impl Topic {
    pub fn of(text: &str) -> Self {
        let mut topic = Self::default();
        topic.add(text);
        topic
    }

    pub fn add(&mut self, text: &str) {
        let words = lexicon::words(&text.replace('’', "'").replace('-', " "));
        let is_content =
            |word: &&String| !list("grammar-words").has(word) && word.contains(char::is_alphabetic);
        for word in words.iter().filter(is_content) {
            let stem = stem(word);
            if !self.stems.insert(stem.clone()) {
                continue;
            }
            let broader = list("broader-actions").value(&stem).unwrap_or_default();
            let forms = [&lexicon::singular(word), &stem, broader];
            let mut senses: Vec<u32> = forms.into_iter().flat_map(lexicon::senses).collect();
            senses.sort_unstable();
            senses.dedup();
            self.senses.extend(&senses);
            self.words.push(Word { stem, senses });
        }
    }

    /// Whether it has the word or a synonym.
    pub fn has(&self, word: &Word) -> bool {
        self.stems.contains(&word.stem)
            || word.senses.iter().any(|sense| self.senses.contains(sense))
    }

    /// The words that the other lacks.
    pub fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Word> {
        self.words.iter().filter(|word| !other.has(word))
    }

    /// The share of its words that the other has.
    pub fn share_in(&self, other: &Self) -> f32 {
        let shared = self.words.len() - self.beyond(other).count();
        shared as f32 / self.words.len().max(1) as f32
    }

    /// The share of the words of both that both have.
    pub fn overlap(&self, other: &Self) -> f32 {
        let all = self.words.len() + other.words.len();
        let unshared = self.beyond(other).count() + other.beyond(self).count();
        (all - unshared) as f32 / all.max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_and_synonyms_of_a_word_are_one() {
        let overlap = |one: &str, other: &str| Topic::of(one).overlap(&Topic::of(other));
        assert_eq!(overlap("The deletion of charts", "must erase a chart"), 1.0);
        assert_eq!(overlap("physicians", "a doctor"), 1.0);
        assert_eq!(overlap("sell charts", "sell flares"), 0.5);
        assert_eq!(overlap("", "must not"), 0.0);
    }
}
