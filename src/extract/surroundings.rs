//! What a unit says about other units: that they are limited, not in force, or do not apply to someone.

use chrono::{Datelike, NaiveDate};

use super::belief::{self, Belief};
use super::statement::{Bearing, Citation, Qualifier, Surrounding, Target};
use super::text::Text;
use super::{citation, qualifiers, typed};
use crate::frames::{Argument, Extent, Force, Frame, Key};
use crate::lexicon::{self, list};
use crate::policy::{Comparison, Condition};

/// An earlier first day has passed, so it restricts nothing and needs no `at`. A build may not read the clock.
const FIRST_YEAR_OF_REQUESTS: i32 = 2027;

/// The condition that a first day sets, unless it has long passed.
pub fn from_day(first: NaiveDate) -> Option<Condition> {
    (first.year() >= FIRST_YEAR_OF_REQUESTS).then_some(Condition::Date(Comparison::AtLeast, first))
}

pub fn surrounding(text: &Text, unit: usize, frame: &Frame) -> Option<Surrounding> {
    let own = &text.document.units[unit];
    if frame.force == Force::Limits && own.is_heading() && names_task(text, unit) {
        return None;
    }
    if frame.force == Force::Voids && leaves_in_force(&text.words[unit].forms) {
        return None;
    }
    let bearing = match frame.force {
        Force::Voids => Bearing::Voids,
        Force::Forbids => Bearing::Forbids,
        Force::Exempts if frame.has(Key::Except) || frame.has(Key::If) => Bearing::Exempts {
            who: text.phrases(unit, frame.all(Key::Except)),
            when: conditions(text, frame),
            lifts: frame.probability >= belief::LIFTING
                || !frame.disputed
                    && !citation::sections(&own.text).is_empty()
                    && list("exempting-words").occurs_in(&text.words[unit].forms),
        },
        _ => Bearing::Limits(limit(text, unit, frame)?),
    };
    let cited = citation::sections(&own.text);
    let target = match frame.extent? {
        _ if bearing == Bearing::Forbids => Target::Below,
        // "Revision history" is out of force itself, and says nothing of its document.
        _ if own.is_heading()
            && cited.is_empty()
            && unit > 0
            && bearing == Bearing::Voids
            && !list("status-words").occurs_in(&text.words[unit].forms) =>
        {
            Target::Below
        }
        Extent::Document
            if frame.force == Force::Exempts
                && cited.is_empty()
                && !speaks_of_scope(text, unit) =>
        {
            Target::Previous
        }
        Extent::Document if frame.force == Force::Exempts && is_local(&text.words[unit].forms) => {
            Target::Section
        }
        Extent::Document if cited.is_empty() => Target::Document,
        Extent::Previous | Extent::Section | Extent::Named
            if own.is_heading() && cited.is_empty() =>
        {
            Target::Below
        }
        Extent::Below => Target::Below,
        _ if !cited.is_empty() => Target::Cited(cited),
        Extent::Cited => match &citation::read(&own.text)[..] {
            [Citation::ThisDocument | Citation::Everything]
                if frame.probability < belief::WHOLE_DOCUMENT =>
            {
                return None;
            }
            [Citation::ThisDocument | Citation::Everything] => Target::Document,
            [] | [Citation::Previous] => Target::Previous,
            cited => Target::Cited(cited.into()),
        },
        Extent::Named => {
            let names = frame
                .arguments
                .iter()
                .filter(|argument| !argument.key.narrows());
            Target::Named(names.map(|name| name.words(text.document).into()).collect())
        }
        Extent::Section => Target::Section,
        Extent::Previous | Extent::Document => Target::Previous,
    };
    Some(Surrounding {
        bearing,
        target,
        sure: belief::in_frame(frame) == Belief::Sure,
    })
}

