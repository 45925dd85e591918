//! Kills, full disks, two builds at once, closed pipes, and input at the stated limits.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use ordain::{Build, Outcome};

use crate::{built_example, compile, run};

const ORDAIN: &str = env!("CARGO_BIN_EXE_ordain");
const REVIEW: &str = "format 1\n# Mine.\nrole cook\n";

fn start(folder: &Path, arguments: &[&str]) -> Child {
    Command::new(ORDAIN)
        .current_dir(folder)
        .args(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The status and standard error of the command, under the shell's limits.
fn run_limited(folder: &Path, limits: &str, arguments: &str) -> (Option<i32>, String) {
    let done = Command::new("sh")
        .current_dir(folder)
        .args(["-c", &format!("{limits}; exec \"$0\" {arguments}"), ORDAIN])
        .output()
        .unwrap();
    (
        done.status.code(),
        String::from_utf8_lossy(&done.stderr).into(),
    )
}

/// How many rules the folder holds, once its files are seen to be of one build.
fn whole_build(folder: &Path) -> usize {
    let out = folder.join("ordain-out");
    let build = Build::open(&out).unwrap();
    assert_eq!(
        fs::read_to_string(out.join("rules.jsonl"))
            .unwrap()
            .lines()
            .count(),
        build.rules().len()
    );
    assert_eq!(
        fs::read_to_string(out.join("policy.xml")).unwrap(),
        build.export(ordain::Format::Xacml).unwrap()
    );
    build.rules().len()
}

#[test]
fn a_kill_at_any_point_leaves_the_old_build_or_the_new() {
    let folder = built_example();
    let (path, all) = (folder.path(), whole_build(folder.path()));
    fs::write(path.join("docs/review.rules"), REVIEW).unwrap();
    fs::write(path.join("ordain-out/.DS_Store"), "").unwrap();
    let started = Instant::now();
    run(path, &["build", "docs"]);
    let (whole_run, mut random) = (started.elapsed(), fastrand::Rng::with_seed(1));
    for round in 0..24 {
        // A hand-written rule changes every file, and needs no model.
        let review = format!("{REVIEW}{}", "cook may bake bread\n".repeat(round % 2));
        fs::write(path.join("docs/review.rules"), &review).unwrap();
        let mut build = start(path, &["build", "docs"]);
        std::thread::sleep(
            whole_run
                .mul_f32(0.4 + 0.7 * random.f32())
                .min(Duration::from_secs(1)),
        );
        build.kill().and_then(|()| build.wait()).unwrap();
        assert!([all, all + 1].contains(&whole_build(path)));
        assert_eq!(
            fs::read_to_string(path.join("docs/review.rules")).unwrap(),
            review
        );
    }
    assert_eq!(run(path, &["build", "docs"]).0, 0);
    assert_eq!(
        fs::read_dir(path).unwrap().count(),
        2,
        "what the killed builds left is cleared away"
    );
}

#[test]
fn a_full_disk_is_named_and_leaves_the_old_build() {
    let folder = built_example();
    let before = whole_build(folder.path());
    for blocks in [0, 8, 60] {
        let (status, errors) = run_limited(
            folder.path(),
            &format!("trap '' XFSZ; ulimit -f {blocks}"),
            "build docs/harbour-records-policy.md",
        );
        assert!(
            status == Some(2) && errors.contains("ordain-out") && errors.lines().count() == 1,
            "{errors}"
        );
        assert_eq!(whole_build(folder.path()), before);
    }
}

#[test]
fn two_builds_at_once_do_not_mix() {
    let folder = built_example();
    for _ in 0..3 {
        let builds = ["docs", "docs/harbour-records-policy.md"]
            .map(|documents| start(folder.path(), &["build", documents]));
        assert!(
            builds.map(|build| build.wait_with_output().unwrap().status.success()) == [true; 2]
        );
        whole_build(folder.path());
    }
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let folder = built_example();
    let mut export = start(folder.path(), &["export", "--format", "nquads"]);
    drop(export.stdout.take());
    let done = export.wait_with_output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty());
}

#[test]
fn conjunctions_that_multiply_into_millions_of_rules_are_reported() {
    let listed = |words: &[&str], nouns: &str| {
        words
            .iter()
            .map(|word| format!("{word} {nouns}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let places = [
        "north", "south", "east", "west", "inner", "outer", "upper", "lower", "old", "new", "main",
        "spare",
    ];
    let each = |nouns: [&str; 4]| nouns.map(|nouns| listed(&places, nouns)).join(", ");
    let (roles, things) = (
        each(["clerks", "pilots", "cooks", "guards"]),
        each(["maps", "deeds", "logs", "keys"]),
    );
    let verbs = ["copy, sell, lend, print, burn, sign, read, move"; 60].join(", ");
    let build = compile(&format!(
        "All {roles} and porters must not {verbs} or edit {things} or charts."
    ));
    assert!(build.rules().len() <= 2000);
    assert!(
        build.sentences()[0].outcome == Outcome::UnreadProhibition
            || build
                .rules()
                .iter()
                .any(|rule| rule.effect() == ordain::Effect::Deny)
    );
}

#[test]
fn input_past_a_limit_is_refused_within_a_cap_on_memory_and_time() {
    let folder = tempfile::tempdir().unwrap();
    let nested_list: String = (0..300)
        .map(|depth| format!("{}- item\n", "  ".repeat(depth)))
        .collect();
    let files = [
        (
            "deep.html",
            format!(
                "<html>{}Clerks may read maps.</html>",
                "<div>".repeat(100_000)
            ),
            "nest",
        ),
        ("deep.md", nested_list, "nest"),
        (
            "long.txt",
            "Clerks may read maps and ".repeat(2000),
            "sentence",
        ),
        (
            "wide.csv",
            "role,the map,the log\n".to_owned() + &"clerk,yes,no\n".repeat(1_700_000),
            "cells",
        ),
    ];
    for (name, text, _) in &files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    fs::File::create(folder.path().join("huge.txt"))
        .unwrap()
        .set_len(1 << 33)
        .unwrap();
    for (name, cause) in files
        .iter()
        .map(|(name, _, cause)| (*name, *cause))
        .chain([("huge.txt", "200 MB")])
    {
        let (status, errors) = run_limited(
            folder.path(),
            "ulimit -d 2000000; ulimit -t 60",
            &format!("build {name}"),
        );
        assert!(
            status == Some(2) && errors.contains(cause),
            "{name}: {errors}"
        );
    }
}
