//! From frames and tables to statements, which may have holes, and to definitions.

mod account;
mod alternatives;
mod amendments;
mod belief;
mod citation;
mod clauses;
mod continuations;
mod controls;
mod days;
mod definitions;
mod doubt;
mod examples;
mod exclusive;
mod gates;
mod givens;
mod lower;
mod nets;
mod objects;
mod phrase;
mod precedence;
mod purpose_spans;
mod purposes;
mod qualifiers;
mod reach;
mod shared_limits;
mod siblings;
mod signs;
mod spans;
mod statement;
mod subjects;
mod surroundings;
mod tables;
mod terms;
mod text;
mod typed;
mod unplaced;
mod words;

pub use citation::sections as cited_sections;
pub use doubt::Doubt;
pub use givens::without_givens;
pub use nets::{forbidding_clauses, forbids, withholds};
pub use phrase::from_words;
pub use qualifiers::from_text as condition_from_text;
pub use signs::only_informs;
pub use statement::{
    Bearing, Citation, Definition, Extracted, Force, Phrase, Precedence, Qualifier, Reference,
    Statement, Surrounding, Target,
};
pub use typed::{Period, PeriodKind, periods};

use rayon::prelude::*;

use crate::document::{Document, UnitKind};
use crate::frames::{self, Frame, Key};
use crate::lexicon::list;
use belief::Belief;
use text::Text;
use words::Words;

/// A heading or a line of code that is no longer than this is a label, and no sentence.
const LONGEST_LABEL: usize = 6;

/// What each unit says. `frames` has those of each unit.
pub fn extract(document: &Document, frames: &[Vec<Frame>]) -> Vec<Extracted> {
    let words: Vec<Words> = document
        .units
        .iter()
        .map(|unit| Words::of(&unit.text))
        .collect();
    let mut believed: Vec<Vec<Frame>> = (0..frames.len())
        .map(|unit| belief::believed(document, unit, &words[unit], &frames[unit]))
        .collect();
    alternatives::spread(document, &words, &mut believed);
    siblings::complete(document, &words, &mut believed);
    let text = Text {
        document,
        words: &words,
        frames: &believed,
    };
    let units = (0..frames.len()).into_par_iter();
    let mut found: Vec<Extracted> = units
        .map(|unit| of_unit(&text, unit, &frames[unit]))
        .collect();
    let mut placed = tables::read_into(document, &mut found);
    for (unit, controls) in controls::read(document) {
        found[unit].surroundings = controls;
        placed.push(unit);
    }
    for ((own, words), unit) in found.iter_mut().zip(&words).zip(&document.units) {
        let limit = terms::narrowed_role(words, &unit.text, own);
        own.surroundings.extend(limit);
        let label = unit.parent.map(|parent| &text.words[parent]);
        own.ends = amendments::ended(words, label, own);
    }
    unplaced::read_into(&text, frames, &placed, &mut found);
    found
}

fn of_unit(text: &Text, index: usize, all_frames: &[Frame]) -> Extracted {
    let (unit, words) = (&text.document.units[index], &text.words[index]);
    let mut found = Extracted {
        definitions: definitions::aliases(&unit.text),
        ..Extracted::default()
    };
    match &unit.kind {
        UnitKind::TableHeader | UnitKind::Row(_) => {}
        UnitKind::Literal => {
            found.loses_prohibition = words.len() > LONGEST_LABEL && forbids(&unit.text)
        }
        UnitKind::Sentence | UnitKind::Item if tables::is_legend(text.document, index) => {}
        UnitKind::Heading | UnitKind::Sentence | UnitKind::Item => {
            of_prose(text, index, all_frames, &mut found)
        }
    }
    found
}

