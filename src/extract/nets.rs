//! A check that needs no model, and that every reader's frames pass through: a word of prohibition outside every
//! prohibition leaves its sentence unread.

use std::ops::Range;

use super::signs::has;
use super::words::Words;
use crate::frames::{Force, Frame, Key};
use crate::lexicon::{self, list};

/// Whether a text has a word of prohibition.
pub fn forbids(text: &str) -> bool {
    !cues(&Words::of(text)).is_empty()
}

/// Whether a text has a word of prohibition, of exception or of approval.
pub fn withholds(text: &str) -> bool {
    let lists = [
        "denying-words",
        "unless-words",
        "approval-nouns",
        "approval-cues",
    ];
    let words = Words::of(text).forms;
    has(&words, &lists)
        || words
            .iter()
            .any(|word| word == "without" || word == "until")
}

/// The part of a text in which a prohibition may lie: from the clause of its first word for one, or else all of it.
pub fn forbidding_clauses(text: &str) -> &str {
    let words = Words::of(text);
    let opens_clause = |at: &usize| {
        words.before(*at) == ";"
            || ["but", "so"].contains(&words.at(*at)) && words.is_pause(at.saturating_sub(1))
    };
    let negation = (0..words.len()).find(|&at| list("denying-words").has(words.at(at)));
    let cue = cues(&words).first().copied().or(negation).unwrap_or(0);
    let start = (1..=cue).rfind(opens_clause).unwrap_or(0);
    // A pronoun brings in the clause before it.
    let refers_back = words.forms[start..].iter().any(|word| {
        [
            "it", "them", "they", "this", "that", "these", "those", "such",
        ]
        .contains(&word.as_str())
    });
    words.quote(if refers_back { 0 } else { start }..words.len())
}

/// Where the words of prohibition start.
fn cues(words: &Words) -> Vec<usize> {
    let opens_clause = |at: usize| {
        let follows_pause = words.before(at) == "," && (words.at(at) != "only" || at == 2)
            || words.before(at) == "and" && words.at(at) == "never";
        at == 0
            || follows_pause
            || [";", ":", "please", "—", "but", "so"].contains(&words.before(at))
    };
    // "May not be aware" and "will not work" tell what is so.
    let is_stative = |after: usize| {
        let verb = (after..after + 2)
            .find(|&at| {
                !words.at(at).ends_with("ly") && words.at(at) != "always"
                    || lexicon::is_verb(words.at(at))
            })
            .unwrap_or(after);
        let next = words.at(verb + 1);
        let is_participle =
            lexicon::base_verb(next).is_some_and(|base| base != next || next.ends_with(['t', 'd']));
        let is_passive =
            words.at(verb) == "be" && is_participle && !list("stative-words").has(next);
        list("stative-words").has(words.at(verb)) && !is_passive
    };
    let is_cue = |&at: &usize| {
        let rest = &words.forms[at..];
        let disclaims = rest
            .iter()
            .take(7)
            .any(|word| list("disclaimed-words").has(word))
            && list("modals").has(words.at(at));
        if disclaims {
            return false;
        } else if list("shutting-out").prefix_of(rest).is_some() {
            return true;
        } else if let Some(length) = list("prohibition-cues").prefix_of(rest) {
            return words.at(at + length) != "only";
        } else if let Some(length) = list("negated-modals").prefix_of(rest) {
            return words.at(at + length) != "only" && !is_stative(at + length);
        } else if !opens_clause(at) {
            return false;
        } else if let Some(length) = list("forbidding-commands").prefix_of(rest) {
            // "Results show totals, but do not include names" has a subject, and is no command.
            let describes = words.before(at) == "but"
                && ["include", "contain"].contains(&words.at(at + length))
                && !words.forms.iter().any(|word| word == "you")
                && !lexicon::is_verb(words.at(0));
            return !describes && !is_stative(at + length);
        }
        let has_modal = rest.iter().take(12).any(|word| list("modals").has(word));
        let is_sign = rest.len() < 10
            && words.at(at + 1).ends_with("ing")
            && !list("finite-verbs").occurs_in(rest);
        ["no", "nobody", "neither", "only"].contains(&words.at(at)) && has_modal
            || words.at(at) == "no" && is_sign
            || words.at(at) == "only" && is_command(words, at + 1)
    };
    (0..words.len()).filter(is_cue).collect()
}

