//! Cleaned text that remembers where each byte came from.

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_compatible};

use super::{Caveat, symbols};

/// One line of text with single spaces and plain punctuation.
#[derive(Clone, Debug, Default)]
pub struct Text {
    string: String,
    /// For each byte, its offset in the decoded file, or its page.
    origins: Vec<u32>,
    emphasised: Vec<bool>,
    caveats: Vec<Option<Caveat>>,
    /// The label of each note that it cites, with the byte that the mark followed.
    citations: Vec<(usize, String)>,
    /// Something that was struck out or hidden is left out of it.
    omission: bool,
    /// What was last left out ends with a colon.
    omits_lead_in: bool,
}

impl Text {
    pub fn new(words: &str, origin: usize) -> Self {
        let mut text = Self::default();
        text.push(words, origin, false);
        text
    }

    pub fn as_str(&self) -> &str {
        self.string.trim_end()
    }

    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    /// Appends words that all have one origin.
    pub fn push(&mut self, words: &str, origin: usize, emphasised: bool) {
        words
            .chars()
            .for_each(|letter| self.push_letter(letter, origin, emphasised));
    }

    /// Appends words that stand in the file as they are, from `offset` on.
    pub fn push_verbatim(&mut self, words: &str, offset: usize, emphasised: bool) {
        words
            .char_indices()
            .for_each(|(at, letter)| self.push_letter(letter, offset + at, emphasised));
    }

    fn push_letter(&mut self, letter: char, origin: usize, emphasised: bool) {
        let plain = match letter {
            '\u{7f}'
            | '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{fe0e}'
            | '\u{fe0f}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => return,
            // A stroke laid over a letter strikes it out.
            '\u{335}' | '\u{336}' => {
                self.pop();
                return self.omit();
            }
            '‘' | '’' | '‚' | '′' | '´' => '\'',
            '“' | '”' | '„' | '«' | '»' => '"',
            '‐' | '‑' | '−' => '-',
            '\u{fb00}'..='\u{fb06}' | '\u{ff01}'..='\u{ff5e}' | '…' => {
                return decompose_compatible(letter, |part| {
                    self.push_letter(part, origin, emphasised)
                });
            }
            _ if letter.is_whitespace() || letter.is_control() => ' ',
            _ => symbols::plain(letter).unwrap_or(letter),
        };
        let last = self.string.chars().next_back();
        if plain == ' ' && last.is_none_or(|last| last == ' ') {
            return;
        }
        let composed = last
            .filter(|_| !plain.is_ascii())
            .and_then(|last| compose(last, plain));
        if composed.is_some() {
            self.pop();
        }
        self.string.push(composed.unwrap_or(plain));
        self.origins.resize(self.string.len(), origin as u32);
        self.emphasised.resize(self.string.len(), emphasised);
        self.caveats.resize(self.string.len(), None);
    }

    fn pop(&mut self) {
        self.string.pop();
        self.origins.truncate(self.string.len());
        self.emphasised.truncate(self.string.len());
        self.caveats.truncate(self.string.len());
    }

    pub fn append(&mut self, other: &Self) {
        self.append_part(other, 0..other.string.len());
    }

    /// Appends a part of another text, with the spaces at its ends.
    pub fn append_part(&mut self, other: &Self, range: Range<usize>) {
        self.omission |= other.omission;
        let mut citations = other.citations_in(range.clone()).peekable();
        for (within, letter) in other.string[range.clone()].char_indices() {
            let (at, length) = (range.start + within, self.string.len());
            self.push_letter(letter, other.origins[at] as usize, other.emphasised[at]);
            self.caveats[length.min(self.string.len())..].fill(other.caveats[at]);
            while let Some((_, label)) =
                citations.next_if(|(cited, _)| *cited < at + letter.len_utf8())
            {
                self.cite(label.clone());
            }
        }
    }

    /// Records that the words so far cite a note.
    pub fn cite(&mut self, label: String) {
        self.citations
            .push((self.as_str().len().saturating_sub(1), label));
    }

    pub fn cite_at(&mut self, byte: usize, label: String) {
        self.citations.push((byte, label));
        self.citations.sort();
    }

