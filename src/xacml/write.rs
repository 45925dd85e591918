//! Policies as XML.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::NAMESPACE;
use super::model::{Body, Designator, Directive, Expression, Match, Node};
use super::value::Value;
use crate::xml::Element;

pub fn to_xml(root: &Node) -> String {
    let mut element = node(root);
    element
        .attributes
        .insert(0, ("xmlns".into(), NAMESPACE.into()));
    element.to_document()
}

pub fn with_optional(element: Element, name: &str, value: Option<&String>) -> Element {
    value
        .into_iter()
        .fold(element, |element, value| element.with(name, value))
}

/// Each variable after those that it uses, since some engines refuse a use before the definition.
fn in_order_of_use(variables: &BTreeMap<String, Expression>) -> IndexMap<&str, &Expression> {
    type Placed<'a> = IndexMap<&'a str, &'a Expression>;
    fn place<'a>(
        expression: &'a Expression,
        all: &'a BTreeMap<String, Expression>,
        placed: &mut Placed<'a>,
    ) {
        match expression {
            Expression::Apply(_, arguments) => {
                arguments.iter().for_each(|each| place(each, all, placed))
            }
            Expression::Variable(id) if !placed.contains_key(id.as_str()) => {
                if let Some(definition) = all.get(id) {
                    place(definition, all, placed);
                    placed.insert(id, definition);
                }
            }
            _ => {}
        }
    }
    let mut placed = Placed::new();
    for (id, definition) in variables {
        place(definition, variables, &mut placed);
        placed.insert(id, definition);
    }
    placed
}

fn node(own: &Node) -> Element {
    let combining = |name: &str, attribute: &str, id: String| {
        Element::new(name)
            .with(&format!("{name}Id"), &own.id)
            .with("Version", &own.version)
            .with(attribute, id)
    };
    let (element, content): (Element, Vec<Element>) = match &own.body {
        Body::Rule { effect, condition } => {
            let condition = condition
                .iter()
                .map(|condition| Element::new("Condition").holding([expression(condition)]));
            (
                Element::new("Rule")
                    .with("RuleId", &own.id)
                    .with("Effect", effect.name()),
                condition.collect(),
            )
        }
        Body::Policy {
            algorithm,
            variables,
            rules,
        } => {
            let variables = in_order_of_use(variables).into_iter().map(|(id, value)| {
                Element::new("VariableDefinition")
                    .with("VariableId", id)
                    .holding([expression(value)])
            });
            (
                combining("Policy", "RuleCombiningAlgId", algorithm.id("rule")),
                variables.chain(rules.iter().map(node)).collect(),
            )
        }
        Body::PolicySet {
            algorithm,
            children,
        } => (
            combining("PolicySet", "PolicyCombiningAlgId", algorithm.id("policy")),
            children.iter().map(node).collect(),
        ),
        Body::Reference { to_set, versions } => {
            let reference = Element::new(if *to_set {
                "PolicySetIdReference"
            } else {
                "PolicyIdReference"
            })
            .saying(&own.id);
            return ["Version", "EarliestVersion", "LatestVersion"]
                .iter()
                .zip(versions)
                .fold(reference, |element, (name, version)| {
                    with_optional(element, name, version.as_ref())
                });
        }
    };
    let one = |own: &Match| {
        Element::new("Match")
            .with("MatchId", &own.function.id)
            .holding([value(&own.value), designator(&own.designator)])
    };
    let any_of = |any: &Vec<Vec<Match>>| {
        Element::new("AnyOf").holding(
            any.iter()
                .map(|all| Element::new("AllOf").holding(all.iter().map(one))),
        )
    };
    let directives = [
        (true, "ObligationExpressions"),
        (false, "AdviceExpressions"),
    ]
    .map(|(obligations, name)| {
        Element::new(name).holding(
            own.directives
                .iter()
                .filter(|each| each.is_obligation == obligations)
                .map(directive),
        )
    });
    element
        .holding(
            (!own.description.is_empty())
                .then(|| Element::new("Description").saying(&own.description)),
        )
        .holding([Element::new("Target").holding(own.target.iter().map(any_of))])
        .holding(content)
        .holding(
            directives
                .into_iter()
                .filter(|list| !list.children.is_empty()),
        )
}

fn directive(own: &Directive) -> Element {
    let [name, id, on] = if own.is_obligation {
        ["ObligationExpression", "ObligationId", "FulfillOn"]
    } else {
        ["AdviceExpression", "AdviceId", "AppliesTo"]
    };
    let assignments = own.assignments.iter().map(|assignment| {
        let element = Element::new("AttributeAssignmentExpression")
            .with("AttributeId", &assignment.id)
            .holding([expression(&assignment.value)]);
        with_optional(
            with_optional(element, "Category", assignment.category.as_ref()),
            "Issuer",
            assignment.issuer.as_ref(),
        )
    });
    Element::new(name)
        .with(id, &own.id)
        .with(on, own.on.name())
        .holding(assignments)
}

fn value(own: &Value) -> Element {
    Element::new("AttributeValue")
        .with("DataType", own.kind.id())
        .saying(own.text())
}

fn designator(own: &Designator) -> Element {
    let element = Element::new("AttributeDesignator")
        .with("AttributeId", &own.id)
        .with("Category", &own.category)
        .with("DataType", own.kind.id());
    with_optional(element, "Issuer", own.issuer.as_ref())
        .with("MustBePresent", own.must_be_present.to_string())
}

fn expression(own: &Expression) -> Element {
    match own {
        Expression::Value(own) => value(own),
        Expression::Designator(own) => designator(own),
        Expression::Apply(function, arguments) => Element::new("Apply")
            .with("FunctionId", &function.id)
            .holding(arguments.iter().map(expression)),
        Expression::Function(function) => Element::new("Function").with("FunctionId", &function.id),
        Expression::Variable(id) => Element::new("VariableReference").with("VariableId", id),
    }
}
