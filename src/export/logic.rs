//! When each rule applies, as a two-valued test on a request's attributes. Both exports are written from it.
//!
//! A test on an absent attribute is false and never an error. A permit is its condition being known true, and a
//! prohibition is its condition not being known false, so absence gives the safe answer in any engine.
//! "Known false" is a test of its own and no negation, so a value that passes neither test counts as absent: an amount
//! between two cents, a weekday of 0, a string in place of a truth value.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use crate::policy::{
    AttributeTest, Comparison, Condition, Decider, Effect, Fact, FactKind, Kind, Lean, Predicate,
    Reach, Rule, Scope, Selector, Term, TermUse, Truth,
};

pub const MINUTES_A_DAY: u16 = 1440;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Role,
    Action,
    Resource,
    Purpose,
    Recipient,
    Time,
    Weekday,
    Date,
    Fact(Fact),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    /// Some value of the field is among these.
    Has(Field, BTreeSet<TermUse>),
    /// Every value of the field is among these, which an absent field satisfies.
    Within(Field, BTreeSet<TermUse>),
    /// The field has a number of values in this range. `usize::MAX` is no bound.
    Count(Field, usize, usize),
    /// The field has one value, for which the answer is yes.
    Is(Field, Question),
    /// The request shows a test of the catalogue's attributes to have this truth.
    Attribute(AttributeTest, bool),
    /// The request gives the resource this prefix or tag, or no tag.
    Selected(Selector),
    /// A test worth a name, since it recurs.
    Named(String, Box<Test>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Equals(bool),
    /// From a minute of the day up to another.
    Between(u16, u16),
    AmongDays(BTreeSet<u8>),
    Date(Comparison, NaiveDate),
    Hundredths(Comparison, i64),
}

impl Question {
    /// The questions of which one holds for each well-formed value that fails this one.
    fn opposites(self) -> Vec<Self> {
        use Comparison::{AtLeast, AtMost};
        match self {
            Self::Equals(truth) => vec![Self::Equals(!truth)],
            Self::Between(from, to) => [(0, from), (to, MINUTES_A_DAY)]
                .into_iter()
                .filter(|(from, to)| from < to)
                .map(|(from, to)| Self::Between(from, to))
                .collect(),
            Self::AmongDays(days) if days.len() == 7 => Vec::new(),
            Self::AmongDays(days) => {
                let others = (1..=7).filter(|day| !days.contains(day));
                vec![Self::AmongDays(others.collect())]
            }
            Self::Date(AtMost, day) => {
                Vec::from_iter(day.succ_opt().map(|next| Self::Date(AtLeast, next)))
            }
            Self::Date(AtLeast, day) => {
                Vec::from_iter(day.pred_opt().map(|last| Self::Date(AtMost, last)))
            }
            Self::Hundredths(AtMost, bound) => {
                vec![Self::Hundredths(AtLeast, bound.saturating_add(1))]
            }
            Self::Hundredths(AtLeast, bound) => {
                vec![Self::Hundredths(AtMost, bound.saturating_sub(1))]
            }
        }
    }
}

impl Test {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    fn join(parts: impl IntoIterator<Item = Self>, all: bool) -> Self {
        let (absorbing, mut kept) = (if all { Self::FALSE } else { Self::TRUE }, Vec::new());
        for part in parts {
            match part {
                part if part == absorbing => return absorbing,
                Self::All(inner) if all => kept.extend(inner),
                Self::Any(inner) if !all => kept.extend(inner),
                part => kept.push(part),
            }
        }
        kept.dedup();
        if kept.len() == 1 {
            kept.remove(0)
        } else if all {
            Self::All(kept)
        } else {
            Self::Any(kept)
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    pub fn has(field: Field, values: BTreeSet<TermUse>) -> Self {
        if values.is_empty() {
            Self::FALSE
        } else {
            Self::Has(field, values)
        }
    }

    pub fn named(self, name: String) -> Self {
        if self == Self::TRUE || self == Self::FALSE {
            self
        } else {
            Self::Named(name, Box::new(self))
        }
    }

    pub fn fields<'a>(&'a self, found: &mut BTreeSet<&'a Field>) {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.fields(found)),
            Self::Not(inner) | Self::Named(_, inner) => inner.fields(found),
            Self::Has(field, _)
            | Self::Within(field, _)
            | Self::Count(field, ..)
            | Self::Is(field, ..) => _ = found.insert(field),
            Self::Attribute(..) | Self::Selected(_) => {}
        }
    }

    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            Self::Not(inner) | Self::Named(_, inner) => inner.leaves(),
            leaf => vec![leaf],
        }
    }
}

