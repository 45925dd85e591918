//! What a verb acts on, where a frame quotes it in pieces, quotes another verb's, or leaves it out.

use std::ops::Range;

use super::belief::SURE_NAME;
use super::qualifiers::starts_typed;
use super::text::Text;
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

const LONGEST_NOUN_PHRASE: usize = 5;
/// The most words from "which" to its verb.
const LONGEST_RELATIVE: usize = 10;

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    keep_own_objects(text, unit, frame);
    join_pieces(text, frame);
    finish_names(text, frame);
    restore_selectors(text, frame);
    find_pronoun_object(text, unit, frame);
    find_resource(text, unit, frame);
    take_next_noun(text, unit, frame);
    take_antecedent(text, unit, frame);
    unwrap_access(text, unit, frame);
    confirm_object(text, unit, frame);
}

/// A name that follows its verb directly, and ends with its phrase, is the object, however unsure the reader is.
fn confirm_object(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), words) = (text.action(unit, frame), &text.words[unit]) else {
        return;
    };
    let things = frame.arguments.iter_mut();
    for thing in things.filter(|own| own.key == Key::Resource && own.unit == unit) {
        let range = words.within(thing.span);
        let follows = range.start >= action.end
            && (action.end..range.start).all(|at| is_determiner(words.at(at)));
        if follows && words.is_pause(range.end) && lexicon::is_verb(words.at(action.start)) {
            thing.probability = thing.probability.max(SURE_NAME);
        }
    }
}

fn is_determiner(word: &str) -> bool {
    list("determiners").has(word) || list("possessives").has(word)
}

/// The plain noun phrase that starts here, without its determiners.
pub fn noun_phrase(words: &Words, from: usize) -> Option<Range<usize>> {
    let start = (from..words.len()).find(|&at| !is_determiner(words.at(at)))?;
    let is_part = |&at: &usize| {
        let closed = [
            "function-words",
            "prepositions",
            "limit-openers",
            "relative-words",
            "pronouns",
            "determiners",
            "modals",
            "finite-verbs",
            "harmless",
        ];
        words.at(at).starts_with(char::is_alphanumeric)
            && !["but", "we", "you"].contains(&words.at(at))
            && !closed.iter().any(|name| list(name).has(words.at(at)))
    };
    let end = (start..words.len()).take_while(is_part).last()? + 1;
    let head = lexicon::singular(words.before(end));
    let is_noun = lexicon::is_noun(&head) && !head.ends_with("ing")
        || words.quote(end - 1..end).starts_with(char::is_uppercase);
    (is_noun && end - start <= LONGEST_NOUN_PHRASE).then_some(start..end)
}

/// "Decisions" and "funding" in "decisions about funding" are one thing, and "a page on the wiki" is no permit for the
/// wiki. A prohibition keeps every piece.
fn join_pieces(text: &Text, frame: &mut Frame) {
    let mut pieces: Vec<Argument> = (frame.arguments)
        .extract_if(.., |argument| argument.key == Key::Resource)
        .collect();
    pieces.sort_by_key(|piece| (piece.unit, piece.span));
    let forbids = frame.force == Force::Deny;
    let mut is_in_tail = false;
    pieces.dedup_by(|second, first| {
        let ((words, before), (_, after)) = (text.place(first), text.place(second));
        if first.unit != second.unit || before.end > after.start {
            return false;
        }
        let is_open = list("prepositions").has(words.before(before.end));
        let gap = (before.end - usize::from(is_open)..after.start).map(|at| words.at(at));
        let gap = Vec::from_iter(gap.filter(|word| !is_determiner(word)));
        let is_complement = match gap[..] {
            [] => after.start == before.end,
            ["of" | "about"] => true,
            ["to"] => list("access-nouns").has(words.before(before.end)),
            _ => false,
        };
        let is_conjunct = gap.iter().all(|word| [",", "and", "or"].contains(word));
        is_in_tail = is_complement || is_in_tail && is_conjunct && !forbids;
        if is_in_tail {
            first.span.end = second.span.end;
        }
        is_in_tail || !forbids && matches!(gap[..], [joint] if list("prepositions").has(joint))
    });
    frame.arguments.extend(pieces);
}

