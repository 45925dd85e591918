//! Targets, rules and the combining algorithms as formulas. It restates `evaluate.rs` and `combine.rs`.

use std::collections::{BTreeMap, HashMap};

use super::expressions::{Attributes, Evaluator, Possible, Scope};
use super::sieve::Sieves;
use crate::circuit::{Bit, Circuit};
use crate::xacml::evaluate::{Prepared, XacmlPolicy};
use crate::xacml::function::Operation;
use crate::xacml::model::Target;
use crate::xacml::{Algorithm, Body, Data, Designator, Effect, Expression, Match, Node};

const PERMIT: usize = Effect::Permit as usize;
const DENY: usize = Effect::Deny as usize;

pub struct Outcome {
    /// That the answer is Permit.
    pub permit: Bit,
    /// That each obligation comes with that Permit, by its id.
    pub obligations: BTreeMap<String, Bit>,
    /// False if a function had too many combinations to try.
    pub is_complete: bool,
}

/// At most one of the five holds, and none for NotApplicable.
#[derive(Clone)]
struct Verdict {
    /// By [`Effect`].
    effect: [Bit; 2],
    /// Indeterminate, with the one effect that it could have had.
    could_be: [Bit; 2],
    could_be_either: Bit,
    /// They mean nothing unless the effect is Permit.
    obligations: Vec<(String, Bit)>,
}

const NOT_APPLICABLE: Verdict = Verdict {
    effect: [Bit::FALSE; 2],
    could_be: [Bit::FALSE; 2],
    could_be_either: Bit::FALSE,
    obligations: Vec::new(),
};

impl Verdict {
    fn errors(&self) -> [Bit; 3] {
        [
            self.could_be[PERMIT],
            self.could_be[DENY],
            self.could_be_either,
        ]
    }
}

/// Where neither holds, the target is Indeterminate.
#[derive(Clone, Copy)]
struct Matched {
    yes: Bit,
    no: Bit,
}

/// A policy's outcomes on one circuit, as one attribute takes value after value. Each costs only the rules that the
/// value can reach.
pub struct Sweep<'a> {
    root: &'a Prepared,
    sieves: Sieves,
    steady: HashMap<*const Expression, Possible>,
    generation: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(policy: &'a XacmlPolicy, swept: &Designator) -> Self {
        Self {
            root: &policy.root,
            sieves: Sieves::new(&policy.root, swept),
            steady: HashMap::new(),
            generation: 0,
        }
    }

    pub fn outcome(&mut self, circuit: &mut Circuit, attributes: &Attributes) -> Outcome {
        if std::mem::replace(&mut self.generation, attributes.generation) != attributes.generation {
            self.steady.clear();
        }
        let mut evaluator = Evaluator {
            circuit,
            attributes,
            sieves: &self.sieves,
            steady: &mut self.steady,
            is_changing: false,
            is_complete: true,
        };
        let (_, verdict) = evaluator.decide(self.root, &mut Scope::default());
        let mut obligations = BTreeMap::new();
        for (id, when) in verdict.obligations {
            let known = obligations.entry(id).or_insert(Bit::FALSE);
            *known = evaluator.circuit.any([*known, when]);
        }
        Outcome {
            permit: verdict.effect[PERMIT],
            obligations,
            is_complete: evaluator.is_complete,
        }
    }
}

