//! From a formula to a request that makes it true.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use chrono::{NaiveDate, NaiveDateTime};

use super::space::{Input, LARGEST, Space, days};
use crate::circuit::{Bit, Solution, Support, Variable};
use crate::policy::{Kind, Query, Request, Value};

/// Where the time makes no difference, it is noon on Monday 2 March 2026.
const USUAL_SECOND: i64 = 12 * 3600;
const USUAL_DAY: i64 = 739_677;

/// The values of a request's variables.
pub struct Example {
    /// The places of the person's roles among the domain's.
    pub roles: Vec<usize>,
    pub values: BTreeMap<Variable, i64>,
}

fn weekday_of(day: i64) -> i64 {
    (day - 1).rem_euclid(7) + 1
}

/// The stretches between two thresholds of a variable.
fn stretches(support: &Support, variable: Variable) -> Vec<Range<i64>> {
    let thresholds = || support.get(&variable).into_iter().flatten().copied();
    thresholds()
        .zip(thresholds().skip(1))
        .map(|(from, to)| from..to)
        .collect()
}

/// The value nearest to the threshold that bounds the range, among those that fit.
fn nearest(range: &RangeInclusive<i64>, least: i64, fits: impl Fn(&i64) -> bool) -> i64 {
    let found = if *range.start() == least {
        range.clone().rev().find(fits)
    } else {
        range.clone().find(fits)
    };
    found.unwrap_or(*range.start())
}

impl Example {
    fn given(&self, input: Input) -> Option<i64> {
        let value = self.values.get(&input.value).copied().unwrap_or(0);
        (self.values.get(&input.given) == Some(&1)).then_some(value)
    }
}

