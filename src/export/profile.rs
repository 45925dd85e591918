//! How terms and facts are named in the organisation's own attributes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sophia_api::prelude::IriRef;

use super::logic::Field;
use crate::error::{Error, Result};
use crate::policy::{AttributeType, Catalogue, Decider, Kind, SUBJECT_ID, Term, TermUse};
use crate::xacml::{CATEGORIES, Data, DataType, Designator, Value};

/// The `[xacml]` table of `ordain.toml`, which `xacml/profile.md` describes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Profile {
    pub(crate) default_decision: DefaultDecision,
    pub(crate) clock: Clock,
    /// An offset from UTC, such as `+01:00`.
    pub(crate) time_zone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) policy_version: Option<String>,
    /// Obligation ids, by the id of the duty.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    duties: BTreeMap<String, String>,
    attributes: BTreeMap<String, Naming>,
    facts: BTreeMap<String, Naming>,
    values: BTreeMap<Kind, BTreeMap<String, String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DefaultDecision {
    #[default]
    NotApplicable,
    Deny,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clock {
    #[default]
    Request,
    Engine,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected an attribute id, or { id = \"…\", category = \"…\" }"
)]
enum Naming {
    Id(String),
    Whole { id: String, category: String },
}

/// Each field's key in the profile, its category and its standard id.
const STANDARD: [(Field, &str, usize, &str); 8] = [
    (
        Field::Role,
        "role",
        0,
        "urn:oasis:names:tc:xacml:2.0:subject:role",
    ),
    (
        Field::Action,
        "action",
        1,
        "urn:oasis:names:tc:xacml:1.0:action:action-id",
    ),
    (
        Field::Resource,
        "resource",
        2,
        "urn:oasis:names:tc:xacml:1.0:resource:resource-id",
    ),
    (
        Field::Purpose,
        "purpose",
        1,
        "urn:oasis:names:tc:xacml:2.0:action:purpose",
    ),
    (
        Field::Recipient,
        "recipient",
        4,
        "urn:oasis:names:tc:xacml:2.0:subject:role",
    ),
    (Field::Time, "time", 3, "urn:ordain:environment:local-time"),
    (
        Field::Weekday,
        "weekday",
        3,
        "urn:ordain:environment:weekday",
    ),
    (Field::Date, "date", 3, "urn:ordain:environment:local-date"),
];

/// A profile checked against one policy.
pub struct Names<'a> {
    pub profile: &'a Profile,
    catalogue: Arc<Catalogue>,
    values: HashMap<(Kind, Term), &'a str>,
}

fn wrong(cause: String) -> Error {
    Error::input("ordain.toml", cause)
}

/// The schema's `anyURI`, which may be relative.
fn check_uri(what: &str, text: &str) -> Result<()> {
    if text.is_empty() || text.ends_with(':') || IriRef::new(text).is_err() {
        return Err(wrong(format!(
            "{what} {text:?} is not a URI, so an engine would refuse the whole policy; write one such as \"urn:example:name\""
        )));
    }
    Ok(())
}

impl Profile {
    /// The wordings that `[xacml.values]` renames, each with its value.
    pub(crate) fn values_of(&self, kind: Kind) -> impl Iterator<Item = (&String, &String)> {
        self.values.get(&kind).into_iter().flatten()
    }

    pub(super) fn root_id(&self) -> &str {
        self.policy_id.as_deref().unwrap_or("urn:ordain:policy")
    }

    /// Inner ids follow the root's, so that two builds can share an engine.
    pub(super) fn inner_id(&self, name: &str) -> String {
        format!(
            "{}:{name}",
            self.policy_id.as_deref().unwrap_or("urn:ordain")
        )
    }

    /// What an engine would refuse, whatever the documents say.
    fn check_identifiers(&self) -> Result<()> {
        check_uri("the policy-id", self.root_id())?;
        check_uri("the policy-id's extension", &self.inner_id("several"))?;
        let is_number = |part: &str| {
            part.bytes().all(|byte| byte.is_ascii_digit()) && part.parse::<i32>().is_ok()
        };
        if let Some(version) = &self.policy_version
            && !version.split('.').all(is_number)
        {
            return Err(wrong(format!(
                "the policy-version {version:?} must be numbers joined by dots, such as \"2.1\""
            )));
        }
        for id in self.duties.values() {
            check_uri("the obligation id", id)?;
        }
        for naming in self.attributes.values().chain(self.facts.values()) {
            let (Naming::Id(id) | Naming::Whole { id, .. }) = naming;
            let Naming::Whole { category, .. } = naming else {
                check_uri("the attribute id", id)?;
                continue;
            };
            if !category.contains(':') && !CATEGORIES.iter().any(|(short, _)| short == category) {
                let known = CATEGORIES.map(|(short, _)| short).join(", ");
                return Err(wrong(format!(
                    "the category `{category}` is not a URI or one of {known}"
                )));
            }
            check_uri("the category", category)?;
            check_uri("the attribute id", id)?;
        }
        Ok(())
    }

