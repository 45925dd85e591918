//! Rules and entries in the rule language.

use std::collections::{BTreeSet, HashMap};

use pest::Parser;

use super::Grammar;
use super::rule::{DAYS, UNITS};
use crate::policy::{
    Binding, Comparison, Condition, Directive, Effect, FactBinding, FactKind, Kind, Limit,
    LimitKind, Origin, OwnVerdict, Part, Policy, Quote, Restriction, Rule, Scope, Sentence,
    Signature, Target, Written,
};

pub fn text(words: &str) -> String {
    format!(
        "\"{}\"",
        words
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace(char::is_control, " ")
    )
}

/// Bare, if the grammar reads it back whole.
pub(super) fn term(words: &str) -> String {
    let read = Grammar::parse(super::Rule::term, words)
        .ok()
        .and_then(|mut pairs| pairs.next());
    let is_plain =
        read.is_some_and(|pair| pair.as_str() == words && super::rule::words(&pair) == words);
    if is_plain && !["one", "do", "what"].contains(&words.split(' ').next().unwrap_or_default()) {
        words.into()
    } else {
        text(words)
    }
}

fn word(value: &impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

fn exclusions(scope: &Scope) -> String {
    let terms: Vec<String> = scope.except.iter().map(|excluded| term(excluded)).collect();
    if terms.is_empty() {
        String::new()
    } else {
        format!(" (except {})", terms.join(", "))
    }
}

fn scope(scope: &Scope, everything: &str) -> String {
    scope
        .words
        .as_deref()
        .map_or_else(|| everything.into(), term)
        + &exclusions(scope)
}

fn verb(words: &str) -> String {
    if words.contains(' ') {
        text(words)
    } else {
        term(words)
    }
}

pub(super) fn condition(whole: &Condition) -> String {
    let nested = |part: &Condition| match part {
        Condition::All(_) | Condition::Any(_) => format!("({})", condition(part)),
        _ => condition(part),
    };
    let joined =
        |parts: &[Condition], word: &str| parts.iter().map(nested).collect::<Vec<_>>().join(word);
    match whole {
        Condition::All(parts) => joined(parts, " and "),
        Condition::Any(parts) => joined(parts, " or "),
        Condition::Not(inner) => format!("not {}", nested(inner)),
        Condition::Weekdays(days) => {
            format!(
                "on {}",
                days.iter()
                    .map(|day| DAYS[usize::from(day + 6) % 7])
                    .collect::<Vec<_>>()
                    .join("/")
            )
        }
        Condition::Quantity(fact, comparison, bound) => format!(
            "{} is at {} {}",
            if fact.kind == FactKind::Amount {
                fact.text.clone()
            } else {
                text(&fact.text)
            },
            if *comparison == Comparison::AtMost {
                "most"
            } else {
                "least"
            },
            *bound as f64 / 100.0
        ),
        Condition::Purpose(purpose) => format!("for {}", term(purpose)),
        Condition::Recipient(role) => format!("to {}", term(role)),
        Condition::Fact(fact) if fact.kind != FactKind::Ownership => text(&fact.text),
        Condition::Fact(_) | Condition::Time { .. } | Condition::Date(..) => whole.to_string(),
    }
}

fn limit(
    Limit {
        kind,
        minutes,
        words,
    }: &Limit,
) -> String {
    let (unit, size) = UNITS
        .into_iter()
        .find(|(_, size)| minutes % size == 0)
        .unwrap_or(UNITS[5]);
    let kind = match kind {
        LimitKind::KeepAtLeast => "for at least",
        LimitKind::KeepAtMost => "for at most",
        LimitKind::Deadline => "within",
    };
    let plain = format!(
        "{kind} {} {unit}{}",
        minutes / size,
        if *minutes == size { "" } else { "s" }
    );
    if plain == *words {
        plain
    } else {
        format!("{plain} worded {}", text(words))
    }
}

fn quote(
    Quote {
        words,
        context,
        document,
    }: &Quote,
) -> Vec<String> {
    let place = document.iter().map(|name| format!("in {}", text(name)));
    [text(words)]
        .into_iter()
        .chain(place)
        .chain(context.iter().map(|above| format!("under {}", text(above))))
        .collect()
}

pub fn rule_text(
    Written {
        rule,
        separated_from,
        widened,
        overrides,
        yields_to,
    }: &Written,
) -> String {
    let resource = scope(
        &rule.resource,
        if *widened {
            "what its document names"
        } else {
            "anything"
        },
    );
    let action = match &rule.action.words {
        Some(words) => verb(words) + &exclusions(&rule.action),
        None => format!("do anything{} with", exclusions(&rule.action)),
    };
    if let Some(other) = separated_from {
        return format!(
            "no {} may both {action} and {} {resource}",
            scope(&rule.subject, "one"),
            verb(other)
        );
    }
    let modal = match rule.effect {
        Effect::Permit => "may",
        Effect::Deny => "must not",
        Effect::Oblige => "must",
    };
    let mut clauses = vec![format!(
        "{} {modal} {action} {resource}",
        scope(&rule.subject, "anyone")
    )];
    match (&rule.condition, rule.origin) {
        (Condition::Not(inner), Origin::Gate) if rule.effect == Effect::Deny => {
            clauses.push(format!("unless {}", condition(inner)))
        }
        (Condition::Not(inner), Origin::Required) => {
            clauses.extend([format!("unless {}", condition(inner)), "as required".into()])
        }
        (other, origin) => {
            clauses.extend((!other.is_always()).then(|| format!("if {}", condition(other))));
            let is_plain = origin == Origin::Stated
                || origin == Origin::Described && rule.held_because.is_empty();
            clauses.extend(
                (!is_plain).then(|| format!("as {}", word(&origin).replace("gate", "a gate"))),
            );
        }
    }
    clauses.extend(rule.limit.iter().map(limit));
    clauses.extend(
        overrides
            .iter()
            .map(|cited| format!("overrides {}", quote(cited).join(" "))),
    );
    clauses.extend(
        yields_to
            .iter()
            .map(|cited| format!("yields to {}", quote(cited).join(" "))),
    );
    clauses.extend(
        rule.held_because
            .iter()
            .map(|reason| format!("held because {}", text(reason))),
    );
    clauses.join(", ")
}

fn verdict_lines(own: &OwnVerdict) -> Vec<String> {
    let mut lines = vec![format!(
        "requirement {} of {} is {} in {}",
        text(&own.requirement),
        text(&own.regulation),
        word(&own.verdict).replace('-', " "),
        text(&own.document)
    )];
    lines.extend(
        own.worded
            .iter()
            .map(|words| format!("worded {}", text(words))),
    );
    for (opener, quotes) in [("about", &own.about), ("despite", &own.despite)] {
        lines.extend(
            quotes
                .iter()
                .map(|cited| format!("{opener} {}", quote(cited).join(" "))),
        );
    }
    lines
}

fn restriction_text(restriction: &Restriction) -> String {
    match restriction {
        Restriction::NotInForce => "is not in force".into(),
        Restriction::OnlyIf(limit) => format!("applies only if {}", condition(limit)),
        Restriction::LeavesOut(role) => format!("grants nothing to {}", term(role)),
    }
}

/// With no line end after it.
pub fn entry_text(directive: &Directive, signature: &Signature) -> String {
    let part = |Part { section, document }: &Part| {
        section
            .iter()
            .map(|number| format!("section {number} of "))
            .collect::<String>()
            + &text(document)
    };
    let mut lines = match directive {
        Directive::Correct(correction) => {
            let mut lines = quote(&correction.quote);
            lines[0].insert_str(0, "sentence ");
            lines.extend(
                correction
                    .class
                    .map(|class| format!("class {}", word(&class))),
            );
            lines.extend(Some(word(&correction.kind)).filter(|verdict| verdict != "class"));
            lines.extend(correction.rules.iter().map(rule_text));
            lines
        }
        Directive::Overrule(own) => verdict_lines(own),
        Directive::Restrict(document, restriction) => {
            vec![format!(
                "document {} {}",
                text(document),
                restriction_text(restriction)
            )]
        }
        Directive::Bind(binding) => vec![binding_text(binding)],
        Directive::Rule(written) => vec![rule_text(written)],
        Directive::Term(kind, name) => vec![format!("{} {}", word(kind), term(name))],
        Directive::Same(other, name) => {
            vec![format!("{} is the same as {}", term(other), term(name))]
        }
        Directive::Beneath(narrower, broader, is) => {
            vec![format!(
                "{} is {}a kind of {}",
                term(narrower),
                if *is { "" } else { "not " },
                term(broader)
            )]
        }
        Directive::Prevails(winner, loser) => {
            vec![format!("{} prevails over {}", part(winner), part(loser))]
        }
        Directive::Waive(finding, quotes) => [format!("waive {finding}")]
            .into_iter()
            .chain(
                quotes
                    .iter()
                    .map(|cited| format!("about {}", quote(cited).join(" "))),
            )
            .collect(),
    };
    let Signature {
        by,
        on,
        because,
        until,
    } = signature;
    lines.extend(
        because
            .iter()
            .map(|reason| format!("because {}", text(reason))),
    );
    lines.extend(until.map(|day| format!("until {day}")));
    let signed: Vec<String> = by
        .iter()
        .map(|author| format!("by {}", text(author)))
        .chain(on.map(|day| format!("on {day}")))
        .collect();
    lines.extend((!signed.is_empty()).then(|| signed.join(" ")));
    lines.join("\n  ")
}

/// Turns a build's sentences and rules back into what a person would write.
pub struct Printer<'a> {
    policy: &'a Policy,
    sentences: HashMap<&'a str, &'a Sentence>,
    rules: HashMap<&'a str, &'a Rule>,
    by_sentence: HashMap<&'a str, Vec<&'a Rule>>,
    /// By a rule's id, the sentences of the rules that override it.
    overridden_by: HashMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Printer<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        let (mut by_sentence, mut overridden_by) = (
            HashMap::<_, Vec<_>>::new(),
            HashMap::<_, BTreeSet<_>>::new(),
        );
        for rule in &policy.rules {
            by_sentence
                .entry(rule.sentence.as_str())
                .or_default()
                .push(rule);
            rule.overrides.iter().for_each(|id| {
                _ = overridden_by
                    .entry(id.as_str())
                    .or_default()
                    .insert(rule.sentence.as_str())
            });
        }
        Self {
            policy,
            sentences: policy.sentences_by_id(),
            rules: policy.rules_by_id(),
            by_sentence,
            overridden_by,
        }
    }

    pub fn quote(&self, sentence: &Sentence) -> Quote {
        let context = sentence
            .context()
            .filter_map(|id| self.sentences.get(id.as_str()));
        let document = self
            .policy
            .documents
            .iter()
            .find(|document| document.path == sentence.doc);
        Quote {
            words: sentence.text.clone(),
            context: context.map(|above| above.text.clone()).collect(),
            document: document.map(|document| document.name.clone()),
        }
    }

    /// A sentence's rules, then its separations of duty.
    pub fn rules(&self, sentence: &Sentence) -> Vec<Written> {
        let quotes = |ids: BTreeSet<&str>| {
            let cited = ids
                .into_iter()
                .filter_map(|id| self.sentences.get(id))
                .map(|other| self.quote(other));
            cited.collect()
        };
        let written = |rule: Rule, separated_from| {
            let concept = rule
                .resource
                .term
                .as_ref()
                .and_then(|term| self.policy.vocabulary[Kind::Resource].concepts.get(term));
            let overridden = rule
                .overrides
                .iter()
                .filter_map(|id| Some(self.rules.get(id.as_str())?.sentence.as_str()));
            let mut overriding = self
                .overridden_by
                .get(rule.id.as_str())
                .cloned()
                .unwrap_or_default();
            overriding.remove(sentence.id.as_str());
            Written {
                widened: concept.is_some_and(|concept| concept.stand_in),
                overrides: quotes(overridden.collect()),
                yields_to: quotes(overriding),
                separated_from,
                rule,
            }
        };
        let separations = self
            .policy
            .separations
            .iter()
            .filter(|each| each.sentence == sentence.id)
            .map(|each| {
                let action = Scope {
                    term: Some(each.actions[0].term.clone()),
                    words: Some(each.actions[0].words.clone()),
                    ..Scope::default()
                };
                let rule = Rule::new(
                    Effect::Deny,
                    &sentence.id,
                    [each.subject.clone(), action, each.resource.clone()],
                );
                written(rule, Some(each.actions[1].words.clone()))
            });
        let own = self
            .by_sentence
            .get(sentence.id.as_str())
            .into_iter()
            .flatten();
        own.map(|&rule| written(rule.clone(), None))
            .chain(separations)
            .collect()
    }

    /// A `.rules` file that states every rule of the documents as it stands.
    pub fn file(&self) -> String {
        let entry = |sentence: &Sentence| {
            let rules = Some(self.rules(sentence))
                .filter(|rules| !rules.is_empty() && !sentence.is_review())?;
            let correction = crate::policy::Correction {
                quote: self.quote(sentence),
                kind: crate::policy::ReviewKind::Replace,
                class: None,
                rules,
            };
            Some(format!(
                "\n{}\n",
                entry_text(&Directive::Correct(correction), &Signature::default())
            ))
        };
        format!(
            "format {}\n{}",
            super::FORMAT,
            self.policy
                .sentences
                .iter()
                .filter_map(entry)
                .collect::<String>()
        )
    }
}

