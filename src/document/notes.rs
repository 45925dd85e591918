//! Footnotes and notes. Each is tied to the words that cite it by its mark, wherever it stands.
//!
//! A reader whose format has real footnotes writes their marks as `[^label]`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::block::Block;
use super::marker::read_marker;
use super::text::Text;
use super::{Caveat, Unit};
use crate::lexicon::{self, list};

const SIGNS: &str = r"(?<sign>\*{1,4}|†{1,2}|‡{1,2})|(?<raised>[⁰¹²³⁴-⁹]{1,3}|[ᵃᵇᶜᵈᵉ])";

static CITATION: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?:\d{1,3}|[A-Z])\b";
    let named = format!(r"(?i:(?:foot|end)?notes?) {number}(?:(?:, | and | & ){number})*");
    let forms = [
        r"\[\^(?<label>[^\]\s]+)\]".to_owned(),
        r"\[(?<numbers>\d{1,3}(?:, ?\d{1,3})*)\]_?".to_owned(),
        format!(r"[(\[](?i:see |cf\. )?(?<aside>{named})(?i: below| above)?[)\]]"),
        format!(r"\b(?i:see|to|in|per|under|with|of|by) (?<worded>{named})"),
        r"\((?<bracketed>\*{1,3}|†|‡)\)".to_owned(),
        SIGNS.to_owned(),
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"\[\^(?<label>[^\]\s]+)\]",
        r"(?:\.\. )?\[(?<numbers>\d{1,3})\]",
        r"(?<worded>(?i:(?:foot|end)?note) (?:\d{1,3}|[A-Z])\b)",
        r"\((?<bracketed>\*{1,3}|†|‡)\)",
        SIGNS,
    ];
    Regex::new(&format!("^(?:{}) ?[-–—:.=)]? ?", forms.join("|"))).expect("the pattern is valid")
});

/// The mark by which a reader cites or opens the note with this label.
pub fn mark(label: &str) -> String {
    format!("[^{}]", label.replace([' ', ']'], "-"))
}

/// The marks that a superscript stands for, unless it is an exponent, the "nd" of "2nd" or the like.
pub fn raised(before: &str, superscript: &str) -> Option<String> {
    let pieces = superscript.split([',', ' ', '[', ']', '(', ')']);
    let labels: Vec<&str> = pieces.filter(|label| !label.is_empty()).collect();
    let is_label = |label: &&str| {
        label.parse::<u16>().is_ok()
            || label.len() == 1
            || label.chars().all(|sign| "*†‡§".contains(sign))
    };
    let are_marks = !labels.is_empty() && labels.iter().all(is_label) && !is_power(before);
    are_marks.then(|| labels.into_iter().map(mark).collect())
}

/// Rewrites the superscript that a text ends with as marks.
pub fn mark_raised(text: &mut Text, start: usize) {
    let parts = text.as_str().split_at_checked(start);
    if let Some(marks) = parts.and_then(|(before, superscript)| raised(before, superscript)) {
        let origin = text.origins().map_or(0, |(_, last)| last);
        *text = text.slice(0..start);
        text.push(&marks, origin, false);
    }
}

/// Whether a raised figure after these words is an exponent.
fn is_power(before: &str) -> bool {
    let word = before.rsplit(' ').next().unwrap_or_default();
    let unit = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    word == "10" || ["m", "cm", "km", "ft"].contains(&unit)
}

/// Whether a line starts as a note does, so that it continues no paragraph.
pub fn opens_note(line: &str) -> bool {
    OPENING
        .find(line)
        .is_some_and(|mark| line[mark.end()..].starts_with(char::is_uppercase))
}

fn labels(found: &Captures) -> Vec<String> {
    let group = |name| found.name(name).map(|part| part.as_str());
    if let Some(label) = group("label").or(group("sign")).or(group("bracketed")) {
        return vec![label.to_lowercase()];
    }
    if let Some(raised) = group("raised") {
        return vec![raised.nfkc().collect()];
    }
    let listed = group("numbers").or(group("aside")).or(group("worded"));
    lexicon::words(listed.unwrap_or_default())
        .into_iter()
        .filter(|word| word.len() == 1 || word.parse::<u16>().is_ok())
        .collect()
}

