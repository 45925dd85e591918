//! `report.html`: one self-contained file.

use std::collections::HashMap;

use quick_xml::escape::escape;

use super::compliance;
use super::findings::coverage;
use crate::audit::{Access, Finding, Severity};
use crate::policy::{Fact, Judgement, Kind, Origin, Outcome, Policy, Rule, Sentence, Status};
use crate::store::word;

/// The full list is for `ordain who`.
const MOST_ACCESS_ROWS: usize = 3000;
/// A matrix of more roles or resources cannot be read on a page. `ordain who --matrix` has no such limit.
const LARGEST_MATRIX: [usize; 2] = [24, 200];

/// A sentence with its rules' subjects, actions and resources marked.
fn marked(sentence: &Sentence, rules: &[&Rule]) -> String {
    let run = |(words, part): (&str, Option<&str>)| {
        part.map_or_else(
            || escape(words).into(),
            |part| format!("<mark class={part}>{}</mark>", escape(words)),
        )
    };
    super::runs(sentence, rules).into_iter().map(run).collect()
}

fn link(sentence: &Sentence) -> String {
    format!(
        "<a href=\"#{}\">{}</a>",
        escape(&sentence.id),
        escape(sentence.citation())
    )
}

/// Its first row and first column are headings.
fn grid(rows: &[Vec<String>]) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let cell = |(column, text): (usize, &String)| {
            format!(
                "<{}>{}",
                if index * column == 0 { "th" } else { "td" },
                escape(text)
            )
        };
        format!(
            "<tr>{}\n",
            cells.iter().enumerate().map(cell).collect::<String>()
        )
    };
    format!(
        "<div class=wide><table class=grid>{}</table></div>\n",
        rows.iter().enumerate().map(row).collect::<String>()
    )
}

fn terms(policy: &Policy) -> String {
    let kinds = [
        (Kind::Role, "Roles"),
        (Kind::Resource, "Resources"),
        (Kind::Action, "Actions"),
        (Kind::Purpose, "Purposes"),
    ];
    let pictures = kinds.iter().filter_map(|(kind, name)| {
        Some(format!(
            "<h3>{name}</h3>{}\n",
            super::picture(&policy.vocabulary[*kind])?
        ))
    });
    match pictures.collect::<String>() {
        none if none.is_empty() => "<p>No term is a kind of another.</p>\n".into(),
        all => format!(
            "<p>A term's rules reach the terms beneath it. Only prohibitions pass along a dashed line.</p>\n{all}"
        ),
    }
}

fn compliance(policy: &Policy) -> String {
    let sentences = policy.sentences_by_id();
    let row = |each: &Judgement| {
        let evidence = compliance::best(each, &sentences)
            .map(|(sentence, words)| format!("{}<cite>{}</cite>", escape(words), link(sentence)));
        format!(
            "<tr><td>{}<cite>{}</cite><td class={}>{}<cite>{}%</cite><td>{}{}\n",
            escape(&each.text),
            escape(&each.citation),
            word(&each.verdict),
            compliance::verdict(each),
            each.confidence,
            evidence.unwrap_or_default(),
            each.reason
                .iter()
                .map(|reason| format!("<cite>{}</cite>", escape(reason)))
                .collect::<String>()
        )
    };
    let table = |judgements: &[Judgement]| {
        let (title, rows) = (
            format!("{} against {}", judgements[0].doc, judgements[0].regulation),
            judgements.iter().map(row).collect::<String>(),
        );
        format!(
            "<h3>{}</h3><table class=verdicts><tr><th>Requirement<th>Verdict<th>Evidence\n{rows}</table>\n",
            escape(title)
        )
    };
    let tables: Vec<String> = policy
        .judgements
        .chunk_by(|a, b| (&a.doc, &a.regulation) == (&b.doc, &b.regulation))
        .map(table)
        .collect();
    let matrix = if tables.len() > 1 {
        grid(&super::coverage_matrix(policy))
    } else {
        String::new()
    };
    format!(
        "<h2 id=compliance>Compliance</h2>\n<p>{} A doubtful verdict has a question mark.</p>\n{matrix}{}",
        super::NOT_LEGAL_ADVICE,
        tables.concat()
    )
}

fn rule_line(rule: &Rule) -> String {
    let class = if rule.status() == Status::Held {
        "held".into()
    } else {
        format!("{:?}", rule.effect).to_lowercase()
    };
    let reasons = rule
        .held_because
        .iter()
        .map(|reason| format!(" <small>Held: {}.</small>", escape(reason)));
    format!(
        "<div class={class}>{}{}{}</div>",
        escape(rule.to_string()),
        if rule.is_implied() {
            " <small>(implied)</small>"
        } else {
            ""
        },
        reasons.collect::<String>()
    )
}

