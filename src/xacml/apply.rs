//! What the functions compute. Their arguments' types were checked when the policy was read.

use std::borrow::Cow;

use chrono::{Months, Timelike};

use super::function::{Function, Operation, Quantifier};
use super::outcome::Status;
use super::value::{Data, DataType, Moment, Value};

/// A cross product larger than this is refused, so that a request cannot stall the evaluator.
const MOST_COMBINATIONS: usize = 10_000_000;

#[derive(Clone, Debug)]
pub enum Operand<'a> {
    One(Cow<'a, Value>),
    Bag(Vec<Cow<'a, Value>>),
}

impl<'a> Operand<'a> {
    pub fn from(value: Value) -> Self {
        Self::One(Cow::Owned(value))
    }

    pub fn values(&self) -> &[Cow<'a, Value>] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Bag(values) => values,
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::One(value) if value.data == Data::Boolean(true))
    }
}

fn undefined(function: &Function) -> Status {
    Status::Processing(format!("{} is not defined for its arguments", function.id))
}

/// A function on operands that have all been evaluated.
pub fn apply<'a>(
    function: &Function,
    mut operands: Vec<Operand<'a>>,
) -> Result<Operand<'a>, Status> {
    let within = |one: &Operand, other: &Operand| {
        one.values()
            .iter()
            .all(|value| other.values().contains(value))
    };
    let distinct = |values: &mut dyn Iterator<Item = &Cow<'a, Value>>| {
        let mut kept = Vec::new();
        for value in values {
            if !kept.contains(value) {
                kept.push(value.clone());
            }
        }
        Operand::Bag(kept)
    };
    let answer = |truth: bool| Operand::from(Value::boolean(truth));
    Ok(match (function.operation, &operands[..]) {
        (Operation::OneAndOnly, [bag]) => match bag.values() {
            [only] => Operand::One(only.clone()),
            other => {
                return Err(Status::Processing(format!(
                    "{} was given {} values",
                    function.id,
                    other.len()
                )));
            }
        },
        (Operation::BagSize, [bag]) => Operand::from(Value::integer(bag.values().len() as i64)),
        (Operation::IsIn | Operation::Subset, [one, other]) => answer(within(one, other)),
        (Operation::SetEquals, [one, other]) => answer(within(one, other) && within(other, one)),
        (Operation::AtLeastOne, [one, other]) => answer(
            one.values()
                .iter()
                .any(|value| other.values().contains(value)),
        ),
        (Operation::Intersection, [one, other]) => distinct(
            &mut one
                .values()
                .iter()
                .filter(|value| other.values().contains(value)),
        ),
        (Operation::Union, _) => distinct(&mut operands.iter().flat_map(Operand::values)),
        (Operation::Bag, _) => Operand::Bag(
            operands
                .drain(..)
                .filter_map(|operand| {
                    if let Operand::One(value) = operand {
                        Some(value)
                    } else {
                        None
                    }
                })
                .collect(),
        ),
        _ => Operand::from(on_values(
            function,
            &operands
                .iter()
                .flat_map(Operand::values)
                .map(|value| &**value)
                .collect::<Vec<_>>(),
        )?),
    })
}

