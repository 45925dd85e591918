//! The sentence graph: lemmas, collapsed parts of speech, and several parents where conjuncts share an argument.

use std::fmt;

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::treebank::Tree;

/// Nouns and names are one class, as are all forms of a verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag {
    Noun,
    Verb,
    Adjective,
    Adverb,
    Auxiliary,
    Pronoun,
    Determiner,
    Number,
    Preposition,
    Conjunction,
    Punctuation,
    Other,
}

impl Tag {
    pub fn from_upos(upos: &str) -> Self {
        match upos {
            "NOUN" | "PROPN" => Self::Noun,
            "VERB" => Self::Verb,
            "ADJ" => Self::Adjective,
            "ADV" => Self::Adverb,
            "AUX" => Self::Auxiliary,
            "PRON" => Self::Pronoun,
            "DET" => Self::Determiner,
            "NUM" => Self::Number,
            "ADP" | "SCONJ" => Self::Preposition,
            "CCONJ" => Self::Conjunction,
            "PUNCT" => Self::Punctuation,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Word {
    /// In lower case.
    pub form: String,
    pub lemma: String,
    pub tag: Tag,
    /// Its head in the parse tree, and its relation to that head.
    pub head: Option<usize>,
    pub relation: String,
}

/// Words are numbered from 0 in their order. An edge runs from a head to a dependent.
#[derive(Clone, Debug)]
pub struct Graph {
    graph: DiGraph<Word, ()>,
}

impl Graph {
    pub(super) fn new(tree: Tree) -> Self {
        let mut graph = Self {
            graph: DiGraph::new(),
        };
        for word in tree {
            graph.graph.add_node(Word {
                form: word.form.to_lowercase(),
                lemma: word.lemma.to_lowercase(),
                tag: Tag::from_upos(&word.tag),
                head: word.head.checked_sub(1),
                relation: word.relation,
            });
        }
        for word in 0..graph.len() {
            graph[word]
                .head
                .into_iter()
                .for_each(|head| graph.link(head, word));
        }
        for word in 0..graph.len() {
            graph.share_arguments(word);
        }
        graph
    }

    /// A graph from a tree in bracket notation, for tests that need no model.
    #[cfg(test)]
    pub fn from_brackets(brackets: &str) -> Self {
        let mut tree = crate::train::read_tree(brackets).unwrap();
        tree.iter_mut()
            .for_each(|word| word.lemma = word.form.to_lowercase());
        Self::new(tree)
    }

    fn link(&mut self, head: usize, dependent: usize) {
        self.graph
            .update_edge(NodeIndex::new(head), NodeIndex::new(dependent), ());
    }

    /// Gives each verb conjoined to `first` the subject, auxiliaries, negation and object that it leaves unsaid.
    fn share_arguments(&mut self, first: usize) {
        let verbs: Vec<usize> = [first]
            .into_iter()
            .chain(
                self.children_by(first, "conj")
                    .filter(|&verb| self.is_predicate(verb)),
            )
            .collect();
        for (position, &verb) in verbs
            .iter()
            .enumerate()
            .filter(|_| verbs.len() > 1 && self.is_predicate(first))
            .collect::<Vec<_>>()
        {
            let own = |relation: &str| {
                self.children(verb)
                    .any(|child| self[child].relation.starts_with(relation))
            };
            let (has_subject, has_modal) = (
                own("nsubj") || own("csubj"),
                self.children_by(verb, "aux").next().is_some(),
            );
            let is_passive = |verb: usize| {
                self.dependents(verb)
                    .any(|child| self[child].relation == "aux:pass")
            };
            let participle = self[verb].form != self[verb].lemma && !self[verb].form.ends_with('s')
                || self[verb].form == self[verb].lemma
                    && self[verb].form.ends_with(['t', 'd'])
                    && !own("obj");
            let contrasted = self
                .children_by(verb, "cc")
                .any(|word| self[word].form == "but");
            let is_alternative = self
                .children_by(verb, "cc")
                .any(|word| ["or", "nor"].contains(&self[word].form.as_str()));
            let inflected = self[verb].form.ends_with('s') && self[verb].form != self[verb].lemma;
            let from_previous = |&word: &usize| match self[word].relation.as_str() {
                "nsubj" | "nsubj:pass" | "csubj" | "csubj:pass" => !has_subject,
                "aux" => !has_subject && !has_modal && !inflected,
                "aux:pass" => !has_subject && !has_modal && !own("aux") && participle,
                "advmod" | "cc:preconj"
                    if own("aux:pass") && !is_passive(first) && !is_alternative =>
                {
                    false
                }
                "advmod" | "cc:preconj" => {
                    !has_subject
                        && !has_modal
                        && !contrasted
                        && word < first
                        && ["not", "never", "neither", "only"].contains(&self[word].form.as_str())
                        || word > first
                            && word < verb
                            && !has_modal
                            && !contrasted
                            && !has_subject
                            && self[word].form == "not"
                }
                _ => false,
            };
            let mut shared: Vec<usize> = position
                .checked_sub(1)
                .into_iter()
                .flat_map(|previous| self.dependents(verbs[previous]))
                .filter(from_previous)
                .collect();
            let takes = |relation: &'static str| {
                verbs
                    .iter()
                    .filter(|&&other| other != verb)
                    .flat_map(|&other| self.children_by(other, relation))
                    .filter(|&word| word > verb)
                    .min()
            };
            let same_clause = |word: usize| {
                !verbs.iter().any(|&other| {
                    other > verb
                        && other < word
                        && self
                            .children(other)
                            .any(|child| self[child].relation.starts_with("nsubj"))
                })
            };
            if !own("obj") && !own("xcomp") && !own("ccomp") && !is_passive(verb) {
                shared.extend(takes("obj").filter(|&object| same_clause(object)));
            }
            if !own("obl:agent") {
                shared.extend(takes("obl:agent").filter(|&agent| same_clause(agent)));
            }
            shared.into_iter().for_each(|word| self.link(verb, word));
        }
    }

    pub fn len(&self) -> usize {
        self.graph.node_count()
    }

    pub fn root(&self) -> usize {
        (0..self.len())
            .find(|&word| self[word].head.is_none())
            .unwrap_or(0)
    }

    pub fn is_predicate(&self, word: usize) -> bool {
        matches!(self[word].tag, Tag::Verb | Tag::Auxiliary)
            || self
                .children(word)
                .any(|child| ["cop", "aux"].contains(&self[child].relation.as_str()))
    }

    /// A word's dependents in their order, with those that it shares with a conjunct.
    pub fn dependents(&self, word: usize) -> impl Iterator<Item = usize> + use<> {
        let mut found: Vec<usize> = self
            .graph
            .edges_directed(NodeIndex::new(word), Direction::Outgoing)
            .map(|edge| edge.target().index())
            .collect();
        found.sort_unstable();
        found.into_iter()
    }

    /// Its dependents in the parse tree alone.
    pub fn children(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        self.dependents(word)
            .filter(move |&child| self[child].head == Some(word))
    }

    pub fn children_by<'a>(
        &'a self,
        word: usize,
        relation: &'a str,
    ) -> impl Iterator<Item = usize> + 'a {
        self.children(word)
            .filter(move |&child| self[child].relation == relation)
    }
}