/// Up to and with `to`. With no kind, it is a fact's.
pub fn bind_opening(kind: Option<Kind>, words: &str) -> String {
    match kind {
        Some(kind) => format!("bind {kind} {} to", term(words)),
        None => format!("bind fact {} to", text(words)),
    }
}

fn binding_text(binding: &Binding) -> String {
    match binding {
        Binding::Fact(binding) => {
            let to = formula_text(&binding.condition, binding);
            format!("{} {to}", bind_opening(None, &binding.name))
        }
        Binding::Term(binding) => {
            let target = |target: &Target| match target {
                Target::Entry(id) => text(id),
                Target::Prefix(prefix) => format!("prefix {}", text(prefix)),
                Target::Tag(tag) => format!("tag {}", text(tag)),
            };
            let partly = binding.partly.iter();
            let partly = partly.map(|each| format!("part of {}", target(each)));
            let mut targets: Vec<String> =
                binding.wholly.iter().map(target).chain(partly).collect();
            if targets.is_empty() {
                targets.push("nothing".into());
            }
            let opening = bind_opening(Some(binding.kind), &binding.words);
            format!("{opening} {}", targets.join(", "))
        }
    }
}

fn formula_text(condition: &Condition, binding: &FactBinding) -> String {
    let nested = |part: &Condition| match part {
        Condition::All(_) | Condition::Any(_) => format!("({})", formula_text(part, binding)),
        _ => formula_text(part, binding),
    };
    let joined =
        |parts: &[Condition], word| parts.iter().map(nested).collect::<Vec<_>>().join(word);
    match condition {
        Condition::All(parts) | Condition::Any(parts) if parts.is_empty() => {
            condition.is_always().to_string()
        }
        Condition::All(parts) => joined(parts, " and "),
        Condition::Any(parts) => joined(parts, " or "),
        Condition::Not(inner) => format!("not {}", nested(inner)),
        Condition::Fact(fact) if binding.is_test(fact) => fact.id.clone(),
        atom => self::condition(atom),
    }
}
