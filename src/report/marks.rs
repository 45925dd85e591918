//! Where a sentence's rules stand in its words.

use std::sync::LazyLock;

use regex::Regex;

use crate::policy::{Condition, Rule, Sentence, Span};

/// The subjects, actions and resources of some rules, each with its part's name.
pub(super) fn spans<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Vec<(&'static str, Span)> {
    let parts = |rule: &'a Rule| {
        ["subject", "action", "resource"]
            .into_iter()
            .zip(rule.scopes())
    };
    rules
        .into_iter()
        .flat_map(parts)
        .filter_map(|(part, (_, scope))| Some((part, scope.span?)))
        .collect()
}

/// Rules keep no place for a condition, so its wording, or the figures of a typed one, are looked for.
fn conditions(text: &str, rules: &[&Rule]) -> Vec<Span> {
    static TYPED: LazyLock<Regex> = LazyLock::new(|| {
        let figure = r"(?:[$£€] ?)?\b\d(?:[\d,.:]*\d)?(?: ?(?:%|[ap]\.m\.|[ap]m\b))?";
        let day =
            r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)days?|weekends?|noon|midnight)\b";
        Regex::new(&format!(
            "(?:{figure}|{day})(?:(?: and | to | or |-|, )(?:{figure}|{day}))*"
        ))
        .expect("the pattern is valid")
    });
    let lower = text.to_ascii_lowercase();
    let find = |words: &str| {
        lower
            .find(words)
            .map(|start| Span::new(start, start + words.len()))
            .into_iter()
            .collect()
    };
    let place = |atom: &Condition| match atom {
        Condition::Fact(fact) => find(if fact.id == "own" {
            "their own"
        } else {
            &fact.text
        }),
        Condition::Purpose(term) | Condition::Recipient(term) => find(term),
        _ => TYPED
            .find_iter(&lower)
            .map(|found| Span::new(found.start(), found.end()))
            .collect::<Vec<_>>(),
    };
    let limits = rules
        .iter()
        .filter_map(|rule| rule.limit.as_ref())
        .flat_map(|limit| find(&limit.words.to_ascii_lowercase()));
    rules
        .iter()
        .flat_map(|rule| rule.condition.atoms())
        .flat_map(place)
        .chain(limits)
        .collect()
}

/// A sentence in runs, each with the part of a rule that it is: `subject`, `action`, `resource` or `condition`.
pub fn runs<'a>(sentence: &'a Sentence, rules: &[&Rule]) -> Vec<(&'a str, Option<&'static str>)> {
    let mut parts = vec![None; sentence.text.len()];
    let conditions = conditions(&sentence.text, rules)
        .into_iter()
        .map(|span| ("condition", span));
    for (part, span) in conditions.chain(spans(rules.iter().copied())) {
        if sentence.text.get(span.range()).is_some() {
            parts[span.range()].fill(Some(part));
        }
    }
    let mut rest = sentence.text.as_str();
    let run = |run: &[Option<&'static str>]| {
        let words;
        (words, rest) = rest.split_at(run.len());
        (words, run[0])
    };
    parts.chunk_by(|a, b| a == b).map(run).collect()
}
