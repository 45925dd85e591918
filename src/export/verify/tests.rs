//! `verify` against the evaluator and `decide`.

use fastrand::Rng;

use super::*;
use crate::bind::tests::{Built, random_build, random_request};
use crate::export::{xacml, xacml_request};
use crate::policy::{Comparison, Condition, Fact, Policy, Query, generate};
use crate::xacml::tests::{attribute, call, policy, rule, set};
use crate::xacml::{
    self as language, Algorithm, Body, Directive, Expression, Function, Match, Node, Value, to_xml,
};

const DENY_OVERRIDES: Algorithm = Algorithm::Overrides(language::Effect::Deny);

fn exported(policy: &Policy, profile: &Profile) -> XacmlPolicy {
    XacmlPolicy::parse(&xacml(policy, &Decider::new(policy), profile).unwrap()).unwrap()
}

fn verify(policy: &Policy, deployed: &XacmlPolicy) -> Result<Vec<Departure>> {
    verify_with(policy, &Profile::default(), deployed)
}

fn verify_with(
    policy: &Policy,
    profile: &Profile,
    deployed: &XacmlPolicy,
) -> Result<Vec<Departure>> {
    let build = Deployed {
        policy,
        stated: &Decider::new(policy),
        bound: None,
    };
    Ok(departures(build, profile, deployed)?.0)
}

fn nurses_may_view() -> Policy {
    generate::with_conditions([(Effect::Permit, Condition::ALWAYS)])
}

fn designator(field: &Field) -> Designator {
    Profile::default()
        .names(&Decider::new(&Policy::default()))
        .unwrap()
        .designator(field)
}

fn is(field: &Field, value: &str) -> Expression {
    call(
        "string-is-in",
        [
            Expression::Value(Value::string(value)),
            Expression::Designator(designator(field)),
        ],
    )
}

/// What the documents say, and more.
fn deployed_with(more: Node) -> XacmlPolicy {
    let own = [
        (Field::Role, "nurse"),
        (Field::Action, "view"),
        (Field::Resource, "chart"),
    ];
    let own = rule(
        "own",
        language::Effect::Permit,
        Some(call("and", own.map(|(field, value)| is(&field, value)))),
    );
    XacmlPolicy::parse(&to_xml(&policy("p", DENY_OVERRIDES, vec![own, more]))).unwrap()
}

#[test]
fn an_export_has_no_departure_under_any_profile() {
    let profiles = [
        "",
        "default-decision = 'deny'\nclock = 'engine'\ntime-zone = '+10:00'\n[values.role]\nnurses = 'RN'",
    ];
    for seed in 0..30 {
        let mut policy = generate::policy(seed, 12);
        policy.rules[0].duties = policy
            .rules
            .iter()
            .filter(|rule| rule.effect == Effect::Oblige)
            .map(|rule| rule.id.clone())
            .collect();
        let profile: Profile = toml::from_str(profiles[seed as usize % 2]).unwrap();
        let found = verify_with(&policy, &profile, &exported(&policy, &profile));
        assert_eq!(found.unwrap(), [], "seed {seed}");
    }
}

#[test]
fn the_export_of_another_version_departs_where_diff_finds_a_change() {
    let mut total = 0;
    for seed in 0..25 {
        let documents = generate::policy(seed, 8);
        let mut other = documents.clone();
        other.rules[0].condition = generate::policy(seed + 500, 1).rules.remove(0).condition;
        other.rules.remove(1 + seed as usize % 7);
        let (deployed, profile) = (exported(&other, &Profile::default()), Profile::default());
        let found = verify(&documents, &deployed).unwrap();
        let [decider, other] = [&documents, &other].map(Decider::new);
        let key = |request: &Request, gained: bool| {
            (request.action.clone(), request.resource.clone(), gained)
        };
        let changes = crate::audit::diff(&decider, &other);
        assert_eq!(
            found
                .iter()
                .map(|departure| key(&departure.request, departure.over_grants))
                .collect::<BTreeSet<_>>(),
            changes
                .iter()
                .map(|change| key(&change.example, change.gained))
                .collect(),
            "seed {seed}"
        );
        for departure in found
            .iter()
            .filter(|departure| departure.attributes.is_empty())
        {
            let query: Query = departure.request.interpret(&decider.vocabulary).unwrap();
            let answer = deployed
                .evaluate(&xacml_request(&decider, &profile, &query).unwrap())
                .decision();
            assert_eq!(
                answer == XacmlDecision::Permit,
                departure.over_grants,
                "seed {seed}: {}",
                departure.request
            );
            assert_eq!(
                decider.decide(&query).decision != Decision::Permit,
                departure.over_grants
            );
            total += 1;
        }
    }
    assert!(total > 30);
}

