//! Never more than the text, and no prohibition lost in silence.

use ordain::{Build, Decision, Effect, Outcome, Request};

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

/// `tests/fixtures/readings.txt` has a text, then requests with their decisions; "no" is anything but a permit.
#[test]
fn each_construction_decides_as_its_text_says() {
    let mut wrong = Vec::new();
    for line in include_str!("../fixtures/readings.txt")
        .lines()
        .filter(|line| !line.starts_with('#') && !line.is_empty())
    {
        let mut parts = line.split(" => ");
        let build = compile(&parts.next().unwrap().replace("\\n", "\n"));
        for (expected, request) in parts.map(|part| part.split_once(' ').unwrap()) {
            let forbids = || {
                build
                    .rules()
                    .iter()
                    .any(|rule| rule.effect() == Effect::Deny)
                    || build
                        .sentences()
                        .iter()
                        .any(|sentence| sentence.outcome == Outcome::UnreadProhibition)
            };
            let right = match expected {
                "noticed" => forbids(),
                "no" => decide(&build, request) != Decision::Permit,
                _ => format!("{:?}", decide(&build, request)).to_lowercase() == expected,
            };
            wrong.extend((!right).then(|| {
                format!(
                    "{line}\n    {:?}",
                    build
                        .rules()
                        .iter()
                        .map(|rule| format!("{rule} {:?}", rule.status()))
                        .collect::<Vec<_>>()
                )
            }));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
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
            .all(|finding| finding.kind != "impossible-condition")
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
