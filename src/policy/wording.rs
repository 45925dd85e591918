//! When two wordings are one term, and when one is the other with a modifier.

use super::kind::{Kind, Passage};
use crate::lexicon::{self, Lexicon};

/// Every way to drop this many modifiers can be listed. A term with more is compared with each other term instead.
pub const MOST_MODIFIERS: usize = 6;

/// With the built-in lists, for the stages that make a vocabulary.
pub fn fold(kind: Kind, wording: &str) -> Vec<String> {
    fold_with(Lexicon::built_in(), kind, wording)
}

/// With the built-in lists, like [`fold`].
pub fn generalisations(kind: Kind, folded: &[String]) -> Vec<(Vec<String>, Passage)> {
    generalisations_with(Lexicon::built_in(), kind, folded)
}

/// The words that identify a term, whatever its case, number, spelling or articles.
pub fn fold_with(lexicon: &Lexicon, kind: Kind, wording: &str) -> Vec<String> {
    let (wording, document) = split_qualifier(wording);
    let words = lexicon::words(&wording.replace('’', "'"));
    let words = words
        .iter()
        .map(|word| word.trim_end_matches("'s"))
        .filter(|word| words.len() == 1 || !lexicon.list("articles").has(word));
    let mut folded: Vec<String> = match kind {
        Kind::Action => {
            let verb = |word: &str| lexicon.base_verb(word).or_else(|| lexicon.act_of(word));
            let words = words.enumerate().map(|(index, word)| {
                verb(word)
                    .filter(|_| index == 0)
                    .unwrap_or_else(|| word.into())
            });
            let phrase = words
                .map(|word| lexicon.one_spelling(&word))
                .collect::<Vec<_>>()
                .join(" ");
            let phrase = without_preposition(lexicon, &phrase);
            vec![
                lexicon
                    .list("same-actions")
                    .value(phrase)
                    .map_or_else(|| phrase.replace('-', ""), str::to_owned),
            ]
        }
        Kind::Role => without_member(
            lexicon,
            words
                .flat_map(|word| split_hyphens(lexicon, word))
                .map(|word| noun(lexicon, word))
                .collect(),
        ),
        Kind::Resource => words
            .flat_map(|word| split_hyphens(lexicon, word))
            .map(|word| noun(lexicon, word))
            .collect(),

        Kind::Purpose => {
            // "To investigate complaints" and "complaint investigation" are one purpose.
            let content = words
                .flat_map(|word| split_hyphens(lexicon, word))
                .filter(|word| !lexicon.list("purpose-fillers").has(word));
            let stem = |word: &str| {
                lexicon
                    .act_of(&lexicon.singular(word))
                    .map_or_else(|| noun(lexicon, word), |verb| noun(lexicon, &verb))
            };
            let mut stems: Vec<String> = content.map(stem).collect();
            stems.sort();
            stems
        }
    };
    folded.extend(document.map(|document| format!("@{}", document.to_lowercase())));
    folded
}

/// "Vote for" is "vote", but "sign in" is not "sign", and "copy to" is not "copy from".
fn without_preposition<'a>(lexicon: &Lexicon, phrase: &'a str) -> &'a str {
    let Some((rest, last)) = phrase.rsplit_once(' ') else {
        return phrase;
    };
    let is_part_of_verb = lexicon.list("same-actions").has(phrase)
        || lexicon.list("phrasal-verbs").has(rest) && ["in", "on"].contains(&last)
        || lexicon.list("directed-verbs").has(rest);
    if lexicon.list("action-prepositions").has(last) && !is_part_of_verb {
        rest
    } else {
        phrase
    }
}

/// "A member of staff" and "a staff member" are staff. A member of a board has none of the board's powers.
fn without_member(lexicon: &Lexicon, words: Vec<String>) -> Vec<String> {
    let is_group = |word: &String| lexicon.list("collective-roles").has(word);
    match &words[..] {
        [member, of, group @ ..]
            if member == "member" && of == "of" && group.last().is_some_and(is_group) =>
        {
            group.into()
        }
        [.., group, member] if member == "member" && is_group(group) => {
            words[..words.len() - 1].into()
        }
        _ => words,
    }
}

/// A term that documents define differently is written `recipient@agreement.md`.
pub fn split_qualifier(wording: &str) -> (&str, Option<&str>) {
    wording
        .split_once('@')
        .map_or((wording, None), |(words, document)| (words, Some(document)))
}

fn noun(lexicon: &Lexicon, word: &str) -> String {
    lexicon.one_spelling(&lexicon.singular(word))
}

/// "On-call" is "on call", but a "non-employee" or a "sub-processor" is no employee or processor.
fn split_hyphens<'a>(lexicon: &Lexicon, word: &'a str) -> Vec<&'a str> {
    match word.split_once('-') {
        Some((prefix, _)) if lexicon.list("bound-prefixes").has(prefix) => vec![word],
        _ => word.split('-').collect(),
    }
}

