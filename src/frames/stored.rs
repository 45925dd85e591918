//! Frames kept apart from their documents, by the content of each unit: a model's answers, or labels for training.

use std::collections::BTreeMap;
use std::fmt;

use super::frame::Frame;
use super::notation::{self, Spelling};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::files;
use crate::policy::Verdict;

const FORMAT: u32 = 1;

/// The frames of one unit, as lines of the notation.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    /// The model that wrote them.
    reader: String,
    /// The unit's words, for a person who reads the file.
    comment: Option<String>,
    lines: Vec<String>,
}

/// What a model said of a document in the task for its whole set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SetAnswer {
    pub task: String,
    /// Each a unit's key or `-`, then a link or a frame.
    pub lines: Vec<String>,
}

/// What a model said of two statements.
#[derive(Clone, Debug, PartialEq)]
pub struct PairAnswer {
    pub reader: String,
    pub disagree: bool,
}

impl PairAnswer {
    /// `None` unless the word is `conflict` or `compatible`.
    pub fn new(word: &str, reader: &str) -> Option<Self> {
        let disagree = ["compatible", "conflict"]
            .iter()
            .position(|known| word.eq_ignore_ascii_case(known))?
            == 1;
        Some(Self {
            reader: reader.into(),
            disagree,
        })
    }
}

/// What a model said of a document and a requirement.
#[derive(Clone, Debug, PartialEq)]
pub struct AnsweredVerdict {
    pub reader: String,
    pub verdict: Verdict,
    /// The keys of the units that show it.
    pub units: Vec<String>,
    pub requirement: String,
}

