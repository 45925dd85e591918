//! The requirements of an OSCAL catalogue: each leaf of each control's statement.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::requirement::Requirement;
use crate::lexicon;
use crate::policy::Control;

const UNSTATED: &str = "a stated value";

static INSERTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{\s*insert:\s*param,\s*([^\s}]+)\s*\}\}").expect("the pattern is valid")
});
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([^\]]+)\]\([^)\s]*\)").expect("the pattern is valid"));

/// By id. A statement may insert any of the catalogue's, whichever group or control declares it.
type Parameters<'a> = HashMap<&'a str, &'a Value>;

fn items<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn words(value: &Value) -> Option<&str> {
    value.as_str().map(str::trim).filter(|own| !own.is_empty())
}

fn property<'a>(owner: &'a Value, name: &str) -> Option<&'a str> {
    let found = items(owner, "props").find(|each| each["name"] == name);
    words(&found?["value"])
}

/// The catalogue, its groups and its controls in the order of the file, each with whether it is a control.
fn owners(owner: &Value, is_control: bool) -> Vec<(&Value, bool)> {
    let controls = items(owner, "controls").flat_map(|each| owners(each, true));
    let groups = items(owner, "groups").flat_map(|each| owners(each, false));
    let own = [(owner, is_control)].into_iter();
    own.chain(controls).chain(groups).collect()
}

pub(super) fn requirements(catalogue: &Value) -> Vec<Requirement> {
    let owners = owners(catalogue, false);
    let declared = owners.iter().flat_map(|(owner, _)| items(owner, "params"));
    let parameters: Parameters = declared
        .filter_map(|each| Some((words(&each["id"])?, each)))
        .collect();
    let is_withdrawn = |control: &Value| {
        property(control, "status").is_some_and(|own| own.eq_ignore_ascii_case("withdrawn"))
    };
    let in_force = owners
        .iter()
        .filter(|(owner, is_control)| *is_control && !is_withdrawn(owner));
    in_force
        .flat_map(|(control, _)| of_control(control, &parameters))
        .collect()
}

/// A part of a statement, with what it takes from the parts above it.
#[derive(Clone)]
struct Leaf<'a> {
    id: String,
    /// The id of the nearest part that has one.
    statement: Option<&'a str>,
    prose: String,
}

fn of_control(control: &Value, parameters: &Parameters) -> Vec<Requirement> {
    let control_id = words(&control["id"]).unwrap_or_default();
    let top = Leaf {
        id: control_id.into(),
        statement: None,
        prose: String::new(),
    };
    let statements = Vec::from_iter(items(control, "parts").filter(|it| it["name"] == "statement"));
    let leaves = statements.iter().zip(1..).flat_map(|(part, position)| {
        leaves(part, (statements.len() > 1).then_some(position), &top)
    });
    let requirement = |leaf: Leaf| Requirement {
        citation: leaf.id.to_uppercase(),
        text: as_sentence(&filled(&leaf.prose, parameters)),
        control: Some(Control {
            id: control_id.into(),
            statement: leaf.statement.map(str::to_owned),
        }),
        id: leaf.id,
    };
    leaves
        .filter(|leaf| !leaf.prose.is_empty())
        .map(requirement)
        .collect()
}

/// A part without an id is named by its label, or else by its `position` among its siblings.
fn leaves<'a>(part: &'a Value, position: Option<usize>, above: &Leaf<'a>) -> Vec<Leaf<'a>> {
    let label = property(part, "label").map(|label| label.trim_matches(['(', ')', '[', ']', '.']));
    let id = match (words(&part["id"]), position, label) {
        (Some(id), ..) => id.replace("_smt", ""),
        (None, None, _) => above.id.clone(),
        (None, Some(_), Some(label)) => format!("{}.{label}", above.id),
        (None, Some(position), None) => format!("{}.{position}", above.id),
    };
    let prose = words(&part["prose"]).unwrap_or_default();
    let own = Leaf {
        id,
        statement: words(&part["id"]).or(above.statement),
        prose: format!("{} {prose}", above.prose).trim().into(),
    };
    let inner = items(part, "parts").filter(|inner| inner["name"] == "item");
    let below: Vec<Leaf> = inner
        .zip(1..)
        .flat_map(|(inner, position)| leaves(inner, Some(position), &own))
        .collect();
    if below.is_empty() { vec![own] } else { below }
}

