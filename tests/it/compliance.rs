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

/// Each row of `comply . --against law.csv`.
fn judged(folder: &tempfile::TempDir, flags: &[&str]) -> Vec<Value> {
    let command = [
        "comply",
        "docs",
        "--against",
        "law.csv",
        "--format",
        "jsonl",
        "--no-cache",
    ];
    let (status, printed, errors) = run(folder.path(), &[&command, flags].concat());
    assert_eq!(status, 0, "{errors}");
    rows(&printed)
}

fn with_law(requirement: &str, documents: &[&str]) -> tempfile::TempDir {
    let folder = with_files(&[("law.csv", &format!("id,text\nr,{requirement}"))]);
    fs::create_dir(folder.path().join("docs")).unwrap();
    for (index, text) in documents.iter().enumerate() {
        fs::write(folder.path().join(format!("docs/{index}.md")), text).unwrap();
    }
    folder
}

#[test]
fn a_requirement_is_met_only_with_each_of_its_elements() {
    let folder = with_law(
        "The processor shall notify the controller of a personal data breach within 72 hours.",
        &[
            "\"Event\" means a personal data breach.\n\nThe Vendor shall notify the Customer of any Event within 48 hours.",
            "The Vendor shall notify the Customer of a personal data breach.",
            "The Vendor plans to notify the Customer of a personal data breach within 72 hours.",
            "The Customer shall notify the Vendor of a personal data breach within 72 hours.",
        ],
    );
    let all = judged(&folder, &[]);
    assert_eq!(all[0]["verdict"], "met");
    let missing = [
        "the figure “within 72 hours”",
        "words that bind now",
        "the party “processor”",
    ];
    for (row, missing) in all[1..].iter().zip(missing) {
        assert_eq!(row["verdict"], "not-addressed", "{row}");
        assert!(
            row["missing"].as_array().unwrap().contains(&missing.into()),
            "{row}"
        );
    }
}

#[test]
fn demands_are_met_by_several_passages_or_by_several_documents_together() {
    let [first, second] = [
        "All backups must be encrypted.",
        "All backups must be tested every month.",
    ];
    let law = "The organisation shall encrypt and test backups.";
    let both = with_law(law, &[&format!("{first}\n\n{second}")]);
    assert_eq!(judged(&both, &[])[0]["verdict"], "met");

    let apart = with_law(law, &[first, second]);
    let all = judged(&apart, &["--together", "--fail-on", "unmet"]);
    let verdicts = Vec::from_iter(all.iter().map(|row| &row["verdict"]));
    assert_eq!(verdicts, ["not-addressed", "not-addressed", "met"]);
    assert_eq!(
        all[0]["missing"][0],
        "“The organisation shall test backups.”"
    );
    assert_eq!(all[2]["doc"], "(together)");
    assert_eq!(all[2]["evidence"][1]["text"], second);
}

#[test]
fn the_users_model_answers_a_doubtful_verdict_until_the_document_changes() {
    let text = "The Vendor shall notify the Customer of a personal data breach.";
    let law =
        "The processor shall notify the controller of a personal data breach within 72 hours.";
    let folder = with_law(law, &[text]);
    let assist = |way: &str| {
        run(
            folder.path(),
            &[
                "assist",
                "docs",
                "--against",
                "law.csv",
                way,
                "work",
                "--model",
                "local",
            ],
        )
    };
    let answered = |answer: &str| {
        let _ = fs::remove_file(folder.path().join("docs/0.md.answers"));
        assist("--tasks");
        let mut names = fs::read_dir(folder.path().join("work")).unwrap().flatten();
        let task = names.find(|file| file.file_name().to_string_lossy().starts_with("verdicts-"));
        let path = task.expect("the verdict is doubtful").path();
        fs::write(path.with_extension("").with_extension("txt"), answer).unwrap();
        assist("--answers");
        let row = judged(&folder, &[]).remove(0);
        serde_json::json!([row["verdict"], row["review"], row["model"]]).to_string()
    };
    // The passage lacks the figure, whatever the answer says.
    assert_eq!(answered("R1 met 0\nend"), r#"["not-addressed",true,null]"#);
    assert_eq!(
        answered("R1 contradicted 0\nend"),
        r#"["contradicted",false,"local"]"#
    );
    fs::write(
        folder.path().join("docs/0.md"),
        format!("{text}\n\nFees are due monthly."),
    )
    .unwrap();
    assert_eq!(judged(&folder, &[])[0]["verdict"], "not-addressed");
}
