//! Each requirement, with the verdict on all the documents together and what each of them says.

use std::collections::HashMap;

use maud::{Markup, html};

use super::context::Report;
use crate::policy::{Judgement, Verdict};
use crate::report::compliance::{grounds, missing, signed, verdict};
use crate::report::page::grid;
use crate::report::{NOT_LEGAL_ADVICE, counted, coverage_matrix};
use crate::store::word;

const VERDICTS: [Verdict; 3] = [Verdict::Met, Verdict::Contradicted, Verdict::NotAddressed];

pub(super) fn section(report: &Report) -> Option<Markup> {
    let all = &report.policy.judgements;
    let has_several = all.iter().any(|each| each.doc != all[0].doc);
    (!all.is_empty()).then(|| {
        html! {
            p { (NOT_LEGAL_ADVICE) " A doubtful verdict has a question mark. A percentage is the model's confidence." }
            @for own in all.chunk_by(|a, b| a.regulation == b.regulation) { (list(report, own)) }
            @if has_several && report.stamp.is_none() {
                h3 { "Requirements by documents" }
                (grid(&coverage_matrix(report.policy), 2))
            }
        }
    })
}

fn list(report: &Report, all: &[Judgement]) -> Markup {
    let together = Judgement::together(all);
    let documents = Vec::from_iter(all.chunk_by(|a, b| a.doc == b.doc));
    let mut by_requirement = HashMap::<&str, Vec<&Judgement>>::new();
    for each in all {
        by_requirement
            .entry(&each.requirement)
            .or_default()
            .push(each);
    }
    html! {
        h3 { (all[0].regulation) " " small { (counted(together.len(), "requirement")) } }
        table.tally {
            thead { tr { th {} th { "Met" } th { "Contradicted" } th { "Not addressed" } th { "Doubtful" } th { "Reviewed" } } }
            @if documents.len() > 1 { (tally("All the documents together", &together)) }
            @for own in &documents { (tally(report.name(&own[0].doc), own)) }
        }
        table.verdicts {
            thead { tr { th { "Requirement" } th { "Verdict" } th { "Evidence" } } }
            @for joint in &together { (row(report, joint, &by_requirement[joint.requirement.as_str()])) }
        }
    }
}

fn tally(name: &str, own: &[Judgement]) -> Markup {
    html! {
        tr {
            th { (name) }
            @for verdict in VERDICTS { td { (own.iter().filter(|each| each.verdict == verdict).count()) } }
            td { (own.iter().filter(|each| each.needs_review()).count()) }
            td { (own.iter().filter(|each| each.reviewer().is_some()).count()) }
        }
    }
}

fn certainty(judgement: &Judgement) -> String {
    match judgement.reviewer() {
        Some(_) => "reviewed".into(),
        None => format!("{}%", judgement.confidence),
    }
}

/// A document that is not named is surely silent.
fn row(report: &Report, joint: &Judgement, each: &[&Judgement]) -> Markup {
    let speaks = |own: &&&Judgement| {
        own.verdict != Verdict::NotAddressed || own.needs_review() || own.overruling.is_some()
    };
    let is_pieced =
        joint.verdict == Verdict::Met && each.iter().all(|own| own.verdict != Verdict::Met);
    html! {
        tr {
            td { (joint.text) cite { (joint.citation) } }
            td class=(word(&joint.verdict)) { (verdict(joint)) cite { (certainty(joint)) } }
            td {
                @if is_pieced { div.ground { (evidence(report, joint)) } }
                @for own in each.iter().filter(speaks) {
                    div.ground {
                        @if each.len() > 1 {
                            cite { (report.name(&own.doc)) ": " span class=(word(&own.verdict)) { (verdict(own)) } ", " (certainty(own)) }
                        }
                        (evidence(report, own))
                    }
                }
                @if let Some(lack) = missing(joint) { cite { (lack) } }
            }
        }
    }
}

fn evidence(report: &Report, judgement: &Judgement) -> Markup {
    html! {
        @for (sentence, words) in grounds(judgement, &report.sentences) { div { (words) " " small { (report.link(sentence)) } } }
        @if let Some(reason) = &judgement.reason { cite { (reason) } }
        @if let Some(model) = &judgement.model { cite { "Answered by " (model) } }
        @if let Some(review) = signed(judgement) { div.reviewed { (review) } }
    }
}
