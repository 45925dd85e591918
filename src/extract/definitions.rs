//! Definitions that punctuation or layout marks: acronyms, names in brackets, and the rows of a glossary.

use std::sync::LazyLock;

use regex::Regex;

use super::phrase::{from_words, without_brackets};
use super::statement::Definition;

use crate::lexicon::{self, list};

/// A counted repetition of `\w` takes tens of milliseconds to compile, so those name the Latin letters instead.
fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn term(text: &str) -> String {
    from_words(&without_brackets(text)).words
}

/// Acronyms, and names given in brackets, wherever they stand.
pub fn aliases(text: &str) -> Vec<Definition> {
    static IN_BRACKETS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"\((?:"?(?<short>\p{Lu}[\p{L}&]*\p{Lu}s?)"?\)|(?:[a-z ,]{0,45})"(?<name>[^"]{2,40}?)[.,]?"[^()]{0,40}\))"#,
        )
    });
    static SPELLED_OUT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"^"?(?<first>\p{Lu}[\p{L}&]*\p{Lu})"?(?: [|=–—-]|:| means| stands for)? (?<rest>[^.;]{5,80})\.?$|\b(?<short>\p{Lu}{2,})s? \((?<long>[A-Za-zÀ-ɏ -]{5,80})\)"#,
        )
    });
    let mut found = Vec::new();
    for named in IN_BRACKETS.captures_iter(text) {
        let before = text[..named.get_match().start()]
            .trim_end()
            .trim_end_matches('"');
        let words: Vec<&str> = before.rsplit([' ', '"']).take(12).collect();
        let last = |count: usize| {
            words[..count]
                .iter()
                .rev()
                .copied()
                .collect::<Vec<_>>()
                .join(" ")
        };
        if let Some(short) = named.name("short") {
            // One word for each capital is the likeliest reading.
            let capitals = short
                .as_str()
                .matches(char::is_uppercase)
                .count()
                .min(words.len());
            let long = [capitals]
                .into_iter()
                .chain(1..=words.len())
                .map(last)
                .find(|long| abbreviates(short.as_str(), long));
            found.extend(long.map(|long| Definition::Alias {
                short: term(short.as_str()),
                long: term(&long),
            }));
        } else if let Some(name) = named.name("name").map(|name| term(name.as_str())) {
            let is_name = |word: &&&str| {
                word.starts_with(char::is_uppercase) && !word.ends_with([',', ')'])
                    || ["of", "for"].contains(word)
            };
            let long = last(words.iter().take_while(is_name).count());
            let long = term(long.trim_start_matches("of ").trim_start_matches("for "));
            found.extend(quoted_name(name, long, &named[0], before));
        }
    }
    found.extend(names_of_parties(text));
    for spelled in SPELLED_OUT.captures_iter(text) {
        let pair = spelled
            .name("first")
            .zip(spelled.name("rest"))
            .or(spelled.name("short").zip(spelled.name("long")));
        let pair = pair
            .map(|(short, long)| {
                (
                    short.as_str(),
                    long.as_str()
                        .trim_start_matches("the ")
                        .trim_start_matches("a "),
                )
            })
            .filter(|(short, long)| abbreviates(short, long));
        found.extend(pair.map(|(short, long)| Definition::Alias {
            short: term(short),
            long: term(long),
        }));
    }

    found.retain(|definition| {
        let Definition::Alias { short, long } = definition else {
            return true;
        };
        short != long && !short.is_empty() && !long.is_empty()
    });
    found
}

/// What an aside that quotes a name defines. `long` is the capitalised name that ends the text before it.
fn quoted_name(name: String, long: String, aside: &str, before: &str) -> Vec<Definition> {
    let mut found = Vec::new();
    if ["together", "collectively"]
        .iter()
        .any(|word| aside.contains(word))
    {
        let listed = members(before)
            .into_iter()
            .filter(|_| members(before).iter().all(|(_, plain)| *plain));
        found.extend(
            listed
                .map(|(narrower, sure)| Definition::Beneath {
                    narrower,
                    broader: name.clone(),
                    sure,
                })
                .chain([Definition::Term(name.clone())]),
        );
        return found;
    }
    // ("you" or "Customer") gives one party two names.
    let others = aside
        .split('"')
        .skip(3)
        .step_by(2)
        .map(|other| term(other.trim_end_matches(['.', ','])));
    let are_names = !lexicon::words(aside)
        .iter()
        .any(|word| ["each", "and", "respectively"].contains(&word.as_str()));
    found.extend(
        others
            .filter(|_| are_names)
            .map(|other| match name.as_str() {
                "you" | "we" => Definition::Alias {
                    short: name.clone(),
                    long: other,
                },
                _ => Definition::Alias {
                    short: other,
                    long: name.clone(),
                },
            }),
    );
    found.extend(
        (long.contains(' ') && !list("prepositions").has(&long)).then(|| Definition::Alias {
            short: long,
            long: name.clone(),
        }),
    );
    found.push(Definition::Term(name));
    found
}

