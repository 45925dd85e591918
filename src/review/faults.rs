//! What is wrong with a line, where, and what to write instead.

use pest::error::{ErrorVariant, InputLocation};
use serde::Serialize;

use super::{Pair, Rule};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fault {
    /// From 1, like the column.
    pub line: usize,
    pub column: usize,
    pub message: String,
}

const OPENERS: [&str; 17] = [
    "format", "sentence", "waive", "role", "action", "resource", "purpose", "section", "accept",
    "reject", "replace", "class", "under", "after", "between", "because", "until",
];

impl Fault {
    pub(super) fn at(pair: &Pair, message: impl Into<String>) -> Self {
        Self {
            line: 1,
            column: pair.line_col().1,
            message: message.into(),
        }
    }

    pub(super) fn of_line(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            column: 1,
            message: message.into(),
        }
    }

    pub(super) fn of_syntax(line: &str, error: &pest::error::Error<Rule>) -> Self {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let words = crate::lexicon::words(&line[at..]);
        let first = crate::lexicon::words(line)
            .into_iter()
            .next()
            .unwrap_or_default();
        let has_modal = crate::lexicon::words(line.split('"').next().unwrap_or_default())
            .iter()
            .any(|word| word == "may" || word == "must");
        let misspelt = OPENERS.iter().find(|opener| {
            !has_modal && **opener != first && strsim::damerau_levenshtein(opener, &first) <= 1
        });
        let is_quoting = line
            .trim_start()
            .get(first.len()..)
            .is_some_and(|rest| rest.trim_start().starts_with(['"', '“']));
        let advice = match (misspelt, words.first().map_or("", String::as_str)) {
            _ if line.replace("\\\"", "").matches('"').count() % 2 == 1 => {
                "a quotation mark is not closed".into()
            }
            _ if is_quoting && first == "requirement" => {
                "write `requirement \"ID\" of \"LIST\" is met in \"DOCUMENT\"`, or `is contradicted` or `is not addressed`".into()
            }
            _ if is_quoting && first == "document" && !line.contains(" only if") => {
                "after the document's name, write `is not in force`, `applies only if CONDITION` or `grants nothing to ROLE`".into()
            }
            (Some(opener), _) => {
                return Self {
                    line: 1,
                    column: line.len() - line.trim_start().len() + 1,
                    message: format!("`{first}` is not known; write `{opener}`"),
                };
            }
            _ if !has_modal
                && OPENERS[8..].contains(&first.as_str())
                && !line.starts_with(char::is_whitespace) =>
            {
                return Self::of_line(
                    1,
                    format!("indent `{first}` under its `sentence` or `waive` line"),
                );
            }
            _ if first == "nobody" => "write what is forbidden as `anyone must not …`".into(),
            (_, "can" | "cannot" | "shall" | "should" | "never") => {
                "write `may`, `must` or `must not`".into()
            }
            (_, "only" | "nobody") => {
                "write what is forbidden as `anyone (except ROLE) must not …`".into()
            }
            (
                _,
                word @ ("for" | "on" | "between" | "to" | "their" | "when" | "during" | "after"
                | "before" | "until" | "without"),
            ) => {
                format!(
                    "`{word}` cannot stand here; start a condition with `if`, or put a name that has it in quotation marks"
                )
            }
            (_, "and" | "or") => {
                "write one rule a line, or put a name that has this word in quotation marks".into()
            }
            _ => format!("expected {}", expected(&error.variant)),
        };
        Self {
            line: 1,
            column: line[..at].chars().count() + 1,
            message: advice,
        }
    }
}

fn expected(variant: &ErrorVariant<Rule>) -> &'static str {
    let ErrorVariant::ParsingError { positives, .. } = variant else {
        return "less nesting";
    };
    let wanted = [
        (
            Rule::NOTHING,
            "an id in quotation marks, `prefix \"…\"`, `tag \"…\"` or `nothing`",
        ),
        (Rule::target, "an id in quotation marks"),
        (
            Rule::truth,
            "true, false, an attribute such as subject.mfa, a number or words in quotation marks",
        ),
        (
            Rule::network,
            "a range such as 10.0.0.0/8, or a list such as [\"a\", \"b\"]",
        ),
        (Rule::date, "a date, as 2027-03-31"),
        (Rule::time, "a time, as 08:30"),
        (Rule::weekday, "days, as `on Mon/Tue` or `on weekdays`"),
        (Rule::number, "a number"),
        (Rule::unit, "minutes, hours, days, weeks, months or years"),
        (Rule::bound, "`at most` or `at least`"),
        (
            Rule::conjunction,
            "a condition, such as `on weekdays`, `for PURPOSE` or a fact in quotation marks",
        ),
        (
            Rule::negation,
            "a condition, such as `on weekdays`, `for PURPOSE` or a fact in quotation marks",
        ),
        (Rule::modal, "`may`, `must` or `must not`"),
        (Rule::action, "an action"),
        (Rule::resource, "a resource, or `anything`"),
        (Rule::EOI, "the end of the line, `if`, `unless` or a comma"),
        (Rule::text, "words in quotation marks"),
    ];
    let found = wanted.iter().find(|(rule, _)| positives.contains(rule));
    found.map_or(
        "a rule such as `nurse may view chart`, or a line that starts with a keyword",
        |(_, name)| name,
    )
}
