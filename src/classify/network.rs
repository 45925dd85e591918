//! A text classifier with one head for each label column, and its training.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Mutex;

use candle_core::{Device, Tensor};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::examples::{Context, Example};
use crate::error::{Error, Result};
use crate::neural::{
    self, AdaptedEncoder, Encoder, Hub, Init, MINILM, Parameters, Precision, Pretrained, Schedule, Task, Weights,
    WordPieces, cross_entropy,
};
use crate::progress::Progress;
use crate::syntax::tokenise;

const RANK: usize = 16;
/// The pieces kept of a heading, of a lead-in's end and of a text's start.
const MOST_PIECES: [usize; 3] = [12, 24, 96];
/// One document in this many is kept for validation.
const HELD_OUT: u8 = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Head {
    column: String,
    labels: Vec<String>,
    /// Scores are divided by this, so that a probability of 0.9 is right nine times in ten on held-out documents.
    temperature: f32,
}

struct Input {
    pieces: Vec<u32>,
    /// Where the text's own pieces start.
    own: usize,
}

impl Input {
    fn new(context: &Context, splitter: &WordPieces) -> Self {
        let split =
            |text: &str| tokenise(text).iter().flat_map(|token| splitter.of_word(&token.form)).collect::<Vec<u32>>();
        let [heading, lead_in, text] = [&context.heading, &context.lead_in, &context.text].map(|text| split(text));
        let mut pieces = vec![splitter.start];
        pieces.extend(heading.iter().take(MOST_PIECES[0]).chain([&splitter.end]));
        pieces.extend(lead_in[lead_in.len().saturating_sub(MOST_PIECES[1])..].iter().chain([&splitter.end]));
        let own = pieces.len();
        pieces.extend(text.iter().take(MOST_PIECES[2]).chain([&splitter.end]));
        Self { pieces, own }
    }

    /// Each piece's share in the sentence's vector: half for the start mark, half for its own words.
    fn pooling(&self) -> impl Iterator<Item = f32> {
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

struct Scorer {
    encoder: Encoder,
    /// For each head, a row for each label: its weights, then its bias.
    weights: Vec<Vec<Vec<f32>>>,
}

impl Scorer {
    fn new(pretrained: &Pretrained, weights: &Weights, heads: &[Head], precision: Precision) -> Result<Self> {
        let rows = |head: &Head| Ok(weights.get(&format!("head.{}", head.column))?.t()?.to_vec2()?);
        Ok(Self {
            encoder: Encoder::new(pretrained, Some(weights), precision)?,
            weights: heads.iter().map(rows).collect::<Result<_>>()?,
        })
    }

    /// By input, head and label.
    fn scores(&self, inputs: &[&Input]) -> Vec<Vec<Vec<f32>>> {
        let (pieces, width): (Vec<&[u32]>, usize) =
            (inputs.iter().map(|input| &input.pieces[..]).collect(), self.encoder.width());
        self.encoder.map(&pieces, |index, rows| {
            let mut pooled = vec![0.0; width];
            for (row, share) in rows.chunks(width).zip(inputs[index].pooling()) {
                pooled.iter_mut().zip(row).for_each(|(sum, value)| *sum += share * value);
            }
            pooled.push(1.0);
            self.weights
                .iter()
                .map(|labels| {
                    labels.iter().map(|weights| weights.iter().zip(&pooled).map(|(a, b)| a * b).sum()).collect()
                })
                .collect()
        })
    }
}

fn softmax(scores: &[f32], temperature: f32) -> Vec<f32> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<f32> = scores.iter().map(|score| ((score - highest) / temperature).exp()).collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f32>()).collect()
}

pub struct TextClassifier {
    splitter: WordPieces,
    scorer: Scorer,
    heads: Vec<Head>,
}

impl TextClassifier {
    /// `trained` is a file that `ordain train classifier` wrote.
    pub fn load(hub: &Hub, pretrained: &Pretrained, name: &str, trained: &[u8], precision: Precision) -> Result<Self> {
        let (weights, heads): (_, Vec<Head>) = Weights::from_bytes(name, trained)?;
        Ok(Self {
            splitter: WordPieces::load(hub, &MINILM)?,
            scorer: Scorer::new(pretrained, &weights, &heads, precision)?,
            heads,
        })
    }

    pub fn predict(&self, contexts: &[Context]) -> Vec<Prediction> {
        let inputs: Vec<Input> = contexts.par_iter().map(|context| Input::new(context, &self.splitter)).collect();
        let named = |(head, scores): (&Head, Vec<f32>)| {
            (head.column.clone(), head.labels.iter().cloned().zip(softmax(&scores, head.temperature)).collect())
        };
        self.scorer
            .scores(&inputs.iter().collect::<Vec<_>>())
            .into_iter()
            .map(|scores| self.heads.iter().zip(scores).map(named).collect())
            .collect()
    }
}

