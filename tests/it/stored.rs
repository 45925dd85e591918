//! What a release stored, every later one opens. Never change the files in `tests/fixtures/format-*`: add a folder.

use std::fs;

use ordain::{Build, Decision, Request, Verdict};

use crate::{in_repository, run};

#[test]
fn a_build_of_format_1_opens_whole() {
    let out = in_repository("tests/fixtures/format-1/out");
    for build in [&out, &out.join("policy.ttl")].map(|path| Build::open(path).unwrap()) {
        assert_eq!(
            build.rules().len(),
            fs::read_to_string(out.join("rules.jsonl"))
                .unwrap()
                .lines()
                .count()
        );
        assert_eq!(
            build.sentences().len(),
            fs::read_to_string(out.join("sentences.jsonl"))
                .unwrap()
                .lines()
                .count()
        );
        let decide = |role: &str, action: &str| {
            build
                .decide(&Request::new(role, action, "deed"))
                .unwrap()
                .decision
        };
        assert_eq!(
            [
                decide("usher", "view"),
                decide("guest", "copy"),
                decide("clerk", "seal")
            ],
            [Decision::Permit, Decision::Deny, Decision::Conditional]
        );
        let findings = build.findings().unwrap();
        assert!(
            findings
                .iter()
                .any(|finding| finding.is_conflict() && finding.waived.is_some())
        );
    }
}

#[test]
fn settings_rules_and_a_model_of_format_1_still_work() {
    let (folder, out) = (
        in_repository("tests/fixtures/format-1"),
        tempfile::tempdir().unwrap(),
    );
    let (status, _, errors) = run(
        &folder,
        &["build", "--strict", "--out", out.path().to_str().unwrap()],
    );
    assert_eq!(status, 0, "{errors}");
    let build = Build::open(out.path()).unwrap();
    assert_eq!(
        build
            .decide(&Request::new("usher", "view", "deed"))
            .unwrap()
            .decision,
        Decision::Permit
    );
    assert!(
        build
            .export(ordain::Format::Xacml)
            .unwrap()
            .contains("urn:example:role")
    );
    let labelled = run(&folder, &["classify", "--format", "jsonl"]).1;
    assert!(
        labelled.contains("\"tone\":\"strict\"") && labelled.contains("\"tone\":\"mild\""),
        "{labelled}"
    );
}

/// `decisions.jsonl` has the first release's answers to its own test requests.
#[test]
fn every_statement_and_setting_of_format_1_decides_as_it_did() {
    let folder = in_repository("tests/fixtures/format-1-full");
    let out = tempfile::tempdir().unwrap();
    let (status, _, errors) = run(
        &folder,
        &["build", "--strict", "--out", out.path().to_str().unwrap()],
    );
    assert_eq!(status, 0, "{errors}");
    let answers = fs::read_to_string(folder.join("decisions.jsonl")).unwrap();
    assert_eq!(answers.lines().count(), 95);
    for path in [&folder.join("out"), out.path()] {
        let build = Build::open(path).unwrap();
        for line in answers.lines() {
            let row: serde_json::Value = serde_json::from_str(line).unwrap();
            let request: Request = serde_json::from_value(row["request"].clone()).unwrap();
            let decision = build.decide(&request).unwrap().decision;
            assert_eq!(
                serde_json::json!(decision),
                row["decision"],
                "{}: {request}",
                path.display()
            );
        }
        let verdicts = build.judgements().iter().map(|each| each.verdict);
        assert_eq!(
            Vec::from_iter(verdicts),
            [Verdict::Met, Verdict::NotAddressed]
        );
        let policy = build.export(ordain::Format::Xacml).unwrap();
        for name in ["urn:example:consent", "PORTER", "current-time"] {
            assert!(policy.contains(name), "{name}");
        }
    }
}

#[test]
fn a_newer_format_is_refused_with_the_remedy() {
    let folder = tempfile::tempdir().unwrap();
    let stored =
        |name: &str| fs::read(in_repository("tests/fixtures/format-1").join(name)).unwrap();
    let newer = |name: &str, to: &str, version: &str| {
        let mut bytes = stored(name);
        let at = bytes
            .windows(version.len())
            .position(|window| window == version.as_bytes())
            .unwrap();
        bytes[at + version.len() - 1] = b'9';
        fs::write(folder.path().join(to), bytes).unwrap();
    };
    fs::write(folder.path().join("a.md"), "Clerks may view deeds.").unwrap();
    newer(
        "out/ordain-build.json",
        "ordain-build.json",
        "\"format\": 1",
    );
    newer("ordain.toml", "newer.toml", "version = 1");
    fs::create_dir(folder.path().join("apart")).unwrap();
    newer("review.rules", "apart/newer.rules", "format 1");
    newer("tone.safetensors", "newer.safetensors", "\"format\":1");
    for arguments in [
        "who --from .",
        "build a.md --config newer.toml",
        "rules a.md apart/newer.rules",
        "rules a.md --classifier newer.safetensors",
    ] {
        let (status, _, errors) = run(folder.path(), &arguments.split(' ').collect::<Vec<_>>());
        assert!(
            status == 2 && errors.contains("upgrade ordain"),
            "{arguments}: {errors}"
        );
    }
}