/// Tells a mark from a power, a wildcard, a product and typed emphasis.
fn is_citation(text: &str, found: &Captures) -> bool {
    let range = found.get_match().range();
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let last_word = before.rsplit(' ').next().unwrap_or_default();
    if before.is_empty() {
        return false;
    }
    if found.name("raised").is_some() {
        return !is_power(before);
    }
    if !found[0].starts_with('*') {
        return true;
    }
    let closes_emphasis = before
        .split(' ')
        .any(|word| word.starts_with('*') && word.contains(char::is_alphabetic));
    let is_pattern = last_word.ends_with(['-', '_', '/', '=', '"', '\'', '('])
        || last_word.trim_end_matches(':').contains([':', '/', '_']);
    let ends_word = !after
        .trim_start_matches('.')
        .starts_with(char::is_alphanumeric);
    let stands_alone = last_word.is_empty() && !["", "."].contains(&after);
    ends_word && !closes_emphasis && !is_pattern && !stands_alone
}

/// Takes the marks out of a text, which remembers them.
fn take_marks(text: &mut Text) {
    let words = text.as_str();
    let citations: Vec<Captures> = CITATION
        .captures_iter(words)
        .filter(|found| is_citation(words, found))
        .collect();
    if citations.is_empty() {
        return;
    }
    let (mut kept, mut from) = (Text::default(), 0);
    for found in citations {
        let range = found.get_match().range();
        let end = match found.name("worded") {
            Some(_) => range.end,
            None => words[..range.start].trim_end().len().max(from),
        };
        // The comma of "¹,²" goes with its marks.
        if from == 0 || &words[from..end] != "," {
            kept.append_part(text, from..end);
        }
        for label in labels(&found) {
            kept.cite(label);
        }
        from = range.end;
    }
    kept.append_part(text, from..words.len());
    *text = kept;
}

/// The label and the words of a text that opens with a mark.
pub fn opened(text: &Text) -> Option<(String, Text)> {
    let found = OPENING.captures(text.as_str())?;
    let rest = text.rest(found[0].len());
    Some((labels(&found).pop()?, rest)).filter(|(_, rest)| !rest.is_empty())
}

/// Takes every mark out of its text, and turns what the marks cite into notes.
pub fn separate(mut blocks: Vec<Block>) -> Vec<Block> {
    mark_in_tables(&mut blocks);
    let mut cited = HashSet::new();
    for text in blocks.iter_mut().flat_map(Block::prose_mut) {
        take_marks(text);
        cited.extend(text.citations().map(str::to_owned));
    }
    let is_starred = |block: &Block| matches!(block, Block::Item { text, .. } if text.as_str().starts_with("* "));
    let starred: Vec<bool> = blocks.iter().map(is_starred).collect();
    let (mut separated, mut among_notes) = (Vec::new(), false);
    let mut unfinished: Option<String> = None;
    // The marks of the table that the last blocks were, or were notes to.
    let mut awaited: HashSet<String> = HashSet::new();
    for (at, mut block) in blocks.into_iter().enumerate() {
        let in_starred_list =
            starred[at] && (starred.get(at + 1) == Some(&true) || at > 0 && starred[at - 1]);
        let (mut lifted, mut note) = (Vec::new(), None);
        match &mut block {
            Block::Table(rows) => {
                let marks = rows.iter().flatten().flat_map(Text::citations);
                awaited = marks.map(str::to_owned).collect();
                lifted = lift_from_table(rows, &cited);
            }
            Block::Item { text, .. } if unfinished.is_some() => {
                let length = read_marker(text.as_str()).map_or(0, |(_, length)| length);
                let text = text.rest(length);
                separated.extend(unfinished.clone().map(|label| Block::Note { label, text }));
                continue;
            }
            Block::Heading(_, text) => among_notes = announces_notes(text),
            Block::Paragraph(text) if announces_notes(text) => among_notes = true,
            Block::Paragraph(text)
            | Block::Item { text, .. }
            | Block::Continuation { text, .. }
                if !in_starred_list =>
            {
                note = as_note(text, among_notes)
                    .filter(|(label, _)| cited.contains(label) || text.as_str().starts_with("[^"));
                note = note.or_else(|| {
                    as_note(text, true).filter(|(label, text)| {
                        awaited.contains(label) && text.as_str().ends_with('.')
                    })
                });
            }
            _ => {}
        }
        if note.is_none() && !matches!(block, Block::Table(_)) {
            awaited.clear();
        }
        unfinished = note
            .as_ref()
            .filter(|(_, text)| text.as_str().ends_with(':'))
            .map(|(label, _)| label.clone());
        separated.push(note.map_or(block, |(label, text)| Block::Note { label, text }));
        separated.extend(lifted);
    }
    separated
}

