//! Accounting for every word that is not a rule's subject, modal, action or resource. Each is known to be harmless,
//! has a typed meaning, or becomes a named condition.

use std::collections::BTreeSet;

use super::statement::{Citation, Phrase, Qualifier, Reference};
use super::typed::{self, Typed};
use super::{citation, phrase};
use crate::lexicon::{self, list};
use crate::policy::Condition;
use crate::syntax::{Graph, Tag};

#[derive(Default)]
pub struct Reading {
    pub qualifiers: Vec<Qualifier>,
    /// "under no circumstances"
    pub negated: bool,
    /// What "including" names.
    pub examples: Vec<Phrase>,
    /// An "only" that no qualifier follows.
    pub loose_only: bool,
    /// "Archivists alone"
    pub alone: bool,
}

/// Reads the subtrees under `roots`. `transfers` says that the verb passes something to a recipient.
pub fn read(graph: &Graph, roots: &[usize], transfers: bool) -> Reading {
    let words: BTreeSet<usize> = roots.iter().flat_map(|&root| graph.subtree(root)).collect();
    let mut runs: Vec<Vec<usize>> = Vec::new();
    for word in words {
        match runs.last_mut() {
            Some(run) if run[run.len() - 1] + 1 == word => run.push(word),
            _ => runs.push(vec![word]),
        }
    }
    let mut reading = Reading::default();
    for run in &runs {
        Scanner {
            graph,
            run,
            forms: graph.forms(run),
            roots,
            transfers,
            reading: &mut reading,
        }
        .scan();
    }
    reading
}

/// The condition in a text that was never parsed, such as a table's cell or words in brackets.
pub fn from_text(text: &str) -> Condition {
    let tokens = crate::syntax::tokenise(&text.to_lowercase());
    let forms: Vec<&str> = tokens
        .iter()
        .map(|token| token.form.as_str())
        .filter(|form| !list("only-words").has(form) && *form != ".")
        .collect();
    if forms.first().is_some_and(|first| *first == "own") && forms.len() <= 2
        || forms == ["their", "own"]
    {
        return Condition::Fact(crate::policy::Fact::ownership());
    }
    let (mut parts, mut at) = (Vec::new(), 0);
    while let Some((Typed::Condition(condition), length)) = typed::read(&forms[at..]) {
        parts.push(condition);
        at += length + usize::from(forms.get(at + length) == Some(&","));
    }
    match &forms[..] {
        _ if at == forms.len() && at > 0 => Condition::all(parts),
        ["for", purpose @ ..]
            if (1..=3).contains(&purpose.len())
                && !phrase::from_words(&purpose.join(" ")).is_actor
                && !list("determiners").has(purpose[0]) =>
        {
            Condition::Purpose(purpose.join(" "))
        }
        _ => Condition::named(text.trim_end_matches('.')),
    }
}

/// Whether words in brackets only name, cite or illustrate.
pub fn is_harmless_aside(text: &str) -> bool {
    let words = lexicon::words(text);
    let is_label = words.len() <= 1
        && !text.contains(|letter: char| letter.is_lowercase() && letter != 's')
        || words.len() == 1
            && text.matches(char::is_uppercase).count() > 1
            && !lexicon::is_word(&words[0])
        || text.len() <= 3 && !["own", "not", "no"].contains(&text);
    let names =
        text.contains('"') && words.len() <= 8 && !list("proviso-openers").occurs_in(&words);
    let cites = !citation::sections(text).is_empty() && words.len() <= 3;
    is_label
        || names
        || cites
        || list("harmless-asides").prefix_of(&words).is_some()
            && !list("limiting-words").occurs_in(&words)
        || list("harmless").prefix_of(&words) == Some(words.len())
}

struct Scanner<'a> {
    graph: &'a Graph,
    /// Consecutive words. Positions below are in this.
    run: &'a [usize],
    forms: Vec<&'a str>,
    roots: &'a [usize],
    transfers: bool,
    reading: &'a mut Reading,
}