    fn citations_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &String)> {
        let within = self
            .citations
            .iter()
            .filter(move |(at, _)| range.contains(at));
        within.map(|(at, label)| (*at, label))
    }

    pub fn citations(&self) -> impl Iterator<Item = &str> {
        self.citations.iter().map(|(_, label)| label.as_str())
    }

    /// Puts a caveat on the words from this byte on.
    pub fn flag_from(&mut self, start: usize, caveat: Caveat) {
        self.caveats[start.min(self.string.len())..].fill(Some(caveat));
    }

    pub fn flag(&mut self, range: Range<usize>, caveat: Caveat) {
        self.caveats[range].fill(Some(caveat));
    }

    pub fn omit(&mut self) {
        self.omission = true;
    }

    pub fn omit_words(&mut self, words: &str) {
        self.omit();
        if !words.trim().is_empty() {
            self.omits_lead_in = words.trim_end().ends_with(':');
        }
    }

    /// Stands in for a lead-in that is wholly left out, so that its items complete no other.
    pub fn keep_place_of_lead_in(&mut self, origin: usize) {
        let is_bare = self.as_str().split(' ').count() == 1 && self.string.ends_with(' ');
        if std::mem::take(&mut self.omits_lead_in) && (self.is_empty() || is_bare) {
            self.push("—:", origin, false);
            self.flag_from(0, Caveat::Struck);
        }
    }

    pub fn has_omission(&self) -> bool {
        self.omission
    }

    /// For text from a file within the file, whose own offsets mean nothing here.
    pub fn relocate(&mut self, origin: usize) {
        self.origins.fill(origin as u32);
    }

    pub fn caveat(&self) -> Option<Caveat> {
        self.caveats.iter().flatten().copied().min()
    }

    pub fn space(&mut self) {
        self.push(
            " ",
            self.origins.last().map_or(0, |&origin| origin as usize),
            false,
        );
    }

    /// Appends the next line of a paragraph, and mends a word that the line break split.
    pub fn append_line(&mut self, line: &Self) {
        while self.string.ends_with(' ') {
            self.pop();
        }
        let head = self
            .string
            .strip_suffix('-')
            .and_then(|rest| rest.rsplit(|letter: char| !letter.is_alphabetic()).next());
        let tail = line
            .string
            .split(|letter: char| !letter.is_alphabetic())
            .next()
            .unwrap_or_default();
        match head
            .map(str::to_lowercase)
            .filter(|head| !head.is_empty() && !["and", "or"].contains(&tail))
        {
            Some(head) if tail.starts_with(char::is_lowercase) && is_split_word(&head, tail) => {
                self.pop()
            }
            Some(_) => {}
            None => self.space(),
        }
        self.append(line);
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let part = &self.string[range.clone()];
        let start = range.start + part.len() - part.trim_start().len();
        let range = start..start + part.trim().len();
        Self {
            string: self.string[range.clone()].into(),
            origins: self.origins[range.clone()].into(),
            emphasised: self.emphasised[range.clone()].into(),
            omission: self.omission,
            omits_lead_in: false,
            caveats: self.caveats[range.clone()].into(),
            citations: self
                .citations_in(range)
                .map(|(at, label)| (at - start, label.clone()))
                .collect(),
        }
    }

    pub fn replaced(&self, range: Range<usize>, words: &str) -> Self {
        let origin = self
            .rest(range.start)
            .origins()
            .map_or(0, |(first, _)| first);
        let mut new = Self::default();
        new.append_part(self, 0..range.start);
        let start = new.as_str().len();
        new.push(words, origin, false);
        let old = self.slice(range.clone());
        old.caveat().inspect(|caveat| new.flag_from(start, *caveat));
        old.citations().for_each(|label| new.cite(label.into()));
        new.append_part(self, range.end..self.as_str().len());
        new
    }

    pub fn rest(&self, start: usize) -> Self {
        self.slice(start..self.string.len())
    }

    /// The origins of the first and the last letter.
    pub fn origins(&self) -> Option<(usize, usize)> {
        Some((
            *self.origins.first()? as usize,
            self.origins[self.as_str().len() - 1] as usize,
        ))
    }

    /// Where the first emphasised words lie.
    pub fn first_emphasis(&self) -> Option<Range<usize>> {
        let bytes = self.as_str().as_bytes();
        let start = (0..bytes.len()).find(|&at| self.emphasised[at] && bytes[at] != b' ')?;
        let end = (start..bytes.len())
            .find(|&at| !self.emphasised[at] && bytes[at] != b' ')
            .unwrap_or(bytes.len());
        Some(start..start + self.string[start..end].trim_end().len())
    }

    pub fn is_all_emphasised(&self) -> bool {
        self.first_emphasis() == Some(0..self.as_str().len())
    }
}

fn is_split_word(head: &str, tail: &str) -> bool {
    use crate::lexicon::is_word;
    is_word(&format!("{head}{tail}")) || !is_word(tail) && tail.len() < 7
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typography_is_made_plain() {
        let text = Text::new(
            " \u{feff}Sta\u{fb00}\u{a0} can’t  de\u{ad}lete “re\u{301}sume\u{301}s” ",
            0,
        );
        assert_eq!(text.as_str(), "Staff can't delete \"résumés\"");
    }

    #[test]
    fn only_split_words_lose_their_hyphen() {
        for (first, second, joined) in [
            ("infor-", "mation", "information"),
            ("third-", "party", "third-party"),
            ("pre-", "and post-", "pre- and post-"),
        ] {
            let mut text = Text::new(first, 0);
            text.append_line(&Text::new(second, 0));
            assert_eq!(text.as_str(), joined);
        }
    }
}
