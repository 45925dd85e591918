//! A document's control fields and stamps: "Status: draft", "Expires: 30 June 2031". They are closed and exact, so they
//! need no model.

use super::days::from_day;
use super::statement::{Bearing, Surrounding, Target};
use super::typed;
use crate::document::{Document, UnitKind};
use crate::lexicon::{self, list};
use crate::policy::{Comparison, Condition};

/// Fields stand among a document's first units.
const OPENING: usize = 25;
const LONGEST_FIELD: usize = 10;

/// The units that are such fields, with what each says. A first day that has passed is one, and bears on nothing.
pub fn read(document: &Document) -> Vec<(usize, Vec<Surrounding>)> {
    let mut fields: Vec<(usize, Vec<Surrounding>)> = Vec::new();
    for (unit, own) in document.units.iter().enumerate().take(OPENING) {
        let Some(said) = field(document, unit).filter(|_| !matches!(own.kind, UnitKind::Row(_)))
        else {
            continue;
        };
        // A field's label says nothing apart from its value.
        let is_label =
            |&above: &usize| above + 1 == unit && document.units[above].paragraph == own.paragraph;
        if let Some(label) = own.parent.filter(is_label) {
            fields.pop_if(|(last, _)| *last == label);
            fields.push((label, Vec::new()));
        }
        fields.push((unit, said));
    }
    fields
}

fn field(document: &Document, unit: usize) -> Option<Vec<Surrounding>> {
    let own = &document.units[unit];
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
    let has_status = |value: &[String]| {
        let mut states = ["status-words", "unadopted-states"].into_iter();
        states.any(|name| list(name).prefix_of(value).is_some())
    };
    // "[Rescinded] Galley Rules" and "Galley Policy Template"
    let is_tagged_title = unit == 0
        && own.is_heading()
        && (own.text.starts_with(['[', '(']) && has_status(&words)
            || matches!(&words[..], [.., kind, last] if list("document-words").has(kind) && list("status-words").has(last)));
    let names_successor = |value: &[String]| {
        !value.is_empty() && !list("unrestricted-cells").has(&value.join(" ")) && value != ["null"]
    };
    let is_field = text.contains(':');
    // "Status: released" and "Draft: false"
    let is_standing = |value: &[String]| {
        let mut states = ["switched-on", "standing-states"].into_iter();
        states.any(|name| list(name).has(&value.join(" ")))
    };
    let is_denied = |value: &[String]| value == ["false"] || value == ["no"];
    if is_field
        && (value("status-labels").is_some_and(is_standing)
            || value("status-words").is_some_and(is_denied))
    {
        return Some(Vec::new());
    }
    let bearing = if is_stamp
        || is_tagged_title
        || calls_itself_void(&words)
        || value("status-labels").is_some_and(has_status)
        || is_field && value("successor-labels").is_some_and(names_successor)
    {
        Some(Bearing::Voids)
    } else if let Some(days) = value("period-labels").and_then(|_| period(&text)) {
        Some(Bearing::Limits(days))
    } else if value("last-day-labels").is_some() {
        let last = typed::date(&text)?;
        Some(Bearing::Limits(Condition::Date(Comparison::AtMost, last)))
    } else if value("first-day-labels").is_some() {
        from_day(typed::date(&text)?).map(Bearing::Limits)
    } else {
        Some(later_fields(&own.text).next()?)
    };
    let on_document = |bearing| Surrounding {
        bearing,
        target: Target::Document,
        sure: true,
    };
    let later = later_fields(&own.text).filter(|later| bearing.as_ref() != Some(later));
    Some(Vec::from_iter(
        bearing.clone().into_iter().chain(later).map(on_document),
    ))
}

/// The later fields on the same line, or on the next with no blank one between: "… Effective: 1 May 2031".
fn later_fields(text: &str) -> impl Iterator<Item = Bearing> {
    text.match_indices(':').filter_map(|(colon, _)| {
        let before = lexicon::words(&text[..colon]);
        let ends_in = |name: &str| {
            let mut starts = before.len().saturating_sub(2)..before.len();
            starts.any(|start| list(name).has(&before[start..].join(" ")))
        };
        let value = text[colon + 1..].split(':').next()?;
        match (ends_in("first-day-labels"), ends_in("last-day-labels")) {
            (true, _) => from_day(typed::date(value)?),
            (_, true) => Some(Condition::Date(Comparison::AtMost, typed::date(value)?)),
            _ => None,
        }
        .map(Bearing::Limits)
    })
}

/// "This is a template", "This page has been archived" and "You are viewing an obsolete version".
fn calls_itself_void(words: &[String]) -> bool {
    let is_text = |word: &String| list("document-words").has(word) || list("text-words").has(word);
    let start = match list("banner-openers").prefix_of(words) {
        Some(length) => length,
        None if words.len() > 2
            && ["this", "these"].contains(&words[0].as_str())
            && is_text(&words[1]) =>
        {
            2
        }
        None => return false,
    };
    let rest = &words[start..];
    let link = rest
        .iter()
        .take_while(|word| list("banner-links").has(word))
        .count();
    let status = list("status-words").prefix_of(&rest[link..]);
    let is_linked = link > 0 || list("banner-openers").prefix_of(words).is_some();
    // "This is a sample request" is about the request.
    let ends_there = |length: usize| {
        rest.get(link + length)
            .is_none_or(|next| is_text(next) || next == "and" || next == "by")
    };
    is_linked && status.is_some_and(ends_there)
}

/// The days of "Valid: 1 May 2031 – 30 April 2032". Where they cannot be read, the field is a fact.
fn period(text: &str) -> Option<Condition> {
    let joints = [" – ", " — ", " - ", " to ", " until ", " through "];
    let has_figure = |part: &str| part.contains(|letter: char| letter.is_ascii_digit());
    let (first, last) = joints
        .iter()
        .filter_map(|joint| text.rsplit_once(joint))
        .find(|(first, last)| has_figure(first) && has_figure(last))?;
    Some(match typed::date(first).zip(typed::date(last)) {
        Some((first, last)) => {
            let last = Condition::Date(Comparison::AtMost, last);
            Condition::all(from_day(first).into_iter().chain([last]))
        }
        None => Condition::named(text.trim()),
    })
}
