//! Which `.rules` files, and which of their entries, reach a build. A review holds wherever its sentence is built.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::policy::{Directive, Entry, is_named, is_rules_file};
use crate::{document, files, review};

/// Beside the documents, this is where new entries are written.
const REVIEW_FILE: &str = "review.rules";

/// A folder with one of these is the top of a project.
const PROJECT_MARKS: [&str; 2] = ["ordain.toml", ".git"];

fn is_project_root(folder: &Path) -> bool {
    PROJECT_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// In a folder such as `/tmp`, a `.rules` file may be anyone's.
#[cfg(unix)]
fn is_public(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    const STICKY_AND_OPEN: u32 = 0o1002;
    let about = folder.join(".").metadata();
    about.is_ok_and(|about| about.mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

#[cfg(not(unix))]
fn is_public(_: &Path) -> bool {
    false
}

/// The folder above, in the spelling that the user began with. The current folder is the empty path.
fn folder_above(path: &Path) -> Option<PathBuf> {
    match path.components().next_back() {
        Some(Component::Normal(_)) => path.parent().map(Path::to_owned),
        _ if path.join(".").canonicalize().ok()?.parent().is_none() => None,
        Some(Component::CurDir) => Some("..".into()),
        _ => Some(path.join("..")),
    }
}

/// The folders of the project that hold a file or folder, nearest first.
fn enclosing(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let next = |inner: &Path| {
        if is_project_root(inner) {
            return None;
        }
        folder_above(inner).filter(|folder| !is_public(folder))
    };
    std::iter::successors(next(path), move |folder| next(folder))
}

fn whole_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn is_within(file: &Path, named: &Path) -> bool {
    file.strip_prefix(named)
        .is_ok_and(|rest| !rest.starts_with(".."))
}

/// The files that a named file or folder takes every entry from, if they lie in `folder`.
fn own_files(named: &Path, folder: &Path) -> Vec<PathBuf> {
    let mut files = vec![folder.join(REVIEW_FILE)];
    if named.is_file() {
        files.push(named.with_extension("rules"));
    }
    let as_text = files.iter().map(|file| file.with_extension("rules.txt"));
    as_text.chain(files.clone()).collect()
}

/// Other programs have `.rules` files too.
fn is_ours(file: &Path) -> bool {
    is_rules_file(file)
        && file.is_file()
        && files::read_text(file).is_ok_and(|text| review::states_format(&text))
}

/// The `.rules` files beside and above a named file or folder.
fn surrounding(named: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    if named.is_file() {
        found.extend(own_files(named, named.parent().unwrap_or(named)));
    }
    for folder in enclosing(named) {
        found.extend(own_files(named, &folder));
        let entries = std::fs::read_dir(folder.join(".")).into_iter().flatten();
        let names = entries.flatten().map(|entry| entry.file_name());
        let visible = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
        let paths = visible.map(|name| folder.join(name));
        found.extend(paths.filter(|file| is_ours(file)));
    }
    found.retain(|file| file.is_file());
    found
}

/// The `.rules` files of a project, if one of the paths belongs to it.
fn in_other_parts(paths: &[PathBuf], project: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let belongs = |path: &PathBuf| {
        let (whole, mut parts) = (
            whole_path(path),
            project.iter().map(|part| whole_path(part)),
        );
        parts.any(|part| {
            let mut between = whole.ancestors().take_while(|folder| *folder != part);
            whole.starts_with(&part) && !between.any(is_project_root)
        })
    };
    if paths == project || !paths.iter().any(belongs) {
        return Ok(Vec::new());
    }
    let (_, mut declarations) = find_inputs(project)?;
    declarations.retain(|file| is_rules_file(file));
    Ok(declarations)
}

/// The documents, and the files of declarations. Those stand in one order whichever part of the project is built,
/// since the later of two corrections stands.
pub fn find_inputs(paths: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    find_inputs_within(paths, &[])
}

/// As [`find_inputs`], for paths that may be a part of those that make up `project`.
pub fn find_inputs_within(
    paths: &[PathBuf],
    project: &[PathBuf],
) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let is_document = |path: &PathBuf| {
        !is_rules_file(path) && path.extension().is_none_or(|extension| extension != "ttl")
    };
    let (documents, mut declarations): (Vec<_>, Vec<_>) = document::find_documents(paths)?
        .into_iter()
        .partition(is_document);
    let mut seen: HashSet<PathBuf> = declarations.iter().map(|file| whole_path(file)).collect();
    let around = paths.iter().flat_map(|path| surrounding(path));
    let around = around.chain(in_other_parts(paths, project)?);
    declarations.extend(around.filter(|file| seen.insert(whole_path(file))));
    declarations.sort_by_cached_key(|file| {
        let named_at = paths.iter().position(|path| path == file);
        (named_at, whole_path(file))
    });
    Ok((documents, declarations))
}

/// A `.rules` file under another ending would be read as prose, and every review in it lost.
pub(super) fn check_is_prose(document: &document::Document) -> Result<()> {
    let name = Path::new(&document.path).file_name().unwrap_or_default();
    let first = document.units.iter().find(|unit| !unit.is_heading());
    if name.to_string_lossy().to_lowercase().contains(".rules")
        && first.is_some_and(|unit| review::states_format(&unit.text))
    {
        return Err(Error::input(
            &document.path,
            "it holds corrections, and is no document; save it as plain text with the ending .rules, or move it away",
        ));
    }
    Ok(())
}

/// The part of a project that is being built.
#[derive(Default)]
pub struct Reach {
    named: Vec<PathBuf>,
    /// Each document's path as given, and from the root of the file system.
    documents: Vec<(PathBuf, PathBuf)>,
}

impl Reach {
    pub fn new(named: &[PathBuf], documents: &[PathBuf]) -> Self {
        let located = |path: &PathBuf| (path.clone(), whole_path(path));
        Self {
            named: named.into(),
            documents: documents.iter().map(located).collect(),
        }
    }

    /// Where a new entry goes. One about a document goes where every build of that document finds it.
    pub fn review_file(&self, document: Option<&Path>) -> PathBuf {
        let holds = |path: &&PathBuf| document.is_some_and(|document| is_within(document, path));
        let named = self.named.iter().find(holds).or(self.named.first());
        let named = named.map_or(Path::new(""), PathBuf::as_path);
        let mut inner = document.into_iter().flat_map(Path::ancestors);
        match inner.find(|folder| is_within(folder, named) && is_project_root(folder)) {
            Some(project) => project.join(REVIEW_FILE),
            None if named.is_file() => named.with_file_name(REVIEW_FILE),
            None => named.join(REVIEW_FILE),
        }
    }

    /// What an entry in `file` calls a document, so that no other part of the project takes it for one of its own.
    pub fn name_in(file: &Path, document: &Path, short_name: &str) -> String {
        let whole = whole_path(document);
        let relative = whole.strip_prefix(whole_path(files::parent(file)));
        match relative.map(|path| path.to_string_lossy().replace('\\', "/")) {
            Ok(longer) if longer.ends_with(&format!("/{short_name}")) => longer,
            _ => short_name.into(),
        }
    }

    /// Whether a file gives this build only its corrections to the build's sentences.
    pub(super) fn only_borrows_from(&self, file: &Path) -> bool {
        let folder = file.parent().unwrap_or(file);
        !self.named.iter().any(|named| {
            is_within(file, named) || own_files(named, folder).iter().any(|own| own == file)
        })
    }

    /// The documents of the build that a name means, when it is written in `folder`.
    fn meant_by(&self, name: &str, folder: &Path) -> Vec<&Path> {
        let has_name = |path: &Path| is_named(&path.to_string_lossy(), name);
        let (mut near, mut far) = (Vec::new(), Vec::new());
        for (given, whole) in &self.documents {
            if !has_name(given) && !has_name(whole) {
                continue;
            } else if whole.starts_with(folder) {
                near.push(given.as_path());
            } else {
                far.push(given.as_path());
            }
        }
        if near.is_empty() { far } else { near }
    }

    /// Leaves out the entries about documents of the project that are not being built. They are not stale, and must
    /// not be taken for entries about a renamed document.
    pub(super) fn keep_relevant(&self, file: &Path, entries: &mut Vec<Entry>) {
        let folder = whole_path(files::parent(file));
        let project = LazyCell::new(|| {
            document::find_documents(std::slice::from_ref(&folder)).unwrap_or_default()
        });
        let is_named_outright = self.named.iter().any(|named| is_within(file, named));
        let is_elsewhere = |name: &str| {
            let is_meant =
                |path: &&Path| is_named_outright || whole_path(path).starts_with(&folder);
            let has_name =
                |path: &PathBuf| !is_rules_file(path) && is_named(&path.to_string_lossy(), name);
            !self.meant_by(name, &folder).iter().any(is_meant) && project.iter().any(has_name)
        };
        let only_borrows = self.only_borrows_from(file);
        let own_name = file.file_name().unwrap_or_default().to_string_lossy();
        entries.retain_mut(|entry| {
            let is_review = matches!(
                entry.directive,
                Directive::Correct(_)
                    | Directive::Waive(..)
                    | Directive::Overrule(_)
                    | Directive::Restrict(..)
            );
            let names = entry.directive.documents_mut();
            if names.iter().any(|name| is_elsewhere(name)) {
                return false;
            }
            // `NAME.rules` is about the document NAME, unless an entry names another.
            !only_borrows || is_review && !(names.is_empty() && is_elsewhere(&own_name))
        });
    }

    /// Makes an entry name its documents as this build does.
    pub(super) fn localise(&self, file: &Path, entries: &mut [Entry]) {
        let folder = whole_path(files::parent(file));
        for name in entries
            .iter_mut()
            .flat_map(|entry| entry.directive.documents_mut())
        {
            if let [only] = self.meant_by(name, &folder)[..] {
                *name = only.display().to_string();
            }
        }
    }
}
