//! For each attribute that a deployed policy reads, one value from each class that it or the documents can tell apart.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chrono::{Datelike, NaiveDate, TimeDelta, Timelike};

use crate::circuit::{Bit, Circuit};
use crate::exact::{Input, Name, OTHER, Space, unlisted};
use crate::export::logic::{Field, both_uses};
use crate::export::profile::Names;
use crate::policy::{Decider, Fact, Kind, TermUse};
use crate::xacml::{Data, DataType, Moment, Possible, Reading, Value};

/// A second unknown value, so that a bag can have two.
const ANOTHER: &str = "something else again";

/// The strings that a request can send for terms of one kind.
#[derive(Default)]
pub struct Terms {
    pub values: Vec<Value>,
    /// For each, whether it is a wording of a term that a request should have sent under its declared value.
    pub is_misspelt: Vec<bool>,
}

/// The literals, and for `equal-ignore-case` each in another case.
pub fn strings(reading: &Reading) -> impl Iterator<Item = String> {
    let recased = reading.literals.keys().filter(|_| reading.ignores_case);
    let recased = recased.flat_map(|text| [text.to_uppercase(), text.to_lowercase()]);
    reading.literals.keys().cloned().chain(recased)
}

/// An id with this prefix that is none of these, and starts with none that is longer.
fn fresh_id(prefix: &str, taken: &[String]) -> String {
    let initials = ('e'..=char::MAX).filter(|letter| letter.is_alphabetic());
    let mut starts = initials.map(|initial| format!("{prefix}{initial}"));
    let start = starts.find(|start| !taken.iter().any(|id| id.starts_with(start)));
    start.unwrap_or_default() + "xample"
}

/// The declared values of a kind, then those that only the deployed policy names, then unknown ones.
pub fn terms(
    decider: &Decider,
    names: &Names,
    kind: Kind,
    readings: &[&Reading],
    prefixes: &BTreeSet<&str>,
) -> (Vec<Name>, Terms) {
    let hierarchy = &decider.vocabulary[kind];
    let (mut all, mut terms, mut seen) = (Vec::new(), Terms::default(), HashSet::new());
    let mut add = |value: String, words: String, uses: Vec<TermUse>, is_declared: bool| {
        if seen.insert(value.clone()) {
            let is_unknown = matches!(uses[..], [TermUse::Unknown(_)]);
            terms.values.push(Value::string(&value));
            terms.is_misspelt.push(!is_declared && !is_unknown);
            let is_plain = !matches!(uses[..], [TermUse::KindOf(_)]);
            all.push(Name {
                words,
                uses: vec![uses],
                is_plain,
            });
        }
    };
    let selectors = &decider.systems.selectors;
    for term in hierarchy
        .terms()
        .filter(|term| !selectors.contains_key(*term))
    {
        let used = TermUse::Exactly(term.clone());
        add(names.value(kind, &used), term.clone(), vec![used], true);
    }
    for term in hierarchy
        .terms()
        .filter(|_| matches!(kind, Kind::Role | Kind::Purpose))
    {
        let used = TermUse::KindOf(term.clone());
        add(names.value(kind, &used), unlisted(term), vec![used], true);
    }
    // Interpreting a wording can search every term, and most of the literals are declared values.
    let uses = both_uses(hierarchy.terms()).filter(|used| match used {
        TermUse::Exactly(term) => !selectors.contains_key(term),
        _ => matches!(kind, Kind::Role | Kind::Purpose),
    });
    let declared: HashSet<String> = uses.map(|used| names.value(kind, &used)).collect();
    let literals = readings.iter().flat_map(|reading| strings(reading));
    for text in literals.filter(|text| !declared.contains(text)) {
        add(
            text.clone(),
            text.clone(),
            hierarchy.interpret(&text, None),
            false,
        );
    }
    if kind == Kind::Resource && !prefixes.is_empty() {
        let declared = hierarchy.terms();
        let declared = declared.map(|term| names.value(kind, &TermUse::Exactly(term.clone())));
        let mut taken = Vec::from_iter(declared.chain(prefixes.iter().map(|own| own.to_string())));
        taken.extend(readings.iter().flat_map(|reading| strings(reading)));
        for prefix in prefixes.iter().chain([&""]) {
            let id = fresh_id(prefix, &taken);
            add(id.clone(), id.clone(), vec![TermUse::Unknown(id)], false);
        }
    }
    let unknown = if kind == Kind::Role {
        &[OTHER, ANOTHER][..]
    } else {
        &[OTHER]
    };
    for words in unknown {
        add(
            (*words).into(),
            (*words).into(),
            vec![TermUse::Unknown((*words).into())],
            false,
        );
    }
    (all, terms)
}

