//! Quads as nodes with properties.

use std::collections::BTreeSet;

use oxigraph::model::Term;
use rayon::prelude::*;

use super::names::{PREFIXES, expand, local_id, node};
use super::quads::Quads;
use crate::policy::Span;

pub struct Graph<'a> {
    pub quads: &'a Quads,
    /// By prefixed name; our own have no prefix.
    pub properties: rustc_hash::FxHashMap<String, u32>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub graph: &'a Graph<'a>,
    pub number: u32,
    /// Or, for a literal, its text.
    pub iri: &'a str,
}

pub fn lexical(term: &Term) -> &str {
    match term {
        Term::NamedNode(node) => node.as_str(),
        Term::BlankNode(node) => node.as_str(),
        Term::Literal(literal) => literal.value(),
    }
}

impl<'a> Graph<'a> {
    pub fn new(quads: &'a Quads) -> Self {
        let short = |number: u32| {
            let (prefix, local) = PREFIXES.iter().find_map(|(prefix, namespace)| {
                Some((
                    *prefix,
                    lexical(quads.term(number)).strip_prefix(namespace)?,
                ))
            })?;
            Some((
                if prefix == "ord" {
                    local.into()
                } else {
                    format!("{prefix}:{local}")
                },
                number,
            ))
        };
        let used: rustc_hash::FxHashSet<u32> = quads.all.iter().map(|quad| quad[1]).collect();
        Self {
            quads,
            properties: used.into_iter().filter_map(short).collect(),
        }
    }

    pub fn node(&'a self, number: u32) -> Node<'a> {
        Node {
            graph: self,
            number,
            iri: lexical(self.quads.term(number)),
        }
    }

    /// The members of some classes, in the order in which they were written.
    pub fn all(&'a self, classes: &[&str]) -> Vec<Node<'a>> {
        let typings = classes.iter().filter_map(|class| {
            Some(self.quads.with(
                2,
                self.quads.find(node(class))?,
                Some(*self.properties.get("rdf:type")?),
            ))
        });
        let members: BTreeSet<u32> = typings.flatten().map(|quad| quad[0]).collect();
        in_order(members.into_iter().map(|member| self.node(member)))
    }
}

pub fn in_order<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<Node<'a>> {
    let mut nodes: Vec<Node> = nodes.collect();
    nodes.sort_by_cached_key(|node| node.parsed::<usize>("position"));
    nodes
}

impl<'a> Node<'a> {
    pub fn values(self, predicate: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.nodes(predicate).map(|node| node.iri)
    }

    pub fn value(self, predicate: &str) -> Option<&'a str> {
        self.values(predicate).next()
    }

    pub fn text(self, predicate: &str) -> Option<String> {
        self.value(predicate).map(str::to_owned)
    }

    pub fn parsed<T: std::str::FromStr>(self, predicate: &str) -> Option<T> {
        self.value(predicate)?.parse().ok()
    }

    pub fn nodes(self, predicate: &str) -> impl Iterator<Item = Self> + use<'a> {
        let quads = self
            .graph
            .properties
            .get(predicate)
            .map(|&property| self.graph.quads.with(0, self.number, Some(property)));
        quads
            .into_iter()
            .flatten()
            .map(move |quad| self.graph.node(quad[2]))
    }

    pub fn ids(self, predicate: &str) -> impl Iterator<Item = String> + use<'a> {
        self.nodes(predicate).filter_map(Self::id)
    }

    pub fn id(self) -> Option<String> {
        local_id(self.iri).map(|(_, id)| id)
    }

    pub fn is(self, class: &str) -> bool {
        let class = expand(class);
        self.values("rdf:type").any(|own| own == class)
    }

    pub fn span(self, predicate: &str) -> Option<Span> {
        self.nodes(predicate).find_map(|selector| {
            Some(Span::new(
                selector.parsed("oa:start")?,
                selector.parsed("oa:end")?,
            ))
        })
    }
}

pub fn each<'a, T: Send>(
    nodes: Vec<Node<'a>>,
    read: impl Fn(Node<'a>) -> Option<T> + Sync,
) -> Result<Vec<T>, String> {
    nodes
        .into_par_iter()
        .map(|node| {
            read(node).ok_or_else(|| {
                format!(
                    "<{}> lacks a property that ontologies/shapes.ttl requires",
                    node.iri
                )
            })
        })
        .collect()
}
