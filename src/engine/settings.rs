//! `ordain.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::options::{Enforce, Options};
use crate::error::{Error, Result};
use crate::export::Profile;
use crate::files;

const VERSION: i64 = 1;

/// A project's `ordain.toml`. The paths in the file are relative to its folder, and are joined to it here.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    version: Option<i64>,
    /// The files and folders to compile.
    pub documents: Vec<PathBuf>,
    /// The output folder.
    pub out: Option<PathBuf>,
    /// As [`Options::checks`].
    pub checks: Option<PathBuf>,
    /// As [`Options::models`].
    pub models: Option<PathBuf>,
    /// As [`Options::reader`].
    pub reader: Option<PathBuf>,
    /// As [`Options::parser`].
    pub parser: Option<PathBuf>,
    /// As [`Options::classifiers`].
    pub classifiers: Vec<PathBuf>,
    /// As [`Options::nli`].
    pub nli: Option<PathBuf>,
    /// As [`Options::against`].
    pub against: Vec<PathBuf>,
    /// As [`Options::fit`].
    pub fit: bool,
    /// As [`Options::proved_only`].
    pub proved_only: bool,
    /// As [`Options::catalogue`].
    #[serde(deserialize_with = "one_or_many")]
    pub catalogue: Vec<PathBuf>,
    /// As [`Options::enforce`].
    pub enforce: Enforce,
    /// As [`Options::profile`].
    pub xacml: Profile,
}

fn one_or_many<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a path in quotes, or a list of them")]
    enum Paths {
        One(PathBuf),
        Many(Vec<PathBuf>),
    }
    Ok(match Paths::deserialize(deserializer)? {
        Paths::One(one) => vec![one],
        Paths::Many(many) => many,
    })
}

impl Settings {
    /// The options that it states.
    pub fn options(&self) -> Options {
        Options {
            checks: self.checks.clone(),
            models: self.models.clone(),
            reader: self.reader.clone(),
            parser: self.parser.clone(),
            classifiers: self.classifiers.clone(),
            nli: self.nli.clone(),
            against: self.against.clone(),
            catalogue: self.catalogue.clone(),
            fit: self.fit,
            proved_only: self.proved_only,
            enforce: self.enforce,
            profile: self.xacml.clone(),
            project: self.documents.clone(),
            ..Options::default()
        }
    }

    /// Writes a new file that lists these documents. It refuses to replace one.
    pub fn create(file: &Path, documents: &[PathBuf]) -> Result<()> {
        if file.exists() {
            return Err(Error::input(
                file.display(),
                "it exists already; edit it, or remove it first",
            ));
        }
        // The file's paths are relative to its own folder.
        let is_here = files::parent(file) == Path::new(".");
        let path = |path: &PathBuf| {
            path.canonicalize()
                .map(|whole| if is_here { path.clone() } else { whole })
                .map_err(Error::io(path))
        };
        let documents = documents.iter().map(path).collect::<Result<Vec<_>>>()?;
        files::write_whole(file, Self::template(&documents).as_bytes())
    }

    /// The text of a new file, with every other setting as a comment.
    fn template(documents: &[PathBuf]) -> String {
        let paths: Vec<String> = documents
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        include_str!("ordain.toml").replace("[\".\"]", &toml::Value::from(paths).to_string())
    }

    /// The named file, or else `ordain.toml` in the current folder if there is one.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let Some(path) = named.or(Some(Path::new("ordain.toml")).filter(|path| path.exists()))
        else {
            return Ok(Self::default());
        };
        let text = files::read_text(path)?;
        let wrong = |error: toml::de::Error| {
            Error::input(
                format!(
                    "{}:{}",
                    path.display(),
                    crate::xml::line_at(&text, error.span().map_or(0, |span| span.start))
                ),
                error.message(),
            )
        };
        if text
            .parse::<toml::Table>()
            .map_err(wrong)?
            .get("version")
            .and_then(toml::Value::as_integer)
            > Some(VERSION)
        {
            return Err(Error::input(
                path.display(),
                "its version is newer than this ordain reads; upgrade ordain",
            ));
        }
        let mut settings: Self = toml::from_str(&text).map_err(wrong)?;
        let Self {
            documents,
            out,
            checks,
            models,
            reader,
            parser,
            classifiers,
            nli,
            against,
            catalogue,
            ..
        } = &mut settings;
        let folder = path.parent().unwrap_or(path);
        // These may be names of built-in lists, or of models on the hub.
        let files = against
            .iter_mut()
            .chain(nli)
            .filter(|name| folder.join(name).exists());
        for relative in documents
            .iter_mut()
            .chain(classifiers)
            .chain([out, checks, models, reader, parser].into_iter().flatten())
            .chain(catalogue)
            .chain(files)
        {
            *relative = folder.join(&*relative);
        }
        Ok(settings)
    }
}
