//! The training loop that every model shares: batches, schedule, checkpoints and keeping the best epoch.

use std::path::Path;

use candle_core::backprop::GradStore;
use candle_core::{Device, Tensor};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::parameters::Parameters;
use crate::error::{Error, Result};
use crate::files;
use crate::neural::{Weights, softmax};
use crate::progress::{Event, Progress};

const WARM_UP_STEPS: f64 = 100.0;

/// How long and how fast a model is trained.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    /// Passes over the data.
    pub epochs: usize,
    /// The rate at its peak.
    pub learning_rate: f64,
    /// Word pieces in a batch.
    pub pieces_per_batch: usize,
    /// It fixes the first weights and the order of the examples.
    pub seed: u64,
}

/// One run of `ordain train`.
pub struct Run<'a> {
    pub schedule: Schedule,
    /// A model of the same kind to go on from: its file's name and bytes.
    pub start: Option<(String, Vec<u8>)>,
    pub out: &'a Path,
    pub progress: &'a Progress,
}

impl Run<'_> {
    /// What the model that it goes on from says about itself.
    pub fn started_from<T: serde::de::DeserializeOwned>(&self) -> Result<Option<T>> {
        self.start
            .as_ref()
            .map(|(name, bytes)| Ok(Weights::from_bytes(name, bytes)?.1))
            .transpose()
    }
}

pub trait Task: Sync {
    /// What the model file records beside the tensors.
    type About: Serialize;
    /// Into how many parts a batch is split, each with its own thread. Their losses add up.
    const SHARDS: usize = 1;

    fn about(&self) -> Self::About;
    /// The length in pieces of each training example.
    fn lengths(&self) -> Vec<usize>;
    /// The chance that an epoch has this example.
    fn share(&self, _example: usize) -> f32 {
        1.0
    }
    fn loss(&self, examples: &[usize], noise: &mut fastrand::Rng) -> Result<Tensor>;
    /// A score on held-out data, higher being better, and a line that describes it.
    fn validate(&self, weights: &Weights) -> Result<(f64, String)>;
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// Identifies the data and schedule, so that another run's checkpoint is not resumed.
    run: String,
    epochs_done: usize,
    best: f64,
}

/// Trains, and replaces `out` with the best epoch once the last has ended. An interrupted run resumes after its last
/// whole epoch.
pub fn train(task: &impl Task, parameters: &Parameters, run: &Run) -> Result<()> {
    let Run {
        schedule,
        out,
        progress,
        ref start,
    } = *run;
    if let Some((name, bytes)) = start {
        parameters.restore(&Weights::from_bytes::<serde::de::IgnoredAny>(name, bytes)?.0)?;
    }
    let start = start.as_ref().map(|(_, bytes)| files::sha256(bytes));
    let (checkpoint_path, best_path) = (
        out.with_added_extension("checkpoint"),
        out.with_added_extension("best"),
    );
    let lengths = task.lengths();
    let run = files::sha256(
        serde_json::to_vec(&(&lengths, schedule, task.about(), start)).map_err(Error::model)?,
    );
    let mut state = Checkpoint {
        run,
        epochs_done: 0,
        best: f64::MIN,
    };
    if let Ok(bytes) = std::fs::read(&checkpoint_path)
        && let Ok((weights, saved)) = Weights::from_bytes::<Checkpoint>("checkpoint", &bytes)
        && saved.run == state.run
        && best_path.exists()
    {
        parameters.restore(&weights)?;
        progress.tell(Event::Note(&format!(
            "resuming after epoch {}",
            saved.epochs_done
        )));
        state = saved;
    }

    let mut optimiser = AdamW::new(
        parameters.variables(),
        ParamsAdamW {
            beta2: 0.99,
            ..ParamsAdamW::default()
        },
    )?;
    let mut steps = 0.0;
    for epoch in state.epochs_done..schedule.epochs {
        let mut random = fastrand::Rng::with_seed(schedule.seed + epoch as u64);
        let is_drawn =
            |&example: &usize| task.share(example) >= 1.0 || random.f32() < task.share(example);
        let drawn = (0..lengths.len()).filter(is_drawn).collect();
        let batches = shuffled_batches(drawn, &lengths, schedule.pieces_per_batch, &mut random);
        let mut total_loss = 0.0;
        for (index, batch) in batches.iter().enumerate() {
            steps += 1.0;
            let elapsed =
                (epoch as f64 + index as f64 / batches.len() as f64) / schedule.epochs as f64;
            optimiser.set_learning_rate(
                schedule.learning_rate * (1.0 - elapsed) * f64::min(steps / WARM_UP_STEPS, 1.0),
            );
            let (loss, gradients) = gradients(task, parameters, batch, &lengths, &mut random)?;
            optimiser.step(&gradients)?;
            total_loss += loss;
            progress.work("training", index + 1, batches.len());
        }
        let (score, description) = task.validate(&parameters.snapshot()?)?;
        let loss = total_loss / batches.len() as f32;
        progress.tell(Event::Note(&format!(
            "epoch {} of {}: loss {loss:.3}, {description}",
            epoch + 1,
            schedule.epochs
        )));
        if score > state.best {
            state.best = score;
            parameters.save(&best_path, &task.about())?;
        }
        state.epochs_done = epoch + 1;
        parameters.save(&checkpoint_path, &state)?;
    }
    std::fs::rename(&best_path, out).map_err(Error::io(out))?;
    std::fs::remove_file(&checkpoint_path).map_err(Error::io(&checkpoint_path))
}

