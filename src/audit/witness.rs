//! Showing that two rules clash, with a request that `decide` confirms, or saying why they do not.

use std::collections::BTreeSet;

use super::finding::Finding;
use crate::policy::{
    Circumstances, Decider, Decision, Effect, Hierarchy, Kind, Lean, Link, Origin, Passage, Reach,
    Request, Rule, Scope, Term, TermUse, Truth, Vocabulary, circumstances,
};

const MOST_CIRCUMSTANCES: usize = 2000;
/// Of a finding's pairs of rules, how many are tried for a witness.
const MOST_PAIRS: usize = 8;

pub(super) fn message(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "permit-deny" => "The same request is permitted and forbidden",
        "duty-deny" => "Someone must do what they are forbidden to do",
        "exclusivity" => "A permit reaches beyond an “only”",
        "held-clash" => "A held permit would clash with a prohibition",
        "widened-clash" => "A prohibition that names no resource may cover this rule",
        "possible-clash" => "These clash if their differently worded circumstances can meet",
        "unread-prohibition" => "A prohibition could not be read",
        _ => return None,
    })
}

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

fn shared_terms<'a>(vocabulary: &'a Vocabulary, [one, other]: [&Rule; 2]) -> [Vec<&'a Term>; 3] {
    std::array::from_fn(|slot| {
        let (kind, scope) = one.scopes()[slot];
        shared(
            &vocabulary[kind],
            kind,
            [(one, scope), (other, other.scopes()[slot].1)],
        )
    })
}

/// The circumstances in which both rules' conditions hold.
fn common_circumstances(vocabulary: &Vocabulary, pair: [&Rule; 2]) -> Vec<Request> {
    let holds = |request: &Request, rule: &Rule| {
        let Ok(query) = (Request {
            action: vec![String::new()],
            resource: vec![String::new()],
            ..request.clone()
        })
        .interpret(vocabulary) else {
            return false;
        };
        let given = Circumstances {
            at: query.at,
            purpose: query.purposes.first(),
            recipient: query.recipient.as_ref(),
            facts: &query.facts,
        };
        if rule.effect == Effect::Deny {
            rule.condition.truth(given, vocabulary, Lean::Wide) != Truth::False
        } else {
            rule.condition.truth(given, vocabulary, Lean::Narrow) == Truth::True
        }
    };
    let (samples, _) = circumstances(
        pair.map(|rule| (&rule.condition, vocabulary)),
        MOST_CIRCUMSTANCES,
    );
    samples
        .into_iter()
        .filter(|request| pair.iter().all(|rule| holds(request, rule)))
        .take(16)
        .collect()
}

/// A request that both rules reach and that `decide` does not permit.
fn witness(decider: &Decider, pair: [&Rule; 2], separated: bool) -> Option<(Request, Decision)> {
    let vocabulary = &decider.vocabulary;
    let [roles, mut actions, resources] = shared_terms(vocabulary, pair);
    if separated {
        actions = pair
            .iter()
            .filter_map(|rule| rule.action.term.as_ref())
            .take(1)
            .collect();
    }
    let situations = common_circumstances(vocabulary, if separated { [pair[0]; 2] } else { pair });
    let points = roles.iter().take(8).flat_map(|role| {
        resources
            .iter()
            .take(8)
            .flat_map(|resource| {
                actions
                    .first()
                    .map(|action| Request::new(role, action, resource))
            })
            .collect::<Vec<_>>()
    });
    let requests = points.flat_map(|point| {
        situations
            .iter()
            .map(move |situation| point.clone().in_circumstances(situation))
    });
    requests.into_iter().find_map(|request| {
        let answer = decider.decide(&request.interpret(vocabulary).ok()?);
        let confirmed = answer.decision != Decision::Permit
            && (separated || answer.rules.contains(&pair[1].id));
        confirmed.then_some((request, answer.decision))
    })
}

/// The links on a shortest way up from one term to another.
fn links_between<'a>(hierarchy: &'a Hierarchy, from: &'a str, to: &'a str) -> Vec<&'a Link> {
    let mut chain = Vec::new();
    let mut seen = BTreeSet::from([from]);
    while chain.last().map_or(from, |link: &&Link| &link.broader) != to {
        let at = chain.last().map_or(from, |link| &link.broader);
        let onward = hierarchy.links_from(at).filter(|link| {
            !seen.contains(link.broader.as_str())
                && hierarchy.above(&link.broader).any(|(above, _)| above == to)
        });
        let Some(link) =
            onward.min_by_key(|link| (hierarchy.above(&link.broader).count(), link.passage))
        else {
            break;
        };
        seen.insert(&link.broader);
        chain.push(link);
    }
    chain
}

