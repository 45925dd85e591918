//! Exceptions that the text states, as explicit edges between rules.

use std::collections::{BTreeSet, HashSet};

use super::Source;
use super::attach::Finder;
use super::drafts::Draft;
use super::{corrections, neighbours};
use crate::document::section_parts;
use crate::extract::{Citation, Precedence, cited_sections};
use crate::lexicon::{self, list};
use crate::policy::{Condition, Directive, Effect, Inference, Kind, Origin, Rule, Vocabulary};

/// The document and the unit that a citation is made from.
#[derive(Clone, Copy)]
struct Place(usize, usize);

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
        let text = source.parsed[unit].passage.text.to_lowercase();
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
        .unwrap_or_default()
}

/// The indices of the drafts that a citation points to.
fn cited(
    sources: &[Source],
    drafts: &[Draft],
    Place(document, unit): Place,
    citation: &Citation,
) -> Vec<usize> {
    let of_document = |document: usize| {
        drafts.partition_point(|draft| draft.document < document)
            ..drafts.partition_point(|draft| draft.document <= document)
    };
    let in_units = |document: usize, units: &[usize]| {
        of_document(document)
            .filter(|&index| units.binary_search(&drafts[index].unit).is_ok())
            .collect::<Vec<_>>()
    };
    let units = &sources[document].document.units;
    match citation {
        Citation::Everything => (0..drafts.len()).collect(),
        Citation::ThisDocument => of_document(document).collect(),
        Citation::Document(words) => document_named(sources, document, words)
            .map(|named| of_document(named).collect())
            .unwrap_or_default(),
        Citation::Section(parts, words) => match document_named(sources, document, words) {
            Some(named) => in_units(named, &section(&sources[named], parts, None)),
            None if list("document-words").occurs_in(&lexicon::words(words))
                && !lexicon::words(words).iter().all(|word| {
                    title_words(&sources[document]).contains(word) || word == "the"
                }) =>
            {
                Vec::new()
            }
            None => in_units(document, &section(&sources[document], parts, Some(unit))),
        },
        Citation::ThisSection => {
            let heading = sources[document].document.headings(unit).next();
            of_document(document)
                .filter(|&index| {
                    heading.is_none_or(|heading| {
                        sources[document]
                            .document
                            .headings(drafts[index].unit)
                            .any(|above| above == heading)
                    })
                })
                .collect()
        }
        Citation::Previous => {
            // The rest of its own paragraph, or else the paragraph or list before it.
            let is_exemption = !sources[document].extracted[unit].precedence.is_empty();
            let earlier: Vec<usize> = of_document(document)
                .filter(|&index| {
                    drafts[index].unit <= unit
                        && (is_exemption || drafts[index].rule.effect == Effect::Deny)
                })
                .collect();
            let mut same: Vec<usize> = earlier
                .iter()
                .copied()
                .filter(|&index| units[drafts[index].unit].paragraph == units[unit].paragraph)
                .collect();
            // "This does not apply to X" is about the last rule alone.
            let nearest = same
                .iter()
                .map(|&index| drafts[index].unit)
                .filter(|&other| other < unit)
                .max();
            same.retain(|&index| !is_exemption || Some(drafts[index].unit) == nearest);
            let last = (0..unit).rev().find(|&before| {
                units[before].paragraph != units[unit].paragraph && !units[before].is_heading()
            });
            let is_last = |other: usize| {
                last.is_some_and(|last| {
                    units[other].paragraph == units[last].paragraph
                        || sources[document].parsed[last]
                            .passage
                            .lead_ins
                            .first()
                            .is_some_and(|lead_in| {
                                sources[document].parsed[other].passage.lead_ins.first()
                                    == Some(lead_in)
                            })
                })
            };
            if same.is_empty() {
                earlier
                    .into_iter()
                    .filter(|&index| is_last(drafts[index].unit))
                    .collect()
            } else {
                same
            }
        }
    }
}

fn statements<'a>(sources: &'a [Source]) -> impl Iterator<Item = (Place, &'a Precedence)> {
    let in_document = |(document, source): (usize, &'a Source)| {
        source.standing().flat_map(move |(unit, found)| {
            found
                .precedence
                .iter()
                .map(move |stated| (Place(document, unit), stated))
        })
    };
    sources.iter().enumerate().flat_map(in_document)
}

