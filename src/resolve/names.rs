//! From wordings to terms: aliases, terms that documents define differently, and the links between terms.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Source;
use super::corrections::directives;
use super::drafts::Draft;
use crate::extract::{Definition, from_words};
use crate::lexicon::{Lexicon, list};
use crate::policy::likeness;
use crate::policy::wording::{MOST_MODIFIERS, fold, generalisations, split_qualifier};
use crate::policy::{
    Concept, Condition, Directive, Effect, Hierarchy, Inference, Kind, Link, Passage, Scope, Term,
    TermUse, Vocabulary,
};

type Key = Vec<String>;

/// Names that keep growing when they are replaced by their long forms stop after so many steps.
const LONGEST_CHAIN: usize = 8;

fn noun(words: &str) -> Key {
    fold(Kind::Resource, words)
}

/// What the documents say that wordings mean.
struct Glossary<'a> {
    sources: &'a [Source<'a>],
    /// For a short name, each document's long one.
    aliases: HashMap<Key, BTreeMap<usize, String>>,
    definers: HashMap<Key, BTreeSet<usize>>,
    /// What reviewers declare to be the same, which alone applies to actions and purposes.
    synonyms: Vec<(&'a str, &'a str)>,
}

impl<'a> Glossary<'a> {
    fn new(sources: &'a [Source<'a>]) -> Self {
        let synonyms = directives(sources).filter_map(|(_, directive)| {
            if let Directive::Same(other, name) = directive {
                Some((other.as_str(), name.as_str()))
            } else {
                None
            }
        });
        let mut glossary = Self {
            sources,
            aliases: HashMap::new(),
            definers: HashMap::new(),
            synonyms: synonyms.collect(),
        };
        for (document, unit, definition) in definitions(sources) {
            if let Definition::Alias { short, long } = definition
                && !sources[document].disputed.contains(&unit)
            {
                glossary
                    .aliases
                    .entry(noun(short))
                    .or_default()
                    .entry(document)
                    .or_insert_with(|| long.clone());
            }
        }
        for (document, _, definition) in definitions(sources) {
            if let Definition::Term(term) = definition {
                glossary
                    .definers
                    .entry(noun(&glossary.expanded(document, term)))
                    .or_default()
                    .insert(document);
            }
        }
        // "We" and "you" are each document's own, unless the documents come from one organisation.
        let documents = || {
            sources
                .iter()
                .enumerate()
                .filter(|(_, source)| source.entries.is_empty())
        };
        let names: Vec<_> = documents()
            .map(|(_, source)| &source.cast.own_names)
            .filter(|names| !names.is_empty())
            .collect();
        let is_shared = |name: &String| names.iter().all(|others| others.contains(name));
        if !names
            .first()
            .is_some_and(|first| first.iter().any(is_shared))
        {
            for pronoun in ["we", "you"] {
                let uses = |source: &Source| {
                    let statements = source.extracted.iter().flat_map(|found| &found.statements);
                    statements
                        .flat_map(|statement| &statement.subjects)
                        .any(|subject| subject.words == pronoun)
                };
                let users = documents()
                    .filter(|(_, source)| uses(source))
                    .map(|(document, _)| document);
                glossary
                    .definers
                    .entry(noun(pronoun))
                    .or_default()
                    .extend(users);
            }
        }
        glossary
    }

    /// A document's own long name for a short one, or the one on which all documents agree.
    fn long_name(&self, document: Option<usize>, short: &str) -> Option<&String> {
        let longs = self.aliases.get(&noun(short))?;
        document
            .and_then(|document| longs.get(&document))
            .or_else(|| {
                longs
                    .values()
                    .next()
                    .filter(|first| longs.values().all(|other| noun(other) == noun(first)))
            })
    }

    /// The long name of the whole, or of the noun that its modifiers stand before.
    fn lengthened(&self, document: usize, words: &str) -> Option<String> {
        let parts: Vec<&str> = words.split(' ').collect();
        let core = (1..parts.len())
            .find(|&at| list("prepositions").has(parts[at]))
            .unwrap_or(parts.len());
        let ranges = [0..parts.len()]
            .into_iter()
            .chain((0..core).map(|start| start..core));
        ranges.into_iter().find_map(|range| {
            let long = self.long_name(Some(document), &parts[range.clone()].join(" "))?;
            let has_it = noun(&parts[..range.end].join(" ")).ends_with(&noun(long));
            (!has_it).then(|| {
                [&parts[..range.start], &[long.as_str()], &parts[range.end..]]
                    .concat()
                    .join(" ")
            })
        })
    }

    /// The one wording of all that are other names for these words, even where names stand for each other in a circle.
    fn expanded(&self, document: usize, words: &str) -> String {
        let mut chain = vec![words.to_owned()];
        while let Some(next) = self
            .lengthened(document, &chain[chain.len() - 1])
            .filter(|_| chain.len() <= LONGEST_CHAIN)
        {
            if let Some(start) = chain
                .iter()
                .position(|earlier| noun(earlier) == noun(&next))
            {
                return chain.drain(start..).min().unwrap_or(next);
            }
            chain.push(next);
        }
        self.sources[document]
            .cast
            .without_own_name(&chain[chain.len() - 1])
    }

    /// The wording with its long name, and with its document if another defines it too.
    fn full(&self, kind: Kind, document: usize, words: &str) -> String {
        if !matches!(kind, Kind::Role | Kind::Resource) {
            let declared = self
                .synonyms
                .iter()
                .find(|(other, _)| fold(kind, other) == fold(kind, words));
            return declared.map_or(words, |(_, name)| name).into();
        } else if words
            .rsplit_once('@')
            .is_some_and(|(_, name)| self.sources.iter().any(|source| source.name == name))
        {
            return words.into();
        }
        let words = self.expanded(document, &words.replace('@', " at "));
        let contested = |key: &Key| {
            self.definers
                .get(key)
                .is_some_and(|definers| definers.len() > 1 && definers.contains(&document))
        };
        let key = noun(&words);
        let qualified = contested(&key)
            || generalisations(kind, &key)
                .iter()
                .any(|(broader, _)| contested(broader));
        if qualified {
            format!("{words}@{}", self.sources[document].name)
        } else {
            words
        }
    }
}

