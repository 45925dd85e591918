//! Seeded policies with random bindings: ids against words, and `decide` against both exports.

use std::collections::{BTreeMap, BTreeSet};

use cedar_policy as engine;
use chrono::{Datelike, Timelike};
use fastrand::Rng;
use serde_json::json;

use super::{Bound, Deployed};
use crate::export::{self, Profile};
use crate::policy::generate::{self, ACTIONS, RESOURCES, ROLES};
use crate::policy::{
    AttributeValue, Bindings, Catalogue, Decider, Decision, Directive, Effect, Kind, Policy, Query,
    Request, TAGS, Target, TermUse, Value,
};
use crate::store::Store;
use crate::xacml::{XacmlDecision, XacmlPolicy, XacmlRequest};

const ENTRIES: usize = 5;
const KINDS: [Kind; 3] = [Kind::Role, Kind::Action, Kind::Resource];
const ATTRIBUTES: &str = "attribute,subject.mfa,,boolean\nattribute,subject.level,,integer\nattribute,subject.unit,,string\n\
    attribute,resource.owner,,string\nattribute,resource.readers,,set\nattribute,resource.price,,integer\n";
/// The Cedar engine in these tests lacks the extensions that these two need.
const EXTENDED: &str = "attribute,context.ip,,ip\nattribute,context.risk,,decimal\n";

/// A policy with its rules, as a build has them.
pub struct Built {
    pub policy: Policy,
    stated: Decider,
    bound: Option<Bound>,
}

impl Built {
    pub fn try_new(mut policy: Policy, catalogue: &str, statements: &str) -> crate::Result<Self> {
        let entries = crate::review::parse(&format!("format 1\n{statements}")).unwrap();
        let binding = |entry: crate::policy::Entry| {
            let printed = crate::review::entry_text(&entry.directive, &entry.signature);
            let again = crate::review::parse(&format!("format 1\n{printed}")).unwrap();
            assert_eq!(again[0].directive, entry.directive, "{printed}");
            match entry.directive {
                Directive::Bind(binding) => (None, binding),
                other => panic!("{other:?} binds nothing"),
            }
        };
        let text = format!("kind,id,parent,type,tags\n{catalogue}");
        let files = Vec::from_iter((!catalogue.is_empty()).then_some(("c.csv", text)));
        policy.bindings = Bindings {
            catalogue: Catalogue::parse(&files)?.into(),
            stated: entries.into_iter().map(binding).collect(),
        };
        Self::of(policy)
    }

    pub fn of(policy: Policy) -> crate::Result<Self> {
        let stated = Decider::new(&policy);
        Ok(Self {
            bound: Bound::new(&policy, &stated)?,
            stated,
            policy,
        })
    }

    pub fn new(policy: Policy, catalogue: &str, statements: &str) -> Self {
        Self::try_new(policy, catalogue, statements).unwrap()
    }

    pub fn deployed(&self) -> Deployed<'_> {
        Deployed {
            policy: &self.policy,
            stated: &self.stated,
            bound: self.bound.as_ref(),
        }
    }

    pub fn decide(&self, request: &Request) -> Decision {
        self.deployed().batch([request]).answer(0).unwrap().decision
    }

    pub fn xacml(&self) -> XacmlPolicy {
        let text = export::xacml(
            &self.policy,
            self.deployed().exported(),
            &Profile::default(),
        );
        XacmlPolicy::parse(&text.unwrap()).unwrap()
    }
}

/// Ids that a wording would fold together, or take for a document's name.
fn id(kind: Kind, number: usize) -> String {
    format!(
        "{}:{}",
        &kind.to_string()[..3],
        ["Ab", "ab", "abs", "a@b", "c*"][number]
    )
}

fn terms(kind: Kind) -> &'static [&'static str] {
    [&ROLES[..], &ACTIONS, &RESOURCES][kind as usize]
}

