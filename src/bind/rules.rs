//! Rules whose terms are ids, which `decide`, the checks and both exports take as they take any rules.
//!
//! Each term that a rule names becomes a stand-in, with the entries that it covers directly beneath it.

use std::collections::{BTreeMap, BTreeSet};

use super::meaning::{Meaning, Meanings};
use crate::policy::{
    Concept, Condition, Decider, Effect, Hierarchy, Kind, Link, Passage, Policy, Reach, Rule,
    Scope, Term, TermUse, Vocabulary,
};

/// What a permit for anyone or anything covers. It leaves out the entries that are bound to nothing.
const ANY_BOUND: &str = "“” any that is bound";

/// The id of the rule that a bound rule was made from.
pub fn stated_id(id: &str) -> &str {
    id.split_once('/').map_or(id, |(stated, _)| stated)
}

/// No id has these marks.
fn stand_in(term: &str) -> Term {
    format!("“{term}”")
}

/// What stands for the parts of an entry. A prohibition that covers it reaches the entry in part.
fn inside(id: &str) -> Term {
    format!("inside “{id}”")
}

pub fn recipients(condition: &Condition) -> impl Iterator<Item = &Term> {
    condition.atoms().into_iter().filter_map(|atom| match atom {
        Condition::Recipient(term) => Some(term),
        _ => None,
    })
}

/// The terms that a rule names.
pub fn named_terms(rule: &Rule) -> impl Iterator<Item = (Kind, &Term)> {
    let of_scopes = rule.scopes().into_iter().flat_map(|(kind, scope)| {
        let terms = scope.term.iter().chain(&scope.except);
        terms.map(move |term| (kind, term))
    });
    of_scopes.chain(recipients(&rule.condition).map(|term| (Kind::Role, term)))
}

/// The hierarchy of one kind's ids, as it is built.
struct Ids<'a> {
    documents: &'a Hierarchy,
    meanings: &'a Meanings,
    concepts: BTreeMap<Term, Concept>,
    links: BTreeSet<Link>,
}

/// A prohibition's scope, narrowed to entries at which the same ones of its exceptions reach.
struct Share {
    scope: Scope,
    excepted: Vec<bool>,
}

impl<'a> Ids<'a> {
    fn new(words: &'a Decider, kind: Kind, meanings: &'a Meanings) -> Self {
        let named = words.rules.iter().flat_map(named_terms);
        let named: BTreeSet<&Term> = named
            .filter_map(|(own, term)| (own == kind).then_some(term))
            .collect();
        let mut ids = Self {
            documents: &words.vocabulary[kind],
            meanings,
            concepts: BTreeMap::new(),
            links: BTreeSet::new(),
        };
        for (id, meaning) in meanings {
            ids.concepts.insert(id.clone(), Concept::default());
            let above = meaning.above(ids.documents);
            for (term, passes) in above.iter().filter(|(term, _)| named.contains(*term)) {
                ids.link(id, &stand_in(term), *passes);
            }
            if above.values().any(|passes| *passes) {
                ids.link(id, ANY_BOUND, true);
            }
            for term in meaning.touching(ids.documents) {
                if named.contains(term) && !above.contains_key(term) {
                    ids.link_inside(id, &stand_in(term));
                }
            }
        }
        ids
    }

    fn link(&mut self, narrower: &str, broader: &str, passes_permits: bool) {
        for term in [narrower, broader] {
            self.concepts.entry(term.into()).or_insert_with(|| Concept {
                stand_in: true,
                ..Concept::default()
            });
        }
        self.links.insert(Link {
            narrower: narrower.into(),
            broader: broader.into(),
            passage: if passes_permits {
                Passage::Stated
            } else {
                Passage::Modifier
            },
            sentence: None,
        });
    }

    fn link_inside(&mut self, id: &str, broader: &str) {
        self.link(&inside(id), id, false);
        self.link(&inside(id), broader, false);
    }

    /// How much of an entry a prohibition's scope covers, through each term that the entry is or holds.
    fn reaches(&self, scope: &Scope, meaning: &Meaning) -> Vec<(TermUse, Reach)> {
        let whole = meaning
            .whole
            .iter()
            .map(|used| (used.clone(), Reach::Whole));
        let parts = meaning.parts.iter().cloned().map(TermUse::Exactly);
        let reach = |(used, most): (TermUse, Reach)| {
            let reach = scope.reach(Effect::Deny, &used, self.documents).min(most);
            (reach != Reach::None).then_some((used, reach))
        };
        whole
            .chain(parts.map(|used| (used, Reach::Part)))
            .filter_map(reach)
            .collect()
    }

