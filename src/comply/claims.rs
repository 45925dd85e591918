//! What a regulation's requirements ask for: each as a whole, its separate demands, and their elements.

use std::ops::Range;

use super::Regulation;
use crate::extract::{PeriodKind, periods};
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};
use crate::policy::{ElementKind, Rule, Span};
use crate::resolve::{self, Analysed};

/// The reader's frames below this probability give no elements.
const LIKELY: f32 = 0.45;

/// A sentence that a passage may entail: a requirement, or one of its demands.
pub struct Claim {
    pub text: String,
    pub elements: Vec<(ElementKind, String)>,
    /// Those of its whole requirement.
    pub rules: Vec<Rule>,
    pub vector: Vec<f32>,
}

pub struct Claims<'a> {
    pub regulation: &'a Regulation,
    /// The requirements in their order, and then the demands of those that have several.
    pub all: Vec<Claim>,
    /// For each requirement, the places of its demands. One that cannot be split is its own demand.
    pub demands: Vec<Range<usize>>,
}

impl<'a> Claims<'a> {
    /// `read` is the regulation's [document](Regulation::to_document).
    pub fn new(
        regulation: &'a Regulation,
        read: &Analysed,
        embed: impl Fn(&[&str]) -> Vec<Vec<f32>>,
    ) -> Self {
        let policy = resolve::resolve(&[read]);
        let (mut all, mut parts, mut demands) = (Vec::new(), Vec::new(), Vec::new());
        for (unit, requirement) in regulation.requirements.iter().enumerate() {
            let (text, id) = (&requirement.text, &policy.sentences[unit].id);
            let reading = Reading::new(text, unit, &read.frames[unit]);
            let rules = policy.rules.iter().filter(|rule| rule.sentence == *id);
            let claim = |kept: &[Range<usize>]| Claim {
                text: reading.sentence(kept),
                elements: reading.elements(kept),
                rules: rules.clone().cloned().collect(),
                vector: Vec::new(),
            };
            all.push(claim(std::slice::from_ref(&(0..text.len()))));
            let (split, next) = (reading.split(), regulation.requirements.len() + parts.len());
            demands.push(match split.len() {
                0 => unit..unit + 1,
                count => next..next + count,
            });
            parts.extend(split.iter().map(|kept| claim(kept)));
        }
        all.append(&mut parts);
        let vectors = embed(&Vec::from_iter(all.iter().map(|claim| claim.text.as_str())));
        for (claim, vector) in all.iter_mut().zip(vectors) {
            claim.vector = vector;
        }
        Self {
            regulation,
            all,
            demands,
        }
    }
}

/// A requirement with the arguments of its frames, in their order.
struct Reading<'a> {
    text: &'a str,
    arguments: Vec<&'a Argument>,
    is_duty: bool,
}

impl<'a> Reading<'a> {
    fn new(text: &'a str, unit: usize, frames: &'a [Frame]) -> Self {
        let is_rule = |frame: &&Frame| frame.force.has_action() && frame.probability >= LIKELY;
        let frames = frames.iter().filter(is_rule);
        let arguments = frames.clone().flat_map(|frame| &frame.arguments);
        let mut arguments: Vec<&Argument> = arguments.filter(|each| each.unit == unit).collect();
        arguments.sort_by_key(|each| each.span);
        arguments.dedup_by_key(|each| each.span);
        let is_negated = list("negations").occurs_in(&lexicon::words(text));
        Self {
            text,
            arguments,
            is_duty: !is_negated && frames.clone().all(|frame| frame.force == Force::Oblige),
        }
    }

    /// The stretches of text that make up each demand. Empty unless it is a duty to do several things, each of which can
    /// be said without the others.
    fn split(&self) -> Vec<[Range<usize>; 3]> {
        let acts = self.arguments.iter().filter(|each| each.key == Key::Action);
        let acts: Vec<Span> = acts.map(|each| each.span).collect();
        let [first, .., last] = acts[..] else {
            return Vec::new();
        };
        if !self.is_duty || acts.windows(2).any(|two| two[0].end > two[1].start) {
            return Vec::new();
        }
        let gaps = acts
            .windows(2)
            .map(|two| &self.text[two[0].end..two[1].start]);
        let (gaps, end): (Vec<&str>, _) = (gaps.collect(), self.text.len());
        let own_words = |gap: &str| {
            let mut joiners = [", and ", " and ", ", "].into_iter();
            joiners.find_map(|joiner| Some(gap.strip_suffix(joiner)?.len()))
        };
        let lengths: Option<Vec<usize>> = gaps.iter().map(|gap| own_words(gap)).collect();
        let ends_with_and = gaps.last().is_some_and(|gap| gap.ends_with(" and "));
        let Some(lengths) = lengths.filter(|_| ends_with_and) else {
            return Vec::new();
        };
        let leans_back = list("pronouns").occurs_in(&lexicon::words(&self.text[acts[1].start..]));
        if lengths.iter().all(|length| *length == 0) {
            // "encrypt and test backups"
            let shared = |act: &Span| [0..first.start, act.range(), last.end..end];
            acts.iter().map(shared).collect()
        } else if lengths.contains(&0) || leans_back {
            Vec::new()
        } else {
            // "encrypt backups and test restores"
            let ends = acts.iter().zip(lengths).map(|(act, own)| act.end + own);
            let clause = |(act, stop): (&Span, usize)| [0..first.start, act.start..stop, end..end];
            acts.iter().zip(ends.chain([end])).map(clause).collect()
        }
    }

