//! Expectations from JSON Lines or CSV.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::{Expectation, Expected};
use crate::error::{Error, Result};
use crate::policy::{Catalogue, Request, SUBJECT_ID, TAGS};
use crate::records::{Records, column_key, listed};

/// Fields and columns for people, which a test ignores.
const REMARKS: [&str; 5] = ["note", "comment", "remark", "description", "why"];

type Fields = Map<String, Value>;

impl Expectation {
    pub(crate) fn parse(name: &str, text: &str, catalogue: &Catalogue) -> Result<Vec<Self>> {
        let is_json = [".jsonl", ".json"]
            .iter()
            .any(|end| name.to_lowercase().ends_with(end));
        let rows = if is_json || text.trim_start().starts_with('{') {
            json_rows(name, text)?
        } else {
            csv_rows(name, text, catalogue)?
        };
        if rows.is_empty() {
            return Err(Error::input(name, "it holds no test"));
        }
        let (mut tests, mut places) = (Vec::new(), HashMap::new());
        for (place, fields) in rows {
            let test = Self::new(&place, fields).map_err(|cause| Error::input(&place, cause))?;
            if let Some(first) = places.insert(test.id.clone(), place) {
                let cause = format!("the id {:?} is used at {first} too", test.id);
                return Err(Error::input(test.place, cause));
            }
            tests.push(test);
        }
        Ok(tests)
    }

    fn new(place: &str, mut fields: Fields) -> Result<Self, String> {
        fields.retain(|key, _| !REMARKS.contains(&key.trim_end_matches('s')));
        let id = match fields.remove("id") {
            Some(Value::String(id)) => id,
            Some(other) => other.to_string(),
            None => place.into(),
        };
        let expected = fields.remove("expect").and_then(|word| {
            let word = word.as_str()?.to_lowercase().replace([' ', '_'], "-");
            serde_json::from_value(word.into()).ok()
        });
        let expected = expected.ok_or(
            "`expect` must be permit, deny, conditional, not-applicable, not-permit or never",
        )?;
        let except = match fields.remove("except") {
            Some(_) if expected != Expected::Never => {
                return Err("`except` belongs to a test that expects never".into());
            }
            Some(Value::String(role)) => vec![role],
            Some(roles) => serde_json::from_value(roles)
                .map_err(|_| "`except` is a role, or a list of them")?,
            None => Vec::new(),
        };
        if expected == Expected::Never {
            let slots = ["subject", "action", "resource"];
            if let Some(key) = fields.keys().find(|key| !slots.contains(&key.as_str())) {
                return Err(format!(
                    "an invariant holds in all circumstances, so it takes no `{key}`"
                ));
            }
            for slot in slots {
                fields.entry(slot).or_insert(Value::Null);
            }
        }
        let request: Request =
            serde_json::from_value(fields.into()).map_err(|error| error.to_string())?;
        Ok(Self {
            id,
            place: place.into(),
            expected,
            request,
            except,
        })
    }
}

fn json_rows(name: &str, text: &str) -> Result<Vec<(String, Fields)>> {
    let row = |(line, number): (&str, usize)| {
        let place = format!("{name}:{number}");
        match serde_json::from_str(line) {
            _ if !line.starts_with('{') => Err(Error::input(
                place,
                "write each test as one JSON object on a line of its own",
            )),
            Ok(fields) => Ok((place, fields)),
            Err(error) => {
                let cause = error.to_string().replace(" at line 1 column", " at column");
                Err(Error::input(place, cause))
            }
        }
    };
    let lines = text.lines().map(str::trim).zip(1..);
    lines
        .filter(|(line, _)| !line.is_empty())
        .map(row)
        .collect()
}

fn csv_rows(name: &str, text: &str, catalogue: &Catalogue) -> Result<Vec<(String, Fields)>> {
    let records = Records::parse(name, text, "expect")?;
    records.required(&["expect"])?;
    let mut rows = Vec::new();
    for row in &records.rows {
        let mut fields = json!({});
        for (column, title) in records.header.iter().enumerate() {
            let cell = row.cell(column);
            if !cell.is_empty() {
                read_cell(title, cell, catalogue, &mut fields)
                    .map_err(|cause| records.fault(row, cause))?;
            }
        }
        let mut fields = fields.as_object().cloned().unwrap_or_default();
        fields.entry("subject").or_insert(Value::Null);
        rows.push((records.place(row), fields));
    }
    Ok(rows)
}

fn read_cell(
    title: &str,
    cell: &str,
    catalogue: &Catalogue,
    fields: &mut Value,
) -> Result<(), String> {
    let ids = catalogue.attributes.keys().map(String::as_str);
    let mut ids = [title, SUBJECT_ID, TAGS].into_iter().chain(ids);
    let is_meant =
        |id: &&str| column_key(id) == column_key(title) && catalogue.attribute_type(id).is_some();
    if let Some(id) = ids.find(is_meant).or(title.contains('.').then_some(title)) {
        fields["attributes"][id] = json!(catalogue.read_value(id, cell)?);
        return Ok(());
    }
    match column_key(title).as_str() {
        "subject" | "role" | "roles" => fields["subject"] = listed(cell).into(),
        key @ ("action" | "resource" | "purpose" | "except") => fields[key] = listed(cell).into(),
        "facts" | "fact" => {
            for pair in listed(cell) {
                let parsed = pair.rsplit_once('=').and_then(|(id, value)| {
                    let value: Value = serde_json::from_str(&value.to_lowercase()).ok()?;
                    Some((id.trim(), value))
                });
                let (id, value) = parsed.ok_or("write facts as `own=true; amount-dollars=250`")?;
                fields["facts"][id] = value;
            }
        }
        key => fields[key] = cell.into(),
    }
    Ok(())
}
