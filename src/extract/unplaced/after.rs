//! Sentences about a permit that stands before them.

use super::page::{LONGEST_REMARK, Page};
use crate::document::UnitKind;
use crate::extract::citation;
use crate::extract::signs::{has, is_in, is_supposed, names_text, restricts};
use crate::extract::statement::{Force, Surrounding, Target};
use crate::extract::words::Words;
use crate::frames;
use crate::lexicon::{self, list};

/// A sentence with no verb is no longer than this.
const LONGEST_FRAGMENT: usize = 10;
/// How many units back a sentence's own paragraph, or the one before, is searched for a permit.
const NEAR: usize = 4;

pub fn read(page: &Page, unit: usize) -> Option<Surrounding> {
    let (own, words) = (page.unit(unit), page.words(unit));
    if own.is_heading() || page.permits(unit) {
        return None;
    } else if recalls_permit(page, unit) {
        return Some(page.may_limit(unit, Target::Previous));
    } else if is_proviso(page, unit) {
        let last = (0..unit).rfind(|&before| page.permits(before))?;
        let section = page.text.document.headings(last).next().unwrap_or(0);
        return page.holds(unit, section..unit);
    } else if let Some(cited) = amended(page, unit) {
        return Some(page.may_limit(unit, cited));
    } else if words.len() > LONGEST_REMARK || list("condition-openers").has(words.at(0)) {
        return None;
    } else if limits_what_is_above(&words.forms) {
        return page.holds(unit, spoken_of(page, unit));
    }
    let permit = permit_before(page, unit)?;
    let is_close = page.unit(permit).paragraph == own.paragraph || page.is_suspected(unit);
    let is_rule = page.states(unit, Force::Oblige) || page.states(unit, Force::Deny);
    let is_remark = comments_on_it(words)
        || is_curt_limit(words) && own.kind != UnitKind::Item
        || refers_to_limits(&words.forms)
        || is_close && sets_terms(words);
    if !(sets_first_step(words) || answers_follow_up(page, unit) || is_remark && !is_rule) {
        return None;
    }
    let above = page.unit(permit).parent;
    let lead_in = above.filter(|&above| page.unit(above).is_lead_in());
    page.holds(unit, lead_in.unwrap_or(permit)..permit + 1)
}

/// Whether a sentence that no frame explains speaks of the permit before it.
fn recalls_permit(page: &Page, unit: usize) -> bool {
    let words = page.words(unit);
    let has_frame = |force| page.text.frames[unit].iter().any(|own| own.force == force);
    // "To use these rights, write to us" takes nothing away.
    let is_explained = !page.found[unit].surroundings.is_empty()
        || has_frame(frames::Force::Permit)
        || has_frame(frames::Force::Oblige) && !has(&words.forms, &["approval-nouns"]);
    !is_explained && (is_repeal(words) || names_permit(words) || recalls_limits(words))
}

/// A sentence under "Conditions" that states no rule is a condition. "None." is not.
fn is_proviso(page: &Page, unit: usize) -> bool {
    let (above, words) = (page.unit(unit).parent, &page.words(unit).forms);
    above.is_some_and(|above| {
        page.unit(above).is_heading() && page.is_entry(above, "limit-headings")
    }) && page.found[unit].statements.is_empty()
        && page.stands_apart(unit)
        && words.len() > 2
        && !has(words, &["reassurances"])
}

/// The nearest permit, if it stands in the same paragraph or the one before. A question and its label do not count.
fn permit_before(page: &Page, unit: usize) -> Option<usize> {
    let mut paragraphs = vec![page.unit(unit).paragraph];
    for before in (unit.saturating_sub(NEAR)..unit).rev() {
        let other = page.unit(before);
        let is_verdict =
            page.words(unit).len() <= 2 && has(&page.words(unit).forms, &["falsities"]);
        let is_label =
            (is_verdict || page.words(before).len() <= 2) && page.label(before + 1) == Some(before);
        if is_follow_up(page, before) || is_label {
            continue;
        }
        paragraphs.push(other.paragraph);
        paragraphs.dedup();
        if other.is_heading() || other.text.ends_with('?') || paragraphs.len() > 2 {
            return None;
        } else if page.permits(before) {
            return Some(before);
        }
    }
    None
}

/// "Rescinded in June."
fn is_repeal(words: &Words) -> bool {
    let first = words.at(0);
    let is_void = list("repeal-tags").has(first) || list("status-words").has(first);
    is_void
        && lexicon::base_verb(first).is_some_and(|verb| verb != first)
        && (words.is_pause(1) || list("prepositions").has(words.at(1)) || words.at(1) == "until")
}

/// "This entitlement", "both actions"
fn names_permit(words: &Words) -> bool {
    (1..words.len()).any(|at| {
        ["this", "these", "both", "that", "those"].contains(&words.before(at))
            && list("permit-nouns").has(&lexicon::singular(words.at(at)))
    })
}

/// "The same restriction applies", "the conditions above apply"
fn recalls_limits(words: &Words) -> bool {
    let recalls = |at: usize| {
        list("limit-labels").has(words.at(at))
            && (words.before(at) == "same" || ["above", "below"].contains(&words.at(at + 1)))
    };
    (0..words.len()).any(recalls)
        && words
            .forms
            .iter()
            .any(|word| word == "apply" || word == "applies")
}

