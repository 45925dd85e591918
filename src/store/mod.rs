//! A policy as RDF in the embedded store, and back.

mod exists;
mod extent;
mod formats;
mod names;
mod node;
mod odrl;
mod quads;
mod read;
#[cfg(feature = "cli")]
mod remote;
mod sparql;
mod words;
mod write;

use std::sync::Arc;

use oxigraph::io::{RdfFormat, RdfParser};

pub use formats::Notation;
pub use names::{ID_ESCAPES, PREFIXES, local_id, word};
#[cfg(feature = "cli")]
pub use remote::Endpoint;
pub use sparql::{Answers, Sparql, Table};

use crate::error::{Error, Result};
use crate::policy::Policy;
use quads::Quads;

pub struct Store {
    quads: Arc<Quads>,
}

impl Store {
    pub fn from_policy(policy: &Policy) -> Self {
        let mut quads = write::quads(policy);
        words::write(&mut quads, policy.vocabulary.lexicon());
        extent::state(&mut quads);
        Self {
            quads: quads.into(),
        }
    }

    /// Reads N-Quads or Turtle, as `name` ends.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let format = if name.ends_with(".nq") {
            RdfFormat::NQuads
        } else {
            RdfFormat::Turtle
        };
        let mut quads = Quads::default();
        for quad in RdfParser::from_format(format).for_slice(bytes) {
            quads.add(quad.map_err(|error| Error::input(name, error))?);
        }
        Ok(Self {
            quads: quads.into(),
        })
    }

    pub fn to_policy(&self) -> Result<Policy, String> {
        read::policy(&self.quads)
    }

    pub fn check_whole(&self) -> Result<(), String> {
        extent::check_whole(&self.quads)
    }

    pub fn len(&self) -> usize {
        self.quads.all.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::generate;
    use names::FORMAT;

    #[test]
    fn a_policy_survives_rdf_whole() {
        for seed in 0..40 {
            let policy = generate::policy(seed, 12);
            let store = Store::from_policy(&policy);
            for (name, notation) in [("p.nq", Notation::NQuads), ("p.ttl", Notation::Turtle)] {
                let read =
                    Store::parse(name, store.serialise(notation).unwrap().as_bytes()).unwrap();
                assert_eq!(read.to_policy().unwrap(), policy, "seed {seed} as {name}");
            }
        }
    }

    #[test]
    fn an_operator_or_status_that_we_do_not_write_is_refused() {
        let text = Store::from_policy(&generate::policy(1, 60))
            .serialise(Notation::NQuads)
            .unwrap();
        for (ours, other) in [
            ("/lteq>", "/hasPart>"),
            ("/isAnyOf>", "/isAllOf>"),
            ("\"enforced\"", "\"maybe\""),
        ] {
            assert!(
                Store::parse("p.nq", text.replace(ours, other).as_bytes())
                    .unwrap()
                    .to_policy()
                    .is_err(),
                "{other}"
            );
        }
    }

    #[test]
    fn queries_answer_as_on_oxigraphs_own_store() {
        let store = Store::from_policy(&generate::policy(3, 40));
        let theirs = oxigraph::store::Store::new().unwrap();
        theirs
            .load_from_slice(
                RdfFormat::NQuads,
                &store.serialise(Notation::NQuads).unwrap(),
            )
            .unwrap();
        for pattern in [
            "?s a ?o",
            "?s ?p odrl:Permission",
            "ord:build ?p ?o",
            "?s odrl:target/ord:inheritsPermitsFrom ?o",
            "GRAPH ?g { ?s odrl:target ?o }",
            "GRAPH ord:vocabulary { ?s ?p ?o }",
            "?s ord:position ?p FILTER (?p > 7) FILTER NOT EXISTS { ?s ord:status 'held' } BIND (?p + 9000 AS ?o)",
            "?s a odrl:Permission FILTER EXISTS { ?s ord:holdsIn ?case . ?case ord:range/ord:min ?min FILTER (?min > 0) }",
            "?s a odrl:Permission BIND (!EXISTS { ?s odrl:target ?t . ?b odrl:target ?t ; a odrl:Duty } && EXISTS {} AS ?o)",
            "?s a odrl:Duty FILTER NOT EXISTS { GRAPH ?g { ?s odrl:action ?a ; ord:holdsIn ord:always . ?b odrl:action ?a } }",
        ] {
            let query = format!("SELECT * {{ {pattern} }}");
            let mut prepared =
                oxigraph::sparql::SparqlEvaluator::new().for_query(sparql::parse(&query).unwrap());
            prepared.dataset_mut().set_default_graph_as_union();
            let expected = sparql::answers(prepared.on_store(&theirs).execute().unwrap());
            let [found, expected] = [
                store.query(&query, std::time::Duration::from_secs(60)),
                expected,
            ]
            .map(|answers| {
                let Ok(Answers::Table(mut table)) = answers else {
                    panic!("{query}")
                };
                table.rows.sort();
                table
            });
            assert!(found == expected && !found.rows.is_empty(), "{query}");
        }
    }

    #[test]
    fn a_faulty_query_is_told_its_cause() {
        let cause = |query: &str| sparql::parse(query).unwrap_err().to_string();
        assert!(
            cause("PREFIX a: <x:a> SELECT * { a:b <y:c> 'z:' ; ord:d shop:Thing }")
                .contains("`shop:`")
        );
        assert!(cause("INSERT DATA { ord:a ord:b ord:c }").contains("update"));
    }

    #[test]
    fn a_newer_format_is_refused() {
        let text = Store::from_policy(&generate::policy(1, 2))
            .serialise(Notation::NQuads)
            .unwrap()
            .replace(
                &format!("<urn:ordain:format> \"{FORMAT}\""),
                "<urn:ordain:format> \"99\"",
            );
        assert!(
            Store::parse("p.nq", text.as_bytes())
                .unwrap()
                .to_policy()
                .unwrap_err()
                .contains("upgrade ordain")
        );
    }
}
