//! Making a sentence easier to parse, since long ones are where the parser fails.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::tokens::{Token, tokenise};
use crate::document::Document;
use crate::lexicon::{self, list};
use crate::policy::Span;

/// Words in brackets, which the parser does not see and extraction must still account for.
#[derive(Clone, Debug, PartialEq)]
pub struct Aside {
    /// The word that it follows.
    pub after: usize,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Clause {
    pub tokens: Vec<Token>,
    pub asides: Vec<Aside>,
}

/// The terms of several words that a document marks as its own, longest first.
pub fn defined_terms(document: &Document) -> Vec<Vec<String>> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = list("defining-verbs").entries().collect::<Vec<_>>().join("|");
        Regex::new(&format!(r#""(\p{{L}}[\w -]{{3,60}}?)[.,]?"(?:\)| (?:shall )?(?:{verbs})\b)"#))
            .expect("the pattern is valid")
    });
    let quoted =
        document.units.iter().flat_map(|unit| QUOTED.captures_iter(&unit.text).map(|found| lexicon::words(&found[1])));
    let mut terms: Vec<_> =
        quoted.filter(|words| (2..=7).contains(&words.len())).collect::<BTreeSet<_>>().into_iter().collect();
    terms.sort_by_key(|words| std::cmp::Reverse(words.len()));
    terms
}

/// The independent clauses of a text, ready for the parser.
pub fn clauses(text: &str, terms: &[Vec<String>]) -> Vec<Clause> {
    let Clause { tokens, asides } = without_exceptions(text, without_brackets(text, tokenise(text)));
    let lower: Vec<String> = tokens.iter().map(|token| token.form.to_lowercase()).collect();
    let shouted = !text.contains(char::is_lowercase);
    let (mut clauses, mut at, mut in_quotes) = (vec![Clause::default()], 0, false);
    while at < tokens.len() {
        let clause = clauses.last_mut().expect("there is always an open clause");
        let simpler = simpler_phrase(&lower[at..]);
        let term = || {
            terms
                .iter()
                .find(|term| lower[at..].starts_with(term))
                .map(|term| (term.len(), lower[at + term.len() - 1].as_str()))
        };
        let title = || {
            (tokens[at].form != "\"" && in_quotes && tokens[at - 1].form == "\"")
                .then(|| lower[at..].iter().take(8).position(|word| word == "\""))
                .flatten()
                .filter(|&length| {
                    length > 1 && lower[at..at + length].iter().all(|word| word.starts_with(char::is_alphanumeric))
                })
                .map(|length| (length, "item"))
        };
        let (length, form) =
            simpler.or_else(term).or_else(title).unwrap_or((1, if shouted { &lower[at] } else { &tokens[at].form }));
        let token = Token {
            form: form.into(),
            span: Span::new(tokens[at].span.start, tokens[at + length - 1].span.end),
            quoted: in_quotes,
        };
        let between_words = at > 0 && lower.get(at + 1).is_some_and(|next| next.starts_with(char::is_alphabetic));
        match form {
            "\"" => in_quotes = !in_quotes,
            ";" if stands_alone(&lower[at + 1..]) && has_predicate(clause) => clauses.push(Clause::default()),
            "," if repeats(&lower[at + 1..]) && has_predicate(clause) => clauses.push(Clause::default()),
            ";" => clause.tokens.push(Token { form: ",".into(), ..token }),
            "/" if between_words => clause.tokens.push(Token { form: "or".into(), ..token }),
            "" | "*" => {}
            _ => clause.tokens.push(token),
        }
        let clause = clauses.last_mut().expect("there is always an open clause");
        let passed = asides.iter().filter(|aside| (at..at + length).contains(&aside.after));
        clause.asides.extend(
            passed.map(|aside| Aside { after: clause.tokens.len().saturating_sub(1), text: aside.text.clone() }),
        );
        at += length;
    }
    clauses.retain(|clause| !clause.tokens.is_empty());
    clauses
}

/// The length of the phrase that `words` start with, commas inside it included, and the word that replaces it.
fn simpler_phrase(words: &[String]) -> Option<(usize, &'static str)> {
    let (places, bare): (Vec<usize>, Vec<&str>) = words
        .iter()
        .take(10)
        .enumerate()
        .filter(|(at, word)| *at == 0 || *word != ",")
        .map(|(at, word)| (at, word.as_str()))
        .unzip();
    let length = list("simpler-phrases").prefix_of(&bare)?;
    let (end, form) = (places[length - 1] + 1, list("simpler-phrases").value(&bare[..length].join(" "))?);
    Some((end + usize::from(end > length && words.get(end).is_some_and(|next| next == ",")), form))
}

/// ", nor are cleaners"
fn repeats(words: &[String]) -> bool {
    matches!(words.strip_prefix(&["and".to_owned()]).unwrap_or(words), [opener, auxiliary, rest @ ..] if list("repeating-words").has(opener) && list("auxiliaries").has(auxiliary) && (opener != "as" || list("modals").has(auxiliary) && rest.first().is_some_and(|next| next != "be")))
}

