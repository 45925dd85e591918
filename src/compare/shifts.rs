//! How two editions of a statement differ, and which way each difference goes.
//!
//! The rules say what a statement does, but a reader may take two wordings of one rule differently. So a difference
//! between rules counts only where the words bear it out.

use super::align::plain;
use super::approvers::{self, Approver};
use super::edits::{Edit, edits};
use super::figures::{self, Bound, Figure, Measure};
use super::shift::{Direction, Force, Shift, ShiftKind};
use super::statement::{Modal, Statement};
use super::topic::Topic;
use crate::lexicon::{self, list};
use crate::policy::{Class, Effect, Kind, Origin, Outcome, Policy, Rule, Scope};

use Direction::{Looser, Stricter, Unclear};

/// One edition's statements in a row.
pub struct Side<'a> {
    pub statements: Vec<&'a Statement<'a>>,
    pub wording: String,
    topic: Topic,
    policy: &'a Policy,
}

fn force_of(rule: &Rule) -> Force {
    match rule.effect {
        Effect::Deny => Force::Prohibition,
        Effect::Oblige => Force::Duty,
        Effect::Permit if rule.origin == Origin::Described => Force::Statement,
        Effect::Permit => Force::Permit,
    }
}

fn force_of_words(modal: Modal) -> Force {
    match modal {
        Modal::Forbids => Force::Prohibition,
        Modal::Demands | Modal::Advises => Force::Duty,
        Modal::Allows | Modal::Waives => Force::Permit,
    }
}

/// The direction in which more of a statement with this force goes, or less of it.
fn more(force: Force, is_more: bool) -> Direction {
    match (force, is_more) {
        (Force::Prohibition | Force::Duty, true) | (Force::Permit, false) => Stricter,
        (Force::Prohibition | Force::Duty, false) | (Force::Permit, true) => Looser,
        _ => Unclear,
    }
}

fn shift(kind: ShiftKind, force: Force, direction: Direction, parts: [Option<&str>; 2]) -> Shift {
    let [old, new] =
        parts.map(|words| words.map(|words| words.trim_matches([' ', ',', '.', ';']).to_owned()));
    Shift {
        kind,
        force,
        direction,
        old,
        new,
    }
}

/// A shift for a part that only the old edition has, or only the new.
fn one_sided(
    kind: ShiftKind,
    force: Force,
    direction: Direction,
    is_new: bool,
    words: &str,
) -> Shift {
    let parts = [!is_new, is_new].map(|has_it| has_it.then_some(words));
    shift(kind, force, direction, parts)
}

impl<'a> Side<'a> {
    pub fn new(statements: Vec<&'a Statement<'a>>, policy: &'a Policy) -> Self {
        // The items of one list have their lead-in once.
        let wordings = statements.iter().enumerate().map(|(at, each)| {
            let follows = at > 0 && statements[at - 1].sentence.parent == each.sentence.parent;
            if follows {
                each.own.as_str()
            } else {
                each.wording.as_str()
            }
        });
        let wording = Vec::from_iter(wordings).join(" ");
        Self {
            topic: Topic::of(&wording),
            statements,
            wording,
            policy,
        }
    }

