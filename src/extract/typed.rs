//! Hours, weekdays, dates, periods and amounts, read by `grammars/condition.pest`.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use pest::Parser;
use pest::iterators::Pair;

use crate::lexicon::list;
use crate::policy::{Comparison, Condition, Fact, FactKind};

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/condition.pest"]
struct Grammar;

const MINUTES_A_DAY: i64 = 1440;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PeriodKind {
    /// "for 5 years"
    Exactly,
    /// "within 5 days"
    Within,
    /// "after 5 days", "for more than 5 days"
    After,
    AtMost,
    AtLeast,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    pub kind: PeriodKind,
    pub minutes: i64,
    /// Working days are not days, so a condition on them stays a named fact.
    pub exact: bool,
}

#[derive(Debug, PartialEq)]
pub enum Typed {
    Condition(Condition),
    Period(Period),
}

/// The typed phrase that `words` start with, and its length.
pub fn read(words: &[&str]) -> Option<(Typed, usize)> {
    let text: String = words.iter().take(24).flat_map(|word| [word, " "]).collect();
    let phrase = Grammar::parse(Rule::typed, &text).ok()?.next()?;
    let length = phrase.as_str().matches(' ').count();
    let typed = if phrase.as_rule() == Rule::duration {
        Typed::Period(period(&phrase)?)
    } else {
        Typed::Condition(condition(&phrase)?)
    };
    phrase.as_str().ends_with(' ').then_some((typed, length))
}

/// The first full date in a text.
pub fn date(text: &str) -> Option<NaiveDate> {
    let tokens = crate::syntax::tokenise(&text.to_lowercase());
    let from = |start: usize| {
        tokens[start..]
            .iter()
            .take(8)
            .flat_map(|token| [&token.form, " "])
            .collect::<String>()
    };
    (0..tokens.len())
        .find_map(|start| calendar_date(&Grammar::parse(Rule::date, &from(start)).ok()?.next()?))
}

/// The periods that a text states, each with its wording.
pub fn periods(text: &str) -> Vec<(Period, String)> {
    // The figure of "thirty (30) days" says nothing more.
    let unbracketed: String = text.to_lowercase().split(['(', ')']).step_by(2).collect();
    let tokens = crate::syntax::tokenise(&unbracketed);
    let (forms, mut found, mut at): (Vec<&str>, _, _) = (
        tokens.iter().map(|token| token.form.as_str()).collect(),
        Vec::new(),
        0,
    );
    while at < forms.len() {
        if let Some((Typed::Period(period), length)) = read(&forms[at..]) {
            found.push((period, forms[at..at + length].join(" ")));
            at += length - 1;
        }
        at += 1;
    }
    found
}

fn parts<'a>(pair: &Pair<'a, Rule>, rule: Rule) -> impl Iterator<Item = Pair<'a, Rule>> + use<'a> {
    pair.clone()
        .into_inner()
        .filter(move |part| part.as_rule() == rule)
}

fn has(pair: &Pair<Rule>, rules: &[Rule]) -> bool {
    pair.clone()
        .into_inner()
        .any(|part| rules.contains(&part.as_rule()))
}

fn figure<T: std::str::FromStr>(pair: &Pair<Rule>, rule: Rule) -> Option<T> {
    parts(pair, rule).next()?.as_str().parse().ok()
}

fn condition(phrase: &Pair<Rule>) -> Option<Condition> {
    let mut times = parts(phrase, Rule::time).map(|time| minute_of_day(&time));
    let mut dates = parts(phrase, Rule::date).map(|date| calendar_date(&date));
    Some(match phrase.as_rule() {
        Rule::outside => condition(&phrase.clone().into_inner().next()?)?.negated(),
        Rule::time_range => Condition::between(times.next()?? % 1440, times.next()?? % 1440),
        Rule::time_bound if has(phrase, &[Rule::before]) => {
            Condition::between(0, times.next()?? % 1440)
        }
        Rule::time_bound => {
            Condition::between(times.next()?.filter(|minute| minute % 1440 != 0)?, 0)
        }
        Rule::days => Condition::Weekdays(weekdays(phrase)?),
        Rule::date_range => Condition::all([
            Condition::Date(Comparison::AtLeast, dates.next()??),
            Condition::Date(Comparison::AtMost, dates.next()??),
        ]),
        Rule::date_bound => {
            let date = dates.next()??;
            match phrase.clone().into_inner().next()?.as_rule() {
                Rule::through => Condition::Date(Comparison::AtMost, date),
                Rule::since => Condition::Date(Comparison::AtLeast, date),
                Rule::earlier => Condition::Date(Comparison::AtMost, date.pred_opt()?),
                Rule::later => Condition::Date(Comparison::AtLeast, date.succ_opt()?),
                _ => Condition::all([
                    Condition::Date(Comparison::AtLeast, date),
                    Condition::Date(Comparison::AtMost, date),
                ]),
            }
        }
        _ => amount(phrase)?,
    })
}

