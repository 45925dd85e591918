//! A document's control fields and stamps: "Status: draft", "Expires: 30 June 2031". They are closed and exact, so they
//! need no model.

use super::statement::{Bearing, Surrounding, Target};
use super::surroundings::from_day;
use super::typed;
use crate::document::Document;
use crate::lexicon::{self, list};
use crate::policy::{Comparison, Condition};

/// Fields stand among a document's first units.
const OPENING: usize = 25;
const LONGEST_FIELD: usize = 8;

pub fn read(document: &Document, unit: usize) -> Option<Surrounding> {
    let own = document.units.get(unit).filter(|_| unit < OPENING)?;
    let label = own
        .parent
        .map(|parent| &document.units[parent])
        .filter(|parent| parent.paragraph == own.paragraph);
    let text = format!("{} {}", label.map_or("", |label| &label.text), own.text).replace('_', " ");
    let words = lexicon::words(&text);
    let value = |labels: &str| {
        list(labels)
            .prefix_of(&words)
            .filter(|_| words.len() <= LONGEST_FIELD)
            .map(|length| &words[length..])
    };
    // "DRAFT SURVEYS" is a topic.
    let is_of_document = |length: usize| {
        words[length..]
            .iter()
            .all(|word| list("stamped-things").has(word))
    };
    let is_stamp = !own.text.contains(char::is_lowercase)
        && list("status-words")
            .prefix_of(&words)
            .is_some_and(is_of_document);
    let bearing = if is_stamp
        || value("status-labels")
            .is_some_and(|value| list("status-words").prefix_of(value).is_some())
    {
        Bearing::Voids
    } else if value("last-day-labels").is_some() {
        Bearing::Limits(Condition::Date(Comparison::AtMost, typed::date(&text)?))
    } else {
        value("first-day-labels")?;
        Bearing::Limits(from_day(typed::date(&text)?)?)
    };
    Some(Surrounding {
        bearing,
        target: Target::Document,
        sure: true,
    })
}
