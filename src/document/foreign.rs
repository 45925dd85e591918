//! Passages in another language, within a document in English.

use super::{Caveat, Unit, UnitKind};
use crate::lexicon::{self, list};

pub const FOREIGN: &str = "it has passages in another language, which were not read";

fn is_foreign(text: &str, words: &[String]) -> bool {
    let letters = text.chars().filter(|letter| letter.is_alphabetic());
    let (other, all) = letters.fold((0, 0), |(other, all), letter| {
        (other + usize::from(letter > '\u{36f}'), all + 1)
    });
    let count = |name: &str| words.iter().filter(|word| list(name).has(word)).count();
    let english = words.iter().filter(|word| {
        word.len() > 1 && (list("function-words").has(word) || list("modals").has(word))
    });
    let telling = count("foreign-function-words") + count("foreign-negations");
    other * 2 > all && all > 5
        || words.len() >= 3 && telling >= 2 && telling > 2 * english.count()
        || words.len() >= 3
            && count("foreign-negations") > 0
            && words.iter().filter(|word| lexicon::is_word(word)).count() * 3 < words.len()
}

/// Marks the passages that may forbid something, and says whether there were any in another language.
pub fn flag(units: &mut [Unit]) -> bool {
    let mut any = false;
    for unit in units.iter_mut().filter(|unit| {
        matches!(
            unit.kind,
            UnitKind::Sentence | UnitKind::Item | UnitKind::Heading
        )
    }) {
        let words = lexicon::words(&unit.text);
        if !is_foreign(&unit.text, &words) {
            continue;
        }
        any = true;
        let in_other_script = unit
            .text
            .contains(|letter: char| letter.is_alphabetic() && letter > '\u{36f}');
        if list("foreign-negations").occurs_in(&words) || in_other_script && !unit.is_heading() {
            unit.caveat = Some(Caveat::Unreadable);
        }
    }
    any
}
