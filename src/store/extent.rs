//! Telling a whole graph from one that has lost lines. Any run of N-Quads lines parses, and one without its last
//! prohibition would permit more.

use oxigraph::model::{Literal, Term};
use rustc_hash::FxHashSet;

use super::names::node;
use super::quads::Quads;

/// Turtle merges the graphs, so a triple counts once however many of them state it.
fn count_triples(quads: &Quads) -> usize {
    let triples: FxHashSet<&[u32]> = quads.all.iter().map(|quad| &quad[..3]).collect();
    triples.len()
}

/// The count comes first, so that no cut takes it away and leaves a graph that opens.
pub fn state(quads: &mut Quads) {
    let count = Literal::from(count_triples(quads) as i64 + 1);
    let build = quads.number(node("build"));
    let (property, count) = (quads.number(node("triples")), quads.number(count));
    quads.all.insert(0, [build, property, count, build]);
}

/// A graph may have gained statements, such as a user's notes. Those of the first release state no count.
pub fn check_whole(quads: &Quads) -> Result<(), String> {
    let property = quads.find(node("triples"));
    let stated = quads.all.iter().find(|quad| Some(quad[1]) == property);
    let Some(Term::Literal(stated)) = stated.map(|quad| quads.term(quad[2])) else {
        return Ok(());
    };
    let (stated, present) = (stated.value(), count_triples(quads));
    if stated.parse().is_ok_and(|stated: usize| present >= stated) {
        Ok(())
    } else {
        Err(format!(
            "it has {present} of its {stated} triples, so it is cut short; copy it or build it again"
        ))
    }
}

#[cfg(test)]
mod tests {
    use crate::Build;
    use crate::store::{Notation, Store};

    #[test]
    fn a_lone_graph_that_is_cut_at_a_line_end_is_refused() {
        let store = Store::from_policy(&crate::policy::generate::policy(2, 4));
        let folder = tempfile::tempdir().unwrap();
        for (name, notation) in [("p.nq", Notation::NQuads), ("p.ttl", Notation::Turtle)] {
            let (text, path) = (store.serialise(notation).unwrap(), folder.path().join(name));
            let ends: Vec<usize> = text.match_indices(".\n").map(|(at, _)| at + 2).collect();
            let (_, cuts) = ends.split_last().unwrap();
            let sampled = cuts.iter().rev().step_by(cuts.len() / 20);
            for &end in cuts[..12].iter().chain(sampled) {
                std::fs::write(&path, &text[..end]).unwrap();
                assert!(Build::open(&path).is_err(), "{name} cut at {end}");
            }
            std::fs::write(&path, text + "<urn:x:a> <urn:x:note> \"mine\" .\n").unwrap();
            Build::open(&path).unwrap();
        }
    }
}
