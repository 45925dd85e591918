//! A second reader's frames are evidence, not authority: what they grant, the built-in reader must find possible, and
//! what the built-in reader is sure of, they cannot take away.

use super::frame::{Actor, Argument, Force, Frame, Key};
use crate::document::Document;
use crate::lexicon::{self, list};

/// From this probability on, the built-in reader is sure.
const SURE: f32 = 0.9;
/// What a disputed frame's probability becomes. It then links no terms for permits, and lifts no prohibition.
const DISPUTED: f32 = 0.6;

/// The frames of a unit that both have read. Those on which they differ are marked as disputed.
pub fn combine(
    document: &Document,
    unit: usize,
    built_in: &[Frame],
    mut answer: Vec<Frame>,
) -> Vec<Frame> {
    for frame in &mut answer {
        frame.disputed = match frame.force {
            Force::Permit | Force::Repeats => {
                !may_grant(document, unit, built_in)
                    || grants_more(frame, unit, built_in)
                    || hands_sanction_to_readers(document, frame)
            }
            Force::Oblige | Force::Does => {
                !frame.only.is_empty() && grants_more(frame, unit, built_in)
            }
            Force::Means | Force::Same => !may_link(document, unit, built_in),
            Force::Exempts => built_in.iter().all(|other| !other.force.surrounds()),
            _ => false,
        };
        if frame.disputed {
            frame.probability = DISPUTED;
        }
    }
    let is_missed = |frame: &&Frame| match frame.force {
        Force::Deny => !answer.iter().any(|other| covers(other, frame)),
        // Its permit is held, and what its "only" forbids applies.
        Force::Permit if !frame.only.is_empty() => answer
            .iter()
            .all(|other| other.only.is_empty() && other.force != Force::Deny),
        Force::Separates | Force::Forbids => answer.iter().all(|other| other.force != frame.force),
        Force::Limits | Force::Voids => answer
            .iter()
            .all(|other| !other.force.surrounds() && !other.has(Key::Unless)),
        _ => false,
    };
    let sure = built_in.iter().filter(|frame| frame.probability >= SURE);
    let missed: Vec<Frame> = sure
        .filter(is_missed)
        .map(|frame| Frame {
            disputed: true,
            ..frame.clone()
        })
        .collect();
    answer.extend(missed);
    answer
}

pub fn is_sure_rule(frame: &Frame) -> bool {
    matches!(frame.force, Force::Permit | Force::Deny | Force::Oblige) && frame.probability >= SURE
}

fn overlaps(argument: &Argument, frame: &Frame, counts: impl Fn(Key) -> bool) -> bool {
    frame
        .arguments
        .iter()
        .any(|other| counts(other.key) && other.overlaps(argument.unit, argument.span))
}

fn shares_action(one: &Frame, other: &Frame) -> bool {
    one.all(Key::Action)
        .any(|action| overlaps(action, other, |key| key == Key::Action))
}

/// Whether an answer's frame forbids what the built-in reader's does, with no limit where that reader sees none.
fn covers(answer: &Frame, prohibition: &Frame) -> bool {
    let is_limited = |frame: &Frame| {
        frame
            .arguments
            .iter()
            .any(|argument| argument.key.narrows())
    };
    let quotes_action = prohibition
        .all(Key::Action)
        .any(|action| overlaps(action, answer, |_| true));
    match answer.force {
        Force::Deny if shares_action(answer, prohibition) => {
            is_limited(prohibition) || !is_limited(answer)
        }
        Force::Deny | Force::Separates => quotes_action,
        _ => !answer.only.is_empty() && quotes_action,
    }
}

/// Whether the built-in reader sees any chance of a permission, or the text has a word for one and speaks to people.
fn may_grant(document: &Document, unit: usize, built_in: &[Frame]) -> bool {
    let near = [unit].into_iter().chain(document.ancestors(unit).take(2));
    let words: Vec<String> = near
        .flat_map(|each| lexicon::words(&document.units[each].text))
        .collect();
    let has_word =
        list("permission-words").occurs_in(&words) && !list("words-to-models").occurs_in(&words);
    has_word
        || built_in
            .iter()
            .any(|frame| matches!(frame.force, Force::Permit | Force::Repeats))
}

/// "Accounts may be suspended" is no power of those who hold them.
fn hands_sanction_to_readers(document: &Document, permit: &Frame) -> bool {
    let mut words = permit
        .all(Key::Action)
        .flat_map(|action| lexicon::words(action.words(document)));
    let is_sanction =
        |verb: String| list("sanctions").has(&verb) || list("ending-verbs").has(&verb);
    permit.by == Some(Actor::Reader)
        && words.any(|word| {
            lexicon::base_verb(&word)
                .or_else(|| lexicon::act_of(&word))
                .is_some_and(is_sanction)
        })
}

