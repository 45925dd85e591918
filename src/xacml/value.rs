//! Data types and their values.

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

use base64::Engine;
use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use oxsdatatypes as xsd;
use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    String,
    Boolean,
    Integer,
    Double,
    Time,
    Date,
    DateTime,
    DayTimeDuration,
    YearMonthDuration,
    AnyUri,
    HexBinary,
    Base64Binary,
    Rfc822Name,
    X500Name,
    IpAddress,
    DnsName,
}

const SCHEMA: &str = "http://www.w3.org/2001/XMLSchema#";
const TYPES: [(DataType, &str, &str); 16] = [
    (DataType::String, SCHEMA, "string"),
    (DataType::Boolean, SCHEMA, "boolean"),
    (DataType::Integer, SCHEMA, "integer"),
    (DataType::Double, SCHEMA, "double"),
    (DataType::Time, SCHEMA, "time"),
    (DataType::Date, SCHEMA, "date"),
    (DataType::DateTime, SCHEMA, "dateTime"),
    (DataType::DayTimeDuration, SCHEMA, "dayTimeDuration"),
    (DataType::YearMonthDuration, SCHEMA, "yearMonthDuration"),
    (DataType::AnyUri, SCHEMA, "anyURI"),
    (DataType::HexBinary, SCHEMA, "hexBinary"),
    (DataType::Base64Binary, SCHEMA, "base64Binary"),
    (
        DataType::Rfc822Name,
        "urn:oasis:names:tc:xacml:1.0:data-type:",
        "rfc822Name",
    ),
    (
        DataType::X500Name,
        "urn:oasis:names:tc:xacml:1.0:data-type:",
        "x500Name",
    ),
    (
        DataType::IpAddress,
        "urn:oasis:names:tc:xacml:2.0:data-type:",
        "ipAddress",
    ),
    (
        DataType::DnsName,
        "urn:oasis:names:tc:xacml:2.0:data-type:",
        "dnsName",
    ),
];

impl DataType {
    pub fn name(self) -> &'static str {
        TYPES[self as usize].2
    }

    pub fn id(self) -> String {
        [TYPES[self as usize].1, self.name()].concat()
    }

    pub fn from_name(name: &str) -> Option<Self> {
        TYPES
            .iter()
            .find(|(_, _, own)| *own == name)
            .map(|(kind, ..)| *kind)
    }

    /// XACML 2.0 took the durations from a draft of XQuery.
    pub fn from_id(id: &str) -> Option<Self> {
        let is_draft = |kind: &Self| {
            kind.name().ends_with("Duration")
                && (id.contains("xquery-operators")
                    || id.starts_with("urn:oasis:names:tc:xacml:2.0:data-type:"))
        };
        Self::from_name(id.rsplit(['#', ':']).next()?)
            .filter(|kind| kind.id() == id || is_draft(kind))
    }
}

/// A time, date or both. One with no zone is taken to be in UTC.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub local: NaiveDateTime,
    /// In seconds east of UTC.
    pub zone: Option<i32>,
}

impl Moment {
    pub fn instant(self) -> NaiveDateTime {
        self.local
            .checked_sub_signed(TimeDelta::seconds(self.zone.unwrap_or(0).into()))
            .unwrap_or(self.local)
    }
}

impl PartialEq for Moment {
    fn eq(&self, other: &Self) -> bool {
        self.instant() == other.instant()
    }
}

/// What a value means, whichever way it was written.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Text(Arc<str>),
    Boolean(bool),
    /// An integer, or a duration in months.
    Integer(i64),
    Double(f64),
    Moment(Moment),
    Span(TimeDelta),
    Bytes(Arc<[u8]>),
    /// The relative names of an X.500 name, normalised.
    Names(Arc<[String]>),
}

#[derive(Clone, Debug)]
pub struct Value {
    pub kind: DataType,
    pub data: Data,
    /// As it was written, where that cannot be told from the data.
    written: Option<Arc<str>>,
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
            && (self.data == other.data
                || matches!((&self.data, &other.data), (Data::Double(a), Data::Double(b)) if a.is_nan() && b.is_nan()))
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

impl Value {
    pub fn new(kind: DataType, data: Data) -> Self {
        Self {
            kind,
            data,
            written: None,
        }
    }

    pub fn string(text: &str) -> Self {
        Self::new(DataType::String, Data::Text(text.into()))
    }

    pub fn boolean(value: bool) -> Self {
        Self::new(DataType::Boolean, Data::Boolean(value))
    }

    pub fn integer(value: i64) -> Self {
        Self::new(DataType::Integer, Data::Integer(value))
    }

    pub fn double(value: f64) -> Self {
        Self::new(DataType::Double, Data::Double(value))
    }

