//! The words around one frame's anchor as a chain of tags, scored as a whole so that no span comes out ragged.

use std::ops::Range;

use super::frame::Key;

/// Outside every argument, then the first and the later words of each key.
pub const TAGS: usize = 1 + 2 * Key::ALL.len();
pub const OUTSIDE: usize = 0;

pub fn tag(key: Key, is_first: bool) -> usize {
    1 + 2 * key as usize + usize::from(!is_first)
}

fn key_of(tag: usize) -> Option<Key> {
    Some(Key::ALL[tag.checked_sub(1)? / 2])
}

fn continues(tag: usize) -> bool {
    tag != OUTSIDE && tag.is_multiple_of(2)
}

type Row = [f64; TAGS];

/// A linear-chain conditional random field over one unit's words.
pub struct Chain {
    /// The exponentials of each word's scores, less their highest.
    emissions: Vec<Row>,
    /// Likewise from each tag to the next; zero where a span would continue that has not begun.
    transitions: [Row; TAGS],
}

/// How likely each tag of each word is, and how often each transition is expected.
pub struct Marginals {
    pub tags: Vec<Row>,
    pub transitions: [Row; TAGS],
}

impl Chain {
    /// Both are rows of [`TAGS`] scores.
    pub fn new(scores: &[f32], transitions: &[f32]) -> Self {
        let exponentials = |row: &[f32]| {
            let highest = row.iter().copied().fold(f32::MIN, f32::max);
            std::array::from_fn(|tag| f64::from(row[tag] - highest).exp().max(1e-30))
        };
        let step = |from: usize, to: usize| {
            let is_stray = continues(to) && key_of(from) != key_of(to);
            if is_stray {
                0.0
            } else {
                f64::from(transitions[from * TAGS + to]).exp()
            }
        };
        Self {
            emissions: scores.chunks(TAGS).map(exponentials).collect(),
            transitions: std::array::from_fn(|from| std::array::from_fn(|to| step(from, to))),
        }
    }

    /// Before the first word, the chain is outside every argument.
    fn start() -> Row {
        std::array::from_fn(|tag| f64::from(tag == OUTSIDE))
    }

    pub fn marginals(&self) -> Marginals {
        let mut forward = vec![Self::start()];
        for emission in &self.emissions {
            let before = forward[forward.len() - 1];
            let reaching = |to: usize| {
                (0..TAGS)
                    .map(|from| before[from] * self.transitions[from][to])
                    .sum::<f64>()
            };
            forward.push(normalised(std::array::from_fn(|to| {
                reaching(to) * emission[to]
            })));
        }
        let mut marginals = Marginals {
            tags: vec![[0.0; TAGS]; self.emissions.len()],
            transitions: [[0.0; TAGS]; TAGS],
        };
        let mut backward = [1.0; TAGS];
        for (word, emission) in self.emissions.iter().enumerate().rev() {
            marginals.tags[word] = normalised(std::array::from_fn(|tag| {
                forward[word + 1][tag] * backward[tag]
            }));
            let onward =
                |from: usize, to: usize| self.transitions[from][to] * emission[to] * backward[to];
            let leaving: Row =
                std::array::from_fn(|from| (0..TAGS).map(|to| onward(from, to)).sum());
            let total: f64 = (0..TAGS)
                .map(|from| forward[word][from] * leaving[from])
                .sum();
            for (from, row) in marginals.transitions.iter_mut().enumerate() {
                for (to, expected) in row.iter_mut().enumerate() {
                    *expected += forward[word][from] * onward(from, to) / total;
                }
            }
            backward = normalised(leaving);
        }
        marginals
    }

    /// The spans of the likeliest chain of tags.
    pub fn best_spans(&self) -> Vec<(Key, Range<usize>)> {
        let argmax = |score: &dyn Fn(usize) -> f64| {
            (0..TAGS)
                .max_by(|a, b| score(*a).total_cmp(&score(*b)))
                .unwrap_or(OUTSIDE)
        };
        let (mut best, mut sources) = (Self::start(), Vec::new());
        for emission in &self.emissions {
            let from: [usize; TAGS] =
                std::array::from_fn(|to| argmax(&|from| best[from] * self.transitions[from][to]));
            best = normalised(std::array::from_fn(|to| {
                best[from[to]] * self.transitions[from[to]][to] * emission[to]
            }));
            sources.push(from);
        }
        let (mut tags, mut tag) = (vec![OUTSIDE; sources.len()], argmax(&|tag| best[tag]));
        for (word, from) in sources.iter().enumerate().rev() {
            tags[word] = tag;
            tag = from[tag];
        }
        let mut spans: Vec<(Key, Range<usize>)> = Vec::new();
        for (word, &tag) in tags.iter().enumerate() {
            match spans.last_mut() {
                Some((_, span)) if continues(tag) => span.end = word + 1,
                _ => spans.extend(key_of(tag).map(|key| (key, word..word + 1))),
            }
        }
        spans
    }
}

impl Marginals {
    /// That a word lies in an argument with this key.
    pub fn of(&self, word: usize, key: Key) -> f32 {
        (self.tags[word][tag(key, true)] + self.tags[word][tag(key, false)]) as f32
    }
}

fn normalised(row: Row) -> Row {
    let total: f64 = row.iter().sum();
    row.map(|value| value / total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marginals_and_the_best_chain_equal_enumeration() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut numbers =
            |count: usize| (0..count).map(|_| random.f32() * 6.0).collect::<Vec<f32>>();
        let chain = Chain::new(&numbers(3 * TAGS), &numbers(TAGS * TAGS));
        let paths = (0..TAGS.pow(3))
            .map(|path| [OUTSIDE, path % TAGS, path / TAGS % TAGS, path / TAGS / TAGS]);
        let weight = |path: &[usize; 4]| {
            (0..3)
                .map(|word| {
                    chain.transitions[path[word]][path[word + 1]]
                        * chain.emissions[word][path[word + 1]]
                })
                .product::<f64>()
        };
        let total: f64 = paths.clone().map(|path| weight(&path)).sum();
        let marginals = chain.marginals();
        for tag in 0..TAGS {
            let share = paths
                .clone()
                .filter(|path| path[2] == tag)
                .map(|path| weight(&path))
                .sum::<f64>()
                / total;
            assert!((marginals.tags[1][tag] - share).abs() < 1e-9);
            let uses = |path: [usize; 4]| {
                weight(&path)
                    * path
                        .windows(2)
                        .filter(|step| *step == [OUTSIDE, tag])
                        .count() as f64
            };
            assert!(
                (marginals.transitions[OUTSIDE][tag]
                    - paths.clone().map(uses).sum::<f64>() / total)
                    .abs()
                    < 1e-9
            );
        }
        let best = paths
            .max_by(|a, b| weight(a).total_cmp(&weight(b)))
            .unwrap();
        let mut found = [OUTSIDE; 4];
        for (key, span) in chain.best_spans() {
            span.clone()
                .for_each(|word| found[word + 1] = tag(key, word == span.start));
        }
        assert_eq!(found, best);
    }
}
