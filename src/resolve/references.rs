//! Filling the holes that a reader leaves: "we" and "you", pronouns, demonstratives, "do so", and what headings supply.

use std::collections::BTreeSet;

use super::Source;
use super::cast::{self, Cast, Party};
use super::headings;
use crate::extract::{Doubt, Force, Phrase, Qualifier, Reference, Statement};
use crate::lexicon::{self, list};
use crate::policy::Inference;

/// How many units back an antecedent is looked for.
const REACH: usize = 6;

/// A statement whose phrases name terms, or nothing.
#[derive(Clone)]
pub struct Resolved {
    pub unit: usize,
    pub statement: Statement,
    pub inferences: BTreeSet<Inference>,
}

pub struct Resolver<'a> {
    source: &'a Source<'a>,
    pub done: Vec<Resolved>,
}

type Slot = fn(&Statement) -> &Vec<Phrase>;

fn is_named(phrase: &Phrase) -> bool {
    matches!(phrase.reference, Reference::Name | Reference::Definite) && !phrase.words.is_empty()
}

fn wording(phrases: &[Phrase]) -> String {
    phrases
        .iter()
        .map(|phrase| phrase.words.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

fn without_spans(phrases: &[Phrase]) -> Vec<Phrase> {
    phrases
        .iter()
        .map(|phrase| Phrase {
            span: None,
            ..phrase.clone()
        })
        .collect()
}

impl<'a> Resolver<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            done: Vec::new(),
        }
    }

    pub fn add(&mut self, unit: usize, statement: &Statement) {
        let mut resolved = Resolved {
            unit,
            statement: statement.clone(),
            inferences: BTreeSet::new(),
        };
        for &other in &statement.rests_on {
            self.record(
                &mut resolved,
                "some of its words stand elsewhere".into(),
                Some(other),
                90,
            );
        }
        resolved.statement.subjects = statement
            .subjects
            .iter()
            .flat_map(|phrase| self.subject(&mut resolved, phrase))
            .collect();
        if statement.action.verb.is_empty() {
            return self.repeat(&resolved);
        }
        resolved.statement.resources = statement
            .resources
            .iter()
            .flat_map(|phrase| self.resource(&mut resolved, phrase))
            .collect();
        self.done.push(resolved);
    }

    fn record(&self, resolved: &mut Resolved, note: String, unit: Option<usize>, confidence: u8) {
        let evidence = unit
            .filter(|&unit| unit != resolved.unit)
            .map(|unit| self.source.ids[unit].clone());
        resolved.inferences.insert(Inference {
            note,
            evidence,
            confidence,
        });
    }

    /// The units that a reference in this one can look back to, nearest first. A heading ends the search.
    fn earlier(&self, unit: usize) -> impl Iterator<Item = usize> {
        // A reference in a lead-in looks back from the lead-in, past the other items.
        let start = self
            .source
            .lead_ins(unit)
            .last()
            .map_or(unit, |first| first + 1);
        let before = (start.saturating_sub(REACH)..start).rev();
        [unit]
            .into_iter()
            .chain(before.take_while(|&before| !self.source.document.units[before].is_heading()))
    }

    fn resolved_in(&self, unit: usize) -> impl DoubleEndedIterator<Item = &Statement> {
        let start = self.done.partition_point(|done| done.unit < unit);
        let end = self.done.partition_point(|done| done.unit <= unit);
        self.done[start..end].iter().map(|done| &done.statement)
    }

    /// The phrases that fit, from the nearest statement that has any in this slot.
    fn antecedent(&self, own: usize, slot: Slot, fits: impl Fn(&Phrase) -> bool) -> Option<Party> {
        self.nearest(self.earlier(own), slot, fits)
    }

    fn nearest(
        &self,
        mut units: impl Iterator<Item = usize>,
        slot: Slot,
        fits: impl Fn(&Phrase) -> bool,
    ) -> Option<Party> {
        units.find_map(|unit| {
            let fitting = |statement| {
                slot(statement)
                    .iter()
                    .filter(|phrase| is_named(phrase) && fits(phrase))
                    .cloned()
                    .collect::<Vec<_>>()
            };
            let phrases = self
                .resolved_in(unit)
                .rev()
                .map(fitting)
                .find(|phrases| !phrases.is_empty())?;
            Some(Party {
                phrases,
                evidence: Some(unit),
            })
        })
    }

    fn substitute(
        &self,
        resolved: &mut Resolved,
        phrase: &Phrase,
        party: Party,
        confidence: u8,
    ) -> Vec<Phrase> {
        let what = if phrase.words.is_empty() {
            "what it leaves unsaid".into()
        } else {
            format!("“{}”", phrase.words)
        };
        self.record(
            resolved,
            format!("{what} is taken to be {}", wording(&party.phrases)),
            party.evidence,
            confidence,
        );
        let inherit = |found: Phrase| Phrase {
            span: phrase.span,
            reference: Reference::Name,
            except: [&found.except[..], &phrase.except].concat(),
            conditions: [&found.conditions[..], &phrase.conditions].concat(),
            doubt: phrase.doubt.clone().or(found.doubt.clone()),
            ..found
        };
        party.phrases.into_iter().map(inherit).collect()
    }

    /// A pronoun stands for what the rule just before it names. With anything between, that is a guess, which holds a
    /// permit and may not narrow a prohibition's subject.
    fn pronoun(
        &self,
        resolved: &mut Resolved,
        phrase: &Phrase,
        slot: Slot,
        is_subject: bool,
    ) -> Option<Vec<Phrase>> {
        // A pronoun in an item looks first to the item before it, and one in a lead-in past all the items.
        let is_in_item =
            phrase.span.is_some() && self.source.lead_ins(resolved.unit).next().is_some();
        let beside = (resolved.unit.saturating_sub(1)..=resolved.unit)
            .rev()
            .filter(|_| is_in_item);
        let party = self
            .nearest(beside, slot, |_| true)
            .or_else(|| self.antecedent(resolved.unit, slot, |_| true))?;
        let own = self
            .source
            .lead_ins(resolved.unit)
            .last()
            .unwrap_or(resolved.unit);
        if party.evidence.is_some_and(|unit| unit + 1 < own) {
            if is_subject && resolved.statement.force == Force::Deny {
                return None;
            }
            resolved.statement.doubts.insert(Doubt::Guessed(
                phrase.words.clone(),
                wording(&party.phrases),
            ));
        }
        Some(self.substitute(resolved, phrase, party, 75))
    }

    fn subject(&self, resolved: &mut Resolved, phrase: &Phrase) -> Vec<Phrase> {
        let (unit, force, cast) = (resolved.unit, resolved.statement.force, &self.source.cast);
        let in_heading = || headings::role(self.source, unit);
        // Where "you" is defined, only a heading that speaks to its readers, or the nearest, narrows it.
        let is_close = |role: Party| {
            let units = &self.source.document.units;
            !cast.defines_readers
                || role.evidence.is_some_and(|heading| {
                    self.source.document.headings(unit).next() == Some(heading)
                        || lexicon::words(&units[heading].text).contains(&"you".into())
                })
        };
        let party = match phrase.reference {
            Reference::Name | Reference::Any => None,
            Reference::Definite | Reference::Demonstrative => {
                self.by_noun(unit, phrase, |statement| &statement.subjects)
            }
            // What an unknown "we" must not do, the likeliest author must not, and at work the readers must not.
            Reference::Author if force == Force::Deny && cast.author.is_none() => {
                let readers = cast.readers.iter().flat_map(|party| &party.phrases);
                let staff = readers.filter(|reader| reader.words == "employee");
                return staff
                    .cloned()
                    .chain(cast.chief_name.as_deref().map(cast::of_term))
                    .chain([unresolved(resolved, phrase)])
                    .collect();
            }
            Reference::Author => cast.author.clone(),
            Reference::Pronoun => {
                match self.pronoun(resolved, phrase, |statement| &statement.subjects, true) {
                    Some(phrases) => return phrases,
                    None => in_heading().filter(|role| self.goes_on_about(unit, phrase, role)),
                }
            }
            // Whoever reads a prohibition is bound by it, short of its author.
            Reference::Reader if force == Force::Deny && !in_heading().is_some_and(is_close) => {
                let except = cast
                    .author
                    .iter()
                    .flat_map(|author| author.phrases.clone())
                    .collect();
                return vec![Phrase {
                    except,
                    span: phrase.span,
                    ..Phrase::of(Reference::Any)
                }];
            }
            Reference::Reader | Reference::Addressed => in_heading().or_else(|| cast.you()),
            Reference::Elided => in_heading(),
            Reference::Unstated if force == Force::Oblige || resolved.statement.in_table => {
                in_heading()
            }
            Reference::Unstated if invites(&resolved.statement, cast) => {
                in_heading().or_else(|| cast.you())
            }
            Reference::Unstated
                if cast.has_active_author && is_sanction(&resolved.statement)
                    || cast.is_privacy_notice
                        && is_processing(
                            &resolved.statement,
                            &self.source.document.units[unit].text,
                        ) =>
            {
                cast.author.clone()
            }
            Reference::Unstated => None,
        };
        match party {
            Some(party) => self.substitute(resolved, phrase, party, 80),
            None => vec![unresolved(resolved, phrase)],
        }
    }

    fn resource(&self, resolved: &mut Resolved, phrase: &Phrase) -> Vec<Phrase> {
        let (unit, slot): (_, Slot) = (resolved.unit, |statement| &statement.resources);
        let party = match phrase.reference {
            Reference::Name | Reference::Any | Reference::Addressed | Reference::Elided => None,
            Reference::Author => self.source.cast.author.clone(),
            Reference::Reader => self.source.cast.you(),
            Reference::Pronoun if phrase.words.contains("sel") => Some(Party {
                phrases: resolved.statement.subjects.clone(),
                evidence: None,
            }),
            Reference::Pronoun => match self.pronoun(resolved, phrase, slot, false) {
                // A guess may not be all that a prohibition covers.
                Some(phrases) if resolved.statement.force == Force::Deny && is_guess(resolved) => {
                    return [phrases, vec![Phrase::of(Reference::Unstated)]].concat();
                }
                Some(phrases) => return phrases,
                None => headings::thing(self.source, unit)
                    .filter(|_| resolved.statement.force == Force::Deny),
            },
            Reference::Definite => self.by_noun(unit, phrase, slot),
            Reference::Demonstrative => self.by_noun(unit, phrase, slot).or_else(|| {
                let is_vague = list("collective-nouns").has(&phrase.words);
                self.antecedent(unit, slot, |_| is_vague)
            }),
            Reference::Unstated
                if resolved.statement.in_table || resolved.statement.only_subjects =>
            {
                headings::thing(self.source, unit)
            }
            Reference::Unstated => None,
        };
        match party {
            // A prohibition keeps its own words too, which may well be the wider.
            Some(party)
                if resolved.statement.force == Force::Deny
                    && (phrase.reference == Reference::Definite
                        || list("collective-nouns").has(&phrase.words)) =>
            {
                let own = Phrase {
                    reference: Reference::Name,
                    ..phrase.clone()
                };
                [self.substitute(resolved, phrase, party, 80), vec![own]].concat()
            }
            Some(party) => self.substitute(resolved, phrase, party, 80),
            None => vec![unresolved(resolved, phrase)],
        }
    }

    /// Whether "they" follows a sentence that opens with this role.
    fn goes_on_about(&self, unit: usize, pronoun: &Phrase, role: &Party) -> bool {
        let own = self.source.lead_ins(unit).last().unwrap_or(unit);
        let before = own
            .checked_sub(1)
            .map(|before| &self.source.document.units[before]);
        let opening = before.map(|before| before.text.to_lowercase());
        let opens = |role: &Phrase| {
            opening
                .as_ref()
                .is_some_and(|text| text.starts_with(&role.words))
        };
        pronoun.plural && role.phrases.iter().any(opens)
    }

    /// "Those keys" are the nearest phrase with the same noun. "The keys" are too, but only within the paragraph.
    fn by_noun(&self, own: usize, phrase: &Phrase, slot: Slot) -> Option<Party> {
        let units = &self.source.document.units;
        let is_capitalised = phrase
            .span
            .is_some_and(|span| units[own].text[span.range()].starts_with(char::is_uppercase));
        let is_definite = phrase.reference == Reference::Definite;
        if is_definite && (phrase.words.contains(' ') || is_capitalised) {
            return None;
        }
        let fits = |other: &Phrase| {
            other.head() == phrase.head()
                && (other.words.ends_with(&phrase.words) || other.words.starts_with(&phrase.words))
        };
        let is_near = |party: &Party| {
            !is_definite
                || party
                    .evidence
                    .is_some_and(|unit| units[unit].paragraph == units[own].paragraph)
        };
        self.antecedent(own, slot, fits)
            .filter(is_near)
            .filter(|party| !is_definite || wording(&party.phrases) != phrase.words)
    }

    /// The nearest unit that states a rule. The search never passes one that could not be read.
    fn last_rule(&self, own: usize) -> Option<usize> {
        let is_rule = |unit: &usize| {
            self.resolved_in(*unit)
                .any(|statement| statement.force != Force::Describe)
        };
        let is_unread = |unit: usize| unit != own && self.source.extracted[unit].loses_prohibition;
        self.earlier(own)
            .find(|&unit| is_rule(&unit) || is_unread(unit))
            .filter(is_rule)
    }

    /// "Do so" and "the same applies" repeat the last statements, with their qualifiers unless they have their own.
    fn repeat(&mut self, resolved: &Resolved) {
        let Some(unit) = self.last_rule(resolved.unit) else {
            return;
        };
        let all: Vec<Statement> = self
            .resolved_in(unit)
            .filter(|statement| statement.force != Force::Describe)
            .cloned()
            .collect();
        let last_force = all[all.len() - 1].force;
        for earlier in all
            .iter()
            .filter(|statement| statement.force == last_force || resolved.statement.repeats_force)
        {
            let mut copy = resolved.clone();
            let note = format!(
                "it repeats “{} {}”",
                earlier.action.verb,
                wording(&earlier.resources)
            );
            self.record(&mut copy, note, Some(unit), 85);
            inherit(&mut copy.statement, earlier);
            self.done.push(copy);
        }
    }
}

