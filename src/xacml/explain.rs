//! Which rule decided a request, and what the others said.

use super::evaluate::{Context, Prepared, Scope, XacmlPolicy};
use super::model::{Algorithm, Body};
use super::request::XacmlRequest;
use super::response::{XacmlDecision, XacmlResponse};

/// The result of one policy set, policy or rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct XacmlStep {
    /// How many policies and policy sets it lies within.
    pub depth: usize,
    /// Whether it is a rule.
    pub is_rule: bool,
    /// Its id.
    pub id: String,
    /// Its result.
    pub decision: XacmlDecision,
    /// Whether its result is what the whole policy's rests on.
    pub decides: bool,
    /// Why it is Indeterminate.
    pub cause: Option<String>,
}

impl XacmlPolicy {
    /// Each policy and rule with its result, in the order of the file. What lies under a target that does not match is
    /// left out.
    pub fn explain(&self, request: &XacmlRequest) -> Vec<XacmlStep> {
        let mut walk = Walk {
            context: Context::new(request),
            request,
            steps: Vec::new(),
        };
        let root = step(&self.root, &self.evaluate(request), 0);
        if request.fault.is_some() {
            return vec![root];
        }
        walk.descend(&self.root, root);
        walk.steps
    }
}

fn step(prepared: &Prepared, response: &XacmlResponse, depth: usize) -> XacmlStep {
    XacmlStep {
        depth,
        is_rule: matches!(prepared.node.body, Body::Rule { .. }),
        id: prepared.node.id.clone(),
        decision: response.decision(),
        decides: response.decision() != XacmlDecision::NotApplicable,
        cause: response.status().1,
    }
}

struct Walk<'a> {
    context: Context<'a>,
    request: &'a XacmlRequest,
    steps: Vec<XacmlStep>,
}

impl<'a> Walk<'a> {
    fn descend(&mut self, prepared: &'a Prepared, own: XacmlStep) {
        self.steps.push(own.clone());
        let (Body::Policy { algorithm, .. } | Body::PolicySet { algorithm, .. }) =
            prepared.node.body
        else {
            return;
        };
        if self.context.matches(&prepared.node.target) == Ok(false) {
            return;
        }
        let scope = Scope::of(&prepared.node);
        let mut is_open = own.decides;
        for child in &prepared.children {
            let verdict = self.context.decide(child, &scope);
            let response = XacmlResponse::new(verdict, self.request, Vec::new());
            let mut inner = step(child, &response, own.depth + 1);
            let applies = inner.decides;
            inner.decides = is_open && inner.decision == own.decision;
            is_open &= !(applies && algorithm == Algorithm::FirstApplicable);
            self.descend(child, inner);
        }
    }
}
