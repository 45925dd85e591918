//! From resolved statements to rules in the document's own words, with the rules that they imply.

use super::qualifiers::Sorted;
use super::references::{Resolved, Resolver};
use super::{Source, doubts};
use crate::extract::{Citation, Phrase, Qualifier, Reference, Statement};
use crate::lexicon::{self, list};
use crate::policy::{Condition, Effect, Inference, Kind, Mention, Origin, Rule, Scope, Span};

/// A sentence whose conjunctions multiply into more rules than this is left unread.
pub const MOST_RULES_A_SENTENCE: usize = 2000;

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
    /// What "including" puts beneath its subject and its resource.
    pub examples: Vec<(Kind, String, String)>,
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
            examples: Vec::new(),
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
        if let Some((effect, reasons)) = doubts::weigh(source, resolved) {
            // "Only A and B may" excepts both, though their qualifiers may have parted them.
            let peers = done[done.partition_point(|other| other.unit < resolved.unit)..]
                .iter()
                .take_while(|other| other.unit == resolved.unit);
            let siblings = done
                .iter()
                .take_while(|_| resolved.statement.only_subjects)
                .filter(|other| {
                    other.unit != resolved.unit && shares_lead_in(source, other.unit, resolved.unit)
                });
            let alike = |other: &&Resolved| {
                other.statement.only_subjects
                    && other.statement.action.verb == resolved.statement.action.verb
                    && other
                        .statement
                        .resources
                        .iter()
                        .map(|phrase| &phrase.words)
                        .eq(resolved
                            .statement
                            .resources
                            .iter()
                            .map(|phrase| &phrase.words))
            };
            let exclusive: Vec<&Phrase> = peers
                .chain(siblings)
                .filter(alike)
                .flat_map(|other| &other.statement.subjects)
                .collect();
            Drafter {
                source,
                document,
                resolved,
                effect,
                reasons,
                exclusive,
            }
            .draft_into(&mut drafts);
        }
    }
    drafts
}

fn shares_lead_in(source: &Source, one: usize, other: usize) -> bool {
    source.parsed[one]
        .passage
        .lead_ins
        .last()
        .is_some_and(|lead_in| source.parsed[other].passage.lead_ins.last() == Some(lead_in))
}

struct Drafter<'a> {
    source: &'a Source<'a>,
    document: usize,
    resolved: &'a Resolved,
    effect: Effect,
    reasons: Vec<String>,
    exclusive: Vec<&'a Phrase>,
}

