//! Policies as data.

use std::collections::BTreeMap;

use super::function::Function;
use super::value::{DataType, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Permit,
    Deny,
}

impl Effect {
    pub fn name(self) -> &'static str {
        if self == Self::Permit {
            "Permit"
        } else {
            "Deny"
        }
    }

    pub fn opposite(self) -> Self {
        if self == Self::Permit {
            Self::Deny
        } else {
            Self::Permit
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Designator {
    pub category: String,
    pub id: String,
    pub kind: DataType,
    pub issuer: Option<String>,
    pub must_be_present: bool,
}

impl Designator {
    pub fn is_same_attribute(&self, other: &Self) -> bool {
        self.id == other.id
            && self.kind == other.kind
            && self.category == other.category
            && self.issuer == other.issuer
    }

    /// Whether an engine fills it in from its clock when a request leaves it out.
    pub fn is_clock(&self) -> bool {
        let name = self
            .id
            .strip_prefix("urn:oasis:names:tc:xacml:1.0:environment:current-");
        name == Some(self.kind.name())
            && self.category == super::CATEGORIES[3].1
            && self.issuer.is_none()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Value(Value),
    Designator(Designator),
    Apply(Function, Vec<Expression>),
    Function(Function),
    Variable(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub function: Function,
    pub value: Value,
    pub designator: Designator,
}

/// All of the outer list, any of each middle one, and all of each inner one.
pub type Target = Vec<Vec<Vec<Match>>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub id: String,
    pub category: Option<String>,
    pub issuer: Option<String>,
    pub value: Expression,
}

/// An obligation or a piece of advice.
#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    pub id: String,
    pub is_obligation: bool,
    pub on: Effect,
    pub assignments: Vec<Assignment>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    Overrides(Effect),
    /// XACML 1.0's, for policies. For rules its results are those of the present one.
    LegacyOverrides(Effect),
    /// This effect if any child has it, and otherwise the opposite.
    Unless(Effect),
    FirstApplicable,
    OnlyOneApplicable,
}

const ALGORITHMS: [(&str, &str, Algorithm); 12] = [
    ("3.0", "deny-overrides", Algorithm::Overrides(Effect::Deny)),
    (
        "3.0",
        "permit-overrides",
        Algorithm::Overrides(Effect::Permit),
    ),
    (
        "3.0",
        "ordered-deny-overrides",
        Algorithm::Overrides(Effect::Deny),
    ),
    (
        "3.0",
        "ordered-permit-overrides",
        Algorithm::Overrides(Effect::Permit),
    ),
    (
        "3.0",
        "deny-unless-permit",
        Algorithm::Unless(Effect::Permit),
    ),
    ("3.0", "permit-unless-deny", Algorithm::Unless(Effect::Deny)),
    ("1.0", "first-applicable", Algorithm::FirstApplicable),
    ("1.0", "only-one-applicable", Algorithm::OnlyOneApplicable),
    (
        "1.0",
        "deny-overrides",
        Algorithm::LegacyOverrides(Effect::Deny),
    ),
    (
        "1.0",
        "permit-overrides",
        Algorithm::LegacyOverrides(Effect::Permit),
    ),
    (
        "1.1",
        "ordered-deny-overrides",
        Algorithm::LegacyOverrides(Effect::Deny),
    ),
    (
        "1.1",
        "ordered-permit-overrides",
        Algorithm::LegacyOverrides(Effect::Permit),
    ),
];

fn algorithm_id((version, name, _): &(&str, &str, Algorithm), of: &str) -> String {
    format!("urn:oasis:names:tc:xacml:{version}:{of}-combining-algorithm:{name}")
}

impl Algorithm {
    /// `of` is "rule" or "policy".
    pub fn from_id(id: &str, of: &str) -> Option<Self> {
        match ALGORITHMS
            .iter()
            .find(|known| algorithm_id(known, of) == id)?
            .2
        {
            Self::OnlyOneApplicable if of == "rule" => None,
            Self::LegacyOverrides(effect) if of == "rule" => Some(Self::Overrides(effect)),
            other => Some(other),
        }
    }

    pub fn id(self, of: &str) -> String {
        ALGORITHMS
            .iter()
            .find(|known| known.2 == self)
            .map(|known| algorithm_id(known, of))
            .unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Rule {
        effect: Effect,
        condition: Option<Expression>,
    },
    Policy {
        algorithm: Algorithm,
        variables: BTreeMap<String, Expression>,
        rules: Vec<Node>,
    },
    PolicySet {
        algorithm: Algorithm,
        children: Vec<Node>,
    },
    /// To the policy or policy set with the node's id, whose version must fit these patterns: exact, earliest, latest.
    Reference {
        to_set: bool,
        versions: [Option<String>; 3],
    },
}

/// A rule, policy, policy set or reference.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: String,
    pub version: String,
    pub description: String,
    pub target: Target,
    pub directives: Vec<Directive>,
    pub body: Body,
}

impl Node {
    pub fn new(id: impl Into<String>, description: impl Into<String>, body: Body) -> Self {
        Self {
            id: id.into(),
            version: "1.0".into(),
            description: description.into(),
            target: Vec::new(),
            directives: Vec::new(),
            body,
        }
    }

    pub fn children(&self) -> &[Self] {
        match &self.body {
            Body::Policy {
                rules: children, ..
            }
            | Body::PolicySet { children, .. } => children,
            _ => &[],
        }
    }
}
