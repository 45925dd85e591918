//! The role or the thing that a heading names, for "you", for commands and for tables. A reader quotes the rest itself.

use super::Source;
use super::cast::Party;
use crate::extract::{Phrase, Reference, from_words};
use crate::lexicon::{self, list};

/// The conjuncts of a heading's words, less those that only say what is said about them.
fn names(heading: &str) -> Vec<Phrase> {
    let words = lexicon::words(heading.split('(').next().unwrap_or_default());
    let is_frame =
        |word: &&String| list("heading-frames").has(word) || list("duty-headings").has(word);
    let start = words.iter().take_while(is_frame).count();
    let end = words.len() - words[start..].iter().rev().take_while(is_frame).count();
    words[start..end]
        .split(|word| word == "and")
        .map(|part| from_words(&part.join(" ")))
        .collect()
}

/// The nearest heading that names a role: "Tellers", "Duties of the Institute", "If you are a pilot".
pub fn role(source: &Source, unit: usize) -> Option<Party> {
    let sentence = lexicon::words(&source.document.units[unit].text);
    source.document.headings(unit).find_map(|heading| {
        let phrases = names(&source.document.units[heading].text);
        let is_role = |phrase: &Phrase| {
            // Under "Guests", "do not invite guests" is for the hosts.
            let is_spoken_of = sentence
                .iter()
                .any(|word| lexicon::singular(word) == phrase.head());
            let is_plain = !list("finite-verbs").occurs_in(&lexicon::words(&phrase.words))
                && !phrase.words.split(' ').any(|word| {
                    list("prepositions").has(word) && word != "of"
                        || word.ends_with("ing") && phrase.words.starts_with(word)
                });
            let is_class = phrase.plural
                || phrase.words == phrase.head() && list("collective-roles").has(phrase.head())
                || (heading > 0 || source.document.units[heading].text.contains("you"))
                    && !list("bodies").has(phrase.head())
                    && !list("document-words").has(phrase.head())
                    && !lexicon::is_adjective(phrase.head());
            phrase.reference == Reference::Name
                && phrase.is_actor
                && is_plain
                && is_class
                && !is_spoken_of
                && !list("not-resources").has(phrase.head())
        };
        phrases.iter().all(is_role).then_some(Party {
            phrases,
            evidence: Some(heading),
        })
    })
}

/// The nearest heading that is a plain name for a thing, or "Access to" one.
pub fn thing(source: &Source, unit: usize) -> Option<Party> {
    source.document.headings(unit).find_map(|heading| {
        let phrases = names(&source.document.units[heading].text);
        let is_thing = |phrase: &Phrase| {
            let words = lexicon::words(&phrase.words);
            (1..=5).contains(&words.len())
                && !phrase.is_actor
                && (heading > 0 || phrase.plural)
                && !list("bare-topics").has(&phrase.words)
                && !list("not-resources").has(phrase.head())
                && !list("question-words").occurs_in(&words)
        };
        phrases.iter().all(is_thing).then_some(Party {
            phrases,
            evidence: Some(heading),
        })
    })
}
