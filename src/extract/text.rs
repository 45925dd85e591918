//! What the lowering reads.

use std::ops::Range;

use super::phrase;
use super::statement::Phrase;
use super::words::Words;
use crate::document::Document;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

/// A document's words and believed frames.
pub struct Text<'a> {
    pub document: &'a Document,
    pub words: &'a [Words<'a>],
    pub frames: &'a [Vec<Frame>],
}

impl Text<'_> {
    pub fn place(&self, argument: &Argument) -> (&Words<'_>, Range<usize>) {
        let words = &self.words[argument.unit];
        (words, words.within(argument.span))
    }

    /// The words of a frame's first action in its own unit.
    pub fn action(&self, unit: usize, frame: &Frame) -> Option<Range<usize>> {
        let own = frame.all(Key::Action).find(|action| action.unit == unit)?;
        Some(self.place(own).1)
    }

    /// Whether a heading or a lead-in above a unit forbids.
    pub fn is_under_ban(&self, unit: usize) -> bool {
        self.document.ancestors(unit).any(|above| {
            super::nets::forbids(&self.document.units[above].text)
                || list("negations").occurs_in(&self.words[above].forms)
                || self.frames[above]
                    .iter()
                    .any(|frame| frame.force == Force::Forbids)
        })
    }

    /// Whether a name is "nobody", or "no pilot".
    pub fn is_negated(&self, name: &Argument) -> bool {
        let (words, range) = self.place(name);
        ["no", "nobody", "none", "no-one"].contains(&words.at(range.start))
            || words.before(range.start) == "no"
    }

    /// Whether a name is the "people" of "people who dive", which alone would be everyone.
    pub fn is_described(&self, name: &Argument) -> bool {
        let (words, range) = self.place(name);
        range.len() == 1
            && list("persons").has(&lexicon::singular(words.at(range.start)))
            && list("relative-words").has(words.at(range.end))
    }

    /// The terms that a frame quotes under one key. `unit` is the frame's own.
    pub fn phrases<'f>(
        &self,
        unit: usize,
        quoted: impl Iterator<Item = &'f Argument>,
    ) -> Vec<Phrase> {
        let of_argument = |argument: &Argument| {
            let (words, range) = self.place(argument);
            let span = (argument.unit == unit).then_some(argument.span);
            phrase::read(words, range)
                .into_iter()
                .map(move |phrase| Phrase { span, ..phrase })
        };
        quoted.flat_map(of_argument).collect()
    }
}