fn random_catalogue(random: &mut Rng, kinds: &[Kind], has_parents: bool) -> String {
    let mut rows = String::new();
    for (&kind, number) in kinds
        .iter()
        .flat_map(|kind| (0..ENTRIES).map(move |number| (kind, number)))
    {
        let parents = (0..number).filter(|_| has_parents && random.u8(..5) == 0);
        let parents = Vec::from_iter(parents.map(|parent| id(kind, parent))).join(";");
        let is_tagged = has_parents && kind == Kind::Resource && random.u8(..5) == 0;
        let tags = if is_tagged { "red" } else { "" };
        rows += &format!("{kind},{},{parents},,{tags}\n", id(kind, number));
    }
    rows
}

fn random_term_bindings(random: &mut Rng, kinds: &[Kind], is_subtle: bool) -> String {
    let selectors = [
        "prefix \"res:a\"",
        "prefix \"res:ab\"",
        "prefix \"n*\"",
        "tag \"red\"",
        "tag \"blue\"",
    ];
    let mut statements = String::new();
    for &kind in kinds {
        for term in terms(kind) {
            for _ in 0..[1, 1, 1, 2, 0][random.usize(..5)] {
                let part = if is_subtle && random.u8(..8) == 0 {
                    "part of "
                } else {
                    ""
                };
                let target = match is_subtle && kind == Kind::Resource && random.u8(..3) == 0 {
                    true => selectors[random.usize(..selectors.len())].into(),
                    false => format!("{:?}", id(kind, random.usize(..ENTRIES))),
                };
                statements += &format!("bind {kind} {term} to {part}{target}\n");
            }
        }
    }
    statements
}

fn random_fact_bindings(random: &mut Rng, is_extended: bool) -> String {
    let tests = [
        "subject.mfa",
        "not subject.mfa and on weekdays",
        "subject.level >= 2",
        "subject.level == 2 or subject.level < 0.5",
        "subject.unit != \"x\"",
        "subject.unit in [\"x\", \"y\\\"\"] and \"it is signed\"",
        "resource.owner == subject.id",
        "resource.readers contains subject.id",
        "not resource.readers contains \"x\"",
        "true\n  because \"it is so\"",
        "false\n  because \"it is not\"",
        "context.ip in 10.8.0.0/14",
        "not context.ip in 10.0.0.0/8 and context.risk > 1.5",
        "context.ip in [10.8.0.0/14, fc00::/7]",
        "not context.ip in [10.0.0.0/8, ::/1]",
    ];
    let mut test = || tests[random.usize(..tests.len() - if is_extended { 0 } else { 4 })];
    let (own, consent) = (test(), test());
    let consent = if random.u8(..5) == 0 {
        "not their own"
    } else {
        consent
    };
    let amount = if is_extended {
        "context.risk"
    } else {
        "resource.price"
    };
    let amount = format!("bind fact \"amount-euros\" to {amount}\n");
    let amount = if random.bool() { &amount } else { "" };
    format!("bind fact \"their own\" to {own}\nbind fact \"consent\" to {consent}\n{amount}")
}

pub fn random_build(seed: u64, is_extended: bool) -> Built {
    let random = &mut Rng::with_seed(seed);
    let kinds = Vec::from_iter(KINDS.into_iter().filter(|_| random.u8(..6) > 0));
    let extended = if is_extended { EXTENDED } else { "" };
    let catalogue = random_catalogue(random, &kinds, true) + ATTRIBUTES + extended;
    let statements =
        random_term_bindings(random, &kinds, true) + &random_fact_bindings(random, is_extended);
    Built::new(
        generate::policy(seed, 4 + seed as usize % 10),
        &catalogue,
        &statements,
    )
}

