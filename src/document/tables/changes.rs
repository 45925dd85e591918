//! Tables of changes: a column of paragraph numbers, and one that says what becomes of each.

use crate::lexicon::{self, list};

/// The kinds of `[change-words]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Ends,
    Suspends,
    Replaces,
    Alters,
    Adds,
    Keeps,
}

impl Change {
    /// By the first words of a cell: "Deleted in its entirety".
    pub fn of(cell: &str) -> Option<Self> {
        let (words, changes) = (lexicon::words(cell), list("change-words"));
        let length = changes.prefix_of(&words)?;
        let replaces = words
            .iter()
            .any(|word| changes.value(word) == Some("replaces"));
        Some(match changes.value(&words[..length].join(" "))? {
            "ends" if replaces => Self::Replaces,
            "ends" => Self::Ends,
            "suspends" => Self::Suspends,
            "replaces" => Self::Replaces,
            "alters" => Self::Alters,
            "adds" => Self::Adds,
            _ => Self::Keeps,
        })
    }
}

/// The columns of such a table.
pub struct Changes {
    pub cited: usize,
    pub change: usize,
    /// The one that names the amended document.
    pub document: Option<usize>,
}

impl Changes {
    pub fn of<'a>(header: &[&str], rows: impl Iterator<Item = Vec<&'a str>>) -> Option<Self> {
        let is_named =
            |at: usize, names: &lexicon::WordList| names.occurs_in(&lexicon::words(header[at]));
        let rows: Vec<Vec<&str>> = rows.take(200).collect();
        let mostly = |at: usize, test: &dyn Fn(&str) -> bool| {
            rows.iter().filter(|row| test(row[at])).count() * 2 > rows.len()
        };
        let is_number = |cell: &str| {
            cell.split(' ')
                .next()
                .is_some_and(|first| first.contains(char::is_numeric))
        };
        let is_citation = |cell: &str| {
            cell.starts_with('§')
                || list("section-words")
                    .prefix_of(&lexicon::words(cell))
                    .is_some()
                    && cell
                        .split_once(' ')
                        .is_some_and(|(_, rest)| is_number(rest))
        };
        let cited = (0..header.len())
            .find(|&at| mostly(at, &is_citation))
            .or_else(|| {
                (0..header.len())
                    .rfind(|&at| is_named(at, list("citing-columns")) && mostly(at, &is_number))
            })?;
        let change =
            (0..header.len()).find(|&at| mostly(at, &|cell| Change::of(cell).is_some()))?;
        // In "Section | Role | Action", "Delete charts" is what a role does.
        let has_roles = header
            .iter()
            .any(|name| list("columns").value(&name.to_lowercase()) == Some("role"));
        let document = (0..header.len())
            .find(|&at| at != cited && list("document-words").has(&header[at].to_lowercase()));
        let is_bare = |cell: &str| {
            let words = lexicon::words(cell);
            words.len() < 2
                || lexicon::is_participle(&words[0])
                || list("function-words").has(&words[1])
        };
        (!has_roles && mostly(change, &is_bare)).then_some(Self {
            cited,
            change,
            document,
        })
    }
}
