//! The one lowering from a frame that states a rule to statements, whoever wrote the frame.

mod limits;
mod names;

use super::account::Account;
use super::belief::{self, Belief};
use super::doubt::Doubt;
use super::examples;
use super::givens;
use super::phrase::{self, Act};
use super::statement::{Action, Definition, Force, Reference, Statement};
use super::text::Text;
use crate::frames::window::LONGEST_UNIT;
use crate::frames::{self, Frame, Key};
use crate::lexicon::{self, list};

/// One frame on its way to statements.
struct Lowering<'a> {
    text: &'a Text<'a>,
    unit: usize,
    frame: Frame,
    statement: Statement,
}

/// The statements, none if the frame says too little to be a rule, and the links that its examples make.
pub fn statements(text: &Text, unit: usize, frame: &Frame) -> (Vec<Statement>, Vec<Definition>) {
    let force = match frame.force {
        frames::Force::Permit | frames::Force::Repeats => Force::Permit,
        frames::Force::Deny | frames::Force::Separates => Force::Deny,
        frames::Force::Oblige => Force::Oblige,
        frames::Force::Does => Force::Describe,
        _ => return Default::default(),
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
        givens::drop_from(text.document, &mut lowering.frame);
    }
    lowering.weigh();
    lowering.read_names();
    let links = match force {
        Force::Permit | Force::Deny => {
            examples::extract(text, unit, &lowering.frame, &mut lowering.statement)
        }
        Force::Oblige | Force::Describe => Vec::new(),
    };
    lowering.read_limits();
    lowering.read_exclusions();
    (lowering.by_action(), links)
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
            if unit == self.unit {
                let later = account.later_prerequisite(&self.frame, &frames[unit]);
                self.frame
                    .arguments
                    .extend(later.or(account.announced_limit()));
            }
            let is_taken = frames[unit].iter().any(|other| !other.only.is_empty());
            if self.frame.only.is_empty() && !is_taken {
                self.frame.only.extend(account.exclusive_key(&self.frame));
            }
            if unit == self.unit || is_quoted {
                self.statement.doubts.extend(account.doubt());
            }
        }
    }

    /// A question is no rule, and what answers "What if …?" holds in that case.
    fn doubt_from_question(&self) -> Option<Doubt> {
        let Text {
            document, words, ..
        } = self.text;
        let is_label = |unit: &usize, name: &str| {
            words[*unit].len() <= 3 && list(name).has(words[*unit].at(0))
        };
        let parent = document.units[self.unit].parent;
        // An answer on the next line shares its question's paragraph.
        let own = &words[self.unit];
        let is_answer = list("answer-labels").has(own.at(0)) && [":", "."].contains(&own.at(1));
        if let Some(label) =
            parent.filter(|parent| is_label(parent, "question-labels") && !is_answer)
        {
            return Some(Doubt::NotInForce(document.units[label].text.clone()));
        }
        let asked = parent
            .filter(|parent| is_label(parent, "answer-labels"))
            .unwrap_or(self.unit)
            .checked_sub(1)?;
        let question = &document.units[asked].text;
        let supposes = words[asked]
            .forms
            .iter()
            .skip(1)
            .any(|word| list("supposing-words").has(word));
        (question.ends_with('?') && supposes && !self.frame.has(Key::If))
            .then(|| Doubt::PerhapsLimited(question.clone()))
    }

    /// Whether its "may" or "can" could tell what is possible: by its heading, its subject, its verb or its tense.
    fn tells_of_chance(&self) -> bool {
        let Text {
            document, words, ..
        } = self.text;
        let names_hazard = |heading: usize| {
            let own = &words[heading];
            let last = own
                .forms
                .iter()
                .rfind(|word| word.contains(char::is_alphabetic));
            let is_numbered = own.at(1).starts_with(|first: char| first.is_ascii_digit());
            last.is_some_and(|last| list("hazard-headings").has(last))
                || is_numbered && list("hazard-headings").has(&format!("{}s", own.at(0)))
        };
        // A policy's title may name a threat, and its sections still grant.
        let mut headings = document.headings(self.unit).enumerate();
        let is_under_hazard =
            headings.any(|(depth, each)| (depth == 0 || each > 0) && names_hazard(each));
        let is_no_act = |verb: std::ops::Range<usize>| {
            let own = &words[self.unit];
            let is_past = own.before(verb.start) == "have"
                && list("modals").has(own.before(verb.start - 1))
                && !lexicon::is_noun(own.at(verb.start));
            let lists_members = own.at(verb.start) == "include"
                && self
                    .text
                    .phrases(self.unit, self.frame.all(Key::Resource))
                    .iter()
                    .all(|member| member.is_actor);
            is_past
                || lists_members
                || list("undergoing-verbs").has(own.at(verb.start))
                || self.is_undergone(verb.start)
        };
        is_under_hazard
            || self
                .text
                .action(self.unit, &self.frame)
                .is_some_and(is_no_act)
            || self
                .text
                .phrases(self.unit, self.frame.all(Key::Subject))
                .iter()
                .any(|subject| list("adversaries").has(subject.head()))
    }

    /// In "guests may be moved to another deck", the guests move nothing.
    fn is_undergone(&self, verb: usize) -> bool {
        let words = &self.text.words[self.unit];
        let precedes = |key: Key| {
            let mut own = self.frame.all(key).filter(|name| name.unit == self.unit);
            own.any(|name| words.within(name.span).end <= verb)
        };
        let base = lexicon::base_verb(words.at(verb)).unwrap_or_default();
        words.before(verb) == "be"
            && lexicon::is_participle(words.at(verb))
            && !list("giving-verbs").has(&base)
            && precedes(Key::Subject)
            && !precedes(Key::Resource)
    }

    fn weigh(&mut self) {
        let (says_do_so, asked) = (self.says_do_so(), self.doubt_from_question());
        let chance = self.tells_of_chance().then_some(Doubt::Unsure);
        let doubts = &mut self.statement.doubts;
        doubts.extend(asked.into_iter().chain(chance));
        let mut subjects = self.frame.all(Key::Subject);
        doubts.extend(
            subjects
                .any(|subject| self.text.is_negated(subject))
                .then_some(Doubt::Negated),
        );
        if self.statement.force == Force::Describe {
            doubts.insert(Doubt::Describes);
            return;
        }
        if self.frame.disputed && self.statement.force != Force::Deny {
            doubts.insert(Doubt::Disputed);
        } else if belief::in_frame(&self.frame) < Belief::Sure && !says_do_so {
            doubts.insert(Doubt::Unsure);
        }
        let words = &self.text.words[self.unit];
        doubts.extend((words.len() > LONGEST_UNIT).then_some(Doubt::TooLong));
        // "They may then" waits for the sentence before.
        let follows = (1..words.len())
            .any(|at| words.at(at) == "then" && list("modals").has(words.before(at)));
        if let Some(before) = self
            .unit
            .checked_sub(1)
            .filter(|_| follows && !self.frame.has(Key::If))
        {
            doubts.insert(Doubt::PerhapsLimited(
                self.text.document.units[before].text.clone(),
            ));
        }
    }

    /// "May do so" can only be a permit, or a prohibition, which its negation shows.
    fn says_do_so(&self) -> bool {
        self.frame.all(Key::Action).any(|action| {
            let (words, range) = self.text.place(action);
            phrase::act(&words.forms[range]) == Act::Repeated
        })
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
            let act = phrase::act(&words.forms[range.clone()]);
            let is_unnamed = act == Act::Any;
            let verbs = match act {
                Act::Verb(verb)
                    if verb == "write"
                        && list("access-nouns").occurs_in(&words.forms[range.start..]) =>
                {
                    vec![verb, "edit".into()]
                }
                // "Must not be damp" names no act, so it is left unread.
                Act::Verb(verb) if verb == "be" && forbids => Vec::new(),
                Act::Verb(verb) => vec![verb],
                Act::Repeated => vec![String::new()],
                Act::Any if !names_resource => Vec::new(),
                Act::Any => vec![if forbids { "access" } else { "use" }.into()],
            };
            let span = (argument.unit == unit).then_some(argument.span);
            actions.extend(verbs.into_iter().map(|verb| Action {
                verb,
                span,
                is_unnamed,
            }));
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
                .map(|action| with_action(statement.clone(), action))
                .collect(),
        }
    }
}

fn with_action(mut statement: Statement, action: Action) -> Statement {
    // Whatever is created is new.
    if list("creating-verbs").has(&action.verb) {
        for resource in &mut statement.resources {
            if let Some(rest) = resource.words.strip_prefix("new ") {
                resource.words = rest.into();
            }
        }
    }
    Statement {
        action,
        ..statement
    }
}
