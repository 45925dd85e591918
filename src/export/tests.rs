//! Both exports against `decide`, on random policies and requests.

use cedar_policy as engine;
use chrono::{Datelike, Timelike};
use serde_json::json;

use super::profile::plain_value;
use super::*;
use crate::policy::{Decider, Decision, Query, Value, generate};
use crate::xacml::{XacmlDecision, XacmlPolicy, XacmlRequest};

/// Asks Cedar once for each action, resource and purpose, as an enforcement point would.
fn cedar_permits(policies: &engine::PolicySet, query: &Query) -> bool {
    let uid = |kind: &str, id: &str| {
        engine::EntityUid::from_type_name_and_id(kind.parse().unwrap(), engine::EntityId::new(id))
    };
    let mut context = json!({});
    for (id, value) in &query.facts {
        context[format!("fact:{id}")] = if let Value::Boolean(truth) = value {
            json!(truth)
        } else {
            json!(value.hundredths())
        };
    }
    query
        .recipient
        .iter()
        .for_each(|used| context["recipient"] = json!(plain_value(used)));
    if let Some(at) = query.at {
        (context["minute"], context["weekday"], context["date"]) = (
            json!(at.hour() * 60 + at.minute()),
            json!(at.weekday().number_from_monday()),
            json!(cedar::date_number(at.date())),
        );
    }
    let purposes: Vec<_> = if query.purposes.is_empty() {
        vec![None]
    } else {
        query.purposes.iter().map(Some).collect()
    };
    query.resources.iter().all(|resource| {
        let user = json!({"uid": {"type": "User", "id": "u"}, "attrs": {"roles": query.roles.iter().map(plain_value).collect::<Vec<_>>()}, "parents": []});
        let entities = engine::Entities::from_json_value(json!([user, {"uid": {"type": "Resource", "id": "r"}, "attrs": {"kind": plain_value(resource)}, "parents": []}]), None).unwrap();
        query.actions.iter().flat_map(|action| purposes.iter().map(move |purpose| (action, purpose))).all(|(action, purpose)| {
            let mut context = context.clone();
            purpose.iter().for_each(|used| context["purpose"] = json!(plain_value(used)));
            let request = engine::Request::new(uid("User", "u"), uid("Action", &plain_value(action)), uid("Resource", "r"), engine::Context::from_json_value(context, None).unwrap(), None).unwrap();
            let response = engine::Authorizer::new().is_authorized(&request, policies, &entities);
            assert_eq!(response.diagnostics().errors().count(), 0, "Cedar skips a policy that errs");
            response.decision() == engine::Decision::Allow
        })
    })
}

#[test]
fn decide_xacml_and_cedar_agree() {
    let (mut permitted, mut permitted_with_several) = (0, 0);
    for seed in 0..120 {
        let (policy, profile) = (
            generate::policy(seed, 4 + seed as usize % 12),
            Profile::default(),
        );
        let decider = Decider::new(&policy);
        let deployed = XacmlPolicy::parse(&xacml(&policy, &decider, &profile).unwrap()).unwrap();
        let policies: engine::PolicySet =
            cedar(&policy, &decider, &profile).unwrap().parse().unwrap();
        let validator = engine::Validator::new(
            engine::Schema::from_cedarschema_str(&cedar_schema(&decider, &profile).unwrap())
                .unwrap()
                .0,
        );
        assert!(
            validator
                .validate(&policies, engine::ValidationMode::Strict)
                .validation_passed(),
            "seed {seed}"
        );

        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..200 {
            let request = generate::request(&mut random, &decider);
            let query = request.interpret(&policy.vocabulary).unwrap();
            let (expected, asked) = (
                decider.decide(&query).decision == Decision::Permit,
                xacml_request(&decider, &profile, &query).unwrap(),
            );
            let decision = deployed.evaluate(&asked).decision();
            assert_ne!(decision, XacmlDecision::Indeterminate);
            assert_eq!(
                (
                    decision == XacmlDecision::Permit,
                    cedar_permits(&policies, &query)
                ),
                (expected, expected),
                "seed {seed}: {request}"
            );
            permitted += usize::from(expected);
            permitted_with_several += usize::from(
                expected
                    && query.actions.len() * query.resources.len() * query.purposes.len().max(1)
                        > 1,
            );

            // The first three are the role, action and resource. Dropping one of several purposes asks for less.
            for dropped in (3..asked.attributes.len()).filter(|_| !expected) {
                let mut lacking = asked.clone();
                lacking.attributes.remove(dropped);
                assert_ne!(
                    deployed.evaluate(&lacking).decision(),
                    XacmlDecision::Permit,
                    "seed {seed}: {request} without attribute {dropped}"
                );
            }
        }
    }
    assert!(
        permitted > 500 && permitted_with_several > 50,
        "only {permitted} and {permitted_with_several} requests were permitted"
    );
}

#[test]
fn test_requests_hold_under_any_profile_in_xml_and_json() {
    let profiles = [
        "",
        "default-decision = 'deny'\nclock = 'engine'\ntime-zone = '-05:00'\n[attributes]\nrole = { id = 'urn:x:group', category = 'Environment' }\n[values.role]\nnurses = 'RN'",
    ];
    for (seed, profile) in (0..12).flat_map(|seed| {
        profiles.map(|profile| (seed, toml::from_str::<Profile>(profile).unwrap()))
    }) {
        let policy = generate::policy(seed, 10);
        let decider = Decider::new(&policy);
        let deployed = XacmlPolicy::parse(&xacml(&policy, &decider, &profile).unwrap()).unwrap();
        let lines: String = test_requests(&decider, &profile).unwrap().collect();
        assert!(lines.lines().count() > 10);
        for test in lines
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
        {
            for request in [test["xml"].as_str().unwrap(), &test["json"].to_string()] {
                let decision = deployed
                    .evaluate(&XacmlRequest::parse(request).unwrap())
                    .decision();
                assert_eq!(
                    decision == XacmlDecision::Permit,
                    test["permit"] == true,
                    "seed {seed}: {}",
                    test["request"]
                );
                assert!(profile == Profile::default() || decision != XacmlDecision::NotApplicable);
            }
        }
    }
}

#[test]
fn a_profile_that_fits_nothing_or_merges_terms_is_refused() {
    let policy = generate::policy(1, 6);
    for (profile, cause) in [
        ("[values.role]\nnurze = 'RN'", "nurze"),
        ("[values.role]\nnurse = 'clerk'", "same value"),
        ("clock = 'engine'", "time-zone"),
        ("[attributes]\nrolle = 'x'", "rolle"),
        ("[attributes]\nrole = 'Job Title'", "not a URI"),
        ("[attributes]\nrole = ''", "not a URI"),
        (
            "[attributes]\nrole = { id = 'a|b', category = 'Action' }",
            "not a URI",
        ),
        (
            "[attributes]\nrole = { id = 'job', category = 'urn:my staff' }",
            "not a URI",
        ),
        ("policy-id = '100%'", "not a URI"),
        ("policy-version = 'v2'", "numbers joined by dots"),
        ("[duties]\nr-none = 'urn:x:log'", "r-none"),
    ] {
        let message = xacml(
            &policy,
            &Decider::new(&policy),
            &toml::from_str(profile).unwrap(),
        )
        .unwrap_err()
        .to_string();
        assert!(message.contains(cause), "{message}");
    }
}
