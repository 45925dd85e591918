//! The exports where other people's engines are stricter or looser than ours, and on values that are not as declared.

use std::collections::HashSet;

use cedar_policy as engine;
use serde_json::json;

use super::logic::{Field, Question};
use super::*;
use crate::policy::{Comparison, Condition, Decider, Effect, Fact, Policy, Request, generate};
use crate::xacml::{Attribute, DataType, Expression, Value, XacmlDecision, XacmlPolicy};

fn exported(policy: &Policy, profile: &str) -> String {
    xacml(
        policy,
        &Decider::new(policy),
        &toml::from_str(profile).unwrap(),
    )
    .unwrap()
}

fn permit_with_ban(condition: Condition) -> Policy {
    generate::with_conditions([
        (Effect::Permit, Condition::ALWAYS),
        (Effect::Deny, condition),
    ])
}

fn amount(comparison: Comparison, bound: i64) -> Condition {
    Condition::Quantity(Fact::amount("euros"), comparison, bound)
}

#[test]
fn a_variable_is_defined_before_it_is_used() {
    let tag = regex::Regex::new(r#"<Variable(Definition|Reference) VariableId="([^"]*)"|<Policy "#)
        .unwrap();
    let mut uses = 0;
    for seed in 0..30 {
        let text = exported(&generate::policy(seed, 14), "");
        let mut defined = HashSet::new();
        for found in tag.captures_iter(&text) {
            match found.get(1).map(|sort| sort.as_str()) {
                None => defined.clear(),
                Some("Definition") => _ = defined.insert(found[2].to_owned()),
                Some(_) => {
                    assert!(defined.contains(&found[2]), "seed {seed}: {}", &found[2]);
                    uses += 1;
                }
            }
        }
    }
    assert!(uses > 100);
}

#[test]
fn the_id_and_version_reach_every_policy() {
    let profile = "default-decision = 'deny'\npolicy-id = 'urn:x:hr'\npolicy-version = '2.7'";
    let text = exported(&generate::policy(3, 12), profile);
    let tag = regex::Regex::new(r#"Policy(?:Set)?Id="([^"]*)" Version="([^"]*)""#).unwrap();
    let found: Vec<_> = tag.captures_iter(&text).collect();
    assert!(found.len() > 3 && &found[0][1] == "urn:x:hr");
    assert!(
        found
            .iter()
            .all(|each| each[1].starts_with("urn:x:hr") && &each[2] == "2.7")
    );
}

#[test]
fn an_amount_between_cents_opens_nothing_and_a_whole_one_counts() {
    use DataType::{Double, Integer};
    let permits = |policy: &Policy, values: &[(DataType, &str)]| {
        let decider = Decider::new(policy);
        let query = Request::new("nurse", "view", "chart")
            .interpret(&policy.vocabulary)
            .unwrap();
        let mut request = xacml_request(&decider, &Profile::default(), &query).unwrap();
        request.attributes.push(Attribute {
            category: crate::xacml::CATEGORIES[3].1.into(),
            id: "urn:ordain:fact:amount-euros".into(),
            issuer: None,
            include_in_result: false,
            values: values
                .iter()
                .map(|(kind, text)| Value::parse(*kind, text).unwrap())
                .collect(),
        });
        let deployed = XacmlPolicy::parse(&exported(policy, "")).unwrap();
        deployed.evaluate(&request).decision() == XacmlDecision::Permit
    };
    let ban_over = permit_with_ban(amount(Comparison::AtLeast, 50_001));
    let permit_up_to =
        generate::with_conditions([(Effect::Permit, amount(Comparison::AtMost, 50_000))]);
    for policy in [ban_over, permit_up_to] {
        for (values, expected) in [
            (&[(Double, "500")][..], true),
            (&[(Double, "499.996")], true),
            (&[(Integer, "500")], true),
            (&[(Double, "500.004")], false),
            (&[(Double, "NaN")], false),
            (&[(Integer, "501")], false),
            (&[(Double, "1"), (Integer, "900")], false),
            (&[(Double, "900"), (Integer, "1")], false),
        ] {
            assert_eq!(permits(&policy, values), expected, "{values:?}");
        }
    }
    let ban_under = permit_with_ban(amount(Comparison::AtMost, 999));
    assert!(!permits(&ban_under, &[(Double, "9.995")]) && !permits(&ban_under, &[(Integer, "9")]));
    assert!(permits(&ban_under, &[(Integer, "10")]));
}

/// As an engine reads it that compares instants on one date, and never goes round the clock.
fn in_some_range(expression: &Expression, time: &Value) -> bool {
    let Expression::Apply(function, arguments) = expression else {
        return false;
    };
    match &arguments[..] {
        [_, Expression::Value(from), Expression::Value(to)]
            if function.id.ends_with("time-in-range") =>
        {
            from.compare(time).unwrap().is_le() && time.compare(to).unwrap().is_le()
        }
        _ => arguments.iter().any(|inner| in_some_range(inner, time)),
    }
}

#[test]
fn a_window_matches_on_an_engine_that_does_not_go_round_the_clock() {
    let zones = [
        ("Z", 0),
        ("+10:00", 600),
        ("-05:00", -300),
        ("+05:30", 330),
        ("+14:00", 840),
        ("-12:00", -720),
    ];
    let decider = Decider::new(&Policy::default());
    for (zone, offset) in zones {
        let profile: Profile =
            toml::from_str(&format!("clock = 'engine'\ntime-zone = '{zone}'")).unwrap();
        let names = profile.names(&decider).unwrap();
        for (from, to) in [(0, 360), (540, 1020), (1320, 1440), (0, 1440)] {
            let asked = questions::ask(&names, &Field::Time, &Question::Between(from, to));
            for (clock_zone, clock_offset) in zones {
                for local in (0..1440_i32).filter(|minute| [0, 59].contains(&(minute % 60))) {
                    let shown = (local - offset + clock_offset).rem_euclid(1440);
                    let text = format!("{:02}:{:02}:30{clock_zone}", shown / 60, shown % 60);
                    assert_eq!(
                        in_some_range(&asked, &Value::parse(DataType::Time, &text).unwrap()),
                        (from..to).contains(&(local as u16)),
                        "{text} in {from}..{to} at {zone}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_cedar_value_of_the_wrong_type_opens_nothing() {
    let allows = |policy: &Policy, key: &str, value: &serde_json::Value| {
        let policies: engine::PolicySet = cedar(policy, &Decider::new(policy), &Profile::default())
            .unwrap()
            .parse()
            .unwrap();
        let entities = json!([
            {"uid": {"type": "User", "id": "u"}, "attrs": {"roles": ["nurse"]}, "parents": []},
            {"uid": {"type": "Resource", "id": "r"}, "attrs": {"kind": "chart"}, "parents": []},
        ]);
        let entities = engine::Entities::from_json_value(entities, None).unwrap();
        let [user, action, resource] = [r#"User::"u""#, r#"Action::"view""#, r#"Resource::"r""#]
            .map(|uid| uid.parse().unwrap());
        let context = engine::Context::from_json_value(json!({key: value}), None).unwrap();
        let request = engine::Request::new(user, action, resource, context, None).unwrap();
        engine::Authorizer::new()
            .is_authorized(&request, &policies, &entities)
            .decision()
            == engine::Decision::Allow
    };
    let day = chrono::NaiveDate::from_ymd_opt(2026, 3, 2).unwrap();
    for (condition, key, harmless) in [
        (Condition::Fact(Fact::ownership()), "fact:own", json!(false)),
        (
            amount(Comparison::AtLeast, 500),
            "fact:amount-euros",
            json!(1),
        ),
        (Condition::between(0, 360), "minute", json!(400)),
        (Condition::Weekdays([6, 7].into()), "weekday", json!(1)),
        (
            Condition::Date(Comparison::AtLeast, day),
            "date",
            json!(20_250_101),
        ),
        (
            Condition::Purpose("billing".into()),
            "purpose",
            json!("audit"),
        ),
        (
            Condition::Recipient("guest".into()),
            "recipient",
            json!("pilot"),
        ),
    ] {
        let as_permit = generate::with_conditions([(Effect::Permit, condition.clone().negated())]);
        for policy in [permit_with_ban(condition), as_permit] {
            assert!(allows(&policy, key, &harmless), "{key}");
            let values = [
                json!("6"),
                json!(6),
                json!(true),
                json!(["billing"]),
                json!({"a": 1}),
            ];
            let is_wrong = |value: &&serde_json::Value| {
                std::mem::discriminant(*value) != std::mem::discriminant(&harmless)
            };
            for value in values.iter().filter(is_wrong) {
                assert!(!allows(&policy, key, value), "{key} = {value}");
            }
        }
    }
}
