//! The two versions that `diff` compares: each a build, documents, or a whole project.

use std::path::{Path, PathBuf};

use super::arguments::Documents;
use super::session::Session;
use crate::{Build, Result, Settings};

const SETTINGS: &str = "ordain.toml";

/// The nearest settings above a folder, if they list it among other documents.
fn project_listing(folder: &Path) -> Result<Option<PathBuf>> {
    let Some(folder) = folder.canonicalize().ok().filter(|folder| folder.is_dir()) else {
        return Ok(None);
    };
    let mut above = folder
        .ancestors()
        .skip(1)
        .map(|ancestor| ancestor.join(SETTINGS));
    let Some(file) = above.find(|file| file.is_file()) else {
        return Ok(None);
    };
    let documents = Settings::load(Some(&file))?.documents;
    let is_listed = documents
        .iter()
        .any(|path| path.canonicalize().is_ok_and(|path| path == folder));
    Ok((is_listed && documents.len() > 1).then_some(file))
}

pub fn open(session: &Session, mut paths: [PathBuf; 2]) -> Result<[Build; 2]> {
    // What a folder's rules mean depends on the vocabularies and reviews that its project lists beside it.
    let projects = [project_listing(&paths[0])?, project_listing(&paths[1])?];
    if projects[0] != projects[1] && paths[0].file_name() == paths[1].file_name() {
        for (path, project) in paths.iter_mut().zip(projects) {
            if let Some(project) = project {
                session.warn(&format!(
                    "comparing all the documents of {}, which lists {}",
                    project.display(),
                    path.display()
                ));
                *path = project;
            }
        }
    }
    Ok([version(session, &paths[0])?, version(session, &paths[1])?])
}

fn version(session: &Session, path: &Path) -> Result<Build> {
    if Build::is_saved_at(path) {
        return Build::open(path);
    }
    let file = if path.extension().is_some_and(|own| own == "toml") {
        path.to_owned()
    } else {
        path.join(SETTINGS)
    };
    if path == file || file.is_file() {
        let settings = Settings::load(Some(&file))?;
        if path == file || !settings.documents.is_empty() {
            return compile_project(session, settings);
        }
    }
    session.compile(&documents(vec![path.into()]))
}

/// A comparison of two versions shows no findings.
fn documents(paths: Vec<PathBuf>) -> Documents {
    Documents {
        paths,
        proved_only: true,
        ..Documents::default()
    }
}

/// With the project's own models, unless the command line names others.
fn compile_project(session: &Session, settings: Settings) -> Result<Build> {
    let mut options = session.options.clone();
    if options.parser == session.settings.parser {
        options.parser.clone_from(&settings.parser);
    }
    let named = &session.options.classifiers[session.settings.classifiers.len()..];
    options.classifiers = [&settings.classifiers[..], named].concat();
    options.catalogue.clone_from(&settings.catalogue);
    options.enforce = settings.enforce;
    let project = Session {
        settings,
        options,
        quiet: session.quiet,
    };
    project.compile_reusing(&documents(Vec::new()), Some(session.out(None)))
}
