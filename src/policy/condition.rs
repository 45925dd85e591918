//! Conditions, and their truth when some facts are not given.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use chrono::{Datelike, NaiveDate, NaiveDateTime, Timelike};
use serde::{Deserialize, Serialize};

use super::id::content_id;
use super::value::Value;
use super::vocabulary::{Hierarchy, Kind, Term, TermUse, Vocabulary};
use crate::lexicon;

/// What sort of value a fact takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FactKind {
    /// True or false.
    Boolean,
    /// True if the resource is the subject's own.
    Ownership,
    /// A number, in the unit that the fact's text names.
    Amount,
    /// A number of days.
    Duration,
    /// The request's `at`.
    Time,
    /// The request's `purpose`.
    Purpose,
    /// The request's `recipient`.
    Recipient,
    /// A narrower `action` or `resource` than the request names.
    Scope,
}

impl FactKind {
    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Amount | Self::Duration)
    }
}

/// Something that a decision can depend on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fact {
    /// Its key in a request's `facts`.
    pub id: String,
    /// What sort of value it takes.
    #[serde(rename = "type")]
    pub kind: FactKind,
    /// Its wording.
    pub text: String,
}

impl Fact {
    pub(crate) fn new(id: &str, kind: FactKind, text: &str) -> Self {
        Self {
            id: id.into(),
            kind,
            text: text.into(),
        }
    }

    /// A fact known by its wording: the same words give the same id in every document.
    pub(crate) fn named(kind: FactKind, text: &str) -> Self {
        let words = lexicon::words(text);
        let content = words
            .iter()
            .filter(|word| !lexicon::list("articles").has(word));
        let slug: Vec<String> = content
            .take(5)
            .map(|word| {
                word.chars()
                    .filter(char::is_ascii_alphanumeric)
                    .take(20)
                    .collect()
            })
            .collect();
        let id = content_id(&slug.join("-"), &(kind, text.to_lowercase()));
        Self {
            id: id[..id.len() - 6].trim_start_matches('-').into(),
            kind,
            text: text.to_lowercase(),
        }
    }

    pub(crate) fn amount(unit: &str) -> Self {
        Self::new(
            &format!("amount-{unit}"),
            FactKind::Amount,
            &format!("the amount in {unit}"),
        )
    }

    pub(crate) fn ownership() -> Self {
        Self::new(
            "own",
            FactKind::Ownership,
            "the resource is the subject's own",
        )
    }

    pub(super) fn of_field(kind: FactKind) -> Self {
        match kind {
            FactKind::Time => Self::new("at", kind, "the local date and time"),
            FactKind::Purpose => Self::new("purpose", kind, "the exact purpose"),
            FactKind::Recipient => Self::new("recipient", kind, "the role of the recipient"),
            _ => Self::new(
                "scope",
                kind,
                "which part of the resource or action is meant",
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    AtMost,
    AtLeast,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    /// With no parts, it always holds.
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// Minutes after midnight, `from` included and `to` not. A range across midnight is two of these.
    Time {
        from: u16,
        to: u16,
    },
    /// Monday is 1.
    Weekdays(BTreeSet<u8>),
    /// The bound is included.
    Date(Comparison, NaiveDate),
    /// The bound, in hundredths, is included.
    Quantity(Fact, Comparison, i64),
    Purpose(Term),
    Recipient(Term),
    Fact(Fact),
}

/// Which way a term that is only a modified form of the condition's counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Lean {
    Narrow,
    Wide,
}

impl std::ops::Not for Lean {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Narrow {
            Self::Wide
        } else {
            Self::Narrow
        }
    }
}

/// Kleene's three values. The unknown one says what would settle it.
#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    False,
    Unknown(BTreeSet<Fact>),
    True,
}

impl Truth {
    pub fn unknown(fact: Fact) -> Self {
        Self::Unknown([fact].into())
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::False, _) | (_, Self::False) => Self::False,
            (Self::True, rest) | (rest, Self::True) => rest,
            (Self::Unknown(mut one), Self::Unknown(other)) => {
                one.extend(other);
                Self::Unknown(one)
            }
        }
    }

    pub fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::True => Self::False,
            unknown => unknown,
        }
    }
}

impl From<bool> for Truth {
    fn from(known: bool) -> Self {
        if known { Self::True } else { Self::False }
    }
}

/// What a request says besides who does what to which resource.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub at: Option<NaiveDateTime>,
    pub purpose: Option<&'a TermUse>,
    pub recipient: Option<&'a TermUse>,
    pub facts: &'a BTreeMap<String, Value>,
}

impl Condition {
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn is_always(&self) -> bool {
        *self == Self::ALWAYS
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = parts.into_iter().flat_map(|part| {
            if let Self::All(inner) = part {
                inner
            } else {
                vec![part]
            }
        });
        Self::joined(flat, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = parts.into_iter().flat_map(|part| {
            if let Self::Any(inner) = part {
                inner
            } else {
                vec![part]
            }
        });
        Self::joined(flat, Self::Any)
    }

    fn joined(parts: impl Iterator<Item = Self>, join: fn(Vec<Self>) -> Self) -> Self {
        let mut parts: Vec<Self> = parts.collect::<BTreeSet<_>>().into_iter().collect();
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            join(parts)
        }
    }

    pub fn negated(self) -> Self {
        if let Self::Not(inner) = self {
            *inner
        } else {
            Self::Not(Box::new(self))
        }
    }

    pub fn named(text: &str) -> Self {
        Self::Fact(Fact::named(FactKind::Boolean, text))
    }

