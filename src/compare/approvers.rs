//! Whose approval a statement asks for.

use std::sync::LazyLock;

use regex::Regex;

use super::topic::Topic;
use crate::lexicon::{self, list};
use crate::policy::{Kind, Vocabulary};

/// No approver's name is longer.
const LONGEST_NAME: usize = 5;

#[derive(Clone, Debug)]
pub struct Approver {
    pub words: String,
    topic: Topic,
}

/// Whether a word can stand in a name.
fn is_naming(word: &str) -> bool {
    let word = word.to_lowercase();
    let closed = [
        "grammar-words",
        "prepositions",
        "limit-openers",
        "approvals",
    ];
    let is_manner = ["prior", "written", "explicit", "express", "advance"].contains(&word.as_str());
    !is_manner && !closed.iter().any(|name| list(name).has(&word))
}

/// The name that some words start with.
fn name_after(text: &str) -> String {
    let clause = text.split([',', ';', ':', '.', '(', '|']).next();
    let is_opening = |word: &&str| list("determiners").has(word) || list("possessives").has(word);
    let words = clause.unwrap_or_default().split_whitespace();
    let words = Vec::from_iter(words.skip_while(is_opening).take(LONGEST_NAME));
    let belongs = |word: &&&str| is_naming(word) || ["of", "or"].contains(word);
    let length = words.iter().take_while(belongs).count();
    let end = words[..length].iter().rposition(|word| is_naming(word));
    words[..end.map_or(0, |last| last + 1)].join(" ")
}

/// The name that some words end with.
fn name_before(text: &str) -> String {
    let clause = text.rsplit([',', ';', ':', '.', ')', '|']).next();
    let words = clause.unwrap_or_default().split_whitespace().rev();
    let is_part =
        |word: &&str| is_naming(word) && !word.starts_with("requir") && !word.starts_with("need");
    let mut name = Vec::from_iter(words.take_while(is_part).take(LONGEST_NAME - 2));
    name.reverse();
    name.join(" ")
}

/// A role, or a name in capitals.
fn names_someone(name: &str) -> bool {
    let is_actor = |word: &String| lexicon::is_actor(&lexicon::singular(word));
    name.contains(char::is_uppercase) || lexicon::words(name).iter().any(is_actor)
}

pub fn approvers(text: &str) -> Vec<Approver> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let noun = "approval|authori[sz]ation|sign-off|permission";
        [
            format!(r"(?i)\b(?:(?:approved|authori[sz]ed|signed off)(?: in (?:writing|advance))? by|(?:{noun}) (?:of|from|by)|approver:) "),
            format!(r"(?i)(?:['’]s (?:prior )?(?:written )?(?:{noun})| (?:approval|sign-off)| (?:must|shall|will) (?:approve|authori[sz]e|sign off)| approves| authori[sz]es)\b"),
        ]
        .map(|pattern| Regex::new(&pattern).expect("the pattern is valid"))
    });
    let [leading, trailing] = &*PATTERNS;
    let after = leading.find_iter(text);
    let after = after.map(|found| name_after(&text[found.end()..]));
    let before = trailing.find_iter(text);
    let before = before.map(|found| name_before(&text[..found.start()]));
    let approver = |words: String| Approver {
        topic: Topic::of(&words),
        words,
    };
    let names = after.chain(before).filter(|name| names_someone(name));
    names.map(approver).collect()
}

impl Approver {
    /// Whether the two may be one: by their words, their initials or the documents' links.
    pub fn may_be(&self, other: &Self, vocabulary: &Vocabulary) -> bool {
        let roles = &vocabulary[Kind::Role];
        let terms = roles.named(&self.words).zip(roles.named(&other.words));
        let is_short_for = |short: &Self, long: &Self| {
            let words = lexicon::words(&long.words);
            let content = words.iter().filter(|word| is_naming(word));
            let initials: String = content.filter_map(|word| word.chars().next()).collect();
            short.words.eq_ignore_ascii_case(&initials) || short.topic.share_in(&long.topic) == 1.0
        };
        is_short_for(self, other)
            || is_short_for(other, self)
            || terms.is_some_and(|(one, other)| roles.overlapping(one).contains(other))
    }
}

/// An approver of each, if both name some and they share none.
pub fn differing<'a>(
    one: &'a [Approver],
    other: &'a [Approver],
    vocabulary: &Vocabulary,
) -> Option<[&'a Approver; 2]> {
    let is_shared = |own: &Approver| other.iter().any(|each| own.may_be(each, vocabulary));
    Some([one.first()?, other.first()?]).filter(|_| !one.iter().any(is_shared))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_approver_is_found_on_either_side_of_the_approval() {
        let cases = [
            (
                "Refunds must be approved in writing by the chief purser before payment.",
                "chief purser",
            ),
            (
                "Dives need the Head of Safety, with the approval of the Head of Safety.",
                "Head of Safety",
            ),
            ("Leave needs the master's prior approval.", "master"),
            ("Overtime requires line manager approval.", "line manager"),
            ("The CFO must approve every loan.", "CFO"),
            ("Ask for written approval.", ""),
        ];
        for (text, expected) in cases {
            let names = approvers(text).into_iter().map(|each| each.words);
            assert_eq!(names.collect::<String>(), expected, "{text}");
        }
    }

    #[test]
    fn an_approver_does_not_differ_from_their_initials() {
        let differ = |one: &str, other: &str| {
            let [one, other] = [one, other].map(|name| approvers(&format!("approved by {name}")));
            differing(&one, &other, &Vocabulary::default()).is_some()
        };
        assert!(!differ("the Chief Financial Officer", "the CFO"));
        assert!(!differ("a manager", "their line manager"));
        assert!(differ("the finance director", "their line manager"));
    }
}
