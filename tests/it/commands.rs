//! The commands, their exit statuses and what they leave on the disk.

use std::fs;

use ordain::{Build, Request, XacmlDecision, XacmlPolicy, XacmlRequest};
use serde_json::Value;

use crate::{built_example, in_repository, run};

fn contents(folder: &std::path::Path) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let mut files: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .flatten()
        .map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap()))
        .collect();
    files.sort();
    files
}

#[test]
fn the_example_has_one_conflict_with_its_witness() {
    let folder = built_example();
    let (status, printed, _) = run(folder.path(), &["check", "docs"]);
    assert_eq!(status, 1);
    for expected in [
        "error[permit-deny]",
        "   | Riggers may view stowage plans.\n   | ^^^^^^^     ^^^^ ^^^^^^^^^^^^^",
        "rigger → contractor",
        "witness: rigger / view / stowage plan",
        "1 conflict",
        "0 unread",
    ] {
        assert!(printed.contains(expected), "{expected} is not in {printed}");
    }
    let sarif: Value =
        serde_json::from_str(&run(folder.path(), &["check", "--format", "sarif"]).1).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        26
    );
    assert_eq!(
        run(folder.path(), &["check", "docs/harbour-records-policy.md"]).0,
        0
    );
    assert_eq!(run(folder.path(), &["export", "--strict"]).0, 1);
}

#[test]
fn the_same_input_gives_the_same_bytes_with_or_without_the_cache() {
    let folder = built_example();
    let first = contents(&folder.path().join("ordain-out"));
    for arguments in [&["build", "docs"][..], &["build", "docs", "--no-cache"]] {
        run(folder.path(), arguments);
        assert!(contents(&folder.path().join("ordain-out")) == first);
    }
}

#[test]
fn bad_input_gives_one_line_and_leaves_the_output_whole() {
    let folder = built_example();
    let (path, before) = (folder.path(), contents(&folder.path().join("ordain-out")));
    fs::write(path.join("empty.md"), "").unwrap();
    fs::write(path.join("picture.txt"), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").unwrap();
    fs::write(path.join("new.md"), "Cooks may bake bread.").unwrap();
    let cases: [(&[&str], &str); 6] = [
        (&["build", "missing.md"], "no such file"),
        (&["build", "empty.md"], "empty"),
        (&["build", "docs", "picture.txt"], "--keep-going"),
        (
            &["build", "new.md", "--models", "docs"],
            "ordain models fetch",
        ),
        (&["build", "new.md", "--out", "docs"], "did not write"),
        (
            &["query", "SELECT ?x { ?x"],
            "not valid SPARQL: error at 1:",
        ),
    ];
    for (arguments, cause) in cases {
        let (status, _, errors) = run(path, arguments);
        assert!(
            status == 2 && errors.contains(cause) && errors.lines().count() == 1,
            "{arguments:?}: {errors}"
        );
    }
    assert!(contents(&path.join("ordain-out")) == before);

    fs::write(path.join("ordain-out/notes.txt"), "mine").unwrap();
    assert_eq!(
        run(path, &["build", "docs", "picture.txt", "--keep-going"]).0,
        0
    );
    let report = fs::read_to_string(path.join("ordain-out/report.html")).unwrap();
    let mut rows = report.split("<tr>");
    assert!(rows.any(|row| row.starts_with("<td>picture.txt") && row.contains(">Not read<")));
    assert_eq!(
        fs::read_to_string(path.join("ordain-out/notes.txt")).unwrap(),
        "mine"
    );
}

#[test]
fn decide_names_missing_facts_and_agrees_with_the_exported_file() {
    let folder = built_example();
    let ask = |more: &[&str]| -> Value {
        let request = [
            "decide",
            "--xacml-request",
            "--subject",
            "Berth Planners",
            "--action",
            "waive",
            "--resource",
            "storage fees",
        ];
        serde_json::from_str(&run(folder.path(), &[&request[..], more].concat()).1).unwrap()
    };
    assert_eq!(
        (&ask(&[])["decision"], &ask(&[])["missing"][0]["id"]),
        (&"conditional".into(), &"amount-dollars".into())
    );
    for (amount, decision) in [("500", "Permit"), ("500.01", "NotApplicable")] {
        fs::write(
            folder.path().join("request.xml"),
            ask(&["--fact", &format!("amount-dollars={amount}")])["xacml"]
                .as_str()
                .unwrap(),
        )
        .unwrap();
        assert!(
            run(
                folder.path(),
                &["xacml", "eval", "ordain-out/policy.xml", "request.xml"]
            )
            .1
            .contains(&format!("<Decision>{decision}<"))
        );
    }
}

#[test]
fn a_query_cannot_write_or_reach_out_and_has_a_time_limit() {
    let folder = built_example();
    let refusal = |query: &str| {
        Some(run(folder.path(), &["query", "--timeout", "1", query]))
            .filter(|(status, ..)| *status == 2)
            .unwrap()
            .2
    };
    assert!(refusal("DELETE WHERE { ?s ?p ?o }").contains("cannot change the graph"));
    assert!(
        refusal("SELECT * { SERVICE <urn:elsewhere> { ?s ?p ?o } }")
            .contains("never reaches the network")
    );
    assert!(
        refusal("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }")
            .contains("ran for more than 1 s")
    );
}

#[test]
fn diff_ignores_rewording_and_fails_on_new_access() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("old.md", "Clerks may view deeds on weekdays."),
        (
            "same.md",
            "Deeds may be read by clerks from Monday to Friday.",
        ),
        ("wider.md", "Clerks may view deeds."),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(
        run(
            folder.path(),
            &["diff", "old.md", "same.md", "--fail-on-new-access"]
        ),
        (0, "0 gained, 0 lost.\n".into(), String::new())
    );
    let (status, printed, _) = run(
        folder.path(),
        &["diff", "old.md", "wider.md", "--fail-on-new-access"],
    );
    assert!(
        status == 1 && printed.starts_with("+ gained clerk / view / deed, at 2026-03-07T"),
        "{printed}"
    );
}

