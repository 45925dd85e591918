//! What a policy reads, and what it compares that with.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;

use crate::xacml::evaluate::{Prepared, XacmlPolicy};
use crate::xacml::function::{Function, Operation};
use crate::xacml::{Body, Data, DataType, Designator, Expression, Value};

/// An attribute that a policy reads.
pub struct Reading {
    pub designator: Designator,
    /// The values that it is compared with, by their text.
    pub literals: BTreeMap<String, Value>,
    /// Whether the number of its values is compared with more than one.
    pub is_counted: bool,
    pub ignores_case: bool,
}

#[derive(Default)]
pub struct Survey {
    /// By category, id, type and issuer.
    readings: IndexMap<(String, String, DataType, Option<String>), Reading>,
    /// The tests that may tell apart values that no literal does.
    pub doubts: BTreeSet<String>,
    pub subtleties: Vec<Subtlety>,
}

/// A test that is in doubt unless the caller chooses candidates for it.
pub struct Subtlety {
    pub relation: Relation,
    pub attributes: Vec<Designator>,
    pub doubt: String,
}

pub enum Relation {
    StartsWith(String),
    Matches(String),
    /// Two attributes have a value in common.
    Shares,
}

fn relation(operation: Operation, operands: &[Flow]) -> Option<Relation> {
    use Operation::{AtLeastOne, Equal, IsIn, Regexp, StartsWith};
    let [first, second] = operands else {
        return None;
    };
    let shape = |flow: &Flow| (flow.form, flow.attributes.len(), flow.literals.len());
    let (attribute, literal) = ((Form::Plain, 1, 0), (Form::Plain, 0, 1));
    let shapes = [shape(first), shape(second)];
    let text = || first.literals[0].text();
    match operation {
        StartsWith if shapes == [literal, attribute] => Some(Relation::StartsWith(text())),
        Regexp if shapes == [literal, attribute] => Some(Relation::Matches(text())),
        Equal | IsIn | AtLeastOne if shapes == [attribute; 2] => Some(Relation::Shares),
        _ => None,
    }
}

/// What an expression's value is made of.
#[derive(Clone, Default)]
struct Flow<'a> {
    /// Places among the readings.
    attributes: BTreeSet<usize>,
    literals: Vec<&'a Value>,
    form: Form,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// Values as they were written or sent.
    #[default]
    Plain,
    /// The same, from several bags.
    Mixed,
    /// The number of an attribute's values.
    Size,
    MixedSize,
    Computed,
}

struct Variables<'a> {
    definitions: Option<&'a BTreeMap<String, Expression>>,
    flows: HashMap<&'a str, Flow<'a>>,
}

impl Survey {
    pub fn of(policy: &XacmlPolicy) -> Self {
        let mut survey = Self::default();
        let mut none = Variables {
            definitions: None,
            flows: HashMap::new(),
        };
        survey.node(&policy.root, &mut none);
        survey
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.readings.values()
    }

