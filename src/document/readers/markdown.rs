//! Markdown, with tables, front matter and struck-through text.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::{drawn, html, plain};
use crate::document::block::{
    Block, DEEPEST_NESTING, DEFINED_TERM, Reading, Refusal, STRUCK_OUT, forbids_in_words,
};
use crate::document::marker::read_marker;
use crate::document::text::Text;
use crate::document::{Caveat, fields, notes, symbols};

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    reading: Reading,
    text: Text,
    /// The indentation of each open list item, and whether it has given its first block.
    items: Vec<(usize, bool)>,
    rows: Vec<Vec<Text>>,
    emphasis: usize,
    hidden: usize,
    /// The inline HTML element that hides the text, until it is closed.
    hiding: Option<String>,
    /// The words that describe the open picture.
    picture: Option<String>,
    picture_file: String,
    /// The HTML element that hides whole blocks, and the first of them.
    concealing: Option<(String, usize)>,
    lesser_headings: Vec<usize>,
    /// Where an open superscript starts in the text.
    raised_from: Option<usize>,
    html: String,
    /// Where the last text that was struck out starts.
    struck_at: usize,
    cited_notes: Vec<String>,
    /// For each footnote, the place after the block that first cites it.
    note_places: Vec<(String, usize)>,
}

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

pub fn read(source: &str) -> Result<Reading, Refusal> {
    // A pasted non-breaking space after a marker would undo the markup. Two spaces keep every offset.
    let source = &['#', '-', '*', '.', '|']
        .iter()
        .fold(source.to_owned(), |text, marker| {
            text.replace(&format!("{marker}\u{a0}"), &format!("{marker}  "))
        });
    // Markdown does not know drawn tables, so they are read apart and their lines left blank.
    let mut tables = drawn::tables(source, 0);
    let mut source = source.clone();
    for (bytes, _) in &tables {
        source.replace_range(bytes.clone(), &"\n".repeat(bytes.len()));
    }
    let lesser_headings = underline_headings(&mut source);
    let source = &source;
    tables.reverse();
    let (fields, start) = fields::front_matter(source).unwrap_or_default();
    let mut reader = Reader {
        source,
        lesser_headings,
        ..Reader::default()
    };
    reader
        .reading
        .blocks
        .extend(fields.into_iter().map(Block::Field));
    let mut events = Parser::new_ext(&source[start..], OPTIONS)
        .into_offset_iter()
        .map(|(event, range)| (event, start + range.start..start + range.end));
    while let Some((event, range)) = events.next() {
        while let Some((_, rows)) = tables.pop_if(|(bytes, _)| bytes.start < range.start) {
            reader.end_block();
            reader.reading.blocks.push(Block::Table(rows));
        }
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                reader.end_block();
                events.find(|(event, _)| matches!(event, Event::End(TagEnd::CodeBlock)));
                reader.code(&kind, range);
            }
            Event::Start(Tag::FootnoteDefinition(label))
                if reader
                    .note_places
                    .iter()
                    .any(|(cited, _)| **cited == *label) =>
            {
                let mut note = Text::default();
                for (event, range) in events
                    .by_ref()
                    .take_while(|(event, _)| *event != Event::End(TagEnd::FootnoteDefinition))
                {
                    if let Event::Text(words) | Event::Code(words) = event {
                        note.push(&words, range.start, false)
                    } else {
                        note.space()
                    }
                }
                reader.place_note(&label, note);
            }
            Event::Start(tag) => reader.start(&tag, range.start)?,
            Event::End(tag) => reader.end(tag, range.start)?,
            Event::Text(words) | Event::Code(words) if reader.hidden == 0 => {
                match source[range.clone()].find(&*words) {
                    Some(at) => {
                        reader
                            .text
                            .push_verbatim(&words, range.start + at, reader.emphasis > 0)
                    }
                    None => reader.text.push(&words, range.start, reader.emphasis > 0),
                }
            }
            Event::SoftBreak | Event::HardBreak => reader.line_break(range.end),
            Event::FootnoteReference(label) if reader.hidden == 0 => {
                reader.text.push(&notes::mark(&label), range.start, false);
                reader.cited_notes.push(label.into_string());
            }
            Event::TaskListMarker(ticked) => reader.text.push(
                &format!("{} ", symbols::checkbox(ticked)),
                range.start,
                false,
            ),
            Event::Text(words) => match &mut reader.picture {
                Some(description) => *description += &words,
                None => reader.text.omit_words(&words),
            },
            Event::Html(markup) => reader.html += &markup,
            Event::InlineHtml(markup) => reader.inline_html(&markup.to_lowercase(), range.start),
            _ => {}
        }
    }
    reader
        .reading
        .blocks
        .extend(tables.into_iter().rev().map(|(_, rows)| Block::Table(rows)));
    Ok(reader.reading)
}

