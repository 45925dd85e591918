//! Classifying by neighbours, evaluating, and training.

use std::fs;

use serde_json::Value;

use crate::{in_repository, run};

fn labelled() -> tempfile::TempDir {
    let (folder, mut rows) = (
        tempfile::tempdir().unwrap(),
        String::from("document,class,topic,text\n"),
    );
    for (document, thing) in [
        "deeds", "maps", "wills", "charts", "logs", "plans", "keys", "seals",
    ]
    .iter()
    .enumerate()
    {
        for role in ["Clerks", "Pilots", "Nurses"] {
            rows += &format!("{document},policy,duty,{role} must sign the {thing}.\n");
            rows += &format!(
                "{document},not-applicable,history,The {thing} of those {role} were very old.\n"
            );
        }
    }
    fs::write(folder.path().join("rows.csv"), rows).unwrap();
    fs::write(
        folder.path().join("a.md"),
        "Doctors must sign the forms.\n\nOh, what a fine, bright day it is.",
    )
    .unwrap();
    folder
}

fn rows(printed: &str) -> Vec<Value> {
    printed
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn neighbours_are_shown_and_a_far_sentence_is_declined() {
    let rows = rows(
        &run(
            labelled().path(),
            &[
                "classify",
                "a.md",
                "--exemplars",
                "rows.csv",
                "--threshold",
                "0.5",
                "--format",
                "jsonl",
            ],
        )
        .1,
    );
    assert!(
        rows[0]["class"] == "policy"
            && rows[0]["neighbours"][0]["text"]
                .as_str()
                .unwrap()
                .contains("must sign")
    );
    assert!(rows[1]["class"].is_null() && rows[1]["review"] == true);
}

#[test]
fn evaluation_sets_methods_against_chance() {
    let printed = run(labelled().path(), &["evaluate", "rows.csv"]).1;
    let accuracy = |start: &str| {
        let line = printed.lines().find(|line| {
            line.split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .starts_with(start)
        });
        line.unwrap()
            .split_whitespace()
            .nth_back(1)
            .unwrap()
            .parse::<f32>()
            .unwrap()
    };
    assert!(
        accuracy("knn by document") == 100.0
            && accuracy("bayes stratified") == 100.0
            && accuracy("random stratified") < 80.0
    );
}

#[test]
fn a_trained_classifier_plugs_in_and_a_refused_run_leaves_it_whole() {
    let folder = labelled();
    let train = |file: &str| {
        run(
            folder.path(),
            &[
                "train",
                "classifier",
                file,
                "--out",
                "m",
                "--epochs",
                "3",
                "--batch",
                "60",
                "--learning-rate",
                "0.005",
            ],
        )
    };
    assert_eq!(train("rows.csv").0, 0);
    let model = fs::read(folder.path().join("m")).unwrap();
    assert_eq!(
        rows(
            &run(
                folder.path(),
                &["classify", "a.md", "--classifier", "m", "--format", "jsonl"]
            )
            .1
        )[0]["topic"],
        "duty"
    );
    fs::write(
        folder.path().join("one.csv"),
        "text,class\nA,policy\nB,policy\n",
    )
    .unwrap();
    assert!(
        train("one.csv")
            .2
            .contains("every example has the same `class`")
            && fs::read(folder.path().join("m")).unwrap() == model
    );
}

#[test]
fn clusters_say_that_they_are_unsupervised() {
    let (_, printed, errors) = run(
        &in_repository("examples"),
        &["classify", "policies", "--requirements", "--format", "csv"],
    );
    assert!(
        errors.contains("unsupervised")
            && printed.contains("Manage Access")
            && !printed.contains("not-applicable"),
        "{printed}"
    );
}
