//! The parser's heads over the encoder: tags, lemma edits, biaffine arcs and relations.

use candle_core::{Device, Tensor};
use serde::{Deserialize, Serialize};

use super::decode::{best, best_tree};
use super::treebank::{Annotated, Tree};
use crate::error::Result;
use crate::neural::{Dense, Init, WordPieces, row_products};

const ARC_WIDTH: usize = 256;
const RELATION_WIDTH: usize = 128;
const TAG_WIDTH: usize = 128;
const FARTHEST: isize = 20;
const SPELLING_BUCKETS: usize = 1024;

/// How to get a lemma from a lower-case word: the ending to remove and the one to add.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edit(String, String);

impl Edit {
    pub fn between(form: &str, lemma: &str) -> Self {
        let (form, lemma) = (form.to_lowercase(), lemma.to_lowercase());
        let shared: usize = form
            .chars()
            .zip(lemma.chars())
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum();
        Self(form[shared..].into(), lemma[shared..].into())
    }

    fn fits(&self, word: &str) -> bool {
        word.ends_with(&self.0) && word.len() + self.1.len() > self.0.len()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labels {
    pub tags: Vec<String>,
    pub relations: Vec<String>,
    pub edits: Vec<Edit>,
}

/// A sentence as the network sees it. Its first node is the root; the words follow.
pub struct Input {
    pub pieces: Vec<u32>,
    /// Each node's first and last piece.
    ends: Vec<[u32; 2]>,
    /// The encoder is uncased and sees rare words in fragments, so case and endings come in beside it.
    spelling: Vec<[u32; 3]>,
}

impl Input {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>, splitter: &WordPieces) -> Self {
        Self::from_pieces(
            words.into_iter().map(|word| (word, splitter.of_word(word))),
            [splitter.start, splitter.end],
        )
    }

    pub fn from_pieces<'a>(
        words: impl Iterator<Item = (&'a str, Vec<u32>)>,
        [start, end]: [u32; 2],
    ) -> Self {
        let mut input = Self {
            pieces: vec![start],
            ends: vec![[0, 0]],
            spelling: vec![[0; 3]],
        };
        for (index, (word, pieces)) in words.enumerate() {
            let first = input.pieces.len() as u32;
            input.pieces.extend(pieces);
            input.ends.push([first, input.pieces.len() as u32 - 1]);
            input.spelling.push(spelling(word, index == 0));
        }
        input.pieces.push(end);
        input
    }

    pub fn nodes(&self) -> usize {
        self.ends.len()
    }
}

fn spelling(word: &str, starts_sentence: bool) -> [u32; 3] {
    let case = [
        starts_sentence,
        word.starts_with(char::is_uppercase),
        word.chars().skip(1).any(char::is_uppercase),
        word.chars().any(char::is_lowercase),
        word.chars().any(char::is_numeric),
    ];
    let ending = |length: usize| {
        let letters = word.chars().rev().take(length).flat_map(char::to_lowercase);
        let hash = letters.fold(2_166_136_261, |hash: u32, letter| {
            (hash ^ letter as u32).wrapping_mul(16_777_619)
        });
        32 + hash % (SPELLING_BUCKETS as u32 - 32)
    };
    [
        case.iter().fold(0, |bits, &bit| bits * 2 + u32::from(bit)),
        ending(2),
        ending(3),
    ]
}

pub struct Network {
    pub labels: Labels,
    for_tags: Dense,
    spelling: Tensor,
    tags: Dense,
    edits: Dense,
    arc_dependent: Dense,
    arc_head: Dense,
    arc_biaffine: Dense,
    distance: Tensor,
    relation_dependent: Dense,
    relation_head: Dense,
    relations: Dense,
}

/// Scores with one row for each node of a batch.
pub struct Scores {
    nodes: Tensor,
    pub tags: Tensor,
    pub edits: Tensor,
    /// Dependents by heads. Heads in another sentence are ruled out.
    pub arcs: Tensor,
}

impl Network {
    /// `tensor` creates a variable, or looks up a trained one.
    pub fn new(
        labels: Labels,
        width: usize,
        mut tensor: impl FnMut(&str, &[usize], Init) -> Result<Tensor>,
    ) -> Result<Self> {
        let spelling = tensor("spelling", &[SPELLING_BUCKETS, TAG_WIDTH], Init::Zeros)?;
        let distance = tensor("distance", &[2 * FARTHEST as usize + 2], Init::Zeros)?;
        let mut dense = |name: &str, inputs: usize, outputs: usize| -> Result<Dense> {
            let weight = tensor(&format!("{name}.weight"), &[inputs, outputs], Init::FanIn)?;
            Dense::new(
                weight,
                tensor(&format!("{name}.bias"), &[outputs], Init::Zeros)?,
            )
        };
        Ok(Self {
            for_tags: dense("for_tags", width, TAG_WIDTH)?,
            tags: dense("tags", TAG_WIDTH, labels.tags.len())?,
            edits: dense("edits", TAG_WIDTH, labels.edits.len())?,
            arc_dependent: dense("arc_dependent", width, ARC_WIDTH)?,
            arc_head: dense("arc_head", width, ARC_WIDTH)?,
            arc_biaffine: dense("arc_biaffine", ARC_WIDTH, ARC_WIDTH)?,
            relation_dependent: dense("relation_dependent", width, RELATION_WIDTH)?,
            relation_head: dense("relation_head", width, RELATION_WIDTH)?,
            relations: dense("relations", 3 * RELATION_WIDTH, labels.relations.len())?,
            spelling,
            distance,
            labels,
        })
    }

