//! A cell's place in its table: what the labels of its row and column make of its answer.

use super::cell::Entry;
use super::deeds::{self, Deed};
use super::layout::Axis;
use super::legend::{Tone, tone};
use super::limits::Limits;
use super::uncertainty::{Uncertainty, is_demand, is_limiting_topic};
use crate::document::Cell;
use crate::extract::{Doubt, Force, Phrase, Qualifier, Reference, Statement, from_words};
use crate::policy::Condition;

const FULL_ACCESS: [&str; 4] = ["access", "create", "edit", "delete"];

/// What the labels around a cell say.
#[derive(Clone, Default)]
pub struct Place {
    pub subjects: Vec<Phrase>,
    pub deeds: Vec<Deed>,
    pub resources: Vec<Phrase>,
    /// The resource is a band's, so that "Edit details" means its details.
    pub owns_objects: bool,
    /// The resource is the whole table's, so that "Change ownership" means its ownership.
    pub is_tables: bool,
    /// What an action is done to if nothing else says.
    pub topic: Vec<Phrase>,
    /// "private group", with the circumstance that stands for it where no thing is named.
    pub setting: Option<(String, Condition)>,
    pub limits: Limits,
    /// A mark here says what is forbidden.
    pub inverted: bool,
    /// Its role's label is blank or struck out.
    pub names_nobody: bool,
}

impl Place {
    pub fn label(&mut self, axis: Axis, cell: &Cell) {
        let text = cell.text.as_str();
        self.limits.add_marks_of(cell);
        let is_blank = !text.contains(char::is_alphanumeric);
        match axis {
            Axis::Topic | Axis::Circumstance if is_blank => {}
            Axis::Role => {
                self.subjects = deeds::phrases(text);
                self.names_nobody = self.subjects.is_empty();
                let is_commented = text.starts_with('#') || text.starts_with("//");
                (self.limits.uncertainties).extend(is_commented.then_some(Uncertainty::Commented));
            }
            _ if is_blank => self.limits.uncertainties.push(Uncertainty::MissingLabel),
            Axis::Action => match deeds::read(text) {
                Some(deeds) => self.deeds = deeds,
                None => {
                    self.deeds = vec![Deed {
                        objects: deeds::phrases(text),
                        ..Deed::default()
                    }]
                }
            },
            Axis::Resource => {
                self.resources = deeds::phrases(text);
                (self.owns_objects, self.is_tables) = (false, false);
            }
            Axis::Topic if tone(text) == Tone::Forbids => self.inverted = true,
            Axis::Topic if is_limiting_topic(text) || is_demand(text) => {
                self.limits.when(Condition::named(text))
            }
            Axis::Topic => {}
            Axis::Circumstance => {
                self.limits.when(Condition::named(text));
                self.limits
                    .circumstances
                    .push(Qualifier::When(Condition::named(text)));
            }
        }
    }

    /// The things that a deed is done to. Its own object is a part of what the row or column names.
    fn objects(&self, deed: &Deed) -> Vec<Phrase> {
        let within = |object: &Phrase| {
            let is_same = |whole: &Phrase| object.words.split(' ').any(|word| word == whole.head());
            let mut object = object.clone();
            match &self.resources[..] {
                wholes
                    if wholes.is_empty()
                        || wholes
                            .iter()
                            .any(|whole| object.words.contains(&whole.words)) => {}
                [whole] if object.words == whole.head() => object.words.clone_from(&whole.words),
                [whole] if self.owns_objects && !is_same(whole) => {
                    object.words = format!("{} {}", whole.words, object.words)
                }
                wholes => {
                    let names: Vec<&str> =
                        wholes.iter().map(|whole| whole.words.as_str()).collect();
                    object.conditions.push(Condition::named(&format!(
                        "it concerns {}",
                        names.join(" or ")
                    )));
                }
            }
            object.conditions.extend(
                self.resources
                    .iter()
                    .flat_map(|whole| whole.conditions.clone()),
            );
            object
        };
        let is_whole =
            |object: &Phrase| ["record", "data", "item", "entry"].contains(&object.words.as_str());
        if deed.objects.iter().all(is_whole) && !self.resources.is_empty() {
            let mut wholes = self.resources.clone();
            let conditions = deed.objects.iter().flat_map(|object| &object.conditions);
            wholes
                .iter_mut()
                .for_each(|whole| whole.conditions.extend(conditions.clone().cloned()));
            let parts = deed.objects.iter().filter(|_| self.owns_objects);
            wholes.extend(parts.map(within));
            return wholes;
        } else if deed.objects.is_empty() {
            return self.topic.clone();
        }
        let mut objects: Vec<Phrase> = deed.objects.iter().map(within).collect();
        if let ([whole], true) = (&self.resources[..], self.is_tables) {
            let parts = deed
                .objects
                .iter()
                .filter(|part| !part.words.contains(whole.head()));
            objects.extend(parts.map(|part| Phrase {
                words: format!("{} of {}", part.words, whole.words),
                conditions: [&part.conditions[..], &whole.conditions].concat(),
                ..part.clone()
            }));
        }
        objects
    }

