//! Suspected conflicts, findings on many equal rules, and the changes between two editions.

use std::time::Duration;

use ordain::{Action, Answers, Build, Edit, Engine, Finding, FindingKind, Options, Project};
use serde_json::Value;

use crate::{ENGINE, run};

const BAN: &str = "# Galley\n\nCooks must not disclose recipes.\n";
const PERMIT: &str = "# Sales\n\nCooks may broadcast recipes.\n";

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn of_kind(build: &Build, kind: FindingKind) -> Vec<&Finding> {
    let findings = build.findings().unwrap().iter();
    findings.filter(|finding| finding.kind == kind).collect()
}

fn rows(build: &Build, sparql: &str) -> Vec<Vec<Option<String>>> {
    match build.query(sparql, Duration::from_secs(60)).unwrap() {
        Answers::Table(table) => table.rows,
        _ => panic!("it is a SELECT query"),
    }
}

#[test]
fn confirming_a_link_proves_a_suspected_conflict() {
    let folder = folder(&[("a.md", BAN), ("b.md", PERMIT)]);
    let engine = Engine::new(Options::default()).unwrap();
    let mut project = Project::open(engine, &[folder.path()], "audit").unwrap();
    let before = project.build().unwrap();
    let [suspected] = of_kind(&before, FindingKind::SuspectedConflict)[..] else {
        panic!("{:?}", before.findings())
    };
    assert!(!suspected.fails() && suspected.sentences.len() == 2);
    assert_eq!(
        suspected.links[0].question(),
        "is `broadcast` the same as `disclose`?"
    );

    let by_hand = format!("format 1\n{}\n", suspected.links[0].statement());
    let by_hand = [("a.md", BAN), ("b.md", PERMIT), ("review.rules", &by_hand)];
    let finding = suspected.id.clone();
    project
        .apply(&Edit::new(Action::Confirm { finding }))
        .unwrap();
    for after in [
        &*project.build().unwrap(),
        &ENGINE.compile_bytes(&by_hand).unwrap(),
    ] {
        assert!(of_kind(after, FindingKind::PermitDeny)[0].witness.is_some());
        assert!(of_kind(after, FindingKind::SuspectedConflict).is_empty());
    }
}

#[test]
fn the_users_model_has_the_last_word_on_a_pair() {
    let folder = folder(&[("a.md", BAN), ("b.md", PERMIT)]);
    let is_pairs = |task: &&ordain::Task| task.id().starts_with("pairs-");
    let assistance = ENGINE.assist(&[folder.path()]).unwrap();
    let task = assistance.tasks().iter().find(is_pairs).unwrap();
    assert!(task.text().contains("Cooks may broadcast recipes."));
    let faults = |answer| assistance.accept(task, answer, "a model").unwrap();
    assert_eq!(faults("2 conflict\nend").len(), 2);
    assert_eq!(
        faults("1 conflict\n1 compatible\nend"),
        ["pair 1 has two answers"]
    );
    assert_eq!(faults("1 compatible\nend"), [""; 0]);

    let build = ENGINE.compile(&[folder.path()]).unwrap();
    assert!(of_kind(&build, FindingKind::SuspectedConflict).is_empty());
    let judged = rows(
        &build,
        "SELECT ?judge ?percent { ?pair ord:judgedBy ?judge ; ord:disagreement ?percent }",
    );
    assert_eq!(judged, [[Some("a model".into()), Some("0".into())]]);
    let again = ENGINE.assist(&[folder.path()]).unwrap();
    assert!(again.tasks().iter().find(is_pairs).is_none());
}

#[test]
fn a_retention_table_is_compared_with_the_text() {
    let table = "# Schedule\n\n| Record | Retention period |\n|---|---|\n| Cargo manifests | 7 years |\n| Visitor logs | 1 year |\n";
    let text = "# Records\n\nCargo manifests are kept for three years.\n";
    let build = ENGINE
        .compile_bytes(&[("a.md", table), ("b.md", text)])
        .unwrap();
    let [finding] = of_kind(&build, FindingKind::DifferingFigures)[..] else {
        panic!("{:?}", build.findings())
    };
    let details = finding.details.concat();
    assert!(
        details.contains("7 years") && details.contains("three years"),
        "{details}"
    );
}

