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
        let Some(sides) = sides(regulation) else {
            return Self {
                sides: None,
                names: HashMap::new(),
                pattern: None,
            };
        };
        let names = names(sides, text, rules);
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

    /// Whether a renamed passage says in so many words that a side shall do something.
    pub fn undertakes(&self, side: usize, premise: &str) -> bool {
        let words = lexicon::words(premise);
        self.sides
            .is_some_and(|sides| promises(&words, sides[side]) > 0)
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

/// By each of a document's own names for a party, its side.
fn names(sides: [&str; 2], text: &str, rules: &[&Rule]) -> HashMap<String, usize> {
    let words = lexicon::words(text);
    let promises = |name: &str| promises(&words, name);
    let is_own_policy = list("first-person-parties").has(sides[0]);
    let we = usize::from(!is_own_policy && promises("you") > promises("we"));
    let pronouns = [
        ("we", we),
        ("us", we),
        ("our", we),
        ("you", 1 - we),
        ("your", 1 - we),
    ];
    let mut names = HashMap::from(pronouns.map(|(name, side)| (name.to_owned(), side)));
    if is_own_policy {
        return names;
    }
    // A title or a definition may use the regulation's name where the clauses use another.
    let lower = text.to_lowercase();
    let stands_for = |name: &str, side: usize| {
        !lower.contains(sides[side]) || promises(name) > 2 * promises(sides[side])
    };
    let mut is_named = sides.map(|side| promises(side) > 0);
    for (side, listed) in ["bound-party-names", "other-party-names"]
        .into_iter()
        .enumerate()
    {
        for name in list(listed).entries() {
            if is_proper(text, &name) && stands_for(&name, side) {
                is_named[side] |= promises(&name) > 0;
                names.insert(name, side);
            }
        }
    }
    let mut busiest = by_duties(rules);
    busiest.retain(|name| {
        is_proper(text, name)
            && !name.contains("part")
            && !sides.contains(name)
            && !list("third-parties").has(name)
    });
    // Where the other party has the most duties, no further name is the bound one's.
    let [first, second] = [0, 1].map(|place| busiest.get(place).copied());
    if let Some(name) = first.filter(|name| !is_named[0] && stands_for(name, 0)) {
        names.entry(name.into()).or_insert(0);
    }
    let is_bound = first.is_some_and(|name| names.get(name) == Some(&0));
    if let Some(name) = second.filter(|name| is_bound && !is_named[1] && stands_for(name, 1)) {
        names.entry(name.into()).or_insert(1);
    }
    names
}

/// The subjects with enough duties to be a party, those with most first.
fn by_duties<'a>(rules: &[&'a Rule]) -> Vec<&'a str> {
    let mut duties: BTreeMap<&str, usize> = BTreeMap::new();
    for rules in rules.chunk_by(|a, b| a.sentence == b.sentence) {
        let duty = rules.iter().find(|rule| rule.effect != Effect::Permit);
        if let Some(subject) = duty.and_then(|rule| rule.subject()) {
            *duties.entry(subject).or_default() += 1;
        }
    }
    let mut subjects = Vec::from_iter(
        duties
            .into_iter()
            .filter(|(_, count)| *count >= FEWEST_DUTIES),
    );
    subjects.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    subjects.into_iter().map(|(subject, _)| subject).collect()
}

/// How often a name stands before a word such as "shall".
fn promises(words: &[String], name: &str) -> usize {
    let name = lexicon::words(name);
    let is_promise = |at: &usize| {
        let rest = words[*at..].strip_prefix(&name[..]);
        rest.is_some_and(|rest| list("promising-words").prefix_of(rest).is_some())
    };
    (0..words.len()).filter(is_promise).count()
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
    use crate::comply::passages::tests::analysed;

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
        assert_eq!(
            renamed("gdpr-article-28", "Processor terms. Vendor shall help."),
            "Processor terms. the processor shall help."
        );
        let third = "The Processor shall vet each Vendor. The Vendor shall help.";
        assert_eq!(renamed("gdpr-article-28", third), third);
    }

    #[test]
    fn the_two_names_with_most_duties_are_the_parties() {
        let duties = [("Acme", 5), ("Affiliate", 4), ("Clinic", 3)].into_iter();
        let subjects = Vec::from_iter(duties.flat_map(|(name, count)| vec![name; count]));
        let clause = |(at, name)| format!("{name} shall keep file {at}.\n\n");
        let text = String::from_iter(subjects.iter().enumerate().map(clause));
        let frame = |name| format!("oblige | a: keep | s: {name} | r: file");
        let frames = Vec::from_iter(subjects.iter().map(frame));
        let written = Vec::from_iter(frames.iter().map(String::as_str).enumerate());
        let policy = crate::resolve::resolve(&[&analysed(&text, &written)]);
        let names = names(
            ["processor", "controller"],
            &text,
            &Vec::from_iter(&policy.rules),
        );
        let sides = ["acme", "affiliate", "clinic"].map(|name| names.get(name).copied());
        assert_eq!(sides, [Some(0), None, Some(1)]);
    }
}