    pub fn parse(kind: DataType, written: &str) -> Option<Self> {
        static DOUBLE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"^([+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[+-]?INF|NaN)$")
        });
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^([0-9]{1,3}(\.[0-9]{1,3}){3}(/[0-9]{1,3}(\.[0-9]{1,3}){3})?|\[[0-9a-fA-F:.]+\](/\[[0-9a-fA-F:.]+\])?)(:[0-9]*-?[0-9]*)?$",
            )
        });
        static HOST: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"^(\*\.)?[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*\.?(:[0-9]*-?[0-9]*)?$")
        });
        let text = if kind == DataType::String {
            written
        } else {
            written.trim()
        };
        let data = match kind {
            DataType::String | DataType::AnyUri => {
                return Some(Self::new(kind, Data::Text(text.into())));
            }
            DataType::Boolean => Data::Boolean(
                ["false", "true", "0", "1"]
                    .iter()
                    .position(|word| *word == text)?
                    % 2
                    == 1,
            ),
            DataType::Integer => Data::Integer(text.parse().ok()?),
            DataType::Double => Data::Double(text.parse().ok().filter(|_| DOUBLE.is_match(text))?),
            DataType::Time | DataType::Date | DataType::DateTime => {
                Data::Moment(moment(kind, text)?)
            }
            DataType::DayTimeDuration | DataType::YearMonthDuration => duration(kind, text)?,
            DataType::HexBinary => {
                let byte = |pair: &[u8]| {
                    u8::from_str_radix(
                        std::str::from_utf8(pair)
                            .ok()
                            .filter(|_| pair.len() == 2 && pair[0] != b'+')?,
                        16,
                    )
                    .ok()
                };
                Data::Bytes(text.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?)
            }
            DataType::Base64Binary => Data::Bytes(
                base64::engine::general_purpose::STANDARD
                    .decode(text.split_whitespace().collect::<String>())
                    .ok()?
                    .into(),
            ),
            DataType::Rfc822Name => text.rsplit_once('@').map(|(local, domain)| {
                Data::Text(format!("{local}@{}", domain.to_lowercase()).into())
            })?,
            DataType::X500Name => Data::Names(relative_names(text)?.into()),
            DataType::IpAddress => Data::Text(ADDRESS.is_match(text).then_some(text)?.into()),
            DataType::DnsName => {
                Data::Text(HOST.is_match(text).then(|| text.to_lowercase())?.into())
            }
        };
        Some(Self {
            kind,
            data,
            written: Some(text.into()),
        })
    }

    /// Its canonical form, or for a name the form in which it was written.
    pub fn canonical(&self) -> String {
        let zone = |moment: &Moment| match moment.zone {
            None => String::new(),
            Some(0) => "Z".into(),
            Some(seconds) => format!(
                "{}{:02}:{:02}",
                if seconds < 0 { '-' } else { '+' },
                seconds.abs() / 3600,
                seconds.abs() / 60 % 60
            ),
        };
        let part = |count: i64, unit: &str| {
            if count == 0 {
                String::new()
            } else {
                format!("{count}{unit}")
            }
        };
        match (&self.data, self.kind) {
            (Data::Boolean(value), _) => value.to_string(),
            (Data::Integer(value), DataType::Integer) => value.to_string(),
            (Data::Integer(0), _) => "P0M".into(),
            (Data::Integer(months), _) => format!(
                "{}P{}{}",
                if *months < 0 { "-" } else { "" },
                part((months / 12).abs(), "Y"),
                part((months % 12).abs(), "M")
            ),
            (Data::Double(value), _) if value.is_infinite() => {
                if *value > 0.0 { "INF" } else { "-INF" }.into()
            }
            (Data::Double(value), _) if value.is_nan() => "NaN".into(),
            (Data::Double(value), _) => Some(format!("{value:E}"))
                .map(|text| {
                    if text.contains('.') {
                        text
                    } else {
                        text.replace('E', ".0E")
                    }
                })
                .unwrap_or_default(),
            (Data::Moment(moment), kind) => {
                let format = [
                    (DataType::Time, "%H:%M:%S%.f"),
                    (DataType::Date, "%Y-%m-%d"),
                ]
                .into_iter()
                .find(|(own, _)| *own == kind)
                .map_or("%Y-%m-%dT%H:%M:%S%.f", |(_, format)| format);
                format!("{}{}", moment.local.format(format), zone(moment))
            }
            (Data::Span(span), _) => {
                let (sign, span) = (if *span < TimeDelta::zero() { "-" } else { "" }, span.abs());
                let seconds =
                    (span.num_seconds() % 60) as f64 + f64::from(span.subsec_nanos()) / 1e9;
                let clock = part(span.num_hours() % 24, "H")
                    + &part(span.num_minutes() % 60, "M")
                    + &if seconds > 0.0 || span.is_zero() {
                        format!("{seconds}S")
                    } else {
                        String::new()
                    };
                format!(
                    "{sign}P{}{}{clock}",
                    part(span.num_days(), "D"),
                    if clock.is_empty() { "" } else { "T" }
                )
            }
            (Data::Text(text), DataType::String | DataType::AnyUri) => text.to_string(),
            _ => self.written.as_deref().unwrap_or_default().into(),
        }
    }

    pub fn text(&self) -> String {
        self.written
            .as_deref()
            .map_or_else(|| self.canonical(), str::to_owned)
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (&self.data, &other.data) {
            (Data::Text(a), Data::Text(b)) => Some(a.cmp(b)),
            (Data::Integer(a), Data::Integer(b)) => Some(a.cmp(b)),
            (Data::Double(a), Data::Double(b)) => a.partial_cmp(b),
            (Data::Moment(a), Data::Moment(b)) => Some(a.instant().cmp(&b.instant())),
            _ => None,
        }
    }
}

