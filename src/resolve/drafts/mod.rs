//! From resolved statements to rules in the document's own words, with the rules that they imply.

mod implied;

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use super::qualifiers::Sorted;
use super::references::{Resolved, Resolver};
use crate::extract::{
    Citation, Doubt, Force, Phrase, Qualifier, Reference, Statement, forbids, from_words, withholds,
};
use crate::lexicon::{self, list};
use crate::policy::{Class, Condition, Effect, Inference, Mention, Origin, Rule, Scope};

/// A sentence whose conjunctions multiply into more rules than this is left unread.
pub const MOST_RULES_A_SENTENCE: usize = 2000;

/// Below this probability of being policy, a sentence is confidently something else.
const NO_POLICY: f32 = 0.05;

/// A rule whose terms are still wordings.
#[derive(Clone)]
pub struct Draft {
    pub rule: Rule,
    pub document: usize,
    pub unit: usize,
    pub overrides: Vec<Citation>,
    /// What may make exceptions to it, each with its wording.
    pub yields_to: Vec<(Citation, String)>,
    /// It is a separation of duty from this action, and no rule.
    pub separated_from: Option<Mention>,
    /// A duty that says "when doing so".
    pub follows_access: bool,
    /// A prohibition with no known resource, which covers those of its own document.
    pub widened: bool,
    /// A prerequisite of access, or a ban on some kind of thing that names nobody and no act, as in "forged passes are banned".
    pub is_about_use: bool,
    /// "Only authorised persons may": whoever another rule permits by role is one.
    pub spares_the_permitted: bool,
    /// All that it leaves out comes from its document's scope, and need be no kind of its resource.
    pub has_foreign_exclusion: bool,
    /// Why it is held, if it is a permit.
    pub doubts: BTreeSet<Doubt>,
    /// For a rule that a person wrote: the sentences that it overrides, and those that it yields to.
    pub ranked: Option<[Vec<super::attach::Place>; 2]>,
}

impl Draft {
    pub fn new(rule: Rule, document: usize, unit: usize) -> Self {
        Self {
            rule,
            document,
            unit,
            overrides: Vec::new(),
            yields_to: Vec::new(),
            separated_from: None,
            follows_access: false,
            widened: false,
            is_about_use: false,
            spares_the_permitted: false,
            has_foreign_exclusion: false,
            doubts: BTreeSet::new(),
            ranked: None,
        }
    }
}

pub fn is_too_many(statements: &[Statement]) -> bool {
    statements
        .iter()
        .map(|statement| statement.subjects.len() * statement.resources.len())
        .sum::<usize>()
        > MOST_RULES_A_SENTENCE
}

pub fn resolve_references(source: &Source) -> Vec<Resolved> {
    let mut resolver = Resolver::new(source);
    for (unit, found) in source
        .extracted
        .iter()
        .enumerate()
        .filter(|(_, found)| !is_too_many(&found.statements))
    {
        found
            .statements
            .iter()
            .for_each(|statement| resolver.add(unit, statement));
    }
    resolver.done
}

pub fn of_document(document: usize, source: &Source, done: &[Resolved]) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for resolved in done {
        let Resolved {
            unit, statement, ..
        } = resolved;
        // Most of what a policy describes has nothing to do with access.
        let class = source.analysed.classes[*unit];
        let is_about_access = class.access
            || !matches!(class.class, Class::NotApplicable | Class::NonFunctional)
                && class.class != Class::Policy;
        let has_resource = statement
            .resources
            .iter()
            .any(|resource| resource.reference != Reference::Unstated);
        let mut subjects = statement.subjects.iter();
        let has_subject = subjects.any(|subject| subject.reference != Reference::Unstated);
        let effect = match statement.force {
            Force::Describe if source.document.is_under(*unit, list("duty-headings")) => {
                Effect::Oblige
            }
            Force::Describe if !has_subject || !has_resource || !is_about_access => continue,
            Force::Permit | Force::Describe => Effect::Permit,
            Force::Deny => Effect::Deny,
            Force::Oblige => Effect::Oblige,
        };
        Drafter {
            source,
            document,
            resolved,
            effect,
            done,
        }
        .draft_into(&mut drafts);
    }
    drafts
}

/// To close an account is not to access it. So what is asked for before access does not gate the acts that end a
/// thing, where a document permits them. A prohibition of access covers every act.
pub fn spare_endings(drafts: &mut [Draft]) {
    let mut endings: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for Draft { rule, .. } in drafts.iter().filter(|draft| draft.doubts.is_empty()) {
        if let (Effect::Permit, Some(action), Some(resource)) =
            (rule.effect, &rule.action.term, &rule.resource.term)
            && list("ending-verbs").has(action)
        {
            endings
                .entry(resource.clone())
                .or_default()
                .insert(action.clone());
        }
    }
    for Draft { rule, .. } in drafts.iter_mut().filter(|draft| draft.is_about_use) {
        let spared = rule
            .resource
            .term
            .as_ref()
            .and_then(|term| endings.get(term));
        if let (Effect::Deny, None, Some(spared)) = (rule.effect, &rule.action.term, spared) {
            rule.action.except.extend(spared.iter().cloned());
        }
    }
}

