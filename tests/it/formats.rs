//! A document gives the same rules whatever it was saved as.

use std::path::Path;
use std::process::Command;

use crate::{ENGINE, compile, in_repository};

fn rules(build: &ordain::Build) -> Vec<String> {
    build
        .rules()
        .iter()
        .map(|rule| format!("{rule} {:?}", rule.status()))
        .collect()
}

#[test]
fn capitals_and_typography_change_no_rule() {
    let text = "\"Crew\" means cooks and pilots. Crew can't delete logbooks. Only the master's deputy may sign manifests on weekdays.";
    let expected = rules(&compile(text));
    assert_eq!(expected.len(), 3);
    assert_eq!(rules(&compile(&text.to_uppercase())), expected);
    assert_eq!(
        rules(&compile(
            &text
                .replacen('"', "“", 1)
                .replace('"', "”")
                .replace('\'', "’")
                .replace("may sign", "may\u{a0}si\u{ad}gn")
        )),
        expected
    );
}

#[test]
fn spreadsheets_give_rules_as_lists_or_matrices() {
    let read = |csv: &str| rules(&ENGINE.compile_bytes(&[("a.csv", csv)]).unwrap());
    let expected = [
        "clerk may view deed Enforced",
        "guest must not access deed Enforced",
    ];
    assert_eq!(read("Role;Deeds\nClerk;view\nGuest;No access\n"), expected);
    assert_eq!(
        read("Role,Deeds\nClerk,RU\n"),
        [
            "clerk may read deed Enforced",
            "clerk may update deed Enforced"
        ]
    );
    assert_eq!(read("Record,Clerk,Guest\nDeeds,view,forbidden\n"), expected);
    assert_eq!(
        read(
            "Register rules,\n,\nID,Statement\n1,Clerks may view deeds.\n2,Guests must not access deeds.\n"
        ),
        expected
    );
}

#[test]
#[ignore = "needs LibreOffice"]
fn office_formats_give_the_rules_of_the_markdown() {
    let folder = tempfile::tempdir().unwrap();
    let source =
        std::fs::read_to_string(in_repository("examples/policies/harbour-records-policy.md"))
            .unwrap()
            + "\n## 5. Seals\n\n| Role | View | Break |\n|---|---|---|\n| Lasher | Yes | No |\n";
    let mut page = "<!doctype html><meta charset=utf-8>".to_owned();
    // Only the tags that this document uses; the table gets borders, as a printed one has.
    for block in source.trim().split("\n\n") {
        let rows = || {
            block
                .lines()
                .filter(|line| !line.contains("---"))
                .map(|line| format!("<tr>{}", line.trim_end_matches('|').replace('|', "<td>")))
                .collect::<String>()
        };
        page += &match block.split_once(' ').unwrap() {
            (marks @ ("#" | "##"), title) => format!("<h{0}>{title}</h{0}>", marks.len()),
            ("-", _) => format!("<ul>{}</ul>", block.replace("- (", "<li>(")),
            ("|", _) => format!("<table border=1>{}</table>", rows()),
            _ => format!("<p>{block}</p>"),
        };
    }
    std::fs::write(folder.path().join("policy.html"), page).unwrap();
    let expected = rules(&compile(&source));
    assert_eq!(
        rules(
            &ENGINE
                .compile(&[folder.path().join("policy.html")])
                .unwrap()
        ),
        expected
    );
    for format in ["docx", "pdf", "odt", "rtf", "doc"] {
        let saved = saved_by_office(folder.path(), "policy.html", "HTML (StarWriter)", format);
        assert_eq!(saved, expected, "{format}");
    }
}

#[test]
#[ignore = "needs LibreOffice"]
fn workbooks_give_the_rules_of_the_markdown() {
    let folder = tempfile::tempdir().unwrap();
    let rows = [
        "Role,Action,Resource,Allowed,End date,Max amount ($)",
        "Clerk,Pay,Bills,Yes,2031-03-31,1500.5",
        "Clerk,View,Deeds,Yes,,",
        "Guest,View,Deeds,No,,",
    ];
    let mut lines = rows.map(|row| format!("|{}|", row.replace(',', "|")));
    lines[0] += "\n|-|-|-|-|-|-|";
    let expected = rules(&compile(&lines.join("\n")));
    assert_eq!(expected.len(), 3);
    std::fs::write(folder.path().join("policy.csv"), rows.join("\n")).unwrap();
    for format in ["xlsx", "ods", "xls"] {
        let saved = saved_by_office(folder.path(), "policy.csv", "CSV:44,34,76", format);
        assert_eq!(saved, expected, "{format}");
    }
}

/// The rules of a file once LibreOffice has opened it with a filter and saved it in a format.
fn saved_by_office(folder: &Path, name: &str, filter: &str, format: &str) -> Vec<String> {
    let profile = format!("-env:UserInstallation=file://{}/profile", folder.display());
    let converted = Command::new("soffice")
        .current_dir(folder)
        .args([&profile, "--headless", &format!("--infilter={filter}")])
        .args(["--convert-to", format, name])
        .output();
    assert!(converted.unwrap().status.success());
    let saved = folder.join(name).with_extension(format);
    rules(&ENGINE.compile(&[saved]).unwrap())
}

#[test]
fn a_cell_is_typed_however_it_is_spelt_unless_it_could_mean_two_things() {
    let read = |date: &str, amount: &str| {
        let csv = format!(
            "Role;Action;Resource;End date;Max amount ($)\nClerk;Pay;Bills;{date};{amount}\n"
        );
        rules(&ENGINE.compile_bytes(&[("a.csv", csv)]).unwrap())
    };
    let typed = [
        "clerk may pay bill, if on or before 2026-03-31 and the amount in dollars ≤ 1500.5 Enforced",
    ];
    for date in [
        "2026-03-31",
        "31/03/2026",
        "3/31/2026",
        "31.03.2026",
        "2026/03/31",
    ] {
        assert_eq!(read(date, "1500.50"), typed, "{date}");
    }
    assert_eq!(read("2026-03-31", "$1,500.50"), typed);
    for date in ["01/02/2026", "31/03/26"] {
        assert!(read(date, "1500.50")[0].contains(&format!("“until {date}”")));
    }
}