impl Drafter<'_> {
    /// A span in the passage as a span in the sentence's own text.
    fn own_span(&self, span: Option<Span>) -> Option<Span> {
        let own = self.source.parsed[self.resolved.unit].passage.own;
        span.filter(|span| own.start <= span.start && span.end <= own.end)
            .map(|span| Span::new(span.start - own.start, span.end - own.start))
    }

    fn scope(&self, phrase: &Phrase) -> Scope {
        let words = Some(phrase.words.clone()).filter(|words| {
            !matches!(phrase.reference, Reference::Any | Reference::Unstated) && !words.is_empty()
        });
        // Keeping or destroying every copy of a thing is doing so to the thing.
        let whole = |words: String| {
            words
                .split_once(" of ")
                .filter(|(part, _)| self.effect != Effect::Permit && list("portions").has(part))
                .map_or(words.clone(), |(_, whole)| whole.into())
        };
        let words = words.map(whole);
        Scope {
            term: words.clone(),
            words,
            span: self.own_span(phrase.span),
            except: phrase
                .except
                .iter()
                .map(|excluded| excluded.words.clone())
                .collect(),
        }
    }

    fn draft_into(&self, drafts: &mut Vec<Draft>) {
        let (statement, sorted) = (
            &self.resolved.statement,
            Sorted::new(&self.resolved.statement, self.effect),
        );
        // "Must use it only for research" lets them use it for research.
        let confined =
            !sorted.only_when.is_empty() || statement.only_resources || statement.only_subjects;
        let effect = if self.effect == Effect::Oblige && confined {
            Effect::Permit
        } else {
            self.effect
        };
        for (subject, resource) in statement.subjects.iter().flat_map(|subject| {
            statement
                .resources
                .iter()
                .map(move |resource| (subject, resource))
        }) {
            let broad = effect == Effect::Deny && statement.action.verb == "access";
            let action = Scope {
                term: (!broad).then(|| statement.action.verb.clone()),
                words: Some(statement.action.verb.clone()),
                span: self.own_span(statement.action.span),
                ..Scope::default()
            };
            let mut rule = Rule::new(
                effect,
                &self.source.ids[self.resolved.unit],
                [self.scope(subject), action, self.scope(resource)],
            );
            // "Their records" narrows a permit to their own. Only "their own" narrows a prohibition.
            let says_own = self.source.parsed[self.resolved.unit]
                .passage
                .text
                .to_lowercase()
                .contains(" own ");
            let on_phrases: Vec<Condition> = subject
                .conditions
                .iter()
                .chain(&resource.conditions)
                .filter(|condition| {
                    effect == Effect::Permit
                        || says_own
                        || !matches!(condition, Condition::Fact(fact) if fact.id == "own")
                })
                .cloned()
                .collect();
            let exceptions = sorted.unless.iter().cloned().map(Condition::negated);
            rule.condition = Condition::all(
                sorted
                    .when
                    .iter()
                    .chain(&sorted.only_when)
                    .chain(&on_phrases)
                    .cloned()
                    .chain(exceptions),
            );
            (rule.limit, rule.patterns, rule.inferences) = (
                sorted.limit.clone(),
                statement.patterns.join(" > "),
                self.resolved.inferences.clone(),
            );
            if effect == Effect::Permit {
                rule.held_because
                    .extend(self.reasons.iter().chain(&statement.doubts).cloned());
                rule.held_because.extend(
                    (subject.reference == Reference::Unstated)
                        .then(|| "it does not say who may".into()),
                );
                rule.held_because.extend(
                    rule.resource
                        .term
                        .is_none()
                        .then(|| "it does not name a resource".into()),
                );
            }
            let draft = self.draft(rule, subject, resource);
            let implied = self.implied(&draft, &sorted, &on_phrases);
            drafts.extend(self.stated(draft, &sorted).into_iter().chain(implied));
        }
    }

    fn draft(&self, rule: Rule, subject: &Phrase, resource: &Phrase) -> Draft {
        let qualifiers = &self.resolved.statement.qualifiers;
        let examples = |kind: Kind, phrase: &Phrase| {
            phrase
                .examples
                .iter()
                .filter(|example| example.reference != Reference::Pronoun)
                .map(|example| (kind, example.words.clone(), phrase.words.clone()))
                .collect::<Vec<_>>()
        };
        let words = lexicon::words(&self.source.parsed[self.resolved.unit].passage.text);
        Draft {
            overrides: qualifiers
                .iter()
                .filter_map(|qualifier| {
                    if let Qualifier::Overrides(cited) = qualifier {
                        Some(cited.clone())
                    } else {
                        None
                    }
                })
                .collect(),
            yields_to: qualifiers
                .iter()
                .filter_map(|qualifier| {
                    if let Qualifier::YieldsTo(cited, words) = qualifier {
                        Some((cited.clone(), words.clone()))
                    } else {
                        None
                    }
                })
                .collect(),
            follows_access: self.resolved.unit > 0 && list("attaching-phrases").occurs_in(&words),
            widened: resource.reference == Reference::Unstated,
            examples: [
                examples(Kind::Role, subject),
                examples(Kind::Resource, resource),
            ]
            .concat(),
            ..Draft::new(rule, self.document, self.resolved.unit)
        }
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
        draft.rule.origin = Origin::Gate;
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
        suggested
            .rule
            .held_because
            .insert("the text only says when it is not forbidden".into());
        vec![draft, suggested]
    }

    fn implying(&self, from: &Draft, effect: Effect, origin: Origin, note: &str) -> Draft {
        let mut rule = Rule {
            effect,
            origin,
            condition: Condition::ALWAYS,
            limit: None,
            ..from.rule.clone()
        };
        rule.held_because.clear();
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
            examples: Vec::new(),
            ..from.clone()
        }
    }

    /// The prohibitions that follow from "only".
    fn implied(&self, permit: &Draft, sorted: &Sorted, on_phrases: &[Condition]) -> Vec<Draft> {
        let statement = &self.resolved.statement;
        let is_possibility = self
            .reasons
            .iter()
            .any(|reason| reason.contains("possibility"))
            && self.source.classes[self.resolved.unit].policy < 0.5;
        if permit.rule.effect != Effect::Permit
            || is_possibility
            || statement.unmarked && self.source.classes[self.resolved.unit].policy < 0.5
        {
            return Vec::new();
        }
        let mut implied = Vec::new();
        if statement.only_subjects && permit.rule.subject.term.is_some() {
            let mut others = self.implying(
                permit,
                Effect::Deny,
                Origin::Exclusive,
                "“only” forbids everyone else",
            );
            others.rule.subject = Scope {
                except: self
                    .exclusive
                    .iter()
                    .map(|phrase| phrase.words.clone())
                    .collect(),
                ..Scope::default()
            };
            // "Only managers may approve refunds over $500" says nothing about smaller ones.
            let about_the_resource = |condition: &&Condition| {
                condition
                    .atoms()
                    .iter()
                    .all(|atom| matches!(atom, Condition::Quantity(..)))
            };
            others.rule.condition = Condition::all(
                sorted
                    .when
                    .iter()
                    .filter(about_the_resource)
                    .chain(&statement.only_within)
                    .cloned(),
            );
            implied.push(others);
        }
        let confining: Vec<Condition> = sorted
            .only_when
            .iter()
            .chain(on_phrases.iter().filter(|_| statement.only_resources))
            .cloned()
            .collect();
        if !confining.is_empty() {
            let mut otherwise = self.implying(
                permit,
                Effect::Deny,
                Origin::Confined,
                "“only” forbids it in other circumstances",
            );
            otherwise.rule.condition = Condition::all(confining).negated();
            implied.push(otherwise);
        } else if statement.only_resources && permit.rule.subject.term.is_some() {
            let mut elsewhere = self.implying(
                permit,
                Effect::Deny,
                Origin::Exclusive,
                "“only” forbids it for anything else",
            );
            elsewhere.rule.resource = Scope {
                except: statement
                    .resources
                    .iter()
                    .map(|phrase| phrase.words.clone())
                    .collect(),
                ..Scope::default()
            };
            elsewhere.widened = true;
            implied.push(elsewhere);
        }
        if statement.only_action && !permit.widened {
            let mut otherwise = self.implying(
                permit,
                Effect::Deny,
                Origin::Exclusive,
                "“only” forbids every other action",
            );
            let peers = self.source.extracted[self.resolved.unit]
                .statements
                .iter()
                .filter(|other| other.only_action && other.subjects == statement.subjects);
            otherwise.rule.action = Scope {
                except: peers
                    .map(|other| other.action.verb.clone())
                    .chain([statement.action.verb.clone()])
                    .collect(),
                ..Scope::default()
            };
            implied.push(otherwise);
        }
        implied
    }
}