    fn sentence(&self, kept: &[Range<usize>]) -> String {
        let words: String = kept.iter().map(|part| &self.text[part.clone()]).collect();
        let lost_stop = self.text.ends_with('.') && !words.ends_with('.');
        words + if lost_stop { "." } else { "" }
    }

    fn elements(&self, kept: &[Range<usize>]) -> Vec<(ElementKind, String)> {
        let element = |argument: &&Argument| {
            let Span { start, end } = argument.span;
            let words = &self.text[start..end];
            let kind = match argument.key {
                Key::Subject => ElementKind::Party,
                Key::Action => ElementKind::Act,
                Key::Resource => ElementKind::Object,
                _ if figure(words).is_some() => return None,
                _ => ElementKind::Circumstance,
            };
            let is_kept = kept
                .iter()
                .any(|part| part.start <= start && end <= part.end);
            is_kept.then(|| (kind, words.to_owned()))
        };
        let mut elements: Vec<_> = self.arguments.iter().filter_map(element).collect();
        let sentence = self.sentence(kept);
        elements.extend(figure(&sentence).map(|words| (ElementKind::Figure, words)));
        let mut words = lexicon::words(&sentence).into_iter();
        let modal = words.find(|word| list("modals").has(word));
        elements.push((ElementKind::Force, modal.unwrap_or_default()));
        elements
    }
}

/// The wording of the first deadline, or least or longest period.
fn figure(text: &str) -> Option<String> {
    use PeriodKind::{AtLeast, AtMost, Within};
    let mut stated = periods(text).into_iter();
    let (_, words) = stated.find(|(period, _)| matches!(period.kind, Within | AtMost | AtLeast))?;
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;
    use crate::frames::notation;

    fn with_reading<T>(text: &str, frames: &[&str], look: impl Fn(&Reading) -> T) -> T {
        let document = Document::of("law.md", text);
        let parse = |frame: &&str| notation::parse(&document, 0, frame).unwrap();
        let frames: Vec<Frame> = frames.iter().map(parse).collect();
        look(&Reading::new(text, 0, &frames))
    }

    fn demands(text: &str, frames: &[&str]) -> Vec<String> {
        with_reading(text, frames, |reading| {
            Vec::from_iter(reading.split().iter().map(|kept| reading.sentence(kept)))
        })
    }

    #[test]
    fn acts_that_are_all_required_are_demands_of_their_own() {
        assert_eq!(
            demands(
                "Staff shall label, seal and weigh parcels.",
                &["oblige | a: label + seal + weigh"]
            ),
            [
                "Staff shall label parcels.",
                "Staff shall seal parcels.",
                "Staff shall weigh parcels."
            ]
        );
        assert_eq!(
            demands(
                "Staff shall seal parcels and lock vans.",
                &["oblige | a: seal", "oblige | a: lock"]
            ),
            ["Staff shall seal parcels.", "Staff shall lock vans."]
        );
    }

    #[test]
    fn choices_prohibitions_and_clauses_that_lean_on_another_stay_whole() {
        for (text, frame) in [
            (
                "Staff shall return or destroy parcels.",
                "oblige | a: return + destroy",
            ),
            (
                "Staff shall return, sell or destroy parcels.",
                "oblige | a: return + sell + destroy",
            ),
            (
                "Staff shall not open and reseal parcels.",
                "deny | a: open + reseal",
            ),
            (
                "Staff shall seal parcels and weigh them.",
                "oblige | a: seal + weigh",
            ),
        ] {
            assert_eq!(demands(text, &[frame]), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_requirement_has_a_party_an_act_an_object_and_a_figure() {
        let text = "The carrier shall report losses to the sender within 72 hours.";
        let frame =
            "oblige | a: report | s: carrier | r: losses | to: the sender | if: within 72 hours";
        let whole = 0..text.len();
        let elements = with_reading(text, &[frame], |it| {
            it.elements(std::slice::from_ref(&whole))
        });
        let expected = [
            (ElementKind::Party, "carrier"),
            (ElementKind::Act, "report"),
            (ElementKind::Object, "losses"),
            (ElementKind::Circumstance, "the sender"),
            (ElementKind::Figure, "within 72 hours"),
            (ElementKind::Force, "shall"),
        ];
        assert_eq!(elements, expected.map(|(kind, words)| (kind, words.into())));
    }
}
