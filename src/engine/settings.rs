//! `ordain.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::export::Profile;
use crate::files;

const VERSION: i64 = 1;

/// Paths are relative to the file.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    version: Option<i64>,
    pub documents: Vec<PathBuf>,
    pub out: Option<PathBuf>,
    pub checks: Option<PathBuf>,
    pub models: Option<PathBuf>,
    pub reader: Option<PathBuf>,
    pub parser: Option<PathBuf>,
    pub classifiers: Vec<PathBuf>,
    pub nli: Option<PathBuf>,
    pub against: Vec<PathBuf>,
    pub fit: bool,
    pub proved_only: bool,
    #[serde(deserialize_with = "one_or_many")]
    pub catalogue: Vec<PathBuf>,
    pub enforce: super::Enforce,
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
    /// The text of a new file, with every other setting as a comment.
    pub fn template(documents: &[PathBuf]) -> String {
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
