//! What an architect needs beside the policy: the attributes to supply, and what the policy leaves to people.

use std::collections::{BTreeSet, HashSet};

use super::logic::{Field, Logic, Test};
use super::profile::Profile;
use crate::bind::{Deployed, Unbound};
use crate::error::Result;
use crate::policy::{Decider, Effect, LimitKind, Origin, Outcome, Selector, TAGS, TermUse};

const ABOUT_TAGS: &str = "Every tag of the resource. If it has none, send one that is bound to nothing, such as \"untagged\".";

/// A header, then a row for each attribute that the policy reads.
pub fn attributes(decider: &Decider, profile: &Profile) -> Result<Vec<Vec<String>>> {
    let (names, logic) = (profile.names(decider)?, Logic(decider));
    let (tests, mut fields): (Vec<_>, _) = (
        (0..decider.rules.len())
            .map(|index| logic.applies(index))
            .collect(),
        BTreeSet::from([&Field::Role, &Field::Action, &Field::Resource]),
    );
    tests.iter().for_each(|test| test.fields(&mut fields));
    let systems = &decider.systems;
    let mut read = BTreeSet::new();
    for leaf in tests.iter().flat_map(Test::leaves) {
        match leaf {
            Test::Attribute(test, _) => read.extend(test.attributes().map(String::as_str)),
            Test::Selected(Selector::Tag(_)) => _ = read.insert(TAGS),
            _ => {}
        }
    }
    let attribute_row = |id: &str| {
        let (designator, catalogue) = (names.attribute(id), &systems.catalogue);
        let described = catalogue.attributes.get(id).into_iter();
        let words = described.flat_map(|own| [own.name.as_str(), &own.description]);
        let advice = (id == TAGS).then_some(ABOUT_TAGS);
        let words = [id]
            .into_iter()
            .chain(advice)
            .chain(words.filter(|words| !words.is_empty()));
        let values = catalogue.attribute_type(id).map(|own| own.to_string());
        vec![
            designator.id,
            designator.category,
            designator.kind.name().into(),
            Vec::from_iter(words).join(": "),
            values.unwrap_or_default(),
        ]
    };
    let row = |field: &Field| {
        let are_ids = decider.vocabulary[field.kind()].are_ids;
        let terms = || {
            decider.vocabulary[field.kind()]
                .terms()
                .filter(|term| !systems.selectors.contains_key(*term))
                .map(|term| names.value(field.kind(), &TermUse::Exactly(term.clone())))
                .collect::<Vec<_>>()
                .join("; ")
        };
        let zone = profile
            .time_zone
            .as_ref()
            .map(|zone| format!(" (UTC{zone})"))
            .unwrap_or_default();
        let (meaning, values) = match field {
            Field::Role if are_ids => ("The id of every role that the person holds.".into(), terms()),
            Field::Action if are_ids => ("The id of the action.".into(), terms()),
            Field::Resource if are_ids => ("The id of the resource's entry, or its own if it has a bound prefix or tag.".into(), terms()),
            Field::Role => ("Every role that the person holds. For an unlisted kind of a role, such as a suspended one, send other:ROLE.".into(), terms()),
            Field::Action => ("The action. Send \"view\" for read, see and access; \"edit\" for modify, update and change.".into(), terms()),
            Field::Resource => ("The type of the resource.".into(), terms()),
            Field::Purpose => ("The purpose. For an unlisted kind of a purpose, send other:PURPOSE.".into(), terms()),
            Field::Recipient => ("The one role of whoever receives the resource.".into(), terms()),
            Field::Time => (format!("The local time of day{zone}."), String::new()),
            Field::Weekday => (format!("The local day of the week{zone}."), "1 for Monday to 7 for Sunday".into()),
            Field::Date => (format!("The local date{zone}."), String::new()),
            Field::Fact(fact) if fact.kind.is_number() => (fact.text.clone(), "a double, or an integer".into()),
            Field::Fact(fact) => (fact.question(), String::new()),
        };
        let designator = names.designator(field);
        vec![
            designator.id,
            designator.category,
            designator.kind.name().into(),
            meaning,
            values,
        ]
    };
    Ok([["id", "category", "type", "meaning", "values"]
        .map(String::from)
        .into()]
    .into_iter()
    .chain(fields.into_iter().map(row))
    .chain(read.into_iter().map(attribute_row))
    .collect())
}

/// A header, then a row for each rule, sentence or document that the policy does not enforce.
pub fn not_exported(deployed: Deployed) -> Vec<Vec<String>> {
    let (policy, gaps) = (deployed.policy, deployed.gaps());
    let sentences = policy.sentences_by_id();
    let attached: HashSet<&String> = policy
        .rules
        .iter()
        .filter(|rule| rule.is_enforced(Effect::Permit))
        .flat_map(|rule| &rule.duties)
        .collect();
    let mut rows: Vec<Vec<String>> = vec![
        ["what", "why", "rule", "source", "sentence"]
            .map(String::from)
            .into(),
    ];
    let mut add = |what: &str, why: String, rule: String, sentence: &str| {
        let (source, text) = sentences
            .get(sentence)
            .map(|sentence| (sentence.citation(), sentence.text.clone()))
            .unwrap_or_default();
        rows.push(vec![what.into(), why, rule, source, text]);
    };
    for document in policy.documents.iter().filter(|document| !document.read) {
        add(
            "unread document",
            document.warnings.join("; "),
            String::new(),
            "",
        );
    }
    for sentence in policy
        .sentences
        .iter()
        .filter(|sentence| sentence.outcome == Outcome::UnreadProhibition)
    {
        add(
            "unread prohibition",
            "it could not be read as a rule".into(),
            String::new(),
            &sentence.id,
        );
    }
    for (what, state, rules) in [
        ("unbound limit", "is not bound", &gaps.lost_limits),
        ("unbound permit", "is not bound", &gaps.idle_permits),
        (
            "outside the systems",
            "is bound to nothing",
            &gaps.dismissed,
        ),
    ] {
        for Unbound { rule, terms } in rules {
            let causes = terms
                .iter()
                .map(|(kind, term)| format!("the {kind} “{term}” {state}"));
            add(
                what,
                Vec::from_iter(causes).join("; "),
                rule.to_string(),
                &rule.sentence,
            );
        }
    }
    for rule in policy
        .rules
        .iter()
        .filter(|rule| rule.origin != Origin::Suggested)
    {
        let (what, why) = match (rule.effect, rule.limit.as_ref().map(|limit| limit.kind)) {
            _ if !rule.held_because.is_empty() => (
                "held permit",
                rule.held_because
                    .iter()
                    .cloned()
                    .collect::<Vec<_>>()
                    .join("; "),
            ),
            (Effect::Oblige, Some(LimitKind::KeepAtLeast | LimitKind::KeepAtMost)) => (
                "retention period",
                "no request marks the end of a period".into(),
            ),
            (Effect::Oblige, _) if !attached.contains(&rule.id) => (
                "duty",
                "it is tied to no access, so no decision can carry it".into(),
            ),
            _ => continue,
        };
        add(what, why, rule.to_string(), &rule.sentence);
    }
    rows
}
