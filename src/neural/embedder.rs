//! Sentences as vectors, so that those close in meaning can be found.

use rayon::prelude::*;

use super::{Encoder, Precision, Pretrained, WordPieces};
use crate::error::Result;

/// The encoder learned from texts this long. A longer one is the mean of its windows.
const WINDOW: usize = 126;

pub struct Embedder(Encoder);

impl Embedder {
    pub fn new(pretrained: &Pretrained, precision: Precision) -> Result<Self> {
        Encoder::new(pretrained, None, precision).map(Self)
    }

    /// Each has length one.
    pub fn embed(&self, splitter: &WordPieces, texts: &[&str]) -> Vec<Vec<f32>> {
        let marked = |pieces: &[u32]| [&[splitter.start], pieces, &[splitter.end]].concat();
        let windows: Vec<Vec<Vec<u32>>> = texts
            .par_iter()
            .map(|text| splitter.of_text(text).chunks(WINDOW).map(marked).collect())
            .collect();
        let width = self.0.width();
        let sum = |rows: &[f32]| {
            (0..width)
                .map(|at| rows.iter().skip(at).step_by(width).sum())
                .collect::<Vec<f32>>()
        };
        let all: Vec<&[u32]> = windows.iter().flatten().map(Vec::as_slice).collect();
        let mut sums = self.0.map(&all, |_, rows| sum(rows)).into_iter();
        let vector = |windows: &Vec<Vec<u32>>| {
            let total = sum(&sums
                .by_ref()
                .take(windows.len())
                .flatten()
                .collect::<Vec<f32>>());
            let length = similarity(&total, &total).sqrt().max(f32::MIN_POSITIVE);
            total.iter().map(|value| value / length).collect()
        };
        windows.iter().map(vector).collect()
    }
}

pub fn similarity(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}
