//! How closely WordNet relates two words.

use crate::lexicon;

/// The vertex distance counts no more links than this.
const MOST_LINKS: u8 = 3;

/// A word's senses and their hypernyms, each with the number of links up to it, sorted by sense.
pub struct Senses(Vec<(u32, u8)>);

impl Senses {
    pub fn of(lemma: &str) -> Self {
        let mut found: Vec<(u32, u8)> = lexicon::senses(lemma).map(|sense| (sense, 0)).collect();
        let mut next = 0;
        while let Some(&(sense, links)) = found.get(next).filter(|(_, links)| *links < MOST_LINKS) {
            found.extend(lexicon::hypernyms(sense).map(|above| (above, links + 1)));
            next += 1;
        }
        found.sort_unstable();
        found.dedup_by_key(|(sense, _)| *sense);
        Self(found)
    }

    /// The fewest hypernym and hyponym links between a sense of each, if they are near: 0 for synonyms.
    pub fn links_to(&self, other: &Self) -> Option<u8> {
        let through = |&(sense, up): &(u32, u8)| {
            other
                .0
                .binary_search_by_key(&sense, |(sense, _)| *sense)
                .ok()
                .map(|at| up + other.0[at].1)
        };
        self.0
            .iter()
            .filter_map(through)
            .min()
            .filter(|links| *links <= MOST_LINKS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_counted_up_and_down() {
        let links = |one: &str, other: &str| Senses::of(one).links_to(&Senses::of(other));
        assert_eq!(links("physician", "doctor"), Some(0));
        assert_eq!(links("surgeon", "doctor"), Some(1));
        assert_eq!(links("dentist", "physician"), Some(2));
        assert_eq!(links("invoice", "giraffe"), None);
    }
}
