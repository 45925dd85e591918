//! The catalogue and the bindings as quads.

use super::{Writer, number, text};
use crate::policy::{Binding, Kind, Target};
use crate::store::names::{individual, node, term, word};

fn target(kind: Kind, target: &Target) -> oxigraph::model::NamedNode {
    match target {
        Target::Entry(id) => individual(&format!("{kind}-entry"), id),
        Target::Prefix(prefix) => individual("prefix", prefix),
        Target::Tag(tag) => individual("tag", tag),
    }
}

fn given(value: &str) -> Option<oxigraph::model::Literal> {
    (!value.is_empty()).then(|| text(value))
}

impl Writer<'_> {
    pub(super) fn bindings(&mut self) {
        let policy = self.policy;
        let catalogue = &policy.bindings.catalogue;
        self.graph = node("catalogue");
        for (&kind, entries) in &catalogue.entries {
            let entry_node = |id: &String| target(kind, &Target::Entry(id.clone()));
            for (id, entry) in entries {
                let own = entry_node(id);
                self.typed(&own, "CatalogueEntry");
                self.add(&own, "termKind", text(&word(&kind)));
                self.add(&own, "dct:identifier", text(id));
                self.add_all(&own, "dct:title", given(&entry.name));
                self.add_all(&own, "dct:description", given(&entry.description));
                self.add_all(&own, "dct:isPartOf", entry.parents.iter().map(entry_node));
                let tags = entry.tags.iter().map(|tag| individual("tag", tag));
                self.add_all(&own, "hasTag", tags);
                if let Some(cedar) = &entry.cedar {
                    self.add(&own, "cedarType", text(&cedar.entity_type));
                    self.add_all(&own, "cedarEntity", cedar.entity.as_deref().map(text));
                }
            }
        }
        for (id, attribute) in &catalogue.attributes {
            let own = individual("attribute", id);
            self.typed(&own, "CatalogueAttribute");
            self.add(&own, "dct:identifier", text(id));
            self.add(&own, "valueType", text(&word(&attribute.value_type)));
            self.add_all(&own, "dct:title", given(&attribute.name));
            self.add_all(&own, "dct:description", given(&attribute.description));
        }
        for (position, (statement, binding)) in policy.bindings.stated.iter().enumerate() {
            let unstated = || format!("profile-{position}");
            let own = individual("binding", &statement.clone().unwrap_or_else(unstated));
            self.typed(&own, "Binding");
            self.add(&own, "position", number(position));
            let statement = statement.iter().map(|id| individual("sentence", id));
            self.add_all(&own, "prov:wasDerivedFrom", statement);
            let binding = match binding {
                Binding::Term(binding) => binding,
                Binding::Fact(binding) => {
                    let definition = serde_json::json!(binding).to_string();
                    self.add(&own, "factDefinition", text(&definition));
                    continue;
                }
            };
            let kind = binding.kind;
            self.add(&own, "termKind", text(&word(&kind)));
            self.add(&own, "boundWords", text(&binding.words));
            let named = policy.vocabulary[kind].named(&binding.words);
            self.add_all(&own, "boundTerm", named.map(|name| term(kind, name)));
            let to = |each| target(kind, each);
            self.add_all(&own, "boundTo", binding.wholly.iter().map(to));
            self.add_all(&own, "boundToPartOf", binding.partly.iter().map(to));
        }
    }
}