/// `any-of`, `map` and their like.
pub fn apply_each<'a>(
    function: &Function,
    inner: &Function,
    operands: &[Operand],
) -> Result<Operand<'a>, Status> {
    fn holds<'v>(
        inner: &Function,
        operands: &'v [Operand],
        chosen: &mut Vec<&'v Value>,
        [first, rest]: [Quantifier; 2],
    ) -> Result<bool, Status> {
        let Some(next) = operands.get(chosen.len()) else {
            return Ok(on_values(inner, chosen)?.data == Data::Boolean(true));
        };
        let (settles, onward) = (
            first == Quantifier::Any,
            if matches!(next, Operand::Bag(_)) {
                [rest; 2]
            } else {
                [first, rest]
            },
        );
        for value in next.values() {
            chosen.push(value);
            let truth = holds(inner, operands, chosen, onward)?;
            chosen.pop();
            if truth == settles {
                return Ok(settles);
            }
        }
        Ok(!settles)
    }
    if operands.iter().fold(1usize, |count, operand| {
        count.saturating_mul(operand.values().len())
    }) > MOST_COMBINATIONS
        || operands.len() > crate::xml::DEEPEST
    {
        return Err(Status::Processing(format!(
            "{} has more than {MOST_COMBINATIONS} combinations to try",
            function.id
        )));
    }
    if let Operation::Quantify(first, rest) = function.operation {
        return Ok(Operand::from(Value::boolean(holds(
            inner,
            operands,
            &mut Vec::new(),
            [first, rest],
        )?)));
    }
    let bag = operands
        .iter()
        .find(|operand| matches!(operand, Operand::Bag(_)))
        .ok_or_else(|| undefined(function))?;
    let mapped = |member: &Cow<Value>| {
        on_values(
            inner,
            &operands
                .iter()
                .map(|operand| {
                    if let Operand::One(value) = operand {
                        &**value
                    } else {
                        &**member
                    }
                })
                .collect::<Vec<_>>(),
        )
    };
    Ok(Operand::Bag(
        bag.values()
            .iter()
            .map(|member| mapped(member).map(Cow::Owned))
            .collect::<Result<_, _>>()?,
    ))
}

pub fn on_values(function: &Function, values: &[&Value]) -> Result<Value, Status> {
    if let (
        Operation::Convert(kind),
        [
            Value {
                kind: DataType::String,
                data: Data::Text(text),
                ..
            },
        ],
    ) = (function.operation, values)
    {
        return Value::parse(kind, text)
            .ok_or_else(|| Status::Syntax(format!("{text:?} is not a valid {}", kind.name())));
    }
    test(function.operation, values)
        .map(Value::boolean)
        .or_else(|| compute(function.operation, values))
        .ok_or_else(|| undefined(function))
}

fn test(operation: Operation, values: &[&Value]) -> Option<bool> {
    let is_true = |value: &&&Value| value.data == Data::Boolean(true);
    Some(match (operation, values) {
        (Operation::Equal, [one, other]) => one == other,
        (Operation::EqualIgnoringCase, [one, other]) => {
            one.text().to_lowercase() == other.text().to_lowercase()
        }
        (Operation::Compare(wanted, or_equal), [one, other]) => one
            .compare(other)
            .is_some_and(|order| order == wanted || or_equal && order.is_eq()),
        (Operation::Not, [only]) => !is_true(&only),
        (Operation::And, _) => values.iter().all(|value| is_true(&value)),
        (Operation::Or, _) => values.iter().any(|value| is_true(&value)),
        (
            Operation::NOf,
            [
                Value {
                    data: Data::Integer(least),
                    ..
                },
                rest @ ..,
            ],
        ) if *least <= rest.len() as i64 => rest.iter().filter(is_true).count() as i64 >= *least,
        (Operation::StartsWith, [part, whole]) => whole.text().starts_with(&part.text()),
        (Operation::EndsWith, [part, whole]) => whole.text().ends_with(&part.text()),
        (Operation::Contains, [part, whole]) => whole.text().contains(&part.text()),
        (Operation::Regexp, [pattern, text]) => matches_pattern(pattern.text(), &text.text())?,
        (
            Operation::MatchName,
            [
                Value {
                    data: Data::Names(ending),
                    ..
                },
                Value {
                    data: Data::Names(whole),
                    ..
                },
            ],
        ) => whole.ends_with(ending),
        (
            Operation::MatchMailbox,
            [
                pattern,
                mailbox @ Value {
                    data: Data::Text(address),
                    ..
                },
            ],
        ) => match (pattern.text(), address.rsplit('@').next()?) {
            (pattern, _) if pattern.contains('@') => {
                Value::parse(DataType::Rfc822Name, &pattern).as_ref() == Some(mailbox)
            }
            (pattern, domain) if pattern.starts_with('.') => {
                domain.ends_with(&pattern.to_lowercase())
            }
            (pattern, domain) => domain == pattern.to_lowercase(),
        },
        (
            Operation::TimeInRange,
            [
                Value {
                    data: Data::Moment(time),
                    ..
                },
                Value {
                    data: Data::Moment(from),
                    ..
                },
                Value {
                    data: Data::Moment(to),
                    ..
                },
            ],
        ) => {
            let nanoseconds = |moment: &Moment| {
                let utc = Moment {
                    zone: moment.zone.or(time.zone),
                    ..*moment
                }
                .instant();
                i64::from(utc.num_seconds_from_midnight()) * 1_000_000_000
                    + i64::from(utc.nanosecond())
            };
            let since_start = |moment: &Moment| {
                (nanoseconds(moment) - nanoseconds(from)).rem_euclid(86_400_000_000_000)
            };
            since_start(time) <= since_start(to)
        }
        _ => return None,
    })
}

