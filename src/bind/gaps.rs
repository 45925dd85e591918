//! What the bindings leave out.

use std::collections::{BTreeMap, BTreeSet};

use super::Deployed;
use super::meaning::{Meanings, term_of};
use super::rules::{named_terms, recipients};
use crate::policy::{Condition, Effect, Fact, Kind, Origin, Policy, Rule, Term};

/// A rule with terms that no entry, prefix or tag is bound to.
pub struct Unbound<'a> {
    pub rule: &'a Rule,
    pub terms: Vec<(Kind, &'a Term)>,
}

#[derive(Default)]
pub struct Gaps<'a> {
    /// Prohibitions that can never fire, and permits with an exclusion that never can.
    pub lost_limits: Vec<Unbound<'a>>,
    /// Permits that grant nothing.
    pub idle_permits: Vec<Unbound<'a>>,
    /// Rules about what a person says that the systems do not have.
    pub dismissed: Vec<Unbound<'a>>,
    /// The entries that no rule's term reaches.
    pub uncovered: Vec<(Kind, &'a str)>,
    /// The terms that nobody has bound or dismissed, with the rules that name them.
    pub open_terms: BTreeMap<(Kind, &'a Term), Vec<&'a Rule>>,
    /// The facts that an enforcement point would still have to supply by their wording, with their rules.
    pub open_facts: BTreeMap<&'a Fact, Vec<&'a Rule>>,
}

/// What the bindings of one kind reach.
#[derive(Default)]
struct Coverage<'a> {
    permitted: BTreeSet<&'a Term>,
    forbidden: BTreeSet<&'a Term>,
    /// The terms that a statement binds.
    named: BTreeSet<Term>,
    /// The terms that are bound to nothing, and those beneath them.
    absent: BTreeSet<&'a Term>,
}

impl<'a> Coverage<'a> {
    fn new(policy: &'a Policy, kind: Kind, meanings: &Meanings) -> Self {
        let (hierarchy, mut coverage) = (&policy.vocabulary[kind], Self::default());
        for meaning in meanings.values() {
            for (term, passes) in meaning.above(hierarchy) {
                coverage.forbidden.insert(term);
                coverage.permitted.extend(passes.then_some(term));
            }
            if kind != Kind::Role {
                coverage.forbidden.extend(meaning.touching(hierarchy));
            }
        }
        for binding in policy.bindings.of_terms(kind) {
            let Some(term) = hierarchy.named(&binding.words) else {
                continue;
            };
            coverage.named.insert(term.clone());
            if binding.targets().next().is_none() {
                coverage.absent.extend(hierarchy.below(term));
            }
        }
        coverage
    }
}

/// The recipients that a condition needs, or with `needed` false, those that it rules out.
fn recipients_where(condition: &Condition, needed: bool) -> Vec<&Term> {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => parts
            .iter()
            .flat_map(|part| recipients_where(part, needed))
            .collect(),
        Condition::Not(inner) => recipients_where(inner, !needed),
        atom if needed => recipients(atom).collect(),
        _ => Vec::new(),
    }
}

impl<'a> Gaps<'a> {
    fn add(&mut self, rule: &'a Rule, coverage: &BTreeMap<Kind, Coverage>) {
        let is_ban = rule.effect == Effect::Deny;
        let is_unreached = |(kind, term): &(Kind, &Term), by_ban: bool| {
            coverage.get(kind).is_some_and(|own| {
                let reached = if by_ban {
                    &own.forbidden
                } else {
                    &own.permitted
                };
                !reached.contains(term)
            })
        };
        let is_absent = |(kind, term): &(Kind, &Term)| {
            let own = coverage.get(kind);
            own.is_some_and(|own| own.absent.contains(term))
        };
        let scopes = rule.scopes().into_iter();
        let mut terms: Vec<_> = scopes
            .filter_map(|(kind, scope)| Some((kind, scope.term.as_ref()?)))
            .filter(|term| is_unreached(term, is_ban))
            .collect();
        if terms.iter().any(is_absent) {
            terms.retain(is_absent);
            return self.dismissed.push(Unbound { rule, terms });
        }
        for term @ (kind, name) in named_terms(rule) {
            let is_open = |own: &Coverage| !own.named.contains(name) && !is_absent(&term);
            if coverage.get(&kind).is_some_and(is_open) {
                self.open_terms.entry(term).or_default().push(rule);
            }
        }
        if !is_ban && !terms.is_empty() {
            return self.idle_permits.push(Unbound { rule, terms });
        }
        let excluded = rule.scopes().into_iter().filter(|_| !is_ban);
        let excluded =
            excluded.flat_map(|(kind, scope)| scope.except.iter().map(move |term| (kind, term)));
        let barred = recipients_where(&rule.condition, is_ban).into_iter();
        let limits = excluded.chain(barred.map(|term| (Kind::Role, term)));
        let is_live = terms.is_empty();
        terms.extend(limits.filter(|term| is_unreached(term, true) && !is_absent(term)));
        if !terms.is_empty() && rule.origin != Origin::Separated {
            self.lost_limits.push(Unbound { rule, terms });
        }
        if is_live {
            for fact in rule.condition.facts() {
                self.open_facts.entry(fact).or_default().push(rule);
            }
        }
    }
}

impl<'a> Deployed<'a> {
    pub fn gaps(self) -> Gaps<'a> {
        let (policy, words) = (self.policy, self.in_words());
        let meanings = || self.bound.into_iter().flat_map(|bound| &bound.meanings);
        let coverage = meanings()
            .map(|(&kind, meanings)| (kind, Coverage::new(policy, kind, meanings)))
            .collect();
        let mut gaps = Gaps::default();
        for rule in &words.rules {
            gaps.add(rule, &coverage);
        }
        gaps.open_facts
            .retain(|fact, _| !words.systems.tests.contains_key(&fact.id));
        gaps.open_terms.retain(|(kind, term), _| {
            let concept = policy.vocabulary[*kind].concepts.get(*term);
            concept.is_some_and(|concept| !concept.stand_in)
        });
        let named: BTreeSet<(Kind, &Term)> = words.rules.iter().flat_map(named_terms).collect();
        for (&kind, meanings) in meanings() {
            let hierarchy = &policy.vocabulary[kind];
            for (id, _) in policy.bindings.catalogue.of_kind(kind) {
                let meaning = &meanings[id];
                let terms = meaning.whole.iter().filter_map(term_of);
                let mut above = terms
                    .chain(&meaning.parts)
                    .flat_map(|term| hierarchy.above(term));
                if !above.any(|(term, _)| named.contains(&(kind, term))) {
                    gaps.uncovered.push((kind, id));
                }
            }
        }
        gaps
    }
}
