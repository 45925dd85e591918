//! From the words of a limit to a condition: typed where it can be, and otherwise one named fact.

use std::ops::Range;

use super::citation;
use super::phrase::from_words;
use super::statement::{Citation, Qualifier};
use super::typed::{self, Typed};
use super::words::Words;
use crate::lexicon::{self, list};
use crate::policy::{Condition, Fact};

/// The condition in a text that stands alone, such as a table's cell.
pub fn from_text(text: &str) -> Condition {
    let words = Words::of(text);
    let forms: Vec<&str> = words
        .forms
        .iter()
        .map(String::as_str)
        .filter(|form| !list("only-words").has(form) && *form != ".")
        .collect();
    match &forms[..] {
        ["for", purpose @ ..]
            if (1..=3).contains(&purpose.len())
                && !from_words(&purpose.join(" ")).is_actor
                && !list("determiners").has(purpose[0]) =>
        {
            Condition::Purpose(purpose.join(" "))
        }
        _ => condition(&words, trimmed(&words, 0..words.len())),
    }
}

/// Without the marks and the "only" at its ends.
pub fn trimmed(words: &Words, mut range: Range<usize>) -> Range<usize> {
    let is_edge = |at: usize| {
        list("only-words").has(words.at(at))
            || ["and", "or", "but", ",", ";", ":", ".", "-", "–", "—"].contains(&words.at(at))
    };
    while range.len() > 1 && (is_edge(range.start) || words.at(range.start) == "(") {
        range.start += 1;
    }
    let is_open = |range: &Range<usize>| words.forms[range.clone()].iter().any(|form| form == "(");
    while range.len() > 1
        && (is_edge(range.end - 1) || words.at(range.end - 1) == ")" && !is_open(&range))
    {
        range.end -= 1;
    }
    range
}

fn typed_at(words: &Words, range: Range<usize>) -> Option<(Typed, usize)> {
    typed::read(
        &words.forms[range]
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>(),
    )
}

/// Whether a time, a date or an amount starts here.
pub fn starts_typed(words: &Words, at: usize) -> Option<usize> {
    typed_at(words, at..words.len()).map(|(_, length)| length)
}

/// The words as times, dates and amounts, if they say nothing else.
fn wholly_typed(words: &Words, range: Range<usize>) -> Option<Condition> {
    let (mut alternatives, mut at) = (vec![Vec::new()], range.start);
    while at < range.end {
        match typed_at(words, at..range.end) {
            Some((Typed::Condition(condition), length)) => {
                alternatives.last_mut()?.push(condition);
                at += length;
                continue;
            }
            _ if words.at(at) == "or" => alternatives.push(Vec::new()),
            _ if list("typed-fillers").has(words.at(at)) => {}
            _ => return None,
        }
        at += 1;
    }
    let is_whole = alternatives.iter().all(|parts| !parts.is_empty());
    is_whole.then(|| Condition::any(alternatives.into_iter().map(Condition::all)))
}

fn condition(words: &Words, range: Range<usize>) -> Condition {
    let forms = &words.forms[range.clone()];
    let is_own =
        |word: &String| word == "own" || list("possessives").value(word) == Some("subject");
    let is_readers_own = forms == ["your", "own"];
    if forms.iter().all(|word| is_own(word) || word == "or")
        || forms.len() == 2 && forms[0] == "own"
        || is_readers_own
    {
        return Condition::Fact(Fact::ownership());
    } else if let Some(typed) = wholly_typed(words, range.clone()) {
        return typed;
    }
    // "On weekdays in the office" is two limits, and one can be tested.
    for joint in (range.start + 1..range.end)
        .filter(|&at| list("prepositions").has(words.at(at)) && words.at(at) != "of")
    {
        let (first, rest) = (range.start..joint, joint..range.end);
        if let Some(typed) = wholly_typed(words, first).filter(|_| !forms.contains(&"or".into())) {
            return Condition::all([typed, condition(words, rest)]);
        }
    }
    // "With consent" and "without consent" ask one question.
    let opener = list("fact-openers")
        .prefix_of(forms)
        .filter(|&length| length < forms.len())
        .unwrap_or(0);
    let article = usize::from(
        opener > 0
            && list("articles").has(words.at(range.start + opener))
            && opener + 1 < forms.len(),
    );
    Condition::named(words.quote(range.start + opener + article..range.end))
}

/// Whether the words restrict nothing: "at any time", "without notice".
pub fn is_harmless(forms: &[String]) -> bool {
    let mut rest = forms;
    loop {
        rest = match rest {
            [] => return true,
            _ if list("harmless-openers").prefix_of(rest).is_some() => return true,
            [first, others @ ..]
                if !first.contains(char::is_alphanumeric)
                    || ["and", "or"].contains(&first.as_str()) =>
            {
                others
            }
            _ => match list("harmless").prefix_of(rest) {
                Some(length) => &rest[length..],
                None => return false,
            },
        };
    }
}

