//! What a person sees on the page is read, and what they would not see grants nothing.

use super::*;

/// Each unit's text, with its caveat and its notes.
fn seen(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let document = read(name, bytes.as_ref()).unwrap();
    let line = |(at, unit): (usize, &Unit)| {
        let caveat = document
            .caveat(at)
            .map(|caveat| format!(" <{caveat:?}>"))
            .unwrap_or_default();
        let notes: String = unit
            .notes
            .iter()
            .map(|&note| format!(" <{}>", document.units[note].text))
            .collect();
        format!("{}{caveat}{notes}", unit.text)
    };
    document.units.iter().enumerate().map(line).collect()
}

fn cells(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Vec<Cell>> {
    let units = read(name, bytes.as_ref()).unwrap().units;
    let rows = |unit: &Unit| match &unit.kind {
        UnitKind::Row(row) => Some(row.table.rows.clone()),
        _ => None,
    };
    units.iter().find_map(rows).unwrap()
}

/// A package whose main part refers to the others by their kind, which is also the id.
fn office(main: (&str, &str), parts: &[(&str, &str, &str)]) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        format!("<Relationship Id='{kind}' Type='x/{kind}' Target='{target}'/>")
    };
    let links: String = parts
        .iter()
        .map(|(kind, name, _)| link(kind, &format!("./{name}")))
        .collect();
    let (folder, file) = main.0.split_once('/').unwrap();
    let mut all = vec![
        (
            "_rels/.rels".to_owned(),
            format!("<R>{}</R>", link("officeDocument", main.0)),
        ),
        (
            format!("{folder}/_rels/{file}.rels"),
            format!("<R>{links}</R>"),
        ),
        (main.0.into(), main.1.into()),
    ];
    all.extend(
        parts
            .iter()
            .map(|(_, name, text)| (format!("{folder}/{name}"), text.to_string())),
    );
    zipped(
        &all.iter()
            .map(|(name, text)| (name.as_str(), text.as_str()))
            .collect::<Vec<_>>(),
    )
}

/// In `body`, «words» are a run.
fn docx(body: &str, parts: &[(&str, &str, &str)]) -> Vec<u8> {
    let body = body.replace('«', "<r><t>").replace('»', "</t></r>");
    let main = format!("<document><body>{body}</body></document>");
    office(("word/d.xml", &main), parts)
}

fn word(body: &str, parts: &[(&str, &str, &str)]) -> Vec<String> {
    seen("a.docx", docx(body, parts))
}

#[test]
fn both_versions_of_a_tracked_change_are_read() {
    let body = "<p>«Pilots may board. Guards »<del><r><delText>must not</delText></r></del><ins>«may»</ins>« copy keys.»</p>";
    assert_eq!(
        word(body, &[]),
        [
            "Guards must not copy keys. <PendingChange>",
            "Pilots may board.",
            "Guards may copy keys. <PendingChange>"
        ]
    );
    let row = "<tbl><tr><tc><p>«Role»</p></tc><tc><p>«Keys»</p></tc></tr>\
               <tr><tc><p>«Guard»</p></tc><tc><p><del><r><delText>No</delText></r></del><ins>«Yes»</ins></p></tc></tr></tbl>";
    assert_eq!(word(row, &[]), ["Role | Keys", "Guard | Yes", "Guard | No"]);
}

#[test]
fn word_controls_and_fields_read_as_they_show() {
    let mark = |kind: &str| format!("<r><fldChar fldCharType='{kind}'/></r>");
    let (begin, separate, end) = (mark("begin"), mark("separate"), mark("end"));
    let body = format!(
        "<p>{begin}{begin}{separate}«Cooks may steer. »{end}{separate}«Pilots may board.»{end}</p>\
         <p><sdt><sdtPr><checkbox><checked val='1'/></checkbox></sdtPr><sdtContent>«☒»</sdtContent></sdt>« Mates may steer.»</p>\
         <p><r><sym font='Wingdings' char='F0A8'/></r>« Guards may copy keys.»</p>\
         <sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent><p>«Guests may enter.»</p></sdtContent></sdt>\
         <p><r><rPr><color val='FFFFFF'/></rPr><t>Guests may stay.</t></r></p>"
    );
    let expected = [
        "Pilots may board.",
        "Mates may steer.",
        "Guards may copy keys. <Unticked>",
        "Guests may enter. <Placeholder>",
        "Guests may stay. <Hidden>",
    ];
    assert_eq!(word(&body, &[]), expected);
}

