//! A document as the later stages see it: a list of units, each under a parent.

use serde::Serialize;

use super::{Caveat, Row};
use crate::lexicon::{self, list};
use crate::policy::Span;

#[derive(Clone, Debug, Serialize)]
pub struct Document {
    pub path: String,
    pub sha256: String,
    pub units: Vec<Unit>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnitKind {
    Heading,
    Sentence,
    /// The first sentence after a list marker.
    Item,
    TableHeader,
    Row(#[serde(skip)] Row),
    /// Code or other text shown as it is. It gives no rule.
    Literal,
}

/// A heading, sentence, list item or table row.
#[derive(Clone, Debug, Serialize)]
pub struct Unit {
    pub kind: UnitKind,
    pub text: String,
    pub section: Option<String>,
    pub line: Option<usize>,
    pub page: Option<usize>,
    pub span: Option<Span>,
    /// The heading or lead-in that it stands under.
    pub parent: Option<usize>,
    /// Sentences of one paragraph share this number.
    pub paragraph: usize,
    /// The words that open it in bold or italics, as a defined term's do.
    pub marked_term: Option<String>,
    /// The units of the footnotes and notes that it cites. A mark that is a mere sign is not in `text`.
    pub notes: Vec<usize>,
    pub caveat: Option<Caveat>,
}

impl Unit {
    /// A unit with no place in a file or an outline.
    pub fn alone(kind: UnitKind, text: String, paragraph: usize) -> Self {
        Self {
            kind,
            text,
            section: None,
            line: None,
            page: None,
            span: None,
            parent: None,
            paragraph,
            marked_term: None,
            notes: Vec::new(),
            caveat: None,
        }
    }

    pub fn is_heading(&self) -> bool {
        self.kind == UnitKind::Heading
    }

    pub fn is_tabular(&self) -> bool {
        matches!(self.kind, UnitKind::TableHeader | UnitKind::Row(_))
    }

    /// Whether the items under it complete it.
    pub fn is_lead_in(&self) -> bool {
        let (text, words) = (
            self.text.trim_end_matches(['"', ')']),
            lexicon::words(&self.text),
        );
        let any_of = |names: &lexicon::WordList| words.iter().any(|word| names.has(word));
        let unfinished = self.kind == UnitKind::Item
            || text.ends_with([':', ',', '-', '–', '—'])
            || any_of(list("modals"))
            || any_of(list("finite-verbs"))
            || any_of(list("defining-verbs"));
        // "The parties agree as follows:" opens a whole agreement, and no clause completes it.
        let is_formula = words.ends_with(&["as".into(), "follows".into()])
            && list("agreement-formulas").occurs_in(&words);
        matches!(self.kind, UnitKind::Sentence | UnitKind::Item)
            && !is_formula
            && (!text.ends_with(['.', '?', '!']) && unfinished || any_of(list("list-announcers")))
    }
}

impl Document {
    /// A unit's parent, that one's parent, and so on.
    pub fn ancestors(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.units[unit].parent, |&above| self.units[above].parent)
    }

    /// The units that stand under one, at any depth.
    pub fn below(&self, unit: usize) -> std::ops::Range<usize> {
        let is_below = |later: &usize| self.ancestors(*later).any(|above| above == unit);
        unit + 1..unit + 1 + (unit + 1..self.units.len()).take_while(is_below).count()
    }

    /// A unit's own caveat, or that of the nearest unit above it that has one.
    pub fn caveat(&self, unit: usize) -> Option<Caveat> {
        std::iter::once(unit)
            .chain(self.ancestors(unit))
            .find_map(|each| self.units[each].caveat)
    }

    /// The notes that a unit and the units above it cite. Those of a table belong to its cells.
    pub fn notes(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::once(unit)
            .chain(self.ancestors(unit))
            .filter(|&each| !self.units[each].is_tabular())
            .flat_map(|each| self.units[each].notes.iter().copied())
            .filter(move |&note| note != unit)
    }

    /// The headings above a unit, nearest first.
    pub fn headings(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        self.ancestors(unit)
            .filter(|&above| self.units[above].is_heading())
    }

    /// Whether a heading above the unit has a phrase of the named word list.
    pub fn is_under(&self, unit: usize, phrases: &lexicon::WordList) -> bool {
        self.headings(unit)
            .any(|heading| phrases.occurs_in(&lexicon::words(&self.units[heading].text)))
    }

    /// One line a unit, indented by depth.
    pub fn sketch(&self) -> Vec<String> {
        let line = |(index, unit): (usize, &Unit)| {
            let section = unit
                .section
                .as_ref()
                .map(|section| format!("{section} "))
                .unwrap_or_default();
            format!(
                "{}{section}{}{}",
                "  ".repeat(self.ancestors(index).count()),
                if unit.is_heading() { "# " } else { "" },
                unit.text
            )
        };
        self.units.iter().enumerate().map(line).collect()
    }
}
