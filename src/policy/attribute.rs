//! Tests on the attributes that an enforcement point sends, to which facts are bound.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::condition::{Fact, FactKind};
use super::network::Network;

/// These two need no row in a catalogue.
pub const SUBJECT_ID: &str = "subject.id";
pub const TAGS: &str = "resource.tags";

/// What an attribute's id starts with, before a dot.
pub const OWNERS: [&str; 3] = ["subject", "resource", "context"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttributeType {
    #[serde(alias = "bool")]
    Boolean,
    #[serde(alias = "int", alias = "long")]
    Integer,
    #[serde(alias = "number", alias = "double")]
    Decimal,
    #[serde(alias = "text")]
    String,
    /// Of strings.
    #[serde(alias = "list")]
    Set,
    #[serde(alias = "ipaddr")]
    Ip,
    /// A person's id. Cedar holds it as an entity.
    User,
}

impl AttributeType {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal)
    }

    pub fn admits(self, value: &AttributeValue) -> bool {
        match (self, value) {
            (Self::Integer, AttributeValue::Number(number)) => {
                number.fract() == 0.0 && number.abs() < 1e15
            }
            (Self::Decimal, AttributeValue::Number(number)) => number.is_finite(),
            (Self::Ip, AttributeValue::Text(text)) => text.parse::<IpAddr>().is_ok(),
            (Self::Boolean, AttributeValue::Boolean(_))
            | (Self::String | Self::User, AttributeValue::Text(_))
            | (Self::Set, AttributeValue::Texts(_)) => true,
            _ => false,
        }
    }

    /// A value as someone types it in a cell or on a command line. A set's members are parted by semicolons.
    pub fn read(self, typed: &str) -> Option<AttributeValue> {
        let value = match self {
            Self::Boolean => AttributeValue::Boolean(typed.to_lowercase().parse().ok()?),
            Self::Integer | Self::Decimal => AttributeValue::Number(typed.parse().ok()?),
            Self::String | Self::User | Self::Ip => AttributeValue::Text(typed.into()),
            Self::Set => {
                let members = typed.split(';').map(str::trim);
                let members = members.filter(|member| !member.is_empty());
                AttributeValue::Texts(members.map(str::to_owned).collect())
            }
        };
        self.admits(&value).then_some(value)
    }
}

impl fmt::Display for AttributeType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Boolean => "true or false",
            Self::Integer => "a whole number",
            Self::Decimal => "a number",
            Self::String => "a string",
            Self::Set => "a list of strings",
            Self::Ip => "an IP address",
            Self::User => "a person's id",
        })
    }
}

/// The value of one of the catalogue's attributes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "an attribute is true, false, a number, a string or a list of strings"
)]
#[non_exhaustive]
pub enum AttributeValue {
    /// For a `boolean` attribute.
    Boolean(bool),
    /// For an `integer` or a `decimal`.
    Number(f64),
    /// For a `string`, an `ip` or a `user`.
    Text(String),
    /// For a `set`. An empty one counts as not given, since XACML cannot tell the two apart.
    Texts(BTreeSet<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Less,
    AtMost,
    AtLeast,
    More,
}

impl Order {
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::More,
            Self::AtLeast => Self::Less,
            Self::More => Self::AtMost,
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::AtLeast => ">=",
            Self::More => ">",
        }
    }

    /// The whole bound that parts the whole numbers as a bound in hundredths does.
    pub fn whole_bound(self, hundredths: i64) -> i64 {
        match self {
            Self::AtMost | Self::More => hundredths.div_euclid(100),
            Self::AtLeast | Self::Less => (hundredths + 99).div_euclid(100),
        }
    }

    fn holds(self, value: f64, bound: f64) -> bool {
        match self {
            Self::Less => value < bound,
            Self::AtMost => value <= bound,
            Self::AtLeast => value >= bound,
            Self::More => value > bound,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Predicate {
    IsTrue,
    Among(BTreeSet<String>),
    /// The bound is in hundredths.
    Compares(Order, i64),
    /// It has the value of this other attribute.
    SameAs(String),
    Contains(String),
    ContainsValueOf(String),
    InNetworks(BTreeSet<Network>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AttributeTest {
    pub attribute: String,
    pub predicate: Predicate,
}

impl AttributeTest {
    /// What stands for it in a condition. Its id is the test as a person writes it.
    pub fn fact(&self) -> Fact {
        let written = self.to_string();
        Fact::new(&written, FactKind::Boolean, &written)
    }

    /// The attribute that it compares its own with.
    pub fn other(&self) -> Option<&String> {
        match &self.predicate {
            Predicate::SameAs(other) | Predicate::ContainsValueOf(other) => Some(other),
            _ => None,
        }
    }

    pub fn attributes(&self) -> impl Iterator<Item = &String> {
        [&self.attribute].into_iter().chain(self.other())
    }

    pub fn networks(&self) -> Vec<Network> {
        match &self.predicate {
            Predicate::InNetworks(networks) => networks.iter().copied().collect(),
            _ => Vec::new(),
        }
    }

    /// `None` if an attribute is not given.
    pub fn truth(&self, given: &BTreeMap<String, AttributeValue>) -> Option<bool> {
        use AttributeValue::{Boolean, Number, Text, Texts};
        let text_of = |other: &String| match given.get(other)? {
            Text(text) => Some(text),
            _ => None,
        };
        match (&self.predicate, given.get(&self.attribute)?) {
            (_, Texts(members)) if members.is_empty() => None,
            (Predicate::IsTrue, Boolean(truth)) => Some(*truth),
            (Predicate::Among(listed), Text(text)) => Some(listed.contains(text)),
            (Predicate::Compares(order, bound), Number(number)) => {
                Some(order.holds(*number, *bound as f64 / 100.0))
            }
            (Predicate::SameAs(other), Text(text)) => Some(text == text_of(other)?),
            (Predicate::Contains(member), Texts(members)) => Some(members.contains(member)),
            (Predicate::ContainsValueOf(other), Texts(members)) => {
                Some(members.contains(text_of(other)?))
            }
            (Predicate::InNetworks(networks), Text(text)) => Network::any_holds(networks, text),
            _ => None,
        }
    }
}

impl fmt::Display for AttributeTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &String| {
            let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
            format!("\"{escaped}\"")
        };
        f.write_str(&self.attribute)?;
        match &self.predicate {
            Predicate::IsTrue => Ok(()),
            Predicate::Among(listed) => match &listed.iter().map(quoted).collect::<Vec<_>>()[..] {
                [only] => write!(f, " == {only}"),
                several => write!(f, " in [{}]", several.join(", ")),
            },
            Predicate::Compares(order, bound) => {
                write!(f, " {} {}", order.sign(), *bound as f64 / 100.0)
            }
            Predicate::SameAs(other) => write!(f, " == {other}"),
            Predicate::Contains(member) => write!(f, " contains {}", quoted(member)),
            Predicate::ContainsValueOf(other) => write!(f, " contains {other}"),
            Predicate::InNetworks(networks) => {
                match &Vec::from_iter(networks.iter().map(Network::to_string))[..] {
                    [only] => write!(f, " in {only}"),
                    several => write!(f, " in [{}]", several.join(", ")),
                }
            }
        }
    }
}
