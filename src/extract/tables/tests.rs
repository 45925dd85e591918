//! Tables in, statements out. `?` marks a condition and `!` a held permit.

use crate::document::Document;
use crate::extract::{Extracted, Force, Phrase, Statement};

fn rows(name: &str, text: &str) -> Vec<Extracted> {
    let mut rows: Vec<(usize, Extracted)> =
        super::read(&Document::of(name, text)).into_iter().collect();
    rows.sort_by_key(|(unit, _)| *unit);
    rows.into_iter().map(|(_, found)| found).collect()
}

fn line(statement: &Statement) -> String {
    let words = |phrases: &[Phrase]| {
        phrases
            .iter()
            .map(|phrase| phrase.words.as_str())
            .collect::<Vec<_>>()
            .join("+")
    };
    let mut phrases = statement.subjects.iter().chain(&statement.resources);
    let is_limited =
        !statement.qualifiers.is_empty() || phrases.any(|phrase| !phrase.conditions.is_empty());
    let (force, is_held) = match statement.force {
        Force::Deny => ("not ", false),
        _ => ("", !statement.doubts.is_empty()),
    };
    let sign = if is_held {
        "!"
    } else if is_limited {
        "?"
    } else {
        ""
    };
    format!(
        "{} {force}{} {}{sign}",
        words(&statement.subjects),
        statement.action.verb,
        words(&statement.resources)
    )
}