    /// The stated rules, and the prohibitions that follow from "only".
    fn rules(&self) -> impl Iterator<Item = &'a Rule> + use<'a, '_> {
        let all = self
            .statements
            .iter()
            .filter(|each| !each.is_citation)
            .flat_map(|each| each.rules.iter().copied());
        all.filter(|rule| rule.origin != Origin::Suggested)
    }

    fn stated(&self) -> impl Iterator<Item = &'a Rule> + use<'a, '_> {
        self.rules().filter(|rule| !rule.follows_from_another())
    }

    fn modal(&self) -> Option<Modal> {
        self.statements.iter().find_map(|each| each.modal)
    }

    /// Everything that it does, the weightiest first. It is empty if it states no policy.
    fn forces(&self) -> Vec<Force> {
        let mut forces = Vec::from_iter(self.rules().map(force_of));
        for Statement {
            sentence,
            modal,
            rules,
            figures,
            ..
        } in self.statements.iter().filter(|each| !each.is_citation)
        {
            let is_policy = sentence.class != Class::NotApplicable;
            let is_described = rules.iter().all(|rule| rule.origin == Origin::Described);
            forces.extend(match (sentence.outcome, modal) {
                (Outcome::UnreadProhibition, _) => Some(Force::Prohibition),
                (Outcome::Definition, _) => Some(Force::Definition),
                _ if !is_described => None,
                (Outcome::Unread, None) => Some(Force::Duty),
                (Outcome::Unread, Some(modal)) => Some(force_of_words(*modal)),
                (_, Some(modal @ (Modal::Demands | Modal::Advises | Modal::Waives)))
                    if is_policy =>
                {
                    Some(force_of_words(*modal))
                }
                (Outcome::Rule, _) => Some(Force::Statement),
                _ => (is_policy || !figures.is_empty()).then_some(Force::Statement),
            });
        }
        forces.extend(self.separates().then_some(Force::Prohibition));
        forces.sort();
        forces.dedup();
        forces
    }

    fn separates(&self) -> bool {
        let mut separations = self.policy.separations.iter();
        separations.any(|each| {
            self.statements
                .iter()
                .any(|own| own.sentence.id == each.sentence)
        })
    }

    pub fn force(&self) -> Option<Force> {
        let words = lexicon::words(&self.wording);
        // The reader sees a prohibition where it is in doubt, which is safe for access but no name for a plain duty.
        let is_plain_duty = self.modal() == Some(Modal::Demands)
            && !list("exclusive-words").occurs_in(&words)
            && !list("denying-words").occurs_in(&words)
            && !self.separates();
        let first = self.forces().first().copied()?;
        Some(if first == Force::Prohibition && is_plain_duty {
            Force::Duty
        } else {
            first
        })
    }

    /// The force of its clause, where "only X may" is a permit.
    fn stated_force(&self) -> Option<Force> {
        let stated = self.stated().map(force_of).min();
        stated
            .filter(|force| *force != Force::Statement)
            .or_else(|| self.force())
    }

    fn figures(&self) -> Vec<Figure> {
        figures::figures(&self.wording)
    }

    fn approvers(&self) -> Vec<Approver> {
        approvers::approvers(&self.wording)
    }

    /// Whether it has the same content words, numbers and negations as the other.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let rest = |side: &Self| {
            let mut text = side.wording.clone();
            for figure in side.figures() {
                text = text.replace(&figure.words, " ");
            }
            let words = lexicon::words(&text);
            let numbers = words
                .iter()
                .filter(|word| !word.contains(char::is_alphabetic));
            let logic = ["or", "if"].map(|wanted| words.iter().any(|word| word == wanted));
            (Topic::of(&text), Vec::from_iter(numbers.cloned()), logic)
        };
        let ((one, numbers, logic), (two, their_numbers, their_logic)) = (rest(self), rest(other));
        // "On weekdays" and "from Monday to Friday" share no word, and are one condition.
        let conditions =
            |side: &Self| Vec::from_iter(side.rules().map(|rule| rule.condition.clone()));
        let own = conditions(self);
        let has_same_conditions =
            own == conditions(other) && own.iter().any(|each| !each.is_always());
        let mut unshared = one.beyond(&two).chain(two.beyond(&one));
        unshared.all(|word| has_same_conditions && list("wording-of-rules").has(&word.stem))
            && (numbers, logic) == (their_numbers, their_logic)
    }

    /// Whether a rule's subject is from its words or its heading, and was not only carried over from further up.
    fn names_subject_of(&self, rule: &Rule) -> bool {
        let subject = Topic::of(rule.subject().unwrap_or_default());
        let mut headings = self.statements.iter().filter_map(|each| each.heading);
        rule.subject.span.is_some()
            || subject.share_in(&self.topic) > 0.0
            || headings.any(|heading| subject.share_in(&Topic::of(&heading.text)) > 0.0)
    }

    /// Whether its words, or a rule's subject that comes from elsewhere, name the thing of which `scope` is a kind.
    fn mentions(&self, kind: Kind, scope: &Scope) -> bool {
        let Some(words) = &scope.words else {
            return true;
        };
        let core = words
            .split(' ')
            .take_while(|word| !list("prepositions").has(word));
        let core = Topic::of(&Vec::from_iter(core).join(" "));
        let head = if kind == Kind::Action {
            core.words.first()
        } else {
            core.words.last()
        };
        let is_covered = self.rules().any(|rule| {
            let theirs = rule.scopes().into_iter().filter(|(own, _)| *own == kind);
            theirs
                .filter_map(|(_, theirs)| theirs.term.as_ref())
                .any(|broader| {
                    let hierarchy = &self.policy.vocabulary[kind];
                    let term = hierarchy.named(words).into_iter();
                    term.flat_map(|term| hierarchy.above(term))
                        .any(|(above, _)| above == broader)
                })
        });
        head.is_none_or(|head| self.topic.has(head)) || is_covered
    }
}

