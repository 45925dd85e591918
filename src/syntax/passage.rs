//! A list item is not a sentence until its lead-ins are put back.

use std::sync::LazyLock;

use regex::Regex;

use crate::document::{Document, Unit, UnitKind};
use crate::lexicon::{self, list};
use crate::policy::Span;

/// Longer lists of conditions are cut here and marked, so that their rules stay conditional.
const LONGEST_JOINED: usize = 1200;
/// The subject given to a clause that has none. Resolution replaces it.
pub const UNSTATED_SUBJECT: &str = "Someone-unstated";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// Empty for a unit that is read only as part of others.
    pub text: String,
    /// Where the unit's own words are in `text`.
    pub own: Span,
    /// The units that complete it.
    pub lead_ins: Vec<usize>,
    /// A lead-in that it does not complete, but which may still limit it.
    pub under: Option<usize>,
}

/// How a lead-in and its items make sentences.
enum Joining {
    /// Each item goes between these words.
    Each(String, String),
    /// The items are conditions or exceptions, and all of them go at the end of one sentence.
    Together,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn bare(text: &str) -> &str {
    static ENDING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)([;,] ?(and/or|and|or|nor))?[\s.:;,–—-]*$"));
    &text[..ENDING
        .find(text)
        .map_or(text.len(), |ending| ending.start())]
}

fn has_finite(text: &str) -> bool {
    let words = lexicon::words(text);
    let is_subordinate = |at: &usize| {
        list("relative-words").has(&words[*at])
            || list("proviso-openers").prefix_of(&words[*at..]).is_some()
            || list("hypothetical-words").has(&words[*at])
                && words[*at] != "so"
                && words[*at] != "as"
    };
    words[..(1..words.len()).find(is_subordinate).unwrap_or(words.len())]
        .iter()
        .any(|word| list("modals").has(word) || list("finite-verbs").has(word))
}

fn joining(lead_in: &str, item: &str) -> Joining {
    static CONDITIONS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(if|unless|when|where|until|once|after|provided|provided that|so long as|as long as|on condition that|subject to|except|except for|excluding|other than|without|only|for|purposes? of)(,? (they|you|it|he or she|the \w+)( has| have| is| are)?|( (all|any|both|each|one|either)( of)?)? the following[^.:]*)?$|\b(if|unless|when|where|provided)\b[^,]*\bthe following\b|\bthe following (conditions|circumstances|cases|situations|purposes|exceptions|limits|restrictions|criteria|times|hours|reasons)\b",
        )
    });
    static FOLLOWING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)((do|perform|take|carry out|engage in) )?((any|all|each|one|none|either) of )?(the following|these)( (?:\w+ )??(\w+s|data|information|staff|personnel|equipment|conduct)\b)?",
        )
    });
    let starts_with_verb = lexicon::words(item)
        .first()
        .is_some_and(|first| lexicon::base_verb(first).is_some());
    let responsible = lead_in.to_lowercase().ends_with("responsible for");
    let first_words = lexicon::words(item);
    let limits_whole_clause = !lead_in.ends_with(':')
        && list("limiting-words").prefix_of(&first_words).is_some()
        && lexicon::words(lead_in)
            .iter()
            .rev()
            .take(2)
            .all(|word| !list("modals").has(word) && word != "to" && word != "that");
    if has_finite(lead_in)
        && (CONDITIONS.is_match(lead_in) && !responsible
            || limits_whole_clause && !has_finite(item))
    {
        return Joining::Together;
    }
    let Some(found) = FOLLOWING.captures(lead_in) else {
        return Joining::Each(
            lead_in
                .strip_suffix(" as follows")
                .unwrap_or(lead_in)
                .into(),
            String::new(),
        );
    };
    let whole = found.get_match();
    let (before, after) = (&lead_in[..whole.start()], &lead_in[whole.end()..]);
    let verb = found
        .get(1)
        .filter(|_| !starts_with_verb)
        .map_or("", |verb| verb.as_str());
    let none = if found
        .get(4)
        .is_some_and(|quantifier| quantifier.as_str().eq_ignore_ascii_case("none"))
    {
        "not "
    } else {
        ""
    };
    let duties = found
        .get(6)
        .is_some_and(|noun| list("duty-headings").has(&noun.as_str().to_lowercase()))
        && found.get(1).is_none();
    match before.trim_end().rsplit_once(' ') {
        Some((subject, "has" | "have")) if duties && starts_with_verb => {
            Joining::Each(format!("{subject} must"), after.into())
        }
        _ => Joining::Each(
            format!("{before}{none}{verb}").trim_end().into(),
            after.into(),
        ),
    }
}

