//! `ordain train reader`: adapters and heads, from labelled frames.

use std::sync::{Arc, Mutex, PoisonError};

use candle_core::{D, Device, Tensor};

use super::adapted::AdaptedEncoder;
use super::agreement::Agreement;
use super::epochs::{self, Run, Task};
use super::grammar::{Allowed, Clauses, clauses};
use super::parameters::Parameters;
use super::targets::{Example, examples};
use super::variation::Substitutes;
use crate::error::{Error, Result};
use crate::frames::network::{About, COLUMNS, EXTENTS, FORCES, Heads, Input, Pair};
use crate::frames::tagging::{Chain, TAGS};
use crate::frames::window::Window;
use crate::frames::{Force, Key, Labelled, Reader, WindowFrames, read_document};
use crate::neural::{Hub, Precision, Pretrained, Weights, WordPieces};
use crate::syntax::treebank::Tree;

/// The adapters' rank times the encoder's width, so that a wider encoder gives no larger file.
const RANK_BY_WIDTH: usize = 32 * 384;
/// An epoch takes this share of the windows in which nothing changes a decision. They are most of a real corpus.
const QUIET_SHARE: f32 = 0.35;
/// And this share of a treebank's sentences.
const GRAMMAR_SHARE: f32 = 0.6;
/// The weight of a frame's tags beside its force. Duties are many, and decide nothing.
const TAG_WEIGHT: f32 = 0.35;
const DUTY_TAG_WEIGHT: f32 = 0.2;
const GRAMMAR_TAG_WEIGHT: f32 = 0.25;
/// Frames about whole units are rare, and one of them decides many permits.
const WHOLE_UNIT_WEIGHT: f32 = 2.5;
/// Keeps a batch's loss near one.
const LOSS_SCALE: f64 = 0.02;

pub struct ReaderData {
    train: Vec<Labelled>,
    /// Chooses the best epoch, and calibrates the probabilities.
    dev: Vec<Labelled>,
    trees: Vec<Tree>,
}

impl ReaderData {
    /// With no `dev`, every tenth document is held out.
    pub fn new(mut train: Vec<Labelled>, mut dev: Vec<Labelled>, trees: Vec<Tree>) -> Self {
        if dev.is_empty() {
            let mut count = 0..;
            dev = train
                .extract_if(.., |_| count.next().is_some_and(|count| count % 10 == 1))
                .collect();
        }
        Self { train, dev, trees }
    }
}

/// With `layers`, only that many of the checkpoint's are kept.
pub fn train_reader(
    hub: &Hub,
    base: &str,
    layers: Option<u8>,
    data: ReaderData,
    run: &Run,
) -> Result<()> {
    let base = run
        .started_from::<About>()?
        .map_or(base.into(), |about| about.base);
    let (pretrained, splitter) = (
        Pretrained::load(hub, &base)?.with_first(layers),
        Arc::new(WordPieces::load(hub, &base)?),
    );
    let train: Vec<Example> = data
        .train
        .iter()
        .flat_map(|each| examples(each, &splitter))
        .collect();
    if train.iter().all(|example| example.frames.is_empty()) || data.dev.is_empty() {
        return Err(Error::Usage(
            "training needs documents with frames, and others to hold out".into(),
        ));
    }
    let mut parameters = Parameters::new(run.schedule.seed);
    let rank = (RANK_BY_WIDTH / pretrained.shape.width).clamp(1, 32);
    let task = Reading {
        encoder: AdaptedEncoder::new(&pretrained, rank, Precision::Int8, &mut parameters)?,
        heads: Heads::new(pretrained.shape.width, |name, dims, init| {
            parameters.create(name, dims, init)
        })?,
        about: Mutex::new(About {
            base,
            force_temperature: 1.0,
        }),
        grammar: Vec::from_iter(
            data.trees
                .iter()
                .filter_map(|tree| clauses(tree, &splitter)),
        ),
        substitutes: Substitutes::new(&train),
        pretrained,
        splitter,
        train,
        dev: data.dev,
    };
    epochs::train(&task, &parameters, run)
}

/// A table of how the frames that `read` gives agree with the labels.
pub fn measure_reader(
    labelled: &[Labelled],
    read: impl Fn(&[Window]) -> Result<Vec<WindowFrames>>,
) -> Result<Agreement> {
    let mut agreement = Agreement::default();
    for Labelled { document, frames } in labelled {
        for (wanted, found) in frames.iter().zip(read_document(document, &read)?) {
            wanted
                .iter()
                .for_each(|wanted| agreement.add(wanted, &found));
        }
    }
    Ok(agreement)
}

