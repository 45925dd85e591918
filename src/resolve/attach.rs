//! Finding the sentences that people's corrections are about, and telling when one has gone stale.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Source;
use crate::lexicon;
use crate::policy::{
    Correction, Directive, OwnVerdict, Quote, ReviewKind, is_named, is_rules_file,
};

/// A document and one of its units.
pub type Place = (usize, usize);

/// A sentence that shares this much of its wording with a vanished one is taken for its new version.
const ALIKE: f32 = 0.5;

/// How many units back a review may name an antecedent.
const ANTECEDENTS: usize = 6;

/// Added to the likeness of a sentence that stands where the vanished one did.
const SAME_SURROUNDINGS: f32 = 0.1;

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
        let has_name = |document: &usize| {
            let source = &self.sources[*document];
            !is_rules_file(&source.document.path) && is_named(&source.document.path, name)
        };
        (0..self.sources.len()).filter(has_name).collect()
    }

    fn anywhere(&self, quote: &Quote) -> &[Place] {
        let same = self.by_words.get(&Quote::essence(&quote.words));
        same.map_or(&[], Vec::as_slice)
    }

    /// The units with a quote's words. A document that has been renamed is found by them too.
    fn with_words(&self, quote: &Quote) -> Vec<Place> {
        let named = quote
            .document
            .as_deref()
            .map(|name| self.documents(name))
            .unwrap_or_default();
        let same = self.anywhere(quote).iter();
        same.filter(|(document, _)| named.is_empty() || named.contains(document))
            .copied()
            .collect()
    }

    fn context(&self, (document, unit): Place) -> impl Iterator<Item = &crate::document::Unit> {
        self.sources[document].contexts[unit]
            .iter()
            .map(move |&above| &self.sources[document].document.units[above])
    }

    /// The first of a quote's surroundings that a unit no longer has. Readers differ on which of the sentences just
    /// before a unit it rests on, so any of those will do.
    fn lost<'q>(&self, quote: &'q Quote, place @ (document, unit): Place) -> Option<&'q String> {
        let own = &self.sources[document].document;
        let before = (unit.saturating_sub(ANTECEDENTS)..unit)
            .filter(|&before| !own.units[before].is_heading());
        let around = before
            .chain(own.ancestors(unit))
            .map(|each| &own.units[each]);
        let present: BTreeSet<String> = self
            .context(place)
            .chain(around)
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
        let (document, unit) = (&self.sources[place.0].document, place.1);
        let is_above = |other: &crate::document::Unit| {
            document
                .ancestors(unit)
                .any(|above| std::ptr::eq(&document.units[above], other))
        };
        let is_listed =
            |above: &crate::document::Unit| listed.contains(&Quote::essence(&above.text));
        // An antecedent that the correction does not name counts where it has displaced one that it does.
        let is_displaced =
            self.context(place).filter(|above| is_listed(above)).count() < listed.len();
        let mut counted = self.context(place).filter(|above| {
            (!listed.is_empty() || !above.is_heading()) && (is_above(above) || is_displaced)
        });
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

    /// The free units of these documents that share most words with a quote. A tie is not broken, since a wrong guess
    /// would release the other's permits.
    fn most_alike(
        &self,
        quote: &Quote,
        documents: impl IntoIterator<Item = usize>,
        taken: &HashSet<Place>,
    ) -> Vec<Place> {
        let wanted: HashSet<String> = lexicon::words(&quote.words).into_iter().collect();
        let mut scored = Vec::new();
        for document in documents {
            let source = &self.sources[document];
            if !source.entries.is_empty() {
                continue;
            }
            for (unit, own) in source.document.units.iter().enumerate() {
                let place = (document, unit);
                let words: HashSet<String> = lexicon::words(&own.text).into_iter().collect();
                let shared = words.intersection(&wanted).count();
                let likeness = 2.0 * shared as f32 / (words.len() + wanted.len()) as f32;
                if likeness >= ALIKE && !taken.contains(&place) {
                    let is_in_place = self.lost(quote, place).is_none();
                    let bonus = if is_in_place { SAME_SURROUNDINGS } else { 0.0 };
                    scored.push((likeness + bonus, place));
                }
            }
        }
        let best = scored.iter().map(|(score, _)| *score).fold(0.0, f32::max);
        scored.retain(|(score, _)| *score >= best);
        scored.into_iter().map(|(_, place)| place).collect()
    }

    /// What a correction that fits no unit seems to have been about, and why it is stale.
    fn trace(&self, quote: &Quote, taken: &HashSet<Place>) -> (Vec<Place>, String) {
        let mut same = self.with_words(quote);
        same.retain(|place| !taken.contains(place));
        if let Some(why) = same
            .first()
            .and_then(|&place| self.difference(quote, place))
        {
            return (same, why);
        }
        let named = quote.document.iter().flat_map(|name| self.documents(name));
        let mut about = self.most_alike(quote, named, taken);
        let mut moved = self.anywhere(quote).to_vec();
        moved.retain(|place| !taken.contains(place));
        if about.is_empty() && !moved.is_empty() {
            return (moved, "the sentence is now in another document".into());
        }
        about.extend(moved);
        if about.is_empty() {
            about = self.most_alike(quote, 0..self.sources.len(), taken);
        }
        let why = if about.is_empty() {
            "no document has the sentence"
        } else {
            "the sentence's words have changed"
        };
        (about, why.into())
    }

    /// The units that a verdict cites in its document, and why it is stale if one of them has changed.
    pub fn evidence(&self, own: &OwnVerdict) -> (Vec<Place>, Option<String>) {
        let (mut places, mut stale) = (Vec::new(), self.absence(&own.document));
        if stale.is_some() {
            return (places, stale);
        }
        for quote in own.about.iter().chain(&own.despite) {
            let quote = Quote {
                document: Some(own.document.clone()),
                ..quote.clone()
            };
            let mut same = self.with_words(&quote);
            same.retain(|&place| self.difference(&quote, place).is_none());
            if same.is_empty() {
                let why;
                (same, why) = self.trace(&quote, &HashSet::new());
                stale.get_or_insert(format!("it cites “{}”, and {why}", quote.words));
            }
            places.extend(same);
        }
        (places, stale)
    }

    /// Why an entry that names this document is stale, if none has the name.
    pub fn absence(&self, name: &str) -> Option<String> {
        let is_absent = self.documents(name).is_empty();
        is_absent.then(|| format!("{name} is not in the build"))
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
        let (mut reviewed, mut ruled_on) = (HashSet::new(), HashSet::new());
        for attachment in &all {
            reviewed.extend(attachment.about.iter().copied());
            if attachment.correction.kind != ReviewKind::Class {
                ruled_on.extend(attachment.about.iter().copied());
            }
        }
        for attachment in all.iter_mut().filter(|each| each.about.is_empty()) {
            // Setting a changed sentence's class does not renew the ruling on it.
            let taken = match attachment.correction.kind {
                ReviewKind::Class => &reviewed,
                _ => &ruled_on,
            };
            let (about, why) = self.trace(&attachment.correction.quote, taken);
            (attachment.about, attachment.stale) = (about, Some(why));
        }
        all
    }
}