fn minute_of_day(time: &Pair<Rule>) -> Option<u16> {
    if has(time, &[Rule::noon, Rule::midnight]) {
        return Some(if has(time, &[Rule::noon]) { 720 } else { 0 });
    }
    let (hour, minute): (u16, u16) = (
        figure(time, Rule::hour)?,
        figure(time, Rule::minute).unwrap_or(0),
    );
    let hour = match () {
        () if has(time, &[Rule::am, Rule::pm]) => {
            Some(hour % 12 + if has(time, &[Rule::pm]) { 12 } else { 0 }).filter(|_| hour <= 12)?
        }
        () => hour,
    };
    Some(hour * 60 + minute).filter(|minutes| *minutes <= 1440)
}

fn weekdays(phrase: &Pair<Rule>) -> Option<BTreeSet<u8>> {
    let number = |day: &Pair<Rule>| {
        ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
            .iter()
            .position(|name| day.as_str().starts_with(name))
            .map(|index| index as u8 + 1)
    };
    let from_to = |owner: &Pair<Rule>| {
        let mut ends = parts(owner, Rule::weekday).map(|day| number(&day));
        let (first, last) = (ends.next()??, ends.next()??);
        Some((0..=(last + 7 - first) % 7).map(move |step| (first + step - 1) % 7 + 1))
    };
    if phrase.as_str().starts_with("between") {
        return Some(from_to(phrase)?.collect());
    }
    let mut days = BTreeSet::new();
    for part in phrase.clone().into_inner() {
        match part.as_rule() {
            Rule::workweek => days.extend(1..=5),
            Rule::weekend => days.extend(6..=7),
            Rule::day_range => days.extend(from_to(&part)?),
            _ => days.extend([number(&part)?]),
        }
    }
    Some(days)
}

fn calendar_date(date: &Pair<Rule>) -> Option<NaiveDate> {
    let names = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let named = parts(date, Rule::month).next().and_then(|month| {
        names
            .iter()
            .position(|name| month.as_str().starts_with(name))
    });
    let month = named
        .map(|index| index as u32 + 1)
        .or_else(|| figure(date, Rule::month_digit))?;
    NaiveDate::from_ymd_opt(
        figure(date, Rule::year).filter(|year| (1900..9000).contains(year))?,
        month,
        figure(date, Rule::day)?,
    )
}

fn number(phrase: &Pair<Rule>) -> Option<f64> {
    let (mut total, mut group) = (0.0, 0.0);
    for word in parts(phrase, Rule::number)
        .next()?
        .as_str()
        .split([' ', '-'])
        .filter(|word| !["", "and"].contains(word))
    {
        match list("numbers")
            .value(word)
            .unwrap_or(&word.replace(',', ""))
            .parse::<f64>()
            .ok()?
        {
            100.0 if word == "hundred" => group = f64::max(group, 1.0) * 100.0,
            scale if ["thousand", "million", "billion"].contains(&word) => {
                (total, group) = (total + f64::max(group, 1.0) * scale, 0.0)
            }
            value => group += value,
        }
    }
    Some(total + group).filter(|value| *value < 1e13)
}

fn amount(phrase: &Pair<Rule>) -> Option<Condition> {
    let sign = parts(phrase, Rule::currency)
        .next()?
        .as_str()
        .trim()
        .to_owned();
    let unit = list("currencies").value(&sign).unwrap_or(&sign);
    let fact = Fact::amount(unit);
    let hundredths = (number(phrase)? * 100.0).round() as i64;
    let (comparison, bound) = match () {
        () if has(phrase, &[Rule::at_most, Rule::or_less]) => (Comparison::AtMost, hundredths),
        () if has(phrase, &[Rule::at_least, Rule::or_more]) => (Comparison::AtLeast, hundredths),
        () if has(phrase, &[Rule::below]) => (Comparison::AtMost, hundredths - 1),
        () => (Comparison::AtLeast, hundredths + 1),
    };
    Some(Condition::Quantity(fact, comparison, bound))
}

