//! Making a sentence easier to parse, since long ones are where the parser fails.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::asides;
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

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub tokens: Vec<Token>,
    pub asides: Vec<Aside>,
}

/// The terms of several words that a document marks as its own, longest first.
pub fn defined_terms(document: &Document) -> Vec<Vec<String>> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = list("defining-verbs")
            .entries()
            .collect::<Vec<_>>()
            .join("|");
        Regex::new(&format!(
            r#""(\p{{L}}[[:word:]À-ɏ -]{{3,60}}?)[.,]?"(?:\)| (?:shall )?(?:{verbs})\b)"#
        ))
        .expect("the pattern is valid")
    });
    let quoted = document.units.iter().flat_map(|unit| {
        QUOTED
            .captures_iter(&unit.text)
            .map(|found| lexicon::words(&found[1]))
    });
    let mut terms: Vec<_> = quoted
        .filter(|words| (2..=7).contains(&words.len()))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    terms.sort_by_key(|words| std::cmp::Reverse(words.len()));
    terms
}

/// The independent clauses of a text, ready for the parser.
pub fn clauses(text: &str, terms: &[Vec<String>]) -> Vec<Clause> {
    let Clause { tokens, asides } = asides::of_sentence(text, tokenise(text));
    let lower: Vec<String> = tokens
        .iter()
        .map(|token| token.form.to_lowercase())
        .collect();
    let shouted = !text.contains(char::is_lowercase);
    let (mut clauses, mut at, mut in_quotes) = (vec![Clause::default()], 0, false);
    while at < tokens.len() {
        let clause = clauses.last_mut().expect("there is always an open clause");
        let simpler = simpler_phrase(&lower[at..]).or_else(|| kind_of_access(&lower, at));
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
                    length > 1
                        && lower[at..at + length]
                            .iter()
                            .all(|word| word.starts_with(char::is_alphanumeric))
                })
                .map(|length| (length, "item"))
        };
        let (length, form) = simpler.or_else(term).or_else(title).unwrap_or((
            1,
            if shouted {
                &lower[at]
            } else {
                &tokens[at].form
            },
        ));
        let token = Token {
            form: form.into(),
            span: Span::new(tokens[at].span.start, tokens[at + length - 1].span.end),
            quoted: in_quotes,
        };
        let between_words = at > 0
            && lower
                .get(at + 1)
                .is_some_and(|next| next.starts_with(char::is_alphabetic));
        match form {
            "\"" => in_quotes = !in_quotes,
            ";" if stands_alone(&lower[at + 1..]) && has_predicate(clause) => {
                clauses.push(Clause::default())
            }
            "," if repeats(&lower[at + 1..]) && has_predicate(clause) => {
                clauses.push(Clause::default())
            }
            ";" => clause.tokens.push(Token {
                form: ",".into(),
                ..token
            }),
            "/" if between_words => clause.tokens.push(Token {
                form: "or".into(),
                ..token
            }),
            "" | "*" => {}
            // Before "once" or "if", the "so" of "do so" passes for a conjunction.
            "so" if at > 0
                && lower[at - 1] == "do"
                && list("proviso-openers")
                    .prefix_of(&lower[at + 1..])
                    .is_some() =>
            {
                clause.tokens.push(Token {
                    form: "this".into(),
                    ..token
                })
            }
            "but"
                if at > 0
                    && (list("anyone").has(&lower[at - 1])
                        || ["one", "nobody", "no-one", "none"]
                            .contains(&lower[at - 1].as_str()))
                    && !lower[at + 1..].iter().take(2).any(|next| {
                        is_finite(next) || ["not", "only"].contains(&next.as_str())
                    })
                    && !has_predicate(clause) =>
            {
                clause.tokens.push(Token {
                    form: "except".into(),
                    ..token
                })
            }
            "absent" | "Absent" if at == 0 || [",", "that"].contains(&lower[at - 1].as_str()) => {
                clause.tokens.push(Token {
                    form: "without".into(),
                    ..token
                })
            }
            _ => clause.tokens.push(token),
        }
        let clause = clauses.last_mut().expect("there is always an open clause");
        let passed = asides
            .iter()
            .filter(|aside| (at..at + length).contains(&aside.after));
        clause.asides.extend(passed.map(|aside| Aside {
            after: clause.tokens.len().saturating_sub(1),
            text: aside.text.clone(),
        }));
        at += length;
    }
    clauses.retain(|clause| !clause.tokens.is_empty());
    for clause in &mut clauses {
        asides::long_condition(text, clause);
        asides::proviso_before_verb(text, clause);
    }
    clauses.into_iter().flat_map(sharing_a_verb).collect()
}

