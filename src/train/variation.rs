//! Swapping the words that name things in a training example, so that the reader learns its grammar and not its topic.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::targets::Example;
use crate::frames::Key;
use crate::frames::window::Window;
use crate::lexicon::{self, list};

/// The share of examples that are varied, and of their words that are swapped.
const VARIED: f32 = 0.7;
const SWAPPED: f32 = 0.35;

/// Words that can stand for each other: they have the same part in a frame, case and ending.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    key: Key,
    is_head: bool,
    is_capitalised: bool,
    ending: Option<&'static str>,
}

/// The words of the training data by slot.
pub struct Substitutes(BTreeMap<Slot, Vec<String>>);

/// Whether it carries no grammar, and none of a rule's force.
fn is_open_class(word: &str) -> bool {
    let closed = [
        "function-words",
        "determiners",
        "pronouns",
        "anyone",
        "words-of-force",
        "access-kinds",
        "access-nouns",
        "persons",
        "negative-pronouns",
    ];
    word.len() > 3
        && word.chars().all(char::is_alphabetic)
        && !closed.iter().any(|name| list(name).has(word))
}

fn slots(example: &Example) -> BTreeMap<&str, Slot> {
    let mut found = BTreeMap::new();
    let rules = example.frames.values();
    for argument in rules
        .filter(|frame| frame.force.has_action())
        .flat_map(|frame| &frame.arguments)
        .filter(|argument| matches!(argument.key, Key::Action | Key::Subject | Key::Resource))
    {
        let parts = example.window.parts.iter();
        let words = parts.flat_map(|part| {
            let words = part.words.iter();
            words.filter(|word| argument.overlaps(part.unit, word.span))
        });
        for word in words {
            let lower = word.form.to_lowercase();
            let is_verb = lexicon::base_verb(&lower).is_some();
            if is_open_class(&lower) && (argument.key != Key::Action || is_verb) {
                let mut endings = ["ing", "ed", "en", "s"].into_iter();
                let slot = Slot {
                    key: argument.key,
                    is_head: word.span.end == argument.span.end,
                    is_capitalised: lower != word.form,
                    ending: endings.find(|ending| lower.ends_with(ending)),
                };
                found.insert(word.form.as_str(), slot);
            }
        }
    }
    found
}

impl Substitutes {
    pub fn new(examples: &[Example]) -> Self {
        let mut all: BTreeMap<Slot, BTreeSet<&str>> = BTreeMap::new();
        for (word, slot) in examples.iter().flat_map(slots) {
            all.entry(slot).or_default().insert(word);
        }
        let owned = |(slot, words): (Slot, BTreeSet<&str>)| {
            (slot, words.into_iter().map(String::from).collect())
        };
        Self(all.into_iter().map(owned).collect())
    }

    /// The example's window with other names. A word is swapped wherever it stands, so references still hold.
    pub fn vary(&self, example: &Example, noise: &mut fastrand::Rng) -> Option<Window> {
        if noise.f32() >= VARIED {
            return None;
        }
        let mut swaps: HashMap<&str, &String> = HashMap::new();
        for (word, slot) in slots(example) {
            let other = self.0.get(&slot).and_then(|words| noise.choice(words));
            swaps.extend(
                other
                    .filter(|_| noise.f32() < SWAPPED)
                    .map(|new| (word, new)),
            );
        }
        let mut window = example.window.clone();
        for word in window.parts.iter_mut().flat_map(|part| &mut part.words) {
            if let Some(other) = swaps.get(word.form.as_str()) {
                word.form.clone_from(other);
            }
        }
        Some(window)
    }
}
