//! Limits that a permit's neighbours put on it: "Engineers may restart servers. Approval is required."
//!
//! Such a sentence states no rule of its own, or a duty that grants nothing, so read alone it would leave the permit
//! wider than the text. Its wording becomes a condition that has to be asserted.

use super::Source;
use crate::extract::{Force, Reference, Statement};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// How many units after a permit can still be about it.
const REACH: usize = 12;

/// The units whose wording limits a permit in `unit`.
pub fn limiting(source: &Source, unit: usize, permit: &Statement) -> Vec<usize> {
    let units = &source.document.units;
    let list_start = source.parsed[unit].passage.lead_ins.first().copied();
    let in_own_list = |other: usize| {
        list_start.is_some() && source.parsed[other].passage.lead_ins.first().copied() == list_start
    };
    let in_passage =
        |other: usize| units[other].paragraph == units[unit].paragraph || in_own_list(other);
    let end = (unit..units.len())
        .take_while(|&other| in_passage(other))
        .last()
        .unwrap_or(unit);
    // Another permit ends what the sentences after it can be about, unless they say "both" or "these".
    let next_permit = (unit + 1..=end)
        .find(|&other| grants(source, other) && !in_own_list(other))
        .unwrap_or(usize::MAX);
    let speaks_of_all = |other: usize| {
        list("plural-back-references")
            .prefix_of(&lexicon::words(&units[other].text))
            .is_some()
    };
    let same_paragraph = (unit + 1..=end.min(unit + REACH)).filter(|&other| {
        units[other].paragraph == units[unit].paragraph
            && (other < next_permit || speaks_of_all(other))
    });
    let next_paragraph =
        Some(end + 1).filter(|&next| next < units.len() && refers_back(source, next));
    let mut found: Vec<usize> = same_paragraph
        .chain(next_paragraph)
        .filter(|&other| limits(source, other, permit))
        .collect();

    let words = lexicon::words(&source.parsed[unit].passage.text);
    let has_duty = |other: usize| {
        source.extracted[other]
            .statements
            .iter()
            .any(|statement| statement.force == Force::Oblige)
    };
    let after_semicolon = lexicon::words(
        units[unit]
            .text
            .split_once(';')
            .map_or("", |(_, rest)| rest),
    );
    let limits_itself = has_duty(unit) && list("precondition-words").occurs_in(&words)
        || source.parsed[unit].graphs.len() > 1 && list("limit-cues").occurs_in(&after_semicolon);
    found.extend(limits_itself.then_some(unit));
    found.extend(
        unit.checked_sub(1).filter(|&before| {
            list("sequel-phrases").occurs_in(&words) && !units[before].is_heading()
        }),
    );
    let section = (0..unit)
        .rev()
        .take(REACH)
        .take_while(|&before| !units[before].is_heading());
    found.extend(section.filter(|&before| {
        announces_limit(source, before)
            && !source.parsed[unit].passage.lead_ins.contains(&before)
            && source.parsed[unit].passage.under != Some(before)
    }));
    found
}

fn grants(source: &Source, unit: usize) -> bool {
    source.extracted[unit]
        .statements
        .iter()
        .any(|statement| statement.force == Force::Permit)
}

/// Whether a unit that opens a paragraph leans on the paragraph before it.
fn refers_back(source: &Source, unit: usize) -> bool {
    let words = lexicon::words(&source.document.units[unit].text);
    is_fragment(source, unit)
        || is_label(source, unit)
        || list("plural-back-references").prefix_of(&words).is_some()
        || words.first().is_some_and(|first| first == "this")
}

