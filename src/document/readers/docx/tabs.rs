//! Tables that are laid out with tabs.

use std::ops::Range;

use crate::document::Caveat;
use crate::document::block::Block;
use crate::document::marker::read_marker;
use crate::document::outline::has_modal;
use crate::document::readers::plain::{ends_clause, opens_option};
use crate::document::tables::is_mark;
use crate::document::text::Text;

/// Where a paragraph's text is parted, in bytes.
#[derive(Clone, Copy)]
pub enum Gap {
    Tab(usize),
    Line(usize),
}

/// A paragraph whose lines could be the rows of a table.
pub struct Tabbed {
    /// Of each line, what lies between one tab and the next.
    lines: Vec<Vec<Text>>,
    /// Without stops of its own, two tabs may be a blank cell or mere padding.
    pub has_stops: bool,
    pub is_changed: bool,
    /// The blocks that it gave as prose.
    pub blocks: Range<usize>,
}

fn filled(line: &[Text]) -> Vec<&Text> {
    line.iter().filter(|part| !part.is_empty()).collect()
}

fn has_marks(cells: &[&Text]) -> bool {
    let mut answers = cells.iter().skip(1);
    answers.any(|cell| is_mark(cell) && !cell.as_str().contains(char::is_numeric))
}

/// Tabs also set off a clause's number, a form's blanks and the boxes beside a statement.
fn is_row(line: &[Text], is_numbered: bool) -> bool {
    let cells = filled(line);
    let [label, _, ..] = cells[..] else {
        return false;
    };
    let label = label.as_str();
    let is_sentence = |cell: &&Text| has_modal(cell.as_str()) && ends_clause(cell.as_str());
    let is_statement = |cell: &&Text| has_modal(cell.as_str()) && cell.as_str().contains(' ');
    let is_prose = is_numbered || label.ends_with(':') || read_marker(label).is_some();
    let first_worded = cells.iter().find(|cell| cell.as_str().contains(' '));
    !cells.iter().any(is_sentence)
        && !first_worded.is_some_and(|cell| is_statement(cell) && !is_mark(cell))
        && !opens_option(label)
        && label.contains(char::is_alphanumeric)
        && (!is_prose || has_marks(&cells))
}

impl Tabbed {
    pub fn of(words: &Text, gaps: &[Gap], is_numbered: bool) -> Option<Self> {
        let (text, mut from) = (words.as_str(), 0);
        let (mut lines, mut line) = (Vec::new(), Vec::new());
        for gap in gaps.iter().copied().chain([Gap::Line(text.len())]) {
            let (Gap::Tab(at) | Gap::Line(at)) = gap;
            let to = text.ceil_char_boundary(at.clamp(from, text.len()));
            line.push(words.slice(from..to));
            from = to;
            if matches!(gap, Gap::Line(_)) {
                lines.push(std::mem::take(&mut line));
            }
        }
        lines.retain(|line| !filled(line).is_empty());
        let are_rows = !lines.is_empty() && lines.iter().all(|line| is_row(line, is_numbered));
        are_rows.then_some(Self {
            lines,
            has_stops: false,
            is_changed: false,
            blocks: 0..0,
        })
    }
}

/// A row whose cells may stand under other columns is unreadable.
fn table(paragraphs: &[Tabbed]) -> Option<Vec<Vec<Text>>> {
    let lines = || {
        let all = paragraphs.iter();
        all.flat_map(|own| own.lines.iter().map(move |line| (own, line)))
    };
    let leading = |line: &[Text]| line.iter().take_while(|part| part.is_empty()).count();
    let indent = lines().map(|(_, line)| leading(line)).min()?;
    let packed = |line: &[Text]| {
        let corner = line[indent..leading(line)].iter().take(1);
        corner.chain(filled(line)).cloned().collect::<Vec<_>>()
    };
    let (_, header) = lines().next()?;
    let width = packed(header).len();
    let is_marked = lines().any(|(_, line)| has_marks(&filled(line)));
    // A band may part one row of marks from the others.
    let signs = [lines().count() > 1, width > 2, is_marked];
    if signs.into_iter().filter(|sign| *sign).count() < 2 {
        return None;
    }
    let row = |(paragraph, line): (&Tabbed, &Vec<Text>)| {
        let is_placed = paragraph.has_stops && line.len() == header.len();
        let is_placed = is_placed && header.len() - indent == width;
        let mut row = if is_placed {
            line[indent..].to_vec()
        } else {
            packed(line)
        };
        if row.len() != width || paragraph.is_changed {
            for cell in &mut row {
                cell.flag_from(0, Caveat::Unreadable);
            }
        }
        row
    };
    Some(lines().map(row).collect())
}

/// Replaces each run of tabbed paragraphs that makes a table by that table.
pub fn gather(blocks: &mut Vec<Block>, paragraphs: &[Tabbed]) {
    let is_aside = |block: &Block| matches!(block, Block::Note { .. } | Block::Literal(_));
    let follows =
        |a: &Tabbed, b: &Tabbed| blocks[a.blocks.end..b.blocks.start].iter().all(is_aside);
    let runs: Vec<&[Tabbed]> = paragraphs.chunk_by(follows).collect();
    for run in runs.into_iter().rev() {
        if let Some(rows) = table(run) {
            for paragraph in run.iter().rev() {
                blocks.drain(paragraph.blocks.clone());
            }
            blocks.insert(run[0].blocks.start, Block::Table(rows));
        }
    }
}
