//! A check that needs no model: what stands above or beside a permit, bears a sign of limiting it or of setting it aside,
//! and was placed by no frame, holds that permit. The signs are in `grammars/words/placing.words`.

mod above;
mod after;
mod before;
mod own_text;
mod page;
mod periods;
mod roles;
mod stranded;

use std::collections::HashSet;

use rayon::prelude::*;

use super::statement::{Extracted, Target};
use super::text::Text;
use crate::document::UnitKind;
use crate::frames::Frame;
use page::Page;

/// `placed` are the units whose part is known already, such as a document's control fields.
pub fn read_into(
    text: &Text,
    all_frames: &[Vec<Frame>],
    placed: &[usize],
    found: &mut [Extracted],
) {
    let page = Page {
        text,
        all_frames,
        found,
    };
    let units = &text.document.units;
    let notes = units.iter().flat_map(|unit| &unit.notes);
    let placed: HashSet<&usize> = notes.chain(placed).collect();
    let roles = roles::permitted(&page);
    let unplaced = |unit: usize| {
        if placed.contains(&unit) {
            return None;
        }
        let about_others = || {
            own_text::read(&page, unit)
                .or_else(|| above::read(&page, unit))
                .or_else(|| before::read(&page, unit))
                .or_else(|| after::read(&page, unit))
                .or_else(|| stranded::read(&page, unit))
        };
        let is_prose = !units[unit].is_tabular() && units[unit].kind != UnitKind::Literal;
        roles::read(&page, unit, &roles).or_else(|| is_prose.then(about_others).flatten())
    };
    let results: Vec<_> = (0..units.len())
        .into_par_iter()
        .map(|unit| (unplaced(unit), before::reporting_words(&page, unit)))
        .collect();
    for (found, (surrounding, doubt)) in found.iter_mut().zip(results) {
        match surrounding {
            // It is then listed with the document's status, scope and dates.
            Some(own) if own.target == Target::Document && found.surroundings.is_empty() => {
                found.surroundings.push(own)
            }
            other => found.unplaced = other,
        }
        for statement in &mut found.statements {
            statement.doubts.extend(doubt.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_list_that_is_named_among_others_exists() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/extract/unplaced");
        let name = regex::Regex::new(r#""([a-z]+(?:-[a-z]+)+)""#).unwrap();
        for file in std::fs::read_dir(folder).unwrap() {
            let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
            let code = source.lines().filter(|line| !line.contains("//"));
            for found in code.flat_map(|line| name.captures_iter(line)) {
                assert!(
                    crate::lexicon::find_list(&found[1]).is_some(),
                    "{}",
                    &found[1]
                );
            }
        }
    }
}
