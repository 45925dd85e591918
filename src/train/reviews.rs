//! People's corrections as labels.

use std::path::Path;

use crate::document::{self, Document};
use crate::error::{Error, Result};
use crate::frames::{Argument, Force, Frame, Key, Labelled, within_reach};
use crate::policy::{
    Condition, Correction, Directive, Effect, Quote, ReviewKind, Rule, Span, is_rules_file,
};
use crate::syntax::tokenise;
use crate::{files, lexicon, review};

/// The documents in a folder, labelled where a `.rules` file rejects a sentence or writes its rules in its own words.
pub fn read_reviews(path: &Path, folder: &Path) -> Result<Vec<Labelled>> {
    let entries = review::parse(&files::read_text(path)?).map_err(|fault| {
        Error::input(format!("{}:{}", path.display(), fault.line), fault.message)
    })?;
    let corrections: Vec<&Correction> = entries
        .iter()
        .filter_map(|entry| match &entry.directive {
            Directive::Correct(correction) => Some(correction),
            _ => None,
        })
        .collect();
    let mut all = Vec::new();
    for path in document::find_documents(&[folder.into()])?
        .iter()
        .filter(|path| !is_rules_file(path))
    {
        let document = document::read_file(path)?;
        let label = |unit: usize| {
            let words = Quote::essence(&document.units[unit].text);
            let correction = corrections
                .iter()
                .rfind(|correction| Quote::essence(&correction.quote.words) == words)?;
            let stated = correction
                .rules
                .iter()
                .filter(|written| !written.rule.follows_from_another());
            let is_known = correction.kind == ReviewKind::Reject || !correction.rules.is_empty();
            stated
                .map(|written| {
                    frame(&document, unit, &written.rule)
                        .filter(|_| written.separated_from.is_none())
                })
                .collect::<Option<_>>()
                .filter(|_| is_known)
        };
        let frames: Vec<Option<Vec<Frame>>> = (0..document.units.len()).map(label).collect();
        all.extend(
            frames
                .iter()
                .any(Option::is_some)
                .then_some(Labelled { document, frames }),
        );
    }
    Ok(all)
}

/// `None` if any part of the rule is not in the text, so that nothing teaches the reader to drop a limit.
fn frame(document: &Document, unit: usize, rule: &Rule) -> Option<Frame> {
    let mut frame = Frame::new(match rule.effect {
        Effect::Permit => Force::Permit,
        Effect::Deny => Force::Deny,
        Effect::Oblige => Force::Oblige,
    });
    let scopes = [
        (Key::Action, &rule.action),
        (Key::Subject, &rule.subject),
        (Key::Resource, &rule.resource),
    ];
    let mut quoted: Vec<(Key, &str)> = scopes
        .iter()
        .filter_map(|(key, scope)| Some((*key, scope.words.as_deref()?)))
        .collect();
    quoted.extend(
        scopes
            .iter()
            .flat_map(|(_, scope)| &scope.except)
            .map(|words| (Key::Except, words.as_str())),
    );
    for atom in rule.condition.atoms() {
        quoted.push(match atom {
            Condition::Fact(fact) if rule.is_gate() => (Key::Unless, &fact.text),
            Condition::Fact(fact) => (Key::If, &fact.text),
            Condition::Purpose(words) => (Key::Purpose, words),
            Condition::Recipient(words) => (Key::Recipient, words),
            _ => return None,
        });
    }
    for (key, words) in quoted {
        let (unit, span) = within_reach(document, unit)
            .into_iter()
            .find_map(|each| Some((each, find(&document.units[each].text, words)?)))?;
        frame.arguments.push(Argument {
            key,
            unit,
            span,
            probability: 1.0,
        });
    }
    frame.has(Key::Action).then_some(frame)
}

/// Where a text has these words, in any inflection.
fn find(text: &str, words: &str) -> Option<Span> {
    let base = |word: &str| {
        let singular = lexicon::singular(&word.to_lowercase());
        lexicon::base_verb(&singular).unwrap_or(singular)
    };
    let (tokens, wanted) = (tokenise(text), tokenise(words));
    let fits = |run: &&[crate::syntax::Token]| {
        run.iter()
            .zip(&wanted)
            .all(|(a, b)| base(&a.form) == base(&b.form))
    };
    let run = tokens.windows(wanted.len().max(1)).find(fits)?;
    Some(Span::new(run[0].span.start, run[run.len() - 1].span.end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frames::notation::{Spelling, print};

    #[test]
    fn a_rejected_sentence_and_a_written_rule_become_labels() {
        let folder = tempfile::tempdir().unwrap();
        let review = "format 1\nsentence \"Gulls may steal chips.\"\n  reject\nsentence \"Charts are printed by the pilots.\"\n  replace\n  pilot may print chart\n";
        std::fs::write(
            folder.path().join("a.md"),
            "Gulls may steal chips.\n\nCharts are printed by the pilots.\n\nCooks may rest.",
        )
        .unwrap();
        std::fs::write(folder.path().join("review.rules"), review).unwrap();
        let [Labelled { document, frames }] =
            &read_reviews(&folder.path().join("review.rules"), folder.path()).unwrap()[..]
        else {
            panic!()
        };
        assert_eq!((&frames[0], &frames[2]), (&Some(Vec::new()), &None));
        assert_eq!(
            print(
                document,
                1,
                &frames[1].as_ref().unwrap()[0],
                Spelling::Words
            ),
            "permit | a: printed | s: pilots | r: Charts"
        );
    }
}
