//! Deciding a request against a policy.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::apply::{Operand, apply, apply_each, on_values};
use super::combine::{Verdict, combine};
use super::function::Operation;
use super::model::{Algorithm, Body, Designator, Effect, Expression, Match, Node, Target};
use super::outcome::{Fulfilment, Status};
use super::request::XacmlRequest;
use super::response::XacmlResponse;
use super::value::{Data, DataType, Moment, Value};
use super::{read, typecheck};
use crate::error::{Error, Result};
use crate::xml::{DEEPEST, Element, line_at};

/// The children that can match each value of an attribute.
type ByValue = HashMap<Arc<str>, Vec<usize>>;

/// References can make a small set of files expand to more policies than this, which is refused.
const MOST_EXPANDED: usize = 1_000_000;

/// An XACML 3.0 policy or policy set, checked and ready to decide requests.
#[derive(Debug)]
pub struct XacmlPolicy {
    pub(super) root: Arc<Prepared>,
}

/// A node with its references resolved and its children indexed.
#[derive(Debug)]
pub(super) struct Prepared {
    /// Without its children.
    pub node: Node,
    pub children: Vec<Arc<Prepared>>,
    index: Index,
    /// How many policies it expands to, and how deep they nest.
    extent: (usize, usize),
}

/// Children by a string that their target needs in one attribute, so that most are never looked at.
#[derive(Debug, Default)]
struct Index {
    by_value: Option<(Designator, ByValue)>,
    others: Vec<usize>,
}

fn parse(name: &str, source: &str) -> Result<Node> {
    let root = Element::parse(source).map_err(|cause| Error::input(name, cause))?;
    let node = read::policy(&root).map_err(|(offset, cause)| {
        Error::input(format!("{name}:{}", line_at(source, offset)), cause)
    })?;
    check_ids(&node, &mut HashSet::new()).map_err(|cause| Error::input(name, cause))?;
    typecheck::check(&node).map_err(|cause| Error::input(name, cause))?;
    Ok(node)
}

/// What a reference finds a policy or policy set by.
fn identity(node: &Node) -> (bool, &str, &str) {
    (
        matches!(node.body, Body::PolicySet { .. }),
        &node.id,
        &node.version,
    )
}

fn check_ids<'a>(
    node: &'a Node,
    seen: &mut HashSet<(bool, &'a str, &'a str)>,
) -> Result<(), String> {
    match &node.body {
        Body::Rule { .. } | Body::Reference { .. } => Ok(()),
        _ if !seen.insert(identity(node)) => Err(format!(
            "two policies have the id {} and the version {}",
            node.id, node.version
        )),
        Body::Policy { rules, .. } => {
            let mut ids = HashSet::new();
            match rules.iter().find(|rule| !ids.insert(&rule.id)) {
                Some(rule) => Err(format!("two rules of {} have the id {}", node.id, rule.id)),
                None => Ok(()),
            }
        }
        Body::PolicySet { children, .. } => {
            children.iter().try_for_each(|child| check_ids(child, seen))
        }
    }
}

impl XacmlPolicy {
    /// Reads a policy that refers to no other.
    pub fn parse(source: &str) -> Result<Self> {
        Self::parse_with(("policy", source), &[])
    }

    /// Reads a policy and those that it may refer to, each as a name for messages and its XML. Nothing is fetched.
    pub fn parse_with((name, source): (&str, &str), others: &[(&str, &str)]) -> Result<Self> {
        let root = parse(name, source)?;
        let library: Vec<Node> = others
            .iter()
            .map(|(name, source)| parse(name, source))
            .collect::<Result<_>>()?;
        let root = Linker {
            library: &library,
            done: HashMap::new(),
        }
        .prepare(root, 0)
        .map_err(|cause| Error::input(name, cause))?;
        Ok(Self { root })
    }

