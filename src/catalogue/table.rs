//! A catalogue as CSV: `kind` and `id`, and optionally `name`, `parent`, `description`, `type`, `tags` and `cedar`.

use std::sync::LazyLock;

use regex::Regex;

use super::draft::{Draft, Place, Source};
use crate::error::Result;
use crate::policy::{Attribute, CatalogueEntry, CedarName, Kind};
use crate::records::{Records, listed};

pub fn read(source: Source, draft: &mut Draft) -> Result<()> {
    let records = Records::parse(source.name, source.text, "kind")?;
    let (kind, id) = (records.required(&["kind"])?, records.required(&["id"])?);
    let [name, parent, description, value_type, tags, cedar] = [
        &["name"][..],
        &["parent", "parents"],
        &["description"],
        &["type"],
        &["tags", "tag"],
        &["cedar"],
    ]
    .map(|names| records.column(names));
    for row in &records.rows {
        let place = Place::Known(records.place(row));
        let kind = match row.cell(kind).to_lowercase().as_str() {
            "role" | "group" => Kind::Role,
            "action" => Kind::Action,
            "resource" => Kind::Resource,
            "attribute" => {
                let attribute = Attribute {
                    value_type: serde_json::from_value(row.cell(value_type).to_lowercase().into())
                        .map_err(|_| {
                            place.fault("an attribute needs a `type`: boolean, integer, decimal, string, set, ip or user")
                        })?,
                    name: row.cell(name).into(),
                    description: row.cell(description).into(),
                };
                draft.add_attribute(&place, row.cell(id), attribute)?;
                continue;
            }
            other => {
                return Err(place.fault(format!(
                    "the kind {other:?} is not role, action, resource or attribute"
                )));
            }
        };
        if kind != Kind::Resource && !row.cell(tags).is_empty() {
            return Err(place.fault("only a resource has tags"));
        }
        let entry = CatalogueEntry {
            name: row.cell(name).into(),
            description: row.cell(description).into(),
            parents: listed(row.cell(parent)).into_iter().collect(),
            tags: listed(row.cell(tags)).into_iter().collect(),
            cedar: cedar_name(&place, kind, row.cell(cedar))?,
        };
        draft.add(place, kind, row.cell(id), entry)?;
    }
    Ok(())
}

fn cedar_name(place: &Place, kind: Kind, cell: &str) -> Result<Option<CedarName>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^((?:[A-Za-z_][A-Za-z0-9_]*::)*[A-Za-z_][A-Za-z0-9_]*)(?:::"([^"\\]*)")?$"#)
            .expect("the pattern is valid")
    });
    if cell.is_empty() {
        return Ok(None);
    }
    let parts = NAME.captures(cell).ok_or_else(|| {
        place.fault(format!(
            "{cell:?} is no Cedar name; write a type such as App::Photo or an entity such as Role::\"nurse\""
        ))
    })?;
    let name = CedarName {
        entity_type: parts[1].into(),
        entity: parts.get(2).map(|entity| entity.as_str().into()),
    };
    let is_action = name.entity.is_some() && name.entity_type.rsplit("::").next() == Some("Action");
    if is_action != (kind == Kind::Action) {
        return Err(place.fault("an action, and nothing else, is named as Action::\"view\""));
    }
    Ok(Some(name))
}
