//! Noun phrases: the term that each names, and the words around it that still have to be accounted for.

use super::statement::{Phrase, Reference};
use crate::lexicon::{self, list};
use crate::policy::{Condition, Fact, Span};
use crate::syntax::{Graph, Tag, UNSTATED_SUBJECT, tokenise};

/// More alternatives than this in one noun phrase are cut, and the statement is marked.
pub const MOST_PHRASES: usize = 60;

/// The phrases under one argument of a verb.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub phrases: Vec<Phrase>,
    /// Subtrees that limit the phrases, each with the first and last phrase that it surely limits.
    pub leftovers: Vec<(usize, std::ops::Range<usize>)>,
    pub negated: bool,
    pub only: bool,
    /// "one person", "the same person": the subject of a separation of duty.
    pub single_person: bool,
}

/// A word of a term: lower case and, if it is the head, singular.
pub fn term_word(text: &str, is_head: bool) -> String {
    let (text, lower) = (
        text.split('(').next().unwrap_or(text),
        text.split('(').next().unwrap_or(text).to_lowercase(),
    );
    let (before, last) = lower
        .rsplit_once(' ')
        .map_or(("", lower.as_str()), |(before, last)| {
            (&lower[..=before.len()], last)
        });
    let is_plural_acronym = text
        .strip_suffix('s')
        .is_some_and(|stem| stem.len() > 1 && stem.chars().all(char::is_uppercase));
    let singular = if is_plural_acronym {
        last[..last.len() - 1].into()
    } else {
        lexicon::singular(last)
    };
    // The last letter of "CMS" is no plural, but that of "SARs" and of "RECORDS" is.
    let is_word =
        text.contains(char::is_lowercase) || singular.len() > 2 && lexicon::is_noun(&singular);
    if is_head && is_word {
        format!("{before}{singular}")
    } else {
        lower
    }
}

