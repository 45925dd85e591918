//! One page's lines and tables in reading order.

use super::drawing::{Drawing, Glyph};
use super::lines::{Line, line_of, lines_of, rows_of};
use super::ruled::take_tables;
use crate::document::text::Text;

pub enum Part {
    Line(Line),
    Table(Vec<Vec<Text>>),
}

pub struct PageText {
    pub height: f64,
    pub parts: Vec<Part>,
}

pub fn arrange(mut drawing: Drawing, page: usize) -> PageText {
    let mut tables = take_tables(&mut drawing, page);
    tables.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut parts = Vec::new();
    for line in in_reading_order(drawing.glyphs, drawing.width, page) {
        while let Some((_, rows)) = tables.pop_if(|(top, _)| *top < line.baseline) {
            parts.push(Part::Table(rows));
        }
        parts.push(Part::Line(line));
    }
    parts.extend(tables.into_iter().rev().map(|(_, rows)| Part::Table(rows)));
    PageText {
        height: drawing.height,
        parts,
    }
}

fn in_reading_order(glyphs: Vec<Glyph>, width: f64, page: usize) -> Vec<Line> {
    let rows = rows_of(glyphs);
    let lines: Vec<Option<Line>> = rows.iter().map(|row| line_of(row, page)).collect();
    let Some(gutter) = gutter(&lines.iter().flatten().collect::<Vec<_>>(), width) else {
        return with_margin(lines.into_iter().flatten().collect());
    };
    // Lines that cross the gutter, such as a title, end one pair of columns and start the next.
    let (mut ordered, mut band) = (Vec::new(), Vec::<Glyph>::new());
    let flush = |band: &mut Vec<Glyph>, ordered: &mut Vec<Line>| {
        let (left, right): (Vec<Glyph>, Vec<Glyph>) =
            band.drain(..).partition(|glyph| glyph.left < gutter);
        ordered.extend(
            [left, right]
                .into_iter()
                .flat_map(|side| with_margin(lines_of(side, page))),
        );
    };
    for (row, line) in rows.into_iter().zip(lines) {
        match line.filter(|line| crosses(line, gutter)) {
            Some(line) => {
                flush(&mut band, &mut ordered);
                ordered.push(Line {
                    margin: width * 0.85,
                    ..line
                });
            }
            None => band.extend(row),
        }
    }
    flush(&mut band, &mut ordered);
    ordered
}

fn with_margin(mut lines: Vec<Line>) -> Vec<Line> {
    let mut ends: Vec<f64> = lines.iter().map(|line| line.right).collect();
    ends.sort_by(f64::total_cmp);
    let margin = ends.get(ends.len() * 19 / 20).copied().unwrap_or(0.0);
    lines.iter_mut().for_each(|line| line.margin = margin);
    lines
}

fn crosses(line: &Line, at: f64) -> bool {
    line.runs
        .iter()
        .any(|(left, right, _)| *left < at && at < *right)
}

/// A strip near the middle that few lines cross, with running text on both sides.
fn gutter(lines: &[&Line], width: f64) -> Option<f64> {
    let candidates = (80..=120).map(|step| width * f64::from(step) / 200.0);
    let crossing = |at: f64| lines.iter().filter(|line| crosses(line, at)).count();
    let gutter = candidates.min_by_key(|&at| crossing(at))?;
    let runs = || {
        lines
            .iter()
            .filter(|line| !crosses(line, gutter))
            .flat_map(|line| &line.runs)
    };
    let full = |on_left: bool| {
        runs()
            .filter(|(left, right, _)| (*left < gutter) == on_left && right - left > width * 0.27)
            .count()
    };
    (full(true) >= 4 && full(false) >= 3 && full(true) + full(false) > crossing(gutter) / 2)
        .then_some(gutter)
}
