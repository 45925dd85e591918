//! Requests that name ids, the documents' words, or some of each.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use super::meaning::{Meaning, Meanings};
use super::{Bound, Deployed, rules, stated_id};
use crate::error::{Error, Result};
use crate::policy::{
    Answer, AttributeValue, Decider, Decision, Fact, FactKind, Kind, Query, Request, Selector,
    TAGS, Term, TermUse,
};

/// What a request means by a name.
#[derive(Clone, Default)]
struct Reading {
    /// Each must be permitted on its own.
    meanings: Vec<(String, Meaning)>,
    /// It cannot be decided in the documents' terms alone.
    needs_ids: bool,
    /// It cannot be decided in the organisation's ids alone.
    needs_words: bool,
    /// It may have any of the bound tags.
    lacks_tags: bool,
}

impl Bound {
    fn read(&self, kind: Kind, name: &str, request: &Request) -> Reading {
        let (known, systems) = (&self.meanings[&kind], &self.in_words.systems);
        let uses = self.in_words.vocabulary[kind].interpret(name, request.document.as_deref());
        let is_term = matches!(uses[..], [TermUse::Exactly(_)]);
        let no_tags = BTreeSet::new();
        let tags = match request.attributes.get(TAGS) {
            Some(AttributeValue::Texts(tags)) => tags,
            _ => &no_tags,
        };
        let selectors = systems.selectors.iter();
        let selectors: Vec<&String> = selectors
            .filter(|(_, selector)| kind == Kind::Resource && selector.selects(name, tags))
            .map(|(selector, _)| selector)
            .collect();
        let listed = known.get_key_value(name);
        if listed.is_none() && selectors.is_empty() {
            let worded = |used: TermUse| match used {
                TermUse::Unknown(_) => None,
                used => Some((format!("“” {used:?}"), Meaning::of(used))),
            };
            let meanings: Vec<_> = uses.into_iter().filter_map(worded).collect();
            return Reading {
                needs_words: !meanings.is_empty(),
                meanings,
                ..Reading::default()
            };
        }
        let needs_ids = !is_term || !selectors.is_empty();
        let needs_words = is_term && listed.is_none();
        let (mut names, mut meaning) = (Vec::new(), Meaning::default());
        if needs_words {
            names.push(format!("“” {:?}", uses[0]));
            meaning.whole.extend(uses);
        }
        let lacks_tags = kind == Kind::Resource
            && tags.is_empty()
            && systems.reads_tags()
            && !systems.catalogue.is_tagged(name);
        let unknown_tags = lacks_tags.then(|| Selector::UnknownTags.to_string());
        let sources = listed.map(|(id, _)| id).into_iter().chain(selectors);
        for source in sources.chain(&unknown_tags) {
            let before = meaning.clone();
            meaning.add(&known[source]);
            if names.is_empty() || meaning != before {
                names.push(source.clone());
            }
        }
        let name = match &names[..] {
            [only] => only.clone(),
            several => format!("“” {several:?}"),
        };
        Reading {
            meanings: vec![(name, meaning)],
            needs_ids,
            needs_words,
            lacks_tags,
        }
    }
}

/// Puts requests into the terms of the rules that will decide them.
struct Renamer<'a> {
    bound: &'a Bound,
    /// The names that the exported rules lack.
    added: BTreeMap<Kind, Meanings>,
    seen: HashMap<(Kind, String), Reading>,
}

/// A request, in the terms of the rules that decide it.
#[derive(Clone)]
pub struct Renamed {
    pub request: Request,
    /// It names the documents' terms and no id, so it is decided in those.
    pub in_words: bool,
    /// It names no term where the export has ids.
    pub fits_export: bool,
    lacks_tags: bool,
}

impl Renamer<'_> {
    fn reading(&mut self, kind: Kind, name: &str, request: &Request) -> Reading {
        if request.document.is_some() || request.attributes.contains_key(TAGS) {
            return self.bound.read(kind, name, request);
        }
        let known = self.seen.entry((kind, name.into()));
        known
            .or_insert_with(|| self.bound.read(kind, name, request))
            .clone()
    }

    fn rename(&mut self, request: &Request) -> Renamed {
        let mut renamed = request.clone();
        let mut recipients = Vec::from_iter(renamed.recipient.take());
        let (mut has_id, mut has_words, mut used) = (false, false, Vec::new());
        let mut lacks_tags = false;
        for (kind, names) in [
            (Kind::Role, &mut renamed.subject),
            (Kind::Action, &mut renamed.action),
            (Kind::Resource, &mut renamed.resource),
            (Kind::Role, &mut recipients),
        ] {
            if !self.bound.meanings.contains_key(&kind) {
                continue;
            }
            for name in std::mem::take(names) {
                let reading = self.reading(kind, &name, request);
                has_id |= reading.needs_ids;
                has_words |= reading.needs_words;
                lacks_tags |= reading.lacks_tags;
                if reading.meanings.is_empty() {
                    names.push(name);
                }
                for (name, meaning) in reading.meanings {
                    names.push(name.clone());
                    used.push((kind, name, meaning));
                }
            }
        }
        if has_words && !has_id {
            return Renamed {
                request: request.clone(),
                in_words: true,
                fits_export: false,
                lacks_tags: false,
            };
        }
        for (kind, name, meaning) in used {
            if !self.bound.meanings[&kind].contains_key(&name) {
                self.added.entry(kind).or_default().insert(name, meaning);
            }
        }
        // A recipient that could be several terms is left open, which opens no access.
        renamed.recipient = recipients.pop().filter(|_| recipients.is_empty());
        Renamed {
            request: renamed,
            in_words: false,
            fits_export: !has_words,
            lacks_tags,
        }
    }
}

