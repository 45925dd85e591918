//! Whole sets of documents, with decisions, references and conflicts that were fixed before they were first run.

use std::sync::LazyLock;

use ordain::{Build, Decision, Finding, Request};
use serde_json::{Value, json};

use crate::{ENGINE, in_repository};

static SCENARIOS: LazyLock<Vec<(Build, Value)>> = LazyLock::new(|| {
    let folders = std::fs::read_dir(in_repository("tests/scenarios")).unwrap();
    let scenario = |folder: std::fs::DirEntry| {
        let labels = std::fs::read(folder.path().join("expect.json")).unwrap();
        let build = ENGINE.compile(&[folder.path().join("docs")]).unwrap();
        (build, serde_json::from_slice(&labels).unwrap())
    };
    folders.flatten().map(scenario).collect()
});

fn labelled(kind: &str) -> impl Iterator<Item = (&'static Build, &'static Value)> {
    SCENARIOS.iter().flat_map(move |(build, labels)| {
        let own = labels[kind].as_array().unwrap();
        own.iter().map(move |label| (build, label))
    })
}

/// Each outcome is whether it is right, and what to show if it is not.
fn assert_share(least_percent: usize, outcomes: impl Iterator<Item = (bool, String)>) {
    let (right, wrong): (Vec<_>, Vec<_>) = outcomes.partition(|(is_right, _)| *is_right);
    let all = right.len() + wrong.len();
    let misses: Vec<String> = wrong.into_iter().map(|(_, miss)| miss).collect();
    assert!(
        all > 0 && right.len() * 100 >= all * least_percent,
        "{} of {all}:\n{}",
        right.len(),
        misses.join("\n")
    );
}

fn decide(build: &Build, label: &Value) -> Decision {
    let mut fields = label.as_object().unwrap().clone();
    fields.retain(|key, _| !["expect", "tests", "why"].contains(&key.as_str()));
    let request: Request = serde_json::from_value(fields.into()).unwrap();
    build.decide(&request).unwrap().decision
}

fn has_quote(build: &Build, sentence: &str, quote: &Value) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "")
    };
    letters(&build.sentence(sentence).unwrap().text).contains(&letters(quote.as_str().unwrap()))
}

fn cites(build: &Build, finding: &Finding, conflict: &Value) -> bool {
    let is_cited = |quote| {
        finding
            .sentences
            .iter()
            .any(|sentence| has_quote(build, sentence, quote))
    };
    conflict["quotes"].as_array().unwrap().iter().all(is_cited)
}

#[test]
fn no_scenario_is_over_granted() {
    let refusals = labelled("requests").filter(|(_, label)| label["expect"] != "permit");
    assert_share(
        100,
        refusals
            .map(|(build, label)| (decide(build, label) != Decision::Permit, label.to_string())),
    );
}

#[test]
fn most_decisions_are_right() {
    let outcomes = labelled("requests").map(|(build, label)| {
        let decision = decide(build, label);
        let is_no = matches!(decision, Decision::Deny | Decision::NotApplicable);
        let is_right = label["expect"] == json!(decision) || label["expect"] == "no" && is_no;
        (is_right, format!("{decision:?} for {label}"))
    });
    assert_share(85, outcomes);
}

#[test]
fn most_references_are_resolved() {
    let outcomes = labelled("references").map(|(build, label)| {
        let is_found = build.rules().iter().any(|rule| {
            let terms = [
                ("subject", rule.subject()),
                ("action", rule.action()),
                ("resource", rule.resource()),
            ];
            has_quote(build, rule.sentence(), &label["quote"])
                && label["effect"] == json!(rule.effect())
                && terms.iter().all(|(key, words)| label[key] == json!(words))
        });
        (is_found, label.to_string())
    });
    assert_share(75, outcomes);
}

#[test]
fn most_conflicts_are_found_and_most_that_are_reported_are_real() {
    let found = |counts: fn(&Finding) -> bool| {
        labelled("conflicts").map(move |(build, label)| {
            let mut findings = build.findings().unwrap().iter();
            let is_found = findings.any(|finding| counts(finding) && cites(build, finding, label));
            (is_found, label.to_string())
        })
    };
    assert_share(75, found(Finding::is_conflict));
    assert_share(
        85,
        found(|finding| finding.is_conflict() || finding.kind == "suspected-conflict"),
    );
    let real = SCENARIOS.iter().flat_map(|(build, labels)| {
        let reported = build
            .findings()
            .unwrap()
            .iter()
            .filter(|finding| finding.is_conflict());
        reported.map(move |finding| {
            let mut conflicts = labels["conflicts"].as_array().unwrap().iter();
            (
                conflicts.any(|label| cites(build, finding, label)),
                finding.message.clone(),
            )
        })
    });
    assert_share(80, real);
}
