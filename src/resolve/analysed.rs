//! What resolution starts from.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use crate::classify::{Classification, Traversal};
use crate::document::Document;
use crate::extract::{self, Extracted, Force, Statement};
use crate::frames::{AnsweredVerdict, Frame};
use crate::policy::Entry;

/// A document with what the earlier stages found in each of its units.
#[derive(Debug)]
pub struct Analysed {
    pub document: Document,
    pub frames: Vec<Vec<Frame>>,
    /// The name of the user's model, for the units that it answered.
    pub readers: HashMap<usize, String>,
    /// What the user's model said of pairs of statements, by the pair's id.
    pub pair_answers: BTreeMap<String, crate::frames::PairAnswer>,
    /// That model's verdicts, by their keys.
    pub answered_verdicts: BTreeMap<String, AnsweredVerdict>,
    pub classes: Vec<Classification>,
    pub extracted: Vec<Extracted>,
    /// For a `.rules` file, the entry that each unit is.
    pub entries: Vec<Entry>,
    /// The units that seem out of place, each with what it does not fit.
    pub misfits: HashMap<usize, String>,
    /// Each unit's dependency graph. Only a corrected class needs them, to find its near copies.
    pub graphs: OnceLock<Vec<Traversal>>,
}

impl Analysed {
    pub fn new(document: Document, frames: Vec<Vec<Frame>>, classes: Vec<Classification>) -> Self {
        Self {
            extracted: extract::extract(&document, &frames),
            document,
            frames,
            classes,
            readers: HashMap::new(),
            pair_answers: Default::default(),
            answered_verdicts: Default::default(),
            entries: Vec::new(),
            misfits: HashMap::new(),
            graphs: OnceLock::new(),
        }
    }

    /// The sentences and items that a unit stands under, nearest first.
    pub(super) fn lead_ins(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        self.document
            .ancestors(unit)
            .take_while(|&above| !self.document.units[above].is_heading())
    }

    /// Who gave a statement. A disputed prohibition is one that the user's model lacked.
    pub(super) fn reader_of(&self, unit: usize, statement: &Statement) -> &str {
        match self.readers.get(&unit) {
            _ if statement.in_table => "table",
            Some(model) if !(statement.disputed && statement.force == Force::Deny) => model,
            _ => "built-in",
        }
    }
}
