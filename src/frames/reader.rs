//! The trained reader: windows in, frames out.

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Device, Tensor};
use rayon::prelude::*;

use super::frame::{Argument, Extent, Force, Frame, Key};
use super::network::{About, EXTENTS, FORCES, Heads, Input};
use super::tagging::{Chain, Marginals, TAGS};
use super::tidy;
use super::window::{Part, Window, windows};
use crate::document::Document;
use crate::error::Result;
use crate::neural::{Encoder, Precision, Pretrained, Weights, WordPieces, softmax};
use crate::policy::Span;

/// A frame or a limit that is less likely than this is not given at all. What to make of the rest is for `extract`.
const LEAST_PROBABILITY: f32 = 0.1;

/// The frames of each part of a window. Their arguments name parts, not units.
pub type WindowFrames = Vec<Vec<Frame>>;

pub struct Reader {
    splitter: Arc<WordPieces>,
    encoder: Encoder,
    heads: Heads,
    force_temperature: f32,
}

impl Reader {
    /// `trained` is a file that `ordain train reader` wrote, and `checkpoint` finds the encoder that it names.
    pub fn load(
        name: &str,
        trained: &[u8],
        precision: Precision,
        checkpoint: impl FnOnce(&str) -> Result<(Arc<Pretrained>, Arc<WordPieces>)>,
    ) -> Result<Self> {
        let (weights, about): (_, About) = Weights::from_bytes(name, trained)?;
        let (pretrained, splitter) = checkpoint(&about.base)?;
        Self::new(&pretrained, splitter, &weights, &about, precision)
    }

    pub fn new(
        pretrained: &Pretrained,
        splitter: Arc<WordPieces>,
        weights: &Weights,
        about: &About,
        precision: Precision,
    ) -> Result<Self> {
        Ok(Self {
            splitter,
            encoder: Encoder::new(pretrained, Some(weights), precision)?,
            heads: Heads::new(pretrained.shape.width, |name, _, _| weights.get(name))?,
            force_temperature: about.force_temperature,
        })
    }

    pub fn read(&self, windows: &[Window]) -> Result<Vec<WindowFrames>> {
        self.map(windows, |index, input, states| {
            self.decode(&windows[index], input, states)
        })
    }

    /// Each window's frames, with the scores of each of its places.
    pub fn read_with_scores(
        &self,
        windows: &[Window],
    ) -> Result<Vec<(WindowFrames, Vec<Vec<f32>>)>> {
        self.map(windows, |index, input, states| {
            Ok((
                self.decode(&windows[index], input, states)?,
                self.heads.place_scores(states)?.to_vec2()?,
            ))
        })
    }

    fn map<T: Send>(
        &self,
        windows: &[Window],
        read: impl Fn(usize, &Input, &Tensor) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let inputs: Vec<Input> = windows
            .par_iter()
            .map(|window| Input::new(window, &self.splitter))
            .collect();
        let sequences: Vec<&[u32]> = inputs.iter().map(|input| &input.pieces[..]).collect();
        let results = self.encoder.map(&sequences, |index, rows| {
            let rows = Tensor::from_slice(rows, ((), self.encoder.width()), &Device::Cpu)?;
            read(index, &inputs[index], &inputs[index].pool(&rows)?)
        });
        results.into_iter().collect()
    }

    fn decode(&self, window: &Window, input: &Input, states: &Tensor) -> Result<WindowFrames> {
        let scores: Vec<Vec<f32>> = self.heads.place_scores(states)?.to_vec2()?;
        let transitions: Vec<f32> = self.heads.transitions()?.to_vec1()?;
        let mut found = vec![Vec::new(); window.parts.len()];
        let is_read = |anchor: &usize| !window.parts[input.places[*anchor].part].reach.is_empty();
        let (anchors, framed): (Vec<usize>, Vec<Vec<Frame>>) = (0..input.places.len())
            .filter(is_read)
            .map(|anchor| (anchor, self.frames_at(&scores[anchor])))
            .filter(|(_, frames)| !frames.is_empty())
            .unzip();
        if anchors.is_empty() {
            return Ok(found);
        }
        // All anchors at once, so that the window's words are projected once.
        let chains = input.pairs(window, &anchors);
        let tag_scores = self.heads.tag_scores(input, states, &chains)?;
        let tag_scores: Vec<f32> = tag_scores.flatten_all()?.to_vec1()?;
        let (mut rest, mut chains) = (&tag_scores[..], chains.iter());
        for (anchor, mut frames) in anchors.into_iter().zip(framed) {
            let (place, mut arguments) = (input.places[anchor], Vec::new());
            for (&part, chain) in window.parts[place.part].reach.iter().zip(&mut chains) {
                let own;
                (own, rest) = rest.split_at(chain.len() * TAGS);
                arguments.extend(arguments_in(
                    part,
                    &window.parts[part],
                    &Chain::new(own, &transitions),
                ));
            }
            arguments.sort_by_key(|argument| (argument.key, argument.unit, argument.span));
            for frame in &mut frames {
                frame.arguments.clone_from(&arguments);
                tidy::prefer_own_words(window, place.part, frame);
                if let Some(word) = place.word.filter(|_| frame.force < Force::Separates) {
                    // Each verb anchors a frame of its own.
                    let is_anchor = |argument: &Argument| {
                        argument.overlaps(place.part, window.parts[place.part].words[word].span)
                    };
                    if frame.all(Key::Action).any(is_anchor) {
                        frame
                            .arguments
                            .retain(|argument| argument.key != Key::Action || is_anchor(argument));
                    }
                }
                if let Some(word) = place
                    .word
                    .filter(|_| frame.force.has_action() && !frame.has(Key::Action))
                {
                    let span = window.parts[place.part].words[word].span;
                    frame.arguments.insert(
                        0,
                        Argument {
                            key: Key::Action,
                            unit: place.part,
                            span,
                            probability: 0.5,
                        },
                    );
                }
            }
            found[place.part].extend(frames);
        }
        Ok(found.into_iter().map(tidy::merge_twins).collect())
    }

