//! What became of each sentence.

use std::collections::{BTreeSet, HashSet};

use super::Source;
use super::attach::Place;
use super::citations::{self, in_units};
use super::drafts::{Draft, is_too_many};
use crate::document::{Caveat, UnitKind};
use crate::extract::{Bearing, Citation, Definition, Force, cited_sections};
use crate::frames::notation::{self, Spelling};
use crate::lexicon::{self, list};
use crate::policy::{Class, Effect, Outcome, Remark, ReviewKind, Sentence};

/// The units that gave a rule or shaped one, and those among them that forbid.
struct Yield {
    ruled: HashSet<Place>,
    forbidding: HashSet<Place>,
    /// Headings and lead-ins that a prohibition stands under.
    above_prohibitions: HashSet<Place>,
}

pub fn sentences(sources: &[Source], drafts: &[Draft], shaping: HashSet<Place>) -> Vec<Sentence> {
    let mut given = Yield {
        ruled: shaping,
        forbidding: HashSet::new(),
        above_prohibitions: HashSet::new(),
    };
    for Draft {
        rule,
        document,
        unit,
        ..
    } in drafts
    {
        let source = &sources[*document];
        given.ruled.extend(
            source
                .lead_ins(*unit)
                .chain([*unit])
                .map(|unit| (*document, unit)),
        );
        if rule.effect == Effect::Deny {
            given.forbidding.insert((*document, *unit));
            given.above_prohibitions.extend(
                source
                    .document
                    .ancestors(*unit)
                    .map(|above| (*document, above)),
            );
        }
    }
    let mut all = Vec::new();
    for (document, source) in sources.iter().enumerate() {
        let mut unknown_parties = unknown_parties(
            source,
            &drafts[in_units(drafts, document, 0..source.ids.len())],
        );
        for index in 0..source.ids.len() {
            let mut sentence = sentence(source, index, outcome(source, (document, index), &given));
            let asked = unknown_parties.extract_if(.., |(unit, _)| *unit == index);
            sentence
                .remarks
                .extend(asked.map(|(_, pronoun)| Remark::UnknownParty(pronoun.into())));
            all.push(sentence);
        }
    }
    all
}

/// The first unit whose permit goes to "we", or to "you", because nothing says who that is.
fn unknown_parties(source: &Source, drafts: &[Draft]) -> Vec<(usize, &'static str)> {
    let first = |pronoun: &'static str| {
        let is_pronoun = |draft: &&Draft| {
            draft
                .rule
                .subject
                .term
                .as_deref()
                .is_some_and(|term| term.split('@').next() == Some(pronoun))
        };
        let permit = drafts
            .iter()
            .filter(is_pronoun)
            .find(|draft| draft.rule.effect == Effect::Permit && draft.doubts.is_empty());
        permit
            .filter(|_| {
                source.entries.is_empty() && (pronoun == "we" || source.cast.readers.is_none())
            })
            .map(|draft| (draft.unit, pronoun))
    };
    ["we", "you"].into_iter().filter_map(first).collect()
}

fn sentence(source: &Source, index: usize, outcome: Outcome) -> Sentence {
    let (unit, class) = (&source.document.units[index], source.classes[index]);
    let is_table_rule = matches!(unit.kind, UnitKind::Row(_)) && outcome == Outcome::Rule;
    Sentence {
        id: source.ids[index].clone(),
        doc: source.document.path.clone(),
        line: unit.line,
        page: unit.page,
        section: unit.section.clone(),
        span: unit.span,
        text: unit.text.clone(),
        parent: unit.parent.map(|parent| source.ids[parent].clone()),
        heading: unit.is_heading(),
        class: if is_table_rule {
            Class::DigitalPolicy
        } else {
            class.class
        },
        confidence: (class.confidence * 100.0).round() as u8,
        statement_type: class.statement_type,
        access: class.access || is_table_rule,
        outcome,
        remarks: remarks(source, index, outcome),
    }
}