/// One of the values, as a choice picks it, if `given` holds.
pub fn one_of(
    circuit: &mut Circuit,
    given: Bit,
    choice: crate::circuit::Variable,
    values: &[Value],
) -> Possible {
    let member = |(place, value): (usize, &Value)| {
        let picked = circuit.picks(choice, place..place + 1, values.len());
        (circuit.all([given, picked]), value.clone())
    };
    Possible::bag(values.iter().enumerate().map(member).collect(), true)
}

/// The stretches that thresholds cut an input's values into: when each holds, and a value in it. Each literal is
/// a stretch of its own.
fn stretches(
    circuit: &mut Circuit,
    input: Input,
    literals: impl IntoIterator<Item = i64>,
    usual: i64,
) -> Vec<(Bit, i64)> {
    let thresholds: BTreeSet<i64> = literals
        .into_iter()
        .flat_map(|literal| [literal, literal.saturating_add(1)])
        .collect();
    let mut found = Vec::new();
    let mut reached = circuit.is_set(input.given);
    let (given, mut value) = (
        reached,
        thresholds
            .first()
            .map_or(usual, |first| first.saturating_sub(1)),
    );
    for threshold in thresholds {
        let beyond = circuit.at_least(input.value, threshold);
        found.push((circuit.all([reached, !beyond]), value));
        (reached, value) = (circuit.all([given, beyond]), threshold);
    }
    found.push((reached, value));
    found.retain(|(when, _)| *when != Bit::FALSE);
    found
}

/// A number in hundredths, sent as a double, or as an integer where the policy reads one.
fn amount(
    space: &mut Space,
    fact: &Fact,
    reading: &Reading,
    reads_integers: bool,
) -> Vec<(Bit, Value)> {
    let hundredths = reading
        .literals
        .values()
        .filter_map(|literal| match literal.data {
            Data::Double(number) if number.is_finite() => Some((number * 100.0).round() as i64),
            Data::Integer(number) => Some(number.saturating_mul(100)),
            _ => None,
        });
    let is_whole = if reads_integers {
        space.is_whole(fact)
    } else {
        Bit::FALSE
    };
    let input = space.fact(fact);
    let member = |(place, (when, hundredths)): (usize, (Bit, i64))| match reading.designator.kind {
        // The first stretch is named by its greatest value, and the others by their least.
        DataType::Integer if place == 0 => {
            ([when, is_whole], Value::integer(hundredths.div_euclid(100)))
        }
        DataType::Integer => (
            [when, is_whole],
            Value::integer(hundredths.saturating_add(99).div_euclid(100)),
        ),
        _ => ([when, !is_whole], Value::double(hundredths as f64 / 100.0)),
    };
    let members = stretches(&mut space.circuit, input, hundredths, 0)
        .into_iter()
        .enumerate()
        .map(member);
    members
        .map(|(when, value)| (space.circuit.all(when), value))
        .collect()
}

/// The time, date or both, in the zone that the profile's requests carry.
fn moments(space: &mut Space, names: &Names, reading: &Reading) -> Vec<(Bit, Value)> {
    let kind = reading.designator.kind;
    let offset = TimeDelta::minutes(names.zone_minutes().into());
    // A literal with no zone is in UTC to most functions, and in the other operand's zone to `time-in-range`.
    let local = reading
        .literals
        .values()
        .flat_map(|literal| match literal.data {
            Data::Moment(moment) => vec![
                moment.local,
                moment
                    .instant()
                    .checked_add_signed(offset)
                    .unwrap_or(moment.local),
            ],
            _ => Vec::new(),
        });
    let local: Vec<_> = local.collect();
    let seconds = local
        .iter()
        .filter(|_| kind != DataType::Date)
        .map(|at| at.num_seconds_from_midnight().into());
    let days = local
        .iter()
        .filter(|_| kind != DataType::Time)
        .map(|at| at.num_days_from_ce().into());
    let seconds = stretches(&mut space.circuit, space.second, seconds, 0);
    let days = stretches(&mut space.circuit, space.date, days, 1);
    let mut members = Vec::new();
    for (on_day, day) in days {
        let date = NaiveDate::from_num_days_from_ce_opt(day as i32).unwrap_or_default();
        for (at_second, second) in &seconds {
            let time = format!(
                "{:02}:{:02}:{:02}",
                second / 3600,
                second / 60 % 60,
                second % 60
            );
            let text = match kind {
                DataType::Time => time,
                DataType::Date => date.to_string(),
                _ => format!("{date}T{time}"),
            };
            let when = space.circuit.all([on_day, *at_second]);
            members.extend(Value::parse(kind, &(text + names.zone())).map(|value| (when, value)));
        }
    }
    members
}

