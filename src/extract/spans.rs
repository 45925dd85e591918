//! Setting a frame's quotations in order by closed-class words, before it is lowered.

use super::qualifiers::starts_typed;
use super::text::Text;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

pub fn settled(text: &Text, unit: usize, frame: &Frame) -> Frame {
    let mut frame = frame.clone();
    restore_limits(text, &mut frame);
    join_halves(text, &mut frame);
    turn_needs_into_purposes(text, &mut frame);
    part_limits_from_names(text, &mut frame);
    mark_exclusions(text, &mut frame);
    if frame.force != Force::Deny {
        turn_occasions_into_limits(text, &mut frame);
        complete_purposes(text, &mut frame);
    }
    end_at_exception_clause(text, unit, &mut frame);
    super::exclusive::settle(text, unit, &mut frame);
    complete_phrasal_verb(text, &mut frame);
    super::objects::settle(text, unit, &mut frame);
    share_earlier_limits(text, unit, &mut frame);
    share_closing_conditions(text, unit, &mut frame);

    find_relative_subject(text, unit, &mut frame);
    find_pronoun_subject(text, unit, &mut frame);
    find_lead_in_subject(text, unit, &mut frame);

    if frame.force == Force::Deny {
        turn_limits_into_gates(text, unit, &mut frame);
    }
    if frame.force == Force::Deny && !frame.has(Key::Unless) {
        find_gate(text, unit, &mut frame);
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

/// "As necessary to comply with the law" is for complying with the law. Beside other limits it stays one of them.
fn turn_needs_into_purposes(text: &Text, frame: &mut Frame) {
    let opens_need = |limit: &&Argument| {
        let (words, range) = text.place(limit);
        list("need-openers")
            .prefix_of(&words.forms[range])
            .is_some()
    };
    // Two purposes would be alternatives, and two limits are not.
    if frame.force != Force::Permit
        || frame.has(Key::Purpose)
        || frame.all(Key::If).filter(opens_need).count() != 1
    {
        return;
    }
    for limit in frame.arguments.iter_mut().filter(|own| own.key == Key::If) {
        let (words, range) = text.place(limit);
        let opener = list("need-openers").prefix_of(&words.forms[range.clone()]);
        let rest = opener.map(|length| range.start + length..range.end);
        let is_plain = |rest: &std::ops::Range<usize>| {
            !rest.is_empty() && !list("limit-openers").occurs_in(&words.forms[rest.clone()])
        };
        if let Some(rest) = rest.filter(is_plain) {
            (limit.key, limit.span) = (Key::Purpose, words.span(rest));
        }
    }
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

/// "For the purposes" is wider than "for the purposes of the fleet", so the rest belongs to it.
fn complete_purposes(text: &Text, frame: &mut Frame) {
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
            && list("same-actions")
                .value(&format!("{verb} into"))
                .is_some()
            && ["in", "into"].contains(&words.at(range.end))
        {
            action.span = words.span(range.start..range.end + 1);
        }
    }
}

/// In "may vote, by a majority, to amend it", the limit of the first verb governs the second.
fn share_earlier_limits(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = text
        .action(unit, frame)
        .filter(|_| frame.force == Force::Permit)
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

/// In "may close the berth and seize the boat if the fee is unpaid", the condition may well be meant for both verbs.
fn share_closing_conditions(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = text
        .action(unit, frame)
        .filter(|_| frame.force == Force::Permit)
    else {
        return;
    };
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

fn find_pronoun_subject(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), false) = (text.action(unit, frame), frame.has(Key::Subject)) else {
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

/// In "does not apply to pilots, who may board", the pilots are not left out of the boarding: it is theirs.
fn find_relative_subject(text: &Text, unit: usize, frame: &mut Frame) {
    let (Some(action), false) = (text.action(unit, frame), frame.has(Key::Subject)) else {
        return;
    };
    let words = &text.words[unit];
    let Some(who) = (action.start.saturating_sub(3)..action.start)
        .find(|&at| words.at(at) == "who" && list("modals").has(words.at(at + 1)))
    else {
        return;
    };
    let end = who - usize::from(words.before(who) == ",");
    let is_antecedent = |name: &&mut Argument| {
        name.key == Key::Except && name.unit == unit && words.within(name.span).end == end
    };
    if let Some(name) = frame.arguments.iter_mut().find(is_antecedent) {
        name.key = Key::Subject;
    }
}

/// The items under "They must not:" are about them.
fn find_lead_in_subject(text: &Text, unit: usize, frame: &mut Frame) {
    let starts_item = text.action(unit, frame).is_some_and(|verb| verb.start == 0);
    let parent = text.document.units[unit].parent;
    let Some(lead_in) = parent.filter(|_| starts_item && !frame.has(Key::Subject)) else {
        return;
    };
    let words = &text.words[lead_in];
    let is_bare = words.len() <= 4 && words.before(words.len()) == ":";
    if is_bare && ["they", "we", "you"].contains(&words.at(0)) && list("modals").has(words.at(1)) {
        frame.arguments.push(Argument {
            key: Key::Subject,
            unit: lead_in,
            span: words.span(0..1),
            probability: 1.0,
        });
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