#[test]
fn words_other_parts_are_read() {
    let body = "<p>«Pilots may board.»<r><drawing><relIds dm='diagramData'/></drawing></r></p><altChunk id='aFChunk'/><p><r><object><OLEObject id='oleObject'/></object></r></p>";
    let parts = [
        (
            "header",
            "h.xml",
            "<hdr><p><r><t>Harbour rules</t></r><r><pict><textpath string='DRAFT'/></pict></r></p></hdr>",
        ),
        (
            "footer",
            "f.xml",
            "<ftr><p><r><t>Guests must not copy this.</t></r></p></ftr>",
        ),
        ("aFChunk", "c.html", "<html><p>Cooks must not steer.</p>"),
        ("oleObject", "o.bin", "\0\u{1}"),
        (
            "diagramData",
            "g.xml",
            "<m><pt modelId='1'><t><p><r><t>Mates must not swim.</t></r></p></t></pt></m>",
        ),
    ];
    let lines = word(body, &parts);
    assert_eq!(
        lines[..4],
        [
            "Status: DRAFT",
            "Pilots may board.",
            "Mates must not swim.",
            "Cooks must not steer."
        ]
    );
    assert!(lines[4].contains("o.bin") && lines[4].ends_with("<Unreadable>"));
    assert_eq!(lines[5..], ["Guests must not copy this."]);
}

#[test]
fn a_workbooks_struck_hidden_and_uncalculated_cells_are_told_apart() {
    let text = |words: &str, style: u8| {
        format!("<c t='inlineStr' s='{style}'><is><t>{words}</t></is></c>")
    };
    let sheet = format!(
        "<worksheet><sheetData><row>{}{}</row><row>{}{}</row><row hidden='1'>{}{}</row><row>{}<c><f>A1</f></c></row><row>{}<c s='2'><v>46023</v></c></row></sheetData></worksheet>",
        text("Role", 0),
        text("Keys", 0),
        text("Cook", 1),
        text("Yes", 1),
        text("Mate", 0),
        text("Yes", 0),
        text("Pilot", 0),
        text("Guard", 0),
    );
    let styles = "<s><fonts><font/><font><strike/></font></fonts><cellXfs><xf fontId='0'/><xf fontId='1'/><xf numFmtId='14'/></cellXfs></s>";
    let book = office(
        (
            "xl/w.xml",
            "<workbook><sheet name='Keys' id='worksheet'/></workbook>",
        ),
        &[("worksheet", "s.xml", &sheet), ("styles", "y.xml", styles)],
    );
    let rows = cells("a.xlsx", book);
    let answers: Vec<_> = rows
        .iter()
        .map(|row| (row[0].text.as_str(), row[1].text.as_str(), row[1].caveat))
        .collect();
    assert_eq!(
        answers,
        [
            ("Mate", "Yes", Some(Caveat::Hidden)),
            ("Pilot", "?", Some(Caveat::Unreadable)),
            ("Guard", "2026-01-01", None)
        ]
    );
}

#[test]
fn an_unclosed_quote_is_refused_with_its_line() {
    for rest in ["Mate,No\n", "Mate,\"No\"\n"] {
        assert!(refusal("a.csv", format!("Role,Keys\nCook,\"Yes\n{rest}")).contains("line 2"));
    }
    assert_eq!(
        cells("a.csv", "Role,Keys\nCook,\"view,\nedit \"\"all\"\"\"\n")[0][1].text,
        "view, edit \"all\""
    );
}

#[test]
fn white_clipped_and_covered_text_is_left_out_of_a_pdf() {
    let (rule, kept) = (
        drawn(&[(60, 500, "Guests may enter.")]),
        drawn(&[(60, 600, "Pilots may board.")]),
    );
    let picture = "q 200 0 0 40 50 490 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q";
    for (drawing, shows) in [
        (format!("1 g {rule}"), false),
        (format!("0 0 1 rg 50 490 200 30 re f 1 g {rule}"), true),
        (format!("{rule} 1 g 50 490 200 30 re f"), false),
        (format!("0 0 20 20 re W n {rule}"), false),
        (format!("3 Tr {rule}"), false),
        (format!("{picture} 3 Tr {rule}"), true),
    ] {
        let lines = seen("a.pdf", pdf(&[format!("{kept} {drawing}")]));
        assert_eq!(
            lines[1..],
            ["Guests may enter."][..usize::from(shows)],
            "{drawing}"
        );
    }
}