    /// From one minute of the day up to another, perhaps across midnight.
    pub fn between(from: u16, to: u16) -> Self {
        match (from, to) {
            (from, 0) => Self::Time { from, to: 1440 },
            (from, to) if from < to => Self::Time { from, to },
            (from, to) => Self::any([Self::Time { from, to: 1440 }, Self::Time { from: 0, to }]),
        }
    }

    /// The tests that it is built from.
    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            Self::Not(inner) => inner.atoms(),
            atom => vec![atom],
        }
    }

    pub fn map_atoms(self, change: &mut impl FnMut(Self) -> Self) -> Self {
        match self {
            Self::All(parts) => Self::all(parts.into_iter().map(|part| part.map_atoms(change))),
            Self::Any(parts) => Self::any(parts.into_iter().map(|part| part.map_atoms(change))),
            Self::Not(inner) => inner.map_atoms(change).negated(),
            atom => change(atom),
        }
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.atoms().into_iter().filter_map(|atom| match atom {
            Self::Fact(fact) | Self::Quantity(fact, ..) => Some(fact),
            _ => None,
        })
    }

    pub fn truth(&self, given: Circumstances, vocabulary: &Vocabulary, lean: Lean) -> Truth {
        let at = |test: &dyn Fn(NaiveDateTime) -> bool| {
            given.at.map_or_else(
                || Truth::unknown(Fact::of_field(FactKind::Time)),
                |at| test(at).into(),
            )
        };
        match self {
            Self::All(parts) => parts.iter().fold(Truth::True, |all, part| {
                all.and(part.truth(given, vocabulary, lean))
            }),
            Self::Any(parts) => parts.iter().fold(Truth::False, |any, part| {
                any.or(part.truth(given, vocabulary, lean))
            }),
            Self::Not(inner) => !inner.truth(given, vocabulary, !lean),
            Self::Time { from, to } => at(&|at| {
                (u32::from(*from)..u32::from(*to)).contains(&(at.hour() * 60 + at.minute()))
            }),
            Self::Weekdays(days) => {
                at(&|at| days.contains(&(at.weekday().number_from_monday() as u8)))
            }
            Self::Date(comparison, bound) => at(&|at| comparison.holds(at.date(), *bound)),
            Self::Quantity(fact, comparison, bound) => {
                match given.facts.get(&fact.id).and_then(Value::hundredths) {
                    Some(value) => comparison.holds(value, *bound).into(),
                    None => Truth::unknown(fact.clone()),
                }
            }
            Self::Purpose(term) => Self::term_truth(
                &vocabulary[Kind::Purpose],
                given.purpose,
                term,
                lean,
                FactKind::Purpose,
            ),
            Self::Recipient(term) => Self::term_truth(
                &vocabulary[Kind::Role],
                given.recipient,
                term,
                lean,
                FactKind::Recipient,
            ),
            Self::Fact(fact) => match given.facts.get(&fact.id) {
                Some(Value::Boolean(value)) => (*value).into(),
                _ => Truth::unknown(fact.clone()),
            },
        }
    }

    /// Whether the request's purpose or recipient is `term`. One that is broader leaves it open.
    pub fn term_truth(
        hierarchy: &Hierarchy,
        used: Option<&TermUse>,
        term: &str,
        lean: Lean,
        field: FactKind,
    ) -> Truth {
        match used {
            Some(used) if hierarchy.inherits_permits(used, term) => Truth::True,
            Some(used) if hierarchy.inherits_prohibitions(used, term) => {
                (lean == Lean::Wide).into()
            }
            Some(used)
                if !hierarchy
                    .parts(used)
                    .iter()
                    .any(|part| hierarchy.inherits_prohibitions(part, term)) =>
            {
                Truth::False
            }
            _ => Truth::unknown(Fact::of_field(field)),
        }
    }
}

impl Comparison {
    fn holds<T: Ord>(self, value: T, bound: T) -> bool {
        if self == Self::AtMost {
            value <= bound
        } else {
            value >= bound
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nested = |part: &Self| {
            if matches!(part, Self::All(_) | Self::Any(_)) {
                format!("({part})")
            } else {
                part.to_string()
            }
        };
        let joined =
            |parts: &[Self], word: &str| parts.iter().map(nested).collect::<Vec<_>>().join(word);
        match self {
            Self::All(parts) if parts.is_empty() => f.write_str("always"),
            Self::Any(parts) if parts.is_empty() => f.write_str("never"),
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
            Self::Not(inner) => write!(f, "not {}", nested(inner)),
            Self::Time { from, to } => {
                write!(
                    f,
                    "between {:02}:{:02} and {:02}:{:02}",
                    from / 60,
                    from % 60,
                    to / 60,
                    to % 60
                )
            }
            Self::Weekdays(days) => {
                let name = |day: &u8| {
                    ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"][usize::from(day + 6) % 7]
                };
                write!(
                    f,
                    "on {}",
                    days.iter().map(name).collect::<Vec<_>>().join("/")
                )
            }
            Self::Date(Comparison::AtMost, date) => write!(f, "on or before {date}"),
            Self::Date(Comparison::AtLeast, date) => write!(f, "on or after {date}"),
            Self::Quantity(fact, comparison, bound) => {
                write!(
                    f,
                    "{} {} {}",
                    fact.text,
                    if *comparison == Comparison::AtMost {
                        "≤"
                    } else {
                        "≥"
                    },
                    *bound as f64 / 100.0
                )
            }
            Self::Purpose(term) => write!(f, "for {term}"),
            Self::Recipient(term) => write!(f, "to {term}"),
            Self::Fact(fact) if fact.kind == FactKind::Ownership => f.write_str("their own"),
            Self::Fact(fact) => write!(f, "“{}”", fact.text),
        }
    }
}
