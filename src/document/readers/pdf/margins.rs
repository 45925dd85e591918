//! Text that is no part of a page's lines: line numbers, and whatever is set at an angle.

use std::collections::BTreeMap;

use hayro_interpret::kurbo::{Affine, Point};

use super::drawing::{Drawing, Glyph};
use super::lines::lines_of;
use crate::document::text::Text;

/// Removes the figures that count the lines, down either margin.
pub fn remove_line_numbers(drawing: &mut Drawing, page: usize) {
    let is_figure = |glyph: &Glyph| {
        glyph
            .text
            .chars()
            .all(|letter| letter.is_ascii_digit() || letter == ' ')
    };
    let words: Vec<&Glyph> = drawing
        .glyphs
        .iter()
        .filter(|glyph| !is_figure(glyph))
        .collect();
    let left = words
        .iter()
        .map(|glyph| glyph.left)
        .fold(f64::INFINITY, f64::min);
    let right = words.iter().map(|glyph| glyph.right).fold(0.0, f64::max);
    let sides: [&dyn Fn(&Glyph) -> bool; 2] =
        [&|glyph| glyph.right < left - 0.3 * glyph.size, &|glyph| {
            glyph.left > right + glyph.size
        }];
    for in_margin in sides {
        let (margin, body): (Vec<Glyph>, Vec<Glyph>) =
            drawing.glyphs.iter().cloned().partition(in_margin);
        let numbers = lines_of(margin, page);
        let counts: Vec<i64> = numbers
            .iter()
            .filter_map(|line| line.text.as_str().parse::<i32>().ok().map(i64::from))
            .collect();
        let steps_by = |step: i64| {
            counts.len() > 2
                && counts
                    .windows(2)
                    .filter(|pair| pair[1] - pair[0] == step)
                    .count()
                    * 4
                    >= (counts.len() - 1) * 3
        };
        if !steps_by(1) && !steps_by(5) {
            continue;
        }
        // Paragraphs are numbered too, but never in the middle of a sentence, and seldom at every line.
        let lines = lines_of(body.clone(), page);
        let is_numbered = |line: &&super::lines::Line| {
            numbers
                .iter()
                .any(|number| (number.baseline - line.baseline).abs() < 2.0)
        };
        let mid_sentence = lines
            .iter()
            .filter(is_numbered)
            .any(|line| line.text.as_str().starts_with(char::is_lowercase));
        if steps_by(5) || mid_sentence || counts.len() * 10 >= lines.len() * 9 {
            drawing.glyphs = body;
        }
    }
}

/// A turned header of a column goes back among the glyphs, upright. The other turned text is given.
pub fn take_turned(drawing: &mut Drawing, page: usize) -> Vec<Text> {
    let mut by_angle: BTreeMap<i32, Vec<Glyph>> = BTreeMap::new();
    for turned in std::mem::take(&mut drawing.turned) {
        by_angle
            .entry(turned.degrees)
            .or_default()
            .push(turned.glyph);
    }
    let mut passages = Vec::new();
    for (degrees, glyphs) in by_angle {
        let turn = Affine::rotate(f64::from(degrees).to_radians());
        let lines = lines_of(glyphs, page);
        let runs: Vec<(Point, f64, &Text)> = lines
            .iter()
            .flat_map(|line| {
                line.runs.iter().map(move |(left, _, text)| {
                    (
                        turn * Point::new(left + line.size * 0.3, line.baseline - line.size * 0.3),
                        line.size,
                        text,
                    )
                })
            })
            .collect();
        let mut passage = Text::default();
        for &(start, size, text) in &runs {
            let is_wall = |side: &&super::drawing::Ruling| {
                (side.from..side.to).contains(&start.y) && (side.at - start.x).abs() < 10.0 * size
            };
            let mut walls = drawing.vertical.iter().filter(is_wall);
            let is_boxed =
                walls.clone().any(|side| side.at < start.x) && walls.any(|side| side.at > start.x);
            let is_short = |text: &Text| {
                text.as_str().split(' ').count() <= 4 && !text.as_str().ends_with('.')
            };
            let in_row = runs
                .iter()
                .filter(|(other, _, text)| (other.y - start.y).abs() < size && is_short(text))
                .count();
            if is_boxed || in_row > 1 && is_short(text) {
                let (left, right, baseline) = (
                    start.x - 0.3 * size,
                    start.x + 0.3 * size,
                    start.y + 0.3 * size,
                );
                drawing.glyphs.push(Glyph {
                    text: text.as_str().into(),
                    left,
                    right,
                    baseline,
                    size,
                    ..Glyph::default()
                });
            } else {
                passage.append_line(text);
            }
        }
        passages.extend((!passage.is_empty()).then_some(passage));
    }
    passages
}