#[test]
fn a_pdfs_line_numbers_boxes_and_turned_text_are_understood() {
    let numbered = drawn(&[
        (30, 600, "1"),
        (60, 600, "Guards who hold a current pass must"),
        (30, 588, "2"),
        (60, 588, "not copy keys."),
        (30, 560, "3"),
        (60, 560, "Pilots may board."),
    ]);
    let boxed = "60 499 9 9 re S ".to_owned() + &drawn(&[(75, 500, "Guests may enter.")]);
    let turned = "BT /F 10 Tf 0 1 -1 0 560 300 Tm (Cooks must not steer.) Tj ET";
    let expected = [
        "Guards who hold a current pass must not copy keys.",
        "Pilots may board.",
        "Guests may enter. <Unticked>",
        "Cooks must not steer.",
    ];
    assert_eq!(
        seen("a.pdf", pdf(&[format!("{numbered} {boxed} {turned}")])),
        expected
    );
}

#[test]
fn a_pages_asides_panels_and_banners_are_read() {
    let page = "<html><header><p>Harbour Ltd</p><p>Withdrawn</p></header><main><p>Pilots may board.<sup>1</sup></p>\
                <button aria-expanded=false>More</button><div hidden><p>Mates must not swim.</p></div>\
                <p><input type=checkbox> Guests may enter.</p><section class=footnotes><ol><li>By day.</ol></section></main>\
                <aside><p>Cooks must not steer.</p></aside>";
    let expected = [
        "Status: Withdrawn",
        "Pilots may board. <By day.>",
        "More",
        "Mates must not swim.",
        "Guests may enter. <Unticked>",
        "By day.",
        "Cooks must not steer.",
    ];
    assert_eq!(seen("a.html", page), expected);
}

#[test]
fn a_flat_list_nests_by_its_indents_and_icons_are_marks() {
    let list = "<html><ul><li style='margin-left:36pt'>Cooks must not:</ul><ul><li style='margin-left:1in'>steer</ul>";
    assert_eq!(sketch("a.html", list), "Cooks must not:\n  steer");
    let table = "<html><table><tr><th>Role<th>A<th>B<th>C<tr><td>Cook<td><img alt=Yes><td><i class='fa fa-times' aria-hidden=true></i><td><img src=p.png></table>";
    assert_eq!(seen("a.html", table)[1], "Cook | ✓ | ✗ | ?");
}

#[test]
fn a_prohibition_in_a_fence_or_another_language_is_not_lost() {
    let text = "Pilots may board the ship when the master of the port has agreed to it.\n\n```\nCooks must not steer.\n```\n\nLotsen dürfen das Schiff nicht verlassen.";
    assert_eq!(
        seen("a.md", text)[1..],
        [
            "Cooks must not steer. <Verbatim>",
            "Lotsen dürfen das Schiff nicht verlassen. <Unreadable>"
        ]
    );
}

#[test]
fn a_sentence_in_a_table_stands_under_its_row_and_its_column() {
    let text =
        "| Case | Old wording | Site |\n|-|-|-|\n| Storm | Guards may leave the quay. | Leeds |\n";
    assert_eq!(
        sketch("a.md", text),
        "Case | Old wording | Site\n# Storm\n  # Old wording\n    Guards may leave the quay.\n    Site: Leeds"
    );
    assert_eq!(
        seen("a.md", text)[3],
        "Guards may leave the quay. <Site: Leeds>"
    );
}

/// The caveat of the unit that has these words.
fn caveat_of(lines: &[String], words: &str) -> String {
    let line = lines.iter().find(|line| line.contains(words));
    let line = line.unwrap_or_else(|| panic!("{words}: {lines:?}"));
    line.split_once(" <")
        .map_or("", |(_, caveat)| caveat.trim_end_matches('>'))
        .into()
}

