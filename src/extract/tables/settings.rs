//! Prose about one of a table's columns. Where "Private | Shared" are kinds of group, what stands under the term "Private" is
//! about things in a private group, and grants nothing in a shared one. A stated prohibition stays as wide as its words.

use std::collections::HashMap;

use super::key::Key;
use crate::document::{Document, UnitKind};
use crate::extract::{Extracted, Force, Reference};

pub fn confine(document: &Document, key: &Key, found: &mut [Extracted]) {
    let units = &document.units;
    let mut settings: HashMap<String, String> = HashMap::new();
    for header in units
        .iter()
        .filter(|unit| unit.kind == UnitKind::TableHeader)
    {
        let states: Vec<&str> = header.text.split('|').skip(1).map(str::trim).collect();
        if let Some(noun) = key.setting(&states) {
            let states = states.iter().map(|state| state.to_lowercase());
            settings.extend(states.map(|state| (state.clone(), format!(" in {state} {noun}"))));
        }
    }
    if settings.is_empty() {
        return;
    }
    let setting_of = |unit: usize| settings.get(&units[unit].text.to_lowercase());
    for (term, setting) in (0..units.len()).filter_map(|unit| Some((unit, setting_of(unit)?))) {
        let goes_on = |later: &usize| {
            let own = &units[*later];
            !own.is_heading() && !own.is_tabular() && setting_of(*later).is_none()
        };
        let described = (term + 1..units.len()).take_while(goes_on);
        for unit in described {
            let statements = found[unit].statements.iter_mut();
            let statements = statements.filter(|statement| statement.force != Force::Deny);
            for thing in statements.flat_map(|statement| &mut statement.resources) {
                let is_named = matches!(thing.reference, Reference::Name | Reference::Definite);
                if is_named && !thing.words.contains(" in ") {
                    thing.words += setting;
                }
            }
        }
    }
}
