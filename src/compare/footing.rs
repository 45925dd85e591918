//! How firmly a rule stands on its words. A clash is proved only between rules that are sure and whole.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;

use rayon::prelude::*;

use super::topic::{Topic, stem};
use crate::lexicon::{self, list};
use crate::policy::wording::split_qualifier;
use crate::policy::{
    Condition, Effect, Fact, FactKind, Kind, Origin, Passage, Policy, ReviewKind, Rule, Sentence,
    Span,
};

/// In percent, for the reader and for a step of resolution.
const SURE_READING: u8 = 80;
const SURE_STEP: u8 = 60;
/// How many of its sentence's words a rule may leave out: beside its action and its resource, and in all. What a
/// prohibition leaves out widens it, so it may leave out least.
const SPARE_IN_PROHIBITION: [usize; 2] = [0, 3];
const SPARE_IN_OTHERS: [usize; 2] = [2, 6];
/// A condition of more words describes misconduct, which no general permit is meant to cover.
const LONGEST_PLAIN_CONDITION: usize = 5;

/// Why a rule may say more than its sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Guess {
    Unsure,
    /// The note of a doubtful step.
    Step(String),
    EveryAction,
    /// It follows from an "only" that may be meant for other words.
    Only,
    /// It follows from an "only" that its sentence says of this circumstance, and is taken to hold in all.
    Circumstance(String),
    /// It stands in brackets after a permit, and may only say how far that permit goes.
    Aside,
    /// A permit with this note, which takes a part of it back.
    Note(String),
    /// Another verb of its sentence has a condition that may be meant for all.
    SharedCondition,
    /// Its resource is "this authority" or "other training", which only its own paragraph explains.
    Relative(String),
    /// Its "only" spares whoever is, say, "authorised", which anyone with a task may be.
    OpenClass(String),
    LeavesOut(Vec<String>),
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsure => f.write_str("the reader is not sure of a rule"),
            Self::Step(note) => write!(f, "a rule rests on a guess: {note}"),
            Self::EveryAction => {
                f.write_str("a prohibition names no action, and is taken to forbid all")
            }
            Self::OpenClass(role) => write!(f, "it is not said who counts as “{role}”"),
            Self::Relative(words) => write!(f, "it is not said what “{words}” takes in"),
            Self::Only => f.write_str("it is not sure which words an “only” is meant for"),
            Self::Circumstance(fact) => write!(f, "an “only” may be meant just for “{fact}”"),
            Self::Aside => f.write_str("a prohibition in brackets may only limit its own permit"),
            Self::Note(note) => write!(f, "a permit may be taken back by “{note}”"),
            Self::SharedCondition => {
                f.write_str("a condition on one verb may be meant for the others too")
            }
            Self::LeavesOut(words) => write!(f, "a rule leaves out “{}”", words.join("”, “")),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footing {
    pub guess: Option<Guess>,
    /// Its resource is a bare word such as "information", which its document does not define.
    pub is_vague: bool,
    /// A prohibition on some misuse of a thing, which takes for granted that the thing may be used.
    pub is_carve_out: bool,
    /// What a permit says that it needs none of, as [`asks_for`] names it.
    pub waives: BTreeSet<String>,
}

/// The kind of approval or notice that some words name, and the stems of the others, such as whose it is.
fn approval(words: &[String]) -> Option<(&'static str, Vec<String>)> {
    let kind = words
        .iter()
        .find_map(|word| list("approvals").value(word))?;
    let is_other = |word: &&String| {
        let lists = ["approvals", "manner-of-approval", "grammar-words"];
        !lists.iter().any(|name| list(name).has(word))
    };
    Some((
        kind,
        words
            .iter()
            .filter(is_other)
            .map(|word| stem(word))
            .collect(),
    ))
}

/// The approval or notice that a fact is about: its kind, and its kind with each word that may say whose it is.
pub fn asks_for(fact: &str) -> Vec<String> {
    let Some((kind, others)) = approval(&lexicon::words(&fact.replace('’', "'"))) else {
        return Vec::new();
    };
    let whose = others.iter().map(|other| format!("{kind} {other}"));
    [kind.to_owned()].into_iter().chain(whose).collect()
}

