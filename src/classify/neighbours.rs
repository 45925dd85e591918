//! The nearest-neighbour classifier of Slankas and Williams: edit distance over sentence graphs in pre-order.

use std::collections::HashMap;

use super::wordnet::Senses;
use crate::syntax::{Graph, Tag};

/// Distances are kept in tenths, so that they add exactly.
const EDIT: u32 = 10;
const SAME_PLACE: u32 = 6;

/// A word with its part of speech and the relations by which it hangs from its parents.
#[derive(Clone, Debug, PartialEq)]
struct Vertex {
    lemma: String,
    place: (Tag, Vec<String>),
}

/// A sentence's graph in pre-order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traversal(Vec<Vertex>);

impl Traversal {
    pub fn of(graph: &Graph) -> Self {
        let mut vertices = Vec::new();
        if graph.len() > 0 {
            let mut parents = vec![Vec::new(); graph.len()];
            for dependent in (0..graph.len()).flat_map(|head| graph.dependents(head)) {
                parents[dependent].push(graph[dependent].relation.clone());
            }
            let mut waiting = vec![graph.root()];
            while let Some(word) = waiting.pop() {
                let place = (graph[word].tag, std::mem::take(&mut parents[word]));
                vertices.extend((place.0 != Tag::Punctuation).then(|| Vertex {
                    lemma: graph[word].lemma.clone(),
                    place,
                }));
                waiting.extend(graph.children(word).collect::<Vec<_>>().into_iter().rev());
            }
        }
        Self(vertices)
    }
}

/// An exemplar near a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its place among the exemplars.
    pub index: usize,
    /// The distance over the sentence's count of vertices, which a threshold is compared with.
    pub ratio: f32,
}

/// Labelled sentences, with their places and lemmas as numbers.
#[derive(Default)]
pub struct Exemplars {
    places: HashMap<(Tag, Vec<String>), u32>,
    lemmas: HashMap<String, u32>,
    senses: Vec<Senses>,
    sentences: Vec<Vec<(u32, u32)>>,
}

impl Exemplars {
    pub fn new<'a>(sentences: impl IntoIterator<Item = &'a Traversal>) -> Self {
        let mut all = Self::default();
        for sentence in sentences {
            let numbered = sentence.0.iter().map(|Vertex { lemma, place }| {
                let (next_place, next_lemma) = (all.places.len() as u32, all.lemmas.len() as u32);
                let number = *all.lemmas.entry(lemma.clone()).or_insert(next_lemma);
                all.senses
                    .extend((number == next_lemma).then(|| Senses::of(lemma)));
                (
                    *all.places.entry(place.clone()).or_insert(next_place),
                    number,
                )
            });
            let numbered = numbered.collect();
            all.sentences.push(numbered);
        }
        all
    }

    /// The `count` nearest, nearest first, among those whose ratio is at most `threshold`.
    pub fn nearest(&self, sentence: &Traversal, count: usize, threshold: f32) -> Vec<Neighbour> {
        let (mut query, length) = (Query::new(self, sentence), sentence.0.len() as u32);
        // The floor that unmatched places put under the distance rules most exemplars out unseen.
        let mut order: Vec<(u32, usize)> = self
            .sentences
            .iter()
            .map(|other| query.floor(other))
            .zip(0..)
            .collect();
        order.sort_unstable();
        let mut farthest = (threshold * (length * EDIT) as f32).round() as u32;
        let mut found: Vec<(u32, usize)> = Vec::new();
        for (floor, index) in order.into_iter().filter(|_| length > 0 && count > 0) {
            if floor > farthest {
                break;
            }
            if let Some(distance) = query.distance(&self.sentences[index], farthest) {
                found.insert(
                    found.partition_point(|&other| other < (distance, index)),
                    (distance, index),
                );
                found.truncate(count);
                farthest = found
                    .get(count - 1)
                    .map_or(farthest, |(distance, _)| *distance);
            }
        }
        found
            .into_iter()
            .map(|(distance, index)| Neighbour {
                index,
                ratio: distance as f32 / (length * EDIT) as f32,
            })
            .collect()
    }
}

/// The label that most neighbours have; in a tie, the nearest one's.
pub fn vote<T: PartialEq>(neighbours: &[Neighbour], label: impl Fn(usize) -> T) -> Option<T> {
    let votes = |own: &T| {
        neighbours
            .iter()
            .filter(|other| label(other.index) == *own)
            .count()
    };
    neighbours
        .iter()
        .rev()
        .map(|neighbour| label(neighbour.index))
        .max_by_key(votes)
}