/// A phrase from words that were never parsed, such as a table's cell.
pub fn from_words(text: &str) -> Phrase {
    let tokens: Vec<String> = tokenise(text)
        .into_iter()
        .map(|token| token.form)
        .filter(|form| form.contains(char::is_alphanumeric) && !form.starts_with('\''))
        .collect();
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

/// Reads the phrase at `head` and those conjoined to it.
pub fn read(graph: &Graph, head: usize) -> Argument {
    let mut argument = Argument::default();
    let heads: Vec<usize> = nominal_conjuncts(graph, head);
    let mut starts = Vec::new();
    for &head in &heads {
        starts.push(argument.phrases.len());
        Reader {
            graph,
            argument: &mut argument,
            last: heads[heads.len() - 1],
        }
        .conjunct(head);
    }
    argument.phrases.truncate(MOST_PHRASES + 1);
    let count = argument.phrases.len();
    argument
        .leftovers
        .iter_mut()
        .for_each(|(_, limited)| limited.end = limited.end.min(count));
    // In "payroll and finance staff" the last phrase's noun is everyone's.
    if let [first @ .., last] = &mut argument.phrases[..]
        && last.words.contains(' ')
        && last.head() == last.words.rsplit(' ').next().unwrap_or_default()
    {
        let bare = |phrase: &&mut Phrase| {
            !phrase.plural
                && phrase.reference == Reference::Name
                && !phrase.words.contains(' ')
                && (last.is_actor && !phrase.is_actor && !is_acronym(graph, phrase)
                    || !lexicon::is_noun(&phrase.words) && lexicon::is_adjective(&phrase.words))
        };
        for phrase in first.iter_mut().filter(bare) {
            (phrase.words, phrase.is_actor) =
                (format!("{} {}", phrase.words, last.head()), last.is_actor);
        }
    }
    // "Their own notes and letters" are all their own.
    let mut shared = argument
        .phrases
        .first()
        .map(|first| first.conditions.clone())
        .unwrap_or_default();
    // "Public reports and letters" may be public letters too.
    let selective = graph
        .children_by(head, "amod")
        .find(|&word| list("selective-modifiers").has(&graph[word].form));
    shared.extend(
        selective
            .filter(|_| {
                heads[1..]
                    .iter()
                    .all(|&other| graph.dependent(other, &["amod", "compound"]).is_none())
            })
            .map(|word| Condition::named(&format!("“{}” is true of it too", graph[word].form))),
    );
    for (&head, &start) in heads.iter().zip(&starts).skip(1) {
        if let Some(phrase) = argument
            .phrases
            .get_mut(start)
            .filter(|_| graph.dependent(head, &["det", "nmod:poss"]).is_none())
        {
            phrase.conditions.extend(shared.iter().cloned());
        }
    }
    argument
}

fn is_acronym(graph: &Graph, phrase: &Phrase) -> bool {
    (0..graph.len()).any(|word| {
        Some(graph[word].span) == phrase.span
            && !lexicon::is_word(&phrase.words)
            && phrase.words.len() > 2
    })
}

fn is_nominal(graph: &Graph, word: usize) -> bool {
    let opens_proviso = |inner: usize| inner < word && list("gate-words").has(&graph[inner].form);
    !graph.is_predicate(word)
        && !graph.children(word).any(opens_proviso)
        && graph.preposition(word).is_none_or(|preposition| {
            Some(preposition) == graph[word].head.and_then(|head| graph.preposition(head))
        })
}

fn nominal_conjuncts(graph: &Graph, head: usize) -> Vec<usize> {
    let joined = graph
        .children_by(head, "conj")
        .filter(|&next| is_nominal(graph, next) && !is_contrasted(graph, next));
    let mut heads: Vec<usize> = [head]
        .into_iter()
        .chain(joined.flat_map(|next| nominal_conjuncts(graph, next)))
        .collect();
    heads.sort_unstable();
    heads
}

/// "logs but not keys"
fn is_contrasted(graph: &Graph, word: usize) -> bool {
    graph
        .children(word)
        .any(|child| child < word && ["not", "never", "but"].contains(&graph[child].form.as_str()))
}

struct Reader<'a> {
    graph: &'a Graph,
    argument: &'a mut Argument,
    /// The head of the last conjunct.
    last: usize,
}