pub fn compose(document: &Document) -> Vec<Passage> {
    let units = &document.units;
    let mut items = vec![Vec::new(); units.len()];
    for (index, unit) in units.iter().enumerate() {
        if let Some(parent) = unit.parent.filter(|&parent| {
            units[parent].is_lead_in()
                && matches!(
                    unit.kind,
                    UnitKind::Item | UnitKind::Sentence | UnitKind::Heading
                )
        }) {
            items[parent].push(index);
        }
    }
    let mut passages = vec![Passage::default(); units.len()];
    // What each lead-in says once its own lead-ins are put back.
    let mut opening: Vec<Option<Passage>> = vec![None; units.len()];
    let mut absorbed = vec![false; units.len()];
    for (index, unit) in units.iter().enumerate() {
        if absorbed[index]
            || matches!(
                unit.kind,
                UnitKind::Row(_) | UnitKind::TableHeader | UnitKind::Literal
            )
        {
            continue;
        }
        let lead_in = document
            .ancestors(index)
            .find(|&above| !units[above].is_heading() || opening[above].is_some());
        let closing = |lead_in: usize| {
            items[lead_in]
                .last()
                .copied()
                .filter(|&last| is_closing(&units[last]))
        };
        if lead_in.and_then(closing) == Some(index) {
            continue;
        }
        let mut passage =
            match lead_in.and_then(|lead_in| Some((lead_in, opening[lead_in].as_ref()?))) {
                Some((lead_in, start)) if !unit.is_heading() => complete(unit, lead_in, start),
                _ => alone(unit),
            };
        if unit.is_heading() {
            // "Prohibited actions" is a lead-in in all but punctuation.
            let words = list("rule-headings").value(&lexicon::words(&unit.text).join(" "));
            opening[index] = words.map(|words| Passage {
                text: format!("{UNSTATED_SUBJECT} {words}"),
                ..Passage::default()
            });
        } else if let Some(&first) = items[index].first() {
            let is_together = matches!(
                joining(bare(&passage.text), &units[first].text),
                Joining::Together
            );
            if is_together
                && items[index].iter().all(|&item| items[item].is_empty())
                && each_triggers(&passage.text, &items[index], units)
            {
                for &item in &items[index] {
                    let lead_ins = passage.lead_ins.iter().copied().chain([index]).collect();
                    passages[item] = Passage {
                        text: together(&passage.text, [&units[item]].into_iter()),
                        lead_ins,
                        ..Passage::default()
                    };
                    absorbed[item] = true;
                }
                passage = Passage::default();
            } else if is_together {
                let beneath: Vec<usize> = (index + 1..units.len())
                    .take_while(|&later| document.ancestors(later).any(|above| above == index))
                    .collect();
                beneath.iter().for_each(|&later| absorbed[later] = true);
                passage.text = together(&passage.text, beneath.iter().map(|&later| &units[later]));
                passage.lead_ins.extend(beneath);
            } else {
                // A lead-in that is a whole sentence says something of its own.
                let whole = items[index].iter().all(|&item| {
                    has_finite(&units[item].text) && !opens_with_modal(&units[item].text)
                }) && has_finite(&unit.text)
                    && !bare(&unit.text).ends_with(" that");
                opening[index] = Some(passage.clone());
                passage = if whole { passage } else { Passage::default() };
            }
        }
        for closing in passage
            .lead_ins
            .clone()
            .into_iter()
            .rev()
            .filter_map(closing)
            .filter(|&closing| !absorbed[closing])
        {
            passage.text = format!("{}, {}.", bare(&passage.text), bare(&units[closing].text));
            passage.lead_ins.push(closing);
        }
        passages[index] = passage;
    }
    passages
}

