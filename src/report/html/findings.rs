//! The findings, each with its passages side by side.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::context::Report;
use crate::audit::{Finding, Severity};
use crate::policy::{Fact, Rule, Sentence};
use crate::report::counted;
use crate::report::findings::{MOST_QUOTED, notes, rules_in};
use crate::report::page::{marked, rule_lines};
use crate::store::word;

pub(super) fn section(report: &Report) -> Markup {
    let with = |severity: Severity| -> Vec<&Finding> {
        let open = report.findings.iter().filter(|it| it.waived.is_none());
        open.filter(|each| each.severity == severity).collect()
    };
    let errors = with(Severity::Error);
    html! {
        @if errors.is_empty() { p { "No open conflicts among the sentences that were read." } }
        (by_message(report, &errors))
        @for severity in [Severity::Warning, Severity::Note] {
            @let lesser = with(severity);
            @if !lesser.is_empty() {
                details open[report.stamp.is_some()] {
                    summary { (counted(lesser.len(), &word(&severity))) }
                    (by_message(report, &lesser))
                }
            }
        }
    }
}

pub(super) fn waivers(report: &Report) -> Markup {
    let waived = Vec::from_iter(report.findings.iter().filter(|it| it.waived.is_some()));
    html! {
        p { @if waived.is_empty() { "No finding is waived." } @else { "A waiver silences its finding, and changes no rule." } }
        (by_message(report, &waived))
    }
}

/// Findings that say the same thing share a heading.
fn by_message(report: &Report, findings: &[&Finding]) -> Markup {
    let mut alike = IndexMap::<_, Vec<&Finding>>::new();
    for finding in findings {
        alike
            .entry((finding.kind.as_str(), &finding.message))
            .or_default()
            .push(finding);
    }
    html! {
        @for ((kind, message), own) in &alike {
            h3 { (message) " " small { (kind) " · " (own.len()) } }
            @for finding in own { (card(report, finding)) }
        }
    }
}

fn card(report: &Report, finding: &Finding) -> Markup {
    let class = match finding.waived {
        Some(_) => "waived".into(),
        None => word(&finding.severity),
    };
    let sentences = finding
        .sentences
        .iter()
        .filter_map(|id| report.sentences.get(id.as_str()));
    // The last section has a lone sentence's rules.
    let is_brief = finding.sentences.len() < 2;
    html! {
        section class={ "finding " (class) } {
            @if is_brief {
                @for sentence in sentences.clone() { small { (report.link(sentence)) } " " (words(report, sentence, &[])) " " }
            } @else {
                div.passages {
                    @for sentence in sentences.clone().take(MOST_QUOTED) {
                        @let own = rules_in(finding, sentence, &report.rules);
                        blockquote { cite { (report.link(sentence)) } (words(report, sentence, &own)) (rule_lines(&own)) }
                    }
                }
            }
            @if finding.sentences.len() > MOST_QUOTED {
                p { "Also: " @for sentence in sentences.skip(MOST_QUOTED) { (report.link(sentence)) "; " } }
            }
            small.id { (finding.id) }
            @for note in notes_in_words(report, finding) { p { (note) } }
        }
    }
}

fn words(report: &Report, sentence: &Sentence, rules: &[&Rule]) -> Markup {
    let parent = sentence
        .parent
        .as_deref()
        .and_then(|id| report.sentences.get(id));
    html! {
        @if let Some(lead_in) = parent.filter(|parent| !parent.heading && !parent.text.ends_with('.')) { small { (lead_in.text) } " " }
        (marked(sentence, rules))
    }
}

/// A fact's id is for `decide`. People read its words.
fn notes_in_words(report: &Report, finding: &Finding) -> Vec<String> {
    let chain = (!finding.chain.is_empty()).then(|| format!("Terms: {}", finding.chain.join("; ")));
    let in_words = |note: String| {
        let rules = finding
            .rules
            .iter()
            .filter_map(|id| report.rules.get(id.as_str()));
        let facts = rules.flat_map(|rule| rule.condition.facts());
        facts.fold(note, |note, Fact { id, text, .. }| {
            note.replace(&format!(" {id}=true"), &format!(" “{text}”"))
                .replace(&format!(" {id}=false"), &format!(" not “{text}”"))
        })
    };
    notes(finding, chain, "Example request")
        .map(in_words)
        .collect()
}
