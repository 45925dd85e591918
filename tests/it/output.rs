//! What a command leaves in the user's folder, and on their terminal.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::projects::project;
use crate::run;

const RULES: (&str, &str) = ("a.rules", "format 1\nclerk may view deed");
const BUILD: [&str; 4] = ["build", "a.rules", "--out", "out"];

#[test]
fn what_has_the_name_of_one_of_our_files_is_refused_and_kept() {
    for mine in ["out/.cache/pip/wheel", "out/.cache", "out/report.html/page"] {
        let folder = project(&[RULES, (mine, "mine")]);
        let (status, _, errors) = run(folder.path(), &BUILD);
        assert!(status == 2 && errors.contains("did not write"), "{errors}");
        assert_eq!(fs::read(folder.path().join(mine)).unwrap(), b"mine");
    }
    let folder = project(&[RULES]);
    let report = folder.path().join("out/report.html");
    assert_eq!(run(folder.path(), &BUILD).0, 0);
    fs::remove_file(&report).unwrap();
    fs::create_dir(&report).unwrap();
    fs::write(report.join("page"), "mine").unwrap();
    assert_eq!(run(folder.path(), &BUILD).0, 2);
    assert!(report.join("page").exists());
}

#[test]
fn a_folder_whose_visible_files_were_removed_is_built_again() {
    let folder = project(&[RULES]);
    assert_eq!(run(folder.path(), &BUILD).0, 0);
    for entry in fs::read_dir(folder.path().join("out")).unwrap().flatten() {
        if entry.file_name() != ".cache" {
            fs::remove_file(entry.path()).unwrap();
        }
    }
    assert_eq!(run(folder.path(), &BUILD).0, 0);
}

#[test]
fn a_rebuild_keeps_owners_groups_and_modes() {
    for mine in ["out/.gitkeep", "out/.git/HEAD"] {
        let folder = project(&[RULES, (mine, "mine")]);
        assert_eq!(run(folder.path(), &BUILD).0, 0);
        let paths = ["out", "out/policy.xml", mine].map(|name| folder.path().join(name));
        for (path, mode) in paths.iter().zip([0o2750, 0o640, 0o600]) {
            // Only root may give files away. For others, the modes alone differ from a new file's.
            let _ = chown(path, Some(4242), Some(4343));
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        }
        let access = || {
            let about = paths.iter().map(|path| path.metadata().unwrap());
            about
                .map(|about| (about.uid(), about.gid(), about.mode()))
                .collect::<Vec<_>>()
        };
        let before = access();
        assert_eq!(run(folder.path(), &BUILD).0, 0);
        assert_eq!(access(), before, "{mine}");
    }
}

#[test]
fn escape_sequences_in_names_and_terms_are_spelled_out() {
    let rules = "format 1\n\"cl\u{9b}2Jerk\" may view \"de\u{202e}ed\"\nanyone must not view deed\nclerk may view deed";
    let folder = project(&[("docs/a\u{1b}]0;title\u{7}.rules", rules)]);
    for (arguments, spelled) in [
        (&["build", "docs"][..], "\\u001b"),
        (&["check", "docs"], "\\u001b"),
        (&["rules", "docs"], "\\u009b"),
        (&["who"], "\\u202e"),
        (&["build", "gone\u{1b}[2J.md"], "\\u001b"),
        (&["build", "--\u{9b}2J"], "2J"),
    ] {
        let (_, printed, errors) = run(folder.path(), arguments);
        let all = printed + &errors;
        let is_obeyed = all.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']);
        assert!(
            !is_obeyed && all.contains(spelled),
            "{arguments:?}: {all:?}"
        );
    }
}
