//! A sentence made to stand on its own, with its lead-ins and what its pronouns stand for.

use std::collections::HashMap;

use rayon::prelude::*;

use super::approvers::{Approver, approvers};
use super::figures::{Figure, figures};
use super::topic::Topic;
use crate::lexicon::{self, list};
use crate::policy::{Class, Effect, Origin, Outcome, Policy, Rule, Scope, Sentence};

/// A lead-in keeps its last words, since an item is about its own.
const LEAD_IN_WORDS: usize = 24;
const MOST_LEAD_INS: usize = 3;
const CELL_BREAK: &str = " | ";

/// How a statement's words bind, whatever the reader made of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modal {
    Forbids,
    Demands,
    Advises,
    Allows,
    Waives,
}

impl Modal {
    fn of(text: &str) -> Option<Self> {
        let words = lexicon::words(&text.replace('’', "'"));
        let is_month = |at: usize| {
            let day = words.get(at + 1).filter(|_| words[at] == "may");
            day.is_some_and(|day| day.starts_with(|first: char| first.is_ascii_digit()))
        };
        let kept = (0..words.len()).filter(|&at| !is_month(at));
        let words = Vec::from_iter(kept.map(|at| words[at].clone()));
        // What follows "if" or "that" has a negation and a modal of its own.
        let is_subordinate = |word: &String| list("hypothetical-words").has(word) || word == "that";
        let at = (1..words.len()).find(|&at| is_subordinate(&words[at]));
        Self::among(&words[..at.unwrap_or(words.len())]).or_else(|| Self::among(&words))
    }

    fn among(words: &[String]) -> Option<Self> {
        let has = |name: &str| list(name).occurs_in(words);
        let is_bound = |at: usize| words.get(at + 2).is_some_and(|word| word == "than");
        let denies =
            (0..words.len()).any(|at| list("denying-words").has(&words[at]) && !is_bound(at));
        let is_unneeded = words.first().is_some_and(|first| first == "no")
            && words
                .iter()
                .any(|word| ["required", "needed", "necessary"].contains(&word.as_str()));
        match () {
            () if has("waiving-words") || is_unneeded => Some(Self::Waives),
            () if denies => Some(Self::Forbids),
            () if has("demanding-modals") => Some(Self::Demands),
            () if has("advising-modals") => Some(Self::Advises),
            () if has("allowing-modals") => Some(Self::Allows),
            () => None,
        }
    }
}

/// What a statement does, by its rules or by its words. One can do several things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stance {
    pub forbids: bool,
    /// It requires something, or says that it is done.
    pub requires: bool,
    /// It permits something, or says that it is not needed.
    pub frees: bool,
}

impl Stance {
    pub fn is_any(self) -> bool {
        self != Self::default()
    }

    /// Whether it binds where the other does not.
    pub fn opposes(self, other: Self) -> bool {
        self.forbids && (other.requires || other.frees) || self.requires && other.frees
    }
}

pub struct Statement<'a> {
    pub sentence: &'a Sentence,
    pub rules: Vec<&'a Rule>,
    /// The nearest heading above it.
    pub heading: Option<&'a Sentence>,
    /// The lead-ins that it completes, outermost first.
    pub lead_ins: Vec<&'a Sentence>,
    /// Its own words. A table's row has each cell after its column's name.
    pub own: String,
    /// Those, after its lead-ins.
    pub wording: String,
    pub modal: Option<Modal>,
    pub stance: Stance,
    pub topic: Topic,
    pub figures: Vec<Figure>,
    pub approvers: Vec<Approver>,
    /// It is an entry in a list of references.
    pub is_citation: bool,
}

fn last_words(text: &str) -> String {
    let words = Vec::from_iter(text.split(' '));
    words[words.len().saturating_sub(LEAD_IN_WORDS)..].join(" ")
}

fn is_lead_in(sentence: &Sentence) -> bool {
    !sentence.heading && !sentence.text.ends_with(['.', '!', '?'])
}

/// Short entries look like headings, so the list's own heading may be any of those above.
fn is_citation(sentence: &Sentence, above: &[&Sentence]) -> bool {
    let lists_references = |heading: &&Sentence| {
        let words = lexicon::words(&heading.text).join(" ");
        heading.heading && list("reference-headings").has(&words)
    };
    // What follows the list may be nested under it by mistake, but is in whole sentences.
    let is_entry = !sentence.text.ends_with('.') || sentence.text.contains(", \"");
    is_entry && above.iter().any(lists_references)
}

fn labelled_cells(header: &str, row: &str) -> String {
    let names = header.split(CELL_BREAK).chain(std::iter::repeat(""));
    let cells = names.zip(row.split(CELL_BREAK));
    let labelled = cells.map(|(name, cell)| match name.trim() {
        "" => cell.trim().to_owned(),
        name => format!("{name}: {}", cell.trim()),
    });
    labelled.collect::<Vec<_>>().join("; ")
}

