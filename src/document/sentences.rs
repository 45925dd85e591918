//! Where sentences end, and where a sentence holds a list.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::marker::read_marker;
use crate::lexicon::{self, list};

pub fn split(text: &str) -> Vec<Range<usize>> {
    static END: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[.?!]["')\]]* "#).expect("the pattern is valid"));
    let (mut sentences, mut start) = (Vec::new(), 0);
    for end in END.find_iter(text) {
        if ends_sentence(&text[start..end.start()], end.as_str(), &text[end.end()..]) {
            sentences.push(start..end.end() - 1);
            start = end.end();
        }
    }
    sentences.extend((start < text.len()).then_some(start..text.len()));
    sentences
}

fn ends_sentence(before: &str, mark: &str, after: &str) -> bool {
    let next = after.trim_start_matches(['"', '(', '[', '\'']);
    let closes_soon = after.bytes().take(200).find(|byte| b"()".contains(byte)) == Some(b')');
    let opened = before
        .bytes()
        .rev()
        .take(200)
        .find(|byte| b"()".contains(byte))
        == Some(b'(');
    if opened && closes_soon && !mark.contains(')') {
        return false;
    }
    let last = before
        .rsplit([' ', '('])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    if !mark.starts_with('.') {
        return !next.starts_with(char::is_lowercase);
    }
    if list("abbreviations").has(&last)
        || list("number-abbreviations").has(&last) && !next.starts_with(char::is_alphabetic)
    {
        return false;
    }
    let first = next.split([' ', ',']).next().unwrap_or_default();
    let initials = last
        .split('.')
        .all(|part| part.len() == 1 && part.starts_with(char::is_alphabetic));
    if initials || list("final-abbreviations").has(&last) {
        // After "U.S." or "Inc." a capital proves nothing, but the opening of a clause does.
        let opens_clause = list("sentence-openers").has(&first.to_lowercase())
            || ["a.m", "p.m", "etc"].contains(&last.as_str());
        let labelled = before.rsplit(' ').nth(1).is_some_and(|word| {
            list("section-words").has(&word.to_lowercase())
                || list("label-words").has(&word.to_lowercase())
        });
        return next.starts_with(char::is_uppercase) && (opens_clause || labelled);
    }
    if continues_after_abbreviation(before, after) {
        return false;
    }
    // People who type in lower case still end sentences, but never after a figure such as "5.c.".
    !next.starts_with(char::is_lowercase) && !after.starts_with('(')
        || last.len() > 3 && last.chars().all(char::is_alphabetic) && lexicon::is_word(&last)
        || after.starts_with('(') && next.starts_with(char::is_uppercase) && first.len() > 2
}

/// "Sched. B", "Bldg. 7" and "Asst. Director": no list has every abbreviation, so both sides of the stop are judged.
fn continues_after_abbreviation(before: &str, after: &str) -> bool {
    let mut earlier = before.rsplit([' ', '(']);
    let (word, previous) = (
        earlier.next().unwrap_or_default(),
        earlier.next().unwrap_or_default(),
    );
    let lower = word.to_lowercase();
    let is_short = (2..=7).contains(&word.len()) && word.chars().all(char::is_alphabetic);
    if !is_short || !word.contains(char::is_lowercase) {
        return false;
    }
    let token = after.split(' ').next().unwrap_or_default();
    let next = token.trim_end_matches([',', '.', ';', ':', ')']);
    let numbers_an_item = token.len() < after.len() && read_marker(after).is_some();
    let designates = next.starts_with(|first: char| first.is_ascii_digit() || "#§".contains(first))
        || next.len() == 1 && next.starts_with(char::is_uppercase)
        || token.ends_with('.')
            && list("number-abbreviations").has(&next.to_lowercase())
            && token.len() < after.len();
    let is_acronym = word.chars().filter(|letter| letter.is_uppercase()).count() > 1;
    let is_known = is_acronym || list("function-words").has(&lower) || lexicon::is_word(&lower);
    if designates {
        let is_surely_short = !is_known && !["A", "I"].contains(&token);
        return is_surely_short || !numbers_an_item && word.len() <= 5 && !opens_clause(after);
    }
    let is_clipped = !lower.contains(['a', 'e', 'i', 'o', 'u', 'y']) && !is_acronym;
    let is_title = word.starts_with(char::is_uppercase) && !is_known;
    let lacks_verb =
        list("articles").has(&previous.to_lowercase()) && before.split(' ').count() == 2;
    !list("sentence-openers").has(&next.to_lowercase())
        && (is_clipped || is_title && (lacks_verb || !opens_clause(after)))
}

/// Whether a verb comes before the next stop or subordinate clause.
fn opens_clause(text: &str) -> bool {
    let mut words = text.split(' ').take(40).enumerate().peekable();
    while let Some((at, word)) = words.next() {
        let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let lower = bare.to_lowercase();
        if at > 0 && list("clause-breaks").has(&lower) {
            return false;
        }
        let has_object = words
            .peek()
            .is_some_and(|(_, next)| next.starts_with(char::is_lowercase));
        let could_be_verb =
            (at == 0 || bare == lower) && has_object && lexicon::base_verb(&lower).is_some();
        if could_be_verb || list("modals").has(&lower) || list("finite-verbs").has(&lower) {
            return true;
        }
        if word.ends_with('.') {
            break;
        }
    }
    false
}

/// Where the items start in "shall: (a) do this; (b) do that". Markers that only count words are left alone.
pub fn inline_items(sentence: &str) -> Vec<usize> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r" \(?(?:\d{1,2}|[a-z]{1,4})\) ").expect("the pattern is valid")
    });
    let (mut starts, mut last) = (Vec::<usize>::new(), None::<super::marker::Marker>);
    for start in START.find_iter(sentence).map(|found| found.start() + 1) {
        let readings = read_marker(&sentence[start..])
            .map(|(readings, _)| readings)
            .unwrap_or_default();
        let follows = |reading: &super::marker::Marker| {
            last.as_ref().map_or(reading.value == 1, |last| {
                reading.style == last.style && reading.value == last.value + 1
            })
        };
        if let Some(marker) = readings.into_iter().find(follows) {
            starts.push(start);
            last = Some(marker);
        }
    }
    let before = |start: usize| {
        sentence[..start]
            .trim_end()
            .trim_end_matches("and/or")
            .trim_end_matches("and")
            .trim_end_matches("or")
            .trim_end()
    };
    let is_list = starts.len() > 1
        && (before(starts[0]).ends_with(':')
            || starts[1..]
                .iter()
                .all(|&start| before(start).ends_with(';')));
    if is_list { starts } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_and_citations_end_no_sentence() {
        let sentences = [
            "Some data, e.g. Medicare claims, falls under 42 U.S.C. § 1306(a) and §164.514(e)(2).",
            "See Sec. 4 (cf. No. 7. It is short) for the U.S. Army's view.",
            "Work ends at 6 p.m.",
            "Guards may enter Building B.",
            "Visitors call it the \"Data.\"",
            "It is made in the U.S.",
            "The rule is in Paragraph 5.c.(2).",
            "Nobody may alter it.",
            "Clerks may open Sched. B if a manager has agreed.",
            "Guards may enter Bldg. 7 only by day.",
            "Pilots may board under Reg. No. 88 when it is calm.",
            "Staff may use Jira.",
            "Nurses may call the Asst. Director if the ward is full.",
            "A porter may wait.",
        ];
        let text = sentences.join(" ");
        assert_eq!(
            split(&text)
                .into_iter()
                .map(|range| &text[range])
                .collect::<Vec<_>>(),
            sentences
        );
    }

    #[test]
    fn only_punctuated_enumerations_are_lists() {
        assert_eq!(
            inline_items("Users shall: (a) log in, and (b) log out."),
            [13, 29]
        );
        assert_eq!(
            inline_items("Users may (a) view and (b) print forms if approved."),
            [0; 0]
        );
        assert_eq!(
            inline_items("Keep one (1) copy; send two (2) copies."),
            [0; 0]
        );
    }
}
