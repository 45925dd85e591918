//! People have the last word: applying what they wrote to the classes and the drafts.

use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::Source;
use super::attach::{Attachment, Finder, Place};
use super::drafts::Draft;
use crate::classify::{Classification, Exemplars};
use crate::document::section_parts;
use crate::extract::{Doubt, forbids};
use crate::lexicon::{self, list};
use crate::policy::{
    Class, Directive, Effect, Entry, Inference, Mention, Origin, Part, Review, ReviewKind, Span,
    Written,
};

/// The distance over vertex count within which a sentence is a near copy of a corrected one.
const NEAR_COPY: f32 = 0.25;

/// The classes that corrections give to their sentences, and to near copies of those.
pub fn classes(sources: &[Source], attachments: &[Attachment]) -> Vec<(Place, Classification)> {
    let fresh = attachments
        .iter()
        .filter(|attachment| attachment.stale.is_none());
    let corrected: Vec<(Place, Class)> = fresh
        .flat_map(|each| {
            each.about
                .iter()
                .filter_map(|&place| Some((place, each.correction.class?)))
        })
        .collect();
    let traversal = |(document, unit): Place| {
        sources[document]
            .graphs
            .get()
            .map(|graphs| graphs[unit].clone())
            .unwrap_or_default()
    };
    let exemplars = Exemplars::new(
        &corrected
            .iter()
            .map(|(place, _)| traversal(*place))
            .collect::<Vec<_>>(),
    );
    let copy = |place @ (document, unit): Place| {
        let (old, own) = (
            sources[document].classes[unit],
            &sources[document].document.units[unit],
        );
        let nearest = *exemplars
            .nearest(&traversal(place), 1, NEAR_COPY)
            .first()
            .filter(|_| !own.is_heading())?;
        let new = old.corrected(corrected[nearest.index].1, 1.0 - nearest.ratio);
        // A near copy may differ by the very word that forbids.
        let forbids = forbids(&own.text);
        Some((
            place,
            Classification {
                policy: if forbids {
                    new.policy.max(old.policy)
                } else {
                    new.policy
                },
                ..new
            },
        ))
    };
    let places = sources
        .par_iter()
        .enumerate()
        .filter(|_| !corrected.is_empty());
    let mut found: Vec<_> = places
        .flat_map(|(document, source)| {
            (0..source.ids.len())
                .into_par_iter()
                .map(move |unit| (document, unit))
        })
        .filter_map(copy)
        .collect();
    found.extend(corrected.iter().map(|&(place, class)| {
        (
            place,
            sources[place.0].classes[place.1].corrected(class, 1.0),
        )
    }));
    found
}

/// The sentences that a person has read and ruled on. Of two corrections to one, the later stands.
pub fn verdicts<'a>(attachments: &'a [Attachment]) -> HashMap<Place, &'a Attachment<'a>> {
    let ruling = attachments
        .iter()
        .filter(|each| each.stale.is_none() && each.correction.kind != ReviewKind::Class);
    ruling
        .flat_map(|each| each.about.iter().map(move |&place| (place, each)))
        .collect()
}

pub fn stale_rejections(attachments: &[Attachment]) -> impl Iterator<Item = Place> {
    let rejections = attachments
        .iter()
        .filter(|each| each.stale.is_some() && each.correction.kind == ReviewKind::Reject);
    rejections.flat_map(|each| each.about.iter().copied())
}

fn draft(
    sources: &[Source],
    finder: &Finder,
    written: &Written,
    (document, unit): Place,
    entry: Place,
) -> Draft {
    let (mut rule, text) = (
        written.rule.clone(),
        sources[document].document.units[unit]
            .text
            .to_ascii_lowercase(),
    );
    (rule.sentence, rule.reader) = (sources[document].ids[unit].clone(), "review".into());
    for scope in [&mut rule.subject, &mut rule.action, &mut rule.resource] {
        let start = scope
            .words
            .as_deref()
            .and_then(|words| Some((text.find(words)?, words.len())));
        scope.span = start.map(|(start, length)| {
            Span::new(
                start,
                text[start + length..]
                    .find(|next: char| !next.is_alphanumeric())
                    .map_or(text.len(), |rest| start + length + rest),
            )
        });
    }
    let evidence = (entry != (document, unit)).then(|| sources[entry.0].ids[entry.1].clone());
    rule.inferences.insert(Inference {
        note: "a reviewer states it".into(),
        evidence,
        confidence: 100,
    });
    let cited = |quotes: &[crate::policy::Quote]| {
        quotes
            .iter()
            .flat_map(|quote| finder.cited(quote))
            .collect()
    };
    Draft {
        separated_from: written.separated_from.clone().map(|words| Mention {
            term: words.clone(),
            words,
        }),
        widened: written.widened,
        ranked: Some([cited(&written.overrides), cited(&written.yields_to)]),
        ..Draft::new(rule, document, unit)
    }
}