/// Whether a lead-in lays a duty or a prohibition on any one of its items' conditions. A permit's stay together.
fn each_triggers(lead_in: &str, items: &[usize], units: &[Unit]) -> bool {
    let words = lexicon::words(lead_in);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let is_joined = |&item: &usize| units[item].text.ends_with(" and") || is_closing(&units[item]);
    has(&["must", "shall", "required"])
        && has(&["if", "when", "whenever"])
        && !has(&[
            "all", "both", "each", "only", "unless", "except", "until", "without", "may", "can",
        ])
        && !words
            .iter()
            .any(|word| list("able").has(word) || list("permitting").has(word))
        && !items.iter().any(is_joined)
}

/// Words after a list, such as "provided that a manager approves", which end every item.
fn is_closing(unit: &Unit) -> bool {
    unit.kind == UnitKind::Sentence && unit.text.starts_with(char::is_lowercase)
}

fn opens_with_modal(text: &str) -> bool {
    lexicon::words(text).first().is_some_and(|first| {
        list("modals").has(first) || ["is", "are", "has"].contains(&first.as_str())
    }) && !text.ends_with('?')
}

/// "The clerk opens a case." has no modal, and is a sentence all the same.
fn tells_a_step(text: &str) -> bool {
    let words = lexicon::words(text);
    let acts = |run: &[String]| {
        lexicon::is_actor(&run[0])
            && run[1].ends_with('s')
            && lexicon::base_verb(&run[1]).is_some()
            && list("plain-determiners").has(&run[2])
    };
    text.starts_with(char::is_uppercase)
        && words
            .first()
            .is_some_and(|first| list("plain-determiners").has(first))
        && words.windows(3).take(6).any(acts)
}

fn alone(unit: &Unit) -> Passage {
    let words = list("rule-headings")
        .value(&lexicon::words(&unit.text).join(" "))
        .filter(|_| unit.text.ends_with(':'));
    let before = if words.is_some()
        || opens_with_modal(&unit.text)
            && !unit.is_heading()
            && !unit.text.to_lowercase().starts_with("should ")
    {
        format!("{UNSTATED_SUBJECT} ")
    } else {
        String::new()
    };
    let own = words.unwrap_or(&unit.text);
    Passage {
        text: format!("{before}{own}"),
        own: Span::new(before.len(), before.len() + own.len()),
        ..Passage::default()
    }
}

fn complete(item: &Unit, lead_in: usize, start: &Passage) -> Passage {
    let (start_text, own) = (bare(&start.text), bare(&item.text));
    let lead_ins: Vec<usize> = start.lead_ins.iter().copied().chain([lead_in]).collect();
    let last_word = lexicon::words(start_text).pop().unwrap_or_default();
    let fronted = lexicon::words(start_text)
        .first()
        .is_some_and(|first| list("proviso-openers").has(first) || list("prepositions").has(first))
        && !start_text.contains(',');
    // In "if a judge agrees, print deeds", only the proviso is a clause.
    let after_proviso = own.split_once(", ").filter(|(proviso, rest)| {
        list("condition-openers")
            .prefix_of(&lexicon::words(proviso))
            .is_some()
            && lexicon::words(rest)
                .first()
                .is_some_and(|first| lexicon::is_verb(first))
    });
    let is_clause = has_finite(after_proviso.map_or(own, |(_, rest)| rest))
        && !opens_with_modal(own)
        || tells_a_step(&item.text);
    let further_sentence = item.kind == UnitKind::Sentence
        && item.text.starts_with(char::is_uppercase)
        && !start.text.starts_with(UNSTATED_SUBJECT);
    let Joining::Each(before, after) = joining(start_text, own) else {
        return alone(item);
    };
    let (before, after) = match () {
        () if is_clause && last_word == "that" => (before, after),
        () if is_clause && fronted => (before + ",", after),
        () if is_clause || further_sentence && !opens_with_modal(own) => {
            return Passage {
                under: Some(lead_in),
                ..alone(item)
            };
        }
        () if opens_with_modal(own) && has_finite(start_text) => {
            return Passage {
                under: Some(lead_in),
                ..alone(item)
            };
        }
        () => (before, after),
    };
    // "Sharing passwords" under "Prohibited" is a deed, where "share passwords" completes "must not".
    let is_verb = lexicon::words(own)
        .first()
        .is_some_and(|first| lexicon::is_verb(first));
    let (before, after) = match before.strip_prefix(UNSTATED_SUBJECT).map(str::trim) {
        Some("must not") if !is_verb => (String::new(), " is prohibited".into()),
        Some("may") if !is_verb => (String::new(), " is permitted".into()),
        _ => (before, after),
    };
    let start = before.len() + usize::from(!before.is_empty());
    let text = format!("{before} {own}{after}.").trim_start().to_owned();
    Passage {
        text,
        own: Span::new(start, start + own.len()),
        lead_ins,
        under: None,
    }
}

