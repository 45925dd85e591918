//! The one lowering from a frame that states a rule to statements, whoever wrote the frame.

use std::ops::Range;

use super::belief::{self, Belief};
use super::citation;
use super::doubt::Doubt;
use super::nets::Account;
use super::phrase::{self, Act};
use super::qualifiers;
use super::statement::{Action, Citation, Force, Phrase, Qualifier, Reference, Statement};
use super::text::Text;
use super::words::Words;
use crate::frames::window::LONGEST_UNIT;
use crate::frames::{self, Argument, Frame, Key};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// One frame on its way to statements.
struct Lowering<'a> {
    text: &'a Text<'a>,
    unit: usize,
    frame: Frame,
    statement: Statement,
}

/// Empty if the frame says too little to be a rule.
pub fn statements(text: &Text, unit: usize, frame: &Frame) -> Vec<Statement> {
    let force = match frame.force {
        frames::Force::Permit | frames::Force::Repeats => Force::Permit,
        frames::Force::Deny | frames::Force::Separates => Force::Deny,
        frames::Force::Oblige => Force::Oblige,
        frames::Force::Does => Force::Describe,
        _ => return Vec::new(),
    };
    let statement = Statement {
        probability: frame.probability,
        disputed: frame.disputed,
        ..Statement::new(force)
    };
    let mut lowering = Lowering {
        text,
        unit,
        frame: super::spans::settled(text, unit, frame),
        statement,
    };
    // "Must be used only for X" permits too.
    if force == Force::Permit || force != Force::Deny && !lowering.frame.only.is_empty() {
        lowering.account_for_words();
    }
    lowering.weigh();
    lowering.read_names();
    lowering.read_limits();
    lowering.read_exclusions();
    lowering.by_action()
}

