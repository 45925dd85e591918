//! The models' answers, by the content that they answer. A damaged or outdated cache is ignored.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::files;

/// Answers are JSON. Only those that a build used are written back, so the cache does not grow without end.
#[derive(Default)]
pub struct Cache {
    fingerprint: String,
    stored: HashMap<String, String>,
    used: Mutex<BTreeMap<String, String>>,
}

impl Cache {
    /// The file is a line with the models' fingerprint and the checksum of the rest, then a key and an answer a line.
    pub fn open(path: Option<&Path>, fingerprint: String) -> Self {
        let text = path
            .and_then(|path| std::fs::read_to_string(path).ok())
            .unwrap_or_default();
        let body = text
            .split_once('\n')
            .filter(|(first, body)| *first == format!("{fingerprint} {}", files::sha256(body)));
        let stored = body
            .into_iter()
            .flat_map(|(_, body)| body.lines())
            .filter_map(|line| line.split_once(' '));
        Self {
            stored: stored
                .map(|(key, answer)| (key.into(), answer.into()))
                .collect(),
            fingerprint,
            used: Mutex::default(),
        }
    }

    pub fn to_text(&self) -> String {
        let body: String = self
            .used
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .map(|(key, answer)| format!("{key} {answer}\n"))
            .collect();
        format!("{} {}\n{body}", self.fingerprint, files::sha256(&body))
    }

    /// An answer for each question. `compute` sees each question that is not cached, once.
    pub fn answer<Q: Serialize + Clone, A: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        questions: &[Q],
        compute: impl FnOnce(&[Q]) -> Result<Vec<A>>,
    ) -> Result<Vec<A>> {
        let keys: Vec<String> = questions
            .iter()
            .map(|question| files::sha256(kind.to_owned() + &json(question))[..32].into())
            .collect();
        let mut known = BTreeMap::new();
        let mut missing = BTreeMap::new();
        {
            let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
            for (key, question) in keys.iter().zip(questions) {
                match used.get(key).or_else(|| self.stored.get(key)) {
                    Some(answer) => _ = known.insert(key.clone(), answer.clone()),
                    None => _ = missing.insert(key.clone(), question.clone()),
                }
            }
        }
        if !missing.is_empty() {
            let (missing_keys, missing): (Vec<String>, Vec<Q>) = missing.into_iter().unzip();
            known.extend(
                missing_keys
                    .into_iter()
                    .zip(compute(&missing)?.iter().map(json)),
            );
        }
        let answers = keys
            .iter()
            .map(|key| {
                serde_json::from_str(&known[key]).map_err(|error| {
                    crate::Error::input("the cache", format!("{error}; build with --no-cache"))
                })
            })
            .collect();
        self.used
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .append(&mut known);
        answers
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data serialises")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_cache_of_the_same_models_answers() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let asked = |cache: &Cache| {
            let mut asked = 0;
            let answers = cache.answer("length", &["ab", "c", "ab"], |missing| {
                Ok(missing
                    .iter()
                    .inspect(|_| asked += 1)
                    .map(|word| word.len())
                    .collect())
            });
            assert_eq!(answers.unwrap(), [2, 1, 2]);
            asked
        };
        let first = Cache::open(None, "models".into());
        assert_eq!(asked(&first), 2);
        std::fs::write(&file, first.to_text()).unwrap();
        assert_eq!(asked(&Cache::open(Some(file.path()), "models".into())), 0);
        assert_eq!(asked(&Cache::open(Some(file.path()), "others".into())), 2);
        std::fs::write(&file, first.to_text().replace(" 2\n", " 7\n")).unwrap();
        assert_eq!(asked(&Cache::open(Some(file.path()), "models".into())), 2);
    }
}
