//! The terms that two rules both reach.

use crate::policy::{Effect, Hierarchy, Kind, Reach, Rule, Scope, Term, TermUse, Vocabulary};

/// The terms that fall under both scopes, the broadest first.
fn shared<'a>(hierarchy: &'a Hierarchy, kind: Kind, pair: [(&Rule, &Scope); 2]) -> Vec<&'a Term> {
    let covers = |term: &Term, (rule, scope): (&Rule, &Scope)| {
        let used = TermUse::Exactly(term.clone());
        if kind == Kind::Role {
            scope.binds(rule.effect, &[used], hierarchy)
        } else {
            scope.reach(rule.effect, &used, hierarchy) != Reach::None
        }
    };
    let candidates: Vec<&Term> = match pair
        .iter()
        .find_map(|(rule, scope)| scope.term.as_ref().filter(|_| rule.effect != Effect::Deny))
        .or(pair.iter().find_map(|(_, scope)| scope.term.as_ref()))
    {
        Some(term) => hierarchy
            .below(term)
            .filter(|term| !hierarchy.concepts[*term].stand_in)
            .collect(),
        None => hierarchy.terms().collect(),
    };
    let mut both: Vec<&Term> = candidates
        .into_iter()
        .filter(|term| pair.iter().all(|&each| covers(term, each)))
        .collect();
    // A term that the prohibition covers whole shows the clash best.
    let partly = |term: &Term| {
        kind != Kind::Role
            && pair.iter().any(|(rule, scope)| {
                scope.reach(rule.effect, &TermUse::Exactly(term.clone()), hierarchy) == Reach::Part
            })
    };
    both.sort_by_cached_key(|term| (partly(term), hierarchy.above(term).count()));
    both
}

pub(super) fn shared_terms<'a>(
    vocabulary: &'a Vocabulary,
    [one, other]: [&Rule; 2],
) -> [Vec<&'a Term>; 3] {
    std::array::from_fn(|slot| {
        let (kind, scope) = one.scopes()[slot];
        shared(
            &vocabulary[kind],
            kind,
            [(one, scope), (other, other.scopes()[slot].1)],
        )
    })
}
