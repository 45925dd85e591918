//! A review holds whichever part of its project is built, and from wherever.

use std::fs;
use std::path::Path;

use ordain::{Build, Decision, FindingKind, Request};

use crate::{ENGINE, run};

const WILLS: &str = "Guests may view wills.";

pub fn project(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn review(document: &str, ruling: &str) -> String {
    format!("format 1\nsentence \"{WILLS}\"\n  in \"{document}\"\n  {ruling}\n")
}

/// Whether guests may do this to wills, and whether a review is stale.
fn outcome(build: &Build, action: &str) -> (bool, bool) {
    let answer = build.decide(&Request::new("guest", action, "will"));
    let findings = build.findings().unwrap();
    (
        answer.unwrap().decision == Decision::Permit,
        findings
            .iter()
            .any(|each| each.kind == FindingKind::StaleReview),
    )
}

fn built(project: &tempfile::TempDir, part: &str) -> Build {
    ENGINE.compile(&[project.path().join(part)]).unwrap()
}

#[test]
fn a_rejection_holds_in_every_part_that_has_its_sentence() {
    for file in ["review.rules", "review.rules.txt", "audit.rules"] {
        let project = project(&[
            ("policies/hr/wills.md", WILLS),
            (&format!("policies/{file}"), &review("wills.md", "reject")),
            ("firestore.rules", "service cloud.firestore {}"),
        ]);
        for part in ["policies", "policies/hr", "policies/hr/wills.md"] {
            let found = outcome(&built(&project, part), "view");
            assert_eq!(found, (false, false), "{file} for {part}");
        }
    }
}

#[test]
fn a_rejection_holds_from_inside_its_folder() {
    let project = project(&[
        ("policies/hr/wills.md", WILLS),
        ("policies/review.rules", &review("hr/wills.md", "reject")),
    ]);
    let inside = project.path().join("policies/hr");
    for path in [".", "wills.md"] {
        assert_eq!(run(&inside, &["build", path]).0, 0);
        let build = Build::open(inside.join("ordain-out")).unwrap();
        assert_eq!(outcome(&build, "view"), (false, false), "{path}");
    }
}

#[test]
fn a_review_does_not_pass_to_the_same_words_in_another_part() {
    for (file, name) in [("review.rules", "hr/a.md"), ("hr/review.rules", "a.md")] {
        let project = project(&[
            ("hr/a.md", WILLS),
            ("it/a.md", WILLS),
            (file, &review(name, "guest may copy will")),
        ]);
        assert_eq!(outcome(&built(&project, "hr"), "copy"), (true, false));
        assert_eq!(outcome(&built(&project, "it"), "copy"), (false, false));
        assert_eq!(outcome(&built(&project, ""), "view"), (true, false));
    }
}

#[test]
fn reviews_stop_at_the_top_of_the_project() {
    let outer = "format 1\nguest may copy will";
    for mark in ["inner/ordain.toml", "inner/.git/HEAD"] {
        let project = project(&[
            ("inner/docs/a.md", WILLS),
            (mark, ""),
            ("review.rules", outer),
        ]);
        assert!(!outcome(&built(&project, "inner/docs"), "copy").0, "{mark}");
    }
    #[cfg(unix)]
    {
        let project = project(&[("docs/a.md", WILLS), ("review.rules", outer)]);
        assert!(outcome(&built(&project, "docs"), "copy").0);
        let public = std::os::unix::fs::PermissionsExt::from_mode(0o1777);
        fs::set_permissions(project.path(), public).unwrap();
        assert!(!outcome(&built(&project, "docs"), "copy").0);
    }
}

#[test]
fn a_rejected_sentence_that_is_renamed_moved_or_classed_is_held() {
    let (rejected, edited) = (review("a.md", "reject"), "Guests may also view wills.");
    let classed = format!("{rejected}sentence \"{edited}\"\n  class policy\n");
    for files in [
        vec![("b.md", edited), ("review.rules", &rejected)],
        vec![
            ("b.md", edited),
            ("c.md", edited),
            ("review.rules", &rejected),
        ],
        vec![
            ("a.md", "Maps are old."),
            ("b.md", WILLS),
            ("review.rules", &rejected),
        ],
        vec![("a.md", edited), ("review.rules", &classed)],
    ] {
        let found = outcome(&built(&project(&files), ""), "view");
        assert_eq!(found, (false, true), "{files:?}");
    }
    assert!(outcome(&built(&project(&[("b.md", edited)]), ""), "view").0);
}

#[test]
fn corrections_under_another_ending_are_refused() {
    let project = project(&[
        ("a.md", WILLS),
        ("review.rules.md", &review("a.md", "reject")),
    ]);
    let paths: [&Path; 1] = [project.path()];
    let error = ENGINE.compile(&paths).err().unwrap().to_string();
    assert!(error.contains("it holds corrections"), "{error}");
}

#[test]
fn a_part_takes_its_own_reviews_from_the_other_parts_in_the_settings() {
    for (name, permits) in [("b/x.md", false), ("x.md", true)] {
        let project = project(&[
            ("ordain.toml", "documents = [\"a\", \"b\"]"),
            ("a/x.md", WILLS),
            ("b/x.md", WILLS),
            ("a/review.rules", &review(name, "reject")),
        ]);
        assert_eq!(run(project.path(), &["build", "b"]).0, 0);
        let build = Build::open(project.path().join("ordain-out")).unwrap();
        assert_eq!(outcome(&build, "view"), (permits, false), "{name}");
    }
}
