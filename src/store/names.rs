//! The IRIs in the graph.

use oxigraph::model::NamedNode;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::policy::Kind;

/// The version of the graph's shape. A later release reads every earlier one.
pub const FORMAT: i64 = 2;

pub const PREFIXES: [(&str, &str); 9] = [
    ("ord", "urn:ordain:"),
    ("odrl", "http://www.w3.org/ns/odrl/2/"),
    ("skos", "http://www.w3.org/2004/02/skos/core#"),
    ("prov", "http://www.w3.org/ns/prov#"),
    ("oa", "http://www.w3.org/ns/oa#"),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("xsd", "http://www.w3.org/2001/XMLSchema#"),
    ("dct", "http://purl.org/dc/terms/"),
];

/// What is escaped when a name becomes part of an IRI.
pub const ID_ESCAPES: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_');

/// The IRI that a name such as `odrl:target` stands for.
pub fn expand(name: &str) -> String {
    let (prefix, local) = name.split_once(':').unwrap_or(("ord", name));
    let namespace = PREFIXES
        .iter()
        .find(|(known, _)| *known == prefix)
        .map_or("urn:ordain:", |(_, namespace)| namespace);
    [namespace, local].concat()
}

pub fn node(name: &str) -> NamedNode {
    NamedNode::new_unchecked(expand(name))
}

/// The IRI of one thing of a sort, such as `urn:ordain:role:night%20nurse`.
pub fn individual(sort: &str, id: &str) -> NamedNode {
    NamedNode::new_unchecked(format!(
        "urn:ordain:{sort}:{}",
        percent_encoding::utf8_percent_encode(id, ID_ESCAPES)
    ))
}

/// The sort and the id in an IRI that [`individual`] made.
pub fn local_id(iri: &str) -> Option<(&str, String)> {
    let (sort, id) = iri.strip_prefix("urn:ordain:")?.split_once(':')?;
    Some((
        sort,
        percent_encoding::percent_decode_str(id)
            .decode_utf8()
            .ok()?
            .into(),
    ))
}

pub fn term(kind: Kind, term: &str) -> NamedNode {
    individual(&word(&kind), term)
}

/// What stands for every term of a kind.
pub fn everything(kind: Kind) -> NamedNode {
    node(["anyone", "anyAction", "anything", "anyPurpose"][kind as usize])
}

/// The properties of a rule's subject, action and resource: the term, its exclusions, its words and their place.
pub const SCOPES: [(Kind, [&str; 4]); 3] = [
    (
        Kind::Role,
        [
            "odrl:assignee",
            "exceptAssignee",
            "assigneeWords",
            "assigneeSelector",
        ],
    ),
    (
        Kind::Action,
        [
            "odrl:action",
            "exceptAction",
            "actionWords",
            "actionSelector",
        ],
    ),
    (
        Kind::Resource,
        [
            "odrl:target",
            "exceptTarget",
            "targetWords",
            "targetSelector",
        ],
    ),
];

/// An enum's name in JSON, which is also its value in the graph.
pub fn word(value: &impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .unwrap_or_default()
}

pub fn from_word<T: DeserializeOwned>(word: &str) -> Option<T> {
    serde_json::from_value(word.into()).ok()
}
