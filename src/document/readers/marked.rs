//! Tables that are marked up in plain text: reStructuredText's list and CSV tables, AsciiDoc's, Jira's, and those drawn
//! with box characters.

use std::sync::LazyLock;

use regex::Regex;

use super::grid::Grid;
use crate::document::text::Text;

pub type Rows = Vec<Vec<Text>>;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Words that lie at `offset` in their file, without their inline markup.
pub fn words(raw: &str, offset: usize) -> Text {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\*\*(?<strong>[^*]+)\*\*|\*(?<em>[^* ][^*]*)\*|(?::\w+:)?`+(?<role>[^`<]+?)(?: <[^`]*>)?`+_*|(?<plain>.[^*`:]*)",
        )
    });
    let mut text = Text::default();
    for found in MARKUP.captures_iter(raw) {
        if let Some(words) = found.iter().skip(1).flatten().next() {
            let is_strong = found.name("strong").is_some();
            text.push_verbatim(words.as_str(), offset + words.start(), is_strong);
        }
    }
    text
}

/// Gives the text of a part of a line.
type Cell<'a> = &'a dyn Fn(&str) -> Text;

/// The table that starts at the first line, and how many lines it takes.
pub fn table(lines: &[&str], cell: Cell) -> Option<(usize, Rows)> {
    let first = lines[0].trim();
    let is_ruled = || lines.get(1).is_some_and(|next| next.contains("--"));
    if let Some(title) = first.strip_prefix(".. list-table::") {
        Some(directive(lines, cell(title), |body| listed(body, cell)))
    } else if let Some(title) = first.strip_prefix(".. csv-table::") {
        Some(directive(lines, cell(title), |body| separated(body, cell)))
    } else if first.starts_with("|===") && first.ends_with('=') {
        let end = 1 + lines[1..].iter().position(|line| line.trim() == first)?;
        Some((end + 1, asciidoc(&lines[1..end], cell)))
    } else if first.starts_with("||") && first.ends_with("||") && first.len() > 4 && !is_ruled() {
        let body = lines.iter().map(|line| line.trim());
        let row = |line: &str| {
            let cells = line.split('|').filter(|part| !part.is_empty());
            cells.map(cell).collect()
        };
        let rows: Rows = body
            .take_while(|line| line.starts_with('|'))
            .map(row)
            .collect();
        Some((rows.len(), rows))
    } else if first.starts_with(['┌', '┏', '╔', '╭']) && first.contains(['┬', '┳', '╦', '╤'])
    {
        let is_last = |line: &&str| line.trim_start().starts_with(['└', '┗', '╚', '╰']);
        let end = lines.iter().position(is_last)?;
        Some((end + 1, boxed(&lines[1..end], cell)))
    } else {
        None
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// How many lines the first takes, with those that are indented under it.
pub fn indented_block(lines: &[&str]) -> usize {
    let is_inside = |line: &&&str| line.trim().is_empty() || indent(line) > indent(lines[0]);
    1 + lines[1..].iter().take_while(is_inside).count()
}

fn directive(lines: &[&str], title: Text, read: impl Fn(&[&str]) -> Rows) -> (usize, Rows) {
    let length = indented_block(lines);
    (
        length,
        [vec![vec![title]], read(&lines[1..length])].concat(),
    )
}

fn listed(lines: &[&str], cell: Cell) -> Rows {
    let (mut rows, mut column) = (Rows::new(), None);
    for &line in lines {
        let mut rest = line.trim_start();
        if let Some(cells) = rest
            .strip_prefix("* ")
            .filter(|_| column.is_none_or(|column| indent(line) < column))
        {
            rows.push(Vec::new());
            rest = cells.trim_start();
            column = Some(line.len() - rest.len());
        }
        let Some(row) = rows.last_mut() else {
            continue;
        };
        let opens = column == Some(line.len() - rest.len());
        match (rest.strip_prefix('-').filter(|_| opens), row.last_mut()) {
            (Some(words), _) => row.push(cell(words)),
            (None, Some(last)) => last.append_line(&cell(rest)),
            (None, None) => {}
        }
    }
    rows
}

fn separated(lines: &[&str], cell: Cell) -> Rows {
    static FIELD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#" *(?:"([^"]*)" *|([^,]*))(?:,|$)"#));
    let row = |line: &str| {
        let fields = FIELD.captures_iter(line);
        let fields = fields.filter_map(|field| field.get(1).or(field.get(2)));
        fields.map(|field| cell(field.as_str())).collect()
    };
    let lines = lines.iter().map(|line| line.trim());
    let records = lines.map(|line| line.strip_prefix(":header:").unwrap_or(line));
    records
        .filter(|line| !line.is_empty() && !line.starts_with(':'))
        .map(row)
        .collect()
}

/// Cells fill rows as wide as the first line or, if that has one cell, as the lines up to the first blank one.
fn asciidoc(lines: &[&str], cell: Cell) -> Rows {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?:(?:^|\s)(?:(?<columns>\d{1,2})?(?:\.(?<rows>\d{1,3}))?\+)?(?:\.?[<^>]){0,2}[adehlms]?)?\|",
        )
    });
    let (mut cells, mut width) = (Vec::<(Text, usize, usize)>::new(), None);
    for line in lines {
        let (mut from, before) = (0, cells.len());
        for opening in OPENING.captures_iter(line) {
            if let Some((text, ..)) = cells.last_mut() {
                text.append_line(&cell(&line[from..opening.get_match().start()]));
            }
            let span = |name| {
                opening
                    .name(name)
                    .and_then(|count| count.as_str().parse().ok())
            };
            cells.push((
                Text::default(),
                span("columns").unwrap_or(1),
                span("rows").unwrap_or(1),
            ));
            from = opening.get_match().end();
        }
        if let Some((text, ..)) = cells.last_mut() {
            text.append_line(&cell(&line[from..]));
        }
        if !cells.is_empty() && (line.trim().is_empty() || before == 0 && cells.len() > 1) {
            width = width.or(Some(cells.iter().map(|(_, columns, _)| columns).sum()));
        }
    }
    let mut grid = Grid::default();
    grid.start_row();
    for (text, columns, rows) in cells {
        if width.is_some_and(|width| grid.filled() >= width) {
            grid.start_row();
        }
        grid.add(text, columns, rows);
    }
    grid.finish()
}

/// With one rule, under the header, each line is a row.
fn boxed(lines: &[&str], cell: Cell) -> Rows {
    const WALLS: [char; 3] = ['│', '┃', '║'];
    let is_rule = |line: &&str| !line.trim_start().starts_with(WALLS);
    let has_tall_rows = lines.iter().copied().filter(is_rule).count() > 1;
    let (mut rows, mut continues) = (Rows::new(), false);
    for line in lines {
        let cells = line.trim().split(WALLS).map(cell);
        match rows.last_mut() {
            _ if is_rule(line) => {}
            Some(row) if continues => row
                .iter_mut()
                .zip(cells)
                .for_each(|(text, more)| text.append_line(&more)),
            _ => rows.push(cells.collect()),
        }
        continues = has_tall_rows && !is_rule(line);
    }
    rows
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    #[test]
    fn each_markup_gives_the_same_cells() {
        for table in [
            ".. list-table::\n   :header-rows: 1\n\n   * - Task\n     - Guard\n     - Cook\n   * - Copy\n       keys\n     -\n     - **Yes**\n",
            ".. csv-table::\n   :header: \"Task\", Guard, Cook\n   :widths: 1, 1, 1\n\n   \"Copy keys\", , Yes\n",
            "|===\n|Task |Guard |Cook\n\n|Copy\nkeys\n|\n^|Yes\n|===\n",
            "|===\n|Task\n|Guard\n|Cook\n\n|Copy keys | |Yes\n|===\n",
            "||Task||Guard||Cook||\n|Copy keys| |Yes|\n",
            "┌──┬──┬──┐\n│ Task │ Guard │ Cook │\n├──┼──┼──┤\n│ Copy keys │ │ Yes │\n└──┴──┴──┘\n",
        ] {
            for name in ["a.txt", "a.md"] {
                let lines =
                    Document::of(name, &format!("Guests wait.\n\n{table}\nPilots board.")).sketch();
                let lines: Vec<&str> = lines.iter().map(|line| line.trim()).collect();
                let expected = [
                    "Guests wait.",
                    "Task | Guard | Cook",
                    "Copy keys | | Yes",
                    "Pilots board.",
                ];
                assert_eq!(lines, expected, "{table}");
            }
        }
    }
}