struct Reading {
    pretrained: Pretrained,
    splitter: Arc<WordPieces>,
    encoder: AdaptedEncoder,
    heads: Heads,
    /// Validation sets its temperature.
    about: Mutex<About>,
    train: Vec<Example>,
    /// Numbered after those.
    grammar: Vec<Clauses>,
    substitutes: Substitutes,
    dev: Vec<Labelled>,
}

impl Reading {
    /// The negative log-likelihood of each place's force, and of each frame's extent and exclusive keys.
    fn place_loss(&self, example: &Example, states: &Tensor) -> Result<Tensor> {
        let scores = self.heads.place_scores(states)?;
        let mut wanted = vec![0f32; example.input.places.len() * (COLUMNS + Key::EXCLUSIVE.len())];
        let rows = wanted.chunks_mut(COLUMNS + Key::EXCLUSIVE.len());
        for (place, (row, force)) in rows.zip(example.forces()).enumerate() {
            let weight = if example.input.places[place].word.is_none() {
                WHOLE_UNIT_WEIGHT
            } else {
                1.0
            };
            force.into_iter().for_each(|force| row[force] = weight);
            let Some(frame) = example.frames.get(&place) else {
                continue;
            };
            frame
                .extent
                .into_iter()
                .for_each(|extent| row[FORCES + extent as usize] = 1.0);
            for (index, key) in Key::EXCLUSIVE
                .iter()
                .enumerate()
                .filter(|_| frame.force.has_action())
            {
                row[FORCES + EXTENTS + 2 * index + usize::from(frame.only.contains(key))] = 1.0;
            }
        }
        let exclusive = scores.narrow(1, FORCES + EXTENTS, Key::EXCLUSIVE.len())?;
        let exclusive = Tensor::stack(&[exclusive.zeros_like()?, exclusive], 2)?;
        let groups = [
            scores.narrow(1, 0, FORCES)?,
            scores.narrow(1, FORCES, EXTENTS)?,
            exclusive,
        ];
        let logs = groups
            .iter()
            .map(|group| candle_nn::ops::log_softmax(group, D::Minus1)?.flatten_from(1));
        let logs = Tensor::cat(&logs.collect::<Result<Vec<_>, _>>()?, 1)?;
        Ok(
            (Tensor::from_vec(wanted, logs.shape(), &Device::Cpu)? * logs)?
                .sum_all()?
                .neg()?,
        )
    }

    /// A sum whose gradient is that of the chains' negative log-likelihood: the counts that are expected, less those
    /// that are expected of the tags that the labels allow. `labels` gives a chain's weight and those tags.
    fn tag_loss(
        &self,
        (input, states): (&Input, &Tensor),
        chains: &[Vec<Pair>],
        labels: impl Fn(&[Pair]) -> (f32, Vec<Allowed>),
    ) -> Result<Tensor> {
        let (scores, transitions) = (
            self.heads.tag_scores(input, states, chains)?,
            self.heads.transitions()?,
        );
        let (score_values, transition_values): (Vec<f32>, Vec<f32>) =
            (scores.flatten_all()?.to_vec1()?, transitions.to_vec1()?);
        let (mut to_scores, mut to_transitions) = (Vec::new(), vec![0f32; TAGS * TAGS]);
        for chain in chains {
            let (weight, allowed) = labels(chain);
            let own = &score_values[to_scores.len()..][..chain.len() * TAGS];
            let kept = own.iter().zip(allowed.as_flattened());
            let kept = Vec::from_iter(
                kept.map(|(&score, &is_allowed)| if is_allowed { score } else { f32::MIN }),
            );
            let [all, right] =
                [own, &kept].map(|scores| Chain::new(scores, &transition_values).marginals());
            let excess = |(all, right): (&f64, &f64)| weight * (all - right) as f32;
            let tags = all.tags.as_flattened().iter();
            to_scores.extend(tags.zip(right.tags.as_flattened()).map(excess));
            let steps = all.transitions.as_flattened().iter();
            let steps = steps.zip(right.transitions.as_flattened()).map(excess);
            to_transitions
                .iter_mut()
                .zip(steps)
                .for_each(|(sum, own)| *sum += own);
        }
        let by_scores =
            (Tensor::from_vec(to_scores, scores.shape(), &Device::Cpu)? * scores)?.sum_all()?;
        let by_transitions =
            (Tensor::new(to_transitions, &Device::Cpu)? * transitions)?.sum_all()?;
        Ok((by_scores + by_transitions)?)
    }