fn waivers(text: &str) -> BTreeSet<String> {
    let waiver = |clause: &str| {
        let words = lexicon::words(&clause.replace('’', "'"));
        let mut parts = words.split(|word| word == "without");
        // "Not without approval" asks for it.
        let (before, phrase) = (parts.next()?, parts.next()?);
        if list("denying-words").occurs_in(before) {
            return None;
        }
        let end = phrase
            .iter()
            .position(|word| list("limit-openers").has(word));
        let (kind, others) = approval(&phrase[..end.unwrap_or(phrase.len())])?;
        Some(
            others
                .last()
                .map_or(kind.into(), |whose| format!("{kind} {whose}")),
        )
    };
    text.split([',', ';']).filter_map(waiver).collect()
}

/// Everything that the rules of one sentence say.
fn said_by(rules: &[&Rule]) -> Topic {
    let mut said = Topic::default();
    let parts: BTreeSet<String> = rules.iter().map(ToString::to_string).collect();
    parts.iter().for_each(|part| said.add(part));
    said
}

/// Each stretch between pauses with its first byte, and its words that no rule has.
fn left_out(text: &str, said: &Topic) -> Vec<(std::ops::Range<usize>, Vec<String>)> {
    let (mut start, mut stretches) = (0, Vec::new());
    for stretch in text.split_inclusive([',', ';', ':', '(', ')']) {
        let mut words = lexicon::words(&stretch.replace('’', "'"));
        let reason =
            (0..words.len()).find(|&at| list("harmless-openers").prefix_of(&words[at..]).is_some());
        words.truncate(reason.unwrap_or(words.len()));
        words.retain(|word| {
            let is_wording = [word, &lexicon::singular(word)]
                .iter()
                .any(|form| list("wording-of-rules").has(form));
            let is_closed = ["harmless", "prepositions", "waivable-things"]
                .iter()
                .any(|name| list(name).has(word));
            let is_figure =
                word.contains(|letter: char| letter.is_ascii_digit()) || list("numbers").has(word);
            !is_wording && !is_closed && !is_figure && Topic::of(word).beyond(said).next().is_some()
        });
        stretches.push((start..start + stretch.len(), words));
        start += stretch.len();
    }
    stretches
}

struct Reading<'a> {
    sentence: &'a Sentence,
    rules: &'a [Rule],
    /// The places of the resources that the sentence forbids something with on some condition.
    conditioned: HashSet<Span>,
    lead_in: Option<&'a Sentence>,
    left_out: Vec<(std::ops::Range<usize>, Vec<String>)>,
}

/// "May only use it" goes on to say what for, and "only the score of record" is not about records.
fn is_doubtful_only(rule: &Rule) -> bool {
    let has_tail = rule
        .resource
        .except
        .iter()
        .any(|term| term.contains(" of "));
    rule.origin == Origin::Exclusive && (rule.action.except.contains("use") || has_tail)
}

fn conditioned(rules: &[Rule]) -> HashSet<Span> {
    let bans = rules
        .iter()
        .filter(|rule| rule.effect == Effect::Deny && !rule.follows_from_another());
    let bans = bans.filter(|rule| !rule.condition.is_always());
    bans.filter_map(|rule| rule.resource.span).collect()
}

fn worded_facts(rule: &Rule) -> impl Iterator<Item = &Fact> {
    let facts = rule.condition.facts();
    facts.filter(|fact| fact.kind == FactKind::Boolean)
}

/// Whether anyone may turn out to be one of these.
fn is_open_class(role: &str) -> bool {
    let words = lexicon::words(role);
    role == "user" || list("open-classes").occurs_in(&words) || list("pronouns").occurs_in(&words)
}

/// A cell is read exactly, but its row's name and its notes are prose.
fn guess_in_table(rule: &Rule) -> Option<Guess> {
    let denies = |fact: &&Fact| list("forbidding-modals").occurs_in(&lexicon::words(&fact.text));
    let note = worded_facts(rule).find(denies);
    match &rule.resource.term {
        Some(term) if term.starts_with("other ") => Some(Guess::Relative(term.clone())),
        _ if rule.effect == Effect::Permit => note.map(|fact| Guess::Note(fact.text.clone())),
        _ => None,
    }
}

