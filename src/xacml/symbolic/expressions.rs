//! Expressions over attributes that each hold some of a few candidates. It restates `evaluate.rs` and `apply.rs`.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::sieve::Sieves;
use crate::circuit::{Bit, Circuit};
use crate::xacml::apply::on_values;
use crate::xacml::function::{Function, Operation, Quantifier};
use crate::xacml::{Data, DataType, Designator, Expression, Value};

/// A function is not tried on more combinations of candidates than this.
const MOST_COMBINATIONS: usize = 1_000_000;
/// In a bag of more, a string is found through an index.
const MOST_SCANNED: usize = 16;

type ByString = HashMap<Arc<str>, Vec<Bit>>;

/// A bag or a single value, for all requests at once.
#[derive(Clone)]
pub struct Possible {
    /// Each value, and when it is there. They mean nothing where there is an error.
    pub members: Rc<[(Bit, Value)]>,
    /// Whether no two are ever there together.
    pub at_most_one: bool,
    pub(super) is_bag: bool,
    pub(super) error: Bit,
    by_string: Rc<OnceCell<ByString>>,
}

impl Possible {
    pub fn bag(members: Vec<(Bit, Value)>, at_most_one: bool) -> Self {
        Self {
            members: members
                .into_iter()
                .filter(|(when, _)| *when != Bit::FALSE)
                .collect(),
            at_most_one,
            is_bag: true,
            error: Bit::FALSE,
            by_string: Rc::default(),
        }
    }

    fn by_string(&self) -> &ByString {
        self.by_string.get_or_init(|| {
            let mut index = ByString::new();
            for (when, value) in self.members.iter() {
                if let (DataType::String, Data::Text(text)) = (value.kind, &value.data) {
                    index.entry(text.clone()).or_default().push(*when);
                }
            }
            index
        })
    }

    fn one(members: Vec<(Bit, Value)>, error: Bit) -> Self {
        Self {
            is_bag: false,
            error,
            ..Self::bag(members, true)
        }
    }

    fn truth(holds: Bit, error: Bit) -> Self {
        Self::one(
            vec![
                (holds, Value::boolean(true)),
                (!holds, Value::boolean(false)),
            ],
            error,
        )
    }
}

/// What each attribute may hold, by its id.
#[derive(Default)]
pub struct Attributes {
    by_id: HashMap<String, Vec<(Designator, Possible)>>,
    /// The ids that were set more than once.
    changing: HashSet<String>,
    /// It rises whenever what was computed from the other ids may no longer hold.
    pub(super) generation: usize,
}

impl Attributes {
    pub fn set(&mut self, designator: &Designator, values: Possible) {
        let namesakes = self.by_id.entry(designator.id.clone()).or_default();
        if namesakes.is_empty() || self.changing.insert(designator.id.clone()) {
            self.generation += 1;
        }
        namesakes.retain(|(own, _)| !own.is_same_attribute(designator));
        namesakes.push((designator.clone(), values));
    }

    pub fn get(&self, designator: &Designator) -> Option<&Possible> {
        let mut namesakes = self.by_id.get(&designator.id)?.iter();
        namesakes
            .find(|(own, _)| own.is_same_attribute(designator))
            .map(|(_, values)| values)
    }
}

/// A policy's variables, each evaluated once.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub definitions: Option<&'a BTreeMap<String, Expression>>,
    /// Those that read a changing attribute.
    pub known: HashMap<&'a str, Possible>,
}

pub(super) struct Evaluator<'a> {
    pub circuit: &'a mut Circuit,
    pub attributes: &'a Attributes,
    pub sieves: &'a Sieves,
    /// The variables that read no changing attribute, by their definitions.
    pub steady: &'a mut HashMap<*const Expression, Possible>,
    /// Whether the variable that is being evaluated has read one.
    pub is_changing: bool,
    /// False once a function had too many combinations to try.
    pub is_complete: bool,
}

