//! Filling a statement's holes: pronouns, demonstratives, "do so", and what headings supply.

use std::collections::BTreeSet;

use super::Source;
use crate::extract::{Definition, Force, Phrase, Qualifier, Reference, Statement};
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
    pub source: &'a Source<'a>,
    definitions: Vec<&'a Definition>,
    pub done: Vec<Resolved>,
}

/// Phrases that a reference could stand for, and the unit that they are in.
pub struct Candidate {
    pub phrases: Vec<Phrase>,
    pub unit: usize,
    /// Others that it could as well be.
    pub rivals: Vec<Phrase>,
}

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

impl<'a> Resolver<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            definitions: source
                .analysed
                .extracted
                .iter()
                .flat_map(|found| &found.definitions)
                .collect(),
            done: Vec::new(),
        }
    }

    pub fn add(&mut self, unit: usize, statement: &Statement) {
        let mut resolved = Resolved {
            unit,
            statement: statement.clone(),
            inferences: BTreeSet::new(),
        };
        for &lead_in in self.source.parsed[unit].passage.lead_ins.iter().take(4) {
            self.record(
                &mut resolved,
                "it is read together with another part of its list".into(),
                lead_in,
                95,
            );
        }
        resolved.statement.subjects = statement
            .subjects
            .iter()
            .flat_map(|phrase| self.subject(&mut resolved, phrase))
            .collect();
        if statement.action.verb.is_empty() {
            return self.repeat(resolved);
        } else if statement.repeats_force {
            self.extend(&mut resolved);
        }
        resolved.statement.resources = statement
            .resources
            .iter()
            .flat_map(|phrase| self.resource(&mut resolved, phrase))
            .collect();
        self.finish(resolved);
    }

    fn finish(&mut self, mut resolved: Resolved) {
        let is_permit = resolved.statement.force == Force::Permit;
        for limit in super::neighbours::limiting(self.source, resolved.unit, &resolved.statement)
            .into_iter()
            .filter(|_| is_permit)
        {
            let units = &self.source.document.units;
            let beneath = (limit + 1..units.len()).take_while(|&later| {
                units[limit].text.ends_with(':')
                    && self
                        .source
                        .document
                        .ancestors(later)
                        .any(|above| above == limit)
            });
            let wording: Vec<&str> = [limit]
                .into_iter()
                .chain(beneath.take(REACH))
                .map(|unit| units[unit].text.as_str())
                .collect();
            resolved
                .statement
                .qualifiers
                .push(Qualifier::When(super::neighbours::respecting(
                    &wording.join(" "),
                )));
            self.record(
                &mut resolved,
                "another sentence limits it".into(),
                limit,
                70,
            );
        }
        self.done.push(resolved);
    }

    fn record(&self, resolved: &mut Resolved, note: String, unit: usize, confidence: u8) {
        resolved.inferences.insert(Inference {
            note,
            evidence: (unit != resolved.unit).then(|| self.source.ids[unit].clone()),
            confidence,
        });
    }

    /// The units that a reference in this one can look back to, nearest first. A heading ends the search.
    fn earlier(&self, unit: usize) -> Vec<usize> {
        let (units, passage) = (
            &self.source.document.units,
            &self.source.parsed[unit].passage,
        );
        // A reference in a lead-in looks back from the lead-in, past the other items.
        let start = passage
            .lead_ins
            .iter()
            .copied()
            .min()
            .map_or(unit, |first| first.min(unit));
        [unit]
            .into_iter()
            .chain(
                (start.saturating_sub(REACH)..start)
                    .rev()
                    .take_while(|&before| !units[before].is_heading()),
            )
            .collect()
    }

    fn resolved_in(&self, unit: usize) -> impl DoubleEndedIterator<Item = &Statement> {
        let start = self.done.partition_point(|done| done.unit < unit);
        let end = self.done.partition_point(|done| done.unit <= unit);
        self.done[start..end].iter().map(|done| &done.statement)
    }

    /// The phrases that a unit's statements have in one slot, from the last clause that fills it.
    fn slot_in(&self, unit: usize, slot: fn(&Statement) -> &Vec<Phrase>) -> Vec<Phrase> {
        let Some(last) = self
            .resolved_in(unit)
            .rfind(|statement| slot(statement).iter().any(is_named))
        else {
            return Vec::new();
        };
        let mut phrases: Vec<Phrase> = self
            .resolved_in(unit)
            .filter(|statement| statement.action.span == last.action.span)
            .flat_map(slot)
            .filter(|phrase| is_named(phrase))
            .cloned()
            .collect();
        phrases.dedup();
        phrases
    }

    /// The phrases that stand before `phrase` in its own unit, or all of an earlier unit's.
    fn mentions_before(
        &self,
        unit: usize,
        own: usize,
        phrase: &Phrase,
    ) -> impl Iterator<Item = (bool, &Phrase)> {
        let (found, start) = (
            &self.source.extracted[unit],
            phrase.span.map(|span| span.start),
        );
        let mentions = found
            .mentions
            .iter()
            .enumerate()
            .map(|(at, mention)| (at < found.topics, mention));
        mentions.filter(move |(_, mention)| {
            unit != own
                || mention
                    .span
                    .zip(start)
                    .is_some_and(|(span, start)| span.end <= start)
        })
    }

    fn substitute(
        &self,
        resolved: &mut Resolved,
        phrase: &Phrase,
        candidate: Candidate,
        confidence: u8,
    ) -> Vec<Phrase> {
        let Candidate {
            mut phrases,
            unit,
            rivals,
        } = candidate;
        let what = if phrase.words.is_empty() || phrase.reference == Reference::Unstated {
            "what it leaves unsaid".to_owned()
        } else {
            format!("“{}”", phrase.words)
        };
        self.record(
            resolved,
            format!("{what} is taken to be {}", wording(&phrases)),
            unit,
            if rivals.is_empty() { confidence } else { 50 },
        );
        if !rivals.is_empty() {
            resolved.statement.doubts.insert(format!(
                "{what} could be {} or {}",
                wording(&phrases),
                wording(&rivals)
            ));
            phrases.extend(
                rivals
                    .into_iter()
                    .filter(|_| resolved.statement.force == Force::Deny),
            );
        }
        let inherit = |found: Phrase| Phrase {
            span: phrase.span,
            reference: Reference::Name,
            except: [&found.except[..], &phrase.except].concat(),
            conditions: [&found.conditions[..], &phrase.conditions].concat(),
            examples: Vec::new(),
            ..found
        };
        phrases.into_iter().map(inherit).collect()
    }

    fn subject(&self, resolved: &mut Resolved, phrase: &Phrase) -> Vec<Phrase> {
        let (unit, force) = (resolved.unit, resolved.statement.force);
        let is_subjectless = phrase.span.is_some() || resolved.statement.patterns == ["table"];
        let found = match phrase.reference {
            Reference::Name | Reference::Any => None,
            Reference::Definite | Reference::Demonstrative => {
                self.by_noun(unit, phrase).map(|found| (found, 85))
            }
            Reference::Pronoun => self
                .earlier_actor(unit, phrase)
                .map(|found| (found, 85))
                .or_else(|| self.role_in_heading(unit).map(|found| (found, 75))),
            Reference::Reader => self.role_in_heading(unit).map(|found| (found, 80)),
            // An agentless prohibition binds everyone, and an agentless permit names nobody.
            Reference::Unstated if is_subjectless => self
                .listed_under(unit)
                .or_else(|| self.role_in_heading(unit))
                .map(|found| (found, 80)),
            Reference::Unstated
                if matches!(force, Force::Oblige | Force::Describe)
                    || resolved.statement.imperative =>
            {
                self.role_in_heading(unit).map(|found| (found, 75))
            }
            Reference::Unstated => None,
        };
        match found {
            Some((found, confidence)) => self.substitute(resolved, phrase, found, confidence),
            None if phrase.reference == Reference::Reader
                && (self.defines("you") || self.long_names("you").next().is_some()) =>
            {
                vec![Phrase {
                    words: "you".into(),
                    reference: Reference::Name,
                    ..phrase.clone()
                }]
            }
            // A guess may not narrow a prohibition, and leaves a permit held.
            None => {
                match self
                    .promising_party()
                    .filter(|_| phrase.reference == Reference::Reader && force != Force::Deny)
                {
                    Some(party) => {
                        resolved
                            .statement
                            .doubts
                            .insert(format!("“you” seems to be the {}", wording(&party.phrases)));
                        self.substitute(resolved, phrase, party, 60)
                    }
                    None => vec![self.unresolved(resolved, phrase)],
                }
            }
        }
    }

    /// The party that makes most of the latest promises, as in "the tenant agrees to".
    fn promising_party(&self) -> Option<Candidate> {
        let promises = self
            .done
            .iter()
            .rev()
            .take(20 * REACH)
            .filter(|done| done.statement.patterns.contains(&"agrees-to"));
        let parties: Vec<_> = promises
            .filter_map(|done| {
                Some((
                    done.statement
                        .subjects
                        .first()
                        .filter(|party| is_named(party))?,
                    done.unit,
                ))
            })
            .collect();
        let makes_most = |(party, _): &&(&Phrase, usize)| {
            parties
                .iter()
                .filter(|(other, _)| other.words == party.words)
                .count()
                * 3
                > parties.len() * 2
        };
        parties
            .iter()
            .find(makes_most)
            .map(|&(party, unit)| Candidate {
                phrases: vec![party.clone()],
                unit,
                rivals: Vec::new(),
            })
    }

    fn defines(&self, words: &str) -> bool {
        self.definitions
            .iter()
            .any(|definition| matches!(definition, Definition::Term(term) if term == words))
    }

    pub fn long_names(&self, words: &str) -> impl Iterator<Item = &String> {
        self.definitions
            .iter()
            .filter_map(move |definition| match definition {
                Definition::Alias { short, long } if short == words => Some(long),
                _ => None,
            })
    }

    fn unresolved(&self, resolved: &mut Resolved, phrase: &Phrase) -> Phrase {
        if matches!(
            phrase.reference,
            Reference::Demonstrative | Reference::Pronoun | Reference::Reader
        ) {
            resolved
                .statement
                .doubts
                .insert(format!("it is not clear what “{}” refers to", phrase.words));
        }
        let reference = match phrase.reference {
            Reference::Pronoun | Reference::Reader => Reference::Unstated,
            Reference::Demonstrative => Reference::Name,
            other => other,
        };
        Phrase {
            reference,
            ..phrase.clone()
        }
    }

    fn resource(&self, resolved: &mut Resolved, phrase: &Phrase) -> Vec<Phrase> {
        let unit = resolved.unit;
        let from_heading = || self.thing_in_heading(unit).map(|found| (found, 75));
        let found = match phrase.reference {
            Reference::Name | Reference::Any | Reference::Reader => None,
            Reference::Pronoun if phrase.words.contains("sel") => Some((
                Candidate {
                    phrases: resolved.statement.subjects.clone(),
                    unit,
                    rivals: Vec::new(),
                },
                95,
            )),
            Reference::Definite => self.by_noun(unit, phrase).map(|found| (found, 80)),
            Reference::Demonstrative => self
                .by_noun(unit, phrase)
                .or_else(|| {
                    self.earlier_thing(unit, phrase)
                        .filter(|_| list("collective-nouns").has(&phrase.words))
                })
                .map(|found| (found, 85))
                .or_else(|| from_heading().filter(|_| list("collective-nouns").has(&phrase.words))),
            Reference::Pronoun => self
                .earlier_thing(unit, phrase)
                .map(|found| (found, 80))
                .or_else(from_heading),
            Reference::Unstated if resolved.statement.nominal => from_heading().or_else(|| {
                self.earlier_thing(unit, phrase)
                    .filter(|found| {
                        found
                            .phrases
                            .iter()
                            .all(|thing| !list("not-resources").has(thing.head()))
                            && self.source.document.units[found.unit].paragraph
                                == self.source.document.units[unit].paragraph
                    })
                    .map(|found| (found, 65))
            }),
            // "Only inspectors may sign", under "Certificates".
            Reference::Unstated => from_heading().filter(|(found, _)| {
                !resolved.statement.unmarked
                    && resolved.statement.force == Force::Permit
                    && found.phrases.iter().all(|thing| thing.plural)
                    && Some(found.unit) == self.source.document.headings(unit).next()
                    && resolved.statement.action.span.is_some_and(|verb| {
                        let rest = &self.source.parsed[unit].passage.text[verb.end..];
                        let has_own_object = list("choosing-prepositions")
                            .prefix_of(&lexicon::words(rest))
                            .is_some();
                        rest.starts_with(['.', ','])
                            || !resolved.statement.qualifiers.is_empty() && !has_own_object
                    })
            }),
        };
        match found {
            Some((found, confidence)) => self.substitute(resolved, phrase, found, confidence),
            None if phrase.reference == Reference::Reader => {
                vec![Phrase {
                    words: "you".into(),
                    reference: Reference::Name,
                    ..phrase.clone()
                }]
            }
            None => vec![self.unresolved(resolved, phrase)],
        }
    }

    /// "Those keys" are the nearest phrase with the same noun. "The keys" are too, but only within the paragraph.
    fn by_noun(&self, own: usize, phrase: &Phrase) -> Option<Candidate> {
        let document = &self.source.document;
        let definite = phrase.reference == Reference::Definite;

        let capitalised = phrase.span.is_some_and(|span| {
            self.source.parsed[own].passage.text[span.range()].starts_with(char::is_uppercase)
        });
        if definite && (phrase.words.contains(' ') || capitalised || self.defines(&phrase.words)) {
            return None;
        }
        let fits = |other: &&Phrase| {
            is_named(other)
                && other.head() == phrase.head()
                && (other.words.ends_with(&phrase.words) || other.words.starts_with(&phrase.words))
        };
        let near = self.earlier(own).into_iter().filter(|&unit| {
            !definite || document.units[unit].paragraph == document.units[own].paragraph
        });
        let far = (own.saturating_sub(4 * REACH)..own)
            .rev()
            .filter(|_| !definite);
        // "The register" is the one in its heading, though "the records" under "Sales records" may be any.
        let headings = document.headings(own).take(if definite {
            usize::from(!phrase.plural && !phrase.is_actor)
        } else {
            2
        });
        near.chain(headings).chain(far).find_map(|unit| {
            let named = || {
                self.resolved_in(unit)
                    .flat_map(|statement| statement.resources.iter().chain(&statement.subjects))
            };
            let in_rules = named()
                .filter(fits)
                .filter(|other| other.span != phrase.span || unit != own);
            let mut phrases: Vec<Phrase> = in_rules.cloned().collect();
            if phrases.is_empty() {
                phrases.extend(
                    self.mentions_before(unit, own, phrase)
                        .map(|(_, mention)| mention)
                        .find(fits)
                        .cloned(),
                );
            }
            // An acronym stands for its noun too: "SARs", then "such reports".
            let is_short_for = |other: &&Phrase| {
                self.long_names(&other.words)
                    .any(|long| long.ends_with(&phrase.words))
            };
            if phrases.is_empty() && !definite {
                phrases.extend(named().find(is_short_for).cloned());
            }
            phrases.sort_by(|a, b| a.words.cmp(&b.words));
            phrases.dedup_by(|a, b| a.words == b.words);
            (!phrases.is_empty()).then_some(Candidate {
                phrases,
                unit,
                rivals: Vec::new(),
            })
        })
    }

    fn earlier_actor(&self, own: usize, phrase: &Phrase) -> Option<Candidate> {
        let is_thing = phrase.words == "it";
        let mut found = self.earlier(own).into_iter().filter_map(|unit| {
            let acts =
                |other: &&Phrase| other.is_actor || is_thing || !lexicon::is_word(other.head());
            let mentions: Vec<(bool, &Phrase)> = self
                .mentions_before(unit, own, phrase)
                .filter(|(_, mention)| acts(mention))
                .collect();
            let topics: Vec<Phrase> = mentions
                .iter()
                .filter(|(is_topic, _)| *is_topic)
                .map(|(_, mention)| (*mention).clone())
                .collect();
            let is_rule = self.resolved_in(unit).any(|statement| !statement.unmarked);
            let subjects: Vec<Phrase> = self
                .slot_in(unit, |statement| &statement.subjects)
                .into_iter()
                .filter(|subject| is_rule || acts(&subject))
                .collect();
            let objects: Vec<Phrase> = self
                .slot_in(unit, |statement| &statement.resources)
                .into_iter()
                .filter(|object| object.is_actor && object.plural == phrase.plural)
                .collect();
            match [subjects, topics]
                .into_iter()
                .find(|phrases| !phrases.is_empty())
            {
                Some(phrases) => Some((
                    Candidate {
                        rivals: objects
                            .into_iter()
                            .filter(|object| !phrases.contains(object))
                            .collect(),
                        phrases,
                        unit,
                    },
                    true,
                )),
                None => {
                    mentions
                        .iter()
                        .find(|(_, mention)| mention.is_actor)
                        .map(|(_, mention)| {
                            (
                                Candidate {
                                    phrases: vec![(*mention).clone()],
                                    unit,
                                    rivals: Vec::new(),
                                },
                                false,
                            )
                        })
                }
            }
        });
        // In "If a customer complains, they may", the customer competes with the last sentence's subject.
        let (first, is_subject) = found.next()?;
        match found
            .find(|(_, is_subject)| *is_subject)
            .filter(|_| !is_subject)
        {
            Some((earlier, _))
                if wording(&earlier.phrases) != wording(&first.phrases)
                    && earlier
                        .phrases
                        .iter()
                        .all(|phrase| phrase.is_actor || !lexicon::is_word(phrase.head())) =>
            {
                Some(Candidate {
                    rivals: first.phrases,
                    ..earlier
                })
            }
            _ => Some(first),
        }
    }

    fn earlier_thing(&self, own: usize, phrase: &Phrase) -> Option<Candidate> {
        self.earlier(own).into_iter().find_map(|unit| {
            let mut phrases = self.slot_in(unit, |statement| &statement.resources);
            let is_rule = self.resolved_in(unit).any(|statement| !statement.unmarked);
            let things: Vec<(bool, &Phrase)> = self
                .mentions_before(unit, own, phrase)
                .filter(|(is_topic, mention)| {
                    !mention.is_actor
                        && (unit != own
                            || !is_topic
                            || phrase.span.is_none()
                            || phrase.plural == mention.plural && lexicon::is_word(mention.head()))
                })
                .collect();
            let topics: Vec<Phrase> = things
                .iter()
                .filter(|(is_topic, _)| *is_topic)
                .map(|(_, thing)| (*thing).clone())
                .collect();
            if !is_rule && !topics.is_empty() && unit != own || phrases.is_empty() {
                phrases = topics;
            }
            // "After signing a deed, clerks may file it."
            if phrases.is_empty() && unit == own {
                phrases.extend(
                    things
                        .iter()
                        .rev()
                        .find(|(_, thing)| {
                            thing.plural == phrase.plural
                                && !lexicon::words(&thing.words)
                                    .iter()
                                    .any(|word| list("not-in-purposes").has(word))
                        })
                        .filter(|_| phrase.reference == Reference::Pronoun)
                        .map(|(_, thing)| (*thing).clone()),
                );
                let rivals = self
                    .earlier(own)
                    .get(1)
                    .map(|&before| self.slot_in(before, |statement| &statement.resources))
                    .unwrap_or_default();
                let rivals: Vec<Phrase> = rivals
                    .into_iter()
                    .filter(|rival| rival.plural == phrase.plural)
                    .collect();
                return (!phrases.is_empty() && rivals.is_empty()).then_some(Candidate {
                    phrases,
                    unit,
                    rivals,
                });
            }
            (!phrases.is_empty()).then_some(Candidate {
                phrases,
                unit,
                rivals: Vec::new(),
            })
        })
    }

    /// The subject of an item that has none is what its list stands under.
    fn listed_under(&self, unit: usize) -> Option<Candidate> {
        let lead_in = self.source.parsed[unit].passage.under?;
        let found = &self.source.extracted[lead_in];
        let phrases: Vec<Phrase> = found
            .mentions
            .iter()
            .filter(|mention| mention.is_actor)
            .take(found.topics.max(1))
            .cloned()
            .collect();
        (!phrases.is_empty()).then_some(Candidate {
            phrases,
            unit: lead_in,
            rivals: Vec::new(),
        })
    }

    /// The nearest unit that states a rule. The search never passes one that could not be read.
    fn last_rule(&self, own: usize) -> Option<usize> {
        let is_rule = |unit: &usize| self.resolved_in(*unit).any(|statement| !statement.unmarked);
        let is_unread = |unit: usize| {
            unit != own
                && self.source.extracted[unit].has_cue
                && !self.source.extracted[unit].dismissed
                && !self.source.parsed[unit].passage.text.is_empty()
        };
        self.earlier(own)
            .into_iter()
            .find(|&unit| is_rule(&unit) || is_unread(unit))
            .filter(is_rule)
    }

    /// "This includes doing X" has the force, the subjects and the limits of the statement before it.
    fn extend(&self, resolved: &mut Resolved) {
        let stated = |unit: usize| {
            Some((
                unit,
                self.resolved_in(unit)
                    .rfind(|statement| !statement.unmarked)?,
            ))
        };
        let Some((unit, earlier)) = self
            .last_rule(resolved.unit)
            .filter(|unit| unit + 1 >= resolved.unit)
            .and_then(stated)
        else {
            return;
        };
        self.record(
            resolved,
            format!(
                "it extends “{} {}”",
                earlier.action.verb,
                wording(&earlier.resources)
            ),
            unit,
            80,
        );
        let own = &mut resolved.statement;
        (own.force, own.unmarked) = (earlier.force, false);
        own.subjects = earlier
            .subjects
            .iter()
            .map(|phrase| Phrase {
                span: None,
                ..phrase.clone()
            })
            .collect();
        own.qualifiers.extend(earlier.qualifiers.iter().cloned());
        own.doubts.extend(earlier.doubts.iter().cloned());
    }

    /// "Do so" and "the same applies" repeat the last statements, with their qualifiers unless they have their own.
    fn repeat(&mut self, resolved: Resolved) {
        let Some(unit) = self.last_rule(resolved.unit) else {
            return;
        };
        let all: Vec<&Statement> = self
            .resolved_in(unit)
            .filter(|statement| !statement.unmarked)
            .collect();
        let last = all[all.len() - 1];
        let repeated: Vec<Statement> = all
            .iter()
            .filter(|statement| statement.force == last.force || resolved.statement.repeats_force)
            .map(|statement| (*statement).clone())
            .collect();
        for earlier in repeated {
            let mut copy = resolved.clone();
            self.record(
                &mut copy,
                format!(
                    "it repeats “{} {}”",
                    earlier.action.verb,
                    wording(&earlier.resources)
                ),
                unit,
                85,
            );
            let own = &mut copy.statement;
            let is_condition = |qualifier: &Qualifier| {
                !matches!(qualifier, Qualifier::Overrides(_) | Qualifier::YieldsTo(..))
            };
            let same_sort = |a: &Qualifier, b: &Qualifier| matches!((a, b), (Qualifier::When(a), Qualifier::When(b)) if a.atoms().iter().zip(b.atoms()).any(|(a, b)| std::mem::discriminant(*a) == std::mem::discriminant(b)));
            // A permit keeps every limit that it does not restate; a prohibition with limits of its own keeps none.
            let keeps = |old: &&Qualifier| {
                is_condition(old)
                    && if own.force == Force::Deny {
                        !own.qualifiers.iter().any(is_condition)
                            && (earlier.force == Force::Deny || own.repeats_force)
                    } else {
                        !own.qualifiers.iter().any(|new| same_sort(old, new))
                            && (earlier.force != Force::Deny
                                || !matches!(old, Qualifier::Unless(_)))
                    }
            };
            let kept: Vec<Qualifier> = earlier.qualifiers.iter().filter(keeps).cloned().collect();
            own.qualifiers.extend(kept);
            own.action.verb.clone_from(&earlier.action.verb);
            own.resources = earlier
                .resources
                .iter()
                .map(|phrase| Phrase {
                    span: None,
                    ..phrase.clone()
                })
                .collect();
            own.doubts.extend(earlier.doubts.iter().cloned());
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
            if own.repeats_force {
                (own.force, own.unmarked) = (earlier.force, false);
                // "The same applies to invoices" swaps the resource.
                if own
                    .subjects
                    .iter()
                    .all(|phrase| !phrase.is_actor && lexicon::is_word(phrase.head()))
                {
                    own.resources = std::mem::replace(
                        &mut own.subjects,
                        earlier
                            .subjects
                            .iter()
                            .map(|phrase| Phrase {
                                span: None,
                                ..phrase.clone()
                            })
                            .collect(),
                    );
                    own.only_subjects = earlier.only_subjects;
                    let deeds: Vec<Statement> = as_deeds(own).collect();
                    deeds.into_iter().for_each(|statement| {
                        self.finish(Resolved {
                            statement,
                            ..copy.clone()
                        })
                    });
                }
            }
            self.finish(copy);
        }
    }
}

/// In "this includes mailing lists", the phrase names a thing or a deed. A prohibition takes both readings.
fn as_deeds(statement: &Statement) -> impl Iterator<Item = Statement> {
    statement
        .resources
        .iter()
        .filter(|_| statement.force == Force::Deny)
        .filter_map(|resource| {
            let (gerund, thing) = resource
                .words
                .split_once("ing ")
                .filter(|(stem, _)| !stem.contains(' '))?;
            let verb = lexicon::base_verb(&format!("{gerund}ing"))
                .filter(|verb| list("transfer-verbs").has(verb))?;
            let mut deed = statement.clone();
            (deed.action.verb, deed.resources) = (
                verb,
                vec![Phrase {
                    words: thing.into(),
                    ..resource.clone()
                }],
            );
            Some(deed)
        })
}