/// How strongly each modal binds, and which way.
fn strength(modal: Modal) -> (&'static str, i8) {
    match modal {
        Modal::Forbids => ("must not", -2),
        Modal::Demands => ("must", 2),
        Modal::Advises => ("should", 1),
        Modal::Allows => ("may", 0),
        Modal::Waives => ("need not", 0),
    }
}

fn force_shifts(old: &Side, new: &Side) -> Vec<Shift> {
    // A command or a plain present tense binds as "must" does.
    let [before, after] = [old, new].map(|side| {
        side.modal().or(match side.stated_force() {
            Some(Force::Prohibition) => Some(Modal::Forbids),
            Some(Force::Duty) => Some(Modal::Demands),
            Some(Force::Permit) => Some(Modal::Allows),
            _ => None,
        })
    });
    let Some((before, after)) = before.zip(after).filter(|_| old.modal() != new.modal()) else {
        return Vec::new();
    };
    let ((was, from), (is, to)) = (strength(before), strength(after));
    // A stray "not" or "may" is no change of force unless the rules change too.
    let is_same_force = old.stated_force() == new.stated_force() && old.stated().next().is_some();
    if from == to
        || is_same_force && from * to <= 0 && before != Modal::Waives && after != Modal::Waives
    {
        return Vec::new();
    }
    let of = |modal: Modal, direction| {
        shift(
            ShiftKind::Force,
            force_of_words(modal),
            direction,
            [Some(was), Some(is)],
        )
    };
    match () {
        () if from * to < 0 => vec![of(before, Looser), of(after, Stricter)],
        () if from.abs() > to.abs() => vec![of(before, Looser)],
        () => vec![of(after, Stricter)],
    }
}

/// The direction in which a larger figure goes.
fn larger(figure: &Figure, force: Force) -> Direction {
    match (&figure.measure, figure.bound) {
        (Measure::Deadline | Measure::Frequency, _) | (_, Bound::AtMost) => Looser,
        (_, Bound::AtLeast) | (Measure::Notice, _) => Stricter,
        (_, Bound::Threshold) => more(force, false),
        (Measure::TimeOut, _) => Looser,
        (Measure::Count(unit), _) if unit == "attempt" => Looser,
        _ if force == Force::Statement => Unclear,
        _ => more(force, true),
    }
}

fn reversed(direction: Direction) -> Direction {
    match direction {
        Looser => Stricter,
        Stricter => Looser,
        other => other,
    }
}

