//! Who gained and who lost access between two versions. Rewording that changes no decision is no change.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;
use serde::Serialize;

use super::access::POINTS_A_SPACE;
use crate::circuit::Bit;
use crate::exact::{Domain, Example, Person, Space};
use crate::policy::{Decider, Effect, Kind, Reach, Request, Term, TermUse};

/// Access that one version gives and the other does not.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// True if the new version permits it, false if the old one did.
    pub gained: bool,
    /// A request that the two answer differently.
    pub example: Request,
    /// The ids of the old version's sentences that decide it.
    pub old_sentences: Vec<String>,
    /// The ids of the new version's sentences that decide it.
    pub new_sentences: Vec<String>,
}

/// An action and a resource, by their places among the domain's names.
type Point = (usize, usize);

/// For each action and resource, a change for each role that gains or loses it in some circumstances, and one for a
/// set of other roles if only such a set does.
pub fn diff(old: &Decider, new: &Decider) -> Vec<Change> {
    let domain = Domain::new([old, new]);
    let points: BTreeSet<Point> = [0, 1]
        .into_iter()
        .flat_map(|version| reached(&domain, version))
        .collect();
    let changes = |points: &[Point]| {
        let mut space = Space::new(&domain);
        let each = points
            .iter()
            .flat_map(|point| changes_at(&mut space, *point));
        each.collect::<Vec<_>>()
    };
    let points = Vec::from_iter(points);
    let mut all: Vec<Change> = points
        .par_chunks(POINTS_A_SPACE)
        .flat_map_iter(changes)
        .collect();
    all.sort_by_cached_key(|change| {
        let subject = &change.example.subject;
        (!change.gained, subject.len(), subject.clone())
    });
    all
}

/// The points that some permit of a version reaches, under any name.
fn reached(domain: &Domain, version: usize) -> BTreeSet<Point> {
    let decider = domain.versions[version];
    let [actions, resources] = [Kind::Action, Kind::Resource].map(|kind| {
        let mut places: HashMap<&Term, Vec<usize>> = HashMap::new();
        for (place, name) in domain.names(kind).iter().enumerate() {
            if let Some(TermUse::Exactly(term)) = name.uses[version].first() {
                places.entry(term).or_default().push(place);
            }
        }
        places
    });
    let mut points = BTreeSet::new();
    for rule in decider
        .rules
        .iter()
        .filter(|rule| rule.effect == Effect::Permit)
    {
        let scopes = [
            (Kind::Action, &rule.action, &actions),
            (Kind::Resource, &rule.resource, &resources),
        ];
        let [actions, resources] = scopes.map(|(kind, scope, places)| {
            let terms = decider.covered(Effect::Permit, kind, scope, Reach::Whole);
            terms
                .into_iter()
                .filter_map(|term| places.get(term))
                .flatten()
                .copied()
                .collect::<Vec<_>>()
        });
        for action in actions {
            points.extend(resources.iter().map(|resource| (action, *resource)));
        }
    }
    points
}

/// That one with this role alone, or with any roles, loses the access, and that they gain it.
fn lost_and_gained(space: &mut Space, role: Option<usize>, (action, resource): Point) -> [Bit; 2] {
    let domain = space.domain;
    let [before, after] = [0, 1].map(|version| {
        let uses = |kind: Kind, place: usize| &domain.names(kind)[place].uses[version][..];
        let person = role.map_or(Person::Any, |role| Person::Holding(uses(Kind::Role, role)));
        space
            .permits(
                version,
                person,
                uses(Kind::Action, action),
                uses(Kind::Resource, resource),
            )
            .permitted
    });
    [
        space.circuit.all([before, !after]),
        space.circuit.all([after, !before]),
    ]
}

fn changes_at(space: &mut Space, point: Point) -> Vec<Change> {
    let mut changes = Vec::new();
    for (gained, for_anyone) in [false, true]
        .into_iter()
        .zip(lost_and_gained(space, None, point))
    {
        if !space.is_possible(for_anyone) {
            continue;
        }
        let mut for_others = vec![for_anyone];
        for role in space.roles_in(for_anyone) {
            let alone = lost_and_gained(space, Some(role), point)[usize::from(gained)];
            if let Some(example) = space.example(alone, &[]) {
                let example = Example {
                    roles: vec![role],
                    ..example
                };
                changes.push(describe(space, &example, point, gained));
                for_others.push(!space.holds_role(role));
            }
        }
        let for_others = space.circuit.all(for_others);
        if let Some(example) = space.example(for_others, &[]) {
            changes.push(describe(space, &example, point, gained));
        }
    }
    changes
}

fn describe(space: &Space, example: &Example, (action, resource): Point, gained: bool) -> Change {
    let [old_sentences, new_sentences] = [0, 1].map(|version| {
        let (decider, query) = (
            space.domain.versions[version],
            space.query(version, example, action, resource),
        );
        let (mut rules, answer) = (decider.reaching(&query), decider.decide(&query));
        rules.retain(|rule| answer.rules.contains(&rule.id) || answer.rules.is_empty());
        let sentences: BTreeSet<String> = rules.iter().map(|rule| rule.sentence.clone()).collect();
        Vec::from_iter(sentences)
    });
    Change {
        gained,
        example: space.request(example, action, resource),
        old_sentences,
        new_sentences,
    }
}
