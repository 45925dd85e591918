//! What the words of `grammars/words/placing.words` show of a sentence.

use super::days::is_past_year;
use crate::frames::Frame;
use crate::lexicon::{self, list};

const LONGEST_REASSURANCE: usize = 7;

/// Whether the words have an entry of one of these lists.
pub fn has(words: &[String], names: &[&str]) -> bool {
    names.iter().any(|name| list(name).occurs_in(words))
}

/// Where the first entry of a list starts in the words, and its length.
pub fn position(words: &[String], name: &str) -> Option<(usize, usize)> {
    (0..words.len()).find_map(|at| Some((at, list(name).prefix_of(&words[at..])?)))
}

/// Whether the words tell what may happen, and not what has. "1 May" is a day.
pub fn is_supposed(words: &[String]) -> bool {
    let is_figure = |at: usize| {
        words
            .get(at)
            .is_some_and(|word| word.starts_with(char::is_numeric))
    };
    let is_modal = |at: usize| match words[at].as_str() {
        "may" => !is_figure(at + 1) && !is_figure(at.saturating_sub(1)),
        word => ["can", "could", "might"].contains(&word),
    };
    has(words, &["condition-openers"]) || (0..words.len()).any(is_modal)
}

/// Whether a word, or its singular, is in a list.
pub fn is_in(word: &str, name: &str) -> bool {
    list(name).has(word) || word.ends_with('s') && list(name).has(&lexicon::singular(word))
}

/// Whether a word names a document, or a part of one.
pub fn names_text(word: &str) -> bool {
    let names = ["document-words", "text-words", "wording-nouns"];
    names.iter().any(|name| is_in(word, name))
}

/// Whether the words may take something from a permit, and do not say that nothing is needed.
pub fn restricts(words: &[String]) -> bool {
    !has(words, &["reassurances"])
        && has(
            words,
            &[
                "restricting-words",
                "denying-words",
                "vetting-words",
                "ceilings",
            ],
        )
}

/// The verb by which the words tell what was so, what would be so or what somebody says. "Is allowed" is none.
pub fn distancing_verb(words: &[String]) -> Option<&str> {
    let tells = |at: &usize| {
        let is_be = |word: &String| ["is", "are", "be", "being"].contains(&word.as_str());
        let last = at.checked_sub(1).map_or("", |before| &words[before]);
        let is_modifier =
            last == "'s" || list("articles").has(last) || list("possessives").has(last);
        // "Was causing delays" tells why there is a rule.
        let is_progressive = words.get(at + 1).is_some_and(|next| next.ends_with("ing"))
            && ["was", "were"].contains(&words[*at].as_str());
        list("distancing-verbs").has(&words[*at])
            && !is_progressive
            && !is_modifier
            && !words[at.saturating_sub(2)..*at].iter().any(is_be)
    };
    (0..words.len()).find(tells).map(|at| words[at].as_str())
}

/// Whether a note only tells what a thing is called, where it is kept or where the words come from. So does one that tells what
/// happened in some year, if the reader saw no chance of a limit in it.
pub fn only_informs(note: &str, frames: &[Frame]) -> bool {
    let mut words = lexicon::words(note);
    // "The first ledger" is no first step.
    words.dedup_by(|next, article| *article == "the" && *next == "first");
    let is_history = words.iter().any(|word| word == "was" || word == "were")
        && words.iter().any(|word| is_past_year(word))
        && frames.iter().all(|frame| !frame.force.surrounds())
        && !has(&words, &["bygone-words", "limit-openers"]);
    let is_link = note.contains("://") && !note.trim().contains(' ');
    (is_history || is_link || has(&words, &["informing-phrases"]))
        && !restricts(&words)
        && !has(&words, &["modals", "condition-openers"])
}

/// Whether a sentence only says that nothing is needed: "No approval is required", "Effective immediately".
pub fn only_reassures(words: &[String]) -> bool {
    let signs = [
        "limit-openers",
        "only-words",
        "ceilings",
        "contrast-openers",
        "status-words",
        "unready-words",
    ];
    words.len() <= LONGEST_REASSURANCE
        && has(words, &["reassurances"])
        && !has(words, &signs)
        && !words
            .iter()
            .any(|word| word != "of" && list("prepositions").has(word))
}
