//! Slips in verbs and clauses.

use super::child;
use crate::lexicon::{self, list};
use crate::syntax::treebank::Tree;

/// In "the right to sublet rooms", the word after "to" is a verb and the noun is its object.
pub fn infinitive(tree: &mut Tree, at: usize) {
    let (Some(to), Some(noun)) = (at.checked_sub(1), tree[at].head.checked_sub(1)) else {
        return;
    };
    let Some(governor) = tree[noun].head.checked_sub(1).filter(|_| {
        tree[to].form.eq_ignore_ascii_case("to") && [noun + 1, at + 1].contains(&tree[to].head)
    }) else {
        return;
    };
    let (lower, lemma) = (tree[at].form.to_lowercase(), tree[governor].lemma.as_str());
    let wants_verb = [
        list("powers"),
        list("permitting"),
        list("able"),
        list("requiring"),
        list("promising"),
    ]
    .iter()
    .any(|words| words.has(lemma))
        || tree[noun].relation == "xcomp";
    if wants_verb
        && ["amod", "compound"].contains(&tree[at].relation.as_str())
        && lexicon::is_verb(&lower)
    {
        let relation = if tree[governor].tag == "NOUN" {
            "acl"
        } else {
            "xcomp"
        };
        (
            tree[at].head,
            tree[at].relation,
            tree[at].tag,
            tree[at].lemma,
        ) = (governor + 1, relation.into(), "VERB".into(), lower);
        (
            tree[to].head,
            tree[to].relation,
            tree[noun].head,
            tree[noun].relation,
        ) = (at + 1, "mark".into(), at + 1, "obj".into());
    }
}

/// "Must not be sublet" is a passive, and a passive's subject is marked as one.
pub fn passive(tree: &mut Tree, at: usize) {
    let lower = tree[at].form.to_lowercase();
    let be = child(tree, at, &["cop"])
        .filter(|&be| be + 1 == at && tree[be].form.eq_ignore_ascii_case("be"));
    if let Some((be, verb)) = be.zip(lexicon::base_verb(&lower)).filter(|(_, verb)| {
        tree[at].tag == "NOUN" && !lower.ends_with('s') && (*verb != lower || lower.ends_with('t'))
    }) {
        (tree[be].relation, tree[at].tag, tree[at].lemma) =
            ("aux:pass".into(), "VERB".into(), verb);
    }
    if let Some(subject) = child(tree, at, &["aux:pass"])
        .and_then(|_| child(tree, at, &["nsubj", "csubj"]))
        .filter(|&subject| !tree[subject].relation.contains(':'))
    {
        tree[subject].relation += ":pass";
    }
}

/// In "may read reports not marked secret", a participle with no "and" or comma describes the noun before it.
pub fn reduced_relative(tree: &mut Tree, at: usize) {
    let Some(verb) = tree[at].head.checked_sub(1).filter(|_| {
        tree[at].relation == "conj" && tree[at].tag == "VERB" && tree[at].form.ends_with("ed")
    }) else {
        return;
    };
    let noun = (verb..at)
        .rfind(|&word| tree[word].tag == "NOUN")
        .filter(|&noun| {
            (noun + 1..at).all(|word| ["PART", "ADV"].contains(&tree[word].tag.as_str()))
        });
    if let Some(noun) = noun {
        (tree[at].head, tree[at].relation) = (noun + 1, "acl".into());
    }
}

/// In "may view, print or export logs", a bare word that is conjoined to a verb with no object yet is a verb.
pub fn conjoined_verbs(tree: &mut Tree, at: usize) {
    let Some(head) = tree[at]
        .head
        .checked_sub(1)
        .filter(|&head| tree[at].relation == "conj" && tree[head].tag == "VERB")
    else {
        return;
    };
    let lower = tree[at].form.to_lowercase();
    if ["NOUN", "ADJ"].contains(&tree[at].tag.as_str())
        && lexicon::is_verb(&lower)
        && child(
            tree,
            at,
            &["det", "amod", "compound", "case", "cop", "nmod:poss"],
        )
        .is_none()
        && child(tree, head, &["obj"]).is_none_or(|object| object > at)
    {
        (tree[at].tag, tree[at].lemma) = ("VERB".into(), lower);
    }
}

