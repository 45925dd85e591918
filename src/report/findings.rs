//! Findings as a compiler would print them, and as SARIF.

use std::collections::HashMap;
use std::fmt::Write;

use super::counted;
use super::marks::spans;
use crate::audit::{Finding, Severity};
use crate::policy::{Outcome, Policy, Rule, Sentence};

const WIDTH: usize = 110;
/// A finding on a group of equal rules may have thousands of sentences.
pub(super) const MOST_QUOTED: usize = 8;

/// How much was read. "No conflicts" never comes without it.
pub fn coverage(policy: &Policy) -> String {
    let sentences = || {
        policy
            .sentences
            .iter()
            .filter(|sentence| !sentence.heading && !sentence.is_review())
    };
    let with = |outcome: Outcome| {
        sentences()
            .filter(|sentence| sentence.outcome == outcome)
            .count()
    };
    let gaps = policy
        .documents
        .iter()
        .filter(|document| !document.read)
        .count();
    format!(
        "{} in {}: {} gave rules, {} defined terms, {} stated no rule, {} unread ({}).{}",
        counted(sentences().count(), "sentence"),
        counted(
            policy
                .documents
                .iter()
                .filter(|document| document.read && !crate::policy::is_rules_file(&document.path))
                .count(),
            "document"
        ),
        with(Outcome::Rule),
        with(Outcome::Definition),
        with(Outcome::NotARule),
        with(Outcome::Unread) + with(Outcome::UnreadProhibition),
        counted(with(Outcome::UnreadProhibition), "prohibition"),
        if gaps > 0 {
            format!(" {} could not be read at all.", counted(gaps, "document"))
        } else {
            String::new()
        },
    )
}

/// What the readers could not take at face value, and the documents that were left out.
pub fn warnings(policy: &Policy) -> Vec<String> {
    let mut lines = Vec::new();
    for document in &policy.documents {
        lines.extend(document.warnings.iter().map(|warning| match document.read {
            true => format!("{}: {warning}", document.path),
            false => format!("left out {warning}"),
        }));
    }
    lines
}

/// A sentence under its citation, wrapped, with the words of these rules underlined.
pub fn quotation(sentence: &Sentence, rules: &[&Rule]) -> String {
    let marked = spans(rules.iter().copied());
    let (mut out, mut line, mut marks) = (
        format!("  --> {}\n", sentence.citation()),
        String::new(),
        String::new(),
    );
    let mut flush = |line: &mut String, marks: &mut String| {
        let _ = writeln!(out, "   | {}", line.trim_end());
        if marks.contains('^') {
            let _ = writeln!(out, "   | {}", marks.trim_end());
        }
        line.clear();
        marks.clear();
    };
    let mut at = 0;
    for word in sentence.text.split_inclusive(' ') {
        if !line.is_empty() && marks.len() + word.chars().count() > WIDTH {
            flush(&mut line, &mut marks);
        }
        line += word;
        marks.extend(word.char_indices().map(|(within, _)| {
            if marked
                .iter()
                .any(|(_, span)| span.range().contains(&(at + within)))
            {
                '^'
            } else {
                ' '
            }
        }));
        at += word.len();
    }
    flush(&mut line, &mut marks);
    out
}

pub(super) fn level(severity: Severity) -> String {
    format!("{severity:?}").to_lowercase()
}

/// The lines under a finding's quotations.
pub(super) fn notes(
    finding: &Finding,
    chain: Option<String>,
    witness_label: &str,
) -> impl Iterator<Item = String> {
    let witness = finding
        .witness
        .as_ref()
        .map(|request| format!("{witness_label}: {request}"));
    finding.details.iter().cloned().chain(
        [
            chain,
            witness,
            finding.resolution.clone(),
            finding.waived.clone(),
        ]
        .into_iter()
        .flatten(),
    )
}

pub fn text<'a>(policy: &Policy, findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let (sentences, rules) = (policy.sentences_by_id(), policy.rules_by_id());
    let mut out = String::new();
    for finding in findings {
        let _ = writeln!(
            out,
            "{}[{}]: {} ({})",
            if finding.waived.is_some() {
                "waived".into()
            } else {
                level(finding.severity)
            },
            finding.kind,
            finding.message,
            finding.id
        );
        for sentence in finding
            .sentences
            .iter()
            .take(MOST_QUOTED)
            .filter_map(|id| sentences.get(id.as_str()))
        {
            let own = rules_in(finding, sentence, &rules);
            out += &quotation(sentence, &own);
            own.iter()
                .take(4)
                .for_each(|rule| _ = writeln!(out, "   = {rule} ({})", rule.id));
        }
        if let rest @ 1.. = finding.sentences.len().saturating_sub(MOST_QUOTED) {
            let _ = writeln!(out, "  and {rest} more, which --format json lists");
        }
        let defined = finding
            .definitions
            .iter()
            .filter_map(|id| sentences.get(id.as_str()))
            .map(|sentence| sentence.citation())
            .collect::<Vec<_>>()
            .join(", ");
        let chain = (!finding.chain.is_empty()).then(|| {
            format!(
                "terms: {}{}",
                finding.chain.join("; "),
                if defined.is_empty() {
                    defined
                } else {
                    format!(" ({defined})")
                }
            )
        });
        let notes = notes(finding, chain, "witness");
        notes.for_each(|note| _ = writeln!(out, "  {note}"));
        out.push('\n');
    }
    out
}

/// The rules of a finding that come from one of its sentences.
pub(super) fn rules_in<'a>(
    finding: &Finding,
    sentence: &Sentence,
    rules: &HashMap<&str, &'a Rule>,
) -> Vec<&'a Rule> {
    let own = finding
        .rules
        .iter()
        .filter_map(|id| rules.get(id.as_str()).copied());
    own.filter(|rule| rule.sentence == sentence.id).collect()
}