/// A batch's loss and its gradients.
fn gradients<T: Task>(
    task: &T,
    parameters: &Parameters,
    batch: &[usize],
    lengths: &[usize],
    random: &mut fastrand::Rng,
) -> Result<(f32, GradStore)> {
    let mut longest_first = batch.to_vec();
    longest_first.sort_by_key(|&example| std::cmp::Reverse(lengths[example]));
    let mut shards: Vec<_> = (0..T::SHARDS.min(batch.len()))
        .map(|_| (Vec::new(), 0, random.fork()))
        .collect();
    for example in longest_first {
        if let Some((examples, pieces, _)) = shards.iter_mut().min_by_key(|(_, pieces, _)| *pieces)
        {
            examples.push(example);
            *pieces += lengths[example];
        }
    }
    let variables = parameters.variables();
    let each = shards.into_par_iter().map(|(examples, _, mut noise)| {
        let loss = task.loss(&examples, &mut noise)?;
        Ok((loss.to_scalar::<f32>()?, loss.backward()?))
    });
    let sum = each.try_reduce_with(|(loss, mut gradients), (other_loss, mut others)| {
        for variable in &variables {
            let Some(other) = others.remove(variable) else {
                continue;
            };
            let sum = gradients
                .get(variable)
                .map_or(Ok(other.clone()), |own| own + &other)?;
            gradients.insert(variable, sum);
        }
        Ok((loss + other_loss, gradients))
    });
    sum.expect("no batch is empty")
}

/// The mean over the rows that have a target.
pub fn cross_entropy(
    scores: &Tensor,
    targets: impl IntoIterator<Item = Option<usize>>,
) -> Result<Tensor> {
    let known = targets
        .into_iter()
        .enumerate()
        .filter_map(|(row, target)| Some((row as u32, target? as u32)));
    let (rows, targets): (Vec<u32>, Vec<u32>) = known.unzip();
    if rows.is_empty() {
        return Ok(Tensor::new(0f32, &Device::Cpu)?);
    }
    let [rows, targets] = [rows, targets].map(|indices| Tensor::new(indices, &Device::Cpu));
    Ok(candle_nn::loss::cross_entropy(
        &scores.index_select(&rows?, 0)?,
        &targets?,
    )?)
}

/// For scores with their right labels: the temperature that makes their probabilities truest, and the accuracy.
pub fn calibrate(scored: &[(&Vec<f32>, usize)]) -> (f32, f64) {
    let surprise = |temperature: &f32| {
        scored
            .iter()
            .map(|(scores, label)| -softmax(scores, *temperature)[*label].max(1e-9).ln())
            .sum::<f32>()
    };
    let temperature = (10..40)
        .map(|tenths| tenths as f32 / 10.0)
        .min_by(|a, b| surprise(a).total_cmp(&surprise(b)));
    let right = scored
        .iter()
        .filter(|(scores, label)| scores.iter().all(|score| *score <= scores[*label]))
        .count();
    (
        temperature.unwrap_or(1.0),
        100.0 * right as f64 / scored.len().max(1) as f64,
    )
}

fn shuffled_batches(
    mut order: Vec<usize>,
    lengths: &[usize],
    pieces_per_batch: usize,
    random: &mut fastrand::Rng,
) -> Vec<Vec<usize>> {
    random.shuffle(&mut order);
    let (mut batches, mut pieces) = (Vec::<Vec<usize>>::new(), 0);
    for example in order {
        pieces += lengths[example];
        match batches.last_mut() {
            Some(batch) if pieces <= pieces_per_batch => batch.push(example),
            _ => {
                batches.push(vec![example]);
                pieces = lengths[example];
            }
        }
    }
    batches
}