/// People set notices in code fences. One that forbids something is read, and real code is not.
fn is_notice(code: &str) -> bool {
    forbids_in_words(code)
        && !code
            .trim_end()
            .trim_end_matches('`')
            .contains(['{', '=', '#', '$', '<', '`'])
}

/// reStructuredText underlines its lesser headings with `^` or `~`. This underlines them as Markdown does, and gives
/// where each starts.
fn underline_headings(source: &mut String) -> Vec<usize> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?mR)(?:\A|\n\r?\n)(?<title>\S.*)\r?\n(?<rule>\^{3,}|~{3,})$")
            .expect("the pattern is valid")
    });
    let heading = |found: regex::Captures| {
        let (title, rule) = (found.name("title")?, found.name("rule")?);
        // Tildes of another length open a code fence.
        let fits = rule.as_str().starts_with('^') || rule.len() == title.as_str().chars().count();
        fits.then(|| (title.start(), rule.range()))
    };
    let headings: Vec<_> = HEADING.captures_iter(source).filter_map(heading).collect();
    for (_, rule) in &headings {
        source.replace_range(rule.clone(), &"-".repeat(rule.len()));
    }
    headings.into_iter().map(|(start, _)| start).collect()
}

/// A mark on a line of its own, with its meaning indented below it, as reStructuredText lays out a legend.
fn opens_entry(lines: &str) -> bool {
    let mut lines = lines.lines();
    let is_mark = |line: &str| {
        (1..=2).contains(&line.trim_end().chars().count())
            && line.trim_end().chars().all(char::is_uppercase)
    };
    lines.next().is_some_and(is_mark) && lines.next().is_some_and(|next| next.starts_with("  "))
}