/// A name does not end with "of" or "your".
fn finish_names(text: &Text, frame: &mut Frame) {
    let is_open = |word: &str| list("prepositions").has(word) || is_determiner(word);
    let names = frame.arguments.iter_mut();
    for name in names.filter(|each| matches!(each.key, Key::Subject | Key::Resource)) {
        let (words, range) = text.place(name);
        let Some(last) = range.clone().rfind(|&at| !is_open(words.at(at))) else {
            continue;
        };
        if last + 1 < range.end {
            let end = noun_phrase(words, range.end).map_or(last + 1, |rest| rest.end);
            name.span = words.span(range.start..end);
        }
    }
}

/// A permit for "Approved Users" is none for users, whichever other frame has the first word.
fn restore_selectors(text: &Text, frame: &mut Frame) {
    let permits = frame.force == Force::Permit;
    let verbs = Vec::from_iter(frame.all(Key::Action).copied());
    let names = frame.arguments.iter_mut().filter(|_| permits);
    for name in names.filter(|each| matches!(each.key, Key::Subject | Key::Resource)) {
        let (words, range) = text.place(name);
        let selects = |at: &usize| {
            let span = words.span(*at..at + 1);
            list("selective-modifiers").has(words.at(*at))
                && !verbs.iter().any(|verb| verb.overlaps(name.unit, span))
        };
        if let Some(start) = (0..range.start).rev().take_while(selects).last() {
            name.span = words.span(start..range.end);
        }
    }
}

/// A verb with no object in its frame acts on the noun that follows it, if no frame has another use for that.
fn take_next_noun(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), false) = (text.action(unit, frame), frame.has(Key::Resource)) else {
        return;
    };
    let words = &text.words[unit];
    let is_active = !["be", "been", "is", "are"].contains(&words.before(action.start))
        && lexicon::base_verb(words.at(action.start)).is_some_and(|verb| verb != "be");
    let Some(noun) = noun_phrase(words, action.end).filter(|_| is_active) else {
        return;
    };
    if list("nouns-of-time").has(&lexicon::singular(words.before(noun.end))) {
        return;
    }
    let span = words.span(noun);
    let quoted = text.frames[unit].iter().flat_map(|other| &other.arguments);
    let mut others = quoted.filter(|argument| argument.key != Key::Resource);
    if !others.any(|argument| argument.overlaps(unit, span)) {
        frame.arguments.push(Argument {
            key: Key::Resource,
            unit,
            span,
            probability: SURE_NAME,
        });
    }
}

/// In "logs are kept in a vault, which only mates can open", the clause is about one of the names before it. That is
/// enough to aim a prohibition, and holds a permit.
fn take_antecedent(text: &Text, unit: usize, frame: &mut Frame) {
    let forbids = frame.force == Force::Deny || frame.only.contains(&Key::Subject);
    let (Some(action), true) = (
        text.action(unit, frame),
        forbids && !frame.has(Key::Resource),
    ) else {
        return;
    };
    let words = &text.words[unit];
    let is_quoted = |at: usize| {
        let mut quoted = frame.arguments.iter();
        quoted.any(|argument| argument.overlaps(unit, words.span(at..at + 1)))
    };
    let Some(relative) = (1..action.start)
        .rev()
        .take(LONGEST_RELATIVE)
        .find(|&at| ["which", "that"].contains(&words.at(at)) && !is_quoted(at))
        .filter(|&at| !list("stating-verbs").has(words.before(at)))
    else {
        return;
    };
    let mut names: Vec<Range<usize>> = Vec::new();
    for at in 0..relative {
        let is_new = names.last().is_none_or(|last| last.end <= at);
        let name = noun_phrase(words, at).filter(|name| is_new && name.end <= relative);
        names.extend(name.filter(|name| !is_quoted(name.start)));
    }
    frame
        .arguments
        .extend(names.into_iter().map(|name| Argument {
            key: Key::Resource,
            unit,
            span: words.span(name),
            probability: SURE_NAME / 2.0,
        }));
}

/// To "gain access to the vault" is to access it, and "editing access to the vault" is to edit it.
fn unwrap_access(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), 1) = (text.action(unit, frame), frame.all(Key::Action).count()) else {
        return;
    };
    let words = &text.words[unit];
    let starts = frame.all(Key::Resource).filter(|each| each.unit == unit);
    let Some(object) = starts.map(|each| words.within(each.span)).next() else {
        return;
    };
    if object.len() < 3 || words.forms[object.start..][..2] != ["access", "to"] {
        return;
    }
    let verb = lexicon::base_verb(words.at(action.start)).unwrap_or_default();
    let is_held = lexicon::base_verb(words.before(action.start))
        .is_some_and(|own| list("holding-verbs").has(&own));
    let is_kind = action.end == object.start
        && list("kinds-of-access").has(&verb)
        && (is_held || action.start == 0 && words.at(0).ends_with("ing"));
    let is_holding = list("holding-verbs").has(&verb);
    for argument in frame.arguments.iter_mut().filter(|_| is_kind || is_holding) {
        if argument.key == Key::Action && is_holding {
            argument.span = words.span(object.start..object.start + 1);
        } else if argument.key == Key::Resource
            && argument.overlaps(unit, words.span(object.clone()))
        {
            argument.span = words.span(object.start + 2..object.end);
        }
    }
}

