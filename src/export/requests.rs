//! Requests in the exported policy's own attributes: for one question, and to test a deployment.

use chrono::Datelike;

use super::attributes::xacml_values;
use super::logic::Field;
use super::profile::{Clock, Names, Profile};
use crate::error::Result;
use crate::policy::{
    Answer, Decider, Decision, FactKind, Kind, Query, Reach, Request, Rule, Scope, Term, TermUse,
    Value as Given, circumstances,
};
use crate::xacml::{Attribute, DataType, Value, XacmlRequest};

const SAMPLES_A_RULE: usize = 16;
const RULES_A_STEP: usize = 512;

pub fn xacml_request(decider: &Decider, profile: &Profile, query: &Query) -> Result<XacmlRequest> {
    Ok(translate(decider, &profile.names(decider)?, query))
}

/// Puts many requests into a policy's attributes.
pub struct XacmlAsker<'a> {
    decider: &'a Decider,
    names: Names<'a>,
}

impl<'a> XacmlAsker<'a> {
    pub fn new(decider: &'a Decider, profile: &'a Profile) -> Result<Self> {
        let names = profile.names(decider)?;
        Ok(Self { decider, names })
    }

    pub fn request(&self, query: &Query) -> XacmlRequest {
        translate(self.decider, &self.names, query)
    }

    /// An engine fills in a missing time from its own clock, so a request that needs one has no fixed answer.
    pub fn has_fixed_answer(&self, answer: &Answer) -> bool {
        let mut missing = answer.missing.iter();
        self.names.profile.clock == Clock::Request
            || missing.all(|fact| fact.kind != FactKind::Time)
    }
}

fn translate(decider: &Decider, names: &Names, query: &Query) -> XacmlRequest {
    let mut request = XacmlRequest::default();
    let mut add = |field: Field, texts: Vec<String>| {
        let designator = names.designator(&field);
        let values = texts
            .iter()
            .filter_map(|text| Value::parse(designator.kind, text))
            .collect();
        let attribute = Attribute {
            category: designator.category,
            id: designator.id,
            issuer: None,
            include_in_result: false,
            values,
        };
        // Two facts may share an attribute, and a value that is sent twice counts as not given.
        if !request.attributes.contains(&attribute) {
            request.attributes.push(attribute);
        }
    };
    let terms = [
        (Field::Role, &query.roles[..]),
        (Field::Action, &query.actions),
        (Field::Resource, &query.resources),
        (Field::Purpose, &query.purposes),
        (Field::Recipient, query.recipient.as_slice()),
    ];
    for (field, uses) in terms {
        add(
            field.clone(),
            uses.iter()
                .map(|used| names.value(field.kind(), used))
                .collect(),
        );
    }
    if let Some(at) = query.at {
        let date = if names.profile.clock == Clock::Engine {
            "%Y-%m-%dT%H:%M:%S"
        } else {
            "%Y-%m-%d"
        };
        add(
            Field::Time,
            vec![format!("{}{}", at.format("%H:%M:%S"), names.zone())],
        );
        add(
            Field::Weekday,
            vec![at.weekday().number_from_monday().to_string()],
        );
        add(
            Field::Date,
            vec![format!("{}{}", at.format(date), names.zone())],
        );
    }
    for (fact, given) in query
        .facts
        .iter()
        .filter(|(id, _)| !decider.systems.tests.contains_key(*id))
        .filter_map(|(id, given)| Some((decider.facts.get(id)?, given)))
    {
        let field = Field::Fact(fact.clone());
        match (given, names.designator(&field).kind) {
            (Given::Boolean(truth), DataType::Boolean) => add(field, vec![truth.to_string()]),
            (Given::Number(number), DataType::Double) => add(field, vec![number.to_string()]),
            _ => {}
        }
    }
    for (id, value) in &query.attributes {
        let designator = names.attribute(id);
        request.attributes.push(Attribute {
            values: xacml_values(&designator, value),
            category: designator.category,
            id: designator.id,
            issuer: None,
            include_in_result: false,
        });
    }
    request
}

