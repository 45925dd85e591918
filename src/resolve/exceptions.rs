//! Exceptions that the text states, as explicit edges between rules.

use std::collections::BTreeSet;

use super::attach::{Finder, Place};
use super::citations::{cited, in_units};
use super::drafts::Draft;
use super::{Source, corrections};
use crate::extract::{Citation, Precedence};
use crate::lexicon::{self, list};
use crate::policy::{Condition, Directive, Effect, Kind, Origin, Rule, TermUse, Vocabulary};

/// The documents' statements of precedence, each with its place.
pub fn rankings<'a>(sources: &'a [Source]) -> impl Iterator<Item = (Place, &'a Precedence)> {
    let in_document = |(document, source): (usize, &'a Source)| {
        source.standing().flat_map(move |(unit, found)| {
            found
                .precedence
                .iter()
                .map(move |stated| ((document, unit), stated))
        })
    };
    sources.iter().enumerate().flat_map(in_document)
}

/// The indices of the drafts of some sentences.
fn in_places(drafts: &[Draft], places: &[Place]) -> Vec<usize> {
    let of_place = |&(document, unit): &Place| in_units(drafts, document, unit..unit + 1);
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
                            || !drafts[loser].rule.follows_from_another()
                                && (drafts[winner].ranked.is_some()
                                    || drafts[loser].rule.action.span
                                        != drafts[winner].rule.action.span)
                    })
                    .map(|&loser| (winner, loser)),
            );
        }
    };
    for index in 0..drafts.len() {
        let place = (drafts[index].document, drafts[index].unit);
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
                make_conditional(&mut drafts[index].rule, &wording);
            }
        }
    }
    for gate in (0..drafts.len()).filter(|&gate| drafts[gate].spares_the_permitted) {
        rank(drafts, &permits_by_role(drafts, gate, vocabulary), &[gate]);
    }
    for (place, Precedence { winner, loser }) in rankings(sources) {
        let winners = cited(sources, drafts, place, winner);
        let mut losers = cited(sources, drafts, place, loser);
        losers.retain(|loser| winners.binary_search(loser).is_err());
        rank(drafts, &winners, &losers);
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

/// The permits of a gate's own document that give a role what it guards.
fn permits_by_role(drafts: &[Draft], gate: usize, vocabulary: &Vocabulary) -> Vec<usize> {
    let is_by_role = |index: &usize| {
        let Draft {
            rule,
            unit,
            document,
            ..
        } = &drafts[*index];
        let is_own = (*document, *unit) == (drafts[gate].document, drafts[gate].unit);
        let role = rule.subject.words.as_deref();
        let things = rule
            .resource
            .term
            .clone()
            .zip(drafts[gate].rule.resource.term.as_ref());
        let is_for_it = things.is_some_and(|(own, gated)| {
            vocabulary[Kind::Resource].inherits_prohibitions(&TermUse::Exactly(own), gated)
        });
        rule.effect == Effect::Permit
            && is_for_it
            && *document == drafts[gate].document
            && !is_own
            && role.is_some_and(|role| {
                !list("persons").has(role) && !list("readers").has(role) && role != "you"
            })
    };
    (0..drafts.len()).filter(is_by_role).collect()
}

/// A rule yields to words that cite no rule, so they become a fact.
fn make_conditional(rule: &mut Rule, wording: &str) {
    let fact = Condition::named(wording);
    rule.condition = Condition::all([
        rule.condition.clone(),
        if rule.effect == Effect::Deny || !wording.to_lowercase().starts_with("subject") {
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
