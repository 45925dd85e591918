//! `ordain train parser`.

use std::collections::BTreeMap;

use candle_core::Tensor;

use super::adapted::AdaptedEncoder;
use super::epochs::{self, Run, Task, cross_entropy};
use super::parameters::Parameters;
use crate::error::Result;
use crate::neural::{Hub, MINILM, Precision, Pretrained, Weights, WordPieces};
use crate::syntax::network::{Edit, Input, Labels, Network};
use crate::syntax::parser::{MOST_PIECES, assemble};
use crate::syntax::treebank::{Annotated, Tree};

const RANK: usize = 32;
/// Rarer edits are nearly all the treebank's corrections of typing errors.
const RAREST_EDIT: usize = 3;
const KEPT_SUBTYPES: [&str; 7] = [
    "nsubj:pass",
    "csubj:pass",
    "aux:pass",
    "obl:agent",
    "nmod:poss",
    "acl:relcl",
    "compound:prt",
];

pub fn train_parser(hub: &Hub, [train, dev]: [Vec<Tree>; 2], run: &Run) -> Result<()> {
    let splitter = WordPieces::load(hub, MINILM.repository)?;
    let examples = [train, dev].map(|trees| {
        let with_input = trees.into_iter().map(|tree| {
            (
                Input::new(tree.iter().map(|word| word.form.as_str()), &splitter),
                tree,
            )
        });
        with_input
            .filter(|(input, _)| input.pieces.len() <= MOST_PIECES)
            .collect()
    });
    let mut parameters = Parameters::new(run.schedule.seed);
    let task = Parsing::new(
        Pretrained::load(hub, MINILM.repository)?,
        examples,
        run.started_from()?,
        &mut parameters,
    )?;
    epochs::train(&task, &parameters, run)
}

fn relation_of(word: &Annotated) -> &str {
    if KEPT_SUBTYPES.contains(&&*word.relation) {
        &word.relation
    } else {
        word.relation.split(':').next().unwrap_or_default()
    }
}

fn edit_of(word: &Annotated) -> Option<Edit> {
    (!word.lemma.is_empty()).then(|| Edit::between(&word.form, &word.lemma))
}

fn frequent<T: Ord>(items: impl Iterator<Item = T>, least: usize) -> Vec<T> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts
        .into_iter()
        .filter(|(_, count)| *count >= least)
        .map(|(item, _)| item)
        .collect()
}

struct Parsing {
    pretrained: Pretrained,
    encoder: AdaptedEncoder,
    network: Network,
    train: Vec<(Input, Tree)>,
    dev: Vec<(Input, Tree)>,
}

impl Parsing {
    fn new(
        pretrained: Pretrained,
        [train, dev]: [Vec<(Input, Tree)>; 2],
        labels: Option<Labels>,
        parameters: &mut Parameters,
    ) -> Result<Self> {
        let words = || train.iter().flat_map(|(_, tree)| tree);
        let unchanged = std::iter::repeat_n(Edit::between("", ""), RAREST_EDIT);
        let labels = labels.unwrap_or_else(|| Labels {
            tags: frequent(words().map(|word| word.tag.clone()), 1),
            relations: frequent(words().map(|word| relation_of(word).to_owned()), 1),
            edits: frequent(words().filter_map(edit_of).chain(unchanged), RAREST_EDIT),
        });
        let encoder = AdaptedEncoder::new(&pretrained, RANK, Precision::Float, parameters)?;
        let network = Network::new(labels, pretrained.shape.width, |name, dims, init| {
            parameters.create(name, dims, init)
        })?;
        Ok(Self {
            pretrained,
            encoder,
            network,
            train,
            dev,
        })
    }
}

impl Task for Parsing {
    type About = Labels;

    fn about(&self) -> Labels {
        self.network.labels.clone()
    }

    fn lengths(&self) -> Vec<usize> {
        self.train
            .iter()
            .map(|(input, _)| input.pieces.len())
            .collect()
    }

