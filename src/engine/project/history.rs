//! Undo and redo.

use serde::Serialize;

use super::edit::Refusal;
use super::impact::{Impact, Summary};
use super::plan::Plan;
use super::{Project, reversed};
use crate::review::{Rewrite, text_of};

/// An edit that can be undone or redone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The [version](Project::version) that it first made.
    pub version: u64,
    /// The edit in a few words.
    pub description: String,
    /// Who signed it.
    pub by: String,
    /// The ids of the sentences that it is about.
    pub sentences: Vec<String>,
}

/// A step, with the rewrites that take it the other way.
type Turn = (Step, Vec<Rewrite>);

#[derive(Default)]
pub(super) struct History {
    done: Vec<Turn>,
    undone: Vec<Turn>,
}

impl History {
    pub fn record(&mut self, version: u64, plan: Plan) {
        let step = Step {
            version,
            description: plan.summary.description,
            by: plan.by,
            sentences: plan.summary.sentences,
        };
        let back = plan.rewrites.iter().map(reversed).collect();
        self.done.push((step, back));
        self.undone.clear();
    }
}

impl Project {
    /// What [`Project::undo`] would take back.
    pub fn next_undo(&self) -> Option<&Step> {
        self.history.done.last().map(|(step, _)| step)
    }

    /// What [`Project::redo`] would bring back.
    pub fn next_redo(&self) -> Option<&Step> {
        self.history.undone.last().map(|(step, _)| step)
    }

    /// Takes back the last edit. It is refused while its file differs from what that edit left.
    pub fn undo(&mut self) -> Result<Impact, Refusal> {
        let last = self.history.done.pop();
        let mut turn = last.ok_or_else(|| Refusal::unsuitable("there is nothing to undo"))?;
        let impact = self.turn(&mut turn, "Undone");
        match impact {
            Ok(_) => self.history.undone.push(turn),
            Err(_) => self.history.done.push(turn),
        }
        impact
    }

    /// Brings back the last edit that was undone, unless another has been made since.
    pub fn redo(&mut self) -> Result<Impact, Refusal> {
        let last = self.history.undone.pop();
        let mut turn = last.ok_or_else(|| Refusal::unsuitable("there is nothing to redo"))?;
        let impact = self.turn(&mut turn, "Redone");
        match impact {
            Ok(_) => self.history.done.push(turn),
            Err(_) => self.history.undone.push(turn),
        }
        impact
    }

    /// Saves the rewrites, and leaves their reverse in their place.
    fn turn(&mut self, (step, rewrites): &mut Turn, done: &str) -> Result<Impact, Refusal> {
        let before = self.build()?;
        for rewrite in rewrites.iter() {
            if text_of(&rewrite.path)? != rewrite.before {
                return Err(Refusal::unsuitable(format!(
                    "{} was edited elsewhere since, and this would lose that edit",
                    rewrite.path.display()
                )));
            }
        }
        self.save(rewrites)?;
        *rewrites = rewrites.iter().map(reversed).collect();
        let summary = Summary {
            description: format!("{done}: {}", step.description),
            sentences: step.sentences.clone(),
        };
        Ok(Impact::between(&before, &self.build, &summary))
    }
}
