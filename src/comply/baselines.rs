//! Two small networks over GloVe vectors, from the paper on compliance checking by inference, as baselines.

use std::collections::HashMap;

use candle_core::{D, Device, Tensor, Var};
use candle_nn::ops::softmax;
use serde::{Deserialize, Serialize};

use super::{Inference, Pair, Probabilities};
use crate::classify::Example;
use crate::error::{Error, Result};
use crate::neural::{self, Init, Parameters, Run, Task, Weights, calibrate, cross_entropy};

/// The words kept of a sentence in training. Inference keeps them all.
const MOST_WORDS: usize = 40;
const DENSE_WIDTHS: [usize; 3] = [900, 600, 300];
const LSTM_WIDTH: usize = 150;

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
struct About {
    design: Design,
    /// The vectors' words. The first stands for any other.
    words: Vec<String>,
}

pub struct Baseline {
    about: About,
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

    fn new(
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

    fn words(&self, text: &str) -> Vec<u32> {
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

    fn scores(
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

    fn score_all(&self, pairs: &[&[Vec<u32>; 2]]) -> Result<Vec<Vec<f32>>> {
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

/// `glove` is a file's name and text: on each line a word and its numbers.
pub fn train_baseline(
    design: Design,
    (name, glove): (&str, &str),
    examples: &[Example],
    run: &Run,
) -> Result<()> {
    let width = glove
        .lines()
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .skip(1)
        .count();
    let (mut words, mut values) = (vec![String::new()], vec![0f32; width]);
    for (line, number) in glove
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty())
    {
        let mut cells = line.split_ascii_whitespace();
        words.extend(cells.next().map(str::to_owned));
        values.extend(cells.map_while(|cell| cell.parse::<f32>().ok()));
        if width == 0 || values.len() != words.len() * width {
            return Err(Error::input(
                format!("{name}:{number}"),
                "a GloVe line is a word and as many numbers as the first has",
            ));
        }
    }
    let mut parameters = Parameters::new(run.schedule.seed);
    let vectors = parameters.adopt(
        "vectors",
        &Tensor::from_vec(values, (words.len(), width), &Device::Cpu)?,
    )?;
    let network = Baseline::new(About { design, words }, vectors, |name, dims, init| {
        parameters.create(name, dims, init)
    })?;
    let numbered = |example: &Example| {
        let ((premise, hypothesis), label) = super::labelled(example)?;
        Ok((
            [premise, hypothesis]
                .map(|text| network.words(text).into_iter().take(MOST_WORDS).collect()),
            label,
        ))
    };
    let [train, dev] = Example::split(examples)?
        .map(|part| part.into_iter().map(numbered).collect::<Result<Vec<_>>>());
    neural::train(
        &Learning {
            train: train?,
            dev: dev?,
            network,
        },
        &parameters,
        run,
    )
}

struct Learning {
    network: Baseline,
    train: Vec<([Vec<u32>; 2], usize)>,
    dev: Vec<([Vec<u32>; 2], usize)>,
}

impl Task for Learning {
    type About = About;

    fn about(&self) -> About {
        self.network.about.clone()
    }

    fn lengths(&self) -> Vec<usize> {
        self.train
            .iter()
            .map(|([premise, hypothesis], _)| premise.len() + hypothesis.len())
            .collect()
    }

    fn loss(&self, examples: &[usize], noise: &mut fastrand::Rng) -> Result<Tensor> {
        let scores = self.network.scores(
            &examples
                .iter()
                .map(|&index| &self.train[index].0)
                .collect::<Vec<_>>(),
            Some(noise),
        )?;
        cross_entropy(
            &scores,
            examples.iter().map(|&index| Some(self.train[index].1)),
        )
    }

    fn validate(&self, _: &Weights) -> Result<(f64, String)> {
        let scores = self
            .network
            .score_all(&self.dev.iter().map(|(pair, _)| pair).collect::<Vec<_>>())?;
        let (_, accuracy) = calibrate(
            &scores
                .iter()
                .zip(self.dev.iter().map(|(_, label)| *label))
                .collect::<Vec<_>>(),
        );
        Ok((
            accuracy,
            format!("accuracy {accuracy:.1}% of {}", scores.len()),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_designs_learn_and_load_again() {
        let rows: String = (0..90)
            .map(|row| {
                format!(
                    "sun,{},{}\n",
                    ["sun", "tea", "rain"][row % 3],
                    crate::comply::LABELS[row % 3]
                )
            })
            .collect();
        let examples =
            crate::classify::read_examples("pairs", &format!("premise,hypothesis,label\n{rows}"))
                .unwrap();
        for design in [Design::One, Design::Two] {
            let folder = tempfile::tempdir().unwrap();
            let schedule = neural::Schedule {
                epochs: 8,
                learning_rate: 0.003,
                pieces_per_batch: 30,
                seed: 1,
            };
            let run = Run {
                schedule,
                start: None,
                out: &folder.path().join("model"),
                progress: &Default::default(),
            };
            train_baseline(
                design,
                ("glove", "sun 1 0 0\ntea 0 1 0\nrain 0 0 1\n"),
                &examples,
                &run,
            )
            .unwrap();
            let model = Baseline::load("model", &std::fs::read(run.out).unwrap())
                .unwrap()
                .unwrap();
            let answers = model
                .infer(&[("sun", "sun"), ("sun", "tea"), ("sun", "rain")])
                .unwrap();
            assert!(
                (0..3).all(|label| answers[label]
                    .iter()
                    .all(|share| *share <= answers[label][label])),
                "{design:?}: {answers:?}"
            );
        }
    }
}