impl Evaluator<'_> {
    pub fn bag(&mut self, designator: &Designator) -> Possible {
        self.is_changing |= self.attributes.changing.contains(&designator.id);
        let mut bag = self
            .attributes
            .get(designator)
            .cloned()
            .unwrap_or_else(|| Possible::bag(Vec::new(), true));
        if designator.must_be_present {
            bag.error = !self.is_filled(&bag);
        }
        bag
    }

    pub fn is_true(&mut self, value: &Possible) -> Bit {
        self.contains(value, &Value::boolean(true))
    }

    pub fn contains(&mut self, bag: &Possible, value: &Value) -> Bit {
        if let (DataType::String, Data::Text(text)) = (value.kind, &value.data)
            && bag.members.len() > MOST_SCANNED
        {
            return self
                .circuit
                .any(bag.by_string().get(text).into_iter().flatten().copied());
        }
        let equal = bag.members.iter().filter(|(_, member)| member == value);
        self.circuit.any(equal.map(|(when, _)| *when))
    }

    fn is_filled(&mut self, bag: &Possible) -> Bit {
        self.circuit.any(bag.members.iter().map(|(when, _)| *when))
    }

    fn has_several(&mut self, bag: &Possible) -> Bit {
        if bag.at_most_one {
            return Bit::FALSE;
        }
        self.circuit
            .at_least_two(bag.members.iter().map(|(when, _)| *when))
    }

    pub fn evaluate<'a>(&mut self, expression: &'a Expression, scope: &mut Scope<'a>) -> Possible {
        let (function, arguments) = match expression {
            Expression::Value(value) => {
                return Possible::one(vec![(Bit::TRUE, value.clone())], Bit::FALSE);
            }
            Expression::Designator(designator) => return self.bag(designator),
            Expression::Variable(id) => return self.variable(id, scope),
            Expression::Function(_) => return Possible::one(Vec::new(), Bit::TRUE),
            Expression::Apply(function, arguments) => (function, &arguments[..]),
        };
        let (inner, arguments) = match (function.operation, arguments) {
            (Operation::And, _) => return self.until(false, arguments, scope),
            (Operation::Or, _) => return self.until(true, arguments, scope),
            (Operation::NOf, [least, rest @ ..]) => return self.n_of(least, rest, scope),
            (_, [Expression::Function(inner), rest @ ..]) => (inner, rest),
            _ => (function, arguments),
        };
        let operands: Vec<Possible> = arguments
            .iter()
            .map(|argument| self.evaluate(argument, scope))
            .collect();
        let mut result = self.apply(function.operation, inner, &operands);
        let errors = operands.iter().map(|operand| operand.error);
        result.error = self.circuit.any(errors.chain([result.error]));
        result
    }

    fn variable<'a>(&mut self, id: &'a str, scope: &mut Scope<'a>) -> Possible {
        if let Some(known) = scope.known.get(id) {
            self.is_changing = true;
            return known.clone();
        }
        let Some(definition) = scope.definitions.and_then(|all| all.get(id)) else {
            return Possible::one(Vec::new(), Bit::TRUE);
        };
        if let Some(known) = self.steady.get(&std::ptr::from_ref(definition)) {
            return known.clone();
        }
        let outer = std::mem::take(&mut self.is_changing);
        let value = self.evaluate(definition, scope);
        // A gap in the evaluation has to be met, and reported, each time.
        if self.is_changing || !self.is_complete {
            scope.known.insert(id, value.clone());
        } else {
            self.steady.insert(definition, value.clone());
        }
        self.is_changing |= outer;
        value
    }

    /// From the left, until an argument has the truth that settles it.
    fn until<'a>(
        &mut self,
        settles: bool,
        arguments: &'a [Expression],
        scope: &mut Scope<'a>,
    ) -> Possible {
        let (mut unsettled, mut errors) = (Bit::TRUE, Vec::new());
        for argument in arguments {
            if unsettled == Bit::FALSE {
                break;
            }
            let value = self.evaluate(argument, scope);
            let holds = self.is_true(&value);
            errors.push(self.circuit.all([unsettled, value.error]));
            unsettled = self
                .circuit
                .all([unsettled, if settles { !holds } else { holds }]);
        }
        Possible::truth(
            if settles { !unsettled } else { unsettled },
            self.circuit.any(errors),
        )
    }

    fn n_of<'a>(
        &mut self,
        least: &'a Expression,
        arguments: &'a [Expression],
        scope: &mut Scope<'a>,
    ) -> Possible {
        let least = self.evaluate(least, scope);
        let (mut holds, mut errors) = (Vec::new(), vec![least.error]);
        for (when, least) in least.members.iter() {
            let least = match least.data {
                Data::Integer(least) if least <= arguments.len() as i64 => least.max(0) as usize,
                _ => {
                    errors.push(*when);
                    continue;
                }
            };
            // Whether at least so many have held so far.
            let mut counts: Vec<Bit> = (0..=least).map(|count| Bit::from(count == 0)).collect();
            for (position, argument) in arguments.iter().enumerate() {
                let value = self.evaluate(argument, scope);
                let can_be_met = counts[least.saturating_sub(arguments.len() - position)];
                errors.push(
                    self.circuit
                        .all([*when, can_be_met, !counts[least], value.error]),
                );
                let is_true = self.is_true(&value);
                for count in (1..=least).rev() {
                    let just_reached = self.circuit.all([counts[count - 1], is_true]);
                    counts[count] = self.circuit.any([counts[count], just_reached]);
                }
            }
            holds.push(self.circuit.all([*when, counts[least]]));
        }
        Possible::truth(self.circuit.any(holds), self.circuit.any(errors))
    }

    /// `function` is the one that is applied to single values. The operands' own errors are the caller's to add.
    pub fn apply(
        &mut self,
        operation: Operation,
        function: &Function,
        operands: &[Possible],
    ) -> Possible {
        let members = || {
            operands
                .iter()
                .flat_map(|operand| operand.members.iter().cloned())
        };
        match (operation, operands) {
            (Operation::OneAndOnly, [bag]) => {
                let faults = [!self.is_filled(bag), self.has_several(bag)];
                Possible::one(bag.members.to_vec(), self.circuit.any(faults))
            }
            (Operation::BagSize, [bag]) => self.size(bag),
            (Operation::IsIn | Operation::AtLeastOne, [one, other]) => {
                let mut both = [one, other];
                both.sort_by_key(|bag| bag.members.len());
                let shared = self.shared(both[0], both[1]);
                Possible::truth(self.is_filled(&shared), Bit::FALSE)
            }
            (Operation::Subset, [one, other]) => {
                Possible::truth(self.is_within(one, other), Bit::FALSE)
            }
            (Operation::SetEquals, [one, other]) => {
                let both = [self.is_within(one, other), self.is_within(other, one)];
                Possible::truth(self.circuit.all(both), Bit::FALSE)
            }
            (Operation::Intersection, [one, other]) => {
                let shared = self.shared(one, other);
                Possible::bag(self.merged(shared.members.iter().cloned()), one.at_most_one)
            }
            (Operation::Union, _) => Possible::bag(self.merged(members()), false),
            (Operation::Bag, _) => Possible::bag(members().collect(), false),
            _ if !self.can_combine(operands) => Possible::one(Vec::new(), Bit::TRUE),
            (Operation::Quantify(first, rest), _) => {
                let (holds, error) =
                    self.quantify(function, operands, &mut Vec::new(), [first, rest]);
                Possible::truth(holds, error)
            }
            (Operation::Map, _) => {
                let (results, error) = self.each_result(function, operands);
                Possible {
                    error,
                    ..Possible::bag(results, false)
                }
            }
            _ => {
                let (results, error) = self.each_result(function, operands);
                Possible::one(self.merged(results.into_iter()), error)
            }
        }
    }

    /// Two stands for any greater number. The survey notes a policy that could tell.
    fn size(&mut self, bag: &Possible) -> Possible {
        if bag.members.iter().all(|(when, _)| *when == Bit::TRUE) {
            return Possible::one(
                vec![(Bit::TRUE, Value::integer(bag.members.len() as i64))],
                Bit::FALSE,
            );
        }
        let (some, several) = (self.is_filled(bag), self.has_several(bag));
        let sizes = [!some, self.circuit.all([some, !several]), several];
        Possible::one(
            sizes.into_iter().zip((0..).map(Value::integer)).collect(),
            Bit::FALSE,
        )
    }

    fn shared(&mut self, one: &Possible, other: &Possible) -> Possible {
        let mut members = Vec::new();
        for (when, value) in one.members.iter() {
            let in_other = self.contains(other, value);
            if in_other != Bit::FALSE {
                members.push((self.circuit.all([*when, in_other]), value.clone()));
            }
        }
        Possible::bag(members, one.at_most_one)
    }

    fn is_within(&mut self, one: &Possible, other: &Possible) -> Bit {
        let mut outside = Vec::new();
        for (when, value) in one.members.iter() {
            let in_other = self.contains(other, value);
            outside.push(self.circuit.all([*when, !in_other]));
        }
        !self.circuit.any(outside)
    }

    /// Each value once.
    fn merged(&mut self, members: impl Iterator<Item = (Bit, Value)>) -> Vec<(Bit, Value)> {
        let mut groups: Vec<(Vec<Bit>, Value)> = Vec::new();
        for (when, value) in members {
            match groups.iter_mut().find(|(_, known)| *known == value) {
                Some((whens, _)) => whens.push(when),
                None => groups.push((vec![when], value)),
            }
        }
        groups
            .into_iter()
            .map(|(whens, value)| (self.circuit.any(whens), value))
            .collect()
    }

    fn can_combine(&mut self, operands: &[Possible]) -> bool {
        let count = operands.iter().fold(1_usize, |count, operand| {
            count.saturating_mul(operand.members.len())
        });
        let is_small = count <= MOST_COMBINATIONS && operands.len() <= crate::xml::DEEPEST;
        self.is_complete &= is_small;
        is_small
    }

    /// The function's result for each combination of members, and when it has none.
    pub fn each_result(
        &mut self,
        function: &Function,
        operands: &[Possible],
    ) -> (Vec<(Bit, Value)>, Bit) {
        let mut combinations: Vec<(Bit, Vec<&Value>)> = vec![(Bit::TRUE, Vec::new())];
        for operand in operands {
            let mut longer = Vec::new();
            for (so_far, values) in &combinations {
                for (when, value) in operand.members.iter() {
                    longer.push((
                        self.circuit.all([*so_far, *when]),
                        [&values[..], &[value]].concat(),
                    ));
                }
            }
            combinations = longer;
        }
        let (mut results, mut errors) = (Vec::new(), Vec::new());
        for (when, values) in combinations {
            match on_values(function, &values) {
                Ok(value) => results.push((when, value)),
                Err(_) => errors.push(when),
            }
        }
        (results, self.circuit.any(errors))
    }

    /// When it holds, and when it errs before that is settled.
    fn quantify<'v>(
        &mut self,
        function: &Function,
        operands: &'v [Possible],
        chosen: &mut Vec<&'v Value>,
        [first, rest]: [Quantifier; 2],
    ) -> (Bit, Bit) {
        let Some(next) = operands.get(chosen.len()) else {
            let result = on_values(function, chosen);
            let holds = result
                .as_ref()
                .is_ok_and(|value| value.data == Data::Boolean(true));
            return (holds.into(), result.is_err().into());
        };
        let settles = first == Quantifier::Any;
        let onward = if next.is_bag {
            [rest; 2]
        } else {
            [first, rest]
        };
        let (mut settled, mut errors) = (Bit::FALSE, Vec::new());
        for (when, value) in next.members.iter() {
            chosen.push(value);
            let (holds, error) = self.quantify(function, operands, chosen, onward);
            chosen.pop();
            errors.push(self.circuit.all([!settled, *when, error]));
            let settles_here = self
                .circuit
                .all([*when, if settles { holds } else { !holds }]);
            settled = self.circuit.any([settled, settles_here]);
        }
        (
            if settles { settled } else { !settled },
            self.circuit.any(errors),
        )
    }
}
