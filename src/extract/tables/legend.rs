//! What the text around a table says of it: its caption, the meaning of its marks, and limits on its rows.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::deeds;
use crate::document::{Document, Unit, UnitKind};
use crate::extract::{Phrase, forbids};
use crate::lexicon::{self, list};

/// The key of a blank cell.
pub const BLANK: &str = "blank";

/// The marks that a text explains, each with its meaning: `R = read`, `"X" means denied`, `Yes: may do it`.
pub fn entries(text: &str) -> Vec<(String, String)> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        let key = r#"(?:^|[ ,;(])(?:(?:An?|an?|The|the) )?"?(?<key>(?i:(?:blank|empty) cells?|check mark)|\([^\s()]{1,2}\)|[^\s,;:"(=]{1,12})"?"#;
        let verb = r" (?:in a cell )?(?:means|mean|indicates|denotes|marks|shows|signifies|stands for)(?: that)? ";
        Regex::new(&format!(r"{key}(?:(?<equals> ?= ?)|: | [-–—|] |{verb})"))
            .expect("the pattern is valid")
    });
    let is_mark = |found: &regex::Captures| {
        let (key, lower) = (&found["key"], found["key"].to_lowercase());
        found.name("equals").is_some()
            || key.chars().count() <= 3 && !key.contains(char::is_lowercase)
            || list("mark-names").has(&lower)
            || list("cells").has(&lower)
            || found[0].contains('"')
    };
    let keys: Vec<regex::Captures> = ENTRY.captures_iter(text).filter(is_mark).collect();
    let entry = |(at, found): (usize, &regex::Captures)| {
        let end = keys
            .get(at + 1)
            .map_or(text.len(), |next| next.get_match().start());
        let meaning = text[found.get_match().end()..end].trim_end_matches(" and");
        let meaning = meaning.trim_matches([' ', ',', ';', '.', '"', '|']);
        let key = found["key"].to_lowercase();
        let key = list("mark-names").value(&key).map_or(key, str::to_owned);
        (key, meaning.to_owned())
    };
    keys.iter().enumerate().map(entry).collect()
}

fn is_prose(unit: &Unit) -> bool {
    matches!(unit.kind, UnitKind::Sentence | UnitKind::Item)
}

/// The sentence that introduces a table or explains its marks. It states no rule of its own.
pub fn is_legend(document: &Document, index: usize) -> bool {
    let (units, unit) = (&document.units, &document.units[index]);
    let is_other = |other: &&Unit| other.paragraph != unit.paragraph;
    let before_table = units[index..]
        .iter()
        .find(is_other)
        .is_some_and(|next| next.kind == UnitKind::TableHeader);
    let mut earlier = units[..index].iter().rev().filter(is_other);
    let after_table = earlier
        .find(|other| !other.text.contains(" = "))
        .is_some_and(|last| matches!(last.kind, UnitKind::Row(_)));
    if !before_table && !after_table {
        return false;
    }
    let speaks_of_table = list("table-words").occurs_in(&lexicon::words(&unit.text));
    !entries(&unit.text).is_empty()
        || before_table && unit.is_lead_in() && unit.text.ends_with(':')
        || speaks_of_table && !forbids(&unit.text)
}

/// What a table's caption says of all its marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Grants,
    Forbids,
    /// "Restrictions", "Conflicting roles"
    Doubtful,
    Silent,
}

pub fn tone(text: &str) -> Tone {
    let words = lexicon::words(text);
    let (mut rest, mut bans, mut at) = (Vec::new(), false, 0);
    while at < words.len() {
        let ban = list("table-bans").prefix_of(&words[at..]);
        bans |= ban.is_some();
        rest.extend(ban.is_none().then(|| words[at].as_str()));
        at += ban.unwrap_or(1);
    }
    let allows = rest
        .iter()
        .any(|word| ["permitted", "allowed", "may", "can", "allow"].contains(word));
    match (bans, allows) {
        (true, false) => Tone::Forbids,
        (true, true) => Tone::Silent,
        _ if list("table-doubts").occurs_in(&rest) && !allows => Tone::Doubtful,
        _ if list("table-grants").occurs_in(&rest) => Tone::Grants,
        _ => Tone::Silent,
    }
}

pub struct Legend {
    meanings: HashMap<String, String>,
    pub tone: Tone,
    /// The heading and the sentences that introduce the table.
    pub captions: Vec<String>,
    /// The sentences beside the table that may limit its rows.
    pub limits: Vec<String>,
}