    /// A frame for each force that the place may have, without its arguments.
    fn frames_at(&self, scores: &[f32]) -> Vec<Frame> {
        let (forces, rest) = scores.split_at(FORCES);
        let (extents, exclusive) = rest.split_at(EXTENTS);
        let extent = Extent::ALL
            .iter()
            .zip(extents)
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map(|(extent, _)| *extent);
        let only = Key::EXCLUSIVE
            .iter()
            .zip(exclusive)
            .filter(|(_, score)| **score > 0.0)
            .map(|(key, _)| *key);
        let probabilities = softmax(forces, self.force_temperature);
        let likely = Force::ALL
            .iter()
            .zip(&probabilities[1..])
            .filter(|(_, probability)| **probability >= LEAST_PROBABILITY);
        let frame = |(&force, &probability): (&Force, &f32)| Frame {
            probability: rounded(probability),
            only: only.clone().filter(|_| force.has_action()).collect(),
            extent: extent.filter(|_| force.surrounds()),
            ..Frame::new(force)
        };
        likely.map(frame).collect()
    }
}

/// The likeliest arguments in one part, and the limits that they leave out but that it may yet hold.
fn arguments_in(index: usize, part: &Part, chain: &Chain) -> Vec<Argument> {
    let (marginals, mut spans) = (chain.marginals(), chain.best_spans());
    for &key in Key::ALL.iter().filter(|key| key.narrows()) {
        spans.extend(possible_spans(&marginals, key, &spans));
    }
    let argument = |(key, words): (Key, Range<usize>)| Argument {
        key,
        unit: index,
        span: Span::new(
            part.words[words.start].span.start,
            part.words[words.end - 1].span.end,
        ),
        probability: rounded(
            words
                .clone()
                .map(|word| marginals.of(word, key))
                .sum::<f32>()
                / words.len() as f32,
        ),
    };
    spans.into_iter().map(argument).collect()
}

fn possible_spans(
    marginals: &Marginals,
    key: Key,
    taken: &[(Key, Range<usize>)],
) -> Vec<(Key, Range<usize>)> {
    let mut spans: Vec<(Key, Range<usize>)> = Vec::new();
    let is_free = |word: &usize| taken.iter().all(|(_, span)| !span.contains(word));
    for word in (0..marginals.tags.len())
        .filter(is_free)
        .filter(|&word| marginals.of(word, key) >= LEAST_PROBABILITY)
    {
        match spans.last_mut() {
            Some((_, span)) if span.end == word => span.end += 1,
            _ => spans.push((key, word..word + 1)),
        }
    }
    spans
}

/// To a percent, so that the last bits of a processor's arithmetic seldom show in a build.
fn rounded(probability: f32) -> f32 {
    (probability * 100.0).round() / 100.0
}

/// The frames of each unit. `read` answers for windows, so that the caller can cache them.
pub fn read_document(
    document: &Document,
    read: impl FnOnce(&[Window]) -> Result<Vec<WindowFrames>>,
) -> Result<Vec<Vec<Frame>>> {
    let windows = windows(document);
    let mut frames = vec![Vec::new(); document.units.len()];
    for (window, found) in windows.iter().zip(read(&windows)?) {
        for (part, own) in window.parts.iter().zip(window.in_units(found)) {
            frames[part.unit].extend(own);
        }
    }
    Ok(frames)
}
