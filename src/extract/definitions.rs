//! Definitions, acronyms and statements that one term is, or is not, a kind of another.

use std::sync::LazyLock;

use regex::Regex;

use super::phrase::from_words;
use super::statement::Definition;
use crate::document::Document;
use crate::lexicon::{self, list};

/// A counted repetition of `\w` takes tens of milliseconds to compile, so those name the Latin letters instead.
fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn term(text: &str) -> String {
    from_words(&without_brackets(text)).words
}

fn without_brackets(text: &str) -> String {
    static BRACKETS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r" ?\([^()]*(\([^()]*\)[^()]*)*\)"));
    BRACKETS.replace_all(text, "").into()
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
            if ["together", "collectively"]
                .iter()
                .any(|word| named[0].contains(word))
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
                continue;
            }
            // ("you" or "Customer") gives one party two names.
            let others = named[0]
                .split('"')
                .skip(3)
                .step_by(2)
                .map(|other| term(other.trim_end_matches(['.', ','])));
            let are_names = !lexicon::words(&named[0])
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
                (long.contains(' ') && !list("prepositions").has(&long)).then(|| {
                    Definition::Alias {
                        short: long,
                        long: name.clone(),
                    }
                }),
            );
            found.push(Definition::Term(name));
        }
    }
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
    found.extend(stated_alias(text));
    found.retain(|definition| {
        let Definition::Alias { short, long } = definition else {
            return true;
        };
        short != long && !short.is_empty() && !long.is_empty()
    });
    found
}

/// "X is short for Y", and "Y is called X".
fn stated_alias(text: &str) -> Option<Definition> {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        let short_first = r#""?(?<short>[[:word:]À-ɏ &-]{2,30}?)"? (?:is short for|stands for|abbreviates|is an abbreviation (?:of|for)|is another (?:name|word|term) for) (?<long>[[:word:]À-ɏ -]{3,60})\b"#;
        let long_first = r#"(?<name>[[:word:]À-ɏ -]{3,60}?) (?:is|are) (?:\w+ )?(?:called|known as|referred to as|abbreviated(?: to| as)?) (?:the |an? )?(?:"(?<quoted>[[:word:]À-ɏ &-]{2,30}?)[.,]?"|(?<acronym>\p{Lu}{2,}s?)\b)"#;
        pattern(&format!("^(?:{short_first}(?:[.,;]|$)|{long_first})"))
    });
    let found = STATED.captures(text).filter(|found| {
        !lexicon::words(&found[0]).iter().any(|word| {
            list("limiting-words").has(word)
                || list("relative-words").has(word)
                || ["and", "or"].contains(&word.as_str())
        })
    })?;
    let short = found
        .name("short")
        .or(found.name("quoted"))
        .or(found.name("acronym"))?;
    Some(Definition::Alias {
        short: term(short.as_str()),
        long: term(found.name("long").or(found.name("name"))?.as_str()),
    })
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

/// What a sentence, with its lead-ins, says that terms mean.
pub fn read(document: &Document, index: usize, text: &str) -> Vec<Definition> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^(for (the )?avoidance of doubt|for clarity|to be clear), |^(in|for( the)? purposes? of|as used in|throughout|within|under) (this|these) [[:word:]À-ɏ ]{3,30}?(, |(?<term> [\x22]))|,? (for( the)? purposes? of|within the meaning of|in|under) (this|these|policy) [[:word:]À-ɏ -]{3,30}\.?$",
        )
    });
    static NEXT_TERM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?:[;,]? and|[;,]) (?<next>"[^"]+" (means|are|is|denotes|covers|refers|includes|comprises|consists|(?:shall|will) (?:mean|include|refer|cover|comprise|denote))\b)|(?:;|, and) (?:and )?(?<other>[^;,]{3,40} (means|are|denotes|(?:shall|will) mean)\b)"#,
        )
    });
    let (unit, in_glossary) = (
        &document.units[index],
        document.is_under(index, list("glossary-headings")),
    );
    let text = OPENING.replace_all(
        text.strip_prefix('(')
            .and_then(|inner| inner.strip_suffix(')'))
            .unwrap_or(text),
        "$term",
    );
    // In a glossary, "cleared personnel. Engineers and managers." has no verb.
    let label = unit
        .parent
        .map(|parent| &document.units[parent])
        .filter(|parent| {
            parent.is_heading()
                && parent.paragraph + 1 >= unit.paragraph
                && unit.parent == index.checked_sub(1)
        });
    let is_clause = lexicon::words(&text)
        .iter()
        .take_while(|word| !list("relative-words").has(word))
        .any(|word| {
            list("finite-verbs").has(word)
                || list("modals").has(word)
                || list("defining-verbs").has(word)
        });
    if let Some(label) = label.filter(|label| {
        (in_glossary || label.marked_term.is_some())
            && !is_clause
            && !list("glossary-headings").occurs_in(&lexicon::words(&label.text))
    }) {
        return meaning(&label.text, &text);
    }
    let text = with_term_named(document, index, &text);
    let clauses = NEXT_TERM.replace_all(&text, "\n$next$other");
    clauses
        .lines()
        .flat_map(|clause| read_clause(clause.trim(), in_glossary || unit.marked_term.is_some()))
        .collect()
}

