//! Clauses with no verb of their own.

use super::phrase;
use super::statement::{Force, Phrase, Statement};
use crate::lexicon::list;
use crate::syntax::{Graph, Tag};

/// "So may guests.", "guests are too" and "nor are cleaners" repeat what came before for other subjects.
pub fn read(graph: &Graph) -> Option<Statement> {
    let mut words: Vec<usize> = (0..graph.len())
        .filter(|&word| graph[word].form != ".")
        .collect();
    let trails = matches!(graph.forms(&words)[..], [_, .., "is" | "are", "too"]);
    if trails {
        words.rotate_right(2);
        words.swap(0, 1);
    }
    let forms = graph.forms(&words);
    let [opener, auxiliary, names @ ..] = forms.strip_prefix(&["and"]).unwrap_or(&forms) else {
        return None;
    };
    let is_name = |word: &&str| {
        !list("limiting-words").has(word)
            && !list("relative-words").has(word)
            && !list("modals").has(word)
            && (!list("prepositions").has(word) || *word == "of")
    };
    let first = words.len() - names.len();
    let has_verb = words[first..]
        .iter()
        .skip(1)
        .any(|&word| graph[word].tag == Tag::Verb && graph.dependent(word, &["obj"]).is_some());
    if !trails && !list("repeating-words").has(opener)
        || !list("auxiliaries").has(auxiliary)
        || names.is_empty()
        || names.len() > 10
        || !names.iter().all(is_name)
        || has_verb
    {
        return None;
    }
    let forbids = ["nor", "neither"].contains(opener);
    let groups = words[first..]
        .split(|&word| [",", "and", "or"].contains(&graph[word].form.as_str()))
        .filter(|group| !group.is_empty());
    let subjects = groups.map(|group| Phrase {
        span: Some(crate::policy::Span::new(
            graph[group[0]].span.start,
            graph[group[group.len() - 1]].span.end,
        )),
        ..phrase::from_words(&graph.quote(group))
    });
    Some(Statement {
        subjects: subjects.collect(),
        repeats_force: !forbids,
        ..Statement::new(if forbids { Force::Deny } else { Force::Permit }, "so-may")
    })
}