/// In "suspend accounts or remove content", neither verb takes the other's object.
fn keep_own_objects(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), 1) = (text.action(unit, frame), frame.all(Key::Action).count()) else {
        return;
    };
    let words = &text.words[unit];
    let is_own_resource =
        |argument: &Argument| argument.key == Key::Resource && argument.unit == unit;
    let start = |argument: &Argument| words.within(argument.span).start;
    let objects = frame
        .arguments
        .iter()
        .filter(|each| is_own_resource(each))
        .map(start);
    let Some(first) = objects.filter(|&at| at >= action.end).min() else {
        return;
    };
    let peers = text.frames[unit]
        .iter()
        .filter(|other| other.force == frame.force);
    let verbs: Vec<usize> = peers
        .filter_map(|other| Some(text.action(unit, other)?.start))
        .collect();
    let is_coordinated = |verb: &usize| [",", "and", "or", "nor"].contains(&words.before(*verb));
    let next = verbs
        .iter()
        .copied()
        .filter(is_coordinated)
        .filter(|&verb| verb > first)
        .min();
    let earliest = verbs.iter().copied().min().unwrap_or(action.start);
    frame.arguments.retain(|argument| {
        let at = start(argument);
        !is_own_resource(argument)
            || !((earliest..action.start).contains(&at) || next.is_some_and(|next| at > next))
    });
}

/// Verbs in a row share their object, and "notify the team" or "log in to the portal" acts on what follows.
fn find_resource(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), false) = (text.action(unit, frame), frame.has(Key::Resource)) else {
        return;
    };
    let words = &text.words[unit];
    let is_joint = |at: usize| {
        [",", "and", "or", "and/or"].contains(&words.at(at)) || lexicon::is_verb(words.at(at))
    };
    let is_in_row = |other: &&Frame| {
        let later = text
            .action(unit, other)
            .filter(|later| later.start > action.end);
        other.force == frame.force
            && other.has(Key::Resource)
            && later.is_some_and(|later| (action.end..later.start).all(is_joint))
    };
    if let Some(other) = text.frames[unit].iter().find(is_in_row) {
        frame.arguments.extend(other.all(Key::Resource));
        return;
    }
    let can_be_object = matches!(frame.force, Force::Permit | Force::Oblige)
        && !list("transfer-verbs").has(words.at(action.start));
    for argument in frame
        .arguments
        .iter_mut()
        .filter(|argument| can_be_object && argument.unit == unit)
    {
        let range = words.within(argument.span);
        let is_next = (action.end..=action.end + 2).contains(&range.start);
        let is_place = range.start == action.end
            && ["on", "to", "into"].contains(&words.at(range.start))
            && starts_typed(words, range.start).is_none();
        if argument.key == Key::Recipient && is_next {
            argument.key = Key::Resource;
        } else if argument.key == Key::If
            && is_place
            && range.len() > 1
            && words
                .quote(range.start + 1..range.end)
                .starts_with(char::is_uppercase)
        {
            (argument.key, argument.span) = (Key::Resource, words.span(range.start + 1..range.end));
        }
    }
}

fn find_pronoun_object(text: &Text, unit: usize, frame: &mut Frame) {
    // What a prohibition quotes from a sentence that states no rule is a guess, and may not be all that it covers.
    let is_sure = |resource: &Argument| {
        frame.force != Force::Deny
            || resource.unit == unit
            || text.frames[resource.unit]
                .iter()
                .any(|other| other.force.has_action() && other.force != Force::Does)
    };
    let (Some(action), false) = (
        text.action(unit, frame),
        frame.all(Key::Resource).any(is_sure),
    ) else {
        return;
    };
    let words = &text.words[unit];
    if ["them", "it"].contains(&words.at(action.end)) {
        frame.arguments.push(Argument {
            key: Key::Resource,
            unit,
            span: words.span(action.end..action.end + 1),
            probability: 1.0,
        });
    }
}
