//! Running the SPARQL checks. A check is a SELECT query; the rules and sentences in a row are what it found.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use rayon::prelude::*;

use super::finding::{Finding, Severity};
use super::kind::FindingKind;
use super::overlaps::without_overlaps;
use super::witness::{self, Prover};
use crate::error::{Error, Result};
use crate::exact::Domain;
use crate::files;
use crate::policy::{Decider, Policy, content_id};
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

/// One row of a check's answer, with sentences and rules by their places in the policy.
struct Row {
    kind: FindingKind,
    severity: Severity,
    /// Rows with one key make one finding, whatever they cite.
    key: Option<String>,
    cited: BTreeSet<usize>,
    rules: Vec<usize>,
    detail: Option<String>,
}

/// The rows of all checks that make one finding.
struct Group<'a> {
    check: &'a Check,
    kind: FindingKind,
    severity: Severity,
    cited: BTreeSet<usize>,
    /// The rules of each row.
    rows: BTreeSet<Vec<usize>>,
    details: BTreeSet<String>,
}

/// The places of a policy's sentences and rules, by id.
struct Places<'a> {
    policy: &'a Policy,
    sentences: HashMap<&'a str, usize>,
    rules: HashMap<&'a str, usize>,
}

impl<'a> Places<'a> {
    fn new(policy: &'a Policy) -> Self {
        Self {
            sentences: policy
                .sentences
                .iter()
                .map(|each| each.id.as_str())
                .zip(0..)
                .collect(),
            rules: policy
                .rules
                .iter()
                .map(|each| each.id.as_str())
                .zip(0..)
                .collect(),
            policy,
        }
    }

    fn sentence_of(&self, rule: usize) -> usize {
        self.sentences[self.policy.rules[rule].sentence.as_str()]
    }

    fn rows(&self, check: &Check, answers: Result<Answers>) -> Result<Vec<Row>> {
        let wrong = |cause: &dyn std::fmt::Display| {
            Error::input(format!("the check {}.rq", check.name), cause)
        };
        let Answers::Table(table) = answers.map_err(|error| wrong(&error))? else {
            return Err(wrong(&"it must be a SELECT query"));
        };
        let row = |cells: &Vec<Option<String>>| {
            let named = |name: &str| {
                cells[table.columns.iter().position(|column| column == name)?].as_deref()
            };
            let (mut cited, mut rules) = (BTreeSet::new(), Vec::new());
            let ids = cells.iter().flatten().filter_map(|value| local_id(value));
            for (sort, id) in ids.filter(|(sort, _)| ["rule", "sentence"].contains(sort)) {
                let rule = self.rules.get(id.as_str()).filter(|_| sort == "rule");
                let sentence = self
                    .sentences
                    .get(rule.map_or(id.as_str(), |&rule| &self.policy.rules[rule].sentence));
                cited.insert(*sentence.ok_or_else(|| {
                    wrong(&format!(
                        "it found {id}, which is not in this build; push again"
                    ))
                })?);
                rules.extend(rule);
            }
            let severity = named("severity")
                .or(check.header("severity"))
                .unwrap_or("warning");
            Ok(Row {
                kind: named("kind").unwrap_or(&check.name).into(),
                severity: serde_json::from_value(severity.into()).map_err(|_| {
                    wrong(&format!(
                        "the severity {severity:?} is not error, warning or note"
                    ))
                })?,
                key: named("findingKey").map(str::to_owned),
                detail: named("detail").map(str::to_owned),
                cited,
                rules,
            })
        };
        table.rows.iter().map(row).collect()
    }

    /// The later rules that say the same as each first one.
    fn repeats(&self, graph: &dyn Sparql) -> Result<HashMap<usize, Vec<usize>>> {
        let check = Check {
            name: "repeats".into(),
            query: "SELECT ?first ?rule { ?rule <urn:ordain:repeats> ?first }".into(),
        };
        let mut repeats = HashMap::<_, Vec<_>>::new();
        for row in self.rows(&check, graph.query(&check.query, TIME_LIMIT))? {
            if let [first, rule] = row.rules[..] {
                repeats.entry(first).or_default().push(rule);
            }
        }
        Ok(repeats)
    }

    /// The first of some equal rules are quoted before those that repeat them.
    fn finding(&self, group: &Group, repeats: &HashMap<usize, Vec<usize>>) -> Finding {
        let own: BTreeSet<usize> = group.rows.iter().flatten().copied().collect();
        let stands_for_equals = group.check.header("equal rules") == Some("grouped");
        let equals = own
            .iter()
            .filter(|_| stands_for_equals)
            .filter_map(|rule| repeats.get(rule));
        let equals: BTreeSet<usize> = equals.flatten().copied().collect();
        let repeating: BTreeSet<usize> =
            equals.iter().map(|&rule| self.sentence_of(rule)).collect();
        let cited = group.cited.iter().chain(repeating.difference(&group.cited));
        let sentences = Vec::from_iter(cited.map(|&at| self.policy.sentences[at].id.clone()));
        let message = witness::message(&group.kind).or(group.check.header("title"));
        Finding {
            id: content_id("f", &(group.kind.as_str(), BTreeSet::from_iter(&sentences))),
            kind: group.kind.clone(),
            severity: group.severity,
            message: message.unwrap_or(group.kind.as_str()).into(),
            sentences,
            rules: own
                .union(&equals)
                .map(|&at| self.policy.rules[at].id.clone())
                .collect(),
            details: group.details.iter().cloned().collect(),
            chain: Vec::new(),
            definitions: Vec::new(),
            links: Vec::new(),
            witness: None,
            resolution: None,
            waived: None,
        }
    }
}

/// Worst first, then in the order of the text.
pub fn run_checks(
    checks: &[Check],
    graph: &dyn Sparql,
    policy: &Policy,
    decider: &Decider,
) -> Result<Vec<Finding>> {
    let places = Places::new(policy);
    graph.query("ASK {}", TIME_LIMIT)?;
    let repeats = places.repeats(graph)?;
    let answers = checks
        .par_iter()
        .map(|check| places.rows(check, graph.query(&check.query, TIME_LIMIT)));
    let mut groups = BTreeMap::new();
    for (check, rows) in checks.iter().zip(answers.collect::<Vec<_>>()) {
        for row in rows? {
            let key = (row.kind.clone(), row.key.ok_or_else(|| row.cited.clone()));
            let group = groups.entry(key).or_insert_with(|| Group {
                check,
                kind: row.kind,
                severity: row.severity,
                cited: BTreeSet::new(),
                rows: BTreeSet::new(),
                details: BTreeSet::new(),
            });
            group.severity = group.severity.min(row.severity);
            group.cited.extend(row.cited);
            group.rows.insert(row.rules);
            group.details.extend(row.detail);
        }
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by(|a, b| (a.severity, &a.cited, &a.kind).cmp(&(b.severity, &b.cited, &b.kind)));
    let (domain, today) = (Domain::new([decider]), files::today());
    let prover = Prover::new(&domain);
    let finding = |group: &Group| {
        let pairs = group
            .rows
            .iter()
            .filter_map(|row| <[usize; 2]>::try_from(&row[..]).ok());
        let pairs = Vec::from_iter(pairs.map(|pair| pair.map(|at| &policy.rules[at])));
        let mut finding = prover.substantiate(places.finding(group, &repeats), &pairs)?;
        finding.waive(&policy.reviews, today);
        Some(finding)
    };
    Ok(without_overlaps(
        groups.par_iter().filter_map(finding).collect(),
    ))
}
