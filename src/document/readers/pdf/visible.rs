//! Which of a page's glyphs a person would see.

use hayro_interpret::kurbo::{Point, Rect};

use super::drawing::{Cover, Drawing, Glyph, Ink, Patch};
use crate::document::colour::{self, PAPER};
use crate::document::symbols;

#[derive(PartialEq)]
enum Sight {
    Seen,
    Unseen,
    /// A dark bar hides it, and shows that something is hidden.
    Redacted,
}

fn sight(ink: Ink, at: Point, patches: &[Patch]) -> Sight {
    let (before, after) = patches.split_at(ink.patches_before);
    let lies_here = |patch: &&Patch| patch.bounds.contains(at);
    let cover = after
        .iter()
        .rev()
        .filter(lies_here)
        .find_map(|patch| match patch.paint {
            Cover::Solid(colour) => Some(colour),
            _ => None,
        });
    let ground = before
        .iter()
        .rfind(lies_here)
        .map_or(Cover::Solid(PAPER), |patch| patch.paint);
    let is_dark = |colour: [u8; 3]| colour.iter().all(|channel| *channel < 80);
    let hidden_by = |colour| {
        if is_dark(colour) {
            Sight::Redacted
        } else {
            Sight::Unseen
        }
    };
    let is_ocr = || {
        patches
            .iter()
            .filter(lies_here)
            .any(|patch| patch.paint == Cover::Picture)
    };
    match (cover, ground, ink.colour) {
        _ if ink.is_clipped || ink.is_invisible && !is_ocr() => Sight::Unseen,
        (Some(colour), ..) => hidden_by(colour),
        (_, Cover::Solid(ground), ink) if colour::hides(Some(ground), ink) && !is_ocr() => {
            hidden_by(ground)
        }
        _ => Sight::Seen,
    }
}

impl Drawing {
    /// Removes white, clipped and covered glyphs, and says whether there were any.
    pub fn remove_unseen(&mut self) -> bool {
        let (patches, mut any) = (&self.patches, false);
        let mut shows = |glyph: &mut Glyph, at: Point| {
            let sight = sight(glyph.ink, at, patches);
            any |= sight != Sight::Seen && !glyph.text.trim().is_empty();
            if sight == Sight::Redacted {
                glyph.text = "█".into();
            }
            sight != Sight::Unseen
        };
        self.glyphs.retain_mut(|glyph| shows(glyph, glyph.centre()));
        self.turned.retain_mut(|turned| {
            let at = turned.on_page(turned.glyph.centre());
            shows(&mut turned.glyph, at)
        });
        any
    }

    /// Removes the glyphs that a line or a strike-out runs through, and says whether there were any.
    pub fn remove_struck(&mut self) -> bool {
        let (horizontal, vertical) = (&self.horizontal, &self.vertical);
        let is_border = |line: &super::drawing::Ruling| {
            vertical.iter().any(|side| {
                side.from - 2.0 <= line.at
                    && line.at <= side.to + 2.0
                    && line.from - 2.0 <= side.at
                    && side.at <= line.to + 2.0
            })
        };
        let is_struck = |glyph: &mut Glyph| {
            let middle = glyph.centre().x;
            self.struck.iter().any(|area| area.contains(glyph.centre()))
                || horizontal.iter().any(|line| {
                    (0.18..0.42).contains(&((glyph.baseline - line.at) / glyph.size))
                        && line.from < middle
                        && middle < line.to
                        && !is_border(line)
                })
        };
        self.omitted = self
            .glyphs
            .extract_if(.., is_struck)
            .map(|glyph| glyph.centre())
            .collect();
        !self.omitted.is_empty()
    }

    /// Marks the nearest glyph on each side of a caret or, if its line has none, the nearest of all.
    pub fn mark_insertions(&mut self) {
        for &(caret, _) in &self.carets {
            let distance = |glyph: &Glyph| (glyph.centre() - caret).hypot2();
            let nearest = |is_near: &dyn Fn(&Glyph) -> bool| {
                let all = self.glyphs.iter().enumerate();
                all.filter(|(_, glyph)| !glyph.text.trim().is_empty() && is_near(glyph))
                    .min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))
                    .map(|(at, _)| at)
            };
            let is_on_line = |glyph: &Glyph| (glyph.baseline - caret.y).abs() < 0.65 * glyph.size;
            let before = nearest(&|glyph| is_on_line(glyph) && glyph.centre().x < caret.x);
            let after = nearest(&|glyph| is_on_line(glyph) && glyph.centre().x >= caret.x);
            let before = before.or(after).or_else(|| nearest(&|_| true));
            for at in before.into_iter().chain(after) {
                self.glyphs[at].is_amended = true;
            }
        }
    }

    /// A small square that is drawn with lines is a box, ticked if anything is drawn inside it.
    pub fn read_drawn_boxes(&mut self) {
        for square in std::mem::take(&mut self.squares) {
            let inside = square.inset(-square.width() * 0.15);
            let is_ticked = self.strokes.iter().any(|stroke| {
                inside.contains(stroke.center()) && stroke.area() < square.area() * 0.9
            });
            let mut written = self
                .glyphs
                .iter()
                .filter(|glyph| square.contains(glyph.centre()) && !glyph.text.trim().is_empty());
            match written.next().map(|glyph| {
                glyph
                    .text
                    .chars()
                    .map(|letter| symbols::plain(letter).unwrap_or(letter))
                    .all(|letter| "xX✓✗▪".contains(letter))
            }) {
                None => self.put_box(square, symbols::checkbox(is_ticked)),
                Some(true) => self.put_box(square, symbols::TICKED),
                Some(false) => {}
            }
        }
    }

    /// Replaces whatever is drawn in a box by its symbol, on the line of the words beside it.
    pub fn put_box(&mut self, bounds: Rect, symbol: &str) {
        let around = bounds.inset(1.0);
        self.glyphs.retain(|glyph| !bounds.contains(glyph.centre()));
        self.squares
            .retain(|square| !around.contains(square.center()));
        self.horizontal.retain(|line| {
            !(around.contains(Point::new(line.from, line.at)) && line.to <= around.x1)
        });
        self.vertical.retain(|line| {
            !(around.contains(Point::new(line.at, line.from)) && line.to <= around.y1)
        });
        let mut glyph = Glyph::filling(symbol.into(), bounds);
        let distance = |other: &&Glyph| (other.centre() - bounds.center()).hypot2();
        let beside = self
            .glyphs
            .iter()
            .filter(|other| (around.y0..around.y1).contains(&other.centre().y));
        if let Some(nearest) = beside.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            (glyph.baseline, glyph.size) = (nearest.baseline, nearest.size);
        }
        self.glyphs.push(glyph);
    }
}
