//! What a document's structure says about its sentences' classes, which the classifier sees only in part.

use super::Analysed;
use crate::classify::{self, Classification};
use crate::extract::{Force, Statement};
use crate::lexicon::list;
use crate::policy::Class;

/// The confidence in a class that the structure gives against the classifier. It is low enough to ask for review.
const OVERRULED: f32 = 0.55;

pub fn with_structure(analysed: &Analysed) -> Vec<Classification> {
    let mut classes = analysed.classes.clone();
    for (unit, class) in classes.iter_mut().enumerate() {
        let overrules = |statement: &Statement| {
            let by_people = statement.subjects.iter().all(|subject| subject.is_actor)
                || statement.patterns.contains(&"agrees-to");
            let binds =
                matches!(statement.force, Force::Deny | Force::Oblige) && !statement.unmarked;
            // What people do is no quality of a system, and what binds them is no mere background.
            by_people
                && !list("happening-verbs").has(&statement.action.verb)
                && (class.class == Class::NotApplicable && binds
                    || class.class == Class::NonFunctional && statement.force == Force::Describe)
        };
        if analysed.extracted[unit].statements.iter().any(overrules)
            && classify::is_statement(&analysed.document.units[unit].kind)
        {
            let kind = if class.access {
                Class::DigitalPolicy
            } else {
                Class::Policy
            };
            *class = Classification {
                policy: class.policy.max(OVERRULED),
                ..class.corrected(kind, OVERRULED)
            };
        }
        let stated = classify::type_by_section(&analysed.document, unit);
        class.statement_type = class
            .statement_type
            .map(|predicted| stated.unwrap_or(predicted));
    }
    // A lead-in that says nothing alone is what most of its items are.
    let mut votes = vec![0; classes.len()];
    for (parsed, class) in analysed
        .parsed
        .iter()
        .zip(&classes)
        .filter(|(_, class)| class.is_policy())
    {
        parsed.passage.lead_ins.iter().for_each(|&lead_in| {
            votes[lead_in] += if class.class == Class::DigitalPolicy {
                1
            } else {
                -1
            }
        });
    }
    for ((class, parsed), votes) in classes.iter_mut().zip(&analysed.parsed).zip(votes) {
        if votes != 0 && parsed.passage.text.is_empty() {
            let kind = if votes > 0 {
                Class::DigitalPolicy
            } else {
                Class::Policy
            };
            *class = class.corrected(
                kind,
                if class.is_policy() {
                    class.confidence
                } else {
                    OVERRULED
                },
            );
        }
    }
    classes
}