impl Legend {
    /// `end` is the unit after the table's last. `general` are the entries that hold for the whole document.
    pub fn of(
        document: &Document,
        header: usize,
        end: usize,
        general: &[(String, String)],
    ) -> Self {
        let units = &document.units;
        let is_near = |unit: &&Unit| {
            !unit.is_tabular()
                && (!unit.is_heading() || unit.text.ends_with(':') || is_key_heading(unit))
        };
        let before: Vec<&Unit> = units[..header].iter().rev().take_while(is_near).collect();
        let after: Vec<&Unit> = units[end..].iter().take_while(is_near).collect();
        let mut meanings: HashMap<String, String> = general.iter().cloned().collect();
        let near = before.iter().rev().chain(after.iter().rev());
        meanings.extend(near.flat_map(|unit| entries(&with_label(document, unit))));

        let last_paragraph = before.first().map(|unit| unit.paragraph);
        let introduces = |unit: &&&Unit| {
            let is_caption = !is_prose(unit) || unit.text.ends_with(':') || speaks_of_table(unit);
            Some(unit.paragraph) == last_paragraph && is_caption && entries(&unit.text).is_empty()
        };
        let introduction: Vec<&Unit> = before.iter().filter(introduces).copied().collect();
        // A document's title says little of a table that has a heading of its own.
        let headings = document
            .headings(header)
            .enumerate()
            .filter(|&(depth, at)| depth == 0 || units[at].parent.is_some());
        let heading = headings.map(|(_, at)| &units[at]);
        // A heading of reStructuredText may have stayed a paragraph, with its underline.
        let underlined = before
            .iter()
            .find(|unit| unit.text.ends_with("^^^") || unit.text.ends_with("~~~"));
        let captions: Vec<String> = introduction
            .iter()
            .chain(underlined)
            .copied()
            .chain(heading)
            .map(|unit| unit.text.clone())
            .collect();
        let tones: Vec<Tone> = captions.iter().map(|caption| tone(caption)).collect();
        let ranked = [Tone::Forbids, Tone::Doubtful, Tone::Grants];

        let is_cited = |unit: &Unit| {
            let mut notes = units.iter().flat_map(|citing| &citing.notes);
            notes.any(|&note| std::ptr::eq(&units[note], unit))
        };
        let next_paragraph = after.first().map(|unit| unit.paragraph);
        let remarks = after.iter().copied().filter(|unit| {
            let is_note = with_label(document, unit)
                .to_lowercase()
                .starts_with("note");
            (is_note || Some(unit.paragraph) == next_paragraph && !states_rule(unit))
                && !is_cited(unit)
        });
        let limits = introduction
            .into_iter()
            .chain(remarks)
            .filter(|unit| may_limit(unit) && entries(&with_label(document, unit)).is_empty());
        Self {
            meanings,
            tone: ranked
                .into_iter()
                .find(|tone| tones.contains(tone))
                .unwrap_or(Tone::Silent),
            limits: limits
                .map(|unit| unit.text.trim_end_matches([':', '.']).to_owned())
                .collect(),
            captions,
        }
    }

    pub fn meaning(&self, mark: &str) -> Option<&str> {
        let key = match mark {
            "" => BLANK,
            "–" | "—" => "-",
            _ => mark,
        };
        let as_cross = || self.meanings.get("✗").filter(|_| ["x", "☒"].contains(&key));
        let as_tick = || self.meanings.get("✓").filter(|_| key == "☑");
        let own = self.meanings.get(mark).or(self.meanings.get(key));
        own.or_else(as_cross).or_else(as_tick).map(String::as_str)
    }

    /// "What each role may do with customer accounts" names the table's resource.
    pub fn resources(&self) -> Vec<Phrase> {
        static OBJECT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)\b(?:do (?:with|to|in|on)|(?:actions?|permissions?|rights?|take|perform|taken|permitted) (?:on|for|over|to|in)|access to) (?<object>[[:word:]À-ɏ' -]{3,50}?)(?:[,.:;]|$| (?:is|are|and|as|by|in)\b)").expect("the pattern is valid")
        });
        let named = self
            .captions
            .iter()
            .find_map(|caption| OBJECT.captures(caption));
        let mut phrases = named
            .map(|found| deeds::phrases(&found["object"]))
            .unwrap_or_default();
        phrases.retain(|phrase| {
            !phrase.is_actor && !list("pronouns").has(&phrase.words) && phrase.head() != "role"
        });
        phrases
    }
}

/// The entries of a key that stands apart from its tables: under its own heading, as a table, or with equals signs.
pub fn general_entries(document: &Document) -> Vec<(String, String)> {
    let is_key = |(at, unit): &(usize, &Unit)| {
        let is_key_table = unit.parent.is_some_and(|header| {
            let words = lexicon::words(&document.units[header].text);
            words.len() <= 3
                && (list("legend-headings").occurs_in(&words) || words.contains(&"meaning".into()))
        });
        unit.text.contains(" = ")
            || is_key_table
            || document
                .headings(*at)
                .next()
                .is_some_and(|heading| is_key_heading(&document.units[heading]))
    };
    let keys = document.units.iter().enumerate().filter(is_key);
    keys.flat_map(|(_, unit)| entries(&with_label(document, unit)))
        .collect()
}

fn is_key_heading(unit: &Unit) -> bool {
    let words = lexicon::words(&unit.text);
    words.len() <= 3 && list("legend-headings").occurs_in(&words) || unit.text.contains('=')
}

/// "D: denied" is a run-in label and a sentence.
fn with_label(document: &Document, unit: &Unit) -> String {
    let label = unit.parent.map(|parent| &document.units[parent]);
    match label.filter(|label| label.is_heading() && label.paragraph == unit.paragraph) {
        Some(label) => format!("{} {}", label.text, unit.text),
        None => unit.text.clone(),
    }
}

fn speaks_of_table(unit: &Unit) -> bool {
    let words = lexicon::words(&unit.text);
    list("table-words").occurs_in(&words) || list("list-announcers").occurs_in(&words)
}

/// "Clerks may print deeds if asked" is a rule of its own, and "Deletion needs approval" is not.
fn states_rule(unit: &Unit) -> bool {
    let words = lexicon::words(&unit.text);
    let modal = words.iter().position(|word| list("modals").has(word));
    modal.is_some_and(|at| deeds::names_role(&words[..at].join(" ")))
}

fn may_limit(unit: &Unit) -> bool {
    let unquoted: String = unit.text.split('"').step_by(2).collect();
    let words = lexicon::words(&unquoted);
    let limits = ["limiting-topics", "demanding-words"]
        .into_iter()
        .any(|name| {
            let is_plain = |word: &&String| {
                !["with", "test", "old", "own", "example"].contains(&word.as_str())
            };
            list(name).occurs_in(&words.iter().filter(is_plain).collect::<Vec<_>>())
        });
    let restricts = words
        .iter()
        .any(|word| ["subject", "limited", "except", "provided"].contains(&word.as_str()));
    (limits || restricts) && !unit.is_heading()
}
