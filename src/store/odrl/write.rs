//! A rule's condition and exclusions as ODRL constraints.

use oxigraph::model::{Literal, NamedNode, Term as Rdf};

use crate::policy::{
    Comparison, Condition, Effect, FactKind, Kind, Lean, Reach, Rule, Scope, Term, TermUse, Truth,
    content_id,
};
use crate::store::names::{SCOPES, everything, individual, node, term};
use crate::store::write::{Writer, number, part};

/// The left operands that stand for the request's roles, action and resource.
const REQUESTED: [&str; 3] = ["requestedRole", "requestedAction", "requestedResource"];

enum Operand {
    One(Rdf),
    List(Vec<Rdf>),
}

fn typed(value: String, datatype: &str) -> Operand {
    Operand::One(Literal::new_typed_literal(value, node(datatype)).into())
}

fn order(comparison: Comparison, holds: bool) -> &'static str {
    match (comparison, holds) {
        (Comparison::AtMost, true) => "odrl:lteq",
        (Comparison::AtMost, false) => "odrl:gt",
        (Comparison::AtLeast, true) => "odrl:gteq",
        (Comparison::AtLeast, false) => "odrl:lt",
    }
}

fn membership(holds: bool) -> &'static str {
    if holds {
        "odrl:isAnyOf"
    } else {
        "odrl:isNoneOf"
    }
}

fn terms<'a>(kind: Kind, names: impl IntoIterator<Item = &'a Term>) -> Operand {
    Operand::List(
        names
            .into_iter()
            .map(|name| term(kind, name).into())
            .collect(),
    )
}

