//! Policies from XML. Whatever is not understood is refused, since skipping it could skip a condition.

use std::collections::BTreeMap;

use super::NAMESPACE;
use super::function::Function;
use super::model::{
    Algorithm, Assignment, Body, Designator, Directive, Effect, Expression, Match, Node, Target,
};
use super::value::{DataType, Value};
use crate::xml::Element;

/// A cause, and where in the source it lies.
pub type Fault = (usize, String);
type Read<T> = Result<T, Fault>;

pub fn required<'a>(element: &'a Element, name: &str) -> Read<&'a str> {
    element.attribute(name).ok_or_else(|| {
        (
            element.offset,
            format!("<{}> needs the attribute {name}", element.name),
        )
    })
}

fn unexpected<T>(element: &Element) -> Read<T> {
    let cause = match element.name.as_str() {
        "AttributeSelector" => {
            "<AttributeSelector> needs XPath, which is optional in XACML and not supported".into()
        }
        "PolicyIssuer" => {
            "<PolicyIssuer> belongs to the delegation profile, which is not supported".into()
        }
        name => format!("<{name}> is not allowed here"),
    };
    Err((element.offset, cause))
}

pub fn check_namespace(root: &Element) -> Read<()> {
    if root.attribute("xmlns") == Some(NAMESPACE) {
        Ok(())
    } else {
        Err((
            root.offset,
            format!("it is not XACML 3.0, whose namespace is {NAMESPACE}"),
        ))
    }
}

pub fn policy(root: &Element) -> Read<Node> {
    check_namespace(root)?;
    if ["Policy", "PolicySet"].contains(&root.name.as_str()) {
        node(root)
    } else {
        Err((
            root.offset,
            format!("expected <Policy> or <PolicySet>, found <{}>", root.name),
        ))
    }
}

fn effect(element: &Element, attribute: &str) -> Read<Effect> {
    let name = required(element, attribute)?;
    [Effect::Permit, Effect::Deny]
        .into_iter()
        .find(|effect| effect.name() == name)
        .ok_or_else(|| {
            (
                element.offset,
                format!("{attribute} is {name:?}, not Permit or Deny"),
            )
        })
}

fn node(element: &Element) -> Read<Node> {
    let algorithm = |attribute: &str, of: &str| {
        let id = required(element, attribute)?;
        Algorithm::from_id(id, of).ok_or_else(|| {
            (
                element.offset,
                format!("{id} is not a {of}-combining algorithm"),
            )
        })
    };
    let body = match element.name.as_str() {
        "Rule" => Body::Rule {
            effect: effect(element, "Effect")?,
            condition: None,
        },
        "Policy" => Body::Policy {
            algorithm: algorithm("RuleCombiningAlgId", "rule")?,
            variables: BTreeMap::new(),
            rules: Vec::new(),
        },
        "PolicySet" => Body::PolicySet {
            algorithm: algorithm("PolicyCombiningAlgId", "policy")?,
            children: Vec::new(),
        },
        name => {
            let versions = ["Version", "EarliestVersion", "LatestVersion"]
                .map(|name| element.attribute(name).map(str::to_owned));
            return Ok(Node::new(
                element.text.trim(),
                "",
                Body::Reference {
                    to_set: name == "PolicySetIdReference",
                    versions,
                },
            ));
        }
    };
    let mut built = Node::new(required(element, &format!("{}Id", element.name))?, "", body);
    built.version = element.attribute("Version").unwrap_or("1.0").into();
    for child in &element.children {
        match (child.name.as_str(), &mut built.body) {
            ("Description", _) => built.description.clone_from(&child.text),
            ("Target", _) => built.target.extend(target(child)?),
            ("ObligationExpressions" | "AdviceExpressions", _) => built.directives.extend(
                child
                    .children
                    .iter()
                    .map(directive)
                    .collect::<Read<Vec<_>>>()?,
            ),
            (
                "Condition",
                Body::Rule {
                    condition: condition @ None,
                    ..
                },
            ) => *condition = Some(only_expression(child)?),
            ("VariableDefinition", Body::Policy { variables, .. }) => {
                if variables
                    .insert(
                        required(child, "VariableId")?.into(),
                        only_expression(child)?,
                    )
                    .is_some()
                {
                    return Err((child.offset, "this variable is defined twice".into()));
                }
            }
            (
                "Rule",
                Body::Policy {
                    rules: children, ..
                },
            )
            | (
                "Policy" | "PolicySet" | "PolicyIdReference" | "PolicySetIdReference",
                Body::PolicySet { children, .. },
            ) => children.push(node(child)?),
            // No standard algorithm takes parameters, and the defaults concern XPath alone.
            (name, _) if name.ends_with("Defaults") || name.ends_with("CombinerParameters") => {}
            _ => return unexpected(child),
        }
    }
    Ok(built)
}

