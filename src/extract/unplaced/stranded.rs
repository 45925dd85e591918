//! Units that the reader thinks likely to bear on others, though it cannot say how, or on which.

use super::own_text::mentions_own_text;
use super::page::{LONGEST_REMARK, OPENING, Page};
use crate::extract::days::is_past_year;
use crate::extract::signs::has;
use crate::extract::statement::{Force, Surrounding, Target};
use crate::extract::{amendments, citation};
use crate::frames::{Extent, Frame, Key};

/// What its frames about other units need together. The reader often splits its belief between a limit, an exemption and a
/// status. Chosen on passages written for the purpose.
const LIKELY: f32 = 0.4;
/// What is enough in an opening sentence that names its own document.
const POSSIBLE: f32 = 0.15;
/// How many units back a unit that stands apart from the rules holds their permits.
const REACH: usize = 6;

pub fn read(page: &Page, unit: usize) -> Option<Surrounding> {
    let (own, words) = (page.unit(unit), &page.words(unit).forms);
    let frames = page.all_frames[unit].iter();
    let frames = frames.filter(|frame| frame.force.surrounds());
    let likeliest = frames
        .clone()
        .max_by(|a, b| a.probability.total_cmp(&b.probability))?;
    let is_early = unit < OPENING
        && page.found[..unit]
            .iter()
            .all(|found| found.statements.is_empty());
    let names_itself = is_early && mentions_own_text(words);
    let is_banner = own.is_heading() && own.text.ends_with('.');
    let least = if names_itself { POSSIBLE } else { LIKELY };
    if frames.map(|frame| frame.probability).sum::<f32>() < least
        || (own.is_heading() || own.text.ends_with(':')) && !is_banner
        || words.len() > LONGEST_REMARK
        || page.permits(unit)
        || page.states(unit, Force::Deny)
        || is_accounted_for(page, unit, likeliest)
    {
        return None;
    }
    match likeliest.extent? {
        Extent::Document if is_early => Some(page.may_limit(unit, Target::Document)),
        Extent::Below if is_early && is_banner => Some(page.may_limit(unit, Target::Document)),
        _ if !page.stands_apart(unit) => None,
        Extent::Section if is_early => Some(page.may_limit(unit, Target::Document)),
        Extent::Document | Extent::Section | Extent::Named => {
            page.holds(unit, unit.saturating_sub(REACH)..unit)
        }
        _ => None,
    }
}

/// Whether it is known what the unit is about, so that it is no fault if it reaches no rule.
fn is_accounted_for(page: &Page, unit: usize, frame: &Frame) -> bool {
    let (found, words) = (&page.found[unit], &page.words(unit).forms);
    let is_subordinate = |above: usize| {
        page.unit(above).text.ends_with('?')
            || !page.found[above].surroundings.is_empty() && Some(above) != page.label(unit)
    };
    let runs_on = words.iter().any(|word| word == "until") && has(words, &["usual-ends"]);
    let has_begun = frame.has(Key::From)
        && !frame.has(Key::Until)
        && has(&page.labelled(page.label(unit), unit), &["first-day-words"])
        && words.iter().any(|word| is_past_year(word));
    let is_for_all = has(words, &["everywhere"]) && has(words, &["reaching-verbs"]);
    let affirms = (runs_on || has(words, &["adopting-words", "staying-words"]))
        && !has(
            words,
            &[
                "denying-words",
                "unready-words",
                "only-words",
                "condition-openers",
            ],
        );
    affirms
        || is_for_all && !has(words, &["denying-words", "restricting-words"])
        || has(words, &["reassurances", "disclaimers"])
        || has_begun
        || found.ends.as_ref().is_some_and(|ending| ending.sure)
        || amendments::is_about_other_text(page.words(unit))
        || !found.audience.is_empty()
        || !citation::sections(&page.unit(unit).text).is_empty()
        || page.text.document.ancestors(unit).any(is_subordinate)
}

#[cfg(test)]
mod tests {
    use crate::extract::{Target, extract};
    use crate::frames::read_annotated;

    /// Whether a document's first sentence holds all its permits, given its frames' probabilities.
    fn holds(sentence: &str, probabilities: [f32; 2]) -> bool {
        let text = format!(
            "{sentence}\n=> limits | of: document\n=> voids | of: document\n\n\
             Cooks may view charts.\n=> permit | a: view | s: Cooks | r: charts"
        );
        let labelled = read_annotated("a.frames", &text).unwrap().remove(0);
        let mut frames = Vec::from_iter(labelled.frames.into_iter().map(Option::unwrap_or_default));
        for (frame, probability) in frames[0].iter_mut().zip(probabilities) {
            frame.probability = probability;
        }
        let found = extract(&labelled.document, &frames).remove(0);
        let mut all = found.surroundings.iter();
        all.any(|each| each.target == Target::Document && !each.sure)
    }

    #[test]
    fn a_belief_that_is_split_between_frames_counts_as_one() {
        assert!(holds("In port the harbour takes over.", [0.25, 0.2]));
        assert!(!holds("In port the harbour takes over.", [0.15, 0.1]));
        assert!(holds("We had tugs in mind for this policy.", [0.15, 0.1]));
        assert!(!holds(
            "This policy was adopted by the owners.",
            [0.25, 0.2]
        ));
    }
}
