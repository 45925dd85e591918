//! Slips in noun phrases.

use super::child;
use crate::lexicon::{self, list};
use crate::syntax::treebank::Tree;

/// "Alone" belongs to the noun before it.
pub fn alone(tree: &mut Tree, at: usize) {
    let before_modal = tree.get(at + 1).is_some_and(|next| next.tag == "AUX");
    if at > 0
        && before_modal
        && tree[at].form == "alone"
        && tree[at - 1].relation.starts_with("nsubj")
    {
        (tree[at].head, tree[at].relation) = (at, "advmod".into());
    }
}

/// In "access to process data", the word after "to" opens the name of a thing.
pub fn access_to_thing(tree: &mut Tree, at: usize) {
    let follows_access = at >= 2
        && tree[at - 2].lemma.eq_ignore_ascii_case("access")
        && tree[at - 2].tag == "NOUN"
        && tree[at - 1].form == "to";
    let lower = tree[at].form.to_lowercase();
    let is_bare =
        |noun: &usize| *noun > at && (at + 1..*noun).all(|word| tree[word].relation == "compound");
    let is_name = follows_access
        && tree[at].tag == "VERB"
        && lexicon::is_noun(&lower)
        && !list("access-kinds").has(&lower);
    if let Some(noun) = child(tree, at, &["obj"])
        .filter(is_bare)
        .filter(|_| is_name)
    {
        tree.iter_mut()
            .filter(|word| word.head == at + 1)
            .for_each(|word| word.head = noun + 1);
        (
            tree[noun].head,
            tree[noun].relation,
            tree[at - 1].relation,
            tree[at - 1].tag,
        ) = (at - 1, "nmod".into(), "case".into(), "ADP".into());
        (tree[at].head, tree[at].relation, tree[at].tag) =
            (noun + 1, "compound".into(), "NOUN".into());
    }
}

/// In "access to assay results", a noun has no object: the two are one name.
pub fn object_of_noun(tree: &mut Tree, at: usize) {
    let is_stray = tree[at].relation == "obj" && tree[at].tag == "NOUN" && tree[at].head == at;
    let Some(first) = at
        .checked_sub(1)
        .filter(|&first| is_stray && tree[first].tag == "NOUN")
    else {
        return;
    };
    if tree[first].relation == "nmod" && !tree[first].form.ends_with("ing") {
        (tree[at].head, tree[at].relation) = (tree[first].head, "nmod".into());
        tree.iter_mut()
            .filter(|word| word.head == first + 1)
            .for_each(|word| word.head = at + 1);
        (tree[first].head, tree[first].relation) = (at + 1, "compound".into());
    }
}

/// In "waive handling fees", the word in -ing is part of the name, as that verb takes no gerund.
pub fn gerund_in_name(tree: &mut Tree, at: usize) {
    let Some(verb) = at
        .checked_sub(1)
        .filter(|&verb| tree[at].head == verb + 1 && tree[verb].tag == "VERB")
    else {
        return;
    };
    let is_name = tree[at].relation == "xcomp"
        && tree[at].form.ends_with("ing")
        && lexicon::is_noun(&tree[at].form.to_lowercase())
        && !["gerund-verbs", "permitting", "forbidding"]
            .iter()
            .any(|name| list(name).has(&tree[verb].lemma))
        && child(tree, verb, &["obj", "aux:pass"]).is_none();
    let is_bare =
        |noun: &usize| *noun > at && (at + 1..*noun).all(|word| tree[word].relation == "compound");
    if let Some(noun) = child(tree, at, &["obj"])
        .filter(|noun| is_name && is_bare(noun) && tree[*noun].tag == "NOUN")
    {
        tree.iter_mut()
            .filter(|word| word.head == at + 1)
            .for_each(|word| word.head = verb + 1);
        (tree[at].head, tree[at].relation, tree[at].tag) =
            (noun + 1, "compound".into(), "NOUN".into());
        tree[at].lemma = tree[at].form.to_lowercase();
    }
}

