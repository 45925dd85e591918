//! What a new edition added, removed and changed.

use serde::Serialize;

use super::align::{Edition, Row, plain};
use super::shift::{Direction, Force, Shift};
use super::shifts::{Side, shifts};
use super::statement::Statement;

/// What became of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RevisionKind {
    /// Only the new edition has it.
    Added,
    /// Only the old one does.
    Removed,
    /// It says something else.
    Changed,
    /// It says the same in other words.
    Reworded,
}

/// A statement as one edition has it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quotation {
    /// Its sentence's id.
    pub sentence: String,
    /// The file, with the line or page and the section.
    pub citation: String,
    /// Its outline number.
    pub section: Option<String>,
    /// The heading that it stands under.
    pub heading: Option<String>,
    /// Its words, after those of its lead-ins.
    pub text: String,
    /// The rules that it states.
    pub rules: Vec<String>,
}

/// A statement of policy that was added, removed, changed or reworded.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Revision {
    /// Which of those.
    pub kind: RevisionKind,
    /// What the statement does.
    pub force: Force,
    /// Which way its shifts go, taken together.
    pub direction: Direction,
    /// What differs.
    pub shifts: Vec<Shift>,
    /// The statement as it was. There are several if they were merged.
    pub old: Vec<Quotation>,
    /// The statement as it is. There are several if it was split.
    pub new: Vec<Quotation>,
}

impl Revision {
    fn loosens(&self, force: Force) -> bool {
        let is_looser =
            |shift: &Shift| shift.force == force && shift.direction == Direction::Looser;
        self.shifts.iter().any(is_looser)
    }

    /// Whether a duty, or a part of one, is gone or asks for less.
    pub fn weakens_duty(&self) -> bool {
        self.loosens(Force::Duty)
    }

    /// Whether a prohibition, or a part of one, is gone.
    pub fn removes_prohibition(&self) -> bool {
        self.loosens(Force::Prohibition)
    }
}

/// A row of the two editions side by side.
#[derive(Clone, Debug)]
pub(crate) enum Line {
    /// It is the same in both, or states no policy.
    Context([Vec<Quotation>; 2]),
    Revised(Revision),
}

/// Two editions, aligned.
#[derive(Clone, Debug, Default)]
pub struct Revisions(pub(crate) Vec<Line>);

impl Revisions {
    pub(crate) fn new(editions: [&Edition; 2], rows: &[Row]) -> Self {
        Self(rows.iter().map(|row| line(editions, row)).collect())
    }

    /// The statements of policy that differ, in the new edition's order.
    pub fn iter(&self) -> impl Iterator<Item = &Revision> {
        self.0.iter().filter_map(|line| match line {
            Line::Revised(revision) => Some(revision),
            Line::Context(_) => None,
        })
    }
}

fn quotation(statement: &Statement) -> Quotation {
    let lead_ins = statement.lead_ins.iter().map(|each| each.text.as_str());
    Quotation {
        sentence: statement.sentence.id.clone(),
        citation: statement.sentence.citation(),
        section: statement.sentence.section.clone(),
        heading: statement.heading.map(|heading| heading.text.clone()),
        text: Vec::from_iter(lead_ins.chain([statement.own.as_str()])).join(" "),
        rules: statement.stated().map(ToString::to_string).collect(),
    }
}

fn line(editions: [&Edition; 2], row: &Row) -> Line {
    let [old, new] = [0, 1].map(|side| {
        let statements = row[side].iter().map(|&at| &editions[side].statements[at]);
        Side::new(statements.collect(), editions[side].policy)
    });
    let quotations =
        [&old, &new].map(|side| Vec::from_iter(side.statements.iter().map(|each| quotation(each))));
    let Some(force) = old.force().into_iter().chain(new.force()).min() else {
        return Line::Context(quotations);
    };
    let shifts = shifts(&old, &new);
    if shifts.is_empty() && plain(&old.wording) == plain(&new.wording) {
        return Line::Context(quotations);
    }
    let goes = |direction: Direction| shifts.iter().any(|shift| shift.direction == direction);
    let direction = match (goes(Direction::Looser), goes(Direction::Stricter)) {
        (true, true) => Direction::Mixed,
        (true, false) => Direction::Looser,
        (false, true) => Direction::Stricter,
        _ if shifts.is_empty() && old.says_the_same_as(&new) => Direction::Same,
        _ => Direction::Unclear,
    };
    let kind = match (row[0].is_empty(), row[1].is_empty()) {
        (true, _) => RevisionKind::Added,
        (_, true) => RevisionKind::Removed,
        _ if direction == Direction::Same => RevisionKind::Reworded,
        _ => RevisionKind::Changed,
    };
    let [old, new] = quotations;
    Line::Revised(Revision {
        kind,
        force,
        direction,
        shifts,
        old,
        new,
    })
}
