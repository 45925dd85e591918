//! What ties the documents' words to the organisation's catalogue.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::attribute::{AttributeTest, AttributeValue};
use super::catalogue::Catalogue;
use super::condition::{Condition, Fact};
use super::request::{Query, Request};
use super::value::Value;
use super::vocabulary::{Kind, Vocabulary};
use crate::error::{Error, Result};

/// What a term can be bound to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Entry(String),
    /// Every resource whose id starts so, listed or not.
    Prefix(String),
    /// Every resource that has this tag, listed or not.
    Tag(String),
}

/// Resources, listed or not, that something other than an entry's id picks out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    Prefix(String),
    Tag(String),
    /// Those for which neither the request nor the catalogue gives a tag. They may have any.
    UnknownTags,
}

impl Target {
    pub fn selector(&self) -> Option<Selector> {
        match self {
            Self::Entry(_) => None,
            Self::Prefix(prefix) => Some(Selector::Prefix(prefix.clone())),
            Self::Tag(tag) => Some(Selector::Tag(tag.clone())),
        }
    }
}

impl Selector {
    /// Whether the id or one of the tags shows a resource to be among them.
    pub fn selects(&self, id: &str, tags: &BTreeSet<String>) -> bool {
        match self {
            Self::Prefix(prefix) => id.starts_with(prefix),
            Self::Tag(tag) => tags.contains(tag),
            Self::UnknownTags => false,
        }
    }
}

/// It is shown in quotation marks that no id has.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prefix(prefix) => write!(f, "prefix “{prefix}”"),
            Self::Tag(tag) => write!(f, "tag “{tag}”"),
            Self::UnknownTags => f.write_str("tag “”"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry(id) => f.write_str(id),
            other => other.selector().iter().try_for_each(|own| own.fmt(f)),
        }
    }
}

/// With no targets, it says that the organisation's systems have no such thing.
#[derive(Clone, Debug, PartialEq)]
pub struct TermBinding {
    pub kind: Kind,
    pub words: String,
    /// These get the term's permits and prohibitions.
    pub wholly: BTreeSet<Target>,
    /// These hold some of the term among other things, and get its prohibitions only.
    pub partly: BTreeSet<Target>,
}

impl TermBinding {
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.wholly.iter().chain(&self.partly)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FactBinding {
    /// The fact's wording or id.
    pub name: String,
    pub condition: Condition,
    /// The tests whose facts stand in the condition.
    pub tests: BTreeSet<AttributeTest>,
}

impl FactBinding {
    pub fn is_test(&self, fact: &Fact) -> bool {
        self.tests.iter().any(|test| test.fact() == *fact)
    }

    /// The other facts that it is bound to.
    pub fn named_facts(&self) -> impl Iterator<Item = &Fact> {
        self.condition.facts().filter(|fact| !self.is_test(fact))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    Term(TermBinding),
    Fact(FactBinding),
}

/// A policy's catalogue and bindings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings {
    pub catalogue: Arc<Catalogue>,
    /// Each with the id of the statement that makes it. One from `[xacml.values]` has none.
    pub stated: Vec<(Option<String>, Binding)>,
}

impl Bindings {
    pub fn is_empty(&self) -> bool {
        self.catalogue.is_empty() && self.stated.is_empty()
    }

    pub fn of_terms(&self, kind: Kind) -> impl Iterator<Item = &TermBinding> {
        self.stated
            .iter()
            .filter_map(move |(_, binding)| match binding {
                Binding::Term(binding) if binding.kind == kind => Some(binding),
                _ => None,
            })
    }
}

/// What the terms and facts of rules that have been bound stand for. It is empty for rules in the documents' words.
#[derive(Clone, Debug, Default)]
pub struct Systems {
    pub catalogue: Arc<Catalogue>,
    /// The prefixes and tags, by the resource term that stands for each.
    pub selectors: BTreeMap<String, Selector>,
    /// By the id of the fact that stands for each.
    pub tests: BTreeMap<String, AttributeTest>,
}

impl Systems {
    pub fn reads_tags(&self) -> bool {
        let mut selectors = self.selectors.values();
        selectors.any(|selector| matches!(selector, Selector::Tag(_)))
    }

    /// Several ids in one request could not be told from one resource with several meanings, so they are refused.
    pub fn take_one_thing(&self) -> bool {
        self.catalogue.lists(Kind::Action) || self.catalogue.lists(Kind::Resource)
    }
}

impl Systems {
    /// A request in these terms, with the facts that its attributes settle.
    pub fn interpret(&self, request: &Request, vocabulary: &Vocabulary) -> Result<Query> {
        let (catalogue, tests) = (&self.catalogue, &self.tests);
        let mut query = request.interpret(vocabulary)?;
        let is_attribute = |id: &String, _: &mut Value| catalogue.attribute_type(id).is_some();
        for (id, value) in query.facts.extract_if(.., is_attribute) {
            let value = match value {
                Value::Boolean(truth) => AttributeValue::Boolean(truth),
                Value::Number(number) => AttributeValue::Number(number),
            };
            query.attributes.entry(id).or_insert(value);
        }
        for (id, value) in &query.attributes {
            let cause = match catalogue.attribute_type(id) {
                None => format!("the catalogue has no attribute {id:?}"),
                Some(wanted) if !wanted.admits(value) => format!("{id} must be {wanted}"),
                Some(_) => continue,
            };
            return Err(Error::input("request", cause));
        }
        for (id, test) in tests {
            if let Some(truth) = test.truth(&query.attributes) {
                query.facts.insert(id.clone(), truth.into());
            }
        }
        Ok(query)
    }
}
