//! Reading a policy, and those that it refers to, from files.

use std::path::Path;

use super::evaluate::XacmlPolicy;
use crate::error::Result;
use crate::files;

impl XacmlPolicy {
    /// Reads a file. It may refer to the policies in the `.xml` files of `folder`.
    pub fn open(path: impl AsRef<Path>, folder: Option<&Path>) -> Result<Self> {
        let read = |path: &Path| -> Result<(String, String)> {
            Ok((path.display().to_string(), files::read_text(path)?))
        };
        let others = folder.map_or(Ok(Vec::new()), |folder| {
            files::with_extension(folder, "xml")
        })?;
        let (name, source) = read(path.as_ref())?;
        let others = others
            .iter()
            .map(|path| read(path))
            .collect::<Result<Vec<_>>>()?;
        let others = others
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str()));
        Self::parse_with((&name, &source), &Vec::from_iter(others))
    }
}
