//! Setting a frame's quotations in order by closed-class words, before it is lowered.

use super::qualifiers::starts_typed;
use super::text::Text;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

pub fn settled(text: &Text, unit: usize, frame: &Frame) -> Frame {
    let mut frame = frame.clone();
    restore_limits(text, &mut frame);
    join_halves(text, &mut frame);
    part_limits_from_names(text, &mut frame);
    mark_exclusions(text, &mut frame);
    end_at_exception_clause(text, unit, &mut frame);
    super::exclusive::settle(text, unit, &mut frame);
    complete_phrasal_verb(text, &mut frame);
    keep_own_objects(text, unit, &mut frame);
    share_earlier_limits(text, unit, &mut frame);
    find_pronoun_object(text, unit, &mut frame);
    find_resource(text, unit, &mut frame);
    find_pronoun_subject(text, unit, &mut frame);
    if frame.force == Force::Deny && !frame.has(Key::Unless) {
        find_gate(text, unit, &mut frame);
    }
    frame
}

fn is_name(argument: &Argument) -> bool {
    matches!(argument.key, Key::Subject | Key::Resource)
}

fn own_action(text: &Text, unit: usize, frame: &Frame) -> Option<std::ops::Range<usize>> {
    frame
        .all(Key::Action)
        .find(|action| action.unit == unit)
        .map(|action| text.place(action).1)
}

/// Words that open a limit are one, even if they were quoted as a concession.
fn restore_limits(text: &Text, frame: &mut Frame) {
    for argument in frame
        .arguments
        .iter_mut()
        .filter(|argument| argument.key == Key::Despite)
    {
        let (words, range) = text.place(argument);
        let opens = |name: &str| list(name).prefix_of(&words.forms[range.start..]).is_some();
        if opens("limit-openers") && !opens("exception-clauses") {
            argument.key = Key::If;
        }
    }
}

/// One restriction is one fact, and a word or two of grammar is none.
fn join_halves(text: &Text, frame: &mut Frame) {
    frame
        .arguments
        .sort_by_key(|argument| (argument.key, argument.unit, argument.span));
    frame.arguments.dedup_by(|second, first| {
        let ((words, before), (_, after)) = (text.place(first), text.place(second));
        if (first.key, first.unit) != (second.key, second.unit)
            || !matches!(first.key, Key::If | Key::Unless)
            || before.end > after.start
        {
            return false;
        }
        let gap: Vec<&str> = (before.end..after.start).map(|at| words.at(at)).collect();
        let opens_limit = ["prepositions", "limit-openers", "relative-words"]
            .iter()
            .any(|name| list(name).has(words.at(after.start)));
        let is_one = matches!(gap[..], ["or"] | [",", "or"])
            || gap.is_empty() && !opens_limit && starts_typed(words, after.start).is_none();
        if is_one {
            first.span.end = second.span.end;
        }
        is_one
    });
    frame.arguments.retain(|argument| {
        let (words, range) = text.place(argument);
        let is_grammar = |form: &String| {
            let is_closed = [
                "articles",
                "prepositions",
                "limit-openers",
                "relative-words",
                "only-words",
            ]
            .iter()
            .any(|name| list(name).has(form));
            is_closed
                || !form.contains(char::is_alphanumeric)
                || ["and", "or", "your", "our"].contains(&form.as_str())
        };
        !matches!(argument.key, Key::If | Key::Unless) || !words.forms[range].iter().all(is_grammar)
    });
}

/// "Refunds over $500" and "logs that they wrote" are a name and a limit.
fn part_limits_from_names(text: &Text, frame: &mut Frame) {
    let mut limits = Vec::new();
    for name in frame
        .arguments
        .iter_mut()
        .filter(|argument| is_name(argument))
    {
        let (words, range) = text.place(name);
        let is_relative = |at: usize| {
            list("relative-words").has(words.at(at)) && !list("prepositions").has(words.before(at))
        };
        let is_typed = |at: usize| {
            starts_typed(words, at).is_some_and(|length| length > 1 && at + length <= range.end)
        };
        let is_participle = |at: usize| {
            let word = words.at(at);
            word.ends_with("ed")
                && lexicon::base_verb(word).is_some_and(|base| base != word)
                && lexicon::is_noun(&lexicon::singular(words.before(at)))
                && at + 2 < range.end
                && list("prepositions").has(words.at(at + 1))
        };
        let is_of_persons = |at: usize| {
            name.key == Key::Subject
                && at == range.start + 1
                && list("persons").has(&lexicon::singular(words.before(at)))
                && ["with", "without"].contains(&words.at(at))
        };
        let opens_limit =
            |at: usize| is_relative(at) || is_typed(at) || is_participle(at) || is_of_persons(at);
        if let Some(start) = (range.start + 1..range.end).find(|&at| opens_limit(at)) {
            limits.push(Argument {
                key: Key::If,
                span: words.span(start..range.end),
                ..*name
            });
            name.span = words.span(range.start..start);
        }
    }
    frame.arguments.extend(limits);
}

