//! From a parsed line to a rule.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use super::{Fault, Pair, Rule};
use crate::policy::{
    self, Comparison, Condition, Effect, Fact, FactKind, Limit, LimitKind, Origin, Quote, Scope,
    Written,
};

pub(super) const UNITS: [(&str, i64); 6] = [
    ("year", 525_600),
    ("month", 43_800),
    ("week", 10_080),
    ("day", 1440),
    ("hour", 60),
    ("minute", 1),
];
pub(super) const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

pub(super) fn parts<'a>(pair: &Pair<'a>, wanted: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    pair.clone()
        .into_inner()
        .filter(move |part| part.as_rule() == wanted)
}

/// A part that the grammar requires.
pub(super) fn part<'a>(pair: &Pair<'a>, wanted: Rule) -> Pair<'a> {
    parts(pair, wanted).next().expect("the grammar requires it")
}

pub(super) fn has(pair: &Pair, wanted: Rule) -> bool {
    parts(pair, wanted).next().is_some()
}

fn says(pair: &Pair, word: &str) -> bool {
    pair.as_str().to_lowercase().contains(word)
}

/// The words of a text, term or word, without quotation marks.
pub(super) fn words(pair: &Pair) -> String {
    let written = pair.as_str();
    if let Some(inner) = written.strip_prefix('"') {
        let mut letters = inner[..inner.len() - 1].chars();
        return std::iter::from_fn(|| {
            letters.next().and_then(|letter| {
                if letter == '\\' {
                    letters.next()
                } else {
                    Some(letter)
                }
            })
        })
        .collect();
    }
    written.strip_prefix('“').map_or_else(
        || {
            let plain = written
                .to_lowercase()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
            [
                "the ", "a ", "an ", "all the ", "all ", "any ", "every ", "each ",
            ]
            .iter()
            .find_map(|article| plain.strip_prefix(article))
            .unwrap_or(&plain)
            .into()
        },
        |inner| inner.trim_end_matches('”').into(),
    )
}

pub(super) fn name(pair: &Pair) -> Result<String, Fault> {
    Some(words(pair))
        .filter(|words| words.contains(char::is_alphanumeric))
        .ok_or_else(|| Fault::at(pair, "a name needs a letter or a figure"))
}

pub(super) fn date(pair: &Pair) -> Result<NaiveDate, Fault> {
    let date = part(pair, Rule::date);
    date.as_str()
        .parse()
        .map_err(|_| Fault::at(&date, "there is no such day; write year-month-day"))
}

pub(super) fn quote(pair: &Pair) -> Quote {
    let texts = |wanted: Rule| parts(pair, wanted).map(|inner| words(&part(&inner, Rule::text)));
    Quote {
        words: words(&part(pair, Rule::text)),
        context: texts(Rule::context).collect(),
        document: texts(Rule::document).next(),
    }
}

fn scope(pair: &Pair) -> Result<Scope, Fault> {
    let named = pair
        .clone()
        .into_inner()
        .find(|inner| [Rule::term, Rule::text, Rule::word].contains(&inner.as_rule()));
    let term = named.as_ref().map(name).transpose()?;
    let except = parts(pair, Rule::except)
        .flat_map(|except| parts(&except, Rule::term))
        .map(|term| name(&term));
    Ok(Scope {
        words: term.clone(),
        term,
        span: None,
        except: except.collect::<Result<_, _>>()?,
    })
}

/// A `rule` or a `separation`.
pub(super) fn written(pair: &Pair) -> Result<Written, Fault> {
    let effect = match parts(pair, Rule::modal).next() {
        Some(modal) if !has(&modal, Rule::NOT) => {
            if has(&modal, Rule::MAY) {
                Effect::Permit
            } else {
                Effect::Oblige
            }
        }
        _ => Effect::Deny,
    };
    let is_slip = |verb: &Pair| {
        let word = verb.as_str().to_lowercase();
        strsim::damerau_levenshtein(&word, "not") == 1 && !crate::lexicon::is_verb(&word)
    };
    if let Some(verb) = parts(&part(pair, Rule::action), Rule::word).find(is_slip) {
        return Err(Fault::at(
            &verb,
            format!("`{}` is no action; write `not`", verb.as_str()),
        ));
    }
    let [subject, action, resource] =
        [Rule::subject, Rule::action, Rule::resource].map(|slot| scope(&part(pair, slot)));
    let mut written = Written {
        rule: policy::Rule::new(effect, "", [subject?, action?, resource?]),
        separated_from: parts(pair, Rule::action)
            .nth(1)
            .map(|other| scope(&other))
            .transpose()?
            .and_then(|other| other.term),
        widened: has(&part(pair, Rule::resource), Rule::widened),
        overrides: parts(pair, Rule::overrides)
            .map(|cited| quote(&part(&cited, Rule::quote)))
            .collect(),
        yields_to: parts(pair, Rule::yields)
            .map(|cited| quote(&part(&cited, Rule::quote)))
            .collect(),
    };
    let rule = &mut written.rule;
    if pair.as_rule() == Rule::separation {
        let named = written.separated_from.is_some() && rule.action.term.is_some();
        return if named {
            Ok(written)
        } else {
            Err(Fault::at(pair, "a separation names two actions"))
        };
    } else if written.widened && effect != Effect::Deny {
        return Err(Fault::at(
            &part(pair, Rule::resource),
            "only a prohibition covers what its document names; name the resource",
        ));
    }
    rule.action
        .term
        .take_if(|action| effect == Effect::Deny && action == "access");
    let conditions =
        |wanted: Rule| parts(pair, wanted).map(|clause| condition(&part(&clause, Rule::condition)));
    let all = conditions(Rule::when)
        .chain(conditions(Rule::unless).map(|exception| exception.map(Condition::negated)));
    rule.condition = Condition::all(all.collect::<Result<Vec<_>, _>>()?);
    rule.held_because = parts(pair, Rule::held)
        .map(|held| words(&part(&held, Rule::text)))
        .collect();
    rule.limit = parts(pair, Rule::limit).next().as_ref().map(limit);
    rule.origin = match parts(pair, Rule::origin).next() {
        Some(origin) => {
            let known = [
                ("gate", Origin::Gate),
                ("exclusive", Origin::Exclusive),
                ("confined", Origin::Confined),
                ("required", Origin::Required),
                ("suggested", Origin::Suggested),
                ("described", Origin::Described),
            ];
            let found = known.into_iter().find(|(name, _)| says(&origin, name));
            found
                .ok_or_else(|| {
                    Fault::at(
                        &origin,
                        "write `as a gate`, `as exclusive`, `as confined`, `as required` or `as suggested`",
                    )
                })?
                .1
        }
        None if effect == Effect::Deny && has(pair, Rule::unless) => Origin::Gate,
        None => Origin::Stated,
    };
    match parts(pair, Rule::held)
        .next()
        .filter(|_| effect != Effect::Permit)
    {
        Some(held) => Err(Fault::at(
            &held,
            "only a permit can be held; to drop a rule, leave it out",
        )),
        None => Ok(written),
    }
}