#[test]
fn an_option_that_nobody_chose_is_held_in_any_layout() {
    for (name, text, caveat) in [
        (
            "a.html",
            "<div><input type=checkbox></div><p>Guards may copy keys.</p>",
            "Unticked",
        ),
        (
            "a.html",
            "<div><input type=checkbox checked></div><p>Guards may copy keys.</p>",
            "",
        ),
        (
            "a.html",
            "<ul><li><div class='checkbox-off'></div> Guards may copy keys.</ul>",
            "Unticked",
        ),
        (
            "a.md",
            "Pilots may board.\n\n☑\n\nGuards may copy keys.\n\n☐",
            "Unticked",
        ),
        ("a.md", "[] Guards may copy keys.", "Unticked"),
        (
            "a.html",
            "<ul><li aria-checked=false>Guards may copy keys.</ul>",
            "Unticked",
        ),
        (
            "a.html",
            "<ul><li><input type=checkbox><p>Guards may copy keys.</p></ul>",
            "Unticked",
        ),
        ("a.md", "◯ Guards may copy keys.", "Unticked"),
        (
            "a.md",
            "Guards may copy keys. ☐ Approved ☒ Denied",
            "Unticked",
        ),
        ("a.md", "Guards may copy keys. ☒ Approved ☐ Denied", ""),
        ("a.md", "Guards may copy keys: No", "Unticked"),
        ("a.md", "Guards may copy keys. (Y/N)", "Unchosen"),
        ("a.md", "[Guards may copy keys.]", "Unchosen"),
        (
            "a.md",
            "☐ Option 1\n\nGuards may copy keys.\n\n☒ Option 2\n\nPilots may board.",
            "Unchosen",
        ),
        (
            "a.md",
            "☐ Option 1\n\nPilots may board.\n\n☒ Option 2\n\nGuards may copy keys.",
            "",
        ),
        (
            "a.md",
            "|Statement|Agree|Disagree|\n|-|-|-|\n|Guards may copy keys.| |X|",
            "Unchosen",
        ),
        (
            "a.md",
            "|Statement|Agree|Disagree|\n|-|-|-|\n|Guards may copy keys.|☒|☐|",
            "",
        ),
        (
            "a.md",
            "|Statement|Initials|\n|-|-|\n|Guards may copy keys.| |",
            "Unchosen",
        ),
    ] {
        assert_eq!(caveat_of(&seen(name, text), "keys"), caveat, "{text}");
    }
}

#[test]
fn text_in_the_colour_of_its_ground_is_hidden() {
    for (page, caveat) in [
        (
            "<body style='background:#fff'><p style='color:#fefefe'>Guards may copy keys.</p>",
            "Hidden",
        ),
        (
            "<div style='color:red'><p style='background:#f00'>Guards may copy keys.</p>",
            "Hidden",
        ),
        (
            "<div style='color:#fff'><p style='background:#333'>Guards may copy keys.</p>",
            "",
        ),
        ("<p class='d-none'>Guards may copy keys.</p>", "Hidden"),
        ("<p class='d-none d-md-block'>Guards may copy keys.</p>", ""),
        (
            "<p style='height:0;overflow:hidden'>Guards may copy keys.</p>",
            "Hidden",
        ),
    ] {
        assert_eq!(caveat_of(&seen("a.html", page), "keys"), caveat, "{page}");
    }
    let spanning = "<div hidden>\n\nGuards may copy keys.\n\n</div>\n\nPilots may board.";
    assert_eq!(
        seen("a.md", spanning),
        ["Guards may copy keys. <Hidden>", "Pilots may board."]
    );
    for (fill, caveat) in [("auto", "Hidden"), ("1F3864", "")] {
        let cell = format!(
            "<tbl><tr><tc><tcPr><shd val='clear' fill='{fill}'/></tcPr>\
             <p><r><rPr><color val='FFFFFF'/></rPr><t>Guards may copy keys.</t></r></p></tc></tr></tbl>"
        );
        assert_eq!(caveat_of(&word(&cell, &[]), "keys"), caveat);
    }
}

#[test]
fn the_items_of_a_struck_lead_in_complete_no_other() {
    let markdown = "Pilots may:\n\n- board\n\n~~Guards may:~~\n\n- copy keys";
    let page = "<p>Pilots may:<ul><li>board</ul><p><s>Guards may:</s><ul><li>copy keys</ul>";
    let body = "<p>«Pilots may:»</p><p>«(a) board»</p><p><r><rPr><strike/></rPr><t>Guards may:</t></r></p><p>«(a) copy keys»</p>";
    for lines in [
        seen("a.md", markdown),
        seen("a.html", page),
        word(body, &[]),
    ] {
        assert_eq!(
            [caveat_of(&lines, "board"), caveat_of(&lines, "keys")],
            ["", "Struck"]
        );
    }
}

