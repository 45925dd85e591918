//! Words that introduce a permit as supposed, quoted or reported.

use super::above::other_text;
use super::page::{LONGEST_REMARK, Page};
use crate::extract::doubt::Doubt;
use crate::extract::signs::{distancing_verb, has, is_in};
use crate::extract::statement::{Force, Surrounding};
use crate::lexicon::list;

pub fn read(page: &Page, unit: usize) -> Option<Surrounding> {
    let (own, document) = (page.unit(unit), page.text.document);
    let words = &page.words(unit).forms;
    let names_wording = words.iter().any(|word| is_in(word, "wording-nouns"));
    let is_rule = page.permits(unit)
        || page.states(unit, Force::Deny)
        || has(words, &["modals"]) && !names_wording;
    if own.is_heading() || is_rule || words.len() > LONGEST_REMARK {
        return None;
    }
    let points_on = own.text.ends_with(':') || has(words, &["pointing-on"]);
    let supposes = list("supposing-openers").prefix_of(words).is_some();
    let paragraph = page.paragraph(unit);
    let is_beside = unit + 1 < paragraph.end && page.permits(unit + 1);
    let introduces = supposes
        || points_on && distances(words)
        || is_beside
            && (names_wording || words.iter().any(|word| is_in(word, "document-words")))
            && distances(words);
    if !introduces {
        return None;
    }
    let rest = unit + 1..paragraph.end;
    if rest.clone().any(|later| page.permits(later)) {
        return page.holds(unit, rest);
    }
    // What it introduces runs on for as long as each unit is an item or permits.
    let goes_on = |later: &usize| {
        let next = page.unit(*later);
        *later == paragraph.end && !next.is_heading()
            || next.kind == crate::document::UnitKind::Item
            || page.permits(*later) && next.parent == own.parent && page.permits(later - 1)
    };
    page.holds(
        unit,
        (paragraph.end..document.units.len()).take_while(goes_on),
    )
}

/// Whether the words put what they introduce in the past, in a story or in somebody else's mouth.
fn distances(words: &[String]) -> bool {
    let adopts =
        has(words, &["adopting-words", "inserting-words"]) && !has(words, &["denying-words"]);
    !adopts
        && (has(words, &["aside-words", "distancing-words"])
            || distancing_verb(words).is_some()
            || other_text(words).is_some())
}

/// The words that open a permit's own sentence and report it: `Their policy says: "…"`.
pub fn reporting_words(page: &Page, unit: usize) -> Option<Doubt> {
    let words = page.words(unit);
    let mut permits = page.found[unit].statements.iter();
    let permit = permits.find(|statement| statement.force == Force::Permit)?;
    let start = words.within(permit.subjects.first()?.span?).start;
    let opens = |at: &usize| [":", "\"", "says", "said"].contains(&words.before(*at));
    let is_own_word = |opening: &[String]| opening.first().is_some_and(|first| first == "this");
    let opening = &words.forms[..(start.saturating_sub(1)..=start).find(opens)?];
    let is_quoted = opening.last()? == "\"" && words.at(words.len() - 1) == "\"";
    let cites_others = is_quoted && has(opening, &["other-owners"]);
    (distances(opening) && !is_own_word(opening) || cites_others)
        .then(|| Doubt::PerhapsLimited(words.quote(0..opening.len()).into()))
}
