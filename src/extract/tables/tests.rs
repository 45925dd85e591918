//! Tables in, statements out. `?` marks a condition and `!` a held permit.

use crate::document::Document;
use crate::extract::{Bearing, Citation, Extracted, Force, Phrase, Statement, Surrounding, Target};
use crate::policy::Condition;

fn rows(name: &str, text: &str) -> Vec<Extracted> {
    let document = Document::of(name, text);
    let mut rows = Vec::from_iter(super::read(&document, &super::Key::of(&document)));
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

#[test]
fn a_table_of_marks_that_names_no_role_is_unread() {
    for (table, is_unread, may_forbid) in [
        ("Plan|Monthly|Yearly // Backups|Yes|No", true, false),
        ("Action|Allowed // Delete logs|Yes", true, false),
        ("Action|Allowed // Delete logs|No", true, true),
        ("Resource|View|Edit // Charts|✓|✗", true, true),
        (
            "Port|Berths|Cranes // Leeds|1|12 // Hull|4|3 // Goole|7|2",
            false,
            false,
        ),
    ] {
        let row = &rows("a.md", &markdown(table))[0];
        assert!(row.statements.is_empty(), "{table}");
        assert_eq!(
            (row.has_cue, row.loses_prohibition),
            (is_unread, may_forbid),
            "{table}"
        );
    }
}

#[test]
fn bare_actions_take_their_thing_from_around_the_table() {
    let with = |before: &str, after: &str| {
        format!("# Access // {before} // Role|View|Edit // Pilot|Y|N // {after}")
    };
    let cases = [
        with("Table 1: Permissions for charts", "Cooks wait."),
        with("Table 2. Chart permissions", "Cooks wait."),
        with("For charts:", "Cooks wait."),
        with("Cooks wait.", "Table 3: Charts"),
        with("Cooks wait.", "# Key // Action on charts."),
    ];
    check(
        &cases
            .each_ref()
            .map(|table| (table.as_str(), "pilot view chart, pilot not edit chart")),
    );
    check(&[
        (
            "Table 1: Bridge permissions // Role|View charts // Pilot|Y",
            "pilot view chart",
        ),
        (
            "Permissions on charts: // Role|Edit titles // Pilot|Y",
            "pilot edit title+title of chart?",
        ),
        (
            "# Role: Pilot // Resource|Access // Charts|Read",
            "pilot read chart",
        ),
        (
            "Work in a private group, or in a shared group. // # Pilot // Action|Private|Shared // Edit charts|N|Y",
            "pilot not edit chart in private group, pilot edit chart in shared group",
        ),
    ]);
}

#[test]
fn a_cell_is_read_to_its_end() {
    check(&[
        (
            "Role|View charts // Pilot|Yes (own) // Cook|Yes / No",
            "pilot view chart?, cook view chart!",
        ),
        (
            "Role|Charts // Pilot|Read (no export)",
            "pilot read chart, pilot not export chart",
        ),
        (
            "Role|Charts // Pilot|Read // Cook|Viewer // Mate|Owner",
            "pilot read chart, cook view chart, mate access chart!",
        ),
        (
            "Role|Charts // Pilot|☐ Read // Cook|☑ Read",
            "pilot read chart!, cook read chart",
        ),
        (
            "Role|Permissions // Pilot|View charts<br>Edit the log<br>Cannot delete logs",
            "pilot view chart, pilot edit log, pilot not delete log",
        ),
        (
            "Role|Permissions // Pilot|Read access to charts; no access to wages",
            "pilot read chart, pilot not access wage",
        ),
        (
            "Role|Permissions|Restrictions // Pilot|View charts|Cannot delete logs",
            "pilot view chart, pilot not delete log",
        ),
        (
            "Role|Action|Resource|Notes // Pilot|Edit|Charts|Cannot edit depths",
            "pilot edit chart?, pilot not edit depth?",
        ),
        (
            "Action|Pilot // View charts|Limited¹ // ¹ By day.",
            "pilot view chart?",
        ),
        (
            "Action|Pilot|Cook // View charts|Yes<sup>1</sup>|Yes // 1. Only by day.",
            "pilot view chart?, cook view chart",
        ),
        (
            "Action|Pilot|Cook // Blocked from deleting logs|Yes|No",
            "pilot not delete log",
        ),
        (
            "role,resource,can_read,canWrite,is_deleted // pilot,charts,1,0,0 // cook,menus,0,1,1",
            "pilot read chart, cook write menu!",
        ),
        (
            "Role|View charts // Pilot|![](tick.png) // Cook|![Not for cooks](tick.png) // Mate|{{< no >}}",
            "pilot view chart, cook view chart!, mate not view chart",
        ),
    ]);
}

#[test]
fn a_header_says_whether_its_column_grants() {
    check(&[
        (
            "Role|Resource|Current access|Requested access // Pilot|Charts|Read|Write",
            "pilot read chart, pilot write chart!",
        ),
        (
            "Role|Excluded actions // Pilot|Delete charts",
            "pilot not delete chart",
        ),
        (
            "Role|Has access to|No access to // Pilot|Charts|Wages",
            "pilot access chart, pilot not access wage",
        ),
        (
            "Role|Action|Resource|Type // Pilot|View|Charts|Deny // Cook|View|Charts|Allow",
            "pilot not view chart, cook view chart",
        ),
        (
            "Data|Who can view|Who can edit // Charts|Pilots|HR",
            "pilot view chart, hr edit chart",
        ),
        (
            "# Pilots // Action|Yes|No // View charts|X|  // Edit charts| |X",
            "pilot view chart, pilot not edit chart",
        ),
        (
            "# Pilots // Action|Allowed|Not allowed // View charts|✓|✗ // Edit charts| |✗",
            "pilot view chart, pilot not edit chart",
        ),
        (
            "# Pilots // View charts|Yes // Edit charts|No",
            "pilot view chart, pilot not edit chart",
        ),
        (
            "Role|Action|Resource|Approved by // Pilot|View|Charts|  // Cook|View|Charts|Pending // Mate|View|Charts|A. Lee",
            "pilot view chart!, cook view chart!, mate view chart",
        ),
        (
            "Role|Action|Resource|Expires // Pilot|View|Charts|Never",
            "pilot view chart",
        ),
        (
            "Role|Action|Resource|Limit // Pilot|Approve|Refunds|$50 // Cook|Approve|Refunds|- // Cook|View|Refunds|-",
            "pilot approve refund?, cook approve refund!, cook view refund",
        ),
    ]);
}

#[test]
fn a_title_or_a_band_can_put_rows_out_of_force() {
    check(&[
        (
            "# Archive 2023 // Role|View charts // Pilot|Yes",
            "pilot view chart!",
        ),
        (
            "# Access requests // Role|View charts // Pilot|Yes",
            "pilot view chart!",
        ),
        (
            "# Requests // Role|View requests // Pilot|Yes",
            "pilot view request",
        ),
        (
            "# Access matrix // Role|View charts // Pilot|Yes",
            "pilot view chart",
        ),
        (
            "Action|Pilot|Cook // View charts|✓|  // **Out of scope**| |  // Edit charts|✓| ",
            "pilot view chart, pilot edit chart?",
        ),
        (
            "Action|Pilot|Cook // **Not permitted**| |  // Edit charts|✓|  // **Permitted**| |  // View charts|✓| ",
            "pilot not edit chart, pilot view chart",
        ),
    ]);
}

#[test]
fn a_legend_is_found_in_any_form() {
    check(&[
        (
            "Role|View charts // Pilot|✓ // ✓ = not allowed",
            "pilot not view chart",
        ),
        (
            "Role|View charts // Pilot|✓ // ✓ allowed with approval",
            "pilot view chart?",
        ),
        (
            "Role|View charts // Pilot|X // Key: X - no access",
            "pilot not view chart",
        ),
        (
            "Role|View charts // Pilot|● // Cook|○ // ● allowed; ○ no access",
            "pilot view chart, cook not view chart",
        ),
        (
            "Role|Charts // Pilot|R // Cook|D // R (read), D (denied)",
            "pilot read chart, cook not access chart",
        ),
        (
            "Role|Charts // Pilot|R // Cook|D // R\n    read\nD\n    denied",
            "pilot read chart, cook not access chart",
        ),
        (
            "Role,Charts,,Key, // Pilot,R,,R,Read // Cook,D,,D,Denied",
            "pilot read chart, cook not access chart",
        ),
        (
            "Role,View charts,,Role,Edit logs // Pilot,Yes,,Cook,Yes",
            "pilot view chart, cook edit log",
        ),
    ]);
}

#[test]
fn a_table_of_changes_voids_what_it_cites() {
    let voided = |text: &str| {
        let found = rows("a.md", &markdown(text)).into_iter();
        let cited = found
            .flat_map(|row| row.surroundings)
            .flat_map(|each| match each.target {
                Target::Cited(cited) => cited,
                _ => Vec::new(),
            });
        let number = |cited| match cited {
            Citation::Section(parts, document) => format!("{} {document}", parts.join(".")),
            _ => String::new(),
        };
        cited.map(number).collect::<Vec<_>>()
    };
    let table =
        "Paragraph|Change // 2.1|Removed // Clause 3 and 4|Suspended // 5|Added // 6(a)|Unchanged";
    assert_eq!(
        voided(&format!("# Amendment 1 to Port Rules // {table}")),
        ["2.1 Port Rules", "3 Port Rules", "4 Port Rules"]
    );
    assert_eq!(
        voided(&format!("# Port Rules // 2.1 Pilots may board. // {table}")),
        ["3 ", "4 "]
    );
    assert!(voided(&format!("# Port Rules // ## Revision history // {table}")).is_empty());
}

#[test]
fn a_label_is_not_taken_for_something_else() {
    check(&[
        (
            "# Repository roles // Repository action|Read|Maintain // Merge branches| |✓",
            "maintain merge branch",
        ),
        (
            "Action|Pilot // Comment on charts|Yes",
            "pilot comment chart",
        ),
        (
            "Role|Charts (view)|Charts (edit) // Pilot|Y|N",
            "pilot view chart, pilot not edit chart",
        ),
        (
            "Role|Charts // Pilot|View<br>Edit",
            "pilot view chart, pilot edit chart",
        ),
        (
            "Role|Denied resources // Pilot|Payroll",
            "pilot not access payroll",
        ),
        (
            "# Pilots // You may|You must not // View charts|Delete charts",
            "pilot view chart, pilot not delete chart",
        ),
        ("Task|Pilot|Cook // Delete logs|R| ", "pilot read log!"),
        (
            "Role|View charts // Pilot|**Y** // Bold = needs approval",
            "pilot view chart?",
        ),
        (
            "Role|Action|Resource|Source // Pilot|View|Charts|Bridge only",
            "pilot view chart?",
        ),
    ]);
}

#[test]
fn what_only_refers_to_a_table_changes_no_rule() {
    let text = "Role|View charts // Pilot|Y† // Cook|X // Key // - X – no access // † Applies only by day. \
                // Scripts may run, subject to the table above. // X: never lend keys";
    let document = Document::of("a.md", &markdown(text));
    let limit = |target| Surrounding {
        bearing: Bearing::Limits(Condition::named("it")),
        target,
        sure: true,
    };
    let read = Extracted {
        statements: vec![Statement::new(Force::Deny)],
        surroundings: vec![limit(Target::Document), limit(Target::Named(Vec::new()))],
        ..Extracted::default()
    };
    let mut found = vec![read; document.units.len()];
    super::read_into(&document, &mut found);
    let left = |words: &str| {
        let at = document
            .units
            .iter()
            .position(|unit| unit.text.contains(words))
            .unwrap();
        (found[at].statements.len(), found[at].surroundings.len())
    };
    assert_eq!(
        ["no access", "by day", "Scripts", "keys"].map(left),
        [(0, 0), (1, 1), (1, 1), (1, 2)]
    );
}

#[test]
fn a_bare_action_with_a_destination_also_names_its_whole_thing() {
    check(&[(
        "What each role may do with charts: // Action|Pilot|Cook // Export to disks|Yes|No",
        "pilot export chart?, pilot export chart to disks, cook not export chart?",
    )]);
}
