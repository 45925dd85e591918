//! From a `.rules` file's text to its entries.

use std::sync::LazyLock;

use pest::Parser;
use regex::Regex;

use super::rule::{condition, date, has, name, part, parts, quote, words, written};
use super::{FORMAT, Fault, Grammar, Pair, Rule, binding};
use crate::policy::{
    Correction, Directive, Entry, OwnVerdict, Part, Quote, Restriction, ReviewKind, Signature,
    Span, Verdict, Written,
};

/// More brackets and negations than this in one line could exhaust the stack.
const DEEPEST: usize = 64;

fn read_line(line: &str, start: Rule) -> Result<Pair<'_>, Fault> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(\\.|[^"])*"|“[^”]*”"#).expect("the pattern is valid"));
    let unquoted = QUOTED.replace_all(line, "").to_lowercase();
    if unquoted.matches('(').count() + unquoted.matches("not").count() > DEEPEST {
        return Err(Fault::of_line(
            1,
            format!("the line has more than {DEEPEST} brackets and negations; split the rule"),
        ));
    }
    let mut pairs = Grammar::parse(start, line).map_err(|error| Fault::of_syntax(line, &error))?;
    Ok(pairs.next().expect("a line has a statement"))
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// Whether a text opens as a file of this language does.
pub fn states_format(text: &str) -> bool {
    let first = text.lines().find(|line| !is_blank(line));
    first.is_some_and(|line| Grammar::parse(Rule::format, line.trim_start()).is_ok())
}

/// Rules alone, one a line.
pub fn parse_rules(text: &str) -> Result<Vec<Written>, Fault> {
    let rule = |line: &str| match read_line(line, Rule::detail)? {
        pair if [Rule::rule, Rule::separation].contains(&pair.as_rule()) => written(&pair),
        other => Err(Fault::at(
            &other,
            "expected a rule, such as `nurse may view chart`",
        )),
    };
    let lines = text.lines().zip(1..).filter(|(line, _)| !is_blank(line));
    lines
        .map(|(line, number)| {
            rule(line).map_err(|fault| Fault {
                line: number,
                ..fault
            })
        })
        .collect()
}

pub fn parse(text: &str) -> Result<Vec<Entry>, Fault> {
    let (mut entries, mut start, mut has_format) = (Vec::<Entry>::new(), 0, false);
    for (whole, number) in text.split_inclusive('\n').zip(1..) {
        let line = whole.trim_end();
        let span = Span::new(start, start + line.len());
        start += whole.len();
        if is_blank(line) {
            continue;
        }
        let mut read = || match entries
            .last_mut()
            .filter(|_| line.starts_with(char::is_whitespace))
        {
            Some(entry) => {
                entry.span.end = span.end;
                detail(entry, &read_line(line, Rule::detail)?)
            }
            None if !std::mem::replace(&mut has_format, true) => format(line),
            None => {
                let directive = opening(&read_line(line, Rule::opening)?)?;
                entries.push(Entry {
                    directive,
                    signature: Signature::default(),
                    line: number,
                    span,
                });
                Ok(())
            }
        };
        read().map_err(|fault| Fault {
            line: number,
            ..fault
        })?;
    }
    entries
        .iter_mut()
        .try_for_each(|entry| complete(entry).map_err(|cause| Fault::of_line(entry.line, cause)))?;
    Ok(entries)
}

