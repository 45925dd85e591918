//! What lifts a prohibition, where its frame quotes that as a limit or not at all.

use super::signs::has;
use super::text::Text;
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::list;

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    leave_later_clauses(text, unit, frame);
    turn_limits_into_gates(text, unit, frame);
    right_inverted_gates(text, frame);
    part_gate_from_limit(text, frame);
    if !frame.has(Key::Unless) {
        find_gate(text, unit, frame);
    }
    if !frame.has(Key::Unless) {
        keep_lack_of_leave(text, unit, frame);
    }
}

/// A ban on "unapproved fitting of masts", or on "unapproved attempts to fit" them, is none on all fitting.
fn keep_lack_of_leave(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), words) = (text.action(unit, frame), &text.words[unit]) else {
        return;
    };
    let governs = |&at: &usize| {
        let between = &words.forms[at + 1..action.start];
        let is_attempt = list("attempts-to").prefix_of(between).is_some()
            && !has(between, &["finite-verbs", "modals"]);
        list("without-leave").has(words.at(at)) && (between.is_empty() || is_attempt)
    };
    let span = (0..action.start)
        .find(governs)
        .map(|at| words.span(at..at + 1));
    let is_free = |span: &_| !frame.arguments.iter().any(|own| own.overlaps(unit, *span));
    if let Some(span) = span.filter(is_free) {
        frame.arguments.push(Argument {
            key: Key::If,
            unit,
            span,
            probability: 1.0,
        });
    }
}

/// Where a clause with a subject and a modal of its own starts after a verb, or else the end of the unit.
fn end_of_clause(words: &Words, verb: usize) -> usize {
    let opens_clause = |&at: &usize| {
        words.at(at) == ";"
            || words.at(at) == ","
                && ["and", "but"].contains(&words.at(at + 1))
                && ["we", "you", "they"].contains(&words.at(at + 2))
                && list("modals").has(words.at(at + 3))
    };
    (verb..words.len())
        .find(opens_clause)
        .unwrap_or(words.len())
}

/// In "we never sell it, and we will not lend it without consent", consent lifts only the second.
fn leave_later_clauses(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = text.action(unit, frame) else {
        return;
    };
    let words = &text.words[unit];
    let end = end_of_clause(words, action.end);
    let is_later_ban = |other: &Frame| {
        other.force == Force::Deny
            && text
                .action(unit, other)
                .is_some_and(|verb| verb.start > end)
    };
    if text.frames[unit].iter().any(is_later_ban) {
        frame.arguments.retain(|own| {
            !own.key.narrows() || own.unit != unit || words.within(own.span).start < end
        });
    }
}

/// "On the survey prior to its release" says which reports are forbidden, and until when.
fn part_gate_from_limit(text: &Text, frame: &mut Frame) {
    if frame.has(Key::Unless) {
        return;
    }
    let mut limits = frame.arguments.iter_mut().filter(|own| own.key == Key::If);
    let gate = limits.find_map(|limit| {
        let (words, range) = text.place(limit);
        let opens_gate = |&at: &usize| {
            words.at(at) == "until" || words.at(at) == "prior" && words.at(at + 1) == "to"
        };
        // After a clause's own verb, the time may be that verb's.
        let is_plain =
            |at: &usize| !list("clause-breaks").occurs_in(&words.forms[range.start..*at]);
        let start = (range.start + 2..range.end)
            .find(opens_gate)
            .filter(is_plain)?;
        limit.span = words.span(range.start..start);
        Some(Argument {
            key: Key::Unless,
            span: words.span(start..range.end),
            ..*limit
        })
    });
    frame.arguments.extend(gate);
}

/// After a plain command, "only from the store" says when a prohibition does not apply.
fn turn_limits_into_gates(text: &Text, unit: usize, frame: &mut Frame) {
    let (words, action) = (&text.words[unit], text.action(unit, frame));
    if action.is_none_or(|action| action.start > 0) || text.is_under_ban(unit) {
        return;
    }
    let limits = frame.arguments.iter_mut();
    for limit in limits.filter(|own| own.key == Key::If && own.unit == unit) {
        let start = words.within(limit.span).start;
        let follows_preposition =
            list("prepositions").has(words.at(start)) && words.at(start + 1) == "only";
        let is_command =
            !words.at(0).ends_with("ing") && !super::nets::forbids(words.quote(0..start));
        if is_command
            && (follows_preposition || [words.before(start), words.at(start)].contains(&"only"))
        {
            limit.key = Key::Unless;
        }
    }
}

/// "Not outside the harbour" says where the prohibition applies, and "in no way other than by post" what lifts it.
fn right_inverted_gates(text: &Text, frame: &mut Frame) {
    for gate in frame
        .arguments
        .iter_mut()
        .filter(|own| own.key == Key::Unless)
    {
        let (words, range) = text.place(gate);
        let before = &words.forms[..range.start];
        let is_negative = list("negations").occurs_in(before)
            || super::nets::forbids(words.quote(0..range.start));
        let is_excepted = has(
            before,
            &[
                "unless-words",
                "gate-words",
                "exclusion-marks",
                "only-words",
            ],
        );
        let opens_outside = list("outside-words")
            .prefix_of(&words.forms[range.clone()])
            .is_some();
        let other_than = range
            .clone()
            .take(5)
            .find(|&at| words.at(at) == "other" && words.at(at + 1) == "than");
        if opens_outside && is_negative && !is_excepted {
            gate.key = Key::If;
        } else if let Some(start) =
            other_than.filter(|&at| words.forms[range.start..at].contains(&"any".into()))
        {
            gate.span = words.span(start..range.end);
        }
    }
}

fn opens_gate(words: &Words, at: usize) -> bool {
    let rest = &words.forms[at..];
    words.at(at) == "unless"
        || list("exception-openers").prefix_of(rest).is_some()
        || words.at(at) == "without"
            && !["or", "even"].contains(&words.before(at))
            && list("approval-nouns").occurs_in(&rest[..rest.len().min(6)])
}

/// "Unless" after a prohibition's verb is its gate. In "before diving, check the air", the rest of the sentence is.
fn find_gate(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = text.action(unit, frame) else {
        return;
    };
    let words = &text.words[unit];
    let is_taken = |at: usize| {
        text.frames[unit]
            .iter()
            .flat_map(|other| &other.arguments)
            .any(|argument| argument.overlaps(unit, words.span(at..at + 1)))
    };
    let end = end_of_clause(words, action.end);
    let clause = action.end..end;
    let is_prerequisite = (0..action.start)
        .take(2)
        .any(|at| ["before", "prior"].contains(&words.at(at)))
        && !super::nets::forbids(words.quote(0..words.len()));
    let start = match is_prerequisite {
        true => clause
            .clone()
            .find(|&at| words.at(at) == ",")
            .map(|comma| comma + 1),
        false => clause
            .clone()
            .find(|&at| opens_gate(words, at) && !is_taken(at)),
    };
    let comma = (0..action.start).rfind(|&at| words.at(at) == ",");
    let fronted = comma
        .filter(|_| words.at(0) == "unless")
        .map(|comma| 0..comma);
    if let Some(gate) = start
        .map(|start| start..end)
        .or(fronted)
        .filter(|gate| gate.len() > 1)
    {
        frame.arguments.push(Argument {
            key: Key::Unless,
            unit,
            span: words.span(gate),
            probability: 1.0,
        });
    }
}