/// One action on one resource, in the export's own terms, with some attributes left out.
pub fn random_request(random: &mut Rng, built: &Built) -> Request {
    let (decider, catalogue) = (
        built.deployed().exported(),
        &built.policy.bindings.catalogue,
    );
    let mut request = generate::request(random, decider);
    request
        .facts
        .retain(|id, _| !decider.systems.tests.contains_key(id));
    request.purpose.truncate(1);
    let mut recipients = Vec::from_iter(request.recipient.take());
    for (kind, names, most) in [
        (Kind::Role, &mut request.subject, 3),
        (Kind::Action, &mut request.action, 1),
        (Kind::Resource, &mut request.resource, 1),
        (Kind::Role, &mut recipients, 1),
    ] {
        names.truncate(most);
        for name in names.iter_mut().filter(|_| catalogue.lists(kind)) {
            *name = match random.usize(..ENTRIES + 1) {
                ENTRIES => ["res:a9", "res:ab9", "n*9", "n9"][random.usize(..4)].into(),
                number => id(kind, number),
            };
        }
    }
    request.recipient = recipients.pop();
    for (id, values) in [
        ("subject.mfa", json!([true, false])),
        ("subject.level", json!([0, 1, 2, 3])),
        ("subject.unit", json!(["x", "y\"", "z"])),
        ("subject.id", json!(["x", "ann"])),
        ("resource.owner", json!(["x", "ann"])),
        ("resource.readers", json!([[], ["x"], ["ann", "bo"]])),
        ("resource.price", json!([50, 51, 100, 101, 150, 151])),
        (
            "context.ip",
            json!([
                "10.7.255.255",
                "10.8.0.0",
                "10.11.255.255",
                "10.12.0.0",
                "110.8.0.1",
                "::1",
                "FDff:0::01",
                "fe00::",
                "::ffff:10.8.0.0",
                "::ffff:a08:0"
            ]),
        ),
        ("context.risk", json!([1.5, 1.505, 50.25, 100.5, 150.751])),
        (
            TAGS,
            json!([[], ["grey"], ["grey"], ["red"], ["blue"], ["red", "blue"]]),
        ),
    ] {
        let values: Vec<AttributeValue> = serde_json::from_value(values).unwrap();
        if catalogue.attribute_type(id).is_some() && (id == TAGS || random.u8(..6) > 0) {
            request
                .attributes
                .insert(id.into(), values[random.usize(..values.len())].clone());
        }
    }
    request
}

fn cedar_permits(policies: &engine::PolicySet, decider: &Decider, query: &Query) -> bool {
    let catalogue = &decider.systems.catalogue;
    let name = |kind: Kind, used: &TermUse| match used {
        TermUse::Exactly(name) => name.clone(),
        TermUse::Unknown(name) if catalogue.lists(kind) => name.clone(),
        TermUse::Unknown(name) => format!("unknown:{name}"),
        TermUse::KindOf(name) => format!("other:{name}"),
    };
    let roles = Vec::from_iter(query.roles.iter().map(|used| name(Kind::Role, used)));
    let resource = name(Kind::Resource, &query.resources[0]);
    let mut owners = json!({"subject": {"roles": roles}, "resource": {"kind": resource, "id": resource}, "context": {}});
    for (id, value) in &query.attributes {
        let (owner, key) = id.split_once('.').unwrap();
        owners[owner][key] = match value {
            AttributeValue::Number(number) => json!(*number as i64),
            other => json!(other),
        };
    }
    let context = &mut owners["context"];
    for (id, value) in &query.facts {
        context[format!("fact:{id}")] = match value {
            Value::Boolean(truth) => json!(truth),
            number => json!(number.hundredths()),
        };
    }
    if let Some(used) = &query.recipient {
        context["recipient"] = json!(name(Kind::Role, used));
    }
    if let Some(used) = query.purposes.first() {
        context["purpose"] = json!(name(Kind::Purpose, used));
    }
    if let Some(at) = query.at {
        context["minute"] = json!(at.hour() * 60 + at.minute());
        context["weekday"] = json!(at.weekday().number_from_monday());
        context["date"] = json!(at.format("%Y%m%d").to_string().parse::<i64>().unwrap());
    }
    let mut entities: Vec<serde_json::Value> =
        serde_json::from_str(&export::cedar_entities(&decider.systems)).unwrap();
    let groups = Vec::from_iter(
        roles
            .iter()
            .map(|role| json!({"type": "Group", "id": role})),
    );
    entities.push(
        json!({"uid": {"type": "User", "id": "u"}, "attrs": owners["subject"], "parents": groups}),
    );
    entities.push(json!({"uid": {"type": "Resource", "id": "r"}, "attrs": owners["resource"], "parents": [{"type": "Resource", "id": resource}]}));
    let uid = |kind: &str, id: &str| {
        engine::EntityUid::from_type_name_and_id(kind.parse().unwrap(), engine::EntityId::new(id))
    };
    let request = engine::Request::new(
        uid("User", "u"),
        uid("Action", &name(Kind::Action, &query.actions[0])),
        uid("Resource", "r"),
        engine::Context::from_json_value(owners["context"].clone(), None).unwrap(),
        None,
    );
    let entities = engine::Entities::from_json_value(entities.into(), None).unwrap();
    let response = engine::Authorizer::new().is_authorized(&request.unwrap(), policies, &entities);
    assert_eq!(response.diagnostics().errors().count(), 0);
    response.decision() == engine::Decision::Allow
}

