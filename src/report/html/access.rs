//! Who can do what.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::context::Report;
use crate::audit::Access;
use crate::policy::Kind;
use crate::report::page::grid;
use crate::report::{counted, matrix, term_label};

/// A matrix of more roles or resources, or with fewer than one cell in so many filled, is harder to read than the list.
const LARGEST_MATRIX: [usize; 2] = [24, 200];
const SPARSEST_MATRIX: usize = 5;

/// Each of some roles may do each of some actions to each of some resources.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Block<'a> {
    terms: [BTreeSet<&'a str>; 3],
    condition: Option<&'a str>,
    /// The ids of the deciding sentences.
    sources: BTreeSet<&'a str>,
}

/// Joins the blocks that differ in one slot alone, so that a permit for 99 roles is one row.
fn joined(blocks: Vec<Block>, slot: usize) -> Vec<Block> {
    let mut alike = IndexMap::<Block, BTreeSet<&str>>::new();
    for mut block in blocks {
        let own = std::mem::take(&mut block.terms[slot]);
        alike.entry(block).or_default().extend(own);
    }
    let whole = alike.into_iter().map(|(mut block, terms)| {
        block.terms[slot] = terms;
        block
    });
    whole.collect()
}

fn blocks<'a>(
    access: &'a [Access],
    sentence_of: impl Fn(&str) -> Option<&'a str>,
) -> Vec<Block<'a>> {
    let single = access.iter().map(|each| Block {
        terms: [&each.subject, &each.action, &each.resource].map(|term| [term.as_str()].into()),
        condition: each.condition.as_deref(),
        sources: each.rules.iter().filter_map(|id| sentence_of(id)).collect(),
    });
    [0, 2, 1].into_iter().fold(single.collect(), joined)
}

fn listed<'a>(terms: impl IntoIterator<Item = &'a &'a str>) -> String {
    Vec::from_iter(terms.into_iter().map(|term| term_label(term))).join("; ")
}

/// Nearly all of many terms are named by those that are left out.
fn named(terms: &BTreeSet<&str>, all: &BTreeSet<&str>, noun: &str) -> String {
    let others = Vec::from_iter(all.difference(terms));
    match others[..] {
        _ if terms.len() < 4 || others.len() * 2 >= terms.len() => listed(terms),
        [] => format!("every {noun}"),
        _ => format!("every {noun} except: {}", listed(others)),
    }
}

pub(super) fn section(report: &Report, access: &[Access]) -> Markup {
    let [roles, resources] = [Kind::Role, Kind::Resource].map(|kind| {
        BTreeSet::from_iter(report.policy.vocabulary[kind].terms().map(String::as_str))
    });
    let mut by_roles = IndexMap::<String, Vec<Block>>::new();
    for block in blocks(access, |id| Some(report.rules.get(id)?.sentence())) {
        let who = named(&block.terms[0], &roles, "role");
        by_roles.entry(who).or_default().push(block);
    }
    let row = |block: &Block| {
        let sources = block
            .sources
            .iter()
            .filter_map(|id| report.sentences.get(id));
        html! {
            tr {
                td { (listed(&block.terms[1])) }
                td { (named(&block.terms[2], &resources, "resource")) }
                td { (block.condition.unwrap_or_default()) }
                td { @for sentence in sources { cite { (report.link(sentence)) } } }
            }
        }
    };
    html! {
        @if access.is_empty() {
            p { "Nothing is permitted." }
        } @else {
            (overview(access))
            table.access {
                thead { tr { th { "May" } th { "What" } th { "Only if" } th { "Source" } } }
                @for (who, own) in &by_roles {
                    tbody { tr.who { th colspan="4" { (who) } } @for block in own { (row(block)) } }
                }
            }
            @if by_roles.keys().any(|who| who.starts_with("every role")) {
                p { small { "“Every role” means the " (counted(roles.len(), "role")) " that the documents name: " (listed(&roles)) "." } }
            }
        }
    }
}

/// The matrix, with a star in place of each condition.
fn overview(access: &[Access]) -> Markup {
    let distinct = |slot: fn(&Access) -> &String| {
        IndexSet::<&String>::from_iter(access.iter().map(slot)).len()
    };
    let size = [distinct(|it| &it.subject), distinct(|it| &it.resource)];
    let cells = IndexSet::<_>::from_iter(access.iter().map(|it| (&it.subject, &it.resource)));
    if size[0] > LARGEST_MATRIX[0]
        || size[1] > LARGEST_MATRIX[1]
        || cells.len() * SPARSEST_MATRIX < size[0] * size[1]
    {
        return html! {};
    }
    let brief = |each: &Access| Access {
        subject: term_label(&each.subject),
        action: each.action.clone() + if each.condition.is_some() { "*" } else { "" },
        resource: term_label(&each.resource),
        condition: None,
        rules: Vec::new(),
    };
    html! {
        (grid(&matrix(&Vec::from_iter(access.iter().map(brief))), 1))
        @if access.iter().any(|each| each.condition.is_some()) { p { small { "* Only on a condition, which the list gives." } } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_say_exactly_what_the_list_does() {
        let mut random = fastrand::Rng::with_seed(7);
        let access = Vec::from_iter((0..600).filter(|_| random.u8(..10) > 0).map(|at| Access {
            subject: format!("role {}", at / 6),
            action: format!("action {}", at % 2),
            resource: format!("resource {}", at % 3),
            condition: (at % 6 == 0).then(|| "on weekdays".into()),
            rules: Vec::new(),
        }));
        let (blocks, mut spelt_out) = (blocks(&access, |_| None), Vec::new());
        for Block {
            terms: [roles, actions, resources],
            condition,
            ..
        } in &blocks
        {
            for (role, action) in roles
                .iter()
                .flat_map(|role| actions.iter().map(move |it| (role, it)))
            {
                spelt_out.extend(
                    resources
                        .iter()
                        .map(|resource| ([*role, *action, *resource], *condition)),
                );
            }
        }
        let mut listed = Vec::from_iter(access.iter().map(|it| {
            (
                [&*it.subject, &*it.action, &*it.resource],
                it.condition.as_deref(),
            )
        }));
        listed.sort_unstable();
        spelt_out.sort_unstable();
        assert_eq!(spelt_out, listed);
        assert!(blocks.len() <= 6);
    }
}
