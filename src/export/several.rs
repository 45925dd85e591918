//! Requests with several actions, resources or purposes, each of which must be permitted on its own.
//!
//! An XACML rule matches if any one value does, so a permit for one of them would let the rest through. These tests
//! say when to refuse such a request.

use std::collections::{BTreeMap, BTreeSet};

use super::logic::{Field, Logic, Purpose, Test, both_uses, exactly};
use crate::policy::{Condition, Effect, Kind, Reach, Term, TermUse};

/// A description and a test for each refusal.
pub fn refusals(logic: &Logic) -> Vec<(String, Test)> {
    let decider = logic.0;
    let counts = [Field::Action, Field::Resource, Field::Purpose];
    let several = Test::any(counts.map(|field| Test::Count(field, 2, usize::MAX)))
        .named("asks for several things".into());
    if decider.systems.take_one_thing() {
        return vec![("Ask once for each.".into(), several)];
    }
    let mut permits: BTreeMap<&Term, BTreeMap<&Term, Vec<usize>>> = BTreeMap::new();
    for (index, rule) in decider
        .rules
        .iter()
        .enumerate()
        .filter(|(_, rule)| rule.effect == Effect::Permit)
    {
        let resources =
            decider.covered(Effect::Permit, Kind::Resource, &rule.resource, Reach::Whole);
        for action in decider.covered(Effect::Permit, Kind::Action, &rule.action, Reach::Whole) {
            resources.iter().for_each(|resource| {
                permits
                    .entry(action)
                    .or_default()
                    .entry(resource)
                    .or_default()
                    .push(index)
            });
        }
    }
    let mut refusals = vec![(
        "One of the actions is never permitted.".to_owned(),
        !Test::Within(Field::Action, exactly(permits.keys().copied())),
    )];
    for (action, by_resource) in &permits {
        let asks = Test::Has(Field::Action, exactly([*action]));
        refusals.push((
            format!("Nobody may {action} one of the resources."),
            Test::all([
                asks.clone(),
                !Test::Within(Field::Resource, exactly(by_resource.keys().copied())),
            ]),
        ));
        let mut alike: BTreeMap<(&[usize], Vec<usize>), Vec<&Term>> = BTreeMap::new();
        for (resource, permits) in by_resource {
            alike
                .entry((permits, subtle_bans(logic, action, resource)))
                .or_default()
                .push(resource);
        }
        for ((permits, bans), resources) in alike {
            let description = format!(
                "It is not permitted to {action} {}.",
                resources
                    .iter()
                    .map(|term| term.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            );
            refusals.push((
                description,
                Test::all([
                    asks.clone(),
                    Test::Has(Field::Resource, exactly(resources)),
                    !for_every_purpose(logic, permits, &bans),
                ]),
            ));
        }
    }
    let with_guard = |(description, test)| (description, Test::all([several.clone(), test]));
    refusals
        .into_iter()
        .map(with_guard)
        .filter(|(_, test)| *test != Test::FALSE && !permits.is_empty())
        .collect()
}

fn purposes(condition: &Condition) -> impl Iterator<Item = &Term> {
    condition.atoms().into_iter().filter_map(|atom| {
        if let Condition::Purpose(term) = atom {
            Some(term)
        } else {
            None
        }
    })
}

/// The prohibitions that another value of the request could switch off. The rest refuse it by themselves.
fn subtle_bans(logic: &Logic, action: &Term, resource: &Term) -> Vec<usize> {
    let (decider, [action, resource]) = (
        logic.0,
        [action, resource].map(|term| TermUse::Exactly(term.clone())),
    );
    let is_subtle = |&index: &usize| {
        let rule = &decider.rules[index];
        let touches = rule
            .action
            .reach(Effect::Deny, &action, &decider.vocabulary[Kind::Action])
            .min(
                rule.resource
                    .reach(Effect::Deny, &resource, &decider.vocabulary[Kind::Resource]),
            );
        rule.effect == Effect::Deny
            && (!decider.lifted_by[index].is_empty() || purposes(&rule.condition).next().is_some())
            && touches != Reach::None
    };
    decider
        .candidates(&resource)
        .into_iter()
        .filter(is_subtle)
        .collect()
}

fn for_every_purpose(logic: &Logic, permits: &[usize], bans: &[usize]) -> Test {
    let decider = logic.0;
    let permitted = |purpose: Option<&TermUse>| {
        let binds = |index: &usize| {
            let rule = &decider.rules[*index];
            let test = logic.binds(rule, Purpose::Fixed(purpose));
            if rule.condition.is_always() || purposes(&rule.condition).next().is_some() {
                test
            } else {
                test.named(format!("meets {}", rule.id))
            }
        };
        let is_off = |ban: &usize| {
            Test::any(
                [!binds(ban)].into_iter().chain(
                    decider.lifted_by[*ban]
                        .iter()
                        .filter(|exception| permits.contains(exception))
                        .map(binds),
                ),
            )
        };
        Test::all(
            [Test::any(permits.iter().map(binds))]
                .into_iter()
                .chain(bans.iter().map(is_off)),
        )
    };
    let named = permits
        .iter()
        .chain(bans)
        .flat_map(|&index| purposes(&decider.rules[index].condition));
    let values: BTreeSet<TermUse> =
        both_uses(named.flat_map(|term| decider.vocabulary[Kind::Purpose].overlapping(term)))
            .collect();
    if values.is_empty() {
        return permitted(None);
    }
    let mut alike: BTreeMap<Test, BTreeSet<TermUse>> = BTreeMap::new();
    values.iter().for_each(|value| {
        _ = alike
            .entry(permitted(Some(value)))
            .or_default()
            .insert(value.clone())
    });
    let listed = alike
        .into_iter()
        .map(|(test, values)| Test::any([!Test::Has(Field::Purpose, values), test]));
    let unlisted = Test::any([
        Test::Within(Field::Purpose, values),
        permitted(Some(&TermUse::Unknown(String::new()))),
    ]);
    Test::all(listed.chain([
        unlisted,
        Test::any([Test::Count(Field::Purpose, 1, usize::MAX), permitted(None)]),
    ]))
}
