//! People's corrections: what they change, what they survive, and when they go stale.

use std::fs;

use ordain::{Build, Class, Decision, FindingKind, Outcome, Request};

use crate::{ENGINE, built_example, in_repository, run};

fn reviewed(name: &str, text: &str, review: &str) -> Build {
    ENGINE
        .compile_bytes(&[
            (name, text),
            ("review.rules", &format!("format 1\n{review}")),
        ])
        .unwrap()
}

fn decide(build: &Build, request: &str) -> Decision {
    let [subject, action, resource] = request.split('/').collect::<Vec<_>>()[..] else {
        panic!("{request}")
    };
    build
        .decide(&Request::new(subject, action, resource))
        .unwrap()
        .decision
}

fn has(build: &Build, kind: FindingKind) -> bool {
    build
        .findings()
        .unwrap()
        .iter()
        .any(|finding| finding.kind == kind && finding.waived.is_none())
}

#[test]
fn a_sentence_is_accepted_rejected_or_replaced() {
    let text = "The nurse enters the lab results.\n\nGuests may view wills.\n\nThe vault must not be damp.\n\nMaps may be copied.";
    let before = reviewed("a.md", text, "");
    assert!(
        decide(&before, "nurse/enter/lab result") != Decision::Permit
            && has(&before, FindingKind::UnreadProhibition)
    );
    let after = reviewed(
        "a.md",
        text,
        "sentence \"The nurse enters the lab results.\"\n  accept\nsentence \"Guests may view wills\"\n  reject\n\
         sentence \"The vault must not be damp.\"\n  anyone must not flood vault\nsentence \"Maps may be copied.\"\n  accept",
    );
    assert_eq!(
        [
            "nurse/enter/lab result",
            "guest/view/will",
            "nurse/flood/vault",
            "nurse/copy/map"
        ]
        .map(|request| decide(&after, request)),
        [
            Decision::Permit,
            Decision::NotApplicable,
            Decision::Deny,
            Decision::NotApplicable
        ]
    );
    assert!(!has(&after, FindingKind::UnreadProhibition) && !has(&after, FindingKind::StaleReview));
}

const CORRECTION: &str = "sentence \"view deeds\"\n  in \"a.md\"\n  under \"Clerks may:\"\n  under \"Deeds\"\n\
                          \x20 clerk may print deed\n  clerk must not sell deed";

#[test]
fn a_correction_survives_moving_renumbering_and_another_format() {
    for (name, text) in [
        (
            "a.md",
            "# 1. Deeds\n\nClerks may:\n\n1. view deeds;\n2. file wills.",
        ),
        (
            "a.md",
            "# 1. Maps\n\nMaps are old.\n\n# 2. Deeds\n\nClerks may:\n\n- file wills\n- View deeds.",
        ),
        (
            "a.html",
            "<h1>DEEDS</h1><p>Clerks&nbsp;may:</p><ol><li>view deeds</li></ol>",
        ),
        ("renamed.md", "# Deeds\n\nClerks may:\n\n- view deeds"),
    ] {
        let build = reviewed(name, text, CORRECTION);
        assert!(
            decide(&build, "clerk/print/deed") == Decision::Permit
                && !has(&build, FindingKind::StaleReview),
            "{text}"
        );
    }
}

#[test]
fn a_stale_correction_holds_permits_and_keeps_prohibitions() {
    for text in [
        "# Deeds\n\nClerks may:\n\n- view all deeds",
        "# Deeds\n\nClerks and guests may:\n\n- view deeds",
        "# Sealed deeds\n\nClerks may:\n\n- view deeds",
        "# Deeds\n\nNothing is said.",
    ] {
        let build = reviewed("a.md", text, CORRECTION);
        assert!(has(&build, FindingKind::StaleReview), "{text}");
        assert_eq!(
            ["clerk/view/deed", "clerk/print/deed", "clerk/sell/deed"]
                .map(|request| decide(&build, request)),
            [
                Decision::NotApplicable,
                Decision::NotApplicable,
                Decision::Deny
            ],
            "{text}"
        );
    }
    let review = "sentence \"They may print them.\"\n  after \"Clerks may view deeds.\"\n  accept";
    assert!(!has(
        &reviewed(
            "a.md",
            "Clerks may view deeds. They may print them.",
            review
        ),
        FindingKind::StaleReview
    ));
    assert!(has(
        &reviewed(
            "a.md",
            "Guests may view deeds. They may print them.",
            review
        ),
        FindingKind::StaleReview
    ));
}

#[test]
fn declarations_join_terms_and_rank_sections() {
    let text = "1. Clerks may edit deeds.\n\n2. Scribes must not edit deeds.";
    let terms = "scribe is a kind of clerk\nregistrar is the same as clerk\nrevise is the same as edit\n\
                 redact is a kind of edit\nguest may view map if on weekdays";
    let build = reviewed("a.md", text, terms);
    assert!(has(&build, FindingKind::PermitDeny));
    assert_eq!(
        [
            "registrar/revise/deed",
            "clerk/redact/deed",
            "scribe/edit/deed",
            "guest/view/map"
        ]
        .map(|request| decide(&build, request)),
        [
            Decision::Permit,
            Decision::Permit,
            Decision::Deny,
            Decision::Conditional
        ]
    );
    let ranked = reviewed(
        "a.md",
        text,
        &format!("{terms}\nsection 1 of \"a.md\" prevails over \"a\""),
    );
    assert!(
        !has(&ranked, FindingKind::PermitDeny)
            && decide(&ranked, "scribe/edit/deed") == Decision::Permit
    );
}