impl Reading<'_> {
    /// A circumstance on the permit of an "only" that its prohibition does not have.
    fn circumstance_of_only(&self, ban: &Rule) -> Option<String> {
        let is_its_permit = |rule: &&Rule| {
            ban.origin == Origin::Exclusive
                && rule.effect != Effect::Deny
                && rule.resource.term == ban.resource.term
        };
        let mut facts = self
            .rules
            .iter()
            .filter(is_its_permit)
            .flat_map(worded_facts);
        let dropped = facts.find(|fact| worded_facts(ban).all(|own| own != *fact))?;
        Some(dropped.text.clone())
    }

    fn is_aside(&self, rule: &Rule) -> bool {
        let before = rule
            .action
            .span
            .and_then(|span| self.sentence.text.get(..span.start));
        let is_bracketed = before.is_some_and(|words| words.rfind('(') > words.rfind(')'));
        rule.effect == Effect::Deny
            && is_bracketed
            && self.rules.iter().any(|own| own.effect == Effect::Permit)
    }

    fn shares_condition(&self, rule: &Rule) -> bool {
        let is_shared = rule
            .resource
            .span
            .is_some_and(|span| self.conditioned.contains(&span));
        rule.effect == Effect::Deny
            && rule.origin == Origin::Stated
            && rule.condition.is_always()
            && is_shared
    }

    fn relative_resource(&self, rule: &Rule) -> Option<String> {
        let (term, span) = (rule.resource.term.as_ref()?, rule.resource.span?);
        let before = lexicon::words(self.sentence.text.get(..span.start)?).pop();
        let quoted = lexicon::words(self.sentence.text.get(span.range())?);
        let mut openers = before.iter().chain(quoted.first());
        let pointer = openers.find(|word| list("demonstratives").has(word) && *word != "that");
        match pointer {
            Some(pointer) if list("vague-nouns").has(term) => Some(format!("{pointer} {term}")),
            _ => term.starts_with("other ").then(|| term.clone()),
        }
    }

    fn guess(&self, rule: &Rule) -> Option<Guess> {
        let mut texts = [self.sentence].into_iter().chain(self.lead_in);
        let is_every_action = rule.origin == Origin::Stated
            && rule.action.term.is_none()
            && !texts.any(|each| {
                each.text.to_lowercase().contains("access") || each.text.contains("do so")
            });
        let spans = [rule.action.span, rule.resource.span];
        let beside = self.left_out.iter().filter(|(stretch, _)| {
            spans
                .iter()
                .flatten()
                .any(|span| stretch.contains(&span.start))
        });
        let beside = Vec::from_iter(beside.flat_map(|(_, words)| words.clone()));
        let all = Vec::from_iter(self.left_out.iter().flat_map(|(_, words)| words.clone()));
        let spare = if rule.effect == Effect::Deny {
            SPARE_IN_PROHIBITION
        } else {
            SPARE_IN_OTHERS
        };
        let too_many = [beside, all]
            .into_iter()
            .zip(spare)
            .find(|(words, spare)| words.len() > *spare);
        let step = rule
            .inferences
            .iter()
            .find(|step| step.confidence < SURE_STEP);
        let mut spared = rule.subject.except.iter();
        let open_class = spared.find(|role| is_open_class(role));
        match () {
            () if rule.certainty < SURE_READING || rule.action() == Some("be") => {
                Some(Guess::Unsure)
            }
            () if let Some(role) = open_class => Some(Guess::OpenClass(role.clone())),
            () if let Some(words) = self.relative_resource(rule) => Some(Guess::Relative(words)),
            () if is_doubtful_only(rule) => Some(Guess::Only),
            () if let Some(fact) = self.circumstance_of_only(rule) => {
                Some(Guess::Circumstance(fact))
            }
            () if self.is_aside(rule) => Some(Guess::Aside),
            () if self.shares_condition(rule) => Some(Guess::SharedCondition),
            () if is_every_action => Some(Guess::EveryAction),
            () if let Some(step) = step => Some(Guess::Step(step.note.clone())),
            () => too_many.map(|(words, _)| Guess::LeavesOut(words.into_iter().take(6).collect())),
        }
    }
}

fn is_carve_out(rule: &Rule) -> bool {
    let lengths = rule
        .condition
        .atoms()
        .into_iter()
        .filter_map(|atom| match atom {
            Condition::Fact(fact) if fact.kind == FactKind::Boolean => {
                Some(fact.text.split(' ').count())
            }
            Condition::Purpose(term) => Some(term.split(' ').count()),
            _ => None,
        });
    let is_any_use = rule
        .action
        .term
        .as_deref()
        .is_none_or(|action| action == "use");
    rule.effect == Effect::Deny
        && lengths
            .max()
            .is_some_and(|most| is_any_use || most > LONGEST_PLAIN_CONDITION)
}