#[test]
fn a_clash_that_rests_on_a_guess_is_proved_once_its_sentences_are_accepted() {
    let [ban, permit] = [
        "The director must not delegate authority.",
        "The director may delegate authority.",
    ];
    let review =
        format!("format 1\nsentence \"{ban}\"\n  accept\nsentence \"{permit}\"\n  accept\n");
    let conflicts = |documents: &[(&str, &str)]| {
        of_kind(
            &ENGINE.compile_bytes(documents).unwrap(),
            FindingKind::PermitDeny,
        )
        .len()
    };
    assert_eq!(conflicts(&[("a.md", ban), ("b.md", permit)]), 0);
    assert_eq!(
        conflicts(&[("a.md", ban), ("b.md", permit), ("review.rules", &review)]),
        1
    );
    assert_eq!(conflicts(&[("a.md", &format!("{ban} {permit}"))]), 1);
}

#[test]
fn one_finding_covers_a_group_of_equal_rules() {
    let names = Vec::from_iter((0..60).map(|number| format!("{number}.md")));
    let text = "Cooks may open hatches.\n\nCooks must not open hatches.\n\n\"Crew\" means cooks and pilots.";
    let documents = Vec::from_iter(names.iter().map(|name| (name.as_str(), text)));
    let build = ENGINE.compile_bytes(&documents).unwrap();
    let findings = build.findings().unwrap();
    assert!(findings.len() <= 5, "{}", findings.len());
    let [conflict] = of_kind(&build, FindingKind::PermitDeny)[..] else {
        panic!("{findings:?}")
    };
    assert!(conflict.sentences.len() == 120 && conflict.witness.is_some());
}

#[test]
fn waivers_of_each_pair_in_a_group_waive_the_group() {
    let [permit, ban, same] = [
        "Cooks may open hatches.",
        "Cooks must not open hatches.",
        "Cooks shall not open hatches.",
    ];
    let waiver = |ban: &str| {
        format!(
            "waive permit-deny\n  about \"{permit}\"\n  about \"{ban}\"\n  because \"known\"\n  by \"audit\"\n"
        )
    };
    let fails = |waivers: String| {
        let documents = [
            ("a.md", [permit, ban, same].join("\n\n")),
            ("review.rules", format!("format 1\n{waivers}")),
        ];
        of_kind(
            &ENGINE.compile_bytes(&documents).unwrap(),
            FindingKind::PermitDeny,
        )[0]
        .fails()
    };
    assert!(fails(waiver(ban)));
    assert!(!fails(waiver(ban) + &waiver(same)));
}

#[test]
fn the_manuals_query_goes_from_a_rule_to_its_sentence_and_document() {
    let manual = include_str!("../../docs/auditing.md");
    let mut queries = manual
        .split("```sparql\n")
        .filter_map(|block| block.split_once("```"));
    let (query, _) = queries
        .find(|(query, _)| query.contains("oa:hasSource"))
        .unwrap();
    let found = rows(&ENGINE.compile_bytes(&[("a.md", BAN)]).unwrap(), query);
    let cells = Vec::from_iter(found.concat().into_iter().flatten());
    assert_eq!(
        cells,
        [
            "cook must not disclose recipe",
            "Cooks must not disclose recipes.",
            "a.md",
            "3"
        ]
    );
}

const OLD: &str = "# Security\n\n1. Staff must report incidents within 24 hours.\n2. Staff must encrypt backups.\n\
    3. Guests must not enter the <b>server room</b> or the R&D lab.\n4. Pilots may view charts.\n";
const NEW: &str = "# Security\n\n1. Pilots may view charts.\n2. Guests must not enter the <b>server room</b> or the R&D lab.\n\
    3. Incidents shall be reported by staff within 30 days.\n";

#[test]
fn diff_shows_weakened_duties_where_no_access_changes() {
    let folder = folder(&[("old.md", OLD), ("new.md", NEW)]);
    let diff = |more: &[&str]| {
        run(
            folder.path(),
            &[&["diff", "old.md", "new.md"], more].concat(),
        )
    };
    let (status, text, _) = diff(&["--fail-on", "weakened-duty"]);
    assert_eq!(status, 1);
    for expected in [
        "looser: duty removed",
        "“within 24 hours” becomes “within 30 days”",
        "0 gained, 0 lost.",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    let (status, json, _) = diff(&[
        "--fail-on",
        "removed-prohibition,new-access",
        "--format",
        "json",
    ]);
    let rows = json
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut kinds = Vec::from_iter(rows.map(|row| format!("{} {}", row["kind"], row["direction"])));
    kinds.sort();
    assert_eq!(
        (status, kinds.join(", ").replace('"', "")),
        (0, "changed looser, removed looser".into())
    );

    let (_, page, _) = diff(&["--format", "html"]);
    assert!(
        page.contains("R&amp;D")
            && page.contains("<ins>")
            && page.contains("Staff must encrypt backups.")
    );
    assert_eq!(diff(&["--access-only"]).1, "0 gained, 0 lost.\n");
}
