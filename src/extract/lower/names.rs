//! A frame's subjects and resources.

use super::Lowering;
use crate::extract::doubt::Doubt;
use crate::extract::statement::{Force, Phrase, Reference};
use crate::extract::{belief, phrase};
use crate::frames::{Actor, Argument, Key};
use crate::lexicon::{self, list};
use crate::policy::Condition;

impl Lowering<'_> {
    fn names(&self, key: Key) -> Vec<Phrase> {
        let mut phrases = Vec::new();
        for argument in self.frame.all(key) {
            let is_unsure = argument.probability < belief::SURE_NAME;
            let doubt =
                is_unsure.then(|| Doubt::UnsureOf(argument.words(self.text.document).into()));
            let mut own = self.text.phrases(self.unit, [argument].into_iter());
            if let ([whole], Key::Subject) = (&own.clone()[..], key) {
                let each = phrase::slashed(argument.words(self.text.document));
                own.extend(each.into_iter().map(|words| Phrase {
                    words,
                    ..whole.clone()
                }));
            }
            phrases.extend(own.into_iter().map(|phrase| Phrase {
                doubt: doubt.clone(),
                ..phrase
            }));
        }
        for phrase in phrases
            .iter_mut()
            .filter(|_| key == Key::Resource && self.forbids())
        {
            // Other than what is not said, so a prohibition takes them all.
            let rest = ["other ", "another "]
                .iter()
                .find_map(|other| phrase.words.strip_prefix(other));
            phrase.words = rest.unwrap_or(&phrase.words).into();
            if phrase.words == "other" {
                phrase.reference = Reference::Any;
            }
        }
        if self.are_coordinated(key) {
            phrases = self.share_modifiers(key, phrases);
        }
        let mut seen = std::collections::BTreeSet::new();
        phrases.retain(|phrase| seen.insert(phrase.words.clone()));
        phrases
    }

    /// Whether nothing but commas and conjunctions stands between a key's quotations.
    fn are_coordinated(&self, key: Key) -> bool {
        let quoted: Vec<&Argument> = self.frame.all(key).collect();
        let are_adjacent = |pair: &[&Argument]| {
            let ((words, first), (_, second)) =
                (self.text.place(pair[0]), self.text.place(pair[1]));
            pair[0].unit == pair[1].unit
                && (first.end..second.start)
                    .all(|at| [",", "and", "or", "and/or"].contains(&words.at(at)))
        };
        quoted.len() > 1 && quoted.windows(2).all(are_adjacent)
    }

    /// What the first or the last conjunct says may be meant for all, and a permit takes the narrower reading.
    fn share_modifiers(&self, key: Key, phrases: Vec<Phrase>) -> Vec<Phrase> {
        let is_joined_by_and = self.frame.all(key).next().is_some_and(|first| {
            let (words, range) = self.text.place(first);
            words.at(range.end) == "and"
        });
        let is_stacked = self.frame.all(key).last().is_some_and(|last| {
            let (words, range) = self.text.place(last);
            words.before(range.start) == ","
        });
        match &phrases[..] {
            // "New, empty, public folders" are one kind of folder.
            [modifiers @ .., last]
                if is_stacked
                    && !self.forbids()
                    && modifiers
                        .iter()
                        .all(|each| lexicon::is_adjective(&each.words) && !each.plural)
                    && last.words.contains(' ') =>
            {
                let all: Vec<&str> = phrases.iter().map(|each| each.words.as_str()).collect();
                return vec![Phrase {
                    words: all.join(" "),
                    ..last.clone()
                }];
            }
            [first, second]
                if key == Key::Subject
                    && !self.forbids()
                    && is_joined_by_and
                    && phrase::is_modifier(first) =>
            {
                return vec![Phrase {
                    words: format!("{} and {}", first.words, second.words),
                    ..second.clone()
                }];
            }
            _ if self.forbids() && !phrases.iter().any(phrase::is_modifier) => return phrases,
            _ => {}
        }
        let mut phrases = if phrases.iter().any(phrase::is_modifier) {
            phrase::share_last_noun(phrases)
        } else {
            phrases
        };
        let selective = phrases
            .first()
            .and_then(|first| first.words.split_once(' '))
            .map(|(modifier, _)| modifier.to_owned());
        let selective = selective.filter(|modifier| list("selective-modifiers").has(modifier));
        let owned = phrases
            .first()
            .map(|first| first.conditions.clone())
            .unwrap_or_default();
        for phrase in phrases.iter_mut().skip(1).filter(|_| !self.forbids()) {
            if let Some(modifier) = selective.as_ref().filter(|_| !phrase.words.contains(' ')) {
                phrase.words = format!("{modifier} {}", phrase.words);
            }
            phrase.conditions.extend(owned.iter().cloned());
        }
        phrases
    }

    pub fn read_names(&mut self) {
        let (mut subjects, mut resources) = (self.names(Key::Subject), self.names(Key::Resource));
        self.statement.agentless = self.is_agentless();
        self.generalise_persons(&mut subjects);
        if subjects.is_empty() {
            subjects.push(Phrase::of(self.unspoken_subject()));
        }
        if resources.is_empty() {
            resources.push(Phrase::of(Reference::Unstated));
        }
        let is_reader = subjects
            .iter()
            .all(|subject| matches!(subject.reference, Reference::Reader | Reference::Addressed));
        for resource in resources
            .iter_mut()
            .filter(|resource| resource.is_readers && is_reader)
        {
            resource
                .conditions
                .push(Condition::Fact(crate::policy::Fact::ownership()));
        }
        let statement = &mut self.statement;
        (statement.subjects, statement.resources) = (subjects, resources);
        statement.rests_on = self
            .frame
            .arguments
            .iter()
            .map(|argument| argument.unit)
            .filter(|&unit| unit != self.unit)
            .collect();
        let is_only = |key: Key| {
            self.frame.only.contains(&key) && self.frame.has(key) && statement.force != Force::Deny
        };
        [
            statement.only_subjects,
            statement.only_action,
            statement.only_resources,
        ] = [Key::Subject, Key::Action, Key::Resource].map(is_only);
    }

    /// "People who hold a licence" is no role. It is anyone, on a condition.
    fn generalise_persons(&mut self, subjects: &mut [Phrase]) {
        let words = &self.text.words[self.unit];
        let limits = self
            .frame
            .all(Key::If)
            .filter(|limit| limit.unit == self.unit);
        let starts: Vec<usize> = limits.map(|limit| words.within(limit.span).start).collect();
        let is_exclusive = self.frame.only.contains(&Key::Subject);
        for subject in subjects
            .iter_mut()
            .filter(|subject| list("persons").has(&subject.words))
        {
            let is_narrowed = subject
                .span
                .is_some_and(|span| starts.contains(&words.within(span).end));
            let is_many = subject.plural || ["people", "those"].contains(&subject.words.as_str());
            if is_narrowed && (is_many || is_exclusive || self.forbids())
                || self.forbids() && subject.words == "people"
            {
                subject.reference = Reference::Any;
                if self.frame.only.remove(&Key::Subject) {
                    self.frame.only.insert(Key::If);
                }
            }
        }
    }

    /// Whether the resource stands before a passive verb that no agent follows.
    fn is_agentless(&self) -> bool {
        let own = |key: Key| {
            self.frame
                .all(key)
                .filter(|argument| argument.unit == self.unit)
        };
        own(Key::Action).next().is_some_and(|action| {
            let (words, range) = self.text.place(action);
            let is_after_be =
                (range.start.saturating_sub(4)..range.start).any(|at| words.at(at) == "be");
            let is_participle =
                !words.at(range.start).ends_with("ing") && words.before(range.start) != "to";
            let has_agent = own(Key::Subject).any(|subject| {
                let before = range.end..words.within(subject.span).start;
                before
                    .into_iter()
                    .any(|at| list("agent-openers").has(words.at(at)))
            });

            is_after_be
                && is_participle
                && !has_agent
                && own(Key::Resource).any(|resource| resource.span < action.span)
        })
    }

    /// A command or "feel free to" speaks to the reader, and "May view …" of the role in its heading.
    fn unspoken_subject(&self) -> Reference {
        let words = &self.text.words[self.unit];
        let action = self
            .frame
            .all(Key::Action)
            .find(|action| action.unit == self.unit);
        let is_active = action.is_some_and(|action| {
            let at = self.text.place(action).1.start;
            // A modal has a subject, even if no frame quotes it.
            let has_subject =
                (at.saturating_sub(3)..at).any(|before| list("modals").has(words.at(before)));
            lexicon::is_verb(words.at(at))
                && !has_subject
                && !["be", "is", "are", "been"].contains(&words.before(at))
                && words.at(at + 1) != "of"
                && self
                    .frame
                    .all(Key::Resource)
                    .all(|resource| resource.unit == self.unit && resource.span > action.span)
        });
        match self.statement.force {
            _ if list("modals").has(words.at(0)) => Reference::Elided,
            // A prohibition that names nobody binds everybody.
            Force::Permit | Force::Oblige if self.frame.by == Some(Actor::Author) => {
                Reference::Author
            }
            Force::Permit | Force::Oblige if self.frame.by.is_some() => Reference::Addressed,
            Force::Permit | Force::Oblige if is_active => Reference::Addressed,
            _ => Reference::Unstated,
        }
    }
}
