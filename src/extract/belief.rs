//! How sure a reader must be. When unsure, a permit narrows or is held, and a prohibition widens.
//!
//! The figures are calibrated probabilities, chosen on the held-out documents of `models/data/frames`.

use super::nets::forbids;
use super::words::Words;
use crate::document::Document;
use crate::frames::{Argument, Extent, Force, Frame, Key};
use crate::lexicon::{self, list};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Belief {
    /// The frame is ignored.
    None,
    /// It can hold a permit or leave a sentence unread, but opens no access.
    Doubtful,
    Sure,
}

/// Below this, a permit's subject, action or resource holds it.
pub const SURE_NAME: f32 = 0.5;
/// From this on, an exemption also lifts prohibitions.
pub const LIFTING: f32 = 0.85;

/// What a frame about a whole document needs, since one mistake would hold all its permits.
pub const WHOLE_DOCUMENT: f32 = 0.5;

const SURE_PERMIT: f32 = 0.7;
/// What a permit needs if neither its sentence nor those above have any word for leave, and what it has otherwise.
const WORDLESS_PERMIT: f32 = 0.9;
const DOUBTED_PERMIT: f32 = 0.5;
const DUTY_AS_LIMIT: f32 = 0.4;
/// What a permit needs if its sentence is nothing but "ROLE may ACT on THING", and it stands under nothing. Under a heading or a
/// label, the reader may doubt it for that reason.
const PLAIN_PERMIT: f32 = 0.2;

/// The frames and arguments that are likely enough to act on. Closed-class words settle a doubtful one.
pub fn believed(document: &Document, unit: usize, words: &Words, frames: &[Frame]) -> Vec<Frame> {
    let has_cue = || {
        let mut near = [unit].into_iter().chain(document.ancestors(unit).take(1));
        near.any(|each| forbids(&document.units[each].text))
    };
    let has_permission_word = || {
        let mut near = [unit].into_iter().chain(document.ancestors(unit));
        near.any(|each| {
            let words = lexicon::words(&document.units[each].text);
            list("permission-words").occurs_in(&words) || list("reserving-words").occurs_in(&words)
        })
    };
    let is_duty = |frame: &Frame| frame.force == Force::Oblige && in_frame(frame) == Belief::Sure;
    let is_prohibition =
        |frame: &Frame| frame.force == Force::Deny && in_frame(frame) == Belief::Sure && has_cue();
    // "Use should be as follows:" leaves its rules to its items.
    let only_announces = document.units[unit].is_lead_in()
        && list("list-announcers").has(words.before(words.len().saturating_sub(1)))
        && !has_cue()
        && !list("denying-words").occurs_in(&words.forms);
    let counts = |frame: &Frame| match (in_frame(frame), frame.force) {
        (_, Force::Deny) if only_announces && !frame.has(Key::Unless) => false,
        (_, Force::Deny) if asks_only_for_thought(document, frame) && !has_cue() => false,
        (Belief::Sure, _) => true,
        (_, Force::Separates) => list("separating-words").occurs_in(&words.forms) && has_cue(),
        (Belief::None, _) | (_, Force::Forbids) => false,
        (_, Force::Deny) => has_cue(),
        (_, Force::Permit | Force::Means | Force::Same) => true,
        // A prohibition says for itself what it takes away.
        (_, Force::Limits) if frames.iter().any(is_prohibition) => false,
        // A duty that asks for nothing first seldom limits its neighbours.
        (_, Force::Limits) if frames.iter().any(is_duty) => {
            list("prior-steps").occurs_in(&words.forms)
                || list("prerequisite-words").occurs_in(&words.forms)
                || frame.probability >= DUTY_AS_LIMIT
        }
        _ => frame.extent.is_some(),
    };
    let settled = |frame: &Frame| {
        let mut frame = frame.clone();
        let force = frame.force;
        frame.arguments.retain(|argument| keeps(force, argument));
        if frames.len() == 1
            && document.units[unit].parent.is_none()
            && frame.probability >= PLAIN_PERMIT
            && is_plain_permit(unit, words, &frame)
        {
            frame.probability = frame.probability.max(SURE_PERMIT);
        }
        if force == Force::Permit && frame.probability < WORDLESS_PERMIT && !has_permission_word() {
            frame.probability = frame.probability.min(DOUBTED_PERMIT);
        }
        frame
    };
    frames.iter().map(settled).filter(counts).collect()
}

/// "Before mooring, consider the tide" is advice, and gates nothing.
fn asks_only_for_thought(document: &Document, frame: &Frame) -> bool {
    let is_thought = |gate: &Argument| {
        let words = lexicon::words(gate.words(document));
        let verb = words.iter().find(|word| !word.ends_with("ly"));
        verb.is_some_and(|verb| list("thinking-verbs").has(verb))
            && !list("approvals").occurs_in(&words)
    };
    frame.has(Key::Unless) && frame.all(Key::Unless).all(is_thought)
}

fn is_plain_permit(unit: usize, words: &Words, frame: &Frame) -> bool {
    let own = |key: Key| {
        let argument = frame
            .all(key)
            .next()
            .filter(|argument| argument.unit == unit)?;
        Some(words.within(argument.span))
    };
    let (Some(subject), Some(action), Some(resource)) =
        (own(Key::Subject), own(Key::Action), own(Key::Resource))
    else {
        return false;
    };
    let are_articles = |mut range: std::ops::Range<usize>| {
        range.all(|at| list("plain-determiners").has(words.at(at)))
    };
    frame.force == Force::Permit
        && are_articles(0..subject.start)
        && lexicon::is_actor(&lexicon::singular(words.before(subject.end)))
        && words.at(subject.end) == "may"
        && action.start == subject.end + 1
        && resource.start >= action.end
        && are_articles(action.end..resource.start)
        && words.at(resource.end) == "."
}

pub fn in_frame(frame: &Frame) -> Belief {
    let (doubtful, sure) = match (frame.force, frame.extent) {
        (Force::Permit, _) => (0.35, SURE_PERMIT),
        // A doubtful prohibition applies if it has a word for one.
        (Force::Deny, _) => (0.25, 0.5),
        (Force::Separates, _) => (0.2, 0.35),
        // Lowering asks for a word of repetition as well.
        (Force::Repeats, _) => (0.2, 0.2),
        (Force::Oblige | Force::Does | Force::Addresses | Force::Forbids, _) => (0.3, 0.45),
        (Force::Means | Force::Same, _) => (0.45, 0.6),

        (_, Some(Extent::Document)) => (WHOLE_DOCUMENT, WHOLE_DOCUMENT),
        (Force::Limits | Force::Voids | Force::Exempts, _) => (0.2, 0.5),
    };
    match frame.probability {
        probability if probability >= sure => Belief::Sure,
        probability if probability >= doubtful => Belief::Doubtful,
        _ => Belief::None,
    }
}

fn keeps(force: Force, argument: &Argument) -> bool {
    let least = match (force, argument.key) {
        // It lifts prohibitions.
        (_, Key::Despite) => 0.6,
        // A doubtful limit stays on a permit.
        (Force::Permit | Force::Does | Force::Means, key) if key.narrows() => 0.4,
        // A doubtful limit, or subject, comes off a prohibition.
        (Force::Deny, Key::Subject | Key::Unless) => 0.45,
        (Force::Deny, key) if key.narrows() => 0.55,
        (_, key) if key.narrows() => 0.4,
        _ => 0.0,
    };
    argument.probability >= least
}
