//! Cedar. A Cedar request has one action, resource and purpose, so ask once for each combination.

use std::collections::{BTreeSet, HashMap};

use chrono::{Datelike, NaiveDate};

use super::attributes::in_cedar;
use super::cedar_ids::{self, Entries};
use super::cedar_string::quoted;
use super::logic::{Field, Logic, Question, Test, exactly};
use super::profile::{Names, Profile};
use super::xacml::describe;
use crate::error::Result;
use crate::policy::{Comparison, Decider, Effect, Kind, Policy, Reach, Rule, Term, TermUse};

/// A field's name in the context.
pub(super) fn key(field: &Field) -> String {
    match field {
        Field::Fact(fact) => format!("fact:{}", fact.id),
        Field::Time => "minute".into(),
        other => format!("{other:?}").to_lowercase(),
    }
}

pub(super) fn date_number(date: NaiveDate) -> i64 {
    i64::from(date.year()) * 10_000 + i64::from(date.month() * 100 + date.day())
}

/// Cedar skips a policy that errs, and has no test of a value's type that cannot err. So where a value of the wrong
/// type could switch a `forbid` off, every `permit` that the `forbid` overlaps is made to err on it.
struct TypeGuards<'a> {
    decider: &'a Decider,
    /// For each resource, the prohibitions that reach it, with the fields whose type they rely on.
    by_resource: HashMap<&'a Term, Vec<(&'a Rule, &'a Field)>>,
}

fn fields(test: &Test) -> BTreeSet<&Field> {
    let mut found = BTreeSet::new();
    test.fields(&mut found);
    found
}

/// A value of another type equals no listed string, and so would pass for "none of these".
fn is_text(field: &Field) -> bool {
    matches!(field, Field::Purpose | Field::Recipient)
}

/// `<` errs on anything but a Long. Weekdays and truth values are only tested for equality, which cannot err.
fn is_ordered(field: &Field) -> bool {
    match field {
        Field::Fact(fact) => fact.kind.is_number(),
        other => matches!(other, Field::Time | Field::Date),
    }
}

impl<'a> TypeGuards<'a> {
    fn new(decider: &'a Decider, tests: &'a [Test]) -> Self {
        let mut by_resource: HashMap<_, Vec<_>> = HashMap::new();
        let rules = decider.rules.iter().zip(tests);
        for (ban, test) in rules.filter(|(rule, _)| rule.effect == Effect::Deny) {
            for field in fields(test)
                .into_iter()
                .filter(|field| is_text(field) || is_ordered(field))
            {
                for resource in
                    decider.covered(Effect::Deny, Kind::Resource, &ban.resource, Reach::Part)
                {
                    by_resource.entry(resource).or_default().push((ban, field));
                }
            }
        }
        Self {
            decider,
            by_resource,
        }
    }

    fn clauses(&self, permit: &Rule, test: &Test) -> String {
        let covered = |kind, scope| {
            self.decider
                .covered(Effect::Permit, kind, scope, Reach::Whole)
        };
        let actions = exactly(covered(Kind::Action, &permit.action));
        let shares_action = |ban: &Rule| {
            let hierarchy = &self.decider.vocabulary[Kind::Action];
            actions
                .iter()
                .any(|action| ban.action.reach(Effect::Deny, action, hierarchy) != Reach::None)
        };
        let mut guarded = fields(test);
        guarded.retain(|field| is_text(field));
        for resource in covered(Kind::Resource, &permit.resource) {
            let bans = self.by_resource.get(resource).into_iter().flatten();
            guarded.extend(
                bans.filter(|(ban, _)| shares_action(ban))
                    .map(|(_, field)| *field),
            );
        }
        let clause = |field: &Field| {
            let key = quoted(&key(field));
            let (probe, kind) = if is_text(field) {
                ("like \"*\"", "String")
            } else {
                ("* 0 == 0", "Long")
            };
            format!(
                "\n// Permits nothing if this is not a {kind}.\nwhen {{ if context has {key} then context[{key}] {probe} else true }}"
            )
        };
        guarded.into_iter().map(clause).collect()
    }
}

