//! Finding the passages that may bear on a requirement, by their words and by their meaning.

use std::collections::{BTreeSet, HashMap};

use crate::lexicon::{self, list};
use crate::neural::similarity;

/// Okapi BM25's usual constants.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;

/// Stems are cut to this many letters, so that "notify" finds "notification".
const STEM: usize = 5;

/// A document with fewer passages cannot show which words are rare, and counts as having this many.
const FEWEST_PASSAGES: usize = 20;

pub struct Search {
    /// By stem, the passages that have it, each with its weight there.
    postings: HashMap<String, Vec<(usize, f32)>>,
    vectors: Vec<Vec<f32>>,
}

pub fn stems(text: &str) -> Vec<String> {
    let words = lexicon::words(&text.replace('-', ""))
        .into_iter()
        .filter(|word| !list("unsearched").has(word));
    words
        .map(|word| lexicon::singular(&word).chars().take(STEM).collect())
        .collect()
}

/// The inverse document frequency of a stem that `having` passages of `all` have.
fn rarity(having: usize, all: usize) -> f32 {
    ((all as f32 + 1.0) / (having as f32 + 0.5)).ln()
}

/// In standard deviations from the mean, so that two kinds of score can be added.
fn standardised(scores: Vec<f32>) -> impl Iterator<Item = f32> {
    let mean = scores.iter().sum::<f32>() / scores.len() as f32;
    let deviation = (scores
        .iter()
        .map(|score| (score - mean).powi(2))
        .sum::<f32>()
        / scores.len() as f32)
        .sqrt();
    scores
        .into_iter()
        .map(move |score| (score - mean) / (deviation + 1e-6))
}

impl Search {
    pub fn new(passages: &[String], vectors: Vec<Vec<f32>>) -> Self {
        let stems: Vec<Vec<String>> = passages.iter().map(|passage| stems(passage)).collect();
        let usual_length = stems.iter().map(Vec::len).sum::<usize>() as f32 / stems.len() as f32;
        let mut postings: HashMap<String, Vec<(usize, f32)>> = HashMap::new();
        for (passage, mut stems) in stems.into_iter().enumerate() {
            let damping = SATURATION
                * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * stems.len() as f32 / usual_length);
            stems.sort();
            for same in stems.chunk_by(|a, b| a == b) {
                postings
                    .entry(same[0].clone())
                    .or_default()
                    .push((passage, same.len() as f32 / (same.len() as f32 + damping)));
            }
        }
        Self { postings, vectors }
    }

    /// The cosine of a passage and a requirement. Unlike a score, it does not depend on the other passages.
    pub fn likeness(&self, passage: usize, vector: &[f32]) -> f32 {
        similarity(&self.vectors[passage], vector)
    }

    /// The share of a requirement's stems that a premise has. Those that are rare in the document count for more.
    pub fn coverage(&self, premise: &str, requirement: &str) -> f32 {
        let (own, count) = (stems(premise), self.vectors.len().max(FEWEST_PASSAGES));
        let (mut found, mut all) = (0.0, f32::EPSILON);
        for stem in BTreeSet::from_iter(stems(requirement)) {
            let weight = rarity(self.postings.get(&stem).map_or(0, Vec::len), count);
            all += weight;
            found += if own.contains(&stem) { weight } else { 0.0 };
        }
        found / all
    }

    /// Every passage with its score, best first.
    pub fn ranked(&self, requirement: &str, vector: &[f32]) -> Vec<(usize, f32)> {
        let mut by_words = vec![0.0; self.vectors.len()];
        for found in stems(requirement)
            .into_iter()
            .collect::<BTreeSet<_>>()
            .iter()
            .filter_map(|stem| self.postings.get(stem))
        {
            let rarity = rarity(found.len(), self.vectors.len());
            found
                .iter()
                .for_each(|&(passage, weight)| by_words[passage] += rarity * weight);
        }
        let by_meaning = self
            .vectors
            .iter()
            .map(|other| similarity(other, vector))
            .collect();
        let mut ranked: Vec<_> = standardised(by_words)
            .zip(standardised(by_meaning))
            .map(|(a, b)| (a + b) / 2.0)
            .enumerate()
            .collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_word_covers_more_of_a_requirement_than_a_common_one() {
        let mut passages = vec!["Carriers load vans.".to_owned(); 10];
        passages.push("Drivers seal crates.".into());
        let search = Search::new(&passages, vec![vec![1.0]; 11]);
        let coverage = |premise: &str| search.coverage(premise, "Carriers shall seal.");
        assert!(coverage("Drivers seal crates.") > 0.7 && coverage("Carriers load vans.") < 0.3);
    }
}
