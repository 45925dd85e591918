//! A build as the workbench's page shows it.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::Workbench;
use crate::audit::{self, Finding};
use crate::engine::Build;
use crate::error::Result;
use crate::policy::{
    Answer, Kind, Origin, Outcome, Policy, Review, ReviewKind, Rule, Sentence, Status,
};
use crate::report;
use crate::review::{Printer, rule_text};
use crate::store::word;

/// How many sentences back an antecedent is offered from.
const REACH: usize = 6;

pub fn whole(workbench: &Workbench) -> Result<Value> {
    let (policy, findings) = (&workbench.build.policy, workbench.build.findings()?);
    let (printer, mut rules) = (Printer::new(policy), HashMap::<&str, Vec<&Rule>>::new());
    policy
        .rules
        .iter()
        .for_each(|rule| rules.entry(&rule.sentence).or_default().push(rule));
    let corrections = policy
        .reviews
        .iter()
        .filter(|review| review.kind != ReviewKind::Waiver);
    let reviews: HashMap<&str, &Review> = corrections
        .flat_map(|review| review.about.iter().map(move |id| (id.as_str(), review)))
        .collect();
    let sentence = |sentence: &Sentence| {
        let own = rules
            .get(sentence.id.as_str())
            .map_or(&[][..], Vec::as_slice);
        let separations = policy
            .separations
            .iter()
            .filter(|each| each.sentence == sentence.id);
        let review = reviews.get(sentence.id.as_str()).map(|review| {
            json!({"statement": review.statement, "kind": review.kind, "by": review.signature.by, "on": review.signature.on, "stale": review.stale})
        });
        json!({
            "id": sentence.id, "doc": sentence.doc, "section": sentence.section, "citation": sentence.citation(), "parent": sentence.parent,
            "heading": sentence.heading, "class": sentence.class, "confidence": sentence.confidence, "outcome": sentence.outcome,
            "runs": report::runs(sentence, own), "review": review,
            "rules": own.iter().map(|rule| rule_view(rule)).collect::<Vec<_>>(),
            "separations": separations.map(ToString::to_string).collect::<Vec<_>>(),
            "source": printer.rules(sentence).iter().map(rule_text).collect::<Vec<_>>().join("\n"),
        })
    };
    let finding = |finding: &Finding| {
        let mut view = json!(finding);
        (view["conflict"], view["witnessText"]) = (
            finding.is_conflict().into(),
            json!(finding.witness.as_ref().map(ToString::to_string)),
        );
        view
    };
    let documents = policy.documents.iter().map(|each| {
        json!({"path": each.path, "name": each.name, "read": each.read, "warnings": each.warnings, "isReview": crate::policy::is_rules_file(&each.path)})
    });
    Ok(json!({
        "version": workbench.version,
        "fault": workbench.fault,
        "author": workbench.author,
        "reviewFile": workbench.inputs.reach.review_file(None).display().to_string(),
        "canUndo": !workbench.history.is_empty(),
        "coverage": report::coverage(policy),
        "documents": documents.collect::<Vec<_>>(),
        "sentences": policy.sentences.iter().map(sentence).collect::<Vec<_>>(),
        "findings": findings.iter().map(finding).collect::<Vec<_>>(),
        "queue": queue(policy, findings, &reviews),
        "terms": Kind::ALL.map(|kind| terms(policy, kind)),
        "judgements": report::judgement_rows(policy),
        "queries": audit::saved_queries().iter().map(|each| json!({"name": each.name, "sparql": each.query})).collect::<Vec<_>>(),
    }))
}

fn rule_view(rule: &Rule) -> Value {
    json!({
        "id": rule.id, "text": rule.to_string(), "effect": rule.effect, "status": rule.status(), "implied": rule.is_implied(),
        "subject": rule.subject(), "action": rule.action(), "resource": rule.resource(),
        "heldBecause": rule.held_because, "inferences": rule.inferences,
    })
}

fn terms(policy: &Policy, kind: Kind) -> Value {
    let hierarchy = &policy.vocabulary[kind];
    let term = |term: &String| {
        let above = hierarchy
            .links_from(term)
            .filter(|link| !hierarchy.concepts[&link.broader].stand_in);
        let above: Vec<Value> = above
            .map(|link| json!({"term": link.broader, "passage": link.passage}))
            .collect();
        json!({"term": term, "aliases": hierarchy.concepts[term].aliases, "broader": above})
    };
    json!({"kind": word(&kind), "terms": hierarchy.terms().map(term).collect::<Vec<_>>(), "picture": report::picture(hierarchy)})
}

