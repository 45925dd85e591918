//! The graph as text, and the hash that identifies it.

use std::collections::BTreeMap;

use oxigraph::io::{JsonLdProfileSet, RdfFormat, RdfSerializer};
use oxigraph::model::{GraphName, NamedOrBlankNode, Quad, Term};
use sophia_api::prefix::Prefix;
use sophia_api::serializer::{Stringifier, TripleSerializer};
use sophia_api::source::IntoSource;
use sophia_api::term::{IriRef, SimpleTerm};
use sophia_turtle::serializer::turtle::{TurtleConfig, TurtleSerializer};

use super::{PREFIXES, Store};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub enum Notation {
    /// All graphs as one, for people.
    Turtle,
    NQuads,
    JsonLd,
}

fn iri(name: &str) -> SimpleTerm<'_> {
    SimpleTerm::Iri(IriRef::new_unchecked(name.into()))
}

/// Our graphs have no blank nodes and no language tags.
fn triple(quad: &Quad) -> [SimpleTerm<'_>; 3] {
    let subject = match &quad.subject {
        NamedOrBlankNode::NamedNode(node) => node.as_str(),
        NamedOrBlankNode::BlankNode(node) => node.as_str(),
    };
    let object = match &quad.object {
        Term::Literal(literal) => SimpleTerm::LiteralDatatype(
            literal.value().into(),
            IriRef::new_unchecked(literal.datatype().as_str().into()),
        ),
        Term::NamedNode(node) => iri(node.as_str()),
        Term::BlankNode(node) => iri(node.as_str()),
    };
    [iri(subject), iri(quad.predicate.as_str()), object]
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::input("the graph", cause)
}

impl Store {
    pub fn serialise(&self, notation: Notation) -> Result<String> {
        let format = match notation {
            Notation::Turtle => return self.turtle(),
            Notation::NQuads => RdfFormat::NQuads,
            Notation::JsonLd => RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() },
        };
        let mut writer = RdfSerializer::from_format(format).for_writer(Vec::new());
        self.quads.iter().try_for_each(|quad| writer.serialize_quad(quad)).map_err(failed)?;
        String::from_utf8(writer.finish().map_err(failed)?).map_err(failed)
    }

    fn turtle(&self) -> Result<String> {
        let prefixes: Vec<_> = PREFIXES
            .iter()
            .map(|(prefix, namespace)| {
                (
                    Prefix::new_unchecked(Box::<str>::from(*prefix)),
                    sophia_api::prelude::Iri::new_unchecked(Box::<str>::from(*namespace)),
                )
            })
            .collect();
        let mut writer =
            TurtleSerializer::new_stringifier_with_config(TurtleConfig::new().with_own_prefix_map(prefixes));
        let mut seen = std::collections::HashSet::new();
        let mut triples: Vec<&Quad> =
            self.quads.iter().filter(|quad| seen.insert((&quad.subject, &quad.predicate, &quad.object))).collect();
        // Each subject's statements stand together, in the order in which the subjects first appear.
        let mut order = std::collections::HashMap::new();
        for quad in &triples {
            let next = order.len();
            order.entry(&quad.subject).or_insert(next);
        }
        triples.sort_by_key(|quad| order[&quad.subject]);
        Ok(writer.serialize_triples(triples.into_iter().map(triple).into_source()).map_err(failed)?.to_string())
    }

    /// The SHA-256 of the dataset's canonical form, by RDFC-1.0.
    pub fn canonical_hash(&self) -> Result<String> {
        let graph = |quad: &'_ Quad| {
            if let GraphName::NamedNode(name) = &quad.graph_name { Some(name.as_str().to_owned()) } else { None }
        };
        let names: Vec<Option<String>> = self.quads.iter().map(graph).collect();
        let dataset: std::collections::HashSet<_> =
            self.quads.iter().zip(&names).map(|(quad, name)| (triple(quad), name.as_deref().map(iri))).collect();
        let mut canonical = Vec::new();
        sophia_c14n::rdfc10::normalize(&dataset, &mut canonical).map_err(failed)?;
        Ok(crate::files::sha256(canonical))
    }

    /// Each named graph's triples as N-Triples lines.
    pub(super) fn graphs(&self) -> BTreeMap<String, Vec<String>> {
        let mut graphs: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for Quad { subject, predicate, object, graph_name } in &self.quads {
            graphs.entry(graph_name.to_string()).or_default().push(format!("{subject} {predicate} {object} ."));
        }
        graphs
    }
}