struct Drafter<'a> {
    source: &'a Source<'a>,
    document: usize,
    resolved: &'a Resolved,
    effect: Effect,
    /// Every statement of the document.
    done: &'a [Resolved],
}

impl Drafter<'_> {
    /// The statements of the same sentence, or of the same list.
    fn peers(&self) -> impl Iterator<Item = &Statement> {
        let (unit, list) = (
            self.resolved.unit,
            self.source.lead_ins(self.resolved.unit).next(),
        );
        let from = self
            .done
            .partition_point(|other| other.unit < list.unwrap_or(unit));
        let is_peer = move |other: &&Resolved| {
            other.unit == unit
                || list.is_some_and(|list| {
                    other.unit == list
                        || self.source.lead_ins(other.unit).any(|above| above == list)
                })
        };
        self.done[from..]
            .iter()
            .take_while(is_peer)
            .map(|other| &other.statement)
    }

    fn scope(&self, phrase: &Phrase) -> Scope {
        let is_named = !matches!(phrase.reference, Reference::Any | Reference::Unstated)
            && !phrase.words.is_empty();
        // Keeping or destroying every copy of a thing is doing so to the thing.
        let words = match phrase.words.split_once(" of ") {
            Some((part, whole)) if self.effect != Effect::Permit && list("portions").has(part) => {
                from_words(whole).words
            }
            _ => phrase.words.clone(),
        };
        let term = is_named.then_some(words);
        Scope {
            words: term.as_deref().map(|term| {
                if term == self.source.cast.shared_term {
                    "you"
                } else {
                    term
                }
                .into()
            }),
            term,
            span: phrase.span,
            except: phrase
                .except
                .iter()
                .map(|excluded| excluded.words.clone())
                .collect(),
        }
    }

    fn draft_into(&self, drafts: &mut Vec<Draft>) {
        let statement = &self.resolved.statement;
        let sorted = Sorted::new(statement, self.effect);
        // "Must use it only for research" lets them use it for research.
        let confined =
            !sorted.only_when.is_empty() || statement.only_resources || statement.only_subjects;
        let effect = if self.effect == Effect::Oblige && confined {
            Effect::Permit
        } else {
            self.effect
        };
        for subject in &statement.subjects {
            for resource in &statement.resources {
                let owned = [subject, resource]
                    .into_iter()
                    .filter(|phrase| effect == Effect::Permit || phrase.says_own);
                let on_phrases: Vec<Condition> =
                    owned.flat_map(|phrase| phrase.conditions.clone()).collect();
                let exceptions = sorted.unless.iter().cloned().map(Condition::negated);
                let mut draft = self.draft(effect, subject, resource);
                draft.rule.condition = Condition::all(
                    sorted
                        .when
                        .iter()
                        .chain(&sorted.only_when)
                        .chain(&on_phrases)
                        .cloned()
                        .chain(exceptions),
                );
                draft.rule.limit.clone_from(&sorted.limit);
                let implied = self.implied(&draft, &sorted, &on_phrases);

                drafts.extend(self.stated(draft, &sorted).into_iter().chain(implied));
            }
        }
    }

    fn draft(&self, effect: Effect, subject: &Phrase, resource: &Phrase) -> Draft {
        let Resolved {
            unit,
            statement,
            inferences,
        } = self.resolved;
        let is_broad = effect == Effect::Deny && statement.action.verb == "access";
        let action = Scope {
            term: (!is_broad).then(|| statement.action.verb.clone()),
            words: Some(statement.action.verb.clone()),
            span: statement.action.span,
            ..Scope::default()
        };
        let actor = if effect == Effect::Deny && statement.agentless {
            Scope::default()
        } else {
            self.scope(subject)
        };
        let mut rule = Rule::new(
            effect,
            &self.source.ids[*unit],
            [actor, action, self.scope(resource)],
        );
        rule.inferences.clone_from(inferences);
        // "Safety features of the dock" is likely all that the document means by "safety features".
        let core = rule
            .resource
            .term
            .as_deref()
            .and_then(|term| term.split_once(" of "))
            .map(|(core, _)| core.to_owned());
        if let Some(core) = core.filter(|core| effect == Effect::Deny && core.contains(' ')) {
            rule.resource.term = Some(core);
        }
        rule.reader = self.source.reader_of(*unit, statement).into();
        rule.certainty = (statement.probability * 100.0).round() as u8;
        if statement.force == Force::Describe && effect == Effect::Permit {
            rule.origin = Origin::Described;
        }
        let mut draft = Draft::new(rule, self.document, *unit);
        for qualifier in &statement.qualifiers {
            match qualifier {
                Qualifier::Overrides(cited) => draft.overrides.push(cited.clone()),
                Qualifier::YieldsTo(cited, words) => {
                    draft.yields_to.push((cited.clone(), words.clone()))
                }
                _ => {}
            }
        }
        draft.follows_access = *unit > 0
            && list("attaching-phrases")
                .occurs_in(&lexicon::words(&self.source.document.units[*unit].text));
        draft.widened = resource.reference == Reference::Unstated;
        let is_prerequisite = !forbids(&self.source.document.units[*unit].text)
            && statement
                .qualifiers
                .iter()
                .any(|each| matches!(each, Qualifier::Unless(_)));
        let bans_kind = statement.action.is_unnamed
            && subject.reference == Reference::Unstated
            && !statement.qualifiers.is_empty();
        draft.is_about_use = statement.force == Force::Deny && (is_prerequisite || bans_kind);
        if effect == Effect::Permit {
            draft.doubts = self.doubts(subject, resource);
        }
        draft
    }

    fn doubts(&self, subject: &Phrase, resource: &Phrase) -> BTreeSet<Doubt> {
        let Resolved {
            unit, statement, ..
        } = self.resolved;
        let class = self.source.classes[*unit];
        let is_classed = crate::classify::is_statement(&self.source.document.units[*unit].kind);
        let is_no_policy = is_classed
            && class.class == Class::NotApplicable
            && class.policy < NO_POLICY
            && statement.force == Force::Permit;
        let own = [
            subject.doubt.clone(),
            resource.doubt.clone(),
            (subject.reference == Reference::Unstated).then_some(Doubt::NoSubject),
            matches!(resource.reference, Reference::Unstated | Reference::Any)
                .then_some(Doubt::NoResource),
            is_no_policy.then_some(Doubt::NotPolicy),
        ];
        statement
            .doubts
            .iter()
            .cloned()
            .chain(own.into_iter().flatten())
            .collect()
    }

    /// The draft itself, as a gate or a separation of duty if it is one.
    fn stated(&self, mut draft: Draft, sorted: &Sorted) -> Vec<Draft> {
        if draft.rule.effect != Effect::Deny {
            return vec![draft];
        }
        if let Some(other) = &self.resolved.statement.separated_from {
            let mut separation = Draft {
                separated_from: Some(Mention {
                    term: other.clone(),
                    words: other.clone(),
                }),
                ..draft.clone()
            };
            separation
                .rule
                .subject
                .term
                .take_if(|role| list("generic-roles").has(role));
            separation
                .rule
                .subject
                .words
                .take_if(|role| list("generic-roles").has(role));
            // "Claims that they entered" binds even those whom no rule lets enter one.
            draft.rule.origin = Origin::Gate;
            return [separation]
                .into_iter()
                .chain((!draft.rule.condition.is_always()).then_some(draft))
                .collect();
        }
        if sorted.unless.is_empty() {
            return vec![draft];
        }
        draft.rule.origin = match self.has_word_against() {
            true => Origin::Gate,
            false => Origin::Required,
        };
        let mut suggested = self.implying(
            &draft,
            Effect::Permit,
            Origin::Suggested,
            "“not unless” suggests that it is allowed once the condition holds",
        );
        suggested.rule.condition = Condition::any(sorted.unless.iter().cloned());
        suggested
            .rule
            .action
            .term
            .clone_from(&suggested.rule.action.words);
        suggested.doubts.insert(Doubt::OnlySuggested);
        vec![draft, suggested]
    }

    /// Whether its sentence, or one that it stands under, forbids or asks for approval. If not, it states only a duty.
    fn has_word_against(&self) -> bool {
        let (document, unit) = (&self.source.document, self.resolved.unit);
        let mut near = [unit].into_iter().chain(document.ancestors(unit));
        near.any(|each| withholds(&document.units[each].text))
    }

    fn implying(&self, from: &Draft, effect: Effect, origin: Origin, note: &str) -> Draft {
        let mut rule = Rule {
            effect,
            origin,
            condition: Condition::ALWAYS,
            limit: None,
            ..from.rule.clone()
        };

        rule.inferences.insert(Inference {
            note: note.into(),
            evidence: None,
            confidence: 90,
        });
        if effect == Effect::Deny && rule.action.words.as_deref() == Some("access") {
            rule.action.term = None;
        }
        Draft {
            rule,
            overrides: Vec::new(),
            doubts: BTreeSet::new(),
            ..from.clone()
        }
    }
}
