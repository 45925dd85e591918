//! The reference meaning of a policy. The checks and both exports are tested against it.

use std::collections::{BTreeSet, HashMap};

use super::binding::Systems;
use super::condition::{Circumstances, Condition, Fact, FactKind, Lean, Truth};
use super::id::content_id;
use super::request::{Answer, Decision, Query, Request};
use super::rule::{Effect, Origin, Policy, Rule, Scope};
use super::vocabulary::{Kind, Reach, Term, TermUse, Vocabulary};
use crate::error::Result;

/// The rules that take part in decisions, indexed.
#[derive(Debug)]
pub struct Decider {
    pub vocabulary: Vocabulary,
    /// The enforced permits and prohibitions, and those that separation of duty adds.
    pub rules: Vec<Rule>,
    /// For each rule, the permits that are exceptions to it.
    pub lifted_by: Vec<Vec<usize>>,
    /// The facts that the rules depend on, by id.
    pub facts: HashMap<String, Fact>,
    /// What the terms and facts stand for, once they are bound.
    pub systems: Systems,
    by_resource: HashMap<Option<Term>, Vec<usize>>,
}

/// One action on one resource, for at most one purpose.
#[derive(Clone, Copy)]
struct Point<'a> {
    roles: &'a [TermUse],
    action: &'a TermUse,
    resource: &'a TermUse,
    circumstances: Circumstances<'a>,
}

impl Decider {
    pub fn new(policy: &Policy) -> Self {
        let deciding = policy
            .rules
            .iter()
            .filter(|rule| rule.is_enforced(Effect::Permit) || rule.is_enforced(Effect::Deny));
        let rules: Vec<Rule> = deciding.cloned().chain(separation_guards(policy)).collect();
        let position: HashMap<&str, usize> = rules
            .iter()
            .enumerate()
            .map(|(index, rule)| (rule.id.as_str(), index))
            .collect();
        let (mut lifted_by, mut by_resource) =
            (vec![Vec::new(); rules.len()], HashMap::<_, Vec<_>>::new());
        for (index, rule) in rules.iter().enumerate() {
            by_resource
                .entry(rule.resource.term.clone())
                .or_default()
                .push(index);
            for &lifted in rule
                .overrides
                .iter()
                .filter_map(|id| position.get(id.as_str()))
            {
                if rule.effect == Effect::Permit && rules[lifted].effect == Effect::Deny {
                    lifted_by[lifted].push(index);
                }
            }
        }
        let facts = rules
            .iter()
            .flat_map(|rule| rule.condition.facts())
            .map(|fact| (fact.id.clone(), fact.clone()))
            .collect();
        Self {
            vocabulary: policy.vocabulary.clone(),
            rules,
            lifted_by,
            facts,
            systems: Systems::default(),
            by_resource,
        }
    }

    pub fn interpret(&self, request: &Request) -> Result<Query> {
        self.systems.interpret(request, &self.vocabulary)
    }

    pub fn decide(&self, query: &Query) -> Answer {
        let purposes: Vec<Option<&TermUse>> = if query.purposes.is_empty() {
            vec![None]
        } else {
            query.purposes.iter().map(Some).collect()
        };
        let mut verdicts = Vec::new();
        let mut of_kinds = Vec::new();
        for resource in &query.resources {
            let candidates = self.candidates(resource);
            for (action, &purpose) in query
                .actions
                .iter()
                .flat_map(|action| purposes.iter().map(move |purpose| (action, purpose)))
            {
                let circumstances = Circumstances {
                    at: query.at,
                    purpose,
                    recipient: query.recipient.as_ref(),
                    facts: &query.facts,
                };
                let own = if matches!(resource, TermUse::KindOf(_)) {
                    &mut of_kinds
                } else {
                    &mut verdicts
                };
                own.push(self.decide_point(
                    Point {
                        roles: &query.roles,
                        action,
                        resource,
                        circumstances,
                    },
                    &candidates,
                ));
            }
        }
        // An unknown resource may be a kind of several. No permit reaches it, so it has the prohibitions of any.
        if of_kinds
            .iter()
            .any(|(decision, _)| *decision != Decision::NotApplicable)
        {
            of_kinds.retain(|(decision, _)| *decision != Decision::NotApplicable);
        }
        verdicts.extend(of_kinds);
        let decision = verdicts
            .iter()
            .map(|(decision, _)| *decision)
            .max()
            .unwrap_or(Decision::NotApplicable);
        let (mut deciding, mut missing) = (BTreeSet::new(), BTreeSet::new());
        for (index, truth) in verdicts
            .into_iter()
            .filter(|(each, _)| *each == decision)
            .flat_map(|(_, rules)| rules)
        {
            deciding.insert(index);
            if let Truth::Unknown(facts) = truth {
                missing.extend(facts);
            }
        }
        let deciding = || deciding.iter().map(|&index| &self.rules[index]);
        let duties: BTreeSet<&String> = deciding()
            .filter(|_| decision == Decision::Permit)
            .flat_map(|rule| &rule.duties)
            .collect();
        let used = query
            .roles
            .iter()
            .chain(&query.actions)
            .chain(&query.resources);
        Answer {
            decision,
            rules: deciding().map(|rule| rule.id.clone()).collect(),
            missing: missing.into_iter().collect(),
            duties: duties.into_iter().cloned().collect(),
            unknown: used
                .filter_map(|used| {
                    if let TermUse::Unknown(words) = used {
                        Some(words.clone())
                    } else {
                        None
                    }
                })
                .collect(),
        }
    }