    fn frame_loss(&self, example: &Example, states: &Tensor) -> Result<Tensor> {
        let forces = self.place_loss(example, states)?;
        if example.frames.is_empty() {
            return Ok(forces);
        }
        let anchors: Vec<usize> = example.frames.keys().copied().collect();
        let chains = example.input.pairs(&example.window, &anchors);
        let tags = self.tag_loss((&example.input, states), &chains, |chain| {
            let is_duty = example.frames[&chain[0].anchor].force == Force::Oblige;
            let only = |tag: usize| std::array::from_fn(|own| own == tag);
            let weight = if is_duty { DUTY_TAG_WEIGHT } else { TAG_WEIGHT };
            (weight, example.tags(chain).into_iter().map(only).collect())
        })?;
        Ok((forces + tags)?)
    }

    fn grammar_loss(&self, sentence: &Clauses, states: &Tensor) -> Result<Tensor> {
        let anchors: Vec<usize> = sentence.verbs.keys().copied().collect();
        let chains = sentence.input.pairs(&sentence.window, &anchors);
        self.tag_loss((&sentence.input, states), &chains, |chain| {
            (GRAMMAR_TAG_WEIGHT, sentence.verbs[&chain[0].anchor].clone())
        })
    }

    fn input(&self, index: usize) -> &Input {
        match self.train.get(index) {
            Some(example) => &example.input,
            None => &self.grammar[index - self.train.len()].input,
        }
    }
}

impl Task for Reading {
    type About = About;
    const SHARDS: usize = 2;

    fn about(&self) -> About {
        self.about
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    fn lengths(&self) -> Vec<usize> {
        let all = 0..self.train.len() + self.grammar.len();
        all.map(|index| self.input(index).pieces.len()).collect()
    }

    fn share(&self, example: usize) -> f32 {
        match self.train.get(example) {
            Some(example) if example.decides() => 1.0,
            Some(_) => QUIET_SHARE,
            None => GRAMMAR_SHARE,
        }
    }

    fn loss(&self, examples: &[usize], noise: &mut fastrand::Rng) -> Result<Tensor> {
        let vary = |&index: &usize| {
            let window = self.substitutes.vary(self.train.get(index)?, noise)?;
            Some(Input::new(&window, &self.splitter))
        };
        let varied: Vec<Option<Input>> = examples.iter().map(vary).collect();
        let inputs = examples.iter().zip(&varied);
        let inputs =
            Vec::from_iter(inputs.map(|(&index, own)| own.as_ref().unwrap_or(self.input(index))));
        let sequences = Vec::from_iter(inputs.iter().map(|input| &input.pieces[..]));
        let rows = self.encoder.forward(&sequences, Some(noise))?;
        let (mut losses, mut start) = (Vec::new(), 0);
        for (&index, input) in examples.iter().zip(inputs) {
            let states = input.pool(&rows.narrow(0, start, input.pieces.len())?)?;
            start += input.pieces.len();
            losses.push(match self.train.get(index) {
                Some(example) => self.frame_loss(example, &states)?,
                None => self.grammar_loss(&self.grammar[index - self.train.len()], &states)?,
            });
        }
        Ok((Tensor::stack(&losses, 0)?.sum_all()? * LOSS_SCALE)?)
    }

    fn validate(&self, weights: &Weights) -> Result<(f64, String)> {
        let reader = Reader::new(
            &self.pretrained,
            self.splitter.clone(),
            weights,
            &self.about(),
            Precision::Int8,
        )?;
        let (mut agreement, mut scored) = (Agreement::default(), Vec::new());
        for labelled in &self.dev {
            let examples = examples(labelled, &self.splitter);
            let windows: Vec<Window> = examples
                .iter()
                .map(|example| example.window.clone())
                .collect();
            for (example, (found, scores)) in
                examples.iter().zip(reader.read_with_scores(&windows)?)
            {
                let places = scores.into_iter().zip(example.forces());
                scored.extend(
                    places.filter_map(|(scores, force)| Some((scores[..FORCES].to_vec(), force?))),
                );
                let parts = example
                    .window
                    .parts
                    .iter()
                    .zip(example.window.in_units(found));
                for (part, found) in parts.filter(|(part, _)| !part.reach.is_empty()) {
                    labelled.frames[part.unit]
                        .iter()
                        .for_each(|wanted| agreement.add(wanted, &found));
                }
            }
        }
        let (temperature, _) = epochs::calibrate(
            &scored
                .iter()
                .map(|(scores, force)| (scores, *force))
                .collect::<Vec<_>>(),
        );
        self.about
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .force_temperature = temperature;
        Ok((
            agreement.rule_f1(),
            format!("temperature {temperature}, {agreement}"),
        ))
    }
}
