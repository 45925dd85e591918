//! A command that exits with 0 has examined everything.

use std::fs;
use std::path::Path;

use crate::run;

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

#[test]
fn diff_sees_a_change_to_a_vocabulary_that_the_settings_list() {
    let folder = tempfile::tempdir().unwrap();
    let vocabulary = |more: &str| {
        format!(
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<urn:a> skos:prefLabel \"clerk\" {more} ."
        )
    };
    for (side, more) in [("base", ""), ("head", "; skos:altLabel \"porter\"")] {
        let files = [
            ("ordain.toml", "documents = ['policies', 'roles.ttl']"),
            ("policies/a.rules", "format 1\nclerk may view deed\n"),
            ("roles.ttl", &vocabulary(more)),
        ];
        write(&folder.path().join(side), &files);
    }
    for [old, new] in [
        ["../base", "."],
        ["../base/ordain.toml", "ordain.toml"],
        ["../base/policies", "policies"],
    ] {
        let (status, printed, errors) = run(
            &folder.path().join("head"),
            &["diff", old, new, "--fail-on-new-access"],
        );
        assert!(
            status == 1 && printed.starts_with("+ gained porter / view / deed"),
            "{old}: {printed}{errors}"
        );
    }
}

#[test]
fn xacml_is_verified_and_never_read_as_prose() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        &[("a.rules", "format 1\nclerk may view deed\n")],
    );
    assert_eq!(run(folder.path(), &["build", "a.rules"]).0, 0);
    let exported = fs::read_to_string(folder.path().join("ordain-out/policy.xml")).unwrap();
    write(
        folder.path(),
        &[
            ("same.xml", &exported),
            ("other.xml", &exported.replace(">view<", ">shred<")),
        ],
    );
    for arguments in [
        &["check", "other.xml"][..],
        &["diff", "same.xml", "other.xml"],
    ] {
        let (status, _, errors) = run(folder.path(), arguments);
        assert!(status == 2 && errors.contains("xacml verify"), "{errors}");
    }
    assert_eq!(run(folder.path(), &["xacml", "verify", "same.xml"]).0, 0);
    let (status, printed, _) = run(folder.path(), &["xacml", "verify", "other.xml"]);
    assert!(
        status == 1
            && printed.starts_with("permitted, but not by the documents: clerk / shred / deed"),
        "{printed}"
    );
}