pub fn train_classifier(
    hub: &Hub,
    examples: &[Example],
    schedule: Schedule,
    out: &Path,
    progress: &Progress,
) -> Result<()> {
    let mut columns: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    examples
        .iter()
        .flat_map(|example| &example.labels)
        .for_each(|(column, label)| _ = columns.entry(column).or_default().insert(label));
    if let Some((column, _)) = columns.iter().find(|(_, labels)| labels.len() < 2) {
        return Err(Error::input(
            "training data",
            format!("every example has the same `{column}`; add examples of another"),
        ));
    }
    let heads: Vec<Head> = columns
        .into_iter()
        .map(|(column, labels)| Head {
            column: column.clone(),
            labels: labels.into_iter().cloned().collect(),
            temperature: 1.0,
        })
        .collect();
    let (splitter, pretrained) = (WordPieces::load(hub, &MINILM)?, Pretrained::load(hub, &MINILM)?);
    let is_held_out = |example: &&Example| {
        u8::from_str_radix(&crate::files::sha256(&example.document)[..2], 16).is_ok_and(|hash| hash % HELD_OUT == 0)
    };
    let (dev, train): (Vec<&Example>, Vec<&Example>) = examples.iter().partition(is_held_out);
    if dev.is_empty() || train.is_empty() {
        return Err(Error::input("training data", "there are too few documents to keep some for validation; add more"));
    }
    let targets = |example: &Example| {
        heads.iter().map(|head| head.labels.binary_search(example.labels.get(&head.column)?).ok()).collect()
    };
    let [train, dev] = [train, dev].map(|part| {
        part.into_iter().map(|example| (Input::new(&example.context, &splitter), targets(example))).collect()
    });
    let mut parameters = Parameters::new(schedule.seed);
    let encoder = AdaptedEncoder::new(&pretrained, RANK, &mut parameters)?;
    let head = |head: &Head| {
        parameters.create(
            &format!("head.{}", head.column),
            &[pretrained.shape.width + 1, head.labels.len()],
            Init::FanIn,
        )
    };
    let weights = heads.iter().map(head).collect::<Result<_>>()?;
    neural::train(
        &Classifying { pretrained, encoder, weights, heads: Mutex::new(heads), train, dev },
        &parameters,
        schedule,
        out,
        progress,
    )
}

struct Classifying {
    pretrained: Pretrained,
    encoder: AdaptedEncoder,
    weights: Vec<Tensor>,
    /// Validation sets their temperatures.
    heads: Mutex<Vec<Head>>,
    /// With each head's label, where the example has one.
    train: Vec<(Input, Vec<Option<usize>>)>,
    dev: Vec<(Input, Vec<Option<usize>>)>,
}

impl Task for Classifying {
    type About = Vec<Head>;

    fn about(&self) -> Vec<Head> {
        self.heads.lock().map(|heads| heads.clone()).unwrap_or_default()
    }

    fn lengths(&self) -> Vec<usize> {
        self.train.iter().map(|(input, _)| input.pieces.len()).collect()
    }

    fn loss(&self, examples: &[usize], noise: &mut fastrand::Rng) -> Result<Tensor> {
        let batch: Vec<_> = examples.iter().map(|&index| &self.train[index]).collect();
        let rows =
            self.encoder.forward(&batch.iter().map(|(input, _)| &input.pieces[..]).collect::<Vec<_>>(), Some(noise))?;
        let (count, mut start) = (rows.dim(0)?, 0);
        let mut shares = vec![0.0; batch.len() * count];
        for (row, (input, _)) in shares.chunks_mut(count).zip(&batch) {
            row[start..].iter_mut().zip(input.pooling()).for_each(|(place, share)| *place = share);
            start += input.pieces.len();
        }
        let pooled = Tensor::from_vec(shares, (batch.len(), count), &Device::Cpu)?.matmul(&rows)?;
        let pooled = Tensor::cat(&[&pooled, &Tensor::full(1f32, (batch.len(), 1), &Device::Cpu)?], 1)?;
        let head_loss = |(head, weights): (usize, &Tensor)| {
            let labelled = batch.iter().filter(|(_, targets)| targets[head].is_some()).count();
            Ok((cross_entropy(&pooled.matmul(weights)?, batch.iter().map(|(_, targets)| targets[head]))?
                * (labelled as f64 / batch.len() as f64))?)
        };
        Ok(Tensor::stack(&self.weights.iter().enumerate().map(head_loss).collect::<Result<Vec<_>>>()?, 0)?.sum_all()?)
    }

    fn validate(&self, weights: &Weights) -> Result<(f64, String)> {
        let mut heads = self.about();
        let scores = Scorer::new(&self.pretrained, weights, &heads, Precision::Int8)?
            .scores(&self.dev.iter().map(|(input, _)| input).collect::<Vec<_>>());
        let (mut total, mut lines) = (0.0, Vec::new());
        for (index, head) in heads.iter_mut().enumerate() {
            let pairs: Vec<(&Vec<f32>, usize)> = scores
                .iter()
                .zip(&self.dev)
                .filter_map(|(scores, (_, targets))| Some((&scores[index], targets[index]?)))
                .collect();
            let surprise = |temperature: &f32| {
                pairs.iter().map(|(scores, label)| -softmax(scores, *temperature)[*label].max(1e-9).ln()).sum::<f32>()
            };
            head.temperature = (10..40)
                .map(|tenths| tenths as f32 / 10.0)
                .min_by(|a, b| surprise(a).total_cmp(&surprise(b)))
                .unwrap_or(1.0);
            let right =
                pairs.iter().filter(|(scores, label)| scores.iter().all(|score| *score <= scores[*label])).count();
            let accuracy = 100.0 * right as f64 / pairs.len().max(1) as f64;
            total += accuracy;
            lines.push(format!("{} {accuracy:.1}% of {}", head.column, pairs.len()));
        }
        self.heads.lock().into_iter().for_each(|mut kept| kept.clone_from(&heads));
        Ok((total, lines.join(", ")))
    }
}
