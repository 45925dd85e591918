//! Which of a claim's elements a passage has.

use std::fmt;

use super::claims::Claim;
use super::parties::Parties;
use super::passages::Passage;
use super::search::stems;
use super::standing::NotBinding;
use crate::lexicon::{self, list};
use crate::policy::{Effect, Element, ElementKind, Rule};

/// What keeps a passage from meeting a claim, however well its words agree. Inference is poor at all three.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    NotBinding(NotBinding),
    OtherParty,
    NoFigure,
}

impl Obstacle {
    pub fn find(passage: &Passage, claim: &Claim, parties: &Parties) -> Option<Self> {
        let mut elements = claim.elements.iter();
        if let Some(cause) = &passage.not_binding {
            Some(Self::NotBinding(cause.clone()))
        } else if binds_other_party(passage, claim, parties) {
            Some(Self::OtherParty)
        } else {
            let needs_figure = elements.any(|(kind, _)| *kind == ElementKind::Figure);
            (needs_figure && !passage.has_figure).then_some(Self::NoFigure)
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotBinding(cause) => cause.fmt(f),
            Self::OtherParty => f.write_str("it puts the duty on the other party"),
            Self::NoFigure => f.write_str("it gives no period"),
        }
    }
}

/// A right of the other party can be the bound one's duty, and an organisation meets its duties by binding its users.
fn binds_other_party(passage: &Passage, claim: &Claim, parties: &Parties) -> bool {
    let are_duties_of = |side: usize, rules: &[&Rule]| {
        let is_own = |rule: &&Rule| {
            rule.effect == Effect::Oblige
                && rule.subject().and_then(|it| parties.side(it)) == Some(side)
        };
        !rules.is_empty() && rules.iter().all(is_own)
    };
    parties
        .sides
        .is_some_and(|[bound, _]| !list("first-person-parties").has(bound))
        && are_duties_of(0, &Vec::from_iter(&claim.rules))
        && are_duties_of(1, &passage.rules)
        // The reader can give a fragment the wrong subject, so the words must say so too.
        && parties.undertakes(1, &passage.premise)
        && !parties.undertakes(0, &passage.premise)
}

/// The share of a text's words that a premise has, in some form or as a synonym.
fn share_found(text: &str, premise: &str) -> f32 {
    let senses = |word: &str| {
        let forms = [Some(lexicon::singular(word)), lexicon::base_verb(word)];
        Vec::from_iter(
            forms
                .iter()
                .flatten()
                .flat_map(|form| lexicon::senses(form)),
        )
    };
    let own_stems = stems(premise);
    let own_senses = Vec::from_iter(lexicon::words(premise).iter().flat_map(|word| senses(word)));
    let mut wanted = lexicon::words(text);
    wanted.retain(|word| !stems(word).is_empty());
    let found = wanted.iter().filter(|word| {
        stems(word).iter().all(|stem| own_stems.contains(stem))
            || senses(word).iter().any(|sense| own_senses.contains(sense))
    });
    match wanted.len() {
        0 => 1.0,
        count => found.count() as f32 / count as f32,
    }
}

/// `nearest` is a passage and its premise. One that entails the claim has its act, object and circumstances, whatever
/// words it uses for them.
pub fn elements(
    claim: &Claim,
    nearest: Option<(&Passage, &str)>,
    is_entailed: bool,
    parties: &Parties,
) -> Vec<Element> {
    let element = |(kind, words): &(ElementKind, String)| Element {
        kind: *kind,
        words: words.clone(),
        found: nearest.is_some_and(|(passage, premise)| match kind {
            ElementKind::Force => passage.not_binding.is_none(),
            ElementKind::Party => !binds_other_party(passage, claim, parties),
            ElementKind::Figure => passage.has_figure,
            _ => is_entailed || share_found(words, premise) > 0.5,
        }),
    };
    claim.elements.iter().map(element).collect()
}
