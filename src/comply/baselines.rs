//! Two small networks over GloVe vectors, from the paper on compliance checking by inference, as baselines.

use std::collections::HashMap;

use candle_core::{D, Device, Tensor, Var};
use candle_nn::ops::softmax;
use serde::{Deserialize, Serialize};

use super::{Inference, Pair, Probabilities};
use crate::error::Result;
use crate::neural::{self, Init, Weights};

const DENSE_WIDTHS: [usize; 3] = [900, 600, 300];
const LSTM_WIDTH: usize = 150;

/// One of the two small baseline networks for inference.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Design {
    /// Trainable vectors, a translate layer and three ReLU layers
    #[cfg_attr(feature = "cli", value(name = "I", alias = "1"))]
    One,
    /// Fixed vectors, intra- and inter-attention, a BiLSTM and three ReLU layers
    #[cfg_attr(feature = "cli", value(name = "II", alias = "2"))]
    Two,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub design: Design,
    /// The vectors' words. The first stands for any other.
    pub words: Vec<String>,
}

pub struct Baseline {
    pub about: About,
    numbers: HashMap<String, u32>,
    tensors: HashMap<String, Tensor>,
}

/// Sentences padded to one length: their rows, and 1 where a row is a word's.
struct Batch(Tensor, Tensor);

impl Baseline {
    /// `None` if the file holds another kind of model.
    pub fn load(name: &str, trained: &[u8]) -> Option<Result<Self>> {
        let (weights, about) = Weights::from_bytes(name, trained).ok()?;
        Some(weights.get("vectors").and_then(|vectors| {
            Self::new(about, vectors, |name, dims, _| {
                Ok(weights.get(name)?.reshape(dims)?)
            })
        }))
    }

    pub fn new(
        about: About,
        vectors: Tensor,
        mut tensor: impl FnMut(&str, &[usize], Init) -> Result<Tensor>,
    ) -> Result<Self> {
        let width = vectors.dim(1)?;
        let (mut layers, encoded) = match about.design {
            Design::One => (vec![("translate", width, 900)], 900),
            Design::Two => {
                let lstm = ["forward", "backward"].map(|name| (name, 600, 4 * LSTM_WIDTH));
                let state = ["forward-state", "backward-state"]
                    .map(|name| (name, LSTM_WIDTH, 4 * LSTM_WIDTH));
                (
                    [[("intra", width, 300), ("inter", 600, 300)], lstm, state].concat(),
                    2 * LSTM_WIDTH,
                )
            }
        };
        let [first, second, third] = DENSE_WIDTHS;
        layers.extend([
            ("dense0", 2 * encoded, first),
            ("dense1", first, second),
            ("dense2", second, third),
            ("scores", third, 3),
        ]);
        let mut tensors = HashMap::from([("vectors".to_owned(), vectors)]);
        for (layer, inputs, outputs) in layers {
            tensors.insert(
                layer.into(),
                tensor(layer, &[inputs, outputs], Init::FanIn)?,
            );
            for part in ["bias", "mean", "variance"].map(|part| format!("{layer}.{part}")) {
                tensors.insert(part.clone(), tensor(&part, &[outputs], Init::Zeros)?);
            }
        }
        Ok(Self {
            numbers: about.words.iter().cloned().zip(0..).collect(),
            about,
            tensors,
        })
    }

    fn apply(&self, layer: &str, input: &Tensor) -> Result<Tensor> {
        let output = input
            .flatten_to(D::Minus2)?
            .matmul(&self.tensors[layer])?
            .broadcast_add(&self.tensors[&format!("{layer}.bias")])?;
        Ok(output.reshape([&input.dims()[..input.rank() - 1], &[output.dim(1)?]].concat())?)
    }

