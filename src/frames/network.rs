//! The reader's heads. One gives each place a force, if a frame is anchored there; the other tags the words for that frame.

use candle_core::{Device, Tensor};
use serde::{Deserialize, Serialize};

use super::frame::{Extent, Force, Key};
use super::tagging::TAGS;
use super::window::{Place, Window};
use crate::error::Result;
use crate::neural::{Dense, Init, WordPieces};

const MOST_PIECES: usize = 512;
const HIDDEN: usize = 256;
/// Distances up to this have a bucket each, and longer ones share one for each doubling.
const NEAR: usize = 8;
const DISTANCES: usize = 2 * (NEAR + 7) + 1;
/// How many parts back a word lies from its anchor.
const DEPTHS: usize = 4;
/// So few parameters would otherwise learn too slowly beside the rest.
const TRANSITION_GAIN: f64 = 4.0;

/// The columns of a place's scores: no frame and each force, each extent, each key that may be exclusive.
pub const FORCES: usize = 1 + Force::ALL.len();
pub const EXTENTS: usize = Extent::ALL.len();
pub const COLUMNS: usize = FORCES + EXTENTS + Key::EXCLUSIVE.len();

/// What a reader's file records beside its tensors.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub base: String,
    /// Makes the probabilities of forces true on held-out documents.
    pub force_temperature: f32,
}

/// A window as the encoder takes it.
pub struct Input {
    pub pieces: Vec<u32>,
    pub places: Vec<Place>,
    /// The first piece of each place.
    starts: Vec<usize>,
}

/// A word that may belong to the frame at an anchor. Both index [`Input::places`].
#[derive(Clone, Copy)]
pub struct Pair {
    pub anchor: usize,
    pub word: usize,
}

impl Input {
    pub fn new(window: &Window, splitter: &WordPieces) -> Self {
        let places = window.places();
        let split = |place: &Place| {
            let part = &window.parts[place.part];
            match place.word.map(|word| &part.words[word]) {
                Some(word) if word.attached => splitter.of_attached(&word.form),
                Some(word) => splitter.of_word(&word.form),
                None => {
                    let opening = if place.part == 0 {
                        splitter.start
                    } else {
                        splitter.end
                    };
                    let mark = part.mark.map(|mark| splitter.of_word(&mark.to_string()));
                    [vec![opening], mark.unwrap_or_default()].concat()
                }
            }
        };
        let split: Vec<Vec<u32>> = places.iter().map(split).collect();
        // Where the pieces are too many, words lose their last ones and none is left out.
        let fits = |most: &usize| {
            split.iter().map(|own| own.len().min(*most)).sum::<usize>() < MOST_PIECES
        };
        let most = (1..=WordPieces::MOST_PER_WORD)
            .rev()
            .find(fits)
            .unwrap_or(1);
        let (mut pieces, mut starts) = (Vec::new(), Vec::new());
        for own in split {
            starts.push(pieces.len());
            pieces.extend(own.into_iter().take(most));
        }
        pieces.push(splitter.end);
        Self {
            pieces,
            places,
            starts,
        }
    }

    /// One row for each place: a word's first piece, or for a whole part its opening mark plus the mean of its words.
    pub fn pool(&self, rows: &Tensor) -> Result<Tensor> {
        let count = self.pieces.len();
        let mut shares = vec![0f32; self.places.len() * count];
        for (index, row) in shares.chunks_mut(count).enumerate() {
            row[self.starts[index]] = 1.0;
            if self.places[index].word.is_none() {
                let words = self.words_of(self.places[index].part);
                words
                    .clone()
                    .for_each(|word| row[self.starts[word]] = 1.0 / words.len() as f32);
            }
        }
        Ok(Tensor::from_vec(shares, (self.places.len(), count), &Device::Cpu)?.matmul(rows)?)
    }

    /// The places of a part's words.
    pub fn words_of(&self, part: usize) -> std::ops::Range<usize> {
        self.places.partition_point(|place| place.part < part) + 1
            ..self.places.partition_point(|place| place.part <= part)
    }