/// Lines with a bar become a Markdown table.
fn markdown(text: &str) -> String {
    let mut previous = "";
    let lines = text.split(" // ").map(|line| {
        let was_row = std::mem::replace(&mut previous, line).contains('|');
        match (line.contains('|'), was_row) {
            (true, true) => format!("|{line}|\n"),
            (true, false) => format!("\n|{line}|\n|{}\n", "-|".repeat(line.split('|').count())),
            (false, _) => format!("\n{line}\n"),
        }
    });
    lines.collect()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(table, expected)| {
        let rows = if table.contains('|') {
            rows("a.md", &markdown(table))
        } else {
            rows("a.csv", &table.replace(" // ", "\n"))
        };
        let lines: Vec<String> = rows
            .iter()
            .flat_map(|row| &row.statements)
            .map(line)
            .collect();
        let found = lines.join(", ");
        (found != *expected).then(|| format!("{table}\n   gives {found}\n  wanted {expected}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn the_roles_are_found_whatever_the_corner_says() {
    let both = "pilot view chart, cook not view chart";
    check(&[
        ("Permission|Pilot|Cook // View charts|Yes|No", both),
        ("Bridge action|Pilot|Cook // View charts|✔|❌", both),
        (" |Pilot|Cook // Charts: view|:white_check_mark:|:x:", both),
        ("Role|View charts // Pilot|Y // Cook|N", both),
        (
            "Role / Permission|Can view charts // Pilot|☑ // Cook|✗",
            both,
        ),
        (
            "Role|Resource|View // Pilot|Charts|Yes // Cook|Charts|No",
            both,
        ),
        (
            "Role|Action|Resource|Effect // Pilot|View|Charts|Allow // Cook|View|Charts|Deny",
            both,
        ),
        (
            "Role|Permission|Allowed? // Pilot|View charts|Yes // Cook|View charts|No",
            both,
        ),
        (
            "Action|Who may|Prohibited // View charts|Pilots|Cooks",
            both,
        ),
        (
            "Repository action|Read|Maintain // Merge branches| |✓",
            "maintain merge branch",
        ),
        (
            "Resource|View|Edit // Charts|Pilots, cooks|Pilots",
            "pilot+cook view chart, pilot edit chart",
        ),
        (
            "Role|Can view|Cannot view // Pilot|Charts and logs|Wages",
            "pilot view chart+log, pilot not view wage",
        ),
        ("Charts|Role // View|Pilot", "pilot view chart"),
        (
            "Role,Charts,,Logs, // ,View,Edit,View,Edit // Pilot,Yes,No,,Yes",
            "pilot view chart, pilot not edit chart, pilot edit log",
        ),
        (
            "# Pilot // Action|Production|Sandbox // Edit charts|N|Y",
            "pilot not edit chart?, pilot edit chart?",
        ),
        (
            "# Pilot // Action|Private|Shared // Edit charts|N|Y",
            "pilot not edit chart?, pilot edit chart?",
        ),
        (
            "Role|Action|Public|Private|Archived // Pilot|Edit charts|Y|N|N",
            "pilot edit chart?, pilot not edit chart?, pilot not edit chart?",
        ),
        (
            "Action|Private|Sergeant // Edit charts|N|Y",
            "private not edit chart, sergeant edit chart",
        ),
        (
            "Grant,Grant,Grant,Details,Details // Role,Action,Resource,Ref,Enabled // Pilot,View,Charts,A1,TRUE",
            "pilot view chart",
        ),
        (
            "Who,Who,Prohibited,Prohibited // Role,Ref,Action,Resource // Pilot,A1,View,Charts",
            "pilot view chart!",
        ),
        (
            "Role|View charts|Change logs|Issue passes // Pilot|Yes|No|Yes",
            "pilot view chart, pilot not change log, pilot issue pass",
        ),
        ("Plan|Monthly|Yearly // Backups|Yes|Yes", ""),
        (
            "Role,View charts // Pilot,Yes // Role,Delete logs // Cook,Yes",
            "pilot view chart, cook delete log",
        ),
    ]);
}

#[test]
fn actions_are_read_from_words() {
    check(&[
        (
            "Area|Pilot // Bridge|Create/Edit charts and print labels.",
            "pilot create chart, pilot edit chart, pilot print label",
        ),
        (
            "Action|Pilot // Assign and archive all tickets and change requests|Yes",
            "pilot assign ticket+change request, pilot archive ticket+change request",
        ),
        (
            "Role|Charts // Pilot|View but not edit // Cook|Read-only",
            "pilot view chart, pilot not edit chart, cook read chart",
        ),
        (
            "Role|Charts // Pilot|Edit (own) // Cook|On request // Mate|Limited",
            "pilot edit chart?, cook access chart?, mate access chart!",
        ),
        (
            "Role|Charts // Pilot|All except delete",
            "pilot not delete chart, pilot access chart",
        ),
        (
            "Role|Description // Pilot|Can view charts. Cannot delete logs.",
            "pilot view chart, pilot not delete log",
        ),
        (
            "Role|Permitted|Prohibited // Pilot|view charts; replay calls|change bank details",
            "pilot view chart, pilot replay call, pilot not change bank detail",
        ),
        (
            "Action|Pilot // View charts|Yes // Edit charts|Space",
            "pilot view chart, pilot space chart!",
        ),
        ("Role|Tasks // Pilot|Edit charts", "pilot edit chart!"),
        (
            "Role|Charts // Pilot|View // Cook|Manager approval",
            "pilot view chart, cook access chart?",
        ),
        ("Record|Pilot // Wages|View totals", "pilot view total?"),
        (
            "Permission|Pilot // User management|Yes // Edit own logs|Yes",
            "pilot manage user, pilot edit log?",
        ),
    ]);
}

#[test]
fn bands_and_ditto_marks_carry_down() {
    check(&[
        (
            "Action|Pilot|Cook // **Charts**| |  // Edit|Yes|  // Edit titles|Yes|  // **Menus**| |  // Edit| |Yes",
            "pilot edit chart, pilot edit chart title, cook edit menu",
        ),
        (
            "Action|Pilot|Cook // General| |  // View charts|Yes|  // In an emergency| |  // Edit charts| |Yes",
            "pilot view chart, cook edit chart?",
        ),
        (
            "Role|Action|Resource // Pilot|View|Charts //  |Edit|〃 // ~~Cook~~|Delete|Logs",
            "pilot view chart, pilot edit chart",
        ),
        (
            "Role|View charts // Pilot|No // Cook|ditto",
            "pilot not view chart, cook not view chart",
        ),
    ]);
}

#[test]
fn a_legend_or_a_caption_outranks_the_usual_meaning() {
    check(&[
        (
            "Role|Charts|Logs // Pilot|RU|D // R = read, U = update, D = denied",
            "pilot read chart, pilot update chart, pilot not access log",
        ),
        (
            "Role|Charts|Logs // Pilot|RU|D",
            "pilot read chart, pilot update chart, pilot delete log",
        ),
        (
            "Role|Charts|Logs // Pilot|R|D",
            "pilot read chart, pilot delete log!",
        ),
        ("Task|Pilot|Cook // Edit charts|R|C // Edit menus|I|A/R", ""),
        (
            "Role|Charts // Pilot|R // R = Responsible, C = Consulted",
            "",
        ),
        (
            "Role|View charts // Pilot|A // Cook|B // - A: allowed with approval // - B: not permitted",
            "pilot view chart?, cook not view chart",
        ),
        ("Role|View charts // Pilot|X // Cook| ", "pilot view chart!"),
        (
            "# Permissions // Role|View charts // Pilot|X // Cook| ",
            "pilot view chart",
        ),
        (
            "Role|View charts // Pilot|✓ // Cook|X",
            "pilot view chart, cook not view chart",
        ),
        ("Role|View charts // Pilot|☒ // Cook|☐", "pilot view chart"),
        (
            "# Prohibited actions // Role|View charts // Pilot|✓ // Cook| ",
            "pilot not view chart",
        ),
        (
            "Cooks must not do the following: // Action|Resource // Edit|Charts",
            "cook not edit chart",
        ),
    ]);
}

#[test]
fn whatever_else_a_row_says_limits_or_holds_it() {
    let with = |column: &str, cell: &str| {
        format!("Role|Action|Resource|{column} // Pilot|Edit|Charts|{cell}")
    };
    let cases = [
        ("Enabled", "TRUE", ""),
        ("Enabled", "FALSE", "!"),
        ("Approved?", " ", "!"),
        ("Status", "Revoked", "!"),
        ("Revoked", "Yes", "!"),
        ("Decision", "Rejected", "!"),
        ("End date", "2026-01-31", "?"),
        ("Max amount", "500", "?"),
        ("Environment", "Test", "?"),
        ("Environment", "All", ""),
        ("Requires approval", "Yes", "?"),
        ("Requires approval", "No", ""),
        ("Vetted", "No", "!"),
        ("Ref", "AC-2", ""),
    ];
    let cases =
        cases.map(|(column, cell, sign)| (with(column, cell), format!("pilot edit chart{sign}")));
    check(
        &cases
            .each_ref()
            .map(|(table, expected)| (table.as_str(), expected.as_str())),
    );
    check(&[
        (
            "Role|View charts|Edit charts† // Pilot|Yes|Yes // † By day.",
            "pilot view chart, pilot edit chart?",
        ),
        (
            "Role|View charts|Edit charts // Pilot|Yes|Yes (1) // (1) By day.",
            "pilot view chart, pilot edit chart?",
        ),
        (
            "Role|View charts|Edit charts // Pilot|Yes|Yes‡",
            "pilot view chart, pilot edit chart!",
        ),
        (
            "Role|View charts|Delete charts // Pilot|Yes|Yes // Note: deletion applies to drafts only.",
            "pilot view chart, pilot delete chart?",
        ),
        (
            "Role|Create charts|Create logs // Pilot|Yes|<sup>1</sup> // <sup>1</sup> Create only by day.",
            "pilot create chart, pilot create log!",
        ),
        (
            "Cooks wait.† // Role|View charts // Pilot|Yes // † Only by day.",
            "pilot view chart",
        ),
        (
            "Role|View charts|Site // Pilot|Yes|Leeds",
            "pilot view chart?",
        ),
        (
            "Action|Pilot|Cook // View charts|Yes|Yes // Active|Yes|No",
            "pilot view chart, cook view chart!",
        ),
    ]);
}

#[test]
fn a_table_of_roles_that_gives_no_rule_is_not_nothing() {
    let rows = rows("a.csv", "Task,Pilot,Cook\nEdit charts,A,I\n");
    assert!(rows[0].has_cue && rows[0].statements.is_empty());
}
