//! `who` and `diff` against brute force over `decide`: with many facts, with sets of roles, and across a merge.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::{diff, who};
use crate::policy::{
    Condition, Decider, Decision, Effect, Fact, FactKind, Hierarchy, Kind, Policy, Query, Request,
    TermUse, Value, Vocabulary, generate,
};

fn fact(number: usize) -> Condition {
    Condition::Fact(Fact::new(
        &format!("f{number}"),
        FactKind::Boolean,
        "it is so",
    ))
}

fn literal(random: &mut Rng, facts: usize) -> Condition {
    let fact = fact(random.usize(..facts));
    if random.bool() { fact.negated() } else { fact }
}

fn permits(decider: &Decider, request: &Request) -> bool {
    decider
        .decide(&request.interpret(&decider.vocabulary).unwrap())
        .decision
        == Decision::Permit
}

/// Two permits among prohibitions that leave few combinations of facts open, or none.
fn tangle(random: &mut Rng, facts: usize, bans: usize) -> Vec<(Effect, Condition)> {
    let rule = |number: usize| {
        let both = [fact(number % facts), literal(random, facts)];
        match number {
            0 | 1 => (Effect::Permit, Condition::any(both)),
            _ if random.bool() => (Effect::Deny, Condition::all(both)),
            _ => (
                Effect::Deny,
                Condition::all([both[0].clone().negated(), both[1].clone()]),
            ),
        }
    };
    (0..bans + 2).map(rule).collect()
}

#[test]
fn who_and_diff_equal_brute_force_with_up_to_sixteen_facts() {
    let mut outcomes = BTreeSet::new();
    let sizes = [3, 4, 5, 6].repeat(10).into_iter().chain([9, 11, 13, 16]);
    for (seed, facts) in sizes.enumerate() {
        let random = &mut Rng::with_seed(seed as u64);
        let mut rules = tangle(random, facts, facts + 1);
        let old = Decider::new(&generate::with_conditions(rules.clone()));
        let changed = random.usize(..rules.len());
        rules[changed].1 = Condition::all([literal(random, facts), literal(random, facts)]);
        let new = Decider::new(&generate::with_conditions(rules));
        assert!(old.facts.len() == facts);

        // Each fact is false or true, and where there are few, left out as well.
        let states: usize = if facts <= 6 { 3 } else { 2 };
        let mut query = Request::new("nurse", "view", "chart")
            .interpret(&old.vocabulary)
            .unwrap();
        let mut answers = BTreeSet::new();
        for combination in 0..states.pow(facts as u32) {
            let state = |number: usize| (number, combination / states.pow(number as u32) % states);
            let given = (0..facts).map(state).filter(|(_, state)| *state < 2);
            query.facts = given
                .map(|(number, state)| (format!("f{number}"), Value::Boolean(state == 1)))
                .collect();
            answers.insert(
                [&old, &new].map(|version| version.decide(&query).decision == Decision::Permit),
            );
        }
        let is_open = answers.iter().any(|[_, after]| *after);
        assert_eq!(
            who(&new, [None; 3]).len(),
            usize::from(is_open),
            "seed {seed}"
        );

        let changes = diff(&old, &new);
        for change in &changes {
            let found = [&old, &new].map(|version| permits(version, &change.example));
            assert_eq!(found, [!change.gained, change.gained], "seed {seed}");
            assert!(answers.contains(&found) || change.example.facts.len() < facts && states == 2);
        }
        for gained in [false, true] {
            let is_listed = changes.iter().any(|change| change.gained == gained);
            assert!(
                is_listed || !answers.contains(&[!gained, gained]),
                "seed {seed}"
            );
            outcomes.insert((is_open, is_listed));
        }
    }
    assert!(outcomes.len() >= 3, "each answer must occur: {outcomes:?}");
}

