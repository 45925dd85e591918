//! A vocabulary in SKOS, written as Turtle.

use std::collections::{BTreeMap, BTreeSet};

use oxigraph::io::{RdfFormat, RdfParser};
use oxigraph::model::Term;

use crate::error::{Error, Result};

const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";

/// A concept by its English labels.
#[derive(Debug, PartialEq)]
pub struct Concept {
    pub label: String,
    pub other_labels: Vec<String>,
    pub broader: Vec<String>,
}

/// The values of each subject's properties, by their local names.
#[derive(Default)]
struct Graph(BTreeMap<String, BTreeMap<String, Vec<Term>>>);

impl Graph {
    fn add(&mut self, subject: String, property: &str, value: Term) {
        self.0
            .entry(subject)
            .or_default()
            .entry(property.into())
            .or_default()
            .push(value);
    }

    fn values(&self, subject: &str, property: &str) -> &[Term] {
        let values = self.0.get(subject).and_then(|own| own.get(property));
        values.map_or(&[], Vec::as_slice)
    }

    /// Plain or SKOS-XL labels that are in English or name no language, English first.
    fn labels(&self, subject: &str, property: &str) -> Vec<String> {
        let literals = self
            .values(subject, property)
            .iter()
            .flat_map(|value| match value {
                Term::Literal(_) => std::slice::from_ref(value),
                label => self.values(&label.to_string(), "literalForm"),
            });
        let english = |term: &Term| match term {
            Term::Literal(text) => match text.language() {
                Some(tag) => (tag == "en" || tag.starts_with("en-"))
                    .then(|| (false, tag.to_owned(), text.value().to_owned())),
                None => Some((true, String::new(), text.value().to_owned())),
            },
            _ => None,
        };
        let ranked: BTreeSet<_> = literals.filter_map(english).collect();
        ranked.into_iter().map(|(.., label)| label).collect()
    }

    fn names(&self, subject: &str) -> Vec<String> {
        let mut names = self.labels(subject, "prefLabel");
        if names.is_empty()
            && (!self.values(subject, "broader").is_empty()
                || !self.values(subject, "narrower").is_empty())
        {
            names = self.labels(subject, "label");
        }
        names.extend(self.labels(subject, "altLabel"));
        names.extend(self.labels(subject, "hiddenLabel"));
        names
    }

    /// The nearest broader concepts that have an English name. One without any must not break the chain.
    fn broader(&self, subject: &str) -> Vec<String> {
        let (mut found, mut seen, mut open) =
            (BTreeSet::new(), BTreeSet::new(), vec![subject.to_owned()]);
        while let Some(below) = open.pop() {
            let above = self.values(&below, "broader").iter().map(Term::to_string);
            for above in above.filter(|above| seen.insert(above.clone())) {
                match self.names(&above).into_iter().next() {
                    Some(name) => _ = found.insert(name),
                    None => open.push(above),
                }
            }
        }
        found.into_iter().collect()
    }
}

pub fn read_concepts(name: &str, text: &str) -> Result<Vec<Concept>> {
    // Only labels are kept, so any base serves for relative IRIs.
    let parser = RdfParser::from_format(RdfFormat::Turtle).with_base_iri("file:///vocabulary");
    let mut graph = Graph::default();
    for quad in parser.expect("the base is an IRI").for_slice(text) {
        let quad = quad.map_err(|error| Error::input(name, error))?;
        let (subject, predicate) = (Term::from(quad.subject), quad.predicate.as_str());
        if predicate.starts_with("urn:ordain:") {
            return Err(Error::input(
                name,
                "it is a build, not a SKOS vocabulary; a policy.ttl is read with --from",
            ));
        }
        let (narrower, broader) = match [SKOS, SKOS_XL, RDFS]
            .iter()
            .find_map(|space| predicate.strip_prefix(space))
        {
            Some("broader" | "broaderTransitive" | "broadMatch") => (subject, quad.object),
            Some("narrower" | "narrowerTransitive" | "narrowMatch") => (quad.object, subject),
            Some(property) => {
                graph.add(subject.to_string(), property, quad.object);
                continue;
            }
            None => continue,
        };
        graph.add(narrower.to_string(), "broader", broader.clone());
        graph.add(broader.to_string(), "narrower", narrower);
    }
    let concept = |subject: &String| {
        let mut names = graph.names(subject).into_iter();
        Some(Concept {
            label: names.next()?,
            other_labels: names.collect(),
            broader: graph.broader(subject),
        })
    };
    let concepts: Vec<Concept> = graph.0.keys().filter_map(concept).collect();
    if concepts.is_empty() {
        return Err(Error::input(
            name,
            "it is not a SKOS vocabulary with a skos:prefLabel in English",
        ));
    }
    Ok(concepts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn english_labels_and_every_kind_of_link_are_read() {
        let text = format!(
            r#"@prefix s: <{SKOS}> . @prefix xl: <{SKOS_XL}> .
            <#a> s:prefLabel "Lotse"@de, "pilot"@en-GB ; s:altLabel "chef"@fr, "navigator" ; s:broaderTransitive <#b> .
            <#b> s:prefLabel "Seemann"@de .
            <#c> xl:prefLabel [ xl:literalForm "crew"@en ] ; s:narrower <#b> ."#
        );
        let concept = |label: &str, others: &[&str], broader: &[&str]| Concept {
            label: label.into(),
            other_labels: others.iter().map(|label| label.to_string()).collect(),
            broader: broader.iter().map(|label| label.to_string()).collect(),
        };
        let expected = [
            concept("pilot", &["navigator"], &["crew"]),
            concept("crew", &[], &[]),
        ];
        assert_eq!(read_concepts("a.ttl", &text).unwrap(), expected);
    }
}
