//! What the reader's heads cannot see, since each scores one anchor or one unit alone.

use super::frame::{Argument, Force, Frame, Key};
use super::window::{Part, Window};
use crate::lexicon::{self, list};

/// A limit is taken from the sentence before, and not from a lead-in or heading, only if it is this likely.
const BORROWED_LIMIT: f32 = 0.9;

fn forms<'a>(
    part: &'a Part,
    argument: &'a Argument,
) -> impl DoubleEndedIterator<Item = String> + 'a {
    let words = part
        .words
        .iter()
        .filter(|word| argument.overlaps(argument.unit, word.span));
    words.map(|word| word.form.to_lowercase())
}

/// A unit's own words outrank its context's, unless they only point there. Arguments here name parts.
pub fn prefer_own_words(window: &Window, own: usize, frame: &mut Frame) {
    let part = &window.parts[own];
    let head = |argument: &Argument| {
        forms(&window.parts[argument.unit], argument)
            .next_back()
            .map(|noun| lexicon::singular(&noun))
    };
    let all = frame.arguments.clone();
    let is_pronoun =
        |argument: &Argument| forms(part, argument).all(|form| list("pronouns").has(&form));
    let points_back = |argument: &Argument| {
        let before = part
            .words
            .iter()
            .rfind(|word| word.span.end <= argument.span.start)
            .map(|word| word.form.to_lowercase());
        let mut determiners = before.into_iter().chain(forms(part, argument).take(1));
        is_pronoun(argument) || determiners.any(|word| list("demonstratives").has(&word))
    };
    frame.arguments.retain(|argument| {
        let same_key = || all.iter().filter(|other| other.key == argument.key);
        if argument.key.narrows() || argument.key == Key::Despite {
            let is_beside = argument.unit != own && !part.above.contains(&argument.unit);
            return !is_beside
                || frame.force != Force::Deny && argument.probability >= BORROWED_LIMIT;
        } else if argument.unit == own {
            let is_replaced = |other: &Argument| {
                other.unit != own && (is_pronoun(argument) || head(other) == head(argument))
            };
            return !points_back(argument) || !same_key().any(is_replaced);
        }
        let mut own_names = same_key().filter(|other| other.unit == own).peekable();
        let is_nearest = same_key().all(|other| other.unit == own || other.unit <= argument.unit);
        match own_names.peek() {
            None => is_nearest,
            Some(_) => own_names.any(|name| {
                points_back(name)
                    && (is_pronoun(name) && is_nearest || head(name) == head(argument))
            }),
        }
    });
}

/// Neighbouring words share the probability of anchoring one frame, so it is their sum.
pub fn merge_twins(mut frames: Vec<Frame>) -> Vec<Frame> {
    let shares = |one: &Frame, other: &Frame, key: Key| {
        one.all(key).any(|mine| {
            other
                .all(key)
                .any(|theirs| mine.overlaps(theirs.unit, theirs.span))
        })
    };
    let are_twins = |one: &Frame, other: &Frame| {
        one.force == other.force
            && match one.force {
                Force::Means | Force::Same | Force::Addresses => shares(one, other, Key::Subject),
                force if force.has_action() => {
                    shares(one, other, Key::Action)
                        && (shares(one, other, Key::Resource) || !other.has(Key::Resource))
                        && one.has(Key::Unless) == other.has(Key::Unless)
                }
                _ => true,
            }
    };
    let mut order: Vec<usize> = (0..frames.len()).collect();
    order.sort_by(|&a, &b| frames[b].probability.total_cmp(&frames[a].probability));
    for (rank, &weaker) in order.iter().enumerate() {
        let is_twin = |stronger: &&usize| {
            frames[**stronger].probability > 0.0 && are_twins(&frames[**stronger], &frames[weaker])
        };
        // Two frames that are each likelier than not are both there.
        if let Some(&stronger) = order[..rank]
            .iter()
            .find(is_twin)
            .filter(|_| frames[weaker].probability < 0.5)
        {
            let share = std::mem::take(&mut frames[weaker].probability);
            frames[stronger].probability = (frames[stronger].probability + share).min(1.0);
        }
    }
    frames.retain(|frame| frame.probability > 0.0);
    frames
}
