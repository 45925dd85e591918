//! From a quotation to the terms that it names, and to an action's base verb.

use std::ops::Range;

use super::statement::{Phrase, Reference};
use super::words::Words;
use crate::lexicon::{self, list};
use crate::policy::{Condition, Fact};
use crate::syntax::tokenise;

/// A word of a term: lower case and, if it is the head, singular.
fn term_word(text: &str, is_head: bool) -> String {
    let lower = text.to_lowercase();
    let is_plural_acronym = text
        .strip_suffix('s')
        .is_some_and(|stem| stem.len() > 1 && stem.chars().all(char::is_uppercase));
    let singular = if is_plural_acronym {
        lower[..lower.len() - 1].into()
    } else {
        lexicon::singular(&lower)
    };
    // The last letter of "CMS" or "MailWorks" is no plural, but that of "SARs" and of "RECORDS" is.
    let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
    let is_word = !has_inner_capital
        || is_plural_acronym
        || singular.len() > 2 && lexicon::is_noun(singular.rsplit('-').next().unwrap_or_default());
    if is_head && is_word { singular } else { lower }
}

/// A phrase from its words alone, such as a table's cell.
pub fn from_words(text: &str) -> Phrase {
    let mut tokens: Vec<String> = Vec::new();
    let mut end = 0;
    for token in tokenise(text)
        .into_iter()
        .filter(|token| token.form.contains(char::is_alphanumeric) && !token.form.starts_with('\''))
    {
        // A dotted name or a path is one word.
        match (
            tokens.last_mut(),
            &text[end.min(token.span.start)..token.span.start],
        ) {
            (Some(last), joint @ ("." | "/")) => *last += &format!("{joint}{}", token.form),
            _ => tokens.push(token.form),
        }
        end = token.span.end;
    }
    let words: Vec<&String> = tokens
        .iter()
        .filter(|word| tokens.len() == 1 || !list("plain-determiners").has(&word.to_lowercase()))
        .collect();
    let head = words
        .iter()
        .skip(1)
        .position(|word| list("prepositions").has(&word.to_lowercase()))
        .unwrap_or(words.len().saturating_sub(1));
    let term: Vec<String> = words
        .iter()
        .enumerate()
        .map(|(at, word)| term_word(word, at == head))
        .collect();
    let noun = term.get(head).cloned().unwrap_or_default();
    let anyone = term.len() == 1 && (list("anyone").has(&noun) || noun == "all");
    Phrase {
        plural: words
            .get(head)
            .is_some_and(|word| word.to_lowercase() != noun),
        is_actor: lexicon::is_actor(noun.rsplit('-').next().unwrap_or_default()) || anyone,
        reference: if anyone {
            Reference::Any
        } else {
            Reference::Name
        },
        words: term.join(" "),
        ..Phrase::default()
    }
}

pub fn without_brackets(text: &str) -> String {
    let mut depth = 0usize;
    let is_outside = |letter: &char| {
        depth += usize::from(*letter == '(');
        let outside = depth == 0;
        depth = depth.saturating_sub(usize::from(*letter == ')'));
        outside
    };
    text.chars().filter(is_outside).collect()
}

