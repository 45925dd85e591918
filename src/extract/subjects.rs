//! Who acts, where a frame leaves that out and grammar does not.

use std::ops::Range;

use super::belief::SURE_NAME;
use super::objects::noun_phrase;
use super::text::Text;
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    if frame.force == Force::Permit {
        take_agent(text, unit, frame);
        settle_capacity(text, frame);
    }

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

/// "As a pilot, you may" is for pilots and no other reader. "We, as people, may" is for us and no other people.
fn settle_capacity(text: &Text, frame: &mut Frame) {
    let is_word = |subject: &Argument, pronoun: &str| {
        let (words, range) = text.place(subject);
        subject.key == Key::Subject && range.len() == 1 && words.at(range.start) == pronoun
    };
    let is_capacity = |subject: &Argument| {
        let (words, range) = text.place(subject);
        let start = range.start - usize::from(list("articles").has(words.before(range.start)));
        let is_list = ["such", "well"].contains(&words.before(start.saturating_sub(1)));
        subject.key == Key::Subject && words.before(start) == "as" && !is_list
    };
    if frame.arguments.iter().any(|own| is_word(own, "we")) {
        frame
            .arguments
            .retain(|own| !is_capacity(own) || is_word(own, "we"));
    } else if frame
        .arguments
        .iter()
        .any(|own| is_capacity(own) && !is_word(own, "you"))
    {
        frame.arguments.retain(|own| !is_word(own, "you"));
    }
}

/// A passive verb's agent follows its "by", or is the body by whose vote it is done.
fn take_agent(text: &Text, unit: usize, frame: &mut Frame) {
    let words = &text.words[unit];
    let is_passive = |verb: &Range<usize>| {
        words.forms[verb.start.saturating_sub(2)..verb.start].contains(&"be".into())
    };
    let Some(verb) = text.action(unit, frame).filter(is_passive) else {
        return;
    };
    let is_guess = |subject: &Argument| subject.probability < SURE_NAME;
    if !frame.all(Key::Subject).all(is_guess) {
        return;
    }
    let party = |from: usize| {
        noun_phrase(words, from).filter(|name| {
            let head = words.quote(name.end - 1..name.end);
            lexicon::is_actor(&lexicon::singular(&head.to_lowercase()))
                || !head.contains(char::is_lowercase)
        })
    };
    let stated = party(verb.end + 1).filter(|name| {
        // Of several agents, or of one that is described further, the first words say too little.
        let is_whole = words.is_pause(name.end) && words.at(name.end) != ","
            || ["as", "to", "for"].contains(&words.at(name.end));
        words.at(verb.end) == "by" && is_whole
    });
    let voting = || {
        let means =
            (verb.end..words.len()).find(|&at| ["by", "through"].contains(&words.at(at)))?;
        let ballot = (means..words.len())
            .take_while(|&at| !words.is_pause(at))
            .filter(|&at| list("ballots").has(words.at(at)))
            .last()?;
        let is_quoted = |own: &Argument| own.overlaps(unit, words.span(ballot..ballot + 1));
        let name = match words.at(ballot + 1) {
            "of" => party(ballot + 2)?,
            _ => party(means + 1)
                .or_else(|| noun_phrase(words, means + 1).map(|name| name.start..name.end - 1))
                .filter(|name| {
                    name.len() == 1 && words.quote(name.clone()).starts_with(char::is_uppercase)
                })?,
        };
        frame.all(Key::If).any(is_quoted).then_some(name)
    };
    let Some(agent) = stated.or_else(voting) else {
        return;
    };
    let span = words.span(agent);
    frame.arguments.retain(|own| {
        own.key != Key::Subject && !(own.key == Key::Recipient && own.overlaps(unit, span))
    });
    if !frame.only.is_empty() && list("only-words").occurs_in(&words.forms[..verb.start]) {
        frame.only.insert(Key::Subject);
    }
    frame.arguments.push(Argument {
        key: Key::Subject,
        unit,
        span,
        probability: 1.0,
    });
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