fn definitions<'a>(sources: &'a [Source]) -> impl Iterator<Item = (usize, usize, &'a Definition)> {
    let in_document = |(document, source): (usize, &'a Source)| {
        source.standing().flat_map(move |(unit, found)| {
            found
                .definitions
                .iter()
                .map(move |definition| (document, unit, definition))
        })
    };
    sources.iter().enumerate().flat_map(in_document)
}

/// Every wording of one kind, by what it folds to.
#[derive(Default)]
struct Wordings(BTreeMap<Key, BTreeSet<String>>);

impl Wordings {
    fn add(&mut self, kind: Kind, words: String) {
        self.0.entry(fold(kind, &words)).or_default().insert(words);
    }

    /// The same term whichever wording came first.
    fn term(&self, key: &Key) -> Option<Term> {
        let all = self.0.get(key)?;
        all.get(&key.join(" ")).or(all.first()).cloned()
    }
}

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

/// A link as the text states it, before it is known which kind of term it joins.
struct Stated {
    narrower: String,
    broader: String,
    /// `None` says that there is no link.
    passage: Option<Passage>,
    sentence: String,
    /// A reviewer declares it, so it may join actions too.
    declared: bool,
}

/// Replaces the drafts' wordings by terms.
pub fn assign_terms(sources: &[Source], drafts: &mut [Draft]) -> Vocabulary {
    let glossary = Glossary::new(sources);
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
    let mut stated = stated_links(&glossary);
    stated.extend(reader_links(&glossary, &wordings[Kind::Role as usize]));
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
            name_author(&glossary, own, &mut concepts);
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

fn stated_links(glossary: &Glossary) -> Vec<Stated> {
    let link = |document: usize, unit: usize, [narrower, broader]: [&String; 2], passage| Stated {
        narrower: glossary.full(Kind::Resource, document, narrower),
        broader: glossary.full(Kind::Resource, document, broader),
        passage,
        sentence: glossary.sources[document].ids[unit].clone(),
        declared: !glossary.sources[document].entries.is_empty(),
    };
    let defined = definitions(glossary.sources).flat_map(|(document, unit, definition)| {
        let link = |names, passage| link(document, unit, names, passage);
        // Until a stale rejection is renewed, its definition passes prohibitions and no permit.
        let is_disputed = glossary.sources[document].disputed.contains(&unit);
        let doubtful = Some(Passage::Modifier);
        match definition {
            Definition::Beneath {
                narrower,
                broader,
                sure,
            } if *sure && !is_disputed => vec![link([narrower, broader], Some(Passage::Stated))],
            Definition::NotBeneath { narrower, broader } if !is_disputed => {
                vec![link([narrower, broader], None)]
            }
            Definition::Beneath {
                narrower, broader, ..
            }
            | Definition::NotBeneath { narrower, broader } => {
                vec![link([narrower, broader], doubtful)]
            }
            Definition::Alias { short, long } if is_disputed => {
                vec![link([short, long], doubtful), link([long, short], doubtful)]
            }
            Definition::Alias { .. } | Definition::Term(_) => Vec::new(),
        }
    });
    defined
        .filter(|link| !link.narrower.is_empty() && !link.broader.is_empty())
        .collect()
}

/// Puts the parties that a document's "you" stands for beneath the term that they share.
fn reader_links(glossary: &Glossary, roles: &Wordings) -> Vec<Stated> {
    let mut links = Vec::new();
    for (document, source) in glossary.sources.iter().enumerate() {
        let is_used = roles
            .0
            .contains_key(&fold(Kind::Role, &source.cast.shared_term));
        for readers in source.cast.readers.iter().filter(|_| is_used) {
            links.extend(readers.phrases.iter().map(|reader| Stated {
                narrower: glossary.full(Kind::Role, document, &reader.words),
                broader: source.cast.shared_term.clone(),
                passage: Some(Passage::Stated),
                sentence: source.ids[readers.evidence.unwrap_or(0)].clone(),
                declared: false,
            }));
        }
    }
    links
}

/// Gives each stated link to the kinds whose terms it touches, and its terms with it. Returns the links by kind.
fn spread(stated: &[Stated], wordings: &mut [Wordings; 4]) -> [BTreeSet<usize>; 4] {
    let mut linked: [BTreeSet<usize>; 4] = Default::default();
    let take = |kind: Kind,
                index: usize,
                wordings: &mut [Wordings; 4],
                linked: &mut [BTreeSet<usize>; 4]| {
        linked[kind as usize].insert(index);
        [&stated[index].narrower, &stated[index].broader]
            .into_iter()
            .for_each(|words| wordings[kind as usize].add(kind, words.clone()));
    };
    let keys: Vec<[Key; 2]> = stated
        .iter()
        .map(|link| [noun(&link.narrower), noun(&link.broader)])
        .collect();
    for (index, link) in stated
        .iter()
        .enumerate()
        .filter(|(_, link)| link.passage.is_some())
    {
        take(
            if from_words(&link.narrower).is_actor {
                Kind::Role
            } else {
                Kind::Resource
            },
            index,
            wordings,
            &mut linked,
        );
    }
    for kind in Kind::ALL {
        let is_known = |key: &Key, wordings: &[Wordings; 4]| {
            wordings[kind as usize]
                .0
                .contains_key(&if matches!(kind, Kind::Purpose | Kind::Action) {
                    fold(kind, &key.join(" "))
                } else {
                    key.clone()
                })
        };
        loop {
            let touches = |index: &usize| {
                (kind != Kind::Action || stated[*index].declared)
                    && !linked[kind as usize].contains(index)
                    && if stated[*index].passage.is_some() {
                        keys[*index].iter().any(|key| is_known(key, wordings))
                    } else {
                        is_known(&keys[*index][1], wordings)
                    }
            };
            let reached: Vec<usize> = (0..stated.len()).filter(touches).collect();
            if reached.is_empty() {
                break;
            }
            reached
                .into_iter()
                .for_each(|index| take(kind, index, wordings, &mut linked));
        }
    }
    linked
}

/// The wordings that each of the documents' own wordings became.
type Renamed = BTreeMap<(Kind, String), BTreeSet<String>>;

/// A wording that was replaced still names its term, so that no merge takes a request out of a rule that names it. One
/// that documents use differently stands beneath each of its meanings, and gets the prohibitions of all.
fn add_aliases(
    renamed: &Renamed,
    kind: Kind,
    wordings: &Wordings,
    concepts: &mut BTreeMap<Term, Concept>,
) -> BTreeSet<Link> {
    let mut meanings: BTreeMap<Key, (&String, BTreeSet<Term>)> = BTreeMap::new();
    for ((_, words), fulls) in renamed.iter().filter(|((own, _), _)| *own == kind) {
        let terms = fulls
            .iter()
            .filter_map(|full| wordings.term(&fold(kind, full)));
        meanings
            .entry(fold(kind, words))
            .or_insert((words, BTreeSet::new()))
            .1
            .extend(terms);
    }
    let mut links = BTreeSet::new();
    for (key, (words, terms)) in meanings {
        let own = wordings.term(&key);
        let is_other = |term: &&Term| {
            Some(*term) != own.as_ref() && fold(kind, split_qualifier(term).0) != key
        };
        match (&own, &terms.iter().filter(is_other).collect::<Vec<_>>()[..]) {
            (_, []) => {}
            (None, [term]) => concepts
                .entry((*term).clone())
                .or_default()
                .aliases
                .extend([words.clone()]),
            (_, others) => {
                let narrower = own.clone().unwrap_or_else(|| words.clone());
                concepts.entry(narrower.clone()).or_default();
                let link = |broader: &&Term| Link {
                    narrower: narrower.clone(),
                    broader: (*broader).clone(),
                    passage: Passage::Modifier,
                    sentence: None,
                };
                links.extend(others.iter().map(link));
            }
        }
    }
    links
}

/// A request calls the one organisation that wrote the documents "the company", where they leave that word free.
fn name_author(glossary: &Glossary, wordings: &Wordings, concepts: &mut BTreeMap<Term, Concept>) {
    let of_document = |(document, source): (usize, &Source)| {
        let name = source
            .cast
            .author
            .as_ref()
            .and_then(|author| author.phrases.first())
            .map_or("we", |author| &author.words);
        wordings.term(&fold(
            Kind::Role,
            &glossary.full(Kind::Role, document, name),
        ))
    };
    let authors: BTreeSet<Term> = glossary
        .sources
        .iter()
        .enumerate()
        .filter_map(of_document)
        .collect();
    let [author] = Vec::from_iter(&authors)[..] else {
        return;
    };
    let taken: BTreeSet<Key> = by_wording(Kind::Role, concepts).into_keys().collect();
    let free = list("author-names")
        .entries()
        .filter(|name| !taken.contains(&fold(Kind::Role, name)));
    concepts
        .entry(author.clone())
        .or_default()
        .aliases
        .extend(free);
}

fn by_wording(kind: Kind, concepts: &BTreeMap<Term, Concept>) -> BTreeMap<Key, &Term> {
    let wordings = concepts.iter().flat_map(|(term, concept)| {
        concept
            .aliases
            .iter()
            .chain([term])
            .map(move |words| (words, term))
    });
    wordings
        .map(|(words, term)| (fold(kind, words), term))
        .collect()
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
    for rule in drafts.iter().map(|draft| &draft.rule) {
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
