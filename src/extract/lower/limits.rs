//! A frame's conditions, purposes, recipients, exclusions and overrides.

use std::ops::Range;

use super::Lowering;
use crate::extract::statement::{Citation, Force, Phrase, Qualifier, Reference, Statement};
use crate::extract::text::Text;
use crate::extract::words::Words;
use crate::extract::{citation, nets, purposes, qualifiers};
use crate::frames::{self, Argument, Key};
use crate::lexicon::{self, list};
use crate::policy::Condition;

impl Lowering<'_> {
    pub fn read_limits(&mut self) {
        let forbids = self.forbids();
        let is_only = |key: Key| self.frame.only.contains(&key) && !forbids;
        let when = |key: Key, condition| {
            if is_only(key) {
                Qualifier::OnlyWhen(condition)
            } else {
                Qualifier::When(condition)
            }
        };
        let (mut found, mut lifting, mut occasions) = (Vec::new(), Vec::new(), Vec::new());
        for argument in self.frame.arguments.iter().filter(|argument| {
            matches!(argument.key, Key::If | Key::Unless | Key::From | Key::Until)
        }) {
            let (words, mut range) = self.text.place(argument);
            let opener = (1..=2)
                .rev()
                .filter_map(|length| range.start.checked_sub(length))
                .find(|&start| {
                    let lists = ["unless-words", "gate-words", "date-openers"].map(list);
                    lists.iter().any(|openers| {
                        openers.prefix_of(&words.forms[start..]) == Some(range.start - start)
                    })
                });
            range.start = opener.unwrap_or(range.start);
            let is_discretion = [range.start, range.start.saturating_sub(1)]
                .iter()
                .any(|&start| list("discretion").has(&words.forms[start..range.end].join(" ")));
            if is_discretion && !forbids && !is_only(Key::If) {
                continue;
            }
            let lifts = argument.key == Key::Unless;
            let is_occasion = self.is_occasion(argument);
            match qualifiers::restriction(words, range, lifts, forbids) {
                Some(Qualifier::When(condition)) if is_occasion => {
                    occasions.push(condition.clone());
                    found.push(Qualifier::When(condition));
                }
                Some(Qualifier::When(condition)) => found.push(when(Key::If, condition)),
                Some(Qualifier::Unless(condition)) if forbids => lifting.push(condition),
                other => found.extend(other),
            }
        }
        let yields = found
            .iter()
            .any(|each| matches!(each, Qualifier::YieldsTo(..)));
        if lifting.is_empty() && !yields && self.is_prerequisite() {
            lifting.push(Condition::named(
                self.text.document.units[self.unit]
                    .text
                    .trim_end_matches('.'),
            ));
        }
        // "For any purpose other than research" names the one purpose that is not forbidden.
        let [purposes, recipients] = [Key::Purpose, Key::Recipient].map(|key| {
            let excepted = self.excepted(key);
            let read = |quoted: &[&Argument]| match key {
                Key::Purpose => self.purposes(quoted),
                _ => self.recipients(quoted),
            };
            if excepted.is_empty() {
                return read(&Vec::from_iter(self.frame.all(key)));
            }
            lifting.extend(read(&excepted));
            None
        });
        // Every conjunct must hold before a prohibition is lifted.
        found.extend((!lifting.is_empty()).then(|| Qualifier::Unless(Condition::all(lifting))));
        found.extend(purposes.map(|condition| when(Key::Purpose, condition)));
        found.extend(recipients.map(|condition| when(Key::Recipient, condition)));
        found.extend(self.overridden().into_iter().map(Qualifier::Overrides));
        self.statement.qualifiers = found;
        self.statement.occasions = occasions;
    }

    /// Whether a condition sets the scene, as a heading, a label or the sentence's opening, before an "only" that is meant
    /// for other words.
    fn is_occasion(&self, limit: &Argument) -> bool {
        let (words, range) = self.text.place(limit);
        let own = &self.text.words[self.unit];
        let (sets_scene, rest) = match limit.unit == self.unit {
            true => {
                let opens = list("occasion-words").has(words.at(0)) || words.at(range.end) == ":";
                (range.start <= 1 && opens, &own.forms[range.end..])
            }
            false => (
                self.text.document.units[limit.unit].is_heading(),
                &own.forms[..],
            ),
        };
        let before_end = &words.forms[..range.end];
        sets_scene
            && !list("approvals").occurs_in(before_end)
            && !list("only-words").occurs_in(if limit.unit == self.unit {
                before_end
            } else {
                &words.forms
            })
            && list("only-words").occurs_in(rest)
            && (self.frame.all(Key::If).count() > 1 || !self.frame.only.contains(&Key::If))
    }

    /// A prohibition's quotations that "other than" or its like takes out of it. They end where their preposition comes again.
    fn excepted(&self, key: Key) -> Vec<&Argument> {
        let quoted = Vec::from_iter(self.frame.all(key).filter(|_| self.forbids()));
        let Some((words, range)) = quoted.first().map(|first| self.text.place(first)) else {
            return Vec::new();
        };
        let end = (0..range.start)
            .rfind(|&at| !purposes::is_filler(words.at(at)))
            .map_or(0, |at| at + 1);
        let ends_here = |length: usize| {
            let start = end.saturating_sub(length);
            let is_verb = self.text.frames[quoted[0].unit]
                .iter()
                .flat_map(|frame| frame.all(Key::Action))
                .any(|action| action.overlaps(quoted[0].unit, words.span(start..end)));
            !is_verb && list("excluding-words").prefix_of(&words.forms[start..end]) == Some(length)
        };
        if !ends_here(1) && !ends_here(2) {
            return Vec::new();
        }
        let goes_on = |pair: &&[&Argument]| {
            let gap = self.text.place(pair[0]).1.end..self.text.place(pair[1]).1.start;
            pair[0].unit == pair[1].unit
                && !gap
                    .into_iter()
                    .any(|at| list("prepositions").has(words.at(at)))
        };
        quoted[..=quoted.windows(2).take_while(goes_on).count()].to_vec()
    }

    /// A sentence that asks for something and has no word against the act gates it, even if no frame quotes the gate.
    fn is_prerequisite(&self) -> bool {
        let Text {
            document,
            words,
            frames,
        } = self.text;
        let is_negative = |unit: usize| {
            let forms = &words[unit].forms;
            ["negations", "words-of-force", "negative-pronouns"]
                .iter()
                .any(|name| list(name).occurs_in(forms))
                || nets::forbids(&document.units[unit].text)
                || frames[unit]
                    .iter()
                    .any(|frame| frame.force == frames::Force::Forbids)
        };
        let has = |name: &str| list(name).occurs_in(&words[self.unit].forms);
        let demands_means =
            (has("demanding-modals") || has("advising-modals")) && has("means-words");
        self.frame.force == frames::Force::Deny
            && (has("prerequisite-words") || demands_means)
            && !has("stopping-words")
            && ![self.unit]
                .into_iter()
                .chain(document.ancestors(self.unit))
                .any(is_negative)
    }

    /// `None` if any purpose will do.
    fn purposes(&self, quoted: &[&Argument]) -> Option<Condition> {
        let purpose = |argument: &Argument| {
            let (words, range) = self.text.place(argument);
            purposes::read(words, range, self.forbids())
        };
        let mut each: Vec<Condition> =
            quoted.iter().copied().map(purpose).collect::<Option<_>>()?;
        // No request calls its purpose "other", so another name must not lift the ban.
        let quoted = quoted
            .iter()
            .map(|argument| argument.words(self.text.document));
        let open = quoted
            .filter(|words| self.forbids() && lexicon::words(words).contains(&"other".into()));
        each.extend(open.map(|words| Condition::named(&format!("for {words}"))));
        (!each.is_empty()).then(|| Condition::any(each))
    }

    fn recipients(&self, quoted: &[&Argument]) -> Option<Condition> {
        let recipient = |phrase: Phrase| {
            let typed = Condition::Recipient(phrase.words.clone());
            // No request says "third party" of its recipient, so another name must not lift the ban.
            let is_open = list("open-recipients").occurs_in(&lexicon::words(&phrase.words))
                || phrase.words.split(' ').count() > 3;
            match phrase.reference {
                Reference::Any => None,
                _ if self.forbids()
                    && ["person", "people", "individual", "entity"]
                        .contains(&phrase.words.as_str()) =>
                {
                    None
                }
                _ if is_open && self.forbids() => Some(Condition::any([
                    typed,
                    Condition::named(&format!("to {}", phrase.words)),
                ])),
                _ => Some(typed),
            }
        };
        let phrases = self.text.phrases(self.unit, quoted.iter().copied());
        let each: Vec<Condition> = phrases.into_iter().map(recipient).collect::<Option<_>>()?;
        (!each.is_empty()).then(|| Condition::any(each))
    }

    /// Only a closed-class word can make a rule an exception, since an exception lifts prohibitions.
    fn overridden(&self) -> Vec<Citation> {
        let own = &self.text.words[self.unit];
        let opening = (0..own.len())
            .find(|&at| own.is_pause(at))
            .map(|end| (own, 0..end));
        let quoted = self
            .frame
            .all(Key::Despite)
            .map(|argument| self.text.place(argument));
        let cited = |(words, range): (&Words, Range<usize>)| {
            let forms = &words.forms[range.clone()];
            match list("overriding-words").prefix_of(forms) {
                Some(length) => citation::read(words.quote(range.start + length..range.end)),
                None => Vec::from_iter(
                    (list("contrast-words").prefix_of(forms) == Some(forms.len()))
                        .then_some(Citation::Previous),
                ),
            }
        };
        let mut all: Vec<Citation> = quoted.chain(opening).flat_map(cited).collect();
        let mut actions = self
            .frame
            .all(Key::Action)
            .filter(|action| action.unit == self.unit);
        let before = actions
            .next()
            .map_or(0, |action| own.within(action.span).start);
        if self.statement.force == Force::Permit
            && list("exception-clauses").occurs_in(&own.forms[..before])
        {
            all.push(Citation::OwnSentence);
        }
        all.dedup();
        all
    }

    /// An exclusion belongs to the subjects if it names people, and otherwise to the resources.
    pub fn read_exclusions(&mut self) {
        let forbids = self.forbids();
        for argument in self.frame.all(Key::Except) {
            let nearest = self
                .frame
                .arguments
                .iter()
                .filter(|name| {
                    matches!(name.key, Key::Subject | Key::Resource)
                        && name.unit == argument.unit
                        && name.span < argument.span
                })
                .max_by_key(|name| name.span);
            for excluded in self.text.phrases(self.unit, [argument].into_iter()) {
                let Statement {
                    subjects,
                    resources,
                    qualifiers,
                    ..
                } = &mut self.statement;
                let of_subjects = match nearest.map(|name| name.key) {
                    Some(Key::Subject) => true,
                    _ => excluded.is_actor && !resources.iter().any(|resource| resource.is_actor),
                };
                let is_term = excluded.words.split(' ').count() <= 4
                    && list("prepositions")
                        .prefix_of(&lexicon::words(&excluded.words))
                        .is_none()
                    && !matches!(excluded.reference, Reference::Pronoun | Reference::Any)
                    && !excluded.words.starts_with("those ");
                if is_term {
                    let phrases = if of_subjects { subjects } else { resources };
                    // "Rosters and reports, except medical reports" takes nothing from the rosters.
                    let shares_noun = phrases
                        .iter()
                        .any(|phrase| phrase.head() == excluded.head());
                    phrases
                        .iter_mut()
                        .filter(|phrase| !shares_noun || phrase.head() == excluded.head())
                        .filter(|phrase| !forbids || phrase.words != excluded.words)
                        .for_each(|phrase| phrase.except.push(excluded.clone()));
                } else if !forbids
                    || qualifiers
                        .iter()
                        .all(|qualifier| !matches!(qualifier, Qualifier::Unless(_)))
                {
                    qualifiers.push(Qualifier::Unless(Condition::named(
                        argument.words(self.text.document),
                    )));
                }
            }
        }
    }
}