fn validated_cedar(built: &Built) -> engine::PolicySet {
    let (decider, profile) = (built.deployed().exported(), &Profile::default());
    let policies: engine::PolicySet = export::cedar(&built.policy, decider, profile)
        .unwrap()
        .parse()
        .unwrap();
    for schema in [
        engine::Schema::from_cedarschema_str(&export::cedar_schema(decider, profile).unwrap())
            .unwrap()
            .0,
        engine::Schema::from_json_str(&export::cedar_schema_json(decider, profile).unwrap())
            .unwrap(),
    ] {
        engine::Entities::from_json_str(&export::cedar_entities(&decider.systems), Some(&schema))
            .unwrap();
        let result =
            engine::Validator::new(schema).validate(&policies, engine::ValidationMode::Strict);
        assert!(result.validation_passed(), "{result}");
    }
    policies
}

#[test]
fn decide_xacml_and_cedar_agree_in_ids() {
    let (mut permitted, mut asked) = (0, 0);
    for seed in 0..90 {
        let is_extended = seed % 3 == 0;
        let (built, random) = (random_build(seed, is_extended), &mut Rng::with_seed(seed));
        let (deployed, profile, xacml) = (built.deployed(), Profile::default(), built.xacml());
        let cedar = (!is_extended).then(|| validated_cedar(&built));
        let requests = Vec::from_iter((0..500).map(|_| random_request(random, &built)));
        for (request, answer) in requests.iter().zip(deployed.batch(&requests).answers()) {
            let expected = answer.unwrap().decision == Decision::Permit;
            // Few random requests are permitted, so only a sample of the others is put to the exports.
            if !expected && random.u8(..8) > 0 {
                continue;
            }
            let query = deployed.exported_query(request).unwrap();
            let sent = export::xacml_request(deployed.exported(), &profile, &query).unwrap();
            let decision = xacml.evaluate(&sent).decision();
            assert_ne!(decision, XacmlDecision::Indeterminate);
            assert_eq!(
                decision == XacmlDecision::Permit,
                expected,
                "seed {seed}: {request}"
            );
            if let Some(cedar) = cedar.as_ref().filter(|_| expected || asked % 3 == 0) {
                let permits = cedar_permits(cedar, deployed.exported(), &query);
                assert_eq!(permits, expected, "Cedar, seed {seed}: {request}");
            }
            permitted += usize::from(expected);
            asked += 1;
        }
    }
    assert!(
        permitted > 400,
        "only {permitted} of {asked} were permitted"
    );
}

#[test]
fn generated_test_requests_hold_in_ids() {
    let mut permitted = 0;
    for seed in 0..40 {
        let (built, profile) = (random_build(seed, true), Profile::default());
        let lines: String = export::test_requests(built.deployed().exported(), &profile)
            .unwrap()
            .collect();
        let xacml = built.xacml();
        for line in lines.lines() {
            let test: serde_json::Value = serde_json::from_str(line).unwrap();
            let request: Request = serde_json::from_value(test["request"].clone()).unwrap();
            let sent = XacmlRequest::parse(&test["json"].to_string()).unwrap();
            let answers = [
                xacml.evaluate(&sent).decision() == XacmlDecision::Permit,
                built.decide(&request) == Decision::Permit,
            ];
            assert_eq!(
                answers,
                [test["permit"] == true; 2],
                "seed {seed}: {request}"
            );
            permitted += usize::from(answers[0]);
        }
    }
    assert!(permitted > 10, "only {permitted} were permitted");
}

