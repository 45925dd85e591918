//! A document as it was read, before any model sees it.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::document::{self, Document};
use crate::error::Result;

/// A document's headings, sentences, list items and table rows. It prints as one line for each, indented by depth.
#[derive(Clone, Debug)]
pub struct Outline(Document);

impl Outline {
    /// Reads a file in any of the formats that a build takes. It needs no model.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        document::read_file(path.as_ref()).map(Self)
    }

    /// A line for each thing that could not be taken at face value.
    pub fn warnings(&self) -> Vec<String> {
        let line = |warning| format!("{}: {warning}", self.0.path);
        self.0.warnings.iter().map(line).collect()
    }

    /// Its parts in order, each with its kind, text, place and parent.
    pub fn rows(&self) -> &[impl Serialize + use<>] {
        self.0.units.as_slice()
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (unit, line) in self.0.units.iter().zip(self.0.sketch()) {
            let page = unit.page.map(|page| format!("p.{page}"));
            let place = page.or_else(|| unit.line.map(|line| line.to_string()));
            writeln!(f, "{:>5}  {line}", place.unwrap_or_default())?;
        }
        Ok(())
    }
}