    /// The rules that have a say in a request, whatever its circumstances.
    pub fn reaching(&self, query: &Query) -> Vec<&Rule> {
        let circumstances = Circumstances {
            at: None,
            purpose: None,
            recipient: None,
            facts: &query.facts,
        };
        let mut found = BTreeSet::new();
        for (resource, action) in query
            .resources
            .iter()
            .flat_map(|resource| query.actions.iter().map(move |action| (resource, action)))
        {
            let point = Point {
                roles: &query.roles,
                action,
                resource,
                circumstances,
            };
            found.extend(
                self.candidates(resource)
                    .into_iter()
                    .filter(|&index| self.reach(index, point) != Reach::None),
            );
        }
        found.into_iter().map(|index| &self.rules[index]).collect()
    }

    /// The terms of which a scope covers at least so much, in a rule with this effect.
    pub fn covered(&self, effect: Effect, kind: Kind, scope: &Scope, least: Reach) -> Vec<&Term> {
        let hierarchy = &self.vocabulary[kind];
        let candidates: Vec<&Term> = scope.term.as_ref().map_or_else(
            || hierarchy.terms().collect(),
            |term| hierarchy.overlapping(term).into_iter().collect(),
        );
        let covers = |term: &&Term| {
            let used = TermUse::Exactly((*term).clone());
            !hierarchy.concepts[*term].stand_in
                && if kind == Kind::Role {
                    scope.binds(effect, &[used], hierarchy)
                } else {
                    scope.reach(effect, &used, hierarchy) >= least
                }
        };
        candidates.into_iter().filter(covers).collect()
    }

    /// The rules that could reach any part of a resource.
    pub fn candidates(&self, resource: &TermUse) -> BTreeSet<usize> {
        let related = match resource {
            TermUse::Exactly(term) | TermUse::KindOf(term) => {
                self.vocabulary[Kind::Resource].overlapping(term)
            }
            TermUse::Unknown(_) => BTreeSet::new(),
        };
        let keys = related.into_iter().cloned().map(Some).chain([None]);
        keys.filter_map(|key| self.by_resource.get(&key))
            .flatten()
            .copied()
            .collect()
    }

    /// The decision, and the rules behind it with how surely each applies.
    fn decide_point(
        &self,
        point: Point,
        candidates: &BTreeSet<usize>,
    ) -> (Decision, Vec<(usize, Truth)>) {
        let applying = |effect: Effect| {
            let of_effect = candidates
                .iter()
                .filter(|&&index| self.rules[index].effect == effect);
            let each = of_effect
                .map(|&index| (index, self.applies(index, point)))
                .filter(|(_, truth)| *truth != Truth::False);
            each.partition::<Vec<_>, _>(|(_, truth)| *truth == Truth::True)
        };
        let ((permits, open_permits), (mut bans, mut open_bans)) =
            (applying(Effect::Permit), applying(Effect::Deny));
        let may_be_permitted = !permits.is_empty() || !open_permits.is_empty();
        if !may_be_permitted {
            bans.retain(|(index, _)| self.rules[*index].origin != Origin::Separated);
            open_bans.retain(|(index, _)| {
                self.rules[*index].origin != Origin::Separated
                    && self.reach(*index, point) == Reach::Whole
            });
        }
        if !bans.is_empty() {
            (Decision::Deny, bans)
        } else if !permits.is_empty() {
            if open_bans.is_empty() {
                (Decision::Permit, permits)
            } else {
                (Decision::Conditional, open_bans)
            }
        } else if may_be_permitted || self.is_gated(&open_bans) {
            (Decision::Conditional, [open_permits, open_bans].concat())
        } else if open_bans.is_empty() {
            (Decision::NotApplicable, Vec::new())
        } else {
            // No fact could open it, and a prohibition applies until its condition is known to be false.
            (Decision::Deny, open_bans)
        }
    }

