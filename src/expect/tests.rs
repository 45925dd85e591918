//! Invariants against sampled requests, and files of tests.

use fastrand::Rng;

use super::{Expectation, ExportCheck, TestRun, run};
use crate::bind::tests::{Built, random_build, random_request};
use crate::export::Profile;
use crate::policy::{Condition, Decision, Effect, Kind, Lean, generate};

fn run_text(built: &Built, text: &str) -> crate::Result<TestRun> {
    let tests = Expectation::parse("t", text, &built.policy.bindings.catalogue)?;
    run(
        built.deployed(),
        &Profile::default(),
        &built.xacml(),
        &tests,
    )
}

#[test]
fn an_invariant_is_refuted_by_a_permitted_request_or_has_none() {
    let (mut proved, mut refuted) = (0, 0);
    for seed in 0..40 {
        let (built, random) = (random_build(seed, true), &mut Rng::with_seed(seed));
        let (deployed, exported) = (built.deployed(), built.deployed().exported());
        let mut pick = |kind: Kind| {
            let terms = exported.vocabulary[kind].terms();
            let terms = Vec::from_iter(
                terms.filter(|term| !exported.systems.selectors.contains_key(*term)),
            );
            terms[random.usize(..terms.len())].clone()
        };
        let (except, resource) = (pick(Kind::Role), pick(Kind::Resource));
        let line = serde_json::json!({"expect": "never", "resource": resource, "except": except});
        let result = run_text(&built, &line.to_string())
            .unwrap()
            .results
            .remove(0);
        let excepted = deployed.covered_by(Kind::Role, &except, Lean::Narrow);
        if let Some(request) = &result.request {
            assert!(
                !result.passed && result.xacml == ExportCheck::Agrees,
                "seed {seed}: {request}"
            );
            assert_eq!(built.decide(request), Decision::Permit);
            assert!(!request.subject.iter().any(|role| excepted.contains(&role)));
            refuted += 1;
            continue;
        }
        let requests = (0..300).map(|_| {
            let mut request = random_request(random, &built);
            request.resource = vec![resource.clone()];
            let unbound = crate::policy::AttributeValue::Texts(["grey".into()].into());
            request
                .attributes
                .insert(crate::policy::TAGS.into(), unbound);
            request
                .subject
                .retain(|role| !excepted.iter().any(|own| role.ends_with(own.as_str())));
            request
        });
        for answer in deployed.batch(&Vec::from_iter(requests)).answers() {
            assert_ne!(answer.unwrap().decision, Decision::Permit, "seed {seed}");
        }
        proved += 1;
    }
    assert!(proved > 5 && refuted > 5, "{proved} and {refuted}");
}

fn with_levels(permit: &str, ban: &str) -> Built {
    let rules = [
        (Effect::Permit, Condition::named("a")),
        (Effect::Deny, Condition::named("b")),
    ];
    let statements = format!("bind fact \"a\" to {permit}\nbind fact \"b\" to {ban}");
    Built::new(
        generate::with_conditions(rules),
        "attribute,subject.level,,integer",
        &statements,
    )
}

#[test]
fn tests_that_no_value_passes_together_refute_nothing() {
    let never = r#"{"expect": "never", "resource": "chart"}"#;
    let closed = with_levels("subject.level > 2", "subject.level >= 3");
    assert!(run_text(&closed, never).unwrap().passed());
    let open = with_levels("subject.level > 2", "subject.level >= 4");
    let example = run_text(&open, never)
        .unwrap()
        .results
        .remove(0)
        .request
        .unwrap();
    assert_eq!(
        example.to_string(),
        "nurse / view / chart, subject.level=3.0"
    );
}

#[test]
fn csv_and_json_lines_give_the_same_results() {
    let built = with_levels("subject.level > 2", "subject.level >= 4");
    let csv = "ID;Subject;Action;Resource;subject.level;Expect;Note\r\na;nurse;view;chart;3;Permit;fine\r\nb;nurse;view;chart;4;permit\r\n";
    let line = |id: &str, level: u8| {
        format!(
            r#"{{"id": "{id}", "subject": "nurse", "action": "view", "resource": "chart", "attributes": {{"subject.level": {level}}}, "expect": "permit"}}"#
        )
    };
    let from_csv = run_text(&built, csv).unwrap();
    assert_eq!(
        from_csv,
        run_text(&built, &format!("\n{}\n{}\n", line("a", 3), line("b", 4))).unwrap()
    );
    let outcomes = from_csv.results.iter().map(|own| (own.passed, own.xacml));
    assert_eq!(
        Vec::from_iter(outcomes),
        [(true, ExportCheck::Agrees), (false, ExportCheck::Agrees)]
    );
}

#[test]
fn another_policys_answer_fails_a_test_that_the_rules_pass() {
    let built = with_levels("subject.level > 2", "subject.level >= 4");
    let lax = with_levels("subject.level > 2", "subject.level >= 9");
    let csv = "subject,action,resource,subject.level,expect\nnurse,view,chart,4,deny";
    let tests = Expectation::parse("t", csv, &built.policy.bindings.catalogue).unwrap();
    let found = run(built.deployed(), &Profile::default(), &lax.xacml(), &tests).unwrap();
    assert!(!found.passed() && found.results[0].xacml == ExportCheck::OverGrants);
}

#[test]
fn a_test_that_could_pass_for_nothing_is_refused() {
    let built = with_levels("subject.level > 2", "subject.level >= 4");
    for (text, cause) in [
        ("id,expect\n", "holds no test"),
        (
            r#"{"expect": "never", "resource": "chrt"}"#,
            "t:1: the exported policy has no resource",
        ),
        (
            r#"{"expect": "never", "at": "2026-01-01T00:00"}"#,
            "takes no `at`",
        ),
        (r#"{"expect": "yes"}"#, "t:1: `expect` must be"),
        (
            "expect,action,resource,subjct\ndeny,view,chart,x",
            "t:2: unknown field `subjct`",
        ),
        (
            "expect,action,resource,subject.level\ndeny,view,chart,1.5",
            "t:2: subject.level must be a whole number",
        ),
        (
            "id,expect\na,never\na,never",
            "t:3: the id \"a\" is used at t:2",
        ),
    ] {
        let message = run_text(&built, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
