//! Putting what each bound fact is bound to in its place, in every rule.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use petgraph::graphmap::DiGraphMap;

use super::fault::fault;
use crate::error::Result;
use crate::lexicon::list;
use crate::policy::{
    AttributeTest, AttributeType, Binding, Catalogue, Comparison, Condition, Fact, FactBinding,
    FactKind, Order, Policy, Predicate, Quote, Rule,
};

/// A fact that is bound through others may come to this many tests, and no more.
const MOST_TESTS: usize = 1000;

/// The fact with this id or wording. A document's fact has lost its opening "if the" or "with", which people still quote.
pub fn find<'a>(facts: impl IntoIterator<Item = &'a Fact>, name: &str) -> Option<&'a Fact> {
    let facts = Vec::from_iter(facts);
    let words: Vec<String> = name.split_whitespace().map(str::to_lowercase).collect();
    let opener = list("fact-openers").prefix_of(&words).unwrap_or(0);
    let has_article = words
        .get(opener)
        .is_some_and(|word| list("articles").has(word));
    [0, opener, opener + usize::from(has_article)]
        .into_iter()
        .find_map(|start| {
            let wording = Quote::essence(&words[start..].join(" "));
            facts.iter().copied().find(|fact| {
                fact.id == name
                    || Quote::essence(&fact.text) == wording
                    || fact.kind == FactKind::Ownership && wording == "theirown"
            })
        })
}

#[derive(Default)]
struct Replacements {
    /// By the id of a yes-or-no fact.
    conditions: HashMap<String, Condition>,
    /// The attribute that holds each number.
    numbers: HashMap<String, String>,
}

impl Replacements {
    fn apply(
        &self,
        condition: Condition,
        tests: &mut BTreeMap<String, AttributeTest>,
    ) -> Condition {
        let replaced = condition.map_atoms(&mut |atom| match &atom {
            Condition::Fact(fact) => self.conditions.get(&fact.id).cloned().unwrap_or(atom),
            Condition::Quantity(fact, comparison, bound) => {
                let Some(attribute) = self.numbers.get(&fact.id) else {
                    return atom;
                };
                let order = match comparison {
                    Comparison::AtMost => Order::AtMost,
                    Comparison::AtLeast => Order::AtLeast,
                };
                let test = AttributeTest {
                    attribute: attribute.clone(),
                    predicate: Predicate::Compares(order, *bound),
                };
                let fact = test.fact();
                tests.insert(fact.id.clone(), test);
                Condition::Fact(fact)
            }
            _ => atom,
        });
        without_constants(replaced)
    }
}

fn without_constants(condition: Condition) -> Condition {
    let never = Condition::Any(Vec::new());
    let each = |parts: Vec<Condition>| parts.into_iter().map(without_constants).collect::<Vec<_>>();
    match condition {
        Condition::All(parts) => match each(parts) {
            parts if parts.contains(&never) => never,
            parts => Condition::all(parts),
        },
        Condition::Any(parts) => match each(parts) {
            parts if parts.contains(&Condition::ALWAYS) => Condition::ALWAYS,
            parts => Condition::any(parts),
        },
        Condition::Not(inner) => match without_constants(*inner) {
            inner if inner == never => Condition::ALWAYS,
            inner if inner.is_always() => never,
            inner => inner.negated(),
        },
        atom => atom,
    }
}

/// A binding whose fact the build has.
struct Matched<'a> {
    statement: &'a Option<String>,
    binding: &'a FactBinding,
    /// With the facts that it names by wording or id as the rules have them.
    condition: Condition,
}

fn matched<'a>(policy: &'a Policy, rules: &[Rule]) -> Result<BTreeMap<Fact, Matched<'a>>> {
    let stated = policy.bindings.stated.iter();
    let bindings: Vec<_> = stated
        .filter_map(|(statement, binding)| match binding {
            Binding::Fact(binding) => Some((statement, binding)),
            Binding::Term(_) => None,
        })
        .collect();
    let of_rules = policy.rules.iter().chain(rules);
    let of_rules: BTreeSet<&Fact> = of_rules.flat_map(|rule| rule.condition.facts()).collect();
    let mut found = BTreeMap::new();
    for &(statement, binding) in &bindings {
        let introduced = bindings.iter().flat_map(|(_, other)| other.named_facts());
        let of_a_rule = find(of_rules.iter().copied(), &binding.name);
        let Some(fact) = of_a_rule.or_else(|| find(introduced, &binding.name)) else {
            continue;
        };
        let named: BTreeSet<&Fact> = binding.named_facts().collect();
        let condition = binding
            .condition
            .clone()
            .map_atoms(&mut |atom| match &atom {
                Condition::Fact(other) if named.contains(other) => {
                    let known = of_rules
                        .iter()
                        .copied()
                        .filter(|known| !known.kind.is_number());
                    find(known, &other.text).map_or(atom, |known| Condition::Fact(known.clone()))
                }
                _ => atom,
            });
        let own = Matched {
            statement,
            binding,
            condition,
        };
        if found.insert(fact.clone(), own).is_some() {
            let cause = format!("the fact “{}” is bound twice; keep one", fact.text);
            return Err(fault(policy, statement, cause));
        }
    }
    Ok(found)
}

