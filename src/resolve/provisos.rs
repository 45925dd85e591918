//! A document's status, scope and dates: those that it states, and those that a reviewer adds.

use super::Source;
use super::attach::{Finder, Place};
use super::corrections::directives;
use super::drafts::Draft;
use crate::extract::{Bearing, Doubt};
use crate::policy::{Aspect, Condition, Directive, Effect, Inference, Proviso, Restriction};

/// The reviewers' restrictions on one document, each with its entry.
fn restrictions<'a>(
    sources: &'a [Source],
    finder: &Finder,
    document: usize,
) -> Vec<(Place, &'a Restriction)> {
    let own = directives(sources).filter_map(|(entry, directive)| match directive {
        Directive::Restrict(name, restriction) if finder.documents(name).contains(&document) => {
            Some((entry, restriction))
        }
        _ => None,
    });
    own.collect()
}

/// Applies the reviewers' restrictions to every permit, those that a person accepted or wrote included.
pub fn restrict(sources: &[Source], finder: &Finder, drafts: &mut [Draft]) {
    for ((file, unit), directive) in directives(sources) {
        let Directive::Restrict(name, restriction) = directive else {
            continue;
        };
        let documents = finder.documents(name);
        let permits = drafts.iter_mut().filter(|draft| {
            draft.rule.effect == Effect::Permit && documents.contains(&draft.document)
        });
        for Draft { rule, doubts, .. } in permits {
            match restriction {
                Restriction::NotInForce => {
                    let words = format!("document {} is not in force", sources[documents[0]].name);
                    doubts.insert(Doubt::NotInForce(words));
                }
                Restriction::OnlyIf(condition) => {
                    rule.condition = Condition::all([rule.condition.clone(), condition.clone()]);
                }
                Restriction::LeavesOut(role) => _ = rule.subject.except.insert(role.clone()),
            }
            rule.inferences.insert(Inference {
                note: "a reviewer restricts its whole document".into(),
                evidence: Some(sources[file].ids[unit].clone()),
                confidence: 100,
            });
        }
    }
}

pub fn of_document(sources: &[Source], finder: &Finder, document: usize) -> Vec<Proviso> {
    let source = &sources[document];
    let stated = source.standing().flat_map(|(unit, found)| {
        found.surroundings.iter().filter_map(move |surrounding| {
            Some(Proviso {
                effect: surrounding.on_document()?,
                aspect: match &surrounding.bearing {
                    Bearing::Voids => Aspect::Status,
                    Bearing::Limits(condition) => Aspect::of_limit(condition),
                    _ => Aspect::Scope,
                },
                sentence: source.ids[unit].clone(),
            })
        })
    });
    let added = |((file, unit), restriction): (Place, &Restriction)| {
        let (aspect, effect) = match restriction {
            Restriction::NotInForce => (
                Aspect::Status,
                "the document is not in force, and grants nothing".into(),
            ),
            Restriction::OnlyIf(condition) => (
                Aspect::of_limit(condition),
                format!("the document's permits hold only if {condition}"),
            ),
            Restriction::LeavesOut(role) => (
                Aspect::Scope,
                format!("the document grants nothing to {role}"),
            ),
        };
        Proviso {
            aspect,
            effect,
            sentence: sources[file].ids[unit].clone(),
        }
    };
    let reviewed = restrictions(sources, finder, document).into_iter();
    stated.chain(reviewed.map(added)).collect()
}
