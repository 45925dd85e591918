//! Seeded random policies and requests, for testing the checks and exports against `decide`.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::*;

pub const ROLES: [&str; 6] = ["staff", "nurse", "clerk", "intern", "guest", "pilot"];
pub const ACTIONS: [&str; 3] = ["view", "edit", "print"];
pub const RESOURCES: [&str; 5] = ["record", "chart", "scan", "bill", "memo"];
const PURPOSES: [&str; 3] = ["audit", "billing", "training"];

fn pick(random: &mut Rng, names: &[&str]) -> String {
    names[random.usize(..names.len())].into()
}

fn hierarchy(random: &mut Rng, kind: Kind, weak_links: bool) -> Hierarchy {
    let names: &[&str] = [&ROLES[..], &ACTIONS, &RESOURCES, &PURPOSES][kind as usize];
    let mut links = BTreeSet::new();
    for narrower in (1..names.len()).filter(|_| kind != Kind::Action) {
        for _ in 0..[0, 1, 1, 2][random.usize(..4)] {
            let passage = if weak_links && random.u8(..4) == 0 {
                Passage::Modifier
            } else {
                Passage::Stated
            };
            links.insert(Link {
                narrower: names[narrower].into(),
                broader: pick(random, &names[..narrower]),
                passage,
                sentence: None,
            });
        }
    }
    Hierarchy::new(
        kind,
        names
            .iter()
            .map(|name| ((*name).into(), Concept::default()))
            .collect(),
        links,
    )
}

fn condition(random: &mut Rng, depth: u8) -> Condition {
    let comparison = if random.bool() {
        Comparison::AtMost
    } else {
        Comparison::AtLeast
    };
    match random.u8(..if depth > 1 { 7 } else { 10 }) {
        0 => Condition::between(random.u16(..4) * 360 + 60, random.u16(..4) * 360),
        1 => Condition::Weekdays([random.u8(1..=7), random.u8(1..=7)].into()),
        2 => Condition::Quantity(Fact::amount("euros"), comparison, random.i64(1..4) * 5025),
        3 => Condition::Purpose(pick(random, &PURPOSES)),
        4 => Condition::Fact(Fact::new(
            "consent",
            FactKind::Boolean,
            "there is \"consent\" <&>",
        )),
        5 => Condition::Fact(Fact::ownership()),
        6 if random.bool() => Condition::Recipient(pick(random, &ROLES)),
        6 => Condition::Date(
            comparison,
            chrono::NaiveDate::from_ymd_opt(
                2026,
                if comparison == Comparison::AtMost {
                    random.u32(4..6)
                } else {
                    random.u32(4..7)
                },
                if comparison == Comparison::AtMost {
                    20
                } else {
                    1
                },
            )
            .unwrap(),
        ),
        7 => condition(random, depth + 1).negated(),
        8 => Condition::all([condition(random, depth + 1), condition(random, depth + 1)]),
        _ => Condition::any([condition(random, depth + 1), condition(random, depth + 1)]),
    }
}

fn scope(random: &mut Rng, names: &[&str], may_be_open: bool, exclusions: bool) -> Scope {
    let term = (!may_be_open || random.u8(..5) > 0).then(|| pick(random, names));
    let except = (exclusions && random.u8(..5) == 0).then(|| pick(random, names));
    Scope {
        words: term.clone(),
        term,
        span: random.bool().then(|| Span::new(0, 3)),
        except: except.into_iter().collect(),
    }
}

pub fn policy(seed: u64, size: usize) -> Policy {
    generate(seed, size, true)
}

/// With no weak links between resources, no exceptions and no separation, a clash is exactly a request that a permit
/// grants and a prohibition takes away.
pub fn plain_policy(seed: u64, size: usize) -> Policy {
    generate(seed, size, false)
}

