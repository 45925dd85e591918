//! The variables of a request.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};

use super::domain::Domain;
use super::memory::Memory;
use crate::circuit::{Bit, Circuit, Variable};
use crate::policy::{Fact, Kind};

/// Amounts lie within this many hundredths of zero.
pub(super) const LARGEST: i64 = 1 << 62;

/// Something that a request may give or leave out.
#[derive(Clone, Copy)]
pub struct Input {
    /// A flag.
    pub given: Variable,
    pub value: Variable,
}

#[derive(Clone, Copy)]
pub(super) struct FactInput {
    pub input: Input,
    /// For a number, a flag that confines it to whole units.
    pub is_whole: Option<Variable>,
}

/// Formulas about one unknown request. Bits of different spaces do not mix.
pub struct Space<'a> {
    pub circuit: Circuit,
    pub domain: &'a Domain<'a>,
    /// Seconds after midnight. This, the weekday and the date are given together.
    pub second: Input,
    /// Monday is 1.
    pub weekday: Input,
    /// Days since the year 1.
    pub date: Input,
    /// A choice among the domain's purposes.
    pub purpose: Input,
    /// A choice among the domain's roles.
    pub recipient: Input,
    /// A flag for each of the domain's roles that has been asked about.
    pub(super) roles: BTreeMap<usize, Variable>,
    pub(super) facts: BTreeMap<String, FactInput>,
    pub(super) memory: Memory<'a>,
}

/// The dates that a request can have.
pub(super) fn days() -> RangeInclusive<i64> {
    let number = |year, month, day| {
        let date = NaiveDate::from_ymd_opt(year, month, day).expect("it is a date");
        i64::from(date.num_days_from_ce())
    };
    number(1000, 1, 1)..=number(9999, 12, 31)
}

impl<'a> Space<'a> {
    pub fn new(domain: &'a Domain<'a>) -> Self {
        let mut circuit = Circuit::default();
        let given = circuit.flag();
        let [second, weekday, date] = [0..=86_399, 1..=7, days()].map(|range| Input {
            given,
            value: circuit.variable(range),
        });
        let [purpose, recipient] = [(); 2].map(|()| Input {
            given: circuit.flag(),
            value: circuit.choice(),
        });
        Self {
            circuit,
            domain,
            second,
            weekday,
            date,
            purpose,
            recipient,
            roles: BTreeMap::new(),
            facts: BTreeMap::new(),
            memory: Memory::new(domain),
        }
    }

    /// That the person holds the role at this place among the domain's.
    pub fn holds_role(&mut self, place: usize) -> Bit {
        let flag = *self
            .roles
            .entry(place)
            .or_insert_with(|| self.circuit.flag());
        self.circuit.is_set(flag)
    }

    /// That the person holds more than one role.
    pub fn holds_several_roles(&mut self) -> Bit {
        let places = 0..self.domain.names(Kind::Role).len();
        let held: Vec<Bit> = places.map(|place| self.holds_role(place)).collect();
        self.circuit.at_least_two(held)
    }

    /// The places of the roles that a formula depends on.
    pub fn roles_in(&self, formula: Bit) -> Vec<usize> {
        let support = self.circuit.support(formula);
        let read = self
            .roles
            .iter()
            .filter(|(_, flag)| support.contains_key(flag));
        read.map(|(place, _)| *place).collect()
    }

    fn fact_input(&mut self, fact: &Fact) -> FactInput {
        let circuit = &mut self.circuit;
        *self.facts.entry(fact.id.clone()).or_insert_with(|| {
            let is_number = fact.kind.is_number();
            FactInput {
                input: Input {
                    given: circuit.flag(),
                    value: circuit.variable(if is_number { -LARGEST..=LARGEST } else { 0..=1 }),
                },
                is_whole: is_number.then(|| circuit.flag()),
            }
        })
    }

    /// Its value is a flag, or a number in hundredths.
    pub fn fact(&mut self, fact: &Fact) -> Input {
        self.fact_input(fact).input
    }

    /// That a number is given in whole units.
    pub fn is_whole(&mut self, fact: &Fact) -> Bit {
        let flag = self.fact_input(fact).is_whole;
        flag.map_or(Bit::FALSE, |flag| self.circuit.is_set(flag))
    }

    /// Makes `twin` another name for `fact`. Call it before either is used.
    pub fn equate(&mut self, fact: &Fact, twin: &Fact) {
        let shared = self.fact_input(fact);
        self.facts.insert(twin.id.clone(), shared);
    }
}