/// The phrases in one quotation, with what its determiner says of them.
pub fn read(words: &Words, quoted: Range<usize>) -> Vec<Phrase> {
    let whole = words.forms[quoted.clone()].join(" ");
    let is_acronym = whole.len() > 1
        && !words.quote(quoted.clone()).contains(char::is_lowercase)
        && words.quote(0..words.len()).contains(char::is_lowercase)
        && whole != "you";
    let pronoun = match whole.as_str() {
        _ if is_acronym => None,
        "we" | "us" | "our" | "ourselves" => Some(("we", Reference::Author)),
        "you" | "your" | "i" | "me" => Some(("you", Reference::Reader)),
        whole if list("negative-pronouns").has(whole) => Some(("anyone", Reference::Any)),
        whole if list("pronouns").has(whole) => Some((whole, Reference::Pronoun)),
        _ => None,
    };
    if let Some((name, reference)) = pronoun {
        let plural = list("plural-words").has(name);
        return vec![Phrase {
            words: name.into(),
            plural,
            is_actor: reference != Reference::Pronoun,
            ..Phrase::of(reference)
        }];
    }
    let is_determiner = |at: &usize| {
        list("determiners").has(words.at(*at))
            || list("possessives").has(words.at(*at))
            || list("empty-modifiers").has(words.at(*at))
            || words.at(*at) == "own"
    };
    let mut start = (quoted.start..quoted.end.saturating_sub(1))
        .find(|at| !is_determiner(at))
        .unwrap_or(quoted.end.saturating_sub(1));
    let is_any_part = list("portions").has(words.at(start)) && words.before(start) == "any";
    if (list("kind-nouns").has(words.at(start)) || is_any_part)
        && words.at(start + 1) == "of"
        && start + 2 < quoted.end
    {
        start = (start + 2..quoted.end - 1)
            .find(|at| !is_determiner(at))
            .unwrap_or(quoted.end - 1);
    }
    if ["everything", "anything"].contains(&words.at(start))
        && words.at(start + 1) == "in"
        && start + 2 < quoted.end
    {
        start = (start + 2..quoted.end - 1)
            .find(|at| !is_determiner(at))
            .unwrap_or(quoted.end - 1);
    }
    // "Rights under this agreement" are rights.
    let is_harmless = |at: &usize| {
        list("prepositions").has(words.at(*at))
            && list("harmless").has(&words.forms[*at..quoted.end].join(" "))
    };
    let end = (start + 1..quoted.end)
        .find(is_harmless)
        .unwrap_or(quoted.end);
    let determiners: Vec<&str> = (0..start)
        .rev()
        .take_while(is_determiner)
        .map(|at| words.at(at))
        .collect();
    let reference = match determiners.first() {
        Some(&"the") => Reference::Definite,
        // "That" after "agrees" is a conjunction.
        Some(word)
            if list("demonstratives").has(word)
                && (*word != "that" || !list("stating-verbs").has(words.before(start - 1))) =>
        {
            Reference::Demonstrative
        }
        _ => Reference::Name,
    };
    let is_owned = determiners
        .iter()
        .any(|word| *word == "own" || list("possessives").value(word) == Some("subject"));
    let complete = |phrase: Phrase| Phrase {
        reference: if phrase.reference == Reference::Any {
            Reference::Any
        } else {
            reference
        },
        conditions: Vec::from_iter(is_owned.then(|| Condition::Fact(Fact::ownership()))),
        says_own: determiners.contains(&"own"),
        is_readers: determiners.contains(&"your"),
        ..phrase
    };
    conjuncts(&without_brackets(words.quote(start..end)))
        .into_iter()
        .map(complete)
        .collect()
}

/// "Cooks and pilots" are two, "deck and engine crew" two crews, and "trained and vetted staff" one kind of staff.
fn conjuncts(text: &str) -> Vec<Phrase> {
    let words = lexicon::words(text);
    let marked = [", and ", ", or ", " and/or ", " and ", " or ", ", "]
        .iter()
        .fold(text.to_owned(), |text, joint| text.replace(joint, "\n"));
    let parts: Vec<Phrase> = marked
        .split('\n')
        .map(from_words)
        .filter(|part| !part.words.is_empty())
        .collect();
    let is_title = text
        .split(' ')
        .all(|word| word == "and" || word.starts_with(char::is_uppercase))
        && parts
            .iter()
            .all(|part| !part.plural && !part.is_actor || Some(part) == parts.last());
    let has_tail = words
        .iter()
        .any(|word| list("prepositions").has(word) || list("relative-words").has(word));
    let has_conjunction = words.iter().any(|word| word == "and" || word == "or");
    let stacks = text.contains(" and ") && parts.first().is_some_and(is_modifier)
        || !has_conjunction
            && parts
                .first()
                .is_some_and(|first| !first.plural && lexicon::is_adjective(&first.words));
    if parts.len() < 2 || has_tail || is_title || stacks {
        return Vec::from_iter(Some(from_words(text)).filter(|whole| !whole.words.is_empty()));
    }
    share_last_noun(parts)
}

/// The parties in "deck/engine crew" or "pilots/mates", beside the whole.
pub fn slashed(text: &str) -> Vec<String> {
    let (first, noun) = text.split_once(' ').unwrap_or((text, ""));
    let parts: Vec<&str> = first.split('/').collect();
    // "CI/CD" and "s/he" are one word.
    let are_names = parts.len() > 1 && parts.iter().all(|part| part.len() > 2);
    let party = |part: &&str| from_words(&format!("{part} {noun}"));
    let parties = parts.iter().filter(|_| are_names).map(party);
    parties
        .filter(|party| party.is_actor)
        .map(|party| party.words)
        .collect()
}

/// Whether a phrase is an adjective or a participle with no noun.
pub fn is_modifier(phrase: &Phrase) -> bool {
    let word = phrase.words.as_str();
    !word.contains(' ')
        && !phrase.plural
        && (!lexicon::is_noun(word) && (lexicon::is_adjective(word) || word.ends_with("ed"))
            || lexicon::is_participle(word))
}

