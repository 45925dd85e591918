//! The patterns in `grammars/patterns/`, and matching them against a sentence graph.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use pest::Parser;
use pest::iterators::Pair;

use crate::lexicon::{self, WordList};
use crate::syntax::{Graph, Tag};

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/pattern.pest"]
struct Grammar;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/grammars/patterns");

/// In the order of their files' names, then of the file. The first that matches wins.
pub static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let mut files: Vec<_> = FILES.files().collect();
    files.sort_by_key(|file| file.path());
    let read = |file: &include_dir::File| {
        parse(file.contents_utf8().unwrap_or_default())
            .unwrap_or_else(|cause| panic!("{}: {cause}", file.path().display()))
    };
    files.into_iter().flat_map(read).collect()
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Permit,
    Deny,
    Oblige,
    /// Whatever the modal and negation around it say.
    Same,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Who acts.
    Actor,
    /// Who alone may act.
    Only,
    /// A verb phrase to read on from.
    Action,
    /// A whole clause to read on from. The actor is its subject only if it names none.
    Clause,
    /// A noun or gerund that names the act.
    Deed,
    Resource,
    /// What lifts a prohibition, as "unless" does.
    Gate,
}

pub struct Pattern {
    pub name: String,
    shapes: Vec<Node>,
    pub gives: Meaning,
    pub negated: Meaning,
    /// The action, where the construction itself supplies it.
    pub does: Option<String>,
    /// Sentences, each with the rules that it must give.
    #[cfg_attr(not(test), allow(dead_code, reason = "the tests run them"))]
    pub examples: Vec<(String, Vec<String>)>,
}

#[derive(Default)]
struct Node {
    lemmas: Vec<String>,
    lists: Vec<&'static WordList>,
    tag: Option<Tag>,
    /// It is a noun that names an act.
    is_deed: bool,
    role: Option<Role>,
    edges: Vec<Edge>,
}

struct Edge {
    relations: Vec<String>,
    node: Node,
    absent: bool,
    optional: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Match {
    roles: Vec<(Role, usize)>,
    /// The words that the construction consists of.
    pub consumed: Vec<usize>,
}

impl Match {
    pub fn role(&self, role: Role) -> Option<usize> {
        self.roles
            .iter()
            .find(|(own, _)| *own == role)
            .map(|(_, word)| *word)
    }

    pub fn bound(&self) -> impl Iterator<Item = usize> + '_ {
        self.roles.iter().map(|(_, word)| *word)
    }
}

/// The first pattern that matches at this word.
pub fn find(graph: &Graph, word: usize) -> Option<(&'static Pattern, Match)> {
    PATTERNS.iter().find_map(|pattern| {
        pattern
            .shapes
            .iter()
            .find_map(|shape| Some((pattern, shape.matches(graph, word, Match::default())?)))
    })
}

impl Node {
    fn matches(&self, graph: &Graph, word: usize, mut found: Match) -> Option<Match> {
        let is_named = !self.lemmas.is_empty() || !self.lists.is_empty();
        let names = |name: &str| {
            self.lemmas.iter().any(|lemma| lemma == name)
                || self.lists.iter().any(|list| list.has(name))
        };
        if is_named && !names(&graph[word].lemma) && !names(&graph[word].form)
            || self.is_deed
                && (lexicon::act_of(&graph[word].form).is_none()
                    || lexicon::is_actor(&graph[word].form))
            || self.tag.is_some_and(|tag| tag != graph[word].tag)
        {
            return None;
        }
        match self.role {
            Some(role) => found.roles.push((role, word)),
            None => found.consumed.push(word),
        }
        for edge in &self.edges {
            let taken = |child: &usize| {
                found.consumed.contains(child)
                    || found.roles.iter().any(|(_, bound)| bound == child)
            };
            // The relations are tried in the order in which they are written.
            let by_relation = edge.relations.iter().flat_map(|relation| {
                graph
                    .dependents(word)
                    .filter(move |child| graph[*child].relation == *relation)
            });
            let mut candidates = by_relation.filter(|child| edge.absent || !taken(child));
            match candidates.find_map(|child| edge.node.matches(graph, child, found.clone())) {
                Some(_) if edge.absent => return None,
                Some(longer) => found = longer,
                None if edge.absent || edge.optional => {}
                None => return None,
            }
        }
        Some(found)
    }
}

pub fn parse(source: &str) -> Result<Vec<Pattern>, String> {
    let file = Grammar::parse(Rule::file, source).map_err(|error| error.to_string())?;
    file.filter(|pair| pair.as_rule() == Rule::pattern)
        .map(pattern)
        .collect()
}

