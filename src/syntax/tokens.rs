//! Words, as the parser was trained to see them. Hyphenated words, figures and citations stay whole.

use std::sync::LazyLock;

use regex::Regex;

use crate::policy::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// What the parser sees, which may be simpler than the text.
    pub form: String,
    pub span: Span,
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?:https?://|www\.)[^\s)]*[\w/]|[\w.+-]+@[\w.-]*\w",
        r"(?i:[ap]\.m\.|e\.g\.|i\.e\.|etc\.|and/or|s/he|n/a)|(?:\p{Lu}\.){2,}",
        r"\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2}/\d{2,4}|\d{1,2}:\d\d|\d{1,3}(?:,\d{3})+(?:\.\d+)?",
        r"(?:\d+|\p{Lu}\d?)(?:\.(?:\d+|\p{Ll}\b)|\.?\((?:\d{1,2}|\p{Ll}{1,4})\))+",
        r"\d+\b",
        r"(?i:[\p{L}\d]+(?:[-&_][\p{L}\d]+)*(?:'[a-z]{1,2}\b|\(e?s\)|\(ies\))?)",
        r"_+|\S",
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

pub fn tokenise(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for found in TOKEN.find_iter(text) {
        let (word, start) = (found.as_str(), found.start());
        let mut add = |form: &str, from: usize, to: usize| {
            tokens.push(Token {
                form: form.into(),
                span: Span::new(start + from, start + to),
            })
        };
        let ends_with = |ending: &str| {
            word.len() > ending.len()
                && word.as_bytes()[word.len() - ending.len()..]
                    .eq_ignore_ascii_case(ending.as_bytes())
        };
        if word.eq_ignore_ascii_case("cannot") || ends_with("n't") {
            let stem = &word[..word.len() - 3];
            add(
                [("ca", "can"), ("wo", "will"), ("sha", "shall")]
                    .iter()
                    .find(|(short, _)| stem.eq_ignore_ascii_case(short))
                    .map_or(stem, |(_, full)| full),
                0,
                stem.len(),
            );
            add("not", stem.len(), word.len());
        } else if let Some(stem) = ["(s)", "(es)", "(ies)"]
            .iter()
            .find(|ending| ends_with(ending))
            .map(|ending| &word[..word.len() - ending.len()])
        {
            add(stem, 0, word.len());
        } else if let Some(at) = word.find('\'').filter(|&at| at > 0 && !word.contains('/')) {
            add(&word[..at], 0, at);
            add(
                if ends_with("'ll") {
                    "will"
                } else {
                    &word[at..]
                },
                at,
                word.len(),
            );
        } else {
            add(word, 0, word.len());
        }
    }
    // "30-day" and "3D-printing" are one word; "9-5" is a range.
    let mut joined: Vec<Token> = Vec::new();
    for token in tokens {
        match &mut joined[..] {
            [.., number, dash]
                if dash.form == "-"
                    && number.span.end + 1 == token.span.start
                    && number.form.parse::<u32>().is_ok()
                    && token.form.starts_with(char::is_alphabetic) =>
            {
                (number.form, number.span.end) =
                    (format!("{}-{}", number.form, token.form), token.span.end);
                joined.pop();
            }
            _ => joined.push(token),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn citations_figures_and_compounds_stay_whole() {
        let forms: Vec<String> = tokenise(
            "On-call staff can't see the user's 30-day file(s) per §164.514(e)(2) or 5.c.(2), 08:00-17:30, at $5,000.",
        )
        .into_iter()
        .map(|token| token.form)
        .collect();
        assert_eq!(
            forms.join(" "),
            "On-call staff can not see the user 's 30-day file per § 164.514(e)(2) or 5.c.(2) , 08:00 - 17:30 , at $ 5,000 ."
        );
    }
}
