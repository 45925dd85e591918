//! `report.html`: one self-contained file.

use std::collections::HashMap;

use quick_xml::escape::escape;

use super::findings::{coverage, spans};
use crate::audit::{Access, Finding, Severity};
use crate::policy::{Origin, Outcome, Policy, Rule, Sentence, Status};

/// The full list is for `ordain who`.
const MOST_ACCESS_ROWS: usize = 3000;

/// A sentence with its rules' subjects, actions and resources marked.
fn marked(sentence: &Sentence, rules: &[&Rule]) -> String {
    let spans = spans(rules.iter().copied());
    let slot_at = |at: usize| spans.iter().find(|(_, span)| span.range().contains(&at)).map(|(slot, _)| *slot);
    let letters: Vec<(usize, char)> = sentence.text.char_indices().collect();
    let run = |letters: &[(usize, char)]| {
        let text = escape(letters.iter().map(|(_, letter)| letter).collect::<String>());
        slot_at(letters[0].0).map_or_else(|| text.to_string(), |slot| format!("<mark class=slot{slot}>{text}</mark>"))
    };
    letters.chunk_by(|a, b| slot_at(a.0) == slot_at(b.0)).map(run).collect()
}

fn rule_line(rule: &Rule) -> String {
    let class = if rule.status() == Status::Held { "held".into() } else { format!("{:?}", rule.effect).to_lowercase() };
    let reasons = rule.held_because.iter().map(|reason| format!(" <small>Held: {}.</small>", escape(reason)));
    format!(
        "<div class={class}>{}{}{}</div>",
        escape(rule.to_string()),
        if rule.is_implied() { " <small>(implied)</small>" } else { "" },
        reasons.collect::<String>()
    )
}

pub fn html(policy: &Policy, findings: &[Finding], access: &[Access]) -> String {
    let (sentences, rules) = (policy.sentences_by_id(), policy.rules_by_id());
    let link =
        |sentence: &Sentence| format!("<a href=\"#{}\">{}</a>", escape(&sentence.id), escape(sentence.citation()));
    let finding = |finding: &Finding| {
        let passage = |sentence: &&Sentence| {
            let own: Vec<&Rule> = finding
                .rules
                .iter()
                .filter_map(|id| rules.get(id.as_str()).copied())
                .filter(|rule| rule.sentence == sentence.id)
                .collect();
            let lead_in = sentence
                .parent
                .as_deref()
                .and_then(|id| sentences.get(id))
                .filter(|parent| !parent.heading)
                .map(|parent| format!("<small>{}</small> ", escape(&parent.text)));
            format!(
                "<blockquote><cite>{}</cite>{}{}{}</blockquote>",
                link(sentence),
                lead_in.unwrap_or_default(),
                marked(sentence, &own),
                own.iter().take(6).map(|rule| rule_line(rule)).collect::<String>()
            )
        };
        let chain = (!finding.chain.is_empty()).then(|| format!("Terms: {}", finding.chain.join("; ")));
        let notes = finding
            .details
            .iter()
            .cloned()
            .chain(chain)
            .chain(finding.witness.iter().map(|request| format!("Example request: {request}")))
            .chain(finding.resolution.clone());
        format!(
            "<section class=\"finding {}\"><h3>{} <small>{} · {}</small></h3><div class=passages>{}</div>{}</section>\n",
            format!("{:?}", finding.severity).to_lowercase(),
            escape(&finding.message),
            escape(&finding.kind),
            escape(&finding.id),
            finding.sentences.iter().filter_map(|id| sentences.get(id.as_str())).map(passage).collect::<String>(),
            notes.map(|note| format!("<p>{}</p>", escape(note))).collect::<String>(),
        )
    };
    let of_severity = |severity: Severity| findings.iter().filter(move |finding| finding.severity == severity);
    let errors: String = of_severity(Severity::Error).map(finding).collect();
    let lesser = [(Severity::Warning, "warning"), (Severity::Note, "note")]
        .into_iter()
        .filter(|(severity, _)| of_severity(*severity).next().is_some());
    let lesser: String = lesser
        .map(|(severity, name)| {
            format!(
                "<details><summary>{}</summary>\n{}</details>\n",
                super::counted(of_severity(severity).count(), name),
                of_severity(severity).map(finding).collect::<String>()
            )
        })
        .collect();
    let access_row = |each: &Access| {
        let sources = each
            .rules
            .iter()
            .filter_map(|id| sentences.get(rules.get(id.as_str())?.sentence.as_str()))
            .map(|sentence| link(sentence))
            .collect::<Vec<_>>()
            .join("<br>");
        format!(
            "<tr><td>{}<td>{}<td>{}<td>{}<td><small>{sources}</small>\n",
            escape(&each.subject),
            escape(&each.action),
            escape(&each.resource),
            escape(each.condition.as_deref().unwrap_or_default())
        )
    };
    let more = (access.len() > MOST_ACCESS_ROWS).then(|| {
        format!(
            "<p>These are the first {MOST_ACCESS_ROWS} of {}. <code>ordain who</code> lists them all.</p>",
            access.len()
        )
    });
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Policy report</title><style>{}</style>\n<h1>Policy report</h1>\n\
         <nav><a href=#findings>Findings</a><a href=#access>Who can do what</a><a href=#documents>Documents</a></nav>\n{}\
         <h2 id=findings>Findings</h2>\n{}{lesser}\
         <h2 id=access>Who can do what</h2>\n<table><tr><th>Role<th>Action<th>Resource<th>Only if<th>Source\n{}</table>{}\n\
         <h2 id=documents>Documents</h2>\n<p><mark class=slot0>subject</mark> <mark class=slot1>action</mark> <mark class=slot2>resource</mark></p>\n{}</html>\n",
        include_str!("report.css"),
        summary(policy, findings),
        if errors.is_empty() { "<p>No conflicts among the sentences that were read.</p>\n" } else { &errors },
        access.iter().take(MOST_ACCESS_ROWS).map(access_row).collect::<String>(),
        more.unwrap_or_default(),
        documents(policy),
    )
}