/// After a sentence that opens with a quoted term, "It does not include…" is about that term.
fn with_term_named(document: &Document, index: usize, text: &str) -> String {
    static GOES_ON: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:It|This|That|The term|This term) (?<rest>(?:does not|shall not|also) (?:includes?|covers?) .*|excludes .*)",
        )
    });
    let before = index.checked_sub(1).map(|before| &document.units[before]);
    let term = before
        .filter(|before| before.paragraph == document.units[index].paragraph)
        .and_then(|before| before.text.strip_prefix('"')?.split_once('"'));
    term.zip(GOES_ON.captures(text))
        .map_or(text.into(), |((term, _), found)| {
            format!("\"{term}\" {}", &found["rest"])
        })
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

fn read_clause(text: &str, marked: bool) -> Vec<Definition> {
    static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
        let defines = r"(?:shall |will )?(?:means?|refers? to|denotes?|(?:is|are) defined as|is (?:our|the) (?:word|term|name|shorthand) for)";
        let includes = r"(?:shall |also )?(?:includes?|covers?|comprises?|consists? of|encompass(?:es)?|(?:is|are) (?:made up|composed) of)(?:,? but (?:is|are) not limited to,?|,? without limitation,?)?";
        let counts = r"(?:counts?|qualif(?:y|ies)|(?:is|are) (?:treated|regarded|classed|classified|counted)) as|(?:is|are) (?:considered|deemed)(?: to be)?|belongs? to|forms? part of|(?:together )?(?:make up|constitute)|together form|are (?:together |collectively )(?:called|known as|referred to as)";
        let omits = r"(?:does|do|shall) not (?:include|cover|count as)|excludes?";
        pattern(&format!(
            r"(?i)^(?:the (?:term|word|phrase|expression)s? |by )?(?<subject>.{{2,120}}?),? (?:(?:we )?(?<defines>{defines})|(?<includes>{includes})|(?<counts>{counts})|(?<omits>{omits})|(?<is>is|are)):? (?<rest>.+)$"
        ))
    });
    static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)(?:^|(?:,|,? and|,? but) (?:is|are) )(?:not|neither) (?:treated as |counted as |considered )?(?<terms>.+)$",
        )
    });
    let Some(found) = CLAUSE.captures(text) else {
        return Vec::new();
    };
    let (subject, rest) = (&found["subject"], &found["rest"]);
    let quoted = subject.contains('"');
    let subject_words = lexicon::words(&without_brackets(subject));
    let is_term = quoted && subject_words.len() <= 8
        || members(subject).iter().all(|(_, plain)| *plain)
            && subject_words.first().is_some_and(|first| {
                !list("pronouns").has(first) && !list("not-defined").has(first)
            });
    if !is_term || subject_words.iter().any(|word| list("modals").has(word)) {
        return Vec::new();
    }
    let subjects = || {
        if quoted {
            vec![term(subject.split('"').nth(1).unwrap_or(subject))]
        } else {
            members(subject)
                .into_iter()
                .map(|(words, _)| words)
                .collect()
        }
    };
    let pairs = |text: &str, make: fn(String, String) -> Definition| {
        let others: Vec<String> = members(text)
            .into_iter()
            .filter(|(_, plain)| *plain)
            .map(|(words, _)| words)
            .collect();
        subjects()
            .into_iter()
            .flat_map(|own| {
                others
                    .iter()
                    .map(move |other| make(own.clone(), other.clone()))
            })
            .collect::<Vec<_>>()
    };
    let beneath = |narrower, broader| Definition::Beneath {
        narrower,
        broader,
        sure: true,
    };
    let defined = subjects().into_iter().next().unwrap_or_default();
    if found.name("defines").is_some() && !rest.starts_with("that ") {
        return meaning(&defined, rest);
    } else if found.name("includes").is_some() {
        return if quoted {
            meaning(&defined, rest)
        } else {
            members_of(&defined, rest)
        };
    } else if found.name("counts").is_some() {
        return pairs(rest, beneath);
    } else if found
        .name("omits")
        .is_some_and(|verb| !verb.as_str().ends_with("count as"))
    {
        return pairs(rest, |broader, narrower| Definition::NotBeneath {
            narrower,
            broader,
        });
    }
    let denied = if found.name("omits").is_some() {
        Some((0, rest))
    } else {
        DENIAL
            .captures(rest)
            .and_then(|denial| Some((denial.get_match().start(), denial.name("terms")?.as_str())))
    };
    let mut definitions = denied
        .map(|(_, terms)| {
            pairs(terms, |narrower, broader| Definition::NotBeneath {
                narrower,
                broader,
            })
        })
        .unwrap_or_default();
    let rest = &rest[..denied.map_or(rest.len(), |(at, _)| at)];
    let listed = members(rest);
    let is_collective = |words: &str| list("collective-nouns").has(from_words(words).head());
    if found.name("is").is_none() || !listed.iter().any(|(_, plain)| *plain) {
        definitions.extend((quoted && !rest.is_empty()).then_some(Definition::Term(defined)));
    } else if listed.len() > 1
        && subjects().len() == 1
        && (quoted || marked || is_collective(&defined))
    {
        definitions.extend(meaning(&defined, rest));
    } else if listed.len() == 1
        && (marked
            || ["kind", "type", "form"].iter().any(|word| {
                rest.contains(&format!("{word} of ")) || rest.contains(&format!("{word}s of "))
            })
            || quoted
            || is_collective(&listed[0].0)
            || from_words(&defined).is_actor && from_words(&listed[0].0).is_actor)
    {
        definitions.extend(pairs(rest, beneath));
    }
    definitions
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
    // "Day and night nurses" are day nurses and night nurses.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(text: &str) -> String {
        let show = |definition: Definition| match definition {
            Definition::Term(_) => None,
            Definition::Beneath {
                narrower,
                broader,
                sure,
            } => Some(format!(
                "{narrower} {} {broader}",
                if sure { "<" } else { "<?" }
            )),
            Definition::NotBeneath { narrower, broader } => {
                Some(format!("{narrower} !< {broader}"))
            }
            Definition::Alias { short, long } => Some(format!("{short} = {long}")),
        };
        aliases(text)
            .into_iter()
            .chain(read(&Document::of("a.txt", text), 0, text))
            .filter_map(show)
            .collect::<Vec<_>>()
            .join("; ")
    }

    #[test]
    fn definitions_give_links() {
        let cases = [
            (
                "\"Crew\" means deckhands, cooks and the master.",
                "deckhand < crew; cook < crew; master < crew",
            ),
            (
                "Cargo papers include manifests and bills of lading.",
                "manifest < cargo paper; bill of lading < cargo paper",
            ),
            (
                "\"Crew\" means day and night pilots, but not trainee pilots.",
                "day pilot < crew; night pilot < crew; trainee pilot !< crew",
            ),
            (
                "\"Crew\" shall mean cooks and pilots, and \"Papers\" shall mean charts and logs.",
                "cook < crew; pilot < crew; chart < paper; log < paper",
            ),
            (
                "\"Paper\" means a pleading, a writ or a deed.",
                "pleading < paper; writ < paper; deed < paper",
            ),
            (
                "Divers are contractors and are not employees.",
                "diver !< employee; diver < contractor",
            ),
            (
                "The Port Security Officer (PSO) is on call.",
                "pso = port security officer",
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(read_all(text), expected);
        }
    }

    #[test]
    fn a_qualified_member_inherits_no_permit() {
        assert_eq!(
            read_all("\"Operators\" means drivers and loaders who hold a licence."),
            "driver <? operator; loader <? operator"
        );
        assert_eq!(
            read_all("\"Operator\" means any person approved by the port."),
            ""
        );
        assert_eq!(
            read_all("\"Bonded cargo\" means cargo that is under seal."),
            ""
        );
        assert_eq!(read_all("Queues are longest in summer."), "");
    }
}