pub fn apply(
    sources: &[Source],
    finder: &Finder,
    attachments: &[Attachment],
    extracted: Vec<Draft>,
) -> Vec<Draft> {
    let verdicts = verdicts(attachments);
    let is_rewritten = |draft: &Draft| {
        let verdict = verdicts
            .get(&(draft.document, draft.unit))
            .map(|each| each.correction);
        verdict
            .is_some_and(|verdict| verdict.kind != ReviewKind::Accept || !verdict.rules.is_empty())
    };
    let (old, mut drafts): (Vec<Draft>, Vec<Draft>) = extracted.into_iter().partition(is_rewritten);
    let classed_otherwise = attachments.iter().filter(|each| {
        each.correction
            .class
            .is_some_and(|class| !matches!(class, Class::Policy | Class::DigitalPolicy))
    });
    let classed_otherwise: HashSet<&Place> =
        classed_otherwise.flat_map(|each| &each.about).collect();
    let stale = || attachments.iter().filter(|each| each.stale.is_some());
    let gone_stale: HashSet<&Place> = stale().flat_map(|each| &each.about).collect();
    let stating: HashSet<Place> = drafts
        .iter()
        .filter(|draft| draft.rule.origin != Origin::Described)
        .map(|draft| (draft.document, draft.unit))
        .collect();
    for Draft {
        rule,
        document,
        unit,
        doubts,
        ..
    } in drafts
        .iter_mut()
        .filter(|draft| draft.rule.effect == Effect::Permit)
    {
        let place = (*document, *unit);
        if gone_stale.contains(&place) {
            doubts.insert(Doubt::StaleReview);
        } else if !verdicts.contains_key(&place) {
            doubts.extend(
                classed_otherwise
                    .contains(&place)
                    .then_some(Doubt::ClassedOtherwise),
            );
        } else if rule.origin != Origin::Described || !stating.contains(&place) {
            // A bare `accept` vouches for the sentence. A rule that may be misread, or a description beside the rule
            // that was accepted, has to be seen and written out.
            doubts.retain(Doubt::is_about_reading);
        }
    }
    for (&place, verdict) in &verdicts {
        let old = || old.iter().filter(|old| (old.document, old.unit) == place);
        drafts.extend(verdict.correction.rules.iter().map(|written| Draft {
            follows_access: old().any(|old| old.follows_access),

            ..draft(sources, finder, written, place, verdict.entry)
        }));
    }
    for Attachment {
        correction,
        entry,
        about,
        ..
    } in stale()
    {
        let in_build = correction
            .quote
            .document
            .as_ref()
            .is_none_or(|name| !finder.documents(name).is_empty());
        let places = if about.is_empty() && in_build {
            std::slice::from_ref(entry)
        } else {
            about
        };
        let bans = correction
            .rules
            .iter()
            .filter(|written| written.rule.effect == Effect::Deny);
        drafts.extend(bans.flat_map(|ban| {
            places
                .iter()
                .map(|&place| draft(sources, finder, ban, place, *entry))
        }));
    }
    for (place, directive) in directives(sources) {
        if let Directive::Rule(written) = directive {
            drafts.push(draft(sources, finder, written, place, place));
        }
    }
    drafts.sort_by_key(|draft| (draft.document, draft.unit));
    drafts
}

pub fn directives<'a>(sources: &'a [Source]) -> impl Iterator<Item = (Place, &'a Directive)> {
    sources.iter().enumerate().flat_map(|(document, source)| {
        source
            .entries
            .iter()
            .enumerate()
            .map(move |(unit, entry)| ((document, unit), &entry.directive))
    })
}

/// The units of a document or of one of its sections.
pub fn units_of(sources: &[Source], finder: &Finder, part: &Part) -> Vec<Place> {
    let units = |document: usize| match &part.section {
        Some(number) => super::citations::section(&sources[document], &section_parts(number), None),
        None => (0..sources[document].ids.len()).collect(),
    };
    finder
        .documents(&part.document)
        .into_iter()
        .flat_map(|document| {
            units(document)
                .into_iter()
                .map(move |unit| (document, unit))
        })
        .collect()
}