fn loses_prohibition(source: &Source, place @ (_, index): Place, given: &Yield) -> bool {
    let (found, unit) = (&source.extracted[index], &source.document.units[index]);
    if unit.caveat == Some(Caveat::Unreadable) {
        return true;
    } else if given.above_prohibitions.contains(&place) && !unit.is_tabular() {
        return false;
    }
    // A "do so" with nothing to repeat, or a sentence of too many rules, loses statements after extraction.
    let is_dropped = found
        .statements
        .iter()
        .any(|statement| statement.force == Force::Deny);
    let is_under_ban = unit.kind == UnitKind::Item
        && unit.parent.is_some_and(|parent| {
            source.stands(parent)
                && source.extracted[parent]
                    .surroundings
                    .iter()
                    .any(|each| each.bearing == Bearing::Forbids)
        });
    found.loses_prohibition || !given.forbidding.contains(&place) && (is_dropped || is_under_ban)
}

fn outcome(source: &Source, place @ (_, index): Place, given: &Yield) -> Outcome {
    let (found, class, ruled) = (
        &source.extracted[index],
        source.classes[index],
        given.ruled.contains(&place),
    );
    let is_lost = loses_prohibition(source, place, given);
    let defines = found
        .definitions
        .iter()
        .any(|definition| !matches!(definition, Definition::Alias { .. }) || !class.is_policy());
    match source.verdicts.get(&index) {
        Some(_) if ruled => Outcome::Rule,
        Some(ReviewKind::Reject) => Outcome::NotARule,
        // To accept a sentence is to accept its rules, and an unread prohibition has none.
        None | Some(ReviewKind::Accept) if is_lost => Outcome::UnreadProhibition,
        None if ruled => Outcome::Rule,
        _ if defines || !found.audience.is_empty() => Outcome::Definition,
        None if (class.is_policy() || source.document.units[index].is_tabular())
            && found.has_cue
            && found.surroundings.is_empty()
            || is_too_many(&found.statements) =>
        {
            Outcome::Unread
        }
        _ => Outcome::NotARule,
    }
}

fn remarks(source: &Source, index: usize, outcome: Outcome) -> BTreeSet<Remark> {
    let (found, unit) = (&source.extracted[index], &source.document.units[index]);
    let mut remarks = BTreeSet::new();
    // A list of members defines its term once, however many items complete it.
    if source
        .lead_ins(index)
        .next()
        .is_none_or(|lead_in| lead_in + 1 == index)
    {
        remarks.extend(
            found
                .definitions
                .iter()
                .filter_map(|definition| match definition {
                    Definition::Term(term) => Some(Remark::Defines(term.clone())),
                    _ => None,
                }),
        );
    }
    let cites_own_text = outcome == Outcome::Rule
        && source.entries.is_empty()
        && !unit.text.contains('§')
        && !list("statute-words").occurs_in(&lexicon::words(&unit.text));
    for cited in if cites_own_text {
        cited_sections(&unit.text)
    } else {
        Vec::new()
    } {
        if let Citation::Section(parts, document) = cited
            && document.is_empty()
            && found.surroundings.is_empty()
            && citations::section(source, &parts, Some(index)).is_empty()
        {
            remarks.insert(Remark::CitesMissing(parts.join(".")));
        }
    }
    if !source.verdicts.contains_key(&index) {
        let disputed = source.frames[index].iter().filter(|frame| frame.disputed);
        remarks.extend(disputed.map(|frame| {
            Remark::Disputed(notation::print(
                &source.document,
                index,
                frame,
                Spelling::Words,
            ))
        }));
    }
    if source.stands(index) {
        remarks.extend(
            found
                .surroundings
                .iter()
                .filter_map(|each| each.on_document())
                .map(Remark::Governs),
        );
    }
    let context = source.contexts[index]
        .iter()
        .filter(|&&above| Some(above) != unit.parent);
    remarks.extend(context.map(|&above| Remark::RestsOn(source.ids[above].clone())));
    remarks.extend(source.misfits.get(&index).cloned().map(Remark::Misfit));
    remarks
}