    /// Decides a request. An attribute that is missing or malformed gives Indeterminate, not an error.
    pub fn evaluate(&self, request: &XacmlRequest) -> XacmlResponse {
        let context = Context::new(request);
        let verdict = request.fault.clone().map_or_else(
            || context.decide(&self.root, &Scope::default()),
            |status| Verdict::Indeterminate(None, status),
        );
        XacmlResponse::new(verdict, request, context.applicable.into_inner())
    }
}

struct Linker<'a> {
    library: &'a [Node],
    /// `None` while a policy's own references are being followed.
    done: HashMap<usize, Option<Arc<Prepared>>>,
}

/// Whether a version fits a reference's exact, earliest and latest patterns.
fn version_fits(version: &str, [exact, earliest, latest]: &[Option<String>; 3]) -> bool {
    let compare = |pattern: &str| {
        let mut own = version
            .split('.')
            .map(|number| number.parse::<u64>().unwrap_or(0));
        for part in pattern.split('.') {
            match (part, own.next()) {
                (_, None) => return std::cmp::Ordering::Less,
                ("+", _) => return std::cmp::Ordering::Equal,
                (part, Some(number)) if part != "*" && part.parse() != Ok(number) => {
                    return number.cmp(&part.parse().unwrap_or(0));
                }
                _ => {}
            }
        }
        own.count().cmp(&0)
    };
    exact
        .as_deref()
        .is_none_or(|pattern| compare(pattern).is_eq())
        && earliest
            .as_deref()
            .is_none_or(|pattern| compare(pattern).is_ge())
        && latest
            .as_deref()
            .is_none_or(|pattern| compare(pattern).is_le())
}

impl Linker<'_> {
    fn prepare(&mut self, mut node: Node, depth: usize) -> Result<Arc<Prepared>, String> {
        let too_large = || {
            format!(
                "its policies nest more than {DEEPEST} deep or expand to more than {MOST_EXPANDED}"
            )
        };
        let children = match &mut node.body {
            _ if depth > DEEPEST => return Err(too_large()),
            Body::Reference { to_set, versions } => {
                return self.follow(&node.id, *to_set, versions, depth);
            }
            Body::Policy {
                rules: children, ..
            }
            | Body::PolicySet { children, .. } => std::mem::take(children),
            Body::Rule { .. } => Vec::new(),
        };
        let children: Vec<Arc<Prepared>> = children
            .into_iter()
            .map(|child| self.prepare(child, depth + 1))
            .collect::<Result<_, _>>()?;
        let extent = children.iter().fold(
            (usize::from(!matches!(node.body, Body::Rule { .. })), 0),
            |(count, height), child| (count + child.extent.0, height.max(child.extent.1 + 1)),
        );
        if extent.0 > MOST_EXPANDED || extent.1 > DEEPEST {
            return Err(too_large());
        }
        Ok(Arc::new(Prepared {
            node,
            index: Index::new(&children),
            children,
            extent,
        }))
    }

    fn follow(
        &mut self,
        id: &str,
        to_set: bool,
        versions: &[Option<String>; 3],
        depth: usize,
    ) -> Result<Arc<Prepared>, String> {
        let fits = |(_, node): &(usize, &Node)| {
            node.id == id
                && matches!(node.body, Body::PolicySet { .. }) == to_set
                && version_fits(&node.version, versions)
        };
        let newest = self
            .library
            .iter()
            .enumerate()
            .filter(fits)
            .max_by_key(|(_, node)| {
                node.version
                    .split('.')
                    .map(|number| number.parse().unwrap_or(0))
                    .collect::<Vec<u64>>()
            });
        let (index, node) = newest.ok_or_else(|| {
            format!("it refers to {id}, which was not given; pass its folder with --policies")
        })?;
        if self
            .library
            .iter()
            .any(|other| identity(other) == identity(node) && other != node)
        {
            return Err(format!(
                "it refers to {id}, and two different policies have that id and the version {}",
                node.version
            ));
        }
        if let Some(known) = self.done.get(&index) {
            return known
                .clone()
                .ok_or_else(|| format!("{id} refers to itself"));
        }
        self.done.insert(index, None);
        let prepared = self.prepare(node.clone(), depth + 1)?;
        self.done.insert(index, Some(Arc::clone(&prepared)));
        Ok(prepared)
    }
}

