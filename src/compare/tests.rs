//! Pairing and aligning, on written rules and with word counts in place of a model.

use super::topic::Topic;
use super::*;
use crate::policy::{Class, Effect, Ground, Outcome, Policy, Rule, Scope, Sentence};

fn embed(texts: &[&str]) -> crate::error::Result<Vec<Vector>> {
    let vector = |text: &&str| {
        let mut values = [0.0; 256];
        for word in Topic::of(text).words {
            let hash = crate::files::sha256(&word.stem);
            values[usize::from_str_radix(&hash[..2], 16).unwrap()] += 1.0;
        }
        Vector::new(&values)
    };
    Ok(texts.iter().map(vector).collect())
}

/// Each line is a sentence, then perhaps ` = ` and its rule: an effect, a subject, an action and a resource.
fn policy(lines: &[&str]) -> Policy {
    let mut policy = Policy::default();
    for (place, line) in lines.iter().enumerate() {
        let (text, rule) = line.split_once(" = ").unwrap_or((line, ""));
        let id = format!("s-{place}");
        if let [effect, subject, action, resource] = Vec::from_iter(rule.split('/'))[..] {
            let scope = |words: &str| Scope {
                term: Some(words.into()),
                words: Some(words.into()),
                ..Scope::default()
            };
            let effect: Effect = serde_json::from_value(effect.into()).unwrap();
            policy.rules.push(Rule {
                id: format!("r-{place}"),
                reader: "built-in".into(),
                ..Rule::new(effect, &id, [subject, action, resource].map(scope))
            });
        }
        policy.sentences.push(Sentence {
            id,
            doc: "policy.md".into(),
            line: Some(place + 1),
            page: None,
            section: None,
            span: None,
            text: text.into(),
            parent: None,
            heading: false,
            class: Class::Policy,
            confidence: 90,
            statement_type: None,
            access: false,
            outcome: if rule.is_empty() {
                Outcome::NotARule
            } else {
                Outcome::Rule
            },
            remarks: Default::default(),
        });
    }
    policy
}

fn revisions(old: &[&str], new: &[&str]) -> Vec<Revision> {
    let policies = [old, new].map(policy);
    let [old, new] = policies.each_ref().map(Edition::new);
    let rows = align(&old, &new, &embed).unwrap();
    Revisions::new([&old, &new], &rows)
        .iter()
        .cloned()
        .collect()
}

#[test]
fn each_change_to_a_statement_has_its_direction() {
    use Direction::*;
    let cases = [
        (
            "oblige/cook/report/leak",
            "Cooks must report leaks within 24 hours.",
            "Cooks must report leaks within 30 days.",
            Looser,
        ),
        (
            "oblige/cook/report/leak",
            "Cooks must report leaks within 24 hours.",
            "Within one day, cooks shall report leaks.",
            Same,
        ),
        (
            "oblige/cook/report/leak",
            "Cooks must report leaks.",
            "Cooks must report leaks within a day.",
            Stricter,
        ),
        (
            "oblige/cook/report/leak",
            "Cooks must report leaks.",
            "Cooks should report leaks.",
            Looser,
        ),
        (
            "oblige/cook/report/leak",
            "Cooks must report leaks.",
            "Cooks must report leaks where practicable.",
            Looser,
        ),
        (
            "oblige/cook/report/leak",
            "Cooks must report leaks.",
            "Cooks need not report leaks.",
            Looser,
        ),
        (
            "oblige/cook/test/oven",
            "Cooks must test ovens annually.",
            "Cooks must test ovens every month.",
            Stricter,
        ),
        (
            "oblige/cook/use/code",
            "Cooks must use codes of at least 8 digits.",
            "Cooks must use codes of at least 4 digits.",
            Looser,
        ),
        (
            "oblige/cook/cover/pan",
            "Cooks must cover pans at sea and in port.",
            "Cooks must cover pans at sea.",
            Looser,
        ),
        (
            "deny/cook/open/hatch",
            "Cooks must not open hatches.",
            "Cooks must not open hatches unless the sea is calm.",
            Looser,
        ),
        (
            "deny/cook/keep/fish",
            "Cooks must not keep fish longer than 2 days.",
            "Cooks must not keep fish longer than 1 day.",
            Stricter,
        ),
        (
            "permit/cook/buy/fish",
            "Cooks may buy fish for up to $50.",
            "Cooks may buy fish for up to $90.",
            Looser,
        ),
        (
            "permit/cook/buy/fish",
            "Cooks may buy fish.",
            "Cooks may buy fish if the purser agrees.",
            Stricter,
        ),
        (
            "permit/cook/buy/fish",
            "Cooks may buy fish at the harbour market.",
            "Cooks may buy fish at the harbour auction.",
            Unclear,
        ),
    ];
    for (rule, old, new, expected) in cases {
        let [old, new] = [old, new].map(|text| format!("{text} = {rule}"));
        let directions = Vec::from_iter(
            revisions(&[&old], &[&new])
                .iter()
                .map(|each| each.direction),
        );
        assert_eq!(directions, [expected], "{old} to {new}");
    }
}

#[test]
fn moving_changes_nothing_and_what_is_gone_is_found() {
    let [duty, ban, permit] = [
        "Pursers must encrypt backups. = oblige/purser/encrypt/backup",
        "Guests must not enter the bridge. = deny/guest/enter/bridge",
        "Pilots may copy charts. = permit/pilot/copy/chart",
    ];
    assert_eq!(revisions(&[duty, ban, permit], &[permit, duty, ban]), []);
    let found = revisions(&[duty, ban], &[permit]);
    let summary = found.iter().map(|each| {
        (
            each.kind,
            each.direction,
            each.weakens_duty(),
            each.removes_prohibition(),
        )
    });
    assert_eq!(
        Vec::from_iter(summary),
        [
            (RevisionKind::Removed, Direction::Looser, true, false),
            (RevisionKind::Removed, Direction::Looser, false, true),
            (RevisionKind::Added, Direction::Looser, false, false),
        ]
    );
}

