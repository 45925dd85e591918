//! "May disclose it only when:", with one occasion in each item. Each item is a permit of its own.

use super::words::Words;
use crate::document::{Document, UnitKind};
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::list;

/// Moves a lead-in's permits to its items, where those are alternatives and state no rule themselves.
pub fn spread(document: &Document, words: &[Words], frames: &mut [Vec<Frame>]) {
    for lead_in in 0..frames.len() {
        let is_permit = |frame: &Frame| frame.force == Force::Permit;
        let Some(opener) =
            opener(&words[lead_in]).filter(|_| frames[lead_in].iter().any(is_permit))
        else {
            continue;
        };
        let items = Vec::from_iter(document.below(lead_in));
        let is_occasion = |&item: &usize| {
            let own = &document.units[item];
            own.kind == UnitKind::Item
                && own.parent == Some(lead_in)
                && words[item].len() > 1
                && frames[item]
                    .iter()
                    .all(|frame| frame.force == Force::Limits)
        };
        if !items.iter().all(is_occasion) || !are_alternatives(words, lead_in, &items) {
            continue;
        }
        let is_exclusive =
            list("only-words").occurs_in(&words[lead_in].forms[opener.saturating_sub(1)..]);
        let announcement = words[lead_in].span(opener..words[lead_in].len());
        let permits = Vec::from_iter(frames[lead_in].extract_if(.., |frame| is_permit(frame)));
        for item in items {
            let with_occasion = |permit: &Frame| {
                let mut frame = permit.clone();
                frame.arguments.retain(|own| {
                    !own.key.narrows() || own.unit != lead_in || own.span.start < announcement.start
                });
                frame.arguments.push(Argument {
                    key: Key::If,
                    unit: item,
                    span: words[item].span(0..words[item].len()),
                    probability: 1.0,
                });
                frame.only.extend(is_exclusive.then_some(Key::If));
                frame
            };
            frames[item] = permits.iter().map(with_occasion).collect();
        }
    }
}

/// The "if" or "when" with which a lead-in ends.
fn opener(words: &Words) -> Option<usize> {
    let last = words.len().checked_sub(2)?;
    (words.at(last + 1) == ":" && ["if", "when", "where"].contains(&words.at(last))).then_some(last)
}

/// Whether "or" joins the last two items, and "and" none.
fn are_alternatives(words: &[Words], lead_in: usize, items: &[usize]) -> bool {
    let ends_with = |&item: &usize, word: &str| words[item].before(words[item].len()) == word;
    let [.., before_last, _] = items else {
        return false;
    };
    !list("negations").occurs_in(&words[lead_in].forms)
        && ends_with(before_last, "or")
        && !items.iter().any(|item| ends_with(item, "and"))
}