#[test]
fn a_cent_and_one_combination_of_many_facts_are_found() {
    let with_bound = |bound| {
        let bans = (0..40).map(|number| {
            (
                Effect::Deny,
                Condition::named(&format!("lock {number} is shut")),
            )
        });
        let permit = (
            Effect::Permit,
            Condition::Quantity(Fact::amount("euros"), Comparison::AtMost, bound),
        );
        generate::with_conditions(bans.chain([permit]))
    };
    let found = verify(
        &with_bound(50_000),
        &exported(&with_bound(50_001), &Profile::default()),
    )
    .unwrap();
    assert!(found.len() == 1 && found[0].over_grants);
    assert_eq!(found[0].request.facts["amount-euros"], 500.01.into());
}

#[test]
fn values_and_attributes_that_only_the_deployed_policy_names_are_tried() {
    let permit = |condition| deployed_with(rule("more", language::Effect::Permit, Some(condition)));
    let found = verify(&nurses_may_view(), &permit(is(&Field::Role, "helpdesk"))).unwrap();
    assert!(
        found
            .iter()
            .all(|departure| departure.over_grants && departure.request.subject == ["helpdesk"])
    );
    assert!(
        found
            .iter()
            .any(|departure| departure.request.action == ["edit"])
    );

    let level = call(
        "integer-one-and-only",
        [Expression::Designator(attribute(
            "urn:x:level",
            DataType::Integer,
        ))],
    );
    let is_high = call(
        "integer-greater-than",
        [level, Expression::Value(Value::integer(7))],
    );
    let found = verify(
        &nurses_may_view(),
        &permit(call("and", [is(&Field::Action, "shred"), is_high])),
    )
    .unwrap();
    assert!(!found.is_empty());
    for departure in found {
        assert!(
            departure.request.action == ["shred"]
                && departure.attributes["urn:x:level"][0]
                    .parse::<i64>()
                    .unwrap()
                    > 7
        );
    }
    assert_eq!(
        verify(
            &nurses_may_view(),
            &permit(Expression::Value(Value::boolean(false)))
        )
        .unwrap(),
        []
    );
}

#[test]
fn a_policy_that_cannot_be_examined_whole_does_not_pass() {
    let target = vec![vec![vec![Match {
        function: Function::named("string-regexp-match"),
        value: Value::string("^admin-[0-9]+$"),
        designator: designator(&Field::Role),
    }]]];
    let deployed = deployed_with(Node {
        target,
        ..rule("more", language::Effect::Permit, None)
    });
    let message = verify(&nurses_may_view(), &deployed)
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("string-regexp-match on urn:oasis:names:tc:xacml:2.0:subject:role"),
        "{message}"
    );
}

#[test]
fn a_lost_obligation_is_a_departure() {
    let mut documents = generate::with_conditions([
        (Effect::Permit, Condition::ALWAYS),
        (Effect::Oblige, Condition::ALWAYS),
    ]);
    documents.rules[0].duties.insert("r-1".into());
    let found = verify(
        &documents,
        &exported(&nurses_may_view(), &Profile::default()),
    )
    .unwrap();
    assert!(
        found.len() == 1 && found[0].over_grants && found[0].lost_duty.as_deref() == Some("r-1")
    );

    let own_name: Profile = toml::from_str("[duties]\nr-1 = 'urn:x:log'").unwrap();
    let deployed = exported(&documents, &own_name);
    assert_eq!(verify_with(&documents, &own_name, &deployed).unwrap(), []);
    assert_eq!(verify(&documents, &deployed).unwrap().len(), 1);
}

