//! Documents under review: kept in step with the disk, corrected, and built again.

mod amendment;
mod bindings;
mod draft;
mod edit;
mod explain;
mod held;
mod history;
mod impact;
mod names;
mod overview;
mod plan;
mod queue;
mod rulings;
mod synonyms;
mod undo;
mod verdicts;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use edit::{Action, Edit, Obstacle, Refusal, RulePart};
pub use explain::{Candidates, Comparison, ExplainedRule, Explanation, Reasoning, Ruling};
pub use history::Step;
pub use impact::Impact;
pub use overview::{SavedQuery, Source, TermEntry, Terms};
pub use queue::{Item, Queue, Reason};

use super::cache::Cache;
use super::inputs::Inputs;
use super::reach::find_inputs;
use super::{Build, Engine};
use crate::error::{Error, Result};
use crate::files;
use crate::policy::{Policy, is_rules_file};
use crate::resolve::Analysed;
use crate::review::{Rewrite, Saved, text_of};
use history::{History, reversed};

/// Documents and their `.rules` files, as a person or a program reviews them.
///
/// Every edit is saved at once. One that was made while a file changed elsewhere is refused, and nothing is lost.
pub struct Project {
    engine: Arc<Engine>,
    paths: Vec<PathBuf>,
    cache: Cache,
    stamps: Vec<Stamp>,
    inputs: Inputs,
    /// The last build that succeeded.
    build: Arc<Build>,
    fault: Option<String>,
    version: u64,
    author: String,
    history: History,
}

/// What tells that a file has changed.
#[derive(Clone, PartialEq)]
struct Stamp {
    path: PathBuf,
    size_and_time: Option<(u64, SystemTime)>,
    /// Of a `.rules` file, which can be saved twice within the clock's tick.
    hash: Option<String>,
}

impl Stamp {
    fn of(path: PathBuf) -> Self {
        let about = std::fs::metadata(&path);
        let size_and_time = about.and_then(|about| Ok((about.len(), about.modified()?)));
        let bytes = is_rules_file(&path).then(|| files::read(&path));
        Self {
            size_and_time: size_and_time.ok(),
            hash: bytes.and_then(Result::ok).map(files::sha256),
            path,
        }
    }
}

fn stamps(engine: &Engine, paths: &[PathBuf]) -> Vec<Stamp> {
    let (documents, declarations) = find_inputs(paths).unwrap_or_default();
    let all = documents.into_iter().chain(declarations);
    let all = all.chain(engine.options.catalogue.clone());
    all.map(Stamp::of).collect()
}

