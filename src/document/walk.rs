//! Finding the documents under the paths that a user names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::OUTPUT_MARK;
use crate::lexicon::{self, list};

/// The pictures in these folders that may be scanned pages.
pub fn find_pictures(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for folder in paths.iter().filter(|path| path.is_dir()) {
        visit(folder, &mut found, &mut seen, is_no_scan)?;
    }
    Ok(found)
}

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

        let is_new = visit(path, &mut found, &mut seen, is_no_document)?;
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

fn visit(
    path: &Path,
    found: &mut Vec<PathBuf>,
    seen: &mut HashSet<PathBuf>,
    is_skipped: fn(&Path) -> bool,
) -> Result<bool> {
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
    for entry in entries
        .iter()
        .filter(|entry| !is_clutter(entry) && !is_skipped(entry))
    {
        visit(entry, found, seen, is_skipped)?;
    }
    Ok(true)
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

fn is_no_document(path: &Path) -> bool {
    list("not-documents").has(&extension(path))
}

fn is_no_scan(path: &Path) -> bool {
    let name = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace('-', " ");
    list("decorations").occurs_in(&lexicon::words(&name))
        || !path.is_dir() && !list("pictures").has(&extension(path))
}

/// Hidden files, lock files, backups and our own files.
fn is_clutter(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || name == "__macosx"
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
            "a/page-1.TIF",
            "site-logo.png",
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
        let pictures = find_pictures(&[folder.path().into()]).unwrap();
        assert_eq!(pictures, [folder.path().join("a/page-1.TIF")]);
        assert!(
            find_documents(&[folder.path().join("out")])
                .is_err_and(|error| error.to_string().contains("--from"))
        );
    }
}
