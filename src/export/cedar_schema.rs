//! The schema for the Cedar policies, in Cedar's own syntax and in JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::cedar::key;
use super::cedar_ids::{RESOURCE_ID, cedar_name};
use super::cedar_string::quoted;
use super::logic::Field;
use super::profile::Profile;
use crate::error::Result;
use crate::policy::{AttributeType, CedarName, Decider, Kind, SUBJECT_ID, Selector, TAGS, TermUse};

#[derive(Clone)]
struct Member {
    value_type: AttributeType,
    is_required: bool,
    note: &'static str,
}

type Record = BTreeMap<String, Member>;

#[derive(Default)]
struct EntityType {
    containers: BTreeSet<String>,
    record: Record,
}

struct Schema {
    /// By qualified name.
    entities: BTreeMap<String, EntityType>,
    principals: BTreeSet<String>,
    resources: BTreeSet<String>,
    context: Record,
    /// Each with its parents.
    actions: Vec<(CedarName, Vec<CedarName>)>,
}

fn optional(value_type: AttributeType, note: &'static str) -> Member {
    Member {
        value_type,
        is_required: false,
        note,
    }
}

/// A name's namespace, and the rest.
fn split(name: &str) -> (&str, &str) {
    name.rsplit_once("::").unwrap_or(("", name))
}

fn circumstances(decider: &Decider) -> Record {
    use AttributeType::{Boolean, Integer, String as Text};
    let mut record = Record::from(
        [
            (Field::Purpose, Text, ""),
            (Field::Recipient, Text, ""),
            (Field::Time, Integer, "minutes after midnight, local time"),
            (Field::Weekday, Integer, "Monday is 1"),
            (Field::Date, Integer, "as 20260302"),
        ]
        .map(|(field, value_type, note)| (key(&field), optional(value_type, note))),
    );
    let facts = decider.facts.values();
    for fact in facts.filter(|fact| !decider.systems.tests.contains_key(&fact.id)) {
        let member = if fact.kind.is_number() {
            optional(Integer, "in hundredths")
        } else {
            optional(Boolean, "")
        };
        record.insert(key(&Field::Fact(fact.clone())), member);
    }
    record
}

/// The attributes of one owner that the catalogue has or the policies read.
fn attributes(decider: &Decider, owner: &str) -> Record {
    let (systems, catalogue) = (&decider.systems, &decider.systems.catalogue);
    let tested = systems.tests.values().flat_map(|test| test.attributes());
    let listed = catalogue
        .attributes
        .keys()
        .chain(tested.filter(|id| *id == SUBJECT_ID));
    let typed = listed.filter_map(|id| Some((id.as_str(), catalogue.attribute_type(id)?)));
    let selected = systems.selectors.values().map(|selector| match selector {
        Selector::Prefix(_) => (RESOURCE_ID, AttributeType::String),
        _ => (TAGS, AttributeType::Set),
    });
    let member = |(id, value_type): (&str, AttributeType)| {
        let name = id.strip_prefix(owner)?.strip_prefix('.')?;
        Some((name.to_owned(), optional(value_type, "")))
    };
    typed.chain(selected).filter_map(member).collect()
}

impl Schema {
    fn new(decider: &Decider, profile: &Profile) -> Result<Self> {
        let names = profile.names(decider)?;
        let catalogue = &decider.systems.catalogue;
        let action = |id: &String| {
            let parents = catalogue.entry(Kind::Action, id).into_iter();
            let parents = parents.flat_map(|entry| &entry.parents);
            let name = |id: &String| cedar_name(catalogue, Kind::Action, id);
            let value = names.value(Kind::Action, &TermUse::Exactly(id.clone()));
            (name(&value), parents.map(name).collect())
        };
        let mut schema = Self {
            entities: BTreeMap::new(),
            principals: BTreeSet::new(),
            resources: BTreeSet::new(),
            context: circumstances(decider),
            actions: decider.vocabulary[Kind::Action]
                .terms()
                .map(action)
                .collect(),
        };
        schema.context.extend(attributes(decider, "context"));
        schema.principals = schema.declare(decider, Kind::Role);
        schema.resources = schema.declare(decider, Kind::Resource);
        Ok(schema)
    }

    /// Declares the types of a kind's entries, and returns those that a request can have.
    fn declare(&mut self, decider: &Decider, kind: Kind) -> BTreeSet<String> {
        let catalogue = &decider.systems.catalogue;
        let (usual, owner, in_words) = match kind {
            Kind::Role => ("User", "subject", ("roles", AttributeType::Set)),
            _ => ("Resource", "resource", ("kind", AttributeType::String)),
        };
        let (mut asked, mut containers) = (BTreeSet::new(), BTreeSet::new());
        for (id, _) in catalogue.of_kind(kind) {
            let name = cedar_name(catalogue, kind, id);
            if name.entity.is_some() {
                containers.insert(name.entity_type.clone());
            }
            if name.entity.is_none() || kind == Kind::Resource {
                asked.insert(name.entity_type);
            }
        }
        if asked.is_empty() {
            asked.insert(usual.into());
        }
        let mut record = attributes(decider, owner);
        if !catalogue.lists(kind) {
            let member = Member {
                is_required: true,
                ..optional(in_words.1, "")
            };
            record.insert(in_words.0.into(), member);
        }
        for name in asked.union(&containers) {
            let entity = self.entities.entry(name.clone()).or_default();
            entity.containers.extend(containers.iter().cloned());
            if asked.contains(name) {
                entity.record.extend(record.clone());
            }
        }
        asked
    }

