//! Reading a catalogue from CSV, from a SCIM or Keycloak export of groups, and from a Cedar schema.

mod cedar;
mod cedar_syntax;
mod draft;
mod groups;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::files;
use crate::policy::Catalogue;
use draft::{Draft, Source};

impl Catalogue {
    /// Reads files as one catalogue. Each is CSV, a SCIM or Keycloak export of groups, or a Cedar schema.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let read = |path: &Path| Ok((path.display().to_string(), files::read_text(path)?));
        let texts: Result<Vec<_>> = paths.iter().map(|path| read(path.as_ref())).collect();
        Self::parse(&texts?)
    }

    /// The same from texts, each with its file's name.
    pub fn parse(texts: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Self> {
        let mut draft = Draft::default();
        for (name, text) in texts {
            let source = Source {
                name: name.as_ref(),
                text: text.as_ref(),
            };
            let before = draft.size();
            read_one(source, &mut draft)?;
            if draft.size() == before {
                return Err(Error::input(
                    source.name,
                    "it lists no role, action, resource or attribute",
                ));
            }
        }
        draft.check_parents()?;
        Ok(draft.catalogue)
    }
}

fn read_one<'a>(source: Source<'a>, draft: &mut Draft<'a>) -> Result<()> {
    if source.name.to_lowercase().ends_with(".cedarschema") {
        return cedar::read(source, &cedar_syntax::to_json(source)?, draft);
    }
    let is_json = source.name.to_lowercase().ends_with(".json");
    if !is_json && !source.text.trim_start().starts_with(['{', '[']) {
        return table::read(source, draft);
    }
    let json: Value = serde_json::from_str(source.text)
        .map_err(|error| Error::input(format!("{}:{}", source.name, error.line()), error))?;
    if cedar::is_schema(&json) {
        cedar::read(source, &json, draft)
    } else {
        groups::read(source, &json, draft)
    }
}
