//! How long a document says that it lasts.

use chrono::Days;

use super::page::{OPENING, Page};
use crate::extract::days::{from_day, is_past_year};
use crate::extract::signs::{has, position};
use crate::extract::typed::{self, PeriodKind};
use crate::lexicon;
use crate::policy::{Comparison, Condition};

/// The words of a date, with those that may stand before it: "until midnight on 31 August 2031".
const LONGEST_DATE: usize = 7;

/// "Stays until the lift is repaired", "comes into force when it is confirmed", "ran from March to June 2025"
pub fn is_for_a_time(said: &[String]) -> bool {
    let Some((verb, _)) = position(said, "lasting-verbs") else {
        return false;
    };
    let rest = &said[verb..];
    let is_year = |word: &&String| word.len() == 4 && word.parse::<u16>().is_ok();
    let is_over = |at: usize| {
        let last = rest[at..].iter().take(LONGEST_DATE).rfind(is_year);
        has(&rest[at..=at], &["ending-prepositions"]) && last.is_some_and(|year| is_past_year(year))
    };
    let has_figure = rest.iter().any(|word| word.contains(char::is_numeric));
    let awaits_event = has(rest, &["awaiting-words"]) && !has(rest, &["usual-ends"]) && !has_figure;
    (0..rest.len()).any(is_over)
        || past_period(rest).is_some()
        || awaits_event
        || has(said, &["later-times"])
}

/// The year that ends "2019 to 2022" or "Summer 2025".
pub fn past_period(words: &[String]) -> Option<&str> {
    let ends = |&at: &usize| {
        let is_end = match &words[..at] {
            [.., from, joint] if is_past_year(from) => ["to", "-", "–"].contains(&joint.as_str()),
            [.., last] => last == "until" || last == "before",
            [] => false,
        };
        let beside = &words[at.saturating_sub(1)..words.len().min(at + 2)];
        is_past_year(&words[at]) && (is_end || has(beside, &["seasons"]))
    };
    (0..words.len()).find(ends).map(|at| words[at].as_str())
}

/// The last day of a document that runs for a period from a day that it gives.
pub fn last_day(page: &Page, unit: usize, words: &[String]) -> Option<Condition> {
    let lapses = has(words, &["lapsing-words"]);
    if !lapses && !has(words, &["lasting-verbs"]) || has(words, &["renewing-words"]) {
        return None;
    }
    // "Takes effect thirty days after" gives no length.
    let is_length = |at: &usize| lapses || *at > 0 && ["for", "of"].contains(&&*words[at - 1]);
    let period = (0..words.len()).filter(is_length).find_map(|at| {
        let phrase = format!("for {}", words[at..words.len().min(at + 4)].join(" "));
        let (period, _) = typed::periods(&phrase).into_iter().next()?;
        (period.kind == PeriodKind::Exactly).then_some(period)
    })?;
    let days = u64::try_from(period.minutes / (24 * 60)).ok()?;
    let date_in = |each: usize| typed::date(&page.unit(each).text);
    let first = date_in(unit).or_else(|| (0..unit.min(OPENING)).filter_map(date_in).min())?;
    let last = first.checked_add_days(Days::new(days))?.pred_opt()?;
    Some(Condition::Date(Comparison::AtMost, last))
}

/// "Pilot end: 31 May 2031"
pub fn dated_field(words: &[String]) -> Option<Condition> {
    let (key, value) = words.split_at(words.iter().position(|word| word == ":")?);
    let key = lexicon::words(&key.join(" "));
    let day = typed::date(&value.join(" ")).filter(|_| !has(&key, &["renewing-words"]))?;
    match has(&key, &["last-day-keys"]) {
        true => Some(Condition::Date(Comparison::AtMost, day)),
        false => from_day(day).filter(|_| has(&key, &["first-day-keys"])),
    }
}