/// Adds the witness, the chain of terms and what the export does.
pub(super) fn substantiate(finding: &mut Finding, pairs: &[[&Rule; 2]], decider: &Decider) {
    let separated = finding.kind == "separation";
    if !finding.is_conflict() && !finding.kind.ends_with("-clash") {
        return;
    }
    let found = pairs
        .iter()
        .take(MOST_PAIRS)
        .filter(|_| finding.kind != "limit")
        .find_map(|&pair| Some((pair, witness(decider, pair, separated)?)));
    let Some(pair) = found
        .as_ref()
        .map(|(pair, _)| *pair)
        .or(pairs.first().copied())
    else {
        return;
    };
    for slot in 0..3 {
        let (kind, scopes) = (
            pair[0].scopes()[slot].0,
            pair.map(|rule| rule.scopes()[slot].1),
        );
        let hierarchy = &decider.vocabulary[kind];
        let terms: Vec<&Term> = scopes
            .iter()
            .filter_map(|scope| scope.term.as_ref())
            .collect();
        let meeting = terms
            .first()
            .into_iter()
            .flat_map(|first| hierarchy.below(first))
            .filter(|term| {
                terms
                    .iter()
                    .all(|own| hierarchy.above(term).any(|(above, _)| above == *own))
            });
        let Some(meeting) = meeting
            .min_by_key(|term| hierarchy.above(term).count())
            .filter(|_| !(separated && kind == Kind::Action))
        else {
            continue;
        };
        for link in terms
            .iter()
            .flat_map(|term| links_between(hierarchy, meeting, term))
        {
            finding.chain.push(format!(
                "{} → {}{}",
                link.narrower,
                link.broader,
                if link.passage == Passage::Stated || link.sentence.is_some() {
                    ""
                } else {
                    " (by its wording)"
                }
            ));
            finding.definitions.extend(
                link.sentence
                    .iter()
                    .filter(|sentence| !finding.definitions.contains(sentence))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
        }
    }
    finding.resolution = Some(
        match (finding.kind.as_str(), found.as_ref().map(|(_, (_, decision))| *decision)) {
            ("limit", _) => "Retention periods are not exported; a person must settle which holds.",
            ("separation", _) => {
                "The export permits each action only on the fact that the person did not take the other."
            }
            ("duty-deny", _) => "The prohibition is exported, so the duty cannot be met.",
            ("held-clash", _) => "The permit is not exported.",
            (_, Some(Decision::Conditional)) => {
                "The prohibition wins for what it covers, and a request for the whole is not permitted."
            }
            _ => "The prohibition wins on export.",
        }
        .into(),
    );
    finding.witness = found.map(|(_, (request, _))| request);
}

/// Whether two rules clash, and if not, why not.
pub fn explain_pair(decider: &Decider, one: &Rule, other: &Rule) -> String {
    let pair @ [rule, ban] = if one.effect == Effect::Deny {
        [other, one]
    } else {
        [one, other]
    };
    let vocabulary = &decider.vocabulary;
    let shared = shared_terms(vocabulary, pair);
    let apart = [
        "No role falls under both subjects.",
        "Their actions differ.",
        "No resource falls under both.",
    ];
    let reason = match () {
        () if rule.effect == Effect::Deny || ban.effect != Effect::Deny => {
            "A clash needs one prohibition, and one permit or duty."
        }
        () if let Some(slot) = shared.iter().position(Vec::is_empty) => apart[slot],
        () if rule.overrides.contains(&ban.id) => {
            "The text makes the first an exception to the prohibition."
        }
        () if ban.overrides.contains(&rule.id) => "The text says that the prohibition prevails.",
        () if ban.is_gate() => "The prohibition is a gate: it adds a condition to the other rule.",
        () if rule.sentence == ban.sentence || rule.origin == Origin::Suggested => {
            "One follows from the sentence of the other."
        }
        () if common_circumstances(vocabulary, pair).is_empty() => {
            return format!(
                "They do not clash. Their conditions cannot both hold: {} and {}.",
                rule.condition, ban.condition
            );
        }
        () => match witness(decider, pair, false) {
            Some((request, _)) => {
                return format!(
                    "They clash{}: {request}.",
                    if rule.held_because.is_empty() {
                        ""
                    } else {
                        ", though the permit is held"
                    }
                );
            }
            None => "Another rule's exception lifts the prohibition wherever they meet.",
        },
    };
    format!("They do not clash. {reason}")
}
