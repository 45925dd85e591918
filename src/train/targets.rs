//! Labelled frames as what the reader's heads should give: a force at an anchor, and a tag for each word.

use std::collections::BTreeMap;

use crate::frames::network::{Input, Pair};
use crate::frames::tagging::{OUTSIDE, tag};
use crate::frames::window::{Window, windows};
use crate::frames::{Argument, Force, Frame, Key, Labelled};
use crate::neural::WordPieces;

pub struct Example {
    pub window: Window,
    pub input: Input,
    /// Whether each part has labels.
    labelled: Vec<bool>,
    /// By the place at which each is anchored.
    pub frames: BTreeMap<usize, Frame>,
}

pub fn examples(labelled: &Labelled, splitter: &WordPieces) -> Vec<Example> {
    let example = |window: Window| {
        let labels = window.parts.iter().map(|part| {
            labelled.frames[part.unit]
                .as_ref()
                .filter(|_| !part.reach.is_empty())
        });
        let labels: Vec<Option<&Vec<Frame>>> = labels.collect();
        let mut example = Example {
            input: Input::new(&window, splitter),
            window,
            labelled: labels.iter().map(Option::is_some).collect(),
            frames: BTreeMap::new(),
        };
        for (part, frames) in labels.into_iter().enumerate() {
            let mut frames = frames.cloned().unwrap_or_default();
            // Where two frames share a verb, the weightier one gets it.
            frames.sort_by_key(|frame| (frame.force != Force::Deny, frame.force));
            frames
                .into_iter()
                .for_each(|frame| example.anchor(part, frame));
        }
        example
    };
    windows(&labelled.document)
        .into_iter()
        .map(example)
        .filter(|example| example.labelled.contains(&true))
        .collect()
}

impl Example {
    /// The places of an argument's words within one part.
    fn places(&self, part: usize, argument: &Argument) -> Vec<usize> {
        let own = &self.window.parts[part];
        let words = self.input.words_of(part).zip(&own.words);
        words
            .filter(|(_, word)| argument.overlaps(own.unit, word.span))
            .map(|(place, _)| place)
            .collect()
    }

    /// Each verb in the unit anchors a frame of its own, and a term its definition. A frame about other units is
    /// anchored at its whole unit, and any other at the first of its words that is free.
    fn anchor(&mut self, part: usize, mut frame: Frame) {
        if frame.force.has_action() && frame.force != Force::Separates {
            for action in frame.all(Key::Action).copied().collect::<Vec<_>>() {
                let first = self.places(part, &action).first().copied();
                if let Some(place) = first.filter(|place| !self.frames.contains_key(place)) {
                    let mut own = frame.clone();
                    own.arguments
                        .retain(|argument| argument.key != Key::Action || *argument == action);
                    self.frames.insert(place, own);
                    frame.arguments.retain(|argument| *argument != action);
                }
            }
            if !frame.has(Key::Action) {
                return;
            }
        }
        let whole = self.input.words_of(part).start - 1;
        let word_of = |argument: &Argument| {
            let places = self.places(part, argument);
            if matches!(argument.key, Key::Subject | Key::Resource) {
                places.last()
            } else {
                places.first()
            }
            .copied()
        };
        let words: Vec<usize> = frame.arguments.iter().filter_map(word_of).collect();
        let unit = self.window.parts[part].unit;
        let lies_in_another_slice =
            words.is_empty() && frame.arguments.iter().any(|argument| argument.unit == unit);
        let takes_verb_from_above =
            frame.force.has_action() && frame.all(Key::Action).all(|action| action.unit != unit);
        let candidates = if frame.force.surrounds() || takes_verb_from_above {
            [vec![whole], words]
        } else {
            [words, vec![whole]]
        };
        let free = candidates
            .concat()
            .into_iter()
            .find(|place| !self.frames.contains_key(place));
        if let Some(place) = free.filter(|_| !lies_in_another_slice) {
            self.frames.insert(place, frame);
        }
    }

    /// For each place that has labels, 0 or one more than its force.
    pub fn forces(&self) -> impl Iterator<Item = Option<usize>> {
        self.input.places.iter().enumerate().map(|(index, place)| {
            let force = self
                .frames
                .get(&index)
                .map_or(0, |frame| 1 + frame.force as usize);
            self.labelled[place.part].then_some(force)
        })
    }

    /// Where quotations overlap, the earlier key wins.
    pub fn tags(&self, chain: &[Pair]) -> Vec<usize> {
        let (frame, part) = (
            &self.frames[&chain[0].anchor],
            self.input.places[chain[0].word].part,
        );
        let mut owners: Vec<Option<&Argument>> = vec![None; chain.len()];
        for argument in frame.arguments.iter().rev() {
            self.places(part, argument)
                .into_iter()
                .for_each(|place| owners[place - chain[0].word] = Some(argument));
        }
        let tag_at = |word: usize| {
            owners[word].map_or(OUTSIDE, |owner| {
                tag(owner.key, word == 0 || owners[word - 1] != Some(owner))
            })
        };
        (0..chain.len()).map(tag_at).collect()
    }

    /// Whether it has a frame that changes a decision.
    pub fn decides(&self) -> bool {
        self.frames
            .values()
            .any(|frame| !matches!(frame.force, Force::Oblige | Force::Means | Force::Same))
    }
}