pub fn share_last_noun(mut parts: Vec<Phrase>) -> Vec<Phrase> {
    let Some((last, others)) = parts.split_last_mut() else {
        return parts;
    };
    let Some((_, noun)) = last
        .words
        .rsplit_once(' ')
        .filter(|(_, noun)| *noun == last.head())
    else {
        return parts;
    };
    let is_many = last.plural || list("collective-nouns").has(noun);
    let is_bare = |part: &&mut Phrase| {
        is_modifier(part)
            || is_many
                && !part.plural
                && !part.is_actor
                && !part.words.contains(' ')
                && !list("collective-nouns").has(&part.words)
    };
    for part in others.iter_mut().filter(is_bare) {
        part.words = format!("{} {noun}", part.words);
        (part.plural, part.is_actor) = (last.plural, last.is_actor);
    }
    parts
}

/// What an action's quotation names.
#[derive(Debug, PartialEq)]
pub enum Act {
    /// A base verb, with its particle.
    Verb(String),
    /// "Do so"
    Repeated,
    /// "Prohibited", "allowed": whatever can be done with the resource.
    Any,
}

pub fn act(words: &[String]) -> Act {
    let start = words
        .iter()
        .position(|word| {
            !word.ends_with("ly") && word != "to" || lexicon::is_verb(word) || word.contains('-')
        })
        .unwrap_or(0);
    let Some((first, rest)) = words[start..].split_first() else {
        return Act::Any;
    };
    let verb_of =
        |word: &str| lexicon::base_verb(word).or_else(|| lexicon::act_of(&lexicon::singular(word)));
    if list("words-of-force").has(first) {
        return Act::Any;
    } else if let Some(verb) = list("access-kinds").value(first) {
        return Act::Verb(verb.into());
    } else if let Some(verb) = rest
        .first()
        .map(|second| format!("{first}-{second}"))
        .filter(|verb| list("verbs").has(verb))
    {
        return Act::Verb(verb);
    } else if verb_of(first).as_deref() == Some("do")
        && rest.iter().all(|word| {
            list("pronouns").has(word) || ["so", "the", "likewise"].contains(&word.as_str())
        })
    {
        return Act::Repeated;
    }
    let compound = || {
        first
            .rsplit_once('-')
            .and_then(|(prefix, last)| Some(format!("{prefix}-{}", lexicon::base_verb(last)?)))
    };
    // In "commercial use", the last word names the act.
    if let Some(last) = rest.last().filter(|last| {
        verb_of(first).is_none()
            && compound().is_none()
            && !list("function-words").has(first)
            && !list("function-words").has(last)
            && verb_of(last).is_some()
    }) {
        return act(std::slice::from_ref(last));
    }
    let listed = list("acts")
        .value(&lexicon::singular(first))
        .map(str::to_owned);
    match listed.or_else(|| verb_of(first)).or_else(compound) {
        Some(verb) if rest == ["at"] && list("same-actions").has(&format!("{verb} at")) => {
            Act::Verb(format!("{verb} at"))
        }
        Some(verb) => Act::Verb(
            [verb]
                .into_iter()
                .chain(
                    rest.iter()
                        .map(|word| if word == "into" { "in" } else { word })
                        .filter(|word| list("verb-particles").has(word))
                        .map(str::to_owned),
                )
                .collect::<Vec<_>>()
                .join(" "),
        ),
        // "…, and never on deck" repeats the verb before it.
        None if list("function-words").has(first) => Act::Repeated,
        None => Act::Verb(first.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_gives_its_terms() {
        for (text, expected) in [
            ("all cooks and pilots", &["cook", "pilot"][..]),
            ("deck and engine crew", &["deck crew", "engine crew"]),
            ("trained and vetted divers", &["trained and vetted diver"]),
            ("Health and Safety Officer", &["health and safety officer"]),
            (
                "any kind of Vue.js plug-ins (however small)",
                &["vue.js plug-in"],
            ),
            ("names of pilots and cooks", &["name of pilots and cooks"]),
        ] {
            let words = Words::of(text);
            let terms: Vec<String> = read(&words, 0..words.len())
                .into_iter()
                .map(|phrase| phrase.words)
                .collect();
            assert_eq!(terms, expected);
        }
    }

    #[test]
    fn an_action_is_its_base_verb() {
        let of = |text: &str| act(&Words::of(text).forms);
        for (text, verb) in [
            ("Deletion", "delete"),
            ("signed off", "sign off"),
            ("knowingly sharing", "share"),
            ("connect to", "connect"),
        ] {
            assert_eq!(of(text), Act::Verb(verb.into()));
        }
        assert_eq!([of("doing so"), of("banned")], [Act::Repeated, Act::Any]);
    }
}