fn of_prose(text: &Text, index: usize, all_frames: &[Frame], found: &mut Extracted) {
    let (document, unit, words) = (
        text.document,
        &text.document.units[index],
        &text.words[index],
    );
    let has_modal = list("modals").occurs_in(&words.forms);
    let is_negative =
        list("negations").occurs_in(&words.forms) || forbids(&unit.text) || words.at(0) == "no";
    let is_label = unit.is_heading() && words.len() <= LONGEST_LABEL || unit.text.ends_with('?');
    // A heading names a topic, unless it has a word of force or completes a lead-in.
    let is_topic = is_label
        && !has_modal
        && !is_negative
        && unit
            .parent
            .is_none_or(|parent| document.units[parent].is_heading());
    let glossary = glossary_entry(document, index);
    for frame in &text.frames[index] {
        let is_replaced = frame.force == frames::Force::Means && glossary.is_some();
        if !(is_replaced || is_topic && frame.force.has_action()) {
            lower_into(found, text, index, frame);
        }
    }
    found.definitions.extend(glossary.into_iter().flatten());
    let continued = continuations::read(text, index).into_iter();
    let is_new = |link: &Definition| {
        let Definition::Beneath {
            narrower: member, ..
        } = link
        else {
            return true;
        };
        !found.definitions.iter().any(
            |known| matches!(known, Definition::Beneath { narrower, .. } if narrower == member),
        )
    };
    let continued: Vec<Definition> = continued.filter(is_new).collect();
    found.definitions.extend(continued);
    found.precedence = precedence::read(&unit.text);
    amendments::settle(text, index, found);

    let is_doubtful = |force: frames::Force| {
        all_frames
            .iter()
            .any(|frame| frame.force == force && belief::in_frame(frame) == Belief::Doubtful)
    };
    let is_exclusive = found.statements.iter().any(Statement::is_exclusive);
    let is_forbidding = is_exclusive
        || found
            .statements
            .iter()
            .any(|statement| statement.force == Force::Deny);
    if !is_label && found.precedence.is_empty() {
        found.loses_prohibition |=
            nets::loses_prohibition(words, index, &text.frames[index], is_exclusive);
        found.loses_prohibition |= nets::loses_gate(words, &text.frames[index]);
        found.loses_prohibition |= !is_forbidding
            && is_doubtful(frames::Force::Deny)
            && (is_negative && has_modal || list("approval-nouns").occurs_in(&words.forms))
            && !list("releases").occurs_in(&words.forms);
    }
    found.has_cue = has_modal && !is_label
        || is_doubtful(frames::Force::Oblige)
        || is_doubtful(frames::Force::Deny);
}

/// In a glossary, the sentence after a run-in term says what it means, with no verb to say so.
fn glossary_entry(document: &Document, index: usize) -> Option<Vec<Definition>> {
    let (unit, term) = (
        &document.units[index],
        &document.units[index.checked_sub(1)?],
    );
    let is_run_in =
        term.paragraph == unit.paragraph && unit.parent == Some(index - 1) && term.is_heading();
    let is_opening = index
        .checked_sub(2)
        .is_none_or(|before| document.units[before].paragraph != unit.paragraph);
    let is_short =
        term.paragraph == unit.paragraph && is_opening && term.text.split(' ').count() <= 4;
    let words = crate::lexicon::words(&unit.text);
    let has_verb = words.iter().take(4).any(|word| {
        list("finite-verbs").has(word)
            || list("defining-words").has(word)
            || list("modals").has(word)
    });
    let is_entry =
        (is_run_in || is_short) && !has_verb && document.is_under(index, list("glossary-headings"));
    is_entry.then(|| definitions::meaning(term.text.trim_end_matches(['.', ':']), &unit.text))
}

fn lower_into(found: &mut Extracted, text: &Text, unit: usize, frame: &Frame) {
    match frame.force {
        frames::Force::Means | frames::Force::Same => found
            .definitions
            .extend(terms::definitions(text, unit, frame)),
        frames::Force::Addresses => {
            let named = frame
                .all(Key::Subject)
                .filter(|name| !text.is_described(name));
            found.audience.extend(text.phrases(unit, named));
        }
        force if force.surrounds() => found
            .surroundings
            .extend(surroundings::surrounding(text, unit, frame)),
        force => {
            let (statements, links) = lower::statements(text, unit, frame);
            found.definitions.extend(links);
            found.loses_prohibition |= statements.is_empty()
                && matches!(force, frames::Force::Deny | frames::Force::Separates);
            found.statements.extend(statements);
        }
    }
}