    pub fn words(&self, text: &str) -> Vec<u32> {
        let known = crate::lexicon::words(text)
            .into_iter()
            .map(|word| self.numbers.get(&word).copied().unwrap_or(0));
        Some(known.collect::<Vec<_>>())
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| vec![0])
    }

    fn batch(&self, sentences: &[&[u32]]) -> Result<Batch> {
        let length = sentences.iter().map(|words| words.len()).max().unwrap_or(1);
        let places = || {
            sentences
                .iter()
                .flat_map(|words| (0..length).map(|at| words.get(at)))
        };
        let vectors = if self.about.design == Design::One {
            self.tensors["vectors"].clone()
        } else {
            self.tensors["vectors"].detach()
        };
        let rows = vectors.index_select(
            &Tensor::from_iter(
                places().map(|word| word.copied().unwrap_or(0)),
                &Device::Cpu,
            )?,
            0,
        )?;
        let mask = Tensor::from_iter(
            places().map(|word| f32::from(u8::from(word.is_some()))),
            &Device::Cpu,
        )?;
        Ok(Batch(
            rows.reshape((sentences.len(), length, ()))?,
            mask.reshape((sentences.len(), length, 1))?,
        ))
    }

    /// Each row beside what it attends to in `other`.
    fn attend(own: &Tensor, Batch(other, mask): &Batch) -> Result<Tensor> {
        let scores = (own.matmul(&other.t()?)? / (own.dim(2)? as f64).sqrt())?
            .broadcast_add(&((mask.t()? - 1.0)? * 1e4)?)?;
        Ok(Tensor::cat(
            &[own, &softmax(&scores, 2)?.matmul(other)?],
            2,
        )?)
    }

    /// The mean of one direction's states.
    fn lstm(&self, direction: &str, Batch(rows, mask): &Batch) -> Result<Tensor> {
        let (count, length, _) = rows.dims3()?;
        let zeros = Tensor::zeros((count, LSTM_WIDTH), rows.dtype(), &Device::Cpu)?;
        let (mut state, mut cell, mut sum) = (zeros.clone(), zeros.clone(), zeros);
        let sigmoid = |input: &Tensor| ((input * 0.5)?.tanh()? + 1.0)? * 0.5;
        for at in (0..length).map(|step| {
            if direction == "forward" {
                step
            } else {
                length - 1 - step
            }
        }) {
            let step = |all: &Tensor| all.narrow(1, at, 1)?.squeeze(1)?.contiguous();
            let gates = (self.apply(direction, &step(rows)?)?
                + self.apply(&format!("{direction}-state"), &state)?)?
            .chunk(4, 1)?;
            cell = ((sigmoid(&gates[0])? * cell)? + (sigmoid(&gates[1])? * gates[2].tanh()?)?)?
                .broadcast_mul(&step(mask)?)?;
            state = (sigmoid(&gates[3])? * cell.tanh()?)?;
            sum = (sum + &state)?;
        }
        Ok(sum.broadcast_div(&mask.sum(1)?)?)
    }

    /// Batch normalisation. Training keeps running figures for inference to use.
    fn normalise(&self, layer: &str, input: &Tensor, training: bool) -> Result<Tensor> {
        let [mut mean, mut variance] =
            ["mean", "variance"].map(|part| self.tensors[&format!("{layer}.{part}")].clone());
        if training {
            let own_mean = input.mean(0)?;
            let own_variance = input.broadcast_sub(&own_mean)?.sqr()?.mean(0)?;
            for (running, own) in [(&mean, &own_mean), (&variance, &own_variance)] {
                Var::from_tensor(running)?
                    .set(&((running.detach() * 0.9)? + (own.detach() * 0.1)?)?)?;
            }
            (mean, variance) = (own_mean, own_variance);
        }
        Ok(input
            .broadcast_sub(&mean)?
            .broadcast_div(&(variance + 1e-3)?.sqrt()?)?)
    }

    pub fn scores(
        &self,
        pairs: &[&[Vec<u32>; 2]],
        mut noise: Option<&mut fastrand::Rng>,
    ) -> Result<Tensor> {
        let sides = [0, 1]
            .map(|side| self.batch(&pairs.iter().map(|pair| &pair[side][..]).collect::<Vec<_>>()));
        let sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
        let encoded: Result<Vec<Tensor>> = if self.about.design == Design::One {
            sides
                .iter()
                .map(|Batch(rows, mask)| {
                    Ok(self
                        .apply("translate", rows)?
                        .relu()?
                        .broadcast_mul(mask)?
                        .sum(1)?)
                })
                .collect()
        } else {
            let within = |Batch(rows, mask): &Batch| {
                let translated = Batch(self.apply("intra", rows)?.relu()?, mask.clone());
                Ok(Batch(
                    self.apply("inter", &Self::attend(&translated.0, &translated)?)?
                        .relu()?,
                    mask.clone(),
                ))
            };
            let sides = sides.iter().map(within).collect::<Result<Vec<_>>>()?;
            let across = |side: usize| {
                let aligned = Batch(
                    Self::attend(&sides[side].0, &sides[1 - side])?,
                    sides[side].1.clone(),
                );
                Ok(Tensor::cat(
                    &[
                        self.lstm("forward", &aligned)?,
                        self.lstm("backward", &aligned)?,
                    ],
                    1,
                )?)
            };
            (0..2).map(across).collect()
        };
        let (mut state, dropped) = (
            Tensor::cat(&encoded?, 1)?,
            if self.about.design == Design::One {
                0.5
            } else {
                0.2
            },
        );
        for layer in ["dense0", "dense1", "dense2"] {
            state = self.normalise(layer, &self.apply(layer, &state)?.relu()?, noise.is_some())?;
            if let Some(noise) = &mut noise {
                let kept = (0..state.elem_count()).map(|_| {
                    if noise.f32() < dropped {
                        0.0
                    } else {
                        1.0 / (1.0 - dropped)
                    }
                });
                state =
                    (&state * Tensor::from_iter(kept, &Device::Cpu)?.reshape(state.shape())?)?;
            }
        }
        self.apply("scores", &state)
    }

    pub fn score_all(&self, pairs: &[&[Vec<u32>; 2]]) -> Result<Vec<Vec<f32>>> {
        Ok(pairs
            .chunks(32)
            .map(|some| Ok(self.scores(some, None)?.to_vec2()?))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}

impl Inference for Baseline {
    fn infer(&self, pairs: &[Pair]) -> Result<Vec<Probabilities>> {
        let words: Vec<_> = pairs
            .iter()
            .map(|(premise, hypothesis)| [self.words(premise), self.words(hypothesis)])
            .collect();
        let shares = self
            .score_all(&words.iter().collect::<Vec<_>>())?
            .into_iter()
            .map(|scores| neural::softmax(&scores, 1.0));
        Ok(shares
            .map(|shares| [shares[0], shares[1], shares[2]])
            .collect())
    }
}
