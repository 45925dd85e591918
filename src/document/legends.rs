//! Legends that set a symbol straight before its meaning: "● full access; ○ no access", "F (full), R (read)".

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::block::Block;
use super::marker::read_marker;
use super::text::Text;
use crate::lexicon::{self, list};

/// How many blocks from its table a legend's line may stand.
const NEAR: usize = 6;

/// Puts "=" after each symbol of a legend, which would otherwise be taken for a bullet or for a tick in a form.
pub fn spell_out(blocks: &mut [Block]) {
    for at in 0..blocks.len() {
        let Block::Table(rows) = &blocks[at] else {
            continue;
        };
        let symbols: HashSet<char> = rows.iter().flatten().filter_map(symbol).collect();
        let (before, after) = blocks.split_at_mut(at);
        let sides: [Vec<&mut Block>; 2] = [
            before.iter_mut().rev().take(NEAR).collect(),
            after.iter_mut().skip(1).take(NEAR).collect(),
        ];
        for side in sides {
            let lines = side
                .into_iter()
                .take_while(|block| !matches!(block, Block::Table(_)));
            for block in lines {
                if let Block::Paragraph(text) | Block::Item { text, .. } = block
                    && let Some(spelled) = spelled(text, &symbols).or_else(|| unbracketed(text))
                {
                    *block = Block::Paragraph(spelled);
                }
            }
        }
    }
}

/// A box is left out, since the words after one are an option.
fn symbol(cell: &Text) -> Option<char> {
    let symbol: char = cell.as_str().parse().ok()?;
    (!symbol.is_ascii() && !symbol.is_alphanumeric() && !"☐☑☒•–—".contains(symbol))
        .then_some(symbol)
}

fn spelled(text: &Text, symbols: &HashSet<char>) -> Option<Text> {
    let words = text.as_str();
    let is_symbol = |letter: char| symbols.contains(&letter);
    let start = words.find(is_symbol)?;
    let lead = words[..start].trim_end_matches([':', ' ']).to_lowercase();
    let opens = lead.is_empty()
        || list("legend-headings").has(&lead)
        || read_marker(words).is_some_and(|(_, length)| length == start);
    // "✓ Pilots may board" is a rule.
    let is_meaning = |meaning: &str| {
        let words = lexicon::words(meaning);
        let speaks_of_access = ["table-grants", "table-bans", "answers", "table-limits"]
            .into_iter()
            .any(|name| list(name).occurs_in(&words));
        speaks_of_access
            && words.len() <= 6
            && !words[1..].iter().any(|word| list("modals").has(word))
    };
    if !opens || words.contains('=') || !words[start..].split(is_symbol).skip(1).all(is_meaning) {
        return None;
    }
    let (mut spelled, mut from) = (Text::default(), start);
    for (at, symbol) in words.match_indices(is_symbol) {
        let end = at + symbol.len();
        spelled.append_part(text, from..end);
        spelled.push(" = ", spelled.origins()?.1, false);
        from = words.len()
            - words[end..]
                .trim_start_matches([' ', ':', '-', '–', '—'])
                .len();
    }
    spelled.append_part(text, from..words.len());
    Some(spelled)
}

/// For a line that is nothing but codes, each with its meaning in brackets.
fn unbracketed(text: &Text) -> Option<Text> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?<code>[^\s\p{Ll},;:]{1,2}) \((?<meaning>[^()]+)\)(?:[,;.]? and |[,;.]? |\.?$)",
        )
        .expect("the pattern is valid")
    });
    let rest = ENTRY.replace_all(text.as_str(), "").to_lowercase();
    let title = rest.trim_end_matches([':', ' ']);
    let entries: Vec<_> = ENTRY.captures_iter(text.as_str()).collect();
    if entries.len() < 2 || !title.is_empty() && !list("legend-headings").has(title) {
        return None;
    }
    let mut spelled = Text::default();
    for entry in entries {
        for (part, joint) in [("code", " = "), ("meaning", "; ")] {
            spelled.append_part(text, entry.name(part)?.range());
            spelled.push(joint, spelled.origins()?.1, false);
        }
    }
    Some(spelled)
}
