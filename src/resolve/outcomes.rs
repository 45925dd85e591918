//! What became of each sentence.

use std::collections::{BTreeSet, HashSet};

use super::drafts::{Draft, is_too_many};
use super::{Source, exceptions};
use crate::extract::{Citation, Definition, Force, cited_sections, forbids};
use crate::lexicon::{self, list};
use crate::policy::{Class, Effect, Outcome, Remark, ReviewKind, Sentence};

pub fn sentences(
    sources: &[Source],
    drafts: &[Draft],
    ranking: &HashSet<(usize, usize)>,
) -> Vec<Sentence> {
    let mut ruled: HashSet<(usize, usize)> = ranking.clone();
    let mut forbidding = HashSet::new();
    for draft in drafts {
        let lead_ins = &sources[draft.document].parsed[draft.unit].passage.lead_ins;
        ruled.extend(
            lead_ins
                .iter()
                .chain([&draft.unit])
                .map(|&unit| (draft.document, unit)),
        );
        forbidding
            .extend((draft.rule.effect == Effect::Deny).then_some((draft.document, draft.unit)));
    }
    let in_document = |(document, source): (usize, &Source)| {
        let sentence = |index: usize| {
            let (unit, class) = (&source.document.units[index], source.classes[index]);
            let outcome = outcome(
                source,
                index,
                ruled.contains(&(document, index)),
                forbidding.contains(&(document, index)),
            );
            let is_table_rule =
                matches!(unit.kind, crate::document::UnitKind::Row(_)) && outcome == Outcome::Rule;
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
        };
        (0..source.ids.len()).map(sentence).collect::<Vec<_>>()
    };
    sources.iter().enumerate().flat_map(in_document).collect()
}

fn outcome(source: &Source, index: usize, ruled: bool, forbidding: bool) -> Outcome {
    let (found, class, passage) = (
        &source.extracted[index],
        source.classes[index],
        &source.parsed[index].passage,
    );
    let unit = &source.document.units[index];
    let words = lexicon::words(&passage.text);
    let binds = words.iter().any(|word| list("binding-words").has(word));
    // A "do so" with nothing to repeat, a sentence of too many rules or a doubtful class loses statements after extraction.
    let dropped = !forbidding
        && found.statements.iter().any(|statement| {
            statement.force == Force::Deny
                && (statement.action.verb.is_empty() && !statement.unmarked
                    || is_too_many(&found.statements)
                    || binds && forbids(&passage.text))
        });
    let under_ban = !forbidding
        && passage.under.is_some_and(|lead_in| {
            forbids(&source.document.units[lead_in].text)
                && source.parsed[lead_in].passage.text.is_empty()
        });
    // "The service may not be available" has a cue and forbids nothing.
    let may_not = words
        .iter()
        .any(|word| list("negations").has(word) || word == "cannot" || word == "only");
    let only_possibility =
        class.policy < 0.1 && may_not && words.first().is_none_or(|first| first != "no") && !binds;
    if let Some(verdict) = source
        .verdicts
        .get(&index)
        .filter(|verdict| ruled || **verdict != ReviewKind::Accept || !found.loses_prohibition)
    {
        let defines = *verdict != ReviewKind::Reject && !found.definitions.is_empty();
        if ruled {
            Outcome::Rule
        } else if defines {
            Outcome::Definition
        } else {
            Outcome::NotARule
        }
    } else if unit.caveat == Some(crate::document::Caveat::Unreadable)
        || found.loses_prohibition && (!only_possibility || passage.text.is_empty())
        || dropped
        || under_ban
    {
        Outcome::UnreadProhibition
    } else if ruled {
        Outcome::Rule
    } else if found
        .definitions
        .iter()
        .any(|definition| !matches!(definition, Definition::Alias { .. }))
        || !found.definitions.is_empty() && !class.is_policy()
    {
        Outcome::Definition
    } else if class.is_policy() && !found.dismissed && !passage.text.is_empty()
        || unit.is_tabular() && found.has_cue
        || is_too_many(&found.statements)
    {
        Outcome::Unread
    } else {
        Outcome::NotARule
    }
}

