//! Annotated sentences, and the two notations that hold them: CoNLL-U and bracketed trees.

use crate::error::{Error, Result};

/// A word with its annotation. Fields that the source leaves open are empty.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Annotated {
    pub form: String,
    pub lemma: String,
    pub tag: String,
    /// Counted from 1; the root's is 0.
    pub head: usize,
    pub relation: String,
}

pub type Tree = Vec<Annotated>;

/// The cells of a CoNLL-U line that is a word, and not a comment, a range or an empty node.
fn word_cells(line: &str) -> Option<Vec<&str>> {
    let cells: Vec<&str> = line.split('\t').collect();
    cells[0].parse::<usize>().is_ok().then_some(cells)
}

pub fn read_conllu(name: &str, text: &str) -> Result<Vec<Tree>> {
    let mut trees = vec![Tree::new()];
    for (index, line) in text.lines().enumerate() {
        let wrong = |cause: &str| Error::input(format!("{name}:{}", index + 1), cause);
        let tree = trees.last_mut().expect("there is always an open sentence");
        if let Some(cells) = word_cells(line) {
            if cells.len() != 10 {
                return Err(wrong("a CoNLL-U word has ten fields separated by tabs"));
            }
            if cells[0].parse() != Ok(tree.len() + 1) {
                return Err(wrong(
                    "word numbers must count up from 1, with a blank line between sentences",
                ));
            }
            let field = |index: usize| {
                if cells[index] == "_" {
                    String::new()
                } else {
                    cells[index].to_owned()
                }
            };
            let head = cells[6].parse().unwrap_or(0);
            tree.push(Annotated {
                form: cells[1].into(),
                lemma: field(2),
                tag: field(3),
                head,
                relation: field(7),
            });
        } else if line.trim().is_empty() {
            trees.push(Tree::new());
        } else if !line.starts_with('#') && !line.contains('\t') {
            return Err(wrong(
                "not CoNLL-U: expected a word's ten fields separated by tabs",
            ));
        }
    }
    trees.retain(|tree| !tree.is_empty());
    Ok(trees)
}

/// `text` with the annotation of each word replaced, and every other line kept.
pub fn rewrite_conllu(text: &str, trees: &[Tree]) -> String {
    let mut words = trees.iter().flatten();
    let mut out = String::new();
    for line in text.lines() {
        match word_cells(line).and_then(|cells| Some((cells, words.next()?))) {
            Some((
                cells,
                Annotated {
                    form,
                    lemma,
                    tag,
                    head,
                    relation,
                },
            )) => {
                out += &format!(
                    "{}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t{}",
                    cells[0], cells[9]
                );
            }
            None => out += line,
        }
        out.push('\n');
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conllu_errors_name_the_line() {
        let message = read_conllu("t", "# c\n1\tword\n").unwrap_err().to_string();
        assert!(message.starts_with("t:2: "), "{message}");
    }
}
