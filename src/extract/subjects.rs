//! Who acts, where a frame leaves that out and grammar does not.

use std::ops::Range;

use super::text::Text;
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), false) = (text.action(unit, frame), frame.has(Key::Subject)) else {
        return;
    };
    let words = &text.words[unit];
    if let Some(name) = before_relative(words, unit, &action, frame) {
        name.key = Key::Subject;
        return;
    }
    let pronoun = |(unit, at): (usize, usize)| Argument {
        key: Key::Subject,
        unit,
        span: text.words[unit].span(at..at + 1),
        probability: 1.0,
    };
    let mut found = of_earlier_verb(text, unit, &action, frame);
    if found.is_empty() {
        let own = own_pronoun(words, unit, &action, frame).map(|at| (unit, at));
        let above = || pronoun_lead_in(text, unit, &action).map(|lead_in| (lead_in, 0));
        found.extend(own.or_else(above).map(pronoun));
    }
    frame.arguments.extend(found);
}

/// In "does not apply to pilots, who may board", the pilots are not left out of the boarding: it is theirs.
fn before_relative<'f>(
    words: &Words,
    unit: usize,
    action: &Range<usize>,
    frame: &'f mut Frame,
) -> Option<&'f mut Argument> {
    let who = (action.start.saturating_sub(3)..action.start)
        .find(|&at| words.at(at) == "who" && list("modals").has(words.at(at + 1)))?;
    let end = who - usize::from(words.before(who) == ",");
    frame.arguments.iter_mut().find(|name| {
        name.key == Key::Except && name.unit == unit && words.within(name.span).end == end
    })
}

/// In "pilots hold a key and can open the store", the second verb has the first's subject. What narrows that subject
/// comes with it.
fn of_earlier_verb(
    text: &Text,
    unit: usize,
    action: &Range<usize>,
    frame: &Frame,
) -> Vec<Argument> {
    let words = &text.words[unit];
    let has_modal = list("modals").has(words.before(action.start));
    let joint = action.start - usize::from(has_modal);
    let is_coordinated =
        ["and", "or"].contains(&words.before(joint)) && lexicon::is_verb(words.at(action.start));
    if frame.force != Force::Permit || !is_coordinated {
        return Vec::new();
    }
    let earlier = text.frames[unit].iter().filter_map(|other| {
        let verb = text.action(unit, other)?.start;
        (other.force == Force::Permit && verb < joint).then_some((verb, other))
    });
    let Some((verb, other)) = earlier.max_by_key(|(verb, _)| *verb) else {
        return Vec::new();
    };
    let precedes =
        |argument: &&Argument| argument.unit == unit && words.within(argument.span).end <= verb;
    let opening = Vec::from_iter(other.arguments.iter().filter(precedes).copied());
    let has = |key: Key| opening.iter().any(|argument| argument.key == key);
    match has(Key::Subject) && !has(Key::Resource) {
        true => opening,
        false => Vec::new(),
    }
}

fn own_pronoun(words: &Words, unit: usize, action: &Range<usize>, frame: &Frame) -> Option<usize> {
    let is_free = |at: usize| {
        let mut quoted = frame.arguments.iter();
        quoted.all(|argument| !argument.overlaps(unit, words.span(at..at + 1)))
    };
    let is_passive = (0..action.start).any(|at| words.at(at) == "be");
    (0..action.start).rfind(|&at| {
        ["they", "he", "she", "we", "you"].contains(&words.at(at))
            && is_free(at)
            && list("modals").has(words.at(at + 1))
            && !is_passive
    })
}

/// The items under "They must not:" are about them.
fn pronoun_lead_in(text: &Text, unit: usize, action: &Range<usize>) -> Option<usize> {
    text.document.units[unit].parent.filter(|&lead_in| {
        let words = &text.words[lead_in];
        action.start == 0
            && words.len() <= 4
            && words.before(words.len()) == ":"
            && ["they", "we", "you"].contains(&words.at(0))
            && list("modals").has(words.at(1))
    })
}
