//! Radio buttons that are typed with signs which are bullets or list markers elsewhere.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::block::Block;
use super::marker::read_marker;
use super::outline::has_modal;
use super::symbols;
use super::text::Text;
use crate::lexicon::{self, list};

/// Makes boxes of `( )` and `(x)`.
pub fn draw_brackets(blocks: &mut [Block]) {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?<empty>\([ _]?\))|\( ?[xXo*✓✗•●] ?\)").expect("the pattern is valid")
    });
    draw(blocks, &SIGN);
}

/// Makes boxes of `○` and `●`, where they are no bullets.
pub fn draw_circles(blocks: &mut [Block]) {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?<empty>[○〇⭘❍☐])|[●⬤⚫⦿⊙☑]").expect("the pattern is valid")
    });
    draw(blocks, &SIGN);
}

struct Sign {
    range: Range<usize>,
    is_empty: bool,
    /// Nothing but a list marker comes before it.
    opens: bool,
    /// "Yes" or "No" follows it.
    answers: bool,
}

/// A sign that is a cell of its own is a mark, and one that a legend explains is no button either.
fn signs(words: &str, pattern: &Regex) -> Vec<Sign> {
    let found: Vec<_> = pattern.captures_iter(words).collect();
    let marker = read_marker(words).map_or(0, |(_, length)| length);
    let sign = |(at, sign): (usize, &regex::Captures)| {
        let range = sign.get_match().range();
        let next = found.get(at + 1).map(|next| next.get_match().start());
        let label = words[range.end..next.unwrap_or(words.len())].trim();
        let is_explained = label.starts_with(['=', ':', '"', '-', '–', '—'])
            || label.split(' ').next() == Some("means");
        let is_apart = range.start == 0 || words[..range.start].ends_with([' ', ':']);
        (is_apart && !is_explained && range.len() < words.len()).then(|| Sign {
            is_empty: sign.name("empty").is_some(),
            opens: at == 0 && range.start <= marker,
            answers: list("answers").has(&lexicon::words(label).join(" ")),
            range,
        })
    };
    found.iter().enumerate().filter_map(sign).collect()
}

/// A block, as far as it tells a bullet from a button.
#[derive(Default)]
struct Line {
    /// Whether the sign that it opens with is empty.
    opening: Option<bool>,
    depth: Option<usize>,
    introduces: bool,
    has_modal: bool,
}

impl Line {
    fn of(block: &Block, pattern: &Regex) -> Self {
        let (depth, words) = match block {
            Block::Item { depth, text } => (Some(*depth), text.as_str()),
            Block::Paragraph(text) | Block::Continuation { text, .. } => (None, text.as_str()),
            _ => return Self::default(),
        };
        let first = signs(words, pattern).into_iter().find(|sign| sign.opens);
        Self {
            opening: first.map(|sign| sign.is_empty),
            depth,
            introduces: words.ends_with(':'),
            has_modal: words.ends_with(':') && has_modal(words),
        }
    }

    /// Whether a line of this run opens with the other sign at the same depth.
    fn has_rival(&self, run: &[Self]) -> bool {
        run.iter().any(|other| {
            other.opening == self.opening.map(|is_empty| !is_empty)
                && other.depth.zip(self.depth).is_none_or(|(a, b)| a == b)
        })
    }
}

/// For each line, whether the sign that opens it is a button. Word processors nest `○` bullets under `●` bullets.
fn opening_buttons(lines: &[Line]) -> Vec<bool> {
    let (mut buttons, mut above) = (Vec::new(), &Line::default());
    for run in lines.chunk_by(|a, b| a.opening.is_some() && b.opening.is_some()) {
        for line in run {
            if line.opening != Some(true) {
                buttons.push(line.opening.is_some() && line.has_rival(run));
                above = line;
                continue;
            }
            let is_nested = above.depth.zip(line.depth).is_some_and(|(a, b)| a < b);
            let completes_bullet = above.introduces && above.opening.is_some();
            let is_listed = (is_nested || above.has_modal) && !line.has_rival(run);
            buttons.push(!completes_bullet && !is_listed);
        }
    }
    buttons
}

fn draw(blocks: &mut [Block], pattern: &Regex) {
    let lines: Vec<Line> = blocks
        .iter()
        .map(|block| Line::of(block, pattern))
        .collect();
    for (block, opens_button) in blocks.iter_mut().zip(opening_buttons(&lines)) {
        let is_table = matches!(block, Block::Table(_));
        for text in block.prose_mut() {
            draw_in(text, pattern, opens_button, is_table);
        }
    }
}

fn draw_in(text: &mut Text, pattern: &Regex, opens_button: bool, is_cell: bool) {
    let signs = signs(text.as_str(), pattern);
    let has_empty = signs.iter().any(|sign| sign.is_empty);
    for sign in signs.iter().rev() {
        let is_button = match (sign.opens, sign.is_empty) {
            (true, true) => opens_button || is_cell || sign.answers,
            (true, false) if signs.len() == 1 => opens_button,
            // Before a statement that has buttons of its own, it is a bullet.
            (true, false) => has_empty && sign.answers,
            (false, _) => has_empty,
        };
        if is_button {
            *text = text.replaced(sign.range.clone(), symbols::checkbox(!sign.is_empty));
        }
    }
}
