//! Fetching the pretrained models before they are needed.

use std::path::Path;

use super::options::Options;
use crate::error::Result;
use crate::neural::{PINNED, Pinned};

/// One of the checkpoints that the built-in models adapt.
#[derive(Clone, Copy)]
pub struct PretrainedModel(&'static Pinned<'static>);

impl PretrainedModel {
    /// All that ordain needs.
    pub fn all() -> Vec<Self> {
        PINNED.map(Self).into()
    }

    /// Its name on the hub.
    pub fn name(self) -> &'static str {
        self.0.repository
    }

    /// Downloads it unless it is in the cache. With `to`, it also copies it there, for [`Options::models`].
    pub fn fetch(self, options: &Options, to: Option<&Path>) -> Result<()> {
        let (hub, model) = (options.hub(), self.0);
        match to {
            Some(folder) => hub.copy_to(model, folder),
            None => model
                .files
                .iter()
                .try_for_each(|file| hub.read(model, file.name).map(drop)),
        }
    }
}
