//! The figures in a statement: deadlines, periods, frequencies, lengths and amounts.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::{self, list};

/// What a figure measures. The first six are times, in minutes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Measure {
    Deadline,
    Retention,
    TimeOut,
    Notice,
    /// The time between two occasions.
    Frequency,
    Period,
    /// A number of this unit or currency.
    Count(String),
}

impl Measure {
    /// Whether figures of the two can be for one thing. A time's kind is told from a few words, so most times can.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Count(_), _) | (_, Self::Count(_)) => self == other,
            (Self::Frequency, rest) | (rest, Self::Frequency) => {
                matches!(rest, Self::Frequency | Self::TimeOut | Self::Period)
            }
            _ => true,
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Deadline => "deadline",
            Self::Retention => "retention period",
            Self::TimeOut => "time-out",
            Self::Notice => "notice period",
            Self::Frequency => "frequency",
            Self::Period => "period",
            Self::Count(unit) if ["character", "digit", "bit"].contains(&unit.as_str()) => "length",
            Self::Count(_) => "figure",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost,
    AtLeast,
    /// The statement is about what lies above it.
    Threshold,
    Exactly,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub measure: Measure,
    pub bound: Bound,
    pub value: f64,
    /// Its bytes in the text, with the words of its bound.
    pub place: Range<usize>,
    pub words: String,
}

impl Figure {
    /// Thirty days are a month, and 90 a quarter.
    pub fn equals(&self, other: &Self) -> bool {
        let slack = match self.measure {
            Measure::Count(_) => 0.0,
            _ => 0.015 * self.value.min(other.value),
        };
        self.value == other.value || (self.value - other.value).abs() <= slack
    }

    /// Whether no value meets both.
    pub fn excludes(&self, other: &Self) -> bool {
        match (self.bound, other.bound) {
            (Bound::AtLeast, Bound::AtMost) => self.value > other.value,
            (Bound::AtMost, Bound::AtLeast) => self.value < other.value,
            _ => false,
        }
    }
}

struct Tokens<'a> {
    text: &'a str,
    forms: Vec<String>,
    places: Vec<Range<usize>>,
}

/// A figure before its bound is known: its tokens, its value, and its measure unless it is some time.
type Bare = (Range<usize>, f64, Option<Measure>);