/// Whether a permit with no agent is of a kind that readers act on. "Your files may be read" is not.
fn invites(statement: &Statement, cast: &Cast) -> bool {
    let verb = &statement.action.verb;
    let is_for_readers = cast.instructs && list("handling-verbs").has(verb)
        || cast.readers.is_some() && list("petitioning-verbs").has(verb)
        || cast.binds_own_people() && list("working-verbs").has(verb);
    statement.force == Force::Permit
        && is_for_readers
        && statement
            .resources
            .iter()
            .all(|resource| !resource.is_readers)
}

fn is_guess(resolved: &Resolved) -> bool {
    let mut doubts = resolved.statement.doubts.iter();
    doubts.any(|doubt| matches!(doubt, Doubt::Guessed(..)))
}

/// In a privacy notice, "your data may be shared" tells what its author may do.
fn is_processing(statement: &Statement, sentence: &str) -> bool {
    let is_data = |resource: &Phrase| list("data-nouns").has(resource.head());
    statement.force == Force::Permit
        && statement.agentless
        && !sentence.contains("ed by ")
        && list("processing-verbs").has(&statement.action.verb)
        && statement.resources.iter().all(is_data)
}

fn is_sanction(statement: &Statement) -> bool {
    let is_readers = |resource: &Phrase| resource.is_readers || !statement.qualifiers.is_empty();
    statement.force == Force::Permit
        && list("sanctions").has(&statement.action.verb)
        && statement.resources.iter().all(is_readers)
}