/// A noun that follows its verb at once, with no preposition, is its object unless it tells the time.
pub fn bare_object(tree: &mut Tree, at: usize) {
    let Some(verb) = tree[at]
        .head
        .checked_sub(1)
        .filter(|&verb| verb < at && tree[verb].tag == "VERB" && tree[at].relation == "obl")
    else {
        return;
    };
    let is_adjacent = (verb + 1..at).all(|word| {
        tree[word].head == at + 1
            && ["amod", "compound", "det"].contains(&tree[word].relation.as_str())
    });
    if is_adjacent
        && tree[at].tag == "NOUN"
        && child(tree, verb, &["obj", "aux:pass"]).is_none()
        && !list("not-in-purposes").has(&tree[at].lemma)
        && !tree[at].lemma.ends_with("day")
    {
        tree[at].relation = "obj".into();
    }
}

/// In "open room safes", a bare noun right after a singular object is the rest of its name.
pub fn split_compound(tree: &mut Tree, at: usize) {
    let Some(object) = at
        .checked_sub(1)
        .filter(|&before| tree[before].relation == "obj" && tree[before].tag == "NOUN")
    else {
        return;
    };
    let (verb, lower, first) = (
        tree[object].head,
        tree[at].form.to_lowercase(),
        tree[object].form.to_lowercase(),
    );
    let is_noun = tree[at].tag == "NOUN"
        && !list("not-in-purposes").has(&lower)
        && !tree[at].lemma.ends_with("day")
        && !list("harmless").has(&lower);
    let is_stray = [verb, object + 1].contains(&tree[at].head)
        && tree[at].relation != "conj"
        && !tree[..at].iter().any(|word| word.head == at + 1);
    if is_noun && is_stray && lexicon::singular(&first) == first && !lexicon::is_actor(&first) {
        tree.iter_mut()
            .filter(|word| word.head == object + 1)
            .for_each(|word| word.head = at + 1);
        (
            tree[object].head,
            tree[object].relation,
            tree[at].head,
            tree[at].relation,
        ) = (at + 1, "compound".into(), verb, "obj".into());
    }
}

/// In "by clerks and judges", a bare noun is conjoined to the noun before it, not to the verb.
pub fn conjoined_noun(tree: &mut Tree, at: usize) {
    let is_noun = |word: usize| is_noun(tree, word);
    let Some(verb) = tree[at].head.checked_sub(1).filter(|&head| {
        (tree[at].relation == "conj"
            || tree[at].relation.starts_with("ob") && child(tree, at, &["cc"]).is_some())
            && tree[head].tag == "VERB"
            && is_noun(at)
    }) else {
        return;
    };
    let partner = (verb..at).rfind(|&word| {
        tree[word].head == verb + 1 && is_noun(word) && tree[word].relation.starts_with("ob")
    });
    if let Some(partner) =
        partner.filter(|_| child(tree, at, &["cop", "nsubj", "aux", "case", "orphan"]).is_none())
    {
        (tree[at].head, tree[at].relation) = (partner + 1, "conj".into());
    }
}

