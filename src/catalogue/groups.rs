//! Roles from an identity provider: SCIM 2.0 groups, or Keycloak's groups and realm roles.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::draft::{Draft, Place, Source};
use crate::error::{Error, Result};
use crate::policy::{CatalogueEntry, Kind};

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// SCIM's attribute names are not case-sensitive.
fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let mut fields = object.as_object().into_iter().flatten();
    let found = fields.find(|(key, _)| key.eq_ignore_ascii_case(name));
    found.map_or(&Value::Null, |(_, value)| value)
}

fn text<'a>(object: &'a Value, name: &str) -> &'a str {
    field(object, name).as_str().unwrap_or_default()
}

fn texts(value: &Value) -> impl Iterator<Item = String> {
    let strings = items(value).iter().filter_map(Value::as_str);
    strings.map(str::to_owned)
}

pub fn read<'a>(source: Source<'a>, json: &Value, draft: &mut Draft<'a>) -> Result<()> {
    let top = json
        .as_array()
        .map_or(std::slice::from_ref(json), |all| all);
    let has = |name: &str| top.iter().any(|each| !field(each, name).is_null());
    if has("realm") || has("groups") && !has("schemas") {
        top.iter().try_for_each(|each| realm(source, each, draft))
    } else if has("Resources") || has("displayName") {
        scim(source, top, draft)
    } else if has("path") || has("subGroups") {
        let no_roles = BTreeSet::new();
        top.iter()
            .try_for_each(|group| keycloak_group(source, group, None, &no_roles, draft))
    } else {
        Err(Error::input(
            source.name,
            "this JSON is no SCIM or Keycloak export of groups, and no Cedar schema",
        ))
    }
}

/// `pages` are list responses, or the groups themselves.
fn scim<'a>(source: Source<'a>, pages: &[Value], draft: &mut Draft<'a>) -> Result<()> {
    let resources: Vec<&Value> = pages
        .iter()
        .flat_map(|page| match field(page, "Resources") {
            Value::Array(resources) => &resources[..],
            _ => std::slice::from_ref(page),
        })
        .collect();
    let totals = pages.iter().map(|page| field(page, "totalResults"));
    let total = totals.filter_map(Value::as_u64).max().unwrap_or(0);
    if total > resources.len() as u64 {
        return Err(Error::input(
            source.place_of("totalResults"),
            format!(
                "it holds {} of {total} results; export every page, and put them in one JSON list",
                resources.len()
            ),
        ));
    }
    let groups: Vec<&Value> = resources
        .into_iter()
        .filter(|resource| field(resource, "userName").is_null())
        .collect();
    let mut parents: BTreeMap<&str, BTreeSet<String>> = groups
        .iter()
        .map(|group| (text(group, "id"), BTreeSet::new()))
        .collect();
    for group in &groups {
        for member in items(field(group, "members")) {
            let (id, sort) = (text(member, "value"), text(member, "type"));
            let is_group =
                sort.eq_ignore_ascii_case("group") || text(member, "$ref").contains("/Groups/");
            let is_user =
                sort.eq_ignore_ascii_case("user") || text(member, "$ref").contains("/Users/");
            match parents.get_mut(id) {
                Some(own) if !is_user => _ = own.insert(text(group, "id").into()),
                None if is_group => {
                    return Err(Error::input(
                        source.place_of(id),
                        format!("the member {id:?} is a group that the export lacks"),
                    ));
                }
                _ => {}
            }
        }
    }
    for group in groups {
        let (id, name) = (text(group, "id"), text(group, "displayName"));
        let entry = CatalogueEntry {
            name: name.into(),
            description: text(group, "description").into(),
            parents: parents[id].clone(),
            ..CatalogueEntry::default()
        };
        let sought = if name.is_empty() { id } else { name };
        draft.add(Place::Of(source, sought.into()), Kind::Role, id, entry)?;
    }
    Ok(())
}

/// Whoever is in a group, or holds a composite role, holds the realm roles that it grants.
fn realm<'a>(source: Source<'a>, realm: &Value, draft: &mut Draft<'a>) -> Result<()> {
    let roles = items(&realm["roles"]["realm"]);
    for role in roles {
        let name = text(role, "name");
        let entry = CatalogueEntry {
            name: name.into(),
            description: text(role, "description").into(),
            parents: texts(&role["composites"]["realm"]).collect(),
            ..CatalogueEntry::default()
        };
        draft.add(Place::Of(source, name.into()), Kind::Role, name, entry)?;
    }
    let names = roles.iter().map(|role| text(role, "name")).collect();
    items(&realm["groups"])
        .iter()
        .try_for_each(|group| keycloak_group(source, group, None, &names, draft))
}

/// A group's id is its path, which is what Keycloak puts in a token.
fn keycloak_group<'a>(
    source: Source<'a>,
    group: &Value,
    parent: Option<&str>,
    realm_roles: &BTreeSet<&str>,
    draft: &mut Draft<'a>,
) -> Result<()> {
    let name = text(group, "name");
    let (path, sought) = match text(group, "path") {
        "" if name.is_empty() => (String::new(), ""),
        "" => (format!("{}/{name}", parent.unwrap_or_default()), name),
        path => (path.to_owned(), path),
    };
    let place = Place::Of(source, sought.into());
    let children = items(&group["subGroups"]);
    if group["subGroupCount"].as_u64() > Some(children.len() as u64) {
        return Err(place.fault(format!(
            "the subgroups of {path} are left out; export the realm with its groups"
        )));
    }
    let granted = texts(&group["realmRoles"]).filter(|role| realm_roles.contains(role.as_str()));
    let description = match text(group, "description") {
        "" => texts(&group["attributes"]["description"]).collect(),
        own => own.to_owned(),
    };
    let entry = CatalogueEntry {
        name: name.into(),
        description,
        parents: granted.chain(parent.map(str::to_owned)).collect(),
        ..CatalogueEntry::default()
    };
    draft.add(place, Kind::Role, &path, entry)?;
    children
        .iter()
        .try_for_each(|child| keycloak_group(source, child, Some(&path), realm_roles, draft))
}
