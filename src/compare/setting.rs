//! Conditions that name a place, a device or a means: "on a personal laptop", "by email".

use std::collections::BTreeSet;

use crate::lexicon::{self, list};
use crate::policy::wording::{fold, generalisations};
use crate::policy::{Fact, FactKind, Kind, Vocabulary};

/// A longer name says more than where or how.
const LONGEST_NAME: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its words, folded as a resource's are.
    pub name: String,
    /// Such as `device` or `place`.
    pub sort: &'static str,
    /// Its noun, unless any setting of its sort may be one.
    pub head: Option<String>,
    /// Whose it is, where that is said: `owner` or `employer`.
    pub owner: Option<&'static str>,
    /// The names that take it in, its own included.
    pub within: BTreeSet<String>,
}

impl Setting {
    pub fn of(fact: &Fact, vocabulary: &Vocabulary) -> Option<Self> {
        let words = lexicon::words(&fact.text);
        let opener = list("setting-openers")
            .prefix_of(&words)
            .filter(|_| fact.kind == FactKind::Boolean)?;
        let is_idle =
            |word: &&String| list("determiners").has(word) || list("possessives").has(word);
        let named = Vec::from_iter(words[opener..].iter().skip_while(is_idle).cloned());
        let is_plain = named.len() <= LONGEST_NAME
            && !named.iter().any(|word| list("grammar-words").has(word));
        let folded = fold(Kind::Resource, &named.join(" "));
        let (head, modifiers) = folded.split_last().filter(|_| is_plain)?;
        let sort = list("settings").value(head)?;
        let as_sort = [modifiers, &[sort.into()]].concat();
        let mut within = BTreeSet::new();
        for words in [&folded, &as_sort] {
            let broader = generalisations(Kind::Resource, words).into_iter();
            within.extend(
                broader
                    .map(|(words, _)| words.join(" "))
                    .chain([words.join(" ")]),
            );
        }
        let resources = &vocabulary[Kind::Resource];
        let terms = Vec::from_iter(within.iter().filter_map(|name| resources.named(name)));
        let above = terms.into_iter().flat_map(|term| resources.above(term));
        let above = above.filter(|(term, _)| !resources.concepts[*term].stand_in);
        within.extend(above.map(|(term, _)| fold(Kind::Resource, term).join(" ")));
        Some(Self {
            name: folded.join(" "),
            sort,
            head: Some(head.clone()).filter(|head| !list("general-settings").has(head)),
            owner: named
                .iter()
                .find_map(|word| list("opposed-modifiers").value(word)),
            within,
        })
    }

    /// Whether one takes in the other.
    pub fn meets(&self, other: &Self) -> bool {
        self.within.contains(&other.name) || other.within.contains(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn setting(text: &str) -> Option<Setting> {
        Setting::of(
            &Fact::named(FactKind::Boolean, text),
            &Vocabulary::default(),
        )
    }

    #[test]
    fn a_kind_of_device_is_within_its_sort() {
        let meet = |one, other| setting(one).unwrap().meets(&setting(other).unwrap());
        assert!(meet("on their personal laptops", "onto a personal device"));
        assert!(meet("by email", "via e-mail"));
        assert!(!meet("on a company laptop", "on a personal device"));
        assert!(!meet("at home", "in the office"));
    }

    #[test]
    fn other_conditions_are_no_settings() {
        for text in [
            "in an emergency",
            "laptop is locked",
            "on a laptop or in the office",
            "in",
        ] {
            assert_eq!(setting(text), None, "{text}");
        }
    }
}
