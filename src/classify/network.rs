//! A text classifier with one head for each label column.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::examples::Context;
use crate::error::Result;
use crate::neural::{Encoder, Precision, Pretrained, Weights, WordPieces, softmax};
use crate::syntax::tokenise;

/// The pieces kept of a heading, of each end of the lead-ins, and of a text's start.
const MOST_PIECES: [usize; 3] = [12, 14, 72];

/// How likely a statement is to be of another type than the one before it.
const TYPE_CHANGES: f32 = 0.02;

/// What a model's file says about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct About {
    /// The folder or hub name of the checkpoint that it adapts.
    pub base: String,
    pub heads: Vec<Head>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    pub column: String,
    pub labels: Vec<String>,
    /// Scores are divided by this, so that a probability of 0.9 is right nine times in ten on held-out documents.
    pub temperature: f32,
}

pub struct Input {
    pub pieces: Vec<u32>,
    /// Where the text's own pieces start.
    own: usize,
}

impl Input {
    pub fn new(context: &Context, splitter: &WordPieces) -> Self {
        let split = |text: &str| {
            tokenise(text)
                .iter()
                .flat_map(|token| splitter.of_word(&token.form))
                .collect::<Vec<u32>>()
        };
        let [heading, lead_in, text] =
            [&context.heading, &context.lead_in, &context.text].map(|text| split(text));
        let mut pieces = vec![splitter.start];
        pieces.extend(heading.iter().take(MOST_PIECES[0]).chain([&splitter.end]));
        let (first, rest) = lead_in.split_at(lead_in.len().min(MOST_PIECES[1]));
        pieces.extend(
            first
                .iter()
                .chain(&rest[rest.len().saturating_sub(MOST_PIECES[1])..])
                .chain([&splitter.end]),
        );
        let own = pieces.len();
        pieces.extend(text.iter().take(MOST_PIECES[2]).chain([&splitter.end]));
        Self { pieces, own }
    }

    /// Each piece's share in the sentence's vector: half for the start mark, half for its own words.
    pub fn pooling(&self) -> impl Iterator<Item = f32> {
        let (own, length) = (self.own, self.pieces.len());
        (0..length).map(move |at| {
            if at == 0 {
                0.5
            } else if at >= own {
                0.5 / (length - own) as f32
            } else {
                0.0
            }
        })
    }
}

/// The probability of each label, by column.
pub type Prediction = BTreeMap<String, Vec<(String, f32)>>;

pub struct Scorer {
    encoder: Encoder,
    /// For each head, a row for each label: its weights, then its bias.
    weights: Vec<Vec<Vec<f32>>>,
}

impl Scorer {
    pub fn new(
        pretrained: &Pretrained,
        weights: &Weights,
        heads: &[Head],
        precision: Precision,
    ) -> Result<Self> {
        let rows = |head: &Head| {
            Ok(weights
                .get(&format!("head.{}", head.column))?
                .t()?
                .to_vec2()?)
        };
        Ok(Self {
            encoder: Encoder::new(pretrained, Some(weights), precision)?,
            weights: heads.iter().map(rows).collect::<Result<_>>()?,
        })
    }

    /// By input, head and label.
    pub fn scores(&self, inputs: &[&Input]) -> Vec<Vec<Vec<f32>>> {
        let (pieces, width): (Vec<&[u32]>, usize) = (
            inputs.iter().map(|input| &input.pieces[..]).collect(),
            self.encoder.width(),
        );
        self.encoder.map(&pieces, |index, rows| {
            let mut pooled = vec![0.0; width];
            for (row, share) in rows.chunks(width).zip(inputs[index].pooling()) {
                pooled
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, value)| *sum += share * value);
            }
            pooled.push(1.0);
            self.weights
                .iter()
                .map(|labels| {
                    labels
                        .iter()
                        .map(|weights| weights.iter().zip(&pooled).map(|(a, b)| a * b).sum())
                        .collect()
                })
                .collect()
        })
    }
}

pub struct TextClassifier {
    splitter: Arc<WordPieces>,
    scorer: Scorer,
    heads: Vec<Head>,
}

