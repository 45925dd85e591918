//! What a document says of itself: that it is not in force, or only somewhere, or only for a time.

use super::page::{LONGEST_REMARK, OPENING, Page};
use super::periods::{dated_field, is_for_a_time, last_day};
use crate::extract::signs::{has, is_in, is_supposed, names_text, position};
use crate::extract::statement::{Bearing, Force, Surrounding, Target};
use crate::lexicon::{self, list};

const LONGEST_BANNER: usize = 14;
/// The words that may stand between "this" and "policy".
const LONGEST_TITLE: usize = 3;
/// A sentence's subject starts, and its verb follows its subject, within this many words.
const LONGEST_OPENING: usize = 7;

pub fn read(page: &Page, unit: usize) -> Option<Surrounding> {
    let own = page.unit(unit);
    let is_topic = own.is_heading() && unit > 0 && !own.text.ends_with('.');
    if is_topic || own.text.ends_with('?') || page.permits(unit) || page.states(unit, Force::Deny) {
        return None;
    }
    let words = &page.labelled(page.label(unit), unit);
    let is_early = unit < OPENING && !(0..unit).any(|before| page.permits(before));
    let is_banner =
        is_early && words.len() <= LONGEST_BANNER && page.found[unit].statements.is_empty();
    let said = predicate(page, unit);
    let colon = words.iter().position(|word| word == ":");
    let names_itself = || is_early && mentions_own_text(words);
    let holds = match (said, colon.filter(|_| is_banner)) {
        // "Leave Policy (Ontario)"
        _ if own.is_heading() && unit == 0 => {
            own.text.contains('(') && has(words, &["territories"])
        }
        (Some(said), _) => is_unadopted(said) || is_confined(said) && speaks_for_all(page, unit),
        (None, Some(colon)) => is_limiting_field(&words[..colon], &words[colon + 1..]),
        (None, None) => {
            (is_banner || names_itself()) && is_unadopted(words)
                || list("only-words").prefix_of(words).is_some() && names_itself()
                || limits_under_heading(page, unit, words)
        }
    };
    if holds {
        return Some(page.may_limit(unit, Target::Document));
    } else if said.is_none() && !is_banner && !names_itself() {
        return None;
    }
    if let Some(days) = last_day(page, unit, words).or_else(|| dated_field(words)) {
        return Some(Surrounding {
            bearing: Bearing::Limits(days),
            target: Target::Document,
            sure: true,
        });
    }
    let mut subject = words.iter().take(LONGEST_TITLE + 2);
    let is_agreement = subject.any(|word| is_in(word, "agreements"));
    let is_title_or_field = own.is_heading() && unit == 0 || said.is_none() && colon.is_some();
    (!is_agreement && !is_title_or_field && is_for_a_time(said.unwrap_or(words)))
        .then(|| page.may_limit(unit, Target::Document))
}

pub fn mentions_own_text(words: &[String]) -> bool {
    (0..words.len()).any(|at| own_name(&words[at..]).is_some())
}

/// The length of "this policy", "these parking rules" or "everything below" at the start of the words.
fn own_name(words: &[String]) -> Option<usize> {
    if !["this", "these"].contains(&words.first()?.as_str()) {
        return list("whole-texts").prefix_of(words);
    }
    let title = words[1..].iter().take(LONGEST_TITLE + 1);
    let mut title = title.take_while(|word| !list("function-words").has(word));
    title.position(|word| is_whole_text(word)).map(|at| at + 2)
}

fn is_whole_text(word: &str) -> bool {
    names_text(word) && !list("partial-texts").has(word)
}

/// What a sentence says of its document, if that is its subject, or "it" goes on from such a sentence.
fn predicate<'a>(page: &'a Page, unit: usize) -> Option<&'a [String]> {
    let (own, words) = (page.unit(unit), &page.words(unit).forms[..]);
    let opens = |at: &usize| {
        *at == 0 || words[at - 1] == "," || list("whole-of").prefix_of(words) == Some(*at)
    };
    let mut starts = (0..words.len().min(LONGEST_OPENING + 1)).filter(opens);
    if let Some((at, length)) = starts.find_map(|at| Some((at, own_name(&words[at..])?))) {
        // What opens the sentence, and a "nothing in", belong to what is said.
        return Some(if at > 0 { words } else { &words[length..] });
    }
    let is_about_scope =
        |heading: usize| heading == 0 || has(&page.words(heading).forms, &["scope-keys"]);
    let goes_on = unit.checked_sub(1).is_some_and(|before| {
        page.unit(before).paragraph == own.paragraph
            && own_name(&page.words(before).forms).is_some()
    });
    match words {
        [the, text, said @ ..] if the == "the" && is_whole_text(text) => {
            own.parent.is_some_and(is_about_scope).then_some(said)
        }
        [it, said @ ..] if it == "it" || it == "they" => goes_on.then_some(said),
        _ => None,
    }
}

