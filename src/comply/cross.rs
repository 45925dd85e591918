//! Inference with a pretrained DeBERTa-v3 or RoBERTa cross-encoder.

use std::sync::Arc;

use candle_core::{Device, Tensor};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Inference, LABELS, Pair, Probabilities};
use crate::error::{Error, Result};
use crate::neural::{Encoder, Family, Precision, Pretrained, Weights, WordPieces, softmax};

/// The models' 512 positions, less the marks.
const MOST_PIECES: usize = 508;
const MOST_HYPOTHESIS_PIECES: usize = 200;

/// What a file of adapters says about itself.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    /// The folder or hub name of the checkpoint that it adapts.
    pub base: String,
    pub temperature: f32,
}

/// The two layers from the first piece's row to the labels' scores.
pub struct Head {
    family: Family,
    pooler: [Tensor; 2],
    /// Weight and bias, in the order of [`LABELS`].
    pub scorer: [Tensor; 2],
}

impl Head {
    pub fn new(pretrained: &Pretrained) -> Result<Self> {
        let unfit =
            |cause: &str| Error::model(format!("{} cannot do inference: {cause}", pretrained.name));
        let [pooler, scorer] = match pretrained.family {
            Family::Deberta => ["pooler.dense", "classifier"],
            Family::Roberta => ["classifier.dense", "classifier.out_proj"],
            Family::Bert => return Err(unfit("it is not a DeBERTa-v3 or RoBERTa cross-encoder")),
        };
        let named = pretrained.config["id2label"]
            .as_object()
            .into_iter()
            .flatten();
        let place = |label: &&str| {
            let (id, _) = named.clone().find(|(_, name)| {
                name.as_str()
                    .is_some_and(|name| name.eq_ignore_ascii_case(label))
            })?;
            id.parse::<u32>().ok()
        };
        let order: Option<Vec<u32>> = LABELS.iter().map(place).collect();
        let order = order.ok_or_else(|| {
            unfit("its config.json has no labels entailment, neutral and contradiction")
        })?;
        let tensor = |layer: &str, kind: &str| pretrained.tensor(&format!("{layer}.{kind}"));
        let in_order = |kind: &str| {
            Ok::<_, Error>(
                tensor(scorer, kind)?.index_select(&Tensor::new(&order[..], &Device::Cpu)?, 0)?,
            )
        };
        Ok(Self {
            family: pretrained.family,
            pooler: [tensor(pooler, "weight")?, tensor(pooler, "bias")?],
            scorer: [in_order("weight")?, in_order("bias")?],
        })
    }

    pub fn scores(&self, first_rows: &Tensor) -> Result<Tensor> {
        let apply = |[weight, bias]: &[Tensor; 2], input: &Tensor| {
            input.matmul(&weight.t()?)?.broadcast_add(bias)
        };
        let pooled = apply(&self.pooler, first_rows)?;
        Ok(apply(
            &self.scorer,
            &if self.family == Family::Deberta {
                pooled.gelu_erf()?
            } else {
                pooled.tanh()?
            },
        )?)
    }

    pub fn sequence(&self, splitter: &WordPieces, premise: &[u32], hypothesis: &[u32]) -> Vec<u32> {
        let between = if self.family == Family::Roberta { 2 } else { 1 };
        [
            &[splitter.start],
            premise,
            &[splitter.end; 2][..between],
            hypothesis,
            &[splitter.end],
        ]
        .concat()
    }
}

/// An encoder with its head.
pub struct Scorer(Encoder, Head);

impl Scorer {
    pub fn new(
        pretrained: &Pretrained,
        adapters: Option<&Weights>,
        precision: Precision,
    ) -> Result<Self> {
        let mut head = Head::new(pretrained)?;
        if let Some(adapters) = adapters {
            head.scorer = [adapters.get("scorer.weight")?, adapters.get("scorer.bias")?];
        }
        Ok(Self(Encoder::new(pretrained, adapters, precision)?, head))
    }

