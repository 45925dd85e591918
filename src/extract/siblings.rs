//! The items of one list play one part. Where a reader completes a lead-in's rule with some of them, the rest do so too.

use std::ops::Range;

use super::belief::{self, Belief};
use super::signs::has;
use super::words::Words;
use crate::document::Document;
use crate::frames::{Argument, Force, Frame, Key};

const LONGEST_NAME: usize = 8;

pub fn complete(document: &Document, words: &[Words], frames: &mut [Vec<Frame>]) {
    for lead_in in (0..frames.len()).filter(|&unit| document.units[unit].is_lead_in()) {
        let is_item = |&unit: &usize| document.units[unit].parent == Some(lead_in);
        let items = Vec::from_iter(document.below(lead_in).filter(is_item));
        let Some((model, key)) = items.iter().find_map(|&item| {
            let key = part_played(frames[item].first()?, lead_in, item)?;
            let agrees = |frame: &Frame| part_played(frame, lead_in, item) == Some(key);
            frames[item].iter().all(agrees).then_some((item, key))
        }) else {
            continue;
        };
        for &item in &items {
            let opening = opening(&words[item], key, words[model].at(0));
            let (Some(opening), true) = (opening, frames[item].is_empty()) else {
                continue;
            };
            let with_item = |frame: &Frame| {
                let mut frame = frame.clone();
                frame.arguments.retain(|own| own.unit != model);
                frame.arguments.push(Argument {
                    key,
                    unit: item,
                    span: words[item].span(opening.clone()),
                    probability: 1.0,
                });
                frame
            };
            frames[item] = frames[model].iter().map(with_item).collect();
        }
    }
}

/// The one key that an item fills in a sure frame whose other words all stand above it. A permit is copied for purposes alone.
fn part_played(frame: &Frame, lead_in: usize, item: usize) -> Option<Key> {
    let mut own = frame.arguments.iter().filter(|each| each.unit > lead_in);
    let key = own.clone().next()?.key;
    let can_be_copied = match frame.force {
        Force::Permit => key == Key::Purpose,
        Force::Deny => matches!(key, Key::Purpose | Key::Resource | Key::Recipient),
        _ => false,
    };
    let is_plain = own.all(|each| each.unit == item && each.key == key);
    (can_be_copied && is_plain && belief::in_frame(frame) == Belief::Sure).then_some(key)
}

/// An item's words, if they are one phrase of the model's kind and say nothing of their own.
fn opening(words: &Words, key: Key, models_first: &str) -> Option<Range<usize>> {
    let ends = |&at: &usize| [":", ";", "(", "."].contains(&words.at(at)) && words.is_pause(at);
    let end = (0..words.len()).find(ends).unwrap_or(words.len());
    let goes_on = words.forms[end..]
        .iter()
        .any(|word| word.contains(char::is_alphanumeric) && word != "and" && word != "or");
    let is_own_statement = has(
        &words.forms,
        &[
            "modals",
            "finite-verbs",
            "negations",
            "limit-openers",
            "only-words",
        ],
    );
    let is_alike = match key {
        Key::Purpose => {
            !goes_on
                && ["to", "for"].contains(&words.at(0))
                && ["to", "for"].contains(&models_first)
        }
        _ => end <= LONGEST_NAME,
    };
    (end > 0 && is_alike && !is_own_statement).then_some(0..end)
}