impl<'a> Statement<'a> {
    fn new(sentence: &'a Sentence, above: &[&'a Sentence], rules: Vec<&'a Rule>) -> Self {
        let is_tabular = |each: &Sentence| each.text.contains(CELL_BREAK);
        let header = above
            .first()
            .filter(|header| is_tabular(header) && is_tabular(sentence));
        let lead_ins = above
            .iter()
            .copied()
            .take_while(|each| header.is_none() && is_lead_in(each));
        let mut lead_ins = Vec::from_iter(lead_ins.take(MOST_LEAD_INS));
        lead_ins.reverse();
        let own = match header {
            Some(header) => labelled_cells(&header.text, &sentence.text),
            None => sentence.text.clone(),
        };
        let opening = lead_ins.iter().map(|each| last_words(&each.text) + " ");
        let wording = opening.collect::<String>() + &own;
        let modal = Modal::of(&own).or_else(|| Modal::of(&wording));
        Self {
            is_citation: modal.is_none() && is_citation(sentence, above),
            heading: above.iter().copied().find(|each| each.heading),
            stance: stance(sentence, &rules, modal, &wording),
            topic: Topic::of(&wording),
            figures: figures(&wording),
            approvers: approvers(&wording),
            sentence,
            rules,
            lead_ins,
            own,
            wording,
            modal,
        }
    }

    /// The rules that a clause states.
    pub fn stated(&self) -> impl Iterator<Item = &'a Rule> + use<'a, '_> {
        self.rules
            .iter()
            .copied()
            .filter(|rule| !rule.follows_from_another())
    }

    /// Its wording with the parties and things that its pronouns, its silence or its heading stand for. `rename` may give
    /// other words for a rule's subject or resource. "We" and "you" stay: they name one party throughout, and the name that
    /// each document has for it would look like two.
    pub fn restored(&self, rename: impl Fn(usize, &Scope) -> Option<String>) -> String {
        let mut names = Vec::new();
        for rule in self.stated().filter(|_| self.own == self.sentence.text) {
            for (slot, scope) in [(0, &rule.subject), (2, &rule.resource)] {
                let quoted = scope.span.and_then(|span| self.own.get(span.range()));
                let is_pronoun =
                    quoted.is_some_and(|quoted| list("pronouns").has(&quoted.to_lowercase()));
                let is_party = quoted
                    .is_some_and(|quoted| ["we", "you"].contains(&quoted.to_lowercase().as_str()));
                let name = rename(slot, scope)
                    .filter(|_| !is_party)
                    .or_else(|| scope.words.clone().filter(|_| is_pronoun));
                names.extend(scope.span.filter(|_| quoted.is_some()).zip(name));
            }
        }
        names.sort();
        let (mut text, mut done) = (
            self.wording[..self.wording.len() - self.own.len()].to_owned(),
            0,
        );
        for (span, name) in names {
            if span.start >= done {
                text.extend([&self.own[done..span.start], &name]);
                done = span.end;
            }
        }
        text += &self.own[done..];
        let is_unsaid =
            |words: &&str| *words != "you" && Topic::of(words).share_in(&self.topic) == 0.0;
        let subject = self
            .stated()
            .next()
            .filter(|rule| rule.subject.span.is_none());
        let subject = subject.and_then(Rule::subject).filter(is_unsaid);
        // "Spamming" forbids nothing without the "Prohibited uses" above it.
        let needs_heading = self.modal.is_none() && self.stance.forbids;
        let heading = self
            .heading
            .filter(|_| needs_heading)
            .map(|heading| heading.text.as_str());
        match heading.or(subject) {
            Some(label) => format!("{label}: {text}"),
            None => text,
        }
    }
}

fn stance(sentence: &Sentence, rules: &[&Rule], modal: Option<Modal>, wording: &str) -> Stance {
    let has = |effect: Effect| {
        rules
            .iter()
            .any(|rule| rule.effect == effect && rule.origin != Origin::Suggested)
    };
    let is_policy = sentence.class != Class::NotApplicable || sentence.access;
    let is_read = !rules.is_empty() || sentence.outcome == Outcome::UnreadProhibition;
    // The words count whatever the models made of them, since a rule that they missed can be contradicted too.
    let says = |wanted: Modal| modal == Some(wanted);
    let confines = list("confining-words").occurs_in(&lexicon::words(wording));
    let is_described = rules.iter().any(|rule| rule.origin == Origin::Described);
    let is_plain =
        modal.is_none() && !is_read && is_policy && sentence.outcome != Outcome::Definition;
    Stance {
        forbids: has(Effect::Deny)
            || sentence.outcome == Outcome::UnreadProhibition
            || says(Modal::Forbids)
            || confines,
        requires: has(Effect::Oblige)
            || says(Modal::Demands)
            || says(Modal::Advises)
            || is_described
            || is_plain,
        frees: has(Effect::Permit) || says(Modal::Allows) || says(Modal::Waives),
    }
}

/// Every sentence but the headings, in order. A lead-in or a table's header with no rule lives on in what it introduces.
pub fn statements(policy: &Policy) -> Vec<Statement<'_>> {
    let (sentences, mut rules) = (policy.sentences_by_id(), HashMap::<&str, Vec<&Rule>>::new());
    for rule in &policy.rules {
        rules.entry(&rule.sentence).or_default().push(rule);
    }
    let parents = policy
        .sentences
        .iter()
        .filter_map(|each| each.parent.as_deref());
    let parents: std::collections::HashSet<&str> = parents.collect();
    let stands_alone = |sentence: &&Sentence| {
        let introduces = is_lead_in(sentence) && parents.contains(sentence.id.as_str());
        rules.contains_key(sentence.id.as_str())
            || !sentence.heading && !introduces && !sentence.is_review()
    };
    let parent = |sentence: &Sentence| sentences.get(sentence.parent.as_deref()?).copied();
    let all = policy.sentences.par_iter().filter(stands_alone);
    all.map(|sentence| {
        // A graph that was edited by hand may have a circle of parents.
        let above = std::iter::successors(parent(sentence), |each| parent(each)).take(32);
        let own = rules.get(sentence.id.as_str()).cloned().unwrap_or_default();
        Statement::new(sentence, &Vec::from_iter(above), own)
    })
    .collect()
}
