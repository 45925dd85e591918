//! A second parse for a sentence whose first one breaks the grammar of modals.
//!
//! Many words are both nouns and verbs. The parser is shown a word that can only be the one that grammar demands.

use super::treebank::Tree;
use crate::lexicon::{self, list};

/// A word's place, the word that stands in for it, and its own tag.
pub type StandIn = (usize, &'static str, &'static str);

pub fn stand_ins(tree: &Tree) -> Vec<StandIn> {
    let forms: Vec<String> = tree.iter().map(|word| word.form.to_lowercase()).collect();
    let is_modal = |at: &usize| list("modal-forces").has(&forms[*at]) && tree[*at].tag == "AUX";
    let is_passed_over =
        |at: &usize| ["ADV", "PART"].contains(&tree[*at].tag.as_str()) && forms[*at] != "to";
    let has_subject = |verb: usize| {
        tree.iter()
            .any(|word| word.head == verb && word.relation.contains("subj"))
    };
    let mut found = Vec::new();
    for modal in (1..tree.len()).filter(is_modal) {
        let Some(next) = (modal + 1..tree.len()).find(|at| !is_passed_over(at)) else {
            continue;
        };
        let is_inverted = (0..modal).any(|start| {
            list("negating-phrases").prefix_of(&forms[start..]) == Some(modal - start) && start == 0
        }) || ["so", "nor", "neither"].contains(&forms[modal - 1].as_str());
        let before = &forms[modal - 1];
        if is_inverted {
            found.extend(
                (tree[next].tag == "VERB" && lexicon::is_noun(&forms[next]))
                    .then_some((next, "hospital", "NOUN")),
            );
        } else if !["VERB", "AUX"].contains(&tree[next].tag.as_str())
            && lexicon::is_verb(&forms[next])
            && (forms[0] != "only" || tree[modal].head == 0)
        {
            found.push((next, "examine", "VERB"));
        } else if tree[modal - 1].tag == "VERB"
            && !has_subject(tree[modal].head)
            && lexicon::is_noun(&lexicon::singular(before))
            && !before.ends_with("ing")
        {
            found.push((modal - 1, "employees", "NOUN"));
        }
    }
    found
}

/// Puts the sentence's own words back into its second parse.
pub fn restore(tree: &mut Tree, words: &[&str], stand_ins: &[StandIn]) {
    for &(at, _, tag) in stand_ins {
        let lower = words[at].to_lowercase();
        let lemma = if tag == "NOUN" {
            lexicon::singular(&lower)
        } else {
            lower
        };
        (tree[at].form, tree[at].lemma, tree[at].tag) = (words[at].into(), lemma, tag.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::treebank::read_tree;

    #[test]
    fn the_words_around_a_modal_get_the_parts_that_grammar_demands() {
        let found = |brackets: &str| stand_ins(&read_tree(brackets).unwrap());
        assert_eq!(
            found("Clerks/NOUN/nsubj may/AUX/aux telephone/NOUN/compound judges/NOUN"),
            [(2, "examine", "VERB")]
        );
        assert_eq!(
            found(
                "[nsubj Only/ADV/advmod clerks/NOUN] can/AUX [nsubj direct/ADJ/amod repairs/NOUN]"
            ),
            [(3, "examine", "VERB")]
        );
        assert_eq!(
            found("Shift/NOUN/nsubj leads/VERB [ccomp may/AUX/aux sign/VERB]"),
            [(1, "employees", "NOUN")]
        );
        assert_eq!(
            found("Clerks/NOUN/nsubj may/AUX/aux telephone/VERB judges/NOUN/obj"),
            []
        );
    }
}
