//! Folds and figures for `ordain evaluate`. Labels are numbers here.

use std::collections::BTreeMap;

/// A method's answer for one example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    pub label: usize,
    /// What a threshold is compared with: the distance over the vertex count, or one minus the probability.
    pub doubt: f32,
}

impl Guess {
    pub fn likeliest(probabilities: impl IntoIterator<Item = f32>) -> Self {
        let (label, probability) = probabilities
            .into_iter()
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        Self {
            label,
            doubt: 1.0 - probability,
        }
    }
}

/// Each example's fold. Given documents, none is split; otherwise each fold gets its share of each label.
pub fn folds(
    labels: &[usize],
    documents: Option<&[&str]>,
    count: usize,
    random: &mut fastrand::Rng,
) -> Vec<usize> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    random.shuffle(&mut order);
    order.sort_by_key(|&example| labels[example]);
    let (mut folds, mut dealt) = (vec![0; labels.len()], BTreeMap::new());
    for (turn, example) in order.into_iter().enumerate() {
        let next = dealt.len();
        folds[example] = documents.map_or(turn, |documents| {
            *dealt.entry(documents[example]).or_insert(next)
        }) % count;
    }
    folds
}

/// A label drawn as often as it occurs in training.
pub fn weighted_random(training: &[usize], random: &mut fastrand::Rng) -> Guess {
    Guess {
        label: training[random.usize(..training.len())],
        doubt: 0.0,
    }
}

pub struct Scores {
    /// By right label, then by guess.
    pub confusion: Vec<Vec<usize>>,
}

impl Scores {
    pub fn new(labels: usize, right_and_guessed: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut confusion = vec![vec![0; labels]; labels];
        right_and_guessed.for_each(|(right, guessed)| confusion[right][guessed] += 1);
        Self { confusion }
    }

    fn size(&self, label: usize) -> usize {
        self.confusion[label].iter().sum()
    }

    pub fn total(&self) -> usize {
        self.confusion.iter().flatten().sum()
    }

    /// Precision, recall and F1.
    pub fn of_label(&self, label: usize) -> [f64; 3] {
        let (right, guessed) = (
            self.confusion[label][label],
            self.confusion.iter().map(|row| row[label]).sum::<usize>(),
        );
        [
            (right, guessed),
            (right, self.size(label)),
            (2 * right, guessed + self.size(label)),
        ]
        .map(|(part, whole)| part as f64 / whole.max(1) as f64)
    }

    /// Precision, recall and F1, each weighted by the labels' sizes.
    pub fn weighted(&self) -> [f64; 3] {
        let sum = |figure: usize| {
            (0..self.confusion.len())
                .map(|label| self.of_label(label)[figure] * self.size(label) as f64)
                .sum::<f64>()
        };
        [0, 1, 2].map(|figure| sum(figure) / self.total().max(1) as f64)
    }

    /// With one label for each example, this is the accuracy.
    pub fn micro_f1(&self) -> f64 {
        self.weighted()[1]
    }

    pub fn macro_f1(&self) -> f64 {
        let present: Vec<usize> = (0..self.confusion.len())
            .filter(|&label| self.size(label) > 0)
            .collect();
        present
            .iter()
            .map(|&label| self.of_label(label)[2])
            .sum::<f64>()
            / present.len().max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_the_textbooks() {
        let scores = Scores::new(2, [(0, 0), (0, 0), (0, 1), (1, 1)].into_iter());
        assert_eq!(
            (scores.of_label(0), scores.of_label(1)),
            ([1.0, 2.0 / 3.0, 0.8], [0.5, 1.0, 2.0 / 3.0])
        );
        assert_eq!(
            (scores.weighted()[0], scores.micro_f1(), scores.macro_f1()),
            (0.875, 0.75, (0.8 + 2.0 / 3.0) / 2.0)
        );
    }

    #[test]
    fn folds_are_stratified_or_keep_documents_whole() {
        let (labels, mut random): (Vec<usize>, _) = (
            (0..60).map(|at| usize::from(at % 4 == 0)).collect(),
            fastrand::Rng::with_seed(1),
        );
        let stratified = folds(&labels, None, 5, &mut random);
        assert!((0..5).all(|fold| {
            (0..60)
                .filter(|&at| stratified[at] == fold && labels[at] == 1)
                .count()
                == 3
        }));
        let documents: Vec<&str> = (0..60).map(|at| ["a", "b", "c"][at % 3]).collect();
        let whole = folds(&labels, Some(&documents), 5, &mut random);
        assert!((3..60).all(|at| whole[at] == whole[at - 3] && whole[at] != whole[at - 1]));
    }
}