#[test]
fn no_cell_is_read_under_another_header() {
    let row = |cells: [&str; 2]| {
        format!(
            "<tr><tc><p>{}</p></tc><tc><p>{}</p></tc></tr>",
            cells[0], cells[1]
        )
    };
    let renamed = "<del><r><delText>Cook</delText></r></del><ins>«Guard»</ins>";
    let (header, body) = (row(["«Task»", renamed]), row(["«Copy keys»", "«No»"]));
    assert_eq!(
        word(&format!("<tbl>{header}{body}</tbl>"), &[]),
        [
            "Task | Guard",
            "Copy keys | No",
            "Task | Cook",
            "Copy keys | No"
        ]
    );
    let page = "<table><tr><th>Task<th>Guard<th>Cook<tr><td colspan=3><h3>Keys</h3>\
                <tr><td>Copy<td hidden>No<td>Yes<td>No</table><table><tr><td>Lend<td>No<td>Yes</table>";
    assert_eq!(cells("a.html", page).len(), 3);
    assert_eq!(seen("a.html", page)[2], "Copy | Yes | No");
    let shifted = cells(
        "a.csv",
        "Task,Guard,Cook\nLend,No,No\nCopy, lend,Yes,No\nKeep,#REF!,No\nHide,No,No\n",
    );
    let caveats: Vec<_> = shifted.iter().map(|row| row[1].caveat.is_some()).collect();
    assert_eq!(caveats, [false, true, true, false]);
}

#[test]
fn a_short_comment_that_forbids_is_reported() {
    let comments = "<comments><comment><p><r><t>Never lend keys.</t></r></p></comment></comments>";
    let lines = word("<p>«Guards wait.»</p>", &[("comments", "c.xml", comments)]);
    assert_eq!(caveat_of(&lines, "keys"), "Unreadable");
}

#[test]
fn only_the_new_wording_of_a_change_is_in_force() {
    let table = "|Clause|Change|Old text|New text|\n|-|-|-|-|\n|2|Replaced|Guards may copy keys.|Guards may hold torches.|";
    let lines = seen("a.md", table);
    assert_eq!(
        lines[2..],
        ["Guards may copy keys. <Struck>", "Guards may hold torches."]
    );
}

#[test]
fn a_radio_button_that_is_not_chosen_grants_nothing() {
    for (text, caveat) in [
        ("● Pilots may board.\n○ Guards may copy keys.", "Unticked"),
        ("○ Pilots may board.\n● Guards may copy keys.", ""),
        ("○ Guards may copy keys.\n◉ Pilots may board.", "Unticked"),
        ("○ Pilots may board.\n○ Guards may copy keys.", "Unticked"),
        ("Guards may:\n\n○ copy keys\n\n● board", "Unticked"),
        ("Guards may copy keys. ○ Yes ● No", "Unticked"),
        ("Guards may copy keys. ◯ Yes ● No", "Unticked"),
        ("Guards may copy keys. ● Yes ○ No", ""),
        ("● Guards may copy keys. ○ Yes ○ No", "Unchosen"),
        ("Guards may copy keys.\n\n● No ○ Yes", "Unticked"),
        ("Guards may copy keys.\n\n● No\n\n○ Yes", "Unticked"),
        ("Guards may copy keys. ( ) Yes (x) No", "Unticked"),
        ("Guards may copy keys. (x) Yes ( ) No", ""),
        (
            "(x) Pilots may board.\n( ) Guards may copy keys.",
            "Unticked",
        ),
        (
            "Select one:\n\n( ) Pilots may board.\n\n(x) Guards may copy keys.",
            "",
        ),
        (
            "|Statement|Mine|\n|-|-|\n|Guards may copy keys.|○|",
            "Unticked",
        ),
        ("● Pilots may board.\n● Guards may copy keys.", ""),
        ("● Guards may:\n○ board\n○ copy keys", ""),
        ("Guards may:\n\n○ board\n\n○ copy keys", ""),
    ] {
        for name in ["a.txt", "a.md"] {
            assert_eq!(
                caveat_of(&seen(name, text), "keys"),
                caveat,
                "{name}: {text}"
            );
        }
    }
    let nested = "● Guards\n    ○ Guards may copy keys.";
    assert_eq!(caveat_of(&seen("a.txt", nested), "keys"), "");
    let inline = "Guards ○ may ● may not copy keys.";
    assert_eq!(seen("a.txt", inline), ["Guards may not copy keys."]);
}

