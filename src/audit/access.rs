//! Who can do what.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use crate::exact::{Domain, Person, Space};
use crate::policy::{Decider, Decision, Effect, Kind, Query, Reach, Rule, Term, TermUse};

/// Points that share a space share their formulas. The number is fixed, so that examples do not depend on the threads.
pub(super) const POINTS_A_SPACE: usize = 256;

/// One thing that one role can do, at least in some circumstances.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Access {
    /// The role.
    pub subject: String,
    /// The action.
    pub action: String,
    /// The resource.
    pub resource: String,
    /// What must hold; `None` if it is always permitted.
    pub condition: Option<String>,
    /// The ids of the rules that decide it.
    pub rules: Vec<String>,
}

/// Every role, action and resource that some permit reaches.
fn reached(decider: &Decider) -> BTreeSet<[&Term; 3]> {
    let mut points = BTreeSet::new();
    for rule in decider
        .rules
        .iter()
        .filter(|rule| rule.effect == Effect::Permit)
    {
        let [roles, actions, resources] = rule
            .scopes()
            .map(|(kind, scope)| decider.covered(rule.effect, kind, scope, Reach::Whole));
        for (role, action) in roles
            .iter()
            .flat_map(|role| actions.iter().map(move |action| (*role, *action)))
        {
            points.extend(resources.iter().map(|resource| [role, action, *resource]));
        }
    }
    points
}

/// Each filter is in ordinary words, and keeps the term that it names and those beneath it.
pub fn who(decider: &Decider, [subject, action, resource]: [Option<&str>; 3]) -> Vec<Access> {
    let wanted = [
        (Kind::Role, subject),
        (Kind::Action, action),
        (Kind::Resource, resource),
    ]
    .map(|(kind, words)| {
        let hierarchy = &decider.vocabulary[kind];
        let named = words.map(|words| {
            hierarchy
                .interpret(words, None)
                .into_iter()
                .filter_map(|used| {
                    if let TermUse::Exactly(term) = used {
                        Some(term)
                    } else {
                        None
                    }
                })
        });
        // What a role can do is what that role can do, not what narrower ones can.
        named.map(|terms| {
            terms
                .flat_map(|term| {
                    if kind == Kind::Role {
                        vec![term]
                    } else {
                        hierarchy.below(&term).cloned().collect()
                    }
                })
                .collect::<BTreeSet<Term>>()
        })
    });
    let points = reached(decider).into_iter().filter(|point| {
        point
            .iter()
            .zip(&wanted)
            .all(|(term, wanted)| wanted.as_ref().is_none_or(|wanted| wanted.contains(*term)))
    });
    let (points, domain) = (Vec::from_iter(points), Domain::new([decider]));
    let accesses = |points: &[[&Term; 3]]| {
        let mut space = Space::new(&domain);
        points
            .iter()
            .filter_map(|point| access(&mut space, *point))
            .collect::<Vec<_>>()
    };
    points
        .par_chunks(POINTS_A_SPACE)
        .flat_map_iter(accesses)
        .collect()
}

fn access(space: &mut Space, [subject, action, resource]: [&Term; 3]) -> Option<Access> {
    let decider = space.domain.versions[0];
    let exactly = |term: &Term| vec![TermUse::Exactly(term.clone())];
    let query = Query {
        roles: exactly(subject),
        actions: exactly(action),
        resources: exactly(resource),
        ..Query::default()
    };
    let answer = decider.decide(&query);
    let condition = match answer.decision {
        Decision::Permit => None,
        Decision::Conditional => {
            let permission = space.permits(
                0,
                Person::Holding(&query.roles),
                &query.actions,
                &query.resources,
            );
            if !space.is_possible(permission.permitted) {
                return None;
            }
            Some(describe(&decider.reaching(&query), &answer.rules))
        }
        Decision::Deny | Decision::NotApplicable => return None,
    };
    Some(Access {
        subject: subject.clone(),
        action: action.clone(),
        resource: resource.clone(),
        condition,
        rules: answer.rules,
    })
}

fn describe(rules: &[&Rule], deciding: &[String]) -> String {
    let open = |effect: Effect| {
        rules.iter().filter(move |rule| {
            rule.effect == effect && deciding.contains(&rule.id) && !rule.condition.is_always()
        })
    };
    let permits =
        crate::policy::Condition::any(open(Effect::Permit).map(|rule| rule.condition.clone()));
    let bans = open(Effect::Deny).map(|rule| rule.condition.clone().negated());
    // An exception's condition is what lifts an unconditional ban.
    let lifted = rules.iter().filter(|rule| {
        open(Effect::Permit).next().is_none()
            && rule.overrides.iter().any(|id| deciding.contains(id))
    });
    let parts = open(Effect::Permit)
        .next()
        .map(|_| permits)
        .into_iter()
        .chain(bans)
        .chain(lifted.map(|rule| rule.condition.clone()));
    crate::policy::Condition::all(parts).to_string()
}
