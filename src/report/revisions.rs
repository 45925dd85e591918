//! What changed between two editions: as a change log, and as a page with both side by side.

use std::fmt::Write;

use maud::{Markup, html};

use super::counted;
use super::page::page;
use crate::audit::Change;
use crate::compare::{
    Direction, Edit, Line, Quotation, Revision, RevisionKind, Revisions, Shift, ShiftKind, edits,
};
use crate::store::word;

/// The full list is for `--format json`.
const MOST_ACCESS_ROWS: usize = 1000;

/// Such as "duty removed".
fn title(revision: &Revision) -> String {
    format!("{} {}", word(&revision.force), word(&revision.kind))
}

/// The new edition's heading, or the old one's for what is gone.
fn heading(revision: &Revision) -> Option<String> {
    match revision.new.first() {
        Some(quotation) => quotation.heading.clone(),
        None => Some(format!(
            "Formerly: {}",
            revision.old.first()?.heading.as_ref()?
        )),
    }
}

/// The shifts that say more than that the whole came or went. Rules that came or went together share a line.
fn reasons(revision: &Revision) -> impl Iterator<Item = String> {
    let are_alike = |a: &Shift, b: &Shift| {
        let key = |shift: &Shift| (shift.kind, shift.direction, shift.old.is_some());
        a.kind == ShiftKind::Rule && key(a) == key(b)
    };
    let runs = revision.shifts.chunk_by(are_alike);
    let parts = runs.filter(|run| run[0].kind != ShiftKind::Statement);
    let mut lines = Vec::from_iter(parts.map(|run| {
        let others = run[1..]
            .iter()
            .filter_map(|shift| shift.old.clone().or(shift.new.clone()));
        let line = Vec::from_iter([run[0].to_string()].into_iter().chain(others)).join("; ");
        match run[0].direction {
            direction if direction == revision.direction => line,
            direction => format!("{line} ({})", word(&direction)),
        }
    }));
    lines.dedup();
    lines.into_iter()
}

/// One line that counts the revisions.
pub fn revision_summary(revisions: &Revisions) -> String {
    let of_kind = |kind| revisions.iter().filter(|each| each.kind == kind).count();
    let going = |direction| {
        revisions
            .iter()
            .filter(|each| each.direction == direction)
            .count()
    };
    format!(
        "{} added, {} removed, {} changed, {} only reworded: {} stricter, {} looser, {} mixed, {} unclear.",
        counted(of_kind(RevisionKind::Added), "statement"),
        of_kind(RevisionKind::Removed),
        of_kind(RevisionKind::Changed),
        of_kind(RevisionKind::Reworded),
        going(Direction::Stricter),
        going(Direction::Looser),
        going(Direction::Mixed),
        going(Direction::Unclear),
    )
}

/// Each revision under its heading. Mere rewording is left out.
pub fn change_log(revisions: &Revisions) -> String {
    let (mut out, mut last_heading) = (String::new(), None);
    for revision in revisions
        .iter()
        .filter(|each| each.kind != RevisionKind::Reworded)
    {
        if let Some(heading) =
            heading(revision).filter(|own| last_heading.replace(own.clone()).as_ref() != Some(own))
        {
            let _ = writeln!(out, "# {heading}\n");
        }
        let _ = writeln!(out, "{}: {}", word(&revision.direction), title(revision));
        for (label, quotations) in [("before", &revision.old), ("now", &revision.new)] {
            for Quotation { citation, text, .. } in quotations {
                let _ = writeln!(out, "    {label}: {citation}: {text}");
            }
        }
        reasons(revision).for_each(|reason| _ = writeln!(out, "    = {reason}"));
        out.push('\n');
    }
    out
}

/// Each side's words, with those struck out or put in marked.
fn marked([old, new]: [&[Quotation]; 2]) -> [Markup; 2] {
    let texts =
        [old, new].map(|side| Vec::from_iter(side.iter().map(|each| each.text.as_str())).join(" "));
    if old.is_empty() || new.is_empty() {
        return texts.map(|text| html! { (text) });
    }
    let edits = edits(&texts[0], &texts[1]);
    [true, false].map(|is_old| {
        html! {
            @for edit in &edits {
                @match edit {
                    Edit::Kept(was, is) => (if is_old { was } else { is }),
                    Edit::Replaced(was, is) => {
                        @if is_old && !was.is_empty() { del { (was) } }
                        @if !is_old && !is.is_empty() { ins { (is) } }
                    },
                }
            }
        }
    })
}

fn cell(quotations: &[Quotation], words: &Markup) -> Markup {
    let citations = Vec::from_iter(quotations.iter().map(|each| {
        // The column's heading has the folder.
        each.citation.rsplit(['/', '\\']).next().unwrap_or_default()
    }));
    html! {
        @if quotations.is_empty() { td.none {} } @else { td { cite { (citations.join("; ")) } (words) } }
    }
}

fn rows(revisions: &Revisions) -> Vec<Markup> {
    let (mut rows, mut headings) = (Vec::new(), [None; 2]);
    for line in &revisions.0 {
        let (sides, class, note) = match line {
            Line::Context([old, new]) => ([&old[..], new], "context".into(), html! {}),
            Line::Revised(revision) => {
                let direction = word(&revision.direction);
                let note = html! {
                    b { (direction) } " " (title(revision))
                    ul { @for reason in reasons(revision) { li { (reason) } } }
                };
                let class = format!("{direction} {}", word(&revision.kind));
                ([&revision.old[..], &revision.new], class, note)
            }
        };
        let opened = [0, 1].map(|side| {
            let heading = sides[side].first()?.heading.as_deref()?;
            (headings[side].replace(heading) != Some(heading)).then_some(heading)
        });
        let [old, new] = marked(sides);
        rows.push(html! {
            @if opened.iter().any(Option::is_some) {
                tr.heading { @for heading in opened { th { (heading.unwrap_or_default()) } } th {} }
            }
            tr class=(class) { (cell(sides[0], &old)) (cell(sides[1], &new)) td { (note) } }
        });
    }
    rows
}

fn access_rows(changes: &[Change]) -> Markup {
    let rest = changes.len().saturating_sub(MOST_ACCESS_ROWS);
    html! {
        @for change in changes.iter().take(MOST_ACCESS_ROWS) {
            @let (class, label) = if change.gained { ("looser", "gained") } else { ("stricter", "lost") };
            tr class=(class) { td { b { (label) } } td { (change.example.to_string()) } }
        }
        @if rest > 0 { tr { td {} td { (rest) " more, which " code { "--format json" } " lists" } } }
    }
}

/// One self-contained page. `names` are what to call the two editions.
pub fn side_by_side(names: [&str; 2], revisions: &Revisions, changes: &[Change]) -> String {
    let gained = changes.iter().filter(|change| change.gained).count();
    let tally = format!("{gained} gained, {} lost", changes.len() - gained);
    let body = html! {
        p { (revision_summary(revisions)) " " a href="#access" { "Access" } ": " (tally) "." }
        p.choices {
            label { input type="checkbox" id="hide-context"; " Only changes of policy" }
            label { input type="checkbox" id="only-looser"; " Only what is looser or mixed" }
        }
        table.editions {
            thead { tr { th { (names[0]) } th { (names[1]) } th { "Change" } } }
            tbody { @for row in rows(revisions) { (row) } }
        }
        h2 id="access" { "Access: " (tally) }
        table.access { (access_rows(changes)) }
    };
    page(
        "Changes to the policy",
        include_str!("revisions.css"),
        &body,
    )
}