fn format(line: &str) -> Result<(), Fault> {
    let stated = read_line(line, Rule::opening)
        .ok()
        .filter(|pair| pair.as_rule() == Rule::format);
    match stated.and_then(|pair| part(&pair, Rule::number).as_str().parse::<u32>().ok()) {
        Some(1..=FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => Err(Fault::of_line(
            1,
            format!("format {newer} is newer than this ordain reads; upgrade ordain"),
        )),
        _ => Err(Fault::of_line(
            1,
            format!("start the file with the line `format {FORMAT}`"),
        )),
    }
}

fn from_word<T: serde::de::DeserializeOwned>(pair: &Pair) -> Option<T> {
    serde_json::from_value(pair.as_str().to_lowercase().into()).ok()
}

fn opening(pair: &Pair) -> Result<Directive, Fault> {
    let mut terms = parts(pair, Rule::term).map(|term| name(&term));
    let mut term = || terms.next().expect("the grammar requires it");
    Ok(match pair.as_rule() {
        Rule::sentence => Directive::Correct(Correction {
            quote: quote(pair),
            kind: ReviewKind::Class,
            class: None,
            rules: Vec::new(),
        }),
        Rule::waive => Directive::Waive(words(&part(pair, Rule::word)), Vec::new()),
        Rule::kind_of => Directive::Beneath(term()?, term()?, !has(pair, Rule::NOT)),
        Rule::same_as => Directive::Same(term()?, term()?),
        Rule::declared => Directive::Term(
            from_word(&part(pair, Rule::kind)).expect("the grammar lists the kinds"),
            term()?,
        ),
        Rule::bind_term => {
            let kind = from_word(&part(pair, Rule::kind)).expect("the grammar lists the kinds");
            Directive::Bind(binding::of_term(pair, kind)?)
        }
        Rule::bind_fact => Directive::Bind(binding::of_fact(pair)?),
        Rule::prevails => {
            let mut cited = parts(pair, Rule::part).map(|cited| Part {
                section: parts(&cited, Rule::section)
                    .next()
                    .map(|section| section.as_str().into()),
                document: words(&part(&cited, Rule::text)),
            });
            let mut next = || cited.next().expect("the grammar requires two");
            Directive::Prevails(next(), next())
        }
        Rule::overrule => Directive::Overrule(own_verdict(pair).into()),
        Rule::restrict => {
            let restriction = match parts(pair, Rule::condition).next() {
                Some(limit) => Restriction::OnlyIf(condition(&limit)?),
                None if has(pair, Rule::term) => Restriction::LeavesOut(term()?),
                None => Restriction::NotInForce,
            };
            Directive::Restrict(words(&part(pair, Rule::text)), restriction)
        }
        Rule::format => {
            return Err(Fault::at(
                pair,
                "the format is stated once, on the first line",
            ));
        }
        _ => match written(pair)? {
            rule if rule.widened => {
                return Err(Fault::at(
                    pair,
                    "a rule of your own has no document; name its resource",
                ));
            }
            rule => Directive::Rule(rule.into()),
        },
    })
}

fn own_verdict(pair: &Pair) -> OwnVerdict {
    let mut texts = parts(pair, Rule::text).map(|text| words(&text));
    let mut next = || texts.next().expect("the grammar requires three");
    OwnVerdict {
        requirement: next(),
        regulation: next(),
        document: next(),
        verdict: match (has(pair, Rule::MET), has(pair, Rule::CONTRADICTED)) {
            (true, _) => Verdict::Met,
            (_, true) => Verdict::Contradicted,
            _ => Verdict::NotAddressed,
        },
        worded: None,
        about: Vec::new(),
        despite: Vec::new(),
    }
}

fn detail(entry: &mut Entry, pair: &Pair) -> Result<(), Fault> {
    let (text, signature) = (|| words(&part(pair, Rule::text)), &mut entry.signature);
    match (pair.as_rule(), &mut entry.directive) {
        (Rule::by, _) => {
            (signature.by, signature.on) = (
                Some(text()),
                has(pair, Rule::date)
                    .then(|| date(pair))
                    .transpose()?
                    .or(signature.on),
            )
        }
        (Rule::on, _) => signature.on = Some(date(pair)?),
        (Rule::because, _) => signature.because = Some(text()),
        (Rule::until, Directive::Waive(..)) => signature.until = Some(date(pair)?),
        (Rule::about, Directive::Waive(_, quotes)) => quotes.push(quote(&part(pair, Rule::quote))),
        (Rule::about, Directive::Overrule(own)) => own.about.push(quote(&part(pair, Rule::quote))),
        (Rule::despite, Directive::Overrule(own)) => {
            own.despite.push(quote(&part(pair, Rule::quote)))
        }
        (Rule::worded, Directive::Overrule(own)) => own.worded = Some(text()),
        (Rule::context, Directive::Overrule(_)) => {
            return Err(Fault::at(pair, "put this at the end of its `about` line"));
        }
        (Rule::despite | Rule::worded, _) => {
            return Err(Fault::at(pair, "this line belongs under `requirement`"));
        }
        (Rule::document, Directive::Correct(correction)) => {
            correction.quote.document = Some(text())
        }
        (Rule::context, Directive::Correct(correction)) => correction.quote.context.push(text()),
        (Rule::rule | Rule::separation, Directive::Correct(correction)) => {
            correction.rules.push(written(pair)?)
        }
        (Rule::verdict, Directive::Correct(correction)) if correction.kind == ReviewKind::Class => {
            correction.kind = from_word(pair).expect("the grammar lists the verdicts");
        }
        (Rule::verdict, Directive::Correct(_)) => {
            return Err(Fault::at(
                pair,
                "a sentence takes one of `accept`, `reject` and `replace`",
            ));
        }
        (Rule::class, Directive::Correct(correction)) => {
            let (class, known) = (
                part(pair, Rule::word),
                "write policy, digital-policy, functional, non-functional or not-applicable",
            );
            correction.class = Some(from_word(&class).ok_or_else(|| Fault::at(&class, known))?);
        }
        (Rule::until | Rule::about, _) => {
            return Err(Fault::at(pair, "this line belongs under `waive`"));
        }
        (Rule::rule | Rule::separation, _) => {
            return Err(Fault::at(pair, "do not indent a rule of your own"));
        }
        _ => return Err(Fault::at(pair, "this line belongs under `sentence`")),
    }
    Ok(())
}

fn complete(entry: &mut Entry) -> Result<(), &'static str> {
    let given = |field: &Option<String>| field.as_ref().is_some_and(|text| !text.trim().is_empty());
    match &mut entry.directive {
        Directive::Correct(Correction {
            quote,
            kind,
            class,
            rules,
        }) => match (*kind, rules.is_empty()) {
            _ if Quote::essence(&quote.words).is_empty() => Err("quote the sentence's words"),
            (ReviewKind::Class, true) if class.is_none() => {
                Err("add an indented line: `accept`, `reject`, `class …` or a rule")
            }
            (ReviewKind::Replace, true) => {
                Err("indent the new rules under `replace`, or write `reject`")
            }
            (ReviewKind::Reject, false) => Err("a rejected sentence has no rules; write `replace`"),
            (ReviewKind::Class, false) => {
                *kind = ReviewKind::Replace;
                Ok(())
            }
            _ => Ok(()),
        },
        Directive::Bind(bound)
            if binding::needs_reason(bound) && !given(&entry.signature.because) =>
        {
            Err("a binding to nothing, true or false needs an indented line `because \"…\"`")
        }
        Directive::Waive(finding, quotes) if quotes.is_empty() && !finding.starts_with("f-") => {
            Err(
                "add a line `about \"…\"` for each of the finding's sentences, or waive it by its id",
            )
        }
        Directive::Waive(..) if !given(&entry.signature.because) || !given(&entry.signature.by) => {
            Err("a waiver needs the lines `because \"…\"` and `by \"…\"`")
        }
        Directive::Overrule(own)
            if own.about.is_empty() && own.verdict != Verdict::NotAddressed =>
        {
            Err("add a line `about \"…\"` with the passage that shows it")
        }
        Directive::Overrule(_)
            if !given(&entry.signature.because) || !given(&entry.signature.by) =>
        {
            Err("a verdict of your own needs the lines `because \"…\"` and `by \"…\"`")
        }
        _ => Ok(()),
    }
}