impl TextClassifier {
    /// `trained` is a file that `ordain train classifier` wrote. `base` loads the checkpoint that it names.
    pub fn load(
        name: &str,
        trained: &[u8],
        precision: Precision,
        base: impl FnOnce(&str) -> Result<(Arc<Pretrained>, Arc<WordPieces>)>,
    ) -> Result<Self> {
        let (
            weights,
            About {
                base: checkpoint,
                heads,
            },
        ) = Weights::from_bytes(name, trained)?;
        let (pretrained, splitter) = base(&checkpoint)?;
        Ok(Self {
            splitter,
            scorer: Scorer::new(&pretrained, &weights, &heads, precision)?,
            heads,
        })
    }

    pub fn predicts(&self, column: &str) -> bool {
        self.heads.iter().any(|head| head.column == column)
    }

    pub fn predict(&self, contexts: &[Context]) -> Vec<Prediction> {
        let inputs: Vec<Input> = contexts
            .par_iter()
            .map(|context| Input::new(context, &self.splitter))
            .collect();
        let named = |(head, scores): (&Head, Vec<f32>)| {
            (
                head.column.clone(),
                head.labels
                    .iter()
                    .cloned()
                    .zip(softmax(&scores, head.temperature))
                    .collect(),
            )
        };
        self.scorer
            .scores(&inputs.iter().collect::<Vec<_>>())
            .into_iter()
            .map(|scores| self.heads.iter().zip(scores).map(named).collect())
            .collect()
    }
}

/// A column's likeliest label, with its probability.
pub fn likeliest<'a>(prediction: &'a Prediction, column: &str) -> Option<&'a (String, f32)> {
    prediction
        .get(column)?
        .iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

/// A document's types come in long runs, so each statement's neighbours weigh in: the forward-backward algorithm.
pub fn smooth_types(in_order: &mut [Prediction]) {
    let mut types: Vec<&mut Vec<(String, f32)>> = in_order
        .iter_mut()
        .filter_map(|each| each.get_mut("type"))
        .collect();
    // Neighbours' mistakes are not independent, so none of them may be very sure.
    let own: Vec<Vec<f32>> = types
        .iter()
        .map(|labels| {
            labels
                .iter()
                .map(|(_, share)| (share + 0.02).sqrt())
                .collect()
        })
        .collect();
    let pass = |belief: &mut Vec<f32>, own: &Vec<f32>| {
        let before = if belief.is_empty() {
            vec![1.0; own.len()]
        } else {
            belief.clone()
        };
        let total: f32 = before.iter().zip(own).map(|(a, b)| a * b).sum();
        *belief = before
            .iter()
            .zip(own)
            .map(|(a, b)| a * b / total + TYPE_CHANGES)
            .collect();
        Some(before)
    };
    let forward: Vec<Vec<f32>> = own.iter().scan(Vec::new(), pass).collect();
    let backward: Vec<Vec<f32>> = own.iter().rev().scan(Vec::new(), pass).collect();
    for (((labels, own), forward), backward) in types
        .iter_mut()
        .zip(&own)
        .zip(forward)
        .zip(backward.into_iter().rev())
    {
        let joint: Vec<f32> = (0..own.len())
            .map(|label| own[label] * forward[label] * backward[label])
            .collect();
        labels
            .iter_mut()
            .zip(&joint)
            .for_each(|((_, share), own)| *share = own / joint.iter().sum::<f32>());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_type_follows_its_neighbours_and_a_run_stands() {
        let prediction = |first: f32| {
            Prediction::from([(
                "type".into(),
                vec![("a".into(), first), ("b".into(), 1.0 - first)],
            )])
        };
        let mut all = [0.9, 0.9, 0.9, 0.3, 0.9, 0.9, 0.9, 0.02, 0.02, 0.02, 0.02].map(prediction);
        smooth_types(&mut all);
        assert_eq!(
            all.iter()
                .map(|each| likeliest(each, "type").unwrap().0.as_str())
                .collect::<String>(),
            "aaaaaaabbbb"
        );
    }
}