impl Lowering<'_> {
    fn forbids(&self) -> bool {
        self.statement.force == Force::Deny
    }

    /// Passes the permit's own unit and its lead-ins through the net.
    fn account_for_words(&mut self) {
        let Text {
            document,
            words,
            frames,
        } = self.text;
        let lead_ins = document
            .ancestors(self.unit)
            .take_while(|&above| !document.units[above].is_heading());
        for unit in [self.unit].into_iter().chain(lead_ins) {
            let is_quoted = self
                .frame
                .arguments
                .iter()
                .any(|argument| argument.unit == unit);
            if unit != self.unit && !is_quoted && !document.units[unit].is_lead_in() {
                continue;
            }
            let mut account = Account::new(&words[unit], unit, &self.frame, &frames[unit]);
            let names = self
                .frame
                .arguments
                .iter_mut()
                .filter(|argument| matches!(argument.key, Key::Subject | Key::Resource));
            names
                .filter(|name| name.unit == unit)
                .for_each(|name| account.complete_name(name));
            let strays = account.stray_limits(&self.frame);
            self.frame.arguments.extend(strays);
            let is_taken = frames[unit].iter().any(|other| !other.only.is_empty());
            if self.frame.only.is_empty() && !is_taken {
                self.frame.only.extend(account.exclusive_key(&self.frame));
            }
            if unit == self.unit || is_quoted {
                self.statement.doubts.extend(account.doubt());
            }
        }
    }

    fn weigh(&mut self) {
        let says_do_so = self.says_do_so();
        let doubts = &mut self.statement.doubts;
        if self.statement.force == Force::Describe {
            doubts.insert(Doubt::Describes);
            return;
        }
        if self.frame.disputed && self.statement.force != Force::Deny {
            doubts.insert(Doubt::Disputed);
        } else if belief::in_frame(&self.frame) < Belief::Sure && !says_do_so {
            doubts.insert(Doubt::Unsure);
        }
        doubts.extend((self.text.words[self.unit].len() > LONGEST_UNIT).then_some(Doubt::TooLong));
    }

    /// "May do so" can only be a permit, or a prohibition, which its negation shows.
    fn says_do_so(&self) -> bool {
        self.frame.all(Key::Action).any(|action| {
            let (words, range) = self.text.place(action);
            phrase::act(&words.forms[range]) == Act::Repeated
        })
    }

    fn names(&self, key: Key) -> Vec<Phrase> {
        let mut phrases = Vec::new();
        for argument in self.frame.all(key) {
            let is_unsure = argument.probability < belief::SURE_NAME;
            let doubt =
                is_unsure.then(|| Doubt::UnsureOf(argument.words(self.text.document).into()));
            let own = self.text.phrases(self.unit, [argument].into_iter());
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
        match &phrases[..] {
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

    fn read_names(&mut self) {
        let (mut subjects, mut resources) = (self.names(Key::Subject), self.names(Key::Resource));
        self.statement.agentless = self.is_agentless();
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
            let has_agent = own(Key::Subject).any(|subject| subject.span > action.span);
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
            lexicon::is_verb(words.at(at))
                && !["be", "is", "are", "been"].contains(&words.before(at))
                && words.at(at + 1) != "of"
                && self
                    .frame
                    .all(Key::Resource)
                    .all(|resource| resource.unit == self.unit && resource.span > action.span)
        });
        match self.statement.force {
            _ if list("modals").has(words.at(0)) => Reference::Elided,
            Force::Permit | Force::Oblige if is_active => Reference::Addressed,
            _ => Reference::Unstated,
        }
    }

    fn read_limits(&mut self) {
        let forbids = self.forbids();
        let is_only = |key: Key| self.frame.only.contains(&key) && !forbids;
        let when = |key: Key, condition| {
            if is_only(key) {
                Qualifier::OnlyWhen(condition)
            } else {
                Qualifier::When(condition)
            }
        };
        let (mut found, mut lifting) = (Vec::new(), Vec::new());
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
            match qualifiers::restriction(words, range, argument.key == Key::Unless, forbids) {
                Some(Qualifier::When(condition)) => found.push(when(Key::If, condition)),
                Some(Qualifier::Unless(condition)) if forbids => lifting.push(condition),
                other => found.extend(other),
            }
        }
        // Every conjunct must hold before a prohibition is lifted.
        found.extend((!lifting.is_empty()).then(|| Qualifier::Unless(Condition::all(lifting))));
        found.extend(
            self.purposes()
                .map(|condition| when(Key::Purpose, condition)),
        );
        found.extend(
            self.recipients()
                .map(|condition| when(Key::Recipient, condition)),
        );
        found.extend(self.overridden().into_iter().map(Qualifier::Overrides));
        self.statement.qualifiers = found;
    }

    /// `None` if any purpose will do.
    fn purposes(&self) -> Option<Condition> {
        let purpose = |argument: &Argument| {
            let (words, range) = self.text.place(argument);
            qualifiers::purpose(words, range)
        };
        let mut each: Vec<Condition> = self
            .frame
            .all(Key::Purpose)
            .map(purpose)
            .collect::<Option<_>>()?;
        // No request calls its purpose "other", so another name must not lift the ban.
        let quoted = self
            .frame
            .all(Key::Purpose)
            .map(|argument| argument.words(self.text.document));
        let open = quoted
            .filter(|words| self.forbids() && lexicon::words(words).contains(&"other".into()));
        each.extend(open.map(|words| Condition::named(&format!("for {words}"))));
        (!each.is_empty()).then(|| Condition::any(each))
    }

    fn recipients(&self) -> Option<Condition> {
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
        let phrases = self.text.phrases(self.unit, self.frame.all(Key::Recipient));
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
        all.dedup();
        all
    }

    /// An exclusion belongs to the subjects if it names people, and otherwise to the resources.
    fn read_exclusions(&mut self) {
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
                    && !list("prepositions")
                        .prefix_of(&lexicon::words(&excluded.words))
                        .is_some()
                    && !matches!(excluded.reference, Reference::Pronoun | Reference::Any)
                    && !excluded.words.starts_with("those ");
                if is_term {
                    let phrases = if of_subjects { subjects } else { resources };
                    phrases
                        .iter_mut()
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

    fn by_action(self) -> Vec<Statement> {
        let forbids = self.forbids();
        let Self {
            text,
            unit,
            frame,
            mut statement,
        } = self;
        let names_resource = statement
            .resources
            .iter()
            .any(|resource| resource.reference != Reference::Unstated);
        let mut actions = Vec::new();
        for argument in frame.all(Key::Action) {
            let (words, range) = text.place(argument);
            let verbs = match phrase::act(&words.forms[range.clone()]) {
                Act::Verb(verb)
                    if verb == "write"
                        && list("access-nouns").occurs_in(&words.forms[range.start..]) =>
                {
                    vec![verb, "edit".into()]
                }
                Act::Verb(verb) => vec![verb],
                Act::Repeated => vec![String::new()],
                Act::Any if !names_resource => Vec::new(),
                Act::Any => vec![if forbids { "access" } else { "use" }.into()],
            };
            let span = (argument.unit == unit).then_some(argument.span);
            actions.extend(verbs.into_iter().map(|verb| Action { verb, span }));
        }
        match (frame.force, &actions[..]) {
            (frames::Force::Repeats, _)
                if !list("repeating-words").occurs_in(&text.words[unit].forms) =>
            {
                Vec::new()
            }
            (frames::Force::Repeats, _) => vec![Statement {
                repeats_force: true,
                ..statement
            }],
            (frames::Force::Separates, [first, .., second]) if first.verb != second.verb => {
                statement.qualifiers.clear();
                vec![Statement {
                    action: first.clone(),
                    separated_from: Some(second.verb.clone()),
                    ..statement
                }]
            }
            (frames::Force::Separates, _) => Vec::new(),
            _ => actions
                .into_iter()
                .map(|action| Statement {
                    action,
                    ..statement.clone()
                })
                .collect(),
        }
    }
}
