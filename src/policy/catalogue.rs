//! The organisation's own roles, actions, resources and attributes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::attribute::{AttributeType, AttributeValue, SUBJECT_ID, TAGS};
use super::vocabulary::Kind;

/// How Cedar names an entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CedarName {
    /// With its namespace, as `App::Role`.
    pub entity_type: String,
    /// `None` stands for every entity of the type.
    pub entity: Option<String>,
}

/// A role, an action or a resource, as the organisation's systems know it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CatalogueEntry {
    pub name: String,
    pub description: String,
    /// Whoever holds a role holds its parents; an action or a resource is a part of its parents.
    pub parents: BTreeSet<String>,
    pub tags: BTreeSet<String>,
    pub cedar: Option<CedarName>,
}

/// Something that an enforcement point can say about a request, such as `subject.mfa`.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub value_type: AttributeType,
    pub name: String,
    pub description: String,
}

/// The organisation's own roles, actions, resources and attributes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalogue {
    /// By kind and id.
    pub(crate) entries: BTreeMap<Kind, BTreeMap<String, CatalogueEntry>>,
    pub(crate) attributes: BTreeMap<String, Attribute>,
}

impl Catalogue {
    /// Whether it has no entry and no attribute.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.attributes.is_empty()
    }

    /// A kind that it has no entries of keeps the documents' words in an export.
    pub(crate) fn lists(&self, kind: Kind) -> bool {
        self.entries.contains_key(&kind)
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (&String, &CatalogueEntry)> {
        self.entries.get(&kind).into_iter().flatten()
    }

    pub(crate) fn entry(&self, kind: Kind, id: &str) -> Option<&CatalogueEntry> {
        self.entries.get(&kind)?.get(id)
    }

    /// An entry and all that it lies beneath.
    pub(crate) fn lineage<'a>(&'a self, kind: Kind, id: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(next) = pending.pop() {
            if let Some(entry) = self.entry(kind, next)
                && found.insert(next)
            {
                pending.extend(entry.parents.iter().map(String::as_str));
            }
        }
        found
    }

    /// Whether it gives a tag to a resource, or to one that the resource lies beneath.
    pub(crate) fn is_tagged(&self, id: &str) -> bool {
        let lineage = self.lineage(Kind::Resource, id).into_iter();
        let mut entries = lineage.filter_map(|id| self.entry(Kind::Resource, id));
        entries.any(|entry| !entry.tags.is_empty())
    }

    /// An attribute's value as someone types it.
    pub(crate) fn read_value(&self, id: &str, typed: &str) -> Result<AttributeValue, String> {
        let wanted = (self.attribute_type(id))
            .ok_or_else(|| format!("the catalogue has no attribute {id:?}"))?;
        wanted
            .read(typed)
            .ok_or_else(|| format!("{id} must be {wanted}"))
    }

    pub(crate) fn attribute_type(&self, id: &str) -> Option<AttributeType> {
        match id {
            SUBJECT_ID => Some(AttributeType::String),
            TAGS => Some(AttributeType::Set),
            _ => Some(self.attributes.get(id)?.value_type),
        }
    }
}
