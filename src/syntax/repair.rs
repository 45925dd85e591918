//! Mending the parser's usual slips, where grammar leaves no doubt.

use super::decode::is_tree;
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
    let repairs = [
        alone,
        infinitive,
        access_to_thing,
        passive,
        bare_object,
        split_compound,
        reduced_relative,
        conjoined_verbs,
        conjoined_complement,
        fronted_phrase,
        conjoined_noun,
        leading_participle,
    ];
    let mut heads: Vec<usize> = tree.iter().map(|word| word.head).collect();
    for (at, repair) in (0..tree.len()).flat_map(|at| repairs.map(|repair| (at, repair))) {
        repair(tree, at);
        if !tree.iter().map(|word| &word.head).eq(&heads) {
            // Hanging a word beneath its own descendant would make a cycle, so such a move is taken back.
            heads = Some(tree.iter().map(|word| word.head).collect::<Vec<_>>())
                .filter(|moved| is_tree(moved))
                .unwrap_or(heads);
            tree.iter_mut().zip(&heads).for_each(|(word, head)| word.head = *head);
        }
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

/// "Alone" belongs to the noun before it.
fn alone(tree: &mut Tree, at: usize) {
    let before_modal = tree.get(at + 1).is_some_and(|next| next.tag == "AUX");
    if at > 0 && before_modal && tree[at].form == "alone" && tree[at - 1].relation.starts_with("nsubj") {
        (tree[at].head, tree[at].relation) = (at, "advmod".into());
    }
}

/// In "access to process data", the word after "to" opens the name of a thing.
fn access_to_thing(tree: &mut Tree, at: usize) {
    let follows_access = at >= 2
        && tree[at - 2].lemma.eq_ignore_ascii_case("access")
        && tree[at - 2].tag == "NOUN"
        && tree[at - 1].form == "to";
    let lower = tree[at].form.to_lowercase();
    let is_bare = |noun: &usize| *noun > at && (at + 1..*noun).all(|word| tree[word].relation == "compound");
    let is_name =
        follows_access && tree[at].tag == "VERB" && lexicon::is_noun(&lower) && !list("access-kinds").has(&lower);
    if let Some(noun) = child(tree, at, &["obj"]).filter(is_bare).filter(|_| is_name) {
        tree.iter_mut().filter(|word| word.head == at + 1).for_each(|word| word.head = noun + 1);
        (tree[noun].head, tree[noun].relation, tree[at - 1].relation, tree[at - 1].tag) =
            (at - 1, "nmod".into(), "case".into(), "ADP".into());
        (tree[at].head, tree[at].relation, tree[at].tag) = (noun + 1, "compound".into(), "NOUN".into());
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

/// In "open room safes", a bare noun right after a singular object is the rest of its name.
fn split_compound(tree: &mut Tree, at: usize) {
    let Some(object) = at.checked_sub(1).filter(|&before| tree[before].relation == "obj" && tree[before].tag == "NOUN")
    else {
        return;
    };
    let (verb, lower, first) = (tree[object].head, tree[at].form.to_lowercase(), tree[object].form.to_lowercase());
    let is_noun = tree[at].tag == "NOUN"
        && !list("not-in-purposes").has(&lower)
        && !tree[at].lemma.ends_with("day")
        && !list("harmless").has(&lower);
    let is_stray = [verb, object + 1].contains(&tree[at].head)
        && tree[at].relation != "conj"
        && !tree[..at].iter().any(|word| word.head == at + 1);
    if is_noun && is_stray && lexicon::singular(&first) == first && !lexicon::is_actor(&first) {
        tree.iter_mut().filter(|word| word.head == object + 1).for_each(|word| word.head = at + 1);
        (tree[object].head, tree[object].relation, tree[at].head, tree[at].relation) =
            (at + 1, "compound".into(), verb, "obj".into());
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::treebank::Annotated;

    #[test]
    fn a_tree_stays_a_tree() {
        let words =
            [("to", "PART"), ("signed", "VERB"), ("view", "VERB"), ("right", "NOUN"), ("that", "SCONJ"), ("be", "AUX")];
        let relations = ["conj", "obl", "obj", "nsubj", "xcomp", "amod", "mark", "cc", "cop"];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let mut order: Vec<usize> = (0..7).collect();
            random.shuffle(&mut order);
            let mut tree = vec![Annotated::default(); 7];
            for (placed, &at) in order.iter().enumerate() {
                let ((form, tag), relation) =
                    (words[random.usize(..words.len())], relations[random.usize(..relations.len())].into());
                let head = if placed == 0 { 0 } else { order[random.usize(..placed)] + 1 };
                tree[at] = Annotated { form: form.into(), lemma: form.into(), tag: tag.into(), head, relation };
            }
            repair(&mut tree);
            assert!(is_tree(&tree.iter().map(|word| word.head).collect::<Vec<_>>()));
        }
    }
}
