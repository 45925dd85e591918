//! A document's acronyms for what the regulation writes in full, such as "PHI". Documents seldom define these in a way
//! that can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Regulation;
use crate::lexicon::{self, list};

/// By a phrase's number of words, how many requirements must have it. Initials agree by chance, and two the most often.
const FEWEST_USES: [(usize, usize); 3] = [(2, 5), (3, 2), (4, 2)];

/// By its initials in capitals, a phrase that recurs in the regulation.
pub struct Acronyms(BTreeMap<String, String>);

impl Acronyms {
    pub fn new(regulation: &Regulation) -> Self {
        let texts = Vec::from_iter(
            regulation
                .requirements
                .iter()
                .map(|each| each.text.as_str()),
        );
        Self::of_texts(&texts)
    }

    fn of_texts(texts: &[&str]) -> Self {
        let is_plain =
            |word: &String| !list("unsearched").has(word) && !list("function-words").has(word);
        let mut phrases = BTreeMap::new();
        for (length, fewest) in FEWEST_USES {
            let mut uses: BTreeMap<Vec<String>, usize> = BTreeMap::new();
            for words in texts.iter().map(|text| lexicon::words(text)) {
                let runs = words.windows(length).filter(|run| run.iter().all(is_plain));
                for run in runs.collect::<BTreeSet<_>>() {
                    *uses.entry(run.into()).or_default() += 1;
                }
            }
            let mut recurring =
                Vec::from_iter(uses.into_iter().filter(|(_, uses)| *uses >= fewest));
            // Of two with the same initials, the commoner is kept.
            recurring.sort_by_key(|(_, uses)| *uses);
            for (words, _) in recurring {
                let initials =
                    String::from_iter(words.iter().filter_map(|word| word.chars().next()));
                phrases.insert(initials.to_uppercase(), words.join(" "));
            }
        }
        // A regulation that writes the acronym itself needs it kept.
        phrases.retain(|initials, _| !texts.iter().any(|text| text.contains(initials.as_str())));
        Self(phrases)
    }

    pub fn spell_out(&self, text: &str) -> String {
        static ACRONYM: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\b(e?)([A-Z]{2,4})\b").expect("the pattern is valid"));
        if !text.contains(char::is_lowercase) {
            return text.into();
        }
        let spelled = |found: &Captures| match self.0.get(&found[2]) {
            Some(phrase) if found[1].is_empty() => phrase.clone(),
            Some(phrase) => format!("electronic {phrase}"),
            None => found[0].into(),
        };
        ACRONYM.replace_all(text, spelled).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_phrase_that_recurs_spells_out_an_acronym() {
        let acronyms = Acronyms::of_texts(&[
            "Carriers shall keep customs transit records.",
            "Inspectors may read customs transit records and sealed cargo lists.",
        ]);
        for (text, expected) in [
            ("Keep the CTR.", "Keep the customs transit records."),
            ("Sign eCTR.", "Sign electronic customs transit records."),
            ("Keep the SCL and the TR.", "Keep the SCL and the TR."),
            ("KEEP THE CTR", "KEEP THE CTR"),
        ] {
            assert_eq!(acronyms.spell_out(text), expected);
        }
    }
}