fn has_predicate(clause: &Clause) -> bool {
    clause.tokens.iter().any(|token| is_finite(&token.form.to_lowercase()))
}

fn is_finite(word: &str) -> bool {
    list("modals").has(word) || list("finite-verbs").has(word)
}

/// Whether the words after a semicolon are a clause with its own subject, and no proviso on the words before.
fn stands_alone(words: &[String]) -> bool {
    let words = &words[..words.iter().position(|word| word == ";").unwrap_or(words.len())];
    let words =
        words.strip_prefix(&["and".to_owned()]).or_else(|| words.strip_prefix(&["or".to_owned()])).unwrap_or(words);
    let proviso = list("proviso-openers").prefix_of(words).is_some();
    let verb = words.iter().position(|word| is_finite(word));
    !proviso
        && verb.is_some_and(|verb| {
            verb > 0
                && !words[..verb].iter().any(|word| list("relative-words").has(word))
                && !words[..verb].iter().all(|word| list("contrast-words").has(word) || word == ",")
        })
}

/// ", drafts excepted," is "(except drafts)".
fn without_exceptions(text: &str, mut clause: Clause) -> Clause {
    let is_end = |at: &usize| {
        ["excepted", "excluded"].contains(&clause.tokens[*at].form.as_str())
            && clause.tokens.get(at + 1).is_none_or(|next| [",", "."].contains(&next.form.as_str()))
    };
    let comma = |end: usize| {
        (end.saturating_sub(6).max(1)..end.saturating_sub(1))
            .rfind(|&at| clause.tokens[at].form == ",")
            .map(|start| (start, end))
    };
    let found = (0..clause.tokens.len()).find(is_end).and_then(comma).filter(|&(start, end)| {
        !clause.tokens[start..end].iter().any(|token| is_finite(&token.form) || token.form == "be")
    });
    if let Some((start, end)) = found {
        let words = format!("except {}", &text[clause.tokens[start + 1].span.start..clause.tokens[end - 1].span.end]);
        let removed = clause
            .tokens
            .drain(start..=end + usize::from(clause.tokens.get(end + 1).is_some_and(|next| next.form == ",")))
            .count();
        clause
            .asides
            .iter_mut()
            .filter(|aside| aside.after >= start)
            .for_each(|aside| aside.after = aside.after.saturating_sub(removed).max(start - 1));
        clause.asides.push(Aside { after: start - 1, text: words });
    }
    clause
}

fn without_brackets(text: &str, tokens: Vec<Token>) -> Clause {
    let (mut clause, mut at) = (Clause::default(), 0);
    while let Some(token) = tokens.get(at) {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += i32::from(["(", "["].contains(&token.form.as_str()))
                - i32::from([")", "]"].contains(&token.form.as_str()));
            depth == 0
        };
        let length = tokens[at..]
            .iter()
            .take(1000)
            .position(closes)
            .filter(|&length| length > 0 && ["(", "["].contains(&token.form.as_str()));
        let is_whole = |length: usize| at == 0 && tokens.len() <= length + 2;
        match length {
            Some(length) if is_whole(length) => return without_brackets(text, tokens[1..length].to_vec()),
            // The "(a)" of "paragraph (a)" is its number.
            Some(2)
                if clause
                    .tokens
                    .iter()
                    .rev()
                    .take(4)
                    .find(|word| !word.form.starts_with('(') && ![",", "and", "or"].contains(&word.form.as_str()))
                    .is_some_and(|word| list("section-words").has(&word.form.to_lowercase())) =>
            {
                let span = Span::new(token.span.start, tokens[at + 2].span.end);
                clause.tokens.push(Token { form: text[span.range()].into(), span, quoted: false });
                at += 3;
            }
            Some(length) => {
                let inner = text[token.span.end..tokens[at + length].span.start].trim();
                clause.asides.push(Aside { after: clause.tokens.len().saturating_sub(1), text: inner.into() });
                at += length + 1;
            }
            None => {
                clause.tokens.push(token.clone());
                at += 1;
            }
        }
    }
    clause
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simplified(text: &str) -> Vec<String> {
        let terms = [lexicon::words("research and sales data")];
        clauses(text, &terms)
            .iter()
            .map(|clause| clause.tokens.iter().map(|token| token.form.as_str()).collect::<Vec<_>>().join(" "))
            .collect()
    }

    #[test]
    fn brackets_terms_and_semicolons_are_simplified() {
        assert_eq!(
            simplified("He or she (if trained) may read and/or copy Research and Sales Data; guests may not."),
            ["they may read or copy data", "guests may not ."]
        );
    }

    #[test]
    fn a_proviso_stays_with_its_clause() {
        assert_eq!(
            simplified("Staff may copy it; provided that it is logged."),
            ["Staff may copy it , provided that it is logged ."]
        );
    }
}
