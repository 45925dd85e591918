//! Whole files in, outlines out.

mod pages;

use std::io::Write;

use super::*;

fn sketch(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read(name, bytes.as_ref()).unwrap().sketch().join("\n")
}

fn sections(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let units = read(name, bytes.as_ref()).unwrap().units;
    units.into_iter().filter_map(|unit| unit.section).collect()
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read(name, bytes.as_ref()).unwrap_err().to_string()
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut package = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in parts {
        package
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        package.write_all(text.as_bytes()).unwrap();
    }
    package.finish().unwrap().into_inner()
}

/// A PDF whose pages draw these operators, with Helvetica as /F.
fn pdf(pages: &[String]) -> String {
    annotated_pdf(pages, "")
}

fn annotated_pdf(pages: &[String], annotations: &str) -> String {
    let kids: String = (0..pages.len())
        .map(|page| format!("{} 0 R ", 4 + 2 * page))
        .collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".into(),
    ];
    for content in pages {
        objects.push(format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Annots [{annotations}] /Resources << /Font << /F 3 0 R >> >> /Contents {} 0 R >>", objects.len() + 2));
        objects.push(format!(
            "<< /Length {} >>\nstream\n{content}\nendstream",
            content.len()
        ));
    }
    let (mut file, mut table) = (
        "%PDF-1.4\n".to_owned(),
        format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1),
    );
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    format!(
        "{file}{table}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        objects.len() + 1,
        file.len()
    )
}