impl Project {
    /// Builds these files and folders, as [`Engine::compile`] does. Edits are signed with `author`.
    pub fn open(
        engine: impl Into<Arc<Engine>>,
        paths: &[impl AsRef<Path>],
        author: &str,
    ) -> Result<Self> {
        let engine: Arc<Engine> = engine.into();
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().into()).collect();
        let stamps = stamps(&engine, &paths);
        let cache = engine.cache();
        let inputs = engine.read(&paths, &cache)?;
        let build = engine.store(engine.resolve_and_compare(&inputs, &cache)?, None)?;
        Ok(Self {
            engine,
            paths,
            cache,
            stamps,
            inputs,
            build: build.into(),
            fault: None,
            version: 1,
            author: author.into(),
            history: History::default(),
        })
    }

    /// Builds again if a file has changed, come or gone, and says whether one has. The models see only new sentences.
    pub fn refresh(&mut self) -> bool {
        let now = stamps(&self.engine, &self.paths);
        if now == self.stamps {
            return false;
        }
        self.stamps = now;
        self.version += 1;
        self.fault = self.rebuild().err().map(|error| error.to_string());
        true
    }

    fn rebuild(&mut self) -> Result<()> {
        let inputs = self.engine.read(&self.paths, &self.cache)?;
        let policy = self.engine.resolve_and_compare(&inputs, &self.cache)?;
        self.build = self.engine.store(policy, None)?.into();
        self.inputs = inputs;
        Ok(())
    }

    /// The policy as it stands. It fails while the files do not build, since they may have gained a prohibition.
    pub fn build(&self) -> Result<Arc<Build>> {
        match &self.fault {
            Some(fault) => Err(Error::Usage(fault.clone())),
            None => Ok(self.build.clone()),
        }
    }

    /// The last build that succeeded, which the queue and the explanations describe. Decide with [`Project::build`].
    pub fn last_build(&self) -> &Build {
        &self.build
    }

    /// Why the files do not build, if they do not.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// A number that rises with every change.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Who signs an edit that names no author.
    pub fn author(&self) -> &str {
        &self.author
    }

    /// Where an entry goes that is about no one document.
    pub fn review_file(&self) -> PathBuf {
        self.inputs.reach.review_file(None)
    }

    /// What an edit would do. Nothing is saved.
    pub fn preview(&mut self, edit: &Edit) -> Result<Impact, Refusal> {
        let before = self.build()?;
        let plan = self.plan(edit)?;
        let policy = self.try_out(&plan.rewrites)?;
        let after = self.engine.store(policy, None)?;
        Ok(Impact::between(&before, &after, &plan.summary))
    }

    /// Saves an edit and builds again. If it is refused or cannot be written, the files are as they were.
    pub fn apply(&mut self, edit: &Edit) -> Result<Impact, Refusal> {
        let before = self.build()?;
        let plan = self.plan(edit)?;
        self.save(&plan.rewrites)?;
        let impact = Impact::between(&before, &self.build, &plan.summary);
        self.history.record(self.version, plan);
        Ok(impact)
    }

    /// The policy that some rewrites would give.
    fn try_out(&mut self, rewrites: &[Rewrite]) -> Result<Policy> {
        let replaced = self.put(rewrites)?;
        let policy = self.engine.resolve_and_compare(&self.inputs, &self.cache);
        for (at, old) in replaced.into_iter().rev() {
            match old {
                Some(old) => self.inputs.declarations[at] = old,
                None => _ = self.inputs.declarations.remove(at),
            }
        }
        policy
    }

    /// Puts the files' new texts among the inputs, and returns each one's place and what was there.
    fn put(&mut self, rewrites: &[Rewrite]) -> Result<Vec<(usize, Option<Analysed>)>> {
        let read = |each: &Rewrite| self.inputs.reach.read_review(&each.path, &each.after);
        let files = rewrites.iter().map(read).collect::<Result<Vec<_>>>()?;
        let all = &mut self.inputs.declarations;
        let put = |new: Analysed| {
            let is_same = |old: &Analysed| old.document.path == new.document.path;
            match all.iter().position(is_same) {
                Some(at) => (at, Some(std::mem::replace(&mut all[at], new))),
                None => {
                    all.push(new);
                    (all.len() - 1, None)
                }
            }
        };
        Ok(files.into_iter().map(put).collect())
    }

    fn save(&mut self, rewrites: &[Rewrite]) -> Result<(), Refusal> {
        let policy = self.try_out(rewrites)?;
        let build = self.engine.store(policy, None)?;
        // The last look comes after the slow work, and right before the write.
        if stamps(&self.engine, &self.paths) != self.stamps {
            return Err(Refusal::Outdated);
        }
        write_all(rewrites)?;
        self.put(rewrites)?;
        self.build = build.into();
        self.version += 1;

        // Anything else that changed in that moment is left for the next refresh to find.
        let now = stamps(&self.engine, &self.paths);
        let is_other = |stamp: &&Stamp| rewrites.iter().all(|each| each.path != stamp.path);
        let is_ours = |each: &Rewrite| text_of(&each.path).is_ok_and(|text| text == each.after);
        let others = self.stamps.iter().filter(is_other);
        if others.eq(now.iter().filter(is_other)) && rewrites.iter().all(is_ours) {
            self.stamps = now;
        }
        Ok(())
    }
}

/// If one file cannot be written, those before it are put back.
fn write_all(rewrites: &[Rewrite]) -> Result<(), Refusal> {
    for (done, rewrite) in rewrites.iter().enumerate() {
        let refusal = match rewrite.save() {
            Ok(Saved::Yes) => continue,
            Ok(Saved::Outdated) => Refusal::Outdated,
            Err(error) => error.into(),
        };
        for written in &rewrites[..done] {
            let _ = reversed(written).save()?;
        }
        return Err(refusal);
    }
    Ok(())
}