impl Reader<'_> {
    fn start(&mut self, tag: &Tag, at: usize) -> Result<(), Refusal> {
        match tag {
            Tag::Item => {
                self.end_block();
                if self.items.len() == DEEPEST_NESTING {
                    return Err(format!(
                        "lists nest more than {DEEPEST_NESTING} deep; flatten them"
                    ));
                }
                // Authors nest by eye, often with less indentation than CommonMark asks for.
                let at = at + self.source[at..].len() - self.source[at..].trim_start().len();
                let line = &self.source[self.source[..at].rfind('\n').map_or(0, |end| end + 1)..at];
                let indent = line.len() + 3 * line.matches('\t').count();
                self.items.push((
                    indent.max(self.items.last().map_or(0, |(outer, _)| outer + 1)),
                    false,
                ));
                let marker = self.source[at..]
                    .split(char::is_whitespace)
                    .next()
                    .unwrap_or_default();
                self.text.push_verbatim(marker, at, false);
                self.text.space();
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::FootnoteDefinition(label) => {
                self.text.push(&(notes::mark(label) + " "), at, false)
            }
            Tag::Table(_) | Tag::Heading { .. } => self.end_block(),
            Tag::Emphasis | Tag::Strong => self.emphasis += 1,
            Tag::Image { dest_url, .. } => {
                self.picture_file = dest_url.to_string();
                self.hidden += 1;
                self.picture = Some(String::new());
            }
            Tag::Strikethrough => self.strike(at),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, start: usize) -> Result<(), Refusal> {
        match tag {
            TagEnd::Paragraph | TagEnd::DefinitionListDefinition => self.end_block(),
            TagEnd::DefinitionListTitle => self
                .reading
                .blocks
                .push(Block::Heading(DEFINED_TERM, std::mem::take(&mut self.text))),
            TagEnd::Item => {
                self.end_block();
                self.items.pop();
            }
            TagEnd::Heading(level) => self.reading.blocks.push(Block::Heading(
                level as usize + usize::from(self.lesser_headings.contains(&start)),
                std::mem::take(&mut self.text),
            )),
            TagEnd::TableCell => self
                .rows
                .last_mut()
                .into_iter()
                .for_each(|row| row.push(std::mem::take(&mut self.text))),
            TagEnd::Table => self
                .reading
                .blocks
                .push(Block::Table(std::mem::take(&mut self.rows))),
            TagEnd::Emphasis | TagEnd::Strong => self.emphasis = self.emphasis.saturating_sub(1),
            TagEnd::Strikethrough => self.hidden = self.hidden.saturating_sub(1),
            TagEnd::Image => {
                self.hidden = self.hidden.saturating_sub(1);
                let description = self.picture.take().unwrap_or_default();
                // In a cell, a picture that cannot be named is neither a yes nor a blank.
                let is_answer = self.rows.len() > 1
                    && self.text.is_empty()
                    && self.source[start..]
                        .split_once(')')
                        .is_some_and(|(_, rest)| rest.trim_start().starts_with('|'));
                let symbol = symbols::pictured(&description, [self.picture_file.as_str()])
                    .or(is_answer.then_some("?"))
                    .filter(|_| self.hidden == 0);
                self.text.push(symbol.unwrap_or_default(), start, false);
            }
            TagEnd::HtmlBlock => {
                self.end_block();
                self.conceal_blocks();
                let inner = html::read(&std::mem::take(&mut self.html), start)?;
                inner
                    .warnings
                    .iter()
                    .for_each(|warning| self.reading.warn(warning));
                self.reading.blocks.extend(inner.blocks);
                self.reading.margins.extend(inner.margins);
            }
            _ => {}
        }
        Ok(())
    }

    /// A tag on a line of its own hides or strikes out the blocks up to its end.
    fn conceal_blocks(&mut self) {
        let markup = self.html.trim().to_lowercase();
        let closes = |(element, _): &mut (String, usize)| markup.contains(&format!("</{element}"));
        if let Some((_, first)) = self.concealing.take_if(closes) {
            let within = self.reading.blocks[first..].iter_mut();
            within
                .flat_map(Block::texts_mut)
                .for_each(|text| text.flag_from(0, Caveat::Hidden));
        } else if !markup.contains("</")
            && let html::Inline::Conceals(element) = html::inline(&markup)
        {
            self.concealing
                .get_or_insert((element, self.reading.blocks.len()));
        }
    }

    /// A footnote may limit the sentence that cites it, so it goes right after that one.
    fn place_note(&mut self, label: &str, note: Text) {
        let place = self
            .note_places
            .iter()
            .find(|(cited, _)| cited == label)
            .map_or(self.reading.blocks.len(), |(_, place)| *place);
        self.reading.blocks.insert(
            place,
            Block::Note {
                label: label.to_lowercase().replace(' ', "-"),
                text: note,
            },
        );
        self.note_places
            .iter_mut()
            .filter(|(_, later)| *later >= place)
            .for_each(|(_, later)| *later += 1);
    }

    fn strike(&mut self, at: usize) {
        self.struck_at = at;
        self.hidden += 1;
        self.text.omit();
        self.reading.warn(STRUCK_OUT);
    }

    fn inline_html(&mut self, markup: &str, at: usize) {
        if let Some(element) = &self.hiding {
            if markup.starts_with(&format!("</{element}")) {
                self.hiding = None;
                self.hidden = self.hidden.saturating_sub(1);
            }
            return;
        }
        match html::inline(markup) {
            html::Inline::Symbol(symbol) if self.hidden == 0 => {
                return self.text.push(symbol, at, false);
            }
            html::Inline::Conceals(element) => {
                self.hiding = Some(element);
                return self.strike(at);
            }
            _ => {}
        }
        match markup
            .trim_start_matches('<')
            .split(['>', ' '])
            .next()
            .unwrap_or_default()
        {
            "b" | "strong" | "i" | "em" => self.emphasis += 1,
            "/b" | "/strong" | "/i" | "/em" => self.emphasis = self.emphasis.saturating_sub(1),
            "sup" => self.raised_from = Some(self.text.as_str().len()),
            "/sup" => {
                if let Some(start) = self.raised_from.take() {
                    notes::mark_raised(&mut self.text, start);
                }
            }
            "li" => self.text.push(" • ", at, false),
            "br" | "br/" => self.text.space(),
            _ => {}
        }
    }

    /// "(a)" and "3.1" at the start of a line open an item, though Markdown does not know them.
    fn line_break(&mut self, next: usize) {
        let line = self.source[next..]
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches([' ', '\t', '>', '*', '_']);
        let before = self.text.as_str();
        let may_end =
            plain::ends_clause(before) || read_marker(before).is_some() && before.len() < 60;
        let own_line = self.source[..next]
            .trim_end()
            .rfind('\n')
            .map_or(0, |end| end + 1);
        if before.len() <= 2 && opens_entry(&self.source[own_line..]) {
            self.text.push(" = ", next, false);
        } else if plain::opens_option(line)
            || before.contains(" = ") && opens_entry(&self.source[next..])
            || may_end && read_marker(&line.replace('*', "")).is_some()
            || may_end
                && notes::opens_note(
                    &line
                        .replace('\\', "")
                        .replace("<sup>", "[^")
                        .replace("</sup>", "]"),
                )
            || self.text.is_all_emphasised() && !line.starts_with(char::is_lowercase)
        {
            self.end_block();
        } else {
            self.text.space();
        }
    }

    fn code(&mut self, kind: &CodeBlockKind, range: std::ops::Range<usize>) {
        if *kind == CodeBlockKind::Indented {
            return self
                .reading
                .blocks
                .extend(plain::read(&self.source[range.clone()], range.start));
        }
        let body = self.source[range.clone()]
            .split_once('\n')
            .map_or("", |(_, body)| body);
        if is_notice(body) {
            let mut blocks = plain::read(
                body.trim_end().trim_end_matches(['`', '~']),
                range.end - body.len(),
            );
            blocks
                .iter_mut()
                .flat_map(Block::texts_mut)
                .for_each(|text| text.flag_from(0, Caveat::Verbatim));
            return self.reading.blocks.extend(blocks);
        }
        let mut offset = range.start;
        for line in self.source[range].split_inclusive('\n') {
            if !line.trim_start().starts_with(['`', '~']) {
                let mut text = Text::default();
                text.push_verbatim(line, offset, false);
                self.reading.blocks.push(Block::Literal(text));
            }
            offset += line.len();
        }
    }

    fn end_block(&mut self) {
        let mut text = std::mem::take(&mut self.text);
        text.keep_place_of_lead_in(self.struck_at);
        // An inline tag that is never closed must not hide the rest of the document.
        (self.hidden, self.hiding) = (0, None);
        self.reading.blocks.extend(Block::within(
            self.items
                .last_mut()
                .map(|(depth, started)| (*depth, started)),
            text,
        ));
        self.note_places.extend(
            self.cited_notes
                .drain(..)
                .map(|label| (label, self.reading.blocks.len())),
        );
    }
}