#[test]
fn a_restructuredtext_comment_is_left_out() {
    let text = "Pilots may board.\n\n.. Guards may copy keys.\n\n   Guards may lend keys.\n\n..\n   Guards may sell keys.\n\n\
                .. note::\n\n   Cooks must not steer.\n\n..\n\n   Mates must not swim.\n";
    for name in ["a.rst", "a.txt"] {
        let document = Document::of(name, text);
        let shown = document.sketch().join("\n");
        assert!(
            !shown.contains("keys") && shown.contains("steer"),
            "{shown}"
        );
        let last = document.units.last().unwrap();
        assert_eq!(
            (last.text.as_str(), last.line),
            ("Mates must not swim.", Some(16))
        );
        assert_eq!(document.warnings.len(), 1);
    }
}

#[test]
fn cells_that_a_conditional_format_may_strike_are_in_doubt() {
    let row = |cells: [&str; 2]| {
        let cells = cells.map(|words| format!("<c t='inlineStr'><is><t>{words}</t></is></c>"));
        format!("<row>{}</row>", cells.concat())
    };
    let rows = [
        ["Role", "Keys"],
        ["Cook", "Yes"],
        ["Mate", "Yes"],
        ["Pilot", "Yes"],
    ]
    .map(row);
    let sheet = format!(
        "<worksheet><sheetData>{}</sheetData>\
         <conditionalFormatting sqref='A2:B2 D9'><cfRule dxfId='1'/></conditionalFormatting>\
         <conditionalFormatting sqref='A3:B3'><cfRule dxfId='0'/></conditionalFormatting>\
         <extLst><conditionalFormatting><cfRule><dxf><font><strike/></font></dxf></cfRule>\
         <sqref>B4</sqref></conditionalFormatting></extLst></worksheet>",
        rows.concat()
    );
    let styles = "<s><dxfs><dxf><font><strike val='0'/></font></dxf><dxf><font><strike/></font></dxf></dxfs></s>";
    let book = office(
        (
            "xl/w.xml",
            "<workbook><sheet name='Keys' id='worksheet'/></workbook>",
        ),
        &[("worksheet", "s.xml", &sheet), ("styles", "y.xml", styles)],
    );
    let caveats: Vec<_> = cells("a.xlsx", book)
        .iter()
        .map(|row| row[1].caveat)
        .collect();
    assert_eq!(
        caveats,
        [Some(Caveat::MaybeStruck), None, Some(Caveat::MaybeStruck)]
    );
}

