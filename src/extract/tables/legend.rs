//! What the text around a table says of it: its caption, the meaning of its marks, and limits on its rows.

use std::collections::{HashMap, HashSet};

use super::key::{Key, entries, is_key_heading, with_label};
use super::{caption, deeds};
use crate::document::{Document, Unit, UnitKind};
use crate::extract::{Phrase, forbids};
use crate::lexicon::{self, list};

/// The key of a blank cell.
pub const BLANK: &str = "blank";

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

pub struct Legend<'a> {
    pub key: &'a Key,
    meanings: HashMap<String, String>,
    pub tone: Tone,
    /// The heading and the sentences that introduce the table.
    pub captions: Vec<String>,
    /// The sentences beside the table that may limit its rows.
    pub limits: Vec<String>,
    /// What every row is about.
    pub things: Vec<Phrase>,
    /// What the actions that name nothing are done to.
    pub topic: Vec<Phrase>,
    /// A word that may put the rows out of force, and the title that has it.
    pub unsettled: Option<(String, String)>,
}

impl<'a> Legend<'a> {
    /// `end` is the unit after the table's last.
    pub fn of(document: &Document, header: usize, end: usize, key: &'a Key) -> Self {
        let units = &document.units;
        let is_near = |unit: &&Unit| {
            !unit.is_tabular()
                && (!unit.is_heading() || unit.text.ends_with(':') || is_key_heading(unit))
        };
        let before: Vec<&Unit> = units[..header].iter().rev().take_while(is_near).collect();
        let after: Vec<&Unit> = units[end..].iter().take_while(is_near).collect();
        let mut meanings: HashMap<String, String> = key.entries.iter().cloned().collect();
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
        let is_captioned = before.iter().any(|unit| is_numbered(unit));
        let below = caption_below(units, end).filter(|_| !is_captioned);
        let own = introduction.iter().copied().chain(below);
        let text = |unit: &Unit| caption::without_number(&unit.text).to_owned();
        let captions: Vec<String> = own.clone().chain(heading).map(text).collect();
        let topic = own.clone().find_map(|unit| caption::topic(&text(unit)));
        let mut titles = own.chain(document.headings(header).map(|at| &units[at]));
        let unsettled = titles
            .find_map(|unit| Some((caption::unsettling_word(&text(unit))?, unit.text.clone())));
        let things = captions.iter().find_map(|own| caption::things(own));
        let mut tones: Vec<Tone> = captions.iter().map(|caption| tone(caption)).collect();
        // A spreadsheet shows the name of a CSV file as that of its sheet.
        let file = document.path.rsplit(['/', '\\']).next().unwrap_or_default();
        let by_name = tone(&file.replace('-', " "));
        tones.extend((header == 0 && by_name == Tone::Grants).then_some(by_name));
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
            .filter(|unit| may_limit(unit) && explains_no_mark(document, unit));
        Self {
            key,
            things: things.unwrap_or_else(|| key.things.clone()),
            topic: topic.unwrap_or_default(),
            unsettled,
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
}

/// The caption that stands under a table, and over no other.
fn caption_below(units: &[Unit], end: usize) -> Option<&Unit> {
    let is_last = units.get(end + 1).is_none_or(|next| !next.is_tabular());
    let caption = units.get(end).filter(|unit| is_numbered(unit));
    caption.filter(|_| is_last)
}

fn is_numbered(unit: &Unit) -> bool {
    unit.kind == UnitKind::Literal && caption::without_number(&unit.text) != unit.text
}

/// "Bold = needs approval" is no entry, since it may speak of any cell.
fn explains_no_mark(document: &Document, unit: &Unit) -> bool {
    let entries = entries(&with_label(document, unit));
    entries.is_empty() || entries.iter().any(|(key, _)| list("looks").has(key))
}

/// Whether a unit only explains one of these marks, wherever it stands: "X – no access".
pub fn explains(document: &Document, unit: &Unit, marks: &HashSet<String>) -> bool {
    let text = with_label(document, unit);
    let entries = entries(&text);
    let names_nothing = |(_, meaning): &(String, String)| {
        let deeds = deeds::read(meaning).unwrap_or_default();
        meaning.split(' ').count() <= 4 && deeds.iter().all(|deed| deed.objects.is_empty())
    };
    entries
        .first()
        .is_some_and(|(key, _)| text.to_lowercase().starts_with(key))
        && entries.iter().any(|(key, _)| marks.contains(key))
        && entries.iter().all(names_nothing)
        && !states_rule(unit)
}

/// Whether a unit only says that access depends on what any table of permissions sets out: the role, the thing and the act.
pub fn names_axes(unit: &Unit) -> bool {
    let words = lexicon::words(&unit.text);
    let depends = |at: usize| Some((at, list("depending-words").prefix_of(&words[at..])?));
    let is_axis = |word: &String| {
        let column = list("columns").value(&lexicon::singular(word));
        matches!(
            column,
            Some("role" | "person" | "resource" | "action" | "permitted")
        ) || ["axis-fillers", "kind-nouns", "determiners", "possessives"]
            .iter()
            .any(|name| list(name).has(word))
    };
    (0..words.len())
        .find_map(depends)
        .is_some_and(|(at, length)| {
            !list("limiting-words").occurs_in(&words[..at])
                && words[at + length..].iter().all(is_axis)
        })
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
    (limits || restricts) && !unit.is_heading() && !names_axes(unit)
}
