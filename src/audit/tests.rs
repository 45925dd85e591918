//! The SPARQL findings, `who` and `diff` against brute force over `decide`.

use std::collections::BTreeSet;

use super::*;
use crate::policy::{Decider, Decision, Effect, Policy, Request, circumstances, generate};
use crate::store::Store;

fn permits(decider: &Decider, request: &Request) -> bool {
    decider
        .decide(&request.interpret(&decider.vocabulary).unwrap())
        .decision
        == Decision::Permit
}

fn situations(policies: &[&Policy]) -> Vec<Request> {
    let conditions = policies.iter().flat_map(|policy| {
        policy
            .rules
            .iter()
            .map(|rule| (&rule.condition, &policy.vocabulary))
    });
    let (all, complete) = circumstances(conditions, 200_000);
    assert!(complete);
    all
}

fn key(request: &Request) -> [String; 3] {
    [&request.subject, &request.action, &request.resource].map(|words| words.concat())
}

#[test]
fn conflicts_are_the_pairs_where_a_prohibition_takes_a_permit_away() {
    let mut total = 0;
    for seed in 0..60 {
        let policy = generate::plain_policy(seed, 7);
        let of = |effect: Effect| {
            policy
                .rules
                .iter()
                .filter(move |rule| rule.effect == effect)
        };
        let mut expected = BTreeSet::new();
        for (permit, ban) in
            of(Effect::Permit).flat_map(|permit| of(Effect::Deny).map(move |ban| (permit, ban)))
        {
            let [alone, both] = [vec![permit], vec![permit, ban]].map(|rules| Policy {
                rules: rules.into_iter().cloned().collect(),
                ..policy.clone()
            });
            let (situations, alone, both) = (
                situations(&[&both]),
                Decider::new(&alone),
                Decider::new(&both),
            );
            let reached = generate::points().filter(|point| {
                both.reaching(&point.interpret(&policy.vocabulary).unwrap())
                    .len()
                    == 2
            });
            let mut requests = reached.flat_map(|point| {
                situations
                    .iter()
                    .map(move |situation| point.clone().in_circumstances(situation))
            });
            if requests.any(|request| permits(&alone, &request) && !permits(&both, &request)) {
                expected.insert(BTreeSet::from([permit.id.clone(), ban.id.clone()]));
            }
        }
        let decider = Decider::new(&policy);
        let findings = run_checks(
            &built_in_checks(),
            &Store::from_policy(&policy),
            &policy,
            &decider,
        )
        .unwrap();
        let conflicts: Vec<&Finding> = findings
            .iter()
            .filter(|finding| finding.is_conflict() || finding.kind == FindingKind::PossibleClash)
            .collect();
        assert_eq!(
            conflicts
                .iter()
                .map(|finding| finding.rules.iter().cloned().collect())
                .collect::<BTreeSet<BTreeSet<_>>>(),
            expected,
            "seed {seed}"
        );
        assert!(
            conflicts.iter().all(|finding| finding
                .witness
                .as_ref()
                .is_some_and(|witness| !permits(&decider, witness))),
            "seed {seed}"
        );
        total += expected.len();
    }
    assert!(total > 40, "only {total} conflicts were generated");
}

#[test]
fn who_lists_exactly_what_some_circumstances_permit() {
    for seed in 0..25 {
        let policy = generate::policy(seed, 5);
        let policy = Policy {
            separations: Vec::new(),
            ..policy
        };
        let (decider, situations) = (Decider::new(&policy), situations(&[&policy]));
        let possible = generate::points().filter(|point| {
            situations
                .iter()
                .any(|situation| permits(&decider, &point.clone().in_circumstances(situation)))
        });
        let expected: BTreeSet<_> = possible
            .map(|point| (key(&point), permits(&decider, &point)))
            .collect();
        let listed = who(&decider, [None; 3]).into_iter().map(|access| {
            (
                [access.subject, access.action, access.resource],
                access.condition.is_none(),
            )
        });
        assert_eq!(listed.collect::<BTreeSet<_>>(), expected, "seed {seed}");
    }
}

#[test]
fn diff_lists_exactly_the_changed_decisions() {
    let mut total = 0;
    for seed in 0..25 {
        let old = Policy {
            separations: Vec::new(),
            ..generate::policy(seed, 4)
        };
        let mut new = old.clone();
        new.rules.reverse();
        assert_eq!(
            diff(&Decider::new(&old), &Decider::new(&new)),
            [],
            "order changes nothing"
        );
        new.rules[0] = crate::policy::Rule {
            id: "r-new".into(),
            ..generate::policy(seed + 1000, 1).rules.remove(0)
        };
        let (situations, old, new) = (
            situations(&[&old, &new]),
            Decider::new(&old),
            Decider::new(&new),
        );
        let requests = generate::points().flat_map(|point| {
            situations
                .iter()
                .map(move |situation| point.clone().in_circumstances(situation))
        });
        let expected: BTreeSet<_> = requests
            .filter(|request| permits(&old, request) != permits(&new, request))
            .map(|request| (key(&request), permits(&new, &request)))
            .collect();
        assert_eq!(
            diff(&old, &new)
                .iter()
                .filter(|change| change.example.subject.len() == 1)
                .map(|change| (key(&change.example), change.gained))
                .collect::<BTreeSet<_>>(),
            expected,
            "seed {seed}"
        );
        total += expected.len();
    }
    assert!(total > 20);
}