/// Compiling a pattern takes far longer than matching it, so each thread keeps some.
fn matches_pattern(pattern: String, text: &str) -> Option<bool> {
    use std::cell::RefCell;
    use std::collections::HashMap;
    const MOST_KEPT: usize = 64;
    thread_local!(static KEPT: RefCell<HashMap<String, Option<regex::Regex>>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        if kept.len() == MOST_KEPT && !kept.contains_key(&pattern) {
            kept.clear();
        }
        let compile = |pattern: &String| regex::Regex::new(&from_schema_syntax(pattern)).ok();
        let compiled = kept.entry(pattern).or_insert_with_key(compile);
        Some(compiled.as_ref()?.is_match(text))
    })
}

/// XML Schema's patterns have classes for XML names, and write subtraction with one dash.
fn from_schema_syntax(pattern: &str) -> String {
    let names = [
        (r"\i", r"[\p{L}_:]"),
        (r"\I", r"[^\p{L}_:]"),
        (r"\c", r"[\p{L}\p{N}._:-]"),
        (r"\C", r"[^\p{L}\p{N}._:-]"),
    ];
    let (mut translated, mut letters, mut depth) = (String::new(), pattern.chars().peekable(), 0);
    while let Some(letter) = letters.next() {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        let piece: String = [letter]
            .into_iter()
            .chain(letters.next_if(|_| letter == '\\'))
            .collect();
        translated += names
            .iter()
            .find(|(short, _)| *short == piece)
            .map_or(&piece, |(_, long)| long);
        if letter == '-' && depth > 0 && letters.peek() == Some(&'[') {
            translated.push('-');
        }
    }
    translated
}

fn compute(operation: Operation, values: &[&Value]) -> Option<Value> {
    let (first, rest) = values.split_first()?;
    let data = match (
        operation,
        &first.data,
        rest.first().map(|second| &second.data),
    ) {
        (Operation::Convert(DataType::String), ..) => {
            return Some(Value::string(&first.canonical()));
        }
        (Operation::Convert(DataType::Double), Data::Integer(value), _) => {
            return Some(Value::double(*value as f64));
        }
        (Operation::Convert(DataType::Integer), Data::Double(value), _) => {
            return (value.abs() < 9e18).then(|| Value::integer(*value as i64));
        }
        (Operation::Abs, Data::Integer(value), _) => Data::Integer(value.checked_abs()?),
        (Operation::Abs, Data::Double(value), _) => Data::Double(value.abs()),
        (Operation::Round, Data::Double(value), _) => Data::Double(value.round_ties_even()),
        (Operation::Floor, Data::Double(value), _) => Data::Double(value.floor()),
        (Operation::Trim, Data::Text(text), _) => {
            Data::Text(text.trim_matches([' ', '\t', '\r', '\n']).into())
        }
        (Operation::LowerCase, Data::Text(text), _) => Data::Text(text.to_lowercase().into()),
        (Operation::Concatenate, ..) => Data::Text(
            Some(values.iter().map(|value| value.text()).collect::<String>())
                .filter(|text| text.len() < MOST_COMBINATIONS)?
                .into(),
        ),
        (Operation::Substring, Data::Text(text), Some(Data::Integer(start))) => {
            let (letters, Data::Integer(end)) =
                (text.chars().collect::<Vec<char>>(), &rest.get(1)?.data)
            else {
                return None;
            };
            let end = if *end == -1 {
                letters.len()
            } else {
                usize::try_from(*end).ok()?
            };
            return Some(Value::string(
                &letters
                    .get(usize::try_from(*start).ok()?..end)?
                    .iter()
                    .collect::<String>(),
            ));
        }
        (Operation::Shift(sign), Data::Moment(moment), Some(Data::Span(span))) => {
            Data::Moment(Moment {
                local: moment.local.checked_add_signed(*span * sign)?,
                ..*moment
            })
        }
        (Operation::Shift(sign), Data::Moment(moment), Some(Data::Integer(months))) => {
            let count = Months::new(months.unsigned_abs().try_into().ok()?);
            Data::Moment(Moment {
                local: if months * i64::from(sign) < 0 {
                    moment.local.checked_sub_months(count)
                } else {
                    moment.local.checked_add_months(count)
                }?,
                ..*moment
            })
        }
        (_, _, Some(_)) => rest.iter().try_fold(first.data.clone(), |total, next| {
            arithmetic(operation, &total, &next.data)
        })?,
        _ => return None,
    };
    Some(Value::new(first.kind, data))
}

