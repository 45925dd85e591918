//! Pairing and aligning, on written rules and with word counts in place of a model.

use super::topic::Topic;
use super::*;
use crate::policy::{
    Class, Condition, Effect, Ground, Origin, Outcome, Policy, Rule, Scope, Sentence, Span,
};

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

/// A line with no stop at its end is the heading of those after it.
fn sections(lines: &[&str]) -> Policy {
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
}

fn revisions(old: &[&str], new: &[&str]) -> Vec<Revision> {
    let policies = [old, new].map(sections);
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
            "oblige/cook/use/lid",
            "Cooks must use lids to cover hot pans.",
            "Cooks must use lids to the maximum extent possible to cover hot pans.",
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
fn a_list_of_references_is_no_policy_but_a_rule_beneath_it_is() {
    let kept = "Harbour Order 12, \"Galley Safety,\" May 3, 2001.";
    let cited = "Harbour Order 14, \"Galley Hygiene,\" May 9, 2019.";
    let rule = "Cooks must follow Harbour Order 14, \"Galley Hygiene\".";
    assert_eq!(revisions(&["References", kept], &["References", cited]), []);
    assert_eq!(revisions(&["References"], &["References", rule]).len(), 1);
    assert_eq!(revisions(&["Galley"], &["Galley", cited]).len(), 1);
}

#[test]
fn a_name_on_its_own_is_no_edition_of_a_sentence() {
    let name = "Office of the Chief Harbour Safety Inspector";
    let old = policy(&[&format!(
        "This change assigns the order to the {name}, following the letter on fleet reform that the admiral signed last winter."
    )]);
    let rows = align(
        &Edition::new(&old),
        &Edition::new(&policy(&["Cover", name, "Back"])),
        &embed,
    )
    .unwrap();
    assert!(
        rows.iter()
            .all(|[old, new]| old.is_empty() || new.is_empty())
    );
}

#[test]
fn a_subject_that_is_only_carried_over_is_no_new_bearer() {
    let found = revisions(
        &["Pursers must record losses. = oblige/purser/record/loss"],
        &["Losses must be recorded. = oblige/fleet/record/loss"],
    );
    let names = |shift: &Shift| (shift.old.clone(), shift.new.clone());
    assert_eq!(
        Vec::from_iter(found[0].shifts.iter().map(names)),
        [(Some("purser".into()), None)]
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
        (250..=lines.len()).contains(&found.len()),
        "{}",
        found.len()
    );
}

#[test]
fn a_prohibition_that_leaves_words_out_rests_on_a_guess() {
    let guesses = |line: &str| {
        let mut policy = policy(&[line]);
        policy.rules[0].action.span = Some(Span::new(16, 22));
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

#[test]
fn an_only_rests_on_a_guess_if_it_spares_anyone_or_loses_its_circumstance() {
    let guess = |spared: &str, condition: Condition| {
        let mut policy = policy(&["Only pilots may copy charts. = permit/pilot/copy/chart"]);
        let mut ban = Rule {
            effect: Effect::Deny,
            origin: Origin::Exclusive,
            ..policy.rules[0].clone()
        };
        ban.subject.except.insert(spared.into());
        policy.rules[0].condition = condition;
        policy.rules.push(ban);
        footings(&policy)[1].guess.as_ref().map(ToString::to_string)
    };
    assert_eq!(guess("pilot", Condition::ALWAYS), None);
    assert!(guess("member of it", Condition::ALWAYS).is_some());
    assert_eq!(
        guess("pilot", Condition::named("in port")).as_deref(),
        Some("an “only” may be meant just for “in port”")
    );
}

#[test]
fn only_a_permit_that_does_without_an_approval_waives_it() {
    let waives = |text: &str| {
        let policy = policy(&[&format!("{text} = permit/cook/copy/chart")]);
        !footings(&policy)[0].waives.is_empty()
    };
    assert!(waives("Cooks may copy charts without approval."));
    assert!(!waives(
        "Cooks may copy charts; they must not sell them without approval."
    ));
}

#[test]
fn a_cell_whose_note_forbids_and_a_ban_in_brackets_are_guesses() {
    let mut table = policy(&["Edit and sell charts | Yes = permit/cook/sell/chart"]);
    table.rules[0].reader = "table".into();
    assert_eq!(footings(&table)[0].guess, None);
    table.rules[0].condition = Condition::named("cooks cannot sell charts");
    assert!(footings(&table)[0].guess.is_some());

    let is_guess = |text: &str| {
        let mut policy = policy(&[&format!("{text} = permit/cook/copy/chart")]);
        let mut ban = Rule {
            effect: Effect::Deny,
            ..policy.rules[0].clone()
        };
        let verb = text.find("sell").unwrap();
        ban.action = Scope {
            term: Some("sell".into()),
            words: Some("sell".into()),
            span: Some(Span::new(verb, verb + 4)),
            ..Scope::default()
        };
        policy.rules.push(ban);
        footings(&policy)[1].guess.is_some()
    };
    assert!(is_guess("Cooks may copy (but not sell) charts."));
    assert!(!is_guess("Cooks may copy but not sell charts."));
}
