//! The words that a term and an entry share: the same, cut short, as an acronym, or related in WordNet.

use crate::classify::Senses;
use crate::lexicon::{self, WordList, list};

/// What a word counts for when only its start is shared, and when WordNet has it one link away.
const SHORTENED: f32 = 0.8;
const RELATED: f32 = 0.5;

/// The lower-case words of a name or an id, such as `s3:GetObject`.
pub fn pieces(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in text.chars() {
        if last.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
        last = letter;
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

struct Stem {
    word: String,
    senses: Senses,
}

impl Stem {
    /// "View" for "read", as in the rules.
    fn usual_word(&self) -> &str {
        list("same-actions").value(&self.word).unwrap_or(&self.word)
    }

    fn likeness(&self, other: &Self) -> f32 {
        let [own, others] = [self, other].map(|stem| stem.word.chars());
        let shorter = own.clone().count().min(others.clone().count());
        let shared = own
            .zip(others)
            .take_while(|(one, other)| one == other)
            .count();
        let is_shortened = shared == shorter && shared >= 3 || shared >= 5 && shared + 3 >= shorter;
        match self.senses.links_to(&other.senses) {
            _ if self.usual_word() == other.usual_word() => 1.0,
            Some(0) => 1.0,
            _ if is_shortened => SHORTENED,
            Some(1) => RELATED,
            _ => 0.0,
        }
    }
}

/// A text's content words, in the singular.
pub struct Stems(Vec<Stem>);

impl Stems {
    pub fn of(text: &str) -> Self {
        let stem = |word: String| {
            // "DBAs" and "ISSOs" are plurals that no dictionary has.
            let word = match word.strip_suffix('s') {
                Some(stem) if stem.len() > 1 && !lexicon::is_word(&word) => stem.into(),
                _ => lexicon::singular(&word),
            };
            Stem {
                senses: Senses::of(&word),
                word,
            }
        };
        let content = pieces(text)
            .into_iter()
            .filter(|word| !list("function-words").has(word));
        Self(content.map(stem).collect())
    }

    pub fn is_one_word(&self) -> bool {
        self.0.len() == 1
    }

    pub fn are_all_in(&self, words: &WordList) -> bool {
        !self.0.is_empty() && self.0.iter().all(|stem| words.has(&stem.word))
    }

    /// From 0 to 1.
    pub fn share_found_in(&self, other: &Self) -> f32 {
        let best = |own: &Stem| {
            other
                .0
                .iter()
                .map(|stem| own.likeness(stem))
                .fold(0.0, f32::max)
        };
        self.0.iter().map(best).sum::<f32>() / self.0.len().max(1) as f32
    }

    /// Whether one of the other's words is the initials of all of these, or of three or more in a row.
    pub fn has_acronym_among(&self, other: &Self) -> bool {
        let initials: String = self
            .0
            .iter()
            .filter_map(|stem| stem.word.chars().next())
            .collect();
        other.0.iter().any(|stem| match stem.word.chars().count() {
            0 | 1 => false,
            2 => initials == stem.word,
            _ => initials.contains(&stem.word),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_acronyms_and_synonyms_count() {
        assert_eq!(pieces("s3:GetObject/v2"), ["s3", "get", "object", "v2"]);
        let officer = Stems::of("information system security officer");
        assert!(officer.has_acronym_among(&Stems::of("piv ISSOs")));
        assert!(!officer.has_acronym_among(&Stems::of("so")));
        let share = |one: &str, other: &str| Stems::of(one).share_found_in(&Stems::of(other));
        assert_eq!(share("the doctors", "Physicians"), 1.0);
        assert_eq!(share("night administrator", "admins"), SHORTENED / 2.0);
        assert_eq!(share("invoice", "giraffe"), 0.0);
    }
}
