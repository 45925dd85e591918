//! Rules while a person works on them: with blanks, and taking their parts from a sentence's words.

use super::Project;
use super::edit::{Refusal, RulePart};
use super::held::{enforce, enforceable, gaps};
use crate::extract::condition_from_text;
use crate::lexicon;
use crate::policy::{Condition, Effect, Kind, Origin, Scope, Written};
use crate::review::{self, rule_text};

/// Where a rule lacks a part. It is no name, so a rule that has one cannot be saved.
const BLANK: &str = "___";
/// The name that stands for a blank while the rule is parsed and printed, always in quotation marks.
const BLANK_NAME: &str = "_blank_";

fn print(written: &Written) -> String {
    rule_text(written).replace(&format!("\"{BLANK_NAME}\""), BLANK)
}

fn name(scope: &mut Scope, name: Option<String>) {
    scope.term = name.clone();
    scope.words = name;
}

/// Rules as a person starts to correct them. What they save is enforced, so a missing part is a blank and not "anyone".
pub(super) fn editable(rules: &[Written]) -> String {
    let mut rules = rules.to_vec();
    for rule in enforceable(&mut rules) {
        for gap in gaps(rule) {
            let scope = match gap {
                RulePart::Subject => &mut rule.subject,
                _ => &mut rule.resource,
            };
            name(scope, Some(BLANK_NAME.into()));
        }
        enforce(rule);
    }
    rules.iter().map(print).collect::<Vec<_>>().join("\n")
}

pub(super) fn parse(text: &str) -> Result<Vec<Written>, Refusal> {
    review::parse_rules(text).map_err(|fault| {
        let line = text.lines().nth(fault.line - 1).unwrap_or_default();
        let rest: String = line.chars().skip(fault.column - 1).collect();
        let message = if rest.starts_with(BLANK) {
            "fill in the blank: select words and give them a role, or type".into()
        } else {
            fault.message
        };
        Refusal::Syntax {
            line: fault.line,
            column: fault.column,
            message,
        }
    })
}

/// Without the word that only introduces it.
fn without_opener<'a>(words: &'a str, openers: &[&str]) -> &'a str {
    match words.split_once(' ') {
        Some((first, rest)) if openers.contains(&first.to_lowercase().as_str()) => rest,
        _ => words,
    }
}

impl Project {
    /// One line of the rule language, with some words of a sentence as this part. The line may have blanks (`___`).
    /// A subject, action or resource takes the old one's place, and the other parts are added to the condition.
    pub fn with_part(&self, line: &str, part: RulePart, words: &str) -> Result<String, Refusal> {
        let parsed = parse(&line.replace(BLANK, &format!("\"{BLANK_NAME}\"")))?;
        let Ok([mut written]) = <[Written; 1]>::try_from(parsed) else {
            return Err(Refusal::unsuitable("give one rule"));
        };
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let words = words.trim_matches([',', ';', ':', '.', ' ']);
        if lexicon::words(words).is_empty() {
            return Err(Refusal::unsuitable("select some words first"));
        }
        let term = |kind: Kind, openers: &[&str]| {
            let term = self.name_for(kind, without_opener(words, openers))?;
            term.ok_or_else(|| Refusal::unsuitable("those words limit nothing"))
        };
        let rule = &mut written.rule;
        let mut added = Condition::ALWAYS;
        match part {
            RulePart::Subject => name(&mut rule.subject, self.name_for(Kind::Role, words)?),
            RulePart::Action => name(&mut rule.action, Some(term(Kind::Action, &["to"])?)),
            RulePart::Resource => {
                name(&mut rule.resource, self.name_for(Kind::Resource, words)?);
                written.widened = false;
            }
            RulePart::Condition => {
                added = condition_from_text(without_opener(words, &["if", "when", "where"]));
            }
            RulePart::Exception => {
                let exception = without_opener(words, &["unless", "except", "until"]);
                added = condition_from_text(without_opener(exception, &["if", "when"])).negated();
                if rule.effect == Effect::Deny && rule.origin == Origin::Stated {
                    rule.origin = Origin::Gate;
                }
            }
            RulePart::Purpose => added = Condition::Purpose(term(Kind::Purpose, &["for", "to"])?),
            RulePart::Recipient => added = Condition::Recipient(term(Kind::Role, &["to", "with"])?),
        }
        rule.condition = Condition::all([rule.condition.clone(), added]);
        Ok(print(&written))
    }
}