    /// Whether a gate speaks of the request at least as exactly as any other prohibition that may apply.
    fn is_gated(&self, open_bans: &[(usize, Truth)]) -> bool {
        let exactness = |rule: &Rule| {
            let concepts = &self.vocabulary[Kind::Resource].concepts;
            let resource = rule
                .resource
                .term
                .as_ref()
                .and_then(|term| concepts.get(term));
            (
                resource.is_some_and(|own| !own.stand_in),
                rule.action.term.is_some(),
            )
        };
        let rules = open_bans.iter().map(|(index, _)| &self.rules[*index]);
        let best = rules.map(|rule| (exactness(rule), rule.is_gate())).max();
        best.is_some_and(|(_, is_gate)| is_gate)
    }

    fn reach(&self, index: usize, point: Point) -> Reach {
        let rule = &self.rules[index];
        if !rule
            .subject
            .binds(rule.effect, point.roles, &self.vocabulary[Kind::Role])
        {
            return Reach::None;
        }
        let action = rule
            .action
            .reach(rule.effect, point.action, &self.vocabulary[Kind::Action]);
        action.min(rule.resource.reach(
            rule.effect,
            point.resource,
            &self.vocabulary[Kind::Resource],
        ))
    }

    fn applies(&self, index: usize, point: Point) -> Truth {
        let rule = &self.rules[index];
        let reached = match self.reach(index, point) {
            Reach::None => return Truth::False,
            Reach::Part => Truth::unknown(Fact::of_field(FactKind::Scope)),
            Reach::Whole => Truth::True,
        };
        let lean = if rule.effect == Effect::Deny {
            Lean::Wide
        } else {
            Lean::Narrow
        };
        let own = reached.and(
            rule.condition
                .truth(point.circumstances, &self.vocabulary, lean),
        );
        self.lifted_by[index].iter().fold(own, |truth, &exception| {
            truth.and(!self.applies(exception, point))
        })
    }
}

/// Whoever is permitted one of two separated actions may take the other only on the fact that they did not take it.
pub fn separation_guards(policy: &Policy) -> Vec<Rule> {
    let vocabulary = &policy.vocabulary;
    let mut guards = Vec::new();
    for separation in &policy.separations {
        let resources = separation
            .resource
            .term
            .as_ref()
            .map(|term| vocabulary[Kind::Resource].overlapping(term));
        let on_resource = |rule: &&Rule| {
            resources
                .as_ref()
                .zip(rule.resource.term.as_ref())
                .is_none_or(|(related, term)| related.contains(term))
        };
        let [first, second] = &separation.actions;
        for (guarded, other) in [(first, second), (second, first)] {
            let other_action = TermUse::Exactly(other.term.clone());
            let permits = policy
                .rules
                .iter()
                .filter(|rule| rule.is_enforced(Effect::Permit))
                .filter(on_resource);
            let permits = permits.filter(|rule| {
                rule.action
                    .reach(Effect::Permit, &other_action, &vocabulary[Kind::Action])
                    != Reach::None
            });
            // The permit's exclusions are left out: a guard that binds too many opens no access.
            for role in permits
                .map(|rule| &rule.subject.term)
                .collect::<BTreeSet<_>>()
            {
                let subject = Scope {
                    term: role.clone(),
                    except: separation.subject.except.clone(),
                    ..Scope::default()
                };
                let action = Scope {
                    term: Some(guarded.term.clone()),
                    words: Some(guarded.words.clone()),
                    ..Scope::default()
                };
                let resource = separation.resource.words.as_deref().unwrap_or("resource");
                guards.push(Rule {
                    id: content_id(&separation.id, &(role, &guarded.term)),
                    origin: Origin::Separated,
                    condition: Condition::named(&format!(
                        "they did not {} this {resource}",
                        other.words
                    ))
                    .negated(),
                    ..Rule::new(
                        Effect::Deny,
                        &separation.sentence,
                        [subject, action, separation.resource.clone()],
                    )
                });
            }
        }
    }
    guards
}
