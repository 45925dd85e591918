//! One finding for one disagreement, where several checks have found it.

use std::collections::{HashMap, HashSet};

use super::finding::Finding;

/// A proof outranks a suspicion, which outranks a clash that no model has judged. A waiver settles the matter for good.
fn rank(finding: &Finding) -> Option<u8> {
    match () {
        () if finding.is_conflict() => Some(3),
        () if !finding.is_suspicion() && !finding.is_lesser_clash() => None,
        () if finding.waived.is_some() => Some(2),
        () => Some(finding.is_suspicion().into()),
    }
}

/// Drops each finding whose sentences all stand in one of a higher rank, and each repeated one.
pub(super) fn without_overlaps(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.id.clone()));
    let mut citing = HashMap::<&String, HashSet<usize>>::new();
    for (place, finding) in findings
        .iter()
        .enumerate()
        .filter(|(_, each)| rank(each) > Some(0))
    {
        for sentence in &finding.sentences {
            citing.entry(sentence).or_default().insert(place);
        }
    }
    let outranking = |finding: &Finding| {
        let own = rank(finding).filter(|own| *own < 2)?;
        let others = citing.get(finding.sentences.first()?)?.iter().copied();
        let cites_all = |other: &usize| {
            finding
                .sentences
                .iter()
                .all(|id| citing.get(id).is_some_and(|all| all.contains(other)))
        };
        others
            .filter(|&other| rank(&findings[other]) > Some(own))
            .filter(cites_all)
            .min()
    };
    let outranked = Vec::from_iter(findings.iter().map(outranking));
    for (lesser, greater) in outranked.iter().enumerate() {
        // The lesser clash has a witness, and says why it is no proof.
        let takes = |greater: &usize| {
            findings[*greater].is_suspicion() && findings[lesser].is_lesser_clash()
        };
        if let Some(greater) = greater.filter(takes) {
            let lesser = findings[lesser].clone();
            findings[greater].absorb(lesser);
        }
    }
    let kept = findings.into_iter().zip(outranked);
    kept.filter_map(|(finding, greater)| greater.is_none().then_some(finding))
        .collect()
}