    fn node<'a>(&mut self, prepared: &'a Prepared, outer: &mut Variables<'a>) {
        let node = &prepared.node;
        let variables = match &node.body {
            Body::Policy { variables, .. } => &mut Variables {
                definitions: Some(variables),
                flows: HashMap::new(),
            },
            _ => outer,
        };
        for each in node.target.iter().flatten().flatten() {
            let literal = Flow {
                literals: vec![&each.value],
                ..Flow::default()
            };
            let attribute = self.attribute(&each.designator);
            self.apply(&each.function, vec![literal, attribute]);
        }
        if let Body::Rule {
            condition: Some(condition),
            ..
        } = &node.body
        {
            self.flow(condition, variables);
        }
        for assignment in node
            .directives
            .iter()
            .flat_map(|directive| &directive.assignments)
        {
            self.flow(&assignment.value, variables);
        }
        for child in &prepared.children {
            self.node(child, variables);
        }
    }

    fn attribute<'a>(&mut self, designator: &Designator) -> Flow<'a> {
        let Designator {
            category,
            id,
            kind,
            issuer,
            ..
        } = designator.clone();
        if issuer.is_some() {
            self.doubts.insert(format!("the issuer of {id}"));
        }
        let entry = self.readings.entry((category, id, kind, issuer));
        let attributes = [entry.index()].into();
        entry.or_insert_with(|| Reading {
            designator: Designator {
                must_be_present: false,
                ..designator.clone()
            },
            literals: BTreeMap::new(),
            is_counted: false,
            ignores_case: false,
        });
        Flow {
            attributes,
            ..Flow::default()
        }
    }

    fn flow<'a>(&mut self, expression: &'a Expression, variables: &mut Variables<'a>) -> Flow<'a> {
        match expression {
            Expression::Value(value) => Flow {
                literals: vec![value],
                ..Flow::default()
            },
            Expression::Designator(designator) => self.attribute(designator),
            Expression::Function(_) => Flow::default(),
            Expression::Variable(id) => {
                if let Some(known) = variables.flows.get(id.as_str()) {
                    return known.clone();
                }
                let definition = variables.definitions.and_then(|all| all.get(id));
                let flow = definition
                    .map(|definition| self.flow(definition, variables))
                    .unwrap_or_default();
                variables.flows.insert(id, flow.clone());
                flow
            }
            Expression::Apply(outer, arguments) => {
                let (function, arguments) = match &arguments[..] {
                    [Expression::Function(inner), rest @ ..] => (inner, rest),
                    all => (outer, all),
                };
                let operands = arguments
                    .iter()
                    .map(|argument| self.flow(argument, variables))
                    .collect();
                self.apply(function, operands)
            }
        }
    }

    fn apply<'a>(&mut self, function: &Function, operands: Vec<Flow<'a>>) -> Flow<'a> {
        use Operation::*;
        // Both truth values are always candidates, so nothing that is done with them is in doubt.
        let is_open = |operand: &&Flow| {
            let is_truth =
                |place: &usize| self.readings[*place].designator.kind == DataType::Boolean;
            operand
                .attributes
                .iter()
                .any(|place| operand.form >= Form::Size || !is_truth(place))
        };
        let open = operands.iter().filter(is_open).count();
        let are_bounds_open = operands.iter().skip(1).any(|operand| is_open(&operand));
        let relation = relation(function.operation, &operands);
        let mut all = Flow::default();
        for operand in operands {
            all.attributes.extend(operand.attributes);
            all.literals.extend(operand.literals);
            all.form = all.form.max(operand.form);
        }
        let is_text = |place: &usize| self.readings[*place].designator.kind == DataType::String;
        let orders_text = all.form < Form::Size && all.attributes.iter().any(is_text);
        let is_with_literals = open == 1 && all.form != Form::Computed;
        // Whether the candidates stand for all values, and what the result is made of if that matters later.
        let (is_exact, form) = match function.operation {
            OneAndOnly => (true, Some(all.form)),
            Bag | Union | Intersection => (
                is_with_literals && all.form < Form::Size,
                Some(all.form.max(Form::Mixed)),
            ),
            BagSize if all.attributes.is_empty() => (true, Some(Form::Computed)),
            BagSize if all.form == Form::Plain => (true, Some(Form::Size)),
            BagSize => (all.form == Form::Mixed, Some(Form::MixedSize)),
            Equal | EqualIgnoringCase | IsIn | AtLeastOne | Subset | SetEquals => {
                (is_with_literals, None)
            }
            Compare(..) => (is_with_literals && !orders_text, None),
            TimeInRange => (is_with_literals && !are_bounds_open, None),
            // These cannot fail, so they are in doubt only once their result is compared.
            Concatenate | Trim | LowerCase | Convert(DataType::String) => {
                (true, Some(Form::Computed))
            }
            And | Or | Not | NOf | StartsWith | EndsWith | Contains | Regexp | MatchName
            | MatchMailbox => (false, None),
            _ => (false, Some(Form::Computed)),
        };
        let counts_in_doubt = self.record(&all, function.operation);
        if open > 0 && !is_exact || counts_in_doubt {
            self.doubt(function, &all, relation);
        }
        match form {
            Some(form @ (Form::Size | Form::MixedSize)) => Flow {
                form,
                literals: Vec::new(),
                ..all
            },
            Some(form) => Flow { form, ..all },
            None => Flow::default(),
        }
    }

    fn doubt(&mut self, function: &Function, met: &Flow, relation: Option<Relation>) {
        let places = met.attributes.iter();
        let attributes = Vec::from_iter(places.map(|at| self.readings[*at].designator.clone()));
        let ids = Vec::from_iter(attributes.iter().map(|own| own.id.as_str()));
        let name = function.id.rsplit(':').next().unwrap_or_default();
        let doubt = format!("{name} on {}", ids.join(" and "));
        match relation {
            None => _ = self.doubts.insert(doubt),
            Some(relation) => self.subtleties.push(Subtlety {
                relation,
                attributes,
                doubt,
            }),
        }
    }

    /// Notes the literals that met the attributes. Says if they count the values of a mixed bag past one.
    fn record(&mut self, met: &Flow, operation: Operation) -> bool {
        let is_many = |literal: &&Value| matches!(literal.data, Data::Integer(2..));
        let counts = met.literals.iter().any(is_many);
        for place in &met.attributes {
            let reading = &mut self.readings[*place];
            reading.ignores_case |= operation == Operation::EqualIgnoringCase;
            reading.is_counted |= counts && met.form == Form::Size;
            if !matches!(met.form, Form::Size | Form::MixedSize) {
                let fitting = met
                    .literals
                    .iter()
                    .filter(|literal| literal.kind == reading.designator.kind);
                reading
                    .literals
                    .extend(fitting.map(|literal| (literal.text(), (*literal).clone())));
            }
        }
        counts && met.form == Form::MixedSize
    }
}