/// In "that cleared staff may", a participle with nothing of its own describes the subject after it.
pub fn leading_participle(tree: &mut Tree, at: usize) {
    let is_bare = ["ed", "ing"]
        .iter()
        .any(|ending| tree[at].form.ends_with(ending))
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
pub fn fronted_phrase(tree: &mut Tree, at: usize) {
    let words: Vec<String> = tree[at..]
        .iter()
        .take(5)
        .map(|word| word.form.to_lowercase())
        .collect();
    if let Some(length) = list("negating-phrases")
        .prefix_of(&words)
        .filter(|&length| length > 2)
        && tree[at + length - 1].relation.starts_with("nsubj")
    {
        tree[at + length - 1].relation = "obl".into();
    }
}

fn is_noun(tree: &Tree, at: usize) -> bool {
    ["NOUN", "PROPN"].contains(&tree[at].tag.as_str())
}

/// Conjuncts have a comma or an "and" between them, so in "weight and meter readings" the last two nouns are one.
pub fn unjoined_conjunct(tree: &mut Tree, at: usize) {
    let Some(before) = at
        .checked_sub(1)
        .filter(|&before| is_noun(tree, before) && is_noun(tree, at))
    else {
        return;
    };
    let is_beside = tree[at].head == before + 1
        || tree[before].relation == "conj" && tree[at].head == tree[before].head;
    if tree[at].relation == "conj"
        && is_beside
        && !tree[..at].iter().any(|word| word.head == at + 1)
    {
        tree.iter_mut()
            .filter(|word| word.head == before + 1)
            .for_each(|word| word.head = at + 1);
        (tree[at].head, tree[at].relation) = (tree[before].head, tree[before].relation.clone());
        (tree[before].head, tree[before].relation) = (at + 1, "compound".into());
    }
}

/// In "a clerk, senior usher or judge may", a noun in apposition that heads a list is one more item of it.
pub fn listed_apposition(tree: &mut Tree, at: usize) {
    let last =
        (at..tree.len()).rfind(|&word| tree[word].head == at + 1 && tree[word].relation == "conj");
    let is_closed = |last: usize| {
        tree[last + 1..]
            .iter()
            .find(|word| word.tag != "NOUN")
            .is_none_or(|next| next.form == ",")
    };
    let goes_on = tree[at + 1..]
        .iter()
        .find(|word| word.head != at + 1)
        .is_some_and(|next| next.tag == "CCONJ");
    let in_subject = tree[at]
        .head
        .checked_sub(1)
        .is_some_and(|head| tree[head].relation.starts_with("nsubj"));
    if tree[at].relation == "appos" && in_subject && last.map_or(goes_on, |last| !is_closed(last)) {
        tree[at].relation = "conj".into();
    }
}

/// A noun with no "is" of its own is no clause, so it is the object of a verb that has none.
pub fn nominal_complement(tree: &mut Tree, at: usize) {
    let has_no_object = |verb: &usize| {
        tree[*verb].tag == "VERB" && child(tree, *verb, &["obj", "aux:pass"]).is_none()
    };
    let is_object = tree[at].relation == "ccomp"
        && is_noun(tree, at)
        && child(tree, at, &["cop", "nsubj", "mark", "aux"]).is_none();
    if tree[at]
        .head
        .checked_sub(1)
        .filter(has_no_object)
        .is_some_and(|verb| is_object && verb < at)
    {
        tree[at].relation = "obj".into();
    }
}

/// In "rude or offensive words", the word after "or" is an alternative to the modifier before it.
pub fn joined_modifier(tree: &mut Tree, at: usize) {
    let is_modifier = |word: usize| ["amod", "compound"].contains(&tree[word].relation.as_str());
    let follows_or = at > 1 && is_modifier(at) && tree[at - 1].tag == "CCONJ";
    if let Some(first) =
        (0..at).find(|&word| follows_or && tree[word].head == tree[at].head && is_modifier(word))
    {
        (tree[at].head, tree[at].relation, tree[at - 1].head) = (first + 1, "conj".into(), at + 1);
    }
}

/// A verb has one subject, so a second one after a comma is the next of a list.
pub fn second_subject(tree: &mut Tree, at: usize) {
    let is_subject = |word: usize| tree[word].relation.starts_with("nsubj") && is_noun(tree, word);
    let first = (0..at)
        .find(|&word| is_subject(word) && is_subject(at) && tree[word].head == tree[at].head);
    let is_listed = |&first: &usize| {
        tree[first..at].iter().any(|word| word.form == ",")
            && child(tree, at, &["conj"]).is_some()
            && child(tree, first, &["case", "mark"]).is_none()
    };
    if let Some(first) = first.filter(is_listed) {
        (tree[at].head, tree[at].relation) = (first + 1, "conj".into());
    }
}
