//! Which of a sentence's clauses a frame may draw on.

use super::nets::forbids;
use super::signs::has;
use super::text::Text;
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

pub fn settle(text: &Text, unit: usize, frame: &mut Frame) {
    let Some(action) = text.action(unit, frame) else {
        return;
    };
    let words = &text.words[unit];
    match frame.force {
        Force::Permit => leave_other_statements(words, unit, action.end, frame),
        Force::Deny if !text.is_under_ban(unit) => {
            take_rejected_half(words, unit, action.end, frame)
        }
        _ => {}
    }
}

/// A later clause with a subject and a modal of its own has its own object.
fn leave_other_statements(words: &Words, unit: usize, verb_end: usize, frame: &mut Frame) {
    let Some(start) = (verb_end..words.len()).find(|&at| words.at(at) == ";") else {
        return;
    };
    let modal = (start..words.len()).find(|&at| list("modals").has(words.at(at)));
    if modal.is_some_and(|modal| modal > start + 1) {
        frame.arguments.retain(|own| {
            own.key != Key::Resource || own.unit != unit || words.within(own.span).start < start
        });
    }
}

/// "Send it by post, and not by email" forbids nothing of its first half.
fn take_rejected_half(words: &Words, unit: usize, verb_end: usize, frame: &mut Frame) {
    let opens = |&at: &usize| {
        ["not", "never"].contains(&words.at(at))
            && [",", "and", "but"].contains(&words.before(at))
            && !["limited", "only"].contains(&words.at(at + 1))
    };
    let Some(contrast) = (verb_end + 1..words.len()).find(opens) else {
        return;
    };
    let against = [
        "denying-words",
        "negations",
        "words-of-force",
        "stopping-words",
    ];
    if forbids(words.quote(0..contrast)) || has(&words.forms[..contrast], &against) {
        return;
    }
    let start = |own: &Argument| (own.unit == unit).then(|| words.within(own.span).start);
    let is_wanted =
        |own: &Argument| start(own).is_some_and(|at| (verb_end..contrast).contains(&at));
    let is_rejected = |key: Key| frame.all(key).any(|own| start(own) > Some(contrast));
    let rejected = Vec::from_iter(
        [Key::Resource, Key::If]
            .into_iter()
            .filter(|&key| is_rejected(key)),
    );
    frame
        .arguments
        .retain(|own| !(is_wanted(own) && rejected.contains(&own.key)));
    let is_other_act =
        lexicon::is_verb(words.at(contrast + 1)) && !lexicon::is_noun(words.at(contrast + 1));
    if rejected.is_empty() && !frame.has(Key::Unless) && !is_other_act {
        let limits = frame.arguments.iter_mut().filter(|own| own.key == Key::If);
        limits
            .filter(|own| is_wanted(own))
            .for_each(|limit| limit.key = Key::Unless);
    }
}