    /// A name that fits nothing is refused, since a misspelt role would leave its prohibitions on the wrong value.
    pub(super) fn names(&self, decider: &Decider) -> Result<Names<'_>> {
        self.check_identifiers()?;
        let catalogue = &decider.systems.catalogue;
        if let Some(key) = self
            .attributes
            .keys()
            .filter(|key| catalogue.attribute_type(key).is_none())
            .find(|key| !STANDARD.iter().any(|(_, known, ..)| known == key))
        {
            return Err(wrong(format!(
                "[xacml.attributes] has no `{key}`; use {} or an attribute of the catalogue",
                STANDARD.map(|(_, key, ..)| key).join(", ")
            )));
        }
        if let Some(id) = self.facts.keys().find(|id| {
            !decider
                .rules
                .iter()
                .flat_map(|rule| rule.condition.facts())
                .any(|fact| fact.id == **id)
        }) {
            return Err(wrong(format!(
                "[xacml.facts] names `{id}`, which no exported rule uses; see attributes.csv"
            )));
        }
        let is_attached = |id: &String| decider.rules.iter().any(|rule| rule.duties.contains(id));
        if let Some(id) = self.duties.keys().find(|id| !is_attached(id)) {
            return Err(wrong(format!(
                "[xacml.duties] names `{id}`, which is no duty of an exported permit; see `ordain rules`"
            )));
        }
        let zone_is_valid = self.time_zone.as_ref().map(|zone| {
            !zone.is_empty()
                && zone.starts_with(['Z', '+', '-'])
                && Value::parse(DataType::Time, &format!("12:00:00{zone}")).is_some()
        });
        if zone_is_valid == Some(false) || self.clock == Clock::Engine && zone_is_valid.is_none() {
            return Err(wrong(
                "time-zone must be an offset such as \"+01:00\", and clock = \"engine\" needs one"
                    .into(),
            ));
        }
        let mut names = Names {
            profile: self,
            catalogue: catalogue.clone(),
            values: HashMap::new(),
        };
        // Where the catalogue lists a kind, its values have become bindings.
        let renamed = || {
            self.values
                .iter()
                .filter(|(kind, _)| !catalogue.lists(**kind))
        };
        for (kind, words, value) in renamed().flat_map(|(kind, values)| {
            values
                .iter()
                .map(move |(words, value)| (*kind, words, value))
        }) {
            let term = decider.vocabulary[kind].named(words).ok_or_else(|| {
                wrong(format!(
                    "[xacml.values] names `{words}`, which the documents do not use"
                ))
            })?;
            names.values.insert((kind, term.clone()), value);
        }
        for (&kind, _) in renamed() {
            let mut owners = HashMap::new();
            for term in decider.vocabulary[kind].terms() {
                if let Some(other) =
                    owners.insert(names.value(kind, &TermUse::Exactly(term.clone())), term)
                {
                    return Err(wrong(format!(
                        "[xacml.values] gives `{other}` and `{term}` the same value, so neither's rules could be told apart"
                    )));
                }
            }
        }
        Ok(names)
    }
}

impl Field {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Action => Kind::Action,
            Self::Resource => Kind::Resource,
            Self::Purpose => Kind::Purpose,
            _ => Kind::Role,
        }
    }
}

/// A term's value when no profile renames it.
pub fn plain_value(used: &TermUse) -> String {
    match used {
        TermUse::Exactly(term) => term.clone(),
        TermUse::KindOf(term) => format!("other:{term}"),
        TermUse::Unknown(words) => format!("unknown:{words}"),
    }
}

