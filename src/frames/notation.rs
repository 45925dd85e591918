//! A frame as a line of text, and finding its quotations in the document.

use std::collections::BTreeSet;

use super::frame::{Actor, Argument, Extent, Force, Frame, Key, within_reach};
use crate::document::Document;
use crate::policy::Span;

/// Why a line is no frame of its unit.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("`{0}` is not a force")]
    Force(String),
    #[error("`{0}` is not `KEY: WORDS` with a known key")]
    Key(String),
    #[error("`only` takes a, s, r, if, for or to, and not `{0}`")]
    Only(String),
    #[error("`by` takes reader or author, and not `{0}`")]
    By(String),
    #[error("`{0}` needs `of`, which is one of previous, below, section, document, cited, named")]
    Extent(&'static str),
    #[error("`{}` needs `{}`", .0.name(), .1.name())]
    Lacks(Force, Key),
    #[error(
        "\"{0}\" is not a quotation from the unit, its headings, its lead-ins or the two units before it"
    )]
    NotQuoted(String),
}

/// How a line gives its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Words,
    /// `@N:START-END`: bytes of the Nth unit within reach, for text that may not be copied.
    Offsets,
}

pub fn print(document: &Document, unit: usize, frame: &Frame, spelling: Spelling) -> String {
    let reach = within_reach(document, unit);
    let spell = |argument: &Argument| {
        let words = argument.words(document);
        if spelling == Spelling::Words && !words.contains(" | ") && !words.contains(" + ") {
            return words.to_owned();
        }
        let place = reach
            .iter()
            .position(|&each| each == argument.unit)
            .unwrap_or(0);
        format!("@{place}:{}-{}", argument.span.start, argument.span.end)
    };
    let mut parts = vec![frame.force.name().to_owned()];
    parts.extend(frame.extent.map(|extent| format!("of: {}", extent.name())));
    for &key in Key::ALL.iter().filter(|&&key| frame.has(key)) {
        let conjuncts: Vec<String> = frame.all(key).map(spell).collect();
        parts.push(format!("{}: {}", key.name(), conjuncts.join(" + ")));
    }
    parts.extend(frame.by.map(|actor| format!("by: {}", actor.name())));
    if !frame.only.is_empty() {
        let keys: Vec<&str> = frame.only.iter().map(|key| key.name()).collect();
        parts.push(format!("only: {}", keys.join(" + ")));
    }
    parts.join(" | ")
}

pub fn parse(document: &Document, unit: usize, line: &str) -> Result<Frame, Fault> {
    let mut parts = line.split(" | ").map(str::trim);
    let force = parts.next().unwrap_or_default();
    let mut frame = Frame::new(Force::named(force).ok_or_else(|| Fault::Force(force.into()))?);
    let mut quotations = Vec::new();
    for part in parts {
        let (name, value) = part
            .split_once(':')
            .ok_or_else(|| Fault::Key(part.into()))?;
        let conjuncts = value.split(" + ").map(str::trim);
        match name.trim() {
            "of" => frame.extent = Extent::named(value.trim()),
            "by" => {
                let actor = Actor::named(value.trim());
                frame.by = Some(actor.ok_or_else(|| Fault::By(value.trim().into()))?);
            }
            "only" => frame.only = exclusive_keys(value)?,
            name => {
                let key = Key::named(name).ok_or_else(|| Fault::Key(part.into()))?;
                quotations.extend(conjuncts.map(|words| (key, words)));
            }
        }
    }
    frame.arguments = place(document, unit, &quotations)?;
    frame.extent = frame.extent.filter(|_| frame.force.surrounds());
    if frame.force.surrounds() && frame.extent.is_none() {
        return Err(Fault::Extent(frame.force.name()));
    }
    let needed: &[Key] = match frame.force {
        force if force.has_action() => &[Key::Action],
        Force::Same => &[Key::Subject, Key::Resource],
        Force::Means | Force::Addresses => &[Key::Subject],
        _ => &[],
    };
    match needed.iter().find(|&&key| !frame.has(key)) {
        Some(&key) => Err(Fault::Lacks(frame.force, key)),
        None => Ok(frame),
    }
}

fn exclusive_keys(names: &str) -> Result<BTreeSet<Key>, Fault> {
    let key = |name: &str| {
        Key::named(name)
            .filter(|key| Key::EXCLUSIVE.contains(key))
            .ok_or_else(|| Fault::Only(name.into()))
    };
    names.split(['+', ',']).map(str::trim).map(key).collect()
}

