//! The units and rules that a citation points to.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Source;
use super::attach::Place;
use super::drafts::Draft;
use crate::document::section_parts;
use crate::extract::{Citation, cited_sections};
use crate::lexicon::{self, list};
use crate::policy::Effect;

/// The indices of the drafts of some units of a document. Drafts are in the order of their units.
pub fn in_units(drafts: &[Draft], document: usize, units: Range<usize>) -> Range<usize> {
    let first_from = |unit: usize| {
        drafts.partition_point(|draft| (draft.document, draft.unit) < (document, unit))
    };
    first_from(units.start)..first_from(units.end)
}

/// The one other document whose title stands whole in these words, as in "Amendment 1 to the Travel Policy".
pub fn document_in_title(sources: &[Source], own: usize, words: &str) -> Option<usize> {
    let words = lexicon::words(words);
    let is_named = |other: &usize| {
        let title = sources[*other]
            .document
            .units
            .first()
            .map(|unit| lexicon::words(&unit.text))
            .unwrap_or_default();
        *other != own && !title.is_empty() && words.windows(title.len()).any(|run| run == title)
    };
    let [named] = (0..sources.len()).filter(is_named).collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(named)
}

/// What stands under the one heading, other than the title, that these words have whole.
pub fn section_in_words(source: &Source, words: &str) -> Option<Range<usize>> {
    let (units, words) = (&source.document.units, lexicon::words(words));
    let title = lexicon::words(&units.first()?.text);
    let is_named = |unit: &usize| {
        let name = lexicon::words(&units[*unit].text);
        let has = |words: &[String]| words.windows(name.len()).any(|run| run == name);
        units[*unit].is_heading() && !name.is_empty() && has(&words) && !has(&title)
    };
    let [heading] = (1..units.len()).filter(is_named).collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(source.document.below(heading))
}

fn title_words(source: &Source) -> BTreeSet<String> {
    let titles = source
        .document
        .units
        .iter()
        .take(6)
        .enumerate()
        .filter(|(at, unit)| {
            *at == 0
                || unit.is_heading() && unit.section.is_none()
                || unit
                    .parent
                    .is_some_and(|parent| source.document.units[parent].text.ends_with(':'))
        });
    let name = source
        .name
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .replace(['-', '_', '.'], " ");
    titles
        .flat_map(|(_, unit)| lexicon::words(&unit.text))
        .chain(lexicon::words(&name))
        .map(|word| lexicon::singular(&word))
        .collect()
}

/// The one document, other than `own`, whose title best fits the words.
fn document_named(sources: &[Source], own: usize, words: &str) -> Option<usize> {
    let is_content =
        |word: &String| !list("function-words").has(word) && !list("citing-words").has(word);
    let wanted: Vec<String> = lexicon::words(words)
        .into_iter()
        .filter(is_content)
        .map(|word| lexicon::singular(&word))
        .collect();
    let fit = |document: usize| {
        let title = title_words(&sources[document]);
        wanted.iter().filter(|word| title.contains(*word)).count()
    };
    let best = (0..sources.len())
        .filter(|&document| document != own)
        .max_by_key(|&document| fit(document))?;
    let rivals = (0..sources.len())
        .filter(|&document| document != own && fit(document) == fit(best))
        .count();
    (rivals == 1 && fit(best) * 3 >= wanted.len().max(1) * 2).then_some(best)
}

/// The units of a document that lie in the numbered section.
pub fn section(source: &Source, parts: &[String], from: Option<usize>) -> Vec<usize> {
    let numbers: Vec<Vec<String>> = source
        .document
        .units
        .iter()
        .map(|unit| {
            unit.section
                .as_deref()
                .map(section_parts)
                .unwrap_or_default()
        })
        .collect();
    let under = |prefix: &[String]| {
        (0..numbers.len())
            .filter(|&unit| numbers[unit].starts_with(&[prefix, parts].concat()))
            .collect::<Vec<_>>()
    };
    // "Paragraph (b)" is the nearest one, and an enclosure's paragraphs are numbered within it.
    let own = from
        .map(|unit| numbers[unit].as_slice())
        .unwrap_or_default();
    // In Article 4(2), "paragraph (1)" and "paragraph 1" are Article 4(1), and not Article 1.
    let is_fellow = |(first, unit): (&String, usize)| {
        let text = source.document.units[unit].text.to_lowercase();
        let is_bracketed = source.document.units[unit]
            .section
            .as_ref()
            .is_some_and(|section| section.ends_with(')'));
        text.contains(&format!(" ({first})"))
            || is_bracketed
                && ["paragraph", "paragraphs"]
                    .iter()
                    .any(|word| text.contains(&format!("{word} {first}")))
    };
    let is_relative = parts
        .first()
        .is_some_and(|first| first.parse::<usize>().is_err())
        || parts.first().zip(from).is_some_and(is_fellow)
        || from
            .and_then(|unit| source.document.units[unit].section.as_ref())
            .is_some_and(|section| section.contains(", "));
    let prefixes = (1..=own.len()).rev().filter(|_| is_relative).chain([0]);
    prefixes
        .map(|length| under(&own[..length]))
        .find(|units| !units.is_empty())
        .unwrap_or_else(|| labelled(source, parts))
}