fn figure_shifts(old: &Side, new: &Side, force: Force) -> Vec<Shift> {
    let (before, after) = (old.figures(), new.figures());
    let pairs = figures::differing(&before, &after);
    // What is said to be done by some time is owed by then.
    let force = if force == Force::Statement {
        Force::Duty
    } else {
        force
    };
    let destroys = |side: &Side| list("disposal-words").occurs_in(&lexicon::words(&side.wording));
    let mut shifts = Vec::new();
    for [was, is] in &pairs {
        let is_time_to_go =
            was.measure == Measure::Retention && was.bound == Bound::Exactly && destroys(old);
        let direction = match if is_time_to_go {
            Looser
        } else {
            larger(was, force)
        } {
            _ if was.excludes(is) && was.measure != Measure::Deadline => Unclear,
            direction if is.value > was.value => direction,
            direction => reversed(direction),
        };
        shifts.push(shift(
            ShiftKind::Figure,
            force,
            direction,
            [Some(&was.words), Some(&is.words)],
        ));
    }
    for (is_new, own, others) in [(false, &before, &after), (true, &after, &before)] {
        let is_alone = |figure: &&Figure| {
            others
                .iter()
                .all(|other| !other.measure.is_like(&figure.measure))
        };
        for figure in own.iter().filter(is_alone) {
            // A figure ties a duty or a permit down, but confines a prohibition or a threshold's duty to fewer cases.
            let confines = figure.bound == Bound::Threshold || force == Force::Prohibition;
            let direction = if confines {
                more(force, !is_new)
            } else {
                more(Force::Duty, is_new)
            };
            shifts.push(one_sided(
                ShiftKind::Figure,
                force,
                direction,
                is_new,
                &figure.words,
            ));
        }
    }
    shifts
}

/// The clauses that open with a word such as "unless", where the other edition lacks both that word and most of theirs.
fn condition_shifts(old: &Side, new: &Side, force: Force) -> Vec<Shift> {
    let mut shifts = Vec::new();
    for (is_new, own, other) in [(false, old, new), (true, new, old)] {
        let theirs = lexicon::words(&other.wording);
        for clause in own.wording.split([',', ';', '(', ')', ':']) {
            let words = lexicon::words(clause);
            let opened = (0..words.len())
                .find_map(|at| Some((at, list("qualifying-words").prefix_of(&words[at..])?)));
            let Some((at, length)) = opened else {
                continue;
            };
            let (opener, phrase) = (&words[at..at + length], words[at..].join(" "));
            let is_only = list("only-words").has(&opener[0]);
            let has_opener = theirs.windows(length).any(|run| run == opener);
            let is_said = Topic::of(&words[at + length..].join(" ")).share_in(&other.topic) >= 0.5;
            let is_kept = match is_only {
                true => {
                    list("only-words").occurs_in(&theirs)
                        || other.rules().any(|rule| rule.effect == Effect::Deny)
                }
                // "To the maximum extent possible" is whole, whatever follows it.
                false if opener.contains(&"extent".into()) => {
                    list("qualifying-words").occurs_in(&theirs)
                }
                false => is_said || has_opener && at + length + 1 >= words.len(),
            };
            if is_kept {
                continue;
            }
            let (force, direction) = match () {
                () if is_only => (Force::Prohibition, more(Force::Prohibition, is_new)),
                () if opener[0] == "without" && force != Force::Prohibition => {
                    (force, more(force, is_new))
                }
                () => (force, more(force, !is_new)),
            };
            shifts.push(one_sided(
                ShiftKind::Condition,
                force,
                direction,
                is_new,
                &phrase,
            ));
        }
    }
    shifts
}