/// A parameter's values, or else what the catalogue says that they will be.
fn wording(parameter: &Value) -> Option<String> {
    let joined = |owner: &Value, key: &str, word: &str| {
        let all = Vec::from_iter(items(owner, key).filter_map(words));
        (!all.is_empty()).then(|| all.join(word))
    };
    let constraint = || items(parameter, "constraints").find_map(|it| words(&it["description"]));
    joined(parameter, "values", " and ")
        .or_else(|| constraint().map(str::to_owned))
        .or_else(|| joined(&parameter["select"], "choice", " or "))
        .or_else(|| words(&parameter["label"]).map(str::to_owned))
}

fn filled(prose: &str, parameters: &Parameters) -> String {
    let insert = |found: &Captures| {
        let parameter = parameters.get(&found[1]);
        let known = parameter.and_then(|parameter| wording(parameter));
        known.unwrap_or_else(|| UNSTATED.into())
    };
    // A choice may insert a parameter in its turn.
    let once = INSERTION.replace_all(prose, insert);
    let twice = INSERTION.replace_all(&once, insert);
    let whole = INSERTION.replace_all(&twice, UNSTATED);
    let plain = LINK.replace_all(&whole, "$1");
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Controls are imperatives, and a hypothesis needs a subject.
fn as_sentence(prose: &str) -> String {
    let prose = prose.trim_end_matches(" and").trim_end_matches(" or");
    let prose = prose.trim_end_matches([';', '.', ',', ' ']);
    let is_verb = |word: &str| lexicon::is_verb(&word.to_lowercase().replace([',', ':'], ""));
    match prose.split_once(' ') {
        Some((verb, rest)) if is_verb(verb) => {
            format!("The organisation shall {} {rest}.", verb.to_lowercase())
        }
        _ => format!("{prose}."),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(catalogue: &Value) -> Vec<String> {
        let all = requirements(catalogue).into_iter();
        all.map(|each| format!("{} {}", each.id, each.text))
            .collect()
    }

    fn stating(id: &str, prose: &str) -> Value {
        json!({"id": id, "parts": [{"id": format!("{id}_smt"), "name": "statement", "prose": prose}]})
    }

    #[test]
    fn a_parameter_gives_its_values_wherever_it_is_declared() {
        let mut control = stating("a-1", "Lock desks after {{ insert: param, idle }}.");
        control["params"] = json!([
            {"id": "how", "select": {"choice": ["a key", "{{ insert: param, other }}"]}},
            {"id": "other", "label": "another lock"},
            {"id": "circle", "select": {"choice": ["{{ insert: param, circle }}"]}},
        ]);
        control["controls"] = json!([
            stating("a-1.1", "Lock [desks](#a-1) with {{ insert: param, how }}."),
            stating("a-1.2", "Test locks {{insert: param, often}}."),
            stating("a-1.3", "Keep {{ insert: param, circle }}."),
        ]);
        let catalogue = json!({
            "params": [{"id": "often", "label": "a frequency", "constraints": [{"description": "yearly"}]}],
            "groups": [{
                "params": [{"id": "idle", "label": "a period", "values": ["15 minutes"]}],
                "controls": [control],
            }],
        });
        assert_eq!(
            read(&catalogue),
            [
                "a-1 The organisation shall lock desks after 15 minutes.",
                "a-1.1 The organisation shall lock desks with a key or another lock.",
                "a-1.2 The organisation shall test locks yearly.",
                "a-1.3 The organisation shall keep a stated value.",
            ]
        );
    }

    #[test]
    fn a_withdrawn_control_is_left_out() {
        let mut old = stating("a-1", "Lock desks.");
        old["props"] = json!([{"name": "status", "value": "Withdrawn"}]);
        let catalogue = json!({"controls": [old, stating(" a-2 ", "Lock doors.")]});
        let found = requirements(&catalogue);
        assert_eq!(found.len(), 1);
        assert_eq!(found[0].control.as_ref().unwrap().id, "a-2");
    }

    #[test]
    fn parts_without_ids_are_named_by_label_or_place() {
        let parts = json!([
            {"name": "item", "props": [{"name": "label", "value": "(a)"}], "prose": "desks; and"},
            {"name": "item", "prose": "doors."},
        ]);
        let catalogue = json!({"controls": [
            {"id": "a-1", "parts": [{"name": "statement", "prose": "Lock all", "parts": parts}]},
            {"id": "a-2", "parts": [{"name": "statement", "prose": "Test locks."}]},
        ]});
        assert_eq!(
            read(&catalogue),
            [
                "a-1.a The organisation shall lock all desks.",
                "a-1.2 The organisation shall lock all doors.",
                "a-2 The organisation shall test locks.",
            ]
        );
    }
}