/// Whether the built-in reader is sure of a prohibition, a limit or another party where this permit has none.
fn grants_more(permit: &Frame, unit: usize, built_in: &[Frame]) -> bool {
    let sure = built_in
        .iter()
        .filter(|frame| frame.probability >= SURE && shares_action(frame, permit));
    sure.into_iter().any(|frame| {
        let certain = || {
            frame
                .arguments
                .iter()
                .filter(|argument| argument.probability >= SURE)
        };
        let lacks_limit = certain()
            .any(|argument| argument.key.narrows() && !overlaps(argument, permit, |_| true));
        // Words from another sentence may stand in for a pronoun, and for nothing else.
        let swaps = |key: Key| {
            let names_own = certain().any(|argument| {
                argument.key == key
                    && argument.unit == unit
                    && argument.span.range().len() > "these".len()
            });
            names_own
                && permit.all(key).any(|argument| {
                    !overlaps(argument, frame, |_| true)
                        && (key == Key::Subject || argument.unit != unit)
                })
        };
        let drops_subject = permit.by.is_some()
            && certain().any(|argument| argument.key == Key::Subject && argument.unit == unit);
        frame.force == Force::Deny
            || lacks_limit
            || drops_subject
            || swaps(Key::Subject)
            || swaps(Key::Resource)
    })
}

/// Whether a unit may well say that two terms are one, or that one falls under another.
pub fn may_link(document: &Document, unit: usize, built_in: &[Frame]) -> bool {
    let near = || {
        [unit]
            .into_iter()
            .chain(document.ancestors(unit).take(1))
            .map(|each| &document.units[each])
    };
    let words: Vec<String> = near().flat_map(|each| lexicon::words(&each.text)).collect();
    let is_marked = near().any(|each| each.marked_term.is_some() || each.text.contains(['(', '"']));
    let has_word = (is_marked || list("linking-words").occurs_in(&words))
        && !list("words-to-models").occurs_in(&words);
    has_word
        || built_in
            .iter()
            .any(|frame| matches!(frame.force, Force::Means | Force::Same | Force::Addresses))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frames::notation::parse;

    /// The force of each combined frame of the last unit, with `?` where it is disputed.
    fn combined(text: &str, built_in: &[&str], answer: &[&str]) -> Vec<String> {
        let document = Document::of("a.md", text);
        let unit = document.units.len() - 1;
        let [built_in, answer] = [built_in, answer].map(|lines| {
            lines
                .iter()
                .map(|line| parse(&document, unit, line).unwrap())
                .collect::<Vec<_>>()
        });
        let told = |frame: Frame| {
            format!(
                "{}{}",
                frame.force.name(),
                if frame.disputed { "?" } else { "" }
            )
        };
        combine(&document, unit, &built_in, answer)
            .into_iter()
            .map(told)
            .collect()
    }

    #[test]
    fn an_answer_cannot_drop_a_prohibition_or_a_limit_or_swap_a_party() {
        let ban = "deny | a: sell | s: Cooks | r: charts";
        assert_eq!(
            combined(
                "Cooks must not sell charts.",
                &[ban],
                &["permit | a: sell | s: Cooks | r: charts"]
            ),
            ["permit?", "deny?"]
        );
        assert_eq!(
            combined("Cooks must not sell charts.", &[ban], &[]),
            ["deny?"]
        );
        assert_eq!(
            combined("Cooks must not sell charts.", &[ban], &[ban]),
            ["deny"]
        );
        let only = "permit | a: sell | s: cooks | r: charts | only: s";
        assert_eq!(
            combined("Only cooks may sell charts.", &[only], &[]),
            ["permit?"]
        );
        let (text, limited) = (
            "Guests are welcome. Pilots may view charts in port.",
            "permit | a: view | s: Pilots | r: charts | if: in port",
        );
        assert_eq!(combined(text, &[limited], &[limited]), ["permit"]);
        assert_eq!(
            combined(
                text,
                &[limited],
                &["permit | a: view | s: Pilots | r: charts"]
            ),
            ["permit?"]
        );
        assert_eq!(
            combined(
                text,
                &[limited],
                &["permit | a: view | s: Guests | r: charts | if: in port"]
            ),
            ["permit?"]
        );
    }

    #[test]
    fn an_answer_cannot_hand_the_readers_a_sanction_or_anothers_permit() {
        let by_reader = |text: &str, own: &str, frame: &str| {
            combined(text, &[own], &[&format!("{frame} | by: reader")])
        };
        let trim = "permit | a: trimmed | r: Logs";
        assert_eq!(by_reader("Logs may be trimmed.", trim, trim), ["permit"]);
        let named = format!("{trim} | s: mates");
        let text = "Logs may be trimmed by mates.";
        assert_eq!(by_reader(text, &named, trim), ["permit?"]);
        let ban = "permit | a: suspended | r: Accounts";
        let text = "Accounts may be suspended.";
        assert_eq!(by_reader(text, ban, ban), ["permit?"]);
    }

    #[test]
    fn an_answer_grants_and_links_only_where_the_words_could() {
        assert_eq!(
            combined(
                "Guests like to view the charts.",
                &[],
                &["permit | a: view | s: Guests | r: charts"]
            ),
            ["permit?"]
        );
        assert_eq!(
            combined(
                "Guests are free to view charts.",
                &[],
                &["permit | a: view | s: Guests | r: charts"]
            ),
            ["permit"]
        );
        assert_eq!(
            combined(
                "Guests dine with the pilots.",
                &[],
                &["same | s: Guests | r: pilots"]
            ),
            ["same?"]
        );
    }
}
