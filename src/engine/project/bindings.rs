//! Binding the documents' words to the organisation's catalogue.

use super::Project;
use crate::engine::OpenName;
use crate::error::Result;
use crate::mapping::{Bindable, Suggestion};

impl Project {
    /// The terms and facts that are left to bind. Without a catalogue there are none.
    pub(super) fn open_names(&self) -> Result<Vec<OpenName>> {
        if self.build.catalogue().is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.engine.mapper(&self.build, None)?.open())
    }

    /// The catalogue's entries that some words may mean, best first, for [`Action::Bind`](super::Action::Bind).
    pub fn suggestions(&self, kind: Bindable, words: &str) -> Result<Vec<Suggestion>> {
        let mapper = self.engine.mapper(&self.build, None)?;
        Ok(mapper.suggest(&[(kind, words)])?.concat())
    }
}