#[test]
fn one_open_combination_among_a_hundred_prohibitions_is_found() {
    let bans = || {
        (1..=100).map(|number| {
            if number % 2 == 0 {
                fact(number)
            } else {
                fact(number).negated()
            }
        })
    };
    let bans = || bans().map(|condition| (Effect::Deny, condition));
    let old = Decider::new(&generate::with_conditions(bans()));
    let new = Decider::new(&generate::with_conditions(
        bans().chain([(Effect::Permit, fact(0))]),
    ));
    let changes = diff(&old, &new);
    assert!(changes.len() == 1 && changes[0].gained && permits(&new, &changes[0].example));
    assert_eq!(who(&new, [None; 3]).len(), 1);

    let closed = Decider::new(&generate::with_conditions(
        bans().chain([(Effect::Permit, fact(2))]),
    ));
    assert!(diff(&old, &closed).is_empty() && who(&closed, [None; 3]).is_empty());
}

#[test]
fn a_change_that_only_a_set_of_roles_meets_is_found() {
    let uses = |role: &str| [TermUse::Exactly(role.into()), TermUse::KindOf(role.into())];
    let roles: Vec<TermUse> = generate::ROLES.into_iter().flat_map(uses).collect();
    let pairs = || {
        roles.iter().flat_map(|one| {
            roles
                .iter()
                .map(move |other| vec![one.clone(), other.clone()])
        })
    };
    let mut only_for_sets = 0;
    for seed in 0..12 {
        let mut old = Policy {
            separations: Vec::new(),
            ..generate::policy(seed, 12)
        };
        old.rules
            .iter_mut()
            .for_each(|rule| rule.condition = Condition::ALWAYS);
        let mut new = old.clone();
        new.rules
            .retain(|rule| rule.effect != Effect::Deny || rule.subject.term.is_none());
        let (old, new) = (Decider::new(&old), Decider::new(&new));
        let changes = diff(&old, &new);
        assert!(
            changes
                .iter()
                .all(|change| !permits(&old, &change.example) && permits(&new, &change.example))
        );
        for point in generate::points().filter(|point| point.subject == ["staff"]) {
            let query = point.interpret(&old.vocabulary).unwrap();
            let gains = |roles: Vec<TermUse>| {
                let query = Query {
                    roles,
                    ..query.clone()
                };
                [&old, &new].map(|version| version.decide(&query).decision == Decision::Permit)
                    == [false, true]
            };
            let here = changes.iter().map(|change| &change.example);
            let here: Vec<_> = here
                .filter(|example| {
                    example.action == point.action && example.resource == point.resource
                })
                .collect();
            assert_eq!(!here.is_empty(), pairs().any(gains), "seed {seed}: {point}");
            only_for_sets += usize::from(here.len() == 1 && here[0].subject.len() > 1);
        }
    }
    assert!(only_for_sets > 0);
}

#[test]
fn a_merge_that_grants_access_is_a_gain() {
    let old = generate::with_conditions([(Effect::Permit, Condition::Purpose("audit".into()))]);
    for (kind, term, alias) in [
        (Kind::Role, "nurse", "orderly"),
        (Kind::Action, "view", "photograph"),
        (Kind::Resource, "chart", "dossier"),
        (Kind::Purpose, "audit", "marketing"),
    ] {
        let with_alias = |own: Kind| {
            let mut concepts: BTreeMap<_, _> = old.vocabulary[own].concepts.clone();
            if let Some(concept) = concepts.get_mut(term).filter(|_| own == kind) {
                concept.aliases.insert(alias.into());
            }
            Hierarchy::new(own, concepts, BTreeSet::new())
        };
        let new = Policy {
            vocabulary: Vocabulary::from_fn(with_alias),
            ..old.clone()
        };
        let changes = diff(&Decider::new(&old), &Decider::new(&new));
        assert!(
            changes.len() == 1
                && changes[0].gained
                && changes[0].example.to_string().contains(alias),
            "{changes:?}"
        );
    }
}