/// The terms that the statements bind to an id, read without the code under test.
fn bound_to(built: &Built, kind: Kind, id: &str) -> Vec<String> {
    let bindings = built.policy.bindings.of_terms(kind);
    let own = bindings.filter(|binding| binding.wholly.contains(&Target::Entry(id.into())));
    own.map(|binding| binding.words.clone()).collect()
}

#[test]
fn binding_never_permits_what_the_words_forbid() {
    let mut seen = BTreeMap::<_, usize>::new();
    for seed in 0..80 {
        let random = &mut Rng::with_seed(seed);
        let (catalogue, statements) = (
            random_catalogue(random, &KINDS, false),
            random_term_bindings(random, &KINDS, false),
        );
        let built = Built::new(
            generate::policy(seed, 4 + seed as usize % 12),
            &catalogue,
            &statements,
        );
        // A prohibition shows through once everything is permitted.
        let mut lax = built.policy.clone();
        for action in ACTIONS {
            let mut scopes = <[crate::policy::Scope; 3]>::default();
            scopes[1].term = Some(action.into());
            lax.rules
                .push(crate::policy::Rule::new(Effect::Permit, "s-0", scopes));
        }
        lax.separations.clear();
        let lax = Decider::new(&lax);
        for _ in 0..250 {
            let mut request = random_request(random, &built);
            request.recipient = None;
            let roles = request
                .subject
                .iter()
                .flat_map(|id| bound_to(&built, Kind::Role, id));
            let subject = Vec::from_iter(roles);
            let (mut in_words, mut when_lax) = (Vec::new(), Vec::new());
            for action in bound_to(&built, Kind::Action, &request.action[0]) {
                for resource in bound_to(&built, Kind::Resource, &request.resource[0]) {
                    let mut worded =
                        Request::new("", &action, &resource).in_circumstances(&request);
                    worded.subject.clone_from(&subject);
                    let query = built.stated.interpret(&worded).unwrap();
                    in_words.push(built.stated.decide(&query).decision == Decision::Permit);
                    when_lax.push(lax.decide(&query).decision == Decision::Permit);
                }
            }
            let permits = built.decide(&request) == Decision::Permit;
            let (is_granted, is_forbidden) = (in_words.contains(&true), when_lax.contains(&false));
            assert!(
                !permits || is_granted && !is_forbidden,
                "seed {seed}: {request}"
            );
            assert!(permits || in_words != [true], "seed {seed}: {request}");
            *seen.entry((is_granted, is_forbidden, permits)).or_default() += 1;
        }
    }
    assert!(
        seen[&(true, false, true)] > 150 && seen[&(true, true, false)] > 15,
        "{seen:?}"
    );
}

#[test]
fn bindings_survive_the_graph() {
    for seed in 0..6 {
        let policy = random_build(seed, true).policy;
        assert_eq!(
            Store::from_policy(&policy).to_policy().unwrap().bindings,
            policy.bindings
        );
    }
}

