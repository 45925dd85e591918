//! From statements and the outline to rules and a vocabulary, with every inference recorded.

mod analysed;
mod attach;
mod cast;
mod citations;
mod classes;
mod corrections;
mod source;

mod drafts;
mod exceptions;
mod headings;
mod names;

mod outcomes;
mod provisos;
mod qualifiers;
mod references;
mod surroundings;
#[cfg(test)]
mod tests;
mod unread;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use crate::policy::{DocumentRecord, Effect, Policy, Rule, Separation, content_id};
pub use analysed::Analysed;
use source::Source;

use drafts::Draft;

impl Source<'_> {
    fn find_contexts(&self, resolved: &[references::Resolved]) -> Vec<BTreeSet<usize>> {
        let above = |unit: usize| {
            self.lead_ins(unit)
                .chain(self.document.headings(unit).next())
                .collect()
        };
        let mut contexts: Vec<BTreeSet<usize>> = (0..self.ids.len()).map(above).collect();
        let units: HashMap<&String, usize> = self.ids.iter().zip(0..).collect();
        for references::Resolved {
            unit, inferences, ..
        } in resolved
        {
            contexts[*unit].extend(
                inferences
                    .iter()
                    .filter_map(|inference| units.get(inference.evidence.as_ref()?)),
            );
        }
        contexts
    }
}

