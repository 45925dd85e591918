//! How long jobs tell their caller what they are doing. The library itself never prints.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// One step of a long job.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Part of a model file has arrived.
    #[non_exhaustive]
    Download {
        /// The file's name.
        file: &'a str,
        /// Bytes so far.
        done: u64,
        /// Bytes in all.
        total: u64,
    },
    /// Some of a stage's items are done.
    #[non_exhaustive]
    Work {
        /// What is being done.
        stage: &'a str,
        /// Items so far.
        done: u64,
        /// Items in all.
        total: u64,
    },
    /// A line worth showing, such as the score after a training epoch.
    Note(&'a str),
}

type Listener = dyn Fn(Event<'_>) + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Progress {
    pub listener: Option<Arc<Listener>>,
    pub cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// Long jobs ask this between steps.
    pub fn go_on(&self) -> crate::Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(crate::Error::Cancelled)
        } else {
            Ok(())
        }
    }

    pub fn tell(&self, event: Event<'_>) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }

    pub fn work(&self, stage: &str, done: usize, total: usize) {
        self.tell(Event::Work {
            stage,
            done: done as u64,
            total: total as u64,
        });
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Progress")
    }
}
