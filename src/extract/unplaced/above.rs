//! Headings and labels that are no plain topic.

use super::page::Page;
use super::periods::past_period;
use crate::extract::days::is_past_year;
use crate::extract::signs::{distancing_verb, has, is_in, names_text};
use crate::extract::statement::Surrounding;
use crate::lexicon::{self, list};

/// A longer heading's last noun says little of what stands under it.
const LONGEST_LABEL: usize = 6;

pub fn read(page: &Page, unit: usize) -> Option<Surrounding> {
    let (own, document) = (page.unit(unit), page.text.document);
    let is_title = unit == 0 && !page.permits(0) && !own.text.ends_with(['.', ':']);
    if !own.is_heading() && !is_title {
        return None;
    }
    let words = &page.words(unit).forms;
    let is_suspected = !is_title && page.is_suspected(unit);
    let condition = setting_condition(words).filter(|_| is_suspected);
    let (sign, below) = match (setting_aside(words, is_title), condition) {
        (Some(sign), _) if is_title => (sign, 1..document.units.len()),
        (Some(sign), _) => (sign, document.below(unit)),
        // A long section soon leaves the occasion that its heading names.
        (None, Some(sign)) => {
            let first = document.below(unit).next()?;
            (sign, first..page.paragraph(first).end)
        }
        (None, None) => return answered(page, unit),
    };
    // "Sample papers" is the topic of a rule about sample papers.
    let stem = lexicon::singular(sign);
    let repeats = |later: usize| {
        let mut forms = page.words(later).forms.iter();
        !page.found[later].statements.is_empty()
            && forms.any(|word| lexicon::singular(word) == stem)
    };
    if !list("function-words").has(sign) && below.clone().any(repeats) {
        return None;
    }
    // Under "Myths", what is labelled "Fact" stands.
    page.holds(
        unit,
        below.filter(|&later| !is_affirmed(page, later, Some(unit))),
    )
}

/// What stands under the label or heading before "Now:", "Reality" or "Remediation:".
fn answered(page: &Page, unit: usize) -> Option<Surrounding> {
    let own = page.unit(unit);
    if !page.is_entry(unit, "answering-labels") {
        return None;
    }
    let mut earlier = own.parent.map_or(0, |above| above + 1)..unit;
    let sibling = earlier.rfind(|&before| page.unit(before).parent == own.parent)?;
    let first = page.paragraph(sibling).start.min(sibling);
    page.holds(
        unit,
        (first..unit).filter(|&before| !is_affirmed(page, before, own.parent)),
    )
}

/// Whether a unit has a label, below `top`, that says it is so.
fn is_affirmed(page: &Page, unit: usize, top: Option<usize>) -> bool {
    let mut between = page
        .text
        .document
        .ancestors(unit)
        .take_while(|&above| Some(above) != top);
    let label = page.unit(unit).text.split_once(':');
    label.is_some_and(|(label, _)| affirms(label))
        || between.any(|above| affirms(&page.unit(above).text))
}

fn affirms(label: &str) -> bool {
    let words = &lexicon::words(label);
    list("affirming-words").occurs_in(words)
        && words.len() <= LONGEST_LABEL
        && setting_aside(words, false).is_none()
}

/// The word that shows what follows to be other than the document's own rule of today.
fn setting_aside(words: &[String], is_title: bool) -> Option<&str> {
    let listed = (0..words.len()).find(|&at| {
        let mut names = ["aside-words", "unready-words"].into_iter();
        names.any(|name| list(name).prefix_of(&words[at..]).is_some())
    });
    let parts =
        words.split(|word| [":", "(", ")", "[", "]", "-", "–", "—", ","].contains(&&**word));
    (listed.map(|at| words[at].as_str()))
        .or_else(|| {
            parts
                .into_iter()
                .find_map(|part| kind_of_text(part, is_title))
        })
        .or_else(|| other_text(words))
        .or_else(|| told(words))
        .or_else(|| past_period(words))
}

/// "Finding 3", "Option B", "Before", and in a title, "Inspection report".
fn kind_of_text(part: &[String], is_title: bool) -> Option<&str> {
    let is_tag =
        |word: &&String| word.len() < 2 || word.contains(|letter: char| letter.is_ascii_digit());
    let core = part
        .split(|word| list("prepositions").has(word) || word == "we")
        .next()?;
    let named: Vec<&String> = core.iter().filter(|word| !is_tag(word)).collect();
    let head = named.last()?.as_str();
    // "Removed in 4.0", and not "Good to know".
    let is_whole = core.len() == part.len() || lexicon::is_participle(head);
    let is_bare = |word: &&String| *word == head || list("articles").has(word);
    let is_alone = is_whole && named.iter().all(is_bare);
    // "Reporting findings" is a task.
    let is_task =
        named.len() > 1 && named[0].ends_with("ing") && lexicon::base_verb(named[0]).is_some();
    let is_kind = named.len() <= LONGEST_LABEL && !is_task && is_in(head, "aside-nouns")
        || is_alone && list("aside-labels").has(head)
        || is_title && is_in(head, "genres");
    is_kind.then_some(head)
}

/// "Earlier versions", "the 2017 policy", "how other universities do it"
pub fn other_text(words: &[String]) -> Option<&str> {
    let is_sign = |at: &usize| {
        let (word, mut next) = (words[*at].as_str(), words[at + 1..].iter().take(2));
        let is_dated = is_past_year(word) && *at > 0 && words[at - 1] == "the";
        match word {
            _ if list("other-times").has(word) || is_dated => next.any(|noun| names_text(noun)),
            _ if list("other-owners").has(word) => next.any(|noun| is_in(noun, "peers")),
            _ => false,
        }
    };
    (0..words.len()).find(is_sign).map(|at| words[at].as_str())
}

/// A heading that is a clause about what was, what would be, or what somebody says.
fn told(words: &[String]) -> Option<&str> {
    let is_clause = list("question-words").has(words.first()?) || has(words, &["speakers"]);
    distancing_verb(words).filter(|_| is_clause)
}

/// "Following a lockout", "Sixth form only"
fn setting_condition(words: &[String]) -> Option<&str> {
    let opens = list("occasion-openers").prefix_of(words).is_some();
    let demands = |word: &&String| list("demanding-words").has(word) && *word != "approval";
    let sign = words
        .first()
        .filter(|_| opens)
        .or(words.iter().find(demands));
    sign.map(String::as_str)
}