    /// For each anchor, the words of each part within its reach, in order.
    pub fn pairs(&self, window: &Window, anchors: &[usize]) -> Vec<Vec<Pair>> {
        let own = |&anchor: &usize| {
            let reach = window.parts[self.places[anchor].part].reach.iter();
            reach.map(move |&part| {
                self.words_of(part)
                    .map(|word| Pair { anchor, word })
                    .collect()
            })
        };
        anchors.iter().flat_map(own).collect()
    }
}

pub struct Heads {
    place: [Dense; 2],
    anchor: Dense,
    word: Dense,
    position: Tensor,
    neighbours: Dense,
    tags: Dense,
    transitions: Tensor,
}

impl Heads {
    /// `tensor` creates a variable for training, or finds a trained one.
    pub fn new(
        width: usize,
        mut tensor: impl FnMut(&str, &[usize], Init) -> Result<Tensor>,
    ) -> Result<Self> {
        let position = tensor("head.position", &[DISTANCES * DEPTHS, HIDDEN], Init::Zeros)?;
        let transitions = tensor("head.transitions", &[TAGS, TAGS], Init::Zeros)?;
        let mut dense = |name: &str, inputs: usize, outputs: usize| {
            Dense::new(
                tensor(
                    &format!("head.{name}.weight"),
                    &[inputs, outputs],
                    Init::FanIn,
                )?,
                tensor(&format!("head.{name}.bias"), &[outputs], Init::Zeros)?,
            )
        };
        Ok(Self {
            place: [
                dense("place", width, HIDDEN)?,
                dense("force", HIDDEN, COLUMNS)?,
            ],
            anchor: dense("anchor", width, 2 * HIDDEN)?,
            word: dense("word", width, 2 * HIDDEN)?,
            neighbours: dense("neighbours", 3 * HIDDEN, HIDDEN)?,
            tags: dense("tags", HIDDEN, TAGS)?,
            position,
            transitions,
        })
    }

    /// A row of [`COLUMNS`] for each place.
    pub fn place_scores(&self, states: &Tensor) -> Result<Tensor> {
        self.place[1].apply(&self.place[0].apply(states)?.relu()?)
    }

    pub fn transitions(&self) -> Result<Tensor> {
        Ok((self.transitions.flatten_all()? * TRANSITION_GAIN)?)
    }

    /// A row of [`TAGS`] for each pair of each chain.
    pub fn tag_scores(
        &self,
        input: &Input,
        states: &Tensor,
        chains: &[Vec<Pair>],
    ) -> Result<Tensor> {
        let rows = |table: &Tensor, index: &dyn Fn(&Pair) -> usize| {
            let indices = chains.iter().flatten().map(|pair| index(pair) as u32);
            table.index_select(&Tensor::from_iter(indices, &Device::Cpu)?, 0)
        };
        let anchors = rows(&self.anchor.apply(states)?, &|pair| pair.anchor)?.chunk(2, 1)?;
        let words = rows(&self.word.apply(states)?, &|pair| pair.word)?.chunk(2, 1)?;
        let position = rows(&self.position, &|pair| position(input, *pair))?;
        let hidden =
            (((&anchors[0] + &words[0])? + (&anchors[1] * &words[1])?)? + position)?.relu()?;

        let (mut beside, mut first) = (Vec::new(), 0);
        for chain in chains {
            let last = first + chain.len() as u32 - 1;
            beside.extend(
                (first..=last)
                    .flat_map(|row| [row.saturating_sub(1).max(first), row, last.min(row + 1)]),
            );
            first = last + 1;
        }
        let beside = hidden
            .index_select(&Tensor::new(beside, &Device::Cpu)?, 0)?
            .reshape(((), 3 * HIDDEN))?;
        self.tags
            .apply(&(self.neighbours.apply(&beside)?.relu()? + hidden)?)
    }
}

fn position(input: &Input, Pair { anchor, word }: Pair) -> usize {
    let gap = anchor.abs_diff(word);
    let bucket = if gap <= NEAR {
        gap
    } else {
        NEAR + 1 + (gap / NEAR).ilog2() as usize
    };
    let distance = if word < anchor {
        DISTANCES / 2 - bucket
    } else {
        DISTANCES / 2 + bucket
    };
    let depth = input.places[anchor].part - input.places[word].part;
    depth.min(DEPTHS - 1) * DISTANCES + distance
}
