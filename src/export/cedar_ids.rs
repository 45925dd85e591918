//! The catalogue's entries in Cedar, where `in` follows their parents.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::attributes::{cedar_access, cedar_guard};
use super::cedar_string::quoted;
use super::logic::Test;
use crate::policy::{
    AttributeType, Catalogue, CedarName, Kind, SUBJECT_ID, Selector, Systems, TAGS, TermUse,
};

/// Cedar has no test of an entity's own id, so a prefix is tested on this attribute.
pub const RESOURCE_ID: &str = "resource.id";

pub fn cedar_name(catalogue: &Catalogue, kind: Kind, id: &str) -> CedarName {
    let own = catalogue
        .entry(kind, id)
        .and_then(|entry| entry.cedar.clone());
    own.unwrap_or_else(|| CedarName {
        entity_type: ["Group", "Action", "Resource"][kind as usize].into(),
        entity: Some(id.into()),
    })
}

/// Writes the tests of the catalogue's entries.
pub struct Entries<'a> {
    pub systems: &'a Systems,
    /// By kind and id, the entries beneath each.
    beneath: BTreeMap<(Kind, &'a str), Vec<&'a str>>,
}

impl<'a> Entries<'a> {
    pub fn new(systems: &'a Systems) -> Self {
        let mut beneath = BTreeMap::<_, Vec<_>>::new();
        for (&kind, entries) in &systems.catalogue.entries {
            for id in entries.keys() {
                for above in systems.catalogue.lineage(kind, id) {
                    let own = beneath.entry((kind, above)).or_default();
                    own.extend((above != id).then_some(id.as_str()));
                }
            }
        }
        Self { systems, beneath }
    }

    /// That the principal, action or resource is one of these entries, or lies directly in one.
    pub fn is_among(&self, kind: Kind, values: &BTreeSet<TermUse>) -> String {
        let ids = values.iter().filter_map(|used| match used {
            TermUse::Exactly(id) => Some(id.as_str()),
            _ => None,
        });
        let ids: BTreeSet<&str> = ids.collect();
        let left_out = |id: &str| {
            let beneath = self.beneath[&(kind, id)].iter().copied();
            BTreeSet::from_iter(beneath.filter(|own| !ids.contains(own)))
        };
        let (whole, partial): (BTreeSet<&str>, BTreeSet<&str>) =
            ids.iter().partition(|id| left_out(id).is_empty());
        let mut tests = self.is_in(kind, &whole);
        for id in partial {
            let [own, others] =
                [[id].into(), left_out(id)].map(|ids| self.is_in(kind, &ids).join(" || "));
            tests.push(format!("({own} && !({others}))"));
        }
        match &tests[..] {
            [] => "false".into(),
            [only] => only.clone(),
            several => format!("({})", several.join(" || ")),
        }
    }

    /// Tests of which one holds for whatever is at or beneath these entries.
    fn is_in(&self, kind: Kind, ids: &BTreeSet<&str>) -> Vec<String> {
        let catalogue = &self.systems.catalogue;
        let variable = ["principal", "action", "resource"][kind as usize];
        let is_listed_entity = |parent: &String| {
            ids.contains(parent.as_str()) && cedar_name(catalogue, kind, parent).entity.is_some()
        };
        let (mut tests, mut by_type) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for id in ids {
            let CedarName {
                entity_type,
                entity,
            } = cedar_name(catalogue, kind, id);
            let mut parents = catalogue
                .entry(kind, id)
                .into_iter()
                .flat_map(|own| &own.parents);
            match entity {
                None => tests.push(format!("{variable} is {entity_type}")),
                Some(_) if parents.any(is_listed_entity) => {}
                Some(entity) => {
                    let literal = format!("{entity_type}::{}", quoted(&entity));
                    by_type.entry(entity_type).or_default().push(literal);
                }
            }
        }
        let lists = by_type.into_values();
        tests.extend(lists.map(|list| format!("{variable} in [{}]", list.join(", "))));
        tests
    }
}

pub fn is_selected(selector: &Selector) -> String {
    match selector {
        Selector::Prefix(prefix) => {
            let (given, value) = cedar_access(RESOURCE_ID);
            let mut pattern = quoted(prefix).replace('*', "\\*");
            pattern.insert(pattern.len() - 1, '*');
            format!("({given} && {value} like {pattern})")
        }
        Selector::Tag(tag) => {
            let (given, value) = cedar_access(TAGS);
            format!("({given} && {value}.contains({}))", quoted(tag))
        }
        Selector::UnknownTags => {
            let (given, value) = cedar_access(TAGS);
            format!("(if {given} then {value}.isEmpty() else true)")
        }
    }
}

/// What a permit must demand of a request, so that a value that is absent or of the wrong type switches none of
/// these tests off.
pub fn guards<'a>(
    catalogue: &Catalogue,
    tests: impl IntoIterator<Item = &'a Test>,
) -> BTreeSet<String> {
    let mut guards = BTreeSet::new();
    for leaf in tests.into_iter().flat_map(Test::leaves) {
        match leaf {
            Test::Attribute(test, _) => {
                let is_user =
                    |id: &String| catalogue.attribute_type(id) == Some(AttributeType::User);
                let of_entities = test.attributes().any(is_user);
                let read = test
                    .attributes()
                    .filter(|id| !of_entities || *id != SUBJECT_ID);
                guards.extend(read.filter_map(|id| cedar_guard(id, catalogue.attribute_type(id)?)));
            }
            Test::Selected(selector) => {
                let (id, value_type) = match selector {
                    Selector::Prefix(_) => (RESOURCE_ID, AttributeType::String),
                    _ => (TAGS, AttributeType::Set),
                };
                guards.insert(cedar_access(id).0);
                guards.extend(cedar_guard(id, value_type));
            }
            _ => {}
        }
    }
    guards
}

/// The catalogue as Cedar's entities, to which a program adds its users and its unlisted resources.
pub fn cedar_entities(systems: &Systems) -> String {
    let catalogue = &systems.catalogue;
    let has = |wanted: fn(&Selector) -> bool| systems.selectors.values().any(wanted);
    let mut entities = Vec::new();
    for (&kind, entries) in &catalogue.entries {
        let uid = |id: &String| {
            let name = cedar_name(catalogue, kind, id);
            Some(json!({"type": name.entity_type, "id": name.entity?}))
        };
        for (id, entry) in entries {
            let parents: Vec<_> = entry.parents.iter().filter_map(uid).collect();
            let mut attributes = json!({});
            if kind == Kind::Resource && has(|own| matches!(own, Selector::Prefix(_))) {
                attributes["id"] = json!(id);
            }
            if kind == Kind::Resource && has(|own| matches!(own, Selector::Tag(_))) {
                attributes["tags"] = json!(entry.tags);
            }
            entities.extend(
                uid(id).map(|uid| json!({"uid": uid, "attrs": attributes, "parents": parents})),
            );
        }
    }
    format!("{:#}\n", json!(entities))
}