impl Evaluator<'_> {
    fn matches_one(&mut self, each: &Match) -> Matched {
        let bag = self.bag(&each.designator);
        if each.function.operation == Operation::Equal {
            let yes = self.contains(&bag, &each.value);
            let no = self.circuit.all([!yes, !bag.error]);
            return Matched { yes, no };
        }
        let literal = Possible::bag(vec![(Bit::TRUE, each.value.clone())], true);
        let (results, error) = self.each_result(&each.function, &[literal, bag.clone()]);
        let holding = results
            .iter()
            .filter(|(_, value)| value.data == Data::Boolean(true));
        let yes = self.circuit.any(holding.map(|(when, _)| *when));
        Matched {
            yes,
            no: self.circuit.all([!yes, !error, !bag.error]),
        }
    }

    fn matches(&mut self, target: &Target) -> Matched {
        // An attribute with few candidates may rule the target out before one with many is looked at.
        let mut parts: Vec<&Vec<Vec<Match>>> = target.iter().collect();
        parts.sort_by_cached_key(|any| {
            let first = any.iter().flatten().next();
            first
                .and_then(|first| self.attributes.get(&first.designator))
                .map(|bag| bag.members.len())
        });
        let mut whole = Matched {
            yes: Bit::TRUE,
            no: Bit::FALSE,
        };
        for any in parts {
            let (mut yes, mut no) = (Vec::new(), Vec::new());
            for all in any {
                let each: Vec<Matched> = all.iter().map(|each| self.matches_one(each)).collect();
                yes.push(self.circuit.all(each.iter().map(|matched| matched.yes)));
                no.push(self.circuit.any(each.iter().map(|matched| matched.no)));
            }
            let (yes, no) = (self.circuit.any(yes), self.circuit.all(no));
            whole = Matched {
                yes: self.circuit.all([whole.yes, yes]),
                no: self.circuit.any([whole.no, no]),
            };
            if whole.no == Bit::TRUE {
                break;
            }
        }
        whole
    }

    fn decide<'a>(&mut self, prepared: &'a Prepared, outer: &mut Scope<'a>) -> (Matched, Verdict) {
        let node = &prepared.node;
        let matched = self.matches(&node.target);
        if matched.no == Bit::TRUE {
            return (matched, NOT_APPLICABLE);
        }
        let scope = match &node.body {
            Body::Policy { variables, .. } => &mut Scope {
                definitions: Some(variables),
                ..Scope::default()
            },
            _ => outer,
        };
        let mut verdict = NOT_APPLICABLE;
        match &node.body {
            Body::Rule { effect, condition } => {
                let value = condition
                    .as_ref()
                    .map(|condition| self.evaluate(condition, scope));
                let (holds, error) = value.map_or((Bit::TRUE, Bit::FALSE), |value| {
                    (self.is_true(&value), value.error)
                });
                verdict.effect[*effect as usize] = self.circuit.all([matched.yes, holds, !error]);
                verdict.could_be[*effect as usize] = self.circuit.any([!matched.yes, error]);
            }
            Body::Policy { algorithm, .. } | Body::PolicySet { algorithm, .. } => {
                let swept = self.attributes.get(&self.sieves.swept);
                let values = swept.into_iter().flat_map(|bag| bag.members.iter());
                let reachable = self
                    .sieves
                    .reachable(prepared, values.map(|(_, value)| value));
                let children = reachable
                    .into_iter()
                    .map(|place| self.decide(&prepared.children[place], scope));
                let children = children
                    .filter(|(matched, _)| matched.no != Bit::TRUE)
                    .collect();
                verdict = self.combine(*algorithm, children);
            }
            Body::Reference { .. } => verdict.could_be_either = Bit::TRUE,
        }
        (matched, self.conclude(node, matched, verdict, scope))
    }

    /// Applies the target and the node's own obligations and advice.
    fn conclude<'a>(
        &mut self,
        node: &'a Node,
        matched: Matched,
        mut verdict: Verdict,
        scope: &mut Scope<'a>,
    ) -> Verdict {
        for effect in [Effect::Permit, Effect::Deny] {
            let directives = || {
                node.directives
                    .iter()
                    .filter(|directive| directive.on == effect)
            };
            let mut faults = vec![!matched.yes];
            let assignments = directives().flat_map(|directive| &directive.assignments);
            faults.extend(
                assignments.map(|assignment| self.evaluate(&assignment.value, scope).error),
            );
            let (fault, reached) = (self.circuit.any(faults), verdict.effect[effect as usize]);
            let spoilt = self.circuit.all([reached, fault]);
            let could_be = self
                .circuit
                .any([verdict.could_be[effect as usize], spoilt]);
            verdict.effect[effect as usize] = self.circuit.all([reached, !fault]);
            verdict.could_be[effect as usize] = self.circuit.all([could_be, !matched.no]);
            let owed = directives()
                .filter(|directive| directive.is_obligation && effect == Effect::Permit);
            verdict
                .obligations
                .extend(owed.map(|directive| (directive.id.clone(), Bit::TRUE)));
        }
        verdict.could_be_either = self.circuit.all([verdict.could_be_either, !matched.no]);
        verdict
    }

    fn combine(&mut self, algorithm: Algorithm, children: Vec<(Matched, Verdict)>) -> Verdict {
        let (targets, mut children): (Vec<Matched>, Vec<Verdict>) = children.into_iter().unzip();
        if algorithm == Algorithm::FirstApplicable {
            self.keep_first(&mut children);
        }
        let mut any = self.any_child(&children);
        let error = self.circuit.any(any.errors());
        let mut verdict = NOT_APPLICABLE;
        match algorithm {
            Algorithm::FirstApplicable => verdict = any,
            Algorithm::OnlyOneApplicable => {
                let mut faults = vec![
                    self.circuit
                        .at_least_two(targets.iter().map(|target| target.yes)),
                ];
                faults.extend(
                    targets
                        .iter()
                        .map(|target| self.circuit.all([!target.yes, !target.no])),
                );
                let fault = self.circuit.any(faults);
                self.confine(&mut any, !fault);
                any.could_be_either = self.circuit.any([any.could_be_either, fault]);
                verdict = any;
            }
            Algorithm::Unless(effect) => {
                verdict.effect[effect as usize] = any.effect[effect as usize];
                verdict.effect[effect.opposite() as usize] = !any.effect[effect as usize];
            }
            Algorithm::LegacyOverrides(Effect::Deny) => {
                verdict.effect[DENY] = self.circuit.any([any.effect[DENY], error]);
                verdict.effect[PERMIT] = self
                    .circuit
                    .all([any.effect[PERMIT], !verdict.effect[DENY]]);
            }
            Algorithm::LegacyOverrides(Effect::Permit) => {
                verdict.effect[PERMIT] = any.effect[PERMIT];
                verdict.effect[DENY] = self.circuit.all([any.effect[DENY], !any.effect[PERMIT]]);
                verdict.could_be_either =
                    self.circuit
                        .all([error, !any.effect[PERMIT], !any.effect[DENY]]);
            }
            Algorithm::Overrides(effect) => verdict = self.overrides(effect, &any),
        }
        verdict.obligations = self.obligations(algorithm, children);
        verdict
    }

    /// That some child has each result.
    fn any_child(&mut self, children: &[Verdict]) -> Verdict {
        Verdict {
            effect: [PERMIT, DENY].map(|effect| {
                self.circuit
                    .any(children.iter().map(|child| child.effect[effect]))
            }),
            could_be: [PERMIT, DENY].map(|effect| {
                self.circuit
                    .any(children.iter().map(|child| child.could_be[effect]))
            }),
            could_be_either: self
                .circuit
                .any(children.iter().map(|child| child.could_be_either)),
            obligations: Vec::new(),
        }
    }

    /// Makes a verdict NotApplicable except where `when` holds.
    fn confine(&mut self, verdict: &mut Verdict, when: Bit) {
        for result in verdict
            .effect
            .iter_mut()
            .chain(&mut verdict.could_be)
            .chain([&mut verdict.could_be_either])
        {
            *result = self.circuit.all([*result, when]);
        }
    }

    fn keep_first(&mut self, children: &mut [Verdict]) {
        let mut earlier = Bit::FALSE;
        for child in children {
            let so_far = self.circuit.any(
                child
                    .effect
                    .into_iter()
                    .chain(child.errors())
                    .chain([earlier]),
            );
            self.confine(child, !earlier);
            earlier = so_far;
        }
    }

    fn overrides(&mut self, effect: Effect, any: &Verdict) -> Verdict {
        let (winning, losing) = (effect as usize, effect.opposite() as usize);
        let (wins, loses) = (any.effect[winning], any.effect[losing]);
        let could_win = self
            .circuit
            .any([any.could_be[winning], any.could_be_either]);
        let could_lose = self
            .circuit
            .any([loses, any.could_be[losing], any.could_be_either]);
        let mut verdict = NOT_APPLICABLE;
        verdict.effect[winning] = wins;
        verdict.effect[losing] = self.circuit.all([!wins, !could_win, loses]);
        verdict.could_be[winning] = self.circuit.all([!wins, could_win, !could_lose]);
        verdict.could_be[losing] = self.circuit.all([!wins, !could_win, !loses, could_lose]);
        verdict.could_be_either = self.circuit.all([!wins, could_win, could_lose]);
        verdict
    }

    /// Those of every child that permits, or of the first where a Permit ends the evaluation.
    fn obligations(&mut self, algorithm: Algorithm, children: Vec<Verdict>) -> Vec<(String, Bit)> {
        let stops = matches!(
            algorithm,
            Algorithm::Overrides(Effect::Permit)
                | Algorithm::LegacyOverrides(Effect::Permit)
                | Algorithm::Unless(Effect::Permit)
        );
        let (mut stopped, mut all) = (Bit::FALSE, Vec::new());
        for child in children {
            let permits = child.effect[PERMIT];
            for (id, when) in child.obligations {
                all.push((id, self.circuit.all([when, permits, !stopped])));
            }
            if stops {
                stopped = self.circuit.any([stopped, permits]);
            }
        }
        all
    }
}
