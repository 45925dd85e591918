//! What a sentence's frames and its document's structure say about its class, which the classifier sees only in part.

use super::Analysed;
use crate::classify::{self, Classification};
use crate::extract::{Force, Reference, Statement};
use crate::policy::Class;

/// The confidence in a class that is given against the classifier. It is low enough to ask for review.
const OVERRULED: f32 = 0.55;
/// A frame this likely outweighs the classifier's "no policy".
const CONVINCING: f32 = 0.8;

pub fn with_structure(analysed: &Analysed) -> Vec<Classification> {
    let (document, mut classes) = (&analysed.document, analysed.classes.clone());
    for (unit, class) in classes
        .iter_mut()
        .enumerate()
        .filter(|(unit, _)| classify::is_statement(&document.units[*unit].kind))
    {
        let statements = &analysed.extracted[unit].statements;
        let is_digital = class.access;
        class.access = statements
            .iter()
            .any(|statement| concerns_access(statement, is_digital));
        let governs = |statement: &Statement| {
            statement.force != Force::Describe && statement.probability >= CONVINCING
        };
        if class.class == Class::NotApplicable && statements.iter().any(governs) {
            *class = class.corrected(
                if is_digital {
                    Class::DigitalPolicy
                } else {
                    Class::Policy
                },
                OVERRULED,
            );
        }
        let stated = classify::type_by_section(document, unit);
        class.statement_type = class
            .statement_type
            .map(|predicted| stated.unwrap_or(predicted));
    }
    // A lead-in that says nothing alone is what most of the items that complete it are.
    let mut votes = vec![0; classes.len()];
    for (unit, (found, class)) in analysed.extracted.iter().zip(classes.clone()).enumerate() {
        for above in document.ancestors(unit).filter(|above| {
            found
                .statements
                .iter()
                .any(|statement| statement.rests_on.contains(above))
        }) {
            classes[above].access |= class.access && !document.units[above].is_heading();
            votes[above] += i32::from(class.class == Class::DigitalPolicy)
                - i32::from(class.class == Class::Policy);
        }
    }
    for (unit, (class, votes)) in classes.iter_mut().zip(votes).enumerate() {
        if votes != 0
            && analysed.extracted[unit].statements.is_empty()
            && !document.units[unit].is_heading()
        {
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

/// Most duties are not about data or a system, so there the classifier must agree.
fn concerns_access(statement: &Statement, is_digital: bool) -> bool {
    let has_resource = statement
        .resources
        .iter()
        .any(|resource| resource.reference != Reference::Unstated);
    is_digital || has_resource && statement.force != Force::Oblige
}
