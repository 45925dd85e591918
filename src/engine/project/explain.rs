//! How a sentence was read, and what a reviewer can choose between.

use std::collections::{BTreeSet, HashMap, HashSet};

use chrono::NaiveDate;
use serde::Serialize;

use super::edit::{Obstacle, Refusal, RulePart};
use super::held::missing_parts;
use super::rulings::obstacle;
use super::{Project, draft};
use crate::extract::Reference;
use crate::policy::{Directive, Review, Rule, Sentence};
use crate::report;
use crate::review::Printer;
use crate::store::word;

/// How many sentences back a missing part is looked for.
const REACH: usize = 6;
const MOST_CANDIDATES: usize = 9;

/// A sentence with its rules, the steps that led to them, and its review.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The sentence.
    pub sentence: &'a Sentence,
    /// Its words in runs, each with what it is to a rule: `subject`, `action`, `resource` or `condition`.
    pub runs: Vec<(&'a str, Option<&'static str>)>,
    /// Its rules.
    pub rules: Vec<ExplainedRule<'a>>,
    /// Its separations of duty, in words.
    pub separations: Vec<String>,
    /// Its rules in the rule language, for [`Action::Replace`](super::Action::Replace). None is held, and a missing part is `___`.
    pub editable: String,
    /// What a person said of it.
    pub review: Option<Ruling<'a>>,
    /// Why it cannot be accepted as it is.
    pub obstacle: Option<Obstacle>,
    /// What [`Action::Fill`](super::Action::Fill) has to name.
    pub missing: BTreeSet<RulePart>,
}

/// A rule with its reasons.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedRule<'a> {
    /// The rule.
    pub rule: &'a Rule,
    /// Why it is held.
    pub held_because: Vec<&'a str>,
    /// The steps beyond its sentence's own words.
    pub inferences: Vec<Reasoning<'a>>,
}

/// One step from a sentence's words to its rule.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reasoning<'a> {
    /// The step.
    pub note: &'a str,
    /// The id of the sentence that it rests on, if that is another.
    pub evidence: Option<&'a str>,
    /// In percent.
    pub confidence: u8,
}

/// What a person said of a sentence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ruling<'a> {
    /// The id of the entry, for [`Action::Withdraw`](super::Action::Withdraw).
    pub statement: &'a str,
    /// `accept`, `reject`, `replace` or `class`.
    pub kind: String,
    /// Its author.
    pub by: Option<&'a str>,
    /// Its day.
    pub on: Option<NaiveDate>,
    /// Its reason.
    pub because: Option<&'a str>,
    /// Why it no longer applies.
    pub stale: Option<&'a str>,
}

/// A stale review beside what its sentence says now. Rules are in the rule language.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comparison {
    /// The sentence as it was reviewed.
    pub old_words: String,
    /// The review's rules, which [`Action::Renew`](super::Action::Renew) keeps.
    pub old_rules: String,
    /// The rules without the review, which [`Action::Reread`](super::Action::Reread) takes.
    pub new_rules: String,
}

/// What a sentence's missing parts could be, nearest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidates {
    /// Who may.
    pub subject: Vec<String>,
    /// On what.
    pub resource: Vec<String>,
}

fn explained(rule: &Rule) -> ExplainedRule<'_> {
    let inferences = rule.inferences.iter().map(|inference| Reasoning {
        note: &inference.note,
        evidence: inference.evidence.as_deref(),
        confidence: inference.confidence,
    });
    ExplainedRule {
        rule,
        held_because: rule.held_because.iter().map(String::as_str).collect(),
        inferences: inferences.collect(),
    }
}

fn ruling(review: &Review) -> Ruling<'_> {
    Ruling {
        statement: &review.statement,
        kind: word(&review.kind),
        by: review.signature.by.as_deref(),
        on: review.signature.on,
        because: review.signature.because.as_deref(),
        stale: review.stale.as_deref(),
    }
}

impl Project {
    pub(super) fn rules_by_sentence(&self) -> HashMap<&str, Vec<&Rule>> {
        let mut rules = HashMap::<&str, Vec<&Rule>>::new();
        for rule in self.build.rules() {
            rules.entry(&rule.sentence).or_default().push(rule);
        }
        rules
    }