/// In "may drive the van, order supplies and sign cheques", a verb is not conjoined to the object before it.
pub fn verb_among_objects(tree: &mut Tree, at: usize) {
    let is_stray =
        tree[at].tag == "VERB" && tree[at].relation == "conj" && tree[at].form == tree[at].lemma;
    let Some(object) = tree[at]
        .head
        .checked_sub(1)
        .filter(|&head| is_stray && tree[head].relation == "obj")
    else {
        return;
    };
    let is_own_object = |next: &usize| {
        tree.get(*next).is_some_and(|word| {
            word.tag == "NOUN" && word.head == object + 1 && word.relation == "conj"
        })
    };
    if let Some(next) = Some(at + 1)
        .filter(is_own_object)
        .filter(|_| tree[object].tag == "NOUN")
    {
        (tree[at].head, tree[next].head, tree[next].relation) =
            (tree[object].head, at + 1, "obj".into());
    }
}

/// In "is allowed to view logs and print maps", a bare infinitive cannot be conjoined to an inflected verb.
pub fn conjoined_complement(tree: &mut Tree, at: usize) {
    let Some(head) = tree[at]
        .head
        .checked_sub(1)
        .filter(|_| tree[at].relation == "conj" && tree[at].tag == "VERB")
    else {
        return;
    };
    let is_bare = |word: usize| {
        tree[word].tag == "VERB" && tree[word].form.to_lowercase() == tree[word].lemma
    };
    let infinitive = child(tree, at, &["mark"]).is_some_and(|mark| tree[mark].lemma == "to");
    if let Some(complement) = child(tree, head, &["xcomp"]).filter(|&complement| complement < at)
        && is_bare(at)
        && (!is_bare(head) || infinitive)
        && child(tree, at, &["nsubj", "aux"]).is_none()
    {
        tree[at].head = complement + 1;
    }
}

/// A verb's base form, where the parser left it inflected or cut too much: "fined" is "fine", as "fin" would double.
pub fn lemma(tree: &mut Tree, at: usize) {
    let (lower, lemma) = (tree[at].form.to_lowercase(), &tree[at].lemma);
    let vowels: Vec<bool> = lemma
        .chars()
        .map(|letter| "aeiou".contains(letter))
        .collect();
    let would_double = vowels.ends_with(&[false, true, false])
        && ["ed", "ing"]
            .iter()
            .any(|ending| lower == format!("{lemma}{ending}"));
    let is_sound = lexicon::is_verb(lemma) && *lemma != lower && !would_double;
    if let Some(base) = lexicon::base_verb(&lower).filter(|_| tree[at].tag == "VERB" && !is_sound) {
        tree[at].lemma = base;
    }
}

/// A modal needs a subject, so a long noun phrase that passed for the whole sentence is its subject.
pub fn stranded_subject(tree: &mut Tree, at: usize) {
    let modal = child(tree, at, &["aux"])
        .filter(|&modal| list("modal-forces").has(&tree[modal].form.to_lowercase()));
    let root = tree.iter().position(|word| word.head == 0);
    let Some((modal, root)) = modal.zip(root).filter(|(modal, root)| root < modal) else {
        return;
    };
    let is_fragment = ["NOUN", "PROPN"].contains(&tree[root].tag.as_str())
        && child(tree, root, &["cop", "aux", "nsubj"]).is_none();
    let is_relative = list("relative-words").has(&tree[modal - 1].form.to_lowercase());
    if is_fragment
        && !is_relative
        && tree[at].relation != "conj"
        && child(tree, at, &["nsubj", "csubj"]).is_none()
    {
        let relation = if child(tree, at, &["aux:pass"]).is_some() {
            "nsubj:pass"
        } else {
            "nsubj"
        };
        (
            tree[at].head,
            tree[at].relation,
            tree[root].head,
            tree[root].relation,
        ) = (0, "root".into(), at + 1, relation.into());
    }
}

/// In "accepts that maps are costly and agrees to", the last verb agrees with the outer subject and not the inner.
pub fn conjoined_to_outer(tree: &mut Tree, at: usize) {
    let is_singular = |verb: usize| {
        tree[verb].tag == "VERB"
            && tree[verb].form.to_lowercase() == format!("{}s", tree[verb].lemma)
    };
    let inner = tree[at]
        .head
        .checked_sub(1)
        .filter(|&inner| tree[at].relation == "conj" && tree[inner].relation == "ccomp");
    let Some((inner, outer)) =
        inner.and_then(|inner| Some((inner, tree[inner].head.checked_sub(1)?)))
    else {
        return;
    };
    let has_plural_subject = child(tree, inner, &["nsubj"])
        .map(|subject| tree[subject].form.to_lowercase())
        .is_some_and(|noun| lexicon::singular(&noun) != noun);
    if is_singular(at)
        && is_singular(outer)
        && has_plural_subject
        && child(tree, at, &["nsubj"]).is_none()
    {
        tree[at].head = outer + 1;
    }
}
