//! Finding the statements that are near one, at a cost that does not grow with their number.

use std::cmp::Reverse;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::topic::Topic;

/// A statement is compared with no more others than this: those that share most of its words, rare ones above all.
const SHORTLIST: usize = 384;
/// No more uses of its words are looked at than this, the rarest words' first.
const LONGEST_LOOK: usize = 16 * SHORTLIST;

/// A text's meaning, in a byte for each dimension, since a build keeps one for every rule.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Vector {
    values: Vec<i8>,
    length: f32,
}

fn dot(one: &[i8], other: &[i8]) -> f32 {
    let products = one
        .iter()
        .zip(other)
        .map(|(a, b)| i32::from(*a) * i32::from(*b));
    products.sum::<i32>() as f32
}

impl Vector {
    pub fn new(values: &[f32]) -> Self {
        let largest = values
            .iter()
            .fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        Self::of_bytes(
            values
                .iter()
                .map(|value| (value / largest * 127.0).round() as i8)
                .collect(),
        )
    }

    fn of_bytes(values: Vec<i8>) -> Self {
        Self {
            length: dot(&values, &values).sqrt(),
            values,
        }
    }

    pub(super) fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) / (self.length * other.length).max(1.0)
    }
}

impl From<Vector> for String {
    fn from(vector: Vector) -> Self {
        STANDARD_NO_PAD.encode(Vec::from_iter(
            vector.values.into_iter().map(i8::cast_unsigned),
        ))
    }
}

impl TryFrom<String> for Vector {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = STANDARD_NO_PAD.decode(text)?;
        Ok(Self::of_bytes(
            bytes.into_iter().map(u8::cast_signed).collect(),
        ))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Stem(&'a str),
    Sense(u32),
}

fn keys(topic: &Topic) -> impl Iterator<Item = Key<'_>> {
    topic.words.iter().flat_map(|word| {
        let senses = word.senses.iter().map(|sense| Key::Sense(*sense));
        [Key::Stem(&word.stem)].into_iter().chain(senses)
    })
}

/// Statements by their words and those words' senses.
pub struct Index<'a> {
    members: Vec<usize>,
    by_key: FxHashMap<Key<'a>, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(topics: impl IntoIterator<Item = (usize, &'a Topic)>) -> Self {
        let (mut members, mut by_key) = (Vec::new(), FxHashMap::<_, Vec<usize>>::default());
        for (member, topic) in topics {
            members.push(member);
            keys(topic).for_each(|key| by_key.entry(key).or_default().push(member));
        }
        Self { members, by_key }
    }

    /// The share of one topic's words that another has, where a word weighs more the fewer members have it.
    pub fn rare_share(&self, topic: &'a Topic, other: &Topic) -> f32 {
        let (mut shared, mut all) = (0.0, f32::MIN_POSITIVE);
        for word in &topic.words {
            let uses = self.by_key.get(&Key::Stem(&word.stem)).map_or(1, Vec::len);
            let rarity = (1.0 + self.members.len() as f32 / uses as f32).ln();
            all += rarity;
            shared += if other.has(word) { rarity } else { 0.0 };
        }
        shared / all
    }

    /// The wanted members that share the topic's rarest words, or all of them where there are few.
    pub fn shortlist(&self, topic: &'a Topic, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        if self.members.len() <= SHORTLIST {
            return self
                .members
                .iter()
                .copied()
                .filter(|&member| is_wanted(member))
                .collect();
        }
        let mut lists = Vec::from_iter(keys(topic).filter_map(|key| self.by_key.get(&key)));
        lists.sort_by_key(|members| members.len());
        let sharing = lists.into_iter().flat_map(|members| {
            let rarity = (self.members.len() / members.len()).ilog2() + 1;
            members.iter().map(move |member| (*member, rarity))
        });
        let mut shared = FxHashMap::<usize, u32>::default();
        for (member, rarity) in sharing.take(LONGEST_LOOK) {
            *shared.entry(member).or_default() += rarity;
        }
        let mut found = Vec::from_iter(shared.into_iter().filter(|(member, _)| is_wanted(*member)));
        found.sort_unstable_by_key(|&(member, rarity)| (Reverse(rarity), member));
        found
            .into_iter()
            .take(SHORTLIST)
            .map(|(member, _)| member)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortlist_stays_short_and_keeps_what_shares_a_rare_word() {
        let mut topics = vec![Topic::of("Cooks must wash pans"); 5000];
        topics.push(Topic::of("A physician must wash"));
        let (index, asked) = (
            Index::new(topics.iter().enumerate()),
            Topic::of("Doctors may wash pans"),
        );
        let shortlist = index.shortlist(&asked, |_| true);
        assert_eq!((shortlist.len(), shortlist[0]), (SHORTLIST, 5000));
    }

    #[test]
    fn a_vector_keeps_its_direction_in_the_cache() {
        let [one, other] = [[0.6, -0.8, 0.0], [0.6, 0.0, 0.8]].map(|values| Vector::new(&values));
        let kept = Vector::try_from(String::from(one)).unwrap();
        assert!((kept.cosine(&other) - 0.36).abs() < 0.01);
    }
}
