//! What goes to an assessor: a person's verdicts, the evidence report and OSCAL assessment results.

use std::fs;

use serde_json::{Value, json};

use crate::run;

const REVIEW: &str = r#"format 1
requirement "cp-9.a" of "catalogue.json" is met in "policy.md"
  about "The porter takes the <b>blue</b> crate to the annex."
  because "the crate holds the tapes"
  by "audit" on 2026-03-02
document "old.md" is not in force
"#;

fn project() -> tempfile::TempDir {
    let item = |id: &str, prose: &str| json!({"id": id, "name": "item", "prose": prose});
    let statement = json!({"id": "cp-9_smt", "name": "statement", "parts": [
        item("cp-9_smt.a", "Store backups off site."),
        item("cp-9_smt.b", "Rotate encryption keys."),
    ]});
    let other = json!({"id": "cp-90", "parts": [{"name": "statement", "prose": "Test alarms."}]});
    let catalogue = json!({"catalog": {"controls": [{"id": "cp-9", "parts": [statement]}, other]}});
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("docs")).unwrap();
    for (name, text) in [
        ("catalogue.json", catalogue.to_string().as_str()),
        (
            "docs/policy.md",
            "The porter takes the `<b>blue</b>` crate to the annex.\n\nClerks may view deeds.\n",
        ),
        ("docs/old.md", "Guests may view deeds.\n"),
        ("docs/review.rules", REVIEW),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let build = [
        "build",
        "docs",
        "--against",
        "catalogue.json",
        "--only",
        "cp-9",
        "--no-cache",
    ];
    let (status, _, errors) = run(folder.path(), &build);
    assert_eq!(status, 0, "{errors}");
    folder
}

#[test]
fn a_persons_verdict_reaches_the_evidence_report_and_the_assessment_results() {
    let folder = project();
    let export = |format: &str| run(folder.path(), &["export", "--format", format]).1;
    let (page, today) = (
        export("evidence"),
        chrono::Utc::now().date_naive().to_string(),
    );
    let digest = <sha2::Sha256 as sha2::Digest>::digest("Guests may view deeds.\n");
    for wanted in [
        &format!("{digest:x}"),
        &today,
        env!("CARGO_PKG_VERSION"),
        "Overruled by audit on 2026-03-02: the crate holds the tapes",
        "&lt;b&gt;blue",
        "the document is not in force",
    ] {
        assert!(page.contains(wanted), "{wanted}");
    }
    let own = fs::read_to_string(folder.path().join("ordain-out/report.html")).unwrap();
    assert!(!own.contains(&today) && !page.contains("<b>blue"));

    let results: Value = serde_json::from_str(&export("oscal")).unwrap();
    let result = &results["assessment-results"]["results"][0];
    let findings = result["findings"].as_array().unwrap().iter();
    let states =
        findings.map(|it| json!([it["target"]["target-id"], it["target"]["status"]["state"]]));
    assert_eq!(
        Value::from_iter(states),
        json!([["cp-9_smt.a", "satisfied"], ["cp-9_smt.b", "not-satisfied"]])
    );
    assert_eq!(
        result["reviewed-controls"]["control-selections"][0]["include-controls"][0]["control-id"],
        "cp-9"
    );
    let observations = result["observations"].as_array().unwrap();
    let reviewed = observations.iter().find(|it| it["origins"].is_array());
    let party = &results["assessment-results"]["metadata"]["parties"][0];
    assert_eq!(party["name"], "audit");
    assert_eq!(
        reviewed.unwrap()["origins"][0]["actors"][0]["actor-uuid"],
        party["uuid"]
    );
}

#[test]
fn a_documents_status_is_shown_and_is_not_lost_with_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("old.md"), "Guests may view deeds.\n").unwrap();
    fs::write(
        path("review.rules"),
        "format 1\ndocument \"old.md\" is not in force\n",
    )
    .unwrap();
    let outline = run(folder.path(), &["outline", "old.md"]).1;
    assert!(
        outline.contains("Status: the document is not in force"),
        "{outline}"
    );
    assert_eq!(run(folder.path(), &["build", "."]).0, 0);
    assert!(
        run(folder.path(), &["query", "provisos"])
            .1
            .contains("status")
    );
    let (status, _, errors) = run(folder.path(), &["export", "--format", "oscal"]);
    assert!(status == 2 && errors.contains("--against"), "{errors}");

    assert_eq!(run(folder.path(), &["check", "."]).0, 0);
    fs::rename(path("old.md"), path("older.md")).unwrap();
    let (status, printed, _) = run(folder.path(), &["check", "."]);
    assert!(
        status == 1 && printed.contains("old.md is not in the build"),
        "{printed}"
    );
}
