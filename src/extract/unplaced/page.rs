//! What the check sees of a document.

use std::ops::Range;

use crate::document::Unit;
use crate::extract::statement::{Bearing, Extracted, Force, Surrounding, Target};
use crate::extract::text::Text;
use crate::extract::words::Words;
use crate::frames::Frame;
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// Banners, fields and statements of scope stand among this many first units.
pub const OPENING: usize = 12;
/// A longer sentence is about some matter of its own, and is no remark on a permit.
pub const LONGEST_REMARK: usize = 30;

/// A document once each of its units has been read.
pub struct Page<'a> {
    pub text: &'a Text<'a>,
    /// Also those too unlikely to act on.
    pub all_frames: &'a [Vec<Frame>],
    pub found: &'a [Extracted],
}

impl Page<'_> {
    pub fn unit(&self, unit: usize) -> &Unit {
        &self.text.document.units[unit]
    }

    pub fn words(&self, unit: usize) -> &Words<'_> {
        &self.text.words[unit]
    }

    pub fn states(&self, unit: usize, force: Force) -> bool {
        let mut statements = self.found[unit].statements.iter();
        statements.any(|statement| statement.force == force)
    }

    pub fn permits(&self, unit: usize) -> bool {
        self.states(unit, Force::Permit)
    }

    /// Whether the reader saw some chance that a unit bears on others.
    pub fn is_suspected(&self, unit: usize) -> bool {
        let mut frames = self.all_frames[unit].iter();
        frames.any(|frame| frame.force.surrounds())
    }

    /// Whether a unit stands under a heading that has no other rule.
    pub fn stands_apart(&self, unit: usize) -> bool {
        let document = self.text.document;
        let is_ruleless = |other: usize| other == unit || self.found[other].statements.is_empty();
        let heading = document.headings(unit).next();
        heading.is_some_and(|heading| document.below(heading).all(is_ruleless))
    }

    /// The heading that a unit shares its paragraph with.
    pub fn label(&self, unit: usize) -> Option<usize> {
        let own = self.unit(unit);
        let is_run_in = |&above: &usize| {
            self.unit(above).is_heading() && self.unit(above).paragraph == own.paragraph
        };
        own.parent.filter(is_run_in)
    }

    /// A unit's words, after those of a label.
    pub fn labelled(&self, label: Option<usize>, unit: usize) -> Vec<String> {
        let units = label.into_iter().chain([unit]);
        units
            .flat_map(|each| self.words(each).forms.clone())
            .collect()
    }

    /// Whether all that a unit says is an entry of a list.
    pub fn is_entry(&self, unit: usize, name: &str) -> bool {
        list(name).has(&lexicon::words(&self.unit(unit).text).join(" "))
    }

    /// The units of a unit's paragraph, with the items under them.
    pub fn paragraph(&self, unit: usize) -> Range<usize> {
        let (document, number) = (self.text.document, self.unit(unit).paragraph);
        let is_other = |other: &usize| self.unit(*other).paragraph != number;
        let start = (0..unit).rfind(is_other).map_or(0, |other| other + 1);
        let end = (unit..document.units.len()).find(is_other);
        start..document.below(end.unwrap_or(document.units.len()) - 1).end
    }

    /// That a unit may limit others, which holds their permits.
    pub fn may_limit(&self, unit: usize, target: Target) -> Surrounding {
        let sentence = self.unit(unit).text.trim_end_matches(['.', ':']);
        Surrounding {
            bearing: Bearing::Limits(Condition::named(sentence)),
            target,
            sure: false,
        }
    }

    /// The same, if some of these units permit anything.
    pub fn holds(&self, unit: usize, others: impl Iterator<Item = usize>) -> Option<Surrounding> {
        let permitting: Vec<usize> = others.filter(|&other| self.permits(other)).collect();
        (!permitting.is_empty()).then(|| self.may_limit(unit, Target::Units(permitting)))
    }
}
