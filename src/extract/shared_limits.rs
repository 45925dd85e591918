//! The limits that a frame quotes for one verb of a sentence, and that govern another's permit too.

use std::ops::Range;

use super::text::Text;
use crate::frames::{Force, Frame, Key};
use crate::lexicon::list;

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    if let (Force::Permit, Some(action)) = (frame.force, text.action(unit, frame)) {
        share_earlier_limits(text, unit, &action, frame);
        share_closing_conditions(text, unit, &action, frame);
    }
}

/// In "may vote, by a majority, to amend it", the limit of the first verb governs the second.
fn share_earlier_limits(text: &Text, unit: usize, action: &Range<usize>, frame: &mut Frame) {
    let words = &text.words[unit];
    let permits = text.frames[unit]
        .iter()
        .filter(|other| other.force == Force::Permit);
    for limit in permits
        .flat_map(|other| other.all(Key::If))
        .filter(|limit| limit.unit == unit)
    {
        let gap = words
            .forms
            .get(words.within(limit.span).end..action.start)
            .unwrap_or_default();
        let governs = gap.iter().any(|word| word == "to")
            && !gap.iter().any(|word| {
                ["and", "but", ";"].contains(&word.as_str()) || list("modals").has(word)
            });
        if governs
            && !frame
                .arguments
                .iter()
                .any(|own| own.overlaps(unit, limit.span))
        {
            frame.arguments.push(*limit);
        }
    }
}

/// In "may close the berth and seize the boat if the fee is unpaid", the condition may well be meant for both verbs.
fn share_closing_conditions(text: &Text, unit: usize, action: &Range<usize>, frame: &mut Frame) {
    let words = &text.words[unit];
    for other in text.frames[unit]
        .iter()
        .filter(|other| other.force == Force::Permit)
    {
        let Some(verb) = text
            .action(unit, other)
            .filter(|verb| verb.start > action.start)
        else {
            continue;
        };
        let between = words.forms.get(action.end..verb.start).unwrap_or_default();
        let is_one_clause = !list("modals").occurs_in(between)
            && !between.iter().any(|word| word == ";" || word == "but");
        let has_own = frame.all(Key::If).any(|own| {
            own.unit == unit
                && words.within(own.span).end <= verb.start
                && own.span > words.span(action.clone())
        });
        for limit in other.all(Key::If).chain(other.all(Key::Unless)) {
            let start = words.within(limit.span).start;
            let is_closing = limit.unit == unit
                && start >= verb.end
                && [start, start - 1].iter().any(|&at| {
                    list("clause-openers")
                        .prefix_of(&words.forms[at..])
                        .is_some()
                });
            let is_new = !frame
                .arguments
                .iter()
                .any(|own| own.key.narrows() && own.overlaps(unit, limit.span));
            if is_one_clause && !has_own && is_closing && is_new {
                frame.arguments.push(*limit);
            }
        }
    }
}
