//! Self-attention within one sequence, with DeBERTa's relative positions where a checkpoint has them.

use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::kernels::{add_product, band, matrix, product};

/// No sequence has more pieces.
const LONGEST: usize = 512;

/// A query and a key for each bucket of distances between two pieces.
pub struct Relative {
    projected: Vec<f32>,
    /// By distance plus [`LONGEST`].
    buckets: Vec<usize>,
}

impl Relative {
    /// `projected` has a row for each bucket: its query, then its key.
    pub fn new(projected: Vec<f32>, width: usize) -> Self {
        let span = projected.len() / (4 * width);
        let exact = (span / 2) as f32;
        // Near distances have a bucket each, and far ones share them on a logarithmic scale.
        let bucket = |distance: f32| {
            let far = ((distance.abs() / exact).ln() / ((LONGEST - 1) as f32 / exact).ln()
                * (exact - 1.0))
                .ceil()
                + exact;
            let signed = if distance.abs() <= exact {
                distance
            } else {
                far.copysign(distance)
            };
            ((signed + span as f32) as usize).min(2 * span - 1)
        };
        Self {
            projected,
            buckets: (0..=2 * LONGEST)
                .map(|at| bucket(at as f32 - LONGEST as f32))
                .collect(),
        }
    }

    /// The queries (0) or keys (1) of the buckets that a head's sequence can reach.
    fn reachable(&self, head: &Head, part: usize) -> Matrix<'_> {
        let (first, count) = self.reach(head.rows);
        band(
            &self.projected[(2 * first + part) * head.width + head.first_column..],
            count,
            head.columns,
            2 * head.width,
        )
    }

    /// The first bucket that a sequence of this length can reach, and how many.
    fn reach(&self, rows: usize) -> (usize, usize) {
        let first = self.buckets[LONGEST + 1 - rows];
        (first, self.buckets[LONGEST + rows - 1] + 1 - first)
    }

    /// Visits each pair of pieces with its place in the scores, and in the query's and the key's row of buckets.
    fn each_pair(&self, rows: usize, mut visit: impl FnMut(usize, usize, usize)) {
        let (first, count) = self.reach(rows);
        for query in 0..rows {
            for key in 0..rows {
                let bucket = self.buckets[LONGEST + query - key] - first;
                visit(
                    query * rows + key,
                    query * count + bucket,
                    key * count + bucket,
                );
            }
        }
    }
}

/// One attention head of one sequence, within rows that each hold a piece's query, key and value.
#[derive(Clone, Copy)]
pub struct Head {
    first_row: usize,
    rows: usize,
    first_column: usize,
    columns: usize,
    width: usize,
}

impl Head {
    pub fn all(lengths: &[usize], width: usize, heads: usize) -> Vec<Self> {
        let (columns, mut first_row, mut all) = (width / heads, 0, Vec::new());
        for &rows in lengths {
            all.extend((0..heads).map(|head| Self {
                first_row,
                rows,
                first_column: head * columns,
                columns,
                width,
            }));
            first_row += rows;
        }
        all
    }