impl<'a> Tokens<'a> {
    fn of(text: &'a str) -> Self {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[0-9]+(?:[,.][0-9]+)*|\p{L}+(?:'t)?|[$£€%;]")
                .expect("the pattern is valid")
        });
        let (forms, places) = TOKEN
            .find_iter(text)
            .map(|found| (found.as_str().to_lowercase(), found.range()))
            .unzip();
        Self {
            text,
            forms,
            places,
        }
    }

    fn at(&self, at: usize) -> &str {
        self.forms.get(at).map_or("", String::as_str)
    }

    fn before(&self, at: usize) -> &str {
        at.checked_sub(1).map_or("", |at| self.at(at))
    }

    fn has(&self, name: &str) -> bool {
        list(name).occurs_in(&self.forms)
    }

    /// The number that starts here, and where it ends. "Thirty (30)" is one number.
    fn number(&self, start: usize) -> Option<(f64, usize)> {
        let digits = |at: usize| {
            let form = self.at(at);
            let is_figure = form.starts_with(|first: char| first.is_ascii_digit());
            form.replace(',', "")
                .parse::<f64>()
                .ok()
                .filter(|_| is_figure)
        };
        let worded = |at: usize| list("numbers").value(self.at(at))?.parse::<f64>().ok();
        let (mut value, mut end) = (digits(start).or_else(|| worded(start))?, start + 1);
        while let Some(next) = worded(end).filter(|_| !["a", "an"].contains(&self.at(end))) {
            match next >= 100.0 {
                true => value *= next,
                false if value >= 20.0 && digits(start).is_none() => value += next,
                false => break,
            }
            end += 1;
        }
        Some((value, end + usize::from(digits(end) == Some(value))))
    }

    fn minutes(&self, at: usize) -> Option<f64> {
        let singular = self.at(at).trim_end_matches('s');
        list("time-units").value(singular)?.parse().ok()
    }

    /// "Annually", "every week", "twice a year", "indefinitely".
    fn worded(&self, at: usize) -> Option<Bare> {
        let frequency = |end: usize, minutes: f64| (at..end, minutes, Some(Measure::Frequency));
        let is_per = |at: usize| ["a", "an", "per", "each", "every"].contains(&self.at(at));
        let times = match self.at(at) {
            "once" => Some((1.0, at + 1)),
            "twice" => Some((2.0, at + 1)),
            _ => self
                .number(at)
                .filter(|&(count, end)| self.at(end) == "times" && count > 0.0)
                .map(|(count, end)| (count, end + 1)),
        };
        if let Some((count, end)) = times.filter(|&(_, end)| is_per(end))
            && let Some(minutes) = self.minutes(end + 1)
        {
            return Some(frequency(end + 2, minutes / count));
        }
        if ["every", "each"].contains(&self.at(at))
            && let Some(minutes) = self.minutes(at + 1)
        {
            return Some(frequency(at + 2, minutes));
        }
        if let Some(minutes) = list("intervals").value(self.at(at)) {
            let share = if self.before(at) == "semi" { 0.5 } else { 1.0 };
            return Some(frequency(at + 1, minutes.parse::<f64>().ok()? * share));
        }
        if self.at(at) == "immediately" {
            return Some((at..at + 1, 0.0, Some(Measure::Deadline)));
        }
        let length = list("endless-words").prefix_of(&self.forms[at..])?;
        Some((at..at + length, f64::INFINITY, None))
    }

    /// A number with its unit.
    fn counted(&self, at: usize) -> Option<Bare> {
        let (value, end) = self.number(at)?;
        let count = |unit: &str| Some(Measure::Count(unit.into()));
        let sign = list("currencies").value(self.before(at));
        let is_article = ["a", "an"].contains(&self.at(at)) && end == at + 1;
        if let Some(currency) = sign.filter(|unit| *unit != "percent" && !is_article) {
            return Some((at - 1..end, value, count(currency)));
        }
        let is_bounded = self.bound_before(at).is_some();
        let unit = (end..end + 4).find(|&unit| !list("figure-fillers").has(self.at(unit)))?;
        let (tokens, noun) = (at..unit + 1, lexicon::singular(self.at(unit)));
        if let Some(minutes) = self.minutes(unit) {
            let is_period = is_bounded || ["for", "after"].contains(&self.before(at));
            let is_time = !is_article || is_period && noun != "second";
            return is_time.then(|| match self.before(at) {
                "every" | "each" => (at - 1..unit + 1, value * minutes, Some(Measure::Frequency)),
                _ => (tokens, value * minutes, None),
            });
        }
        let listed = list("counted-units").value(&noun);
        let listed = listed.or_else(|| list("currencies").value(&noun));
        let is_plural = noun != self.at(unit) && lexicon::is_noun(&noun);
        let unit = listed.or((is_bounded && is_plural).then_some(noun.as_str()))?;
        (!is_article).then(|| (tokens, value, count(unit)))
    }

    /// The bound whose words end here, and where they start.
    fn bound_before(&self, end: usize) -> Option<(Bound, usize)> {
        let lists = [
            (Bound::AtMost, list("figure-ceilings")),
            (Bound::AtLeast, list("figure-floors")),
            (Bound::Threshold, list("figure-thresholds")),
        ];
        (end.saturating_sub(3)..end).find_map(|start| {
            let words = self.forms[start..end].join(" ");
            let found = lists.iter().find(|(_, list)| list.has(&words));
            found.map(|(bound, _)| (*bound, start))
        })
    }

    fn kind_of_time(&self, tokens: &Range<usize>, opener: &[String]) -> Measure {
        let after = &self.forms[tokens.end..self.forms.len().min(tokens.end + 3)];
        let is_deadline = opener
            .iter()
            .any(|word| word == "within" || word == "later");
        match () {
            () if list("notice-words").occurs_in(after) => Measure::Notice,
            () if self.has("disposal-words") => Measure::Retention,
            () if is_deadline => Measure::Deadline,
            () if self.has("retention-words") => Measure::Retention,
            () if self.has("time-out-words") => Measure::TimeOut,
            () => Measure::Period,
        }
    }

    fn figure(&self, (tokens, value, measure): Bare) -> Figure {
        let (bound, start) = self
            .bound_before(tokens.start)
            .unwrap_or((Bound::Exactly, tokens.start));
        let measure =
            measure.unwrap_or_else(|| self.kind_of_time(&tokens, &self.forms[start..tokens.start]));
        let clause = self.forms[..start].rsplit(|form| form == ";").next();
        let is_negated = list("denying-words").occurs_in(clause.unwrap_or_default());
        let tail = [self.at(tokens.end), self.at(tokens.end + 1)];
        let bound = match (bound, &measure, tail) {
            // "At least annually" sets the longest interval.
            (Bound::AtLeast, Measure::Frequency, _) => Bound::AtMost,
            (_, Measure::Frequency, _) => Bound::Exactly,
            (Bound::Threshold, ..) if is_negated => Bound::AtMost,
            (Bound::AtMost, Measure::Count(_), _) if is_negated && self.at(start) != "not" => {
                Bound::AtLeast
            }
            (Bound::Exactly, _, ["or", "more" | "longer"]) => Bound::AtLeast,
            (Bound::Exactly, _, ["or", "less" | "fewer"]) => Bound::AtMost,
            _ => bound,
        };
        let place = self.places[start].start..self.places[tokens.end - 1].end;
        Figure {
            words: self.text[place.clone()].into(),
            measure,
            bound,
            value,
            place,
        }
    }
}