fn arithmetic(operation: Operation, one: &Data, other: &Data) -> Option<Data> {
    match (one, other) {
        (Data::Integer(a), Data::Integer(b)) => match operation {
            Operation::Add => a.checked_add(*b),
            Operation::Subtract => a.checked_sub(*b),
            Operation::Multiply => a.checked_mul(*b),
            Operation::Divide => a.checked_div(*b),
            Operation::Modulo => a.checked_rem(*b),
            _ => None,
        }
        .map(Data::Integer),
        (Data::Double(a), Data::Double(b)) => match operation {
            Operation::Add => Some(a + b),
            Operation::Subtract => Some(a - b),
            Operation::Multiply => Some(a * b),
            Operation::Divide => (*b != 0.0).then(|| a / b),
            _ => None,
        }
        .map(Data::Double),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mandatory functions that the OASIS conformance cases leave out.
    #[test]
    fn functions_outside_the_conformance_suite() {
        let cases: [(&str, &[&str], Option<&str>); 12] = [
            (
                "time-in-range",
                &["23:30:00", "22:00:00", "06:00:00"],
                Some("true"),
            ),
            (
                "time-in-range",
                &["10:00:00+02:00", "09:00:00Z", "17:00:00Z"],
                Some("false"),
            ),
            ("string-concatenate", &["a", "b"], Some("ab")),
            (
                "string-equal-ignore-case",
                &["Ärzte", "äRZTE"],
                Some("true"),
            ),
            ("integer-from-string", &["12"], Some("12")),
            ("integer-from-string", &["twelve"], None),
            ("string-from-dayTimeDuration", &["PT25H"], Some("P1DT1H")),
            (
                "ipAddress-regexp-match",
                &[r"^127\.", "127.0.0.1:80"],
                Some("true"),
            ),
            (
                "string-regexp-match",
                &["^[a-z-[aeiou]]+$", "cat"],
                Some("false"),
            ),
            ("integer-add", &["9223372036854775807", "1"], None),
            ("integer-mod", &["1", "0"], None),
            ("string-substring", &["héllo", "1", "-1"], Some("éllo")),
        ];
        for (name, written, expected) in cases {
            let function = Function::named(name);
            let parse = |(
                super::super::function::Type::One(kind) | super::super::function::Type::Bag(kind),
                text,
            ): (_, &&str)| Value::parse(kind, text).unwrap();
            let values: Vec<Value> = function
                .takes
                .iter()
                .copied()
                .zip(written)
                .map(parse)
                .collect();
            assert_eq!(
                on_values(&function, &values.iter().collect::<Vec<_>>())
                    .ok()
                    .map(|value| value.text())
                    .as_deref(),
                expected,
                "{name}"
            );
        }
    }
}
