//! Glyphs as lines of text.

use super::drawing::Glyph;
use crate::document::text::Text;
use crate::document::{Caveat, notes};

/// Gaps, in ems, that part words and that part columns.
const WORD_GAP: f64 = 0.15;
const COLUMN_GAP: f64 = 1.0;

#[derive(Clone, Debug)]
pub struct Line {
    pub text: Text,
    pub page: usize,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// The right edge of its column.
    pub margin: f64,
    /// It opens with a footnote's mark.
    pub is_note: bool,
    /// The runs that wide gaps part, with their left and right ends.
    pub runs: Vec<(f64, f64, Text)>,
}

pub fn lines_of(glyphs: Vec<Glyph>, page: usize) -> Vec<Line> {
    rows_of(glyphs)
        .iter()
        .filter_map(|row| line_of(row, page))
        .collect()
}

/// Glyphs that share a baseline, give or take a superscript, from left to right.
pub fn rows_of(mut glyphs: Vec<Glyph>) -> Vec<Vec<Glyph>> {
    glyphs.sort_by(|a, b| b.baseline.total_cmp(&a.baseline));
    let mut rows: Vec<Vec<Glyph>> = Vec::new();
    for glyph in glyphs {
        match rows.last_mut().filter(|row| {
            row[0].baseline - glyph.baseline < 0.55 * row[0].size.min(glyph.size * 1.6)
        }) {
            Some(row) => row.push(glyph),
            None => rows.push(vec![glyph]),
        }
    }
    rows.reverse();
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        // Bold is sometimes faked by drawing a glyph twice.
        row.dedup_by(|next, last| {
            next.text == last.text && next.left - last.left < 0.08 * last.size
        });
    }
    rows
}

/// Each raised number or sign becomes one glyph that reads as a note's mark.
fn with_marks(row: &[Glyph], is_mark: impl Fn(&Glyph) -> bool) -> Vec<Glyph> {
    let mut glyphs = Vec::<Glyph>::new();
    for run in row.chunk_by(|a, b| is_mark(a) && is_mark(b)) {
        let mut glyph = run[0].clone();
        if is_mark(&glyph) {
            let labels: String = run.iter().map(|glyph| glyph.text.as_str()).collect();
            let before = glyphs[glyphs.len().saturating_sub(4)..].iter();
            let before: String = before.map(|glyph| glyph.text.as_str()).collect();
            glyph.text = notes::raised(&before, &labels).unwrap_or(labels);
            glyph.right = run[run.len() - 1].right;
        }
        glyphs.push(glyph);
    }
    glyphs
}

fn push(text: &mut Text, glyph: &Glyph, page: usize) {
    let start = text.as_str().len();
    text.push(&glyph.text, page, glyph.emphasised);
    if glyph.is_amended {
        text.flag_from(start, Caveat::PendingChange);
    }
}

pub fn line_of(row: &[Glyph], page: usize) -> Option<Line> {
    let is_ink = |glyph: &&Glyph| !glyph.text.trim().is_empty();
    let mut by_size: Vec<&Glyph> = row.iter().filter(is_ink).collect();
    by_size.sort_by(|a, b| a.size.total_cmp(&b.size));
    let Glyph { size, baseline, .. } = **by_size.get(by_size.len() * 2 / 3)?;
    let is_mark = |glyph: &Glyph| {
        glyph.size < 0.85 * size
            && baseline - glyph.baseline > 0.15 * size
            && glyph
                .text
                .chars()
                .all(|letter| letter.is_ascii_digit() || ",*†‡".contains(letter))
    };
    let (mut runs, mut spaced): (Vec<(f64, f64, Text)>, bool) = (Vec::new(), false);
    let raised = with_marks(row, is_mark);
    for glyph in &raised {
        if !is_ink(&glyph) {
            // A space that the next glyph overprints parts nothing.
            spaced |= runs
                .last()
                .is_none_or(|(_, right, _)| glyph.left > right - 0.1 * size);
            continue;
        }
        match runs
            .last_mut()
            .filter(|(_, right, _)| glyph.left - *right < COLUMN_GAP * size)
        {
            Some((_, right, text)) => {
                let gap = (glyph.left - *right) / size;
                (gap > WORD_GAP || spaced && gap > 0.04).then(|| text.space());
                push(text, glyph, page);
                *right = right.max(glyph.right);
            }
            None => {
                runs.push((glyph.left, glyph.right, Text::default()));
                push(&mut runs.last_mut()?.2, glyph, page);
            }
        }
        spaced = false;
    }
    let mut text = Text::default();
    for (_, _, run) in &runs {
        text.space();
        text.append(run);
    }
    let is_note = row.iter().find(is_ink).is_some_and(is_mark);
    (!text.is_empty()).then_some(Line {
        page,
        left: runs.first()?.0,
        right: runs.last()?.1,
        baseline,
        size,
        margin: 0.0,
        is_note,
        text,
        runs,
    })
}
