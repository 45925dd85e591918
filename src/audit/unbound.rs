//! Findings about what the bindings leave out.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, FindingKind, Severity};
use crate::bind::{Deployed, Unbound};
use crate::policy::{Effect, Kind, Policy, Term, content_id};

fn finding(
    kind: FindingKind,
    severity: Severity,
    message: &str,
    sentence: Option<&str>,
) -> Finding {
    Finding {
        id: content_id("f", &(kind.as_str(), BTreeSet::from_iter(sentence))),
        kind,
        severity,
        message: message.into(),
        sentences: Vec::from_iter(sentence.map(str::to_owned)),
        rules: Vec::new(),
        details: Vec::new(),
        chain: Vec::new(),
        definitions: Vec::new(),
        links: Vec::new(),
        witness: None,
        resolution: None,
        waived: None,
    }
}

fn detail(policy: &Policy, (kind, term): (Kind, &Term)) -> String {
    let concept = policy.vocabulary[kind].concepts.get(term);
    if concept.is_some_and(|concept| concept.stand_in) {
        return "none of its document's resources is bound".into();
    }
    format!("the {kind} “{term}” is not bound")
}

/// One finding for each sentence, in the order of the text.
fn by_sentence(
    policy: &Policy,
    unbound: &[&Unbound],
    new: impl Fn(&str) -> Finding,
) -> Vec<Finding> {
    let (mut findings, mut places) = (Vec::new(), BTreeMap::new());
    for Unbound { rule, terms } in unbound {
        let place = *places.entry(&rule.sentence).or_insert_with(|| {
            findings.push(new(&rule.sentence));
            findings.len() - 1
        });
        let finding = &mut findings[place];
        finding.rules.push(rule.id.clone());
        for detail in terms.iter().map(|term| detail(policy, *term)) {
            if !finding.details.contains(&detail) {
                finding.details.push(detail);
            }
        }
    }
    findings
}

pub fn unbound(deployed: Deployed) -> Vec<Finding> {
    let policy = deployed.policy;
    if policy.bindings.catalogue.entries.is_empty() {
        return Vec::new();
    }
    let gaps = deployed.gaps();
    let (bans, exclusions): (Vec<_>, Vec<_>) =
        (gaps.lost_limits.iter()).partition(|each| each.rule.effect == Effect::Deny);
    let error = |kind: FindingKind, message: &'static str| {
        move |sentence: &str| {
            Finding {
            resolution: Some("the export does not enforce it; `ordain map --review` binds a term, or says that your systems have no such thing".into()),
            ..finding(kind.clone(), Severity::Error, message, Some(sentence))
        }
        }
    };
    let idle = |sentence: &str| {
        let message = "A permit names what no catalogue entry is, so it grants nothing";
        finding(
            FindingKind::UnboundPermit,
            Severity::Note,
            message,
            Some(sentence),
        )
    };
    let mut findings = by_sentence(
        policy,
        &bans,
        error(
            FindingKind::UnboundProhibition,
            "A prohibition names what no catalogue entry is, so it can never fire",
        ),
    );
    findings.extend(by_sentence(
        policy,
        &exclusions,
        error(
            FindingKind::UnboundExclusion,
            "A permit leaves out what no catalogue entry is, so it leaves out nothing",
        ),
    ));
    findings.extend(by_sentence(
        policy,
        &Vec::from_iter(&gaps.idle_permits),
        idle,
    ));
    if !gaps.uncovered.is_empty() {
        let (uncovered, message) = (
            gaps.uncovered.iter(),
            "No rule covers these catalogue entries",
        );
        findings.push(Finding {
            details: uncovered.map(|(kind, id)| format!("{kind} {id}")).collect(),
            ..finding(FindingKind::UncoveredEntry, Severity::Note, message, None)
        });
    }
    for finding in &mut findings {
        finding.waive(&policy.reviews, crate::files::today());
    }
    findings
}
