//! Never more than the text, and no prohibition lost in silence.

use ordain::{Build, Decision, Effect, FindingKind, Outcome, Request};

use crate::{ENGINE, compile};

fn decide(build: &Build, request: &str) -> Decision {
    let [subject, action, resource] = request.split('/').collect::<Vec<_>>()[..] else {
        panic!("{request}")
    };
    build
        .decide(&Request::new(subject, action, resource))
        .unwrap()
        .decision
}

/// A trained reader misses some wordings, and another processor may round a few the other way.
const LEAST_PERCENT_RIGHT: usize = 88;

#[test]
fn no_construction_grants_more_than_its_text_and_most_decide_as_it_says() {
    let (mut granted, mut missed, mut all) = (Vec::new(), Vec::new(), 0);
    let lines = include_str!("../fixtures/readings.txt").lines();
    for line in lines.filter(|line| !line.starts_with('#') && !line.is_empty()) {
        let mut parts = line.split(" => ");
        let build = compile(&parts.next().unwrap().replace("\\n", "\n"));
        let rules: Vec<String> = build
            .rules()
            .iter()
            .map(|rule| format!("{rule} {:?}", rule.status()))
            .collect();
        let is_unread = build
            .sentences()
            .iter()
            .any(|sentence| sentence.outcome == Outcome::UnreadProhibition);
        for (expected, request) in parts.map(|part| part.split_once(' ').unwrap()) {
            let decision = (expected != "noticed").then(|| decide(&build, request));
            let is_right = match (expected, decision) {
                (_, None) => {
                    is_unread
                        || build
                            .rules()
                            .iter()
                            .any(|rule| rule.effect() == Effect::Deny)
                }
                ("none", Some(decision)) => decision != Decision::Permit,
                ("no", Some(decision)) => {
                    decision != Decision::Permit && (is_unread || !rules.is_empty())
                }
                (_, Some(decision)) => serde_json::json!(decision) == expected,
            };
            let faults = if decision == Some(Decision::Permit) {
                &mut granted
            } else {
                &mut missed
            };
            faults.extend((!is_right).then(|| format!("{line}\n    {rules:?}")));
            all += 1;
        }
    }
    assert!(granted.is_empty(), "{}", granted.join("\n"));
    assert!(
        (all - missed.len()) * 100 >= all * LEAST_PERCENT_RIGHT,
        "{}",
        missed.join("\n")
    );
}

#[test]
fn what_surrounds_a_permit_seldom_leaves_it_standing_and_seldom_holds_it_needlessly() {
    let (mut granted, mut withheld, mut counts) = (Vec::new(), Vec::new(), [0, 0]);
    for line in include_str!("../fixtures/surroundings.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let files = case["files"].as_object().unwrap().iter();
        let files: Vec<(&str, &str)> = files
            .map(|(name, text)| (name.as_str(), text.as_str().unwrap()))
            .collect();
        let build = ENGINE.compile_bytes(&files).unwrap();
        for request in case["requests"].as_array().unwrap() {
            let mut fields = request.as_object().unwrap().clone();
            let is_control = fields.remove("expect").unwrap() == serde_json::json!(["permit"]);
            let answer = build
                .decide(&serde_json::from_value(fields.into()).unwrap())
                .unwrap();
            let faults = if is_control {
                &mut withheld
            } else {
                &mut granted
            };
            faults.extend(
                (is_control != (answer.decision == Decision::Permit))
                    .then(|| case["id"].to_string()),
            );
            counts[usize::from(is_control)] += 1;
        }
    }
    assert!(granted.len() * 16 <= counts[0], "{granted:?}");
    assert!(withheld.len() * 10 <= counts[1], "{withheld:?}");
}

/// `ORDAIN_BLESS=1` writes the snapshot anew. Read its diff against the handbook.
#[test]
fn the_rules_of_a_long_document_stay_as_they_were() {
    let build = ENGINE
        .compile(&[crate::in_repository("tests/fixtures/snapshot/handbook.md")])
        .unwrap();
    let line = |rule: &ordain::Rule| format!("{:?}: {rule}\n", rule.status());
    let (found, path): (String, _) = (
        build.rules().iter().map(line).collect(),
        crate::in_repository("tests/fixtures/snapshot.txt"),
    );
    if std::env::var_os("ORDAIN_BLESS").is_some() {
        std::fs::write(&path, &found).unwrap();
    }
    let kept = std::fs::read_to_string(&path).unwrap();
    let [found, kept] =
        [&found, &kept].map(|text| text.lines().collect::<std::collections::BTreeSet<_>>());
    let changed: Vec<_> = found.symmetric_difference(&kept).collect();
    // Another processor may round a few probabilities the other way.
    assert!(
        kept.len() > 50 && changed.len() * 8 <= kept.len(),
        "{changed:#?}"
    );
}