    /// This head's block in the `part`th of `parts` matrices that lie side by side.
    fn read<'a>(&self, values: &'a [f32], part: usize, parts: usize) -> Matrix<'a> {
        band(
            &values[self.offset(part, parts)..],
            self.rows,
            self.columns,
            parts * self.width,
        )
    }

    fn write(&self, values: &mut [f32], part: usize, parts: usize, block: &[f32]) {
        let rows = values[self.offset(part, parts)..].chunks_mut(parts * self.width);
        rows.zip(block.chunks(self.columns))
            .for_each(|(row, block)| row[..self.columns].copy_from_slice(block));
    }

    fn offset(&self, part: usize, parts: usize) -> usize {
        (self.first_row * parts + part) * self.width + self.first_column
    }

    fn temperature(&self, relative: Option<&Relative>) -> f32 {
        ((self.columns * if relative.is_some() { 3 } else { 1 }) as f32)
            .sqrt()
            .recip()
    }

    /// Writes this head's output and returns its attention weights.
    pub fn attend(&self, qkv: &[f32], relative: Option<&Relative>, out: &mut [f32]) -> Vec<f32> {
        let (queries, keys) = (self.read(qkv, 0, 3), self.read(qkv, 1, 3));
        let mut weights = product(queries, keys.transposed());
        if let Some(relative) = relative {
            let from_query = product(queries, relative.reachable(self, 1).transposed());
            let from_key = product(keys, relative.reachable(self, 0).transposed());
            relative.each_pair(self.rows, |pair, query, key| {
                weights[pair] += from_query[query] + from_key[key]
            });
        }
        let temperature = self.temperature(relative);
        weights.iter_mut().for_each(|score| *score *= temperature);
        for row in weights.chunks_mut(self.rows) {
            Softmax::new_mut(row).dispatch();
        }
        self.write(
            out,
            0,
            1,
            &product(matrix(&weights, self.rows), self.read(qkv, 2, 3)),
        );
        weights
    }

    /// Writes the gradient of this head's queries, keys and values, given that of its output.
    pub fn attend_backward(
        &self,
        [qkv, weights, gradient]: [&[f32]; 3],
        relative: Option<&Relative>,
        to_qkv: &mut [f32],
    ) {
        let (gradient, temperature) = (self.read(gradient, 0, 1), self.temperature(relative));
        let mut to_scores = product(gradient, self.read(qkv, 2, 3).transposed());
        for (to, weights) in to_scores
            .chunks_mut(self.rows)
            .zip(weights.chunks(self.rows))
        {
            let mean: f32 = to.iter().zip(weights).map(|(to, weight)| to * weight).sum();
            to.iter_mut()
                .zip(weights)
                .for_each(|(to, weight)| *to = weight * (*to - mean) * temperature);
        }
        let mut to_queries = product(matrix(&to_scores, self.rows), self.read(qkv, 1, 3));
        let mut to_keys = product(
            matrix(&to_scores, self.rows).transposed(),
            self.read(qkv, 0, 3),
        );
        if let Some(relative) = relative {
            let (_, count) = relative.reach(self.rows);
            let (mut by_query, mut by_key) =
                (vec![0.0; self.rows * count], vec![0.0; self.rows * count]);
            relative.each_pair(self.rows, |pair, query, key| {
                by_query[query] += to_scores[pair];
                by_key[key] += to_scores[pair];
            });
            add_product(
                &mut to_queries,
                matrix(&by_query, count),
                relative.reachable(self, 1),
            );
            add_product(
                &mut to_keys,
                matrix(&by_key, count),
                relative.reachable(self, 0),
            );
        }
        self.write(to_qkv, 0, 3, &to_queries);
        self.write(to_qkv, 1, 3, &to_keys);
        self.write(
            to_qkv,
            2,
            3,
            &product(matrix(weights, self.rows).transposed(), gradient),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_through_relative_positions_equals_finite_differences() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut numbers =
            |count: usize| (0..count).map(|_| random.f32() - 0.5).collect::<Vec<f32>>();
        let (relative, qkv, gradient) = (
            Relative::new(numbers(16 * 8), 4),
            numbers(7 * 12),
            numbers(7 * 4),
        );
        let head = Head::all(&[7], 4, 1)[0];
        let loss = |qkv: &[f32]| {
            let mut out = [0.0; 28];
            let weights = head.attend(qkv, Some(&relative), &mut out);
            (crate::neural::similarity(&out, &gradient), weights)
        };
        let mut found = vec![0.0; qkv.len()];
        head.attend_backward(
            [&qkv, &loss(&qkv).1, &gradient],
            Some(&relative),
            &mut found,
        );
        for (at, found) in found.iter().enumerate() {
            let moved =
                |step: f32| loss(&[&qkv[..at], &[qkv[at] + step], &qkv[at + 1..]].concat()).0;
            assert!(
                ((moved(0.02) - moved(-0.02)) / 0.04 - found).abs() < 1e-4,
                "{at}"
            );
        }
    }
}
