//! Whom a document speaks to, where it does not define "you".

use std::collections::{BTreeMap, BTreeSet};

use super::party::{HABITUAL, PERVASIVE, Party};
use crate::document::Unit;
use crate::extract::{Force, Phrase, Reference, from_words};
use crate::lexicon::{self, list};
use crate::resolve::Analysed;

pub fn scope(analysed: &Analysed) -> Option<Party> {
    let first = analysed
        .extracted
        .iter()
        .position(|found| !found.audience.is_empty())?;
    let in_same_list = |unit: &usize| {
        analysed.document.units[*unit].parent == analysed.document.units[first].parent
    };
    let units = (first..analysed.extracted.len()).take_while(in_same_list);
    let named = units.flat_map(|unit| &analysed.extracted[unit].audience);
    let phrases: Vec<Phrase> = named
        .filter(|phrase| {
            phrase.is_actor && matches!(phrase.reference, Reference::Name | Reference::Definite)
        })
        .cloned()
        .collect();
    (!phrases.is_empty()).then_some(Party {
        phrases,
        evidence: Some(first),
    })
}

/// What documents call their readers where they do not say "you": the general words on which they lay most rules.
pub fn usual_readers(documents: &[&Analysed]) -> Option<Party> {
    let statements = documents
        .iter()
        .flat_map(|analysed| &analysed.extracted)
        .flat_map(|found| &found.statements);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for statement in statements.filter(|statement| statement.force != Force::Describe) {
        let subjects = statement
            .subjects
            .iter()
            .filter(|subject| subject.head() != "member" || subject.words == "member");
        let groups: BTreeSet<&str> = subjects
            .filter_map(|subject| list("readers").value(subject.head()))
            .collect();
        groups
            .into_iter()
            .for_each(|group| *counts.entry(group).or_default() += 1);
    }
    // Whoever is told the rules for users is, at work, an employee too.
    let most = counts
        .values()
        .copied()
        .max()
        .filter(|most| *most >= HABITUAL)?;
    let groups = counts.into_iter().filter(|(group, count)| {
        *count >= HABITUAL && (count * 3 >= most || group.starts_with("employee"))
    });
    Some(Party {
        phrases: groups.flat_map(|(group, _)| readers_in(group)).collect(),
        evidence: None,
    })
}

/// Documents that keep naming staff, more than users and customers, speak to them.
pub fn staff_of_handbook(documents: &[&Analysed]) -> Option<Party> {
    let units = documents
        .iter()
        .flat_map(|analysed| &analysed.document.units);
    let words = units.flat_map(|unit| lexicon::words(&unit.text));
    let groups = words.filter_map(|word| list("readers").value(&lexicon::singular(&word)));
    let groups = Vec::from_iter(groups);
    let mentions = |group: &str| groups.iter().filter(|own| own.starts_with(group)).count();
    let staff = mentions("employee");
    (staff >= PERVASIVE && staff > mentions("user") + mentions("customer")).then_some(Party {
        phrases: readers_in(list("readers").value("employee")?).collect(),
        evidence: None,
    })
}

pub fn users_of_terms(analysed: &Analysed) -> Option<Party> {
    title_of_terms(analysed).map(|title| Party {
        phrases: readers_in("user customer").collect(),
        evidence: Some(title),
    })
}

/// The first unit or the first heading, if it names terms of use or a privacy notice. A web page's menu may stand before it.
pub fn title_of_terms(analysed: &Analysed) -> Option<usize> {
    let units = &analysed.document.units;
    let candidates = [0]
        .into_iter()
        .chain(units.iter().position(Unit::is_heading));
    candidates
        .filter(|&unit| unit < units.len())
        .find(|&unit| list("titles-of-terms").occurs_in(&lexicon::words(&units[unit].text)))
}

fn readers_in(group: &str) -> impl Iterator<Item = Phrase> {
    group
        .split(' ')
        .map(|name| from_words(&name.replace('_', " ")))
}