/// Where words occur twice, the frame takes the occurrences that lie closest together and do not overlap.
fn place(
    document: &Document,
    unit: usize,
    quotations: &[(Key, &str)],
) -> Result<Vec<Argument>, Fault> {
    let reach = within_reach(document, unit);
    let mut candidates: Vec<Vec<Argument>> = Vec::new();
    for &(key, words) in quotations {
        let argument = |(unit, span)| Argument {
            key,
            unit,
            span,
            probability: 1.0,
        };
        let found: Vec<Argument> = occurrences(document, &reach, words)
            .into_iter()
            .map(argument)
            .collect();
        if found.is_empty() {
            return Err(Fault::NotQuoted(words.into()));
        }
        candidates.push(found);
    }
    let rank = |argument: &Argument| reach.iter().position(|&each| each == argument.unit);
    let in_first_unit = |found: &[Argument]| {
        found
            .iter()
            .filter(|each| each.unit == found[0].unit)
            .count()
    };
    // Those with one place go first, and then the long ones, which could swallow the short.
    candidates.sort_by_key(|found| {
        (
            in_first_unit(found) > 1,
            std::cmp::Reverse(found[0].span.range().len()),
        )
    });
    let mut placed: Vec<Argument> = Vec::new();
    for found in candidates {
        let cost = |candidate: &&Argument| {
            let overlaps = placed
                .iter()
                .any(|other| other.overlaps(candidate.unit, candidate.span));
            let gap = |other: &Argument| {
                let (one, other) = (candidate.span, other.span);
                one.start.saturating_sub(other.end) + other.start.saturating_sub(one.end)
            };
            let beside = placed.iter().filter(|other| other.unit == candidate.unit);
            (overlaps, rank(candidate), beside.map(gap).sum::<usize>())
        };
        let best = found.iter().min_by_key(cost).copied();
        placed.extend(best);
    }
    placed.sort_by_key(|argument| (argument.key, argument.unit, argument.span));
    Ok(placed)
}

fn occurrences(document: &Document, reach: &[usize], words: &str) -> Vec<(usize, Span)> {
    if let Some((place, span)) = offsets(words) {
        let fits = |unit: &&usize| {
            document.units[**unit]
                .text
                .get(span.range())
                .is_some_and(|words| !words.is_empty())
        };
        return Vec::from_iter(reach.get(place).filter(fits).map(|&unit| (unit, span)));
    }
    let wanted: Vec<char> = plain(words).map(|(_, letter)| letter).collect();
    let mut found = Vec::new();
    for &unit in reach.iter().filter(|_| !wanted.is_empty()) {
        let text = &document.units[unit].text;
        let letters: Vec<(Span, char)> = plain(text).collect();
        for run in letters.windows(wanted.len()) {
            let span = Span::new(run[0].0.start, run[run.len() - 1].0.end);
            let splits_word = |at: usize| {
                text[..at].ends_with(char::is_alphanumeric)
                    && text[at..].starts_with(char::is_alphanumeric)
            };
            if run.iter().map(|(_, letter)| letter).eq(&wanted)
                && !splits_word(span.start)
                && !splits_word(span.end)
            {
                found.push((unit, span));
            }
        }
    }
    found
}

fn offsets(words: &str) -> Option<(usize, Span)> {
    let (place, range) = words.strip_prefix('@')?.split_once(':')?;
    let (start, end) = range.split_once('-')?;
    Some((
        place.parse().ok()?,
        Span::new(start.parse().ok()?, end.parse().ok()?),
    ))
}

/// A text's characters with their places, less the case, spacing and typography that a quotation may change.
fn plain(text: &str) -> impl Iterator<Item = (Span, char)> + '_ {
    text.char_indices().filter_map(|(at, letter)| {
        let simple = match letter {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '*' | '`' | '\\' => return None,
            _ if letter.is_whitespace() => return None,
            _ => letter.to_lowercase().next()?,
        };
        Some((Span::new(at, at + letter.len_utf8()), simple))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_words_are_found_beside_the_rest_of_their_frame() {
        let document = Document::of(
            "a.md",
            "# Cooks\n\nThey may use pans but must not use the data on data cards.",
        );
        let line = "deny | a: use | s: Cooks | r: data | if: on data cards";
        let frame = parse(&document, 1, line).unwrap();
        assert_eq!(print(&document, 1, &frame, Spelling::Words), line);
        let offsets = print(&document, 1, &frame, Spelling::Offsets);
        assert_eq!(
            offsets,
            "deny | a: @0:31-34 | s: @1:0-5 | r: @0:39-43 | if: @0:44-57"
        );
        assert_eq!(parse(&document, 1, &offsets), Ok(frame));
    }

    #[test]
    fn a_frame_holds_only_whole_words_of_the_document() {
        let document = Document::of("a.md", "Cooks may reuse pans.");
        for (line, fault) in [
            ("permit | a: use | r: pans", Fault::NotQuoted("use".into())),
            (
                "permit | a: reuse | r: ovens",
                Fault::NotQuoted("ovens".into()),
            ),
            ("permit | a: @0:10-99", Fault::NotQuoted("@0:10-99".into())),
            ("permit | r: pans", Fault::Lacks(Force::Permit, Key::Action)),
            ("allow | a: reuse", Fault::Force("allow".into())),
            ("voids", Fault::Extent("voids")),
        ] {
            assert_eq!(parse(&document, 0, line), Err(fault));
        }
    }
}