    /// `rows` are the encoder's for the inputs' pieces, one input after another.
    pub fn score(&self, inputs: &[&Input], rows: &Tensor) -> Result<Scores> {
        let count: usize = inputs.iter().map(|input| input.nodes()).sum();
        let (mut ends, mut spelling) = ([vec![], vec![]], [vec![], vec![], vec![]]);
        let (mut distances, mut ruled_out) = (vec![0; count * count], vec![-1e9f32; count * count]);
        let (mut first_piece, mut first_node) = (0, 0);
        for input in inputs {
            for node in 0..input.nodes() {
                ends.iter_mut()
                    .zip(input.ends[node])
                    .for_each(|(all, piece)| all.push(first_piece + piece));
                spelling
                    .iter_mut()
                    .zip(input.spelling[node])
                    .for_each(|(all, feature)| all.push(feature));
                for head in 0..input.nodes() {
                    let at = (first_node + node) * count + first_node + head;
                    let distance = (head as isize - node as isize).clamp(-FARTHEST, FARTHEST);
                    distances[at] = if head == 0 {
                        0
                    } else {
                        (distance + FARTHEST + 1) as u32
                    };
                    ruled_out[at] = 0.0;
                }
            }
            first_piece += input.pieces.len() as u32;
            first_node += input.nodes();
        }
        let [first, last] = ends.map(|pieces| select(rows, pieces));
        let nodes = ((first? + last?)? * 0.5)?;

        let mut for_tags = self.for_tags.apply(&nodes)?;
        for features in spelling {
            for_tags = (for_tags + select(&self.spelling, features)?)?;
        }
        let for_tags = for_tags.relu()?;

        let dependents = self
            .arc_biaffine
            .apply(&self.arc_dependent.apply(&nodes)?.relu()?)?;
        let arcs = row_products(
            &(dependents * (ARC_WIDTH as f64).powf(-0.25))?,
            &self.arc_head.apply(&nodes)?.relu()?,
        )?;
        // The bias is scaled up so that it learns at the pace of the product beside it.
        let bias =
            (select(&(&self.distance * 4.0)?, distances)? + Tensor::new(ruled_out, &Device::Cpu)?)?;
        let arcs = (arcs + bias.reshape((count, count))?)?;
        Ok(Scores {
            tags: self.tags.apply(&for_tags)?,
            edits: self.edits.apply(&for_tags)?,
            arcs,
            nodes,
        })
    }

    /// Relation scores for each node, given its head's row.
    pub fn score_relations(&self, scores: &Scores, heads: Vec<u32>) -> Result<Tensor> {
        let dependent = self.relation_dependent.apply(&scores.nodes)?.relu()?;
        let head = select(&self.relation_head.apply(&scores.nodes)?.relu()?, heads)?;
        self.relations.apply(&Tensor::cat(
            &[&(&dependent * &head)?, &dependent, &head],
            1,
        )?)
    }

    pub fn annotate(&self, words: &[&str], input: &Input, rows: &[f32]) -> Result<Tree> {
        let rows = Tensor::from_slice(
            rows,
            (input.pieces.len(), rows.len() / input.pieces.len()),
            &Device::Cpu,
        )?;
        let scores = self.score(&[input], &rows)?;
        let heads = best_tree(&scores.arcs.to_vec2()?);
        let relations = self.score_relations(
            &scores,
            [0].iter().chain(&heads).map(|&head| head as u32).collect(),
        )?;
        let [tags, edits, relations] =
            [&scores.tags, &scores.edits, &relations].map(Tensor::to_vec2::<f32>);
        let (tags, edits, relations, labels) = (tags?, edits?, relations?, &self.labels);
        let annotate = |(index, (&form, &head)): (usize, (&&str, &usize))| {
            let (node, lower) = (index + 1, form.to_lowercase());
            let tag = &labels.tags[best(0..labels.tags.len(), |tag| tags[node][tag]).0];
            let fitting = (0..labels.edits.len()).filter(|&edit| labels.edits[edit].fits(&lower));
            let Edit(remove, add) = &labels.edits[best(fitting, |edit| edits[node][edit]).0];
            let lemma = lower
                .strip_suffix(remove.as_str())
                .map_or_else(|| lower.clone(), |stem| format!("{stem}{add}"));
            let allowed = (0..labels.relations.len())
                .filter(|&relation| (labels.relations[relation] == "root") == (head == 0));
            let relation =
                labels.relations[best(allowed, |relation| relations[node][relation]).0].clone();
            let lemma = if tag == "PROPN" && lemma == lower {
                form.to_owned()
            } else {
                lemma
            };
            Annotated {
                form: form.into(),
                lemma,
                tag: tag.clone(),
                head,
                relation,
            }
        };
        Ok(words.iter().zip(&heads).enumerate().map(annotate).collect())
    }
}

fn select(table: &Tensor, rows: Vec<u32>) -> Result<Tensor> {
    Ok(table.index_select(&Tensor::new(rows, &Device::Cpu)?, 0)?)
}