/// The rules whose action or resource the other edition does not speak of.
fn rule_shifts(old: &Side, new: &Side) -> Vec<Shift> {
    let mut shifts = Vec::new();
    for (is_new, own, other) in [(false, old, new), (true, new, old)] {
        let is_alone = |rule: &&Rule| {
            !other.mentions(Kind::Action, &rule.action)
                || !other.mentions(Kind::Resource, &rule.resource)
        };
        // Where the old words gave no rule, the new ones may only be easier to read.
        let is_comparable = !is_new || old.stated().next().is_some();
        for rule in own.stated().filter(|rule| is_comparable && is_alone(rule)) {
            let (force, subject) = (force_of(rule), rule.subject().unwrap_or("anyone"));
            let bare = Rule {
                condition: crate::policy::Condition::ALWAYS,
                limit: None,
                ..rule.clone()
            };
            let words = bare.to_string().replace(" (unstated)", "");
            let words = if rule.subject().is_none() {
                words.replacen(subject, "one", 1)
            } else {
                words
            };
            shifts.push(one_sided(
                ShiftKind::Rule,
                force,
                more(force, is_new),
                is_new,
                &words,
            ));
        }
    }
    shifts
}

fn subject_shifts(old: &Side, new: &Side, force: Force) -> Vec<Shift> {
    let [gone, come] = [(old, new), (new, old)].map(|(own, other)| {
        let alone = own.stated().filter(|rule| {
            own.names_subject_of(rule) && !other.mentions(Kind::Role, &rule.subject)
        });
        let mut names = Vec::from_iter(alone.filter_map(Rule::subject));
        names.sort_unstable();
        names.dedup();
        (!names.is_empty()).then(|| names.join(", "))
    });
    let is_open = |side: &Side| {
        side.stated()
            .all(|rule| rule.subject().is_none() || !side.names_subject_of(rule))
    };
    let binds_all = |side: &Side| {
        let words = lexicon::words(&side.wording);
        let is_all = |name: &str| list(name).prefix_of(&words).is_some();
        is_all("anyone") || is_all("negative-pronouns")
    };
    let direction = match (&gone, &come) {
        (None, None) => return Vec::new(),
        (None, _) if force == Force::Duty && is_open(old) => return Vec::new(),
        (None, _) if binds_all(old) => more(force, false),
        (_, None) if binds_all(new) => more(force, true),
        // A passive names nobody, and may mean the same people.
        _ if is_open(old) || is_open(new) => Unclear,
        (Some(_), Some(_)) if force == Force::Duty => Unclear,
        (Some(gone), Some(come)) => {
            let each = [(false, gone), (true, come)];
            let shift = |(is_new, names): (bool, &String)| {
                one_sided(
                    ShiftKind::Subject,
                    force,
                    more(force, is_new),
                    is_new,
                    names,
                )
            };
            return each.map(shift).into();
        }
        (_, come) => more(force, come.is_some()),
    };
    vec![shift(
        ShiftKind::Subject,
        force,
        direction,
        [gone.as_deref(), come.as_deref()],
    )]
}

/// In a statement that is otherwise as it was: conjuncts, modifiers and phrases that were put in or struck out.
fn scope_shifts(old: &Side, new: &Side, force: Force) -> Vec<Shift> {
    let all = edits(&old.wording, &new.wording);
    let changed = all.iter().filter_map(|edit| match edit {
        Edit::Replaced(was, is) => Some([*was, *is]),
        Edit::Kept(..) => None,
    });
    let changed = Vec::from_iter(
        changed.filter(|runs| runs.iter().any(|run| !Topic::of(run).words.is_empty())),
    );
    let [[was, is]] = changed[..] else {
        return Vec::new();
    };
    let (is_new, run, own, other) = match [was, is].map(|run| Topic::of(run).words.is_empty()) {
        [true, false] => (true, is, new, old),
        [false, true] => (false, was, old, new),
        _ => return Vec::new(),
    };
    let (words, topic) = (lexicon::words(run), Topic::of(run));
    let is_joint = |word: Option<&String>| word.is_some_and(|word| word == "and" || word == "or");
    let is_conjunct =
        is_joint(words.first()) || is_joint(words.last()) || run.trim_end().ends_with(',');
    let narrows = own.stated().any(|rule| {
        let facts = rule.condition.atoms().into_iter().map(ToString::to_string);
        let names = [rule.subject(), rule.resource()]
            .into_iter()
            .flatten()
            .map(str::to_owned);
        facts
            .chain(names)
            .any(|words| topic.share_in(&Topic::of(&words)) > 0.5)
    });
    let direction = match () {
        () if topic.share_in(&other.topic) == 1.0 => return Vec::new(),
        () if is_conjunct && force == Force::Duty && words.contains(&"or".into()) => {
            more(force, !is_new)
        }
        () if is_conjunct => more(force, is_new),
        () if narrows => more(force, !is_new),
        () => Unclear,
    };
    vec![one_sided(ShiftKind::Scope, force, direction, is_new, run)]
}