impl Reader<'_> {
    fn conjunct(&mut self, head: usize) {
        let graph = self.graph;
        let (word, first) = (&graph[head], self.argument.phrases.len());
        let partitive = graph
            .children_by(head, "nmod")
            .find(|&inner| graph.preposition(inner) == Some("of"))
            .filter(|&inner| {
                list("quantifiers").has(&word.form)
                    || ["part", "portion"].contains(&word.form.as_str())
                        && graph
                            .children(head)
                            .any(|inner| ["no", "any"].contains(&graph[inner].form.as_str()))
                    || word.lemma == "member"
                        && list("collective-roles").has(&graph[inner].lemma)
                        && graph.dependent(head, &["amod", "compound"]).is_none()
            });
        // "Everyone on the night crew" is the night crew.
        let is_group = |inner: &usize| {
            list("anyone").has(&word.form)
                && matches!(graph.preposition(*inner), Some("on" | "in"))
                && list("collective-roles").has(&graph[*inner].lemma)
        };
        let partitive = partitive.or_else(|| graph.children_by(head, "nmod").find(is_group));
        let mut phrase = Phrase {
            span: Some(word.span),
            ..Phrase::default()
        };
        let noun = term_word(&word.text, true);
        (phrase.plural, phrase.is_actor) = (
            noun != word.text.to_lowercase() || list("plural-words").has(&word.form),
            lexicon::is_actor(noun.rsplit([' ', '-']).next().unwrap_or_default()),
        );
        self.argument.negated |= list("negative-pronouns").has(&word.form);

        // The alternatives for each position before the noun: "original or derived" has two.
        let (mut modifiers, mut complement, mut rest) =
            (Vec::<Vec<String>>::new(), partitive, Vec::new());
        let mut name = noun;
        for child in graph.children(head) {
            let (form, relation) = (graph[child].form.as_str(), graph[child].relation.as_str());
            let alone = graph.children(child).next().is_none();
            match relation {
                "cop" | "aux" | "nsubj" if graph.is_predicate(head) => {}
                "case" | "mark" | "cc" | "punct"
                    if !matches!(graph[child].tag, Tag::Noun | Tag::Adjective)
                        && (graph[child].tag != Tag::Verb || !word.relation.contains("subj"))
                        && (relation != "case" || child < head || form.starts_with('\'')) =>
                {
                    self.argument.negated |= ["neither", "nor"].contains(&form);
                    self.argument.only |= graph
                        .subtree(child)
                        .iter()
                        .any(|&inner| list("only-words").has(&graph[inner].form));
                }
                "conj" if is_nominal(graph, child) && !is_contrasted(graph, child) => {}
                _ if Some(child) == partitive => {}
                _ if alone && list("only-words").has(form) && (child < head || form == "alone") => {
                    self.argument.only = true
                }
                "det" | "cc:preconj" | "nummod" | "amod" | "advmod"
                    if child < head && list("determiners").has(form) =>
                {
                    self.determiner(child, &mut phrase)
                }
                _ if form == "one" && child < head => self.determiner(child, &mut phrase),
                "nmod:poss" if graph[child].tag == Tag::Pronoun => {
                    phrase.conditions.extend(
                        (!["our", "my"].contains(&form))
                            .then(|| Condition::Fact(Fact::ownership())),
                    );
                }
                "amod" if form == "own" => {
                    phrase.conditions.push(Condition::Fact(Fact::ownership()))
                }
                "compound" | "amod" | "nmod:poss" | "nummod" | "nmod"
                    if child < head
                        && !(relation == "nummod" && graph.children(child).count() > 0)
                        && graph.preposition(child).is_none() =>
                {
                    modifiers.push(self.modifier(child, &mut phrase));
                    phrase.span = phrase.span.map(|span| {
                        Span::new(
                            span.start.min(graph[graph.subtree(child)[0]].span.start),
                            span.end,
                        )
                    });
                }
                "flat" | "nummod" | "compound" | "goeswith"
                    if alone
                        && child
                            == head + name.split(' ').count() - word.text.split(' ').count()
                                + 1 =>
                {
                    name = format!(
                        "{} {}",
                        if name.contains(' ') {
                            name
                        } else {
                            word.text.to_lowercase()
                        },
                        term_word(&graph[child].text, true)
                    );
                    phrase.is_actor |= lexicon::is_actor(&term_word(&graph[child].text, true));
                    phrase.span = phrase
                        .span
                        .map(|span| Span::new(span.start, graph[child].span.end));
                }
                "nmod"
                    if complement.is_none()
                        && graph.subtree(child)[0] == head + 1
                        && is_plain_complement(graph, child) =>
                {
                    complement = Some(child)
                }
                _ => rest.push(child),
            }
        }

        // The "of" that follows the last of several nouns is part of its name, even if it limits the others too.
        let shared = word
            .head
            .filter(|_| word.relation == "conj" && head == self.last && complement.is_none())
            .and_then(|first| {
                graph.children_by(first, "nmod").find(|&inner| {
                    graph.subtree(inner)[0] == head + 1 && is_plain_complement(graph, inner)
                })
            });
        self.argument
            .leftovers
            .iter_mut()
            .filter(|(inner, _)| Some(*inner) == shared)
            .for_each(|(_, limited)| limited.end = first);
        complement = complement.or(shared);
        modifiers.retain(|choices| choices.iter().any(|choice| !choice.is_empty()));
        let bare = modifiers.is_empty() && complement.is_none();
        phrase.reference = match word.form.as_str() {
            _ if word.text == UNSTATED_SUBJECT => Reference::Unstated,
            "one" if bare && self.argument.negated => Reference::Any,
            "you" | "yourself" => Reference::Reader,
            form if bare
                && (list("anyone").has(&name)
                    || list("anyone").has(form)
                    || list("negative-pronouns").has(form))
                && phrase.reference != Reference::Demonstrative =>
            {
                Reference::Any
            }
            // "IT" and "HIM" are acronyms.
            _ if word.text.len() > 1
                && word.text.chars().all(char::is_uppercase)
                && (0..graph.len()).any(|other| graph[other].text.contains(char::is_lowercase)) =>
            {
                phrase.reference
            }
            form if bare && list("pronouns").has(form) => Reference::Pronoun,
            _ => phrase.reference,
        };
        let words_with = |prefixes: Vec<String>, choices: &Vec<String>| {
            prefixes
                .iter()
                .flat_map(|prefix| {
                    choices
                        .iter()
                        .map(move |choice| format!("{prefix}{choice} "))
                })
                .take(MOST_PHRASES + 1)
                .collect()
        };
        let names: Vec<String> = modifiers
            .iter()
            .fold(vec![String::new()], words_with)
            .into_iter()
            .map(|prefix| format!("{prefix}{}", if name == "us" { "we" } else { &name }))
            .collect();
        match complement.map(|inner| read(graph, inner)) {
            Some(inner) => self.complement(&names, &phrase, inner, partitive.is_some()),
            None => self
                .argument
                .phrases
                .extend(names.into_iter().map(|words| Phrase {
                    words: words.trim().into(),
                    ..phrase.clone()
                })),
        }
        let own = first..self.argument.phrases.len();
        // What follows the last of several phrases may limit them all.
        let limited = |child: usize| {
            if child > self.last {
                if head == self.last {
                    own.clone()
                } else {
                    0..usize::MAX
                }
            } else {
                own.clone()
            }
        };
        let leftovers: Vec<_> = rest
            .into_iter()
            .map(|child| (child, limited(child)))
            .collect();
        self.argument.leftovers.extend(leftovers);
    }

    fn determiner(&mut self, word: usize, phrase: &mut Phrase) {
        let graph = self.graph;
        for form in graph.forms(&graph.subtree(word)) {
            match form {
                "no" | "neither" => self.argument.negated = true,
                "one" | "single" | "same" => self.argument.single_person = true,
                "the" if phrase.reference == Reference::Name => {
                    phrase.reference = Reference::Definite
                }
                _ if list("demonstratives").has(form) => {
                    phrase.reference = Reference::Demonstrative
                }
                _ if list("vague-modifiers").has(form) => phrase.conditions.push(Condition::named(
                    &graph.quote(&[word, graph[word].head.unwrap_or(word)]),
                )),
                _ if list("only-words").has(form) => self.argument.only = true,
                _ => {}
            }
        }
    }

    /// The wordings of a word before the noun, with its own modifiers and conjuncts.
    fn modifier(&mut self, word: usize, phrase: &mut Phrase) -> Vec<String> {
        let graph = self.graph;
        let alternatives = graph.conjuncts(word);
        let others: Vec<Vec<usize>> = alternatives
            .iter()
            .map(|&each| graph.subtree(each))
            .collect();
        let mut wordings = Vec::new();
        for (position, &each) in alternatives.iter().enumerate() {
            let mut words = Vec::new();
            for inner in others[position].iter().copied().filter(|inner| {
                !others[position + 1..]
                    .iter()
                    .any(|other| other.contains(inner))
            }) {
                let (form, relation) = (graph[inner].form.as_str(), graph[inner].relation.as_str());
                if list("determiners").has(form) && inner != each {
                    self.determiner(inner, phrase);
                } else if form == "own"
                    || relation == "nmod:poss" && graph[inner].tag == Tag::Pronoun
                {
                    phrase.conditions.push(Condition::Fact(Fact::ownership()));
                } else if !["punct", "cc"].contains(&relation)
                    && !form.starts_with('\'')
                    && graph[inner].text != UNSTATED_SUBJECT
                {
                    words.push(term_word(
                        &graph[inner].text,
                        inner == each && graph[word].relation == "nmod:poss",
                    ));
                }
            }
            wordings.push(words.join(" "));
        }
        wordings
    }

    /// "Head of Security" is one term. "Any of those sites" is the sites.
    fn complement(&mut self, names: &[String], outer: &Phrase, inner: Argument, partitive: bool) {
        let first = self.argument.phrases.len();
        for (name, part) in names
            .iter()
            .flat_map(|name| inner.phrases.iter().map(move |part| (name, part)))
            .take(MOST_PHRASES + 1)
        {
            let span = outer
                .span
                .zip(part.span)
                .map(|(outer, part)| Span::new(outer.start, part.end.max(outer.end)));
            let written = (0..self.graph.len())
                .find(|&word| Some(self.graph[word].span.end) == part.span.map(|span| span.end))
                .filter(|_| part.plural && outer.is_actor);
            let tail = written.map_or(part.words.clone(), |word| {
                format!(
                    "{}{}",
                    &part.words[..part.words.rfind(' ').map_or(0, |at| at + 1)],
                    self.graph[word].form
                )
            });
            let conditions = [&outer.conditions[..], &part.conditions].concat();
            self.argument.phrases.push(if partitive {
                Phrase {
                    conditions,
                    ..part.clone()
                }
            } else {
                Phrase {
                    words: format!("{name} of {tail}").trim().into(),
                    span,
                    conditions,
                    ..outer.clone()
                }
            });
        }
        let all = first..self.argument.phrases.len();
        self.argument.leftovers.extend(
            inner
                .leftovers
                .into_iter()
                .map(|(word, _)| (word, all.clone())),
        );
        self.argument.negated |= inner.negated;
    }
}

