//! Definitions that leave a role's word to only some of those whom it names.

use std::collections::BTreeSet;

use super::page::Page;
use crate::document::UnitKind;
use crate::extract::signs::has;
use crate::extract::statement::{Force, Surrounding, Target};
use crate::lexicon::{self, list};

/// The roles that the document permits anything.
pub fn permitted<'a>(page: &Page<'a>) -> BTreeSet<&'a str> {
    let statements = page.found.iter().flat_map(|found| &found.statements);
    let permits = statements.filter(|statement| statement.force == Force::Permit);
    let subjects = permits.flat_map(|permit| &permit.subjects);
    let roles = subjects.filter(|subject| subject.is_actor);
    roles.map(|role| role.words.as_str()).collect()
}

pub fn read(page: &Page, unit: usize, roles: &BTreeSet<&str>) -> Option<Surrounding> {
    let words = definition(page, unit)?;
    let stems: Vec<String> = words.iter().map(|word| lexicon::singular(word)).collect();
    let role = roles.iter().find(|role| {
        let name: Vec<&str> = role.split(' ').collect();
        let mut starts =
            (0..stems.len()).filter(|&at| stems[at..].iter().take(name.len()).eq(&name));
        starts.next().is_some_and(|start| {
            let (before, after) = (&words[..start], &words[start + name.len()..]);
            // "Partners" are "Gold-tier partners".
            let is_modified = starts.any(|again| is_modifier(&words[again - 1]))
                && !has(after, &["widening-phrases"])
                && !after.iter().any(|word| word == "and" || word == "or");
            is_defined(before, after) && (is_modified || narrows(after))
        })
    })?;
    Some(page.may_limit(unit, Target::Role((*role).into())))
}

/// The words of a unit that may define something, after those of its term if that stands above it.
fn definition(page: &Page, unit: usize) -> Option<Vec<String>> {
    let (own, words) = (page.unit(unit), page.words(unit));
    if own.is_heading() || page.permits(unit) {
        return None;
    }
    let defines = |each: usize| has(&page.words(each).forms, &["defining-phrases"]);
    let heading = own
        .parent
        .filter(|&above| above + 1 == unit && defines(above));
    let is_quoted = words.at(0) == "\"" && has(&words.forms, &["finite-verbs"]);
    let is_entry = (page.label(unit).is_some() || matches!(own.kind, UnitKind::Row(_)))
        && page.text.document.is_under(unit, list("glossary-headings"));
    (defines(unit) || heading.is_some() || is_quoted || is_entry)
        .then(|| page.labelled(page.label(unit).or(heading), unit))
}

/// Whether the words on either side of a name show that it is the one being defined.
fn is_defined(before: &[String], after: &[String]) -> bool {
    let last = before.last().map_or("", String::as_str);
    let next = after.first().map_or("", String::as_str);
    let is_whole =
        last.is_empty() || ["\"", "a", "an", "to", ",", "by", "term", "word"].contains(&last);
    let is_marked = last == "\"" && next == "\"" && before.len() <= 8
        || last.is_empty() && [":", "|", "-", "–", "—"].contains(&next);
    let is_introduced = has(
        &before[before.len().saturating_sub(4)..],
        &["defining-phrases"],
    ) && !has(before, &["defining-verbs"]);
    is_whole && (is_marked || is_introduced || list("defining-phrases").prefix_of(after).is_some())
}

fn is_modifier(word: &str) -> bool {
    let names = [
        "function-words",
        "determiners",
        "possessives",
        "defining-verbs",
        "harmless-defining",
    ];
    word.starts_with(char::is_alphanumeric) && names.iter().all(|name| !list(name).has(word))
}

fn narrows(meaning: &[String]) -> bool {
    has(meaning, &["qualifying-standing"]) && !has(meaning, &["widening-phrases"])
}
