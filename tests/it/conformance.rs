//! The XACML evaluator against the OASIS conformance cases, and against policies that it must refuse.

use std::fs;
use std::path::{Path, PathBuf};

use ordain::{XacmlPolicy, XacmlRequest};
use regex::Regex;

fn cases(kind: &str) -> Vec<PathBuf> {
    let root = std::env::var("ORDAIN_XACML_SUITE")
        .expect("ORDAIN_XACML_SUITE names a folder with conformance/, invalid-policy/ and authzforce-others/");
    fs::read_dir(Path::new(&root).join(kind))
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}

fn policy(case: &Path) -> ordain::Result<XacmlPolicy> {
    let others: Vec<String> = fs::read_dir(case.join("Policies"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| fs::read_to_string(entry.path()).unwrap())
        .collect();
    XacmlPolicy::parse_with(
        (
            "Policy.xml",
            &fs::read_to_string(case.join("Policy.xml")).unwrap(),
        ),
        &others
            .iter()
            .map(|other| ("other", other.as_str()))
            .collect::<Vec<_>>(),
    )
}

/// The decision, the status, and each obligation and advice with its assignments, in a fixed order.
fn essence(response: &str) -> Vec<String> {
    let find = |pattern: &str, text: &str| {
        Regex::new(pattern)
            .unwrap()
            .captures_iter(text)
            .map(|found| {
                found
                    .iter()
                    .skip(1)
                    .flatten()
                    .map(|part| part.as_str().trim().to_owned())
                    .collect::<Vec<_>>()
            })
            .collect::<Vec<_>>()
    };
    let response = Regex::new("(?s)<!--.*?-->")
        .unwrap()
        .replace_all(response, "");
    let mut parts: Vec<String> =
        find(r#"<Decision>(\w+)|<StatusCode\s+Value="([^"]+)"#, &response).concat();
    for directive in find(
        r#"(?s)<(?:Obligation|Advice)\s[^>]*?Id="([^"]+)"[^>]*?(?:/>|>(.*?)</(?:Obligation|Advice)>)"#,
        &response,
    ) {
        let mut assignments = find(
            r#"(?s)<AttributeAssignment[^>]*?AttributeId="([^"]+)"[^>]*>([^<]*)<"#,
            directive.get(1).map_or("", String::as_str),
        );
        assignments.sort();
        parts.push(format!("{} {assignments:?}", directive[0]));
    }
    parts.sort();
    parts
}

#[test]
#[ignore = "needs the OASIS cases; see ORDAIN_XACML_SUITE"]
fn every_conformance_case_passes() {
    let cases = cases("conformance");
    let failure = |case: &PathBuf| {
        let read = |name: &str| fs::read_to_string(case.join(name)).unwrap();
        let answer = policy(case).and_then(|policy| {
            Ok(essence(
                &policy
                    .evaluate(&XacmlRequest::parse(&read("Request.xml"))?)
                    .to_xml(),
            ))
        });
        let expected = essence(&read("Response.xml"));
        (answer.as_ref().ok() != Some(&expected))
            .then(|| format!("{}: {answer:?}, expected {expected:?}", case.display()))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(cases.len() == 449 && failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs the OASIS cases; see ORDAIN_XACML_SUITE"]
fn every_invalid_policy_is_refused() {
    assert_eq!(
        cases("invalid-policy")
            .iter()
            .map(|case| policy(case).is_err())
            .collect::<Vec<_>>(),
        [true; 6]
    );
}

/// A case with a request must give its response, and one without must be refused.
#[test]
#[ignore = "needs AuthzForce's cases; see ORDAIN_XACML_SUITE"]
fn every_case_of_authzforce_passes() {
    let detail = Regex::new("<MissingAttributeDetail[^>]*>").unwrap();
    // These responses leave out a status that is ok.
    let essence = |response: &str| {
        let mut parts = essence(response);
        parts.retain(|part| !part.ends_with(":status:ok"));
        parts.extend(
            detail
                .find(response)
                .map(|found| found.as_str().replace(' ', "")),
        );
        parts
    };
    let failure = |case: &PathBuf| {
        let read = |name: &str| fs::read_to_string(case.join(name));
        let files = fs::read_dir(case.join("policies"))
            .into_iter()
            .flatten()
            .flatten();
        let others: Vec<String> = files
            .map(|file| fs::read_to_string(file.path()).unwrap())
            .collect();
        let others: Vec<_> = others
            .iter()
            .map(|other| ("other", other.as_str()))
            .collect();
        let root = read("policy.xml")
            .or_else(|_| read("policies/policy.xml"))
            .unwrap();
        let policy = XacmlPolicy::parse_with(("policy.xml", &root), &others);
        let Ok(request) = read("request.xml") else {
            return policy
                .is_ok()
                .then(|| format!("{} is accepted", case.display()));
        };
        let request = XacmlRequest::parse(&request).unwrap();
        let answer = policy.map(|policy| essence(&policy.evaluate(&request).to_xml()));
        let expected = essence(&read("response.xml").unwrap());
        (answer.as_ref().ok() != Some(&expected))
            .then(|| format!("{}: {answer:?}, expected {expected:?}", case.display()))
    };
    let cases = cases("authzforce-others");
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(cases.len() == 23 && failures.is_empty(), "{failures:#?}");
}

#[test]
fn cycles_and_doctypes_are_refused() {
    const NAMESPACE: &str = "xmlns='urn:oasis:names:tc:xacml:3.0:core:schema:wd-17'";
    let set = format!(
        "<PolicySet {NAMESPACE} PolicySetId='a' PolicyCombiningAlgId='urn:oasis:names:tc:xacml:3.0:policy-combining-algorithm:deny-overrides'><PolicySetIdReference>a</PolicySetIdReference></PolicySet>"
    );
    let circular = format!(
        "<Policy {NAMESPACE} PolicyId='p' RuleCombiningAlgId='urn:oasis:names:tc:xacml:3.0:rule-combining-algorithm:deny-overrides'><VariableDefinition VariableId='v'><VariableReference VariableId='v'/></VariableDefinition></Policy>"
    );
    let refusal = |source: &str, others: &[(&str, &str)]| {
        XacmlPolicy::parse_with(("p", source), others)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(&set, &[("a", &set)]).contains("refers to itself"));
    assert!(refusal(&set, &[]).contains("was not given"));
    assert!(refusal(&circular, &[]).contains("in terms of itself"));
    assert!(
        refusal(
            &format!("<!DOCTYPE x [<!ENTITY e SYSTEM 'secret.txt'>]>{set}"),
            &[]
        )
        .contains("DOCTYPE")
    );
}
