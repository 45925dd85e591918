//! What a line looks like: a heading, a label or a clause.

use crate::document::marker::{Marker, Style};
use crate::document::sentences;
use crate::document::text::Text;
use crate::lexicon::{self, list};

const LONGEST_HEADING: usize = 14;

pub fn has_modal(text: &str) -> bool {
    let is_month = |word: &str, next: Option<&&str>| {
        word == "May"
            && next.is_some_and(|next| next.starts_with(|letter: char| letter.is_ascii_digit()))
    };
    let words: Vec<&str> = text.split(' ').collect();
    words.iter().enumerate().any(|(at, word)| {
        list("modals").has(&word.trim_matches([',', '.', ':']).to_lowercase())
            && !is_month(word, words.get(at + 1))
    })
}

/// Short, and no clause.
pub fn could_be_heading(text: &str) -> bool {
    let words = lexicon::words(text);
    let asks = words
        .first()
        .is_some_and(|first| list("question-words").has(first));
    let is_clause = has_modal(text)
        || words.iter().any(|word| list("finite-verbs").has(word))
        || text.ends_with('.')
            && words.len() > 2
            && words
                .iter()
                .any(|word| ["not", "never", "no", "only"].contains(&word.as_str()));
    let longest = if text.contains(char::is_lowercase) {
        LONGEST_HEADING
    } else {
        2 * LONGEST_HEADING
    };
    (1..=longest).contains(&words.len())
        && (asks || !is_clause)
        && !text.ends_with([',', ';'])
        && !text.ends_with(" and")
        && !text.ends_with(" or")
}

/// "Visitor badges", and not "Lock doors" or "Staff wear badges".
pub fn is_noun_phrase(text: &str) -> bool {
    let words = lexicon::words(text);
    let is_verb = |at: usize| {
        lexicon::is_verb(&words[at])
            && words
                .get(at + 1)
                .is_some_and(|next| !list("function-words").has(next))
            && (at > 0 && lexicon::is_actor(&lexicon::singular(&words[at - 1]))
                || !lexicon::is_noun(&words[at]))
    };
    words.len() <= 4
        && !(0..words.len()).any(is_verb)
        && !words
            .iter()
            .any(|word| ["your", "their", "no"].contains(&word.as_str()))
}

/// "**Myth:**" or "**Can they do it?**", and not a lead-in such as "**Staff may:**".
pub fn is_label(text: &Text) -> bool {
    let words = text.as_str();
    let emphasised = text
        .first_emphasis()
        .is_some_and(|range| range.start == 0 && range.end + 1 >= words.len());
    emphasised
        && (words.ends_with('?') && sentences::split(words).len() == 1
            || words.ends_with(':') && could_be_heading(words))
}

pub fn is_title_case(text: &str) -> bool {
    let mut words = text
        .split(' ')
        .filter(|word| word.starts_with(char::is_alphabetic));
    text.starts_with(char::is_uppercase)
        && words
            .all(|word| word.starts_with(char::is_uppercase) || list("function-words").has(word))
}

pub fn bare_number(text: &str) -> Option<(Vec<Marker>, usize)> {
    let (label, rest) = text
        .split_once(' ')
        .filter(|(label, rest)| label.len() <= 3 && rest.starts_with(char::is_uppercase))?;
    // "C5" is a number where "S3 Buckets" is a name, and only the first letters of the alphabet number parts.
    let digits = label
        .strip_prefix(|part| ('A'..='F').contains(&part))
        .unwrap_or(label);
    Some((
        vec![Marker {
            style: Style::Decimal(1),
            value: digits.parse().ok().filter(|_| digits.len() <= 2)?,
            label: label.into(),
        }],
        text.len() - rest.len(),
    ))
}