pub fn html(policy: &Policy, findings: &[Finding], access: &[Access]) -> String {
    let (sentences, rules) = (policy.sentences_by_id(), policy.rules_by_id());

    let finding = |finding: &Finding| {
        let passage = |sentence: &&Sentence| {
            let own = super::findings::rules_in(finding, sentence, &rules);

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
                own.iter()
                    .take(6)
                    .map(|rule| rule_line(rule))
                    .collect::<String>()
            )
        };
        let chain =
            (!finding.chain.is_empty()).then(|| format!("Terms: {}", finding.chain.join("; ")));
        // A fact's id is for `decide`. People read its words.
        let facts = || {
            finding
                .rules
                .iter()
                .filter_map(|id| rules.get(id.as_str()))
                .flat_map(|rule| rule.condition.facts())
        };
        let in_words = |note: String| {
            facts().fold(note, |note, Fact { id, text, .. }| {
                note.replace(&format!(" {id}=true"), &format!(" “{text}”"))
                    .replace(&format!(" {id}=false"), &format!(" not “{text}”"))
            })
        };
        let notes = super::findings::notes(finding, chain, "Example request").map(in_words);
        format!(
            "<section class=\"finding {}\"><h3>{} <small>{} · {}</small></h3><div class=passages>{}</div>{}</section>\n",
            if finding.waived.is_some() {
                "waived".into()
            } else {
                word(&finding.severity)
            },
            escape(&finding.message),
            escape(&finding.kind),
            escape(&finding.id),
            finding
                .sentences
                .iter()
                .filter_map(|id| sentences.get(id.as_str()))
                .map(passage)
                .collect::<String>(),
            notes
                .map(|note| format!("<p>{}</p>", escape(note)))
                .collect::<String>(),
        )
    };
    let of_severity = |severity: Severity| {
        findings
            .iter()
            .filter(move |finding| finding.severity == severity)
    };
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
    let matrix = Some(super::matrix(access)).filter(|rows| {
        (2..=LARGEST_MATRIX[0]).contains(&rows[0].len()) && rows.len() <= LARGEST_MATRIX[1]
    });
    let judged = !policy.judgements.is_empty();
    format!(
        include_str!("report.html"),
        style = include_str!("report.css"),
        compliance_link = if judged {
            "<a href=#compliance>Compliance</a>"
        } else {
            ""
        },
        summary = summary(policy, findings),
        errors = if errors.is_empty() {
            "<p>No conflicts among the sentences that were read.</p>"
        } else {
            &errors
        },
        lesser = lesser,
        compliance = if judged {
            compliance(policy)
        } else {
            String::new()
        },
        open = if matrix.is_some() { "" } else { " open" },
        matrix = matrix.as_deref().map(grid).unwrap_or_default(),
        access = access
            .iter()
            .take(MOST_ACCESS_ROWS)
            .map(access_row)
            .collect::<String>(),
        more = more.unwrap_or_default(),
        terms = terms(policy),
        documents = documents(policy),
    )
}

fn summary(policy: &Policy, findings: &[Finding]) -> String {
    let rules = |status: Status| {
        policy
            .rules
            .iter()
            .filter(|rule| rule.status() == status && rule.origin != Origin::Suggested)
            .count()
    };
    let unread = policy
        .sentences
        .iter()
        .filter(|sentence| sentence.outcome == Outcome::UnreadProhibition)
        .count();
    let figures = [
        (
            findings
                .iter()
                .filter(|finding| finding.is_conflict() && finding.waived.is_none())
                .count(),
            "conflicts",
            true,
        ),
        (unread, "unread prohibitions", true),
        (rules(Status::Enforced), "rules in force", false),
        (rules(Status::Held), "permits held for review", false),
    ];
    let figures: String = figures
        .iter()
        .map(|(count, name, bad)| {
            format!(
                "<div><b{}>{count}</b>{name}</div>",
                if *bad && *count > 0 { " class=bad" } else { "" }
            )
        })
        .collect();
    let warning = |document: &crate::policy::DocumentRecord, warning: &String| {
        if document.read {
            format!(
                "<p class=held>{}: {}</p>",
                escape(&document.path),
                escape(warning)
            )
        } else {
            format!("<p class=bad>Not read: {}</p>", escape(warning))
        }
    };
    let warnings: String = policy
        .documents
        .iter()
        .flat_map(|document| {
            document
                .warnings
                .iter()
                .map(move |each| warning(document, each))
        })
        .collect();
    format!(
        "<p>{}</p>\n<div class=figures>{figures}</div>\n{warnings}",
        escape(coverage(policy))
    )
}

fn documents(policy: &Policy) -> String {
    let mut by_sentence: HashMap<&str, Vec<&Rule>> = HashMap::new();
    policy
        .rules
        .iter()
        .for_each(|rule| by_sentence.entry(&rule.sentence).or_default().push(rule));
    let row = |sentence: &Sentence| {
        let rules = by_sentence
            .get(sentence.id.as_str())
            .map_or(&[][..], Vec::as_slice);
        let separations = policy
            .separations
            .iter()
            .filter(|each| each.sentence == sentence.id)
            .map(|each| format!("<div class=deny>{}</div>", escape(each.to_string())));
        let (class, note) = match sentence.outcome {
            Outcome::Rule => ("rule", ""),
            Outcome::Definition => ("definition", "<small>definition</small>"),
            Outcome::NotARule => (
                if sentence.heading {
                    "heading"
                } else {
                    "not-a-rule"
                },
                "",
            ),
            Outcome::Unread => ("unread", "<span class=held>not read</span>"),
            Outcome::UnreadProhibition => (
                "unread-prohibition",
                "<span class=bad>prohibition not read</span>",
            ),
        };
        let text = if sentence.heading {
            format!("<b>{}</b>", escape(&sentence.text))
        } else {
            marked(sentence, rules)
        };
        let lines: String = rules
            .iter()
            .map(|rule| rule_line(rule))
            .chain(separations)
            .collect();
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
    policy
        .sentences
        .chunk_by(|a, b| a.doc == b.doc)
        .map(document)
        .collect()
}
