//! From wordings to terms: aliases, terms that documents define differently, and the links between terms.

mod aliases;
mod glossary;
mod links;

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use super::corrections::directives;
use super::drafts::Draft;
use crate::extract::Definition;
use crate::lexicon::{self, Lexicon};
use crate::policy::likeness;
use crate::policy::wording::{MOST_MODIFIERS, fold, generalisations};
use crate::policy::{
    Concept, Condition, Directive, Effect, Hierarchy, Inference, Kind, Link, Passage, Scope, Term,
    TermUse, Vocabulary,
};
use aliases::{Renamed, add_aliases, by_wording, name_parties};
use glossary::{Glossary, Wordings, definitions};
use links::{party_links, reader_links, spread, staff_links, stated_links};

fn each_wording(draft: &mut Draft, mut change: impl FnMut(Kind, &str) -> String) {
    let rule = &mut draft.rule;
    for (kind, scope) in [
        (Kind::Role, &mut rule.subject),
        (Kind::Action, &mut rule.action),
        (Kind::Resource, &mut rule.resource),
    ] {
        scope.term = scope.term.as_deref().map(|words| change(kind, words));
        scope.except = scope
            .except
            .iter()
            .map(|words| change(kind, words))
            .collect();
    }
    rule.condition = rule.condition.clone().map_atoms(&mut |atom| match atom {
        Condition::Purpose(words) => Condition::Purpose(change(Kind::Purpose, &words)),
        Condition::Recipient(words) => Condition::Recipient(change(Kind::Role, &words)),
        other => other,
    });
    draft
        .separated_from
        .iter_mut()
        .for_each(|other| other.term = change(Kind::Action, &other.term));
}

/// Replaces the drafts' wordings by terms.
pub fn assign_terms(sources: &[Source], drafts: &mut [Draft]) -> Vocabulary {
    let glossary = Glossary::new(sources);
    let (mut wordings, renamed) = spell_out(&glossary, drafts);
    add_outsiders(sources, &mut wordings[Kind::Role as usize]);
    let mut stated = stated_links(&glossary);
    stated.extend(reader_links(&glossary, &wordings[Kind::Role as usize]));
    stated.extend(staff_links(&glossary, &wordings[Kind::Role as usize]));
    stated.extend(party_links(sources, drafts));
    let linked = spread(&stated, &mut wordings);
    for kind in [Kind::Role, Kind::Resource] {
        // The plain wording of a qualified term stands above it, so that a prohibition on it reaches every sense.
        let plain: Vec<String> = wordings[kind as usize]
            .0
            .values()
            .flatten()
            .filter_map(|words| Some(words.split_once('@')?.0.to_owned()))
            .collect();
        plain
            .into_iter()
            .for_each(|words| wordings[kind as usize].add(kind, words));
    }
    let term = |kind: Kind, words: &str| {
        wordings[kind as usize]
            .term(&fold(kind, words))
            .unwrap_or_else(|| words.into())
    };
    drafts
        .iter_mut()
        .for_each(|draft| each_wording(draft, term));

    let vocabulary = Vocabulary::from_fn(|kind| {
        let own = &wordings[kind as usize];
        let mut concepts: BTreeMap<Term, Concept> = own
            .0
            .keys()
            .filter_map(|key| Some((own.term(key)?, Concept::default())))
            .collect();
        let mut links = add_aliases(&renamed, kind, own, &mut concepts);
        if kind == Kind::Role {
            name_parties(&glossary, own, &mut concepts);
        }
        let stated = linked[kind as usize]
            .iter()
            .map(|&index| &stated[index])
            .map(|link| (term(kind, &link.narrower), term(kind, &link.broader), link));
        links.extend(modifier_links(kind, &concepts));
        for (narrower, broader, link) in stated.filter(|(narrower, broader, _)| narrower != broader)
        {
            links.retain(|known| {
                known.sentence.is_some() || known.narrower != narrower || known.broader != broader
            });
            links.extend(link.passage.map(|passage| Link {
                narrower,
                broader,
                passage,
                sentence: Some(link.sentence.clone()),
            }));
        }
        if kind == Kind::Resource {
            link_exclusions(drafts, &concepts, &mut links);
            widen(sources, drafts, &mut concepts, &mut links);
        }
        Hierarchy::new(kind, concepts, links)
    });
    for kind in [Kind::Role, Kind::Resource] {
        let denied = linked[kind as usize]
            .iter()
            .map(|&index| &stated[index])
            .filter(|link| link.passage.is_none());
        denied.for_each(|link| {
            exclude(
                drafts,
                &vocabulary,
                kind,
                &term(kind, &link.narrower),
                &term(kind, &link.broader),
                &link.sentence,
            )
        });
    }
    vocabulary
}

/// Where the documents speak of "non-members" beside members, those are a role that a request may name.
fn add_outsiders(sources: &[Source], roles: &mut Wordings) {
    let units = sources.iter().flat_map(|source| &source.document.units);
    let mentions = units.filter(|unit| unit.text.contains("on-"));
    for word in mentions.flat_map(|unit| lexicon::words(&unit.text)) {
        let insider = word.strip_prefix("non-").map(|rest| fold(Kind::Role, rest));
        if insider.is_some_and(|key| roles.0.contains_key(&key)) {
            roles.add(Kind::Role, lexicon::singular(&word));
        }
    }
}

