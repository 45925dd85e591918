//! From the words of a purpose to the purposes that a request may name.

use std::ops::Range;

use super::qualifiers::trimmed;
use super::words::Words;
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// A longer purpose is no term that a request would name.
const LONGEST_PURPOSE: usize = 9;
/// In a longer one, a clause that describes it is a fact of its own.
const LONGEST_UNDESCRIBED: usize = 6;

/// `None` if any purpose will do. A prohibition takes the wider reading of a coordination, and a permit the narrower.
pub fn read(words: &Words, quoted: Range<usize>, forbids: bool) -> Option<Condition> {
    // A quotation that starts inside brackets ends with them.
    let bracket = quoted
        .clone()
        .find(|&at| ["(", ")"].contains(&words.at(at)));
    let end = bracket
        .filter(|&at| at > quoted.start && words.at(at) == ")")
        .unwrap_or(quoted.end);
    let range = trimmed(words, quoted.start..end);
    let is_content = |at: &usize| !is_filler(words.at(*at)) || words.at(*at) == "use";
    let Some(start) = range.clone().find(is_content) else {
        // "The Purpose" is the one that the document names elsewhere.
        let noun = range
            .clone()
            .rfind(|&at| words.at(at).starts_with("purpose"))?;
        let named = || Condition::named(&format!("for {}", words.quote(noun - 1..noun + 1)));
        return (words.before(noun) == "the").then(named);
    };
    let end = range.clone().rfind(is_content)? + 1;
    let wording = words.quote(start..end);
    let mut content = lexicon::words(wording);
    if matches!(&content[..], [_, .., preposition, party] if list("prepositions").has(preposition) && ["you", "us", "them"].contains(&party.as_str()))
    {
        content.truncate(content.len() - 2);
    }
    if content.iter().all(|word| list("any-purpose").has(word)) {
        return None;
    }
    // "For purposes that the warden approves" names none.
    if words.before(start).starts_with("purpose")
        && (list("relative-words").has(words.at(start)) || words.at(start).ends_with("ed"))
    {
        return Some(Condition::named(&format!(
            "for {}",
            words.quote(start - 1..end)
        )));
    }
    // "For the voyage described in the charter" is a purpose, and a fact about it.
    let describes = |&at: &usize| {
        lexicon::is_participle(words.at(at)) && list("prepositions").has(words.at(at + 1))
            || list("relative-words").has(words.at(at))
    };
    let description = (start + 1..end).find(describes);
    if let Some(at) = description.filter(|_| !forbids && content.len() > LONGEST_UNDESCRIBED)
        && let Some(core @ Condition::Purpose(_)) = read(words, start..at, forbids)
    {
        return Some(Condition::all([
            core,
            Condition::named(words.quote(at..end)),
        ]));
    }
    let parts = coordinated(wording, forbids);
    let is_whole_needed = parts.is_empty()
        || content.contains(&"and".into()) && (forbids || content.len() <= LONGEST_PURPOSE);
    let whole = is_whole_needed.then_some(content);
    let condition = |purpose: Vec<String>| match purpose.len() > LONGEST_PURPOSE {
        true => Condition::named(&format!("for {wording}")),
        false => Condition::Purpose(purpose.join(" ")),
    };
    let all = parts
        .into_iter()
        .chain(whole)
        .flat_map(with_and_without_wrapper)
        .flat_map(with_and_without_home);
    Some(Condition::any(all.map(condition)))
}

/// Whether a word only introduces a purpose.
pub fn is_filler(word: &str) -> bool {
    list("purpose-fillers").has(word) || list("articles").has(word)
}

/// "To check compliance with these terms" is to check compliance.
fn with_and_without_home(purpose: Vec<String>) -> Vec<Vec<String>> {
    let core = match &purpose[..] {
        [core @ .., joint, determiner, noun]
            if core.len() > 1
                && list("prepositions").has(joint)
                && ["this", "these", "our"].contains(&determiner.as_str())
                && list("homes").has(&lexicon::singular(noun)) =>
        {
            Some(core.to_vec())
        }
        _ => None,
    };
    core.into_iter().chain([purpose]).collect()
}

/// "To engage in fraud" is for fraud.
fn with_and_without_wrapper(purpose: Vec<String>) -> Vec<Vec<String>> {
    let start = list("purpose-wrappers").prefix_of(&purpose).unwrap_or(0);
    let is_wrapped = purpose
        .last()
        .is_some_and(|last| list("purpose-wrappers").has(last));
    let core = &purpose[start..(purpose.len() - usize::from(is_wrapped)).max(start)];
    match core.is_empty() || core.len() == purpose.len() {
        true => vec![purpose],
        false => vec![core.to_vec(), purpose],
    }
}

/// Each purpose of a coordination, with the words that they share. Empty if it is none, or cannot safely be parted.
fn coordinated(wording: &str, forbids: bool) -> Vec<Vec<String>> {
    let marked = [" and/or ", " and ", " or ", ","]
        .iter()
        .fold(super::phrase::without_brackets(wording), |text, joint| {
            text.replace(joint, "\n")
        });
    let mut parts: Vec<Vec<String>> = marked.split('\n').map(lexicon::words).collect();
    parts.retain(|part| !part.is_empty());
    let [first, .., last] = &parts.clone()[..] else {
        return Vec::new();
    };
    let is_verb = |word: &String| lexicon::base_verb(word).as_ref() == Some(word);
    let is_word = |part: &Vec<String>| part.len() == 1;
    let others = &parts[..parts.len() - 1];
    if parts.iter().all(is_word) {
        parts
    } else if is_verb(&last[0]) && others.iter().all(|part| is_word(part) && is_verb(&part[0])) {
        // "Build and deploy the site"
        let with_object = |part: &Vec<String>| [&part[..1], &last[1..]].concat();
        parts.iter().map(with_object).collect()
    } else if first.len() > 2 && is_verb(&first[0]) && list("prepositions").has(&first[1]) {
        // "Comply with the law or a court order"
        let with_verb = |part: &Vec<String>| [&first[..2], part].concat();
        let rest = parts[1..].iter().map(|part| {
            let has_verb = part.len() > 1
                && (part[0] == "to" || is_verb(&part[0]) && list("function-words").has(&part[1]));
            if has_verb {
                part.clone()
            } else {
                with_verb(part)
            }
        });
        [first.clone()].into_iter().chain(rest).collect()
    } else if forbids {
        let whole = lexicon::words(wording);
        parts.into_iter().chain([whole]).collect()
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn purposes(text: &str, forbids: bool) -> Vec<String> {
        let words = Words::of(text);
        let condition = read(&words, 0..words.len(), forbids).unwrap();
        let atoms = condition.atoms().into_iter();
        atoms
            .map(|atom| atom.to_string().replace("for ", ""))
            .collect()
    }

    #[test]
    fn a_coordination_gives_each_purpose_with_the_words_that_they_share() {
        assert_eq!(
            purposes("training or audits", false),
            ["audits", "training"]
        );
        assert_eq!(
            purposes("to test or repair the pumps", false),
            ["repair the pumps", "test the pumps"]
        );
        assert_eq!(
            purposes("comply with the law or a warrant", false),
            ["comply with a warrant", "comply with the law"]
        );
        assert_eq!(
            purposes("engage in piracy", true),
            ["engage in piracy", "piracy"]
        );
    }

    #[test]
    fn a_modifier_that_may_be_shared_stays_on_a_permit_and_comes_off_a_prohibition() {
        let text = "unpaid research or teaching";
        assert_eq!(purposes(text, false), [text]);
        assert!(purposes(text, true).contains(&"teaching".into()));
    }
}
