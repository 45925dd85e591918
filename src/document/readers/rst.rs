//! The comments of reStructuredText, which its published page leaves out.

use std::sync::LazyLock;

use regex::Regex;

use super::marked::indented_block;
use crate::document::outline::has_modal;

/// What else starts with two dots: a directive, a link's target, a footnote or a substitution.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*\.\.[ \t]+(?:[\w.:+-]+ ?::|_.*:|\[[^\]\s]+\]|\|[^|\n]+\|)(?:\s|$)")
        .expect("the pattern is valid")
});

pub fn is_rst(extension: &str, source: &str) -> bool {
    match extension {
        "rst" | "rest" => true,
        "txt" | "" => MARKUP.is_match(source),
        _ => false,
    }
}

/// Blanks each comment, so that places in the text stay places in the file. Says whether one may state a rule.
pub fn blank_comments(source: &mut String) -> bool {
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let (mut kept, mut at, mut states_rules) = (String::new(), 0, false);
    while let Some(&line) = lines.get(at) {
        if line.split_whitespace().next() != Some("..") || MARKUP.is_match(line) {
            kept += line;
            at += 1;
            continue;
        }
        // Two dots before a blank line only end what came before them.
        let is_empty =
            line.trim() == ".." && lines.get(at + 1).is_none_or(|next| next.trim().is_empty());
        let length = if is_empty {
            1
        } else {
            indented_block(&lines[at..])
        };
        for hidden in &lines[at..at + length] {
            states_rules |= has_modal(hidden.trim());
            kept += &"\n".repeat(hidden.len());
        }
        at += length;
    }
    *source = kept;
    states_rules
}
