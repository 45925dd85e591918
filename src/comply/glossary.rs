//! A document's defined terms, spelled out where a requirement uses the words of the definition.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::search::stems;
use crate::extract::Definition;
use crate::lexicon::list;
use crate::resolve::Analysed;

/// How many words of a definition the model reads, and how many the search takes for what the term is.
const READ: usize = 18;
const SEARCHED: usize = 4;
/// More would bury the passage's own words.
const MOST_GLOSSES: usize = 2;

/// By a term as the document writes it, the start of its definition.
pub struct Glossary(BTreeMap<String, String>);

impl Glossary {
    pub fn new(analysed: &Analysed) -> Self {
        static MEANS: LazyLock<Regex> = LazyLock::new(|| {
            let term = r#"(?:^|")(\p{Lu}[^".,;:()]{1,50}?)"?(?: \([^()]*\)| or "[^"]*")?:?"#;
            let verb = "(?:means|shall mean|will mean|refers to|is defined as)";
            Regex::new(&format!("{term} {verb},? ([^.;]+)")).expect("the pattern is valid")
        });
        let mut terms = BTreeMap::new();
        for (unit, found) in analysed.document.units.iter().zip(&analysed.extracted) {
            for defined in MEANS.captures_iter(&unit.text) {
                let meaning = || opening(&defined[2], READ);
                terms.entry(defined[1].to_owned()).or_insert_with(meaning);
            }
            for definition in &found.definitions {
                if let Definition::Alias { short, long } = definition
                    && !short.contains(' ')
                    && unit.text.contains(&short.to_uppercase())
                {
                    terms.insert(short.to_uppercase(), long.clone());
                }
            }
        }
        // Parties are renamed instead.
        let parties = ["counterparts", "bound-party-names", "other-party-names"].map(list);
        terms.retain(|term, _| !parties.iter().any(|names| names.has(&term.to_lowercase())));
        Self(terms)
    }

    /// Where each term first ends in a text, with its meaning, in order. A term within a longer name is no use of it.
    fn uses<'a>(&'a self, text: &str) -> Vec<(usize, &'a str, &'a str)> {
        let first = |(term, meaning): (&'a String, &'a String)| {
            let end = text.match_indices(term.as_str()).find_map(|(start, _)| {
                let rest = &text[start + term.len()..];
                let rest = rest.strip_prefix('s').unwrap_or(rest);
                let goes_on = rest
                    .starts_with(|next: char| next.is_alphanumeric() || "\"'-".contains(next))
                    || rest
                        .strip_prefix(' ')
                        .is_some_and(|next| next.starts_with(char::is_uppercase));
                let is_whole = !goes_on && !text[..start].ends_with(char::is_alphanumeric);
                is_whole.then_some(text.len() - rest.len())
            })?;
            Some((end, term.as_str(), meaning.as_str()))
        };
        let mut uses: Vec<_> = self.0.iter().filter_map(first).collect();
        uses.sort_by_key(|(end, term, _)| (*end, std::cmp::Reverse(term.len())));
        uses.dedup_by_key(|(end, ..)| *end);
        uses
    }

    /// A passage followed by what its terms are, for search by words.
    pub fn searchable(&self, passage: &str) -> String {
        let uses = self.uses(passage).into_iter();
        uses.fold(passage.into(), |text, (.., meaning)| {
            text + " " + &opening(meaning, SEARCHED)
        })
    }

    /// A passage with a meaning in brackets after each term that hides a word of the requirement.
    pub fn gloss(&self, passage: &str, requirement: &str) -> String {
        let (own, mut lacking) = (stems(passage), stems(requirement));
        lacking.retain(|stem| !own.contains(stem));
        let requirement = requirement.to_lowercase();
        let mut uses = self.uses(passage);
        uses.retain(|(_, term, meaning)| {
            !requirement.contains(&term.to_lowercase())
                && stems(meaning).iter().any(|stem| lacking.contains(stem))
        });
        let mut text = passage.to_owned();
        for (end, _, meaning) in uses.into_iter().take(MOST_GLOSSES).rev() {
            text.insert_str(end, &format!(" ({meaning})"));
        }
        text
    }
}

fn opening(text: &str, words: usize) -> String {
    Vec::from_iter(text.split(' ').take(words)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::comply::passages::tests::analysed;

    #[test]
    fn a_term_is_spelled_out_only_where_the_requirement_needs_it() {
        let glossary = Glossary::new(&analysed(
            "\"Event\" means a theft of cargo. \"Cargo Event\" means a spill.\n\nEach bill of lading (BOL) is signed.",
            &[],
        ));
        for (passage, requirement, expected) in [
            (
                "Report Events.",
                "Report any theft.",
                "Report Events (a theft of cargo).",
            ),
            ("Report Events.", "Report delays.", "Report Events."),
            (
                "Report a Cargo Event.",
                "Report any theft.",
                "Report a Cargo Event.",
            ),
            (
                "Keep the Event Log.",
                "Log any theft.",
                "Keep the Event Log.",
            ),
            (
                "Keep the BOL.",
                "Keep bills of lading.",
                "Keep the BOL (bill of lading).",
            ),
        ] {
            assert_eq!(glossary.gloss(passage, requirement), expected);
        }
    }
}
