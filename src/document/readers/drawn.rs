//! Tables drawn in plain text with `+---+` or `=== ===`, as reStructuredText and Pandoc write them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::grid::Grid;
use super::marked::{self, Rows};
use crate::document::text::Text;

/// A line's characters, each with its offset in the file.
struct Line(Vec<(usize, char)>);

impl Line {
    fn is_of(&self, signs: &str) -> bool {
        self.0
            .iter()
            .all(|(_, letter)| signs.contains(*letter) || letter.is_whitespace())
    }

    fn first(&self) -> Option<char> {
        self.0
            .iter()
            .map(|(_, letter)| *letter)
            .find(|letter| !letter.is_whitespace())
    }

    fn has(&self, column: usize, signs: &str) -> bool {
        self.0
            .get(column)
            .is_some_and(|(_, letter)| signs.contains(*letter))
    }

    /// The words between two columns, without their inline markup.
    fn words(&self, columns: Range<usize>) -> Text {
        let letters = self
            .0
            .get(columns.start..columns.end.min(self.0.len()))
            .unwrap_or_default();
        let (offset, raw) = (
            letters.first().map_or(0, |(at, _)| *at),
            letters.iter().map(|(_, letter)| letter).collect::<String>(),
        );
        marked::words(&raw, offset)
    }
}

/// Each drawn or marked-up table outside a code fence, with its bytes. `offset` is where `source` lies in its file.
pub fn tables(source: &str, offset: usize) -> Vec<(Range<usize>, Rows)> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*(?:(?:\+-{2,}){2,}\+|={2,}(?: +={2,})+)\s*$")
            .expect("the pattern is valid")
    });
    let raw: Vec<&str> = source.split_inclusive('\n').collect();
    let start = |line: &str| line.as_ptr() as usize - source.as_ptr() as usize;
    let parse = |line: &&str| {
        Line(
            line.char_indices()
                .map(|(at, letter)| (offset + start(line) + at, letter))
                .collect(),
        )
    };
    let (mut found, mut at, mut is_fenced) = (Vec::new(), 0, false);
    while let Some(line) = raw.get(at) {
        is_fenced ^= line.trim_start().starts_with("```");
        let cell = |part: &str| marked::words(part, offset + start(part));
        if !is_fenced && let Some((length, rows)) = marked::table(&raw[at..], &cell) {
            at += length;
            found.push((start(line)..start(raw[at - 1]) + raw[at - 1].len(), rows));
            continue;
        }
        let is_boxed = line.contains('+');
        let length = match () {
            () if is_fenced || !OPENING.is_match(line) => 0,
            () if is_boxed => raw[at..]
                .iter()
                .take_while(|line| line.trim_start().starts_with(['+', '|']))
                .count(),
            () => {
                let is_last = |&end: &usize| {
                    raw[end].trim() == line.trim()
                        && raw.get(end + 1).is_none_or(|next| next.trim().is_empty())
                };
                (at + 2..raw.len())
                    .find(is_last)
                    .map_or(0, |end| end + 1 - at)
            }
        };
        if length >= 3 {
            let lines: Vec<Line> = raw[at..at + length].iter().map(parse).collect();
            let last = raw[at + length - 1];
            found.push((
                start(line)..start(last) + last.len(),
                if is_boxed {
                    boxed(&lines)
                } else {
                    ruled(&lines)
                },
            ));
        }
        at += length.max(1);
    }
    found
}

fn boxed(lines: &[Line]) -> Rows {
    let mut grid = Grid::default();
    let mut above = &lines[0];
    for row in lines[1..].split_inclusive(|line| {
        line.first() == Some('+')
            || line.0.iter().any(|(_, letter)| *letter == '+') && line.is_of("+-=|")
    }) {
        let Some((below, body @ [first, ..])) = row.split_last() else {
            continue;
        };
        grid.start_row();
        let is_border = |column: &usize| {
            first.has(*column, "|") && (above.has(*column, "+|") || below.has(*column, "+|"))
        };
        let borders: Vec<usize> = (0..first.0.len()).filter(is_border).collect();
        for pair in borders.windows(2) {
            // With no rule above it, a cell goes on from the row before.
            let mut text = if above.has(pair[0] + 1, "-=:") {
                Text::default()
            } else {
                grid.above()
            };
            body.iter()
                .for_each(|line| text.append_line(&line.words(pair[0] + 1..pair[1])));
            grid.add(text, pair[1] - pair[0], 1);
        }
        above = below;
    }
    grid.finish()
}

fn ruled(lines: &[Line]) -> Rows {
    let rule = &lines[0];
    let starts: Vec<usize> = (0..rule.0.len())
        .filter(|&at| rule.has(at, "=") && (at == 0 || !rule.has(at - 1, "=")))
        .collect();
    let cells = |line: &Line| {
        let ends = starts.iter().copied().skip(1).chain([usize::MAX]);
        starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| line.words(start..end))
            .collect()
    };
    lines
        .iter()
        .filter(|line| !line.is_of("=-"))
        .map(cells)
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    #[test]
    fn drawn_tables_keep_their_cells_and_bands() {
        let boxed = "+------+-------+\n| Task | Guard |\n+======+=======+\n| **Keys**     |\n+------+-------+\n| Copy | Yes   |\n| all  |       |\n+------+-------+\n";
        let ruled = "======== =====\nTask     Guard\n-------- -----\nKeys     Keys\nCopy all   Yes\n======== =====\n";
        for (name, text) in [("a.txt", boxed), ("a.md", boxed), ("a.txt", ruled)] {
            let lines =
                Document::of(name, &format!("Guests wait.\n\n{text}\nPilots board.")).sketch();
            let lines: Vec<&str> = lines.iter().map(|line| line.trim()).collect();
            assert_eq!(
                lines,
                [
                    "Guests wait.",
                    "Task | Guard",
                    "Keys | Keys",
                    "Copy all | Yes",
                    "Pilots board."
                ]
            );
        }
    }
}