    fn user_type(&self) -> &str {
        self.principals.first().map_or("User", String::as_str)
    }

    fn record_text(&self, record: &Record) -> String {
        let line = |(name, member): (&String, &Member)| {
            let value_type = match member.value_type {
                AttributeType::Boolean => "Bool",
                AttributeType::Integer => "Long",
                AttributeType::Decimal => "decimal",
                AttributeType::String => "String",
                AttributeType::Set => "Set<String>",
                AttributeType::Ip => "ipaddr",
                AttributeType::User => self.user_type(),
            };
            let mark = if member.is_required { "" } else { "?" };
            let note = match member.note {
                "" => String::new(),
                note => format!("  // {note}"),
            };
            format!("  {}{mark}: {value_type},{note}\n", quoted(name))
        };
        format!("{{\n{}}}", record.iter().map(line).collect::<String>())
    }

    fn record_json(&self, record: &Record) -> Value {
        let member = |(name, member): (&String, &Member)| {
            let mut described = match member.value_type {
                AttributeType::Boolean => json!({"type": "Boolean"}),
                AttributeType::Integer => json!({"type": "Long"}),
                AttributeType::Decimal => json!({"type": "Extension", "name": "decimal"}),
                AttributeType::String => json!({"type": "String"}),
                AttributeType::Set => json!({"type": "Set", "element": {"type": "String"}}),
                AttributeType::Ip => json!({"type": "Extension", "name": "ipaddr"}),
                AttributeType::User => json!({"type": "Entity", "name": self.user_type()}),
            };
            described["required"] = member.is_required.into();
            (name.clone(), described)
        };
        let attributes: Map<_, _> = record.iter().map(member).collect();
        json!({"type": "Record", "attributes": attributes})
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn membership(containers: Vec<String>) -> String {
    if containers.is_empty() {
        return String::new();
    }
    format!(" in {}", list(containers))
}

pub fn cedar_schema(decider: &Decider, profile: &Profile) -> Result<String> {
    let schema = Schema::new(decider, profile)?;
    let mut namespaces = BTreeMap::<&str, String>::new();
    let context = schema.record_text(&schema.context);
    namespaces.insert("", format!("type Circumstances = {context};\n\n"));
    for (whole, entity) in &schema.entities {
        let (namespace, name) = split(whole);
        let containers = membership(entity.containers.iter().cloned().collect());
        let mut line = format!("entity {name}{containers}");
        if !entity.record.is_empty() {
            line += &format!(" {}", schema.record_text(&entity.record));
        }
        *namespaces.entry(namespace).or_default() += &format!("{line};\n");
    }
    let id = |name: &CedarName| quoted(name.entity.as_deref().unwrap_or_default());
    let [principals, resources] =
        [&schema.principals, &schema.resources].map(|types| list(types.iter().cloned()));
    for (action, parents) in &schema.actions {
        let parents = parents.iter();
        let parents = parents.map(|parent| format!("{}::{}", parent.entity_type, id(parent)));
        *namespaces.entry(split(&action.entity_type).0).or_default() += &format!(
            "action {}{} appliesTo {{ principal: {principals}, resource: {resources}, context: Circumstances }};\n",
            id(action),
            membership(parents.collect())
        );
    }
    let block = |(namespace, body): (&str, String)| match namespace {
        "" => body,
        _ => format!("namespace {namespace} {{\n{body}}}\n"),
    };
    Ok(namespaces.into_iter().map(block).collect())
}

pub fn cedar_schema_json(decider: &Decider, profile: &Profile) -> Result<String> {
    let schema = Schema::new(decider, profile)?;
    let mut json =
        json!({"": {"commonTypes": {"Circumstances": schema.record_json(&schema.context)}}});
    for (whole, entity) in &schema.entities {
        let (namespace, name) = split(whole);
        json[namespace]["entityTypes"][name] = json!({"memberOfTypes": entity.containers, "shape": schema.record_json(&entity.record)});
    }
    for (action, parents) in &schema.actions {
        let parent = |parent: &CedarName| json!({"type": parent.entity_type, "id": parent.entity});
        let id = action.entity.as_deref().unwrap_or_default();
        json[split(&action.entity_type).0]["actions"][id] = json!({
            "memberOf": parents.iter().map(parent).collect::<Vec<_>>(),
            "appliesTo": {
                "principalTypes": schema.principals,
                "resourceTypes": schema.resources,
                "context": {"type": "Circumstances"},
            },
        });
    }
    for namespace in json.as_object_mut().into_iter().flat_map(Map::values_mut) {
        for section in ["entityTypes", "actions"] {
            if namespace[section].is_null() {
                namespace[section] = json!({});
            }
        }
    }
    Ok(format!("{json:#}\n"))
}
