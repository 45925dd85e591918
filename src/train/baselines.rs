//! Training the two small networks of the paper on compliance checking by inference.

use candle_core::{Device, Tensor};

use super::epochs::{self, Run, Task, calibrate, cross_entropy};
use super::inference::labelled;
use super::parameters::Parameters;
use crate::classify::Example;
use crate::comply::baselines::{About, Baseline, Design};
use crate::error::{Error, Result};
use crate::neural::Weights;

/// The words kept of a sentence in training. Inference keeps them all.
const MOST_WORDS: usize = 40;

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
        let ((premise, hypothesis), label) = labelled(example)?;
        Ok((
            [premise, hypothesis]
                .map(|text| network.words(text).into_iter().take(MOST_WORDS).collect()),
            label,
        ))
    };
    let [train, dev] = Example::split(examples)?
        .map(|part| part.into_iter().map(numbered).collect::<Result<Vec<_>>>());
    epochs::train(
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
    use crate::comply::Inference;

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
            let schedule = epochs::Schedule {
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
