//! The formulas against `decide`.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate, Timelike};

use super::*;
use crate::policy::{
    Comparison, Condition, Decider, Decision, Effect, Kind, Query, TermUse, Value, generate,
};

/// The values of the space's variables for a query with at most one purpose.
fn values_of(space: &mut Space, query: &Query) -> Option<BTreeMap<crate::circuit::Variable, i64>> {
    let domain = space.domain;
    let place = |kind: Kind, used: &TermUse| {
        let is_same = |own: &TermUse| {
            own == used || matches!((own, used), (TermUse::Unknown(_), TermUse::Unknown(_)))
        };
        domain
            .names(kind)
            .iter()
            .position(|name| is_same(&name.uses[0][0]))
    };
    let mut given = Vec::new();
    if let Some(at) = query.at {
        given.push((space.second, at.num_seconds_from_midnight().into()));
        given.push((space.weekday, at.weekday().number_from_monday().into()));
        given.push((space.date, at.num_days_from_ce().into()));
    }
    for used in &query.purposes {
        given.push((space.purpose, place(Kind::Purpose, used)? as i64));
    }
    if let Some(used) = &query.recipient {
        given.push((space.recipient, place(Kind::Role, used)? as i64));
    }
    for (id, value) in &query.facts {
        let number = value
            .hundredths()
            .unwrap_or((*value == Value::Boolean(true)).into());
        given.push((space.fact(&domain.versions[0].facts[id]), number));
    }
    let mut values: BTreeMap<_, _> = given
        .into_iter()
        .flat_map(|(input, value)| [(input.given, 1), (input.value, value)])
        .collect();
    for used in &query.roles {
        let place = place(Kind::Role, used)?;
        space.holds_role(place);
        values.insert(space.roles[&place], 1);
    }
    Some(values)
}

#[test]
fn the_formula_holds_exactly_where_decide_permits() {
    let mut answers = [0, 0];
    for seed in 0..80 {
        let decider = Decider::new(&generate::policy(seed, 6 + seed as usize % 14));
        let domain = Domain::new([&decider]);
        let (mut space, mut random) = (Space::new(&domain), fastrand::Rng::with_seed(seed));
        for _ in 0..150 {
            let mut request = generate::request(&mut random, &decider);
            request.purpose.truncate(1);
            let query = request.interpret(&decider.vocabulary).unwrap();
            let expected = decider.decide(&query).decision == Decision::Permit;
            let values = values_of(&mut space, &query).unwrap();
            for person in [Person::Any, Person::Holding(&query.roles)] {
                let formula = space
                    .permits(0, person, &query.actions, &query.resources)
                    .permitted;
                assert_eq!(
                    space.circuit.holds(formula, &values),
                    expected,
                    "seed {seed}: {request}"
                );
            }
            answers[usize::from(expected)] += 1;
        }
    }
    assert!(answers[1] > 300, "{answers:?}");
}

#[test]
fn every_example_is_confirmed_by_decide() {
    let mut examples = 0;
    for seed in 0..40 {
        let decider = Decider::new(&generate::policy(seed, 14));
        let domain = Domain::new([&decider]);
        let mut space = Space::new(&domain);
        for (action, actions) in domain.names(Kind::Action).iter().enumerate() {
            for (resource, resources) in domain.names(Kind::Resource).iter().enumerate() {
                let permitted = space
                    .permits(0, Person::Any, &actions.uses[0], &resources.uses[0])
                    .permitted;
                let Some(example) = space.example(permitted, &[]) else {
                    continue;
                };
                let request = space.request(&example, action, resource);
                for query in [
                    request.interpret(&decider.vocabulary).unwrap(),
                    space.query(0, &example, action, resource),
                ] {
                    assert_eq!(
                        decider.decide(&query).decision,
                        Decision::Permit,
                        "seed {seed}: {request}"
                    );
                }
                examples += 1;
            }
        }
    }
    assert!(examples > 100);
}

#[test]
fn a_few_dates_have_only_their_own_weekdays() {
    let day = |day| NaiveDate::from_ymd_opt(2027, 6, day).unwrap();
    // From a Wednesday to a Friday.
    for (weekday, expected) in [(2, None), (3, Some(day(2))), (5, Some(day(4))), (6, None)] {
        let condition = Condition::all([
            Condition::Date(Comparison::AtLeast, day(2)),
            Condition::Date(Comparison::AtMost, day(4)),
            Condition::Weekdays([weekday].into()),
        ]);
        let decider = Decider::new(&generate::with_conditions([(Effect::Permit, condition)]));
        let domain = Domain::new([&decider]);
        let mut space = Space::new(&domain);
        let [view, chart] = ["view", "chart"].map(|term| [TermUse::Exactly(term.into())]);
        let permitted = space.permits(0, Person::Any, &view, &chart).permitted;
        let at = space
            .example(permitted, &[])
            .map(|example| space.query(0, &example, 0, 0).at.unwrap());
        assert_eq!(at.map(|at| at.date()), expected);
    }
}
