//! The models on their own, for text that is in no document.

use serde::Serialize;

use super::Engine;
use crate::comply::{LABELS, Probabilities};
use crate::error::Result;
use crate::syntax::treebank::{read_conllu, rewrite_conllu};

const PAIRS_A_BATCH: usize = 256;

/// Whether a hypothesis follows from a premise. The probabilities have four decimals.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entailment {
    /// The name of the likeliest of the three.
    pub label: &'static str,
    /// That it follows.
    pub entailment: f64,
    /// That the premise leaves it open.
    pub neutral: f64,
    /// That the premise rules it out.
    pub contradiction: f64,
}

impl Entailment {
    fn new(shares: Probabilities) -> Self {
        let likeliest = (0..3)
            .max_by(|&a, &b| shares[a].total_cmp(&shares[b]))
            .unwrap_or(1);
        let [entailment, neutral, contradiction] =
            shares.map(|share| (f64::from(share) * 1e4).round() / 1e4);
        Self {
            label: LABELS[likeliest],
            entailment,
            neutral,
            contradiction,
        }
    }
}

impl Engine {
    /// Judges pairs of a premise and a hypothesis, and hands `each` the answers in order, a batch at a time.
    pub fn entail(
        &self,
        pairs: &[(&str, &str)],
        mut each: impl FnMut(Vec<Entailment>) -> Result<()>,
    ) -> Result<()> {
        let (model, mut done) = (self.models.plain_inference()?, 0);
        for some in pairs.chunks(PAIRS_A_BATCH) {
            self.options.progress.go_on()?;
            let shares = model.infer(some)?;
            done += some.len();
            self.options.progress.work("inferring", done, pairs.len());
            each(shares.into_iter().map(Entailment::new).collect())?;
        }
        Ok(())
    }

    /// CoNLL-U with the parser's lemmas, tags and relations for the words that it gives. `name` is for messages.
    pub fn parse_conllu(&self, name: &str, text: &str) -> Result<String> {
        let given = read_conllu(name, text)?;
        let words: Vec<Vec<&str>> = given
            .iter()
            .map(|tree| tree.iter().map(|word| word.form.as_str()).collect())
            .collect();
        Ok(rewrite_conllu(text, &self.models.parse(&words)?))
    }

    /// Loads the encoder, and returns a function that gives each text's vector.
    pub fn embedder(&self) -> Result<impl Fn(&[&str]) -> Vec<Vec<f32>> + use<>> {
        self.models.embedder()
    }
}
