//! From a sentence to a dependency graph with lemmas and tags.

pub mod decode;
mod graph;
pub mod network;
pub mod parser;
mod tokens;
pub mod treebank;

pub use graph::{Graph, Tag};
pub use parser::Parser;
pub use tokens::{Token, tokenise};

use crate::error::Result;
use treebank::Tree;

/// A graph for each text. `trees` parses word sequences, so that the caller can cache them.
pub fn parse(
    texts: &[&str],
    trees: impl FnOnce(&[Vec<&str>]) -> Result<Vec<Tree>>,
) -> Result<Vec<Graph>> {
    let tokens: Vec<Vec<Token>> = texts.iter().map(|text| tokenise(text)).collect();
    let words: Vec<Vec<&str>> = tokens
        .iter()
        .map(|own| own.iter().map(|token| token.form.as_str()).collect())
        .collect();
    Ok(trees(&words)?.into_iter().map(Graph::new).collect())
}