/// "X shall not, and shall not permit others to, copy it" is two clauses with one subject and one verb.
fn sharing_a_verb(clause: Clause) -> Vec<Clause> {
    let words: Vec<String> = clause
        .tokens
        .iter()
        .map(|token| token.form.to_lowercase())
        .collect();
    let is_modal = |at: usize| words.get(at).is_some_and(|word| list("modals").has(word));
    let places = (1..words.len()).find(|&at| is_modal(at)).and_then(|modal| {
        let comma = (modal + 1..words.len())
            .take(3)
            .find(|&at| !["not", "to"].contains(&words[at].as_str()))?;
        let opens = words[comma] == ","
            && is_modal(comma + 2)
            && ["and", "or"].contains(&words[comma + 1].as_str());
        let end = (comma + 3..words.len())
            .take(20)
            .find(|&at| words[at] == "," && ["to", "not"].contains(&words[at - 1].as_str()))?;
        opens.then_some((modal, comma, end))
    });
    let Some((modal, comma, end)) = places else {
        return vec![clause];
    };
    let (mut own, mut other) = (clause.clone(), clause);
    asides::remove(&mut own, comma..end + 1);
    asides::remove(&mut other, end..end + 1);
    asides::remove(&mut other, modal..comma + 2);
    vec![own, other]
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
    let (end, form) = (
        places[length - 1] + 1,
        list("simpler-phrases").value(&bare[..length].join(" "))?,
    );
    Some((
        end + usize::from(end > length && words.get(end).is_some_and(|next| next == ",")),
        form,
    ))
}

/// "Read and write access to" is one noun, where "may read access logs" is not.
fn kind_of_access(words: &[String], at: usize) -> Option<(usize, &'static str)> {
    let is_part = |word: &&String| {
        list("access-kinds").has(word) || ["and", "or", "/"].contains(&word.as_str())
    };
    let length = words[at..].iter().take(6).take_while(is_part).count();
    let is_verb = at > 0
        && (list("modals").has(&words[at - 1]) || ["to", "not"].contains(&words[at - 1].as_str()));
    let is_noun = words.get(at + length).is_some_and(|noun| noun == "access")
        && words.get(at + length + 1).is_some_and(|next| next == "to");
    (list("access-kinds").has(&words[at]) && is_noun && !is_verb).then_some((length + 1, "access"))
}

/// ", nor are cleaners"
fn repeats(words: &[String]) -> bool {
    matches!(words.strip_prefix(&["and".to_owned()]).unwrap_or(words), [opener, auxiliary, rest @ ..] if list("repeating-words").has(opener) && list("auxiliaries").has(auxiliary) && (opener != "as" || list("modals").has(auxiliary) && rest.first().is_some_and(|next| next != "be")))
}

fn has_predicate(clause: &Clause) -> bool {
    clause
        .tokens
        .iter()
        .any(|token| is_finite(&token.form.to_lowercase()))
}

pub(super) fn is_finite(word: &str) -> bool {
    list("modals").has(word) || list("finite-verbs").has(word)
}

/// Whether the words after a semicolon are a clause with its own subject, and no proviso on the words before.
fn stands_alone(words: &[String]) -> bool {
    let words = &words[..words
        .iter()
        .position(|word| word == ";")
        .unwrap_or(words.len())];
    let words = words
        .strip_prefix(&["and".to_owned()])
        .or_else(|| words.strip_prefix(&["or".to_owned()]))
        .unwrap_or(words);
    let proviso = list("proviso-openers").prefix_of(words).is_some();
    let verb = words.iter().position(|word| is_finite(word));
    !proviso
        && verb.is_some_and(|verb| {
            verb > 0
                && !words[..verb]
                    .iter()
                    .any(|word| list("relative-words").has(word))
                && !words[..verb]
                    .iter()
                    .all(|word| list("contrast-words").has(word) || word == ",")
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simplified(text: &str) -> Vec<String> {
        let terms = [lexicon::words("research and sales data")];
        clauses(text, &terms)
            .iter()
            .map(|clause| {
                clause
                    .tokens
                    .iter()
                    .map(|token| token.form.as_str())
                    .collect::<Vec<_>>()
                    .join(" ")
            })
            .collect()
    }

    #[test]
    fn brackets_terms_and_semicolons_are_simplified() {
        assert_eq!(
            simplified(
                "He or she (if trained) may read and/or copy Research and Sales Data; guests may not."
            ),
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