/// "Managing members" is what a section is about, if its rules act on members. "Managing emergencies" may be when they hold.
fn names_task(text: &Text, unit: usize) -> bool {
    let heading = &text.words[unit].forms;
    let thing = heading.last().map(|noun| lexicon::singular(noun));
    let below = (unit + 1..text.frames.len())
        .take_while(|&later| text.document.ancestors(later).any(|above| above == unit));
    let mut names = below.flat_map(|later| {
        let quoted = text.frames[later]
            .iter()
            .flat_map(|frame| frame.all(Key::Resource));
        text.phrases(later, quoted)
    });
    if !names.any(|name| Some(name.head()) == thing.as_deref()) {
        return false;
    }
    let verb = heading.first().filter(|first| first.ends_with("ing"));
    verb.and_then(|first| lexicon::base_verb(first))
        .is_some_and(|verb| list("task-verbs").has(&verb))
        && !list("prepositions").occurs_in(heading)
        && !list("limit-openers").occurs_in(heading)
}

/// "This guide does not replace the manual" takes neither out of force.
fn leaves_in_force(words: &[String]) -> bool {
    let denies_replacing = words.windows(3).any(|run| {
        ["does", "do"].contains(&run[0].as_str())
            && run[1] == "not"
            && list("replacing-verbs").has(&run[2])
    });
    let negations = words
        .iter()
        .filter(|word| list("negations").has(word) || *word == "no");
    denies_replacing && negations.count() == 1 && !list("status-words").occurs_in(words)
}

/// Whether an exemption is from one provision, and not from its whole document.
fn is_local(words: &[String]) -> bool {
    list("local-references").occurs_in(words)
        || words
            .windows(3)
            .any(|run| run[..2] == ["exempt", "from"] && run[2] == "the")
            && !list("own-document").occurs_in(words)
}

fn speaks_of_scope(text: &Text, unit: usize) -> bool {
    let mut near = [unit]
        .into_iter()
        .chain(text.document.ancestors(unit).take(2));
    near.any(|each| list("scope-words").occurs_in(&text.words[each].forms))
}

fn conditions(text: &Text, frame: &Frame) -> Vec<Condition> {
    let condition = |argument: &Argument| {
        let (words, range) = text.place(argument);
        match qualifiers::restriction(words, range, argument.key == Key::Unless, false)? {
            Qualifier::When(condition) => Some(condition),
            Qualifier::Unless(condition) => Some(condition.negated()),
            _ => Some(Condition::named(argument.words(text.document))),
        }
    };
    frame
        .all(Key::If)
        .chain(frame.all(Key::Unless))
        .filter_map(condition)
        .collect()
}

/// `None` if it limits nothing, such as a first day that has long passed.
fn limit(text: &Text, unit: usize, frame: &Frame) -> Option<Condition> {
    let whole = || Condition::named(text.document.units[unit].text.trim_end_matches(['.', ':']));
    let words = &text.words[unit].forms;
    let has_figure = words
        .iter()
        .any(|word| word.contains(|letter: char| letter.is_ascii_digit()));
    // That an agreement runs for its own term goes without saying.
    if frame.extent == Some(Extent::Document)
        && !has_figure
        && list("term-clauses").occurs_in(words)
    {
        return None;
    }
    let mut parts = conditions(text, frame);
    // One restriction is one fact, and its own sentence words it best.
    if parts.iter().any(|part| part.facts().next().is_some()) || frame.has(Key::Except) {
        parts = vec![whole()];
    }
    for argument in frame.all(Key::From).chain(frame.all(Key::Until)) {
        let wording = argument.words(text.document);
        parts.extend(match (argument.key, typed::date(wording)) {
            (Key::From, _)
                if last_year(wording).is_some_and(|year| year < FIRST_YEAR_OF_REQUESTS) =>
            {
                None
            }
            (Key::From, Some(first)) => from_day(first),
            (_, Some(last)) => Some(Condition::Date(Comparison::AtMost, last)),
            (_, None) => Some(whole()),
        });
    }
    match parts.is_empty() {
        true => (!frame.has(Key::From)).then(whole),
        false => Some(Condition::all(parts)),
    }
}

fn last_year(wording: &str) -> Option<i32> {
    let figures = lexicon::words(&wording.replace('-', " "))
        .into_iter()
        .filter(|word| word.len() == 4);
    figures
        .filter_map(|word| NaiveDate::from_yo_opt(word.parse().ok()?, 1))
        .map(|day| day.year())
        .max()
}
