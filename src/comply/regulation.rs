//! Lists of requirements: built in, or from OSCAL, JSON Lines, CSV or a document.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use include_dir::{Dir, include_dir};
use serde_json::Value;

use super::oscal;
pub use super::requirement::Requirement;
use crate::document::{Document, Unit, UnitKind};
use crate::error::{Error, Result};
use crate::lexicon::{self, list};
use crate::{classify, files};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/ontologies/requirements");

#[derive(Clone, Debug)]
pub struct Regulation {
    pub name: String,
    pub requirements: Vec<Requirement>,
}

/// Each list's name and text.
pub fn built_in_regulations() -> Vec<(&'static str, &'static str)> {
    let mut all: Vec<_> = BUILT_IN
        .files()
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
        .collect();
    all.sort_unstable();
    all
}

impl Regulation {
    /// `source` is a built-in list's name or a file. With `only`, requirements whose ids start otherwise are left out.
    pub fn read(source: &Path, only: &[String]) -> Result<Self> {
        let (path, name) = (
            source.display().to_string(),
            source.file_name().unwrap_or_default().to_string_lossy(),
        );
        let extension = source
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let mut requirements = match built_in_regulations()
            .into_iter()
            .find(|(own, _)| *own == path)
        {
            Some((_, text)) => from_rows(&path, text)?,
            None if extension.is_empty() && !source.exists() => {
                let known: Vec<&str> = built_in_regulations()
                    .into_iter()
                    .map(|(name, _)| name)
                    .collect();
                return Err(Error::input(
                    path,
                    format!(
                        "no such file or list; the built-in lists are {}",
                        known.join(", ")
                    ),
                ));
            }
            None if ["json", "jsonl", "ndjson", "csv", "tsv"].contains(&extension.as_str()) => {
                let text = files::read_text(source)?;
                match serde_json::from_str::<Value>(&text) {
                    Ok(whole) if whole["catalog"].is_object() => {
                        oscal::requirements(&whole["catalog"])
                    }
                    Ok(whole) if whole["profile"].is_object() => {
                        let cause = "it is an OSCAL profile, which only points at controls; give its resolved catalogue";
                        return Err(Error::input(path, cause));
                    }
                    Ok(Value::Array(rows)) => from_rows(
                        &path,
                        &rows
                            .iter()
                            .map(|row| format!("{row}\n"))
                            .collect::<String>(),
                    )?,
                    _ => from_rows(&path, &text)?,
                }
            }
            None => from_document(&crate::document::read_file(source)?),
        };
        let first_id = requirements.first().map(|each| each.id.clone());
        requirements.retain(|each| {
            only.is_empty() || only.iter().any(|prefix| is_within(&each.id, prefix))
        });
        let mut seen = HashSet::new();
        if let Some(again) = requirements.iter().find(|each| !seen.insert(&each.id)) {
            return Err(Error::input(
                path,
                format!("two requirements have the id {}", again.id),
            ));
        } else if requirements.is_empty() {
            return Err(Error::input(
                path,
                first_id.map_or("it states no requirement".into(), |id| {
                    format!(
                        "no requirement's id starts with {}; the first is {id}",
                        only.join(" or ")
                    )
                }),
            ));
        }
        Ok(Self {
            name: name.into(),
            requirements,
        })
    }

    /// A document with a sentence for each requirement, from which their rules can be extracted.
    pub fn to_document(&self) -> Document {
        let unit = |(paragraph, each): (usize, &Requirement)| {
            Unit::alone(UnitKind::Sentence, each.text.clone(), paragraph)
        };
        let units = self.requirements.iter().enumerate().map(unit).collect();
        Document {
            path: self.name.clone(),
            sha256: String::new(),
            units,
            warnings: Vec::new(),
        }
    }
}

/// A row that names a `parent` is read after that row's text, and a row that only leads in is no requirement.
fn from_rows(name: &str, source: &str) -> Result<Vec<Requirement>> {
    let (mut all, mut lead_ins, mut completed) = (Vec::new(), HashMap::new(), HashSet::new());
    for (line, mut fields) in classify::records(name, source)? {
        let mut field = |column: &str| {
            fields
                .remove(column)
                .filter(|value| !value.trim().is_empty())
        };
        let text = field("text").or_else(|| field("requirement"));
        let text = text.ok_or_else(|| {
            Error::input(
                format!("{name}:{line}"),
                "the `text` column is missing or empty",
            )
        })?;
        let id = field("id").unwrap_or_else(|| (all.len() + 1).to_string());
        let lead_in = field("parent").and_then(|parent| Some((lead_ins.get(&parent)?, parent)));
        let whole = lead_in
            .iter()
            .map(|(words, _)| format!("{words} "))
            .collect::<String>()
            + &text;
        completed.extend(lead_in.map(|(_, parent)| parent));
        lead_ins.extend(
            text.ends_with([':', '—'])
                .then(|| (id.clone(), whole.clone())),
        );
        all.push(Requirement {
            citation: field("citation").unwrap_or_else(|| id.clone()),
            id,
            text: whole,
            control: None,
        });
    }
    all.retain(|each| !completed.contains(&each.id));
    Ok(all)
}