fn pattern(pair: Pair<Rule>) -> Result<Pattern, String> {
    let mut pattern = Pattern {
        name: String::new(),
        shapes: Vec::new(),
        gives: Meaning::Same,
        negated: Meaning::Nothing,
        does: None,
        examples: Vec::new(),
    };
    for part in pair.into_inner() {
        let inner = part.clone().into_inner();
        let meaning = || match inner.as_str() {
            "permit" => Meaning::Permit,
            "deny" => Meaning::Deny,
            "oblige" => Meaning::Oblige,
            "same" => Meaning::Same,
            _ => Meaning::Nothing,
        };
        match part.as_rule() {
            Rule::name => pattern.name = part.as_str().into(),
            Rule::node => pattern.shapes.push(node(part)?),
            Rule::gives => pattern.gives = meaning(),
            Rule::negated => pattern.negated = meaning(),
            Rule::does => pattern.does = Some(inner.as_str().into()),
            _ => {
                let mut texts = inner.map(|text| text.into_inner().as_str().to_owned());
                pattern
                    .examples
                    .push((texts.next().unwrap_or_default(), texts.collect()));
            }
        }
    }
    Ok(pattern)
}

fn node(pair: Pair<Rule>) -> Result<Node, String> {
    let mut built = Node::default();
    let parts = pair.into_inner().flat_map(|part| {
        if part.as_rule() == Rule::lemmas {
            part.into_inner().collect()
        } else {
            vec![part]
        }
    });
    for part in parts {
        let text = part.as_str();
        match part.as_rule() {
            Rule::name => built.lemmas.push(text.into()),
            Rule::list => built.lists.push(
                lexicon::find_list(&text[1..])
                    .ok_or_else(|| format!("there is no word list {text}"))?,
            ),
            Rule::tag if text == "DEED" => built.is_deed = true,
            Rule::tag => built.tag = Some(Tag::from_upos(text)),
            Rule::role => {
                let roles = [
                    ("$actor", Role::Actor),
                    ("$only", Role::Only),
                    ("$action", Role::Action),
                    ("$clause", Role::Clause),
                    ("$deed", Role::Deed),
                    ("$resource", Role::Resource),
                    ("$gate", Role::Gate),
                ];
                built.role = Some(
                    roles
                        .iter()
                        .find(|(name, _)| *name == text)
                        .ok_or_else(|| format!("there is no role {text}"))?
                        .1,
                );
            }
            Rule::edge => {
                let of = |rule: Rule| {
                    part.clone()
                        .into_inner()
                        .find(|inner| inner.as_rule() == rule)
                };
                built.edges.push(Edge {
                    relations: of(Rule::relations)
                        .map(|names| names.as_str().split('|').map(str::to_owned).collect())
                        .unwrap_or_default(),
                    node: of(Rule::node).map(node).transpose()?.unwrap_or_default(),
                    absent: of(Rule::absent).is_some(),
                    optional: of(Rule::optional).is_some(),
                });
            }
            _ => {}
        }
    }
    Ok(built)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_are_required_optional_or_absent() {
        let source = "pattern p match allow (nsubj:pass $actor) (xcomp _/VERB $action (mark to)) (obl $gate)? !(obj _) example \"x\"";
        let shape = &parse(source).unwrap()[0].shapes[0];
        let matches =
            |brackets: &str| shape.matches(&Graph::from_brackets(brackets), 2, Match::default());
        let found = matches(
            "Cooks/NOUN/nsubj:pass are/AUX/aux:pass allowed/VERB [xcomp to/PART/mark bake/VERB]",
        )
        .unwrap();
        assert_eq!(
            (
                found.role(Role::Actor),
                found.role(Role::Action),
                found.consumed
            ),
            (Some(0), Some(4), vec![2, 3])
        );
        assert!(
            matches("Cooks/NOUN/nsubj:pass are/AUX/aux:pass allowed/VERB tea/NOUN/obj [xcomp to/PART/mark bake/VERB]")
                .is_none()
        );
        assert!(matches("Cooks/NOUN/nsubj:pass are/AUX/aux:pass allowed/VERB").is_none());
    }

    #[test]
    fn a_faulty_pattern_is_named() {
        assert!(
            parse("pattern p match @no-such example \"x\"")
                .is_err_and(|cause| cause.contains("@no-such"))
        );
        assert!(
            parse("pattern p match allow").is_err(),
            "a pattern needs an example"
        );
    }
}