impl AnsweredVerdict {
    /// From `KEY VERDICT UNIT... # REQUIREMENT`, with its key.
    fn parse(line: &str, reader: &str) -> Option<(String, Self)> {
        let (own, requirement) = line.split_once(" # ")?;
        let mut words = own.split(' ');
        let key = words.next()?.into();
        let answer = Self {
            reader: reader.into(),
            verdict: Verdict::named(words.next()?)?,
            units: words.map(str::to_owned).collect(),
            requirement: requirement.into(),
        };
        Some((key, answer))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Entries {
    verdicts: BTreeMap<String, AnsweredVerdict>,
    /// By key, in the document's order.
    units: indexmap::IndexMap<String, Entry>,
    set: Option<SetAnswer>,
    /// By the id of the pair.
    pairs: BTreeMap<String, PairAnswer>,
}

/// Entries by document name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoredFrames(BTreeMap<String, Entries>);

/// A unit is known by its words and by those that it stands under, so an edit elsewhere leaves its key alone.
pub fn unit_key(document: &Document, unit: usize) -> String {
    let texts: Vec<&str> = [unit]
        .into_iter()
        .chain(document.ancestors(unit))
        .map(|each| &*document.units[each].text)
        .collect();
    files::sha256(texts.join("\n"))[..12].into()
}

impl StoredFrames {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let (mut stored, mut document, mut reader) =
            (Self::default(), String::new(), String::new());
        let mut key = None;
        for (number, line) in (1..).zip(text.lines()) {
            let fault = |cause: &str| Error::input(format!("{name}:{number}"), cause);
            let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            match word {
                "" | "#" => {}
                "format" if rest.parse().is_ok_and(|format: u32| format <= FORMAT) => {}
                "format" => {
                    return Err(fault(
                        "its format is newer than this ordain reads; upgrade ordain",
                    ));
                }
                "document" => (document, key) = (rest.into(), None),
                "reader" => reader = rest.into(),
                "set" => stored.answer_set(
                    &document,
                    SetAnswer {
                        task: rest.into(),
                        lines: Vec::new(),
                    },
                ),
                "verdict" => {
                    let (key, answer) = AnsweredVerdict::parse(rest, &reader).ok_or_else(|| {
                        fault("expected `verdict KEY VERDICT UNIT... # REQUIREMENT`")
                    })?;
                    stored.verdicts_mut(&document).insert(key, answer);
                }
                "link" => {
                    let answer = stored
                        .0
                        .get_mut(&document)
                        .and_then(|entries| entries.set.as_mut());
                    answer
                        .ok_or_else(|| fault("this link follows no `set` line"))?
                        .lines
                        .push(rest.into());
                }
                "pair" => {
                    let (id, word) = rest.split_once(' ').unwrap_or_default();
                    let answer = PairAnswer::new(word, &reader);
                    let answer = answer.ok_or_else(|| {
                        fault("expected `pair ID conflict` or `pair ID compatible`")
                    })?;
                    stored.answer_pair(&document, id, answer);
                }
                "unit" => {
                    let (own, comment) = rest
                        .split_once(" # ")
                        .map_or((rest, None), |(own, words)| (own, Some(words.into())));
                    let entry = Entry {
                        reader: reader.clone(),
                        comment,
                        lines: Vec::new(),
                    };
                    stored
                        .0
                        .entry(document.clone())
                        .or_default()
                        .units
                        .insert(own.into(), entry);
                    key = Some(own);
                }
                _ if super::Force::named(word).is_none() => {
                    return Err(fault(
                        "expected `document`, `reader`, `unit`, `set`, `link`, `pair`, `verdict` or a frame",
                    ));
                }
                _ => {
                    let entry = key.and_then(|key| stored.0.get_mut(&document)?.units.get_mut(key));
                    entry
                        .ok_or_else(|| fault("this frame follows no `unit` line"))?
                        .lines
                        .push(line.trim().into());
                }
            }
        }
        Ok(stored)
    }

    /// The entries of a file about one document, under that document's present name.
    pub fn renamed(self, name: &str) -> Self {
        Self(
            self.0
                .into_values()
                .map(|entries| (name.into(), entries))
                .collect(),
        )
    }

    pub fn set_answer(&self, name: &str) -> Option<&SetAnswer> {
        self.0.get(name)?.set.as_ref()
    }

    pub fn answer_set(&mut self, name: &str, answer: SetAnswer) {
        self.0.entry(name.into()).or_default().set = Some(answer);
    }

    pub fn pair_answers(&self) -> BTreeMap<String, PairAnswer> {
        self.0
            .values()
            .flat_map(|entries| entries.pairs.clone())
            .collect()
    }

    pub fn answer_pair(&mut self, name: &str, id: &str, answer: PairAnswer) {
        self.0
            .entry(name.into())
            .or_default()
            .pairs
            .insert(id.into(), answer);
    }

    pub fn verdicts(&self, name: &str) -> BTreeMap<String, AnsweredVerdict> {
        let entries = self.0.get(name);
        entries.map(|own| own.verdicts.clone()).unwrap_or_default()
    }

    pub fn verdicts_mut(&mut self, name: &str) -> &mut BTreeMap<String, AnsweredVerdict> {
        &mut self.0.entry(name.into()).or_default().verdicts
    }

    /// Drops the entries of units that the document no longer has, and puts the rest in its order.
    pub fn keep_current(&mut self, name: &str, document: &Document) {
        let Some(Entries { units, .. }) = self.0.get_mut(name) else {
            return;
        };
        let keys = (0..document.units.len()).map(|unit| unit_key(document, unit));
        *units = keys
            .filter_map(|key| units.swap_remove_entry(&key))
            .collect();
    }

    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// A unit's frames and who wrote them. `None` if it has no entry, or its entry quotes words that have changed.
    pub fn get(&self, name: &str, document: &Document, unit: usize) -> Option<(&str, Vec<Frame>)> {
        let entry = self.0.get(name)?.units.get(&unit_key(document, unit))?;
        let frames = entry
            .lines
            .iter()
            .map(|line| notation::parse(document, unit, line).ok());
        Some((&entry.reader, frames.collect::<Option<_>>()?))
    }

    pub fn set(
        &mut self,
        name: &str,
        (document, unit): (&Document, usize),
        reader: &str,
        frames: &[Frame],
        spelling: Spelling,
    ) {
        let entry = Entry {
            reader: reader.into(),
            comment: (spelling == Spelling::Words && !frames.is_empty())
                .then(|| document.units[unit].text.replace('\n', " ")),
            lines: frames
                .iter()
                .map(|frame| notation::print(document, unit, frame, spelling))
                .collect(),
        };
        self.0
            .entry(name.into())
            .or_default()
            .units
            .insert(unit_key(document, unit), entry);
    }
}

impl fmt::Display for StoredFrames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "format {FORMAT}")?;
        for (name, entries) in &self.0 {
            writeln!(f, "\ndocument {name}")?;
            let mut reader = None;
            for (key, entry) in &entries.units {
                if reader.replace(&entry.reader) != Some(&entry.reader) {
                    writeln!(f, "reader {}", entry.reader)?;
                }
                match &entry.comment {
                    Some(words) => writeln!(f, "unit {key} # {words}")?,
                    None => writeln!(f, "unit {key}")?,
                }
                entry
                    .lines
                    .iter()
                    .try_for_each(|line| writeln!(f, "  {line}"))?;
            }
            for (id, answer) in &entries.pairs {
                if reader.replace(&answer.reader) != Some(&answer.reader) {
                    writeln!(f, "reader {}", answer.reader)?;
                }
                let word = if answer.disagree {
                    "conflict"
                } else {
                    "compatible"
                };
                writeln!(f, "pair {id} {word}")?;
            }
            for (key, answer) in &entries.verdicts {
                if reader.replace(&answer.reader) != Some(&answer.reader) {
                    writeln!(f, "reader {}", answer.reader)?;
                }
                let units = String::from_iter(answer.units.iter().map(|unit| format!(" {unit}")));
                let verdict = answer.verdict.name();
                writeln!(f, "verdict {key} {verdict}{units} # {}", answer.requirement)?;
            }
            if let Some(SetAnswer { task, lines }) = &entries.set {
                writeln!(f, "set {task}")?;
                lines
                    .iter()
                    .try_for_each(|line| writeln!(f, "  link {line}"))?;
            }
        }
        Ok(())
    }
}