fn moment(kind: DataType, text: &str) -> Option<Moment> {
    let read: xsd::DateTime = match kind {
        DataType::Date => text.parse::<xsd::Date>().ok()?.try_into().ok()?,
        // XQuery compares times on this day.
        DataType::Time => format!("1972-12-31T{}", text.parse::<xsd::Time>().ok()?)
            .parse()
            .ok()?,
        _ => text.parse().ok()?,
    };
    let year = read.year().try_into().ok()?;
    let day = NaiveDate::from_ymd_opt(year, read.month().into(), read.day().into())?;
    let minute = day.and_hms_opt(read.hour().into(), read.minute().into(), 0)?;
    Some(Moment {
        local: minute.checked_add_signed(span(read.second())?)?,
        zone: read
            .timezone()
            .map(|zone| (zone.hours() * 3600 + zone.minutes() * 60) as i32),
    })
}

fn duration(kind: DataType, text: &str) -> Option<Data> {
    if kind == DataType::DayTimeDuration {
        return span(text.parse::<xsd::DayTimeDuration>().ok()?.as_seconds()).map(Data::Span);
    }
    let read: xsd::YearMonthDuration = text.parse().ok()?;
    Some(Data::Integer(read.years() * 12 + read.months()))
}

fn span(seconds: xsd::Decimal) -> Option<TimeDelta> {
    let whole = |number: xsd::Decimal| xsd::Integer::try_from(number).ok().map(i64::from);
    let nanoseconds = whole(seconds.checked_rem(1)?.checked_mul(1_000_000_000)?)?;
    TimeDelta::try_seconds(whole(seconds)?)?.checked_add(&TimeDelta::nanoseconds(nanoseconds))
}

/// RFC 2253's parts, without regard to case, spacing or the order within a part.
fn relative_names(text: &str) -> Option<Vec<String>> {
    static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:\\.|"[^"]*"|[^,;\\"])+"#));
    let pair = |pair: &str| {
        let (key, value) = pair.split_once('=')?;
        Some(
            format!(
                "{}={}",
                key.trim(),
                value
                    .replace(['"', '\\'], "")
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
            )
            .to_lowercase(),
        )
    };
    let name = |part: regex::Match| {
        let mut pairs: Vec<String> = part
            .as_str()
            .split('+')
            .map(pair)
            .collect::<Option<_>>()
            .or_else(|| Some(vec![pair(part.as_str())?]))?;
        pairs.sort();
        Some(pairs.join("+"))
    };
    PART.find_iter(text).map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_have_canonical_forms() {
        let cases = [
            (DataType::Double, "100", "1.0E2"),
            (DataType::DayTimeDuration, "-PT36H90.5S", "-P1DT12H1M30.5S"),
            (DataType::YearMonthDuration, "P14M", "P1Y2M"),
            (
                DataType::DateTime,
                "2026-01-31T24:00:00-05:30",
                "2026-02-01T00:00:00-05:30",
            ),
            (DataType::Time, "24:00:00Z", "00:00:00Z"),
            (DataType::Time, "08:00:01.25-00:30", "08:00:01.250-00:30"),
            (DataType::Date, "2024-02-29+14:00", "2024-02-29+14:00"),
            (DataType::YearMonthDuration, "-P14M", "-P1Y2M"),
            (DataType::Boolean, " 1 ", "true"),
        ];
        for (kind, written, canonical) in cases {
            assert_eq!(Value::parse(kind, written).unwrap().canonical(), canonical);
        }
    }

    #[test]
    fn malformed_values_are_refused() {
        let cases = [
            (DataType::Double, "infinity"),
            (DataType::Date, "2026-02-30"),
            (DataType::Time, "2026-01-01"),
            (DataType::Date, "2026-02-29"),
            (DataType::Time, "10:00:00+25:00"),
            (DataType::Time, "24:00:01"),
            (DataType::DayTimeDuration, "PT"),
            (DataType::DayTimeDuration, "P9999999999999D"),
            (DataType::HexBinary, "ABC"),
            (DataType::DayTimeDuration, "P1Y"),
            (DataType::Rfc822Name, "nobody"),
        ];
        for (kind, written) in cases {
            assert_eq!(Value::parse(kind, written), None, "{written}");
        }
    }
}