    fn loss(&self, examples: &[usize], noise: &mut fastrand::Rng) -> Result<Tensor> {
        let inputs: Vec<&Input> = examples.iter().map(|&index| &self.train[index].0).collect();
        let pieces: Vec<&[u32]> = inputs.iter().map(|input| &input.pieces[..]).collect();
        let scores = self
            .network
            .score(&inputs, &self.encoder.forward(&pieces, Some(noise))?)?;

        let mut nodes: Vec<Option<(&Annotated, usize)>> = Vec::new();
        for &index in examples {
            let root = nodes.len();
            nodes.push(None);
            nodes.extend(
                self.train[index]
                    .1
                    .iter()
                    .map(|word| Some((word, root + word.head))),
            );
        }
        let heads = nodes
            .iter()
            .map(|node| node.map_or(0, |(_, head)| head as u32))
            .collect();
        let relations = self.network.score_relations(&scores, heads)?;
        let labels = &self.network.labels;
        let loss = |scores: &Tensor, target: &dyn Fn(&Annotated) -> Option<usize>| {
            cross_entropy(scores, nodes.iter().map(|node| target(node.as_ref()?.0)))
        };
        let parts = [
            cross_entropy(
                &scores.arcs,
                nodes.iter().map(|node| node.map(|(_, head)| head)),
            )?,
            loss(&relations, &|word| {
                labels
                    .relations
                    .iter()
                    .position(|relation| relation == relation_of(word))
            })?,
            loss(&scores.tags, &|word| {
                labels.tags.binary_search(&word.tag).ok()
            })?,
            loss(&scores.edits, &|word| {
                labels.edits.binary_search(&edit_of(word)?).ok()
            })?,
        ];
        Ok(Tensor::stack(&parts, 0)?.sum_all()?)
    }

    fn validate(&self, weights: &Weights) -> Result<(f64, String)> {
        let (encoder, network) =
            assemble(&self.pretrained, weights, self.about(), Precision::Int8)?;
        let pieces: Vec<&[u32]> = self
            .dev
            .iter()
            .map(|(input, _)| &input.pieces[..])
            .collect();
        let parsed = encoder.map(&pieces, |index, rows| {
            let (input, tree) = &self.dev[index];
            network.annotate(
                &tree
                    .iter()
                    .map(|word| word.form.as_str())
                    .collect::<Vec<_>>(),
                input,
                rows,
            )
        });
        let parsed = parsed.into_iter().collect::<Result<Vec<_>>>()?;
        let pairs: Vec<_> = self
            .dev
            .iter()
            .flat_map(|(_, tree)| tree)
            .zip(parsed.iter().flatten())
            .collect();
        let rate = |right: &dyn Fn(&Annotated, &Annotated) -> bool| {
            100.0 * pairs.iter().filter(|(gold, got)| right(gold, got)).count() as f64
                / pairs.len() as f64
        };
        let las = rate(&|gold, got| {
            gold.head == got.head
                && gold.relation.split(':').next() == got.relation.split(':').next()
        });
        let tags = rate(&|gold, got| gold.tag == got.tag);
        let lemmas = rate(&|gold, got| {
            gold.lemma.is_empty() || gold.lemma.to_lowercase() == got.lemma.to_lowercase()
        });
        Ok((
            las,
            format!("LAS {las:.1}, UPOS {tags:.1}, lemmas {lemmas:.1}"),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Progress;
    use crate::train::Schedule;
    use crate::train::read_tree;

    fn examples() -> Vec<(Input, Tree)> {
        let lines = [
            "Clerks/NOUN/nsubj file/VERB [obj old/ADJ/amod forms/NOUN]",
            "Sign/VERB [obj the/DET/det deeds/NOUN]",
        ];
        let example = |line: &&str| {
            let mut tree = read_tree(line).unwrap();
            tree.iter_mut()
                .for_each(|word| word.lemma = word.form.trim_end_matches('s').into());
            let pieces = tree.iter().map(|word| {
                (
                    word.form.as_str(),
                    vec![u32::from(word.form.as_bytes()[1]) % 60 + 3],
                )
            });
            (Input::from_pieces(pieces, [1, 2]), tree.clone())
        };
        lines.iter().map(example).collect()
    }

    #[test]
    fn training_moves_every_variable_and_learns_the_trees() -> Result<()> {
        let mut parameters = Parameters::new(1);
        let task = Parsing::new(
            Pretrained::tiny(),
            [examples(), examples()],
            None,
            &mut parameters,
        )?;
        let (before, folder) = (parameters.snapshot()?, tempfile::tempdir().unwrap());
        let out = folder.path().join("parser.safetensors");
        let schedule = Schedule {
            epochs: 40,
            learning_rate: 0.03,
            pieces_per_batch: 100,
            seed: 1,
        };
        epochs::train(
            &task,
            &parameters,
            &Run {
                schedule,
                start: None,
                out: &out,
                progress: &Progress::default(),
            },
        )?;

        assert_eq!(parameters.unmoved(&before), Vec::<&str>::new());
        let (saved, _) = Weights::from_bytes::<Labels>("out", &std::fs::read(&out).unwrap())?;
        assert_eq!(task.validate(&saved)?.0, 100.0);
        assert_eq!(
            std::fs::read_dir(folder.path()).unwrap().count(),
            1,
            "checkpoints are cleared away"
        );
        Ok(())
    }
}