/// Requests with the rules that decide them. Those are made once for all of them.
pub struct Batch<'a> {
    deployed: Deployed<'a>,
    /// The exported rules, where they had to be given more names.
    extended: Option<Decider>,
    pub requests: Vec<Renamed>,
}

impl<'a> Deployed<'a> {
    pub fn batch<'r>(self, requests: impl IntoIterator<Item = &'r Request>) -> Batch<'a> {
        let Some(bound) = self.bound else {
            let unchanged = |request: &Request| Renamed {
                request: request.clone(),
                in_words: true,
                fits_export: true,
                lacks_tags: false,
            };
            return Batch {
                deployed: self,
                extended: None,
                requests: requests.into_iter().map(unchanged).collect(),
            };
        };
        let mut renamer = Renamer {
            bound,
            added: BTreeMap::new(),
            seen: HashMap::new(),
        };
        let requests = requests.into_iter().map(|request| renamer.rename(request));
        let requests = requests.collect();
        let extended = (!renamer.added.is_empty()).then(|| {
            let mut meanings = bound.meanings.clone();
            for (kind, added) in renamer.added {
                meanings.entry(kind).or_default().extend(added);
            }
            rules::in_ids(&bound.in_words, &meanings)
        });
        Batch {
            deployed: self,
            extended,
            requests,
        }
    }

    /// The exported rules, in which `name` is a resource that is all these entries, prefixes and tags at once.
    pub fn joining(self, name: &str, sources: &[Term]) -> Option<Decider> {
        let bound = self.bound?;
        let (mut meanings, mut joint) = (bound.meanings.clone(), Meaning::default());
        let known = meanings.get_mut(&Kind::Resource)?;
        sources.iter().for_each(|id| joint.add(&known[id]));
        known.insert(name.into(), joint);
        Some(rules::in_ids(&bound.in_words, &meanings))
    }

    /// The documents' terms that a name is or holds.
    pub fn terms_of(self, kind: Kind, name: &str) -> Vec<TermUse> {
        let Some(bound) = self
            .bound
            .filter(|bound| bound.meanings.contains_key(&kind))
        else {
            return self.stated.vocabulary[kind].interpret(name, None);
        };
        // What a resource may turn out to be is not among them.
        let mut request = Request::default();
        let no_bound_tag = AttributeValue::Texts([String::new()].into());
        request.attributes.insert(TAGS.into(), no_bound_tag);
        let mut uses = Vec::new();
        for (_, meaning) in bound.read(kind, name, &request).meanings {
            uses.extend(meaning.whole);
            if kind != Kind::Role {
                uses.extend(meaning.parts.into_iter().map(TermUse::Exactly));
            }
        }
        uses
    }

    /// The request as the exported policy is asked it.
    pub fn exported_query(self, request: &Request) -> Result<Query> {
        let decider = self.exported();
        let query = decider.interpret(request)?;
        let wrong = |cause: &str| Err(Error::input("request", cause));
        if !self.batch([request]).requests[0].fits_export {
            return wrong(
                "the exported policy takes the catalogue's ids, and not the documents' words",
            );
        }
        let lengths = [&query.actions, &query.resources, &query.purposes].map(Vec::len);
        if decider.systems.take_one_thing() && lengths.iter().any(|&length| length > 1) {
            return wrong(
                "a policy with a catalogue takes one action, resource and purpose; ask once for each",
            );
        }
        let is_unsettled = |id: &&String| {
            let test = decider.systems.tests.get(*id);
            test.is_some_and(|test| test.truth(&query.attributes).is_none())
        };
        match query.facts.keys().find(is_unsettled) {
            Some(id) => wrong(&format!(
                "the exported policy tests `{id}` itself; give its `attributes`"
            )),
            None => Ok(query),
        }
    }
}

impl Batch<'_> {
    pub fn decider(&self, index: usize) -> &Decider {
        if self.requests[index].in_words {
            return self.deployed.in_words();
        }
        let exported = self.deployed.exported();
        self.extended.as_ref().unwrap_or(exported)
    }

    pub fn query(&self, index: usize) -> Result<Query> {
        self.decider(index).interpret(&self.requests[index].request)
    }

    /// As [`Self::exact_answer`], but words that may be short for a rule's make it conditional.
    pub fn answer(&self, index: usize) -> Result<Answer> {
        let answer = self.exact_answer(index)?;
        if answer.decision != Decision::NotApplicable {
            return Ok(answer);
        }
        let request = &self.requests[index].request;
        let narrower = self
            .decider(index)
            .if_meant_narrowly(request, &self.query(index)?);
        Ok(narrower.unwrap_or(answer))
    }

    /// It cites the rules as the documents state them.
    pub fn exact_answer(&self, index: usize) -> Result<Answer> {
        let mut answer = self.decider(index).decide(&self.query(index)?);
        for id in &mut answer.rules {
            *id = stated_id(id).into();
        }
        answer.rules.dedup();
        let is_scope = |fact: &Fact| fact.kind == FactKind::Scope;
        if self.requests[index].lacks_tags && answer.missing.iter().any(is_scope) {
            let tags = Fact::new(TAGS, FactKind::Scope, "the resource's tags");
            answer.missing.insert(0, tags);
        }
        Ok(answer)
    }

    pub fn answers(&self) -> Vec<Result<Answer>> {
        let indexes = (0..self.requests.len()).into_par_iter();
        indexes.map(|index| self.answer(index)).collect()
    }
}
