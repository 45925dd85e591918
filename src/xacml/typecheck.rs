//! Faults that can be seen before any request: wrong types, and variables that are missing or circular.

use std::collections::{BTreeMap, HashMap};

use super::function::{Function, Operation, Type};
use super::model::{Body, Expression, Node};
use super::value::{Data, DataType, Value};
use crate::xml::DEEPEST;

const BOOLEAN: Type = Type::One(DataType::Boolean);

struct Checker<'a> {
    variables: &'a BTreeMap<String, Expression>,
    /// Each variable's type and how deep its expression goes. `None` while it is being checked.
    known: HashMap<&'a str, Option<(Type, usize)>>,
}

pub fn check(node: &Node) -> Result<(), String> {
    let none = BTreeMap::new();
    let variables = if let Body::Policy { variables, .. } = &node.body {
        variables
    } else {
        &none
    };
    let mut checker = Checker {
        variables,
        known: HashMap::new(),
    };
    let within = |node: &Node, cause: String| format!("in {}: {cause}", node.id);
    variables
        .keys()
        .try_for_each(|id| checker.variable(id, 0).map(drop))
        .map_err(|cause| within(node, cause))?;
    checker.node(node).map_err(|cause| within(node, cause))?;
    node.children().iter().try_for_each(|child| {
        if matches!(child.body, Body::Rule { .. }) {
            checker.node(child).map_err(|cause| within(child, cause))
        } else {
            check(child)
        }
    })
}

fn describe(kind: Type) -> String {
    match kind {
        Type::One(kind) => kind.name().into(),
        Type::Bag(kind) => format!("bag of {}", kind.name()),
    }
}

fn accepts(function: &Function, given: &[Type]) -> Result<Type, String> {
    let fits = given.len() >= function.takes.len()
        && given
            .iter()
            .enumerate()
            .all(|(at, kind)| function.takes.get(at).copied().or(function.more) == Some(*kind));
    let higher_order = matches!(function.operation, Operation::Quantify(..) | Operation::Map);
    let given = given
        .iter()
        .copied()
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ");
    if fits && !higher_order {
        Ok(function.gives)
    } else {
        Err(format!("{} cannot take ({given})", function.id))
    }
}

impl<'a> Checker<'a> {
    fn node(&mut self, node: &'a Node) -> Result<(), String> {
        for each in node.target.iter().flatten().flatten() {
            if accepts(
                &each.function,
                &[Type::One(each.value.kind), Type::One(each.designator.kind)],
            )? != BOOLEAN
            {
                return Err(format!(
                    "{} does not give a boolean, so it cannot match",
                    each.function.id
                ));
            }
        }
        node.directives
            .iter()
            .flat_map(|directive| &directive.assignments)
            .try_for_each(|assignment| self.expression(&assignment.value, 0).map(drop))?;
        if let Body::Rule {
            condition: Some(condition),
            ..
        } = &node.body
            && let (kind, _) = self.expression(condition, 0)?
            && kind != BOOLEAN
        {
            return Err(format!(
                "its condition gives {}, not a boolean",
                describe(kind)
            ));
        }
        Ok(())
    }

    fn variable(&mut self, id: &'a str, depth: usize) -> Result<(Type, usize), String> {
        if let Some(known) = self.known.get(id) {
            return known.ok_or_else(|| format!("the variable {id} is defined in terms of itself"));
        }
        self.known.insert(id, None);
        let found = self.expression(
            self.variables
                .get(id)
                .ok_or_else(|| format!("the variable {id} is not defined"))?,
            depth,
        )?;
        self.known.insert(id, Some(found));
        Ok(found)
    }

    /// The expression's type and height.
    fn expression(
        &mut self,
        expression: &'a Expression,
        depth: usize,
    ) -> Result<(Type, usize), String> {
        let too_deep = || format!("expressions nest more than {DEEPEST} deep");
        if depth > DEEPEST {
            return Err(too_deep());
        }
        let (kind, height) = match expression {
            Expression::Value(value) => (Type::One(value.kind), 0),
            Expression::Designator(designator) => (Type::Bag(designator.kind), 0),
            Expression::Variable(id) => self.variable(id, depth + 1)?,
            Expression::Function(function) => {
                return Err(format!(
                    "{} is passed to a function that takes none",
                    function.id
                ));
            }
            Expression::Apply(function, arguments) => {
                let inner = if let Some(Expression::Function(inner)) = arguments.first() {
                    Some(inner)
                } else {
                    None
                };
                let given: Vec<(Type, usize)> = arguments
                    .iter()
                    .skip(usize::from(inner.is_some()))
                    .map(|argument| self.expression(argument, depth + 1))
                    .collect::<Result<_, _>>()?;
                (
                    applied(
                        function,
                        inner,
                        arguments,
                        &given.iter().map(|(kind, _)| *kind).collect::<Vec<_>>(),
                    )?,
                    given.iter().map(|(_, height)| *height).max().unwrap_or(0),
                )
            }
        };
        if height < DEEPEST {
            Ok((kind, height + 1))
        } else {
            Err(too_deep())
        }
    }
}

fn applied(
    function: &Function,
    inner: Option<&Function>,
    arguments: &[Expression],
    given: &[Type],
) -> Result<Type, String> {
    if let (
        Operation::Substring,
        Some(Expression::Value(Value {
            data: Data::Integer(..0),
            ..
        })),
    ) = (function.operation, arguments.get(1))
    {
        return Err(format!("{} starts before the string does", function.id));
    }
    let Some(inner) = inner else {
        return accepts(function, given);
    };
    let members: Vec<Type> = given
        .iter()
        .map(|(Type::One(kind) | Type::Bag(kind))| Type::One(*kind))
        .collect();
    let bags = given
        .iter()
        .filter(|kind| matches!(kind, Type::Bag(_)))
        .count();
    let bags_fit = match function.id.rsplit(':').next() {
        Some("any-of-any") => !given.is_empty(),
        Some("any-of" | "all-of" | "map") => bags == 1,
        _ => bags == 2 && given.len() == 2,
    };
    match (function.operation, accepts(inner, &members)?) {
        (Operation::Quantify(..), BOOLEAN) if bags_fit => Ok(BOOLEAN),
        (Operation::Map, Type::One(kind)) if bags_fit => Ok(Type::Bag(kind)),
        _ => Err(format!(
            "{} cannot apply {} to these arguments",
            function.id, inner.id
        )),
    }
}