impl Writer<'_> {
    /// ODRL has one kind of link, which passes every rule. A permit's exclusions take back what it should not reach.
    pub fn membership(&mut self, kind: Kind, own: &NamedNode, ancestor: &NamedNode) {
        match kind {
            _ if own == ancestor => {}
            Kind::Role | Kind::Resource => self.add(own, "odrl:partOf", ancestor.clone()),
            Kind::Action => self.add(own, "odrl:includedIn", ancestor.clone()),
            Kind::Purpose => {}
        }
    }

    /// A derived prohibition, such as a separation of duty gives. It has a class of its own, and is not read back.
    pub fn guard(&mut self, document: &NamedNode, guard: &Rule) -> NamedNode {
        let own = individual("guard", &guard.id);
        if self.is_new(&own) {
            self.add(document, "odrl:prohibition", own.clone());
            self.typed(&own, "Guard");
            self.add(
                &own,
                "prov:wasDerivedFrom",
                individual("sentence", &guard.sentence),
            );
            for ((kind, scope), (_, [property, ..])) in guard.scopes().into_iter().zip(SCOPES) {
                let named = scope.term.as_ref().map(|name| term(kind, name));
                self.add(&own, property, named.unwrap_or_else(|| everything(kind)));
            }
            self.constraints(&own, guard, Lean::Wide);
        }
        own
    }

    /// A prohibition also stops a request for anything that has a forbidden part, which ODRL's links do not say.
    pub fn guard_wholes(&mut self, document: &NamedNode, ban: &Rule) {
        let mut guard = Rule {
            id: format!("{}-wholes", ban.id),
            ..ban.clone()
        };
        let mut lists = Vec::new();
        for (kind, scope) in [
            (Kind::Action, &mut guard.action),
            (Kind::Resource, &mut guard.resource),
        ] {
            let (hierarchy, Some(name)) = (&self.policy.vocabulary[kind], &scope.term) else {
                continue;
            };
            let reach = |other: &Term| {
                scope.reach(Effect::Deny, &TermUse::Exactly(other.clone()), hierarchy)
            };
            let mut reached = hierarchy.overlapping(name);
            reached.retain(|other| {
                !hierarchy.concepts[*other].stand_in && reach(other) != Reach::None
            });
            if reached.iter().any(|other| {
                !hierarchy.inherits_prohibitions(&TermUse::Exactly((*other).clone()), name)
            }) {
                lists.push((kind, Vec::from_iter(reached)));
                *scope = Scope::default();
            }
        }
        if !lists.is_empty() {
            let own = self.guard(document, &guard);
            for (kind, reached) in lists {
                self.requested(&own, kind, true, reached);
            }
        }
    }

    /// Adds the constraint that the request's role, action or resource is among these terms, or is not.
    fn requested(&mut self, rule: &NamedNode, kind: Kind, is_among: bool, names: Vec<&Term>) {
        let own = individual("scope", &content_id("x", &(kind, is_among, &names)));
        self.add(rule, "odrl:constraint", own.clone());
        if self.is_new(&own) {
            self.typed(&own, "ScopeConstraint");
            self.test(
                &own,
                node(REQUESTED[kind as usize]),
                membership(is_among),
                terms(kind, names),
            );
        }
    }

    pub fn constraints(&mut self, own: &NamedNode, rule: &Rule, lean: Lean) {
        if !rule.condition.is_always() {
            let condition = self.condition(&rule.condition, lean);
            self.add(own, "odrl:constraint", condition);
        }
        for (kind, scope) in rule.scopes() {
            let hierarchy = &self.policy.vocabulary[kind];
            let is_left_out = |name: &&Term| {
                let used = TermUse::Exactly((*name).clone());
                match kind {
                    Kind::Role => !scope.binds(rule.effect, &[used], hierarchy),
                    _ if lean == Lean::Wide => {
                        scope.reach(rule.effect, &used, hierarchy) == Reach::None
                    }
                    _ => scope.reach(rule.effect, &used, hierarchy) != Reach::Whole,
                }
            };
            let left_out: Vec<&Term> = match &scope.term {
                Some(name) => hierarchy.below(name).filter(is_left_out).collect(),
                None if scope.except.is_empty() => Vec::new(),
                None => hierarchy.terms().filter(is_left_out).collect(),
            };
            if !left_out.is_empty() {
                self.requested(own, kind, false, left_out);
            }
        }
    }

    /// Its cells have names, since the graph's hash is made without blank nodes.
    fn list(&mut self, owner: &NamedNode, predicate: &'static str, members: Vec<Rdf>) {
        let mut last = (owner.clone(), predicate);
        for (place, member) in members.into_iter().enumerate() {
            let cell = part(owner, &format!("item{place}"));
            self.add(&last.0, last.1, cell.clone());
            self.add(&cell, "rdf:first", member);
            last = (cell, "rdf:rest");
        }
        self.add(&last.0, last.1, node("rdf:nil"));
    }

    fn test(&mut self, own: &NamedNode, left: NamedNode, operator: &str, right: Operand) {
        self.typed(own, "odrl:Constraint");
        self.add(own, "odrl:leftOperand", left);
        self.add(own, "odrl:operator", node(operator));
        match right {
            Operand::One(value) => self.add(own, "odrl:rightOperand", value),
            Operand::List(values) => self.list(own, "odrl:rightOperand", values),
        }
    }

    /// ODRL has no negation, so it is pushed down into the operators.
    fn join(&mut self, own: &NamedNode, parts: &[Condition], [all, holds]: [bool; 2], lean: Lean) {
        self.typed(own, "odrl:LogicalConstraint");
        if !holds {
            self.typed(own, "Negation");
        }
        let operand = |part: &Condition| {
            let part = if holds {
                part.clone()
            } else {
                part.clone().negated()
            };
            self.condition(&part, lean).into()
        };
        let operands = parts.iter().map(operand).collect();
        self.list(
            own,
            if all == holds { "odrl:and" } else { "odrl:or" },
            operands,
        );
    }

    /// The term, and then the others that count as it. `lean` is the rule's.
    fn counting_as(
        &self,
        kind: Kind,
        name: &Term,
        holds: bool,
        lean: Lean,
    ) -> (&'static str, Operand) {
        let hierarchy = &self.policy.vocabulary[kind];
        let lean = if holds { lean } else { !lean };
        let counts = |other: &&Term| {
            let used = TermUse::Exactly((*other).clone());
            match Condition::term_truth(hierarchy, Some(&used), name, lean, FactKind::Purpose) {
                Truth::Unknown(_) => lean == Lean::Wide,
                known => known == Truth::True,
            }
        };
        let others: Vec<&Term> = hierarchy
            .overlapping(name)
            .into_iter()
            .filter(|other| *other != name)
            .filter(counts)
            .collect();
        if holds && others.is_empty() {
            return ("odrl:isA", Operand::One(term(kind, name).into()));
        }
        (
            membership(holds),
            terms(kind, [name].into_iter().chain(others)),
        )
    }

    fn condition(&mut self, whole: &Condition, lean: Lean) -> NamedNode {
        let names_terms = whole
            .atoms()
            .iter()
            .any(|atom| matches!(atom, Condition::Purpose(_) | Condition::Recipient(_)));
        let own = individual(
            "condition",
            &content_id("c", &(whole, names_terms && lean == Lean::Wide)),
        );
        if !self.is_new(&own) {
            return own;
        }
        let (mut condition, mut holds) = (whole, true);
        while let Condition::Not(inner) = condition {
            (condition, holds) = (inner, !holds);
        }
        let (left, (operator, right)) = match *condition {
            Condition::Not(_) => unreachable!("negations were taken off"),
            Condition::All(ref parts) | Condition::Any(ref parts) => {
                self.join(
                    &own,
                    parts,
                    [matches!(condition, Condition::All(_)), holds],
                    lean,
                );
                return own;
            }
            Condition::Time { from, to: 1440 } => {
                let start = typed(format!("{:02}:{:02}:00", from / 60, from % 60), "xsd:time");
                (
                    node("timeOfDay"),
                    (order(Comparison::AtLeast, holds), start),
                )
            }
            Condition::Time { from, to } => {
                let ends = [
                    Condition::Time { from, to: 1440 },
                    Condition::Time { from: to, to: 1440 }.negated(),
                ];
                self.typed(&own, "TimeRange");
                self.join(&own, &ends, [true, holds], lean);
                return own;
            }
            Condition::Weekdays(ref days) => {
                let days = days.iter().map(|day| number((*day).into()).into());
                (
                    node("weekday"),
                    (membership(holds), Operand::List(days.collect())),
                )
            }
            Condition::Date(comparison, date) => (
                node("odrl:dateTime"),
                (
                    order(comparison, holds),
                    typed(date.to_string(), "xsd:date"),
                ),
            ),
            Condition::Quantity(ref fact, comparison, bound) => {
                let bound = typed(format!("{:.2}", bound as f64 / 100.0), "xsd:decimal");
                (self.fact(fact), (order(comparison, holds), bound))
            }
            Condition::Purpose(ref name) => (
                node("odrl:purpose"),
                self.counting_as(Kind::Purpose, name, holds, lean),
            ),
            Condition::Recipient(ref name) => (
                node("odrl:recipient"),
                self.counting_as(Kind::Role, name, holds, lean),
            ),
            Condition::Fact(ref fact) => (
                self.fact(fact),
                ("odrl:eq", Operand::One(Literal::from(holds).into())),
            ),
        };
        self.test(&own, left, operator, right);
        own
    }
}
