//! What "only" makes exclusive. Where the word stands outranks what a reader says of it.

use std::collections::BTreeSet;
use std::ops::Range;

use super::text::Text;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    let mut near = [unit]
        .into_iter()
        .chain(text.document.ancestors(unit).take(2));
    if !near.any(|each| list("exclusive-words").occurs_in(&text.words[each].forms)) {
        frame.only.clear();
    }
    if frame.force == Force::Permit {
        turn_exclusion_into_party(text, frame);
        reserve_for_party(text, unit, frame);
        follow_the_word(text, unit, frame);
    }
    if matches!(frame.force, Force::Permit | Force::Oblige)
        && opens_with_only_thing(text, unit, frame)
    {
        frame.only = BTreeSet::from([Key::Resource]);
    }
    pass_over_descriptions(text, unit, frame);
    // A reader may call one phrase a condition here and a purpose there.
    let quoted = Vec::from_iter(frame.arguments.iter().map(|argument| argument.key));
    let count = frame.only.len();
    frame
        .only
        .retain(|key| !key.narrows() || quoted.contains(key));
    if frame.only.len() < count {
        frame.only.extend(first_limit(frame));
    }
}

/// In "may only lend tools bought by the club to members", "only" is for the members.
fn pass_over_descriptions(text: &Text, unit: usize, frame: &mut Frame) {
    let words = &text.words[unit];
    let describes = |limit: &Argument| {
        let start = words.within(limit.span).start;
        let follows = |name: &Argument| name.unit == unit && words.within(name.span).end == start;
        limit.unit == unit
            && (lexicon::is_participle(words.at(start))
                || list("relative-words").has(words.at(start)))
            && frame.all(Key::Resource).any(follows)
    };
    let is_before_verb = text
        .action(unit, frame)
        .is_some_and(|verb| !list("only-words").occurs_in(&words.forms[verb.end..]));
    let other = [Key::Purpose, Key::Recipient]
        .into_iter()
        .find(|&key| frame.has(key));
    if let Some(other) = other.filter(|_| is_before_verb && frame.all(Key::If).all(describes))
        && frame.only.remove(&Key::If)
    {
        frame.only.insert(other);
    }
}

/// The limit that an "only" beside the verb is likeliest to be meant for.
pub fn first_limit(frame: &Frame) -> Option<Key> {
    let mut limits = [Key::Purpose, Key::If, Key::Recipient].into_iter();
    limits.find(|&key| frame.has(key))
}

/// "Only sealed letters may be sent" is about which letters.
fn opens_with_only_thing(text: &Text, unit: usize, frame: &Frame) -> bool {
    let words = &text.words[unit];
    let mut things = frame.all(Key::Resource).filter(|thing| thing.unit == unit);
    words.at(0) == "only"
        && things.any(|thing| words.within(thing.span).start == 1)
        && !frame.has(Key::If)
}

/// "Nobody other than X may" is for X alone.
fn turn_exclusion_into_party(text: &Text, frame: &mut Frame) {
    let is_nobody = |argument: &Argument| argument.key == Key::Subject && text.is_negated(argument);
    let Some(nobody) = frame.arguments.iter().find(|each| is_nobody(each)).copied() else {
        return;
    };
    let (words, range) = text.place(&nobody);
    let modal = (range.end..words.len())
        .find(|&at| list("modals").has(words.at(at)) || list("finite-verbs").has(words.at(at)));
    let is_party = |argument: &Argument| {
        argument.key == Key::Except
            && argument.unit == nobody.unit
            && Some(words.within(argument.span).start) < modal
    };
    if frame.arguments.iter().any(is_party) {
        frame.arguments.retain(|argument| *argument != nobody);
        let parties = frame
            .arguments
            .iter_mut()
            .filter(|argument| is_party(argument));
        parties.for_each(|party| party.key = Key::Subject);
        frame.only.insert(Key::Subject);
    }
}

/// "Is restricted to X" is for X alone.
fn reserve_for_party(text: &Text, unit: usize, frame: &mut Frame) {
    let lacks_subject = !frame.all(Key::Subject).any(|subject| subject.unit == unit);
    for party in frame.arguments.iter_mut().filter(|argument| {
        argument.key == Key::Subject || lacks_subject && argument.key == Key::Recipient
    }) {
        let (words, range) = text.place(party);
        let before = &words.forms[range.start.saturating_sub(3)..range.start];
        if list("reserving-words").occurs_in(before) {
            party.key = Key::Subject;
            frame.only.insert(Key::Subject);
        }
    }
}

fn follow_the_word(text: &Text, unit: usize, frame: &mut Frame) {
    let words = &text.words[unit];
    let is_only = |at: &usize| list("only-words").has(words.at(*at)) && words.before(*at) != "not";
    let places: Vec<usize> = (0..words.len()).filter(is_only).collect();
    let own = |key: Key| -> Vec<Range<usize>> {
        let quoted = frame.all(key).filter(|argument| argument.unit == unit);
        quoted.map(|argument| words.within(argument.span)).collect()
    };
    let (subjects, actions, limits) = (own(Key::Subject), own(Key::Action), own(Key::If));
    let (&[only], Some(action)) = (&places[..], actions.first()) else {
        return;
    };
    if action.start + 1 == only && list("access-nouns").has(words.at(only + 1)) {
        frame.only = BTreeSet::from([Key::Action]);
        return;
    }
    let is_article = |at: usize| list("determiners").has(words.at(at));
    match subjects.first() {
        // "Only pilots may"
        Some(subject)
            if only < subject.start
                && subject.start < action.start
                && (only + 1..subject.start).all(is_article) =>
        {
            frame.only = BTreeSet::from([Key::Subject]);
        }
        // "May only be signed by pilots"
        Some(subject) if action.start < subject.start => {
            let agent = (0..subject.start).rfind(|&at| !is_article(at));
            let is_agent = agent.is_some_and(|at| words.at(at) == "by");
            if is_agent && (action.start.saturating_sub(2)..subject.start).contains(&only) {
                frame.only.insert(Key::Subject);
            }
        }
        // "Pilots may only sign" says nothing of others.
        Some(_) if list("modals").has(words.before(only)) => {
            let was_for_subject = frame.only.remove(&Key::Subject);
            if was_for_subject && frame.only.is_empty() {
                frame.only.insert(first_limit(frame).unwrap_or(Key::Action));
            }
        }
        _ => {}
    }
    let precede =
        limits.len() == frame.all(Key::If).count() && limits.iter().all(|limit| limit.end <= only);
    if precede && frame.has(Key::Purpose) && words.at(only + 1) == "for" {
        frame.only.remove(&Key::If);
        frame.only.insert(Key::Purpose);
    }
}
