//! Which units a frame about other units is meant for. Its own words outrank the extent that a reader gives it.

use super::statement::{Bearing, Citation, Target};
use super::text::Text;
use super::{belief, citation};
use crate::frames::{Extent, Force, Frame, Key};
use crate::lexicon::{self, list};

/// A field or a banner is no longer than this, and needs no subject to be about its document.
const LONGEST_BANNER: usize = 8;
/// The words that may stand between "this" and "policy".
const LONGEST_TITLE: usize = 4;

/// An exemption among this many first units that names its document is from all of it.
const OPENING: usize = 6;

/// `None` if it is too unlikely for all that it would reach.
pub fn target(text: &Text, unit: usize, frame: &Frame, bearing: &Bearing) -> Option<Target> {
    let (own, words) = (&text.document.units[unit], &text.words[unit].forms);
    let cited = citation::sections(&own.text);
    let is_exemption = frame.force == Force::Exempts;
    Some(match frame.extent? {
        _ if *bearing == Bearing::Forbids => Target::Below,
        // "Revision history" is out of force itself, and says nothing of its document.
        _ if own.is_heading()
            && cited.is_empty()
            && unit > 0
            && *bearing == Bearing::Voids
            && !list("status-words").occurs_in(words) =>
        {
            Target::Below
        }
        Extent::Document if is_exemption && cited.is_empty() && !speaks_of_scope(text, unit) => {
            Target::Previous
        }
        Extent::Document if is_exemption && is_local(words) => Target::Section,
        Extent::Document | Extent::Section
            if cited.is_empty() && !is_exemption && !is_about_text(text, unit, frame) =>
        {
            Target::Kindred
        }
        Extent::Document if cited.is_empty() => Target::Document,
        Extent::Previous | Extent::Section | Extent::Named
            if own.is_heading() && cited.is_empty() =>
        {
            Target::Below
        }
        Extent::Below => Target::Below,
        _ if !cited.is_empty() => Target::Cited(cited),
        Extent::Cited => match &citation::read(&own.text)[..] {
            [Citation::ThisDocument | Citation::Everything] => {
                (frame.probability >= belief::WHOLE_DOCUMENT).then_some(Target::Document)?
            }
            [] | [Citation::Previous] => Target::Previous,
            cited => Target::Cited(cited.into()),
        },
        Extent::Named => {
            let names = frame.arguments.iter().filter(|own| !own.key.narrows());
            Target::Named(names.map(|name| name.words(text.document).into()).collect())
        }
        Extent::Section => Target::Section,
        Extent::Previous | Extent::Document => Target::Previous,
    })
}

/// Whether a unit can say for certain that text is out of force now. "It shall lapse if the fee is unpaid" cannot.
pub fn can_void(text: &Text, unit: usize, target: &Target) -> bool {
    let has = |name: &str| list(name).occurs_in(&text.words[unit].forms);
    let is_future = has("condition-openers") || has("modals") && !has("denying-words");
    match target {
        Target::Kindred => false,
        Target::Document => has("status-words") || !is_future,
        _ => true,
    }
}

/// Whether a unit speaks of its section or its document, and not just of some party or thing in it.
fn is_about_text(text: &Text, unit: usize, frame: &Frame) -> bool {
    let (own, words) = (&text.document.units[unit], &text.words[unit].forms);
    let is_any = |word: &str, names: &[&str]| {
        let mut lists = names.iter().map(|name| list(name));
        lists.any(|list| list.has(word) || list.has(&lexicon::singular(word)))
    };
    let names_text = |at: usize| {
        let mut name = words[at + 1..].iter().take(LONGEST_TITLE + 1);
        ["this", "these"].contains(&words[at].as_str())
            && name.any(|word| is_any(word, &["document-words", "section-words", "text-words"]))
    };
    let points_at_text =
        |word: &String| is_any(word, &["backward-words", "forward-words", "rule-words"]);
    let is_labelled = text.document.ancestors(unit).take(2).any(|above| {
        let label = &text.words[above].forms;
        list("limit-labels").occurs_in(label)
            || list("scope-words").occurs_in(label)
            || list("control-fields").prefix_of(label).is_some() && label.len() <= LONGEST_TITLE
    });
    own.is_heading()
        || words.len() <= LONGEST_BANNER
        || frame.has(Key::From)
        || frame.has(Key::Until)
        || is_labelled
        || (0..words.len()).any(names_text)
        || words.iter().any(points_at_text)
        || list("status-words").prefix_of(words).is_some()
}

/// Whether an exemption is from one provision, and not from its whole document.
fn is_local(words: &[String]) -> bool {
    list("local-references").occurs_in(words)
        || words
            .windows(3)
            .any(|run| run[..2] == ["exempt", "from"] && run[2] == "the")
            && !list("own-document").occurs_in(words)
}

fn speaks_of_scope(text: &Text, unit: usize) -> bool {
    let mut near = [unit]
        .into_iter()
        .chain(text.document.ancestors(unit).take(2));
    let names_itself = |pair: &[String]| pair[0] == "this" && list("document-words").has(&pair[1]);
    near.any(|each| list("scope-words").occurs_in(&text.words[each].forms))
        || text.words[unit].forms.windows(2).any(names_itself) && unit < OPENING
}
