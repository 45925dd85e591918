//! `report.html` and the evidence report: each one self-contained file, which prints whole.

mod access;
mod context;
mod documents;
mod findings;
mod reviews;
mod scope;
mod terms;
mod verdicts;

use maud::{Markup, html};

use super::findings::coverage;
use super::page::page;
use crate::audit::{Access, Finding};
use crate::policy::{Origin, Outcome, Policy, Status};
use context::Report;
pub use context::Stamp;

/// With a stamp it is the evidence report, which leaves out the sentences that state no rule.
pub fn html(
    policy: &Policy,
    findings: &[Finding],
    access: &[Access],
    stamp: Option<&Stamp>,
) -> String {
    let sentences = policy.sentences_by_id();
    let names = policy.documents.iter();
    let report = Report {
        policy,
        findings,
        stamp,
        listed: match stamp {
            Some(_) => documents::bearing_on_rules(policy, &sentences),
            None => sentences.keys().copied().collect(),
        },
        sentences,
        rules: policy.rules_by_id(),
        names: names.map(|each| (&*each.path, &*each.name)).collect(),
    };
    let (title, last) = match stamp {
        Some(_) => ("Evidence report", "Rules and their sentences"),
        None => ("Policy report", "Documents"),
    };
    let sections = [
        ("scope", "Scope", Some(scope::section(&report))),
        ("findings", "Findings", Some(findings::section(&report))),
        ("waivers", "Waivers", Some(findings::waivers(&report))),
        ("compliance", "Compliance", verdicts::section(&report)),
        ("reviews", "Reviews", Some(reviews::section(&report))),
        (
            "access",
            "Who can do what",
            Some(access::section(&report, access)),
        ),
        ("terms", "Terms", Some(terms::section(&report))),
        ("documents", last, Some(documents::section(&report))),
    ];
    let sections = || {
        let all = sections.iter();
        all.filter_map(|(id, title, body)| Some((id, title, body.as_ref()?)))
    };
    let body = html! {
        nav { @for (id, title, _) in sections() { a href={ "#" (id) } { (title) } } }
        @if let Some(Stamp { on, build, .. }) = stamp {
            p { "Made on " b { (on) } " from the build " code { (build) } }
        }
        (summary(&report))
        @for (id, title, body) in sections() { h2 id=(id) { (title) } (body) }
    };
    page(title, include_str!("../report.css"), &body)
}

fn summary(
    Report {
        policy, findings, ..
    }: &Report,
) -> Markup {
    let rules = |status: Status| {
        let stated = policy
            .rules
            .iter()
            .filter(|rule| rule.origin != Origin::Suggested);
        stated.filter(|rule| rule.status() == status).count()
    };
    let unread = policy
        .sentences
        .iter()
        .filter(|each| each.outcome == Outcome::UnreadProhibition);
    let conflicts = findings
        .iter()
        .filter(|each| each.is_conflict() && each.waived.is_none());
    let figures = [
        (conflicts.count(), ["open conflict", "open conflicts"], true),
        (
            unread.count(),
            ["unread prohibition", "unread prohibitions"],
            true,
        ),
        (
            rules(Status::Enforced),
            ["rule in force", "rules in force"],
            false,
        ),
        (
            rules(Status::Held),
            ["permit held for review", "permits held for review"],
            false,
        ),
    ];
    html! {
        p { (coverage(policy)) }
        div.figures {
            @for (count, [one, many], is_bad) in figures {
                div { b.bad[is_bad && count > 0] { (count) } (if count == 1 { one } else { many }) }
            }
        }
    }
}