fn drawn(lines: &[(u32, u32, &str)]) -> String {
    lines
        .iter()
        .map(|(x, y, text)| format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n"))
        .collect()
}

#[test]
fn wrapped_text_keeps_its_numbers_and_run_in_headings() {
    let text = "4. RESPONSIBILITIES\n\n    a. Harbour Master. The Harbour Master will keep the berth plan and, under\nsection 2, will:\n\n        (1) Assign berths.\n\n        (2) Close the port.\n\n    b. Pilots. Pilots may: (i) board; and (ii) steer.\n";
    let expected = "4 # RESPONSIBILITIES\n  4.a # Harbour Master.\n    4.a The Harbour Master will keep the berth plan and, under section 2, will:\n      4.a(1) Assign berths.\n      4.a(2) Close the port.\n  4.b # Pilots.\n    4.b Pilots may:\n      4.b(i) board; and\n      4.b(ii) steer.";
    assert_eq!(sketch("a.txt", text), expected);
    assert_eq!(
        sketch(
            "a.txt",
            format!(
                "\u{feff}{}",
                text.replace('\n', "\r\n")
                    .replace("berth plan", "berth\u{a0}pl\u{ad}an")
            )
        ),
        expected
    );
}

#[test]
fn markdown_spans_point_into_the_file() {
    let source = "---\ntitle: x\n---\n# Article 7 Keys\n\n3. **Guards** may ~~copy and~~ hold keys.\n   - Never at night.\n";
    let document = Document::of("a.md", source);
    assert_eq!(
        document.sketch().join("\n"),
        "title: x\nArticle 7 # Keys\n  Article 7(3) Guards may hold keys.\n    Article 7(3) Never at night."
    );
    assert_eq!(
        (
            document.units[2].line,
            &source[document.units[2].span.unwrap().range()]
        ),
        (Some(6), "Guards** may ~~copy and~~ hold keys.")
    );
    assert_eq!(document.warnings.len(), 1);
}

#[test]
fn a_bold_label_heads_what_follows_it() {
    let text = "**Night work**\n\n**Myth:**\n\nGuards may sleep.\n\n**Can they leave?**\n\nNo.\n";
    assert_eq!(
        sketch("a.md", text),
        "# Night work\n  # Myth:\n    Guards may sleep.\n  # Can they leave?\n    No."
    );
}

#[test]
fn html_keeps_only_the_visible_main_content() {
    let page = "<!doctype html><style>.gone{display:none}</style><nav>Home</nav><main><h2>Keys</h2><script>x()</script><p hidden>All may enter.</p><p class=gone>All may pay.</p>\
                <p>Guards may:<ol type=a><li>hold <del>and copy</del> keys<li><p>lock doors</ol></main><footer>Contact</footer>";
    assert_eq!(
        sketch("saved-as.txt", page),
        "# Keys\n  Guards may:\n    a hold keys\n    b lock doors"
    );
}

#[test]
fn docx_numbers_are_computed_and_notes_follow_their_paragraph() {
    let links = |links: &[(&str, &str)]| {
        format!(
            "<Relationships>{}</Relationships>",
            links
                .iter()
                .map(|(kind, target)| format!("<Relationship Type='x/{kind}' Target='{target}'/>"))
                .collect::<String>()
        )
    };
    let item = |level: u8, runs: &str| {
        format!(
            "<w:p><w:pPr><w:numPr><w:ilvl w:val='{level}'/><w:numId w:val='1'/></w:numPr></w:pPr>{runs}</w:p>"
        )
    };
    let run = |text: &str| format!("<w:r><w:t>{text}</w:t></w:r>");
    let body = [
        item(0, &run("Guards may:")),
        item(
            1,
            &format!(
                "{}<w:del><w:r><w:delText> and copy</w:delText></w:r></w:del><w:ins>{}</w:ins>",
                run("hold"),
                run(" keys")
            ),
        ),
        item(
            1,
            &(run("lock doors.") + "<w:r><w:footnoteReference w:id='2'/></w:r>"),
        ),
        item(0, &run("Guests must wait.")),
    ];
    let level = |level: u8, format: &str, text: &str| {
        format!(
            "<w:lvl w:ilvl='{level}'><w:start w:val='1'/><w:numFmt w:val='{format}'/><w:lvlText w:val='{text}'/></w:lvl>"
        )
    };
    let file = zipped(&[
        (
            "_rels/.rels",
            &links(&[("officeDocument", "word/main2.xml")]),
        ),
        (
            "word/_rels/main2.xml.rels",
            &links(&[("numbering", "n.xml"), ("footnotes", "f.xml")]),
        ),
        (
            "word/main2.xml",
            &format!(
                "<w:document xmlns:w='urn:w'><w:body>{}</w:body></w:document>",
                body.concat()
            ),
        ),
        (
            "word/n.xml",
            &format!(
                "<w:numbering xmlns:w='urn:w'><w:abstractNum w:abstractNumId='0'>{}{}</w:abstractNum><w:num w:numId='1'><w:abstractNumId w:val='0'/></w:num></w:numbering>",
                level(0, "decimal", "%1."),
                level(1, "lowerLetter", "(%2)")
            ),
        ),
        (
            "word/f.xml",
            &format!(
                "<w:footnotes xmlns:w='urn:w'><w:footnote w:id='2'><w:p>{}</w:p></w:footnote></w:footnotes>",
                run("Gates are doors.")
            ),
        ),
    ]);
    assert_eq!(
        sketch("misnamed.pdf", &file),
        "1 Guards may:\n  1(a) hold and copy\n  1(a) hold keys\n  1(b) lock doors.\n1(b) Gates are doors.\n2 Guests must wait."
    );
    assert!(read("a.docx", &file).unwrap().warnings[0].contains("tracked changes"));
    assert!(refusal("a.docx", &file[..file.len() / 2]).contains("damaged"));
}

#[test]
fn a_pdf_paragraph_crosses_pages_without_their_furniture() {
    let page = |number: u32, body: &[(u32, u32, &str)]| {
        drawn(&[
            (60, 770, "Harbour Rules, edition 4"),
            (290, 30, &format!("Page {number}")),
        ]) + &drawn(body)
    };
    let file = pdf(&[
        page(
            1,
            &[(
                60,
                140,
                "Guards who hold a current pass for the inner harbour may view the infor-",
            )],
        ),
        page(2, &[(60, 680, "mation board. Guests must wait.")]),
    ]);
    let document = read("a.pdf", file.as_bytes()).unwrap();
    let units: Vec<_> = document
        .units
        .iter()
        .map(|unit| (unit.page, unit.text.as_str()))
        .collect();
    assert_eq!(
        units,
        [
            (
                Some(1),
                "Guards who hold a current pass for the inner harbour may view the information board."
            ),
            (Some(2), "Guests must wait.")
        ]
    );
    assert!(refusal("a.pdf", &file[..file.len() - 30]).contains("cut off"));
}

#[test]
fn a_pdf_sentence_goes_on_after_and_at_the_foot_of_a_page() {
    let first = "Every loss of a pass for the inner harbour will be noted, recorded, and";
    let file = pdf(&[
        drawn(&[(60, 140, first)]),
        drawn(&[(60, 680, "reported to the master.")]),
    ]);
    assert_eq!(
        sketch("a.pdf", file),
        format!("{first} reported to the master.")
    );
}

#[test]
fn a_pdf_item_that_fills_its_line_does_not_swallow_the_next() {
    let file = pdf(&[drawn(&[
        (
            60,
            600,
            "\\(a\\) Guards must check the passes of all who come to the inner harbour",
        ),
        (60, 588, "\\(b\\) Guests must wait"),
    ])]);
    assert_eq!(sections("a.pdf", file), ["(a)", "(b)"]);
}

#[test]
fn a_title_under_a_lead_in_heads_its_paragraph_in_a_pdf() {
    let outline = |lead_in: &str| {
        let page = drawn(&[
            (60, 600, lead_in),
            (60, 570, "a. Keep Watch."),
            (60, 540, "Guards will patrol."),
            (60, 510, "b. Save Fuel."),
            (60, 480, "Pilots will coast."),
        ]);
        sketch("a.pdf", pdf(&[page]))
    };
    assert_eq!(
        outline("These policies will apply:"),
        "These policies will apply:\n  a # Keep Watch.\n    a Guards will patrol.\n  b # Save Fuel.\n    b Pilots will coast."
    );
    assert!(outline("These are prohibited:").contains("\n  a Keep Watch."));
}

#[test]
fn a_list_resumes_after_a_paragraph_with_items_of_its_own() {
    let text = "1.2. The port is run well.\n\na. It is safe.\n\nThe port will:\n\n(1) light the quay.\n\n\
                (2) fence the yard.\n\nb. It is clean.";
    assert_eq!(sections("a.txt", text).last().unwrap(), "1.2.b");
}

#[test]
fn pdf_columns_and_ruled_tables_are_read_in_order() {
    let line =
        |column: &str, row: u32| format!("The {column} column has sentence number {row} in it.");
    let lines: Vec<(u32, u32, String)> = (0..5)
        .flat_map(|row| {
            [
                (50, 650 - 12 * row, line("left", row)),
                (320, 650 - 12 * row, line("right", row)),
            ]
        })
        .collect();
    let columns = drawn(
        &lines
            .iter()
            .map(|(x, y, text)| (*x, *y, text.as_str()))
            .collect::<Vec<_>>(),
    );
    let rulings: String = [500, 520, 540]
        .map(|y| format!("50 {y} m 250 {y} l S\n"))
        .into_iter()
        .chain([50, 150, 250].map(|x| format!("{x} 500 m {x} 540 l S\n")))
        .collect();
    let table = rulings
        + &drawn(&[
            (55, 526, "Role"),
            (155, 526, "View"),
            (55, 506, "Guard"),
            (155, 506, "Yes"),
        ]);
    let texts: Vec<String> = read("a.pdf", pdf(&[columns, table]).as_bytes())
        .unwrap()
        .units
        .into_iter()
        .map(|unit| unit.text)
        .collect();
    let expected = ["left", "right"]
        .iter()
        .flat_map(|column| (0..5).map(move |row| line(column, row)))
        .chain(["Role | View".into(), "Guard | Yes".into()]);
    assert_eq!(texts, expected.collect::<Vec<_>>());
}

#[test]
fn a_scanned_pdf_and_its_pages_are_named() {
    let picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q".to_owned();
    assert!(refusal("a.pdf", pdf(std::slice::from_ref(&picture))).contains("OCR"));
    let mixed = read(
        "a.pdf",
        pdf(&[drawn(&[(60, 500, "Guests must wait.")]), picture]).as_bytes(),
    )
    .unwrap();
    assert!(mixed.warnings[0].contains("were not read: 2;"));
}

#[test]
fn a_csv_is_the_same_with_any_separator_and_a_title() {
    let rows = |csv: &str| {
        sketch("a.csv", csv)
            .lines()
            .filter(|line| line.contains('|'))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join("/")
    };
    let expected = "Role | Logs | Keys/Guard | view, edit | No";
    assert_eq!(rows("Role,Logs,Keys\nGuard,\"view, edit\",No\n"), expected);
    assert_eq!(
        rows("Access matrix;;\n;;\nRole;Logs;Keys\n\nGuard;view, edit;No\n"),
        expected
    );
    assert_eq!(
        rows("sep=\t\nRole\tLogs\tKeys\nGuard\tview, edit\tNo\n"),
        expected
    );
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    assert!(refusal("a.txt", "").contains("empty"));
    assert!(refusal("a.txt", [0u8, 159, 146, 150, 0, 0, 1, 2, 3]).contains("binary"));
    assert!(
        refusal(
            "a.txt",
            "Die Mitarbeiter dürfen personenbezogene Daten nicht ohne Zustimmung der Geschäftsleitung weitergeben."
        )
        .contains("English")
    );
    assert!(refusal("a.txt", "word ".repeat(5000)).contains("longer than"));
    assert!(refusal("a.html", format!("<html>{}x", "<div>".repeat(100_000))).contains("nest"));
}

#[test]
fn no_mangled_text_panics() {
    let pieces = [
        "# ",
        "1. ",
        "(a) ",
        "- ",
        "**",
        "~~",
        "|",
        "---",
        "\n",
        "\n\n",
        "    ",
        "é",
        "§",
        "may ",
        ": ",
        ". ",
        "(",
        ")",
        "\"",
        "Section 2",
        "<b>",
        "<td>",
        "<table>",
        "Guards ",
        ";",
        ",",
        "\t",
        "İ",
        "–",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let text: String = (0..random.usize(1..30))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        for name in ["a.txt", "a.md", "a.csv", "a.html"] {
            if let Err(error) = read(name, text.as_bytes()) {
                assert!(!error.to_string().contains("damaged"), "{name}: {text:?}");
            }
        }
    }
}

#[test]
fn a_note_in_brackets_does_not_interrupt_a_list() {
    let text = "Clerks shall not:\n\n(a) open mail;\n\n[The parties may add more here.]\n\n(b) copy files.";
    let document = Document::of("a.txt", text);
    let parents = Vec::from_iter(document.units.iter().map(|unit| unit.parent));
    assert_eq!(parents, [None, Some(0), None, Some(0)]);
}

#[test]
fn a_figures_labels_do_not_end_the_numbering() {
    let text = "1. Risk is managed.\n\na. It has tiers.\n\nFigure 1. Tiers\n\nSTRATEGIC RISK\n\nTACTICAL RISK\n\n\
                (1) One is first.\n\nb. It has owners.";
    let sections = sections("a.txt", text);
    assert_eq!(sections[sections.len() - 2..], ["1.a(1)", "1.b"]);
}

#[test]
fn a_heading_may_be_underlined_with_any_sign() {
    let text = "Port\n----\n\nKeys\n^^^^\n\nGuards wait.\n\nDocks\n~~~~~\n\nPilots board.\n";
    assert_eq!(
        sketch("a.md", text),
        "# Port\n  # Keys\n    Guards wait.\n  # Docks\n    Pilots board."
    );
}

#[test]
fn a_table_after_a_list_stands_outside_it() {
    let text = "Guests must not:\n\n- copy keys\n\n|Task|Guard|\n|-|-|\n|Lend keys|Yes|\n";
    assert_eq!(
        sketch("a.md", text),
        "Guests must not:\n  copy keys\nTask | Guard\n  Lend keys | Yes"
    );
}