/// For each rule. One that a person has accepted or written rests on no guess.
pub fn footings(policy: &Policy) -> Vec<Footing> {
    let rulings = policy.reviews.iter().filter(|review| {
        matches!(review.kind, ReviewKind::Accept | ReviewKind::Replace) && review.stale.is_none()
    });
    let reviewed: HashSet<&String> = rulings.flat_map(|review| &review.about).collect();
    let stated = policy.vocabulary[Kind::Resource]
        .links
        .iter()
        .filter(|link| link.passage == Passage::Stated);
    let sentences = policy.sentences_by_id();
    // Each term with the document that defines it. The user's own links hold in all.
    let defined: HashSet<(&String, Option<&String>)> = stated
        .map(|link| {
            let sentence = link.sentence.as_deref().and_then(|id| sentences.get(id));
            let prose = sentence.filter(|sentence| !sentence.is_review());
            (&link.broader, prose.map(|sentence| &sentence.doc))
        })
        .collect();
    let of_sentence = |rules: &[Rule]| {
        let Some(&sentence) = sentences.get(rules[0].sentence.as_str()) else {
            return vec![Footing::default(); rules.len()];
        };
        let is_prose = !["", "table", "review"].contains(&rules[0].reader());
        let is_reviewed = sentence.is_review() || reviewed.contains(&sentence.id);
        let reading = (is_prose && !is_reviewed).then(|| Reading {
            sentence,
            rules,
            lead_in: sentence
                .parent
                .as_deref()
                .and_then(|id| sentences.get(id).copied()),
            conditioned: conditioned(rules),
            left_out: left_out(&sentence.text, &said_by(&Vec::from_iter(rules))),
        });
        let waives = waivers(&sentence.text);
        let footing = |rule: &Rule| {
            let is_vague = |term: &String| {
                list("vague-nouns").has(term)
                    && split_qualifier(term).1.is_none()
                    && !defined.contains(&(term, None))
                    && !defined.contains(&(term, Some(&sentence.doc)))
            };
            Footing {
                guess: match &reading {
                    Some(reading) => reading.guess(rule),
                    None if rule.reader() == "table" && !is_reviewed => guess_in_table(rule),
                    None => None,
                },
                is_vague: reading.is_some() && rule.resource.term.as_ref().is_some_and(is_vague),
                is_carve_out: reading.is_some() && is_carve_out(rule),
                waives: if rule.effect == Effect::Permit {
                    waives.clone()
                } else {
                    BTreeSet::new()
                },
            }
        };
        rules.iter().map(footing).collect()
    };
    let by_sentence = policy.rules.par_chunk_by(|a, b| a.sentence == b.sentence);
    by_sentence.flat_map_iter(of_sentence).collect()
}

/// For each rule, the place of the first that no check can tell from it, which may be its own.
pub fn first_equals(policy: &Policy, footings: &[Footing]) -> Vec<usize> {
    let rules = &policy.rules;
    let meanings = firsts(rules.iter().zip(footings).map(|(rule, footing)| {
        let terms = rule.scopes().map(|(_, scope)| (&scope.term, &scope.except));
        let limit = rule
            .limit
            .as_ref()
            .map(|limit| (limit.kind as u8, limit.minutes));
        let standing = (
            rule.held_because.is_empty(),
            footing.guess.is_some(),
            footing.is_vague,
            footing.is_carve_out,
        );
        (
            rule.effect,
            rule.origin as u8,
            terms,
            &rule.condition,
            limit,
            standing,
            &footing.waives,
        )
    }));
    let places: HashMap<&String, usize> = rules.iter().map(|rule| &rule.id).zip(0..).collect();
    // What it overrides, what overrides it, and the opposed rules of its own sentence: it clashes with none of those.
    let mut ties = vec![<[BTreeSet<usize>; 3]>::default(); rules.len()];
    for (place, rule) in rules.iter().enumerate() {
        for &other in rule.overrides.iter().filter_map(|id| places.get(id)) {
            ties[place][0].insert(meanings[other]);
            ties[other][1].insert(meanings[place]);
        }
    }
    let mut start = 0;
    for own in rules.chunk_by(|a, b| a.sentence == b.sentence) {
        let places = start..start + own.len();
        let forbids = |place: &usize| rules[*place].effect == Effect::Deny;
        let (bans, others): (Vec<usize>, Vec<usize>) = places.clone().partition(forbids);
        for place in places {
            let opposed = if forbids(&place) { &others } else { &bans };
            ties[place][2].extend(opposed.first().map(|&other| meanings[other]));
        }
        start += own.len();
    }
    firsts(meanings.iter().zip(&ties))
}

fn firsts<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut seen = rustc_hash::FxHashMap::default();
    keys.enumerate()
        .map(|(place, key)| *seen.entry(key).or_insert(place))
        .collect()
}