/// The attribute and the strings of an AnyOf that only lists strings for one attribute.
pub(super) fn listed(any: &[Vec<Match>]) -> Option<(&Designator, Vec<&Arc<str>>)> {
    let designator = &any.first()?.first()?.designator;
    let is_plain = |only: &Match| {
        only.function.operation == Operation::Equal
            && only.designator == *designator
            && !designator.must_be_present
            && designator.kind == DataType::String
    };
    let strings = any.iter().map(|all| match &all[..] {
        [
            only @ Match {
                value:
                    Value {
                        data: Data::Text(text),
                        ..
                    },
                ..
            },
        ] if is_plain(only) => Some(text),
        _ => None,
    });
    Some((designator, strings.collect::<Option<_>>()?))
}

impl Index {
    fn new(children: &[Arc<Prepared>]) -> Self {
        let mut tables: Vec<(&Designator, ByValue)> = Vec::new();
        for (position, child) in children.iter().enumerate() {
            for (designator, strings) in child.node.target.iter().filter_map(|any| listed(any)) {
                let at = tables
                    .iter()
                    .position(|(known, _)| *known == designator)
                    .unwrap_or(tables.len());
                tables.extend((at == tables.len()).then(|| (designator, HashMap::new())));
                strings.into_iter().for_each(|text| {
                    tables[at]
                        .1
                        .entry(Arc::clone(text))
                        .or_default()
                        .push(position)
                });
            }
        }
        let best = tables.into_iter().max_by_key(|(_, table)| table.len());
        let indexed: HashSet<usize> = best
            .iter()
            .flat_map(|(_, table)| table.values().flatten().copied())
            .collect();
        Self {
            others: (0..children.len())
                .filter(|position| !indexed.contains(position))
                .collect(),
            by_value: best.map(|(designator, table)| (designator.clone(), table)),
        }
    }
}

pub(super) struct Context<'a> {
    request: &'a XacmlRequest,
    /// One moment for the whole evaluation, if the request gives none.
    now: OnceCell<chrono::NaiveDateTime>,
    /// Whether each is a set, with its id and version.
    applicable: RefCell<Vec<(bool, String, String)>>,
}

/// A policy's variables, each evaluated once.
#[derive(Default)]
pub(super) struct Scope<'a> {
    variables: Option<&'a BTreeMap<String, Expression>>,
    known: RefCell<BTreeMap<&'a str, Result<Operand<'a>, Status>>>,
}

/// `settles` if any test gives it; otherwise the first error, or the opposite.
fn settle(
    settles: bool,
    tests: impl Iterator<Item = Result<bool, Status>>,
) -> Result<bool, Status> {
    let mut answer = Ok(!settles);
    for test in tests {
        match test {
            Ok(truth) if truth == settles => return Ok(settles),
            Err(status) if answer.is_ok() => answer = Err(status),
            _ => {}
        }
    }
    answer
}

