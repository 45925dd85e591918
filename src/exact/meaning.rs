//! `policy::decide` as a formula: when a request is permitted.

use std::collections::BTreeSet;

use chrono::Datelike;

use super::memory::{Known, Pass};
use super::space::{Input, Space};
use crate::circuit::Bit;
use crate::policy::{
    Comparison, Condition, Effect, FactKind, Kind, Lean, Reach, Rule, Scope, Term, TermUse, Truth,
};

/// Who asks.
#[derive(Clone, Copy)]
pub enum Person<'a> {
    /// Someone with just these roles.
    Holding(&'a [TermUse]),
    /// Someone with any set of the domain's roles.
    Any,
}

pub struct Permission {
    /// That `decide` answers `permit`.
    pub permitted: Bit,
    /// The permits that may apply, by their place in the decider, and when each does.
    pub grounds: Vec<(usize, Bit)>,
}

#[derive(Clone, Copy)]
struct Point<'a> {
    pass: Pass,
    person: Person<'a>,
    action: &'a TermUse,
    resource: Thing<'a>,
}

#[derive(Clone, Copy)]
enum Thing<'a> {
    One(&'a TermUse),
    /// One resource that is each of these entries, prefixes and tags when its bit holds.
    Joint(&'a [(Bit, TermUse)]),
}

impl<'a> Space<'a> {
    /// When a version permits all these actions on all these resources.
    pub fn permits(
        &mut self,
        version: usize,
        person: Person,
        actions: &[TermUse],
        resources: &[TermUse],
    ) -> Permission {
        self.permits_things(version, person, actions, resources.iter().map(Thing::One))
    }

    /// The same for one resource that is each of these entries, prefixes and tags when its bit holds.
    pub fn permits_joint(
        &mut self,
        version: usize,
        person: Person,
        actions: &[TermUse],
        facets: &[(Bit, TermUse)],
    ) -> Permission {
        self.permits_things(version, person, actions, [Thing::Joint(facets)].into_iter())
    }

    fn permits_things<'t>(
        &mut self,
        version: usize,
        person: Person,
        actions: &[TermUse],
        resources: impl ExactSizeIterator<Item = Thing<'t>>,
    ) -> Permission {
        let decider = self.domain.versions[version];
        let mut needs = vec![Bit::from(!actions.is_empty() && resources.len() > 0)];
        let mut grounds = Vec::new();
        for resource in resources {
            let candidates: BTreeSet<usize> = match resource {
                Thing::One(used) => decider.candidates(used),
                Thing::Joint(facets) => (facets.iter())
                    .flat_map(|(_, used)| decider.candidates(used))
                    .collect(),
            };
            let (permits, bans): (Vec<usize>, Vec<usize>) = candidates
                .into_iter()
                .partition(|&index| decider.rules[index].effect == Effect::Permit);
            for action in actions {
                for purpose in 0..self.memory.passes[version] {
                    let pass = Pass { version, purpose };
                    let point = Point {
                        pass,
                        person,
                        action,
                        resource,
                    };
                    let mut applying: Vec<_> = permits
                        .iter()
                        .map(|&index| (index, self.applies(index, point).yes))
                        .collect();
                    applying.retain(|(_, applies)| *applies != Bit::FALSE);
                    needs.push(
                        self.circuit
                            .any(applying.iter().map(|(_, applies)| *applies)),
                    );
                    if !applying.is_empty() {
                        needs.extend(bans.iter().map(|&index| self.applies(index, point).no));
                    }
                    grounds.extend(applying);
                }
            }
        }
        Permission {
            permitted: self.circuit.all(needs),
            grounds,
        }
    }

    /// That a rule's condition is known to hold, and that it is not known to fail. The rule need not be the version's.
    pub fn condition_of(&mut self, version: usize, rule: &Rule) -> Known {
        self.truth(
            Pass {
                version,
                purpose: 0,
            },
            &rule.condition,
            lean(rule),
        )
    }

    /// Whether the rule at this place in the decider applies, once the exceptions to it have had their say.
    pub fn applies_to(
        &mut self,
        version: usize,
        index: usize,
        [role, action, resource]: &[TermUse; 3],
    ) -> Known {
        let point = Point {
            pass: Pass {
                version,
                purpose: 0,
            },
            person: Person::Holding(std::slice::from_ref(role)),
            action,
            resource: Thing::One(resource),
        };
        self.applies(index, point)
    }

    /// That [`Person::Any`] holds a role beneath this one: one that gets its permits, or if `lean` is wide, its
    /// prohibitions.
    pub fn is_a(&mut self, version: usize, role: &'a Term, lean: Lean) -> Bit {
        let key = (version, Some(role), lean == Lean::Wide);
        if let Some(known) = self.memory.roles.get(&key) {
            return *known;
        }
        let domain = self.domain;
        let holders = domain.holders(version, role).iter();
        let counted = holders.filter(|(_, gets_permits)| *gets_permits || lean == Lean::Wide);
        let held: Vec<Bit> = counted.map(|(place, _)| self.holds_role(*place)).collect();
        let bit = self.circuit.any(held);
        self.memory.roles.insert(key, bit);
        bit
    }

    fn has_known_role(&mut self, version: usize) -> Bit {
        let key = (version, None, false);
        if let Some(known) = self.memory.roles.get(&key) {
            return *known;
        }
        let domain = self.domain;
        let names = domain.names(Kind::Role).iter().enumerate();
        let known = names.filter(|(_, name)| {
            name.uses[version]
                .iter()
                .any(|used| matches!(used, TermUse::Exactly(_)))
        });
        let held: Vec<Bit> = known.map(|(place, _)| self.holds_role(place)).collect();
        let bit = self.circuit.any(held);
        self.memory.roles.insert(key, bit);
        bit
    }

    fn binds(&mut self, version: usize, rule: &'a Rule, person: Person) -> Bit {
        if let Person::Holding(roles) = person {
            let hierarchy = &self.domain.versions[version].vocabulary[Kind::Role];
            return rule.subject.binds(rule.effect, roles, hierarchy).into();
        }
        let mut parts = vec![match &rule.subject.term {
            Some(role) => self.is_a(version, role, lean(rule)),
            None if rule.effect == Effect::Deny => Bit::TRUE,
            None => self.has_known_role(version),
        }];
        parts.extend(
            rule.subject
                .except
                .iter()
                .map(|role| !self.is_a(version, role, !lean(rule))),
        );
        self.circuit.all(parts)
    }

    fn applies(&mut self, index: usize, point: Point) -> Known {
        let decider = self.domain.versions[point.pass.version];
        let (rule, vocabulary) = (&decider.rules[index], &decider.vocabulary);
        let action = rule
            .action
            .reach(rule.effect, point.action, &vocabulary[Kind::Action]);
        if action == Reach::None {
            return Known::NO;
        }
        let resource = self.reaches(point.pass.version, rule, point.resource);
        if resource.no == Bit::TRUE {
            return Known::NO;
        }
        let bound = self.binds(point.pass.version, rule, point.person);
        if bound == Bit::FALSE {
            return Known::NO;
        }
        let reached = Known {
            yes: (self.circuit).all([bound, resource.yes, (action == Reach::Whole).into()]),
            no: self.circuit.any([!bound, resource.no]),
        };
        let condition = match self.memory.conditions.get(&(point.pass, index)) {
            Some(known) => *known,
            None => self.truth(point.pass, &rule.condition, lean(rule)),
        };
        self.memory
            .conditions
            .insert((point.pass, index), condition);
        let mut parts = vec![reached, condition];
        parts.extend(
            decider.lifted_by[index]
                .iter()
                .map(|&exception| !self.applies(exception, point)),
        );
        self.all_known(&parts)
    }

    /// That a rule covers all of a resource, and that it covers none.
    fn reaches(&mut self, version: usize, rule: &Rule, resource: Thing) -> Known {
        let hierarchy = &self.domain.versions[version].vocabulary[Kind::Resource];
        let facets = match resource {
            Thing::Joint(facets) => facets,
            Thing::One(used) => {
                let reach = rule.resource.reach(rule.effect, used, hierarchy);
                return Known {
                    yes: (reach == Reach::Whole).into(),
                    no: (reach == Reach::None).into(),
                };
            }
        };
        let mut some_facet = |effect: Effect, scope: &Scope, least: Reach| {
            let is_reached = |used| scope.reach(effect, used, hierarchy) >= least;
            let reached = facets.iter().filter(|(_, used)| is_reached(used));
            self.circuit.any(reached.map(|(when, _)| *when))
        };
        let mut needs = vec![some_facet(rule.effect, &rule.resource, Reach::Whole)];
        let no = !some_facet(rule.effect, &rule.resource, Reach::Part);
        // What a permit excludes of one facet, it excludes of the whole.
        for term in (rule.resource.except.iter()).filter(|_| rule.effect == Effect::Permit) {
            let excluded = Scope {
                term: Some(term.clone()),
                ..Scope::default()
            };
            needs.push(!some_facet(Effect::Deny, &excluded, Reach::Part));
        }
        let yes = self.circuit.all(needs);
        Known { yes, no }
    }

    fn all_known(&mut self, parts: &[Known]) -> Known {
        Known {
            yes: self.circuit.all(parts.iter().map(|part| part.yes)),
            no: self.circuit.any(parts.iter().map(|part| part.no)),
        }
    }

    fn truth(&mut self, pass: Pass, condition: &Condition, lean: Lean) -> Known {
        let (input, holds) = match condition {
            Condition::All(parts) => {
                let parts: Vec<Known> = parts
                    .iter()
                    .map(|part| self.truth(pass, part, lean))
                    .collect();
                return self.all_known(&parts);
            }
            Condition::Any(parts) => {
                let parts: Vec<Known> = parts
                    .iter()
                    .map(|part| !self.truth(pass, part, lean))
                    .collect();
                return !self.all_known(&parts);
            }
            Condition::Not(inner) => return !self.truth(pass, inner, !lean),
            Condition::Purpose(term) => return self.term_truth(pass, Kind::Purpose, term, lean),
            Condition::Recipient(term) => return self.term_truth(pass, Kind::Role, term, lean),
            Condition::Time { from, to } => {
                let [from, to] = [from, to].map(|minute| i64::from(*minute) * 60);
                (
                    self.second,
                    self.circuit.between(self.second.value, from, to),
                )
            }
            Condition::Weekdays(days) => {
                // The variable starts at 1, so the list's first place is never picked.
                let list: Vec<bool> = (0..=7).map(|day| days.contains(&day)).collect();
                (
                    self.weekday,
                    self.circuit.picks_among(self.weekday.value, &list),
                )
            }
            Condition::Date(comparison, date) => {
                let bound = date.num_days_from_ce().into();
                (self.date, self.compare(self.date, *comparison, bound))
            }
            Condition::Quantity(fact, comparison, bound) => {
                let input = self.fact(fact);
                (input, self.compare(input, *comparison, *bound))
            }
            Condition::Fact(fact) => {
                let input = self.fact(fact);
                (input, self.circuit.is_set(input.value))
            }
        };
        self.if_given(input, holds, !holds)
    }

    fn compare(&mut self, input: Input, comparison: Comparison, bound: i64) -> Bit {
        match comparison {
            Comparison::AtLeast => self.circuit.at_least(input.value, bound),
            Comparison::AtMost => !self.circuit.at_least(input.value, bound.saturating_add(1)),
        }
    }

    fn if_given(&mut self, input: Input, yes: Bit, no: Bit) -> Known {
        let given = self.circuit.is_set(input.given);
        Known {
            yes: self.circuit.all([given, yes]),
            no: self.circuit.all([given, no]),
        }
    }

    fn term_truth(&mut self, pass: Pass, kind: Kind, term: &Term, lean: Lean) -> Known {
        let domain = self.domain;
        let hierarchy = &domain.versions[pass.version].vocabulary[kind];
        let truth = |uses: &[TermUse]| {
            let used = match kind {
                Kind::Purpose => uses.get(pass.purpose).or(uses.first()),
                // A recipient that could be several terms is left open.
                _ => uses.first().filter(|_| uses.len() == 1),
            };
            Condition::term_truth(hierarchy, used, term, lean, FactKind::Purpose)
        };
        let truths: Vec<Truth> = domain
            .names(kind)
            .iter()
            .map(|name| truth(&name.uses[pass.version]))
            .collect();
        let input = if kind == Kind::Purpose {
            self.purpose
        } else {
            self.recipient
        };
        let [yes, no] = [Truth::True, Truth::False].map(|wanted| {
            let list: Vec<bool> = truths.iter().map(|truth| *truth == wanted).collect();
            self.circuit.picks_among(input.value, &list)
        });
        self.if_given(input, yes, no)
    }
}

fn lean(rule: &Rule) -> Lean {
    if rule.effect == Effect::Deny {
        Lean::Wide
    } else {
        Lean::Narrow
    }
}
