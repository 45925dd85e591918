//! The graph as a reader sees it that knows only ODRL, and the graph that format 1 had.

use std::collections::HashMap;

use chrono::Datelike;
use oxigraph::io::{RdfFormat, RdfParser};
use oxigraph::model::Term as Rdf;

use crate::policy::{Condition, Decider, Decision, Kind, Query, TermUse, Value, generate};
use crate::store::names::{expand, individual, term};
use crate::store::{Notation, Store};

/// Objects by subject and property, for ODRL's properties and RDF's lists alone.
struct Odrl(HashMap<(String, String), Vec<String>>);

/// A request's value for each left operand, in a form that orders as the value does.
type Operands = HashMap<String, String>;

fn sortable(text: &str) -> String {
    text.parse::<f64>()
        .map_or_else(|_| text.into(), |number| format!("{number:020.2}"))
}

impl Odrl {
    fn new(store: &Store) -> Self {
        let lexical = |term: Rdf| match term {
            Rdf::NamedNode(node) => node.into_string(),
            Rdf::Literal(literal) => sortable(literal.value()),
            Rdf::BlankNode(node) => node.into_string(),
        };
        let (text, mut all) = (
            store.serialise(Notation::NQuads).unwrap(),
            HashMap::<_, Vec<_>>::new(),
        );
        for quad in RdfParser::from_format(RdfFormat::NQuads)
            .for_slice(&text)
            .map(Result::unwrap)
        {
            let property = quad.predicate.as_str();
            if let Some(name) = property
                .strip_prefix(&expand("odrl:"))
                .or(property.strip_prefix(&expand("rdf:")))
            {
                all.entry((lexical(quad.subject.into()), name.to_owned()))
                    .or_default()
                    .push(lexical(quad.object));
            }
        }
        Self(all)
    }

    fn all(&self, subject: &str, property: &str) -> &[String] {
        self.0
            .get(&(subject.into(), property.into()))
            .map_or(&[], Vec::as_slice)
    }

    fn list(&self, head: &str) -> Vec<&String> {
        match (self.all(head, "first"), self.all(head, "rest")) {
            ([first, ..], [rest, ..]) => [vec![first], self.list(rest)].concat(),
            _ if head == expand("rdf:nil") => Vec::new(),
            _ => panic!("{head} is no list"),
        }
    }

    fn holds(&self, constraint: &str, given: &Operands) -> bool {
        if let [parts, ..] = self.all(constraint, "and") {
            return self.list(parts).iter().all(|part| self.holds(part, given));
        } else if let [parts, ..] = self.all(constraint, "or") {
            return self.list(parts).iter().any(|part| self.holds(part, given));
        }
        let (left, right) = (
            &given[&self.all(constraint, "leftOperand")[0]],
            &self.all(constraint, "rightOperand")[0],
        );
        match self.all(constraint, "operator")[0]
            .rsplit('/')
            .next()
            .unwrap()
        {
            "eq" | "isA" => left == right,
            "lt" => left < right,
            "lteq" => left <= right,
            "gt" => left > right,
            "gteq" => left >= right,
            "isAnyOf" => self.list(right).contains(&left),
            "isNoneOf" => !self.list(right).contains(&left),
            other => panic!("{other}"),
        }
    }

    fn some_rule_applies(&self, sort: &str, given: &Operands) -> bool {
        let slots = [
            ("assignee", "partOf", "requestedRole"),
            ("action", "includedIn", "requestedAction"),
            ("target", "partOf", "requestedResource"),
        ];
        let applies = |rule: &String| {
            let reaches = |(property, link, operand): (&str, &str, &str)| {
                let (named, asked) = (&self.all(rule, property)[0], &given[&expand(operand)]);
                named == asked || self.all(asked, link).contains(named)
            };
            slots.into_iter().all(reaches)
                && self
                    .all(rule, "constraint")
                    .iter()
                    .all(|each| self.holds(each, given))
        };
        self.0
            .iter()
            .filter(|((_, property), _)| property == sort)
            .any(|((policy, _), rules)| {
                assert_eq!(self.all(policy, "conflict"), [expand("odrl:prohibit")]);
                rules.iter().any(applies)
            })
    }
}

