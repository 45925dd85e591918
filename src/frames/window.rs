//! What the reader sees at once: a run of units, after the headings, lead-ins and sentences that they rest on.

use std::ops::Range;

use serde::Serialize;

use super::frame::{Frame, within_reach};
use crate::document::{Document, UnitKind};
use crate::policy::Span;
use crate::syntax::tokenise;

/// A run ends at the first unit that takes it past this many words.
const RUN: usize = 140;
/// A longer unit is read in overlapping slices, since the encoder takes 512 pieces.
pub const LONGEST_UNIT: usize = 240;
const SLICE_OVERLAP: usize = 60;
/// Of all the context together, and of the sentences before the run.
const CONTEXT: usize = 180;
const PRECEDING: usize = 45;

#[derive(Clone, Debug, Serialize)]
pub struct Word {
    pub form: String,
    pub span: Span,
    /// No space parts it from the word before.
    pub attached: bool,
}

/// A unit, or as much of it as fits.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    /// Left out of the cache's key, so that a window is still known when units are added above it.
    #[serde(skip)]
    pub unit: usize,
    /// What a writer of Markdown would put before it.
    pub mark: Option<char>,
    pub words: Vec<Word>,
    /// The parts that its frames may quote, in order. Empty for a part that is only context.
    pub reach: Vec<usize>,
    /// The parts that are its lead-ins and headings, or its own opening.
    pub above: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Window {
    pub parts: Vec<Part>,
}

/// A place in a window: a word of a part, or with no word the part as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub part: usize,
    pub word: Option<usize>,
}

impl Window {
    /// The frames of each part, with arguments that name units where the reader's name parts.
    pub fn in_units(&self, mut frames: Vec<Vec<Frame>>) -> Vec<Vec<Frame>> {
        for argument in frames
            .iter_mut()
            .flatten()
            .flat_map(|frame| &mut frame.arguments)
        {
            argument.unit = self.parts[argument.unit].unit;
        }
        frames
    }

    /// Each part, followed by its words.
    pub fn places(&self) -> Vec<Place> {
        let own = |(part, each): (usize, &Part)| {
            [None]
                .into_iter()
                .chain((0..each.words.len()).map(Some))
                .map(move |word| Place { part, word })
        };
        self.parts.iter().enumerate().flat_map(own).collect()
    }
}

/// Tables have a reader of their own, and code states no rule.
pub fn is_prose(kind: &UnitKind) -> bool {
    matches!(
        kind,
        UnitKind::Heading | UnitKind::Sentence | UnitKind::Item
    )
}

pub fn windows(document: &Document) -> Vec<Window> {
    let words: Vec<Vec<Word>> = document
        .units
        .iter()
        .map(|unit| {
            if is_prose(&unit.kind) {
                words_of(&unit.text)
            } else {
                Vec::new()
            }
        })
        .collect();
    let mut runs: Vec<Vec<(usize, Range<usize>)>> = Vec::new();
    for (unit, own) in words.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        let continues = runs.last().is_some_and(|run| {
            let length: usize = run.iter().map(|(_, range)| range.len() + 1).sum();
            let previous = run.last().map(|(previous, _)| *previous);
            // A section's heading must not seem to govern the next section.
            let opens_section =
                document.units[unit].is_heading() && document.units[unit].parent != previous;
            length + own.len() <= RUN && !opens_section
        });
        match runs.last_mut() {
            Some(run) if continues => run.push((unit, 0..own.len())),
            _ => runs.extend(slices(own.len()).map(|slice| vec![(unit, slice)])),
        }
    }
    runs.iter()
        .map(|run| window(document, &words, run))
        .collect()
}

fn words_of(text: &str) -> Vec<Word> {
    let word = |token: crate::syntax::Token| Word {
        attached: text[..token.span.start].ends_with(|before: char| !before.is_whitespace()),
        form: token.form,
        span: token.span,
    };
    tokenise(text).into_iter().map(word).collect()
}

fn slices(length: usize) -> impl Iterator<Item = Range<usize>> {
    let starts =
        (0..length.saturating_sub(SLICE_OVERLAP).max(1)).step_by(LONGEST_UNIT - SLICE_OVERLAP);
    starts.map(move |start| start..length.min(start + LONGEST_UNIT))
}

fn window(document: &Document, words: &[Vec<Word>], run: &[(usize, Range<usize>)]) -> Window {
    let (first, slice) = run[0].clone();
    let mut context: Vec<(usize, Range<usize>)> = Vec::new();
    let mut room = CONTEXT;
    let mut take = |unit: usize, range: Range<usize>| {
        let start = range
            .end
            .saturating_sub(room.saturating_sub(1))
            .max(range.start);
        if start < range.end && context.iter().all(|(other, _)| *other != unit) {
            room -= range.end - start + 1;
            context.push((unit, start..range.end));
        }
    };
    // The opening of a sliced unit has its subject and its force.
    take(first, 0..slice.start.min(SLICE_OVERLAP));
    document
        .ancestors(first)
        .for_each(|above| take(above, 0..words[above].len()));
    let mut left = if document.units[first].is_heading() {
        0
    } else {
        PRECEDING
    };
    for before in (first.saturating_sub(2)..first)
        .rev()
        .take_while(|&before| !document.units[before].is_heading())
    {
        let length = words[before].len();
        if length > left && before + 1 < first {
            break;
        }
        take(before, 0..length.min(left));
        left = left.saturating_sub(length);
    }
    context.sort_by_key(|(unit, _)| *unit);

    let all: Vec<&(usize, Range<usize>)> = context.iter().chain(run).collect();
    let part = |(index, (unit, range)): (usize, &&(usize, Range<usize>))| {
        let quotable = within_reach(document, *unit);
        let reach =
            (0..=index).filter(|&other| index >= context.len() && quotable.contains(&all[other].0));
        let mark = match document.units[*unit].kind {
            UnitKind::Heading => Some('#'),
            UnitKind::Item => Some('-'),
            _ => None,
        };
        Part {
            unit: *unit,
            mark,
            words: words[*unit][range.clone()].to_vec(),
            reach: reach.collect(),
            above: (0..index)
                .filter(|&other| {
                    all[other].0 == *unit
                        || document.ancestors(*unit).any(|above| above == all[other].0)
                })
                .collect(),
        }
    };
    Window {
        parts: all.iter().enumerate().map(part).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_read_under_its_headings_in_a_window_that_the_encoder_takes() {
        let long = "ovens and pans and ".repeat(200);
        let text = format!(
            "# Kitchen\n\n## Rules\n\nCooks must not:\n\n- move {long}lids\n- shout\n\n## Tips\n\nSmile."
        );
        let document = Document::of("a.md", &text);
        let mut unread: std::collections::BTreeSet<(usize, Span)> =
            (document.units.iter().enumerate())
                .flat_map(|(unit, each)| {
                    words_of(&each.text)
                        .into_iter()
                        .map(move |word| (unit, word.span))
                })
                .collect();
        for window in windows(&document) {
            assert!(window.places().len() < 450);
            for part in window.parts.iter().filter(|part| !part.reach.is_empty()) {
                let seen = |above: usize| {
                    part.reach
                        .iter()
                        .any(|&other| window.parts[other].unit == above)
                };
                assert!(document.ancestors(part.unit).all(seen));
                part.words
                    .iter()
                    .for_each(|word| _ = unread.remove(&(part.unit, word.span)));
            }
        }
        assert!(unread.is_empty());
    }
}