/// Requests that a rule reaches: on each side of its boundaries, and with each attribute left out.
fn around(decider: &Decider, rule: &Rule) -> Vec<Request> {
    let terms = rule.scopes().map(|(kind, scope)| {
        let mut covered = decider.covered(rule.effect, kind, scope, Reach::Whole);
        covered.sort_by_key(|term| Some(*term) != scope.term.as_ref());
        covered
    });
    let [Some(role), Some(action), Some(resource)] = [0, 1, 2].map(|slot| terms[slot].first())
    else {
        return Vec::new();
    };
    let point = Request::new(role, action, resource);
    let (samples, _) = circumstances([(&rule.condition, &decider.vocabulary)], SAMPLES_A_RULE);
    let mut requests: Vec<Request> = samples
        .iter()
        .map(|sample| point.clone().in_circumstances(sample))
        .collect();
    let permitted = |request: &&Request| {
        request
            .interpret(&decider.vocabulary)
            .is_ok_and(|query| decider.decide(&query).decision == Decision::Permit)
    };
    let Some(full) = requests
        .iter()
        .find(permitted)
        .or(requests.first())
        .cloned()
    else {
        return requests;
    };
    let without_fact = |id: &String| Request {
        facts: full
            .facts
            .iter()
            .filter(|(other, _)| *other != id)
            .map(|(id, value)| (id.clone(), *value))
            .collect(),
        ..full.clone()
    };
    let lacking = [
        Request {
            at: None,
            ..full.clone()
        },
        Request {
            purpose: Vec::new(),
            ..full.clone()
        },
        Request {
            recipient: None,
            ..full.clone()
        },
        Request {
            subject: Vec::new(),
            ..full.clone()
        },
    ];
    requests.extend(
        lacking
            .into_iter()
            .filter(|request| *request != full)
            .chain(full.facts.keys().map(without_fact)),
    );
    // The narrowest terms show that the hierarchy was compiled in, and an excluded one that the exclusion was.
    requests.extend(
        terms[0]
            .last()
            .zip(terms[2].last())
            .map(|(role, resource)| Request::new(role, action, resource).in_circumstances(&full))
            .filter(|request| *request != full),
    );
    let excluded = |kind: Kind, scope: &'_ Scope| {
        let hierarchy = &decider.vocabulary[kind];
        let first = scope.except.first()?;
        let is_named = |term: &&Term| hierarchy.can_name(&TermUse::Exactly((*term).clone()));
        [first]
            .into_iter()
            .chain(hierarchy.below(first))
            .find(is_named)
            .cloned()
    };
    requests.extend(
        excluded(Kind::Role, &rule.subject)
            .as_ref()
            .map(|role| Request::new(role, action, resource).in_circumstances(&full)),
    );
    requests.extend(
        excluded(Kind::Resource, &rule.resource)
            .as_ref()
            .map(|resource| Request::new(role, action, resource).in_circumstances(&full)),
    );
    requests
}

/// One JSON object a line: the rule, the request in words, as XML and as JSON, and whether it must be permitted.
/// The lines come some rules at a time, since all of them together are many times the size of the policy.
pub fn test_requests<'a>(
    decider: &'a Decider,
    profile: &'a Profile,
) -> Result<impl Iterator<Item = String>> {
    use rayon::prelude::*;
    let (asker, systems) = (XacmlAsker::new(decider, profile)?, &decider.systems);
    let lines = move |rule: &Rule| {
        let line = |request: Request| {
            let request = systems.with_attributes(request)?;
            let answer = decider.decide(&decider.interpret(&request).ok()?);
            if !asker.has_fixed_answer(&answer) {
                return None;
            }
            let (request, decision) = (systems.with_ids(request), answer.decision);
            let xacml = asker.request(&decider.interpret(&request).ok()?);
            let json: serde_json::Value = serde_json::from_str(&xacml.to_json()).ok()?;
            Some(serde_json::json!({"rule": crate::bind::stated_id(&rule.id), "request": request, "decision": decision, "permit": decision == Decision::Permit, "xml": xacml.to_xml(), "json": json}).to_string() + "\n")
        };
        around(decider, rule)
            .into_iter()
            .filter_map(line)
            .collect::<String>()
    };
    Ok(decider
        .rules
        .chunks(RULES_A_STEP)
        .map(move |rules| rules.par_iter().map(&lines).collect()))
}
