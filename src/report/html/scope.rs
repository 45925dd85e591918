//! What was read, against what, and by which programs.

use maud::{Markup, html};

use super::context::Report;
use crate::policy::{Aspect, DocumentRecord, Outcome, Proviso, is_rules_file};

pub(super) fn section(report: &Report) -> Markup {
    html! {
        table.scope {
            thead { tr { th { "File and SHA-256" } th { "Sentences" } th { "Unread" } th { "Status, scope and dates" } } }
            @for document in &report.policy.documents { (row(report, document)) }
        }
        h3 { "Versions" }
        table.versions {
            @for (name, version) in &report.policy.tools { tr { th { (name) } td { code { (version) } } } }
            @if let Some(stamp) = report.stamp {
                tr { th { "checks" } td { "ordain's own" @for name in &stamp.checks { ", " (name) } } }
            }
        }
        p { small {
            "Models read the sentences, and they make mistakes. A rule or a verdict is a person's only where this report names one. "
            "The report is about what the documents say, and not about what is done."
        } }
    }
}

fn row(report: &Report, document: &DocumentRecord) -> Markup {
    let all = report.policy.sentences.iter();
    let own = all.filter(|each| each.doc == document.path && !each.heading);
    let unread = own
        .clone()
        .filter(|each| matches!(each.outcome, Outcome::Unread | Outcome::UnreadProhibition));
    html! {
        tr {
            td {
                (document.path) cite { code { (document.sha256) } }
                @for warning in &document.warnings { div.held[document.read].bad[!document.read] { (warning) } }
            }
            @if !document.read {
                td.bad colspan="3" { "Not read" }
            } @else if is_rules_file(&document.path) {
                td { (own.count()) } td {} td { "A file of reviews" }
            } @else {
                td { (own.count()) } td { (unread.count()) }
                td {
                    @for each in &document.provisos { (proviso(report, each)) }
                    @if document.provisos.is_empty() { "Taken as in force, with no limit on the whole" }
                }
            }
        }
    }
}

fn proviso(report: &Report, proviso: &Proviso) -> Markup {
    html! {
        div.held[proviso.aspect == Aspect::Status] {
            b { (format!("{:?}: ", proviso.aspect)) } (proviso.effect)
            @if let Some(sentence) = report.sentences.get(proviso.sentence.as_str()) { cite { (report.link(sentence)) } }
        }
    }
}
