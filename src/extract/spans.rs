//! Setting a frame's quotations in order by closed-class words, before it is lowered.

use super::purpose_spans::{
    add_listed_purposes, complete_purposes, drop_examples_of_any_purpose, turn_needs_into_purposes,
};
use super::qualifiers::starts_typed;
use super::text::Text;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

pub fn settled(text: &Text, unit: usize, frame: &Frame) -> Frame {
    let mut frame = frame.clone();
    restore_limits(text, &mut frame);
    super::clauses::settle(text, unit, &mut frame);
    join_halves(text, &mut frame);
    turn_needs_into_purposes(text, &mut frame);
    part_limits_from_names(text, &mut frame);
    mark_exclusions(text, &mut frame);
    if frame.force != Force::Deny {
        turn_occasions_into_limits(text, &mut frame);
        complete_purposes(text, &mut frame);
        add_listed_purposes(text, &mut frame);
        drop_examples_of_any_purpose(text, &mut frame);
    }

    end_at_exception_clause(text, unit, &mut frame);
    super::exclusive::settle(text, unit, &mut frame);
    complete_phrasal_verb(text, &mut frame);
    super::objects::settle(text, unit, &mut frame);
    super::shared_limits::settle(text, unit, &mut frame);
    super::subjects::settle(text, unit, &mut frame);
    if frame.force == Force::Deny {
        super::gates::settle(text, unit, &mut frame);
    }
    frame
}

fn is_name(argument: &Argument) -> bool {
    matches!(argument.key, Key::Subject | Key::Resource)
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
        {
            return false;
        }
        let gap: Vec<&str> = (before.end..after.start).map(|at| words.at(at)).collect();
        let opens_limit = ["prepositions", "limit-openers", "relative-words"]
            .iter()
            .any(|name| list(name).has(words.at(after.start)));
        let is_one = before.end > after.start
            || matches!(gap[..], ["or"] | [",", "or"])
            || gap.is_empty() && !opens_limit && starts_typed(words, after.start).is_none();
        if is_one {
            first.span.end = first.span.end.max(second.span.end);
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
                "pronouns",
                "finite-verbs",
                "possessives",
            ]
            .iter()
            .any(|name| list(name).has(form));
            is_closed
                || !form.contains(char::is_alphanumeric)
                || ["and", "or"].contains(&form.as_str())
        };
        !matches!(argument.key, Key::If | Key::Unless) || !words.forms[range].iter().all(is_grammar)
    });
}

/// "Refunds over $500" and "logs that they wrote" are a name and a limit.
fn part_limits_from_names(text: &Text, frame: &mut Frame) {
    let forbids_one_thing = frame.force == Force::Deny && frame.all(Key::Resource).count() == 1;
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
            lexicon::is_participle(words.at(at))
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
        // A prohibition on "secrets in a ticket" is one on secrets.
        let is_place = |at: usize| {
            let is_determined = ["determiners", "possessives"]
                .iter()
                .any(|name| list(name).has(words.at(at + 1)));
            forbids_one_thing
                && name.key == Key::Resource
                && at + 2 < range.end
                && is_determined
                && ["on", "in", "at"].contains(&words.at(at))
        };
        let opens_limit = |at: usize| {
            is_relative(at)
                || is_typed(at)
                || is_participle(at)
                || is_of_persons(at)
                || is_place(at)
        };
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

/// "Except on holidays" leaves out a time, and no role or thing.
fn turn_occasions_into_limits(text: &Text, frame: &mut Frame) {
    let opens_occasion = |word: &str| {
        list("prepositions").has(word) && !["for", "of", "by", "from"].contains(&word)
            || ["when", "where", "while", "if", "after", "before"].contains(&word)
    };
    for exclusion in frame
        .arguments
        .iter_mut()
        .filter(|own| own.key == Key::Except)
    {
        let (words, range) = text.place(exclusion);
        let first = range.start - usize::from(list("articles").has(words.before(range.start)));
        let start = first - usize::from(opens_occasion(words.before(first)));
        if opens_occasion(words.at(start)) && words.before(start) == "except" {
            (exclusion.key, exclusion.span) = (Key::Unless, words.span(start..range.end));
        }
    }
}

/// In "must not X, except that Y may Z", nothing of the second clause narrows the first. Nor does an exclusion with no
/// word for it: a fragment never weakens a prohibition.
fn end_at_exception_clause(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = text
        .action(unit, frame)
        .filter(|_| frame.force == Force::Deny)
    else {
        return;
    };
    let words = &text.words[unit];
    let is_permit_after = |at: usize| {
        let mut permits = text.frames[unit]
            .iter()
            .filter(|other| other.force == Force::Permit);
        permits.any(|permit| {
            text.action(unit, permit)
                .is_some_and(|verb| verb.start > at)
        })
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

/// "Log" before "into" is "log in", and "look" before "at" is "view".
fn complete_phrasal_verb(text: &Text, frame: &mut Frame) {
    for action in frame
        .arguments
        .iter_mut()
        .filter(|argument| argument.key == Key::Action)
    {
        let (words, range) = text.place(action);
        let verb = lexicon::base_verb(words.at(range.start)).unwrap_or_default();
        let next = words.at(range.end);
        let is_listed = |particle: &str| list("same-actions").has(&format!("{verb} {particle}"));
        let is_phrasal =
            ["in", "into"].contains(&next) && is_listed("into") || next == "at" && is_listed("at");
        if range.len() == 1 && is_phrasal {
            action.span = words.span(range.start..range.end + 1);
        }
    }
}