pub(super) fn hundredths(pair: &Pair) -> i64 {
    (part(pair, Rule::number)
        .as_str()
        .parse::<f64>()
        .unwrap_or_default()
        * 100.0)
        .round() as i64
}

fn limit(pair: &Pair) -> Limit {
    let (kind, unit) = (part(pair, Rule::limit_kind), part(pair, Rule::unit));
    let size = UNITS
        .iter()
        .find(|(name, _)| says(&unit, name))
        .map_or(1, |(_, size)| *size);
    Limit {
        kind: if says(&kind, "least") {
            LimitKind::KeepAtLeast
        } else if says(&kind, "most") {
            LimitKind::KeepAtMost
        } else {
            LimitKind::Deadline
        },
        minutes: hundredths(pair).saturating_mul(size) / 100,
        words: parts(pair, Rule::text)
            .next()
            .map_or_else(|| pair.as_str().trim().into(), |text| words(&text)),
    }
}

fn minute_of_day(time: &Pair) -> Result<u16, Fault> {
    let (hour, minute) = time.as_str().split_once(':').unwrap_or_default();
    let minutes = hour
        .parse::<u16>()
        .ok()
        .zip(minute.parse::<u16>().ok().filter(|minute| *minute < 60));
    let minutes = minutes
        .map(|(hour, minute)| hour * 60 + minute)
        .filter(|minutes| *minutes <= 1440);
    minutes
        .map(|minutes| minutes % 1440)
        .ok_or_else(|| Fault::at(time, "there is no such time; write 00:00 to 24:00"))
}

pub(super) fn condition(pair: &Pair) -> Result<Condition, Fault> {
    let tests = pair
        .clone()
        .into_inner()
        .filter(|inner| ![Rule::AND, Rule::OR, Rule::NOT].contains(&inner.as_rule()));
    let inner = || {
        tests
            .clone()
            .map(|test| condition(&test))
            .collect::<Result<Vec<_>, _>>()
    };
    let compared = |fact: Fact| {
        let comparison = if says(&part(pair, Rule::bound), "most") {
            Comparison::AtMost
        } else {
            Comparison::AtLeast
        };
        Condition::Quantity(fact, comparison, hundredths(pair))
    };
    Ok(match pair.as_rule() {
        Rule::condition => Condition::any(inner()?),
        Rule::conjunction => Condition::all(inner()?),
        Rule::negation => Condition::all(inner()?).negated(),
        Rule::hours => {
            let times = parts(pair, Rule::time)
                .map(|time| minute_of_day(&time))
                .collect::<Result<Vec<_>, _>>()?;
            Condition::between(times[0], times[1])
        }
        Rule::dates if says(&part(pair, Rule::side), "before") => {
            Condition::Date(Comparison::AtMost, date(pair)?)
        }
        Rule::dates => Condition::Date(Comparison::AtLeast, date(pair)?),
        Rule::weekdays => Condition::Weekdays(
            parts(pair, Rule::weekday)
                .flat_map(|day| weekdays(&day))
                .collect(),
        ),
        Rule::own => Condition::Fact(Fact::ownership()),
        Rule::amount => compared(Fact::amount(&words(&part(pair, Rule::word)))),
        Rule::duration => compared(Fact::named(
            FactKind::Duration,
            &name(&part(pair, Rule::text))?,
        )),
        Rule::purpose => Condition::Purpose(name(&part(pair, Rule::term))?),
        Rule::recipient => Condition::Recipient(name(&part(pair, Rule::term))?),
        _ => Condition::named(&words(pair)),
    })
}

fn weekdays(day: &Pair) -> BTreeSet<u8> {
    let covers = |number: &u8| {
        day.as_str()[..3].eq_ignore_ascii_case(DAYS[usize::from(*number) - 1])
            || says(day, if *number <= 5 { "weekday" } else { "weekend" })
    };
    (1..=7).filter(covers).collect()
}