fn together<'a>(lead_in: &str, items: impl Iterator<Item = &'a Unit>) -> String {
    let mut text = bare(lead_in).to_owned();
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i),? ((only )?(if|unless|when|where|until|once|provided|so long as|as long as|on condition|subject to)\b[^,]*)$",
        )
    });
    // Clauses go in brackets, where the parser cannot mistake one of them for a statement of its own.
    let bracket = MARKER
        .captures(&text)
        .and_then(|found| Some((found.get_match().start(), found.get(1)?.start())));
    let announced = text
        .to_ascii_lowercase()
        .find("the following purposes")
        .filter(|at| text.len() - at < 25);
    announced.into_iter().for_each(|at| text.truncate(at));
    for (index, item) in items.enumerate() {
        if text.len() > LONGEST_JOINED {
            text += ", and the rest of the list";
            break;
        }
        let joined = index == 0
            || [",", " and", " or"]
                .iter()
                .any(|ending| text.ends_with(ending));
        text = format!(
            "{}{} {}",
            text.trim_end(),
            if joined { "" } else { "," },
            item.text
                .trim_end_matches(['.', ':'])
                .replace([';', '.'], ",")
        );
    }
    let text = text.trim_end_matches(',');
    match bracket.filter(|(_, start)| *start < text.len()) {
        Some((end, start)) => format!(
            "{} ({}).",
            &text[..end],
            text[start..].replace(['(', ')', '[', ']'], "")
        ),
        None => format!("{text}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(markdown: &str) -> Vec<String> {
        compose(&Document::of("a.md", markdown))
            .into_iter()
            .map(|passage| passage.text)
            .filter(|text| !text.is_empty())
            .collect()
    }

    #[test]
    fn items_take_their_lead_ins_at_any_depth() {
        let markdown = "Clerks may:\n\n- view:\n  - deeds; and\n  - wills;\n- print maps,\n\nprovided that a judge agrees.";
        let ending = ", provided that a judge agrees.";
        let read = texts(markdown);
        assert_eq!(read[2], format!("Clerks may print maps{ending}"));
        assert!(
            read[0].starts_with("Clerks may view deeds")
                && read[0].contains("provided that a judge agrees"),
            "{read:?}"
        );
    }

    #[test]
    fn a_step_is_a_sentence_of_its_own() {
        assert_eq!(
            texts("The steps are given below:\n\n1. The clerk opens a case.")
                .last()
                .unwrap(),
            "The clerk opens a case."
        );
    }

    #[test]
    fn conditions_stay_together() {
        assert_eq!(
            texts("Clerks may print maps if:\n\n1. a judge agrees; and\n2. the fee is paid."),
            ["Clerks may print maps (if a judge agrees, and the fee is paid)."]
        );
    }

    #[test]
    fn each_alternative_triggers_a_duty() {
        assert_eq!(
            texts("Clerks must call a judge if:\n\n1. a deed is lost\n2. a seal is broken"),
            [
                "Clerks must call a judge (if a deed is lost).",
                "Clerks must call a judge (if a seal is broken)."
            ]
        );
    }

    #[test]
    fn the_following_is_replaced() {
        assert_eq!(
            texts("The following actions are forbidden:\n\n- Sharing keys"),
            ["Sharing keys are forbidden."]
        );
        assert_eq!(
            texts("Guests must not do any of the following:\n\n- share keys"),
            ["Guests must not share keys."]
        );
        assert_eq!(
            texts("# Prohibited\n\n- Sharing keys")[1],
            "Sharing keys is prohibited."
        );
    }
}
