//! Which days have passed.

use chrono::{Datelike, NaiveDate};

use crate::policy::{Comparison, Condition};

/// An earlier first day has passed, so it restricts nothing and needs no `at`. A build may not read the clock.
pub const FIRST_YEAR_OF_REQUESTS: i32 = 2027;

/// The condition that a first day sets, unless it has long passed.
pub fn from_day(first: NaiveDate) -> Option<Condition> {
    (first.year() >= FIRST_YEAR_OF_REQUESTS).then_some(Condition::Date(Comparison::AtLeast, first))
}

pub fn is_past_year(word: &str) -> bool {
    let year = word.parse().ok().filter(|_| word.len() == 4);
    year.is_some_and(|year| (1800..FIRST_YEAR_OF_REQUESTS).contains(&year))
}
