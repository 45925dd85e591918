//! The sentences, beside what became of them.

use std::collections::{HashMap, HashSet};

use maud::{Markup, html};

use super::context::Report;
use super::reviews::done;
use crate::policy::{Outcome, Policy, Review, Rule, Sentence, Separation};
use crate::report::page::{marked, rule_lines};
use crate::store::word;

/// What a sentence gave, and what a person said of it.
#[derive(Default)]
struct Results<'a> {
    rules: Vec<&'a Rule>,
    separations: Vec<&'a Separation>,
    review: Option<&'a Review>,
}

fn results(policy: &Policy) -> HashMap<&str, Results<'_>> {
    let mut all = HashMap::<&str, Results>::new();
    for rule in &policy.rules {
        all.entry(&rule.sentence).or_default().rules.push(rule);
    }
    for each in &policy.separations {
        all.entry(&each.sentence)
            .or_default()
            .separations
            .push(each);
    }
    for review in policy.reviews.iter().filter(|it| it.kind.is_correction()) {
        for id in &review.about {
            all.entry(id).or_default().review = Some(review);
        }
    }
    all
}

/// The sentences that gave something, were not read or were reviewed, with those that they stand under.
pub(super) fn bearing_on_rules<'a>(
    policy: &'a Policy,
    sentences: &HashMap<&'a str, &'a Sentence>,
) -> HashSet<&'a str> {
    let results = results(policy);
    let own = policy.sentences.iter().filter(|each| {
        results.contains_key(each.id.as_str())
            || each.outcome != Outcome::NotARule && !each.is_review()
    });
    let above = |each: &&'a Sentence| sentences.get(each.parent.as_deref()?).copied();
    own.flat_map(|each| std::iter::successors(Some(each), above))
        .map(|each| each.id.as_str())
        .collect()
}

pub(super) fn section(report: &Report) -> Markup {
    let results = results(report.policy);
    let all = report.policy.sentences.iter();
    let listed = Vec::from_iter(all.filter(|each| report.listed.contains(each.id.as_str())));
    let is_plain = |each: &Sentence| {
        each.outcome == Outcome::NotARule && !results.contains_key(each.id.as_str())
    };
    let run_together = |a: &&Sentence, b: &&Sentence| {
        [a, b]
            .iter()
            .all(|it| is_plain(it) && !it.heading && !it.is_review())
            && (&a.section, &a.parent) == (&b.section, &b.parent)
    };
    html! {
        p {
            @if report.stamp.is_some() { "Sentences that were read as stating no rule are left out. " }
            "A stroke joins words that each have the rule. "
            "Marks: " @for part in ["subject", "action", "resource", "condition"] { mark class=(part) { (part) } " " }
        }
        @for sentences in listed.chunk_by(|a, b| a.doc == b.doc) {
            h3 { (report.name(&sentences[0].doc)) }
            table.document {
                colgroup { col; col; col; }
                @for run in sentences.chunk_by(run_together) {
                    @if is_plain(run[0]) { (plain_row(run)) } @else { (row(run[0], results.get(run[0].id.as_str()))) }
                }
            }
        }
    }
}

fn place(sentence: &Sentence) -> Markup {
    let page = sentence.page.map(|page| format!("p. {page}"));
    let line = || sentence.line.map(|line| format!("line {line}"));
    html! { td { (sentence.section.clone().or(page).or_else(line).unwrap_or_default()) } }
}

fn plain_row(run: &[&Sentence]) -> Markup {
    html! {
        tr class=(if run[0].heading { "heading" } else { "not-a-rule" }) {
            (place(run[0]))
            td colspan="2" { @for sentence in run { span id=(sentence.id) { (sentence.text) } " " } }
        }
    }
}

fn row(sentence: &Sentence, results: Option<&Results>) -> Markup {
    let nothing = Results::default();
    let Results {
        rules,
        separations,
        review,
    } = results.unwrap_or(&nothing);
    html! {
        tr id=(sentence.id) class=(word(&sentence.outcome)) {
            (place(sentence))
            td { @if sentence.heading { b { (sentence.text) } } @else { (marked(sentence, rules)) } }
            td {
                (rule_lines(rules))
                @for separation in separations { div.deny { (separation.to_string()) } }
                @match sentence.outcome {
                    Outcome::Definition => small { "definition" },
                    Outcome::Unread => span.held { "not read" },
                    Outcome::UnreadProhibition => span.bad { "prohibition not read" },
                    Outcome::Rule if rules.is_empty() && separations.is_empty() => small { "shapes other rules" },
                    Outcome::Rule | Outcome::NotARule => {},
                }
                @if let Some(review) = review {
                    cite {
                        (done(review.kind))
                        @if let Some(author) = &review.signature.by { " by " (author) }
                        @if review.stale.is_some() { ", before it changed" }
                    }
                }
            }
        }
    }
}