/// `category` and `id` hold unless the profile has a naming.
fn designate(naming: Option<&Naming>, category: usize, id: String, kind: DataType) -> Designator {
    let (id, category) = match naming {
        Some(Naming::Whole { id, category }) => (
            id.clone(),
            CATEGORIES
                .iter()
                .find(|(short, _)| short == category)
                .map_or(category.as_str(), |(_, long)| long),
        ),
        Some(Naming::Id(id)) => (id.clone(), CATEGORIES[category].1),
        None => (id, CATEGORIES[category].1),
    };
    Designator {
        category: category.into(),
        id,
        kind,
        issuer: None,
        must_be_present: false,
    }
}

impl Names<'_> {
    pub fn value(&self, kind: Kind, used: &TermUse) -> String {
        if self.catalogue.lists(kind) {
            let (TermUse::Exactly(id) | TermUse::KindOf(id) | TermUse::Unknown(id)) = used;
            return id.clone();
        }
        let renamed = |term: &Term| {
            self.values
                .get(&(kind, term.clone()))
                .map_or_else(|| term.clone(), |value| (*value).to_owned())
        };
        plain_value(&match used {
            TermUse::Exactly(term) => TermUse::Exactly(renamed(term)),
            TermUse::KindOf(term) => TermUse::KindOf(renamed(term)),
            unknown => unknown.clone(),
        })
    }

    /// One of the catalogue's attributes: `subject.mfa` is `mfa` among the subject's.
    pub fn attribute(&self, id: &str) -> Designator {
        let (category, name) = match id.split_once('.').unwrap_or_default() {
            _ if id == SUBJECT_ID => (0, "urn:oasis:names:tc:xacml:1.0:subject:subject-id"),
            ("subject", name) => (0, name),
            ("resource", name) => (2, name),
            (_, name) => (3, name),
        };
        let kind = match self.catalogue.attribute_type(id) {
            Some(AttributeType::Boolean) => DataType::Boolean,
            Some(AttributeType::Integer) => DataType::Integer,
            Some(AttributeType::Decimal) => DataType::Double,
            _ => DataType::String,
        };
        designate(self.profile.attributes.get(id), category, name.into(), kind)
    }

    pub fn designator(&self, field: &Field) -> Designator {
        if let Field::Fact(fact) = field
            && self.catalogue.attribute_type(&fact.id).is_some()
        {
            return self.attribute(&fact.id);
        }
        let engine = self.profile.clock == Clock::Engine;
        let kind = match field {
            Field::Time => DataType::Time,
            Field::Weekday => DataType::Integer,
            Field::Date => {
                if engine {
                    DataType::DateTime
                } else {
                    DataType::Date
                }
            }
            Field::Fact(fact) => {
                if fact.kind.is_number() {
                    DataType::Double
                } else {
                    DataType::Boolean
                }
            }
            _ => DataType::String,
        };
        let (naming, category, id) = match (field, STANDARD.iter().find(|(own, ..)| own == field)) {
            (Field::Time | Field::Date, _) if engine => (
                None,
                3,
                format!(
                    "urn:oasis:names:tc:xacml:1.0:environment:current-{}",
                    kind.name()
                ),
            ),
            (_, Some((_, key, category, id))) => (
                self.profile.attributes.get(*key),
                *category,
                (*id).to_owned(),
            ),
            (Field::Fact(fact), _) => (
                self.profile.facts.get(&fact.id),
                3,
                format!("urn:ordain:fact:{}", fact.id),
            ),
            (_, None) => (None, 3, String::new()),
        };
        designate(naming, category, id, kind)
    }

    /// The id of the obligation that stands for a duty.
    pub fn obligation(&self, duty: &str) -> String {
        let renamed = self.profile.duties.get(duty).cloned();
        renamed.unwrap_or_else(|| format!("urn:ordain:duty:{duty}"))
    }

    /// How far [`Names::zone`] lies east of UTC.
    pub fn zone_minutes(&self) -> i32 {
        let noon = Value::parse(DataType::Time, &format!("12:00:00{}", self.zone()));
        match noon.map(|noon| noon.data) {
            Some(Data::Moment(noon)) => noon.zone.unwrap_or(0) / 60,
            _ => 0,
        }
    }

    /// The zone that times and dates carry. The request's own local ones carry none.
    pub fn zone(&self) -> &str {
        self.profile
            .time_zone
            .as_deref()
            .filter(|_| self.profile.clock == Clock::Engine)
            .unwrap_or_default()
    }
}
