//! Running the SPARQL checks. A check is a SELECT query; the rules and sentences in a row are what it found.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use rayon::prelude::*;

use super::finding::{Finding, Severity};
use super::witness;
use crate::error::{Error, Result};
use crate::files;
use crate::policy::{Decider, Policy, Rule, content_id};
use crate::store::{Answers, Sparql, local_id};

static CHECKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/ontologies/checks");
static QUERIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/ontologies/queries");

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// A `.rq` file.
#[derive(Clone, Debug)]
pub struct Check {
    pub name: String,
    pub query: String,
}

impl Check {
    /// The values of the `# key: value` lines, each with the words between its key and the colon.
    pub fn headers(&self, key: &str) -> impl Iterator<Item = (&str, &str)> {
        let comments = self
            .query
            .lines()
            .filter_map(|line| line.strip_prefix('#')?.trim().split_once(':'));
        comments.filter_map(move |(own, value)| Some((own.strip_prefix(key)?.trim(), value.trim())))
    }

    fn header(&self, key: &str) -> Option<&str> {
        self.headers(key).next().map(|(_, value)| value)
    }
}

fn built_in(folder: &Dir) -> Vec<Check> {
    let check = |file: &include_dir::File| {
        Some(Check {
            name: file.path().file_stem()?.to_str()?.into(),
            query: file.contents_utf8()?.into(),
        })
    };
    let mut all: Vec<Check> = folder.files().filter_map(check).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

pub fn built_in_checks() -> Vec<Check> {
    built_in(&CHECKS)
}

pub fn saved_queries() -> Vec<Check> {
    built_in(&QUERIES)
}

pub fn user_checks(folder: &Path) -> Result<Vec<Check>> {
    let paths = files::with_extension(folder, "rq")?.into_iter();
    paths
        .map(|path| {
            Ok(Check {
                name: path
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                query: files::read_text(&path)?,
            })
        })
        .collect()
}

/// The rows of all checks about one set of sentences, of one kind.
struct Group<'a> {
    check: &'a Check,
    severity: Severity,
    /// The rules of each row.
    rows: BTreeSet<Vec<usize>>,
    details: BTreeSet<String>,
}

/// Worst first, then in the order of the text.
pub fn run_checks(
    checks: &[Check],
    graph: &dyn Sparql,
    policy: &Policy,
    decider: &Decider,
) -> Result<Vec<Finding>> {
    let sentences: HashMap<&str, usize> = policy
        .sentences
        .iter()
        .enumerate()
        .map(|(index, sentence)| (sentence.id.as_str(), index))
        .collect();
    let rules: HashMap<&str, usize> = policy
        .rules
        .iter()
        .enumerate()
        .map(|(index, rule)| (rule.id.as_str(), index))
        .collect();
    graph.query("ASK {}", TIME_LIMIT)?;
    let answers: Vec<Result<Answers>> = checks
        .par_iter()
        .map(|check| graph.query(&check.query, TIME_LIMIT))
        .collect();

    let mut groups: BTreeMap<(String, BTreeSet<usize>), Group> = BTreeMap::new();
    for (check, answers) in checks.iter().zip(answers) {
        let wrong = |cause: &dyn std::fmt::Display| {
            Error::input(format!("the check {}.rq", check.name), cause)
        };
        let Answers::Table(table) = answers.map_err(|error| wrong(&error))? else {
            return Err(wrong(&"it must be a SELECT query"));
        };
        for row in &table.rows {
            let named = |name: &str| {
                table
                    .columns
                    .iter()
                    .position(|column| column == name)
                    .and_then(|at| row[at].as_deref())
            };
            let (mut cited, mut involved) = (BTreeSet::new(), Vec::new());
            for (sort, id) in row
                .iter()
                .flatten()
                .filter_map(|value| local_id(value))
                .filter(|(sort, _)| ["rule", "sentence"].contains(sort))
            {
                let rule = rules.get(id.as_str()).filter(|_| sort == "rule");
                let sentence =
                    sentences.get(rule.map_or(id.as_str(), |&rule| &policy.rules[rule].sentence));
                cited.insert(*sentence.ok_or_else(|| {
                    wrong(&format!(
                        "it found {id}, which is not in this build; push again"
                    ))
                })?);
                involved.extend(rule);
            }
            let severity = named("severity")
                .or(check.header("severity"))
                .unwrap_or("warning");
            let severity = serde_json::from_value(severity.into()).map_err(|_| {
                wrong(&format!(
                    "the severity {severity:?} is not error, warning or note"
                ))
            })?;
            let group = groups
                .entry((named("kind").unwrap_or(&check.name).into(), cited))
                .or_insert_with(|| Group {
                    check,
                    severity,
                    rows: BTreeSet::new(),
                    details: BTreeSet::new(),
                });
            group.rows.insert(involved);
            group.details.extend(named("detail").map(str::to_owned));
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by(|((one_kind, one), a), ((other_kind, other), b)| {
        (a.severity, one, one_kind).cmp(&(b.severity, other, other_kind))
    });
    let finding = |((kind, cited), group): ((String, BTreeSet<usize>), Group)| {
        let sentences: Vec<String> = cited
            .into_iter()
            .map(|index| policy.sentences[index].id.clone())
            .collect();
        let mut finding = Finding {
            id: content_id("f", &(&kind, sentences.iter().collect::<BTreeSet<_>>())),
            message: witness::message(&kind)
                .or(group.check.header("title"))
                .unwrap_or(&kind)
                .into(),
            severity: group.severity,
            rules: group
                .rows
                .iter()
                .flatten()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .map(|&index| policy.rules[index].id.clone())
                .collect(),
            details: group.details.into_iter().collect(),
            chain: Vec::new(),
            definitions: Vec::new(),
            witness: None,
            resolution: None,
            waived: None,
            sentences,
            kind,
        };
        let pairs: Vec<[&Rule; 2]> = group
            .rows
            .iter()
            .filter_map(|row| <[usize; 2]>::try_from(&row[..]).ok())
            .map(|pair| pair.map(|index| &policy.rules[index]))
            .collect();
        witness::substantiate(&mut finding, &pairs, decider);
        finding.waive(&policy.reviews, crate::files::today());
        finding
    };
    Ok(groups.into_par_iter().map(finding).collect())
}
