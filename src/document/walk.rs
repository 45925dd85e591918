//! Finding the documents under the paths that a user names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::OUTPUT_MARK;
use crate::lexicon::list;

/// Files in a stable order, each once. A file named outright is always taken.
pub fn find_documents(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        if path.join(OUTPUT_MARK).exists() {
            return Err(Error::input(
                path.display(),
                "it holds a build, not documents; a build is read with --from",
            ));
        }
        let before = found.len();

        let is_new = visit(path, &mut found, &mut seen)?;
        if is_new
            && found.len() == before
            && path.is_dir()
            && !seen.iter().any(|other| {
                other.is_file()
                    && path
                        .canonicalize()
                        .is_ok_and(|folder| other.starts_with(folder))
            })
        {
            return Err(Error::input(
                path.display(),
                "the folder holds no documents; name one that does",
            ));
        }
    }
    Ok(found)
}

fn visit(path: &Path, found: &mut Vec<PathBuf>, seen: &mut HashSet<PathBuf>) -> Result<bool> {
    if !seen.insert(path.canonicalize().map_err(Error::io(path))?) {
        return Ok(false);
    }
    if !path.is_dir() {
        found.push(path.to_owned());
        return Ok(true);
    }
    let entries = std::fs::read_dir(path)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(Error::io(path))?;
    entries.sort();
    for entry in entries.iter().filter(|entry| !is_skipped(entry)) {
        visit(entry, found, seen)?;
    }
    Ok(true)
}

/// Hidden files, lock files, backups, our own files, and kinds that hold no prose.
fn is_skipped(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || name == "__macosx"
        || list("not-documents").has(extension)
        || path.join(OUTPUT_MARK).exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_walked_in_order_without_clutter() {
        let folder = tempfile::tempdir().unwrap();
        for name in [
            "b.md",
            "a/c.txt",
            "~$b.docx",
            ".git/x.md",
            "ordain.toml",
            "out/report.html",
            "out/ordain-build.json",
        ] {
            crate::files::write_whole(&folder.path().join(name), b"text").unwrap();
        }
        let found = find_documents(&[folder.path().into(), folder.path().join("b.md")]).unwrap();
        assert_eq!(
            found,
            ["a/c.txt", "b.md"].map(|name| folder.path().join(name))
        );
        assert!(
            find_documents(&[folder.path().join("out")])
                .is_err_and(|error| error.to_string().contains("--from"))
        );
    }
}
