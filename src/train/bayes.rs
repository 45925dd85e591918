//! Multinomial naive Bayes over words, as a baseline.

use std::collections::HashMap;

pub struct NaiveBayes {
    /// By word, its count under each label.
    counts: HashMap<String, Vec<f32>>,
    /// By label, its count of examples and of words.
    totals: Vec<(f32, f32)>,
}

impl NaiveBayes {
    pub fn new<'a>(labels: usize, examples: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut model = Self {
            counts: HashMap::new(),
            totals: vec![(0.0, 0.0); labels],
        };
        for (text, label) in examples {
            model.totals[label].0 += 1.0;
            for word in crate::lexicon::words(text) {
                model
                    .counts
                    .entry(word)
                    .or_insert_with(|| vec![0.0; labels])[label] += 1.0;
                model.totals[label].1 += 1.0;
            }
        }
        model
    }

    pub fn probabilities(&self, text: &str) -> Vec<f32> {
        let known: Vec<&Vec<f32>> = crate::lexicon::words(text)
            .iter()
            .filter_map(|word| self.counts.get(word))
            .collect();
        let score = |(label, (examples, words)): (usize, &(f32, f32))| {
            let each = known
                .iter()
                .map(|counts| ((counts[label] + 1.0) / (words + self.counts.len() as f32)).ln());
            examples.ln() + each.sum::<f32>()
        };
        crate::neural::softmax(
            &self
                .totals
                .iter()
                .enumerate()
                .map(score)
                .collect::<Vec<_>>(),
            1.0,
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_are_smoothed_by_one() {
        let model = super::NaiveBayes::new(2, [("red red", 0), ("blue", 1)].into_iter());
        // 3/4 against 1/3
        assert!((model.probabilities("red unseen")[0] - 9.0 / 13.0).abs() < 1e-5);
    }
}
