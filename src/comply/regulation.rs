//! Lists of requirements: built in, or from OSCAL, JSON Lines, CSV or a document.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use regex::Regex;
use serde_json::Value;

use crate::document::{Document, Unit, UnitKind};
use crate::error::{Error, Result};
use crate::lexicon::{self, list};
use crate::{classify, files};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/ontologies/requirements");

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub id: String,
    pub citation: String,
    pub text: String,
}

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
                    Ok(whole) if whole["catalog"].is_object() => from_oscal(&whole["catalog"]),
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
            only.is_empty()
                || only
                    .iter()
                    .any(|prefix| each.id.to_lowercase().starts_with(&prefix.to_lowercase()))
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
        });
    }
    all.retain(|each| !completed.contains(&each.id));
    Ok(all)
}

fn from_oscal(owner: &Value) -> Vec<Requirement> {
    static INSERTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{ ?insert: param, ([^ }]+) ?\}\}").expect("the pattern is valid")
    });
    fn items<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        value[key].as_array().into_iter().flatten()
    }
    /// Each leaf's id, and its prose after that of the parts above it.
    fn leaves(part: &Value, above: &str) -> Vec<(String, String)> {
        let prose = format!("{above} {}", part["prose"].as_str().unwrap_or_default())
            .trim()
            .to_owned();
        let below: Vec<_> = items(part, "parts")
            .filter(|inner| inner["name"] == "item")
            .flat_map(|inner| leaves(inner, &prose))
            .collect();
        if below.is_empty() {
            vec![(
                part["id"].as_str().unwrap_or_default().replace("_smt", ""),
                prose,
            )]
        } else {
            below
        }
    }
    let filled = |prose: &str| {
        let parameter = |found: &regex::Captures| {
            let Some(parameter) =
                items(owner, "params").find(|parameter| parameter["id"] == found[1])
            else {
                return "a stated value".into();
            };
            let choices: Vec<&str> = items(&parameter["select"], "choice")
                .filter_map(Value::as_str)
                .collect();
            parameter["label"].as_str().map_or_else(
                || {
                    INSERTED
                        .replace_all(&choices.join(" or "), "a stated value")
                        .into()
                },
                str::to_owned,
            )
        };
        INSERTED.replace_all(prose, parameter).into_owned()
    };
    let statements = items(owner, "parts")
        .filter(|part| part["name"] == "statement")
        .flat_map(|part| leaves(part, ""));
    let own = statements
        .filter(|(_, prose)| !prose.is_empty())
        .map(|(id, prose)| {
            let prose = filled(&prose)
                .trim_end_matches(" and")
                .trim_end_matches([';', '.'])
                .to_owned();
            // Controls are imperatives, and a hypothesis needs a subject.
            let text = match prose
                .split_once(' ')
                .filter(|(first, _)| lexicon::is_verb(&first.to_lowercase().replace(',', "")))
            {
                Some((verb, rest)) => {
                    format!("The organisation shall {} {rest}.", verb.to_lowercase())
                }
                None => prose + ".",
            };
            Requirement {
                citation: id.to_uppercase(),
                id,
                text,
            }
        });
    own.chain(
        items(owner, "groups")
            .chain(items(owner, "controls"))
            .flat_map(from_oscal),
    )
    .collect()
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
