//! Which terms are kinds of which.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::context::Report;
use crate::policy::{Hierarchy, Kind, Passage};
use crate::report::hierarchy::drawing;
use crate::report::term_label;

const KINDS: [(Kind, &str); 4] = [
    (Kind::Role, "Roles"),
    (Kind::Resource, "Resources"),
    (Kind::Action, "Actions"),
    (Kind::Purpose, "Purposes"),
];

/// A picture cannot break across pages, so paper gets the table alone.
pub(super) fn section(report: &Report) -> Markup {
    let linked = Vec::from_iter(KINDS.into_iter().filter_map(|(kind, name)| {
        let hierarchy = &report.policy.vocabulary[kind];
        Some((name, hierarchy, table(hierarchy)?))
    }));
    html! {
        @if linked.is_empty() { p { "No term is a kind of another." } }
        @for (name, hierarchy, table) in linked {
            h3 { (name) }
            (table)
            @if let Some(picture) = drawing(hierarchy).filter(|_| report.stamp.is_none()) {
                details.screen { summary { "As a picture. Only prohibitions pass along a dashed line." } (picture) }
            }
        }
    }
}

fn table(hierarchy: &Hierarchy) -> Option<Markup> {
    let mut beneath = BTreeMap::<&str, [BTreeSet<String>; 2]>::new();
    for link in &hierarchy.links {
        let broader = hierarchy.concepts.get(&link.broader);
        if broader.is_some_and(|concept| !concept.stand_in) {
            let column = usize::from(link.passage == Passage::Modifier);
            beneath.entry(&link.broader).or_default()[column].insert(term_label(&link.narrower));
        }
    }
    (!beneath.is_empty()).then(|| {
        html! {
            table.terms {
                thead { tr { th { "Term" } th { "All its rules reach" } th { "Only its prohibitions reach" } } }
                @for (term, columns) in &beneath {
                    tr { td { (term_label(term)) } @for terms in columns { td { (Vec::from_iter(terms.iter().cloned()).join("; ")) } } }
                }
            }
        }
    })
}
