//! The edits that can be undone or redone.

use serde::Serialize;

use super::amendment::Plan;
use crate::review::Rewrite;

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
pub type Turn = (Step, Vec<Rewrite>);

#[derive(Default)]
pub(super) struct History {
    pub done: Vec<Turn>,
    pub undone: Vec<Turn>,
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

pub fn reversed(rewrite: &Rewrite) -> Rewrite {
    Rewrite {
        path: rewrite.path.clone(),
        before: rewrite.after.clone(),
        after: rewrite.before.clone(),
    }
}