    /// Of two corrections to a sentence, the later.
    pub(super) fn reviews_by_sentence(&self) -> HashMap<&str, &Review> {
        let reviews = self.build.policy.reviews.iter();
        reviews
            .filter(|review| review.kind.is_correction())
            .flat_map(|review| review.about.iter().map(move |id| (id.as_str(), review)))
            .collect()
    }

    fn explainer<'a>(&'a self) -> impl Fn(&'a Sentence) -> Explanation<'a> {
        let policy = &self.build.policy;
        let printer = Printer::new(policy);
        let (rules, reviews) = (self.rules_by_sentence(), self.reviews_by_sentence());
        move |sentence| {
            let own = rules.get(sentence.id.as_str()).cloned().unwrap_or_default();
            let review = reviews.get(sentence.id.as_str()).copied();
            let written = printer.rules(sentence);
            let separations = policy.separations.iter();
            let separations = separations.filter(|each| each.sentence == sentence.id);
            Explanation {
                sentence,
                runs: report::runs(sentence, &own),
                rules: own.into_iter().map(explained).collect(),
                separations: separations.map(ToString::to_string).collect(),
                editable: draft::editable(&written),
                review: review.map(ruling),
                obstacle: obstacle(sentence, &written, review),
                missing: missing_parts(&written),
            }
        }
    }

    /// How the sentence with this id was read. A rule's id gives its sentence.
    pub fn explain(&self, id: &str) -> Option<Explanation<'_>> {
        let rule = self.build.rule(id);
        let sentence = self.build.sentence(rule.map_or(id, Rule::sentence));
        sentence.map(self.explainer())
    }

    /// The same for every sentence, in order.
    pub fn explain_all(&self) -> Vec<Explanation<'_>> {
        let sentences = self.build.sentences().iter();
        sentences.map(self.explainer()).collect()
    }

    /// Both sides of a sentence whose review is stale.
    pub fn compare(&mut self, id: &str) -> Result<Comparison, Refusal> {
        let policy = self.unreviewed(id)?;
        let (_, entry) = self.entry(&self.stale_review_of(id)?.statement)?;
        let Directive::Correct(old) = &entry.directive else {
            return Err(Refusal::unsuitable("the sentence has no stale review"));
        };
        let old_rules: Vec<String> = old.rules.iter().map(crate::review::rule_text).collect();
        Ok(Comparison {
            old_words: old.quote.words.clone(),
            old_rules: old_rules.join("\n"),
            new_rules: draft::editable(&Printer::new(&policy).rules(self.sentence(id)?)),
        })
    }

    /// Names for [`Action::Fill`](super::Action::Fill), from the sentence, those before it and those above it.
    pub fn candidates(&self, id: &str) -> Candidates {
        let mut candidates = Candidates::default();
        let documents = self.inputs.documents.iter();
        let units = documents.flat_map(|each| (0..each.extracted.len()).map(move |at| (each, at)));
        let mut sentences = self.build.sentences().iter().zip(units);
        let Some((_, (analysed, unit))) = sentences.find(|(sentence, _)| sentence.id == id) else {
            return candidates;
        };
        let before = (unit.saturating_sub(REACH)..=unit).rev();
        let near = before.chain(analysed.document.ancestors(unit));
        let mut seen = HashSet::new();
        for statement in near.flat_map(|unit| &analysed.extracted[unit].statements) {
            let subjects = statement.subjects.iter().map(|phrase| (true, phrase));
            let objects = statement
                .resources
                .iter()
                .map(|phrase| (phrase.is_actor, phrase));
            for (acts, phrase) in subjects.chain(objects) {
                let names = matches!(phrase.reference, Reference::Name | Reference::Definite);
                let list = match acts {
                    true => &mut candidates.subject,
                    false => &mut candidates.resource,
                };
                if names
                    && !phrase.words.is_empty()
                    && list.len() < MOST_CANDIDATES
                    && seen.insert((acts, &phrase.words))
                {
                    list.push(phrase.words.clone());
                }
            }
        }
        candidates
    }
}