/// Gives the drafts their full wordings. Returns every wording, and what each of the documents' own became.
fn spell_out(glossary: &Glossary, drafts: &mut [Draft]) -> ([Wordings; 4], Renamed) {
    let sources = glossary.sources;
    let mut wordings: [Wordings; 4] = Default::default();
    let mut renamed = Renamed::new();
    for draft in drafts.iter_mut() {
        let document = draft.document;
        each_wording(draft, |kind, words| {
            let full = glossary.full(kind, document, words);
            renamed
                .entry((kind, words.into()))
                .or_default()
                .insert(full.clone());
            wordings[kind as usize].add(kind, full.clone());
            full
        });
    }
    for ((document, _), directive) in directives(sources) {
        if let Directive::Term(kind, words) = directive {
            wordings[*kind as usize].add(*kind, glossary.full(*kind, document, words));
        }
    }
    for (document, _, definition) in definitions(sources) {
        let names = match definition {
            Definition::Alias { short, long } => [short, long],
            Definition::Beneath {
                narrower, broader, ..
            }
            | Definition::NotBeneath { narrower, broader } => [narrower, broader],
            Definition::Term(_) => continue,
        };
        let is_declared = !sources[document].entries.is_empty();
        for kind in Kind::ALL
            .into_iter()
            .filter(|kind| is_declared || matches!(kind, Kind::Role | Kind::Resource))
        {
            for name in names
                .into_iter()
                .filter(|name| is_declared || !["we", "you"].contains(&name.as_str()))
            {
                renamed
                    .entry((kind, name.clone()))
                    .or_default()
                    .insert(glossary.full(kind, document, name));
            }
        }
    }
    (wordings, renamed)
}

fn modifier_links(kind: Kind, concepts: &BTreeMap<Term, Concept>) -> BTreeSet<Link> {
    let terms = by_wording(kind, concepts);
    let mut links = BTreeSet::new();
    for (key, &narrower) in &terms {
        let mut broader = generalisations(kind, key);
        if key.len() > MOST_MODIFIERS + 1 {
            let modified = terms
                .keys()
                .filter(|other| likeness::modifies(Lexicon::built_in(), key, other));
            broader.extend(modified.map(|other| (other.clone(), Passage::Modifier)));
        }
        for (broader, passage) in broader {
            let broader = terms.get(&broader).filter(|broader| **broader != narrower);
            links.extend(broader.map(|&broader| Link {
                narrower: narrower.clone(),
                broader: broader.clone(),
                passage,
                sentence: None,
            }));
        }
    }
    links
}

/// "Customer data except tax forms" says that tax forms are customer data.
fn link_exclusions(
    drafts: &[Draft],
    concepts: &BTreeMap<Term, Concept>,
    links: &mut BTreeSet<Link>,
) {
    let related = drafts.iter().filter(|draft| !draft.has_foreign_exclusion);
    for rule in related.map(|draft| &draft.rule) {
        for (broader, narrower) in rule.resource.term.iter().flat_map(|term| {
            rule.resource
                .except
                .iter()
                .map(move |excluded| (term, excluded))
        }) {
            if narrower != broader
                && concepts.contains_key(narrower)
                && !links
                    .iter()
                    .any(|link| link.narrower == *narrower && link.broader == *broader)
            {
                links.insert(Link {
                    narrower: narrower.clone(),
                    broader: broader.clone(),
                    passage: Passage::Modifier,
                    sentence: Some(rule.sentence.clone()),
                });
            }
        }
    }
}

/// A prohibition whose resource is unknown covers the resources of its own document.
fn widen(
    sources: &[Source],
    drafts: &mut [Draft],
    concepts: &mut BTreeMap<Term, Concept>,
    links: &mut BTreeSet<Link>,
) {
    for in_document in drafts.chunk_by_mut(|a, b| a.document == b.document) {
        let stand_in = format!("the resources of {}", sources[in_document[0].document].name);
        let resources: BTreeSet<Term> = in_document
            .iter()
            .filter_map(|draft| draft.rule.resource.term.clone())
            .collect();
        for draft in in_document
            .iter_mut()
            .filter(|draft| draft.widened && draft.rule.effect == Effect::Deny)
        {
            draft.rule.resource.term = Some(stand_in.clone());
            draft.rule.inferences.insert(Inference {
                note: "it names no resource, so it covers those of its document".into(),
                evidence: None,
                confidence: 40,
            });
            if concepts
                .insert(
                    stand_in.clone(),
                    Concept {
                        stand_in: true,
                        ..Concept::default()
                    },
                )
                .is_none()
            {
                links.extend(resources.iter().map(|resource| Link {
                    narrower: resource.clone(),
                    broader: stand_in.clone(),
                    passage: Passage::Modifier,
                    sentence: None,
                }));
            }
        }
    }
}

/// "Staff means nurses, but not agency nurses": rules on staff must not reach agency nurses by way of nurses.
fn exclude(
    drafts: &mut [Draft],
    vocabulary: &Vocabulary,
    kind: Kind,
    narrower: &Term,
    broader: &Term,
    sentence: &str,
) {
    let hierarchy = &vocabulary[kind];
    if !hierarchy.inherits_prohibitions(&TermUse::Exactly(narrower.clone()), broader) {
        return;
    }
    for rule in drafts.iter_mut().map(|draft| &mut draft.rule) {
        let scope: &mut Scope = if kind == Kind::Role {
            &mut rule.subject
        } else {
            &mut rule.resource
        };
        let through = |term: &Term| {
            term == broader
                || rule.effect == Effect::Permit
                    && hierarchy.inherits_permits(&TermUse::Exactly(broader.clone()), term)
        };
        if scope.term.as_ref().is_some_and(through) {
            scope.except.insert(narrower.clone());
            rule.inferences.insert(Inference {
                note: format!("{narrower} is not {broader}"),
                evidence: Some(sentence.into()),
                confidence: 90,
            });
        }
    }
}
