//! The product as its users meet it. It is one test program, since each takes long to link.

mod assist;
mod auditing;
mod catalogue;
mod commands;
mod compliance;
mod conformance;
mod evidence;
mod faults;
mod formats;
mod gates;
mod learning;
mod output;
mod projects;
mod readings;
mod reviewing;
mod reviews;
mod scenarios;
mod servers;
mod stored;
mod structure;
mod workbench;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ordain::{Build, Engine, Options};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Options::default()).unwrap());

fn compile(text: &str) -> Build {
    ENGINE.compile_bytes(&[("policy.md", text)]).unwrap()
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The exit status, standard output and standard error of the command, run in `folder`.
fn run(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let done = Command::new(env!("CARGO_BIN_EXE_ordain"))
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8_lossy(&done.stdout).into(),
        String::from_utf8_lossy(&done.stderr).into(),
    )
}

/// A folder with the example policies in `docs`, built into `ordain-out`.
fn built_example() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("docs")).unwrap();
    for entry in std::fs::read_dir(in_repository("examples/policies"))
        .unwrap()
        .flatten()
    {
        std::fs::copy(
            entry.path(),
            folder.path().join("docs").join(entry.file_name()),
        )
        .unwrap();
    }
    let (status, _, errors) = run(folder.path(), &["build", "docs"]);
    assert_eq!(status, 0, "{errors}");
    folder
}
