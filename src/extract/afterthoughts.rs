//! A check that needs no model: a sentence about the permit before it, which no frame places, holds that permit.

use super::statement::{Bearing, Surrounding, Target};
use super::text::Text;
use super::words::Words;
use crate::frames::Force;
use crate::lexicon::{self, list};
use crate::policy::Condition;

pub fn read(text: &Text, unit: usize) -> Option<Surrounding> {
    let (own, words) = (&text.document.units[unit], &text.words[unit]);
    let has = |force: Force| text.frames[unit].iter().any(|frame| frame.force == force);
    // "To use these rights, write to us" takes nothing away.
    let is_explained =
        has(Force::Permit) || has(Force::Oblige) && !list("approval-nouns").occurs_in(&words.forms);
    let holds = !own.is_heading()
        && !is_explained
        && (is_repeal(words) || names_permit(words) || recalls_limits(words));
    holds.then(|| Surrounding {
        bearing: Bearing::Limits(Condition::named(own.text.trim_end_matches('.'))),
        target: Target::Previous,
        sure: false,
    })
}

/// "Rescinded in June."
fn is_repeal(words: &Words) -> bool {
    let first = words.at(0);
    let is_void = list("repeal-tags").has(first) || list("status-words").has(first);
    is_void
        && lexicon::base_verb(first).is_some_and(|verb| verb != first)
        && (words.is_pause(1) || list("prepositions").has(words.at(1)) || words.at(1) == "until")
}

/// "This entitlement", "both actions"
fn names_permit(words: &Words) -> bool {
    (1..words.len()).any(|at| {
        ["this", "these", "both", "that", "those"].contains(&words.before(at))
            && list("permit-nouns").has(&lexicon::singular(words.at(at)))
    })
}

/// "The same restriction applies", "the conditions above apply"
fn recalls_limits(words: &Words) -> bool {
    let recalls = |at: usize| {
        list("limit-labels").has(words.at(at))
            && (words.before(at) == "same" || ["above", "below"].contains(&words.at(at + 1)))
    };
    (0..words.len()).any(recalls)
        && words
            .forms
            .iter()
            .any(|word| word == "apply" || word == "applies")
}
