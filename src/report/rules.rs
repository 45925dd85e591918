//! Sentences with the rules that they gave, as text.

use super::findings::coverage;
use crate::policy::{Outcome, Policy, Rule, Sentence};
use crate::store::word;

fn rule_lines(rule: &Rule) -> String {
    let reasons = rule
        .held_because
        .iter()
        .map(|reason| format!("                    held: {reason}\n"));
    let overrides = rule
        .overrides
        .iter()
        .map(|id| format!("                    overrides {id}\n"));
    format!(
        "    {}  {rule}{}\n{}",
        rule.id,
        if rule.is_implied() { " (implied)" } else { "" },
        reasons.chain(overrides).collect::<String>()
    )
}

/// A sentence's rules and separations of duty, each with its id.
pub fn results(policy: &Policy, sentence: &Sentence) -> String {
    let rules = policy
        .rules
        .iter()
        .filter(|rule| rule.sentence == sentence.id);
    let separations = policy
        .separations
        .iter()
        .filter(|each| each.sentence == sentence.id)
        .map(|each| format!("    {}  {each}\n", each.id));
    rules.map(rule_lines).chain(separations).collect()
}

pub fn rule_listing(policy: &Policy) -> String {
    let entry = |sentence: &Sentence| {
        let flag = if sentence.outcome == Outcome::Rule {
            String::new()
        } else {
            format!(" [{}]", word(&sentence.outcome))
        };
        format!(
            "{}{flag}: {}\n{}",
            sentence.citation(),
            sentence.text,
            results(policy, sentence)
        )
    };
    let listed = policy
        .sentences
        .iter()
        .filter(|sentence| sentence.outcome != Outcome::NotARule);
    listed.map(entry).collect::<String>() + &coverage(policy) + "\n"
}