fn summary(policy: &Policy, findings: &[Finding]) -> String {
    let rules = |status: Status| {
        policy.rules.iter().filter(|rule| rule.status() == status && rule.origin != Origin::Suggested).count()
    };
    let unread = policy.sentences.iter().filter(|sentence| sentence.outcome == Outcome::UnreadProhibition).count();
    let figures = [
        (findings.iter().filter(|finding| finding.is_conflict()).count(), "conflicts", true),
        (unread, "unread prohibitions", true),
        (rules(Status::Enforced), "rules in force", false),
        (rules(Status::Held), "permits held for review", false),
    ];
    let figures: String = figures
        .iter()
        .map(|(count, name, bad)| {
            format!("<div><b{}>{count}</b>{name}</div>", if *bad && *count > 0 { " class=bad" } else { "" })
        })
        .collect();
    let warning = |document: &crate::policy::DocumentRecord, warning: &String| {
        if document.read {
            format!("<p class=held>{}: {}</p>", escape(&document.path), escape(warning))
        } else {
            format!("<p class=bad>Not read: {}</p>", escape(warning))
        }
    };
    let warnings: String = policy
        .documents
        .iter()
        .flat_map(|document| document.warnings.iter().map(move |each| warning(document, each)))
        .collect();
    format!("<p>{}</p>\n<div class=figures>{figures}</div>\n{warnings}", escape(coverage(policy)))
}

fn documents(policy: &Policy) -> String {
    let mut by_sentence: HashMap<&str, Vec<&Rule>> = HashMap::new();
    policy.rules.iter().for_each(|rule| by_sentence.entry(&rule.sentence).or_default().push(rule));
    let row = |sentence: &Sentence| {
        let rules = by_sentence.get(sentence.id.as_str()).map_or(&[][..], Vec::as_slice);
        let separations = policy
            .separations
            .iter()
            .filter(|each| each.sentence == sentence.id)
            .map(|each| format!("<div class=deny>{}</div>", escape(each.to_string())));
        let (class, note) = match sentence.outcome {
            Outcome::Rule => ("rule", ""),
            Outcome::Definition => ("definition", "<small>definition</small>"),
            Outcome::NotARule => (if sentence.heading { "heading" } else { "not-a-rule" }, ""),
            Outcome::Unread => ("unread", "<span class=held>not read</span>"),
            Outcome::UnreadProhibition => ("unread-prohibition", "<span class=bad>prohibition not read</span>"),
        };
        let text =
            if sentence.heading { format!("<b>{}</b>", escape(&sentence.text)) } else { marked(sentence, rules) };
        let lines: String = rules.iter().map(|rule| rule_line(rule)).chain(separations).collect();
        format!(
            "<tr id=\"{}\" class={class}><td>{}<td>{text}<td>{lines}{note}\n",
            escape(&sentence.id),
            escape(sentence.section.as_deref().unwrap_or_default())
        )
    };
    let document = |sentences: &[Sentence]| {
        format!(
            "<h3>{}</h3>\n<table class=document>\n{}</table>\n",
            escape(&sentences[0].doc),
            sentences.iter().map(row).collect::<String>()
        )
    };
    policy.sentences.chunk_by(|a, b| a.doc == b.doc).map(document).collect()
}
