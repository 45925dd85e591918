//! Tables drawn with lines.

use petgraph::unionfind::UnionFind;

use super::drawing::{Drawing, Glyph, Ruling};
use super::lines::lines_of;
use crate::document::text::Text;

const SLACK: f64 = 3.0;
/// More lines than this on a page are a drawing.
const MOST_RULINGS: usize = 3000;

/// Takes each table's glyphs out of the drawing, and gives its top and its rows.
pub fn take_tables(drawing: &mut Drawing, page: usize) -> Vec<(f64, Vec<Vec<Text>>)> {
    let (horizontal, vertical) = (joined(&drawing.horizontal), joined(&drawing.vertical));
    if horizontal.len() + vertical.len() > MOST_RULINGS {
        return Vec::new();
    }
    let mut groups = UnionFind::new(horizontal.len() + vertical.len());
    for (across, line) in horizontal.iter().enumerate() {
        for (down, _) in vertical
            .iter()
            .enumerate()
            .filter(|(_, side)| spans(line, side.at) && spans(side, line.at))
        {
            groups.union(across, horizontal.len() + down);
        }
    }
    let labels = groups.into_labeling();
    let mut tables = Vec::new();
    for group in labels
        .iter()
        .copied()
        .collect::<std::collections::BTreeSet<usize>>()
    {
        let members = |lines: &[Ruling], labels: &[usize]| {
            lines
                .iter()
                .zip(labels)
                .filter(|(_, label)| **label == group)
                .map(|(line, _)| *line)
                .collect::<Vec<_>>()
        };
        let (across, down) = (
            members(&horizontal, &labels),
            members(&vertical, &labels[horizontal.len()..]),
        );
        let (rows, columns) = (positions(&across), positions(&down));
        if rows.len() < 2 || columns.len() < 3 {
            continue;
        }
        let inside = |glyph: &Glyph, [left, right, top, bottom]: [f64; 4]| {
            (left..right).contains(&f64::midpoint(glyph.left, glyph.right))
                && (top..bottom).contains(&(glyph.baseline - glyph.size * 0.3))
        };
        let whole = [
            columns[0],
            columns[columns.len() - 1],
            rows[0],
            rows[rows.len() - 1],
        ];
        let glyphs: Vec<Glyph> = drawing
            .glyphs
            .extract_if(.., |glyph| inside(glyph, whole))
            .collect();
        let cell = |row: usize, column: usize| {
            let (left, right) = extent(
                &columns,
                column,
                &down,
                f64::midpoint(rows[row], rows[row + 1]),
            );
            let (top, bottom) = extent(
                &rows,
                row,
                &across,
                f64::midpoint(columns[column], columns[column + 1]),
            );
            let mut text = Text::default();
            lines_of(
                glyphs
                    .iter()
                    .filter(|glyph| inside(glyph, [left, right, top, bottom]))
                    .cloned()
                    .collect(),
                page,
            )
            .iter()
            .for_each(|line| text.append_line(&line.text));
            if drawing
                .omitted
                .iter()
                .any(|at| (left..right).contains(&at.x) && (top..bottom).contains(&at.y))
            {
                text.omit();
            }
            text
        };
        tables.push((
            rows[0],
            (0..rows.len() - 1)
                .map(|row| {
                    (0..columns.len() - 1)
                        .map(|column| cell(row, column))
                        .collect()
                })
                .collect(),
        ));
    }
    tables
}

fn spans(line: &Ruling, at: f64) -> bool {
    line.from - SLACK <= at && at <= line.to + SLACK
}

/// Word draws a border as one short line for each cell.
fn joined(lines: &[Ruling]) -> Vec<Ruling> {
    let mut lines = lines.to_vec();
    lines.sort_by(|a, b| {
        a.at.round()
            .total_cmp(&b.at.round())
            .then(a.from.total_cmp(&b.from))
    });
    lines.dedup_by(|next, line| {
        let continues = next.at.round() == line.at.round() && next.from <= line.to + SLACK;
        line.to = if continues {
            line.to.max(next.to)
        } else {
            line.to
        };
        continues
    });
    lines
}

fn positions(lines: &[Ruling]) -> Vec<f64> {
    let mut positions: Vec<f64> = lines.iter().map(|line| line.at).collect();
    positions.sort_by(f64::total_cmp);
    positions.dedup_by(|next, last| *next - *last < 2.0 * SLACK);
    positions
}

/// The nearest borders that are drawn on either side of a cell. A merged cell lacks the inner ones.
fn extent(positions: &[f64], index: usize, lines: &[Ruling], through: f64) -> (f64, f64) {
    let drawn = |at: &&f64| {
        lines
            .iter()
            .any(|line| (line.at - **at).abs() < 2.0 * SLACK && spans(line, through))
    };
    let start = positions[..=index]
        .iter()
        .rev()
        .find(drawn)
        .unwrap_or(&positions[0]);
    (
        *start,
        *positions[index + 1..]
            .iter()
            .find(drawn)
            .unwrap_or(&positions[positions.len() - 1]),
    )
}
