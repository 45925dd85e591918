//! A check that needs no model: a sentence that repeals, rewords or gates a section that it cites bears on that section.

use super::statement::{Bearing, Ending, Extracted, Surrounding, Target};
use super::text::Text;
use super::words::Words;
use super::{citation, signs};
use crate::frames::{Force, Frame, Key};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// How many words may stand between a cited section and its verb: "of the Travel Policy".
const LONGEST_GAP: usize = 10;

pub fn settle(text: &Text, unit: usize, found: &mut Extracted) {
    let (own, words) = (&text.document.units[unit].text, &text.words[unit]);
    let cited = citation::sections(own);
    if cited.is_empty() {
        if is_about_other_text(words) {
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
    // Nor does "Lost property is dealt with in section 9" from the rule before it.
    let only_points = list("pointing-elsewhere").occurs_in(&words.forms)
        && !signs::restricts(&words.forms)
        && [
            "demonstratives",
            "limit-nouns",
            "limit-labels",
            "question-words",
        ]
        .iter()
        .all(|name| !list(name).occurs_in(&words.forms));
    found.surroundings.retain(|_| !only_keeps && !only_points);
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

/// What a sentence ends that is no numbered section: "The Travel Rules no longer apply".
pub fn ended(words: &Words, above: Option<&Words>, found: &Extracted) -> Option<Ending> {
    let has = |name: &str| list(name).occurs_in(&words.forms);
    let voids = |each: &Surrounding| {
        each.sure && each.bearing == Bearing::Voids && each.target == Target::Previous
    };
    let withdraws = (has("ending-phrases") || found.surroundings.iter().any(voids))
        && !signs::is_supposed(&words.forms);
    // "Supersedes: Travel Rules"
    let is_label = |label: &Words| list("replacing-verbs").has(label.at(0)) && label.at(1) == ":";
    let is_value = is_label(words) || above.is_some_and(is_label);
    let replaced = replaced(words).or(is_value.then(|| words.quote(0..words.len())));
    let named = replaced.or(withdraws.then(|| words.quote(0..words.len())))?;
    citation::sections(named).is_empty().then(|| Ending {
        words: named.into(),
        sure: replaced.is_some(),
    })
}

/// The words that name what a sentence replaces, as in "This edition supersedes the Travel Rules".
fn replaced<'a>(words: &Words<'a>) -> Option<&'a str> {
    let (at, length) = replacing_verb(&words.forms)?;
    let is_negated = list("negations").has(words.before(at));
    (!is_negated).then(|| words.quote(at + length..words.len()))
}

/// Whether a sentence that seems to end its own document leaves it in force.
pub fn is_about_other_text(words: &Words) -> bool {
    spares_own_text(words) || shuts_out_other_text(&words.forms)
}

/// Where an active verb of replacing starts, and its length.
fn replacing_verb(words: &[String]) -> Option<(usize, usize)> {
    (1..words.len()).find_map(|at| Some((at, list("replacing-verbs").prefix_of(&words[at..])?)))
}

/// Whether a sentence says that text stays in force, or only that other text does not.
fn spares_own_text(sentence: &Words) -> bool {
    let words = &sentence.forms;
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
    // In "replaces the handbook, which is withdrawn", the status is the handbook's.
    let relative = (verb..words.len()).find(|&at| words[at] == "which");
    let own_end = relative.unwrap_or(words.len());
    let is_own = |old: &str| {
        list("own-document")
            .prefix_of(&lexicon::words(old))
            .is_some()
    };
    !list("status-words").occurs_in(&words[..verb])
        && !list("denying-words").occurs_in(&words[..verb])
        && !(1..own_end).any(states_status)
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
    let quotes =
        |at: usize| words.at(at + 1) == ":" || words.forms[at..].iter().any(|word| word == "\"");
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
