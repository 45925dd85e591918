//! Whom and what a table is about, by its caption, its lead-in or its heading.

use std::sync::LazyLock;

use regex::Regex;

use super::deeds;
use crate::extract::Phrase;
use crate::lexicon::{self, list};

static OBJECT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(?:do (?:with|to|in|on)|(?:actions?|operations?|permissions?|rights?|take|perform|taken|permitted) (?:on|for|over|to|in)|access to) (?<object>[[:word:]À-ɏ' -]{3,50}?)(?:[,.:;]|$| (?:is|are|and|as|by|in)\b)").expect("the pattern is valid")
});

/// A caption without its "Table 2:".
pub fn without_number(caption: &str) -> &str {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?i:table) [A-Z]?\d+(?:[.-]\d+)*(?:[.:]| [-–—])? ")
            .expect("the pattern is valid")
    });
    &caption[NUMBER.find(caption).map_or(0, |number| number.end())..]
}

/// The role of a table that has none of its own: "Group owner", "Role: Clerk", "Clerks may:".
pub fn role(caption: &str) -> Option<Vec<Phrase>> {
    let caption = match caption.split_once(": ") {
        Some((label, name)) if label.eq_ignore_ascii_case("role") => name,
        _ => caption,
    };
    let words: Vec<&str> = caption.trim_end_matches([':', '.']).split(' ').collect();
    let ends = |word: &&str| {
        let word = word.to_lowercase();
        list("modals").has(&word)
            || ["permissions", "rights", "access", "role", "have", "has"].contains(&word.as_str())
    };
    let name = words[..words.iter().position(ends).unwrap_or(words.len())].join(" ");
    let is_name =
        name.split(' ').count() <= 4 && !list("prepositions").occurs_in(&lexicon::words(&name));
    let is_general = ["user", "each", "what", "which", "who"]
        .iter()
        .any(|word| name.to_lowercase().starts_with(word))
        || name.to_lowercase().ends_with("roles");
    (is_name && !is_general && deeds::names_role(&name)).then(|| deeds::phrases(&name))
}

fn things_in(words: &str) -> Vec<Phrase> {
    let mut phrases = deeds::phrases(words);
    phrases.retain(|phrase| {
        !phrase.is_actor && !list("pronouns").has(&phrase.words) && phrase.head() != "role"
    });
    phrases
}

/// "What each role may do with customer accounts" names what every row is about.
pub fn things(caption: &str) -> Option<Vec<Phrase>> {
    OBJECT
        .captures(caption)
        .map(|found| things_in(&found["object"]))
}

/// The same from an entry of a key, which says nothing else: "Action on other users' data."
pub fn defined_things(entry: &str) -> Vec<Phrase> {
    let is_whole = OBJECT
        .find(entry)
        .is_some_and(|found| found.range() == (0..entry.len()));
    things(entry).filter(|_| is_whole).unwrap_or_default()
}

/// "Invoice permissions" and "For invoices:" name the thing only of the actions that have none.
pub fn topic(caption: &str) -> Option<Vec<Phrase>> {
    let words = lexicon::words(caption);
    let is_frame = |word: &&String| {
        list("heading-frames").has(word)
            || list("title-fillers").has(&lexicon::singular(word))
            || *word == "by"
    };
    let start = words.iter().take_while(is_frame).count();
    let end = words.len() - words[start..].iter().rev().take_while(is_frame).count();
    let name = &words[start..end];
    let is_plain = name.len() <= 3
        && name
            .iter()
            .all(|word| word == "and" || !list("function-words").has(word));
    let is_thing = |phrase: &Phrase| {
        lexicon::is_noun(phrase.head())
            && !list("not-resources").has(phrase.head())
            && !list("bare-topics").has(&phrase.words)
    };
    let things = things_in(&name.join(" "));
    (is_plain && !things.is_empty() && things.iter().all(is_thing)).then_some(things)
}

/// The word by which "Archive 2023" or "Access requests" says that its rows may not be in force.
pub fn unsettling_word(title: &str) -> Option<String> {
    let words = lexicon::words(title);
    let named = words
        .iter()
        .filter(|word| !word.contains(|letter: char| letter.is_ascii_digit()));
    let telling: Vec<String> = named
        .map(|word| lexicon::singular(word))
        .filter(|word| !list("title-fillers").has(word))
        .collect();
    let unsettles =
        |word: &String| list("unsettled-titles").has(word) || list("lapsed-words").has(word);
    let is_wholly = telling.iter().all(unsettles);
    telling.into_iter().next().filter(|_| is_wholly)
}
