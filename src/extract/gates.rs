//! What lifts a prohibition, where its frame quotes that as a limit or not at all.

use super::text::Text;
use crate::frames::{Argument, Frame, Key};
use crate::lexicon::list;

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    turn_limits_into_gates(text, unit, frame);
    if !frame.has(Key::Unless) {
        find_gate(text, unit, frame);
    }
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
    let clause = (action.end..words.len()).take_while(|&at| words.at(at) != ";");
    let end = clause.clone().last().map_or(action.end, |last| last + 1);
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
            .find(|&at| words.at(at) == "unless" && !is_taken(at)),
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
