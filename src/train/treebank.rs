//! Treebanks to learn from: CoNLL-U, and trees in brackets, which are quicker to write.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files;
use crate::syntax::decode::is_tree;
use crate::syntax::treebank::{Annotated, Tree, read_conllu};

pub fn read_treebank(path: &Path) -> Result<Vec<Tree>> {
    let (name, text) = (path.display().to_string(), files::read_text(path)?);
    let trees = if name.ends_with(".trees") {
        read_trees(&name, &text)
    } else {
        read_conllu(&name, &text)
    }?;
    check_annotated(&name, &trees).map(|()| trees)
}

/// Refuses annotation that cannot be learned from.
fn check_annotated(name: &str, trees: &[Tree]) -> Result<()> {
    let sound = |tree: &Tree| {
        tree.iter()
            .all(|word| !word.tag.is_empty() && !word.relation.is_empty())
            && is_tree(&tree.iter().map(|word| word.head).collect::<Vec<_>>())
    };
    match trees.iter().position(|tree| !sound(tree)) {
        Some(index) => Err(Error::input(
            name,
            format!(
                "sentence {} lacks tags or relations, or is not a tree",
                index + 1
            ),
        )),
        None if trees.is_empty() => Err(Error::input(name, "there is no sentence in it")),
        None => Ok(()),
    }
}

/// Reads one bracketed tree a line; see [`read_tree`].
fn read_trees(name: &str, text: &str) -> Result<Vec<Tree>> {
    let lines = text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    lines
        .map(|(index, line)| {
            read_tree(line).map_err(|cause| Error::input(format!("{name}:{}", index + 1), cause))
        })
        .collect()
}

/// A phrase is `[relation ...]` with one head, `form/TAG`, among its dependents, which are phrases or
/// `form/TAG/relation`. The line is the root phrase.
pub fn read_tree(line: &str) -> Result<Tree, &'static str> {
    struct Phrase<'a> {
        relation: &'a str,
        head: Option<usize>,
        dependents: Vec<usize>,
    }
    fn close(phrase: Phrase, tree: &mut Tree) -> Result<usize, &'static str> {
        let head = phrase.head.ok_or("a phrase has no head")?;
        tree[head].relation = phrase.relation.into();
        phrase
            .dependents
            .iter()
            .for_each(|&dependent| tree[dependent].head = head + 1);
        Ok(head)
    }
    const UNBALANCED: &str = "the brackets do not balance";
    let mut tree = Tree::new();
    let mut open = vec![Phrase {
        relation: "root",
        head: None,
        dependents: Vec::new(),
    }];
    for item in line.split_whitespace() {
        if let Some(relation) = item.strip_prefix('[') {
            open.push(Phrase {
                relation,
                head: None,
                dependents: Vec::new(),
            });
            continue;
        }
        let word = item.trim_end_matches(']');
        let phrase = open.last_mut().ok_or(UNBALANCED)?;
        let annotated = |form: &str, tag: &str| Annotated {
            form: form.into(),
            tag: tag.into(),
            ..Annotated::default()
        };
        match word.split('/').collect::<Vec<_>>()[..] {
            [""] => {}
            [form, tag] if phrase.head.replace(tree.len()).is_none() => {
                tree.push(annotated(form, tag))
            }
            [_, _] => return Err("a phrase has two heads"),
            [form, tag, relation] => {
                phrase.dependents.push(tree.len());
                tree.push(Annotated {
                    relation: relation.into(),
                    ..annotated(form, tag)
                });
            }
            _ => return Err("a word is form/TAG or form/TAG/relation"),
        }
        for _ in word.len()..item.len() {
            let head = close(open.pop().ok_or(UNBALANCED)?, &mut tree)?;
            open.last_mut().ok_or(UNBALANCED)?.dependents.push(head);
        }
    }
    let [root] = <[Phrase; 1]>::try_from(open).map_err(|_| UNBALANCED)?;
    close(root, &mut tree)?;
    Ok(tree)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_give_heads_and_relations() {
        let tree = read_tree(
            "[nsubj The/DET/det clerk/NOUN] files/VERB [obj [nmod:poss its/PRON] forms/NOUN]",
        )
        .unwrap();
        let arcs: Vec<_> = tree
            .iter()
            .map(|word| (word.head, word.relation.as_str()))
            .collect();
        assert_eq!(
            arcs,
            [
                (2, "det"),
                (3, "nsubj"),
                (0, "root"),
                (5, "nmod:poss"),
                (3, "obj")
            ]
        );
        assert!(
            read_tree("[nsubj a/X b/X] c/X").is_err()
                && read_tree("a/X]").is_err()
                && read_tree("[obj a/X b/X/c").is_err()
        );
    }
}
