//! The word lists that a build decides with, so that an upgrade of ordain changes none of its answers.

use std::sync::Arc;

use oxigraph::model::{Literal, Quad, Term};

use super::names::{individual, local_id, node};
use super::quads::Quads;
use crate::lexicon::{DICTIONARY, Lexicon};

/// Graphs of the first release state no lists. These are the ones that it had.
const FIRST_RELEASE: &str = include_str!("../../grammars/released/format-1.words");

pub fn write(quads: &mut Quads, lexicon: &Lexicon) {
    let build = node("build");
    let mut add = |subject, property: &str, text: &str| {
        let text = Literal::new_simple_literal(text);
        quads.add(Quad::new(subject, node(property), text, build.clone()));
    };
    add(build.clone(), "dictionary", DICTIONARY);
    for (name, line) in lexicon.lines() {
        add(individual("word-list", name), "entries", &line);
    }
}

/// The subjects and texts of a property.
fn texts<'a>(quads: &'a Quads, property: &str) -> Vec<(&'a str, &'a str)> {
    let Some(property) = quads.find(node(property)) else {
        return Vec::new();
    };
    let stated = quads.all.iter().filter(|quad| quad[1] == property);
    let text = |quad: &[u32; 4]| match (quads.term(quad[0]), quads.term(quad[2])) {
        (Term::NamedNode(subject), Term::Literal(text)) => Some((subject.as_str(), text.value())),
        _ => None,
    };
    stated.filter_map(text).collect()
}

pub fn read(quads: &Quads) -> Result<Arc<Lexicon>, String> {
    match texts(quads, "dictionary").first() {
        None => Ok(Lexicon::parse(FIRST_RELEASE).into()),
        Some(&(_, DICTIONARY)) => {
            let lists = texts(quads, "entries").into_iter();
            let named = lists.filter_map(|(list, line)| Some((local_id(list)?.1, line)));
            Ok(Lexicon::from_lines(named).into())
        }
        Some(_) => Err(
            "it was built with a dictionary that this ordain lacks; upgrade ordain, or build it again"
                .into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::policy::{Kind, TermUse, generate};
    use crate::store::{Notation, Store};

    fn saved() -> String {
        let store = Store::from_policy(&generate::policy(1, 12));
        store.serialise(Notation::NQuads).unwrap()
    }

    #[test]
    fn a_request_is_read_with_the_lists_that_the_graph_states() {
        let other_release = saved()
            .replace(" senior,", " suspended,")
            .replace("licence = license", "licence = license, zork = zorq");
        for (text, [harmless, harmful]) in [
            (saved(), ["senior", "suspended"]),
            (other_release, ["suspended", "senior"]),
        ] {
            let store = Store::parse("p.nq", text.as_bytes()).unwrap();
            let again = Store::from_policy(&store.to_policy().unwrap());
            let policy = again.to_policy().unwrap();
            let roles = &policy.vocabulary[Kind::Role];
            let role = roles.terms().next().unwrap();
            let read = |modifier: &str| roles.interpret(&format!("{modifier} {role}"), None);
            assert_eq!(read(harmless), [TermUse::Exactly(role.clone())]);
            assert_eq!(read(harmful), [TermUse::KindOf(role.clone())]);
            let respelled = policy.vocabulary.lexicon().one_spelling("zork");
            assert_eq!(respelled == "zorq", harmless == "suspended");
        }
    }

    #[test]
    fn a_graph_of_another_dictionary_is_refused() {
        let text = saved().replace(super::DICTIONARY, "another");
        let store = Store::parse("p.nq", text.as_bytes()).unwrap();
        assert!(store.to_policy().unwrap_err().contains("dictionary"));
    }
}