/// Among the rules of one section, "this policy applies only to …" is about that section's matter.
fn speaks_for_all(page: &Page, unit: usize) -> bool {
    let heading = page.text.document.headings(unit).next();
    unit < OPENING || heading.is_none_or(|heading| heading == 0) || page.stands_apart(unit)
}

/// "Is kept for reference", "has not been adopted", "circulated for comment"
fn is_unadopted(said: &[String]) -> bool {
    // What follows "replaces" is about another document.
    let mut clauses = said.split(|word| list("replacing-verbs").has(word) || word == "which");
    let own = clauses.next().unwrap_or_default();
    let denies = |at: usize| {
        let next = &own[at..own.len().min(at + 5)];
        list("denying-words").has(&own[at]) && has(next, &["adopting-words"])
    };
    let is_promised = has(own, &["will-be"]) && has(own, &["adopting-words"]);
    let is_denied = (0..own.len()).any(denies);
    !is_supposed(own)
        && (has(own, &["unready-words", "retiring-phrases"]) || is_denied || is_promised)
}

/// "Governs our Ontario operations", "is used when the office is closed", "has no effect elsewhere"
fn is_confined(said: &[String]) -> bool {
    let verb = position(said, "reaching-verbs").filter(|(at, _)| *at < LONGEST_OPENING);
    let Some((verb, reach)) = verb.map(|(at, length)| said.split_at(at + length)) else {
        return false;
    };
    if has(verb, &["denying-words"]) {
        return has(reach, &["elsewhere"]);
    }
    let is_occasion = list("occasion-openers").prefix_of(reach).is_some();
    let is_standing =
        has(reach, &["qualifying-standing"]) && !has(reach, &["negations", "widening-phrases"]);
    !has(reach, &["everywhere"]) && (names_part(reach) || is_occasion || is_standing)
}

/// Whether the words pick some places or people out of a larger whole.
fn names_part(words: &[String]) -> bool {
    let is_picked = |pair: &[String]| {
        is_in(&pair[1], "parts-of-estate") && !list("function-words").has(&pair[0])
    };
    has(words, &["territories", "only-words"]) || words.windows(2).any(is_picked)
}

/// "Region: EMEA", "Stage: out for consultation", "Deprecated: use the new guide"
fn is_limiting_field(key: &[String], value: &[String]) -> bool {
    let key = lexicon::words(&key.join(" "));
    let (name, Some(last), Some(first)) = (key.join(" "), key.last(), value.first()) else {
        return false;
    };
    let is_everywhere = has(value, &["everywhere"]) && !has(value, &["only-words"]);
    if key.len() <= 3 && list("status-keys").has(last) {
        !has(value, &["switched-on", "adopting-words", "standing-states"])
            || has(
                value,
                &["denying-words", "unadopted-states", "unready-words"],
            )
    } else if list("status-words").has(&name) || list("unready-words").has(&name) {
        !["no", "false", "n/a", "none", "-"].contains(&first.as_str())
            && !["sample", "template"].contains(&name.as_str())
    } else if list("scope-keys").has(&name) {
        !is_everywhere && (has(value, &["qualifying-standing"]) || names_part(value))
    } else if list("address-keys").has(&name) {
        has(value, &["only-words"])
    } else {
        !is_everywhere && list("place-keys").has(&name)
    }
}

/// A phrase that stands alone under "Status" or "Scope" is that field's value. There, "Other depots have their own" limits too.
fn limits_under_heading(page: &Page, unit: usize, words: &[String]) -> bool {
    let Some(heading) = page.unit(unit).parent else {
        return false;
    };
    let key = &page.words(heading).forms;
    let mut clauses = words.split(|word| list("relative-words").has(word));
    let verbs = ["finite-verbs", "modals", "reaching-verbs"];
    let is_phrase =
        words.len() <= LONGEST_BANNER && !has(clauses.next().unwrap_or_default(), &verbs);
    let leaves_others_out = list("scope-keys").prefix_of(key).is_some()
        && words.len() <= LONGEST_REMARK
        && has(words, &["other-arrangements"])
        && !has(words, &["everywhere"])
        && !words.iter().any(|word| word == "policy");
    heading + 1 == unit && is_phrase && is_limiting_field(key, words) || leaves_others_out
}
