//! Plain text: hard-wrapped, one paragraph a line, or dumped from pages.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::document::block::Block;
use crate::document::marker::{Style, read_marker};
use crate::document::outline::has_modal;
use crate::document::text::Text;

struct Line<'a> {
    raw: &'a str,
    offset: usize,
    indent: usize,
    text: Text,
    after_gap: bool,
}

static RULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[-=_*~+|:^ ]{3,}$").expect("the pattern is valid"));
static WIDE_GAP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" {3,}|\t+").expect("the pattern is valid"));

/// A page number, or a line of a table of contents.
pub fn is_navigation(line: &str) -> bool {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(page )?-? ?\d{1,4} ?-?( of \d+)?$|(\. ?){5,} ?[\divx]{1,4}$")
            .expect("the pattern is valid")
    });
    FORM.is_match(line)
}

/// Whether a line stops where a clause or a list item can.
pub fn ends_clause(line: &str) -> bool {
    let line = line.trim_end_matches(['"', ')', '\'']);
    line.ends_with(['.', ':', ';', '?', '!'])
        || ["; and", "; or", ", and", ", or"]
            .iter()
            .any(|end| line.ends_with(end))
}

/// Whether a line stops where no sentence can.
pub fn is_unfinished(line: &str) -> bool {
    !ends_clause(line)
        && (line.ends_with(',')
            || line
                .rsplit(' ')
                .next()
                .is_some_and(|last| crate::lexicon::list("function-words").has(last)))
}

/// `offset` is where `source` lies in its file.
pub fn read(source: &str, offset: usize) -> Vec<Block> {
    let (mut blocks, mut from) = (Vec::new(), 0);
    for (bytes, rows) in super::drawn::tables(source, offset) {
        blocks.extend(read_lines(&source[from..bytes.start], offset + from));
        blocks.push(Block::Table(rows));
        from = bytes.end;
    }
    blocks.extend(read_lines(&source[from..], offset + from));
    blocks
}

/// Whether a line opens with a box to tick, a tick or a cross.
pub fn opens_option(line: &str) -> bool {
    let first = line
        .chars()
        .next()
        .map(|first| crate::document::symbols::plain(first).unwrap_or(first));
    first.is_some_and(|first| "☐☑☒✓✗❑".contains(first))
        || ["[ ]", "[x]", "[X]", "( )", "(•)"]
            .iter()
            .any(|typed| line.starts_with(typed))
}

fn read_lines(source: &str, offset: usize) -> Vec<Block> {
    let lines = without_page_furniture(lines(source, offset));
    let mut lengths: Vec<usize> = lines.iter().map(|line| line.raw.trim_end().len()).collect();
    lengths.sort_unstable();
    let width = lengths.get(lengths.len() * 9 / 10).copied().unwrap_or(0);

    let mut blocks = Vec::new();
    let (mut at, mut previous) = (0, None::<&Line>);
    while let Some(line) = lines.get(at) {
        let (rows, length) = table(&lines[at..]);
        at += length.max(1);
        if length > 0 {
            blocks.push(Block::Table(rows));
            previous = None;
        } else if RULE.is_match(line.text.as_str()) {
            previous = None;
        } else {
            match (blocks.last_mut(), previous.replace(line)) {
                (Some(Block::Paragraph(text) | Block::Item { text, .. }), Some(previous))
                    if continues(previous, line, width) =>
                {
                    text.append_line(&line.text)
                }
                _ if read_marker(line.text.as_str())
                    .is_some_and(|(readings, _)| matches!(readings[0].style, Style::Bullet(_))) =>
                {
                    blocks.push(Block::Item {
                        depth: line.indent,
                        text: line.text.clone(),
                    });
                }
                _ => blocks.push(Block::Paragraph(line.text.clone())),
            }
        }
    }
    blocks
}

fn lines(source: &str, mut offset: usize) -> Vec<Line<'_>> {
    let (mut lines, mut after_gap) = (Vec::new(), true);
    for raw in source.split_inclusive('\n') {
        let mut text = Text::default();
        text.push_verbatim(raw, offset, false);
        let blank = text.is_empty();
        if !blank {
            let indent = raw
                .chars()
                .take_while(|letter| letter.is_whitespace())
                .map(|letter| if letter == '\t' { 4 } else { 1 })
                .sum();
            lines.push(Line {
                raw,
                offset,
                indent,
                text,
                after_gap,
            });
        }
        after_gap = blank;
        offset += raw.len();
    }
    lines
}

/// Drops page numbers, contents and the numbered lines that recur on every page.
fn without_page_furniture(mut lines: Vec<Line>) -> Vec<Line> {
    let key = |line: &Line| {
        let words = line.text.as_str();
        let numbered = words.contains(|letter: char| letter.is_ascii_digit());
        let could_recur = numbered
            && words.len() < 100
            && !ends_clause(words.trim_end_matches(')'))
            && !has_modal(words)
            && read_marker(words).is_none()
            && !words.contains('|');
        let first_column = WIDE_GAP.split(line.raw.trim()).next().unwrap_or_default();
        let masked =
            first_column.trim_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
        (could_recur && masked.len() > 8).then(|| masked.to_owned())
    };
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, line) in lines.iter().enumerate() {
        key(line)
            .into_iter()
            .for_each(|key| places.entry(key).or_default().push(at));
    }
    let recurs = |places: &Vec<usize>| {
        places.len() >= 3
            && places
                .windows(2)
                .filter(|pair| pair[1] - pair[0] >= 8)
                .count()
                * 3
                >= (places.len() - 1) * 2
    };
    lines.retain(|line| {
        !is_navigation(line.text.as_str()) && !key(line).is_some_and(|key| recurs(&places[&key]))
    });
    lines
}