/// Most targets name resources, and conditions share variables on the resource and on a long list of roles.
fn node_on_resources(random: &mut Rng, id: String, depth: usize) -> Node {
    let mut node = random_node(random, id.clone(), depth);
    let name = |random: &mut Rng, count: u8| Value::string(&random.u8(..count).to_string());
    let variable = |name: &str| Expression::Variable(name.into());
    let mut children = |depth| {
        Vec::from_iter(
            (0..3).map(|place| node_on_resources(random, format!("{id}.{place}"), depth)),
        )
    };
    match &mut node.body {
        Body::PolicySet { children: own, .. } => *own = children(depth - 1),
        Body::Policy {
            rules, variables, ..
        } => {
            *rules = children(0);
            for (id, count) in [("resource", 4), ("role", 20)] {
                let listed = call("string-bag", [Expression::Value(name(random, count))]);
                let bag = Expression::Designator(attribute(id, DataType::String));
                variables.insert(
                    id.into(),
                    call("string-at-least-one-member-of", [bag, listed]),
                );
            }
            variables.insert(
                "either".into(),
                call("or", [variable("role"), variable("resource")]),
            );
        }
        Body::Rule { condition, .. } => {
            *condition = Some(variable(["role", "resource", "either"][random.usize(..3)]))
        }
        Body::Reference { .. } => {}
    }
    let is_named = random.u8(..10) < if depth == 0 { 9 } else { 3 };
    let named = Match {
        function: Function::named("string-equal"),
        value: name(random, 4),
        designator: attribute("resource", DataType::String),
    };
    node.target = Vec::from_iter(is_named.then(|| vec![vec![named]]));
    node
}

#[test]
fn a_sweep_skips_and_remembers_only_what_cannot_change_the_answer() {
    let [resource, role] = ["resource", "role"].map(|id| attribute(id, DataType::String));
    let value = |number: usize| Value::string(&number.to_string());
    let mut answers = [0, 0];
    for seed in 0..100 {
        let node = node_on_resources(&mut Rng::with_seed(seed), "p".into(), 1 + seed as usize % 3);
        let deployed = XacmlPolicy::parse(&to_xml(&node)).unwrap();
        let (mut circuit, mut attributes) =
            (crate::circuit::Circuit::default(), Attributes::default());
        let flags = [(); 20].map(|()| circuit.flag());
        let roles = (0..20).map(|place| (circuit.is_set(flags[place]), value(place)));
        attributes.set(&role, Possible::bag(roles.collect(), false));
        let mut sweep = Sweep::new(&deployed, &resource);
        for asked in 0..5 {
            attributes.set(
                &resource,
                Possible::bag(vec![(Bit::TRUE, value(asked))], true),
            );
            let outcome = sweep.outcome(&mut circuit, &attributes);
            for (held, flag) in flags.iter().enumerate() {
                let mut request = XacmlRequest::default();
                request
                    .attributes
                    .extend(
                        [(&resource, asked), (&role, held)].map(|(designator, number)| Attribute {
                            category: designator.category.clone(),
                            id: designator.id.clone(),
                            issuer: None,
                            include_in_result: false,
                            values: vec![value(number)],
                        }),
                    );
                let permits = deployed.evaluate(&request).decision() == XacmlDecision::Permit;
                let foreseen = circuit.holds(outcome.permit, &[(*flag, 1)].into());
                assert_eq!(
                    foreseen, permits,
                    "seed {seed}, resource {asked}, role {held}"
                );
                answers[usize::from(permits)] += 1;
            }
        }
    }
    assert!(answers.iter().all(|count| *count > 500), "{answers:?}");
}

#[test]
fn an_export_with_prefixes_tags_and_comparisons_has_no_departure() {
    for seed in 0..30 {
        let built = random_build(seed, true);
        let found = departures(built.deployed(), &Profile::default(), &built.xacml());
        assert_eq!(found.unwrap().0, [], "seed {seed}");
    }
}

