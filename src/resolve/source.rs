//! An analysed document within a build.

use std::collections::{BTreeSet, HashMap};

use super::{Analysed, cast};
use crate::classify::Classification;
use crate::extract::Extracted;
use crate::policy::ReviewKind;

/// An analysed document within a build.
pub struct Source<'a> {
    pub analysed: &'a Analysed,
    pub name: String,
    pub cast: cast::Cast,
    /// Each unit's sentence id.
    pub ids: Vec<String>,
    /// The units that each unit's meaning rests on.
    pub contexts: Vec<BTreeSet<usize>>,
    /// With people's corrections.
    pub classes: Vec<Classification>,
    /// What a person said of the units that they ruled on.
    pub verdicts: HashMap<usize, ReviewKind>,
    /// The units whose rejection has gone stale.
    pub once_rejected: BTreeSet<usize>,
}

impl Source<'_> {
    /// Whether nobody rejected a unit.
    pub fn stands(&self, unit: usize) -> bool {
        self.verdicts.get(&unit) != Some(&ReviewKind::Reject)
    }

    /// What extraction found in the units that stand.
    pub fn standing(&self) -> impl Iterator<Item = (usize, &Extracted)> {
        self.extracted
            .iter()
            .enumerate()
            .filter(|(unit, _)| self.stands(*unit))
    }
}

impl std::ops::Deref for Source<'_> {
    type Target = Analysed;

    fn deref(&self) -> &Analysed {
        self.analysed
    }
}