#[test]
fn users_add_a_vocabulary_and_checks() {
    let folder = built_example();
    let vocabulary = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<urn:a> skos:prefLabel \"Checkers\" ; skos:broader <urn:b> .\n<urn:b> skos:prefLabel \"Tally clerks\" .";
    fs::write(folder.path().join("docs/roles.ttl"), vocabulary).unwrap();
    fs::create_dir(folder.path().join("checks")).unwrap();
    fs::write(folder.path().join("checks/exports.rq"), "# title: Someone may export\n# severity: error\nSELECT ?rule { ?rule a odrl:Permission ; ord:actionWords \"export\" }").unwrap();
    assert!(
        run(
            folder.path(),
            &["build", "docs", "docs/roles.ttl", "--checks", "checks"]
        )
        .1
        .contains("  exports: docs/harbour-records-policy.md:15 §2.3")
    );
    assert!(
        run(
            folder.path(),
            &["who", "--subject", "checker", "--format", "csv"]
        )
        .1
        .contains("checker,view,manifest,,")
    );
}

#[test]
fn document_text_stays_text_in_the_report() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.txt"),
        "Clerks may view deeds if <script>alert(1)</script> & \"more\".",
    )
    .unwrap();
    run(folder.path(), &["build", "a.txt"]);
    let report = fs::read_to_string(folder.path().join("ordain-out/report.html")).unwrap();
    assert!(report.contains("&lt;script&gt;") && !report.contains("<script"));
}

/// `tests/fixtures/balana-answers.jsonl` has WSO2 Balana's decision on each of the example's test requests.
#[test]
fn the_example_decides_as_an_independent_engine_did() {
    let folder = built_example();
    let build = Build::open(folder.path().join("ordain-out")).unwrap();
    let deployed = XacmlPolicy::parse(
        &fs::read_to_string(folder.path().join("ordain-out/policy.xml")).unwrap(),
    )
    .unwrap();
    let answers = fs::read_to_string(in_repository("tests/fixtures/balana-answers.jsonl")).unwrap();
    assert!(answers.lines().count() > 40);
    for answer in answers
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let request: Request = serde_json::from_value(answer["request"].clone()).unwrap();
        let decision: XacmlDecision = deployed
            .evaluate(
                &XacmlRequest::parse(&build.xacml_request(&request).unwrap().to_xml()).unwrap(),
            )
            .decision();
        assert_eq!(format!("{decision:?}"), answer["decision"], "{request}");
    }
}

#[test]
fn a_slip_on_the_command_line_never_passes_for_a_clean_result() {
    let folder = built_example();
    let told = |arguments: &[&str], status: i32, cause: &str| {
        let (found, _, errors) = run(folder.path(), arguments);
        assert!(
            found == status && errors.contains(cause),
            "{arguments:?}: {found} {errors}"
        );
    };
    told(
        &["check", "--against", "gdpr-notice"],
        2,
        "need the documents",
    );
    told(&["check"], 1, "the last build");
    told(&["build", "ordain-out"], 2, "--from");
    told(&["build", "docs", "--only", "a"], 2, "--against");
    told(&["outline", "docs"], 2, "it is a folder");
    told(
        &[
            "decide",
            "--subject",
            "cook",
            "--action",
            "view",
            "--resource",
            "log",
            "--fact",
            "x=true",
        ],
        0,
        "the fact",
    );
    let waiver = "format 1\nwaive permit-denny\n  about \"Riggers may view stowage plans.\"\n  because \"b\"\n  by \"a\"\n";
    std::fs::write(folder.path().join("docs/review.rules"), waiver).unwrap();
    told(&["check", "docs"], 1, "does nothing");
    std::fs::write(
        folder.path().join("ordain.toml"),
        "[xacml.attributes]\nrole = { id = 'x', category = 'Subject' }",
    )
    .unwrap();
    told(&["build", "docs"], 2, "AccessSubject");
}
