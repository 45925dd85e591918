//! The passages of a document that can be evidence, each made to stand on its own.

use std::collections::HashMap;

use super::Regulation;
use super::parties::Parties;
use crate::document::UnitKind;
use crate::policy::{Rule, Sentence};
use crate::resolve::Analysed;

/// A lead-in that is longer keeps this many words from each end, since an item is about its own words.
const LEAD_IN_ENDS: usize = 30;

pub struct Passage<'a> {
    pub sentence: &'a Sentence,
    pub rules: Vec<&'a Rule>,
    /// With its lead-ins, its antecedent and the regulation's names for the parties.
    pub premise: String,
}

fn shortened(lead_in: &str) -> String {
    let words: Vec<&str> = lead_in.split(' ').collect();
    let (first, rest) = words.split_at(words.len().min(LEAD_IN_ENDS));
    [first, &rest[rest.len().saturating_sub(LEAD_IN_ENDS)..]]
        .concat()
        .join(" ")
}

/// `sentences` are those of the document's units.
pub fn passages<'a>(
    analysed: &Analysed,
    sentences: &'a [Sentence],
    rules: &'a [Rule],
    regulation: &Regulation,
) -> (Vec<Passage<'a>>, Parties) {
    let (document, units): (_, HashMap<&str, usize>) = (
        &analysed.document,
        sentences
            .iter()
            .map(|each| each.id.as_str())
            .zip(0..)
            .collect(),
    );
    let own: Vec<&Rule> = rules
        .iter()
        .filter(|rule| units.contains_key(rule.sentence.as_str()))
        .collect();
    let text = document
        .units
        .iter()
        .map(|unit| unit.text.as_str())
        .collect::<Vec<_>>()
        .join("\n");
    let parties = Parties::new(regulation, &text, &own);
    let passage = |index: usize| {
        let unit = &document.units[index];
        let first = own.partition_point(|rule| units[rule.sentence.as_str()] < index);
        let rules: Vec<&Rule> = own[first..]
            .iter()
            .take_while(|rule| rule.sentence == sentences[index].id)
            .copied()
            .collect();

        let is_lead_in = |&above: &usize| {
            let above = &document.units[above];
            above.is_lead_in() || above.kind == UnitKind::TableHeader
        };
        let mut before: Vec<usize> = document
            .ancestors(index)
            .filter(is_lead_in)
            .take(3)
            .collect();
        // "It shall delete them" says nothing without the sentence before.
        let before_it = index
            .checked_sub(1)
            .filter(|&before| !document.units[before].is_heading());
        let rests_on = |before: &usize| {
            sentences[index]
                .context()
                .any(|id| *id == sentences[*before].id)
        };
        before.extend(before_it.filter(rests_on).filter(|_| before.is_empty()));
        let words = before
            .iter()
            .rev()
            .map(|&above| shortened(&document.units[above].text) + " ")
            .collect::<String>()
            + &unit.text;
        let is_passage = unit.kind != UnitKind::TableHeader
            && words.split(' ').count() >= if unit.is_heading() { 12 } else { 3 };
        is_passage.then(|| Passage {
            sentence: &sentences[index],
            rules,
            premise: parties.rename(&words),
        })
    };
    (
        (0..document.units.len()).filter_map(passage).collect(),
        parties,
    )
}
