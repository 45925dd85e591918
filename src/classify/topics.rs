//! What a statement is about: its cluster in the DoD's cybersecurity chart, and whether it fits where it stands.

use std::collections::HashMap;

use super::Context;
use super::sections::{is_long_statement, parent_text, preamble};
use crate::document::Document;
use crate::neural::similarity;

const CLUSTERS: &str = include_str!("../../ontologies/clusters.tsv");

/// Below this probability of co-occurring, two texts have nothing to do with each other.
const UNRELATED: f32 = 0.15;

/// Assigns clusters by closeness to their descriptions. It is unsupervised.
pub struct Clusters(Vec<([&'static str; 2], Vec<f32>)>);

impl Clusters {
    pub fn new(embed: impl FnOnce(&[&str]) -> Vec<Vec<f32>>) -> Self {
        let rows: Vec<Vec<&str>> = CLUSTERS
            .lines()
            .skip(1)
            .map(|line| line.split('\t').collect())
            .collect();
        let vectors = embed(&rows.iter().map(|row| row[2]).collect::<Vec<_>>());
        Self(
            rows.iter()
                .map(|row| [row[0], row[1]])
                .zip(vectors)
                .collect(),
        )
    }

    /// The cluster, and the subcluster if it has any.
    pub fn nearest(&self, vector: &[f32]) -> [&'static str; 2] {
        let best = self
            .0
            .iter()
            .max_by(|a, b| similarity(&a.1, vector).total_cmp(&similarity(&b.1, vector)));
        best.map_or(["", ""], |(names, _)| *names)
    }
}

/// For each statement, the pairs that tell whether it is in place: its unit, what it should fit, and the two texts.
pub fn fit_pairs(document: &Document) -> Vec<(usize, &'static str, Context)> {
    let purpose = preamble(document, "purpose");
    let pairs = |unit: usize| {
        let parent = parent_text(document, unit).or_else(|| {
            document.units[unit]
                .parent
                .map(|parent| document.units[parent].text.as_str())
        });
        let places = [
            ("the document's purpose", purpose.as_deref()),
            ("what it stands under", parent),
        ];
        places.into_iter().filter_map(move |(name, premise)| {
            Some((
                unit,
                name,
                Context {
                    lead_in: premise?.into(),
                    text: document.units[unit].text.clone(),
                    ..Context::default()
                },
            ))
        })
    };
    let is_item = |unit: &usize| {
        is_long_statement(document, *unit)
            && !document.is_under(*unit, crate::lexicon::list("glossary-headings"))
    };
    (0..document.units.len())
        .filter(is_item)
        .flat_map(pairs)
        .collect()
}

/// The probability that two texts co-occur, from the cosine of their vectors.
pub fn fit_by_closeness(cosine: f32) -> f32 {
    1.0 / (1.0 + (-(cosine - 0.3) * 9.0).exp())
}

/// The units that fit none of their places, given each pair's probability of co-occurring.
pub fn misfits(pairs: &[(usize, &str, Context)], fits: &[f32]) -> HashMap<usize, String> {
    let scored: Vec<_> = pairs.iter().zip(fits).collect();
    let by_unit = scored
        .chunk_by(|a, b| a.0.0 == b.0.0)
        .filter(|places| places.iter().all(|(_, fits)| **fits < UNRELATED));
    by_unit
        .map(|places| {
            (
                places[0].0.0,
                places
                    .iter()
                    .map(|(pair, _)| pair.1)
                    .collect::<Vec<_>>()
                    .join(" or "),
            )
        })
        .collect()
}