impl std::ops::Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            constant if constant == Self::TRUE => Self::FALSE,
            constant if constant == Self::FALSE => Self::TRUE,
            other => Self::Not(Box::new(other)),
        }
    }
}

/// Which purpose a test is about.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Some purpose of the request, which is exact when it has at most one.
    Requested,
    Fixed(Option<&'a TermUse>),
}

pub fn exactly<'a>(terms: impl IntoIterator<Item = &'a Term>) -> BTreeSet<TermUse> {
    terms.into_iter().cloned().map(TermUse::Exactly).collect()
}

pub fn both_uses<'a>(terms: impl IntoIterator<Item = &'a Term>) -> impl Iterator<Item = TermUse> {
    terms.into_iter().flat_map(|term| {
        [
            TermUse::Exactly(term.clone()),
            TermUse::KindOf(term.clone()),
        ]
    })
}

pub struct Logic<'a>(pub &'a Decider);

impl Logic<'_> {
    /// The whole test of a rule, with the exceptions that lift it.
    pub fn applies(&self, index: usize) -> Test {
        let rule = &self.0.rules[index];
        let own = [
            self.reaches(rule, Kind::Action, &rule.action),
            self.reaches(rule, Kind::Resource, &rule.resource),
            self.binds(rule, Purpose::Requested),
        ];
        Test::all(
            own.into_iter()
                .chain(self.0.lifted_by[index].iter().map(|&exception| {
                    !self
                        .applies(exception)
                        .named(format!("exception {}", self.0.rules[exception].id))
                })),
        )
    }

    /// That a field has one of these values, among those that a request can send.
    fn has(&self, field: Field, mut values: BTreeSet<TermUse>) -> Test {
        let (hierarchy, selectors) = (&self.0.vocabulary[field.kind()], &self.0.systems.selectors);
        let mut selected = Vec::new();
        values.retain(|used| match used {
            TermUse::Exactly(term) if selectors.contains_key(term) => {
                selected.push(self.is_selected(&selectors[term]));
                false
            }
            other => hierarchy.can_name(other),
        });
        Test::any([Test::has(field, values)].into_iter().chain(selected))
    }

    fn is_selected(&self, selector: &Selector) -> Test {
        let by_request = Test::Selected(selector.clone());
        if *selector != Selector::UnknownTags {
            return by_request;
        }
        let catalogue = &self.0.systems.catalogue;
        let ids = catalogue.of_kind(Kind::Resource).map(|(id, _)| id);
        let tagged = exactly(ids.filter(|id| catalogue.is_tagged(id)));
        Test::all([by_request, !Test::has(Field::Resource, tagged)])
            .named("may have any tag".into())
    }

    /// A resource can be an entry and have prefixes and tags too, so an exclusion is a test of its own.
    fn permits_ids(&self, kind: Kind, field: Field, scope: &Scope) -> Test {
        let covered = |effect, term: Option<&Term>, least| {
            let scope = Scope {
                term: term.cloned(),
                ..Scope::default()
            };
            self.has(
                field.clone(),
                exactly(self.0.covered(effect, kind, &scope, least)),
            )
        };
        let excluded =
            (scope.except.iter()).map(|term| covered(Effect::Deny, Some(term), Reach::Part));
        Test::all([
            covered(Effect::Permit, scope.term.as_ref(), Reach::Whole),
            !Test::any(excluded),
        ])
    }

    fn reaches(&self, rule: &Rule, kind: Kind, scope: &Scope) -> Test {
        let field = if kind == Kind::Action {
            Field::Action
        } else {
            Field::Resource
        };
        if rule.effect == Effect::Permit && self.0.vocabulary[kind].are_ids {
            return self.permits_ids(kind, field, scope);
        }
        if rule.effect == Effect::Deny && scope.term.is_none() {
            let hierarchy = &self.0.vocabulary[kind];
            let spared = scope
                .except
                .iter()
                .flat_map(|term| hierarchy.below(term))
                .filter(|term| {
                    scope.reach(Effect::Deny, &TermUse::Exactly((*term).clone()), hierarchy)
                        == Reach::None
                });
            return if scope.except.is_empty() {
                Test::TRUE
            } else {
                !Test::Within(field, exactly(spared))
            };
        }
        self.has(
            field,
            exactly(self.0.covered(
                rule.effect,
                kind,
                scope,
                if rule.effect == Effect::Deny {
                    Reach::Part
                } else {
                    Reach::Whole
                },
            )),
        )
    }

    /// A rule's subject and condition.
    pub fn binds(&self, rule: &Rule, purpose: Purpose) -> Test {
        let roles = &self.0.vocabulary[Kind::Role];
        let surely = |term: &Term| {
            let heirs = exactly(roles.below(term))
                .into_iter()
                .filter(|used| roles.inherits_permits(used, term));
            self.has(Field::Role, heirs.collect())
                .named(format!("is {term}"))
        };
        let possibly = |term: &Term| {
            self.has(Field::Role, both_uses(roles.below(term)).collect())
                .named(format!("is any kind of {term}"))
        };
        let Scope { term, except, .. } = &rule.subject;
        if rule.effect == Effect::Deny {
            Test::all([
                term.as_ref().map_or(Test::TRUE, possibly),
                !Test::any(except.iter().map(surely)),
                !self.known(&rule.condition, false, Lean::Wide, purpose),
            ])
        } else {
            let anyone =
                || Test::has(Field::Role, exactly(roles.terms())).named("has a known role".into());
            Test::all([
                term.as_ref().map_or_else(anyone, surely),
                !Test::any(except.iter().map(possibly)),
                self.known(&rule.condition, true, Lean::Narrow, purpose),
            ])
        }
    }

    /// That the request shows the condition to have this truth.
    fn known(&self, condition: &Condition, truth: bool, lean: Lean, purpose: Purpose) -> Test {
        let of_term = |kind: Kind, field: Field, term: &Term| {
            let hierarchy = &self.0.vocabulary[kind];
            let with = |wanted: fn(&Truth) -> bool| {
                both_uses(hierarchy.overlapping(term))
                    .filter(|used| hierarchy.can_name(used))
                    .filter(|used| {
                        wanted(&Condition::term_truth(
                            hierarchy,
                            Some(used),
                            term,
                            lean,
                            FactKind::Purpose,
                        ))
                    })
                    .collect()
            };
            if truth {
                Test::has(field, with(|own| *own == Truth::True))
            } else {
                !Test::Within(field, with(|own| *own != Truth::False))
            }
        };
        let is = |field: Field, question: Question| {
            let questions = if truth {
                vec![question]
            } else {
                question.opposites()
            };
            Test::any(
                questions
                    .into_iter()
                    .map(|question| Test::Is(field.clone(), question)),
            )
        };
        match (condition, purpose) {
            (Condition::All(parts) | Condition::Any(parts), _) => Test::join(
                parts
                    .iter()
                    .map(|part| self.known(part, truth, lean, purpose)),
                matches!(condition, Condition::All(_)) == truth,
            ),
            (Condition::Not(inner), _) => self.known(inner, !truth, !lean, purpose),
            (Condition::Time { from, to }, _) => is(Field::Time, Question::Between(*from, *to)),
            (Condition::Weekdays(days), _) => is(Field::Weekday, Question::AmongDays(days.clone())),
            (Condition::Date(comparison, date), _) => {
                is(Field::Date, Question::Date(*comparison, *date))
            }
            (Condition::Quantity(fact, comparison, bound), _) => is(
                Field::Fact(fact.clone()),
                Question::Hundredths(*comparison, *bound),
            ),
            (Condition::Fact(fact), _) => match self.0.systems.tests.get(&fact.id) {
                // The pattern for a range of addresses is long.
                Some(test) if matches!(test.predicate, Predicate::InNetworks(_)) => {
                    Test::Attribute(test.clone(), truth).named(format!("{test} is {truth}"))
                }
                Some(test) => Test::Attribute(test.clone(), truth),
                None => is(Field::Fact(fact.clone()), Question::Equals(true)),
            },
            (Condition::Recipient(term), _) => Test::all([
                Test::Count(Field::Recipient, 1, 1),
                of_term(Kind::Role, Field::Recipient, term),
            ]),
            (Condition::Purpose(term), Purpose::Requested) => {
                of_term(Kind::Purpose, Field::Purpose, term)
            }
            (Condition::Purpose(term), Purpose::Fixed(used)) => {
                if Condition::term_truth(
                    &self.0.vocabulary[Kind::Purpose],
                    used,
                    term,
                    lean,
                    FactKind::Purpose,
                ) == truth.into()
                {
                    Test::TRUE
                } else {
                    Test::FALSE
                }
            }
        }
    }
}