/// "Yes (1)" cites the "(1) Drafts only" that follows its table. Anywhere else those brackets number a list.
fn mark_in_tables(blocks: &mut [Block]) {
    let bracketed = |text: &Text| {
        let (label, rest) = text.as_str().strip_prefix('(')?.split_once(") ")?;
        (label.len() <= 2).then(|| (label.to_owned(), text.as_str().len() - rest.len()))
    };
    for at in 0..blocks.len() {
        let [Block::Table(rows), after @ ..] = &mut blocks[at..] else {
            continue;
        };
        // A cell that is only a mark cites its note, and says neither yes nor no.
        for cell in rows.iter_mut().flat_map(|row| row.iter_mut().skip(1)) {
            if cell.as_str().starts_with("[^") && cell.as_str().ends_with(']') {
                let marks = std::mem::take(cell);
                cell.push("?", marks.origins().map_or(0, |(first, _)| first), false);
                cell.append(&marks);
            }
        }
        for block in after {
            let (Block::Paragraph(note) | Block::Item { text: note, .. }) = block else {
                break;
            };
            let Some((label, length)) = bracketed(note) else {
                break;
            };
            let (typed, mark) = (format!("({label})"), mark(&format!("table{at}-{label}")));
            let mut is_cited = false;
            for cell in rows
                .iter_mut()
                .flatten()
                .filter(|cell| cell.as_str().len() > typed.len() && cell.as_str().ends_with(&typed))
            {
                let origin = cell.origins().map_or(0, |(_, last)| last);
                *cell = cell.slice(0..cell.as_str().len() - typed.len());
                cell.push(&mark, origin, false);
                is_cited = true;
            }
            if is_cited {
                let words = note.rest(length);
                *note = Text::new(&mark, note.origins().map_or(0, |(first, _)| first));
                note.append(&words);
            }
        }
    }
}

fn announces_notes(text: &Text) -> bool {
    let words = lexicon::words(text.as_str());
    let name: Vec<&str> = words
        .iter()
        .map(String::as_str)
        .filter(|word| word.starts_with(char::is_alphabetic))
        .collect();
    list("note-headings").has(&name.join(" "))
}

/// Under a heading such as "Notes", a list's own numbers are marks.
fn as_note(text: &Text, among_notes: bool) -> Option<(String, Text)> {
    opened(text).or_else(|| {
        let (readings, length) = read_marker(text.as_str())?;
        let (label, rest) = (readings[0].label.to_lowercase(), text.rest(length));
        opened(&rest).or((among_notes && !label.is_empty()).then_some((label, rest)))
    })
}

