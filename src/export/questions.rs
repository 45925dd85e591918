//! A question about a time, a date or a fact, as an XACML expression that no request can make Indeterminate.

use super::logic::{Field, MINUTES_A_DAY, Question};
use super::profile::{Clock, Names};
use crate::policy::Comparison;
use crate::xacml::{DataType, Designator, Expression, Function, Value};

const DAY: i32 = MINUTES_A_DAY as i32;

pub fn call(name: &str, arguments: impl IntoIterator<Item = Expression>) -> Expression {
    Expression::Apply(Function::named(name), arguments.into_iter().collect())
}

fn literal(kind: DataType, text: &str) -> Expression {
    Expression::Value(
        Value::parse(kind, text).unwrap_or_else(|| panic!("{text} is a valid {}", kind.name())),
    )
}

fn integer(number: i64) -> Expression {
    Expression::Value(Value::integer(number))
}

fn of_bag(function: &str, attribute: &Designator) -> Expression {
    call(
        &format!("{}-{function}", attribute.kind.name()),
        [Expression::Designator(attribute.clone())],
    )
}

pub fn size(attribute: &Designator) -> Expression {
    of_bag("bag-size", attribute)
}

fn has(count: i64, attribute: &Designator) -> Expression {
    call("integer-equal", [size(attribute), integer(count)])
}

/// `and` stops at a test of the size before this, so it never meets an empty bag.
fn only(attribute: &Designator) -> Expression {
    of_bag("one-and-only", attribute)
}

fn compare(attribute: &Designator, comparison: Comparison, bound: Expression) -> Expression {
    let order = match comparison {
        Comparison::AtMost => "less",
        Comparison::AtLeast => "greater",
    };
    call(
        &format!("{}-{order}-than-or-equal", attribute.kind.name()),
        [only(attribute), bound],
    )
}

fn time(minute: i32, seconds_and_zone: &str) -> Expression {
    let text = format!("{:02}:{:02}:{seconds_and_zone}", minute / 60, minute % 60);
    literal(DataType::Time, &text)
}

/// That the field has one value, for which the answer is yes.
pub fn ask(names: &Names, field: &Field, question: &Question) -> Expression {
    let attribute = &names.designator(field);
    let engine = names.profile.clock == Clock::Engine;
    let tests = match *question {
        Question::Hundredths(comparison, bound) => return amount(attribute, comparison, bound),
        Question::Equals(true) => vec![only(attribute)],
        Question::Equals(false) => vec![call("not", [only(attribute)])],
        Question::Between(from, to) if engine => {
            let start = i32::from(from) - names.zone_minutes();
            vec![window(attribute, start, i32::from(to - from))]
        }
        Question::Between(from, to) => {
            let mut ends = vec![compare(
                attribute,
                Comparison::AtLeast,
                time(from.into(), "00"),
            )];
            if to < MINUTES_A_DAY {
                ends.push(call(
                    "time-less-than",
                    [only(attribute), time(to.into(), "00")],
                ));
            }
            ends
        }
        Question::AmongDays(ref days) => {
            let days = call("integer-bag", days.iter().map(|day| integer((*day).into())));
            vec![call("integer-is-in", [only(attribute), days])]
        }
        Question::Date(comparison, date) if engine => {
            let time = match comparison {
                Comparison::AtMost => "23:59:59.999",
                Comparison::AtLeast => "00:00:00",
            };
            let bound = format!("{date}T{time}{}", names.zone());
            vec![compare(
                attribute,
                comparison,
                literal(DataType::DateTime, &bound),
            )]
        }
        Question::Date(comparison, date) => {
            vec![compare(
                attribute,
                comparison,
                literal(DataType::Date, &date.to_string()),
            )]
        }
    };
    call("and", [has(1, attribute)].into_iter().chain(tests))
}

/// The JSON profile reads 150 as an integer and 150.0 as a double, and many clients can only write the first.
fn amount(double: &Designator, comparison: Comparison, hundredths: i64) -> Expression {
    let whole = &Designator {
        kind: DataType::Integer,
        ..double.clone()
    };
    let bound = literal(
        DataType::Double,
        &format!("{:.2}", hundredths as f64 / 100.0),
    );
    let whole_bound = match comparison {
        Comparison::AtMost => hundredths.div_euclid(100),
        Comparison::AtLeast => hundredths.saturating_add(99).div_euclid(100),
    };
    let as_double = [
        has(1, double),
        has(0, whole),
        compare(double, comparison, bound),
    ];
    let as_whole = [
        has(1, whole),
        has(0, double),
        compare(whole, comparison, integer(whole_bound)),
    ];
    call("or", [call("and", as_double), call("and", as_whole)])
}

/// That the time lies in `length` minutes from `start`, counted from midnight in UTC.
///
/// The standard's `time-in-range` goes round the clock. Some engines instead put each time on one fixed date and
/// compare instants, so that a zone moves it to the UTC day before or after. So no range here crosses midnight in UTC,
/// and each is repeated for those two days, in the zones that reach them. To other engines the repeats add nothing.
fn window(attribute: &Designator, start: i32, length: i32) -> Expression {
    // Each zone with its offset, and the minutes that it is used for.
    let zones = [
        ("Z", 0, 0..DAY),
        ("+14:00", 840, -840..0),
        ("-12:00", -720, DAY..DAY + 720),
    ];
    let start = start.rem_euclid(DAY);
    let mut ranges = Vec::new();
    for (zone, offset, minutes) in zones {
        for day in -2..=1 {
            let from = minutes.start.max(start + day * DAY);
            let to = minutes.end.min(start + day * DAY + length);
            if from < to {
                let first = time(from + offset, &format!("00{zone}"));
                let last = time(to + offset - 1, &format!("59.999{zone}"));
                ranges.push(call("time-in-range", [only(attribute), first, last]));
            }
        }
    }
    call("or", ranges)
}