impl std::ops::Index<usize> for Graph {
    type Output = Word;

    fn index(&self, word: usize) -> &Word {
        &self.graph[NodeIndex::new(word)]
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut waiting = vec![(self.root(), 0, true)];
        while let Some((word, depth, own)) = waiting.pop() {
            let Word {
                form,
                lemma,
                tag,
                relation,
                ..
            } = &self[word];
            let lemma = if form == lemma {
                String::new()
            } else {
                format!(", {lemma}")
            };
            writeln!(
                f,
                "{:depth$}{relation}: {form} ({tag:?}{lemma}){}",
                "",
                if own { "" } else { " shared" }
            )?;
            let dependents: Vec<usize> = self
                .dependents(word)
                .filter(|&next| own && self[next].tag != Tag::Punctuation)
                .collect();
            waiting.extend(
                dependents
                    .into_iter()
                    .rev()
                    .map(|next| (next, depth + 2, self[next].head == Some(word))),
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependents_of(graph: &Graph, form: &str) -> String {
        let word = (0..graph.len())
            .find(|&word| graph[word].form == form)
            .unwrap();
        graph
            .dependents(word)
            .map(|each| graph[each].form.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn conjuncts_share_subject_modal_negation_and_object() {
        let graph = Graph::from_brackets(
            "Guests/NOUN/nsubj must/AUX/aux not/PART/advmod copy/VERB [conj or/CCONJ/cc sell/VERB] maps/NOUN/obj",
        );
        assert_eq!(dependents_of(&graph, "sell"), "guests must not or maps");
    }

    #[test]
    fn a_conjunct_with_its_own_modal_takes_no_negation() {
        let graph = Graph::from_brackets(
            "Guests/NOUN/nsubj must/AUX/aux not/PART/advmod copy/VERB maps/NOUN/obj [conj but/CCONJ/cc may/AUX/aux view/VERB them/PRON/obj]",
        );
        assert_eq!(dependents_of(&graph, "view"), "guests but may them");
    }
}