/// What a declared attribute other than the action and the resource may hold.
pub fn declared(
    space: &mut Space,
    names: &Names,
    terms: &[Terms; 4],
    field: &Field,
    reading: &Reading,
    reads_integers: bool,
) -> Possible {
    let values = &terms[field.kind() as usize].values;
    let members = match field {
        Field::Role | Field::Action | Field::Resource => {
            let members = values
                .iter()
                .enumerate()
                .map(|(place, value)| (space.holds_role(place), value.clone()));
            return Possible::bag(members.collect(), false);
        }
        Field::Purpose | Field::Recipient => {
            let input = if *field == Field::Purpose {
                space.purpose
            } else {
                space.recipient
            };
            let given = space.circuit.is_set(input.given);
            return one_of(&mut space.circuit, given, input.value, values);
        }
        Field::Time | Field::Date => moments(space, names, reading),
        Field::Weekday => {
            let days = stretches(&mut space.circuit, space.weekday, 1..=7, 1);
            days.into_iter()
                .map(|(when, day)| (when, Value::integer(day)))
                .collect()
        }
        Field::Fact(fact) if fact.kind.is_number() => amount(space, fact, reading, reads_integers),
        Field::Fact(fact) => {
            let input = space.fact(fact);
            let truths = stretches(&mut space.circuit, input, [0], 0);
            truths
                .into_iter()
                .map(|(when, truth)| (when, Value::boolean(truth == 1)))
                .collect()
        }
    };
    Possible::bag(members, true)
}

/// The values just below and just above one that has an order.
fn neighbours(literal: &Value) -> Vec<Value> {
    let around = match (&literal.data, literal.kind) {
        (Data::Integer(number), _) => vec![
            Data::Integer(number.saturating_sub(1)),
            Data::Integer(number.saturating_add(1)),
        ],
        (Data::Double(number), _) => vec![
            Data::Double(number.next_down()),
            Data::Double(number.next_up()),
        ],
        (Data::Moment(moment), kind) => {
            let step = if kind == DataType::Date {
                TimeDelta::days(1)
            } else {
                TimeDelta::seconds(1)
            };
            let moved = [-step, step]
                .into_iter()
                .filter_map(|step| moment.local.checked_add_signed(step));
            moved
                .map(|local| Data::Moment(Moment { local, ..*moment }))
                .collect()
        }
        _ => Vec::new(),
    };
    let reread = |data| Value::parse(literal.kind, &Value::new(literal.kind, data).canonical());
    around.into_iter().filter_map(reread).collect()
}

/// Two values of a type that a policy is unlikely to name.
fn strangers(kind: DataType) -> [&'static str; 2] {
    match kind {
        DataType::String => [OTHER, ANOTHER],
        DataType::Boolean => ["true", "false"],
        DataType::Integer | DataType::Double => ["271828", "-271828"],
        DataType::Time => ["00:00:00Z", "23:59:59Z"],
        DataType::Date => ["1111-11-11Z", "8888-08-08Z"],
        DataType::DateTime => ["1111-11-11T11:11:11Z", "8888-08-08T08:08:08Z"],
        DataType::DayTimeDuration => ["P2718D", "P3141D"],
        DataType::YearMonthDuration => ["P2718M", "P3141M"],
        DataType::AnyUri => ["urn:example:other", "urn:example:another"],
        DataType::HexBinary | DataType::Base64Binary => ["27182818", "31415926"],
        DataType::Rfc822Name => ["other@example.invalid", "another@example.invalid"],
        DataType::X500Name => ["cn=something else", "cn=something else again"],
        DataType::IpAddress => ["192.0.2.71", "192.0.2.141"],
        DataType::DnsName => ["other.invalid", "another.invalid"],
    }
}

/// The values to try for an attribute that the documents know nothing of.
pub fn foreign(reading: &Reading) -> Vec<Value> {
    let kind = reading.designator.kind;
    let written = strings(reading).chain(strangers(kind).map(String::from));
    let values = written.filter_map(|text| Value::parse(kind, &text));
    let values = values.chain(reading.literals.values().flat_map(neighbours));
    let distinct: BTreeMap<String, Value> =
        values.map(|value| (value.canonical(), value)).collect();
    distinct.into_values().collect()
}