/// The same words give other rules under another heading, or after a review.
fn reading_shifts(old: &Side, new: &Side) -> Vec<Shift> {
    let heading = |side: &Side| {
        side.statements[0]
            .heading
            .map(|heading| plain(&heading.text))
    };
    let is_reviewed = |side: &Side| {
        let mut reviews = side.policy.reviews.iter();
        reviews.any(|review| {
            review.waives.is_none() && review.about.contains(&side.statements[0].sentence.id)
        })
    };
    // Otherwise the reader wavered, or what it read from the heading is as it was.
    let follows_heading = |side: &Side| {
        let topic = Topic::of(&heading(side).unwrap_or_default());
        let is_from_heading = |rule: &Rule| {
            Topic::of(&rule.to_string())
                .beyond(&side.topic)
                .any(|word| topic.has(word))
        };
        side.statements[0].modal.is_none() && side.force() == Some(Force::Prohibition)
            || side.stated().any(is_from_heading)
    };
    let has_moved = heading(old) != heading(new) && (follows_heading(old) || follows_heading(new));
    if !has_moved && !is_reviewed(old) && !is_reviewed(new) {
        return Vec::new();
    }
    let mut shifts = Vec::new();
    for (is_new, own, other) in [(false, old, new), (true, new, old)] {
        let theirs = Vec::from_iter(other.stated().map(ToString::to_string));
        for rule in own
            .stated()
            .filter(|rule| !theirs.contains(&rule.to_string()))
        {
            let force = force_of(rule);
            shifts.push(one_sided(
                ShiftKind::Rule,
                force,
                more(force, is_new),
                is_new,
                &rule.to_string(),
            ));
        }
    }
    shifts
}

pub fn shifts(old: &Side, new: &Side) -> Vec<Shift> {
    if old.statements.is_empty() || new.statements.is_empty() {
        let is_new = old.statements.is_empty();
        let forces = if is_new { new.forces() } else { old.forces() };
        let whole =
            |force: Force| shift(ShiftKind::Statement, force, more(force, is_new), [None; 2]);
        return forces.into_iter().map(whole).collect();
    }
    if plain(&old.wording) == plain(&new.wording) {
        return reading_shifts(old, new);
    }
    let force = old
        .stated_force()
        .into_iter()
        .chain(new.stated_force())
        .next();
    let force = force.unwrap_or(Force::Statement);
    let mut shifts = force_shifts(old, new);
    shifts.extend(figure_shifts(old, new, force));
    let (before, after) = (old.approvers(), new.approvers());
    if let Some([was, is]) = approvers::differing(&before, &after, &new.policy.vocabulary) {
        shifts.push(shift(
            ShiftKind::Approver,
            force,
            Unclear,
            [Some(&was.words), Some(&is.words)],
        ));
    }
    shifts.extend(condition_shifts(old, new, force));
    shifts.extend(subject_shifts(old, new, force));
    shifts.extend(rule_shifts(old, new));
    if shifts.is_empty() {
        shifts = scope_shifts(old, new, force);
    }
    shifts.sort();
    shifts.dedup();
    shifts
}