/// The folded wordings that are left when modifiers are dropped, and what passes from each to the whole.
pub fn generalisations_with(
    lexicon: &Lexicon,
    kind: Kind,
    folded: &[String],
) -> Vec<(Vec<String>, Passage)> {
    if kind == Kind::Action {
        return broader_actions(lexicon, &folded.concat());
    }
    let (words, qualifier) = folded.split_at(
        folded
            .iter()
            .position(|word| word.starts_with('@'))
            .unwrap_or(folded.len()),
    );
    let tail_at = words
        .iter()
        .skip(1)
        .position(|word| lexicon.list("prepositions").has(word))
        .map_or(words.len(), |at| at + 1);
    let (core, tail) = words.split_at(if kind == Kind::Purpose {
        words.len()
    } else {
        tail_at
    });
    // A purpose's words have no order, so any of them may be the modifier.
    let modifiers = if kind == Kind::Purpose {
        core.len()
    } else {
        core.len().saturating_sub(1)
    };
    let (skipped, varied) = (
        modifiers.saturating_sub(MOST_MODIFIERS),
        modifiers.min(MOST_MODIFIERS),
    );

    let mut found = Vec::new();
    for kept in 0..1usize << varied {
        let keeps = |index: usize| {
            index >= modifiers || index >= skipped && kept >> (index - skipped) & 1 == 1
        };
        let part = |wanted: bool| {
            core.iter()
                .enumerate()
                .filter(move |(index, _)| keeps(*index) == wanted)
                .map(|(_, word)| word.clone())
        };
        let (rest, dropped): (Vec<String>, Vec<String>) =
            (part(true).collect(), part(false).collect());
        let passage = if all_harmless(lexicon, kind, &dropped) {
            Passage::Harmless
        } else {
            Passage::Modifier
        };
        found.push(([&rest, tail, qualifier].concat(), passage));
        found.extend(
            [[&rest, tail].concat(), [&rest, qualifier].concat(), rest]
                .into_iter()
                .map(|shorter| (shorter, Passage::Modifier)),
        );
    }
    // What is forbidden for a record is forbidden for its copies and parts.
    if kind == Kind::Resource
        && tail.len() > 1
        && core
            .last()
            .is_some_and(|head| lexicon.list("portions").has(head))
    {
        found.push((tail[1..].to_vec(), Passage::Modifier));
        found.extend(
            generalisations_with(lexicon, kind, &tail[1..])
                .into_iter()
                .map(|(whole, _)| (whole, Passage::Modifier)),
        );
    }
    found.retain(|(words, _)| !words.is_empty() && words != folded);
    found.sort();
    found.dedup_by(|later, earlier| later.0 == earlier.0);
    found
}

/// The verb without its particle or its adverb, and the verbs that cover it.
fn broader_actions(lexicon: &Lexicon, phrase: &str) -> Vec<(Vec<String>, Passage)> {
    let bare = phrase.split_once(' ').map(|(first, rest)| {
        if first.ends_with("ly") && !lexicon.is_verb(first) {
            rest
        } else {
            first
        }
    });
    let bare = bare.map(|verb| fold_with(lexicon, Kind::Action, verb).concat());
    let covering = lexicon
        .list("broader-actions")
        .value(bare.as_deref().unwrap_or(phrase));
    let all = bare.into_iter().chain(covering.map(str::to_owned));
    all.map(|verb| (vec![verb], Passage::Modifier)).collect()
}

fn all_harmless(lexicon: &Lexicon, kind: Kind, mut words: &[String]) -> bool {
    let harmless = match kind {
        Kind::Role => lexicon.list("harmless-role-modifiers"),
        Kind::Resource => lexicon.list("harmless-resource-modifiers"),
        Kind::Action | Kind::Purpose => return words.is_empty(),
    };
    while let Some(length) = harmless.prefix_of(words) {
        words = &words[length..];
    }
    words.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wordings_of_one_term_fold_alike() {
        let same = [
            (Kind::Role, "the On-Call Counsellors", "on call counselor"),
            (Kind::Resource, "e-mails", "email"),
            (Kind::Action, "Reads", "view"),
            (Kind::Action, "votes for", "vote"),
            (Kind::Action, "sign in to", "log in"),
            (Kind::Action, "analyse", "analyzing"),
            (
                Kind::Purpose,
                "investigating complaints",
                "complaint investigation",
            ),
        ];
        for (kind, one, other) in same {
            assert_eq!(fold(kind, one), fold(kind, other));
        }
    }

    #[test]
    fn only_listed_modifiers_are_harmless() {
        let passage = |wording: &str| {
            let all = generalisations(Kind::Role, &fold(Kind::Role, wording));
            all.into_iter()
                .find(|(words, _)| words == &["nurse"])
                .map(|(_, passage)| passage)
        };
        assert_eq!(passage("senior night nurse"), Some(Passage::Harmless));
        assert_eq!(passage("suspended senior nurse"), Some(Passage::Modifier));
        assert_eq!(
            passage("nurse of another hospital"),
            Some(Passage::Modifier)
        );
        assert_eq!(passage("non-nurse"), None);
        assert_eq!(passage("nurse manager"), None);
    }
}