/// The rules with their bound facts replaced. `tests` gains those that now stand in them.
pub fn substitute(
    policy: &Policy,
    rules: &[Rule],
    tests: &mut BTreeMap<String, AttributeTest>,
) -> Result<Vec<Rule>> {
    let (catalogue, matched) = (&policy.bindings.catalogue, matched(policy, rules)?);
    let mut needs = DiGraphMap::<&Fact, ()>::new();
    for (fact, each) in &matched {
        needs.add_node(fact);
        let others = each.condition.facts();
        for other in others.filter(|other| matched.contains_key(*other)) {
            needs.add_edge(other, fact, ());
        }
    }
    let order = petgraph::algo::toposort(&needs, None).map_err(|cycle| {
        let fact = cycle.node_id();
        let cause = format!("the bindings of “{}” form a cycle", fact.text);
        fault(policy, matched[fact].statement, cause)
    })?;
    let mut replacements = Replacements::default();
    for fact in order {
        let each = &matched[fact];
        let wrong = |cause| fault(policy, each.statement, cause);
        if fact.kind.is_number() {
            let attribute = number_attribute(each.binding, catalogue).map_err(wrong)?;
            replacements.numbers.insert(fact.id.clone(), attribute);
            continue;
        }
        for test in &each.binding.tests {
            check_types(test, catalogue).map_err(wrong)?;
            tests.insert(test.fact().id, test.clone());
        }
        let condition = replacements.apply(each.condition.clone(), tests);
        if condition.atoms().len() > MOST_TESTS {
            return Err(wrong(format!("it comes to more than {MOST_TESTS} tests")));
        }
        replacements.conditions.insert(fact.id.clone(), condition);
    }
    let bound = rules.iter().map(|rule| Rule {
        condition: replacements.apply(rule.condition.clone(), tests),
        ..rule.clone()
    });
    Ok(bound.collect())
}

fn type_of(attribute: &str, catalogue: &Catalogue) -> Result<AttributeType, String> {
    catalogue.attribute_type(attribute).ok_or_else(|| {
        format!("the catalogue has no attribute {attribute}; give it a row of the kind `attribute`")
    })
}

fn number_attribute(binding: &FactBinding, catalogue: &Catalogue) -> Result<String, String> {
    if let Some(test) = binding.tests.first()
        && test.predicate == Predicate::IsTrue
        && binding.condition == Condition::Fact(test.fact())
        && type_of(&test.attribute, catalogue)?.is_number()
    {
        return Ok(test.attribute.clone());
    }
    Err("this fact is a number; bind it to an integer or decimal attribute, with no test".into())
}

fn check_types(test: &AttributeTest, catalogue: &Catalogue) -> Result<(), String> {
    use AttributeType::{Boolean, Ip, Set, String as Text, User};
    let own = type_of(&test.attribute, catalogue)?;
    let other = test.other().map(|other| type_of(other, catalogue));
    let other = other.transpose()?;
    let is_person =
        |id: &String| id == crate::policy::SUBJECT_ID || catalogue.attribute_type(id) == Some(User);
    let fits = match test.predicate {
        Predicate::IsTrue => own == Boolean,
        Predicate::Among(_) => own == Text,
        Predicate::Compares(..) => own.is_number(),
        Predicate::SameAs(_) => {
            own == Text && other == Some(Text) || test.attributes().all(is_person)
        }
        Predicate::Contains(_) => own == Set,
        Predicate::ContainsValueOf(_) => own == Set && other == Some(Text),
        Predicate::InNetworks(_) => own == Ip,
    };
    if test.attributes().any(|id| id == crate::policy::TAGS) {
        return Err("a tag is no test; write `bind resource TERM to tag \"…\"`".into());
    }
    match (fits, test.other().zip(other)) {
        (true, _) => Ok(()),
        (false, None) => Err(format!(
            "`{test}` cannot be tested: {} is {own}",
            test.attribute
        )),
        (false, Some((id, other))) => Err(format!(
            "`{test}` cannot be tested: {} is {own}, and {id} is {other}",
            test.attribute
        )),
    }
}
