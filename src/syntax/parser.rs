//! The trained tagger, lemmatiser and dependency parser.

use std::sync::Arc;

use rayon::prelude::*;

use super::network::{Input, Labels, Network};
use super::treebank::Tree;
use crate::error::Result;
use crate::neural::{Encoder, Precision, Pretrained, Weights, WordPieces};

/// Well inside the encoder's 512 positions. Longer sentences are parsed in windows.
pub const MOST_PIECES: usize = 320;

pub struct Parser {
    splitter: Arc<WordPieces>,
    encoder: Encoder,
    network: Network,
}

impl Parser {
    /// `trained` is a file that `ordain train parser` wrote.
    pub fn load(
        splitter: Arc<WordPieces>,
        pretrained: &Pretrained,
        name: &str,
        trained: &[u8],
        precision: Precision,
    ) -> Result<Self> {
        let (weights, labels) = Weights::from_bytes(name, trained)?;
        let (encoder, network) = assemble(pretrained, &weights, labels, precision)?;
        Ok(Self {
            splitter,
            encoder,
            network,
        })
    }

    pub fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Tree>> {
        let windows: Vec<Vec<(&[&str], Input)>> = sentences
            .par_iter()
            .map(|words| self.windows(words))
            .collect();
        let all: Vec<_> = windows.iter().flatten().collect();
        let pieces: Vec<&[u32]> = all.iter().map(|(_, input)| &input.pieces[..]).collect();
        let mut parts = self
            .encoder
            .map(&pieces, |index, rows| {
                self.network.annotate(all[index].0, &all[index].1, rows)
            })
            .into_iter();
        windows
            .iter()
            .map(|windows| {
                parts
                    .by_ref()
                    .take(windows.len())
                    .try_fold(Tree::new(), |tree, part| Ok(join(tree, part?)))
            })
            .collect()
    }

    fn windows<'a>(&self, words: &'a [&'a str]) -> Vec<(&'a [&'a str], Input)> {
        if words.is_empty() {
            return Vec::new();
        }
        let input = Input::new(words.iter().copied(), &self.splitter);
        if input.pieces.len() <= MOST_PIECES {
            return vec![(words, input)];
        }
        let middle = words.len() / 2;
        let pause = (middle / 2..middle)
            .rev()
            .find(|&index| [";", ","].contains(&words[index]));
        let (left, right) = words.split_at(pause.map_or(middle, |index| index + 1));
        self.windows(left)
            .into_iter()
            .chain(self.windows(right))
            .collect()
    }
}

pub fn assemble(
    pretrained: &Pretrained,
    weights: &Weights,
    labels: Labels,
    precision: Precision,
) -> Result<(Encoder, Network)> {
    let encoder = Encoder::new(pretrained, Some(weights), precision)?;
    let network = Network::new(labels, encoder.width(), |name, dims, _| {
        Ok(weights.get(name)?.reshape(dims)?)
    })?;
    Ok((encoder, network))
}

/// Hangs a later window's root from the first's.
fn join(mut tree: Tree, part: Tree) -> Tree {
    let (offset, root) = (tree.len(), tree.iter().position(|word| word.head == 0));
    tree.extend(part.into_iter().map(|mut word| {
        match root {
            Some(root) if word.head == 0 => {
                (word.head, word.relation) = (root + 1, "parataxis".into())
            }
            _ => word.head += offset,
        }
        word
    }));
    tree
}