/// What follows "except" or "other than" is left out, whatever key it was given.
fn mark_exclusions(text: &Text, frame: &mut Frame) {
    let mut before: Option<Argument> = None;
    let mut is_excluded = false;
    for name in frame
        .arguments
        .iter_mut()
        .filter(|argument| is_name(argument))
    {
        let (words, range) = text.place(name);
        let earlier = before
            .replace(*name)
            .filter(|earlier| (earlier.key, earlier.unit) == (name.key, name.unit));
        let Some(gap) =
            earlier.and_then(|earlier| words.forms.get(text.place(&earlier).1.end..range.start))
        else {
            is_excluded = false;
            continue;
        };
        is_excluded = list("excluding-words").occurs_in(gap) && !gap.contains(&"limited".into())
            || is_excluded && gap.len() <= 2;
        if is_excluded {
            name.key = Key::Except;
        }
    }
}

/// In "must not X, except that Y may Z", nothing of the second clause narrows the first. Nor does an exclusion with no
/// word for it: a fragment never weakens a prohibition.
fn end_at_exception_clause(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = own_action(text, unit, frame).filter(|_| frame.force == Force::Deny) else {
        return;
    };
    let words = &text.words[unit];
    let is_permit_after = |at: usize| {
        let mut permits = text.frames[unit]
            .iter()
            .filter(|other| other.force == Force::Permit);
        permits.any(|permit| own_action(text, unit, permit).is_some_and(|verb| verb.start > at))
    };
    let clause = (action.end..words.len()).find(|&at| {
        list("exception-clauses")
            .prefix_of(&words.forms[at..])
            .is_some()
            && is_permit_after(at)
    });
    frame.arguments.retain(|argument| {
        let (own, range) = text.place(argument);
        let has_word = || {
            let above = text.document.ancestors(argument.unit).take(1);
            let mut near = above.map(|each| &text.words[each]).chain([own]);
            near.any(|each| list("exclusion-marks").occurs_in(&each.forms))
        };
        let is_in_clause =
            argument.unit == unit && clause.is_some_and(|start| range.start >= start);
        !is_in_clause && (argument.key != Key::Except || has_word())
    });
}

/// "Log" before "in" or "into" is "log in".
fn complete_phrasal_verb(text: &Text, frame: &mut Frame) {
    for action in frame
        .arguments
        .iter_mut()
        .filter(|argument| argument.key == Key::Action)
    {
        let (words, range) = text.place(action);
        let verb = lexicon::base_verb(words.at(range.start)).unwrap_or_default();
        if range.len() == 1
            && ["log", "sign"].contains(&verb.as_str())
            && ["in", "into"].contains(&words.at(range.end))
        {
            action.span = words.span(range.start..range.end + 1);
        }
    }
}

/// In "suspend accounts or remove content", neither verb takes the other's object.
fn keep_own_objects(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), 1) = (
        own_action(text, unit, frame),
        frame.all(Key::Action).count(),
    ) else {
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
        .filter_map(|other| Some(own_action(text, unit, other)?.start))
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

/// In "may vote, by a majority, to amend it", the limit of the first verb governs the second.
fn share_earlier_limits(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = own_action(text, unit, frame).filter(|_| frame.force == Force::Permit)
    else {
        return;
    };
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

/// Verbs in a row share their object, and "notify the team" or "log in to the portal" acts on what follows.
fn find_resource(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), false) = (own_action(text, unit, frame), frame.has(Key::Resource)) else {
        return;
    };
    let words = &text.words[unit];
    let is_joint = |at: usize| {
        [",", "and", "or", "and/or"].contains(&words.at(at)) || lexicon::is_verb(words.at(at))
    };
    let is_in_row = |other: &&Frame| {
        let later = own_action(text, unit, other).filter(|later| later.start > action.end);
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
                .any(|other| other.force.has_action())
    };
    let (Some(action), false) = (
        own_action(text, unit, frame),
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

fn find_pronoun_subject(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), false) = (own_action(text, unit, frame), frame.has(Key::Subject)) else {
        return;
    };
    let words = &text.words[unit];
    let is_free = |at: usize| {
        frame
            .arguments
            .iter()
            .all(|argument| !argument.overlaps(unit, words.span(at..at + 1)))
    };
    let is_passive = (0..action.start).any(|at| words.at(at) == "be");
    let pronoun = (0..action.start).rfind(|&at| {
        ["they", "he", "she", "we", "you"].contains(&words.at(at))
            && is_free(at)
            && list("modals").has(words.at(at + 1))
    });
    if let Some(at) = pronoun.filter(|_| !is_passive) {
        frame.arguments.push(Argument {
            key: Key::Subject,
            unit,
            span: words.span(at..at + 1),
            probability: 1.0,
        });
    }
}

/// "Unless" after a prohibition's verb is its gate. In "before diving, check the air", the rest of the sentence is.
fn find_gate(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = own_action(text, unit, frame) else {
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
    if let Some(start) = start.filter(|start| start + 1 < end) {
        frame.arguments.push(Argument {
            key: Key::Unless,
            unit,
            span: words.span(start..end),
            probability: 1.0,
        });
    }
}