/// Applies "section 3 does not apply to X". Returns the units whose statements of precedence have an object.
pub fn exempt(sources: &[Source], drafts: &mut [Draft]) -> HashSet<(usize, usize)> {
    let mut effective = HashSet::new();
    for (place, stated) in statements(sources) {
        let Precedence::Exempts { from, who, when } = stated else {
            effective.insert((place.0, place.1));
            continue;
        };
        for index in cited(sources, drafts, place, from) {
            let rule = &mut drafts[index].rule;
            if rule.sentence == sources[place.0].ids[place.1] {
                continue;
            }
            let names = || who.iter().map(|phrase| phrase.words.clone());
            let of_people = who
                .iter()
                .all(|phrase| phrase.is_actor || !lexicon::is_word(phrase.head()));
            match (when.is_empty(), of_people) {
                (true, true) => rule.subject.except.extend(names()),
                (true, false) => rule.resource.except.extend(names()),
                (false, _) => {
                    let wording = who
                        .iter()
                        .map(|phrase| Condition::named(&format!("it concerns {}", phrase.words)));
                    let exempted = Condition::all(
                        when.iter()
                            .cloned()
                            .chain((!who.is_empty()).then(|| Condition::any(wording))),
                    );
                    rule.condition = Condition::all([rule.condition.clone(), exempted.negated()]);
                }
            }
            rule.inferences.insert(Inference {
                note: "another sentence makes an exemption from it".into(),
                evidence: Some(sources[place.0].ids[place.1].clone()),
                confidence: 85,
            });
            effective.insert((place.0, place.1));
        }
    }
    effective
}

/// "Section 1 is suspended", and "the permission in section 1 needs approval", limit that section's permits.
pub fn limit_cited(sources: &[Source], drafts: &mut [Draft]) {
    for (document, source) in sources
        .iter()
        .enumerate()
        .filter(|(_, source)| source.entries.is_empty())
    {
        for (unit, _) in source
            .standing()
            .filter(|(_, found)| found.precedence.is_empty())
        {
            let text = &source.parsed[unit].passage.text;
            let words = lexicon::words(text);
            let Some(at) = words
                .iter()
                .position(|word| list("section-words").has(word))
            else {
                continue;
            };
            let is_about_permit = at >= 2 && list("permission-words").has(&words[at - 2]);
            let shuts_out = at >= 2
                && (words[at - 2] == "excluded"
                    || is_about_permit && words[..at].contains(&"no".into()));
            let is_topic = at == 0 || is_about_permit && !neighbours::stands_alone(source, unit);
            if !(shuts_out || is_topic && list("limit-cues").occurs_in(&words)) {
                continue;
            }
            let citations = cited_sections(text);
            let reached: BTreeSet<usize> = citations
                .iter()
                .flat_map(|citation| cited(sources, drafts, Place(document, unit), citation))
                .collect();
            for index in reached {
                let Draft {
                    rule,
                    document: own,
                    unit: own_unit,
                    ..
                } = &mut drafts[index];
                if rule.effect == Effect::Permit && !sources[*own].verdicts.contains_key(own_unit) {
                    rule.condition =
                        Condition::all([rule.condition.clone(), neighbours::respecting(text)]);
                    let (note, evidence) = (
                        "another sentence limits it".into(),
                        Some(source.ids[unit].clone()),
                    );
                    rule.inferences.insert(Inference {
                        note,
                        evidence,
                        confidence: 70,
                    });
                }
            }
        }
    }
}

/// The indices of the drafts of some sentences.
fn in_places(drafts: &[Draft], places: &[(usize, usize)]) -> Vec<usize> {
    let of_place = |place: &(usize, usize)| {
        drafts.partition_point(|draft| (draft.document, draft.unit) < *place)
            ..drafts.partition_point(|draft| (draft.document, draft.unit) <= *place)
    };
    places.iter().flat_map(of_place).collect()
}

fn may_clash(one: &Rule, other: &Rule, vocabulary: &Vocabulary) -> bool {
    let opposed = (one.effect == Effect::Deny) != (other.effect == Effect::Deny)
        || one.limit.is_some() && other.limit.is_some();
    let resources = one.resource.term.as_ref().zip(other.resource.term.as_ref());
    opposed
        && one.origin != Origin::Suggested
        && other.origin != Origin::Suggested
        && resources
            .is_none_or(|(one, other)| vocabulary[Kind::Resource].overlapping(one).contains(other))
}