/// Rules on whether a nurse may view a chart, among terms with no links.
pub fn with_conditions(rules: impl IntoIterator<Item = (Effect, Condition)>) -> Policy {
    let unlinked = |kind: Kind| {
        let concepts = hierarchy(&mut Rng::with_seed(0), kind, false).concepts;
        Hierarchy::new(kind, concepts, BTreeSet::new())
    };
    let scopes = ["nurse", "view", "chart"].map(|term| Scope {
        term: Some(term.into()),
        words: Some(term.into()),
        ..Scope::default()
    });
    let rule = |(number, (effect, condition))| Rule {
        id: format!("r-{number}"),
        condition,
        ..Rule::new(effect, &format!("s-{number}"), scopes.clone())
    };
    Policy {
        vocabulary: Vocabulary::from_fn(unlinked),
        rules: rules.into_iter().enumerate().map(rule).collect(),
        ..Policy::default()
    }
}

fn sentence(random: &mut Rng, id: String, doc: String, number: usize) -> Sentence {
    Sentence {
        id,
        doc,
        line: Some(number + 1),
        page: None,
        section: random.bool().then(|| "3.2.a(1)".into()),
        span: Some(Span::new(number, number + 9)),
        text: "He said \"</Description>\" \\ & {left}; é".into(),
        parent: None,
        heading: false,
        class: Class::DigitalPolicy,
        confidence: 90,
        statement_type: random.bool().then_some(StatementType::Procedure),
        access: true,
        outcome: Outcome::Rule,
        remarks: random
            .bool()
            .then(|| {
                [
                    Remark::Defines("staff".into()),
                    Remark::RestsOn("s-0".into()),
                    Remark::Misfit("its lead-in".into()),
                ]
            })
            .into_iter()
            .flatten()
            .collect(),
    }
}

fn add_subtleties(random: &mut Rng, rule: &mut Rule, number: usize, size: usize) {
    let (effect, open) = (rule.effect, rule.effect == Effect::Deny);
    rule.origin = if open && random.u8(..4) == 0 {
        Origin::Gate
    } else {
        Origin::Stated
    };
    rule.held_because
        .extend((effect == Effect::Permit && random.u8(..8) == 0).then(|| "a doubt".into()));
    rule.overrides.extend(
        (0..size)
            .filter(|other| effect == Effect::Permit && random.u8(..5) == 0 && *other != number)
            .map(|other| format!("r-{other}")),
    );
    rule.limit = (effect == Effect::Oblige).then(|| Limit {
        kind: LimitKind::Deadline,
        minutes: 60,
        words: "within an hour".into(),
    });
    rule.inferences.extend(random.bool().then(|| Inference {
        note: "a step".into(),
        evidence: Some("s-0".into()),
        confidence: 80,
    }));
}

fn generate(seed: u64, size: usize, subtle: bool) -> Policy {
    let random = &mut Rng::with_seed(seed);
    let vocabulary =
        Vocabulary::from_fn(|kind| hierarchy(random, kind, subtle || kind == Kind::Role));
    let mut policy = without_rules(vocabulary);
    for number in 0..size {
        let rule = numbered_rule(random, number, size, subtle);
        let id = rule.sentence.clone();
        policy.rules.push(rule);
        let doc = policy.documents[number * 2 / size].path.clone();
        policy.sentences.push(sentence(random, id, doc, number));
    }
    if subtle {
        let day = chrono::NaiveDate::from_ymd_opt(2026, 3, 2);
        policy.reviews.push(super::Review {
            statement: "s-0".into(),
            kind: super::ReviewKind::Waiver,
            about: ["s-0".into()].into(),
            signature: super::Signature {
                by: Some("audit".into()),
                on: day,
                because: Some("agreed".into()),
                until: day,
            },
            waives: Some("limit".into()),
            stale: Some("gone".into()),
        });
        let evidence = |supports| super::Evidence {
            sentence: "s-0".into(),
            supports,
            contradicts: 3,
        };
        policy.judgements.push(super::Judgement {
            doc: policy.documents[0].path.clone(),
            regulation: "act".into(),
            requirement: "1".into(),
            citation: "Art. 1".into(),
            text: "Keep it.".into(),
            verdict: super::Verdict::Met,
            confidence: 80,
            reason: Some("same".into()),
            evidence: vec![evidence(90), evidence(20)],
            demands: vec![super::Demand {
                text: "Keep it.".into(),
                met_by: Some("s-0".into()),
                supports: 90,
                elements: vec![super::Element {
                    kind: super::ElementKind::Act,
                    words: "Keep".into(),
                    found: true,
                }],
            }],
            model: Some("local".into()),
            control: Some(super::Control {
                id: "a-1".into(),
                statement: Some("a-1_smt".into()),
            }),
            overruling: None,
        });
    }
    if subtle && random.bool() {
        let actions = ["edit", "print"].map(|action| Mention {
            term: action.into(),
            words: action.into(),
        });
        policy.separations.push(Separation {
            id: "r-apart".into(),
            sentence: "s-0".into(),
            subject: Scope::default(),
            actions,
            resource: scope(random, &RESOURCES, false, false),
        });
    }
    policy
}