/// "of complaints" belongs to the term; "of their own team" and "of up to $5" are conditions.
fn is_plain_complement(graph: &Graph, word: usize) -> bool {
    let is_plain = |child: usize| match graph[child].relation.as_str() {
        "nmod:poss" => graph[child].tag != Tag::Pronoun || !lexicon::is_actor(&graph[word].lemma),
        "det" | "amod" => {
            !list("demonstratives").has(&graph[child].form)
                && !list("vague-modifiers").has(&graph[child].form)
        }
        relation => relation != "nummod",
    };
    graph.preposition(word) == Some("of")
        && graph[word].tag == Tag::Noun
        && graph.children(word).all(is_plain)
}

/// A sentence's noun phrases, and how many of them, at the front, are its grammatical subject.
pub fn mentions(graph: &Graph) -> (Vec<Phrase>, usize) {
    let root = graph.root();
    let subject = graph
        .dependent(root, &["nsubj", "nsubj:pass"])
        .or((graph[root].tag == Tag::Noun).then_some(root));
    let is_citation = |phrase: &Phrase| {
        let first = phrase.words.split(' ').next().unwrap_or_default();
        first.contains(char::is_numeric) && first.len() == phrase.words.len()
            || phrase.words.len() < 2
            || list("section-words").has(first) && phrase.words.contains(char::is_numeric)
    };
    let named = |head: usize| {
        read(graph, head).phrases.into_iter().filter(|phrase| {
            matches!(phrase.reference, Reference::Name | Reference::Definite)
                && !is_citation(phrase)
        })
    };
    let mut found: Vec<Phrase> = subject.into_iter().flat_map(named).collect();
    let topics = found.len();
    let heads = (0..graph.len()).filter(|&word| {
        Some(word) != subject
            && graph[word].tag == Tag::Noun
            && !["compound", "conj", "flat"].contains(&graph[word].relation.as_str())
    });
    found.extend(heads.flat_map(named));
    (found, topics)
}