    /// An exclusion or an exception for one of an entry's terms must not free the entry's other terms.
    fn shares(&mut self, ban: &str, scope: &Scope, exceptions: &[&Scope]) -> Vec<Share> {
        let mut groups = BTreeMap::<Vec<bool>, Term>::new();
        for (id, meaning) in self.meanings {
            for (used, reach) in self.reaches(scope, meaning) {
                let covers = |exception: &&Scope| {
                    exception.reach(Effect::Permit, &used, self.documents) == Reach::Whole
                };
                let name = format!("“{ban}” {}", groups.len());
                let excepted = exceptions.iter().map(covers).collect();
                let group = groups.entry(excepted).or_insert(name);
                if reach == Reach::Whole {
                    self.link(id, group, true);
                } else {
                    self.link_inside(id, group);
                }
            }
        }
        if groups.is_empty() {
            groups.insert(vec![false; exceptions.len()], format!("“{ban}” 0"));
        }
        let share = |(excepted, group)| Share {
            scope: Scope {
                term: Some(group),
                words: Some(scope.phrase("anything")),
                ..Scope::default()
            },
            excepted,
        };
        groups.into_iter().map(share).collect()
    }
}

fn with_stand_ins(scope: &Scope, kind: Kind, effect: Effect) -> Scope {
    let everything = if kind == Kind::Role {
        "anyone"
    } else {
        "anything"
    };
    let any_bound = (effect == Effect::Permit).then(|| ANY_BOUND.into());
    let words = scope.words.as_deref().or(scope.term.as_deref());
    Scope {
        term: scope.term.as_deref().map(stand_in).or(any_bound),
        words: Some(words.unwrap_or(everything).into()),
        span: scope.span,
        except: scope.except.iter().map(|term| stand_in(term)).collect(),
    }
}

fn scope_of(rule: &Rule, kind: Kind) -> &Scope {
    rule.scopes()[kind as usize].1
}

struct Translation<'a> {
    words: &'a Decider,
    ids: BTreeMap<Kind, Ids<'a>>,
}

impl Translation<'_> {
    fn scope(&self, rule: &Rule, kind: Kind) -> Scope {
        let scope = scope_of(rule, kind);
        if self.ids.contains_key(&kind) {
            with_stand_ins(scope, kind, rule.effect)
        } else {
            scope.clone()
        }
    }

    fn rule(&self, rule: &Rule) -> Rule {
        let has_role_ids = self.ids.contains_key(&Kind::Role);
        let condition = rule.condition.clone().map_atoms(&mut |atom| match atom {
            Condition::Recipient(term) if has_role_ids => Condition::Recipient(stand_in(&term)),
            other => other,
        });
        Rule {
            subject: self.scope(rule, Kind::Role),
            action: self.scope(rule, Kind::Action),
            resource: self.scope(rule, Kind::Resource),
            condition,
            overrides: BTreeSet::new(),
            ..rule.clone()
        }
    }

    fn shares(&mut self, index: usize, kind: Kind) -> Vec<Share> {
        let (rules, lifted_by) = (&self.words.rules, &self.words.lifted_by[index]);
        let (ban, scope) = (&rules[index], scope_of(&rules[index], kind));
        let exceptions: Vec<&Scope> = lifted_by
            .iter()
            .map(|&exception| scope_of(&rules[exception], kind))
            .collect();
        let is_plain = exceptions.is_empty() && scope.except.is_empty();
        match self.ids.get_mut(&kind) {
            Some(ids) if !is_plain => ids.shares(&ban.id, scope, &exceptions),
            _ => vec![Share {
                scope: self.scope(ban, kind),
                excepted: vec![true; exceptions.len()],
            }],
        }
    }
}

pub fn in_ids(words: &Decider, meanings: &BTreeMap<Kind, Meanings>) -> Decider {
    let ids = meanings.iter();
    let ids = ids.map(|(&kind, meanings)| (kind, Ids::new(words, kind, meanings)));
    let mut translation = Translation {
        words,
        ids: ids.collect(),
    };
    let mut made: Vec<Vec<Rule>> = words
        .rules
        .iter()
        .map(|rule| vec![translation.rule(rule)])
        .collect();
    for index in (0..made.len()).filter(|&index| words.rules[index].effect == Effect::Deny) {
        let ban = made[index].remove(0);
        let [actions, resources] =
            [Kind::Action, Kind::Resource].map(|kind| translation.shares(index, kind));
        let pairs = actions
            .iter()
            .flat_map(|action| resources.iter().map(move |resource| (action, resource)));
        for ((action, resource), number) in pairs.zip(1..) {
            let id = match number {
                1 => ban.id.clone(),
                _ => format!("{}/{number}", ban.id),
            };
            for (at, &exception) in words.lifted_by[index].iter().enumerate() {
                if action.excepted[at] && resource.excepted[at] {
                    made[exception][0].overrides.insert(id.clone());
                }
            }
            made[index].push(Rule {
                id,
                action: action.scope.clone(),
                resource: resource.scope.clone(),
                ..ban.clone()
            });
        }
    }
    let vocabulary = Vocabulary::from_fn(|kind| match translation.ids.remove(&kind) {
        Some(ids) => Hierarchy::new(kind, ids.concepts, ids.links).into_ids(),
        None => words.vocabulary[kind].clone(),
    });
    let mut decider = Decider::new(&Policy {
        rules: made.concat(),
        vocabulary,
        ..Policy::default()
    });
    decider.systems = words.systems.clone();
    decider
}