/// A guess may not narrow a prohibition, and leaves a permit held.
fn unresolved(resolved: &mut Resolved, phrase: &Phrase) -> Phrase {
    let is_vague = phrase.reference == Reference::Demonstrative
        && !phrase.words.contains(' ')
        && list("collective-nouns").has(&phrase.words);
    if phrase.reference == Reference::Pronoun || is_vague {
        resolved
            .statement
            .doubts
            .insert(Doubt::Unresolved(phrase.words.clone()));
    }
    let (words, reference) = match phrase.reference {
        Reference::Pronoun => ("", Reference::Unstated),
        // One answer, to who "you" is, settles all of these.
        Reference::Addressed if resolved.statement.force == Force::Permit => {
            ("you", Reference::Name)
        }
        Reference::Addressed | Reference::Elided => ("", Reference::Unstated),
        Reference::Author => ("we", Reference::Name),
        Reference::Demonstrative | Reference::Reader => (&*phrase.words, Reference::Name),
        other => (&*phrase.words, other),
    };
    Phrase {
        words: words.into(),
        reference,
        ..phrase.clone()
    }
}

fn inherit(own: &mut Statement, earlier: &Statement) {
    if own.repeats_force {
        own.force = earlier.force;
        let is_thing = |phrase: &Phrase| {
            is_named(phrase) && !phrase.is_actor && lexicon::is_word(phrase.head())
        };
        if own.subjects.iter().all(is_thing) && !own.resources.iter().any(is_named) {
            own.resources = std::mem::take(&mut own.subjects);
        }
        if own
            .subjects
            .iter()
            .all(|phrase| phrase.reference == Reference::Unstated)
        {
            (own.subjects, own.only_subjects) =
                (without_spans(&earlier.subjects), earlier.only_subjects);
        }
    }
    let is_condition = |qualifier: &Qualifier| {
        !matches!(qualifier, Qualifier::Overrides(_) | Qualifier::YieldsTo(..))
    };
    let is_restated = |old: &Qualifier| {
        own.qualifiers.iter().any(|new| match (old, new) {
            (Qualifier::When(old), Qualifier::When(new)) => {
                old.facts().next().is_none()
                    && old.atoms().iter().zip(new.atoms()).any(|(old, new)| {
                        std::mem::discriminant(*old) == std::mem::discriminant(new)
                    })
            }
            _ => false,
        })
    };
    // A permit keeps every limit that it does not restate; a prohibition with limits of its own keeps none.
    let keeps = |old: &&Qualifier| match own.force {
        Force::Deny => earlier.force == Force::Deny && !own.qualifiers.iter().any(is_condition),
        _ => {
            !is_restated(old)
                && (earlier.force != Force::Deny || !matches!(old, Qualifier::Unless(_)))
        }
    };
    let kept: Vec<Qualifier> = earlier
        .qualifiers
        .iter()
        .filter(|old| is_condition(old))
        .filter(keeps)
        .cloned()
        .collect();
    own.qualifiers.extend(kept);
    own.action.verb.clone_from(&earlier.action.verb);
    if !own.repeats_force || !own.resources.iter().any(is_named) {
        own.resources = without_spans(&earlier.resources);
    }
    own.doubts.extend(
        earlier
            .doubts
            .iter()
            .filter(|doubt| earlier.force == Force::Permit || !doubt.is_about_reading())
            .cloned(),
    );
    // "Pilots may sign; others may not."
    for others in own
        .subjects
        .iter_mut()
        .filter(|phrase| own.force == Force::Deny && phrase.words == "other")
    {
        *others = Phrase {
            except: earlier.subjects.clone(),
            ..Phrase::of(Reference::Any)
        };
    }
}
