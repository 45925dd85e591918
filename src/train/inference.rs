//! `ordain train nli`: adapters for a cross-encoder.

use std::sync::Mutex;

use candle_core::{Device, Tensor};

use super::adapted::AdaptedEncoder;
use super::epochs::{self, Run, Task, calibrate, cross_entropy};
use super::parameters::Parameters;
use crate::classify::Example;
use crate::comply::cross::{About, Head, Scorer};
use crate::comply::{LABELS, Pair};
use crate::error::{Error, Result};
use crate::neural::{Hub, Precision, Pretrained, Weights, WordPieces};

const RANK: usize = 8;

/// Longer pairs are left out: they are few, and each costs as much as ten others.
const MOST_PIECES: usize = 256;

pub fn train_cross_encoder(hub: &Hub, base: &str, examples: &[Example], run: &Run) -> Result<()> {
    examples
        .iter()
        .try_for_each(|example| labelled(example).map(drop))?;
    let base = run
        .started_from::<About>()?
        .map_or(base.into(), |about| about.base);
    let (pretrained, splitter) = (Pretrained::load(hub, &base)?, WordPieces::load(hub, &base)?);
    let (mut head, mut parameters) = (Head::new(&pretrained)?, Parameters::new(run.schedule.seed));
    let sequence = |example: &Example| {
        let ((premise, hypothesis), label) = labelled(example).ok()?;
        let pieces = head.sequence(
            &splitter,
            &splitter.of_text(premise),
            &splitter.of_text(hypothesis),
        );
        (pieces.len() <= MOST_PIECES).then_some((pieces, label))
    };
    let [train, dev] =
        Example::split(examples)?.map(|part| part.into_iter().filter_map(sequence).collect());
    head.scorer = [
        parameters.adopt("scorer.weight", &head.scorer[0])?,
        parameters.adopt("scorer.bias", &head.scorer[1])?,
    ];
    let encoder = AdaptedEncoder::new(&pretrained, RANK, Precision::Int8, &mut parameters)?;
    epochs::train(
        &Inferring {
            pretrained,
            encoder,
            head,
            temperature: Mutex::new(1.0),
            train,
            dev,
        },
        &parameters,
        run,
    )
}

struct Inferring {
    pretrained: Pretrained,
    encoder: AdaptedEncoder,
    head: Head,
    /// Validation sets it.
    temperature: Mutex<f32>,
    train: Vec<(Vec<u32>, usize)>,
    dev: Vec<(Vec<u32>, usize)>,
}

impl Task for Inferring {
    type About = About;

    fn about(&self) -> About {
        About {
            base: self.pretrained.name.clone(),
            temperature: self.temperature.lock().map_or(1.0, |kept| *kept),
        }
    }

    fn lengths(&self) -> Vec<usize> {
        self.train.iter().map(|(pieces, _)| pieces.len()).collect()
    }

    fn loss(&self, examples: &[usize], noise: &mut fastrand::Rng) -> Result<Tensor> {
        let sequences: Vec<&[u32]> = examples
            .iter()
            .map(|&index| &self.train[index].0[..])
            .collect();
        let firsts = sequences.iter().scan(0, |next, pieces| {
            Some(std::mem::replace(next, *next + pieces.len() as u32))
        });
        let rows = self
            .encoder
            .forward(&sequences, Some(noise))?
            .index_select(&Tensor::from_iter(firsts, &Device::Cpu)?, 0)?;
        cross_entropy(
            &self.head.scores(&rows)?,
            examples.iter().map(|&index| Some(self.train[index].1)),
        )
    }

    fn validate(&self, weights: &Weights) -> Result<(f64, String)> {
        let sequences: Vec<&[u32]> = self.dev.iter().map(|(pieces, _)| &pieces[..]).collect();
        let scores =
            Scorer::new(&self.pretrained, Some(weights), Precision::Int8)?.scores(&sequences)?;
        let (temperature, accuracy) = calibrate(
            &scores
                .iter()
                .zip(self.dev.iter().map(|(_, label)| *label))
                .collect::<Vec<_>>(),
        );
        self.temperature
            .lock()
            .into_iter()
            .for_each(|mut kept| *kept = temperature);
        Ok((
            accuracy,
            format!("accuracy {accuracy:.1}% of {}", scores.len()),
        ))
    }
}

/// An example's pair, and its place in [`LABELS`].
pub fn labelled(example: &Example) -> Result<(Pair<'_>, usize)> {
    let label = example
        .labels
        .get("label")
        .and_then(|label| LABELS.iter().position(|known| known == label));
    let label = label
        .filter(|_| !example.context.lead_in.is_empty())
        .ok_or_else(|| {
            Error::input(
                &example.place,
                format!(
                    "a pair needs `premise`, `hypothesis` and a `label` that is one of {}",
                    LABELS.join(", ")
                ),
            )
        })?;
    Ok(((&example.context.lead_in, &example.context.text), label))
}