/// Whether an id starts with a prefix that does not end inside one of its numbers: `ac-2` takes `ac-2.1`, and not `ac-20`.
fn is_within(id: &str, prefix: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (id, prefix) = (id.to_lowercase(), prefix.to_lowercase());
    id.strip_prefix(&prefix)
        .is_some_and(|rest| !(prefix.ends_with(is_digit) && rest.starts_with(is_digit)))
}

/// The sentences with a modal or a word of prohibition, each after its lead-ins.
fn from_document(document: &Document) -> Vec<Requirement> {
    let leads_in: HashSet<usize> = document
        .units
        .iter()
        .filter_map(|unit| unit.parent)
        .filter(|&parent| document.units[parent].is_lead_in())
        .collect();
    let mut counts = HashMap::new();
    let requirement = |index: usize| {
        let (unit, context) = (
            &document.units[index],
            classify::context_of(document, index),
        );
        let text = format!("{} {}", context.lead_in, context.text)
            .trim()
            .to_owned();
        let binds =
            list("modals").occurs_in(&lexicon::words(&text)) || crate::extract::forbids(&text);
        (binds && !unit.is_heading() && !leads_in.contains(&index)).then(|| {
            let count = counts
                .entry(&unit.section)
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let id = unit.section.as_ref().map_or(count.to_string(), |section| {
                if *count == 1 {
                    section.clone()
                } else {
                    format!("{section}/{count}")
                }
            });
            Requirement {
                citation: format!("{} §{id}", document.path),
                id,
                text,
                control: None,
            }
        })
    };
    (0..document.units.len()).filter_map(requirement).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str) -> Result<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        Ok(Regulation::read(&folder.path().join(name), &[])?
            .requirements
            .iter()
            .map(|each| format!("{} {}", each.id, each.text))
            .collect())
    }

    #[test]
    fn every_form_gives_whole_requirements() {
        let oscal = r#"{"catalog": {"groups": [{"controls": [{"params": [{"id": "p", "label": "idle time"}], "parts": [{"id": "a-1_smt",
            "name": "statement", "prose": "Lock:", "parts": [{"id": "a-1_smt.a", "name": "item", "prose": "desks after {{ insert: param, p }}; and"}]}]}]}]}}"#;
        assert_eq!(
            read("a.json", &oscal.replace("Lock:", "Lock all")).unwrap(),
            ["a-1.a The organisation shall lock all desks after idle time."]
        );
        assert_eq!(
            read(
                "a.csv",
                "Checklist;\nID;Text;Parent\n1;Staff shall:;\n1a;lock desks.;1\n"
            )
            .unwrap(),
            ["1a Staff shall: lock desks."]
        );
        assert_eq!(
            read("a.md", "1. Desks are oak.\n\n2. Staff shall lock desks.").unwrap(),
            ["2 Staff shall lock desks."]
        );
        assert!(
            read("a.jsonl", "{\"id\": 1}")
                .unwrap_err()
                .to_string()
                .ends_with(":1: the `text` column is missing or empty")
        );
    }

    #[test]
    fn only_takes_whole_numbers() {
        let count = |list: &str, only: &[&str]| {
            let only = Vec::from_iter(only.iter().map(|each| (*each).to_owned()));
            let read = Regulation::read(Path::new(list), &only).unwrap();
            read.requirements.len()
        };
        assert_eq!(count("nist-800-171", &[]), 110);
        assert_eq!(count("nist-800-171", &["3.1"]), 22);
        assert_eq!(count("nist-800-171", &["3.1.1", "3.10"]), 7);
        assert_eq!(count("hipaa-security", &["164.312(e)"]), 3);
        assert_eq!(count("nist-800-171-access", &["Remote"]), 4);
    }

    #[test]
    fn every_built_in_requirement_has_a_citation() {
        for (name, _) in built_in_regulations() {
            assert!(
                Regulation::read(Path::new(name), &[])
                    .unwrap()
                    .requirements
                    .iter()
                    .all(|each| each.citation != each.id)
            );
        }
    }
}