/// In a row of quoted names, `"the Club", "we" or "us"`, the pronoun stands for the name.
fn names_of_parties(text: &str) -> Vec<Definition> {
    static ROW: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""[^"]{1,30}"(?:,? (?:or |and )?(?:the )?"[^"]{1,30}")+"#));
    let party = |row: regex::Match| {
        let names: Vec<String> = row
            .as_str()
            .split('"')
            .skip(1)
            .step_by(2)
            .map(term)
            .collect();
        let pronouns: Vec<&String> = names
            .iter()
            .filter(|name| ["we", "you"].contains(&name.as_str()))
            .collect();
        let others: Vec<&String> = names
            .iter()
            .filter(|name| !["we", "us", "our", "you", "your"].contains(&name.as_str()))
            .collect();
        let ([pronoun], [name]) = (&pronouns[..], &others[..]) else {
            return None;
        };
        Some(Definition::Alias {
            short: (*pronoun).clone(),
            long: (*name).clone(),
        })
    };
    ROW.find_iter(text).filter_map(party).collect()
}

/// Whether the letters of `short` open the words of `long` in order. Small words may give a letter or not.
fn abbreviates(short: &str, long: &str) -> bool {
    fn fits(letters: &[char], words: &[String]) -> bool {
        let Some((word, rest)) = words.split_first() else {
            return letters.is_empty();
        };
        let gives = |count: usize| {
            letters.len() >= count
                && word.starts_with(letters[0])
                && letters[1..count]
                    .iter()
                    .all(|letter| word.chars().skip(1).any(|own| own == *letter))
        };
        (1..=2).any(|count| gives(count) && fits(&letters[count..], rest))
            || list("function-words").has(word) && !rest.is_empty() && fits(letters, rest)
    }
    let letters: Vec<char> = short
        .trim_end_matches('s')
        .to_lowercase()
        .chars()
        .filter(|letter| letter.is_alphabetic())
        .collect();
    let words: Vec<String> = lexicon::words(&long.replace('-', " "));
    letters.len() <= 10
        && words.len() > 1
        && words.len() * 2 > letters.len()
        && !list("function-words").has(&words[0])
        && !long.contains(['(', ')', '.'])
        && fits(&letters, &words)
}

/// The definitions in a term and the words that explain it.
pub fn meaning(defined: &str, explanation: &str) -> Vec<Definition> {
    let spelled_out = explanation.trim_end_matches('.').trim_start_matches("the ");
    if !defined.contains(char::is_lowercase) && abbreviates(defined, spelled_out) {
        return vec![Definition::Alias {
            short: term(defined),
            long: term(spelled_out),
        }];
    }
    let defined = term(defined);
    let mut found = vec![Definition::Term(defined.clone())];
    found.extend(members_of(&defined, explanation));
    found
}

fn members_of(defined: &str, explanation: &str) -> Vec<Definition> {
    static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)[,;]? \(?(?:but not|but excluding|but excludes|but does not include|and excludes|excluding|except for|except|other than|apart from|with the exception of) ",
        )
    });
    // ", none of whom is staff" tells more about the members, and narrows nothing.
    let remark = [", none of wh", ", neither of wh"]
        .iter()
        .find_map(|opening| explanation.find(opening));
    let mut parts = EXCEPTION.splitn(&explanation[..remark.unwrap_or(explanation.len())], 2);
    let (included, excluded) = (
        members(parts.next().unwrap_or_default()),
        members(parts.next().unwrap_or_default()),
    );
    // With an exception that is no plain term, nobody can tell who is left.
    let exceptions_are_plain = excluded.iter().all(|(_, plain)| *plain);
    // In "bonded cargo means cargo that is sealed", cargo is the wider term and no member.
    let is_member = |(words, plain): &(String, bool)| {
        let is_genus = defined.ends_with(&format!(" {words}")) && !plain;
        words != defined && !is_genus && (*plain || !list("generic-nouns").has(words))
    };
    let included = included.into_iter().filter(is_member);

    let beneath = included.map(|(narrower, plain)| Definition::Beneath {
        narrower,
        broader: defined.into(),
        sure: plain && exceptions_are_plain,
    });
    beneath
        .chain(
            excluded
                .into_iter()
                .filter(|(_, plain)| *plain)
                .map(|(narrower, _)| Definition::NotBeneath {
                    narrower,
                    broader: defined.into(),
                }),
        )
        .collect()
}

