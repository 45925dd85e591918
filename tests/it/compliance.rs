//! Inference, and documents against requirements.

use std::fs;

use serde_json::Value;

use crate::{in_repository, run};

fn rows(printed: &str) -> Vec<Value> {
    printed
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn with_files(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The fixture has the probabilities that the Transformers library gives with the same checkpoint.
#[test]
fn inference_gives_the_reference_implementations_probabilities() {
    let fixture = in_repository("tests/fixtures/nli-reference.jsonl");
    let (_, printed, errors) = run(
        &in_repository(""),
        &[
            "nli",
            "--full-precision",
            "--batch",
            fixture.to_str().unwrap(),
        ],
    );
    let (ours, theirs) = (rows(&printed), rows(&fs::read_to_string(fixture).unwrap()));
    assert_eq!(ours.len(), theirs.len(), "{errors}");
    for ((ours, theirs), label) in ours
        .iter()
        .zip(&theirs)
        .flat_map(|pair| ["entailment", "neutral", "contradiction"].map(|label| (pair, label)))
    {
        assert!(
            (ours[label].as_f64().unwrap() - theirs[label].as_f64().unwrap()).abs() < 0.002,
            "{ours} {theirs}"
        );
    }
}

#[test]
fn the_end_of_a_long_premise_still_counts() {
    let premise = "The harbour has nine berths and a tall lighthouse. ".repeat(60)
        + "Nobody is ever allowed to smoke on the quay.";
    let (_, printed, _) = run(
        &in_repository(""),
        &["nli", &premise, "Smoking is allowed on the quay."],
    );
    assert_eq!(rows(&printed)[0]["label"], "contradiction");
}

#[test]
fn consent_is_contradicted_met_and_contradicted() {
    let folder = with_files(&[
        (
            "1.txt",
            "Test case one, you have no right to withdraw your consent.",
        ),
        (
            "2.txt",
            "Test case two, at any time you can withdraw your consent.",
        ),
        (
            "3.txt",
            "Test case three, You can not withdraw your consent any time.",
        ),
        ("4.txt", "Our offices are closed on public holidays."),
        (
            "law.jsonl",
            r#"{"id": "7", "text": "The data subject shall have the right to withdraw his or her consent at any time."}"#,
        ),
    ]);
    let (status, printed, errors) = run(
        folder.path(),
        &[
            "comply",
            ".",
            "--against",
            "law.jsonl",
            "--format",
            "jsonl",
            "--no-cache",
        ],
    );
    let verdicts: Vec<Value> = rows(&printed)
        .iter()
        .map(|row| row["verdict"].clone())
        .collect();
    assert_eq!(
        verdicts,
        ["contradicted", "met", "contradicted", "not-addressed"]
    );
    assert!(
        status == 0
            && errors.matches("legal review").count() == 1
            && rows(&printed)[3]["evidence"][0]["text"].is_string()
    );
}

#[test]
fn a_build_records_verdicts_and_holds_a_permit_that_contradicts() {
    let folder = with_files(&[
        (
            "terms.md",
            "The Vendor shall notify the Customer of a personal data breach within thirty (30) days.\n\nThe Vendor may sell personal data.",
        ),
        (
            "law.csv",
            "id,text\nbreach,The processor shall notify the controller of a breach within 72 hours.\nsale,The processor shall not sell personal data.",
        ),
    ]);
    let printed = run(
        folder.path(),
        &["build", "terms.md", "--against", "law.csv", "--no-cache"],
    )
    .1;
    assert!(
        printed.contains("0 met, 2 contradicted") && printed.contains("contradicted-requirement"),
        "{printed}"
    );
    assert!(
        run(folder.path(), &["query", "held"])
            .1
            .contains("it contradicts sale")
    );
    assert!(
        run(
            folder.path(),
            &[
                "decide",
                "--subject",
                "vendor",
                "--action",
                "sell",
                "--resource",
                "personal data"
            ]
        )
        .1
        .contains("not-applicable")
    );
    assert!(
        fs::read_to_string(folder.path().join("ordain-out/report.html"))
            .unwrap()
            .contains("within thirty days")
    );
    assert_eq!(
        run(folder.path(), &["comply", "terms.md", "--against", "gdpr"]).0,
        2
    );
}

#[test]
fn a_document_on_another_subject_gets_no_sure_verdict_but_silence() {
    let (_, printed, errors) = run(
        &in_repository(""),
        &[
            "comply",
            "examples/policies",
            "--against",
            "nist-800-171-access",
            "--format",
            "jsonl",
            "--no-cache",
        ],
    );
    let all = rows(&printed);
    let spoken: Vec<&Value> = all
        .iter()
        .filter(|row| row["verdict"] != "not-addressed")
        .collect();
    assert!(all.len() > 30, "{errors}");
    assert!(
        spoken.len() <= 2 && spoken.iter().all(|row| row["review"] == true),
        "{spoken:#?}"
    );
}