impl Space<'_> {
    /// Whether any request makes the formula true.
    pub fn is_possible(&mut self, goal: Bit) -> bool {
        let goal = self.with_laws(goal);
        self.circuit.solve(goal, &[]).is_some()
    }

    /// A request that makes the formula true, if there is one. It has no role that it can do without, gives what
    /// facts it can, and then meets what it can of `wishes`.
    pub fn example(&mut self, goal: Bit, wishes: &[Bit]) -> Option<Example> {
        let goal = self.with_laws(goal);
        let wishes = [&self.usual_wishes(goal), wishes].concat();
        let values = self.settle(&self.circuit.solve(goal, &wishes)?);
        let held = self
            .roles
            .iter()
            .filter(|(_, flag)| values.get(flag) == Some(&1));
        Some(Example {
            roles: held.map(|(place, _)| *place).collect(),
            values,
        })
    }

    /// Adds what ties variables together: a few days have only their own weekdays, and a few cents no whole amount.
    fn with_laws(&mut self, goal: Bit) -> Bit {
        let (support, mut laws) = (self.circuit.support(goal), vec![goal]);
        if support.contains_key(&self.weekday.value) {
            for stretch in stretches(&support, self.date.value) {
                let mut weekdays = [false; 8];
                stretch
                    .clone()
                    .take(7)
                    .for_each(|day| weekdays[weekday_of(day) as usize] = true);
                let within = self
                    .circuit
                    .between(self.date.value, stretch.start, stretch.end);
                let fitting = self.circuit.picks_among(self.weekday.value, &weekdays);
                laws.push(self.circuit.any([!within, fitting]));
            }
        }
        for fact in self.facts.values() {
            let Some(flag) = fact.is_whole.filter(|flag| support.contains_key(flag)) else {
                continue;
            };
            for stretch in stretches(&support, fact.input.value) {
                if !stretch.clone().any(|hundredths| hundredths % 100 == 0) {
                    let within = self
                        .circuit
                        .between(fact.input.value, stretch.start, stretch.end);
                    let is_whole = self.circuit.is_set(flag);
                    laws.push(self.circuit.any([!within, !is_whole]));
                }
            }
        }
        self.circuit.all(laws)
    }

    fn usual_wishes(&mut self, goal: Bit) -> Vec<Bit> {
        let (support, domain) = (self.circuit.support(goal), self.domain);
        // The later names are the poorer examples, so they are the first to be dropped.
        let roles = self.roles.values().rev().map(|flag| (*flag, false));
        let inputs = [self.second, self.purpose, self.recipient].into_iter();
        let inputs = inputs.chain(self.facts.values().map(|fact| fact.input));
        let wholes = self.facts.values().filter_map(|fact| fact.is_whole);
        let flags = roles
            .chain(inputs.map(|input| (input.given, true)))
            .chain(wholes.map(|flag| (flag, false)));
        let mut wishes = Vec::new();
        for (flag, wanted) in flags.filter(|(flag, _)| support.contains_key(flag)) {
            let is_set = self.circuit.is_set(flag);
            wishes.push(if wanted { is_set } else { !is_set });
        }
        for (kind, input) in [(Kind::Purpose, self.purpose), (Kind::Role, self.recipient)] {
            if support.contains_key(&input.value) {
                let plain: Vec<bool> = domain
                    .names(kind)
                    .iter()
                    .map(|name| name.is_plain)
                    .collect();
                wishes.push(self.circuit.picks_among(input.value, &plain));
            }
        }
        wishes
    }

    /// One value from each range.
    fn settle(&self, solution: &Solution) -> BTreeMap<Variable, i64> {
        let mut values: BTreeMap<_, _> = solution
            .iter()
            .map(|(variable, range)| (*variable, *range.start()))
            .collect();
        values.entry(self.second.value).or_insert(USUAL_SECOND);
        let weekdays = solution.get(&self.weekday.value).cloned().unwrap_or(1..=7);
        let dates = solution
            .get(&self.date.value)
            .cloned()
            .unwrap_or(USUAL_DAY..=USUAL_DAY + 6);
        let day = nearest(&dates, *days().start(), |day| {
            weekdays.contains(&weekday_of(*day))
        });
        values.insert(self.date.value, day);
        values.insert(self.weekday.value, weekday_of(day));
        for fact in self.facts.values() {
            if let Some(flag) = fact.is_whole {
                let step = if values.get(&flag) == Some(&1) {
                    100
                } else {
                    1
                };
                let range = solution.get(&fact.input.value).unwrap_or(&(0..=0));
                values.insert(
                    fact.input.value,
                    nearest(range, -LARGEST, |hundredths| hundredths % step == 0),
                );
            }
        }
        values
    }

    fn local_time(&self, example: &Example) -> Option<NaiveDateTime> {
        let day = NaiveDate::from_num_days_from_ce_opt(example.given(self.date)?.try_into().ok()?)?;
        Some(NaiveDateTime::from(day) + chrono::TimeDelta::seconds(example.given(self.second)?))
    }

    fn fact_values(&self, example: &Example) -> BTreeMap<String, Value> {
        let given = self.facts.iter().filter_map(|(id, fact)| {
            let value = example.given(fact.input)?;
            let value = match fact.is_whole {
                Some(_) => Value::Number(value as f64 / 100.0),
                None => Value::Boolean(value == 1),
            };
            Some((id.clone(), value))
        });
        given.collect()
    }

    /// The example in words, for the action and the resource at these places among the domain's.
    pub fn request(&self, example: &Example, action: usize, resource: usize) -> Request {
        let words = |kind: Kind, place: usize| self.domain.names(kind)[place].words.clone();
        Request {
            subject: example
                .roles
                .iter()
                .map(|place| words(Kind::Role, *place))
                .collect(),
            action: vec![words(Kind::Action, action)],
            resource: vec![words(Kind::Resource, resource)],
            ..self.circumstances(example)
        }
    }

    /// The example's purpose, recipient, time and facts.
    pub fn circumstances(&self, example: &Example) -> Request {
        let chosen = |kind: Kind, input: Input| {
            let place = example.given(input)? as usize;
            Some(self.domain.names(kind)[place].words.clone())
        };
        Request {
            purpose: Vec::from_iter(chosen(Kind::Purpose, self.purpose)),
            recipient: chosen(Kind::Role, self.recipient),
            at: self
                .local_time(example)
                .map(|at| at.format("%Y-%m-%dT%H:%M:%S").to_string()),
            facts: self.fact_values(example),
            ..Request::default()
        }
    }

    /// The same request in one version's terms.
    pub fn query(
        &self,
        version: usize,
        example: &Example,
        action: usize,
        resource: usize,
    ) -> Query {
        let uses = |kind: Kind, place: usize| self.domain.names(kind)[place].uses[version].clone();
        let chosen =
            |kind: Kind, input: Input| example.given(input).map(|place| uses(kind, place as usize));
        let recipient = chosen(Kind::Role, self.recipient).filter(|uses| uses.len() == 1);
        Query {
            roles: example
                .roles
                .iter()
                .flat_map(|place| uses(Kind::Role, *place))
                .collect(),
            actions: uses(Kind::Action, action),
            resources: uses(Kind::Resource, resource),
            purposes: chosen(Kind::Purpose, self.purpose).unwrap_or_default(),
            recipient: recipient.and_then(|mut uses| uses.pop()),
            at: self.local_time(example),
            facts: self.fact_values(example),
            ..Query::default()
        }
    }
}
