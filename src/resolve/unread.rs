//! An unread prohibition holds the permits in its section that share a term with it.

use std::collections::HashSet;

use super::Source;
use super::citations::in_units;
use super::drafts::Draft;
use crate::document::{Document, section_parts};
use crate::extract::{Doubt, Reference, forbidding_clauses, from_words};
use crate::lexicon::{self, list};
use crate::policy::{Effect, Outcome, Scope, Sentence};

pub fn hold_permits(sources: &[Source], sentences: &[Sentence], drafts: &mut [Draft]) {
    let places = sources
        .iter()
        .enumerate()
        .flat_map(|(document, source)| (0..source.ids.len()).map(move |unit| (document, unit)));
    for ((document, unit), sentence) in places
        .zip(sentences)
        .filter(|(_, sentence)| sentence.outcome == Outcome::UnreadProhibition)
    {
        let (source, units) = (&sources[document], &sources[document].document.units);
        let lead_ins = source
            .lead_ins(unit)
            .map(|above| units[above].text.as_str());
        let clauses = lead_ins.chain([forbidding_clauses(&units[unit].text)]);
        let words: Vec<String> = clauses.flat_map(lexicon::words).collect();
        let stems = stems(&words);
        let refers_back = words.iter().skip(1).any(|word| word == "so")
            || list("pronouns").occurs_in(&words)
            || list("demonstratives").occurs_in(&words);
        let is_named = |scope: &Scope| {
            let term = scope.words.as_deref().map(from_words);
            term.is_some_and(|term| {
                term.reference == Reference::Name && stems.contains(term.head())
            })
        };
        let speaks_of =
            |pronouns: &[&str]| words.iter().any(|word| pronouns.contains(&word.as_str()));
        let author = source.cast.author_name().unwrap_or("we");
        let binds_readers_alone = has_reader_as_subject(&words)
            && !speaks_of(&["we", "us", author.split(' ').next().unwrap_or_default()]);
        let own = in_units(drafts, document, 0..units.len());
        for draft in drafts[own].iter_mut().filter(|draft| {
            draft.rule.effect == Effect::Permit && !source.verdicts.contains_key(&draft.unit)
        }) {
            if binds_readers_alone
                && draft.rule.subject.words.as_deref() == Some(author)
                && draft.unit != unit
            {
                continue;
            }
            let shares = draft.rule.scopes().iter().any(|(_, scope)| is_named(scope));
            let is_before = refers_back && units[draft.unit].paragraph == units[unit].paragraph;
            // Parties are named all through an agreement, and what is done to which thing is not.
            let is_near = is_in_clause(&source.document, unit, draft.unit)
                || is_named(&draft.rule.action)
                || is_named(&draft.rule.resource);
            if is_in_section(&source.document, unit, draft.unit)
                && (shares && is_near || is_before || draft.unit == unit)
            {
                let words = sentence.text.clone();
                draft.doubts.insert(Doubt::NearUnread(words));
            }
        }
    }
}

/// Whether "you" is the subject of the first modal and that is negated, so that the author is not the one forbidden.
fn has_reader_as_subject(words: &[String]) -> bool {
    let Some(modal) = words.iter().position(|word| list("modals").has(word)) else {
        return false;
    };
    let is_subject =
        |at: usize| words[at] == "you" && (at == 0 || !list("prepositions").has(&words[at - 1]));
    let before = &words[..modal];
    (0..modal).any(is_subject)
        && words
            .get(modal + 1)
            .is_some_and(|next| list("negations").has(next))
        && !list("limit-openers").occurs_in(before)
        && !before.contains(&"that".into())
}

fn stems(words: &[String]) -> HashSet<String> {
    let forms = |word: &String| {
        let verb = lexicon::base_verb(word).or_else(|| lexicon::act_of(word));
        [Some(lexicon::singular(word)), verb]
    };
    words.iter().flat_map(forms).flatten().collect()
}

fn is_in_section(document: &Document, unread: usize, other: usize) -> bool {
    let heading = document.headings(unread).next();
    heading.is_none_or(|heading| document.headings(other).any(|above| above == heading))
}

/// Within a section, whether two units are not parted by clause numbers.
fn is_in_clause(document: &Document, unread: usize, other: usize) -> bool {
    let number = |unit: usize| {
        let section = document.units[unit].section.as_deref()?;
        section_parts(section).into_iter().next()
    };
    let numbers = number(unread).zip(number(other));
    numbers.is_none_or(|(one, other)| one == other)
}