/// The rows of the table that starts at the first line, drawn with bars or aligned with spaces, and its lines.
fn table(lines: &[Line]) -> (Vec<Vec<Text>>, usize) {
    let cell = |line: &Line, words: &str| {
        let mut text = Text::default();
        text.push_verbatim(
            words,
            line.offset + (words.as_ptr() as usize - line.raw.as_ptr() as usize),
            false,
        );
        text
    };
    let is_rule = |line: &Line| RULE.is_match(line.text.as_str());
    if is_rule(&lines[0]) {
        return (Vec::new(), 0);
    }
    let is_row: fn(&Line) -> bool = if lines[0].raw.contains('|') {
        |line| line.raw.contains('|')
    } else {
        |line| WIDE_GAP.is_match(line.raw.trim()) && read_marker(line.text.as_str()).is_none()
    };
    let length = lines
        .iter()
        .enumerate()
        .take_while(|(at, line)| (*at == 0 || !line.after_gap) && (is_rule(line) || is_row(line)))
        .count();
    let body = lines[..length].iter().filter(|line| !is_rule(line));
    let rows: Vec<Vec<Text>> = if lines[0].raw.contains('|') {
        body.map(|line| {
            line.raw
                .trim()
                .split('|')
                .map(|words| cell(line, words))
                .collect()
        })
        .collect()
    } else if lines[0].raw.trim().contains('\t') {
        body.map(|line| {
            line.raw
                .split('\t')
                .map(|words| cell(line, words))
                .collect()
        })
        .collect()
    } else {
        // A blank cell leaves no mark, so each cell goes to the heading that it stands under.
        let middle = |line: &Line, words: &str| {
            2 * line.raw[..words.as_ptr() as usize - line.raw.as_ptr() as usize]
                .chars()
                .count()
                + words.chars().count().min(6)
        };
        let cells = |line: &Line| {
            WIDE_GAP
                .split(line.raw.trim())
                .map(|words| (middle(line, words), cell(line, words)))
                .collect::<Vec<_>>()
        };
        let widest = body
            .clone()
            .map(cells)
            .reduce(|widest, next| {
                if next.len() > widest.len() {
                    next
                } else {
                    widest
                }
            })
            .unwrap_or_default();
        let place = |line: &Line| {
            let mut row = vec![Text::default(); widest.len()];
            for (at, text) in cells(line) {
                let column = (0..widest.len())
                    .min_by_key(|&column| widest[column].0.abs_diff(at))
                    .unwrap_or(0);
                row[column].append_line(&text);
            }
            row
        };
        body.map(place).collect()
    };
    if rows.len() >= 2 && (rows[0].len() >= 3 || length > rows.len()) {
        (rows, length)
    } else {
        (Vec::new(), 0)
    }
}

fn continues(previous: &Line, line: &Line, width: usize) -> bool {
    let (before, words) = (previous.text.as_str(), line.text.as_str());
    let first_word = words.split(' ').next().unwrap_or_default();
    let was_full = (30..160).contains(&width)
        && (previous.raw.trim_end().len() + first_word.len()) * 10 >= width * 9;
    let unfinished = !ends_clause(before) && before.contains(char::is_lowercase);
    if opens_option(words) || ends_clause(before) && crate::document::notes::opens_note(words) {
        return false;
    }
    if let Some((readings, _)) = read_marker(words) {
        let cited = before.rsplit(' ').next().is_some_and(|last| {
            crate::lexicon::list("section-words").has(&last.to_lowercase())
                || crate::lexicon::list("prepositions").has(last)
        });
        let is_bullet = matches!(readings[0].style, Style::Bullet(_));
        return !line.after_gap
            && unfinished
            && !is_bullet
            && (cited && was_full
                || was_full && line.indent <= previous.indent && read_marker(before).is_none());
    }
    if line.after_gap {
        return unfinished
            && words.starts_with(char::is_lowercase)
            && (was_full || before.len() > 100);
    }
    let columns = WIDE_GAP.is_match(line.raw.trim()) && WIDE_GAP.is_match(previous.raw.trim());
    let shouted_on = !before.contains(char::is_lowercase)
        && words.contains(char::is_lowercase)
        && !ends_clause(before)
        && !has_modal(before)
        && words.starts_with(char::is_uppercase)
        && read_marker(before).is_some();
    let dangling = is_unfinished(before)
        || has_modal(before) && !ends_clause(before) && read_marker(before).is_none();
    let listed = before.ends_with([':', ';']) && !was_full;
    !columns
        && !shouted_on
        && !listed
        && (was_full || words.starts_with(char::is_lowercase) && !before.ends_with('.') || dangling)
}
