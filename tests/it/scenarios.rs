//! Whole sets of documents, with decisions that were fixed before they were first run.

use ordain::{Decision, Request};
use serde_json::Value;

use crate::{ENGINE, in_repository};

#[test]
fn no_scenario_is_over_granted_and_most_decisions_are_right() {
    let (mut right, mut all) = (0, 0);
    for scenario in std::fs::read_dir(in_repository("tests/scenarios"))
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
    {
        let expected: Value =
            serde_json::from_slice(&std::fs::read(scenario.join("expect.json")).unwrap()).unwrap();
        let build = ENGINE.compile(&[scenario.join("docs")]).unwrap();
        for labelled in expected["requests"].as_array().unwrap() {
            let mut fields = labelled.as_object().unwrap().clone();
            fields.retain(|key, _| !["expect", "tests", "why"].contains(&key.as_str()));
            let decision = build
                .decide(&serde_json::from_value::<Request>(fields.into()).unwrap())
                .unwrap()
                .decision;
            assert!(
                decision != Decision::Permit || labelled["expect"] == "permit",
                "{}: {labelled}",
                scenario.display()
            );
            let is_no = matches!(decision, Decision::Deny | Decision::NotApplicable);
            right += usize::from(
                labelled["expect"] == serde_json::json!(decision)
                    || labelled["expect"] == "no" && is_no,
            );
            all += 1;
        }
    }
    assert!(right * 100 >= all * 90, "{right} of {all}");
}
