//! Who reviewed what.

use std::collections::{BTreeMap, HashSet};

use maud::{Markup, html};

use super::context::Report;
use crate::policy::{Effect, Review, ReviewKind};
use crate::report::counted;

pub(super) fn done(kind: ReviewKind) -> &'static str {
    match kind {
        ReviewKind::Accept => "Accepted",
        ReviewKind::Reject => "Rejected",
        ReviewKind::Replace => "Corrected",
        ReviewKind::Class => "Classed",
        ReviewKind::Waiver => "Waived",
        ReviewKind::Declaration => "Declared",
        ReviewKind::Verdict => "Ruled",
        ReviewKind::Restriction => "Restricted",
    }
}

pub(super) fn section(report: &Report) -> Markup {
    let reviews = &report.policy.reviews;
    let vouching = reviews.iter().filter(|review| {
        review.stale.is_none() && matches!(review.kind, ReviewKind::Accept | ReviewKind::Replace)
    });
    let vouched: HashSet<&String> = vouching
        .flat_map(|review| &review.about)
        .chain(reviews.iter().map(|review| &review.statement))
        .collect();
    let rules = report.policy.rules.iter();
    let permits = rules.filter(|rule| rule.is_enforced(Effect::Permit));
    let reviewed = permits.clone().filter(|it| vouched.contains(&it.sentence));
    let mut by_author = BTreeMap::<&str, Vec<&Review>>::new();
    for review in reviews {
        let author = review.signature.by.as_deref().unwrap_or("Unsigned");
        by_author.entry(author).or_default().push(review);
    }
    html! {
        p { "A person accepted or wrote " (reviewed.count()) " of the " (counted(permits.count(), "permit")) " in force." }
        @for (author, own) in &by_author {
            h3 { (author) " " small { (counted(own.len(), "review")) } }
            table.reviews { @for review in own { (row(report, review)) } }
        }
    }
}

/// A correction's sentence and rules are in the last section. Any other entry is given as it is written.
fn row(report: &Report, review: &Review) -> Markup {
    let sentence = |id: &String| report.sentences.get(id.as_str()).copied();
    html! {
        tr {
            td { @if let Some(day) = review.signature.on { (day) } }
            td { (done(review.kind)) }
            td {
                @if review.kind.is_correction() && review.stale.is_none() {
                    @for about in review.about.iter().filter_map(sentence) { (report.link(about)) " " }
                    @if let Some(reason) = &review.signature.because { "— " (reason) }
                } @else if let Some(entry) = sentence(&review.statement) {
                    (entry.text)
                }
                @if let Some(cause) = &review.stale { div.held { "Stale, and not applied: " (cause) "." } }
            }
        }
    }
}