impl Scanner<'_> {
    fn scan(&mut self) {
        let (mut at, mut only, mut alternative) = (0, false, false);
        while at < self.run.len() {
            let form = self.forms[at];
            let listed = |names: &lexicon::WordList| {
                names
                    .prefix_of(&self.forms[at..])
                    .filter(|&length| self.is_boundary(at + length))
            };
            if let Some(length) = listed(list("negating-phrases")) {
                self.reading.negated = true;
                at += length;
            } else if let Some(length) = listed(list("contrast-words"))
                .filter(|_| !["but", "although", "though"].contains(&form))
            {
                self.reading
                    .qualifiers
                    .push(Qualifier::Overrides(Citation::Previous));
                at += length;
            } else if form == "alone"
                && self.run[at].checked_sub(1).is_some_and(|noun| {
                    lexicon::is_actor(&self.graph[noun].lemma)
                        || !lexicon::is_word(&self.graph[noun].form)
                })
            {
                self.reading.alone = true;
                at += 1;
            } else if let Some(length) = listed(list("harmless")) {
                at += length;
            } else if self.graph[self.run[at]].tag == Tag::Punctuation && !"$£€¥%§".contains(form)
                || ["and", "or"].contains(&form)
                || form == "but"
                    && self
                        .run
                        .get(at + 1)
                        .is_none_or(|&next| self.graph[next].tag != Tag::Noun)
                || list("only-words").has(form)
            {
                (only, alternative) = (
                    only || list("only-words").has(form),
                    alternative || form == "or",
                );
                at += 1;
            } else {
                let (found, end) = self.qualifier(at);
                let trailing_only = self.forms.get(end).is_some_and(|next| *next == "only")
                    && self
                        .forms
                        .get(end + 1)
                        .is_none_or(|next| [",", "."].contains(next));
                for qualifier in found {
                    self.add(
                        qualifier,
                        only || trailing_only,
                        std::mem::take(&mut alternative),
                    );
                }
                (at, only) = (
                    end + usize::from(trailing_only),
                    only && self
                        .forms
                        .get(end)
                        .is_some_and(|next| ["and", "or"].contains(next)),
                );
            }
        }
        self.reading.loose_only |= only;
    }

    fn add(&mut self, qualifier: Qualifier, only: bool, alternative: bool) {
        let qualifier = match (qualifier, self.reading.qualifiers.last_mut()) {
            (
                Qualifier::When(next),
                Some(Qualifier::When(last) | Qualifier::OnlyWhen(last) | Qualifier::Unless(last)),
            )
            | (Qualifier::Unless(next), Some(Qualifier::Unless(last)))
                if alternative =>
            {
                return *last = Condition::any([last.clone(), next]);
            }
            (Qualifier::When(condition), _) if only => Qualifier::OnlyWhen(condition),
            (other, _) => other,
        };
        self.reading.qualifiers.push(qualifier);
    }

    /// Whether a phrase can end before this position.
    fn is_boundary(&self, at: usize) -> bool {
        let Some(&word) = self.run.get(at) else {
            return true;
        };
        let opens_root = self
            .roots
            .iter()
            .any(|&root| self.graph.subtree(root)[0] == word);
        let opens = matches!(self.graph[word].tag, Tag::Punctuation | Tag::Conjunction)
            || list("proviso-openers").has(self.forms[at])
            || list("only-words").has(self.forms[at]);
        opens
            || opens_root && self.forms[at] != "of"
            || ["for", "without"].contains(&self.forms[at])
            || typed::read(&self.forms[at..]).is_some()
    }

    /// The end of the widest phrase that starts here, and its head.
    fn phrase_at(&self, at: usize) -> (usize, usize) {
        let (graph, start) = (self.graph, self.run[at]);
        let opens_here = |word: &usize| {
            self.run.contains(word)
                && graph.subtree(*word).iter().all(|&inner| {
                    inner >= start
                        || matches!(graph[inner].tag, Tag::Punctuation | Tag::Conjunction)
                        || list("only-words").has(&graph[inner].form)
                        || list("exception-words").has(&graph[inner].form)
                })
        };
        let head = std::iter::successors(Some(start), |&word| graph[word].head)
            .take_while(opens_here)
            .last()
            .unwrap_or(start);
        let last = graph
            .subtree(head)
            .into_iter()
            .rfind(|&word| graph[word].tag != Tag::Punctuation)
            .unwrap_or(start);
        let end = (at + 1 + last.saturating_sub(start)).min(self.run.len());
        // A marker that the parser left alone still governs what follows it.
        let dangles = end == at + 1 && end < self.run.len() && !self.is_boundary(end)
            || end < self.run.len()
                && matches!(
                    self.graph[self.run[end - 1]].tag,
                    Tag::Preposition | Tag::Determiner
                )
                && self.forms[end] != ",";
        if dangles {
            self.phrase_at(end)
        } else {
            (end, head)
        }
    }

    fn text(&self, from: usize, to: usize) -> String {
        self.graph.quote(&self.run[from..to])
    }

    /// One or more typed phrases that end where a phrase can.
    fn typed(&self, at: usize) -> Option<(Condition, usize)> {
        let (Typed::Condition(condition), length) = typed::read(&self.forms[at..])? else {
            return None;
        };
        let end = at + length;
        // "after 18:00 on the day of travel" is no plain time of day.
        let zoned = self.forms.get(end).is_some_and(|next| {
            !self.is_boundary(end)
                && list("harmless").prefix_of(&self.forms[end..]).is_none()
                && !list("prepositions").has(next)
        });
        Some((condition, end)).filter(|_| !zoned && self.forms.get(end) != Some(&"of"))
    }

    fn qualifier(&mut self, at: usize) -> (Vec<Qualifier>, usize) {
        if let Some((condition, end)) = self.typed(at) {
            return (vec![Qualifier::When(condition)], end);
        }
        if let Some((Typed::Period(period), length)) = typed::read(&self.forms[at..]) {
            let anchored = self
                .forms
                .get(at + length)
                .is_some_and(|next| ["of", "after", "from", "following"].contains(next));
            let end = if anchored {
                self.phrase_at(at + length).0
            } else {
                at + length
            };
            if self.is_boundary(end) || anchored {
                return (
                    vec![Qualifier::Period(
                        period,
                        self.text(at + length, end),
                        self.text(at, end),
                    )],
                    end,
                );
            }
        }
        let (end, head) = self.phrase_at(at);
        // An exception's word governs what follows it, wherever the parser hung the two.
        let end = if list("exception-words").has(self.forms[at])
            && end < self.run.len()
            && end <= at + 2
            && self.forms[end] != ","
        {
            self.phrase_at(end).0
        } else {
            end
        };
        let marker = |names: &lexicon::WordList| {
            names
                .prefix_of(&self.forms[at..end])
                .map(|length| at + length)
                .filter(|&after| after < end)
        };
        let cited = |after: usize| {
            Some(citation::read(&self.text(after, end))).filter(|cited| !cited.is_empty())
        };
        let found = if let Some(cited) = marker(list("overriding-words")).and_then(cited) {
            cited.into_iter().map(Qualifier::Overrides).collect()
        } else if let Some(cited) = marker(list("yielding-words")).and_then(cited).filter(|_| {
            end - at < 16
                && !self.forms[at..end]
                    .iter()
                    .any(|form| ["or", "law"].contains(form))
                || !citation::sections(&self.text(at, end)).is_empty() && end - at < 12
        }) {
            cited
                .into_iter()
                .map(|cited| Qualifier::YieldsTo(cited, self.text(at, end)))
                .collect()
        } else if let Some(after) = marker(list("example-words"))
            .filter(|&after| !list("limiting-words").occurs_in(&self.forms[after..end]))
        {
            let example = phrase::read(self.graph, self.phrase_at(after).1);
            self.reading
                .examples
                .extend(example.phrases.into_iter().filter(|_| {
                    example.leftovers.is_empty() && !list("prepositions").has(self.forms[after])
                }));
            Vec::new()
        } else if marker(list("harmless-openers")).is_some() || self.is_side_remark(at, end) {
            Vec::new()
        } else if let Some(after) = marker(list("exception-words")) {
            return self.exception(at, after, end);
        } else if let Some(after) = marker(list("unless-words")) {
            let typed = (after..end.min(after + 3)).find_map(|start| {
                self.typed(start).filter(|(_, stop)| {
                    *stop == end && (start == after || self.forms[after..start] == ["it", "is"])
                })
            });
            vec![Qualifier::Unless(typed.map_or_else(
                || Condition::named(&self.text(after, end)),
                |(condition, _)| condition,
            ))]
        } else {
            return self.circumstance(at, end, head);
        };
        (found, end)
    }

    /// ", who does not teach," tells more about a phrase and narrows nothing.
    fn is_side_remark(&self, at: usize, end: usize) -> bool {
        let set_off = self.run[at]
            .checked_sub(1)
            .is_some_and(|before| self.graph[before].form == ",");
        set_off
            && ["who", "which", "whose"].contains(&self.forms[at])
            && !self.forms[at..end]
                .iter()
                .any(|form| list("limiting-words").has(form) && !["not", "no"].contains(form))
            && !["modals", "limit-cues"]
                .iter()
                .any(|name| list(name).occurs_in(&self.forms[at..end]))
    }

    fn exception(&mut self, at: usize, after: usize, end: usize) -> (Vec<Qualifier>, usize) {
        let noun_at =
            after + usize::from(["for", "by"].contains(&self.forms[after]) && after + 1 < end);
        let (_, head) = self.phrase_at(noun_at);
        let head = if self.graph[head].tag == Tag::Verb {
            self.graph.dependent(head, &["obj"]).unwrap_or(head)
        } else {
            head
        };
        let is_noun = matches!(self.graph[head].tag, Tag::Noun | Tag::Pronoun)
            && !list("prepositions").has(self.forms[noun_at])
            && !list("proviso-openers").has(self.forms[noun_at])
            && self.forms[noun_at] != "as";
        let excluded = phrase::read(self.graph, head);
        let is_purpose = self.forms[after] == "for"
            && self.forms[at] == "except"
            && excluded.phrases.iter().all(|phrase| {
                !phrase.is_actor
                    && (phrase.head() == "purpose"
                        || !phrase.plural && phrase.reference == Reference::Name)
            });
        let whole = excluded.leftovers.iter().all(|(word, _)| {
            *word < self.run[noun_at] || self.graph[*word].tag == Tag::Punctuation
        }) && excluded
            .phrases
            .iter()
            .all(|phrase| phrase.conditions.is_empty());
        if is_noun
            && self.typed(after).is_none()
            && !is_purpose
            && whole
            && excluded
                .phrases
                .iter()
                .all(|phrase| !matches!(phrase.reference, Reference::Pronoun | Reference::Any))
        {
            return (vec![Qualifier::Except(excluded.phrases)], end);
        }
        let mut inner = Reading::default();
        let (run, roots) = (&self.run[after..end], [head]);
        Scanner {
            graph: self.graph,
            run,
            forms: self.graph.forms(run),
            roots: &roots,
            transfers: self.transfers,
            reading: &mut inner,
        }
        .scan();
        let conditions = inner
            .qualifiers
            .into_iter()
            .map(|qualifier| match qualifier {
                Qualifier::When(condition) | Qualifier::OnlyWhen(condition) => Some(condition),
                _ => None,
            });
        let conditions = conditions
            .collect::<Option<Vec<_>>>()
            .filter(|conditions| !conditions.is_empty());
        (
            vec![Qualifier::Unless(conditions.map_or_else(
                || Condition::named(&self.text(after, end)),
                Condition::all,
            ))],
            end,
        )
    }

    /// A purpose, a recipient, or else a named fact.
    fn circumstance(&self, at: usize, end: usize, head: usize) -> (Vec<Qualifier>, usize) {
        let graph = self.graph;
        let is_clause = graph
            .subtree(head)
            .iter()
            .any(|&word| graph.dependent(word, &["nsubj", "nsubj:pass"]).is_some());
        // "for audits on weekdays" is two qualifiers however it was attached.
        let splits = |next: &usize| {
            list("proviso-openers").has(self.forms[*next]) && !is_clause && self.forms[at] == "for"
                || !is_clause
                    && (self.forms[*next - 1] == ","
                        || !self.forms[at..*next]
                            .iter()
                            .any(|form| ["not", "no"].contains(form))
                            && !["or", "and"].contains(&self.forms[*next - 1]))
                    && (self.typed(*next).is_some()
                        || matches!(
                            typed::read(&self.forms[*next..]),
                            Some((Typed::Period(_), _))
                        )
                        || list("only-words").has(self.forms[*next])
                        || list("exception-words").has(self.forms[*next])
                        || list("unless-words").has(self.forms[*next]))
        };
        let end = (at + 2..end).find(splits).unwrap_or(end);
        let end = end - usize::from(end > at + 1 && self.forms[end - 1] == ",");
        let nouns = || phrase::read(graph, head);
        let is_whole = |argument: &phrase::Argument| {
            argument
                .leftovers
                .iter()
                .all(|(word, _)| !self.run[at..end].contains(word))
                && argument
                    .phrases
                    .iter()
                    .all(|phrase| phrase.conditions.is_empty())
        };
        let condition = if let Some(purposes) = self.purposes(at, end, head).filter(|_| !is_clause)
        {
            purposes
        } else if self.transfers
            && ["to", "with"].contains(&self.forms[at])
            && !graph.is_predicate(head)
            && is_whole(&nouns())
            && nouns().phrases.iter().all(|phrase| {
                phrase.is_actor && matches!(phrase.reference, Reference::Name | Reference::Definite)
            })
        {
            Condition::any(
                nouns()
                    .phrases
                    .into_iter()
                    .map(|phrase| Condition::Recipient(phrase.words)),
            )
        } else {
            let marker = list("if-words")
                .prefix_of(&self.forms[at..end])
                .filter(|length| at + length < end);
            Condition::named(&self.text(at + marker.unwrap_or(0), end))
        };
        let gate = list("gate-words").has(self.forms[at]);
        (
            vec![if gate {
                Qualifier::Unless(Condition::named(&self.text(at, end)).negated())
            } else {
                Qualifier::When(condition)
            }],
            end,
        )
    }

    fn purposes(&self, at: usize, end: usize, head: usize) -> Option<Condition> {
        let explicit = list("purpose-openers").prefix_of(&self.forms[at..end]);
        let infinitive = self.forms[at] == "to" && self.graph[head].tag == Tag::Verb;
        let words = &self.forms
            [at + explicit.or((infinitive || self.forms[at] == "for").then_some(1))?..end];
        let is_plain = |word: &&str| {
            word.starts_with(char::is_alphabetic)
                && !list("limiting-words").has(word)
                && !list("not-in-purposes").has(word)
                || *word == ","
        };
        let for_someone = explicit.is_none() && !infinitive && lexicon::is_actor(&phrase::term_word(&self.graph[head].text, true))
// A bare singular names no person: "for referral".
&& (self.graph[head].form != self.graph[head].lemma || list("determiners").has(words.first()?) || list("actors").has(&self.graph[head].form));
        if words.is_empty() || words.len() > 12 || for_someone || !words.iter().all(is_plain) {
            return None;
        }
        let alternatives = words
            .split(|word| [",", "or"].contains(word) || *word == "and" && !infinitive)
            .filter(|words| !words.is_empty());
        let purpose = |words: &[&str]| {
            words
                .iter()
                .filter(|word| {
                    !["for", "purpose", "purposes"].contains(word) && !list("articles").has(word)
                })
                .copied()
                .collect::<Vec<_>>()
                .join(" ")
        };
        let purposes: Vec<String> = alternatives.map(purpose).collect();
        purposes
            .iter()
            .all(|purpose| !purpose.is_empty())
            .then(|| Condition::any(purposes.into_iter().map(Condition::Purpose)))
    }
}