pub fn figures(text: &str) -> Vec<Figure> {
    let (tokens, mut found, mut at) = (Tokens::of(text), Vec::new(), 0);
    while at < tokens.forms.len() {
        match tokens.worded(at).or_else(|| tokens.counted(at)) {
            Some(bare) => {
                at = bare.0.end;
                found.push(tokens.figure(bare));
            }
            None => at += 1,
        }
    }
    found
}

/// Two figures of one measure, each with a value that the other statement does not give.
pub fn differing<'a>(one: &'a [Figure], other: &'a [Figure]) -> Vec<[&'a Figure; 2]> {
    let unmatched = |own: &'a [Figure], rest: &[Figure]| {
        let is_shared = |figure: &Figure| {
            rest.iter()
                .any(|each| each.measure.is_like(&figure.measure) && each.equals(figure))
        };
        Vec::from_iter(own.iter().filter(|figure| !is_shared(figure)))
    };
    let (mut pairs, mut free) = (Vec::new(), unmatched(other, one));
    for figure in unmatched(one, other) {
        let same = free.iter().position(|each| each.measure == figure.measure);
        let like = || {
            free.iter()
                .position(|each| each.measure.is_like(&figure.measure))
        };
        if let Some(at) = same.or_else(like) {
            pairs.push([figure, free.remove(at)]);
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: f64 = 1440.0;

    #[test]
    fn a_figure_has_its_measure_bound_and_value() {
        use {Bound::*, Measure::*};
        let count = |unit: &str| Count(unit.into());
        let cases = [
            ("Report leaks within 24 hours.", Deadline, AtMost, DAY),
            (
                "Reply no later than thirty (30) business days after.",
                Deadline,
                AtMost,
                30.0 * DAY,
            ),
            (
                "Logs are kept for seven years.",
                Retention,
                Exactly,
                7.0 * 365.0 * DAY,
            ),
            (
                "Do not keep logs longer than a week.",
                Retention,
                AtMost,
                7.0 * DAY,
            ),
            (
                "Screens lock after 15 minutes of inactivity.",
                TimeOut,
                Exactly,
                15.0,
            ),
            (
                "Give at least forty-five days' notice.",
                Notice,
                AtLeast,
                45.0 * DAY,
            ),
            (
                "Test the pumps at least twice a year.",
                Frequency,
                AtMost,
                182.5 * DAY,
            ),
            ("Change keys every 90 days.", Frequency, Exactly, 90.0 * DAY),
            (
                "Use a minimum of 12 characters.",
                count("character"),
                AtLeast,
                12.0,
            ),
            (
                "It locks after five failed login attempts.",
                count("attempt"),
                Exactly,
                5.0,
            ),
            (
                "Orders over $1,500 need a quote.",
                count("dollars"),
                Threshold,
                1500.0,
            ),
            (
                "Tapes are kept indefinitely.",
                Retention,
                Exactly,
                f64::INFINITY,
            ),
        ];
        for (text, measure, bound, value) in cases {
            let found = figures(text).into_iter();
            let found = Vec::from_iter(found.map(|each| (each.measure, each.bound, each.value)));
            assert_eq!(found, [(measure, bound, value)], "{text}");
        }
    }

    #[test]
    fn citations_dates_and_articles_are_no_figures() {
        for text in [
            "See section 4.2 of 12 March 2020.",
            "Ask a second pilot on a day off.",
            "The USD(A&S) signs.",
            "$",
        ] {
            assert_eq!(figures(text), [], "{text}");
        }
    }

    #[test]
    fn one_time_in_two_units_does_not_differ() {
        let differ = |one, other| differing(&figures(one), &figures(other)).len();
        assert_eq!(differ("within 24 hours", "within one day"), 0);
        assert_eq!(differ("every 90 days", "quarterly"), 0);
        assert_eq!(differ("within 24 hours", "at least 8 characters"), 0);
        assert_eq!(
            differ("annually, within 2 days", "yearly, within 3 days"),
            1
        );
    }
}
