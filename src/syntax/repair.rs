//! Mending the parser's usual slips, where grammar leaves no doubt.

use super::treebank::Tree;
use crate::lexicon::{self, list};

pub fn repair(tree: &mut Tree) {
    for word in tree.iter_mut().filter(|word| word.tag == "VERB") {
        word.lemma = if lexicon::is_verb(&word.lemma) && word.lemma != word.form.to_lowercase() {
            word.lemma.clone()
        } else {
            lexicon::base_verb(&word.form.to_lowercase()).unwrap_or_else(|| word.lemma.clone())
        };
    }
    for at in 0..tree.len() {
        conjoined_verbs(tree, at);
        conjoined_complement(tree, at);
        fronted_phrase(tree, at);
        conjoined_noun(tree, at);
        leading_participle(tree, at);
    }
}

fn child(tree: &Tree, head: usize, relations: &[&str]) -> Option<usize> {
    tree.iter()
        .position(|word| word.head == head + 1 && relations.iter().any(|relation| word.relation.starts_with(relation)))
}

/// In "may view, print or export logs", a bare word that is conjoined to a verb with no object yet is a verb.
fn conjoined_verbs(tree: &mut Tree, at: usize) {
    let Some(head) =
        tree[at].head.checked_sub(1).filter(|&head| tree[at].relation == "conj" && tree[head].tag == "VERB")
    else {
        return;
    };
    let lower = tree[at].form.to_lowercase();
    if tree[at].tag == "NOUN"
        && lexicon::is_verb(&lower)
        && child(tree, at, &["det", "amod", "compound", "case", "cop", "nmod:poss"]).is_none()
        && child(tree, head, &["obj"]).is_none_or(|object| object > at)
    {
        (tree[at].tag, tree[at].lemma) = ("VERB".into(), lower);
    }
}

/// In "is allowed to view logs and print maps", a bare infinitive cannot be conjoined to an inflected verb.
fn conjoined_complement(tree: &mut Tree, at: usize) {
    let Some(head) = tree[at].head.checked_sub(1).filter(|_| tree[at].relation == "conj" && tree[at].tag == "VERB")
    else {
        return;
    };
    let is_bare = |word: usize| tree[word].tag == "VERB" && tree[word].form.to_lowercase() == tree[word].lemma;
    let infinitive = child(tree, at, &["mark"]).is_some_and(|mark| tree[mark].lemma == "to");
    if let Some(complement) = child(tree, head, &["xcomp"]).filter(|&complement| complement < at)
        && is_bare(at)
        && (!is_bare(head) || infinitive)
        && child(tree, at, &["nsubj", "aux"]).is_none()
    {
        tree[at].head = complement + 1;
    }
}

/// In "by clerks and judges", a bare noun is conjoined to the noun before it, not to the verb.
fn conjoined_noun(tree: &mut Tree, at: usize) {
    let is_noun = |word: usize| ["NOUN", "PROPN"].contains(&tree[word].tag.as_str());
    let Some(verb) = tree[at]
        .head
        .checked_sub(1)
        .filter(|&head| tree[at].relation == "conj" && tree[head].tag == "VERB" && is_noun(at))
    else {
        return;
    };
    let partner =
        (verb..at).rfind(|&word| tree[word].head == verb + 1 && is_noun(word) && tree[word].relation.starts_with("ob"));
    if let Some(partner) = partner.filter(|_| child(tree, at, &["cop", "nsubj", "aux", "case", "orphan"]).is_none()) {
        tree[at].head = partner + 1;
    }
}

/// In "that cleared staff may", a participle with nothing of its own describes the subject after it.
fn leading_participle(tree: &mut Tree, at: usize) {
    let is_bare = tree[at].form.ends_with("ed") && tree[at].head > 0 && !tree.iter().any(|word| word.head == at + 1);
    let mut nouns = (at + 1..tree.len().min(at + 4))
        .take_while(|&word| ["NOUN", "PROPN", "ADJ"].contains(&tree[word].tag.as_str()));
    if let Some(subject) = nouns
        .find(|&word| tree[word].relation.starts_with("nsubj"))
        .filter(|_| is_bare && (at == 0 || tree[at - 1].form == "that"))
    {
        (tree[at].head, tree[at].relation) = (subject + 1, "amod".into());
    }
}

/// "Under no circumstances" is never the subject.
fn fronted_phrase(tree: &mut Tree, at: usize) {
    let words: Vec<String> = tree[at..].iter().take(5).map(|word| word.form.to_lowercase()).collect();
    if let Some(length) = list("negating-phrases").prefix_of(&words).filter(|&length| length > 2)
        && tree[at + length - 1].relation.starts_with("nsubj")
    {
        tree[at + length - 1].relation = "obl".into();
    }
}
