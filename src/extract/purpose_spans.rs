//! Which of a frame's words are its purposes, where it quotes one as a condition, in part, or without the rest of its list.

use std::ops::Range;

use super::phrase;
use super::signs::has;
use super::text::Text;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

/// "As necessary to comply with the law" is for complying with the law. Beside other limits it stays one of them.
pub fn turn_needs_into_purposes(text: &Text, frame: &mut Frame) {
    let opens_need = |limit: &&Argument| {
        let (words, range) = text.place(limit);
        list("need-openers")
            .prefix_of(&words.forms[range])
            .is_some()
    };
    // Two purposes would be alternatives, and two limits are not.
    if frame.force != Force::Permit && (frame.force == Force::Deny || frame.only.is_empty())
        || frame.has(Key::Purpose)
        || frame.all(Key::If).filter(opens_need).count() != 1
    {
        return;
    }
    for limit in frame.arguments.iter_mut().filter(|own| own.key == Key::If) {
        let (words, range) = text.place(limit);
        let opener = list("need-openers").prefix_of(&words.forms[range.clone()]);
        let rest = opener.map(|length| range.start + length..range.end);
        let is_plain = |rest: &Range<usize>| {
            !rest.is_empty() && !list("limit-openers").occurs_in(&words.forms[rest.clone()])
        };
        if let Some(rest) = rest.filter(is_plain) {
            (limit.key, limit.span) = (Key::Purpose, words.span(rest));
            if frame.only.contains(&Key::If) {
                frame.only.insert(Key::Purpose);
            }
        }
    }
}

/// "For the purposes" is wider than "for the purposes of the fleet", so the rest belongs to it.
pub fn complete_purposes(text: &Text, frame: &mut Frame) {
    let all = frame.arguments.clone();
    for purpose in frame
        .arguments
        .iter_mut()
        .filter(|own| own.key == Key::Purpose)
    {
        let (words, range) = text.place(purpose);
        let is_taken = |at: usize| {
            all.iter()
                .any(|other| other.overlaps(purpose.unit, words.span(at..at + 1)))
        };
        let end = (range.end..words.len())
            .find(|&at| words.is_pause(at) || is_taken(at))
            .unwrap_or(words.len());
        if words.at(range.end) == "of" && end > range.end + 1 {
            purpose.span = words.span(range.start..end);
        }
    }
}

/// "To comply with the rules, the law and any order" goes on to the end of its list, and "for upkeep (e.g., painting)"
/// is for painting too.
pub fn add_listed_purposes(text: &Text, frame: &mut Frame) {
    let Some(last) = frame
        .arguments
        .iter()
        .rposition(|own| own.key == Key::Purpose)
    else {
        return;
    };
    let purpose = frame.arguments[last];
    let (words, range) = text.place(&purpose);
    let is_free = |range: Range<usize>| {
        let mut quoted = text.frames[purpose.unit]
            .iter()
            .flat_map(|other| &other.arguments);
        !quoted.any(|other| other.overlaps(purpose.unit, words.span(range.clone())))
    };
    let verb = range.start + usize::from(words.at(range.start) == "to");
    if lexicon::is_verb(words.at(verb)) && list("prepositions").has(words.at(verb + 1)) {
        let end = (range.end..words.len())
            .find(|&at| {
                [".", ";", ":"].contains(&words.at(at))
                    && words.is_pause(at)
                    && words.at(at + 1) != ","
            })
            .unwrap_or(words.len());
        let rest = lexicon::words(&phrase::without_brackets(
            &words.quote(range.end..end).replace(", ", ", and "),
        ));
        let is_list = rest
            .first()
            .is_some_and(|first| first == "and" || first == "or")
            && !has(
                &rest,
                &[
                    "modals",
                    "finite-verbs",
                    "limit-openers",
                    "relative-words",
                    "negations",
                    "only-words",
                ],
            );
        if is_list && is_free(range.end..end) {
            frame.arguments[last].span = words.span(range.start..end);
        }
        return;
    }
    for example in super::examples::listed(words, range.end) {
        let is_act = lexicon::act_of(&lexicon::singular(words.before(example.end))).is_some();
        if is_act && is_free(example.clone()) {
            frame.arguments.push(Argument {
                span: words.span(example),
                ..purpose
            });
        }
    }
}

/// "For any purpose, including training" is for any.
pub fn drop_examples_of_any_purpose(text: &Text, frame: &mut Frame) {
    let is_example = |purpose: &Argument| {
        let (words, range) = text.place(purpose);
        let opener = (0..range.start).rfind(|&at| list("example-openers").has(words.at(at)));
        opener.is_some_and(|opener| {
            let end = opener - usize::from(words.is_pause(opener.saturating_sub(1)) && opener > 0);
            let before = &words.forms[end.saturating_sub(3)..end];
            before == ["for", "any", "purpose"] || before == ["for", "any", "reason"]
        })
    };
    frame
        .arguments
        .retain(|own| own.key != Key::Purpose || !is_example(own));
}
