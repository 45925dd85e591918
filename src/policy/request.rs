//! Requests in ordinary words, the same in a policy's terms, and answers.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveDateTime};
use serde::{Deserialize, Deserializer, Serialize};

use super::attribute::AttributeValue;
use super::condition::Fact;
use super::value::Value;
use super::vocabulary::{Kind, TermUse, Vocabulary};
use crate::error::{Error, Result};

/// A question in ordinary words: may this person do this to that?
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Request {
    /// The roles of one person.
    #[serde(deserialize_with = "one_or_many")]
    pub subject: Vec<String>,
    /// Each must be permitted on its own.
    #[serde(deserialize_with = "one_or_many")]
    pub action: Vec<String>,
    /// Each must be permitted on its own.
    #[serde(deserialize_with = "one_or_many")]
    pub resource: Vec<String>,
    /// Each must be permitted on its own.
    #[serde(
        default,
        deserialize_with = "one_or_many",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub purpose: Vec<String>,
    /// The role of whoever receives the resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipient: Option<String>,
    /// Local time, as `2026-03-02T22:30:00`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// The document whose meaning a term has, where several define it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    /// Values by fact id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub facts: BTreeMap<String, Value>,
    /// Values of the catalogue's attributes, by ids such as `subject.mfa`. `resource.tags` lists the resource's tags.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, AttributeValue>,
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected words in quotes, or a list of them")]
    enum Words {
        One(Option<String>),
        Many(Vec<String>),
    }
    Ok(match Words::deserialize(deserializer)? {
        Words::One(one) => one.into_iter().collect(),
        Words::Many(many) => many,
    })
}

impl Request {
    /// Asks about one role, action and resource.
    pub fn new(subject: &str, action: &str, resource: &str) -> Self {
        Self {
            subject: vec![subject.into()],
            action: vec![action.into()],
            resource: vec![resource.into()],
            ..Self::default()
        }
    }

    /// Adds a purpose.
    #[must_use]
    pub fn with_purpose(mut self, purpose: &str) -> Self {
        self.purpose.push(purpose.into());
        self
    }

    /// Sets the local time, as `2026-03-02T22:30:00`.
    #[must_use]
    pub fn with_time(mut self, at: &str) -> Self {
        self.at = Some(at.into());
        self
    }

    /// Asserts a fact.
    #[must_use]
    pub fn with_fact(mut self, id: &str, value: impl Into<Value>) -> Self {
        self.facts.insert(id.into(), value.into());
        self
    }

    /// This subject, action and resource, with everything else from `other`.
    pub(crate) fn in_circumstances(self, other: &Self) -> Self {
        Self {
            subject: self.subject,
            action: self.action,
            resource: self.resource,
            ..other.clone()
        }
    }

    /// "Cleaning and repair" is two purposes, where the documents name each and not the two together.
    fn single_purposes(&self, vocabulary: &Vocabulary) -> Vec<String> {
        let is_known = |words: &str| vocabulary[Kind::Purpose].named(words).is_some();
        let parted = self.purpose.iter().flat_map(|words| {
            match !is_known(words) && words.split(" and ").all(is_known) {
                true => Vec::from_iter(words.split(" and ")),
                false => vec![words.as_str()],
            }
        });
        parted.map(str::to_owned).collect()
    }

    pub(crate) fn interpret(&self, vocabulary: &Vocabulary) -> Result<Query> {
        let wrong = |cause: String| Error::input("request", cause);
        if self.action.is_empty() || self.resource.is_empty() {
            return Err(wrong("it needs an action and a resource".into()));
        }
        for (id, value) in &self.facts {
            if matches!(value, Value::Number(number) if value.hundredths().is_none_or(|exact| exact as f64 / 100.0 != *number))
            {
                return Err(wrong(format!(
                    "the fact {id} is too large or has more than two decimals"
                )));
            }
        }
        let formats = [
            "%Y-%m-%dT%H:%M:%S%.f",
            "%Y-%m-%d %H:%M:%S%.f",
            "%Y-%m-%dT%H:%M",
            "%Y-%m-%d %H:%M",
        ];
        let at = self.at.as_deref().map(|at| {
            let local = formats
                .iter()
                .find_map(|format| NaiveDateTime::parse_from_str(at.trim(), format).ok());
            let first = NaiveDate::from_ymd_opt(1000, 1, 1).map(NaiveDateTime::from);
            local.filter(|at| Some(*at) >= first).ok_or_else(|| {
                wrong(format!(
                    "`at` is {at:?}; give local time with no zone, as 2026-03-02T22:30:00"
                ))
            })
        });
        let terms = |kind: Kind, wordings: &[String]| {
            let mut all: Vec<TermUse> = wordings
                .iter()
                .flat_map(|words| vocabulary[kind].interpret(words, self.document.as_deref()))
                .collect();
            all.sort();
            all.dedup();
            all
        };
        // A recipient that could be several terms is left open, which opens no access.
        let recipient = <[TermUse; 1]>::try_from(terms(Kind::Role, self.recipient.as_slice())).ok();
        Ok(Query {
            roles: terms(Kind::Role, &self.subject),
            actions: terms(Kind::Action, &self.action),
            resources: terms(Kind::Resource, &self.resource),
            purposes: terms(Kind::Purpose, &self.single_purposes(vocabulary)),
            recipient: recipient.map(|[recipient]| recipient),
            at: at.transpose()?,
            facts: self.facts.clone(),
            attributes: self.attributes.clone(),
        })
    }
}

impl std::fmt::Display for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} / {} / {}",
            self.subject.join(" + "),
            self.action.join(" + "),
            self.resource.join(" + ")
        )?;
        self.purpose
            .iter()
            .try_for_each(|purpose| write!(f, ", for {purpose}"))?;
        self.recipient
            .iter()
            .try_for_each(|recipient| write!(f, ", to {recipient}"))?;
        self.at.iter().try_for_each(|at| write!(f, ", at {at}"))?;
        self.facts
            .iter()
            .try_for_each(|(id, value)| write!(f, ", {id}={}", serde_json::json!(value)))?;
        self.attributes
            .iter()
            .try_for_each(|(id, value)| write!(f, ", {id}={}", serde_json::json!(value)))
    }
}

/// A request in a policy's own terms.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub roles: Vec<TermUse>,
    pub actions: Vec<TermUse>,
    pub resources: Vec<TermUse>,
    pub purposes: Vec<TermUse>,
    pub recipient: Option<TermUse>,
    pub at: Option<NaiveDateTime>,
    pub facts: BTreeMap<String, Value>,
    pub attributes: BTreeMap<String, AttributeValue>,
}

/// The answer to a request. Only `Permit` allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Decision {
    /// A permit applies and no prohibition does.
    Permit,
    /// It depends on a fact that was not given.
    Conditional,
    /// No rule speaks of it.
    NotApplicable,
    /// A prohibition applies.
    Deny,
}

/// A decision with its reasons.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The decision.
    pub decision: Decision,
    /// The ids of the deciding rules.
    pub rules: Vec<String>,
    /// The facts on which the decision depends.
    #[serde(serialize_with = "super::question::with_questions")]
    pub missing: Vec<Fact>,
    /// The ids of the duties that come with a permit.
    pub duties: Vec<String>,
    /// The request's words that the documents do not use.
    pub unknown: Vec<String>,
}