/// A sentence being compared with the exemplars.
struct Query<'a> {
    exemplars: &'a Exemplars,
    /// Each vertex's place, its senses, and its distance so far known to each of the exemplars' lemmas.
    vertices: Vec<(Option<u32>, Senses, Vec<u8>)>,
    /// How many vertices have each place.
    counts: Vec<u16>,
}

impl<'a> Query<'a> {
    const UNKNOWN: u8 = u8::MAX;

    fn new(exemplars: &'a Exemplars, sentence: &Traversal) -> Self {
        let mut counts = vec![0; exemplars.places.len()];
        let vertex = |Vertex { lemma, place }: &Vertex| {
            let (place, mut known) = (
                exemplars.places.get(place).copied(),
                vec![Self::UNKNOWN; exemplars.senses.len()],
            );
            place.iter().for_each(|&place| counts[place as usize] += 1);
            exemplars
                .lemmas
                .get(lemma)
                .iter()
                .for_each(|&&same| known[same as usize] = 0);
            (place, Senses::of(lemma), known)
        };
        Self {
            vertices: sentence.0.iter().map(vertex).collect(),
            exemplars,
            counts,
        }
    }

    fn floor(&self, other: &[(u32, u32)]) -> u32 {
        let mut left = self.counts.clone();
        let matched = other.iter().filter(|(place, _)| {
            let count = &mut left[*place as usize];
            std::mem::replace(count, count.saturating_sub(1)) > 0
        });
        (self.vertices.len().max(other.len()) - matched.count()) as u32 * EDIT
    }

    /// `None` once it is sure to exceed `most`.
    fn distance(&mut self, other: &[(u32, u32)], most: u32) -> Option<u32> {
        let mut row: Vec<u32> = (0..=other.len() as u32).map(|edits| edits * EDIT).collect();
        for (place, senses, known) in &mut self.vertices {
            let mut diagonal = row[0];
            row[0] += EDIT;
            for (at, &(other_place, lemma)) in other.iter().enumerate() {
                let known = &mut known[lemma as usize];
                let change = if *place != Some(other_place) {
                    EDIT
                } else {
                    if *known == Self::UNKNOWN {
                        let links = senses.links_to(&self.exemplars.senses[lemma as usize]);
                        *known = links.map_or(SAME_PLACE as u8, |links| links + 1);
                    }
                    u32::from(*known)
                };
                let best = (diagonal + change).min(row[at].min(row[at + 1]) + EDIT);
                diagonal = std::mem::replace(&mut row[at + 1], best);
            }
            row.iter().find(|&&distance| distance <= most)?;
        }
        row.pop().filter(|&distance| distance <= most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clause([subject, verb, object]: [&str; 3]) -> Traversal {
        Traversal::of(&Graph::from_brackets(&format!(
            "{subject}/NOUN/nsubj may/AUX/aux {verb}/VERB {object}"
        )))
    }

    #[test]
    fn the_vertex_distance_is_the_papers() {
        let exemplars = Exemplars::new([&clause(["doctor", "sign", "chart/NOUN/obj"])]);
        let distance = |words| (exemplars.nearest(&clause(words), 1, 9.0)[0].ratio * 40.0).round();
        assert_eq!(distance(["doctor", "sign", "chart/NOUN/obj"]), 0.0);
        assert_eq!(distance(["physician", "sign", "chart/NOUN/obj"]), 1.0);
        assert_eq!(distance(["surgeon", "sign", "chart/NOUN/obj"]), 2.0);
        assert_eq!(distance(["giraffe", "sign", "chart/NOUN/obj"]), 6.0);
        assert_eq!(distance(["doctor", "sign", "chart/NOUN/iobj"]), 10.0);
        assert_eq!(
            exemplars.nearest(&clause(["giraffe", "eat", "often/ADV/advmod"]), 1, 0.5),
            [],
            "it declines"
        );
    }

    #[test]
    fn pruning_loses_no_neighbour() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut sentence = || {
            let vertex = |_| Vertex {
                lemma: ["doctor", "surgeon", "chart", "map", "sign"][random.usize(..5)].into(),
                place: (
                    [Tag::Noun, Tag::Verb][random.usize(..2)],
                    vec![["obj", "obl", "nsubj"][random.usize(..3)].into()],
                ),
            };
            let all: Vec<Vertex> = (0..12).map(vertex).collect();
            Traversal(all[..random.usize(1..12)].into())
        };
        let exemplars = Exemplars::new(&(0..200).map(|_| sentence()).collect::<Vec<_>>());
        for query in (0..30).map(|_| sentence()) {
            assert_eq!(
                exemplars.nearest(&query, 3, 99.0),
                exemplars.nearest(&query, 200, 99.0)[..3]
            );
        }
    }
}
