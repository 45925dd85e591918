//! Setting aside the parts of a sentence that would mislead the parser. Extraction still accounts for each.

use std::ops::Range;

use super::simplify::{Aside, Clause, is_finite};
use super::tokens::Token;
use crate::lexicon::{self, list};
use crate::policy::Span;

/// A condition of more words than this, before its rule, throws the parser off the rule.
const LONG_CONDITION: usize = 20;

pub fn of_sentence(text: &str, tokens: Vec<Token>) -> Clause {
    let mut clause = without_brackets(text, tokens);
    excepted(text, &mut clause);
    permitting(text, &mut clause);
    proviso_among_verbs(text, &mut clause);
    no_other(&mut clause);
    trailing_notwithstanding(&mut clause);
    clause
}

fn lower(clause: &Clause) -> Vec<String> {
    clause
        .tokens
        .iter()
        .map(|token| token.form.to_lowercase())
        .collect()
}

fn wording<'a>(text: &'a str, clause: &Clause, words: Range<usize>) -> &'a str {
    let spans = || clause.tokens[words.clone()].iter().map(|token| token.span);
    &text[spans().map(|span| span.start).min().unwrap_or(0)
        ..spans().map(|span| span.end).max().unwrap_or(0)]
}

/// The asides among the words move to the word before them.
pub fn remove(clause: &mut Clause, words: Range<usize>) {
    for aside in clause
        .asides
        .iter_mut()
        .filter(|aside| aside.after >= words.start)
    {
        aside.after = aside
            .after
            .saturating_sub(words.len())
            .max(words.start.saturating_sub(1));
    }
    clause.tokens.drain(words);
}

/// ", drafts excepted," is "(except drafts)".
fn excepted(text: &str, clause: &mut Clause) {
    let words = lower(clause);
    let is_end = |at: &usize| {
        ["excepted", "excluded"].contains(&words[*at].as_str())
            && words
                .get(at + 1)
                .is_none_or(|next| next == "," || next == ".")
    };
    let comma = |end: usize| {
        (end.saturating_sub(6).max(1)..end.saturating_sub(1))
            .rfind(|&at| words[at] == ",")
            .map(|start| (start, end))
    };
    let found = (0..words.len()).find(is_end).and_then(comma);
    if let Some((start, end)) = found.filter(|&(start, end)| {
        !words[start..end]
            .iter()
            .any(|word| is_finite(word) || word == "be")
    }) {
        let aside = Aside {
            after: start - 1,
            text: format!(
                "except {}",
                wording(text, clause, start + 1..end).trim_start_matches("with ")
            ),
        };
        remove(
            clause,
            start..end + 1 + usize::from(words.get(end + 1).is_some_and(|next| next == ",")),
        );
        clause.asides.push(aside);
    }
}

/// ", weather permitting" is a condition, and not the last thing in a list.
fn permitting(text: &str, clause: &mut Clause) {
    let words = lower(clause);
    let is_end = |at: &usize| {
        words[*at] == "permitting"
            && words
                .get(at + 1)
                .is_none_or(|next| next == "," || next == ".")
    };
    let Some(end) = (3..words.len()).find(is_end) else {
        return;
    };
    if let Some(start) = (end.saturating_sub(5).max(1)..end - 1).rfind(|&at| words[at] == ",") {
        let aside = Aside {
            after: start - 1,
            text: wording(text, clause, start + 1..end + 1).into(),
        };
        remove(
            clause,
            start..end + 1 + usize::from(words.get(end + 1).is_some_and(|next| next == ",")),
        );
        clause.asides.push(aside);
    }
}

/// In "must not copy it except as agreed, sell, lend or post it", the verbs go on after the proviso.
fn proviso_among_verbs(text: &str, clause: &mut Clause) {
    let words = lower(clause);
    let opens = |at: &usize| {
        words[*at] == "unless"
            || list("yielding-words").prefix_of(&words[*at..]).is_some() && words[*at] == "except"
    };
    let Some(start) = words
        .iter()
        .position(|word| word == "not")
        .and_then(|not| (not + 2..words.len()).find(opens))
    else {
        return;
    };
    let resumes = |run: &[String]| {
        run[0] == ","
            && run[2] == ","
            && [",", "or"].contains(&run[4].as_str())
            && lexicon::is_verb(&run[1])
            && lexicon::is_verb(&run[3])
    };
    if let Some(length) = words[start..]
        .windows(5)
        .position(resumes)
        .filter(|&length| length > 2)
    {
        let aside = Aside {
            after: start - 1,
            text: wording(text, clause, start..start + length).into(),
        };
        remove(clause, start..start + length);
        clause.asides.push(aside);
    }
}

/// "Section 2 notwithstanding," is "notwithstanding section 2,".
fn trailing_notwithstanding(clause: &mut Clause) {
    let words = lower(clause);
    if let Some(end) = words
        .windows(2)
        .take(8)
        .position(|pair| pair == ["notwithstanding", ","])
        .filter(|&end| !words[..end].iter().any(|word| is_finite(word)))
    {
        clause.tokens[..=end].rotate_right(1);
    }
}

