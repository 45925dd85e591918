//! The passages of a document that can be evidence, each made to stand on its own.

use std::collections::HashMap;

use super::Regulation;
use super::acronyms::Acronyms;
use super::parties::Parties;
use super::standing::{self, NotBinding};
use crate::document::{Unit, UnitKind};
use crate::extract::periods;
use crate::lexicon;
use crate::policy::{Rule, Sentence};
use crate::resolve::Analysed;

/// A lead-in that is longer keeps this many words from each end, since an item is about its own words.
const LEAD_IN_ENDS: usize = 30;

pub struct Passage<'a> {
    pub unit: usize,
    pub sentence: &'a Sentence,
    pub rules: Vec<&'a Rule>,
    /// With its lead-ins, its antecedent, and the regulation's words for its parties and acronyms.
    pub premise: String,
    pub not_binding: Option<NotBinding>,
    /// Whether it gives a period, or the next sentence of its paragraph does.
    pub has_figure: bool,
}

fn shortened(lead_in: &str) -> String {
    let words: Vec<&str> = lead_in.split(' ').collect();
    let (first, rest) = words.split_at(words.len().min(LEAD_IN_ENDS));
    [first, &rest[rest.len().saturating_sub(LEAD_IN_ENDS)..]]
        .concat()
        .join(" ")
}

/// "It is further agreed:" adds nothing to the clauses under it.
fn leads_in(unit: &Unit) -> bool {
    let is_formula = lexicon::words(&unit.text)
        .last()
        .is_some_and(|word| word == "agreed");
    unit.is_lead_in() && !is_formula || unit.kind == UnitKind::TableHeader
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
    let acronyms = Acronyms::new(regulation);
    let texts = document
        .units
        .iter()
        .map(|unit| acronyms.spell_out(&unit.text));
    let text = Vec::from_iter(texts).join("\n");
    let parties = Parties::new(regulation, &text, &own);
    let places = standing::by_place(analysed);
    let passage = |index: usize| {
        let unit = &document.units[index];
        let first = own.partition_point(|rule| units[rule.sentence.as_str()] < index);
        let rules: Vec<&Rule> = own[first..]
            .iter()
            .take_while(|rule| rule.sentence == sentences[index].id)
            .copied()
            .collect();

        let mut before: Vec<usize> = document
            .ancestors(index)
            .filter(|&above| leads_in(&document.units[above]))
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
        let next = document.units.get(index + 1);
        let next = next.filter(|next| next.paragraph == unit.paragraph);
        let intention = standing::is_intention(&words).then_some(NotBinding::Intention);
        is_passage.then(|| Passage {
            unit: index,
            not_binding: places[index].clone().or(intention),
            has_figure: !periods(&words).is_empty()
                || next.is_some_and(|next| !periods(&next.text).is_empty()),
            sentence: &sentences[index],
            rules,
            premise: parties.rename(&acronyms.spell_out(&words)),
        })
    };
    (
        (0..document.units.len()).filter_map(passage).collect(),
        parties,
    )
}

#[cfg(test)]
pub(super) mod tests {
    use crate::classify::Classification;
    use crate::document::Document;
    use crate::frames::notation;
    use crate::resolve::Analysed;

    /// A Markdown document with written frames, each after the number of its unit.
    pub fn analysed(text: &str, written: &[(usize, &str)]) -> Analysed {
        let document = Document::of("a.md", text);
        let mut frames = vec![Vec::new(); document.units.len()];
        for &(unit, frame) in written {
            frames[unit].push(notation::parse(&document, unit, frame).unwrap());
        }
        let classes = vec![Classification::NO_STATEMENT; frames.len()];
        Analysed::new(document, frames, classes)
    }
}
