//! The results of `ordain test`, for a terminal and as JUnit XML.

use serde::Serialize;

use super::{counted, quotation};
use crate::expect::{Expected, ExportCheck, TestResult, TestRun};
use crate::policy::{Decision, Policy};
use crate::xml::Element;

/// More untouched rules than this are counted, and not listed.
const MOST_UNTOUCHED: usize = 20;

fn word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

fn headline(result: &TestResult) -> String {
    let decision = result.answer.as_ref().map(|answer| word(answer.decision));
    let decision = decision.unwrap_or_default();
    match (result.expect, result.xacml) {
        (Expected::Never, _) => "expected never, but this request is permitted".into(),
        (_, ExportCheck::OverGrants) => {
            format!("the rules answer {decision}, but the XACML permits")
        }
        (_, ExportCheck::Refuses) => "the rules permit, but the XACML does not".into(),
        (expected, _) => format!("expected {}, got {decision}", word(expected)),
    }
}

fn explanation(policy: &Policy, result: &TestResult) -> String {
    let (Some(request), Some(answer)) = (&result.request, &result.answer) else {
        return String::new();
    };
    let mut text = format!("  request: {request}\n");
    for id in &result.sentences {
        let rules = policy.rules.iter();
        let rules = rules.filter(|rule| rule.sentence == *id && answer.rules.contains(&rule.id));
        let sentence = policy.sentences.iter().find(|own| own.id == *id);
        text.extend(sentence.map(|sentence| quotation(sentence, &Vec::from_iter(rules))));
    }
    if answer.decision == Decision::NotApplicable {
        text += "  No enforced rule speaks of it.\n";
    }
    for fact in &answer.missing {
        text += &match fact.id == fact.text {
            true => format!("  not given: {}\n", fact.id),
            false => format!("  not given: {} ({})\n", fact.text, fact.id),
        };
    }
    text.extend(
        answer
            .unknown
            .iter()
            .map(|name| format!("  unknown: {name:?}\n")),
    );
    text
}

pub fn test_text(policy: &Policy, run: &TestRun, all_untouched: bool) -> String {
    let mut text = String::new();
    let failures = || run.results.iter().filter(|result| !result.passed);
    for result in failures() {
        let (id, place, headline) = (&result.id, &result.place, headline(result));
        text += &format!(
            "FAILED {id} ({place}): {headline}\n{}\n",
            explanation(policy, result)
        );
    }
    if !run.untouched.is_empty() {
        let (rules, sentences) = (policy.rules_by_id(), policy.sentences_by_id());
        let most = if all_untouched {
            usize::MAX
        } else {
            MOST_UNTOUCHED
        };
        text += &format!(
            "No test touches {}:\n",
            counted(run.untouched.len(), "rule")
        );
        for rule in run
            .untouched
            .iter()
            .take(most)
            .filter_map(|id| rules.get(id.as_str()))
        {
            let place = sentences
                .get(rule.sentence.as_str())
                .map(|own| own.citation());
            text += &format!("  {}: {rule}\n", place.unwrap_or_default());
        }
        if run.untouched.len() > most {
            text += "  --untouched lists them all.\n";
        }
        text.push('\n');
    }
    let count = |test: fn(&&TestResult) -> bool| run.results.iter().filter(test).count();
    let failed = failures().count();
    text + &format!(
        "{} passed, {failed} failed. {} proved; {} put to the XACML too.\n",
        run.results.len() - failed,
        counted(
            count(|own| own.passed && own.expect == Expected::Never),
            "invariant"
        ),
        counted(count(|own| own.xacml != ExportCheck::NotAsked), "request"),
    )
}

pub fn junit(policy: &Policy, run: &TestRun, suite: &str) -> String {
    let case = |result: &TestResult| {
        let failure = (!result.passed).then(|| {
            Element::new("failure")
                .with("message", headline(result))
                .saying(format!("{}\n{}", result.place, explanation(policy, result)))
        });
        Element::new("testcase")
            .with("name", &result.id)
            .with("classname", suite)
            .holding(failure)
    };
    let failures = run.results.iter().filter(|result| !result.passed).count();
    let counts = |element: Element| {
        element
            .with("name", suite)
            .with("tests", run.results.len().to_string())
            .with("failures", failures.to_string())
            .with("errors", "0")
    };
    let suite = counts(Element::new("testsuite")).holding(run.results.iter().map(case));
    counts(Element::new("testsuites"))
        .holding([suite])
        .to_document()
}