/// "Tutors, and no other staff, may" is "tutors alone may".
fn no_other(clause: &mut Clause) {
    let words = lower(clause);
    let Some(start) = words
        .windows(4)
        .position(|run| run == [",", "and", "no", "other"])
    else {
        return;
    };
    let end = (start + 4..words.len() - 1)
        .take(8)
        .find(|&at| words[at] == "," && is_finite(&words[at + 1]));
    if let Some(end) = end {
        let span = Span::new(
            clause.tokens[start + 1].span.start,
            clause.tokens[end - 1].span.end,
        );
        clause.tokens[start] = Token {
            form: "alone".into(),
            span,
            quoted: false,
        };
        remove(clause, start + 1..end + 1);
    }
}

/// A list item puts its own proviso between a lead-in's "must" and the verb: "must if asked, return it".
pub fn proviso_before_verb(text: &str, clause: &mut Clause) {
    let words = lower(clause);
    let opens = |at: &usize| {
        (words[at - 1] == "to" || list("modal-forces").has(&words[at - 1]))
            && (list("condition-openers").has(&words[*at])
                || list("prepositions").has(&words[*at])
                || words[*at] == "as")
    };
    let Some(start) = (1..words.len()).find(opens) else {
        return;
    };
    let is_verb = |at: usize| {
        words
            .get(at)
            .is_some_and(|word| lexicon::is_verb(word) && !word.ends_with("ing"))
    };
    let end = (start + 2..words.len())
        .find(|&at| words[at] == ",")
        .filter(|&comma| {
            is_verb(comma + 1) && words.get(comma + 2).is_some_and(|next| next != ",")
        });
    if let Some(end) = end.filter(|&end| {
        !list("modals").occurs_in(&words[end..])
            && !list("only-words").occurs_in(&words[start..end])
    }) {
        govern_clause(text, clause, start..end);
    }
}

/// Sets aside words that limit every statement of their clause, with the comma after them.
fn govern_clause(text: &str, clause: &mut Clause, words: Range<usize>) {
    let text = wording(text, clause, words.clone()).into();
    clause.asides.retain(|aside| !words.contains(&aside.after));
    remove(clause, words.start..words.end + 1);
    clause.asides.push(Aside {
        after: clause.tokens.len() - 1,
        text,
    });
}

/// A long "if …," before a rule limits the whole clause, and is known by its wording anyway.
pub fn long_condition(text: &str, clause: &mut Clause) {
    let words = lower(clause);
    let may_open = |at: usize| {
        at == 0
            || words[..at].ends_with(&["that".into()])
            || words[..at].ends_with(&["that".into(), ",".into()])
    };
    let opens =
        |at: &usize| may_open(*at) && list("condition-openers").prefix_of(&words[*at..]).is_some();
    let Some(start) = (0..words.len().min(10)).find(opens) else {
        return;
    };
    let is_rule = |comma: &usize| {
        let rest = &words[comma + 1..];
        let subject = &rest[..rest
            .iter()
            .take(12)
            .position(|word| is_finite(word))
            .unwrap_or(0)];
        words[*comma] == ","
            && subject
                .first()
                .is_some_and(|first| !["and", "or"].contains(&first.as_str()))
            && list("modals").has(&rest[subject.len()])
            && subject.iter().filter(|word| *word == ",").count() % 2 == 0
            && !subject.iter().any(|word| list("relative-words").has(word))
    };
    let points_back = |word: &String| {
        (list("pronouns").has(word) || list("demonstratives").has(word))
            && !["its", "this", "that"].contains(&word.as_str())
    };
    // The "it" of "the files it received" is the rule's own subject.
    let leans_on_it = |end: usize| {
        (end..words.len()).any(|at| {
            points_back(&words[at])
                && !(words[at] == "it"
                    && words.get(at + 1).is_some_and(|next| next.ends_with("ed")))
        })
    };
    if let Some(end) = (start..words.len())
        .find(is_rule)
        .filter(|&end| end - start > LONG_CONDITION && !leans_on_it(end))
    {
        govern_clause(text, clause, start..end);
    }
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
            Some(length) if is_whole(length) => {
                return without_brackets(text, tokens[1..length].to_vec());
            }
            // The "(a)" of "paragraph (a)" is its number.
            Some(2)
                if clause
                    .tokens
                    .iter()
                    .rev()
                    .take(4)
                    .find(|word| {
                        !word.form.starts_with('(')
                            && ![",", "and", "or"].contains(&word.form.as_str())
                    })
                    .is_some_and(|word| list("section-words").has(&word.form.to_lowercase())) =>
            {
                let span = Span::new(token.span.start, tokens[at + 2].span.end);
                clause.tokens.push(Token {
                    form: text[span.range()].into(),
                    span,
                    quoted: false,
                });
                at += 3;
            }
            Some(length) => {
                let inner = text[token.span.end..tokens[at + length].span.start].trim();
                clause.asides.push(Aside {
                    after: clause.tokens.len().saturating_sub(1),
                    text: inner.into(),
                });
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