/// "Only for their own team."
fn is_fragment(source: &Source, unit: usize) -> bool {
    let words = lexicon::words(&source.document.units[unit].text);
    let main: Vec<&String> = words
        .iter()
        .enumerate()
        .take_while(|(at, word)| *at > 1 || !list("hypothetical-words").has(word))
        .map(|(_, word)| word)
        .collect();
    let is_clause = main
        .iter()
        .any(|word| list("modals").has(word) || list("finite-verbs").has(word))
        || source.document.units[unit].text.contains(',') && main.len() < words.len();
    list("fragment-openers").prefix_of(&words).is_some()
        && !is_clause
        && source.parsed[unit].passage.lead_ins.is_empty()
        && !source.document.units[unit].is_heading()
}

/// "Conditions:", or an "Exception:" that no rule follows.
fn is_label(source: &Source, unit: usize) -> bool {
    let own = &source.document.units[unit];
    let introduces_rule = source.extracted.get(unit + 1).is_some_and(|next| {
        next.statements
            .iter()
            .any(|statement| !statement.unmarked && statement.force != Force::Oblige)
    });
    own.text.ends_with(':')
        && list("limit-labels").has(&lexicon::words(&own.text).join(" "))
        && !introduces_rule
}

/// Whether a unit's effect on permits is already in its own rules, or in a ranking.
pub fn stands_alone(source: &Source, unit: usize) -> bool {
    // A gate may name the permit's action in other words, so it limits the permit as well.
    let is_rule = |statement: &Statement| {
        !statement.unmarked
            && statement.force != Force::Oblige
            && !statement.patterns.contains(&"needs-approval")
    };
    source.extracted[unit].statements.iter().any(is_rule)
        || !source.extracted[unit].precedence.is_empty()
}

/// The condition that a limiting sentence puts on a permit.
pub fn respecting(wording: &str) -> Condition {
    Condition::named(&format!(
        "this is respected: {}",
        wording.trim_end_matches('.')
    ))
}

fn limits(source: &Source, unit: usize, permit: &Statement) -> bool {
    let (found, words) = (
        &source.extracted[unit],
        lexicon::words(&source.document.units[unit].text),
    );
    if is_fragment(source, unit) || is_label(source, unit) {
        return true;
    }
    if stands_alone(source, unit) {
        return false;
    }

    // "The software must be on the approved list" says which software.
    let is_about_resource = found.mentions.iter().take(found.topics).any(|topic| {
        permit
            .resources
            .iter()
            .any(|resource| resource.head() == topic.head())
    });
    let qualifies = is_about_resource
        && found.statements.is_empty()
        && words
            .iter()
            .any(|word| ["must", "shall", "should"].contains(&word.as_str()));
    let is_duty = found
        .statements
        .iter()
        .any(|statement| statement.force == Force::Oblige && !statement.unmarked);
    // "The foreman has to agree."
    let is_assent = found.statements.iter().any(|statement| {
        statement.force == Force::Oblige
            && list("assenting-verbs").has(&statement.action.verb)
            && statement.resources.iter().all(|resource| {
                !matches!(resource.reference, Reference::Name | Reference::Definite)
            })
    });
    let names_permit = words
        .windows(2)
        .any(|pair| list("demonstratives").has(&pair[0]) && list("permission-words").has(&pair[1]));
    let needs_leave = words
        .iter()
        .skip_while(|word| *word != "need")
        .any(|word| list("approvals").has(word) || list("credentials").has(word));
    qualifies
        || needs_leave
        || is_assent
        || !is_duty && (names_permit || words.last().is_some_and(|last| last == "only"))
        || if is_duty {
            list("precondition-words").occurs_in(&words)
        } else {
            list("limit-cues").occurs_in(&words)
        }
}

/// "The following applies only during an incident."
fn announces_limit(source: &Source, unit: usize) -> bool {
    let words = lexicon::words(&source.document.units[unit].text);
    let is_fronted = source.document.units[unit]
        .text
        .contains(", the following appl");
    (is_fronted || list("forward-references").prefix_of(&words).is_some())
        && words.iter().any(|word| word.starts_with("appl"))
        && list("limiting-introductions").occurs_in(&words)
}
