//! What a unit says about other units: that they are limited, not in force, or do not apply to someone.

use chrono::{Datelike, NaiveDate};

use super::belief::{self, Belief};
use super::days::{FIRST_YEAR_OF_REQUESTS, from_day};
use super::statement::{Bearing, Qualifier, Surrounding};
use super::text::Text;
use super::{citation, qualifiers, reach, signs, typed};
use crate::frames::{Argument, Extent, Force, Frame, Key};
use crate::lexicon::{self, list};
use crate::policy::{Comparison, Condition};

pub fn surrounding(text: &Text, unit: usize, frame: &Frame) -> Option<Surrounding> {
    let own = &text.document.units[unit];
    let is_topic = own.is_heading() && (names_task(text, unit) || names_no_occasion(text, unit))
        || announces_roles(text, unit);
    let is_unsure_void = frame.force == Force::Voids
        && belief::in_frame(frame) < Belief::Sure
        && !list("status-words").occurs_in(&text.words[unit].forms);
    let is_restrictive = matches!(frame.force, Force::Limits | Force::Voids);
    if own.is_heading() && titles_amendment(text, unit)
        || is_restrictive && signs::only_reassures(&text.words[unit].forms)
    {
        return None;
    }
    if frame.force == Force::Limits && is_topic || is_unsure_void && announces_roles(text, unit) {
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
    let target = reach::target(text, unit, frame, &bearing)?;
    let is_guess = bearing == Bearing::Voids && !reach::can_void(text, unit, &target);
    Some(Surrounding {
        bearing,
        target,
        sure: belief::in_frame(frame) == Belief::Sure && !is_guess,
    })
}

/// "Managing members" is what a section is about, if its rules act on members. "Managing emergencies" may be when they hold.
fn names_task(text: &Text, unit: usize) -> bool {
    let heading = &text.words[unit].forms;
    let thing = heading.last().map(|noun| lexicon::singular(noun));
    let mut names = text.document.below(unit).flat_map(|later| {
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

/// "Everyday access" and "Who looks after the keys?"
fn names_no_occasion(text: &Text, unit: usize) -> bool {
    let words = &text.words[unit].forms;
    let asks_who =
        words.first().is_some_and(|first| first == "who") && words.ends_with(&["?".into()]);
    (asks_who || list("ordinary-headings").prefix_of(words).is_some())
        && !signs::restricts(words)
        && !list("hypothetical-words").occurs_in(&words[1..])
        && !["during", "in", "on"]
            .iter()
            .any(|word| words.iter().any(|own| own == word))
        && !list("distancing-verbs").occurs_in(words)
        && (asks_who || !list("places").occurs_in(words))
}

/// "Variation No. 1 to the Lease" changes nothing by itself, unless it tells its own status or cites a section.
fn titles_amendment(text: &Text, unit: usize) -> bool {
    let words = &text.words[unit].forms;
    let is_numbered = words.iter().take(4).any(|word| word.parse::<u8>().is_ok());
    list("amending-words").prefix_of(words).is_some()
        && is_numbered
        && citation::sections(&text.document.units[unit].text).is_empty()
        && [
            "status-words",
            "unadopted-states",
            "unready-words",
            "negations",
            "first-day-labels",
        ]
        .iter()
        .all(|name| !list(name).occurs_in(words))
}

/// "Access is limited by the following roles:" sets no condition beside those roles.
fn announces_roles(text: &Text, unit: usize) -> bool {
    let words = &text.words[unit].forms;
    let announces = |pair: &[String]| {
        ["following", "these"].contains(&pair[0].as_str())
            && ["roles", "groups"].contains(&pair[1].as_str())
    };
    text.document.units[unit].is_lead_in()
        && words.windows(2).any(announces)
        && !list("limit-openers").occurs_in(words)
        && !["in", "on", "at", "for"].contains(&words[0].as_str())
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
        // "It does not take effect before 1 May" gives a first day.
        let is_deferred = list("negations").occurs_in(words)
            && list("lasting-verbs").occurs_in(words)
            && words.iter().any(|word| word == "before" || word == "until");
        let key = if is_deferred { Key::From } else { argument.key };
        parts.extend(match (key, typed::date(wording)) {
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
