//! The documents under review, kept in step with the disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::edits::Refusal;
use crate::engine::{Build, Cache, Engine, Inputs, find_inputs};
use crate::error::{Error, Result};
use crate::files;
use crate::policy::Policy;
use crate::review::{Rewrite, Saved, text_of};

/// Each file with its size and time, and for a `.rules` file the hash of its bytes.
type Stamps = Vec<(PathBuf, Option<(u64, SystemTime)>, Option<String>)>;

pub struct Workbench {
    engine: Engine,
    paths: Vec<PathBuf>,
    cache: Cache,
    stamps: Stamps,
    pub(super) inputs: Inputs,
    /// The last build that succeeded.
    pub(super) build: Arc<Build>,
    /// Why the files as they are now do not build.
    pub(super) fault: Option<String>,
    /// It rises with every change, so that an edit can say which state it was made in.
    pub(super) version: u64,
    pub(super) author: String,
    pub(super) history: Vec<Rewrite>,
}

fn stamps(paths: &[PathBuf]) -> Stamps {
    let (documents, declarations) = find_inputs(paths).unwrap_or_default();
    let stamp = |path: PathBuf| {
        let about = std::fs::metadata(&path)
            .and_then(|about| Ok((about.len(), about.modified()?)))
            .ok();
        let hash = crate::policy::is_rules_file(&path)
            .then(|| files::read(&path).map(files::sha256).ok())
            .flatten();
        (path, about, hash)
    };
    documents
        .into_iter()
        .chain(declarations)
        .map(stamp)
        .collect()
}

impl Workbench {
    pub fn open(engine: Engine, paths: Vec<PathBuf>, author: String) -> Result<Self> {
        let (stamps, cache) = (stamps(&paths), engine.cache());
        let inputs = engine.read(&paths, &cache)?;
        let build = engine
            .store(engine.resolve(&inputs, &cache, None)?, None)?
            .into();
        Ok(Self {
            engine,
            paths,
            cache,
            stamps,
            inputs,
            build,
            fault: None,
            version: 1,
            author,
            history: Vec::new(),
        })
    }

    /// Builds again if a file has changed, come or gone.
    pub(super) fn refresh(&mut self) {
        let now = stamps(&self.paths);
        if now == self.stamps {
            return;
        }
        (self.stamps, self.version) = (now, self.version + 1);
        let rebuilt = self
            .engine
            .read(&self.paths, &self.cache)
            .and_then(|inputs| {
                self.build = self
                    .engine
                    .store(self.engine.resolve(&inputs, &self.cache, None)?, None)?
                    .into();
                self.inputs = inputs;
                Ok(())
            });
        self.fault = rebuilt.err().map(|error| error.to_string());
    }

    /// An older build must not answer for files that may since have gained a prohibition.
    pub(super) fn current(&self) -> Result<Arc<Build>> {
        self.fault
            .clone()
            .map_or_else(|| Ok(self.build.clone()), |fault| Err(Error::Usage(fault)))
    }

    /// The policy that a rewrite would give.
    pub(super) fn try_out(&mut self, rewrite: &Rewrite) -> Result<Policy> {
        let old = self.put(rewrite)?;
        let policy = self
            .engine
            .resolve(&self.inputs, &self.cache, Some(self.build.judgements()));
        match old {
            (at, Some(old)) => self.inputs.declarations[at] = old,
            (at, None) => _ = self.inputs.declarations.remove(at),
        }
        policy
    }

    /// Puts a file's new text among the inputs, and returns its place and what was there.
    fn put(
        &mut self,
        Rewrite { path, after, .. }: &Rewrite,
    ) -> Result<(usize, Option<crate::resolve::Analysed>)> {
        let (new, all) = (
            self.inputs.reach.read_review(path, after)?,
            &mut self.inputs.declarations,
        );
        Ok(
            match all
                .iter()
                .position(|old| old.document.path == new.document.path)
            {
                Some(at) => (at, Some(std::mem::replace(&mut all[at], new))),
                None => {
                    all.push(new);
                    (all.len() - 1, None)
                }
            },
        )
    }

    pub(super) fn save(&mut self, rewrite: &Rewrite) -> Result<(), Refusal> {
        let policy = self.try_out(rewrite)?;
        let build = self.engine.store(policy, None)?;
        // The last look comes after the slow work, and right before the write.
        if stamps(&self.paths) != self.stamps || rewrite.save()? == Saved::Outdated {
            return Err(Refusal::Outdated);
        }
        self.put(rewrite)?;
        let others = |stamps: &Stamps| {
            stamps
                .iter()
                .filter(|(path, ..)| *path != rewrite.path)
                .cloned()
                .collect::<Vec<_>>()
        };
        let now = stamps(&self.paths);
        // Anything else that changed in that moment is left for the next refresh to find.
        if others(&now) == others(&self.stamps) && text_of(&rewrite.path)? == rewrite.after {
            self.stamps = now;
        }
        (self.build, self.version) = (build.into(), self.version + 1);
        Ok(())
    }
}
