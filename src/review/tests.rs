use super::*;
use crate::policy::{Condition, Directive, FactKind, Rule, Scope, generate};

/// The language has no ids for facts, and conditions are kept in the order of their ids.
fn with_ids_from_words(condition: Condition) -> Condition {
    condition.map_atoms(&mut |atom| match atom {
        Condition::Fact(fact) if fact.kind == FactKind::Boolean => Condition::named(&fact.text),
        other => other,
    })
}

#[test]
fn any_rule_is_read_back_as_it_was_printed() {
    let meaning = |rule: &Rule| {
        let scopes = rule
            .scopes()
            .map(|(_, scope): (_, &Scope)| (scope.words.clone(), scope.except.clone()));
        let facts: Vec<String> = rule
            .condition
            .facts()
            .map(|fact| fact.text.to_lowercase())
            .collect();
        (
            rule.effect,
            rule.origin,
            scopes,
            rule.limit.clone(),
            rule.held_because.clone(),
            rule.condition.atoms().len(),
            facts.len(),
        )
    };
    for policy in (0..60).map(|seed| generate::policy(seed, 12)) {
        let printer = Printer::new(&policy);
        for written in policy
            .sentences
            .iter()
            .flat_map(|sentence| printer.rules(sentence))
        {
            let text = rule_text(&written);
            let read = parse_rules(&text)
                .unwrap_or_else(|fault| panic!("{text}: {fault:?}"))
                .remove(0);
            assert_eq!(meaning(&read.rule), meaning(&written.rule), "{text}");
            assert_eq!(
                read.rule.condition,
                with_ids_from_words(written.rule.condition),
                "{text}"
            );

            assert_eq!(
                (read.overrides, read.separated_from),
                (written.overrides, written.separated_from)
            );
        }
    }
}

const EVERY_STATEMENT: &str = r#"format 1

sentence "They may \"sign\" it # now."
  in "a.md"
  under "Clerks"
  class policy
  replace
  "head of research and sales" (except trainee) may sign deed, if (on Mon/Tue or their own) and the amount in euros is at most 9.5
  anyone must not do anything (except view) with what its document names, unless "a judge agrees"
  no one may both raise and "sign off" order
  by "audit" on 2026-03-02

role night porter

checker is not a kind of clerk

tallyman is the same as clerk

section 3.1(a) of "a.md" prevails over "b.md"

clerk must keep deed, for at least 7 years

waive permit-deny
  about "One." in "a.md"
  about "Two."
  because "agreed"
  until 2027-01-31
  by "audit"
"#;

#[test]
fn every_statement_prints_as_it_was_written() {
    let printed = parse(EVERY_STATEMENT)
        .unwrap()
        .iter()
        .fold(String::new(), |file, entry| {
            append(&file, &entry_text(&entry.directive, &entry.signature))
        });
    assert_eq!(printed, EVERY_STATEMENT);
}

#[test]
fn a_fault_has_its_place_and_a_remedy() {
    let cases = [
        ("clerk can view deed", 2, 7, "write `may`"),
        (
            "clerk may view deed on weekdays",
            2,
            21,
            "start a condition with `if`",
        ),
        (
            "clerk may view deed if between 08:00 and 25:00",
            2,
            42,
            "no such time",
        ),
        ("sentense \"A.\"", 2, 1, "write `sentence`"),
        ("sentence \"A.\"\nreject", 3, 1, "indent `reject`"),
        ("sentence \"A.\n  reject", 2, 10, "not closed"),
        ("sentence \"A.\"\n  class polcy", 3, 9, "write policy"),
        ("sentence \"A.\"", 2, 1, "add an indented line"),
        ("waive f-1\n  by \"audit\"", 2, 1, "needs the lines"),
        (
            &format!("a may b c if {}their own", "not ".repeat(9000)),
            2,
            1,
            "split the rule",
        ),
    ];
    for (text, line, column, remedy) in cases {
        let fault = parse(&format!("format 1\n{text}")).unwrap_err();
        assert!(
            (fault.line, fault.column) == (line, column) && fault.message.contains(remedy),
            "{text}: {fault:?}"
        );
    }
    assert!(
        parse("format 2")
            .unwrap_err()
            .message
            .contains("upgrade ordain")
    );
    assert!(
        parse("clerk may view deed")
            .unwrap_err()
            .message
            .contains("format 1")
    );
}

#[test]
fn an_edit_keeps_comments_order_and_line_ends() {
    let file = "# Ours\r\nformat 1\r\nsentence \"A # b.\" # why\r\n  # and why\r\n  reject\r\n\r\nrole cook # last\r\n";
    let entries = parse(file).unwrap();
    assert!(matches!(entries[1].directive, Directive::Term(..)));
    assert_eq!(
        replace(file, entries[0].span, "sentence \"A # b.\"\n  accept"),
        "# Ours\r\nformat 1\r\n# why\r\n# and why\r\nsentence \"A # b.\"\r\n  accept\r\n\r\nrole cook # last\r\n"
    );
}

#[test]
fn a_name_may_start_with_the_letters_of_any_keyword() {
    let keyword = regex::Regex::new(r#"\^"([a-z]+)""#).unwrap();
    let grammar = include_str!("../../grammars/rules.pest");
    for found in keyword.captures_iter(grammar) {
        let name = format!("{}ion", &found[1]);
        for line in [
            "# may view # report",
            "nurse must not # #",
            "nurse (except #) may view chart (except #)",
            "nurse may view chart, if for # and to #",
            "no # may both # and sign #",
            "# is a kind of # report",
            "# is the same as # report",
            "role #",
        ] {
            let line = line.replace('#', &name);
            let entries = parse(&format!("format 1\n{line}"));
            let entry = &entries.unwrap_or_else(|fault| panic!("{line}: {fault:?}"))[0];
            let printed = entry_text(&entry.directive, &entry.signature);
            assert_eq!(printed.matches(&name).count(), line.matches(&name).count());
        }
    }
}

#[test]
fn a_longer_word_is_not_taken_for_a_keyword() {
    for line in [
        "nurse may view chart, if today",
        "nurse must not view chart, unless foreign",
        "nurse may view chart, if on monitor",
        "notary may both raise and approve order",
        "nurse is a kind officer",
    ] {
        assert!(parse(&format!("format 1\n{line}")).is_err(), "{line}");
    }
}
