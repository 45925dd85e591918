//! A catalogue from a Cedar schema in JSON: its actions, the types that they apply to, and those types' attributes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::draft::{Draft, Place, Source, is_attribute_id};
use crate::error::Result;
use crate::policy::{Attribute, AttributeType, CatalogueEntry, CedarName, Kind};

/// A longer chain of common types is a cycle.
const LONGEST_CHAIN: usize = 64;

/// A definition, with the namespace that its names are looked up in first.
type Defined<'a> = (&'a str, &'a Value);

struct Schema<'a> {
    /// These three are by qualified name.
    entities: BTreeMap<String, Defined<'a>>,
    common: BTreeMap<String, Defined<'a>>,
    actions: BTreeMap<String, Defined<'a>>,
    /// With one namespace, ids leave it out.
    shared_prefix: String,
}

pub fn is_schema(json: &Value) -> bool {
    let mut namespaces = json.as_object().into_iter().flatten();
    namespaces.any(|(_, namespace)| namespace["entityTypes"].is_object())
}

fn qualified(namespace: &str, name: &str) -> String {
    match namespace {
        "" => name.into(),
        _ => format!("{namespace}::{name}"),
    }
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Value::as_str)
}

fn doc(definition: &Value) -> String {
    let doc = definition["annotations"]["doc"].as_str();
    doc.unwrap_or_default().into()
}

fn find<'a, 'b>(
    among: &'b BTreeMap<String, Defined<'a>>,
    namespace: &str,
    name: &str,
) -> Option<(&'b String, &'b Defined<'a>)> {
    let own = among.get_key_value(&qualified(namespace, name));
    own.or_else(|| among.get_key_value(name))
}

impl<'a> Schema<'a> {
    fn new(json: &'a Value) -> Self {
        let namespaces = || json.as_object().into_iter().flatten();
        let section = |section: &'static str| {
            let defined = namespaces().flat_map(move |(namespace, body)| {
                let definitions = body[section].as_object().into_iter().flatten();
                definitions.map(move |(name, definition)| {
                    (qualified(namespace, name), (namespace.as_str(), definition))
                })
            });
            defined.collect()
        };
        let shared_prefix = match namespaces().collect::<Vec<_>>()[..] {
            [(only, _)] => qualified(only, ""),
            _ => String::new(),
        };
        Self {
            entities: section("entityTypes"),
            common: section("commonTypes"),
            actions: section("actions"),
            shared_prefix,
        }
    }

    fn id<'b>(&self, name: &'b str) -> &'b str {
        name.strip_prefix(&self.shared_prefix).unwrap_or(name)
    }

    /// A type with its common types followed, and its name.
    fn resolved(&self, mut defined: Defined<'a>) -> Option<(&'a str, Defined<'a>)> {
        for _ in 0..LONGEST_CHAIN {
            let name = match defined.1["type"].as_str()? {
                "EntityOrCommon" | "Entity" | "Extension" => defined.1["name"].as_str()?,
                name => name,
            };
            match find(&self.common, defined.0, name) {
                Some((_, common)) => defined = *common,
                None => return Some((name.trim_start_matches("__cedar::"), defined)),
            }
        }
        None
    }

    /// `None` for a type that no test takes.
    fn value_type(&self, defined: Defined<'a>, users: &BTreeSet<&String>) -> Option<AttributeType> {
        let (name, (namespace, definition)) = self.resolved(defined)?;
        if let Some((entity, _)) = find(&self.entities, namespace, name) {
            return users.contains(entity).then_some(AttributeType::User);
        }
        match name {
            "Boolean" | "Bool" => Some(AttributeType::Boolean),
            "Long" => Some(AttributeType::Integer),
            "decimal" => Some(AttributeType::Decimal),
            "String" => Some(AttributeType::String),
            "ipaddr" => Some(AttributeType::Ip),
            "Set" => {
                let (element, _) = self.resolved((namespace, &definition["element"]))?;
                (element == "String").then_some(AttributeType::Set)
            }
            _ => None,
        }
    }

    /// The types that some action lists under this key.
    fn applied(&self, source: Source, key: &str) -> Result<BTreeSet<&String>> {
        let mut types = BTreeSet::new();
        for (namespace, action) in self.actions.values() {
            for name in strings(&action["appliesTo"][key]) {
                let (known, _) = find(&self.entities, namespace, name).ok_or_else(|| {
                    Place::Of(source, name.into()).fault(format!("{name} is no entity type"))
                })?;
                types.insert(known);
            }
        }
        Ok(types)
    }

    /// These types and all that their entities can be in.
    fn with_containers<'b>(&'b self, types: &BTreeSet<&'b String>) -> BTreeSet<&'b String> {
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(types.iter().copied()));
        while let Some(name) = pending.pop() {
            if found.insert(name) {
                let (namespace, entity) = self.entities[name];
                let containers = strings(&entity["memberOfTypes"]);
                let containers = containers.filter_map(|own| find(&self.entities, namespace, own));
                pending.extend(containers.map(|(container, _)| container));
            }
        }
        found
    }
}

