//! The examples that checks and saved queries carry, run through the whole pipeline.

use std::sync::LazyLock;
use std::time::Duration;

use super::*;
use crate::audit::{self, FindingKind};

use crate::store::Store;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    Engine::new(Options {
        fit: true,
        ..Options::default()
    })
    .unwrap()
});

/// A suspicion takes the place of a lesser clash, so those show only without the judge.
static PROVING: LazyLock<Engine> = LazyLock::new(|| {
    Engine::new(Options {
        proved_only: true,
        ..Options::default()
    })
    .unwrap()
});

/// The text of a `.rules` file, of a regulation or of a model's answer may follow its name in brackets.
fn compile(text: &str) -> Build {
    if let Some((text, regulation)) = text.split_once(" [against.txt] ") {
        let file = tempfile::Builder::new().suffix(".txt").tempfile().unwrap();
        std::fs::write(&file, regulation).unwrap();
        let engine = Engine::new(Options {
            against: vec![file.path().into()],
            ..Options::default()
        })
        .unwrap();
        return engine.compile_bytes(&[("example.md", text)]).unwrap();
    }
    if let Some((text, answer)) = text.split_once(" [answer] ") {
        let file = tempfile::tempdir().unwrap();
        std::fs::write(file.path().join("example.md"), text).unwrap();
        let assistance = ENGINE.assist(&[file.path()]).unwrap();
        assert_eq!(
            assistance
                .accept(&assistance.tasks()[0], answer, "a model")
                .unwrap(),
            [""; 0]
        );
        return ENGINE.compile(&[file.path()]).unwrap();
    }
    let (text, review) = text.split_once(" [review.rules] ").unwrap_or((text, ""));
    ENGINE
        .compile_bytes(&[("example.md", text), ("review.rules", review)])
        .unwrap()
}

#[test]
fn every_check_fires_and_stays_quiet_on_its_examples() {
    let mut wrong = Vec::new();
    for check in audit::built_in_checks() {
        let kind_of = |named: &str| {
            let kind = FindingKind::from(if named.is_empty() {
                check.name.as_str()
            } else {
                named
            });
            assert!(
                !matches!(kind, FindingKind::Custom(_)),
                "add {kind} to FindingKind"
            );
            kind
        };
        let kinds: Vec<FindingKind> = check
            .headers("fires")
            .map(|(named, _)| kind_of(named))
            .collect();
        let found = |text: &str| {
            let text = text.replace("\\n", "\n");
            let build = match check.name.as_str() {
                "clash" => PROVING.compile_bytes(&[("example.md", text)]).unwrap(),
                _ => compile(&text),
            };
            build
                .findings()
                .unwrap()
                .iter()
                .map(|finding| finding.kind.clone())
                .filter(|kind| kinds.contains(kind))
                .collect::<Vec<_>>()
        };
        assert!(
            !kinds.is_empty() && check.headers("quiet").next().is_some(),
            "{} needs a firing and a quiet example",
            check.name
        );
        wrong.extend(
            check
                .headers("fires")
                .filter(|(named, text)| !found(text).contains(&kind_of(named)))
                .map(|(_, text)| format!("{} is quiet on {text}", check.name)),
        );
        wrong.extend(
            check
                .headers("quiet")
                .filter(|(_, text)| !found(text).is_empty())
                .map(|(_, text)| format!("{} fires on {text}", check.name)),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_saved_query_finds_something() {
    let build = compile(
        "\"Crew\" means cooks and pilots. Crew may view charts. They must not print them. However, pilots may do so if the master agrees.\n\n\
         Logbooks must be kept for at least five years. Flares may be used.\n\n\
         Mates may share logbooks with guests. Mates must not disclose logbooks to visitors.\n\n\
         # Hold\n\nUnder no circumstances. [review.rules] format 1\nrole cook\nmate may view chart\ndocument \"example.md\" grants nothing to guest",
    );
    let saved = audit::saved_queries();
    assert!(saved.len() >= 12);
    for query in saved {
        let answers = build.query(&query.query, Duration::from_secs(60)).unwrap();
        assert!(
            matches!(answers, crate::Answers::Table(table) if !table.rows.is_empty()),
            "{}",
            query.name
        );
    }
}

#[test]
fn the_ontology_describes_every_name_in_the_graph() {
    let ontology = include_str!("../../ontologies/ordain.ttl");
    let graphs: String = (0..10)
        .map(|seed| {
            Store::from_policy(&crate::policy::generate::policy(seed, 12))
                .serialise(crate::store::Notation::NQuads)
                .unwrap()
        })
        .collect();
    for name in regex::Regex::new(r"<urn:ordain:(\w+)>")
        .unwrap()
        .captures_iter(&graphs)
        .map(|found| found[1].to_owned())
        .collect::<std::collections::BTreeSet<_>>()
    {
        assert!(
            ontology.contains(&format!("\nord:{name} "))
                || ontology.contains(&format!("\nord:{name}\n")),
            "{name}"
        );
    }
}
