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
    pub parser: Option<PathBuf>,
    pub classifier: Option<PathBuf>,
    pub xacml: Profile,
}

impl Settings {
    /// The named file, or else `ordain.toml` in the current folder if there is one.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let Some(path) = named.or(Some(Path::new("ordain.toml")).filter(|path| path.exists())) else {
            return Ok(Self::default());
        };
        let text = files::read_text(path)?;
        let wrong = |error: toml::de::Error| {
            Error::input(
                format!("{}:{}", path.display(), crate::xml::line_at(&text, error.span().map_or(0, |span| span.start))),
                error.message(),
            )
        };
        if text.parse::<toml::Table>().map_err(wrong)?.get("version").and_then(toml::Value::as_integer) > Some(VERSION)
        {
            return Err(Error::input(path.display(), "its version is newer than this ordain reads; upgrade ordain"));
        }
        let mut settings: Self = toml::from_str(&text).map_err(wrong)?;
        let Self { version: _, documents, out, checks, models, parser, classifier, xacml: _ } = &mut settings;
        for relative in documents.iter_mut().chain([out, checks, models, parser, classifier].into_iter().flatten()) {
            *relative = path.parent().unwrap_or(path).join(&*relative);
        }
        Ok(settings)
    }
}
