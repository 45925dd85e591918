//! The files that a build reads: documents, `.rules` files and SKOS vocabularies.

use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;

use super::reach::Reach;
use crate::classify::Classification;
use crate::document::{self, Document, Unit, UnitKind};
use crate::error::{Error, Result};
use crate::extract::{Definition, Extracted, from_words};
use crate::policy::{Directive, DocumentRecord, Entry, Judgement, is_rules_file};
use crate::resolve::Analysed;
use crate::{files, review};

#[derive(Default)]
pub struct Inputs {
    pub documents: Vec<Analysed>,
    /// Vocabularies and `.rules` files, each as a document of its statements.
    pub declarations: Vec<Analysed>,
    /// The documents that could not be read.
    pub gaps: Vec<DocumentRecord>,
    pub reach: Reach,
    /// The model's verdicts, which no `.rules` file changes.
    pub judged: OnceLock<Vec<Judgement>>,
}

impl Inputs {
    /// For work that needs the rules and no verdicts.
    pub fn unjudged(self) -> Self {
        Self {
            judged: Vec::new().into(),
            ..self
        }
    }

    pub fn judged(&self) -> &[Judgement] {
        self.judged.get().map_or(&[], Vec::as_slice)
    }

    pub fn all(&self) -> Vec<&Analysed> {
        self.documents.iter().chain(&self.declarations).collect()
    }
}

impl Reach {
    /// Nothing, for a file that has nothing to lend this build.
    pub(super) fn read_declarations(&self, path: &Path) -> Result<Option<Analysed>> {
        let text = files::read_text(path)?;
        if !is_rules_file(path) {
            return read_vocabulary(&path.display().to_string(), &text).map(Some);
        }
        let read = self.read_review(path, &text)?;
        let is_idle = read.entries.is_empty() && self.only_borrows_from(path);
        Ok((!is_idle).then_some(read))
    }

    /// The entries of a `.rules` file that bear on this build.
    pub fn read_review(&self, path: &Path, text: &str) -> Result<Analysed> {
        let name = path.display().to_string();
        let mut entries = parse_review(&name, text)?;
        self.keep_relevant(path, &mut entries);
        let mut read = of_entries(&name, text, entries);
        self.localise(path, &mut read.entries);
        Ok(read)
    }
}

pub(super) fn check_names_differ<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    names
        .find(|name| !seen.insert(*name))
        .map_or(Ok(()), |name| {
            Err(Error::input(name, "two documents have this name"))
        })
}

fn of_statements(
    name: &str,
    text: &str,
    statements: Vec<(Unit, Vec<Definition>)>,
    entries: Vec<Entry>,
) -> Analysed {
    let (units, definitions): (Vec<Unit>, Vec<_>) = statements.into_iter().unzip();
    Analysed {
        pair_answers: Default::default(),
        frames: vec![Vec::new(); units.len()],
        graphs: Default::default(),
        readers: Default::default(),
        answered_verdicts: Default::default(),
        classes: vec![Classification::NO_STATEMENT; units.len()],
        extracted: definitions
            .into_iter()
            .map(|definitions| Extracted {
                definitions,
                ..Extracted::default()
            })
            .collect(),
        document: Document {
            path: name.into(),
            sha256: files::sha256(text),
            units,
            warnings: Vec::new(),
        },
        entries,
        misfits: Default::default(),
    }
}

pub fn read_review(name: &str, text: &str) -> Result<Analysed> {
    Ok(of_entries(name, text, parse_review(name, text)?))
}

fn parse_review(name: &str, text: &str) -> Result<Vec<Entry>> {
    review::parse(text).map_err(|fault| {
        Error::input(
            format!("{name}:{}:{}", fault.line, fault.column),
            fault.message,
        )
    })
}

fn of_entries(name: &str, text: &str, entries: Vec<Entry>) -> Analysed {
    let statement = |(paragraph, entry): (usize, &Entry)| {
        let definition = match entry.directive.clone() {
            Directive::Same(short, long) => Some(Definition::Alias { short, long }),
            Directive::Beneath(narrower, broader, true) => Some(Definition::Beneath {
                narrower,
                broader,
                sure: true,
            }),
            Directive::Beneath(narrower, broader, false) => {
                Some(Definition::NotBeneath { narrower, broader })
            }
            _ => None,
        };
        let words = review::entry_text(&entry.directive, &entry.signature).replace("\n  ", "; ");
        let unit = Unit {
            line: Some(entry.line),
            span: Some(entry.span),
            ..Unit::alone(UnitKind::Literal, words, paragraph)
        };
        (unit, definition.into_iter().collect())
    };
    let statements = entries.iter().enumerate().map(statement).collect();
    of_statements(name, text, statements, entries)
}

pub(super) fn picture_gap(path: &Path) -> DocumentRecord {
    let path = path.display().to_string();
    DocumentRecord {
        warnings: vec![format!(
            "{path}: it is a picture and was not read; if it is a page of policy, run OCR on it"
        )],
        name: path.clone(),
        path,
        sha256: String::new(),
        read: false,
        provisos: Vec::new(),
    }
}

fn read_vocabulary(name: &str, text: &str) -> Result<Analysed> {
    let concepts = document::read_concepts(name, text)?;
    let statement = |(paragraph, concept): (usize, document::Concept)| {
        let document::Concept {
            label,
            other_labels: others,
            broader,
        } = concept;
        let term = |words: &String| from_words(words).words;
        let aliases = others.iter().map(|other| Definition::Alias {
            short: term(other),
            long: term(&label),
        });
        let links = broader.iter().map(|broader| Definition::Beneath {
            narrower: term(&label),
            broader: term(broader),
            sure: true,
        });
        let parts = others.iter().map(|other| format!(", also {other}")).chain(
            broader
                .iter()
                .map(|broader| format!(", a kind of {broader}")),
        );
        (
            Unit::alone(
                UnitKind::Literal,
                label.clone() + &parts.collect::<String>(),
                paragraph,
            ),
            aliases.chain(links).collect(),
        )
    };
    Ok(of_statements(
        name,
        text,
        concepts.into_iter().enumerate().map(statement).collect(),
        Vec::new(),
    ))
}
