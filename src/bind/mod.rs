//! From rules in the documents' words to the same rules in the organisation's ids and attributes.
//!
//! A request for an entry is permitted when the documents permit it for some term that the entry wholly is, and
//! forbid it for none that the entry is or holds.

mod facts;
mod fault;
mod gaps;
mod meaning;
mod requests;
mod rules;
mod select;
#[cfg(test)]
pub mod tests;

use std::collections::{BTreeMap, HashMap};

pub use facts::find as find_fact;
pub use gaps::Unbound;
pub use rules::stated_id;

use crate::error::Result;
use crate::policy::{
    Binding, Catalogue, Decider, Kind, Policy, Selector, Systems, Target, TermBinding,
};
use fault::fault;
use meaning::Meanings;

/// A policy's rules with its bindings applied.
pub struct Bound {
    /// With the facts bound, and the documents' terms.
    in_words: Decider,
    /// With the catalogue's ids too, for each kind that it lists.
    in_ids: Decider,
    meanings: BTreeMap<Kind, Meanings>,
}

impl Bound {
    pub fn exported(&self) -> &Decider {
        &self.in_ids
    }

    /// `None` for a policy that has no catalogue and no binding.
    pub fn new(policy: &Policy, stated: &Decider) -> Result<Option<Self>> {
        let bindings = &policy.bindings;
        if bindings.is_empty() {
            return Ok(None);
        }
        let mut systems = Systems {
            catalogue: bindings.catalogue.clone(),
            ..Systems::default()
        };
        for (statement, binding) in &bindings.stated {
            let Binding::Term(binding) = binding else {
                continue;
            };
            check_targets(binding, &bindings.catalogue)
                .map_err(|cause| fault(policy, statement, cause))?;
            let selectors = binding.targets().filter_map(Target::selector);
            let named = selectors.map(|selector| (selector.to_string(), selector));
            systems.selectors.extend(named);
        }
        if systems.reads_tags() {
            let unknown = Selector::UnknownTags;
            systems.selectors.insert(unknown.to_string(), unknown);
        }
        let rules = facts::substitute(policy, &stated.rules, &mut systems.tests)?;
        let mut in_words = Decider::new(&Policy {
            rules,
            vocabulary: policy.vocabulary.clone(),
            ..Policy::default()
        });
        in_words.systems = systems;
        let kinds = bindings.catalogue.entries.keys();
        let meanings = kinds
            .map(|&kind| (kind, meaning::of_catalogue(policy, kind)))
            .collect();
        Ok(Some(Self {
            in_ids: rules::in_ids(&in_words, &meanings),
            in_words,
            meanings,
        }))
    }
}

/// A misspelt id would leave its prohibitions on a value that nobody sends.
fn check_targets(binding: &TermBinding, catalogue: &Catalogue) -> Result<(), String> {
    let kind = binding.kind;
    if !catalogue.lists(kind) {
        return Err(format!(
            "no catalogue lists {kind}s; name one that does under `catalogue` in ordain.toml"
        ));
    }
    for target in binding.targets() {
        let Target::Entry(id) = target else {
            continue;
        };
        if catalogue.entry(kind, id).is_none() {
            let mut entries = catalogue.of_kind(kind);
            let meant = entries.find(|(other, entry)| {
                other.eq_ignore_ascii_case(id) || entry.name.eq_ignore_ascii_case(id)
            });
            let advice = meant.map_or("`ordain map` suggests ids".into(), |(other, _)| {
                format!("write {other:?}")
            });
            return Err(format!("the catalogue has no {kind} {id:?}; {advice}"));
        }
    }
    Ok(())
}

/// A policy as it is deployed, whether or not anything is bound.
#[derive(Clone, Copy)]
pub struct Deployed<'a> {
    pub policy: &'a Policy,
    /// The rules as the documents state them.
    pub stated: &'a Decider,
    pub bound: Option<&'a Bound>,
}

impl<'a> Deployed<'a> {
    /// The rules that are exported.
    pub fn exported(self) -> &'a Decider {
        self.bound.map_or(self.stated, Bound::exported)
    }

    /// The same with the documents' terms.
    pub fn in_words(self) -> &'a Decider {
        self.bound.map_or(self.stated, |bound| &bound.in_words)
    }

    /// The id of each deciding rule's sentence, by the rule's id.
    pub fn rule_sentences(self) -> HashMap<&'a str, &'a str> {
        let rules = self.stated.rules.iter();
        rules
            .map(|rule| (rule.id.as_str(), rule.sentence.as_str()))
            .collect()
    }
}
