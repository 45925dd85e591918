//! Calling a document's parties what the regulation calls them, so that a model can tell who must do what.

use std::collections::{BTreeMap, HashMap};

use regex::{Captures, Regex};

use super::Regulation;
use crate::lexicon::{self, list};
use crate::policy::{Effect, Rule};

/// A named party with fewer duties than this is not taken for the bound one.
const FEWEST_DUTIES: usize = 3;

pub struct Parties {
    /// The party that the regulation binds, and the one on the other side, in lower case.
    pub sides: Option<[&'static str; 2]>,
    /// By a document's name for a party, the regulation's.
    names: HashMap<String, String>,
    pattern: Option<Regex>,
}

impl Parties {
    /// `text` is the whole document, and `rules` are its rules.
    pub fn new(regulation: &Regulation, text: &str, rules: &[&Rule]) -> Self {
        let Some(sides @ [bound, _]) = sides(regulation) else {
            return Self {
                sides: None,
                names: HashMap::new(),
                pattern: None,
            };
        };
        let mut duties: BTreeMap<&str, usize> = BTreeMap::new();
        for rules in rules.chunk_by(|a, b| a.sentence == b.sentence) {
            let subject = rules
                .iter()
                .find(|rule| rule.effect != Effect::Permit)
                .and_then(|rule| rule.subject());
            subject
                .into_iter()
                .for_each(|subject| *duties.entry(subject).or_default() += 1);
        }
        let count = |words: &[&str]| {
            lexicon::words(text)
                .windows(words.len())
                .filter(|found| *found == words)
                .count()
        };
        let promises = |pronoun: &str| {
            ["shall", "will", "agree", "must", "undertake"]
                .iter()
                .map(|verb| count(&[pronoun, verb]))
                .sum::<usize>()
        };
        let we = usize::from(
            !list("first-person-parties").has(bound) && promises("you") > promises("we"),
        );
        let mut names: HashMap<String, usize> = [
            ("we", we),
            ("us", we),
            ("our", we),
            ("you", 1 - we),
            ("your", 1 - we),
        ]
        .map(|(name, side)| (name.into(), side))
        .into();
        let lower = text.to_lowercase();
        let is_unnamed = |side: &usize| {
            !lower.contains(sides[*side]) && !list("first-person-parties").has(bound)
        };
        for side in (0..2).filter(is_unnamed) {
            let listed = list(["bound-party-names", "other-party-names"][side]).entries();
            names.extend(
                listed
                    .filter(|name| is_proper(text, name))
                    .map(|name| (name, side)),
            );
        }
        let busiest = duties
            .into_iter()
            .filter(|(name, count)| *count >= FEWEST_DUTIES && is_proper(text, name))
            .max_by_key(|(_, count)| *count);
        if let Some((name, _)) = busiest
            .filter(|(name, _)| is_unnamed(&0) && !name.contains("part") && *name != sides[1])
        {
            names.entry(name.into()).or_insert(0);
        }
        let mut alternatives: Vec<String> = names.keys().map(|name| regex::escape(name)).collect();
        alternatives.sort_by_key(|name| (std::cmp::Reverse(name.len()), name.clone()));
        let spelled = sides.map(|side| {
            let found = regulation.requirements.iter().find_map(|each| {
                each.text
                    .get(each.text.to_ascii_lowercase().find(side)?..)?
                    .get(..side.len())
            });
            found.unwrap_or(side)
        });
        Self {
            sides: Some(sides),
            pattern: Regex::new(&format!(
                r"(?i)(?<article>\bthe )?\b(?<name>{})\b",
                alternatives.join("|")
            ))
            .ok(),
            names: names
                .into_iter()
                .map(|(name, side)| (name, spelled[side].into()))
                .collect(),
        }
    }

    pub fn rename(&self, text: &str) -> String {
        let renamed = |found: &Captures| {
            let (written, name) = (&found["name"], found["name"].to_lowercase());
            let is_pronoun = ["we", "us", "our", "you", "your"].contains(&name.as_str());
            match self.names.get(&name).filter(|_| {
                if is_pronoun {
                    written != "US"
                } else {
                    written.starts_with(char::is_uppercase)
                }
            }) {
                Some(party) => {
                    let article = if found.get_match().start() == 0 {
                        "The"
                    } else {
                        "the"
                    };
                    format!(
                        "{article} {party}{}",
                        if is_pronoun && name.ends_with("our") {
                            "'s"
                        } else {
                            ""
                        }
                    )
                }
                None => found[0].into(),
            }
        };
        self.pattern.as_ref().map_or_else(
            || text.into(),
            |pattern| pattern.replace_all(text, renamed).into(),
        )
    }

    /// The side that a rule's subject is on: 0 for the bound party.
    pub fn side(&self, subject: &str) -> Option<usize> {
        let name = self
            .names
            .get(subject)
            .map_or_else(|| subject.into(), |party| party.to_lowercase());
        self.sides?.iter().position(|side| *side == name)
    }
}

/// Whether the document mostly writes a name with a capital, as it does a party's.
fn is_proper(text: &str, name: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let places: Vec<usize> = lower.match_indices(name).map(|(at, _)| at).collect();
    places
        .iter()
        .filter(|&&at| text[at..].starts_with(char::is_uppercase))
        .count()
        * 4
        > places.len() * 3
}

/// By the party that most requirements name first.
fn sides(regulation: &Regulation) -> Option<[&'static str; 2]> {
    let known = list("counterparts");
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for requirement in &regulation.requirements {
        let words = lexicon::words(&requirement.text.replace("data subject", "controller"));
        let first = (0..words.len())
            .find_map(|at| Some(words[at..at + known.prefix_of(&words[at..])?].join(" ")));
        first
            .into_iter()
            .for_each(|party| *counts.entry(party).or_default() += 1);
    }
    known
        .entry(&counts.into_iter().max_by_key(|(_, count)| *count)?.0)
        .map(<[&str; 2]>::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parties_take_the_regulations_names() {
        let renamed = |list: &str, text: &str| {
            Parties::new(&Regulation::read(list.as_ref(), &[]).unwrap(), text, &[]).rename(text)
        };
        assert_eq!(
            renamed("gdpr-notice", "We keep your data in the US."),
            "The controller keep the data subject's data in the US."
        );
        assert_eq!(
            renamed("gdpr-article-28", "Vendor shall tell the Customer."),
            "The processor shall tell the controller."
        );
        assert_eq!(
            renamed("gdpr-article-28", "You will tell us of any vendor."),
            "The processor will tell the controller of any vendor."
        );
    }
}