/// What needs a person, riskiest first. A sentence that someone has ruled on is not asked about again.
fn queue(policy: &Policy, findings: &[Finding], reviews: &HashMap<&str, &Review>) -> Vec<Value> {
    let open = |test: fn(&Finding) -> bool| {
        findings
            .iter()
            .filter(move |finding| finding.waived.is_none() && test(finding))
    };
    let urgent = open(|finding| finding.kind == "unread-prohibition")
        .chain(open(|finding| {
            finding.fails() && finding.kind != "unread-prohibition"
        }))
        .chain(open(|finding| finding.kind == "stale-review"));
    let (mut items, mut asked) = (Vec::new(), HashSet::new());
    for finding in urgent {
        let reason = if finding.is_conflict() {
            "conflict"
        } else {
            &finding.kind
        };
        items.push(
            json!({"reason": reason, "sentence": finding.sentences.first(), "finding": finding.id}),
        );
        asked.extend(finding.sentences.first().filter(|_| !finding.is_conflict()));
    }
    let held = policy
        .rules
        .iter()
        .filter(|rule| rule.status() == Status::Held && rule.origin != Origin::Suggested);
    let held: HashSet<&String> = held.map(|rule| &rule.sentence).collect();
    type Test<'a> = &'a dyn Fn(&Sentence) -> bool;
    let reasons: [(&str, Test); 3] = [
        ("held-permit", &|sentence| held.contains(&sentence.id)),
        // Only a doubt about whether it is policy at all can change a rule.
        ("doubtful-class", &|sentence| {
            sentence.has_doubtful_class() && sentence.outcome == Outcome::NotARule
        }),
        ("unread", &|sentence| sentence.outcome == Outcome::Unread),
    ];
    for (reason, applies) in reasons {
        let waiting = policy.sentences.iter().filter(|sentence| {
            applies(sentence)
                && reviews.get(sentence.id.as_str()).is_none_or(|review| {
                    review.kind == ReviewKind::Class && reason != "doubtful-class"
                })
        });
        items.extend(
            waiting
                .filter(|sentence| asked.insert(&sentence.id))
                .map(|sentence| json!({"reason": reason, "sentence": sentence.id})),
        );
    }
    items
}

/// What a sentence's missing subject or resource could be, nearest first.
pub fn candidates(workbench: &Workbench, id: &str) -> Value {
    let units = workbench
        .inputs
        .documents
        .iter()
        .flat_map(|analysed| (0..analysed.extracted.len()).map(move |unit| (analysed, unit)));
    let found = workbench
        .build
        .sentences()
        .iter()
        .zip(units)
        .find(|(sentence, _)| sentence.id == id);
    let mentions = found.into_iter().flat_map(|(_, (analysed, unit))| {
        let near = (unit.saturating_sub(REACH)..=unit)
            .rev()
            .chain(analysed.document.ancestors(unit));
        near.flat_map(|unit| &analysed.extracted[unit].mentions)
    });
    let mut seen = BTreeSet::new();
    let (actors, things): (Vec<_>, Vec<_>) = mentions
        .filter(|phrase| seen.insert(&phrase.words))
        .partition(|phrase| phrase.is_actor || !crate::lexicon::is_word(phrase.head()));
    let [subject, resource] = [actors, things].map(|phrases| {
        phrases
            .iter()
            .take(9)
            .map(|phrase| phrase.words.clone())
            .collect::<Vec<_>>()
    });
    json!({"subject": subject, "resource": resource})
}

/// An answer with the sentences that decide it.
pub fn answer(build: &Build, answer: &Answer) -> Value {
    let deciding: BTreeSet<&str> = build
        .decider
        .rules
        .iter()
        .filter(|rule| answer.rules.contains(&rule.id))
        .map(Rule::sentence)
        .collect();
    let cited = deciding
        .into_iter()
        .filter_map(|id| build.sentence(id))
        .map(|each| json!({"id": each.id, "citation": each.citation(), "text": each.text}));
    let mut view = json!(answer);
    view["sentences"] = cited.collect();
    view
}
