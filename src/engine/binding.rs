//! Giving a resolved policy its catalogue and bindings, and holding the permits that nobody has reviewed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::inputs::Inputs;
use super::options::{Enforce, Options};
use crate::bind::find_fact;
use crate::error::{Error, Result};
use crate::policy::{
    AWAITING_REVIEW, Binding, Bindings, Catalogue, Decider, Directive, Effect, Policy, ReviewKind,
    Target, TermBinding,
};

pub(super) fn apply(options: &Options, inputs: &Inputs, policy: &mut Policy) -> Result<()> {
    let mut catalogue = Catalogue::read(&options.catalogue)?;
    let mut stated = statements(inputs, policy);
    stated.extend(from_profile(options, policy, &mut catalogue)?);
    policy.bindings = Bindings {
        catalogue: catalogue.into(),
        stated,
    };
    if !policy.bindings.stated.is_empty() {
        mark_stale(policy);
    }
    if options.catalogue.is_empty() {
        let stated = &mut policy.bindings.stated;
        stated.retain(|(_, binding)| !needs_catalogue(binding));
    }
    if options.enforce == Enforce::Reviewed {
        hold_unreviewed(policy);
    }
    Ok(())
}

/// A catalogue may lie among the documents, and is none of them.
pub(super) fn is_catalogue(options: &Options, path: &Path) -> bool {
    let is_it = |own: &PathBuf| {
        own.canonicalize()
            .is_ok_and(|own| path.canonicalize().is_ok_and(|path| path == own))
    };
    options.catalogue.iter().any(is_it)
}

fn statements(inputs: &Inputs, policy: &Policy) -> Vec<(Option<String>, Binding)> {
    let sentences = policy.sentences.iter();
    let ids: HashMap<(&str, Option<usize>), &String> = sentences
        .filter(|sentence| sentence.is_review())
        .map(|sentence| ((sentence.doc.as_str(), sentence.line), &sentence.id))
        .collect();
    let mut stated = Vec::new();
    for file in &inputs.declarations {
        for entry in &file.entries {
            if let Directive::Bind(binding) = &entry.directive {
                let id = ids.get(&(file.document.path.as_str(), Some(entry.line)));
                stated.push((id.map(|id| (*id).clone()), binding.clone()));
            }
        }
    }
    stated
}

/// Where the catalogue lists a kind, each of `[xacml.values]` binds its term, to an entry that need not be listed.
fn from_profile(
    options: &Options,
    policy: &Policy,
    catalogue: &mut Catalogue,
) -> Result<Vec<(Option<String>, Binding)>> {
    let mut stated = Vec::new();
    for (&kind, entries) in &mut catalogue.entries {
        for (words, id) in options.profile.values_of(kind) {
            if policy.vocabulary[kind].named(words).is_none() {
                let cause =
                    format!("[xacml.values] names `{words}`, which the documents do not use");
                return Err(Error::input("ordain.toml", cause));
            }
            entries.entry(id.clone()).or_default();
            let binding = TermBinding {
                kind,
                words: words.clone(),
                wholly: [Target::Entry(id.clone())].into(),
                partly: BTreeSet::new(),
            };
            stated.push((None, Binding::Term(binding)));
        }
    }
    Ok(stated)
}

fn needs_catalogue(binding: &Binding) -> bool {
    match binding {
        Binding::Term(_) => true,
        Binding::Fact(binding) => !binding.tests.is_empty(),
    }
}

/// Documents change, so a binding of words that they no longer have is a warning and no error.
fn mark_stale(policy: &mut Policy) {
    let decider = Decider::new(policy);
    let rules = policy.rules.iter().chain(&decider.rules);
    let mut facts: BTreeSet<_> = rules.flat_map(|rule| rule.condition.facts()).collect();
    for (_, binding) in &policy.bindings.stated {
        if let Binding::Fact(binding) = binding {
            facts.extend(binding.named_facts());
        }
    }
    let mut causes = HashMap::new();
    for (statement, binding) in &policy.bindings.stated {
        let cause = match binding {
            _ if policy.bindings.catalogue.is_empty() && needs_catalogue(binding) => {
                "no catalogue is named; set `catalogue` in ordain.toml".into()
            }
            Binding::Term(TermBinding { kind, words, .. })
                if policy.vocabulary[*kind].named(words).is_none() =>
            {
                format!("the documents have no {kind} “{words}”")
            }
            Binding::Fact(binding) if find_fact(facts.iter().copied(), &binding.name).is_none() => {
                format!("no rule has the fact “{}”", binding.name)
            }
            _ => continue,
        };
        causes.extend(statement.clone().map(|id| (id, cause)));
    }
    for review in &mut policy.reviews {
        if let Some(cause) = causes.remove(&review.statement) {
            review.stale = Some(cause);
        }
    }
}

fn hold_unreviewed(policy: &mut Policy) {
    let verdicts = policy.reviews.iter().filter(|review| {
        review.stale.is_none() && matches!(review.kind, ReviewKind::Accept | ReviewKind::Replace)
    });
    let statements = policy.reviews.iter().map(|review| &review.statement);
    let reviewed: HashSet<&String> = verdicts
        .flat_map(|review| &review.about)
        .chain(statements)
        .collect();
    for rule in &mut policy.rules {
        if rule.is_enforced(Effect::Permit) && !reviewed.contains(&rule.sentence) {
            rule.held_because.insert(AWAITING_REVIEW.into());
        }
    }
}
