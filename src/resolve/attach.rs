//! Finding the sentences that people's corrections are about, and telling when one has gone stale.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Source;
use crate::lexicon;
use crate::policy::{Correction, Directive, Quote};

/// A document and one of its units.
pub type Place = (usize, usize);

/// A sentence that shares this much of its wording with a vanished one is taken for its new version.
const ALIKE: f32 = 0.5;

/// Where one correction applies.
pub struct Attachment<'a> {
    pub correction: &'a Correction,
    /// Where it is written.
    pub entry: Place,
    /// When it is stale, the sentences that it seems to have been about.
    pub about: Vec<Place>,
    pub stale: Option<String>,
}

/// The documents' units by the essence of their words.
pub struct Finder<'s, 'a> {
    sources: &'s [Source<'a>],
    by_words: HashMap<String, Vec<Place>>,
}

fn without_extension(name: &str) -> String {
    let file = name.rfind('/').map_or(0, |slash| slash + 1);
    name[..name[file..].rfind('.').map_or(name.len(), |dot| file + dot)].to_lowercase()
}

impl<'s, 'a> Finder<'s, 'a> {
    pub fn new(sources: &'s [Source<'a>]) -> Self {
        let mut by_words: HashMap<String, Vec<Place>> = HashMap::new();
        let any_review = sources.iter().any(|source| !source.entries.is_empty());
        for (document, source) in sources.iter().enumerate().filter(|_| any_review) {
            for (unit, own) in source.document.units.iter().enumerate() {
                by_words
                    .entry(Quote::essence(&own.text))
                    .or_default()
                    .push((document, unit));
            }
        }
        Self { sources, by_words }
    }

    /// The documents with this name, whatever their format.
    pub fn documents(&self, name: &str) -> Vec<usize> {
        let wanted = format!("/{}", without_extension(&name.replace('\\', "/")));
        let is_named = |document: &usize| {
            let source = &self.sources[*document];
            source.entries.is_empty()
                && format!(
                    "/{}",
                    without_extension(&source.document.path.replace('\\', "/"))
                )
                .ends_with(&wanted)
        };
        (0..self.sources.len()).filter(is_named).collect()
    }

    /// The units with a quote's words. A document that has been renamed is found by them too.
    fn with_words(&self, quote: &Quote) -> Vec<Place> {
        let named = quote
            .document
            .as_deref()
            .map(|name| self.documents(name))
            .unwrap_or_default();
        let same = self
            .by_words
            .get(&Quote::essence(&quote.words))
            .into_iter()
            .flatten();
        same.filter(|(document, _)| named.is_empty() || named.contains(document))
            .copied()
            .collect()
    }

    fn context(&self, (document, unit): Place) -> impl Iterator<Item = &crate::document::Unit> {
        self.sources[document].contexts[unit]
            .iter()
            .map(move |&above| &self.sources[document].document.units[above])
    }

    /// The first of a quote's surroundings that a unit no longer has.
    fn lost<'q>(&self, quote: &'q Quote, place: Place) -> Option<&'q String> {
        let present: BTreeSet<String> = self
            .context(place)
            .map(|above| Quote::essence(&above.text))
            .collect();
        quote
            .context
            .iter()
            .find(|words| !present.contains(&Quote::essence(words)))
    }

    /// The units that a waiver or an exception cites.
    pub fn cited(&self, quote: &Quote) -> Vec<Place> {
        self.with_words(quote)
            .into_iter()
            .filter(|&place| self.lost(quote, place).is_none())
            .collect()
    }

    /// How a unit's surroundings differ from those that a correction was made in. One that names none ignores headings.
    fn difference(&self, quote: &Quote, place: Place) -> Option<String> {
        let listed: BTreeSet<String> = quote
            .context
            .iter()
            .map(|words| Quote::essence(words))
            .collect();
        let mut counted = self
            .context(place)
            .filter(|above| !listed.is_empty() || !above.is_heading());
        let new = counted.find(|above| !listed.contains(&Quote::essence(&above.text)));
        let lost = self
            .lost(quote, place)
            .map(|words| format!("the sentence no longer rests on “{words}”"));
        lost.or(new.map(|above| {
            format!(
                "the sentence rests on “{}”, which no `under` line names",
                above.text
            )
        }))
    }

    fn most_alike(&self, quote: &Quote, taken: &HashSet<Place>) -> Option<Place> {
        let wanted: HashSet<String> = lexicon::words(&quote.words).into_iter().collect();
        let documents = quote.document.as_deref().map_or_else(
            || (0..self.sources.len()).collect(),
            |name| self.documents(name),
        );
        let units = documents
            .into_iter()
            .filter(|&document| self.sources[document].entries.is_empty())
            .flat_map(|document| {
                self.sources[document]
                    .document
                    .units
                    .iter()
                    .enumerate()
                    .map(move |(unit, own)| ((document, unit), own))
            });
        let likeness = |(place, unit): (Place, &crate::document::Unit)| {
            let words: HashSet<String> = lexicon::words(&unit.text).into_iter().collect();
            let shared = 2.0 * words.intersection(&wanted).count() as f32
                / (words.len() + wanted.len()) as f32;
            (shared >= ALIKE && !taken.contains(&place)).then(|| {
                (
                    shared
                        + if self.lost(quote, place).is_none() {
                            0.1
                        } else {
                            0.0
                        },
                    place,
                )
            })
        };
        units
            .filter_map(likeness)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, place)| place)
    }

    pub fn attach(&self) -> Vec<Attachment<'a>> {
        let mut all = Vec::new();
        for (document, source) in self.sources.iter().enumerate() {
            for (unit, entry) in source.analysed.entries.iter().enumerate() {
                if let Directive::Correct(correction) = &entry.directive {
                    let mut about = self.with_words(&correction.quote);
                    about.retain(|&place| self.difference(&correction.quote, place).is_none());
                    all.push(Attachment {
                        correction,
                        entry: (document, unit),
                        about,
                        stale: None,
                    });
                }
            }
        }
        let taken: HashSet<Place> = all
            .iter()
            .flat_map(|attachment| attachment.about.iter().copied())
            .collect();
        for Attachment {
            correction: Correction { quote, .. },
            about,
            stale,
            ..
        } in all.iter_mut().filter(|each| each.about.is_empty())
        {
            about.extend(
                self.with_words(quote)
                    .into_iter()
                    .filter(|place| !taken.contains(place)),
            );
            *stale = about
                .first()
                .and_then(|&place| self.difference(quote, place))
                .or_else(|| {
                    about.extend(self.most_alike(quote, &taken));
                    Some(
                        if about.is_empty() {
                            "no document has the sentence"
                        } else {
                            "the sentence's words have changed"
                        }
                        .into(),
                    )
                });
        }
        all
    }
}