/// `None` unless the request gives everything, once, in listed terms.
fn operands(decider: &Decider, query: &Query) -> Option<Operands> {
    let at = query
        .at
        .filter(|_| query.facts.len() == decider.facts.len())?;
    let mut given = Operands::from([
        (expand("timeOfDay"), at.time().to_string()),
        (
            expand("weekday"),
            sortable(&at.weekday().number_from_monday().to_string()),
        ),
        (expand("odrl:dateTime"), at.date().to_string()),
    ]);
    for (name, kind, uses) in [
        ("requestedRole", Kind::Role, &query.roles[..]),
        ("requestedAction", Kind::Action, &query.actions),
        ("requestedResource", Kind::Resource, &query.resources),
        ("odrl:purpose", Kind::Purpose, &query.purposes),
        ("odrl:recipient", Kind::Role, query.recipient.as_slice()),
    ] {
        let [TermUse::Exactly(only)] = uses else {
            return None;
        };
        given.insert(expand(name), term(kind, only).into_string());
    }
    for (id, value) in &query.facts {
        let text = match value {
            Value::Boolean(truth) => truth.to_string(),
            Value::Number(number) => sortable(&number.to_string()),
        };
        given.insert(individual("fact", id).into_string(), text);
    }
    Some(given)
}

#[test]
fn a_reader_of_odrl_alone_permits_what_decide_does() {
    let mut answers = [0, 0];
    for seed in 0..50 {
        let mut policy = generate::policy(seed, 14);
        // ODRL has no exceptions, so with them it permits less.
        policy
            .rules
            .iter_mut()
            .for_each(|rule| rule.overrides.clear());
        let (decider, graph) = (
            Decider::new(&policy),
            Odrl::new(&Store::from_policy(&policy)),
        );
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..600 {
            let request = generate::request(&mut random, &decider);
            let query = request.interpret(&policy.vocabulary).unwrap();
            let Some(given) = operands(&decider, &query) else {
                continue;
            };
            let permits = graph.some_rule_applies("permission", &given)
                && !graph.some_rule_applies("prohibition", &given);
            assert_eq!(
                permits,
                decider.decide(&query).decision == Decision::Permit,
                "seed {seed}: {request}"
            );
            answers[usize::from(permits)] += 1;
        }
    }
    assert!(answers[1] > 40, "{answers:?}");
}

#[test]
fn the_conditions_of_format_1_are_read() {
    let graph = r#"
        @prefix : <urn:ordain:> . @prefix odrl: <http://www.w3.org/ns/odrl/2/> .
        :build :format 1 .
        <urn:ordain:rule:r> a odrl:Prohibition ; :status "enforced" ;
          <http://www.w3.org/ns/prov#wasDerivedFrom> <urn:ordain:sentence:s> ;
          odrl:assignee :anyone ; odrl:action :anyAction ; odrl:target :anything ; odrl:constraint :both .
        :both a odrl:LogicalConstraint ; odrl:and :night, :otherwise .
        :night odrl:leftOperand :timeOfDay ; odrl:operator odrl:gteq ; odrl:rightOperand "01:00:00" ; :until "06:30:00" .
        :otherwise a odrl:LogicalConstraint ; :not :either .
        :either a odrl:LogicalConstraint ; odrl:or :weekend, :audit .
        :weekend odrl:leftOperand :weekday ; odrl:operator odrl:isAnyOf ; odrl:rightOperand 6, 7 .
        :audit odrl:leftOperand odrl:purpose ; odrl:operator odrl:isA ; odrl:rightOperand <urn:ordain:purpose:audit> .
    "#;
    let either = Condition::any([
        Condition::Weekdays([6, 7].into()),
        Condition::Purpose("audit".into()),
    ]);
    let policy = Store::parse("p.ttl", graph.as_bytes())
        .unwrap()
        .to_policy()
        .unwrap();
    assert_eq!(
        policy.rules[0].condition,
        Condition::all([Condition::between(60, 390), either.negated()])
    );
}

#[test]
fn a_list_that_breaks_off_is_refused() {
    let text = Store::from_policy(&generate::policy(1, 60))
        .serialise(Notation::NQuads)
        .unwrap();
    let cut: String = text
        .split_inclusive('\n')
        .filter(|line| !line.contains("#nil>"))
        .collect();
    assert!(
        Store::parse("p.nq", cut.as_bytes())
            .unwrap()
            .to_policy()
            .is_err()
    );
}
