//! The catalogue entries that a term or a fact may mean.

mod overlap;

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::lexicon::list;
use crate::neural::similarity;
use crate::policy::{Catalogue, Kind, Passage, Policy, Remark};
use overlap::{Stems, pieces};

/// The weights of a choice among a kind's entries and "none", whose score is 0. They are fitted to the pairs in
/// `tests/fixtures/links`.
mod weight {
    /// For how much closer the whole entry is than the average one, since a vague term is close to every entry.
    pub const WHOLE_ENTRY: f32 = 10.1;
    pub const NEAREST_FIELD: f32 = 10.8;
    pub const ACRONYM: f32 = 8.6;
    pub const SHARED_WORDS: f32 = 3.2;
    pub const EVERYONE: f32 = 5.1;
    pub const ROLE: f32 = -7.9;
    pub const ACTION: f32 = -6.7;
    pub const OTHER_KIND: f32 = -7.4;
}

/// What a match loses when it is through the term's definition, or through a broader term. These two are not fitted.
const THROUGH_DEFINITION: f32 = 1.5;
const THROUGH_BROADER: f32 = 3.0;

/// Nothing is suggested once "none" is this likely.
const NONE_FITS: f32 = 0.58;
/// Only so many entries compete with "none", so that a long catalogue does not outvote it.
const RIVALS: usize = 15;
const LEAST_LIKELY: f32 = 0.002;
const MOST_SUGGESTIONS: usize = 3;
/// A role with no parent and this many children is taken for everyone's.
const CHILDREN_OF_EVERYONE: usize = 3;

/// What can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Bindable {
    /// It is bound to resources, prefixes and tags.
    Resource,
    /// It is bound to actions.
    Action,
    /// It is bound to roles.
    #[serde(alias = "subject")]
    Role,
    /// It is bound to attributes.
    Fact,
}

impl Bindable {
    pub(crate) fn of(kind: Kind) -> Self {
        match kind {
            Kind::Role => Self::Role,
            Kind::Action => Self::Action,
            Kind::Resource | Kind::Purpose => Self::Resource,
        }
    }

    /// A word alone is ambiguous to the encoder; in a phrase, it has the sense of its kind.
    fn in_phrase(self, words: &str) -> String {
        match self {
            Self::Role => format!("{words} is a group of people"),
            Self::Action => format!("to {words} a file"),
            Self::Resource => format!("access to {words}"),
            Self::Fact => words.into(),
        }
    }

    pub(crate) fn kind(self) -> Option<Kind> {
        match self {
            Self::Role => Some(Kind::Role),
            Self::Action => Some(Kind::Action),
            Self::Resource => Some(Kind::Resource),
            Self::Fact => None,
        }
    }
}

impl std::fmt::Display for Bindable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind() {
            Some(kind) => kind.fmt(f),
            None => f.write_str("fact"),
        }
    }
}

/// An entry or an attribute that some words may mean. It binds nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// Its id in the catalogue.
    pub id: String,
    /// Its name there.
    pub name: String,
    /// How likely it is to be the one, in percent.
    pub confidence: u8,
}

struct Candidate<'a> {
    id: &'a str,
    name: &'a str,
    /// The whole entry in a phrase, then its name, its description and the last part of its id.
    texts: [String; 4],
    name_stems: Stems,
    description_stems: Stems,
    all_stems: Stems,
    is_everyones: bool,
}

impl<'a> Candidate<'a> {
    fn new(sort: Bindable, id: &'a str, name: &'a str, description: &str) -> Self {
        let id_words = pieces(id).join(" ");
        let mut parts = id.rsplit([':', '/', '.', '\\']).map(pieces);
        let leaf = parts
            .find(|words| !words.is_empty())
            .unwrap_or_default()
            .join(" ");
        let shown = if name.is_empty() { &id_words } else { name };
        let (whole, described) = match description {
            "" => (shown.to_owned(), shown),
            _ => (format!("{shown}: {description}"), description),
        };
        Self {
            id,
            name,
            name_stems: Stems::of(shown),
            description_stems: Stems::of(description),
            all_stems: Stems::of(&format!("{name} {id} {description}")),
            texts: [sort.in_phrase(&whole), shown.into(), described.into(), leaf],
            is_everyones: false,
        }
    }
}

fn candidates(catalogue: &Catalogue, sort: Bindable) -> Vec<Candidate<'_>> {
    let Some(kind) = sort.kind() else {
        let attributes = catalogue.attributes.iter();
        return attributes
            .map(|(id, own)| Candidate::new(sort, id, &own.name, &own.description))
            .collect();
    };
    let mut children = HashMap::<&String, usize>::new();
    for parent in catalogue
        .of_kind(kind)
        .flat_map(|(_, entry)| &entry.parents)
    {
        *children.entry(parent).or_default() += 1;
    }
    let entries = catalogue.of_kind(kind).map(|(id, entry)| Candidate {
        is_everyones: kind == Kind::Role
            && entry.parents.is_empty()
            && children
                .get(id)
                .is_some_and(|count| *count >= CHILDREN_OF_EVERYONE),
        ..Candidate::new(sort, id, &entry.name, &entry.description)
    });
    entries.collect()
}

/// One way of saying what is asked about.
struct Wording {
    text: String,
    phrase: String,
    stems: Stems,
    penalty: f32,
}

