//! The evaluator on small policies, and the helpers that write them.

use super::*;

pub fn call(name: &str, arguments: impl IntoIterator<Item = Expression>) -> Expression {
    Expression::Apply(Function::named(name), arguments.into_iter().collect())
}

pub fn rule(id: &str, effect: Effect, condition: Option<Expression>) -> Node {
    Node::new(id, "", Body::Rule { effect, condition })
}

pub fn policy(id: &str, algorithm: Algorithm, rules: Vec<Node>) -> Node {
    let variables = Default::default();
    Node::new(
        id,
        "",
        Body::Policy {
            algorithm,
            variables,
            rules,
        },
    )
}

pub fn set(id: &str, algorithm: Algorithm, children: Vec<Node>) -> Node {
    Node::new(
        id,
        "",
        Body::PolicySet {
            algorithm,
            children,
        },
    )
}

pub fn attribute(id: &str, kind: DataType) -> Designator {
    Designator {
        category: CATEGORIES[3].1.into(),
        id: id.into(),
        kind,
        issuer: None,
        must_be_present: false,
    }
}

const FIRST: Algorithm = Algorithm::FirstApplicable;

#[test]
fn an_id_that_recurs_is_refused() {
    let permit = || rule("r", Effect::Permit, None);
    let one = || policy("p", FIRST, vec![permit()]);
    let parse = |node: Node| XacmlPolicy::parse(&to_xml(&node)).map_err(|error| error.to_string());
    assert!(
        parse(policy("p", FIRST, vec![permit(), permit()]))
            .unwrap_err()
            .contains("two rules of p")
    );
    let nested = set("s", FIRST, vec![one(), set("t", FIRST, vec![one()])]);
    assert!(
        parse(nested)
            .unwrap_err()
            .contains("two policies have the id p")
    );
    let newer = Node {
        version: "2".into(),
        ..one()
    };
    assert!(parse(set("s", FIRST, vec![one(), newer])).is_ok());

    let versions = Default::default();
    let reference = Node::new(
        "p",
        "",
        Body::Reference {
            to_set: false,
            versions,
        },
    );
    let root = to_xml(&set("s", FIRST, vec![reference]));
    let [full, empty] = [one(), policy("p", FIRST, Vec::new())].map(|node| to_xml(&node));
    assert!(XacmlPolicy::parse_with(("s", &root), &[("a", &full), ("b", &full)]).is_ok());
    assert!(XacmlPolicy::parse_with(("s", &root), &[("a", &full), ("b", &empty)]).is_err());
}

#[test]
fn the_deciding_rules_are_named() {
    let never = Expression::Value(Value::boolean(false));
    let rules = vec![
        rule("idle", Effect::Deny, Some(never)),
        rule("grant", Effect::Permit, None),
        rule("ban", Effect::Deny, None),
        rule("again", Effect::Permit, None),
    ];
    for (algorithm, expected) in [
        (FIRST, vec!["grant"]),
        (Algorithm::Overrides(Effect::Deny), vec!["ban"]),
        (Algorithm::Overrides(Effect::Permit), vec!["grant", "again"]),
    ] {
        let deployed = XacmlPolicy::parse(&to_xml(&policy("p", algorithm, rules.clone()))).unwrap();
        let steps = deployed.explain(&XacmlRequest::default());
        let deciding = steps.iter().filter(|step| step.is_rule && step.decides);
        assert_eq!(deciding.map(|step| &step.id).collect::<Vec<_>>(), expected);
        assert_eq!(steps[1].decision, XacmlDecision::NotApplicable);
    }
}

#[test]
fn a_missing_attribute_is_named_in_the_status() {
    let needed = Designator {
        must_be_present: true,
        ..attribute("urn:x:badge", DataType::Boolean)
    };
    let condition = call("boolean-one-and-only", [Expression::Designator(needed)]);
    let node = policy("p", FIRST, vec![rule("r", Effect::Permit, Some(condition))]);
    let response = XacmlPolicy::parse(&to_xml(&node))
        .unwrap()
        .evaluate(&XacmlRequest::default());
    assert!(
        response
            .to_xml()
            .contains("<MissingAttributeDetail AttributeId=\"urn:x:badge\"")
    );
    let json: serde_json::Value = serde_json::from_str(&response.to_json()).unwrap();
    assert_eq!(
        json["Response"][0]["Status"]["StatusDetail"][0]["AttributeId"],
        "urn:x:badge"
    );
}