#[test]
fn bindings_that_cannot_work_are_refused() {
    let catalogue = format!("role,RN\n{ATTRIBUTES}");
    let mut policy =
        generate::with_conditions([(Effect::Permit, crate::policy::Condition::named("a"))]);
    policy.rules[0].condition = crate::policy::Condition::all([
        crate::policy::Condition::named("a"),
        crate::policy::Condition::Quantity(
            crate::policy::Fact::amount("euros"),
            crate::policy::Comparison::AtMost,
            1,
        ),
    ]);
    for (statements, cause) in [
        ("bind role nurse to \"rn\"", "no role \"rn\"; write \"RN\""),
        ("bind action view to \"GET\"", "no catalogue lists actions"),
        ("bind fact \"a\" to subject.age", "no attribute subject.age"),
        (
            "bind fact \"a\" to subject.unit > 3",
            "subject.unit is a string",
        ),
        (
            "bind fact \"a\" to subject.unit == subject.level",
            "subject.level is a whole number",
        ),
        (
            "bind fact \"a\" to \"b\"\nbind fact \"b\" to not \"a\"",
            "cycle",
        ),
        ("bind fact \"a\" to \"a\"", "cycle"),
        (
            "bind fact \"a\" to subject.mfa\nbind fact \"A.\" to \"b\"",
            "bound twice",
        ),
        (
            "bind fact \"the amount in euros\" to subject.mfa",
            "this fact is a number",
        ),
    ] {
        let message = Built::try_new(policy.clone(), &catalogue, statements)
            .err()
            .unwrap()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
    for (line, cause) in [
        ("bind role nurse to nothing", "because"),
        ("bind fact \"a\" to true", "because"),
        ("bind role nurse to tag \"x\"", "only a resource"),
        ("bind resource chart to prefix \"\"", "empty"),
        ("bind role nurse to RN", "quotation marks"),
        (
            "bind fact \"a\" to context.ip in 10.0.0.1/8",
            "first address",
        ),
        (
            "bind fact \"a\" to context.ip in fd00::1/8",
            "first address",
        ),
        (
            "bind fact \"a\" to context.ip in ::ffff:a00:0/104",
            "own notation",
        ),
    ] {
        let fault = crate::review::parse(&format!("format 1\n{line}")).unwrap_err();
        assert!(
            fault.line == 2 && fault.message.contains(cause),
            "{line}: {fault:?}"
        );
    }
}

#[test]
fn a_prohibition_is_lost_only_with_a_finding() {
    let mut lost = 0;
    for seed in 0..40 {
        let built = random_build(seed, true);
        let (exported, gaps) = (built.deployed().exported(), built.deployed().gaps());
        let reported =
            BTreeSet::from_iter(gaps.lost_limits.iter().map(|each| each.rule.id.as_str()));
        for (stated, rule) in built.stated.rules.iter().filter_map(|stated| {
            Some((
                stated,
                exported.rules.iter().find(|rule| rule.id == stated.id)?,
            ))
        }) {
            let is_plain = stated
                .scopes()
                .iter()
                .all(|(_, scope)| scope.except.is_empty());
            let reaches_nothing = rule.scopes().iter().any(|(kind, scope)| {
                exported
                    .covered(Effect::Deny, *kind, scope, crate::policy::Reach::Part)
                    .is_empty()
                    && scope.term.is_some()
            });
            let names_all = stated
                .scopes()
                .iter()
                .all(|(_, scope)| scope.term.is_some());
            if stated.effect == Effect::Deny
                && stated.origin != crate::policy::Origin::Separated
                && is_plain
                && names_all
                && reaches_nothing
            {
                assert!(
                    reported.contains(stated.id.as_str()),
                    "seed {seed}: {stated}"
                );
                lost += 1;
            }
        }
    }
    assert!(lost > 5);
}

fn in_ids(rules: &str, catalogue: &str, statements: &str) -> Built {
    let text = format!("format 1\n{rules}");
    let engine = crate::Engine::new(crate::Options::default()).unwrap();
    let build = engine.compile_bytes(&[("a.rules", text)]).unwrap();
    Built::new(build.deployed().policy.clone(), catalogue, statements)
}

/// What `decide` answers, once the XACML is seen to agree.
fn answer(built: &Built, request: serde_json::Value) -> crate::policy::Answer {
    let request: Request = serde_json::from_value(request).unwrap();
    let deployed = built.deployed();
    let query = deployed.exported_query(&request).unwrap();
    let sent = export::xacml_request(deployed.exported(), &Profile::default(), &query).unwrap();
    let answer = deployed.batch([&request]).answer(0).unwrap();
    assert_eq!(
        built.xacml().evaluate(&sent).decision() == XacmlDecision::Permit,
        answer.decision == Decision::Permit,
        "{request}"
    );
    answer
}

#[test]
fn a_binding_may_quote_the_words_that_open_its_fact() {
    use Decision::{Conditional, Permit};
    let decide = |rules: &str, statements: &str| {
        let request = json!({"subject": "clerk", "action": "view", "resource": "file", "attributes": {"subject.mfa": true}});
        answer(&in_ids(rules, ATTRIBUTES, statements), request).decision
    };
    let permit = "clerk may view file if \"owner's consent\"";
    for (name, expected) in [
        ("The owner's consent", Permit),
        ("with the owner's consent", Permit),
        ("without the owner's consent", Conditional),
    ] {
        let binding = format!("bind fact \"{name}\" to subject.mfa");
        assert_eq!(decide(permit, &binding), expected, "{name}");
    }
    // The fact that is worded just so comes first.
    let binding = "bind fact \"the owner's consent\" to subject.mfa";
    let both = format!("{permit}\njudge may view file if \"the owner's consent\"");
    assert_eq!(decide(&both, binding), Conditional);
    let chained = format!("bind fact \"signed\" to \"the owner's consent\"\n{binding}");
    assert_eq!(
        decide(&format!("{permit} and \"signed\""), &chained),
        Permit
    );
}

#[test]
fn a_resource_whose_tags_nobody_gives_has_the_prohibitions_of_them_all() {
    use Decision::{Conditional, Deny, Permit};
    for rules in [
        "clerk may view file\nclerk must not view will",
        "clerk may view anything (except will)",
    ] {
        let built = in_ids(
            &format!("{rules}\njudge may view file"),
            "resource,bare,,,\nresource,shelf,,,public\nresource,box,shelf,,\n",
            "bind resource file to \"bare\", \"shelf\", prefix \"s3:\"\nbind resource will to tag \"will\"",
        );
        let ask = |role: &str, resource: &str, attributes: serde_json::Value| {
            let request = json!({"subject": role, "action": "view", "resource": resource, "attributes": attributes});
            answer(&built, request)
        };
        let is_ban = rules.contains("must not");
        for resource in ["bare", "s3:new"] {
            for unsaid in [json!({}), json!({TAGS: []})] {
                let answer = ask("clerk", resource, unsaid.clone());
                assert_ne!(answer.decision, Permit, "{rules}");
                assert!(!is_ban || answer.decision == Conditional && answer.missing[0].id == TAGS);
                assert_eq!(ask("judge", resource, unsaid).decision, Permit);
            }
            assert_eq!(
                ask("clerk", resource, json!({TAGS: ["untagged"]})).decision,
                Permit
            );
        }
        assert_eq!(ask("clerk", "box", json!({})).decision, Permit);
        let tagged = ask("clerk", "box", json!({TAGS: ["will"]})).decision;
        assert!(tagged != Permit && (!is_ban || tagged == Deny));
    }
}

#[test]
fn an_address_is_outside_a_list_of_ranges_only_if_the_list_has_its_version() {
    use Decision::{Conditional, Deny, Permit};
    for (ranges, expected) in [
        ("10.0.0.0/8", [Deny, Permit, Conditional, Conditional]),
        ("fd00::/8", [Conditional, Conditional, Deny, Permit]),
        ("[10.0.0.0/8, fd00::/8]", [Deny, Permit, Deny, Permit]),
    ] {
        let built = in_ids(
            "clerk may view file\nclerk must not view file if \"in the lobby\"",
            EXTENDED,
            &format!("bind fact \"in the lobby\" to context.ip in {ranges}"),
        );
        let from = |ip: &str| {
            let request = json!({"subject": "clerk", "action": "view", "resource": "file", "attributes": {"context.ip": ip}});
            answer(&built, request).decision
        };
        assert_eq!(
            ["10.1.2.3", "192.0.2.1", "FD00:0::1", "2001:db8::1"].map(from),
            expected
        );
        assert_eq!(
            ["::ffff:10.1.2.3", "::ffff:a01:203"].map(from),
            [Conditional; 2]
        );
    }
}
