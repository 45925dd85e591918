//! The key to a table: what its marks mean, and what a document says of all its tables.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::caption;
use crate::document::{Document, Unit};
use crate::extract::Phrase;
use crate::lexicon::{self, list};

/// The marks that a text explains, each with its meaning: `R = read`, `"X" means denied`, `Yes: may do it`.
pub fn entries(text: &str) -> Vec<(String, String)> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        let key = r#"(?:^|[ ,;(])(?:(?:An?|an?|The|the) )?"?(?<key>(?i:(?:blank|empty) cells?|check mark)|\([^\s()]{1,2}\)|[^\s,;:"(=]{1,12})"?"#;
        let verb = r" (?:in a cell )?(?:means|mean|indicates|denotes|marks|shows|signifies|stands for)(?: that)? ";
        Regex::new(&format!(r"{key}(?:(?<equals> ?= ?)|: | [-–—|] |{verb})"))
            .expect("the pattern is valid")
    });
    let text = without_title(caption::without_number(text));
    let is_mark = |found: &Captures| {
        let (key, lower) = (&found["key"], found["key"].to_lowercase());
        found.name("equals").is_some()
            || key.chars().count() <= 3 && !key.contains(char::is_lowercase)
            || list("mark-names").has(&lower)
            || list("cells").has(&lower)
            || found[0].contains('"')
    };
    let keys: Vec<Captures> = ENTRY.captures_iter(text).filter(is_mark).collect();
    let entry = |(at, found): (usize, &Captures)| {
        let end = keys
            .get(at + 1)
            .map_or(text.len(), |next| next.get_match().start());
        let meaning = text[found.get_match().end()..end].trim_end_matches(" and");
        let meaning = meaning.trim_matches([' ', ',', ';', '.', '"', '|']);
        let key = found["key"].to_lowercase();
        let key = list("mark-names").value(&key).map_or(key, str::to_owned);
        (key, meaning.to_owned())
    };
    keys.iter().enumerate().map(entry).collect()
}

fn without_title(text: &str) -> &str {
    match text.split_once(": ") {
        Some((title, rest)) if list("legend-headings").has(&title.to_lowercase()) => rest,
        _ => text,
    }
}

pub fn is_key_heading(unit: &Unit) -> bool {
    let words = lexicon::words(&unit.text);
    words.len() <= 3 && list("legend-headings").occurs_in(&words) || unit.text.contains('=')
}

/// "Code | Meaning"
pub fn is_key_header(unit: &Unit) -> bool {
    let words = lexicon::words(&unit.text);
    words.len() <= 3
        && (list("legend-headings").occurs_in(&words) || words.contains(&"meaning".into()))
}

/// "D: denied" is a run-in label and a sentence.
pub fn with_label(document: &Document, unit: &Unit) -> String {
    let label = unit.parent.map(|parent| &document.units[parent]);
    match label.filter(|label| label.is_heading() && label.paragraph == unit.paragraph) {
        Some(label) => format!("{} {}", label.text, unit.text),
        None => unit.text.clone(),
    }
}

/// Whether a unit only says what one of these labels means: "Remove notes: remove notes that others made."
pub fn explains_label(document: &Document, unit: &Unit, labels: &HashSet<String>) -> bool {
    let Some(term) = unit.parent.filter(|&term| {
        let label = document.units[term].text.trim_end_matches([':', '.']);
        labels.contains(&label.to_lowercase())
    }) else {
        return false;
    };
    let mut headings = document.headings(term).map(|at| &document.units[at]);
    let words = lexicon::words(&unit.text);
    headings.next().is_some_and(is_key_heading)
        && ["modals", "denying-words", "limiting-words"]
            .iter()
            .all(|name| !list(name).occurs_in(&words))
}

/// What holds for every table of a document.
#[derive(Default)]
pub struct Key {
    /// Those that stand apart from their tables: under their own heading, as a table, or with equals signs.
    pub entries: Vec<(String, String)>,
    /// "Action: an action on other users' data"
    pub things: Vec<Phrase>,
    /// For each word, the nouns that it modifies after "in": "private" in "in a private group".
    settings: HashMap<String, BTreeSet<String>>,
}

impl Key {
    pub fn of(document: &Document) -> Self {
        static SETTING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\b[Ii]n (?:an? |the )?([A-Za-z-]+) ([a-z]+)\b")
                .expect("the pattern is valid")
        });
        let (mut key, units) = (Self::default(), &document.units);
        for (at, unit) in units.iter().enumerate() {
            let mut headings = document.headings(at).map(|heading| &units[heading]);
            let is_in_key = headings.next().is_some_and(is_key_heading)
                || unit
                    .parent
                    .is_some_and(|header| is_key_header(&units[header]));
            if is_in_key || unit.text.contains(" = ") {
                key.entries.extend(entries(&with_label(document, unit)));
            }
            if is_in_key && key.things.is_empty() {
                key.things = caption::defined_things(&unit.text);
            }
            if unit.is_tabular() {
                continue;
            }
            for found in SETTING.captures_iter(&unit.text) {
                let noun = Some(lexicon::singular(&found[2]))
                    .filter(|noun| lexicon::is_noun(noun) && !list("function-words").has(noun));
                let nouns = key.settings.entry(found[1].to_lowercase()).or_default();
                nouns.extend(noun);
            }
        }
        key
    }

    /// What "Private | Shared" are kinds of, if the document puts things in two of them.
    pub fn setting(&self, states: &[&str]) -> Option<&str> {
        let nouns = states
            .iter()
            .filter_map(|state| self.settings.get(&state.to_lowercase()));
        let shared = |noun: &&String| nouns.clone().filter(|own| own.contains(*noun)).count() > 1;
        nouns.clone().flatten().find(shared).map(String::as_str)
    }
}