#[test]
fn a_section_that_is_gone_does_not_break_into_another() {
    let sections = |lines: &[&str]| {
        let (mut policy, mut heading) = (policy(lines), None);
        for sentence in &mut policy.sentences {
            sentence.heading = !sentence.text.ends_with('.');
            if sentence.heading {
                heading = Some(sentence.id.clone());
            } else {
                sentence.parent.clone_from(&heading);
            }
        }
        policy
    };
    let (pans, charts) = ("Cooks must wash pans.", "Pilots must sign charts.");
    let old = sections(&["Galley", pans, "Bridge", charts]);
    let new = sections(&["Galley", pans, "Stewards must fold linen."]);
    let rows = align(&Edition::new(&old), &Edition::new(&new), &embed).unwrap();
    assert_eq!(
        rows,
        [[vec![0], vec![0]], [vec![], vec![1]], [vec![1], vec![]]]
    );
}

#[test]
fn a_duty_that_is_replaced_by_a_like_one_is_still_weakened() {
    let found = revisions(
        &["The chief purser must encrypt backups. = oblige/chief purser/encrypt/backup"],
        &["The chief purser must encrypt laptops. = oblige/chief purser/encrypt/laptop"],
    );
    assert!(found.len() == 1 && found[0].weakens_duty() && found[0].direction == Direction::Mixed);
}

#[test]
fn a_sentence_that_is_split_loses_nothing() {
    let found = revisions(
        &["Cooks must wash pans and dry plates. = oblige/cook/wash/pan"],
        &[
            "Cooks must wash pans. = oblige/cook/wash/pan",
            "Cooks must dry plates. = oblige/cook/dry/plate",
        ],
    );
    assert!(found.len() == 1 && found[0].new.len() == 2 && found[0].kind == RevisionKind::Reworded);
}

#[test]
fn only_near_statements_that_could_disagree_are_paired() {
    let mut policy = policy(&[
        "Cooks must not sell galley recipes. = deny/cook/sell/recipe",
        "Cooks must not copy galley recipes. = deny/cook/copy/recipe",
        "Stewards may trade galley recipes. = permit/steward/trade/recipe",
        "Pilots may view charts. = permit/pilot/view/chart",
        "Leaks must be reported within 2 hours.",
        "Report leaks within 3 days.",
        "Shore leave must be approved by the master.",
        "Shore leave must be approved by the purser.",
    ]);
    policy.sentences[2].doc = "sales.md".into();
    let found = questions(&policy, &embed).unwrap().into_iter().map(
        |Question {
             pairing: mut pair, ..
         }| {
            pair.sentences.sort();
            (pair.sentences.join(" "), pair.ground)
        },
    );
    let expected = [
        ("s-0 s-2", Ground::Force),
        ("s-1 s-2", Ground::Force),
        ("s-4 s-5", Ground::Figures),
        ("s-6 s-7", Ground::Approvers),
    ];
    assert_eq!(
        Vec::from_iter(found),
        expected.map(|(ids, ground)| (ids.to_owned(), ground))
    );
}

#[test]
fn a_sentence_that_no_model_took_for_a_rule_is_paired_by_its_words() {
    let mut policy = policy(&[
        "Galley recipes go solely to our guests.",
        "We may send galley recipes to publishers.",
    ]);
    policy.sentences[1].doc = "sales.md".into();
    for sentence in &mut policy.sentences {
        sentence.class = Class::NotApplicable;
    }
    let found = questions(&policy, &embed).unwrap();
    assert_eq!(found[0].pairing.sentences, ["s-0", "s-1"]);
}

#[test]
fn pairs_grow_with_the_statements_and_copies_add_none() {
    let pair = [
        "Cooks must not sell recipes. = deny/cook/sell/recipe",
        "Cooks may sell recipes. = permit/cook/sell/recipe",
    ];
    let found = questions(&policy(&pair.repeat(200)), &embed).unwrap();
    assert_eq!((found.len(), found[0].pairing.copies.len()), (1, 398));

    let lines = (0..300).flat_map(|number| {
        pair.map(|line| line.replacen("recipes", &format!("recipes of k{number}"), 1))
    });
    let lines = Vec::from_iter(lines);
    let found = questions(
        &policy(&Vec::from_iter(lines.iter().map(String::as_str))),
        &embed,
    )
    .unwrap();
    assert!(
        (300..=2 * lines.len()).contains(&found.len()),
        "{}",
        found.len()
    );
}

#[test]
fn a_prohibition_that_leaves_words_out_rests_on_a_guess() {
    let guesses = |line: &str| {
        let mut policy = policy(&[line]);
        policy.rules[0].action.span = Some(crate::policy::Span::new(16, 22));
        footings(&policy)[0].guess.as_ref().map(ToString::to_string)
    };
    assert_eq!(
        guesses("Owners must not remove members. = deny/owner/remove/member"),
        None
    );
    assert_eq!(
        guesses(
            "Owners must not remove members because it upsets them. = deny/owner/remove/member"
        ),
        None
    );
    assert_eq!(
        guesses("Owners must not remove members from the guild. = deny/owner/remove/member")
            .as_deref(),
        Some("a rule leaves out “guild”")
    );
}