/// A sheet has nowhere to put its notes but in rows of their own.
fn lift_from_table(rows: &mut Vec<Vec<Text>>, cited: &HashSet<String>) -> Vec<Block> {
    let mut notes = Vec::new();
    rows.retain(|row| {
        let cells = super::tables::distinct(row);
        let is_sign = |cell: &Text| !cell.as_str().contains(char::is_alphabetic);
        let line = match cells[..] {
            [cell] => cell.clone(),
            [sign, _] if is_sign(sign) => super::tables::joined(cells, " "),
            _ => return true,
        };
        let note = opened(&line).filter(|(label, _)| cited.contains(label));
        let stays = note.is_none();
        notes.extend(note.map(|(label, text)| Block::Note { label, text }));
        stays
    });
    notes
}

/// The notes of a document by their labels, which may be used again on each page or under each table.
#[derive(Default)]
pub struct Notes {
    units: HashMap<String, Vec<Range<usize>>>,
    citations: Vec<(usize, String)>,
}

impl Notes {
    pub fn define(&mut self, label: String, units: Range<usize>) {
        let known = self.units.entry(label).or_default();
        match known.last_mut() {
            Some(last) if last.end == units.start => last.end = units.end,
            _ => known.push(units),
        }
    }

    pub fn cite(&mut self, unit: usize, label: &str) {
        self.citations.push((unit, label.into()));
    }

    /// The next note with this label after a unit, or else the last before it.
    pub fn find(&self, unit: usize, label: &str) -> Option<Range<usize>> {
        let known = self.units.get(label)?;
        let next = known.partition_point(|note| note.start <= unit);
        known.get(next).or(known.last()).cloned()
    }

    pub fn attach(&self, units: &mut [Unit]) {
        for (at, label) in &self.citations {
            let unit = &mut units[*at];
            match self.find(*at, label) {
                Some(note) => unit.notes.extend(note.filter(|note| note != at)),
                None => unit.caveat = unit.caveat.or(Some(Caveat::MissingNote)),
            }
            unit.notes.sort_unstable();
            unit.notes.dedup();
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::document::{Caveat, Document};

    /// The notes of the unit that reads "Guards may copy keys.".
    fn notes(name: &str, text: &str) -> (Vec<String>, Option<Caveat>) {
        let units = Document::of(name, text).units;
        let rule = units
            .iter()
            .find(|unit| unit.text == "Guards may copy keys.");
        let rule = rule.unwrap_or_else(|| panic!("{text}: {units:?}"));
        let notes = rule.notes.iter().map(|&note| units[note].text.clone());
        (notes.collect(), rule.caveat)
    }

    #[test]
    fn a_note_is_found_by_its_mark_however_far_away() {
        for (rule, note) in [
            ("Guards may copy keys.[^a]", "[^a]: Only by day."),
            (
                "Guards may copy keys [1].",
                "[2] Not this.\n[1] Only by day.",
            ),
            ("Guards† may copy keys.", "† Only by day."),
            ("Guards may copy keys.*", "* Only by day."),
            ("Guards may copy keys\\*.", "\\*Only by day."),
            ("Guards may copy keys.²", "² Only by day."),
            (
                "Guards may copy keys.<sup>3</sup>",
                "<sup>3</sup> Only by day.",
            ),
            ("Guards may copy keys (see note 2).", "Note 2: Only by day."),
            ("Guards may copy keys.¹", "## Notes\n\n1. Only by day."),
        ] {
            let text = format!("{rule} Pilots may board.\n\n# Other\n\nGuests wait.\n\n{note}\n");
            assert_eq!(
                notes("a.md", &text),
                (vec!["Only by day.".into()], None),
                "{rule}"
            );
        }
    }

    #[test]
    fn a_mark_without_a_note_is_a_caveat() {
        let found = notes("a.txt", "Guards may copy keys.†\n\n‡ Only by day.");
        assert_eq!(found, (Vec::new(), Some(Caveat::MissingNote)));
    }

    #[test]
    fn powers_wildcards_and_typed_emphasis_are_no_marks() {
        let text = "Guards may *never* open *.key files, logs/* or rooms of 5 * 4 m².";
        let unit = &Document::of("a.txt", text).units[0];
        assert_eq!((unit.text.as_str(), unit.caveat), (text, None));
    }
}
