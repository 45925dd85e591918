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
        infinitive(tree, at);
        passive(tree, at);
        bare_object(tree, at);
        reduced_relative(tree, at);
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

/// In "the right to sublet rooms", the word after "to" is a verb and the noun is its object.
fn infinitive(tree: &mut Tree, at: usize) {
    let (Some(to), Some(noun)) = (at.checked_sub(1), tree[at].head.checked_sub(1)) else { return };
    let Some(governor) = tree[noun]
        .head
        .checked_sub(1)
        .filter(|_| tree[to].form.eq_ignore_ascii_case("to") && tree[to].head == noun + 1)
    else {
        return;
    };
    let (lower, lemma) = (tree[at].form.to_lowercase(), tree[governor].lemma.as_str());
    let wants_verb = [list("powers"), list("permitting"), list("able"), list("requiring"), list("promising")]
        .iter()
        .any(|words| words.has(lemma))
        || tree[noun].relation == "xcomp";
    if wants_verb && ["amod", "compound"].contains(&tree[at].relation.as_str()) && lexicon::is_verb(&lower) {
        let relation = if tree[governor].tag == "NOUN" { "acl" } else { "xcomp" };
        (tree[at].head, tree[at].relation, tree[at].tag, tree[at].lemma) =
            (governor + 1, relation.into(), "VERB".into(), lower);
        (tree[to].head, tree[to].relation, tree[noun].head, tree[noun].relation) =
            (at + 1, "mark".into(), at + 1, "obj".into());
    }
}

/// "Must not be sublet" is a passive, and a passive's subject is marked as one.
fn passive(tree: &mut Tree, at: usize) {
    let lower = tree[at].form.to_lowercase();
    let be = child(tree, at, &["cop"]).filter(|&be| be + 1 == at && tree[be].form.eq_ignore_ascii_case("be"));
    if let Some((be, verb)) = be
        .zip(lexicon::base_verb(&lower))
        .filter(|(_, verb)| tree[at].tag == "NOUN" && !lower.ends_with('s') && (*verb != lower || lower.ends_with('t')))
    {
        (tree[be].relation, tree[at].tag, tree[at].lemma) = ("aux:pass".into(), "VERB".into(), verb);
    }
    if let Some(subject) = child(tree, at, &["aux:pass"])
        .and_then(|_| child(tree, at, &["nsubj", "csubj"]))
        .filter(|&subject| !tree[subject].relation.contains(':'))
    {
        tree[subject].relation += ":pass";
    }
}

/// A noun that follows its verb at once, with no preposition, is its object unless it tells the time.
fn bare_object(tree: &mut Tree, at: usize) {
    let Some(verb) = tree[at]
        .head
        .checked_sub(1)
        .filter(|&verb| verb < at && tree[verb].tag == "VERB" && tree[at].relation == "obl")
    else {
        return;
    };
    let is_adjacent = (verb + 1..at)
        .all(|word| tree[word].head == at + 1 && ["amod", "compound", "det"].contains(&tree[word].relation.as_str()));
    if is_adjacent
        && tree[at].tag == "NOUN"
        && child(tree, verb, &["obj", "aux:pass"]).is_none()
        && !list("not-in-purposes").has(&tree[at].lemma)
        && !tree[at].lemma.ends_with("day")
    {
        tree[at].relation = "obj".into();
    }
}

/// In "may read reports not marked secret", a participle with no "and" or comma describes the noun before it.
fn reduced_relative(tree: &mut Tree, at: usize) {
    let Some(verb) = tree[at]
        .head
        .checked_sub(1)
        .filter(|_| tree[at].relation == "conj" && tree[at].tag == "VERB" && tree[at].form.ends_with("ed"))
    else {
        return;
    };
    let noun = (verb..at)
        .rfind(|&word| tree[word].tag == "NOUN")
        .filter(|&noun| (noun + 1..at).all(|word| ["PART", "ADV"].contains(&tree[word].tag.as_str())));
    if let Some(noun) = noun {
        (tree[at].head, tree[at].relation) = (noun + 1, "acl".into());
    }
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
    let Some(verb) = tree[at].head.checked_sub(1).filter(|&head| {
        (tree[at].relation == "conj" || tree[at].relation.starts_with("ob") && child(tree, at, &["cc"]).is_some())
            && tree[head].tag == "VERB"
            && is_noun(at)
    }) else {
        return;
    };
    let partner =
        (verb..at).rfind(|&word| tree[word].head == verb + 1 && is_noun(word) && tree[word].relation.starts_with("ob"));
    if let Some(partner) = partner.filter(|_| child(tree, at, &["cop", "nsubj", "aux", "case", "orphan"]).is_none()) {
        (tree[at].head, tree[at].relation) = (partner + 1, "conj".into());
    }
}

/// In "that cleared staff may", a participle with nothing of its own describes the subject after it.
fn leading_participle(tree: &mut Tree, at: usize) {
    let is_bare = ["ed", "ing"].iter().any(|ending| tree[at].form.ends_with(ending))
        && !list("proviso-openers").has(&tree[at].form.to_lowercase())
        && tree[at].head > 0
        && !tree.iter().any(|word| word.head == at + 1);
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