/// The terms in a list, each with whether it is plain. "Nurses who hold a licence" gives "nurse", which is not.
fn members(text: &str) -> Vec<(String, bool)> {
    static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)[,;]? (?:and/or|and|or|nor|as well as|together with|plus) |[,;] ")
    });
    static PADDING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^(?:(?:both|either|also|all|namely|collectively|any of|each of|all of|our|an? (?:kind|type|form|member) of|(?:kinds|types|forms|members|part) of|the following:?) )+|[.:;,]+$",
        )
    });
    let has_condition = text.split('(').skip(1).any(|aside| {
        !super::qualifiers::is_harmless_aside(aside.split(')').next().unwrap_or_default())
    });
    let text = without_brackets(text).replace('"', "");
    let mut found: Vec<(String, bool)> = Vec::new();
    let mut plurals = Vec::new();
    for part in SEPARATOR
        .split(text.trim())
        .map(|part| PADDING.replace_all(part.trim(), "").into_owned())
        .filter(|part| !part.is_empty())
    {
        let written: Vec<&str> = part.split(' ').collect();
        let words: Vec<String> = written.iter().map(|word| word.to_lowercase()).collect();
        let is_participle = |word: &str| {
            !lexicon::is_noun(word)
                && !lexicon::is_noun(&lexicon::singular(word))
                && lexicon::base_verb(word).is_some()
                || word.ends_with("ing")
                    && lexicon::base_verb(word).is_some_and(|verb| verb != word)
        };
        let stops = |at: &usize| {
            let after_noun = *at > 0
                && !list("determiners").has(&words[at - 1])
                && (lexicon::singular(&words[at - 1]) != words[at - 1]
                    || words
                        .get(at + 1)
                        .is_none_or(|next| list("function-words").has(next)));
            let word = words[*at].as_str();
            list("relative-words").has(word)
                || list("prepositions").has(word) && word != "of"
                || list("limiting-words").has(word)
                || list("finite-verbs").has(word)
                || list("modals").has(word)
                || list("vague-modifiers").has(word)
                || word == "as"
                || is_participle(word)
                    && after_noun
                    && !(word.ends_with("ing") && at + 1 == words.len() && lexicon::is_noun(word))
        };
        let stop = (0..words.len()).find(stops);
        let phrase = from_words(&written[..stop.unwrap_or(words.len())].join(" "));
        let is_noun = lexicon::is_noun(phrase.head())
            && !(phrase.head().ends_with("ed") && lexicon::is_adjective(phrase.head()))
            || !lexicon::is_word(phrase.head())
            || !phrase.words.contains(' ')
                && lexicon::is_adjective(&phrase.words)
                && found.is_empty();
        if !phrase.words.is_empty() && is_noun && phrase.words.split(' ').count() <= 6 {
            plurals.push(phrase.plural || list("plain-determiners").has(&words[0]));
            found.push((phrase.words, stop.is_none() && !has_condition));
        }
        if stop.is_some() || !is_noun {
            // What qualifies the last member may qualify them all, and the commas after it are its own.
            let spreads =
                stop.is_some_and(|at| at == 0 || !list("prepositions").has(&words[at])) || !is_noun;
            found
                .iter_mut()
                .filter(|_| spreads)
                .for_each(|(_, plain)| *plain = false);
            break;
        }
    }
    share_head(&mut found, plurals);
    found.retain(|(words, _)| {
        words.contains(' ')
            || lexicon::is_noun(words)
                && !(lexicon::is_adjective(words)
                    && !lexicon::is_actor(words)
                    && !list("collective-nouns").has(words))
            || !lexicon::is_word(words)
            || [
                format!("{words}s"),
                format!("a {words},"),
                format!("a {words} or "),
            ]
            .iter()
            .any(|form| text.to_lowercase().contains(form))
    });
    found
}

/// "Day and night nurses" are day nurses and night nurses.
fn share_head(found: &mut [(String, bool)], plurals: Vec<bool>) {
    if let (Some((last, _)), Some(true)) = (found.last().cloned(), plurals.last())
        && let Some((_, head)) = last.rsplit_once(' ').filter(|_| !last.contains(" of "))
    {
        let is_modifier = |words: &str| {
            !words.contains(' ')
                && !list("unchanging-nouns").has(words)
                && lexicon::is_word(words)
                && (lexicon::is_actor(head) && !lexicon::is_actor(words)
                    || lexicon::is_adjective(words))
        };
        found
            .iter_mut()
            .zip(plurals)
            .filter(|((words, _), whole)| !whole && is_modifier(words))
            .for_each(|((words, _), _)| *words = format!("{words} {head}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(definitions: Vec<Definition>) -> Vec<String> {
        definitions.iter().map(Definition::to_string).collect()
    }

    #[test]
    fn an_acronym_must_fit_its_words() {
        assert_eq!(
            told(aliases("Ask the Harbour Safety Officer (HSO).")),
            ["hso is another name for harbour safety officer"]
        );
        assert!(aliases("Ask the harbour office (PDF).").is_empty());
    }

    #[test]
    fn a_qualified_member_of_a_glossary_term_gets_no_permits() {
        assert_eq!(
            told(meaning("Crew", "Cooks and pilots")),
            [
                "it defines crew",
                "cook is a kind of crew",
                "pilot is a kind of crew"
            ]
        );
        assert_eq!(
            told(meaning("Crew", "Pilots who hold a licence"))[1],
            "pilot may be a kind of crew, so only prohibitions pass"
        );
    }
}