fn each<T>(parent: &Element, name: &str, read: impl Fn(&Element) -> Read<T>) -> Read<Vec<T>> {
    parent
        .children
        .iter()
        .map(|child| {
            if child.name == name {
                read(child)
            } else {
                unexpected(child)
            }
        })
        .collect()
}

fn target(element: &Element) -> Read<Target> {
    let one = |element: &Element| match &element
        .children
        .iter()
        .map(expression)
        .collect::<Read<Vec<_>>>()?[..]
    {
        [Expression::Value(value), Expression::Designator(designator)] => Ok(Match {
            function: function(element, "MatchId")?,
            value: value.clone(),
            designator: designator.clone(),
        }),
        _ => Err((
            element.offset,
            "<Match> holds an <AttributeValue> and then an <AttributeDesignator>".into(),
        )),
    };
    let some = |element: &Element| {
        if element.children.is_empty() {
            Err((element.offset, format!("<{}> is empty", element.name)))
        } else {
            Ok(())
        }
    };
    each(element, "AnyOf", |any| {
        some(any).and_then(|()| {
            each(any, "AllOf", |all| {
                some(all).and_then(|()| each(all, "Match", one))
            })
        })
    })
}

fn directive(element: &Element) -> Read<Directive> {
    let is_obligation = element.name == "ObligationExpression";
    let (id, on) = if is_obligation {
        ("ObligationId", "FulfillOn")
    } else {
        ("AdviceId", "AppliesTo")
    };
    let assignment = |element: &Element| {
        let [category, issuer] =
            ["Category", "Issuer"].map(|name| element.attribute(name).map(str::to_owned));
        Ok(Assignment {
            id: required(element, "AttributeId")?.into(),
            category,
            issuer,
            value: only_expression(element)?,
        })
    };
    Ok(Directive {
        id: required(element, id)?.into(),
        is_obligation,
        on: effect(element, on)?,
        assignments: each(element, "AttributeAssignmentExpression", assignment)?,
    })
}

fn function(element: &Element, attribute: &str) -> Read<Function> {
    let id = required(element, attribute)?;
    Function::from_id(id).ok_or_else(|| {
        (
            element.offset,
            format!("the function {id} is not supported"),
        )
    })
}

fn data_type(element: &Element) -> Read<DataType> {
    let id = required(element, "DataType")?;
    DataType::from_id(id).ok_or_else(|| {
        (
            element.offset,
            format!("the data type {id} is not supported"),
        )
    })
}

fn only_expression(parent: &Element) -> Read<Expression> {
    match &parent.children[..] {
        [only] => expression(only),
        _ => Err((
            parent.offset,
            format!("<{}> holds exactly one expression", parent.name),
        )),
    }
}

fn expression(element: &Element) -> Read<Expression> {
    Ok(match element.name.as_str() {
        "AttributeValue" => {
            let kind = data_type(element)?;
            Expression::Value(Value::parse(kind, &element.text).ok_or_else(|| {
                (
                    element.offset,
                    format!("{:?} is not a valid {}", element.text, kind.name()),
                )
            })?)
        }
        "AttributeDesignator" => Expression::Designator(Designator {
            category: required(element, "Category")?.into(),
            id: required(element, "AttributeId")?.into(),
            kind: data_type(element)?,
            issuer: element.attribute("Issuer").map(str::to_owned),
            must_be_present: ["true", "1"].contains(&required(element, "MustBePresent")?.trim()),
        }),
        "Apply" => Expression::Apply(
            function(element, "FunctionId")?,
            element
                .children
                .iter()
                .filter(|child| child.name != "Description")
                .map(expression)
                .collect::<Read<_>>()?,
        ),
        "Function" => Expression::Function(function(element, "FunctionId")?),
        "VariableReference" => Expression::Variable(required(element, "VariableId")?.into()),
        _ => return unexpected(element),
    })
}