pub fn resolve<'a>(documents: &[&'a Analysed]) -> Policy {
    let paths: Vec<&str> = documents
        .iter()
        .map(|analysed| analysed.document.path.as_str())
        .collect();
    let names = short_names(&paths);
    let casts = cast::casts(documents, &names);
    let source = |((&analysed, name), cast): ((&&'a Analysed, String), cast::Cast)| {
        let (ids, classes) = (
            sentence_ids(analysed, &name),
            classes::with_structure(analysed),
        );
        let mut source = Source {
            analysed,
            name,
            cast,
            ids,
            contexts: Vec::new(),
            classes,
            verdicts: HashMap::new(),
            once_rejected: BTreeSet::new(),
        };
        let resolved = drafts::resolve_references(&source);
        source.contexts = source.find_contexts(&resolved);
        (source, resolved)
    };
    let (mut sources, resolved): (Vec<Source>, Vec<_>) = documents
        .par_iter()
        .zip(names)
        .zip(casts)
        .map(source)
        .unzip();
    let attachments = attach::Finder::new(&sources).attach();
    for ((document, unit), class) in corrections::classes(&sources, &attachments) {
        sources[document].classes[unit] = class;
    }
    for ((document, unit), verdict) in corrections::verdicts(&attachments) {
        sources[document]
            .verdicts
            .insert(unit, verdict.correction.kind);
    }
    for (document, unit) in corrections::stale_rejections(&attachments) {
        sources[document].once_rejected.insert(unit);
    }
    let finder = attach::Finder::new(&sources);
    let extracted =
        sources.par_iter().zip(resolved).enumerate().flat_map_iter(
            |(index, (source, resolved))| drafts::of_document(index, source, &resolved),
        );
    let mut extracted: Vec<Draft> = extracted.collect();
    drafts::spare_endings(&mut extracted);
    let mut drafts = corrections::apply(&sources, &finder, &attachments, extracted);
    let mut shaping = surroundings::apply(&sources, &mut drafts);
    provisos::restrict(&sources, &finder, &mut drafts);
    shaping.extend(exceptions::rankings(&sources).map(|(place, _)| place));
    let vocabulary = names::assign_terms(&sources, &mut drafts);
    let links = exceptions::link(&sources, &finder, &mut drafts, &vocabulary);
    let sentences = outcomes::sentences(&sources, &drafts, shaping);
    unread::hold_permits(&sources, &sentences, &mut drafts);

    settle(&mut drafts);
    for (exception, rule) in links {
        let id = drafts[rule].rule.id.clone();
        drafts[exception].rule.overrides.insert(id);
    }
    attach_duties(&mut drafts);
    let (mut rules, mut separations, mut seen) =
        (Vec::new(), Vec::new(), std::collections::HashSet::new());
    for draft in drafts
        .into_iter()
        .filter(|draft| seen.insert(draft.rule.id.clone()))
    {
        match draft.separated_from {
            Some(other) => separations.extend(separation(draft.rule, other)),
            None => rules.push(draft.rule),
        }
    }
    let record = |(index, source): (usize, &Source)| DocumentRecord {
        path: source.document.path.clone(),
        name: source.name.clone(),
        sha256: source.document.sha256.clone(),
        warnings: source.document.warnings.clone(),
        read: true,
        provisos: provisos::of_document(&sources, &finder, index),
    };
    Policy {
        documents: sources.iter().enumerate().map(record).collect(),
        sentences,
        rules,
        separations,
        vocabulary,
        reviews: corrections::reviews(&sources, &finder, &attachments),
        judgements: Vec::new(),
        pairings: Vec::new(),
        bindings: Default::default(),
        tools: BTreeMap::new(),
    }
}

/// Gives each rule its reasons to be held, and its id.
fn settle(drafts: &mut [Draft]) {
    for Draft {
        rule,
        separated_from,
        doubts,
        ..
    } in drafts
    {
        rule.held_because
            .extend(doubts.iter().map(ToString::to_string));
        let terms = rule
            .scopes()
            .map(|(_, scope)| (&scope.term, &scope.words, &scope.except));
        let id = content_id(
            "r",
            &(
                &rule.sentence,
                rule.effect,
                rule.origin,
                terms,
                &rule.condition,
                &rule.limit,
                &*separated_from,
            ),
        );
        rule.id = id;
    }
}

fn separation(rule: Rule, other: crate::policy::Mention) -> Option<Separation> {
    let action = crate::policy::Mention {
        term: rule.action.term?,
        words: rule.action.words?,
    };
    Some(Separation {
        id: rule.id,
        sentence: rule.sentence,
        subject: rule.subject,
        actions: [action, other],
        resource: rule.resource,
    })
}

/// A duty comes with a permit when one sentence gives both to the same subject, or the duty says "when doing so".
fn attach_duties(drafts: &mut [Draft]) {
    for duty in (0..drafts.len())
        .filter(|&duty| drafts[duty].rule.effect == Effect::Oblige)
        .collect::<Vec<_>>()
    {
        let (id, subject, document) = (
            drafts[duty].rule.id.clone(),
            drafts[duty].rule.subject.term.clone(),
            drafts[duty].document,
        );
        let units =
            drafts[duty].unit - usize::from(drafts[duty].follows_access)..=drafts[duty].unit;
        let near = drafts[..duty]
            .iter_mut()
            .rev()
            .take_while(|draft| draft.document == document && units.contains(&draft.unit));
        for permit in near.filter(|draft| {
            draft.rule.effect == Effect::Permit
                && !draft.rule.follows_from_another()
                && (subject.is_none() || draft.rule.subject.term == subject)
        }) {
            permit.rule.duties.insert(id.clone());
        }
    }
}

/// Each path's shortest ending that no other path has.
pub fn short_names(paths: &[&str]) -> Vec<String> {
    let ending = |path: &str, parts: usize| {
        let mut kept: Vec<&str> = path.rsplit(['/', '\\']).take(parts).collect();
        kept.reverse();
        kept.join("/")
    };
    let name = |(index, path): (usize, &&str)| {
        let is_own = |parts: &usize| {
            paths
                .iter()
                .enumerate()
                .all(|(other, its)| other == index || ending(its, *parts) != ending(path, *parts))
        };
        (1..=path.split(['/', '\\']).count())
            .find(is_own)
            .map_or_else(
                || format!("{path}#{}", index + 1),
                |parts| ending(path, parts),
            )
    };
    paths.iter().enumerate().map(name).collect()
}

/// A sentence is known by its words and those above it, and not by where it stands.
fn sentence_ids(analysed: &Analysed, name: &str) -> Vec<String> {
    let (units, mut seen) = (&analysed.document.units, HashMap::new());
    let id = |unit: &crate::document::Unit| {
        let words = (
            unit.text.as_str(),
            unit.parent.map(|parent| units[parent].text.as_str()),
        );
        let repeats = seen
            .entry((words.0.to_owned(), words.1.map(str::to_owned)))
            .and_modify(|count| *count += 1)
            .or_insert(0);
        content_id("s", &(name, words, *repeats))
    };
    units.iter().map(id).collect()
}