fn remarks(source: &Source, index: usize, outcome: Outcome) -> BTreeSet<Remark> {
    let defined = source.extracted[index]
        .definitions
        .iter()
        .filter_map(|definition| {
            if let Definition::Term(term) = definition {
                Some(Remark::Defines(term.clone()))
            } else {
                None
            }
        });
    // A list of members defines its term once, however many items complete it.
    let defined = defined.filter(|_| {
        source.parsed[index]
            .passage
            .lead_ins
            .last()
            .is_none_or(|lead_in| lead_in + 1 == index)
    });
    let text = &source.document.units[index].text;
    let is_own = |words: &str| {
        words.is_empty()
            && !text.contains('§')
            && !list("statute-words").occurs_in(&lexicon::words(text))
    };
    let missing = (outcome == Outcome::Rule && source.entries.is_empty())
        .then(|| cited_sections(text))
        .into_iter()
        .flatten()
        .filter_map(|cited| match cited {
            Citation::Section(parts, words)
                if is_own(&words)
                    && exceptions::section(source, &parts, Some(index)).is_empty() =>
            {
                Some(Remark::CitesMissing(parts.join(".")))
            }
            _ => None,
        });
    let context = source.contexts[index]
        .iter()
        .filter(|&&above| Some(above) != source.document.units[index].parent);
    let misfit = source.misfits.get(&index).cloned().map(Remark::Misfit);
    defined
        .chain(missing)
        .chain(context.map(|&above| Remark::RestsOn(source.ids[above].clone())))
        .chain(misfit)
        .collect()
}

/// An unread prohibition holds the permits in its section that share a term with it.
pub fn hold_near_unread(sources: &[Source], sentences: &[Sentence], drafts: &mut [Draft]) {
    let places = sources
        .iter()
        .enumerate()
        .flat_map(|(document, source)| (0..source.ids.len()).map(move |unit| (document, unit)));
    for ((document, unit), sentence) in places
        .zip(sentences)
        .filter(|(_, sentence)| sentence.outcome == Outcome::UnreadProhibition)
    {
        let source = &sources[document];
        let text = format!("{} {}", source.parsed[unit].passage.text, sentence.text);
        let stems = |text: &str| {
            lexicon::words(text)
                .iter()
                .flat_map(|word| {
                    [
                        lexicon::singular(word),
                        lexicon::base_verb(word)
                            .or_else(|| lexicon::act_of(word))
                            .unwrap_or_default(),
                    ]
                })
                .filter(|stem| !stem.is_empty())
                .collect::<HashSet<_>>()
        };
        let (words, heading) = (stems(&text), source.document.headings(unit).next());
        let refers_back = lexicon::words(&text).iter().any(|word| {
            list("pronouns").has(word) || list("demonstratives").has(word) || word == "so"
        });
        let own = drafts.partition_point(|draft| draft.document < document)
            ..drafts.partition_point(|draft| draft.document <= document);
        for draft in drafts[own].iter_mut().filter(|draft| {
            draft.rule.effect == Effect::Permit && !source.verdicts.contains_key(&draft.unit)
        }) {
            let in_section = heading.is_none_or(|heading| {
                source
                    .document
                    .headings(draft.unit)
                    .any(|above| above == heading)
            });
            let shares = draft
                .rule
                .scopes()
                .iter()
                .filter_map(|(_, scope)| scope.words.as_deref())
                .any(|term| words.contains(crate::extract::from_words(term).head()));
            let is_before = refers_back
                && source.document.units[draft.unit].paragraph
                    == source.document.units[unit].paragraph;
            if in_section && (shares || is_before || draft.unit == unit) {
                draft.rule.held_because.insert(format!(
                    "a prohibition near it could not be read: “{}”",
                    sentence.text
                ));
            }
        }
    }
}
