//! A project as the workbench's page shows it. `assets/types.js` has the same shapes.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::{
    Build, ExplainedRule, Explanation, Finding, Impact, Project, Request, Result, Rule, SavedQuery,
};

/// An answer lists no more of an edit's changes than this.
const MOST_CHANGES: usize = 200;

pub fn whole(project: &Project, tests: Option<&Path>) -> Result<Value> {
    let build = project.last_build();
    let sentences: Vec<Value> = project.explain_all().iter().map(sentence).collect();
    let findings: Vec<Value> = build.findings()?.iter().map(finding).collect();
    Ok(json!({
        "version": project.version(),
        "fault": project.fault(),
        "author": project.author(),
        "reviewFile": project.review_file().display().to_string(),
        "tests": tests.map(|file| file.display().to_string()),
        "undo": project.next_undo(),
        "redo": project.next_redo(),
        "coverage": build.coverage(),
        "documents": build.sources(),
        "sentences": sentences,
        "findings": findings,
        "queue": project.queue()?,
        "terms": build.terms(),
        "facts": build.named_facts(),
        "judgements": build.judgement_rows(),
        "together": build.joint_judgement_rows(),
        "queries": SavedQuery::all(),
    }))
}

fn sentence(explained: &Explanation) -> Value {
    let sentence = explained.sentence;
    json!({
        "id": sentence.id,
        "doc": sentence.doc,
        "section": sentence.section,
        "citation": sentence.citation(),
        "parent": sentence.parent,
        "heading": sentence.heading,
        "class": sentence.class,
        "confidence": sentence.confidence,
        "outcome": sentence.outcome,
        "runs": explained.runs,
        "review": explained.review,
        "rules": explained.rules.iter().map(rule).collect::<Vec<_>>(),
        "separations": explained.separations,
        "source": explained.editable,
        "missing": explained.missing,
        "obstacle": explained.obstacle,
    })
}

fn rule(explained: &ExplainedRule) -> Value {
    let rule = explained.rule;
    json!({
        "id": rule.id(),
        "text": rule.to_string(),
        "effect": rule.effect(),
        "status": rule.status(),
        "reader": rule.reader(),
        "certainty": rule.certainty(),
        "implied": rule.is_implied(),
        "subject": rule.subject(),
        "action": rule.action(),
        "resource": rule.resource(),
        "heldBecause": explained.held_because,
        "inferences": explained.inferences,
    })
}

fn finding(finding: &Finding) -> Value {
    let mut view = json!(finding);
    view["conflict"] = finding.is_conflict().into();
    view["canBeWaived"] = finding.can_be_waived().into();
    view
}

pub fn impact(impact: &Impact, version: u64) -> Value {
    let gained = impact.changes.iter().filter(|change| change.gained).count();
    let listed = impact.changes.iter().take(MOST_CHANGES);
    let listed = listed.map(|change| json!({"gained": change.gained, "request": change.example}));
    json!({
        "version": version,
        "description": impact.description,
        "gained": gained,
        "lost": impact.changes.len() - gained,
        "changes": listed.collect::<Vec<_>>(),
        "facts": impact.facts,
        "lostProhibitions": impact.lost_prohibitions,
        "stillHeld": impact.still_held,
        "newTerms": impact.new_terms,
    })
}

/// An answer with the sentences that decide it, and the rules that would have a say in other circumstances.
pub fn answer(build: &Build, request: &Request) -> Result<Value> {
    let answer = build.decide(request)?;
    let (deciding, others): (Vec<&Rule>, Vec<&Rule>) = build
        .rules_reaching(request)?
        .into_iter()
        .partition(|rule| answer.rules.iter().any(|id| id == rule.id()));
    let cited: BTreeSet<&str> = deciding.into_iter().map(Rule::sentence).collect();
    let cited = cited.into_iter().filter_map(|id| build.sentence(id));
    let cited =
        cited.map(|each| json!({"id": each.id, "citation": each.citation(), "text": each.text}));
    let mut view = json!(answer);
    view["sentences"] = cited.collect();
    view["others"] = others.into_iter().map(Rule::id).collect();
    Ok(view)
}
