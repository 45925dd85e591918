//! The examples after "including" or "such as", which are kinds of a rule's resource and no resources of their own.

use std::ops::Range;

use super::phrase;
use super::statement::{Definition, Force, Phrase, Reference, Statement};
use super::text::Text;
use super::words::Words;
use crate::frames::{Frame, Key};
use crate::lexicon::{self, list};

const LONGEST_EXAMPLE: usize = 5;

/// Takes the examples out of a statement's resources, and links each to what it illustrates. A permit passes only to
/// those that the reader quoted.
pub fn extract(
    text: &Text,
    unit: usize,
    frame: &Frame,
    statement: &mut Statement,
) -> Vec<Definition> {
    let words = &text.words[unit];
    let is_other_part = |range: &Range<usize>| {
        let all = text.frames[unit].iter().flat_map(|other| &other.arguments);
        all.filter(|argument| argument.key != Key::Resource)
            .any(|argument| argument.overlaps(unit, words.span(range.clone())))
    };
    // A link between people would pass one role's permits to another.
    let is_thing = |phrase: &Phrase| phrase.reference == Reference::Name && !phrase.is_actor;
    let (mut links, mut index) = (Vec::new(), 0);
    while let Some(kind) = statement.resources.get(index).cloned() {
        index += 1;
        let Some(span) = kind.span.filter(|_| is_thing(&kind)) else {
            continue;
        };
        let end = words.within(span).end;
        let limits = frame.all(Key::If).filter(|limit| limit.unit == unit);
        let limit = limits
            .map(|limit| words.within(limit.span))
            .find(|limit| limit.start == end && list("relative-words").has(words.at(end)));
        let ranges = listed(words, limit.map_or(end, |limit| limit.end));
        for range in ranges.into_iter().take_while(|range| !is_other_part(range)) {
            let examples = phrase::read(words, range.clone());
            if !examples.iter().all(is_thing) {
                continue;
            }
            let is_inside =
                |resource: &Phrase| resource.span.is_some_and(|own| words.within(own) == range);
            let quoted = statement.resources.iter().find(|own| is_inside(own));
            let sure = statement.force == Force::Permit
                && statement.doubts.is_empty()
                && quoted.is_some_and(|own| own.doubt.is_none() && own.conditions.is_empty());
            statement.resources.retain(|own| !is_inside(own));
            links.extend(examples.into_iter().map(|example| Definition::Beneath {
                narrower: example.words,
                broader: kind.words.clone(),
                sure,
            }));
        }
    }
    links
}

/// The short names in a list of examples that starts here, without their determiners.
pub fn listed(words: &Words, mut at: usize) -> Vec<Range<usize>> {
    let opener = |at: usize| list("example-openers").prefix_of(words.forms.get(at..)?);
    at += usize::from([",", "("].contains(&words.at(at)));
    let Some(length) = opener(at) else {
        return Vec::new();
    };
    at += length;
    let is_conjunction = |at: usize| ["and", "or", "and/or"].contains(&words.at(at));
    let ends_name = |at: usize| {
        let closed = ["relative-words", "modals", "finite-verbs", "limit-openers"];
        words.is_pause(at)
            || is_conjunction(at)
            || opener(at).is_some()
            || closed.iter().any(|name| list(name).has(words.at(at)))
            || list("prepositions").has(words.at(at)) && words.at(at) != "of"
    };
    let (mut names, mut is_last) = (Vec::new(), false);
    loop {
        while [",", ":"].contains(&words.at(at)) || list("determiners").has(words.at(at)) {
            at += 1;
        }
        if let Some(length) = words
            .forms
            .get(at..)
            .and_then(|rest| list("harmless").prefix_of(rest))
        {
            at += length;
            continue;
        } else if is_conjunction(at) && !names.is_empty() {
            (at, is_last) = (at + 1, true);
            continue;
        }
        let end = (at..).find(|&each| ends_name(each)).unwrap_or(at);
        let is_act = words.at(at).ends_with("ing") && lexicon::base_verb(words.at(at)).is_some();
        if end == at || end - at > LONGEST_EXAMPLE || is_act {
            return names;
        }
        // In "paper or plastic cups", the first is no name.
        if !lexicon::is_adjective(words.at(end - 1)) || lexicon::is_noun(words.at(end - 1)) {
            names.push(at..end);
        }
        match opener(end) {
            Some(length) => (at, is_last) = (end + length, false),
            None if !is_last && (words.at(end) == "," || is_conjunction(end)) => at = end,
            None => return names,
        }
    }
}
