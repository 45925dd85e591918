//! `ordain train classifier`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use candle_core::{Device, Tensor};

use super::adapted::AdaptedEncoder;
use super::epochs::{self, Run, Task, calibrate, cross_entropy};
use super::parameters::Parameters;
use crate::classify::Example;
use crate::classify::network::{About, Head, Input, Scorer};
use crate::error::{Error, Result};
use crate::neural::{Hub, Init, Precision, Pretrained, Weights, WordPieces};

const RANK: usize = 16;

/// With `layers`, only that many of the checkpoint's are kept.
pub fn train_classifier(
    hub: &Hub,
    base: &str,
    layers: Option<u8>,
    examples: &[Example],
    run: &Run,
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
    let About { base, heads } = match run.started_from::<About>()? {
        Some(about)
            if heads.iter().all(|new| {
                about.heads.iter().any(|old| {
                    old.column == new.column
                        && new.labels.iter().all(|label| old.labels.contains(label))
                })
            }) =>
        {
            about
        }
        Some(_) => {
            return Err(Error::input(
                "training data",
                "it has a column or a label that the --start model lacks",
            ));
        }
        None => About {
            base: base.into(),
            heads,
        },
    };
    let [train, dev] = Example::split(examples)?;
    let pretrained = Pretrained::load(hub, &base)?.with_first(layers);
    let splitter = WordPieces::load(hub, &base)?;

    let targets = |example: &Example| {
        heads
            .iter()
            .map(|head| {
                head.labels
                    .binary_search(example.labels.get(&head.column)?)
                    .ok()
            })
            .collect()
    };
    let [train, dev] = [train, dev].map(|part| {
        part.into_iter()
            .map(|example| (Input::new(&example.context, &splitter), targets(example)))
            .collect()
    });
    let mut parameters = Parameters::new(run.schedule.seed);
    let encoder = AdaptedEncoder::new(&pretrained, RANK, Precision::Float, &mut parameters)?;
    let head = |head: &Head| {
        parameters.create(
            &format!("head.{}", head.column),
            &[pretrained.shape.width + 1, head.labels.len()],
            Init::FanIn,
        )
    };
    let weights = heads.iter().map(head).collect::<Result<_>>()?;
    epochs::train(
        &Classifying {
            pretrained,
            encoder,
            weights,
            heads: Mutex::new(heads),
            train,
            dev,
        },
        &parameters,
        run,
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
    type About = About;

    fn about(&self) -> About {
        About {
            base: self.pretrained.name.clone(),
            heads: self
                .heads
                .lock()
                .map(|heads| heads.clone())
                .unwrap_or_default(),
        }
    }

    fn lengths(&self) -> Vec<usize> {
        self.train
            .iter()
            .map(|(input, _)| input.pieces.len())
            .collect()
    }

    fn loss(&self, examples: &[usize], noise: &mut fastrand::Rng) -> Result<Tensor> {
        let batch: Vec<_> = examples.iter().map(|&index| &self.train[index]).collect();
        let rows = self.encoder.forward(
            &batch
                .iter()
                .map(|(input, _)| &input.pieces[..])
                .collect::<Vec<_>>(),
            Some(noise),
        )?;
        let (count, mut start) = (rows.dim(0)?, 0);
        let mut shares = vec![0.0; batch.len() * count];
        for (row, (input, _)) in shares.chunks_mut(count).zip(&batch) {
            row[start..]
                .iter_mut()
                .zip(input.pooling())
                .for_each(|(place, share)| *place = share);
            start += input.pieces.len();
        }
        let pooled = Tensor::from_vec(shares, (batch.len(), count), &Device::Cpu)?.matmul(&rows)?;
        let pooled = Tensor::cat(
            &[
                &pooled,
                &Tensor::full(1f32, (batch.len(), 1), &Device::Cpu)?,
            ],
            1,
        )?;
        let head_loss = |(head, weights): (usize, &Tensor)| {
            let labelled = batch
                .iter()
                .filter(|(_, targets)| targets[head].is_some())
                .count();
            Ok((cross_entropy(
                &pooled.matmul(weights)?,
                batch.iter().map(|(_, targets)| targets[head]),
            )? * (labelled as f64 / batch.len() as f64))?)
        };
        Ok(Tensor::stack(
            &self
                .weights
                .iter()
                .enumerate()
                .map(head_loss)
                .collect::<Result<Vec<_>>>()?,
            0,
        )?
        .sum_all()?)
    }

    fn validate(&self, weights: &Weights) -> Result<(f64, String)> {
        let mut heads = self.about().heads;
        let scores = Scorer::new(&self.pretrained, weights, &heads, Precision::Int8)?
            .scores(&self.dev.iter().map(|(input, _)| input).collect::<Vec<_>>());
        let (mut total, mut lines) = (0.0, Vec::new());
        for (index, head) in heads.iter_mut().enumerate() {
            let pairs: Vec<(&Vec<f32>, usize)> = scores
                .iter()
                .zip(&self.dev)
                .filter_map(|(scores, (_, targets))| Some((&scores[index], targets[index]?)))
                .collect();
            let (temperature, accuracy) = calibrate(&pairs);
            head.temperature = if pairs.is_empty() {
                head.temperature
            } else {
                temperature
            };
            total += accuracy;
            lines.push(format!("{} {accuracy:.1}% of {}", head.column, pairs.len()));
        }
        self.heads
            .lock()
            .into_iter()
            .for_each(|mut kept| kept.clone_from(&heads));
        Ok((total, lines.join(", ")))
    }
}