/// The sections that a sentence cites, if it ends them, or stands in an amendment and neither keeps nor adds them.
fn amended(page: &Page, unit: usize) -> Option<Target> {
    let words = &page.words(unit).forms;
    let is_amendment = |above: usize| has(&page.words(above).forms, &["amendment-titles"]);
    let changes = has(words, &["ending-phrases"])
        || page.text.document.headings(unit).any(is_amendment) && !has(words, &["keeping-phrases"]);
    let cited = (changes && !is_supposed(words) && !has(words, &["staying-words"]))
        .then(|| citation::sections(&page.unit(unit).text))?;
    (!cited.is_empty()).then_some(Target::Cited(cited))
}

/// "The access described above is not for guests", "Nothing above applies in a storm"
fn limits_what_is_above(words: &[String]) -> bool {
    let subject = &words[..words.len().min(7)];
    let is_permit = |word: &String| {
        is_in(word, "permit-nouns")
            || is_in(word, "access-nouns")
            || list("granted-things").has(word)
    };
    has(subject, &["pointing-back"])
        && subject.iter().any(is_permit)
        && restricts(words)
        && !has(words, &["sparing-verbs"])
}

/// The earlier units that such a sentence means: all, if it says so or stands apart, and else those of its section.
fn spoken_of(page: &Page, unit: usize) -> std::ops::Range<usize> {
    let heading = page.text.document.headings(unit).next().unwrap_or(0);
    match (heading..unit).any(|before| page.permits(before)) {
        true => heading..unit,
        false => 0..unit,
    }
}

/// "That was the rule until 2020", "This assumes a valid card", "Please ignore it"
fn comments_on_it(words: &Words) -> bool {
    let forms = &words.forms;
    // A bare "this" stands for the sentence before.
    let is_bare = |at: usize| {
        let (last, next) = (words.before(at), words.at(at + 1));
        let opens_clause = at == 0 || last == "," || list("contrast-openers").has(last);
        let is_verb = has(
            &[next.into()],
            &["finite-verbs", "modals", "restricting-words"],
        ) || next.ends_with('s') && lexicon::base_verb(next).is_some()
            || ["'s", "used", "did", "had"].contains(&next);
        ["this", "that"].contains(&words.at(at))
            && opens_clause
            && (is_verb || list("wording-nouns").has(next))
    };
    let is_about_it = (0..words.len().min(4)).any(is_bare);
    is_about_it
        && (restricts(forms) || has(forms, &["faulting-words", "bygone-words", "aside-words"]))
        || has(forms, &["disowning-phrases"])
}

/// "Weekdays only.", "Not in high winds.", "Sadly, no."
fn is_curt_limit(words: &Words) -> bool {
    let forms = &words.forms;
    let spoken = Vec::from_iter(
        forms
            .iter()
            .filter(|word| word.starts_with(char::is_alphabetic)),
    );
    let edges = [&spoken[..], &spoken[spoken.len().saturating_sub(1)..]];
    words.len() <= LONGEST_FRAGMENT
        && !has(forms, &["finite-verbs", "modals", "reassurances"])
        && edges
            .iter()
            .any(|edge| list("curt-limits").prefix_of(edge).is_some())
}

/// "Ask a curator first", "Check with Legal before you do"
fn sets_first_step(words: &Words) -> bool {
    let is_first = |at: usize| {
        list("earlier-steps")
            .prefix_of(&words.forms[at..])
            .is_some_and(|length| words.is_pause(at + length) || length > 2)
    };
    (1..words.len()).any(is_first) && !has(&words.forms, &["reassurances"])
}

/// "Appendix 2 lists the prerequisites", "The usual approvals apply"
fn refers_to_limits(words: &[String]) -> bool {
    let refers = |word: &String| list("referring-verbs").has(word);
    words.iter().any(refers)
        && has(words, &["limit-nouns"])
        && !has(words, &["reassurances"])
        && (words
            .iter()
            .any(|word| names_text(word) || list("section-words").has(word))
            || words.len() <= LONGEST_FRAGMENT)
}

/// "Ten percent is the ceiling", "Parents have to opt in", "However, not on Sundays"
fn sets_terms(words: &Words) -> bool {
    let forms = &words.forms;
    let is_contrast = has(&forms[..forms.len().min(3)], &["contrast-openers"]);
    !has(forms, &["reassurances"])
        && (has(forms, &["ceilings"])
            || has(forms, &["vetting-words"]) && has(forms, &["needing-phrases"])
            || is_contrast
                && has(
                    forms,
                    &["restricting-words", "vetting-words", "denied-occasions"],
                ))
}

/// "Any restrictions?" and "Always?" ask about the answer before them.
fn is_follow_up(page: &Page, unit: usize) -> bool {
    page.unit(unit).text.ends_with('?') && has(&page.words(unit).forms, &["follow-ups"])
}

fn answers_follow_up(page: &Page, unit: usize) -> bool {
    let answer = &page.words(unit).forms;
    let is_bare = answer.len() <= 4 && has(answer, &["denying-words", "answers"]);
    (unit.saturating_sub(2)..unit).any(|before| is_follow_up(page, before))
        && !is_bare
        && !has(answer, &["reassurances"])
}
