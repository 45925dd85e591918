//! Named lists of words, and the files that hold them.

use std::collections::HashSet;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// One `[section]` of a word file. Entries are separated by commas or line ends; `a = b` gives `a` a value.
#[derive(Debug, Default, PartialEq)]
pub struct WordList {
    values: FxHashMap<String, String>,
    /// Every entry as words, longest first.
    phrases: Vec<Vec<String>>,
    first_words: HashSet<String, FxBuildHasher>,
}

impl WordList {
    /// Adds the entries of one line.
    pub fn extend(&mut self, line: &str) {
        let entries = line.split(',').map(str::trim);
        for entry in entries.filter(|entry| !entry.is_empty()) {
            let (entry, value) = entry.split_once(" = ").unwrap_or((entry, ""));
            let phrase: Vec<String> = entry.split(' ').map(str::to_owned).collect();
            self.values.insert(entry.into(), value.into());
            self.first_words.insert(phrase[0].clone());
            let place = self
                .phrases
                .partition_point(|other| other.len() >= phrase.len());
            self.phrases.insert(place, phrase);
        }
    }

    /// The line that [`WordList::extend`] makes this list from.
    pub fn line(&self) -> String {
        let written = self.entries().map(|entry| match self.value(&entry) {
            None | Some("") => entry,
            Some(value) => format!("{entry} = {value}"),
        });
        written.collect::<Vec<_>>().join(", ")
    }

    pub fn has(&self, entry: &str) -> bool {
        self.values.contains_key(entry)
    }

    pub fn value(&self, entry: &str) -> Option<&str> {
        self.values.get(entry).map(String::as_str)
    }

    /// An entry with its value.
    pub fn entry(&self, entry: &str) -> Option<(&str, &str)> {
        let (entry, value) = self.values.get_key_value(entry)?;
        Some((entry, value))
    }

    /// The length of the longest entry that `words` start with.
    pub fn prefix_of(&self, words: &[impl AsRef<str>]) -> Option<usize> {
        let fits = |phrase: &&Vec<String>| {
            phrase.len() <= words.len() && phrase.iter().zip(words).all(|(a, b)| a == b.as_ref())
        };
        self.first_words.get(words.first()?.as_ref())?;
        self.phrases.iter().find(fits).map(Vec::len)
    }

    pub fn occurs_in(&self, words: &[impl AsRef<str>]) -> bool {
        (0..words.len()).any(|start| self.prefix_of(&words[start..]).is_some())
    }

    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.phrases.iter().map(|phrase| phrase.join(" "))
    }
}

pub type Lists = FxHashMap<String, WordList>;

pub fn parse<'a>(files: impl IntoIterator<Item = &'a str>) -> Lists {
    let (mut lists, mut name) = (Lists::default(), "");
    let lines = files.into_iter().flat_map(str::lines).map(str::trim);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[') {
            Some(section) => name = section.trim_end_matches(']'),
            None => lists.entry(name.into()).or_default().extend(line),
        }
    }
    lists
}