/// Whether a bare verb stands here with its object: "lend it", "lend the key".
fn is_command(words: &Words, at: usize) -> bool {
    let (verb, next) = (words.at(at), words.at(at + 1));
    lexicon::base_verb(verb).is_some_and(|base| base == verb)
        && has(&[next.into()], &["determiners", "possessives", "pronouns"])
}

/// Whether a unit has a word of prohibition that none of its frames accounts for. `is_exclusive` says that it gave an "only".
pub fn loses_prohibition(words: &Words, unit: usize, frames: &[Frame], is_exclusive: bool) -> bool {
    let mut cues = cues(words);
    cues.retain(|&cue| {
        !is_exclusive
            || !list("exclusive-words").occurs_in(&words.forms[cue..words.len().min(cue + 2)])
    });
    let places = |frame: &Frame, wanted: &dyn Fn(Key) -> bool| -> Vec<Range<usize>> {
        let own = frame
            .arguments
            .iter()
            .filter(|argument| argument.unit == unit && wanted(argument.key));
        own.map(|argument| words.within(argument.span)).collect()
    };
    let is_quoted = |cue: usize| {
        // "For no other purpose" forbids, even as the purpose of a duty or a description.
        list("shutting-out")
            .prefix_of(&words.forms[cue..])
            .is_none()
            && frames
                .iter()
                .flat_map(|frame| places(frame, &|_| true))
                .any(|range| range.contains(&cue))
    };
    let forbidding = || {
        frames.iter().filter(|frame| {
            matches!(
                frame.force,
                Force::Deny | Force::Separates | Force::Exempts | Force::Voids
            ) || !frame.only.is_empty() && is_exclusive
        })
    };
    let is_in_clause = |cue: usize| {
        let is_break = |at: &usize| words.at(*at) == ";" && cues.len() > 1;
        let clause = (0..cue).rfind(is_break).unwrap_or(0)
            ..(cue..words.len()).find(is_break).unwrap_or(words.len());
        forbidding().any(|frame| {
            let actions = places(frame, &|key| key == Key::Action);
            actions.is_empty() || actions.iter().any(|action| clause.contains(&action.start))
        })
    };
    let is_supposed = |cue: usize| {
        (0..cue)
            .rev()
            .take_while(|&at| !words.is_pause(at))
            .any(|at| {
                let draws_conclusion =
                    words.at(at) == "so" && at + 3 >= cue && words.at(at + 1) != "that";
                list("hypothetical-words").has(words.at(at)) && !draws_conclusion
            })
    };
    cues.iter()
        .any(|&cue| !is_quoted(cue) && !is_in_clause(cue) && !is_supposed(cue))
}

/// Whether a unit makes something need approval, and no frame of it says what.
pub fn loses_gate(words: &Words, frames: &[Frame]) -> bool {
    let accounts = |frame: &Frame| match frame.force {
        Force::Oblige | Force::Does => frame.has(Key::Unless) || !frame.only.is_empty(),
        _ => true,
    };
    // What an "if" supposes to be needed is not needed.
    let supposes = ["if", "when", "where"].contains(&words.at(0));
    let comma = words.forms.iter().position(|word| word == ",");
    let main = &words.forms[comma.filter(|_| supposes).unwrap_or(0)..];
    let needs_approval = list("approval-cues").occurs_in(main)
        || list("approval-nouns").occurs_in(main) && list("needing-words").occurs_in(main);
    needs_approval
        && !["no", "not", "without", "if", "whether"]
            .iter()
            .any(|word| main.iter().any(|form| form == word))
        && !frames.iter().any(accounts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_prohibition_are_told_from_other_negations() {
        for text in [
            "Do not keep keys here, including spares.",
            "Nets may not be sold.",
            "Note: never dive alone.",
            "No smoking.",
            "Send the totals, but do not include names.",
            "Only mates can sign.",
        ] {
            assert!(forbids(text), "{text}");
        }
        for text in [
            "You may not be aware of it.",
            "Don't hesitate to ask.",
            "The pump will not work.",
            "Results may show totals, but do not include names.",
            "Cooks do not need a pass.",
        ] {
            assert!(!forbids(text), "{text}");
        }
    }
}
