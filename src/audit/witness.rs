//! Showing that two rules clash, with a request that `decide` confirms, or saying why they do not.

use std::collections::{BTreeSet, HashMap};

use super::finding::Finding;
use super::kind::FindingKind;
use super::links::{TermLink, missing_links};
use super::overlap::shared_terms;
use crate::exact::{Domain, Space};
use crate::policy::{
    Decider, Decision, Effect, Hierarchy, Kind, Link, Origin, Passage, Request, Rule, Term,
    TermUse, Vocabulary,
};

pub(super) fn message(kind: &FindingKind) -> Option<&'static str> {
    Some(match kind {
        FindingKind::PermitDeny => "The same request is permitted and forbidden",
        FindingKind::DutyDeny => "Someone must do what they are forbidden to do",
        FindingKind::Exclusivity => "A permit reaches beyond an “only”",
        FindingKind::HeldClash => "A held permit would clash with a prohibition",
        FindingKind::WidenedClash => "A prohibition that names no resource may cover this rule",
        FindingKind::PossibleClash => {
            "These clash if their differently worded circumstances can meet"
        }
        FindingKind::GuessedClash => "These clash only if a guess about their words is right",
        FindingKind::SuspectedConflict => "These seem to contradict each other",
        FindingKind::DifferingFigures => {
            "These seem to give two figures, or two approvers, for one thing"
        }
        FindingKind::UnreadProhibition => "A prohibition could not be read",
        _ => return None,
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

/// Adds the links that lead from the broadest term beneath both rules up to each.
fn add_chain(finding: &mut Finding, pair: [&Rule; 2], vocabulary: &Vocabulary) {
    for slot in 0..3 {
        let kind = pair[0].scopes()[slot].0;
        let hierarchy = &vocabulary[kind];
        let terms = Vec::from_iter(
            pair.iter()
                .filter_map(|rule| rule.scopes()[slot].1.term.as_ref()),
        );
        let is_beneath_both = |term: &&Term| {
            terms
                .iter()
                .all(|own| hierarchy.above(term).any(|(above, _)| above == *own))
        };
        let meeting = terms
            .first()
            .into_iter()
            .flat_map(|first| hierarchy.below(first))
            .filter(is_beneath_both);
        let meeting = meeting.min_by_key(|term| hierarchy.above(term).count());
        let Some(meeting) =
            meeting.filter(|_| finding.kind != FindingKind::Separation || kind != Kind::Action)
        else {
            continue;
        };
        for link in terms
            .iter()
            .flat_map(|term| links_between(hierarchy, meeting, term))
        {
            let is_stated = link.passage == Passage::Stated || link.sentence.is_some();
            let how = if is_stated { "" } else { " (by its wording)" };
            finding
                .chain
                .push(format!("{} → {}{how}", link.narrower, link.broader));
            let definition = link
                .sentence
                .clone()
                .filter(|id| !finding.definitions.contains(id));
            finding.definitions.extend(definition);
        }
    }
}

/// What a search through every request found.
enum Search {
    Witness(Box<Request>, Decision),
    /// No request can name what both rules are about.
    NoTerms,
    ConditionsApart,
    /// An exception lifts the prohibition wherever they meet.
    Lifted,
}

/// Finds witnesses. It is exact for the requests of someone with one role.
pub(super) struct Prover<'a> {
    domain: &'a Domain<'a>,
    /// The place of each rule in the decider.
    places: HashMap<&'a str, usize>,
}

impl<'a> Prover<'a> {
    pub fn new(domain: &'a Domain<'a>) -> Self {
        let ids = domain.versions[0].rules.iter().map(|rule| rule.id.as_str());
        Self {
            domain,
            places: ids.zip(0..).collect(),
        }
    }

    /// A request that the first rule covers, and that the second forbids or is separated from.
    fn search(&self, pair @ [rule, ban]: [&Rule; 2], is_separation: bool) -> Search {
        let (decider, mut space) = (self.domain.versions[0], Space::new(self.domain));
        let [roles, mut actions, resources] = shared_terms(&decider.vocabulary, pair);
        let holds = space.condition_of(0, rule).yes;
        let place = self
            .places
            .get(ban.id.as_str())
            .filter(|_| ban.effect == Effect::Deny);
        if is_separation {
            actions = Vec::from_iter(&rule.action.term);
        } else {
            let is_open = !space.condition_of(0, ban).no;
            let both = space.circuit.all([holds, is_open]);
            if !space.is_possible(both) {
                return Search::ConditionsApart;
            }
        }
        let points = roles.iter().flat_map(|role| {
            let actions = &actions;
            resources.iter().flat_map(move |resource| {
                actions
                    .iter()
                    .map(move |action| [*role, *action, *resource])
            })
        });
        let mut outcome = Search::NoTerms;
        for point @ [role, action, resource] in points {
            let uses = point.map(|term| TermUse::Exactly(term.clone()));
            let applies = place.map(|&place| space.applies_to(0, place, &uses));
            let goal = space
                .circuit
                .all([holds].into_iter().chain(applies.map(|known| !known.no)));
            let Some(example) =
                space.example(goal, &Vec::from_iter(applies.map(|known| known.yes)))
            else {
                outcome = Search::Lifted;
                continue;
            };
            let request = Request::new(role, action, resource)
                .in_circumstances(&space.circumstances(&example));
            let answer = request
                .interpret(&decider.vocabulary)
                .map(|query| decider.decide(&query));
            return match answer {
                Ok(answer) if answer.decision != Decision::Permit => {
                    Search::Witness(request.into(), answer.decision)
                }
                _ => Search::NoTerms,
            };
        }
        outcome
    }

    /// Adds the witness, the chain of terms and what the export does. `None` if no request brings the rules together.
    pub fn substantiate(&self, mut finding: Finding, pairs: &[[&Rule; 2]]) -> Option<Finding> {
        let vocabulary = &self.domain.versions[0].vocabulary;
        if finding.kind == FindingKind::SuspectedConflict {
            advise(&mut finding, pairs.first().copied(), vocabulary);
        }
        let Some(&first) = pairs.first().filter(|_| {
            finding.is_conflict() || finding.is_lesser_clash() || finding.kind.is_custom_clash()
        }) else {
            return Some(finding);
        };
        let is_separation = finding.kind == FindingKind::Separation;
        let (mut shown, mut decision) = (first, None);
        let mut is_refuted = !is_separation && finding.kind != FindingKind::Limit;
        for &pair in pairs.iter().filter(|_| finding.kind != FindingKind::Limit) {
            match self.search(pair, is_separation) {
                Search::Witness(request, decided) => {
                    (shown, decision, finding.witness) = (pair, Some(decided), Some(*request));
                    is_refuted = false;
                    break;
                }
                Search::NoTerms => is_refuted = false,
                Search::ConditionsApart | Search::Lifted => {}
            }
        }
        add_chain(&mut finding, shown, vocabulary);
        let resolution = match (&finding.kind, decision) {
            (FindingKind::Limit, _) => {
                "Retention periods are not exported; a person must settle which holds."
            }
            (FindingKind::Separation, _) => {
                "The export permits each action only on the fact that the person did not take the other."
            }
            (FindingKind::DutyDeny, _) => "The prohibition is exported, so the duty cannot be met.",
            (FindingKind::HeldClash, _) => "The permit is not exported.",
            (_, Some(Decision::Conditional)) => {
                "The prohibition wins for what it covers, and a request for the whole is not permitted."
            }
            _ => "The prohibition wins on export.",
        };
        finding.resolution = Some(resolution.into());
        (!is_refuted).then_some(finding)
    }
}

/// Adds what would turn a suspicion into a proof.
fn advise(finding: &mut Finding, pair: Option<[&Rule; 2]>, vocabulary: &Vocabulary) {
    let links = pair
        .filter(|[_, ban]| !ban.is_gate())
        .and_then(|pair| missing_links(pair, vocabulary));
    finding.links = links.unwrap_or_default();
    finding
        .details
        .extend(finding.links.iter().map(TermLink::question));
    let statements = Vec::from_iter(finding.links.iter().map(TermLink::statement)).join("; ");
    finding.resolution = Some(match pair {
        _ if statements.is_empty() => {
            "No link between terms would prove it. Correct or reword a sentence, or waive this."
                .into()
        }
        Some([rule, _]) if !rule.held_because.is_empty() => {
            format!("If so, accept the held permit, and prove it in a .rules file: {statements}")
        }
        _ => format!("If so, prove it in a .rules file: {statements}"),
    });
}

/// Whether two rules clash, and if not, why not.
pub fn explain_pair(decider: &Decider, one: &Rule, other: &Rule) -> String {
    let pair @ [rule, ban] = if one.effect == Effect::Deny {
        [other, one]
    } else {
        [one, other]
    };
    let shared = shared_terms(&decider.vocabulary, pair);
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
        () if ban.is_gate() => {
            "The prohibition is a gate: it adds a condition to the other rule, and clashes only with a permit that does without it."
        }
        () if rule.sentence == ban.sentence || rule.origin == Origin::Suggested => {
            "One follows from the sentence of the other."
        }
        () => match Prover::new(&Domain::new([decider])).search(pair, false) {
            Search::Witness(request, _) if rule.held_because.is_empty() => {
                return format!("They clash: {request}.");
            }
            Search::Witness(request, _) => {
                return format!("They clash, though the permit is held: {request}.");
            }
            Search::ConditionsApart => {
                return format!(
                    "They do not clash. Their conditions cannot both hold: {} and {}.",
                    rule.condition, ban.condition
                );
            }
            Search::Lifted => "Another rule's exception lifts the prohibition wherever they meet.",
            Search::NoTerms => "No request names what both are about.",
        },
    };
    format!("They do not clash. {reason}")
}
