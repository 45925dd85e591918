//! "Nobody but X can ever reach Y", over every set of roles and all circumstances.

use std::collections::BTreeSet;

use super::Expectation;
use crate::bind::Deployed;
use crate::circuit::Bit;
use crate::error::{Error, Result};
use crate::exact::{Domain, Person, Space};
use crate::policy::{
    Answer, AttributeTest, Kind, Lean, Predicate, Request, Systems, Term, TermUse, Value,
};

/// The places of the domain's names that some of `names` cover. A name that covers none would prove anything.
fn places(
    deployed: Deployed,
    domain: &Domain,
    kind: Kind,
    names: &[String],
    lean: Lean,
) -> Result<Vec<usize>> {
    let mut covered = BTreeSet::<&Term>::new();
    for name in names {
        let own = deployed.covered_by(kind, name, lean);
        if own.is_empty() {
            let cause = format!("the exported policy has no {kind} {name:?}");
            return Err(Error::input("invariant", cause));
        }
        covered.extend(own);
    }
    let is_covered = |used: &TermUse| match used {
        TermUse::Exactly(term) => covered.contains(term),
        TermUse::KindOf(term) => lean == Lean::Wide && covered.contains(term),
        TermUse::Unknown(_) => false,
    };
    let all = domain.names(kind).iter().enumerate();
    let found = all.filter(|(_, name)| name.uses[0].iter().any(is_covered));
    Ok(found.map(|(place, _)| place).collect())
}

/// A permitted request that the invariant speaks of. `None` is a proof that there is none.
pub fn counter_example(
    deployed: Deployed,
    test: &Expectation,
) -> Result<Option<(Request, Answer)>> {
    let (decider, asked) = (deployed.exported(), &test.request);
    let domain = Domain::new([decider]);
    let named_or_all = |kind: Kind, names: &[String]| match names {
        [] => Ok((0..domain.names(kind).len()).collect()),
        _ => places(deployed, &domain, kind, names, Lean::Wide),
    };
    let actions = named_or_all(Kind::Action, &asked.action)?;
    let resources = named_or_all(Kind::Resource, &asked.resource)?;
    let mut space = Space::new(&domain);
    let mut holds_any = |names: &[String], lean: Lean| {
        let roles = places(deployed, &domain, Kind::Role, names, lean)?;
        let held: Vec<Bit> = roles.into_iter().map(|at| space.holds_role(at)).collect();
        Ok::<_, Error>(space.circuit.any(held))
    };
    let mut givens = vec![!holds_any(&test.except, Lean::Narrow)?];
    for role in &asked.subject {
        givens.push(holds_any(std::slice::from_ref(role), Lean::Wide)?);
    }
    let uses = |kind: Kind, place: usize| &domain.names(kind)[place].uses[0];
    for &resource in &resources {
        for &action in &actions {
            let (actions, resources) = (uses(Kind::Action, action), uses(Kind::Resource, resource));
            let permitted = space.permits(0, Person::Any, actions, resources).permitted;
            loop {
                let goal = space.circuit.all(givens.iter().copied().chain([permitted]));
                let Some(example) = space.example(goal, &[]) else {
                    break;
                };
                let request = space.request(&example, action, resource);
                if let Some(impossible) = impossible_tests(&decider.systems, &request) {
                    givens.push(!all_hold(&mut space, &impossible));
                    continue;
                }
                let systems = &decider.systems;
                let request = systems.with_attributes(request.clone()).unwrap_or(request);
                let request = systems.with_ids(request);
                let answer = deployed.batch([&request]).answer(0)?;
                return Ok(Some((request, answer)));
            }
        }
    }
    Ok(None)
}

/// The search takes each test of an attribute for a fact of its own. These are a few that no values satisfy at once.
fn impossible_tests<'a>(
    systems: &'a Systems,
    request: &Request,
) -> Option<Vec<(&'a AttributeTest, bool)>> {
    let truths = request
        .facts
        .iter()
        .filter_map(|(id, value)| Some((systems.tests.get(id)?, *value == Value::Boolean(true))));
    // Not every set is tried, so a failure to find one proves nothing.
    let is_exact = |(test, _): &(&AttributeTest, bool)| {
        !matches!(test.predicate, Predicate::ContainsValueOf(_))
    };
    let mut core: Vec<_> = truths.filter(is_exact).collect();
    if systems.values_for(&core).is_some() {
        return None;
    }
    for place in (0..core.len()).rev() {
        let dropped = core.remove(place);
        if systems.values_for(&core).is_some() {
            core.insert(place, dropped);
        }
    }
    Some(core)
}

fn all_hold(space: &mut Space, tests: &[(&AttributeTest, bool)]) -> Bit {
    let mut parts = Vec::new();
    for (test, truth) in tests {
        let input = space.fact(&test.fact());
        let holds = space.circuit.is_set(input.value);
        parts.push(space.circuit.is_set(input.given));
        parts.push(if *truth { holds } else { !holds });
    }
    space.circuit.all(parts)
}