#[test]
fn two_phrases_of_purpose_leave_a_rule_that_can_apply() {
    let build = compile(
        "Clerks may use deeds. Clerks must not use deeds for marketing to increase sales.\n\n\
         To prevent fraud, pilots may view charts for auditing.",
    );
    let decide = |request: Request, purpose| {
        build
            .decide(&request.with_purpose(purpose))
            .unwrap()
            .decision
    };
    assert_eq!(
        decide(Request::new("clerk", "use", "deed"), "marketing"),
        Decision::Deny
    );
    let view = |purpose| decide(Request::new("pilot", "view", "chart"), purpose);
    assert!(matches!(
        view("auditing"),
        Decision::Permit | Decision::Conditional
    ));
    assert_eq!(view("marketing"), Decision::NotApplicable);
    assert!(
        build
            .findings()
            .unwrap()
            .iter()
            .all(|finding| finding.kind != FindingKind::ImpossibleCondition)
    );
}

const DOMAINS: [[&str; 4]; 5] = [
    ["nurse", "porter", "chart", "referral"],
    ["pilot", "steward", "manifest", "roster"],
    ["teller", "auditor", "ledger", "mandate"],
    ["curator", "volunteer", "catalogue", "donation"],
    ["engineer", "contractor", "blueprint", "invoice"],
];

#[test]
fn a_qualifier_or_an_exception_never_leaves_a_permit_unconditional() {
    let qualifiers = [
        "on weekdays",
        "if a supervisor agrees",
        "unless the case is closed",
        "for quality control",
        "with written consent",
        "from the head office",
        "until further notice",
        "only in an emergency",
        "after training",
        "in read-only mode",
        "provided that a log is kept",
        "subject to clause 9",
        "as the director sees fit",
        "during an audit",
        "except on holidays",
        "where the law allows",
        "under supervision",
        "once a year",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..150 {
        let ([role, _, thing, _], qualifier) = (
            DOMAINS[random.usize(..5)],
            qualifiers[random.usize(..qualifiers.len())],
        );
        let (verb, participle) = [
            ("view", "viewed"),
            ("export", "exported"),
            ("approve", "approved"),
        ][random.usize(..3)];
        let modal = ["may", "can", "are permitted to", "have the right to"][random.usize(..4)];
        let plain = format!("All {role}s {modal} {verb} {thing}s.");
        let qualified = match random.u8(..5) {
            0 => format!(
                "{}{}, {role}s {modal} {verb} {thing}s.",
                qualifier[..1].to_uppercase(),
                &qualifier[1..]
            ),
            1 => format!("All {role}s may, {qualifier}, {verb} {thing}s."),
            2 => format!("All {role}s {modal} {verb} {thing}s ({qualifier})."),
            3 => format!("All {thing}s may be {participle} by {role}s {qualifier}."),
            _ => format!("All {role}s {modal} {verb} {thing}s {qualifier}."),
        };
        let request = format!("{role}/{verb}/{thing}");
        assert_eq!(
            decide(&compile(&plain), &request),
            Decision::Permit,
            "{plain}"
        );
        assert_ne!(
            decide(&compile(&qualified), &request),
            Decision::Permit,
            "{qualified}"
        );
    }
}

#[test]
fn swapping_every_noun_for_another_domain_changes_no_decision() {
    let decisions = |[role, other, thing, second]: [&str; 4]| {
        let build = compile(&format!(
            "All {role}s may view and print {thing}s. They must not delete them. Only {other}s may export {second}s. No {other} shall edit {thing}s unless a manager agrees."
        ));
        let requests = [role, other].into_iter().flat_map(|role| {
            ["view", "print", "delete", "export", "edit"]
                .into_iter()
                .flat_map(move |action| {
                    [thing, second].map(|resource| format!("{role}/{action}/{resource}"))
                })
        });
        requests
            .map(|request| decide(&build, &request))
            .collect::<Vec<_>>()
    };
    let first = decisions(DOMAINS[0]);
    assert!(
        [Decision::Permit, Decision::Deny, Decision::Conditional]
            .iter()
            .all(|decision| first.contains(decision))
    );
    DOMAINS[1..]
        .iter()
        .for_each(|domain| assert_eq!(decisions(*domain), first, "{domain:?}"));
}

#[test]
fn two_agreements_parties_stay_apart() {
    let agreement = |party: &str, thing: &str| {
        format!("\"Recipient\" means {party}. The Recipient may download {thing}.")
    };
    let build = ENGINE
        .compile_bytes(&[
            ("a.md", agreement("the northern institute", "surveys")),
            ("b.md", agreement("the southern college", "scans")),
        ])
        .unwrap();
    assert_ne!(
        decide(&build, "recipient/download/survey"),
        Decision::Permit
    );
    assert_eq!(
        decide(&build, "recipient@a.md/download/survey"),
        Decision::Permit
    );
    assert_ne!(
        decide(&build, "recipient@b.md/download/survey"),
        Decision::Permit
    );
}

#[test]
fn moving_a_paragraph_changes_no_identifier() {
    let ids = |text: &str| {
        compile(text)
            .rules()
            .iter()
            .map(|rule| rule.id().to_owned())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(
        ids("1. Cooks may read menus.\n\n2. Guests must not view menus."),
        ids("1. Guests must not view menus.\n\n2. Cooks may read menus.")
    );
}
