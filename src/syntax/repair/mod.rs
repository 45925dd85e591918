//! Mending the parser's usual slips, where grammar leaves no doubt.

mod nouns;
mod verbs;

use super::decode::is_tree;
use super::treebank::Tree;

pub fn repair(tree: &mut Tree) {
    (0..tree.len()).for_each(|at| verbs::lemma(tree, at));
    let repairs = [
        nouns::alone,
        verbs::infinitive,
        nouns::access_to_thing,
        nouns::object_of_noun,
        nouns::gerund_in_name,
        verbs::stranded_subject,
        verbs::passive,
        nouns::bare_object,
        nouns::nominal_complement,
        nouns::split_compound,
        verbs::reduced_relative,
        verbs::conjoined_verbs,
        verbs::verb_among_objects,
        verbs::conjoined_complement,
        nouns::fronted_phrase,
        nouns::conjoined_noun,
        nouns::unjoined_conjunct,
        nouns::listed_apposition,
        nouns::joined_modifier,
        nouns::second_subject,
        verbs::conjoined_to_outer,
        nouns::leading_participle,
    ];
    let mut heads: Vec<usize> = tree.iter().map(|word| word.head).collect();
    for (at, repair) in (0..tree.len()).flat_map(|at| repairs.map(|repair| (at, repair))) {
        repair(tree, at);
        if !tree.iter().map(|word| &word.head).eq(&heads) {
            // Hanging a word beneath its own descendant would make a cycle, so such a move is taken back.
            heads = Some(tree.iter().map(|word| word.head).collect::<Vec<_>>())
                .filter(|moved| is_tree(moved))
                .unwrap_or(heads);
            tree.iter_mut()
                .zip(&heads)
                .for_each(|(word, head)| word.head = *head);
        }
    }
}

fn child(tree: &Tree, head: usize, relations: &[&str]) -> Option<usize> {
    tree.iter().position(|word| {
        word.head == head + 1
            && relations
                .iter()
                .any(|relation| word.relation.starts_with(relation))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::treebank::Annotated;

    #[test]
    fn a_tree_stays_a_tree() {
        let words = [
            ("to", "PART"),
            ("signed", "VERB"),
            ("view", "VERB"),
            ("right", "NOUN"),
            ("that", "SCONJ"),
            ("be", "AUX"),
        ];
        let relations = [
            "conj", "obl", "obj", "nsubj", "xcomp", "amod", "mark", "cc", "cop",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let mut order: Vec<usize> = (0..7).collect();
            random.shuffle(&mut order);
            let mut tree = vec![Annotated::default(); 7];
            for (placed, &at) in order.iter().enumerate() {
                let ((form, tag), relation) = (
                    words[random.usize(..words.len())],
                    relations[random.usize(..relations.len())].into(),
                );
                let head = if placed == 0 {
                    0
                } else {
                    order[random.usize(..placed)] + 1
                };
                tree[at] = Annotated {
                    form: form.into(),
                    lemma: form.into(),
                    tag: tag.into(),
                    head,
                    relation,
                };
            }
            repair(&mut tree);
            assert!(is_tree(
                &tree.iter().map(|word| word.head).collect::<Vec<_>>()
            ));
        }
    }
}
