//! The prohibitions that follow from "only".

use std::collections::BTreeSet;

use super::{Draft, Drafter};
use crate::extract::Phrase;
use crate::lexicon::list;
use crate::policy::{Condition, Effect, Origin, Scope};
use crate::resolve::qualifiers::Sorted;

impl Drafter<'_> {
    pub fn implied(&self, permit: &Draft, sorted: &Sorted, on_phrases: &[Condition]) -> Vec<Draft> {
        let statement = &self.resolved.statement;
        if permit.rule.effect != Effect::Permit {
            return Vec::new();
        }
        let mut implied = Vec::new();
        if statement.only_subjects && permit.rule.subject.term.is_some() {
            implied.push(self.for_everyone_else(permit, sorted));
        }
        let confining: Vec<Condition> = sorted
            .only_when
            .iter()
            .chain(on_phrases.iter().filter(|_| statement.only_resources))
            .cloned()
            .collect();
        if !confining.is_empty() {
            let mut otherwise = self.forbidding(
                permit,
                Origin::Confined,
                "“only” forbids it in other circumstances",
            );
            // Each item under "only when:" is another way to be allowed.
            let alike = self.peers().filter(|other| {
                !std::ptr::eq(*other, statement)
                    && other.action.span.is_none()
                    && other.action.verb == statement.action.verb
                    && words(&other.subjects) == words(&statement.subjects)
                    && words(&other.resources) == words(&statement.resources)
            });
            let ways = alike.map(|other| Sorted::new(other, Effect::Permit).only_when);
            let ways = ways.filter(|way| !way.is_empty()).chain([confining]);
            let outside = Condition::any(ways.map(Condition::all)).negated();
            otherwise.rule.condition =
                Condition::all(statement.occasions.iter().cloned().chain([outside]));
            implied.push(otherwise);
        } else if statement.only_resources {
            let mut elsewhere = self.forbidding(
                permit,
                Origin::Exclusive,
                "“only” forbids it for anything else",
            );
            let alike = self
                .peers()
                .filter(|other| other.only_resources && other.action.verb == statement.action.verb);
            let except = alike
                .chain([statement])
                .flat_map(|other| words(&other.resources))
                .collect();
            aim_at_the_rest(&mut elsewhere, permit, except);
            implied.push(elsewhere);
        }
        if statement.only_action && !permit.widened {
            let mut otherwise = self.forbidding(
                permit,
                Origin::Exclusive,
                "“only” forbids every other action",
            );
            let alike = self.peers().filter(|other| {
                other.only_action && words(&other.subjects) == words(&statement.subjects)
            });
            otherwise.rule.action = Scope {
                except: alike
                    .chain([statement])
                    .map(|other| other.action.verb.clone())
                    .collect(),
                ..Scope::default()
            };
            implied.push(otherwise);
        }
        implied.into_iter().map(gate_for_the_authorised).collect()
    }

    fn forbidding(&self, permit: &Draft, origin: Origin, note: &str) -> Draft {
        let statement = &self.resolved.statement;
        let mut ban = self.implying(permit, Effect::Deny, origin, note);
        ban.rule.condition = Condition::all(statement.occasions.iter().cloned());
        if statement.agentless {
            ban.rule.subject = Scope::default();
        }
        ban
    }

    fn for_everyone_else(&self, permit: &Draft, sorted: &Sorted) -> Draft {
        let statement = &self.resolved.statement;
        let mut others = self.forbidding(permit, Origin::Exclusive, "“only” forbids everyone else");
        // "Only A and B may" excepts both, though they may be two items.
        let alike = self.peers().filter(|other| {
            other.only_subjects
                && other.action.verb == statement.action.verb
                && words(&other.resources) == words(&statement.resources)
        });
        others.rule.subject = Scope {
            except: alike
                .chain([statement])
                .flat_map(|other| words(&other.subjects))
                .collect(),
            ..Scope::default()
        };
        others
            .rule
            .subject
            .except
            .extend(self.employer_of(&statement.subjects));
        // "Only managers may approve refunds over $500" says nothing about smaller ones.
        let is_amount = |condition: &&Condition| {
            condition
                .atoms()
                .iter()
                .all(|atom| matches!(atom, Condition::Quantity(..)))
        };
        let amounts = sorted.when.iter().filter(is_amount);
        others.rule.condition = Condition::all(amounts.chain(&statement.occasions).cloned());
        others
    }

    /// An organisation acts through its staff, so what a document that speaks as "we" keeps for them is not forbidden to it.
    fn employer_of(&self, subjects: &[Phrase]) -> Option<String> {
        let cast = &self.source.cast;
        let name = cast
            .author_name()
            .filter(|_| cast.has_active_author && !cast.instructs)?;
        let is_staff = |subject: &Phrase| {
            let noun = subject.words.strip_prefix(name).unwrap_or(&subject.words);
            list("readers")
                .value(noun.trim())
                .is_some_and(|group| group.starts_with("employee"))
        };
        subjects.iter().any(is_staff).then(|| name.into())
    }
}

fn words(phrases: &[Phrase]) -> Vec<String> {
    phrases.iter().map(|phrase| phrase.words.clone()).collect()
}

/// Makes the prohibition that an "only" implies one on every resource but `except`.
fn aim_at_the_rest(elsewhere: &mut Draft, permit: &Draft, except: BTreeSet<String>) {
    // With nobody named, "only sealed letters may be sent" is about letters.
    let kind = permit
        .rule
        .resource
        .words
        .as_deref()
        .filter(|_| elsewhere.rule.subject.term.is_none())
        .and_then(|words| words.rsplit_once(' '));
    let kind = kind.map(|(_, noun)| noun.to_owned());
    elsewhere.widened = kind.is_none();
    elsewhere.rule.resource = Scope {
        term: kind.clone(),
        words: kind,
        except,
        span: None,
    };
}

/// "Only authorised persons" names no role, so anyone may be one. It is a gate on that fact.
fn gate_for_the_authorised(mut ban: Draft) -> Draft {
    let is_status = |party: &&String| {
        party
            .split_once(' ')
            .is_some_and(|(status, noun)| list("statuses").has(status) && list("persons").has(noun))
    };
    let status = ban.rule.subject.except.iter().find(is_status).cloned();
    if let Some(status) = status.filter(|_| ban.rule.origin == Origin::Exclusive) {
        let lacks = Condition::named(&format!("they count as {status}")).negated();
        ban.rule.condition = Condition::all([ban.rule.condition.clone(), lacks]);
        ban.rule.origin = Origin::Confined;
        ban.spares_the_permitted = status.starts_with("authori");
    }
    ban
}