    /// "Export to PDF", in a table about invoices, also permits what the label "Export invoices to PDF" would.
    pub fn statements(&self, entry: &Entry) -> Vec<Statement> {
        let mut found = self.stated(entry);
        for deed in self.deeds.iter().filter(|_| !self.resources.is_empty()) {
            let Some(destination) = &deed.destination else {
                continue;
            };
            let (mut place, mut deed) = (self.clone(), deed.clone());
            if !matches!(
                deed.qualifiers.pop(),
                Some(Qualifier::When(Condition::Fact(_)))
            ) {
                continue;
            }
            for thing in &mut place.resources {
                thing.words = from_words(&format!("{} {destination}", thing.words)).words;
            }
            place.deeds = vec![deed];
            let permits = |statement: &Statement| statement.force == Force::Permit;
            found.extend(place.stated(entry).into_iter().filter(permits));
        }
        found
    }

    fn stated(&self, entry: &Entry) -> Vec<Statement> {
        let unnamed = [Deed::default()];
        let labels = if self.deeds.is_empty() {
            &unnamed[..]
        } else {
            &self.deeds
        };
        let mut found = Vec::new();
        for label in labels {
            let force = match (entry.force, label.negated || self.inverted) {
                (Force::Deny, _) if label.negated => continue,
                (Force::Permit, false) => Force::Permit,
                _ => Force::Deny,
            };
            let named = [&entry.deed, label];
            let verbs = match named.iter().find(|deed| !deed.verbs.is_empty()) {
                Some(deed) => deed.verbs.clone(),
                None if entry.full && force == Force::Permit => {
                    FULL_ACCESS.map(str::to_owned).into()
                }
                None => vec!["access".into()],
            };
            let mut resources = self.objects(if entry.deed.objects.is_empty() {
                label
            } else {
                &entry.deed
            });
            let mut qualifiers = [&entry.deed.qualifiers[..], &label.qualifiers].concat();
            match &self.setting {
                Some((_, state)) if resources.is_empty() => {
                    qualifiers.push(Qualifier::When(state.clone()))
                }
                Some((setting, _)) => resources
                    .iter_mut()
                    .for_each(|thing| thing.words += &format!(" in {setting}")),
                None => {}
            }
            let limits = &self.limits;
            qualifiers.extend_from_slice(if force == Force::Permit {
                &limits.qualifiers
            } else {
                &limits.circumstances
            });
            let uncertainties = entry.uncertainty.iter().chain(&limits.uncertainties);
            for verb in &verbs {
                let mut statement = Statement {
                    subjects: or_unstated(&self.subjects),
                    resources: or_unstated(&resources),
                    qualifiers: qualifiers.clone(),
                    in_table: true,
                    only_action: entry.deed.only && verbs.len() == 1 && force == Force::Permit,
                    ..Statement::new(force)
                };
                statement.action.verb.clone_from(verb);
                statement.doubts.extend(
                    uncertainties
                        .clone()
                        .map(|each| Doubt::Layout(each.to_string())),
                );
                found.push(statement);
            }
        }
        found
    }
}

fn or_unstated(phrases: &[Phrase]) -> Vec<Phrase> {
    if phrases.is_empty() {
        vec![Phrase::of(Reference::Unstated)]
    } else {
        phrases.to_vec()
    }
}