#[test]
fn in_ids_each_departure_is_real_and_each_difference_is_found() {
    let (mut confirmed, mut sampled) = (0, 0);
    for seed in 0..40 {
        let (built, random) = (random_build(seed, true), &mut Rng::with_seed(seed));
        let mut other = built.policy.clone();
        other.rules.retain(|rule| {
            rule.effect != [Effect::Deny, Effect::Permit][seed as usize % 2] || random.bool()
        });
        let deployed = Built::of(other).unwrap().xacml();
        let (build, profile) = (built.deployed(), Profile::default());
        let found = departures(build, &profile, &deployed).unwrap().0;
        let permits = |request: &Request| {
            let query = build.exported().interpret(request).unwrap();
            let sent = xacml_request(build.exported(), &profile, &query).unwrap();
            deployed.evaluate(&sent).decision() == XacmlDecision::Permit
        };
        for departure in found
            .iter()
            .step_by(3)
            .filter(|own| own.attributes.is_empty())
        {
            let request = &departure.request;
            assert_eq!(
                built.decide(request),
                departure.expected,
                "seed {seed}: {request}"
            );
            assert_eq!(
                permits(request),
                departure.over_grants,
                "seed {seed}: {request}"
            );
            assert_eq!(
                departure.expected != Decision::Permit,
                departure.over_grants
            );
            confirmed += 1;
        }
        let requests = Vec::from_iter((0..300).map(|_| random_request(random, &built)));
        for (request, answer) in requests.iter().zip(build.batch(&requests).answers()) {
            let is_permitted = permits(request);
            if is_permitted != (answer.unwrap().decision == Decision::Permit) {
                let is_listed = |id: &String| {
                    build
                        .exported()
                        .systems
                        .catalogue
                        .entry(Kind::Resource, id)
                        .is_some()
                };
                let is_like = |own: &Departure| {
                    own.over_grants == is_permitted
                        && (own.request.resource == request.resource
                            || !is_listed(&request.resource[0]))
                };
                assert!(
                    found.len() >= MOST_DEPARTURES || found.iter().any(is_like),
                    "seed {seed}: {request}"
                );
                sampled += 1;
            }
        }
    }
    assert!(confirmed > 50 && sampled > 20, "{confirmed} and {sampled}");
}

#[test]
fn a_changed_bound_prefix_or_pair_of_attributes_is_found() {
    let catalogue = "resource,ehr\nattribute,subject.level,,decimal\nattribute,resource.owner,,string\n\
        attribute,resource.readers,,set\nattribute,context.ip,,ip";
    let build = |resource: &str, fact: &str| {
        let policy = generate::with_conditions([(Effect::Permit, Condition::named("a"))]);
        let statements = format!("bind resource chart to {resource}\nbind fact \"a\" to {fact}");
        Built::new(policy, catalogue, &statements)
    };
    let (prefix, own) = ("prefix \"s3:ab\"", "resource.owner == subject.id");
    for (ours, theirs) in [
        ((prefix, own), ("prefix \"s3:a\"", own)),
        (("tag \"x\"", own), ("tag \"x\", tag \"y\"", own)),
        (
            (prefix, "subject.level > 2"),
            (prefix, "subject.level >= 2"),
        ),
        (
            (
                prefix,
                &format!("{own} and resource.readers contains subject.id")[..],
            ),
            (prefix, own),
        ),
        (
            (prefix, "context.ip in fd00::/8"),
            (prefix, "context.ip in fc00::/7"),
        ),
    ] {
        let (built, deployed) = (build(ours.0, ours.1), build(theirs.0, theirs.1).xacml());
        let found = departures(built.deployed(), &Profile::default(), &deployed)
            .unwrap()
            .0;
        assert!(
            !found.is_empty() && found.iter().all(|own| own.over_grants),
            "{theirs:?}"
        );
    }
}

fn random_test(random: &mut Rng, depth: usize) -> Expression {
    let mut bag = attribute(["a", "b"][random.usize(..2)], DataType::Integer);
    bag.must_be_present = random.u8(..5) == 0;
    let bag = Expression::Designator(bag);
    let [one, other] = [(); 2].map(|()| Expression::Value(Value::integer(random.i64(0..3))));
    let less = || Expression::Function(Function::named("integer-less-than"));
    let choice = random.u8(..if depth > 1 { 8 } else { 12 });
    let mut parts = |count: usize| {
        (0..count)
            .map(|_| random_test(random, depth + 1))
            .collect::<Vec<_>>()
    };
    match choice {
        0 => call("integer-is-in", [one, bag]),
        1 => call(
            "integer-less-than",
            [call("integer-one-and-only", [bag]), one],
        ),
        2 => call("integer-subset", [bag, call("integer-bag", [one, other])]),
        3 => call(
            "integer-set-equals",
            [
                call("integer-union", [bag, call("integer-bag", [one])]),
                call("integer-bag", [other]),
            ],
        ),
        4 => call("any-of", [less(), one, bag]),
        5 => call(
            "all-of-any",
            [less(), bag, call("integer-bag", [one, other])],
        ),
        6 => call(
            "integer-equal",
            [
                call("integer-bag-size", [bag]),
                Expression::Value(Value::integer(1)),
            ],
        ),
        7 => call(
            "integer-at-least-one-member-of",
            [
                call("integer-intersection", [bag, call("integer-bag", [one])]),
                call("integer-bag", [other]),
            ],
        ),
        8 => call("not", parts(1)),
        9 => call("and", parts(2)),
        10 => call("or", parts(2)),
        _ => call("n-of", [vec![one], parts(3)].concat()),
    }
}

