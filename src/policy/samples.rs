//! Circumstances on both sides of every boundary that some conditions draw.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, Days, NaiveDate};

use super::condition::{Comparison, Condition};
use super::request::Request;
use super::value::Value;
use super::vocabulary::{Kind, Vocabulary};

/// A purpose and a recipient that no document names.
const OTHER: &str = "something else";

/// Requests with only their circumstances filled in: one for each combination of values that the conditions tell
/// apart. If there are more than `most`, a fixed sample of them; the flag says whether they are all there.
pub fn circumstances<'a>(
    conditions: impl IntoIterator<Item = (&'a Condition, &'a Vocabulary)>,
    most: usize,
) -> (Vec<Request>, bool) {
    let (mut minutes, mut dates, mut weekdays) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let (mut purposes, mut recipients) = (BTreeSet::new(), BTreeSet::new());
    let mut facts: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for (atom, vocabulary) in conditions.into_iter().flat_map(|(condition, vocabulary)| {
        condition
            .atoms()
            .into_iter()
            .map(move |atom| (atom, vocabulary))
    }) {
        match atom {
            Condition::Time { from, to } => {
                minutes.extend([*from, from + 1439, *to, to + 1439].map(|minute| minute % 1440))
            }
            Condition::Weekdays(days) => _ = weekdays.insert(days),
            Condition::Date(comparison, date) => dates.extend(
                [
                    Some(*date),
                    if *comparison == Comparison::AtMost {
                        date.succ_opt()
                    } else {
                        date.pred_opt()
                    },
                ]
                .into_iter()
                .flatten(),
            ),
            Condition::Quantity(fact, comparison, bound) => {
                let beyond = if *comparison == Comparison::AtMost {
                    bound + 1
                } else {
                    bound - 1
                };
                facts.entry(&fact.id).or_default().extend(
                    [*bound, beyond].map(|hundredths| Value::Number(hundredths as f64 / 100.0)),
                );
            }
            Condition::Fact(fact) => {
                _ = facts.insert(&fact.id, vec![Value::Boolean(true), Value::Boolean(false)])
            }
            Condition::Purpose(term) => purposes.extend(
                vocabulary[Kind::Purpose]
                    .overlapping(term)
                    .into_iter()
                    .map(String::as_str)
                    .chain([OTHER]),
            ),
            Condition::Recipient(term) => recipients.extend(
                vocabulary[Kind::Role]
                    .overlapping(term)
                    .into_iter()
                    .map(String::as_str)
                    .chain([OTHER]),
            ),
            Condition::All(_) | Condition::Any(_) | Condition::Not(_) => {}
        }
    }
    let times = local_times(&minutes, &dates, &weekdays);
    let (purposes, recipients): (Vec<&str>, Vec<&str>) = (
        purposes.into_iter().collect(),
        recipients.into_iter().collect(),
    );
    let sizes: Vec<usize> = [times.len(), purposes.len(), recipients.len()]
        .into_iter()
        .chain(facts.values().map(Vec::len))
        .map(|size| size.max(1))
        .collect();
    let request = |choice: Vec<usize>| Request {
        at: times.get(choice[0]).cloned(),
        purpose: purposes
            .get(choice[1])
            .map(|purpose| (*purpose).to_owned())
            .into_iter()
            .collect(),
        recipient: recipients.get(choice[2]).map(|role| (*role).to_owned()),
        facts: facts
            .iter()
            .zip(&choice[3..])
            .map(|((id, values), &at)| ((*id).to_owned(), values[at]))
            .collect(),
        ..Request::default()
    };
    let (choices, is_whole) = choices(&sizes, most);
    (choices.into_iter().map(request).collect(), is_whole)
}

/// Every way to choose one of each size, or a fixed sample of `most`; the flag says whether they are all there.
fn choices(sizes: &[usize], most: usize) -> (Vec<Vec<usize>>, bool) {
    let total = sizes
        .iter()
        .fold(1usize, |total, size| total.saturating_mul(*size));
    let mut random = fastrand::Rng::with_seed(1);
    let choice = |number: usize| {
        let mut rest = number;
        let digit = |size: &usize| {
            let digit = rest % size;
            rest /= size;
            // In a sample, most facts are true, since a permit may need many of them at once.
            if total <= most {
                digit
            } else if *size == 2 && number.is_multiple_of(2) {
                usize::from(random.u8(..8) == 0 && number > 0)
            } else {
                random.usize(..*size)
            }
        };
        sizes.iter().map(digit).collect()
    };
    ((0..total.min(most)).map(choice).collect(), total <= most)
}

fn local_times(
    minutes: &BTreeSet<u16>,
    dates: &BTreeSet<NaiveDate>,
    weekdays: &BTreeSet<&BTreeSet<u8>>,
) -> Vec<String> {
    if minutes.is_empty() && dates.is_empty() && weekdays.is_empty() {
        return Vec::new();
    }
    let monday = NaiveDate::from_ymd_opt(2026, 3, 2).expect("it is a date");
    let anchors = if dates.is_empty() {
        &[monday].into()
    } else {
        dates
    };
    let week = |anchor: &NaiveDate| {
        (0..if weekdays.is_empty() { 1 } else { 7 })
            .flat_map(|step| {
                [
                    *anchor + Days::new(step),
                    *anchor - Days::new(if dates.is_empty() { 0 } else { step }),
                ]
            })
            .collect::<Vec<_>>()
    };
    let mut seen = BTreeSet::new();
    let signature = |day: &NaiveDate| {
        (
            dates.iter().map(|date| day.cmp(date)).collect::<Vec<_>>(),
            weekdays
                .iter()
                .map(|days| days.contains(&(day.weekday().number_from_monday() as u8)))
                .collect::<Vec<_>>(),
        )
    };
    let days: Vec<NaiveDate> = anchors
        .iter()
        .flat_map(week)
        .filter(|day| seen.insert(signature(day)))
        .collect();
    let minutes = if minutes.is_empty() {
        &[720].into()
    } else {
        minutes
    };
    days.iter()
        .flat_map(|day| {
            minutes
                .iter()
                .map(move |minute| format!("{day}T{:02}:{:02}:00", minute / 60, minute % 60))
        })
        .collect()
}
