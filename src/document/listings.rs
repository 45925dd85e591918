//! Tables that record how things are, and state no policy: who has what, a catalogue, or tests.

use super::block::{Block, Reading};
use super::text::Text;
use crate::lexicon::{self, list};

/// A title and a date may stand above the header.
const LAST_HEADER_ROW: usize = 5;

fn column(header: &[Text], names: &str) -> Option<usize> {
    let is_named = |cell: &Text| {
        let words = lexicon::words(&cell.as_str().replace('-', " "));
        list(names).has(&words.join(" "))
    };
    header.iter().position(is_named)
}

/// A table whose column "User" holds "Nurse" is a policy; one where it holds "a.lee" is not.
fn holds_accounts(rows: &[Vec<Text>], column: usize) -> bool {
    let is_account = |cell: &&Text| {
        let name = cell.as_str();
        let words = lexicon::words(name);
        name.contains(['@', '.', '_', '\\'])
            || name.contains(|letter: char| letter.is_ascii_digit()) && words.len() == 1
            || words.len() <= 3
                && !words
                    .iter()
                    .any(|word| lexicon::is_actor(&lexicon::singular(word)))
                && name != name.to_uppercase()
                && !words.iter().all(|word| lexicon::is_word(word))
    };
    let cells = rows.iter().take(200).filter_map(|row| row.get(column));
    cells.clone().filter(is_account).count() * 2 > cells.count()
}

/// What a table is and what to do with it, if it is a listing with this header.
fn advice(header: &[Text], rows: &[Vec<Text>]) -> Option<&'static str> {
    let has = |name: &str| {
        header
            .iter()
            .any(|cell| cell.as_str().eq_ignore_ascii_case(name))
    };
    if has("kind") && has("id") && (has("parent") || has("name")) {
        let kinds = ["role", "group", "action", "resource", "attribute"];
        let has_kind = |row: &Vec<Text>| {
            row.iter()
                .any(|cell| kinds.contains(&&*cell.as_str().to_lowercase()))
        };
        if rows.iter().all(has_kind) {
            return Some("a catalogue gives no rules; name it under `catalogue` in ordain.toml");
        }
    }
    if has("expect") && has("resource") {
        return Some("a table of tests gives no rules; `ordain test` runs it");
    }
    let person = column(header, "person-columns")?;
    column(header, "entitlement-columns")?;
    let names_people =
        column(header, "membership-columns").is_some() || holds_accounts(rows, person);
    names_people.then_some("a list of who has what gives no permits; `ordain reconcile` checks it against the documents")
}

/// Leaves each listing's header as text that gives no rule. A row that forbids stays, so that no prohibition is lost.
pub fn set_aside(reading: &mut Reading) {
    let mut warnings = Vec::new();
    for block in &mut reading.blocks {
        let Block::Table(rows) = block else {
            continue;
        };
        let mut candidates = 0..rows.len().saturating_sub(1).min(LAST_HEADER_ROW);
        let Some((at, advice)) =
            candidates.find_map(|at| Some((at, advice(&rows[at], &rows[at + 1..])?)))
        else {
            continue;
        };
        warnings.push(advice);
        let is_of_people = column(&rows[at], "person-columns").is_some();
        let forbids = |row: &Vec<Text>| {
            let refuses =
                |cell: &Text| list("refusing-cells").occurs_in(&lexicon::words(cell.as_str()));
            is_of_people && row.iter().any(refuses)
        };
        let body = rows.split_off(at + 1);
        rows.extend(body.into_iter().filter(forbids));
        if rows.len() == at + 1 {
            let mut header = Text::default();
            for cell in &rows[at] {
                header.append(cell);
                header.space();
            }
            *block = Block::Literal(header);
        }
    }
    warnings
        .into_iter()
        .for_each(|warning| reading.warn(warning));
}