impl<'a> Scope<'a> {
    /// The variables of a policy. Any other node has none of its own.
    pub fn of(node: &'a Node) -> Self {
        let variables = match &node.body {
            Body::Policy { variables, .. } => Some(variables),
            _ => None,
        };
        Self {
            variables,
            ..Self::default()
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(request: &'a XacmlRequest) -> Self {
        Self {
            request,
            now: OnceCell::new(),
            applicable: RefCell::default(),
        }
    }

    fn bag(&self, designator: &Designator) -> Result<Vec<Cow<'a, Value>>, Status> {
        let mut values: Vec<Cow<Value>> =
            self.request.values(designator).map(Cow::Borrowed).collect();
        if values.is_empty() && designator.is_clock() {
            let now = Moment {
                local: *self.now.get_or_init(|| chrono::Utc::now().naive_utc()),
                zone: Some(0),
            };
            values.extend(
                Value::parse(
                    designator.kind,
                    &Value::new(designator.kind, Data::Moment(now)).canonical(),
                )
                .map(Cow::Owned),
            );
        }
        if values.is_empty() && designator.must_be_present {
            Err(Status::MissingAttribute(Box::new(designator.clone())))
        } else {
            Ok(values)
        }
    }

    pub fn matches(&self, target: &Target) -> Result<bool, Status> {
        let one = |each: &Match| {
            settle(
                true,
                self.bag(&each.designator)?.iter().map(|value| {
                    Ok(on_values(&each.function, &[&each.value, value])?.data
                        == Data::Boolean(true))
                }),
            )
        };
        settle(
            false,
            target.iter().map(|any| {
                settle(
                    true,
                    any.iter().map(|all| settle(false, all.iter().map(one))),
                )
            }),
        )
    }

    fn evaluate(
        &self,
        expression: &'a Expression,
        scope: &Scope<'a>,
    ) -> Result<Operand<'a>, Status> {
        let (function, arguments) = match expression {
            Expression::Value(value) => return Ok(Operand::One(Cow::Borrowed(value))),
            Expression::Designator(designator) => return self.bag(designator).map(Operand::Bag),
            Expression::Apply(function, arguments) => (function, arguments),
            Expression::Variable(id) => return self.variable(id, scope),
            Expression::Function(function) => {
                return Err(Status::Processing(format!(
                    "{} is not a value",
                    function.id
                )));
            }
        };
        let all = |arguments: &'a [Expression]| {
            arguments
                .iter()
                .map(|argument| self.evaluate(argument, scope))
                .collect::<Result<Vec<_>, _>>()
        };
        match (function.operation, &arguments[..]) {
            (Operation::And | Operation::Or, _) => self.at_least(
                if function.operation == Operation::And {
                    arguments.len()
                } else {
                    1
                },
                arguments,
                scope,
            ),
            (Operation::NOf, [least, rest @ ..]) => {
                match self.evaluate(least, scope)?.values()[0].data {
                    Data::Integer(least) if least <= rest.len() as i64 => {
                        self.at_least(least.max(0) as usize, rest, scope)
                    }
                    _ => Err(Status::Processing(
                        "n-of asks for more arguments than it has".into(),
                    )),
                }
            }
            (_, [Expression::Function(inner), rest @ ..]) => {
                apply_each(function, inner, &all(rest)?)
            }
            _ => apply(function, all(arguments)?),
        }
    }

    /// Evaluates from the left, and stops as soon as the answer is known.
    fn at_least(
        &self,
        mut wanted: usize,
        arguments: &'a [Expression],
        scope: &Scope<'a>,
    ) -> Result<Operand<'a>, Status> {
        for (position, argument) in arguments.iter().enumerate() {
            if wanted == 0 || wanted > arguments.len() - position {
                break;
            }
            wanted -= usize::from(self.evaluate(argument, scope)?.is_true());
        }
        Ok(Operand::from(Value::boolean(wanted == 0)))
    }

    fn variable(&self, id: &'a str, scope: &Scope<'a>) -> Result<Operand<'a>, Status> {
        if let Some(known) = scope.known.borrow().get(id) {
            return known.clone();
        }
        let definition = scope
            .variables
            .and_then(|variables| variables.get(id))
            .ok_or_else(|| Status::Processing(format!("{id} is not defined")))?;
        let value = self.evaluate(definition, scope);
        scope.known.borrow_mut().insert(id, value.clone());
        value
    }

    pub fn decide(&self, prepared: &'a Prepared, outer: &Scope<'a>) -> Verdict {
        let (node, matched) = (&prepared.node, self.matches(&prepared.node.target));
        let own = Scope::of(node);
        let scope = if own.variables.is_some() { &own } else { outer };
        let verdict = match &node.body {
            _ if matches!(matched, Ok(false)) => return Verdict::NotApplicable,
            Body::Rule { effect, condition } => match condition
                .as_ref()
                .filter(|_| matched.is_ok())
                .map_or(Ok(true), |condition| {
                    Ok(self.evaluate(condition, scope)?.is_true())
                }) {
                Ok(true) => Verdict::Effect(*effect, Vec::new()),
                Ok(false) => Verdict::NotApplicable,
                Err(status) => Verdict::Indeterminate(Some(*effect), status),
            },
            Body::Policy { algorithm, .. } | Body::PolicySet { algorithm, .. } => {
                self.combined(*algorithm, prepared, scope)
            }
            Body::Reference { .. } => Verdict::Indeterminate(
                None,
                Status::Processing(format!("{} was not resolved", node.id)),
            ),
        };
        match (verdict, matched) {
            (Verdict::Effect(effect, _), Err(status)) => {
                Verdict::Indeterminate(Some(effect), status)
            }
            (Verdict::Effect(effect, earlier), Ok(_)) => {
                if self.request.wants_policy_list && !matches!(node.body, Body::Rule { .. }) {
                    self.applicable.borrow_mut().push((
                        matches!(node.body, Body::PolicySet { .. }),
                        node.id.clone(),
                        node.version.clone(),
                    ));
                }
                self.fulfil(node, effect, earlier, scope).map_or_else(
                    |status| Verdict::Indeterminate(Some(effect), status),
                    |all| Verdict::Effect(effect, all),
                )
            }
            (other, _) => other,
        }
    }

    fn combined(&self, algorithm: Algorithm, prepared: &'a Prepared, scope: &Scope<'a>) -> Verdict {
        let mut candidates = prepared.index.others.clone();
        if let Some((designator, table)) = &prepared.index.by_value {
            let strings = self.request.values(designator).filter_map(|value| {
                if let Data::Text(text) = &value.data {
                    table.get(text)
                } else {
                    None
                }
            });
            candidates.extend(strings.flatten());
            candidates.sort_unstable();
            candidates.dedup();
        }
        let children = || {
            candidates
                .iter()
                .map(|&position| &*prepared.children[position])
        };
        if algorithm == Algorithm::OnlyOneApplicable {
            return match children()
                .map(|child| Ok(self.matches(&child.node.target)?.then_some(child)))
                .filter_map(Result::transpose)
                .collect::<Result<Vec<_>, Status>>()
                .as_deref()
            {
                Ok([]) => Verdict::NotApplicable,
                Ok([only]) => self.decide(only, scope),
                Ok(_) => Verdict::Indeterminate(
                    None,
                    Status::Processing(format!(
                        "more than one policy of {} applies",
                        prepared.node.id
                    )),
                ),
                Err(status) => Verdict::Indeterminate(None, status.clone()),
            };
        }
        combine(algorithm, children().map(|child| self.decide(child, scope)))
    }

    fn fulfil(
        &self,
        node: &'a Node,
        effect: Effect,
        mut all: Vec<Fulfilment>,
        scope: &Scope<'a>,
    ) -> Result<Vec<Fulfilment>, Status> {
        for directive in node
            .directives
            .iter()
            .filter(|directive| directive.on == effect)
        {
            let mut assignments = Vec::new();
            for each in &directive.assignments {
                let values = self.evaluate(&each.value, scope)?;
                assignments.extend(values.values().iter().map(|value| {
                    (
                        each.id.clone(),
                        each.category.clone(),
                        each.issuer.clone(),
                        value.clone().into_owned(),
                    )
                }));
            }
            all.push(Fulfilment {
                id: directive.id.clone(),
                is_obligation: directive.is_obligation,
                assignments,
            });
        }
        Ok(all)
    }
}