fn without_rules(vocabulary: Vocabulary) -> Policy {
    let documents: Vec<DocumentRecord> = ["a b.md", "c&d.txt"]
        .map(|name| DocumentRecord {
            path: format!("docs/{name}"),
            name: name.into(),
            sha256: "00".into(),
            warnings: Vec::new(),
            read: true,
            provisos: Vec::new(),
        })
        .into();
    Policy {
        documents,
        vocabulary,
        tools: [("ordain".into(), "0".into())].into(),
        ..Policy::default()
    }
}

fn numbered_rule(random: &mut Rng, number: usize, size: usize, subtle: bool) -> Rule {
    let (id, effect) = (
        format!("s-{number}"),
        [
            Effect::Permit,
            Effect::Permit,
            Effect::Permit,
            Effect::Deny,
            Effect::Deny,
            Effect::Oblige,
        ][random.usize(..if subtle { 6 } else { 5 })],
    );
    let open = effect == Effect::Deny;
    let mut rule = Rule::new(
        effect,
        &id,
        [
            scope(random, &ROLES, true, true),
            scope(random, &ACTIONS, open, open),
            scope(random, &RESOURCES, open, subtle || open),
        ],
    );
    rule.id = format!("r-{number}");
    rule.condition = if random.bool() {
        condition(random, 0)
    } else {
        Condition::ALWAYS
    };
    if subtle {
        add_subtleties(random, &mut rule, number, size);
    }
    rule
}

/// A request with several values, unknown and modified terms, and some facts left out.
pub fn request(random: &mut Rng, decider: &Decider) -> Request {
    let mut words = |names: &[&str], least: usize| {
        let count = [least, 1, 1, 1, 1, 2][random.usize(..6)];
        (0..count)
            .map(|_| {
                format!(
                    "{}{}",
                    ["", "", "", "", "", "", "", "", "senior ", "suspended ", "x"]
                        [random.usize(..11)],
                    pick(random, names)
                )
            })
            .collect::<Vec<_>>()
    };
    let (subject, action, resource, purpose, recipient) = (
        words(&ROLES, 0),
        words(&ACTIONS, 1),
        words(&RESOURCES, 1),
        words(&PURPOSES, 0),
        words(&ROLES, 0).pop(),
    );
    let at = (random.u8(..4) > 0).then(|| {
        format!(
            "2026-{:02}-{:02}T{:02}:{}",
            random.u8(3..7),
            random.u8(18..23),
            random.u8(..24),
            ["00:00", "59:59"][random.usize(..2)]
        )
    });
    let mut facts = BTreeMap::new();
    for fact in decider.facts.values().collect::<BTreeSet<_>>() {
        let value = if fact.kind == FactKind::Amount {
            Value::Number((random.i64(1..4) * 5025 + random.i64(-1..2)) as f64 / 100.0)
        } else {
            Value::Boolean(random.bool())
        };
        facts.extend((random.u8(..4) > 0).then(|| (fact.id.clone(), value)));
    }
    Request {
        subject,
        action,
        resource,
        purpose,
        recipient,
        at,
        facts,
        ..Request::default()
    }
}

/// Every role, action and resource.
pub fn points() -> impl Iterator<Item = Request> {
    ROLES.iter().flat_map(|role| {
        ACTIONS.iter().flat_map(move |action| {
            RESOURCES
                .iter()
                .map(move |resource| Request::new(role, action, resource))
        })
    })
}