fn period(phrase: &Pair<Rule>) -> Option<Period> {
    // A month is a twelfth of a year, so that twelve months and one year are equal.
    let sizes = [
        ("min", 1),
        ("hour", 60),
        ("day", MINUTES_A_DAY),
        ("week", 7 * MINUTES_A_DAY),
        ("month", 365 * MINUTES_A_DAY / 12),
        ("year", 365 * MINUTES_A_DAY),
    ];
    let unit = parts(phrase, Rule::unit).next()?;
    let size = sizes
        .iter()
        .find(|(name, _)| unit.as_str().starts_with(name))?
        .1;
    let kind = match () {
        () if has(phrase, &[Rule::within]) => PeriodKind::Within,
        () if has(phrase, &[Rule::elapsed, Rule::elapsed_since, Rule::above]) => PeriodKind::After,
        () if has(phrase, &[Rule::at_most, Rule::or_less, Rule::below]) => PeriodKind::AtMost,
        () if has(phrase, &[Rule::at_least, Rule::or_more]) => PeriodKind::AtLeast,
        () => PeriodKind::Exactly,
    };
    let exact = !parts(phrase, Rule::working)
        .any(|word| ["business ", "working ", "clear "].contains(&word.as_str()));
    Some(Period {
        kind,
        minutes: (number(phrase).filter(|count| *count < 1e6)? * size as f64) as i64,
        exact,
    })
}

impl Period {
    /// The period as a test on the days that have passed since `start`, such as "of the sale".
    pub fn condition(&self, start: &str, wording: &str) -> Condition {
        // "A week or so" and "a week and a half" are no week, and name no start.
        let goes_on = start.starts_with("or ") || start.starts_with("and ");
        if !self.exact
            || goes_on
            || self.minutes * 100 % MINUTES_A_DAY != 0 && self.minutes < 28 * MINUTES_A_DAY
        {
            return Condition::named(wording);
        }
        let fact = Fact::named(
            FactKind::Duration,
            &format!(
                "days since {}",
                start
                    .split_once(' ')
                    .map_or("the period began", |(_, event)| event)
            ),
        );
        let hundredths = self.minutes * 100 / MINUTES_A_DAY;
        match self.kind {
            PeriodKind::Exactly | PeriodKind::Within | PeriodKind::AtMost => {
                Condition::Quantity(fact, Comparison::AtMost, hundredths)
            }
            PeriodKind::After => Condition::Quantity(fact, Comparison::AtLeast, hundredths + 1),
            PeriodKind::AtLeast => Condition::named(wording),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(text: &str) -> Option<Typed> {
        let words: Vec<&str> = text.split(' ').collect();
        read(&words)
            .filter(|(_, length)| *length == words.len())
            .map(|(typed, _)| typed)
    }

    #[test]
    fn conditions_are_typed() {
        let cases = [
            ("between 8 a.m. and 6 p.m.", "between 08:00 and 18:00"),
            ("from 0600 to 1830 hours", "between 06:00 and 18:30"),
            (
                "between 22:00 and 06:00",
                "between 00:00 and 06:00 or between 22:00 and 24:00",
            ),
            ("outside 9am - 5pm", "not between 09:00 and 17:00"),
            ("after noon", "between 12:00 and 24:00"),
            ("from friday to monday", "on Mon/Fri/Sat/Sun"),
            (
                "on tuesdays , thursdays or at weekends",
                "on Tue/Thu/Sat/Sun",
            ),
            ("before 1st march 2027", "on or before 2027-02-28"),
            ("on or after june 9 , 2026", "on or after 2026-06-09"),
            ("of up to $ 5,000", "the amount in dollars ≤ 5000"),
            (
                "over two hundred and fifty euros",
                "the amount in euros ≥ 250.01",
            ),
            ("of £ 1.5 million or more", "the amount in pounds ≥ 1500000"),
        ];
        for (text, expected) in cases {
            let Some(Typed::Condition(condition)) = whole(text) else {
                panic!("{text} was not read")
            };
            assert_eq!(condition.to_string(), expected);
        }
    }

    #[test]
    fn periods_compare_across_units() {
        let minutes = |text| {
            if let Some(Typed::Period(period)) = whole(text) {
                (period.kind, period.minutes)
            } else {
                panic!("{text} was not read")
            }
        };
        assert_eq!(
            minutes("for at least twelve months"),
            minutes("for a period of no less than one year")
        );
        assert_eq!(
            minutes("no later than forty-eight hours"),
            (PeriodKind::Within, 2880)
        );
    }

    #[test]
    fn what_is_ambiguous_is_not_typed() {
        for text in [
            "before 01/02/2026",
            "between 9 and 5",
            "after 25:00",
            "on 30 february 2026",
            "after 2019",
        ] {
            assert_eq!(whole(text), None, "{text}");
        }
    }

    #[test]
    fn a_period_that_goes_on_is_no_count_of_days() {
        let (week, _) = periods("for a week").remove(0);
        let wording = "for a week or so";
        assert_eq!(week.condition("or so", wording), Condition::named(wording));
        assert!(matches!(
            week.condition("of the sale", wording),
            Condition::Quantity(..)
        ));
    }
}