/// Whether words in brackets only name, cite or illustrate.
pub fn is_harmless_aside(text: &str) -> bool {
    let words = lexicon::words(text);
    let is_acronym = words.len() == 1
        && text.matches(char::is_uppercase).count() > 1
        && !lexicon::is_word(&words[0]);
    let is_label = words.len() <= 1
        && !text.contains(|letter: char| letter.is_lowercase() && letter != 's')
        || text.len() <= 3 && !["own", "not", "no"].contains(&text);
    let limits = list("limit-openers").occurs_in(&words)
        || list("only-words").occurs_in(&words)
        || list("negations").occurs_in(&words);
    let names = text.contains('"') && words.len() <= 8
        || list("harmless-asides").prefix_of(&words).is_some();
    let cites = !citation::sections(text).is_empty() && words.len() <= 3;
    is_acronym || is_label || names && !limits || cites || is_harmless(&words)
}

/// What an `if` or an `unless` does to a rule. The opening word outranks the key, since it is a closed class.
pub fn restriction(
    words: &Words,
    quoted: Range<usize>,
    lifts: bool,
    forbids: bool,
) -> Option<Qualifier> {
    let range = trimmed(words, quoted);
    let (forms, wording) = (&words.forms[range.clone()], words.quote(range.clone()));
    if is_harmless(forms)
        && !(forbids && (lifts || forms.first().is_some_and(|first| first == "without")))
    {
        return None;
    }
    if !forbids
        && forms.first().is_some_and(|first| first == "without")
        && list("waivable-things").occurs_in(forms)
    {
        return None;
    }
    if let Some(length) = list("yielding-words").prefix_of(forms) {
        let cited = citation::read(words.quote(range.start + length..range.end));
        if let Some(cited) = cited
            .into_iter()
            .next()
            .filter(|cited| *cited != Citation::Previous || length + 3 > forms.len())
        {
            return Some(Qualifier::YieldsTo(cited, wording.into()));
        }
    }
    if let Some((Typed::Period(period), length)) = typed_at(words, range.clone()).filter(|_| !lifts)
    {
        return Some(Qualifier::Period(
            period,
            words.quote(range.start + length..range.end).into(),
            wording.into(),
        ));
    }
    if let Some(typed) = wholly_typed(words, range.clone())
        .filter(|_| !lifts || ["until", "before"].contains(&words.at(range.start)))
    {
        return Some(Qualifier::When(typed));
    }
    let gate = list("gate-words").prefix_of(forms).filter(|_| forbids);
    match list("unless-words")
        .prefix_of(forms)
        .or(gate)
        .filter(|&length| length < forms.len())
    {
        Some(length) => {
            let article = usize::from(
                list("articles").has(words.at(range.start + length)) && length + 1 < forms.len(),
            );
            Some(Qualifier::Unless(condition(
                words,
                range.start + length + article..range.end,
            )))
        }
        None if lifts && forbids => Some(Qualifier::Unless(condition(words, range))),
        None => Some(Qualifier::When(condition(words, range))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, lifts: bool, forbids: bool) -> String {
        let words = Words::of(text);
        match restriction(&words, 0..words.len(), lifts, forbids) {
            Some(Qualifier::When(condition)) => format!("if {condition}"),
            Some(Qualifier::Unless(condition)) => format!("unless {condition}"),
            Some(Qualifier::YieldsTo(..)) => "yields".into(),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn a_restriction_is_one_fact_whichever_word_opens_it() {
        assert_eq!(
            read("only with the mate's consent", false, false),
            "if “mate's consent”"
        );
        assert_eq!(
            read("without the mate's consent", false, true),
            "unless “mate's consent”"
        );
        assert_eq!(
            read("if the tide is out or the pump runs", false, false),
            "if “tide is out or the pump runs”"
        );
    }

    #[test]
    fn times_and_amounts_are_typed_and_harmless_words_dropped() {
        assert_eq!(
            read("on weekdays in the chart room", false, false),
            "if on Mon/Tue/Wed/Thu/Fri and “in the chart room”"
        );
        assert_eq!(
            read("if the amount is over $20", false, false),
            "if the amount in dollars ≥ 20.01"
        );
        assert_eq!(
            read("until 2 May 2031", true, true),
            "if on or before 2031-05-02"
        );
        assert_eq!(read("except on Sundays", true, false), "unless on Sun");
        assert_eq!(read("subject to section 4", false, false), "yields");
        assert_eq!(read("at any time and without notice", false, false), "None");
    }
}