/// The units under a heading, or after a label in its paragraph, that opens with a section's name: "Order 3: Boats".
fn labelled(source: &Source, parts: &[String]) -> Vec<usize> {
    let document = &source.document;
    let has_name = |unit: &usize| {
        let opening = Vec::from_iter(document.units[*unit].text.split(' ').take(2)).join(" ");
        let is_label = document.units[*unit].is_heading() || opening.ends_with(['.', ':']);
        is_label && cited_sections(&opening) == [Citation::Section(parts.into(), String::new())]
    };
    let extent = |label: usize| {
        let is_beside =
            |unit: &usize| document.units[*unit].paragraph == document.units[label].paragraph;
        let beside = (label..document.units.len()).take_while(is_beside);
        label
            ..beside
                .map(|unit| document.below(unit).end)
                .max()
                .unwrap_or(label)
    };
    let labels = (0..document.units.len()).filter(has_name);
    labels.flat_map(extent).collect()
}

/// The indices of the drafts that a citation, made at a place, points to.
pub fn cited(
    sources: &[Source],
    drafts: &[Draft],
    (document, unit): Place,
    citation: &Citation,
) -> Vec<usize> {
    let source = &sources[document];
    let whole = |document: usize| in_units(drafts, document, 0..sources[document].ids.len());
    let of_units = |document: usize, units: Vec<usize>| {
        units
            .into_iter()
            .flat_map(|unit| in_units(drafts, document, unit..unit + 1))
            .collect()
    };
    match citation {
        Citation::Everything => (0..drafts.len()).collect(),
        Citation::ThisDocument => whole(document).collect(),
        Citation::Document(words) => {
            let named = document_in_title(sources, document, words)
                .or_else(|| document_named(sources, document, words));
            named.into_iter().flat_map(whole).collect()
        }
        Citation::Section(parts, words) => {
            let (own_title, cited_words) = (title_words(source), lexicon::words(words));
            let is_elsewhere = list("document-words").occurs_in(&cited_words)
                && !cited_words
                    .iter()
                    .all(|word| own_title.contains(word) || word == "the");
            let named = document_in_title(sources, document, words)
                .or_else(|| document_named(sources, document, words));
            match named {
                Some(named) => of_units(named, section(&sources[named], parts, None)),
                None if is_elsewhere => Vec::new(),
                None => of_units(document, section(source, parts, Some(unit))),
            }
        }
        Citation::OwnSentence => of_units(document, vec![unit]),
        Citation::ThisSection => {
            let heading = source.document.headings(unit).next();
            let is_inside = |&index: &usize| {
                heading.is_none_or(|heading| {
                    source
                        .document
                        .headings(drafts[index].unit)
                        .any(|above| above == heading)
                })
            };
            whole(document).filter(is_inside).collect()
        }
        Citation::Previous => prohibitions_before(source, drafts, (document, unit)),
    }
}

/// Those in the rest of the unit's own paragraph, or else in the paragraph or list before it.
fn prohibitions_before(source: &Source, drafts: &[Draft], (document, unit): Place) -> Vec<usize> {
    let units = &source.document.units;
    let beside = |anchor: usize| {
        let list = source.lead_ins(anchor).last().filter(|_| anchor != unit);
        let is_beside = |other: usize| {
            units[other].paragraph == units[anchor].paragraph
                || list.is_some() && source.lead_ins(other).last() == list
        };
        let earlier = in_units(drafts, document, 0..unit + 1);
        earlier
            .filter(|&index| {
                drafts[index].rule.effect == Effect::Deny && is_beside(drafts[index].unit)
            })
            .collect::<Vec<_>>()
    };
    let same = beside(unit);
    let last = (0..unit).rfind(|&before| {
        units[before].paragraph != units[unit].paragraph && !units[before].is_heading()
    });
    if same.is_empty() {
        last.map(beside).unwrap_or_default()
    } else {
        same
    }
}