#[test]
fn a_corrected_class_decides_near_copies_but_dismisses_no_prohibition() {
    let text = |modal: &str| {
        format!(
            "The registry staff {modal} archive the signed deeds of the county every single year."
        )
    };
    let review = format!(
        "format 1\nsentence \"{}\"\n  in \"a.md\"\n  class not-applicable",
        text("shall")
    );
    let (copy, far) = (
        text("shall").replace("deeds", "wills"),
        "Clerks must lock the door.".to_owned(),
    );
    let files = [
        ("a.md", text("shall")),
        ("b.md", copy),
        ("c.md", far),
        ("d.md", text("shall not")),
        ("review.rules", review),
    ];
    let build = ENGINE.compile_bytes(&files).unwrap();
    let is_dismissed: Vec<bool> = build.sentences()[..3]
        .iter()
        .map(|sentence| sentence.class == Class::NotApplicable)
        .collect();
    assert_eq!(is_dismissed, [true, true, false]);
    assert_eq!(build.sentences()[3].outcome, Outcome::Rule);
}

#[test]
fn a_waiver_lets_check_pass_until_it_expires_and_changes_no_decision() {
    let folder = built_example();
    for (until, status) in [("2999-01-01", 0), ("2020-01-01", 1)] {
        let waiver = format!(
            "format 1\nwaive permit-deny\n  between \"Riggers may view stowage plans.\"\n  and \"Contractors must not access stowage plans.\"\n\
             \x20 because \"being redrafted\"\n  by \"audit\"\n  until {until}"
        );
        fs::write(folder.path().join("docs/review.rules"), waiver).unwrap();
        let (found, printed, _) = run(folder.path(), &["check", "docs"]);
        assert!(found == status && printed.contains("by audit"), "{printed}");
        assert_eq!(
            decide(
                &ENGINE.compile(&[folder.path().join("docs")]).unwrap(),
                "rigger/view/stowage plan"
            ),
            Decision::Deny
        );
    }
}

#[test]
fn init_makes_paths_needless_and_a_faulty_line_is_named() {
    let folder = built_example();
    assert_eq!(run(folder.path(), &["init", "docs"]).0, 0);
    assert!(run(folder.path(), &["build"]).1.contains("in 2 documents"));
    assert_eq!(run(folder.path(), &["init"]).0, 2);
    fs::write(
        folder.path().join("docs/review.rules"),
        "format 1\nrigger can view plan",
    )
    .unwrap();
    let (status, _, errors) = run(folder.path(), &["build"]);
    assert!(
        status == 2 && errors.contains("review.rules:2:8: write `may`"),
        "{errors}"
    );
}

/// `ORDAIN_SCENARIOS` names a further folder of scenarios.
#[test]
fn printing_and_reading_back_every_rule_changes_no_decision() {
    let roots = [in_repository("tests/scenarios")]
        .into_iter()
        .chain(std::env::var_os("ORDAIN_SCENARIOS").map(Into::into));
    for documents in roots
        .flat_map(|root| fs::read_dir(root).unwrap())
        .map(|entry| entry.unwrap().path().join("docs"))
        .filter(|path| path.is_dir())
    {
        let (folder, plain) = (
            tempfile::tempdir().unwrap(),
            ENGINE.compile(&[&documents]).unwrap(),
        );
        fs::write(
            folder.path().join("all.rules"),
            run(
                folder.path(),
                &["rules", "--editable", documents.to_str().unwrap()],
            )
            .1,
        )
        .unwrap();
        let again = ENGINE
            .compile(&[documents.clone(), folder.path().join("all.rules")])
            .unwrap();
        let rules = |build: &Build| {
            build
                .rules()
                .iter()
                .map(|rule| format!("{rule} {:?}", rule.status()))
                .collect::<Vec<_>>()
        };
        assert_eq!(rules(&again), rules(&plain));
        assert!(
            plain.diff(&again).is_empty() && !has(&again, FindingKind::StaleReview),
            "{}",
            documents.display()
        );
    }
}

#[test]
fn a_prohibition_as_people_type_it_forbids_or_is_refused() {
    for line in [
        "everyone must not view chart",
        "all pilots must not view charts",
        "pilot must not view everything",
    ] {
        let build = crate::ENGINE.compile_bytes(&[
            ("a.md", "Pilots may view charts."),
            ("review.rules", &format!("format 1\n{line}")),
        ]);
        assert_eq!(
            decide(&build.unwrap(), "pilot/view/chart"),
            Decision::Deny,
            "{line}"
        );
    }
    let slip =
        crate::ENGINE.compile_bytes(&[("review.rules", "format 1\npilot may nto view chart")]);
    assert!(slip.is_err_and(|error| error.to_string().contains("write `not`")));
}

#[test]
fn a_rejected_definition_that_changes_passes_prohibitions_and_no_permit() {
    let rules = "senior archivist may view deed\nanyone may edit deed\nsenior archivist must not edit deed\nrole courier";
    for (rejected, changed) in [
        (
            "\"Senior archivist\" includes couriers and porters.",
            "\"Senior archivist\" includes couriers and drivers.",
        ),
        (
            "This policy concerns the Senior Archivist (the \"Courier\").",
            "This document concerns the Senior Archivist (the \"Courier\").",
        ),
    ] {
        let review = format!("{rules}\nsentence {rejected:?}\n  reject");
        let answers = |text: &str, review: &str| {
            let build = reviewed("a.md", text, review);
            ["courier/view/deed", "courier/edit/deed"].map(|request| decide(&build, request))
        };
        use Decision::{Deny, NotApplicable, Permit};
        assert_eq!(answers(changed, rules), [Permit, Deny], "{changed}");
        assert_eq!(
            answers(rejected, &review),
            [NotApplicable, Permit],
            "{rejected}"
        );
        assert_eq!(
            answers(changed, &review),
            [NotApplicable, Deny],
            "{changed}"
        );
    }
}