/// The words themselves, and what the documents say that they stand for.
fn wordings(policy: &Policy, sort: Bindable, words: &str) -> Vec<Wording> {
    let wording = |text: &str, penalty: f32| {
        let text = crate::policy::wording::split_qualifier(text).0;
        Wording {
            text: text.into(),
            phrase: sort.in_phrase(text),
            stems: Stems::of(text),
            penalty,
        }
    };
    let mut found = vec![wording(words, 0.0)];
    let Some(hierarchy) = sort.kind().map(|kind| &policy.vocabulary[kind]) else {
        return found;
    };
    let Some(term) = hierarchy.named(words) else {
        return found;
    };
    let aliases = hierarchy
        .concepts
        .get(term)
        .into_iter()
        .flat_map(|own| &own.aliases);
    found.extend(aliases.chain([term]).map(|alias| wording(alias, 0.0)));
    let stated = hierarchy
        .links_from(term)
        .filter(|link| link.passage == Passage::Stated);
    found.extend(stated.map(|link| wording(&link.broader, THROUGH_BROADER)));
    let defines = |remark: &Remark| matches!(remark, Remark::Defines(own) if hierarchy.named(own) == Some(term));
    let definitions = policy
        .sentences
        .iter()
        .filter(|own| own.remarks.iter().any(defines));
    found.extend(definitions.map(|sentence| Wording {
        text: sentence.text.clone(),
        phrase: sort.in_phrase(&sentence.text),
        stems: Stems::of(words),
        penalty: THROUGH_DEFINITION,
    }));
    found
}

type Vectors<'a> = HashMap<&'a str, Vec<f32>>;

fn scores(
    sort: Bindable,
    wording: &Wording,
    candidates: &[Candidate],
    vectors: &Vectors,
) -> Vec<f32> {
    let closeness = |text: &String| similarity(&vectors[&*wording.text], &vectors[&**text]);
    let wholes: Vec<f32> = candidates
        .iter()
        .map(|own| similarity(&vectors[&*wording.phrase], &vectors[&*own.texts[0]]))
        .collect();
    let average = wholes.iter().sum::<f32>() / wholes.len() as f32;
    let base = match sort {
        Bindable::Role => weight::ROLE,
        Bindable::Action => weight::ACTION,
        Bindable::Resource | Bindable::Fact => weight::OTHER_KIND,
    };
    let stems = &wording.stems;
    let is_everyone = stems.are_all_in(list("everyone-words"));
    let score = |(candidate, whole): (&Candidate, f32)| {
        let nearest = candidate.texts[1..]
            .iter()
            .map(closeness)
            .fold(-1.0, f32::max);
        let has_acronym = stems.has_acronym_among(&candidate.all_stems)
            || stems.is_one_word()
                && [&candidate.name_stems, &candidate.description_stems]
                    .iter()
                    .any(|long| long.has_acronym_among(stems));
        weight::WHOLE_ENTRY * (whole - average)
            + weight::NEAREST_FIELD * nearest
            + weight::ACRONYM * f32::from(has_acronym)
            + weight::SHARED_WORDS * stems.share_found_in(&candidate.all_stems)
            + weight::EVERYONE * f32::from(is_everyone && candidate.is_everyones)
            + base
            - wording.penalty
    };
    candidates.iter().zip(wholes).map(score).collect()
}

fn choose(
    sort: Bindable,
    wordings: &[Wording],
    candidates: &[Candidate],
    vectors: &Vectors,
) -> Vec<Suggestion> {
    let mut ranked: Vec<(f32, &Candidate)> = candidates.iter().map(|own| (f32::MIN, own)).collect();
    for wording in wordings {
        for ((best, _), score) in ranked
            .iter_mut()
            .zip(scores(sort, wording, candidates, vectors))
        {
            *best = best.max(score);
        }
    }
    ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    ranked.truncate(RIVALS);
    let total = 1.0 + ranked.iter().map(|(score, _)| score.exp()).sum::<f32>();
    if 1.0 / total >= NONE_FITS {
        return Vec::new();
    }
    let likely = ranked
        .into_iter()
        .map(|(score, own)| (score.exp() / total, own));
    let suggestion = |(chance, candidate): (f32, &Candidate)| Suggestion {
        id: candidate.id.into(),
        name: candidate.name.into(),
        confidence: (chance * 100.0).round() as u8,
    };
    likely
        .filter(|(chance, _)| *chance >= LEAST_LIKELY)
        .take(MOST_SUGGESTIONS)
        .map(suggestion)
        .collect()
}

/// For each question, what its words may mean, best first.
pub fn suggest(
    policy: &Policy,
    questions: &[(Bindable, &str)],
    embed: impl Fn(&[&str]) -> Vec<Vec<f32>>,
) -> Vec<Vec<Suggestion>> {
    use rayon::prelude::*;
    let sorts: BTreeSet<Bindable> = questions.iter().map(|(sort, _)| *sort).collect();
    let candidates: HashMap<Bindable, Vec<Candidate>> = (sorts.into_iter())
        .map(|sort| (sort, candidates(&policy.bindings.catalogue, sort)))
        .collect();
    let asked: Vec<(Bindable, Vec<Wording>)> = (questions.iter())
        .map(|&(sort, words)| (sort, wordings(policy, sort, words)))
        .collect();
    let of_entries = candidates.values().flatten().flat_map(|own| &own.texts);
    let of_questions = asked
        .iter()
        .flat_map(|(_, all)| all)
        .flat_map(|own| [&own.text, &own.phrase]);
    let texts: BTreeSet<&str> = of_entries.chain(of_questions).map(String::as_str).collect();
    let texts = Vec::from_iter(texts);
    let vectors: Vectors = texts.iter().copied().zip(embed(&texts)).collect();
    asked
        .par_iter()
        .map(|(sort, wordings)| choose(*sort, wordings, &candidates[sort], &vectors))
        .collect()
}
