//! Lowering and resolution on written frames, with no model.

use super::{Analysed, resolve};
use crate::classify::Classification;
use crate::frames::read_annotated;
use crate::policy::{Class, Decider, Decision, Effect, Outcome, Policy, Request};

/// `text` is in the notation of `.frames` files; `====` parts documents.
fn policy(text: &str, review: &str) -> Policy {
    let documents =
        read_annotated("a.frames", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let analysed = documents
        .into_iter()
        .enumerate()
        .map(|(index, mut labelled)| {
            labelled.document.path = format!("{index}.md");
            let classes = vec![
                Classification::NO_STATEMENT.corrected(Class::DigitalPolicy, 1.0);
                labelled.frames.len()
            ];
            let frames = labelled
                .frames
                .into_iter()
                .map(Option::unwrap_or_default)
                .collect();
            Analysed::new(labelled.document, frames, classes)
        });
    let review =
        crate::engine::read_review("review.rules", &format!("format 1\n{review}")).unwrap();
    let all: Vec<Analysed> = analysed.chain([review]).collect();
    resolve(&all.iter().collect::<Vec<_>>())
}

/// `role/action/resource`, then any of `/for PURPOSE`, `/to RECIPIENT` and `/at TIME`.
fn decide(policy: &Policy, request: &str) -> Decision {
    let parts: Vec<&str> = request.split('/').collect();
    let mut request = Request::new(parts[0], parts[1], parts[2]);
    for (key, value) in parts[3..].iter().filter_map(|part| part.split_once(' ')) {
        match key {
            "for" => request.purpose.push(value.into()),
            "to" => request.recipient = Some(value.into()),
            _ => request.at = Some(value.into()),
        }
    }
    Decider::new(policy)
        .decide(&request.interpret(&policy.vocabulary).unwrap())
        .decision
}

/// Cases are parted by `%%`. In each, a `?` line has a decision and its request, or `unread`, and a `!` line is a review.
fn check(cases: &str) {
    let mut wrong = Vec::new();
    for case in cases.split("\n%%\n") {
        let lines =
            |mark: &'static str| case.lines().filter_map(move |line| line.strip_prefix(mark));
        let text: Vec<&str> = case
            .lines()
            .filter(|line| !line.starts_with(['?', '!']))
            .collect();
        let policy = policy(
            &text.join("\n"),
            &lines("! ").collect::<Vec<_>>().join("\n"),
        );
        assert!(lines("? ").count() > 0, "{case}");
        for line in lines("? ") {
            let is_right = match line.split_once(' ') {
                Some((expected, request)) => {
                    serde_json::json!(decide(&policy, request)) == expected
                }
                None => {
                    policy
                        .sentences
                        .iter()
                        .any(|sentence| sentence.outcome == Outcome::UnreadProhibition)
                        == (line == "unread")
                }
            };
            let rules = policy
                .rules
                .iter()
                .map(|rule| format!("\n    {rule} {:?}", rule.held_because));
            wrong.extend(
                (!is_right).then(|| format!("{}\n  {line}{}", text[0], rules.collect::<String>())),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn frames_become_the_rules_that_they_state() {
    check(include_str!("../../tests/fixtures/lowering/rules.txt"));
}

#[test]
fn each_part_of_a_sentence_goes_to_the_rule_that_it_belongs_to() {
    check(include_str!("../../tests/fixtures/lowering/clauses.txt"));
}

#[test]
fn what_frames_leave_out_opens_no_access() {
    check(include_str!("../../tests/fixtures/lowering/nets.txt"));
}

#[test]
fn the_cast_and_the_terms_are_settled_for_the_document() {
    check(include_str!("../../tests/fixtures/lowering/terms.txt"));
}

#[test]
fn surroundings_limit_the_permits_that_they_reach_and_no_others() {
    check(include_str!(
        "../../tests/fixtures/lowering/surroundings.txt"
    ));
}

#[test]
fn what_no_frame_places_holds_the_permits_beside_it() {
    check(include_str!("../../tests/fixtures/lowering/unplaced.txt"));
}

#[test]
fn no_link_or_merge_takes_a_request_out_of_a_prohibition() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut role = move || {
        let modifiers = ["temporary", "senior", "software", "registered", "former"]
            .into_iter()
            .filter(|_| random.u8(..4) == 0);
        let mut words: Vec<&str> = modifiers.collect();
        words.push(["vendor", "supplier", "nurse", "clerk"][random.usize(..4)]);
        words.extend((random.u8(..6) == 0).then_some("of linen"));
        words.join(" ")
    };
    let mut denied = 0;
    for _ in 0..150 {
        let roles: Vec<String> = (0..4).map(|_| role()).collect();
        let sentence = |(index, role): (usize, &String)| {
            let (modal, force) = if index < 2 {
                ("may", "permit")
            } else {
                ("must not", "deny")
            };
            format!(
                "Every {role} {modal} view the invoices.\n=> {force} | a: view | s: {role} | r: invoices\n\n"
            )
        };
        let text: String = roles.iter().enumerate().map(sentence).collect();
        let review = format!(
            "{} is the same as {}\n{} is a kind of {}\n{} is the same as {}",
            role(),
            role(),
            role(),
            role(),
            role(),
            role()
        );
        let (before, after) = (policy(&text, ""), policy(&text, &review));
        assert_eq!(
            after
                .rules
                .iter()
                .filter(|rule| rule.effect == Effect::Deny)
                .count(),
            2
        );
        for request in roles
            .iter()
            .cloned()
            .chain((0..12).map(|_| role()))
            .map(|role| format!("{role}/view/invoice"))
        {
            if decide(&before, &request) == Decision::Deny {
                denied += 1;
                assert_eq!(
                    decide(&after, &request),
                    Decision::Deny,
                    "{request}\n{text}{review}"
                );
            }
        }
    }
    assert!(denied > 300);
}

#[test]
fn a_short_name_depends_on_what_is_meant_and_is_never_permitted() {
    let text = "Mates of the watch and senior cooks may view plans of the north dock.\n\
            => permit | a: view | s: Mates of the watch + senior cooks | r: plans of the north dock";
    let decider = Decider::new(&policy(text, ""));
    let decision = |role: &str, resource: &str| {
        let request = Request::new(role, "view", resource);
        let query = decider.interpret(&request).unwrap();
        assert_eq!(decider.decide(&query).decision, Decision::NotApplicable);
        decider
            .if_meant_narrowly(&request, &query)
            .map(|answer| answer.decision)
    };
    assert_eq!(decision("senior cook", "plan"), Some(Decision::Conditional));
    assert_eq!(decision("mate", "plan"), Some(Decision::Conditional));
    assert_eq!(decision("cook", "plan"), None);
    assert_eq!(decision("mate", "dock"), None);
}

#[test]
fn a_gate_that_only_follows_from_a_duty_is_implied() {
    let is_implied = |text: &str, gate: &str| {
        let policy = policy(
            &format!("{text}\n=> deny | a: opening | s: Cooks | r: hatches | unless: {gate}"),
            "",
        );
        assert_eq!(decide(&policy, "cook/open/hatch"), Decision::Conditional);
        let mut rules = policy.rules.iter();
        rules.any(|rule| rule.effect == Effect::Deny && rule.is_implied())
    };
    let first = "Cooks must pass the course before opening hatches.";
    assert!(is_implied(first, "pass the course"));
    let leave = "Cooks need the mate's approval before opening hatches.";
    assert!(!is_implied(leave, "the mate's approval"));
    let ban = "Cooks are barred from opening hatches before dawn.";
    assert!(!is_implied(ban, "before dawn"));
}
