//! The graph as text, and the hash that identifies it. Nothing here holds the whole text in memory.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Write;

use oxigraph::io::{JsonLdProfileSet, RdfFormat, RdfSerializer};
use oxigraph::model::{GraphNameRef, QuadRef, Term, TermRef};
use sha2::{Digest, Sha256};
use sophia_api::prefix::Prefix;
use sophia_api::serializer::TripleSerializer;
use sophia_api::source::IntoSource;
use sophia_api::term::{IriRef, SimpleTerm};
use sophia_turtle::serializer::turtle::{TurtleConfig, TurtleSerializer};

use super::quads::Numbered;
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
fn triple(quad: QuadRef<'_>) -> [SimpleTerm<'_>; 3] {
    [quad.subject.into(), quad.predicate.into(), quad.object].map(|term: TermRef| match term {
        TermRef::Literal(literal) => SimpleTerm::LiteralDatatype(
            literal.value().into(),
            IriRef::new_unchecked(literal.datatype().as_str().into()),
        ),
        TermRef::NamedNode(node) => iri(node.as_str()),
        TermRef::BlankNode(node) => iri(node.as_str()),
    })
}

impl Store {
    pub fn serialise(&self, notation: Notation) -> Result<String> {
        let mut text = Vec::new();
        self.write(notation, &mut text)
            .map_err(Error::io("the graph"))?;
        String::from_utf8(text).map_err(|error| Error::input("the graph", error))
    }

    pub fn write(&self, notation: Notation, out: &mut dyn Write) -> std::io::Result<()> {
        let format = match notation {
            Notation::Turtle => return self.turtle(out),
            Notation::NQuads => RdfFormat::NQuads,
            Notation::JsonLd => RdfFormat::JsonLd {
                profile: JsonLdProfileSet::empty(),
            },
        };
        let mut writer = RdfSerializer::from_format(format).for_writer(out);
        self.quads
            .all
            .iter()
            .try_for_each(|quad| writer.serialize_quad(self.quads.quad(quad)))?;
        writer.finish().map(drop)
    }

    /// Each subject's statements stand together, in the order in which the subjects first appear.
    fn turtle(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let prefixes = PREFIXES.iter().map(|&(prefix, namespace)| {
            (
                Prefix::new_unchecked(prefix.into()),
                sophia_api::prelude::Iri::new_unchecked(namespace.into()),
            )
        });
        let mut written = vec![false; self.quads.term_count() as usize];
        let subjects = self
            .quads
            .all
            .iter()
            .filter(|quad| !std::mem::replace(&mut written[quad[0] as usize], true));
        let statements = subjects.flat_map(|first| {
            let mut seen = BTreeSet::new();
            self.quads
                .with(0, first[0], None)
                .iter()
                .filter(move |quad| seen.insert([quad[1], quad[2]]))
        });
        TurtleSerializer::new_with_config(
            out,
            TurtleConfig::new().with_own_prefix_map(prefixes.collect()),
        )
        .serialize_triples(
            statements
                .map(|quad| triple(self.quads.quad(quad)))
                .into_source(),
        )
        .map(drop)
        .map_err(|error| error.unwrap_sink_error())
    }

    /// The SHA-256 of the dataset's canonical form, by RDFC-1.0.
    pub fn canonical_hash(&self) -> Result<String> {
        let has_quads = |term: &u32| !self.quads.with(0, *term, None).is_empty();
        let mut subjects: Vec<u32> = (0..self.quads.term_count()).filter(has_quads).collect();
        subjects.sort_by_cached_key(|&subject| Term::to_string(self.quads.term(subject)));
        // With no blank nodes the canonical form is sorted by subject, so it can be made one subject at a time.
        let mut hash = Sha256::new();
        for subject in subjects {
            hash.update(self.canonical_form(self.quads.with(0, subject, None))?);
        }
        Ok(format!("{:x}", hash.finalize()))
    }

    fn canonical_form(&self, quads: &[Numbered]) -> Result<Vec<u8>> {
        let in_graph = |quad| {
            let quad = self.quads.quad(quad);
            (
                triple(quad),
                if let GraphNameRef::NamedNode(name) = quad.graph_name {
                    Some(iri(name.as_str()))
                } else {
                    None
                },
            )
        };
        let (dataset, mut canonical): (HashSet<_, rustc_hash::FxBuildHasher>, _) =
            (quads.iter().map(in_graph).collect(), Vec::new());
        sophia_c14n::rdfc10::normalize(&dataset, &mut canonical)
            .map_err(|error| Error::input("the graph", error))?;
        Ok(canonical)
    }

    /// The quads of each named graph.
    pub(super) fn graphs(&self) -> BTreeMap<String, Vec<QuadRef<'_>>> {
        let mut graphs: BTreeMap<String, Vec<QuadRef>> = BTreeMap::new();
        for run in self.quads.all.chunk_by(|a, b| a[3] == b[3]) {
            let quads = run.iter().map(|quad| self.quads.quad(quad));
            graphs
                .entry(self.quads.quad(&run[0]).graph_name.to_string())
                .or_default()
                .extend(quads);
        }
        graphs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_that_of_the_whole_canonical_form() {
        let store = Store::from_policy(&crate::policy::generate::policy(4, 30));
        let whole = store.canonical_form(&store.quads.all).unwrap();
        assert_eq!(store.canonical_hash().unwrap(), crate::files::sha256(whole));
    }
}