pub fn cedar(policy: &Policy, decider: &Decider, profile: &Profile) -> Result<String> {
    let names = profile.names(decider)?;
    let (logic, sentences) = (Logic(decider), policy.sentences_by_id());
    let tests: Vec<Test> = (0..decider.rules.len())
        .map(|index| logic.applies(index))
        .collect();
    let guards = TypeGuards::new(decider, &tests);
    let (entries, catalogue) = (Entries::new(&decider.systems), &decider.systems.catalogue);
    let bans = decider.rules.iter().zip(&tests);
    let bans = bans.filter_map(|(rule, test)| (rule.effect == Effect::Deny).then_some(test));
    let guards_of_bans = cedar_ids::guards(catalogue, bans);
    let attribute_guards = |test: &Test| {
        let own = cedar_ids::guards(catalogue, [test]);
        let clauses = own.union(&guards_of_bans);
        String::from_iter(clauses.map(|guard| format!("\nwhen {{ {guard} }}")))
    };
    let statement = |(rule, test): (&Rule, &Test)| {
        let sentence = sentences.get(rule.sentence.as_str()).copied();
        let document = policy
            .documents
            .iter()
            .find(|document| Some(&document.path) == sentence.map(|sentence| &sentence.doc))
            .map_or("", |document| &document.name);
        let parts = if let Test::All(parts) = test {
            &parts[..]
        } else {
            std::slice::from_ref(test)
        };
        let clauses: String = parts
            .iter()
            .map(|part| {
                if let Test::Not(inner) = part {
                    format!("\nunless {{ {} }}", expression(&names, &entries, inner))
                } else {
                    format!("\nwhen {{ {} }}", expression(&names, &entries, part))
                }
            })
            .collect();
        let duties = if rule.duties.is_empty() {
            String::new()
        } else {
            format!(
                "@duties({})\n",
                quoted(&rule.duties.iter().cloned().collect::<Vec<_>>().join(" "))
            )
        };
        let (effect, guards) = if rule.effect == Effect::Permit {
            (
                "permit",
                guards.clauses(rule, test) + &attribute_guards(test),
            )
        } else {
            ("forbid", String::new())
        };
        format!(
            "@id({})\n@source({})\n{duties}{effect} (principal, action, resource){clauses}{guards};\n",
            quoted(&rule.id),
            quoted(&describe(rule, sentence, document))
        )
    };
    Ok(decider
        .rules
        .iter()
        .zip(&tests)
        .filter(|(_, test)| **test != Test::FALSE)
        .map(statement)
        .collect::<Vec<_>>()
        .join("\n"))
}

fn expression(names: &Names, entries: &Entries, test: &Test) -> String {
    let (catalogue, expression) = (&entries.systems.catalogue, |test: &Test| {
        expression(names, entries, test)
    });
    let list = |field: &Field, values: &BTreeSet<TermUse>, prefix: &str| {
        format!(
            "[{}]",
            values
                .iter()
                .map(|used| format!("{prefix}{}", quoted(&names.value(field.kind(), used))))
                .collect::<Vec<_>>()
                .join(", ")
        )
    };
    let joined = |parts: &[Test], sign: &str| {
        format!(
            "({})",
            parts.iter().map(expression).collect::<Vec<_>>().join(sign)
        )
    };
    let (given, value) = (
        |field: &Field| format!("context has {}", quoted(&key(field))),
        |field: &Field| format!("context[{}]", quoted(&key(field))),
    );
    match test {
        Test::All(parts) | Test::Any(parts) if parts.is_empty() => {
            (*test == Test::TRUE).to_string()
        }
        Test::All(parts) => joined(parts, " && "),
        Test::Any(parts) => joined(parts, " || "),
        Test::Not(inner) => format!("!({})", expression(inner)),
        Test::Named(_, inner) => expression(inner),
        Test::Attribute(test, truth) => in_cedar(catalogue, test, *truth),
        Test::Selected(selector) => cedar_ids::is_selected(selector),
        Test::Has(field @ (Field::Role | Field::Action | Field::Resource), values)
            if catalogue.lists(field.kind()) =>
        {
            entries.is_among(field.kind(), values)
        }
        Test::Within(Field::Action | Field::Resource, values) if values.is_empty() => {
            "false".into()
        }
        Test::Within(field, values) if values.is_empty() => format!("!({})", given(field)),
        Test::Has(Field::Role, values) => {
            format!(
                "principal.roles.containsAny({})",
                list(&Field::Role, values, "")
            )
        }
        Test::Has(Field::Action, values) | Test::Within(Field::Action, values) => {
            format!("action in {}", list(&Field::Action, values, "Action::"))
        }
        Test::Has(Field::Resource, values) | Test::Within(Field::Resource, values) => {
            format!(
                "{}.contains(resource.kind)",
                list(&Field::Resource, values, "")
            )
        }
        Test::Has(field, values) => format!(
            "({} && {}.contains({}))",
            given(field),
            list(field, values, ""),
            value(field)
        ),
        Test::Within(field, values) => {
            format!(
                "(if {} then {}.contains({}) else true)",
                given(field),
                list(field, values, ""),
                value(field)
            )
        }
        Test::Count(field, ..) => given(field),
        Test::Is(field, question) => {
            let (value, sign) = (value(field), |comparison: &Comparison| {
                if *comparison == Comparison::AtMost {
                    "<="
                } else {
                    ">="
                }
            });
            let asked = match question {
                Question::Equals(truth) => format!("{value} == {truth}"),
                Question::Between(from, to) => format!("{value} >= {from} && {value} < {to}"),
                Question::AmongDays(days) => {
                    format!("{:?}.contains({value})", days.iter().collect::<Vec<_>>())
                }
                Question::Date(comparison, date) => {
                    format!("{value} {} {}", sign(comparison), date_number(*date))
                }
                Question::Hundredths(comparison, bound) => {
                    format!("{value} {} {bound}", sign(comparison))
                }
            };
            format!("({} && {asked})", given(field))
        }
    }
}
