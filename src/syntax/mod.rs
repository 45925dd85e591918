//! From a sentence to a dependency graph with lemmas and tags.

mod asides;
mod decode;
mod graph;
mod network;
mod parser;
mod passage;
mod repair;
mod retry;
mod simplify;
mod tokens;
mod training;
pub mod treebank;

pub use graph::{Graph, Tag};
pub use parser::Parser;
pub use passage::{Passage, UNSTATED_SUBJECT};
pub use tokens::tokenise;
pub use training::{check_annotated, train_parser};

use rayon::prelude::*;

use crate::document::Document;
use crate::error::Result;
use treebank::Tree;

/// A unit of a document as it is read: completed by its lead-ins, with a graph for each independent clause.
#[derive(Debug)]
pub struct Parsed {
    pub passage: Passage,
    pub graphs: Vec<Graph>,
}

/// `trees` parses word sequences, so that the caller can cache them and tests can do without the model.
pub fn parse_document(
    document: &Document,
    trees: impl Fn(&[Vec<&str>]) -> Result<Vec<Tree>>,
) -> Result<Vec<Parsed>> {
    let (passages, terms) = (
        passage::compose(document),
        simplify::defined_terms(document),
    );
    let clauses: Vec<_> = passages
        .par_iter()
        .map(|passage| simplify::clauses(&passage.text, &terms))
        .collect();
    let words: Vec<Vec<&str>> = clauses
        .iter()
        .flatten()
        .map(|clause| {
            clause
                .tokens
                .iter()
                .map(|token| token.form.as_str())
                .collect()
        })
        .collect();
    let mut first = trees(&words)?;
    let doubtful: Vec<(usize, Vec<retry::StandIn>)> = first
        .iter()
        .map(retry::stand_ins)
        .enumerate()
        .filter(|(_, found)| !found.is_empty())
        .collect();
    let plainer = doubtful.iter().map(|(sentence, stand_ins)| {
        let mut words = words[*sentence].clone();
        stand_ins.iter().for_each(|&(at, word, _)| words[at] = word);
        words
    });
    for (mut tree, (sentence, stand_ins)) in trees(&plainer.collect::<Vec<_>>())?
        .into_iter()
        .zip(&doubtful)
    {
        retry::restore(&mut tree, &words[*sentence], stand_ins);
        first[*sentence] = tree;
    }
    let mut trees = first.into_iter();
    let clauses: Vec<Vec<_>> = clauses
        .into_iter()
        .map(|own| own.into_iter().zip(trees.by_ref()).collect())
        .collect();
    let parsed = passages
        .into_par_iter()
        .zip(clauses)
        .map(|(passage, clauses)| {
            let graphs = clauses
                .into_iter()
                .map(|(clause, tree)| Graph::new(&passage.text, clause, tree))
                .collect();

            Parsed { passage, graphs }
        });
    Ok(parsed.collect())
}