    pub fn scores(&self, sequences: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let width = self.0.width();
        let score = |_, rows: &[f32]| {
            Ok(self
                .1
                .scores(&Tensor::from_slice(
                    &rows[..width],
                    (1, width),
                    &Device::Cpu,
                )?)?
                .squeeze(0)?
                .to_vec1()?)
        };
        self.0.map(sequences, score).into_iter().collect()
    }
}

type Checkpoint = (Arc<Pretrained>, Arc<WordPieces>);

pub struct CrossEncoder {
    splitter: Arc<WordPieces>,
    scorer: Scorer,
    temperature: f32,
}

impl CrossEncoder {
    pub fn pretrained((pretrained, splitter): Checkpoint, precision: Precision) -> Result<Self> {
        Ok(Self {
            splitter,
            scorer: Scorer::new(&pretrained, None, precision)?,
            temperature: 1.0,
        })
    }

    /// `trained` is a file that `ordain train nli` wrote, and `checkpoint` finds the encoder that it names.
    pub fn adapted(
        name: &str,
        trained: &[u8],
        precision: Precision,
        checkpoint: impl FnOnce(&str) -> Result<Checkpoint>,
    ) -> Result<Self> {
        let (adapters, About { base, temperature }) = Weights::from_bytes(name, trained)?;
        let (pretrained, splitter) = checkpoint(&base)?;
        Ok(Self {
            splitter,
            scorer: Scorer::new(&pretrained, Some(&adapters), precision)?,
            temperature,
        })
    }

    /// For each window of the hypothesis, its sequence with each window of the premise.
    fn sequences(&self, (premise, hypothesis): Pair) -> Vec<Vec<Vec<u32>>> {
        let [premise, hypothesis] = [premise, hypothesis].map(|text| self.splitter.of_text(text));
        let with_premise = |part: &[u32]| {
            windows(&premise, MOST_PIECES - part.len())
                .map(|window| self.scorer.1.sequence(&self.splitter, window, part))
                .collect()
        };
        windows(
            &hypothesis,
            MOST_PIECES
                .saturating_sub(premise.len())
                .max(MOST_HYPOTHESIS_PIECES),
        )
        .map(with_premise)
        .collect()
    }
}

/// At least one, and they overlap by a quarter.
fn windows(pieces: &[u32], length: usize) -> impl Iterator<Item = &[u32]> {
    let last = pieces.len().saturating_sub(length);
    (0..last)
        .step_by(length * 3 / 4 + 1)
        .chain([last])
        .map(move |start| &pieces[start..pieces.len().min(start + length)])
}

impl Inference for CrossEncoder {
    fn infer(&self, pairs: &[Pair]) -> Result<Vec<Probabilities>> {
        let sequences: Vec<_> = pairs.par_iter().map(|&pair| self.sequences(pair)).collect();
        let all: Vec<&[u32]> = sequences
            .iter()
            .flatten()
            .flatten()
            .map(Vec::as_slice)
            .collect();
        let scores = self.scorer.scores(&all)?;
        let mut each = scores.iter().map(|scores| {
            let shares = softmax(scores, self.temperature);
            [shares[0], shares[1], shares[2]]
        });
        // The premise's most decisive window speaks for it. Every part of the hypothesis has to follow from it.
        let mut decisive = |windows: &Vec<Vec<u32>>| {
            each.by_ref()
                .take(windows.len())
                .min_by(|a, b| a[1].total_cmp(&b[1]))
        };
        let weakest =
            |a: &Probabilities, b: &Probabilities| (a[0] - a[2]).total_cmp(&(b[0] - b[2]));
        Ok(sequences
            .iter()
            .map(|parts| {
                parts
                    .iter()
                    .filter_map(&mut decisive)
                    .min_by(weakest)
                    .unwrap_or([0.0, 1.0, 0.0])
            })
            .collect())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn windows_cover_every_piece() {
        for count in 0..40 {
            let pieces: Vec<u32> = (0..count).collect();
            let windows: Vec<&[u32]> = super::windows(&pieces, 8).collect();
            assert!(!windows.is_empty() && windows.iter().all(|window| window.len() <= 8));
            assert!(
                pieces
                    .iter()
                    .all(|piece| windows.iter().any(|window| window.contains(piece)))
            );
        }
    }
}
