//! A check that needs no model: a sentence that repeals, rewords or gates a section that it cites bears on that section.

use super::citation;
use super::statement::{Bearing, Extracted, Surrounding, Target};
use super::text::Text;
use super::words::Words;
use crate::frames::{Force, Frame, Key};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// How many words may stand between a cited section and its verb: "of the Travel Policy".
const LONGEST_GAP: usize = 10;

pub fn settle(text: &Text, unit: usize, found: &mut Extracted) {
    let (own, words) = (&text.document.units[unit].text, &text.words[unit]);
    let cited = citation::sections(own);
    if cited.is_empty() {
        if spares_own_text(own, &words.forms) || shuts_out_other_text(&words.forms) {
            let all = &mut found.surroundings;
            all.retain(|each| each.bearing != Bearing::Voids);
        }
        return;
    }
    // "Sections 3 and 4 survive termination" takes nothing from them.
    let only_keeps = list("staying-words").occurs_in(&words.forms)
        && !list("limiting-words").occurs_in(&words.forms)
        && !words
            .forms
            .iter()
            .any(|word| is_verb_of(word, "repealing-verbs"));
    found.surroundings.retain(|_| !only_keeps);
    let is_placed = |each: &Surrounding| matches!(each.target, Target::Cited(_)) && each.sure;
    if found.surroundings.iter().any(is_placed) {
        return;
    }
    let is_gated = |frame: &Frame| gates_citation(words, unit, frame);
    let (bearing, sure) = if acts_on_citation(words, "repealing-verbs") {
        (Bearing::Voids, true)
    } else if acts_on_citation(words, "rewording-verbs")
        || inserts_words(words)
        || text.frames[unit].iter().any(is_gated)
    {
        let sentence = Condition::named(own.trim_end_matches(['.', ':']));
        (Bearing::Limits(sentence), false)
    } else {
        return;
    };
    found.surroundings = vec![Surrounding {
        bearing,
        target: Target::Cited(cited),
        sure,
    }];
}

/// The words that name what a sentence replaces, as in "This edition supersedes the Travel Rules".
pub fn replaced(sentence: &str) -> Option<&str> {
    let words = Words::of(sentence);
    let (at, length) = replacing_verb(&words.forms)?;
    let is_negated = list("negations").has(words.before(at));
    (!is_negated).then(|| words.quote(at + length..words.len()))
}

/// Where an active verb of replacing starts, and its length.
fn replacing_verb(words: &[String]) -> Option<(usize, usize)> {
    (1..words.len()).find_map(|at| Some((at, list("replacing-verbs").prefix_of(&words[at..])?)))
}

/// Whether a sentence says that text stays in force, or only that other text does not.
fn spares_own_text(sentence: &str, words: &[String]) -> bool {
    let replaces = replacing_verb(words).map(|(at, _)| at - usize::from(words[at - 1] == "not"));
    let stays =
        (0..words.len()).find(|&at| list("staying-words").prefix_of(&words[at..]).is_some());
    let Some(verb) = replaces.into_iter().chain(stays).min() else {
        return false;
    };
    let states_status = |at: usize| {
        ["is", "are", "been", "now"].contains(&words[at - 1].as_str())
            && list("status-words").prefix_of(&words[at..]).is_some()
    };
    let is_own = |old: &str| {
        list("own-document")
            .prefix_of(&lexicon::words(old))
            .is_some()
    };
    !list("status-words").occurs_in(&words[..verb])
        && !list("denying-words").occurs_in(&words[..verb])
        && !(1..words.len()).any(states_status)
        && !replaced(sentence).is_some_and(is_own)
}

/// "The Convention does not apply to this Agreement" leaves the agreement in force.
fn shuts_out_other_text(words: &[String]) -> bool {
    let first = words
        .iter()
        .position(|word| word == "this" || word == "these");
    first.is_some_and(|at| at > 0 && words[at - 1] == "to")
        && list("applying-words").occurs_in(words)
        && !list("status-words").occurs_in(words)
}

fn is_verb_of(word: &str, verbs: &str) -> bool {
    list(verbs).has(word) || lexicon::base_verb(word).is_some_and(|verb| list(verbs).has(&verb))
}

fn citation_starts<'a>(words: &'a Words) -> impl Iterator<Item = usize> + 'a {
    (0..words.len()).filter(|&at| {
        let name = words.quote(at..words.len().min(at + 4));
        list("section-words").has(words.at(at)) && !citation::sections(name).is_empty()
    })
}

/// Whether a cited section is what one of these verbs acts on, and not just where an act is described.
fn acts_on_citation(words: &Words, verbs: &str) -> bool {
    let is_supposed = |word: &String| {
        ["may", "can", "if", "unless"].contains(&word.as_str()) || list("negations").has(word)
    };
    citation_starts(words).any(|start| {
        let opens_clause =
            !list("prepositions").has(words.before(start)) || words.before(start) == "of";
        let is_passive = |&at: &usize| {
            let auxiliary = at - usize::from(list("amending-adverbs").has(words.before(at)));
            ["is", "are", "was", "were", "be", "been"].contains(&words.before(auxiliary))
                && is_verb_of(words.at(at), verbs)
        };
        let mut rest = (start..words.len()).take(LONGEST_GAP + 4);
        let passive = rest.find(is_passive).filter(|_| opens_clause);
        let verb = passive.or(is_verb_of(words.before(start), verbs).then_some(start));
        verb.is_some_and(|verb| !words.forms[..verb].iter().any(is_supposed))
    })
}

/// "In clause 4, add the words "with consent"".
fn inserts_words(words: &Words) -> bool {
    let quotes = |at: usize| words.forms[at..].iter().any(|word| word == "\"");
    (0..words.len()).any(|at| is_verb_of(words.at(at), "editing-verbs") && quotes(at))
}

/// "Any transfer under clause 5 needs consent" gates what that clause permits.
fn gates_citation(words: &Words, unit: usize, frame: &Frame) -> bool {
    let is_in_gate = |at: usize| {
        let mut gates = frame.all(Key::Unless);
        gates.any(|gate| gate.overlaps(unit, words.span(at..at + 1)))
    };
    frame.force == Force::Deny
        && frame.has(Key::Unless)
        && !list("yielding-words").occurs_in(&words.forms)
        && citation_starts(words).any(|at| words.before(at) == "under" && !is_in_gate(at))
}