fn random_node(random: &mut Rng, id: String, depth: usize) -> Node {
    let effect = [language::Effect::Permit, language::Effect::Deny][random.usize(..2)];
    let algorithms = [
        Algorithm::Overrides(effect),
        Algorithm::Overrides(effect),
        Algorithm::Unless(effect),
        Algorithm::FirstApplicable,
        Algorithm::OnlyOneApplicable,
        Algorithm::LegacyOverrides(effect),
    ];
    let algorithm = algorithms[random.usize(..if depth == 1 { 4 } else { 6 })];
    let children = (0..depth.min(1) * 3)
        .map(|place| random_node(random, format!("{id}.{place}"), depth - 1))
        .collect();
    let mut node = match depth {
        0 => rule(&id, effect, Some(random_test(random, 0))),
        1 => policy(&id, algorithm, children),
        _ => set(&id, algorithm, children),
    };
    if random.bool() {
        node.target = vec![vec![vec![Match {
            function: Function::named("integer-equal"),
            value: Value::integer(random.i64(0..3)),
            designator: Designator {
                must_be_present: random.bool(),
                ..attribute("b", DataType::Integer)
            },
        }]]];
    }
    let id = format!("duty-{}", random.u8(..3));
    node.directives.push(Directive {
        id,
        is_obligation: true,
        on: effect,
        assignments: Vec::new(),
    });
    node
}

#[test]
fn the_formula_of_any_policy_agrees_with_the_evaluator() {
    let mut permitted = 0;
    for seed in 0..150 {
        let node = random_node(&mut Rng::with_seed(seed), "p".into(), 1 + seed as usize % 3);
        let deployed = XacmlPolicy::parse(&to_xml(&node)).unwrap();
        assert_eq!(Survey::of(&deployed).doubts, BTreeSet::new());
        let (mut circuit, mut attributes) =
            (crate::circuit::Circuit::default(), Attributes::default());
        let flags = [(); 6].map(|()| circuit.flag());
        let designators = ["a", "b"].map(|id| attribute(id, DataType::Integer));
        for (designator, flags) in designators.iter().zip(flags.chunks(3)) {
            let members = flags
                .iter()
                .map(|flag| circuit.is_set(*flag))
                .zip((0..).map(Value::integer));
            attributes.set(designator, Possible::bag(members.collect(), false));
        }
        let outcome = Sweep::new(&deployed, &designators[0]).outcome(&mut circuit, &attributes);
        for combination in 0..64 {
            let values = flags
                .into_iter()
                .zip((0..6).map(|place| combination >> place & 1))
                .collect();
            let mut request = XacmlRequest::default();
            for (designator, first) in designators.iter().zip([0, 3]) {
                let sent = (0..3).filter(|number| combination >> (first + number) & 1 == 1);
                request.attributes.push(Attribute {
                    category: designator.category.clone(),
                    id: designator.id.clone(),
                    issuer: None,
                    include_in_result: false,
                    values: sent.map(Value::integer).collect(),
                });
            }
            let response = deployed.evaluate(&request);
            let permits = response.decision() == XacmlDecision::Permit;
            assert_eq!(
                circuit.holds(outcome.permit, &values),
                permits,
                "seed {seed}, {combination:06b}"
            );
            if permits {
                let imposed = outcome
                    .obligations
                    .iter()
                    .filter(|(_, when)| circuit.holds(**when, &values));
                let imposed: BTreeSet<&str> = imposed.map(|(id, _)| id.as_str()).collect();
                assert_eq!(
                    imposed,
                    response.obligations().collect(),
                    "seed {seed}, {combination:06b}"
                );
                permitted += 1;
            }
        }
    }
    assert!(permitted > 500);
}
