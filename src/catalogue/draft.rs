//! A catalogue while it is read, and the checks that every format shares.

use std::collections::HashMap;

use petgraph::graphmap::DiGraphMap;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::policy::{Attribute, Catalogue, CatalogueEntry, Kind, OWNERS};

/// A catalogue that is being read, with the place of each entry.
#[derive(Default)]
pub struct Draft<'a> {
    pub catalogue: Catalogue,
    pub places: HashMap<(Kind, String), Place<'a>>,
}

/// A file in which a line is found by what it says, as in JSON.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    /// The line on which a name first stands, in quotation marks if it does anywhere.
    pub fn place_of(&self, name: &str) -> String {
        let quoted = Value::from(name).to_string();
        let at = self.text.find(&quoted).or_else(|| self.text.find(name));
        let line = crate::xml::line_at(self.text, at.unwrap_or(0));
        format!("{}:{line}", self.name)
    }
}

/// Where an entry is stated. Finding a line takes a search, which only an error is worth.
pub enum Place<'a> {
    Known(String),
    Of(Source<'a>, String),
}

impl Place<'_> {
    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(self.citation(), cause)
    }

    pub fn citation(&self) -> String {
        match self {
            Self::Known(place) => place.clone(),
            Self::Of(source, name) => source.place_of(name),
        }
    }
}

impl<'a> Draft<'a> {
    pub fn size(&self) -> usize {
        self.places.len() + self.catalogue.attributes.len()
    }

    pub fn add(
        &mut self,
        place: Place<'a>,
        kind: Kind,
        id: &str,
        entry: CatalogueEntry,
    ) -> Result<()> {
        if id.is_empty() {
            return Err(place.fault(format!("the {kind} has no id")));
        }
        if id.contains(|letter: char| letter.is_control() || "“”".contains(letter)) {
            return Err(place.fault(format!(
                "the id {id:?} has a control character or a curly quotation mark"
            )));
        }
        if let Some(first) = self.places.get(&(kind, id.into())) {
            return Err(place.fault(format!(
                "the {kind} {id:?} is listed at {} too; give several parents in one cell, parted by semicolons",
                first.citation()
            )));
        }
        self.places.insert((kind, id.into()), place);
        let entries = self.catalogue.entries.entry(kind).or_default();
        entries.insert(id.into(), entry);
        Ok(())
    }

    pub fn add_attribute(&mut self, place: &Place, id: &str, attribute: Attribute) -> Result<()> {
        if !is_attribute_id(id) {
            return Err(place.fault(format!(
                "{id:?} is no attribute's id; write subject.NAME, resource.NAME or context.NAME, with letters, figures, - and _"
            )));
        }
        match self.catalogue.attribute_type(id) {
            Some(known) if known != attribute.value_type => {
                Err(place.fault(format!("the attribute {id} is already {known}")))
            }
            _ => {
                self.catalogue.attributes.insert(id.into(), attribute);
                Ok(())
            }
        }
    }

    pub fn check_parents(&self) -> Result<()> {
        for (&kind, entries) in &self.catalogue.entries {
            let place = |id: &str| &self.places[&(kind, id.to_owned())];
            let mut graph = DiGraphMap::<&str, ()>::new();
            for (id, entry) in entries {
                for parent in &entry.parents {
                    if !entries.contains_key(parent) {
                        return Err(place(id).fault(format!(
                            "the parent {parent:?} of {id:?} is no {kind} of the catalogue"
                        )));
                    }
                    graph.add_edge(id, parent, ());
                }
            }
            for mut cycle in petgraph::algo::kosaraju_scc(&graph) {
                cycle.sort_unstable();
                if cycle.len() > 1 || graph.contains_edge(cycle[0], cycle[0]) {
                    return Err(place(cycle[0])
                        .fault(format!("parents form a cycle: {}", cycle.join(", "))));
                }
            }
        }
        Ok(())
    }
}

pub fn is_attribute_id(id: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    id.split_once('.').is_some_and(|(owner, name)| {
        OWNERS.contains(&owner) && !name.is_empty() && name.chars().all(is_plain)
    })
}
