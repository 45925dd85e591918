//! From a Cedar schema in its own syntax to the same in JSON.

use pest::Parser;
use pest::error::LineColLocation;
use serde_json::{Map, Value, json};

use super::draft::Source;
use crate::error::{Error, Result};

/// Deeper nesting could exhaust the stack.
const DEEPEST: i32 = 64;

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/cedar-schema.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub fn to_json(source: Source) -> Result<Value> {
    let mut depths = source.text.bytes().scan(0, |depth, byte| {
        *depth += i32::from(b"{<".contains(&byte)) - i32::from(b"}>".contains(&byte));
        *depth = 0.max(*depth);
        Some(*depth)
    });
    if depths.any(|depth| depth > DEEPEST) {
        let cause = format!("its types are nested more than {DEEPEST} deep");
        return Err(Error::input(source.name, cause));
    }
    let pairs = Grammar::parse(Rule::schema, source.text).map_err(|error| {
        let (LineColLocation::Pos((line, column)) | LineColLocation::Span((line, column), _)) =
            error.line_col;
        Error::input(
            format!("{}:{line}:{column}", source.name),
            format!("this is no Cedar schema: {}", error.variant.message()),
        )
    })?;
    let mut schema = json!({});
    for pair in pairs {
        if pair.as_rule() == Rule::namespace {
            let name = part(&pair, Rule::path).map_or("", |path| path.as_str());
            for declaration in pair.into_inner() {
                declare(&declaration, name, &mut schema);
            }
        } else {
            declare(&pair, "", &mut schema);
        }
    }
    Ok(schema)
}

fn part<'a>(pair: &Pair<'a>, wanted: Rule) -> Option<Pair<'a>> {
    let mut parts = pair.clone().into_inner();
    parts.find(|part| part.as_rule() == wanted)
}

/// What a part of the pair holds.
fn within<'a>(pair: &Pair<'a>, wanted: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    part(pair, wanted).into_iter().flat_map(Pair::into_inner)
}

fn name(pair: &Pair) -> String {
    let written = pair.as_str().trim();
    serde_json::from_str(written).unwrap_or_else(|_| written.trim_matches('"').into())
}

fn annotations(pair: &Pair) -> Map<String, Value> {
    let parts = pair.clone().into_inner();
    let annotation = |each: Pair| {
        let text = part(&each, Rule::text)?;
        Some((name(&part(&each, Rule::word)?), name(&text).into()))
    };
    parts
        .filter(|part| part.as_rule() == Rule::annotation)
        .filter_map(annotation)
        .collect()
}

/// The type that a pair ends with.
fn last_type(pair: &Pair) -> Value {
    let last = pair.clone().into_inner().next_back();
    last.as_ref().map_or(Value::Null, value_type)
}

fn value_type(pair: &Pair) -> Value {
    let attribute = |attribute: Pair| {
        let named = part(&attribute, Rule::word).or_else(|| part(&attribute, Rule::text))?;
        let mut described = last_type(&attribute);
        described["annotations"] = annotations(&attribute).into();
        Some((name(&named), described))
    };
    match pair.as_rule() {
        Rule::set => json!({"type": "Set", "element": last_type(pair)}),
        Rule::record => {
            let attributes: Map<_, _> = pair.clone().into_inner().filter_map(attribute).collect();
            json!({"type": "Record", "attributes": attributes})
        }
        _ => json!({"type": "EntityOrCommon", "name": pair.as_str()}),
    }
}

fn action_reference(reference: Pair) -> Value {
    match (part(&reference, Rule::path), part(&reference, Rule::text)) {
        (Some(path), Some(id)) => json!({"type": path.as_str(), "id": name(&id)}),
        _ => json!({"id": name(&reference)}),
    }
}

fn declare(pair: &Pair, namespace: &str, schema: &mut Value) {
    let names = |wanted: Rule| within(pair, wanted).map(|each| name(&each));
    let listed = |wanted: Rule| names(wanted).collect::<Vec<_>>();
    let (section, mut definition) = match pair.as_rule() {
        Rule::entity => (
            "entityTypes",
            json!({
                "memberOfTypes": listed(Rule::parents),
                "enum": listed(Rule::choices),
                "shape": part(pair, Rule::record).as_ref().map(value_type),
            }),
        ),
        Rule::action => (
            "actions",
            json!({
                "memberOf": within(pair, Rule::parents).map(action_reference).collect::<Vec<_>>(),
                "appliesTo": {
                    "principalTypes": listed(Rule::principals),
                    "resourceTypes": listed(Rule::resources),
                    "context": part(pair, Rule::context).as_ref().map(last_type),
                },
            }),
        ),
        Rule::common => ("commonTypes", last_type(pair)),
        _ => return,
    };
    definition["annotations"] = annotations(pair).into();
    for name in names(Rule::names) {
        schema[namespace][section][name] = definition.clone();
    }
}