pub fn read<'a>(source: Source<'a>, json: &Value, draft: &mut Draft<'a>) -> Result<()> {
    let schema = Schema::new(json);
    let principals = schema.applied(source, "principalTypes")?;
    let resources = schema.applied(source, "resourceTypes")?;
    read_actions(source, &schema, draft)?;
    read_types(source, &schema, Kind::Role, &principals, draft)?;
    read_types(source, &schema, Kind::Resource, &resources, draft)?;

    let shape = |name: &&String| {
        let (namespace, entity) = schema.entities[*name];
        (namespace, &entity["shape"])
    };
    let contexts = schema.actions.values();
    let contexts =
        contexts.map(|&(namespace, action)| (namespace, &action["appliesTo"]["context"]));
    let records: [(&str, Vec<Defined>); 3] = [
        ("subject", principals.iter().map(shape).collect()),
        ("resource", resources.iter().map(shape).collect()),
        ("context", contexts.collect()),
    ];
    for (owner, records) in records {
        for (name, attribute) in attributes(&schema, &records, &principals) {
            let id = format!("{owner}.{name}");
            let known = draft.catalogue.attribute_type(&id);
            if is_attribute_id(&id) && known.is_none() {
                draft.add_attribute(&Place::Of(source, name.into()), &id, attribute)?;
            }
        }
    }
    Ok(())
}

/// The attributes that have one type, which a test takes, in all the records that have them.
fn attributes<'a>(
    schema: &Schema<'a>,
    records: &[Defined<'a>],
    users: &BTreeSet<&String>,
) -> BTreeMap<&'a str, Attribute> {
    let mut found: BTreeMap<&str, (Option<AttributeType>, String)> = BTreeMap::new();
    for (_, (namespace, record)) in records.iter().filter_map(|each| schema.resolved(*each)) {
        for (name, definition) in record["attributes"].as_object().into_iter().flatten() {
            let own = schema.value_type((namespace, definition), users);
            let (agreed, _) = found.entry(name).or_insert_with(|| (own, doc(definition)));
            if *agreed != own {
                *agreed = None;
            }
        }
    }
    let typed = found
        .into_iter()
        .filter_map(|(name, (agreed, description))| {
            let attribute = Attribute {
                value_type: agreed?,
                name: name.into(),
                description,
            };
            Some((name, attribute))
        });
    typed.collect()
}

fn read_actions<'a>(source: Source<'a>, schema: &Schema, draft: &mut Draft<'a>) -> Result<()> {
    for (whole, &(namespace, action)) in &schema.actions {
        let name = &whole[qualified(namespace, "").len()..];
        let parent = |parent: &Value| {
            let within = parent["type"].as_str().unwrap_or_default();
            let within = within.strip_suffix("::Action").unwrap_or(namespace);
            let whole = qualified(within, parent["id"].as_str().unwrap_or_default());
            schema.id(&whole).to_owned()
        };
        let parents = action["memberOf"].as_array().into_iter().flatten();
        let entry = CatalogueEntry {
            name: name.into(),
            description: doc(action),
            parents: parents.map(parent).collect(),
            tags: BTreeSet::new(),
            cedar: Some(CedarName {
                entity_type: qualified(namespace, "Action"),
                entity: Some(name.into()),
            }),
        };
        let place = Place::Of(source, name.into());
        draft.add(place, Kind::Action, schema.id(whole), entry)?;
    }
    Ok(())
}

/// An entry for each type, and for each listed entity of the types that those can be in.
fn read_types<'a>(
    source: Source<'a>,
    schema: &Schema,
    kind: Kind,
    types: &BTreeSet<&String>,
    draft: &mut Draft<'a>,
) -> Result<()> {
    for entity_type in schema.with_containers(types) {
        let (_, definition) = schema.entities[entity_type];
        let type_id = schema.id(entity_type);
        let is_applied = types.contains(entity_type);
        let entry = |name: &str, entity: Option<&str>| CatalogueEntry {
            name: name.into(),
            cedar: Some(CedarName {
                entity_type: entity_type.clone(),
                entity: entity.map(str::to_owned),
            }),
            ..CatalogueEntry::default()
        };
        if is_applied {
            let name = entity_type.rsplit("::").next().unwrap_or_default();
            let whole = CatalogueEntry {
                description: doc(definition),
                ..entry(name, None)
            };
            draft.add(Place::Of(source, name.into()), kind, type_id, whole)?;
        }
        for entity in strings(&definition["enum"]) {
            let listed = CatalogueEntry {
                parents: is_applied.then(|| type_id.into()).into_iter().collect(),
                ..entry(entity, Some(entity))
            };
            let id = format!("{type_id}::{entity}");
            draft.add(Place::Of(source, entity.into()), kind, &id, listed)?;
        }
    }
    Ok(())
}
