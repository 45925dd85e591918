//! Undo and redo.

use super::Project;
use super::edit::Refusal;
use super::history::{Step, Turn, reversed};
use super::impact::{Impact, Summary};
use crate::review::text_of;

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