/// Pairs of an exception and the rule that it overrides, by index.
pub fn link(
    sources: &[Source],
    finder: &Finder,
    drafts: &mut [Draft],
    vocabulary: &Vocabulary,
) -> BTreeSet<(usize, usize)> {
    let mut pairs = BTreeSet::new();
    let mut rank = |drafts: &[Draft], winners: &[usize], losers: &[usize]| {
        for &winner in winners
            .iter()
            .filter(|&&winner| drafts[winner].separated_from.is_none())
        {
            let clashing = losers.iter().filter(|&&loser| {
                drafts[loser].separated_from.is_none()
                    && may_clash(&drafts[winner].rule, &drafts[loser].rule, vocabulary)
            });
            // A permit is no exception to the "only" or "unless" that it comes with.
            pairs.extend(
                clashing
                    .filter(|&&loser| {
                        drafts[loser].rule.sentence != drafts[winner].rule.sentence
                            || !drafts[loser].rule.is_implied()
                                && (drafts[winner].ranked.is_some()
                                    || drafts[loser].rule.action.span
                                        != drafts[winner].rule.action.span)
                    })
                    .map(|&loser| (winner, loser)),
            );
        }
    };
    for index in 0..drafts.len() {
        let place = Place(drafts[index].document, drafts[index].unit);
        if let Some([overridden, overriding]) = &drafts[index].ranked {
            rank(drafts, &[index], &in_places(drafts, overridden));
            rank(drafts, &in_places(drafts, overriding), &[index]);
            continue;
        }
        let labelled = sources[place.0]
            .document
            .headings(place.1)
            .next()
            .is_some_and(|heading| {
                list("contrast-words")
                    .has(&lexicon::words(&sources[place.0].document.units[heading].text).join(" "))
            });
        for citation in drafts[index]
            .overrides
            .iter()
            .chain(labelled.then_some(&Citation::Previous))
        {
            rank(drafts, &[index], &cited(sources, drafts, place, citation));
        }
        for (citation, wording) in drafts[index].yields_to.clone() {
            let others: Vec<usize> = cited(sources, drafts, place, &citation)
                .into_iter()
                .filter(|&other| drafts[other].rule.sentence != drafts[index].rule.sentence)
                .collect();
            rank(drafts, &others, &[index]);
            // A permit "subject to" something needs it met, unless that is only prohibitions, which win anyway.
            let rule = &drafts[index].rule;
            let covered = !others.is_empty()
                && (rule.effect == Effect::Deny
                    || others
                        .iter()
                        .all(|&other| drafts[other].rule.effect == Effect::Deny));
            if !covered {
                let rule = &mut drafts[index].rule;
                let fact = Condition::named(&wording);
                rule.condition = Condition::all([
                    rule.condition.clone(),
                    if rule.effect == Effect::Deny || !wording.to_lowercase().starts_with("subject")
                    {
                        fact.negated()
                    } else {
                        fact
                    },
                ]);
                rule.origin = if rule.effect == Effect::Deny && rule.origin == Origin::Stated {
                    Origin::Gate
                } else {
                    rule.origin
                };
            }
        }
    }
    for (place, stated) in statements(sources) {
        if let Precedence::Prevails { winner, loser } = stated {
            let winners = cited(sources, drafts, place, winner);
            let losers: Vec<usize> = cited(sources, drafts, place, loser)
                .into_iter()
                .filter(|loser| winners.binary_search(loser).is_err())
                .collect();
            rank(drafts, &winners, &losers);
        }
    }
    for (_, directive) in corrections::directives(sources) {
        if let Directive::Prevails(winner, loser) = directive {
            let [winners, mut losers] = [winner, loser]
                .map(|part| in_places(drafts, &corrections::units_of(sources, finder, part)));
            losers.retain(|loser| !winners.contains(loser));
            rank(drafts, &winners, &losers);
        }
    }
    // Two rules that each claim to win are a conflict, and the prohibition stands.
    pairs
        .iter()
        .copied()
        .filter(|&(winner, loser)| !pairs.contains(&(loser, winner)))
        .collect()
}
