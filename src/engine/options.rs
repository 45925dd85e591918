//! How an [`Engine`](super::Engine) is set up.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::neural::Hub;
use crate::progress::{Event, Progress};

/// Which permits are enforced. Every prohibition is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Enforce {
    /// Those that rest on no guess, and those that a person has accepted or written.
    #[default]
    Read,
    /// Only those that a person has accepted or written.
    Reviewed,
}

/// Settings for an [`Engine`](super::Engine). Start from `Options::default()` and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A folder that `ordain models fetch --to` wrote. With one, the network is never used.
    pub models: Option<PathBuf>,
    /// A model from `ordain train reader`, in place of the built-in one.
    pub reader: Option<PathBuf>,
    /// A model from `ordain train parser`, in place of the built-in one.
    pub parser: Option<PathBuf>,
    /// Models from `ordain train classifier`. Each replaces the columns that it predicts.
    pub classifiers: Vec<PathBuf>,
    /// For inference: a cross-encoder's hub name or folder, or a model from `ordain train nli`.
    pub nli: Option<PathBuf>,
    /// Regulations to judge each document against: built-in lists by name, or files.
    pub against: Vec<PathBuf>,
    /// Judge only the requirements whose ids start with one of these.
    pub only: Vec<String>,
    /// A folder in which to keep the model's judgements, so that a later run makes only the new ones.
    pub judgement_cache: Option<PathBuf>,
    /// Look for items that fit neither their document's purpose nor what they stand under.
    pub fit: bool,
    /// Report no suspected conflicts or differing figures, which saves the time of their models.
    pub proved_only: bool,
    /// Run the models in 32-bit floats, which is about three times slower than the default 8-bit integers.
    pub full_precision: bool,
    /// The output folder of an earlier build, whose parses are reused where sentences are unchanged.
    pub reuse: Option<PathBuf>,
    /// Leave out a document that cannot be read, and record the gap, in place of failing.
    pub keep_going: bool,
    /// The files and folders of the whole project. A build of a part of them takes the reviews in the rest.
    pub project: Vec<PathBuf>,
    /// A folder of further checks, as `.rq` files.
    pub checks: Option<PathBuf>,
    /// How terms and facts are named in the exported XACML.
    pub profile: crate::export::Profile,
    /// The files of the organisation's catalogue. With one, the exports are in its ids.
    pub catalogue: Vec<PathBuf>,
    /// Which permits are enforced.
    pub enforce: Enforce,
    pub(crate) progress: Progress,
}

impl Options {
    /// Has `listener` told of downloads and long stages.
    #[must_use]
    pub fn on_progress(mut self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.progress.listener = Some(Arc::new(listener));
        self
    }

    /// While `flag` is set, the engine's jobs stop at their next step with [`Error::Cancelled`](crate::Error::Cancelled).
    #[must_use]
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.progress.cancelled = flag;
        self
    }

    pub(crate) fn hub(&self) -> Hub {
        Hub::new(self.models.clone(), self.progress.clone())
    }
}