/// A misspelt name in a rule of one's own would leave a prohibition that reaches nobody.
fn misspelt(sources: &[Source], written: &Written) -> Option<String> {
    let is_used = |word: &str| {
        sources.iter().any(|source| {
            let is_rule = |unit: usize| {
                matches!(
                    source.entries.get(unit),
                    Some(Entry {
                        directive: Directive::Rule(_),
                        ..
                    })
                )
            };
            let mut units = source.document.units.iter().enumerate();
            units.any(|(at, unit)| !is_rule(at) && unit.text.to_lowercase().contains(word))
        })
    };
    let names = written
        .rule
        .scopes()
        .into_iter()
        .flat_map(|(_, scope)| scope.words.iter().chain(&scope.except));
    let unknown = names
        .flat_map(|name| lexicon::words(name.split('@').next().unwrap_or_default()))
        .find(|word| {
            let stem = lexicon::singular(word);
            word.chars().all(char::is_alphabetic)
                && !list("function-words").has(word)
                && !lexicon::is_word(&stem)
                && lexicon::base_verb(word).is_none()
                && !is_used(&stem)
        })?;
    Some(format!(
        "“{unknown}” is in no document; mend it, or declare its term with `role`, `action` or `resource`"
    ))
}

/// Every entry as provenance.
pub fn reviews(sources: &[Source], finder: &Finder, attachments: &[Attachment]) -> Vec<Review> {
    let ids = |places: &[Place]| {
        places
            .iter()
            .map(|&(document, unit)| sources[document].ids[unit].clone())
            .collect::<BTreeSet<_>>()
    };
    let missing = |quotes: &mut dyn Iterator<Item = &crate::policy::Quote>| {
        let mut gone = quotes.filter(|quote| finder.cited(quote).is_empty());
        gone.next().map(|quote| {
            format!(
                "no document has the sentence “{}” that it cites",
                quote.words
            )
        })
    };
    let uncited = |rules: &[Written]| {
        missing(
            &mut rules
                .iter()
                .flat_map(|written| written.overrides.iter().chain(&written.yields_to)),
        )
    };
    let mut attachments = attachments.iter();
    let review = |((document, unit), directive): (Place, &Directive)| {
        let (kind, about, stale) = match directive {
            Directive::Correct(correction) => {
                let attachment = attachments
                    .next()
                    .expect("each correction has an attachment");
                (
                    correction.kind,
                    ids(&attachment.about),
                    attachment
                        .stale
                        .clone()
                        .or_else(|| uncited(&correction.rules)),
                )
            }
            Directive::Waive(_, quotes) => (
                ReviewKind::Waiver,
                ids(&quotes
                    .iter()
                    .flat_map(|quote| finder.cited(quote))
                    .collect::<Vec<_>>()),
                missing(&mut quotes.iter()),
            ),
            Directive::Rule(written) => {
                let stale =
                    uncited(std::slice::from_ref(written)).or_else(|| misspelt(sources, written));
                (ReviewKind::Declaration, BTreeSet::new(), stale)
            }
            Directive::Prevails(winner, loser) => {
                let gone = [winner, loser]
                    .into_iter()
                    .find(|part| units_of(sources, finder, part).is_empty());
                (
                    ReviewKind::Declaration,
                    BTreeSet::new(),
                    gone.map(|part| {
                        format!(
                            "{} or the section that it cites is not in the build",
                            part.document
                        )
                    }),
                )
            }
            Directive::Overrule(own) => {
                let (places, stale) = finder.evidence(own);
                (ReviewKind::Verdict, ids(&places), stale)
            }
            Directive::Restrict(name, _) => (
                ReviewKind::Restriction,
                BTreeSet::new(),
                finder.absence(name),
            ),
            _ => (ReviewKind::Declaration, BTreeSet::new(), None),
        };
        let waives = if let Directive::Waive(finding, _) = directive {
            Some(finding.clone())
        } else {
            None
        };
        let signature = sources[document].entries[unit].signature.clone();
        Review {
            statement: sources[document].ids[unit].clone(),
            kind,
            about,
            signature,
            waives,
            stale,
        }
    };
    directives(sources).map(review).collect()
}
