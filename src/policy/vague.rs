//! Requests that name a party or a thing more briefly than the rules do.

use super::condition::{Fact, FactKind};
use super::decide::Decider;
use super::request::{Answer, Decision, Query, Request};
use super::vocabulary::{Kind, Term, TermUse};

impl Decider {
    /// The answer to a request of which no rule speaks, if it would be allowed for some thing or party that its words may be
    /// short for: "billing information" for "minimum billing information". It depends on which is meant, so it is never a permit.
    pub fn if_meant_narrowly(&self, request: &Request, query: &Query) -> Option<Answer> {
        let ([role], [resource]) = (&request.subject[..], &request.resource[..]) else {
            return None;
        };
        let readings = |kind: Kind, words: &str, as_named: &[TermUse]| {
            let longer = self.vocabulary[kind].longer_names(words).into_iter();
            let longer = longer.map(|term: &Term| vec![TermUse::Exactly(term.clone())]);
            Vec::from_iter([as_named.to_vec()].into_iter().chain(longer))
        };
        let resources = readings(Kind::Resource, resource, &query.resources);
        let mut rules = Vec::new();
        for roles in readings(Kind::Role, role, &query.roles) {
            for resources in resources.iter().cloned() {
                let answer = self.decide(&Query {
                    roles: roles.clone(),
                    resources,
                    ..query.clone()
                });
                if answer.decision <= Decision::Conditional {
                    rules.extend(answer.rules);
                }
            }
        }
        rules.sort();
        rules.dedup();
        (!rules.is_empty()).then(|| Answer {
            decision: Decision::Conditional,
            rules,
            missing: vec![Fact::new(
                "scope",
                FactKind::Scope,
                "whether the narrower role or resource that the rule names is meant",
            )],
            duties: Vec::new(),
            unknown: Vec::new(),
        })
    }
}
