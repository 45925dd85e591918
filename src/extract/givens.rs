//! Words that a reader quotes as a permit's limit, and that restrict nothing.

use std::ops::Range;

use super::words::Words;
use crate::document::Document;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

/// A unit's frames without such limits on their permits.
pub fn without_givens(document: &Document, frames: &[Frame]) -> Vec<Frame> {
    let mut frames = frames.to_vec();
    for frame in &mut frames {
        drop_from(document, frame);
    }
    frames
}

/// What follows "only" always restricts.
pub fn drop_from(document: &Document, frame: &mut Frame) {
    if frame.force != Force::Permit || !frame.only.is_empty() {
        return;
    }
    let quoted = |key: Key| Vec::from_iter(frame.all(key).map(|own| own.words(document)));
    let is_authors = matches!(quoted(Key::Subject)[..], ["we" | "We" | "us"]);
    let is_petition = quoted(Key::Action).iter().all(|action| {
        lexicon::base_verb(&action.to_lowercase())
            .is_some_and(|verb| list("petitioning-verbs").has(&verb))
    });
    let is_given = |limit: &Argument| {
        let words = Words::of(&document.units[limit.unit].text);
        let range = words.within(limit.span);
        let forms = &words.forms[range.clone()];
        is_at_home(&words, range)
            || is_on_screen(forms)
            || is_authors && is_provenance(forms)
            || is_petition && is_channel(forms)
    };
    frame
        .arguments
        .retain(|argument| argument.key != Key::If || !is_given(argument));
}

/// "That is available on our website" or "through the Services", which the whole document is about.
fn is_at_home(words: &Words, range: Range<usize>) -> bool {
    let [opening @ .., joint, determiner, noun] = &words.forms[range.clone()] else {
        return false;
    };
    let only_locates = |word: &String| {
        ["that", "which", "is", "are"].contains(&word.as_str()) || list("presence-words").has(word)
    };
    let is_defined = words
        .quote(range.end - 1..range.end)
        .starts_with(char::is_uppercase);
    opening.iter().all(only_locates)
        && ["on", "in", "via", "through"].contains(&joint.as_str())
        && (determiner == "our" || determiner == "the" && is_defined)
        && list("offerings").has(&lexicon::singular(noun))
}

/// "From the settings page" tells where the button is.
fn is_on_screen(forms: &[String]) -> bool {
    let [joint, determiner, name @ .., noun] = forms else {
        return false;
    };
    let is_name = |word: &String| {
        !list("prepositions").has(word) && !list("limit-openers").has(word) && word != "own"
    };
    ["from", "in", "under", "via", "through"].contains(&joint.as_str())
        && ["the", "your", "their"].contains(&determiner.as_str())
        && name.len() <= 2
        && name.iter().all(is_name)
        && list("controls-on-screen").has(noun)
}

/// "That we collect" is true of all that its author could act on.
fn is_provenance(forms: &[String]) -> bool {
    let is_gathering = |word: &String| {
        lexicon::base_verb(word).is_some_and(|verb| list("gathering-verbs").has(&verb))
    };
    let is_grammar = |word: &String| {
        ["that", "which", "we", "have", "about", "from", "you"].contains(&word.as_str())
    };
    let Some(verb) = forms.iter().position(is_gathering) else {
        return false;
    };
    forms[..verb].iter().any(|word| word == "we")
        && forms[..verb].iter().all(|word| word != "you")
        && forms
            .iter()
            .all(|word| is_grammar(word) || is_gathering(word))
}

/// "By writing to us" offers a way to ask.
fn is_channel(forms: &[String]) -> bool {
    let [by, verb, rest @ ..] = forms else {
        return false;
    };
    by == "by"
        && !list("limit-openers").occurs_in(rest)
        && !rest.iter().any(|word| word.contains(char::is_numeric))
        && lexicon::base_verb(verb).is_some_and(|verb| list("contacting-verbs").has(&verb))
}