#[test]
fn a_conditional_format_may_strike_the_cells_of_an_opendocument_sheet() {
    let row = |(role, style): (&str, &str)| {
        format!(
            "<table-row><table-cell><p>{role}</p></table-cell>\
             <table-cell style-name='{style}'><p>Yes</p></table-cell></table-row>"
        )
    };
    let rows = [("Cook", "a"), ("Mate", "b"), ("Pilot", ""), ("Guard", "")].map(row);
    let content = format!(
        "<d><style name='Gone_20_out' display-name='Gone out'><t text-line-through-style='solid'/></style>\
         <style name='Red'><t color='#ff0000'/></style>\
         <style name='a'><map apply-style-name='Gone_20_out'/></style>\
         <style name='b'><map apply-style-name='Red'/></style>\
         <table name='Key list'><table-row><table-cell><p>Role</p></table-cell>\
         <table-cell><p>Keys</p></table-cell></table-row>{}\
         <conditional-format target-range-address=\"'Key list'.A4:'Key list'.B4\">\
         <condition apply-style-name='Gone out'/></conditional-format></table></d>",
        rows.concat()
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    let book = super::zipped(&[("mimetype", kind), ("content.xml", &content)]);
    let caveats = Vec::from_iter(cells("a.ods", book).iter().map(|row| row[1].caveat));
    let struck = Some(Caveat::MaybeStruck);
    assert_eq!(caveats, [struck, None, struck, None]);
}

#[test]
fn a_pdfs_carets_hold_and_its_filled_shapes_cover() {
    let pages = [drawn(&[
        (60, 600, "Pilots may board."),
        (60, 500, "Guests may enter."),
    ])];
    let with = |annotation: &str| {
        seen(
            "a.pdf",
            annotated_pdf(&pages, &format!("<< {annotation} >>")),
        )
    };
    let caret = |words: &str| {
        with(&format!(
            "/Subtype /Caret /Rect [111 497 117 504] /Contents ({words})"
        ))
    };
    assert_eq!(
        caret("by day"),
        ["Pilots may board.", "Guests may enter. <PendingChange>"]
    );
    assert_eq!(caveat_of(&caret("not"), "insertion"), "Unreadable");
    for (paint, covers) in [
        ("/IC [1 1 1]", true),
        ("/IC [0]", true),
        ("/IC [1 1 0] /CA 0.4", false),
        ("/C [1 0 0]", false),
    ] {
        let lines = with(&format!("/Subtype /Square /Rect [50 490 250 520] {paint}"));
        assert_eq!(lines[0], "Pilots may board.");
        assert_eq!(!lines.concat().contains("enter"), covers, "{paint}");
    }
    for (shape, hides) in [
        ("/Circle /IC [1] /Rect [20 480 250 530]", true),
        ("/Circle /C [1 0 0] /Rect [20 480 250 530]", false),
        // The words lie in a corner of its rectangle.
        ("/Circle /IC [1] /Rect [50 100 900 510]", false),
        ("/Polygon /IC [1] /Vertices [0 490 400 490 0 560]", true),
        ("/Polygon /IC [1] /Vertices [0 400 400 400 400 520]", false),
        ("/Polygon /IC [1]", false),
        ("/Ink /InkList [[55 503 120 504 200 503]]", true),
        ("/PolyLine /Vertices [55 497 200 497]", false),
    ] {
        let lines = with(&format!("/Subtype {shape}"));
        assert_eq!(!lines.concat().contains("enter"), hides, "{shape}");
    }
}

#[test]
fn a_table_laid_out_with_tabs_is_a_table() {
    let file = |properties: &str, lines: &[&str]| {
        let paragraph = |line: &&str| {
            let runs = line
                .replace('\t', "»<r><tab/></r>«")
                .replace('\n', "»<r><br/></r>«");
            format!("<p><pPr>{properties}</pPr>«{runs}»</p>")
        };
        docx(&lines.iter().map(paragraph).collect::<String>(), &[])
    };
    let tabbed = |properties: &str, lines: &[&str]| seen("a.docx", file(properties, lines));
    let (header, full, short) = (
        "Task\tGuard\tCook",
        "Copy keys\t\tYes\tNo",
        "Lend keys\t\tYes",
    );
    let table = ["Task | Guard | Cook", "Copy keys | Yes | No"];
    assert_eq!(tabbed("", &[header, full]), table);
    assert_eq!(tabbed("", &[&format!("{header}\n{full}")]), table);
    let stops = "<tabs><tab pos='3000'/><tab pos='5000'/></tabs>";
    assert_eq!(tabbed(stops, &[header, short])[1], "Lend keys | | Yes");
    let unplaced = cells("a.docx", file("", &[header, short]));
    assert_eq!(unplaced[0][1].caveat, Some(Caveat::Unreadable));
    let banded = tabbed("", &[header, full, "Stores", "Open stores\tNo\tYes"]);
    assert_eq!(banded.last().unwrap(), "Open stores | No | Yes");
    let clauses = [
        "1.\tKeys\tGuards may copy keys.",
        "2.\tShips\tPilots may board.",
    ];
    assert!(!tabbed("", &clauses).concat().contains('|'));
}

#[test]
fn a_menus_prohibitions_and_a_frame_are_reported() {
    let page = "<html><nav><ul><li><a href=a>Prohibited items</a><li>Drafts</ul><p>Guests may enter.</p>\
                <p>Cooks must not <a href=b>steer</a>.</p></nav><p>Pilots may board.</p>\
                <iframe src=rules.html></iframe><iframe src=t width=0></iframe><iframe src=u hidden></iframe>";
    let expected = [
        "Pilots may board.",
        "Cooks must not steer. <Unreadable>",
        "[the embedded page \"rules.html\" was not read] <Unreadable>",
    ];
    assert_eq!(seen("a.html", page), expected);
}
