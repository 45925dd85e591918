//! The catalogue and the bindings from their quads.

use std::collections::BTreeSet;

use crate::policy::{
    Attribute, Binding, Bindings, Catalogue, CatalogueEntry, CedarName, Kind, Target, TermBinding,
};
use crate::store::names::{from_word, local_id};
use crate::store::node::{Graph, Node, each};

pub(super) fn read<'a>(graph: &'a Graph<'a>) -> Result<Bindings, String> {
    let mut catalogue = Catalogue::default();
    for (kind, id, entry) in each(graph.all(&["CatalogueEntry"]), entry)? {
        catalogue.entries.entry(kind).or_default().insert(id, entry);
    }
    let attributes = each(graph.all(&["CatalogueAttribute"]), attribute)?;
    catalogue.attributes.extend(attributes);
    let stated = |node: Node| Some((node.ids("prov:wasDerivedFrom").next(), binding(node)?));
    Ok(Bindings {
        catalogue: catalogue.into(),
        stated: each(graph.all(&["Binding"]), stated)?,
    })
}

fn entry(node: Node) -> Option<(Kind, String, CatalogueEntry)> {
    let entry = CatalogueEntry {
        name: node.text("dct:title").unwrap_or_default(),
        description: node.text("dct:description").unwrap_or_default(),
        parents: node.ids("dct:isPartOf").collect(),
        tags: node.ids("hasTag").collect(),
        cedar: node.text("cedarType").map(|entity_type| CedarName {
            entity_type,
            entity: node.text("cedarEntity"),
        }),
    };
    let kind = from_word(node.value("termKind")?).filter(|kind| *kind != Kind::Purpose)?;
    Some((kind, node.text("dct:identifier")?, entry))
}

fn attribute(node: Node) -> Option<(String, Attribute)> {
    let attribute = Attribute {
        value_type: from_word(node.value("valueType")?)?,
        name: node.text("dct:title").unwrap_or_default(),
        description: node.text("dct:description").unwrap_or_default(),
    };
    Some((node.text("dct:identifier")?, attribute))
}

fn binding(node: Node) -> Option<Binding> {
    if let Some(definition) = node.value("factDefinition") {
        return serde_json::from_str(definition).ok().map(Binding::Fact);
    }
    let target = |iri: &str| match local_id(iri)? {
        ("prefix", prefix) => Some(Target::Prefix(prefix)),
        ("tag", tag) => Some(Target::Tag(tag)),
        (_, id) => Some(Target::Entry(id)),
    };
    let targets = |property| {
        node.values(property)
            .map(target)
            .collect::<Option<BTreeSet<_>>>()
    };
    Some(Binding::Term(TermBinding {
        kind: from_word(node.value("termKind")?)?,
        words: node.text("boundWords")?,
        wholly: targets("boundTo")?,
        partly: targets("boundToPartOf")?,
    }))
}
