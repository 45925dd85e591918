//! From blocks to units: numbering, nesting and headings, recovered the same way for every format.

mod numbered;
mod shapes;
mod tables;

pub use shapes::has_modal;
use shapes::{bare_number, could_be_heading, is_label, is_noun_phrase, is_title_case};

use super::block::{Block, DEEPEST_NESTING, DEFINED_TERM, Origins};
use super::marker::{Counter, Marker, Style, read_marker};
use super::notes::{self, Notes};
use super::tables::continue_table;
use super::text::Text;
use super::{Unit, UnitKind, choices, sentences};
use crate::lexicon::{self, list};
use crate::policy::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// A heading by markup, with its level.
    Heading(usize),
    /// A heading by its looks alone, and whether it is in capitals.
    Title(bool),
    /// A line that is only a bold label, and whether it is a question.
    Label(bool),
    /// A paragraph with a marker, or an item of a marked-up list at some depth.
    Marked(Option<usize>),
    Plain,
}

/// A block that later blocks may belong to.
#[derive(Clone)]
struct Open {
    role: Role,
    marker: Option<Marker>,
    section: Option<String>,
    heading: Option<usize>,
    last: Option<usize>,
}

/// A table's header and rows, each with its unit. Its notes are known only at the end of the document.
struct Grid {
    header: (usize, Vec<Text>),
    rows: Vec<(usize, Vec<Text>)>,
}

struct Outline<'a> {
    origins: &'a Origins,
    line_starts: Vec<usize>,
    units: Vec<Unit>,
    open: Vec<Open>,
    /// The blocks that were open at a figure's caption. Its labels look like titles, and must not end their numbering.
    interrupted: Option<Vec<Open>>,
    paragraph: usize,
    notes: Notes,
    grids: Vec<Grid>,
}

pub fn build(mut blocks: Vec<Block>, origins: &Origins) -> Vec<Unit> {
    choices::settle(&mut blocks);
    blocks.dedup_by(|next, last| match (last, next) {
        (Block::Table(rows), Block::Table(more)) => continue_table(rows, more),
        _ => false,
    });
    let line_starts = match origins {
        Origins::Bytes(source) => source.match_indices('\n').map(|(at, _)| at + 1).collect(),
        _ => Vec::new(),
    };
    let mut outline = Outline {
        origins,
        line_starts,
        units: Vec::new(),
        open: Vec::new(),
        interrupted: None,
        paragraph: 0,
        notes: Notes::default(),
        grids: Vec::new(),
    };
    for block in notes::separate(blocks) {
        outline.paragraph += 1;
        match block {
            Block::Heading(level, text) => outline.heading(level, &text),
            Block::Paragraph(text) => outline.paragraph(&text, None),
            Block::Item { depth, text } => outline.paragraph(&text, Some(depth)),
            Block::Continuation { depth, text } if read_marker(text.as_str()).is_some() => {
                outline.paragraph(&text, Some(depth + 1))
            }
            Block::Continuation { depth, text } => {
                outline.close_while(
                    |open| matches!(open.role, Role::Marked(Some(deeper)) if deeper > depth),
                );
                outline.sentences(&text, UnitKind::Sentence, outline.parent_within_top());
            }
            Block::Field(text) => outline.field(&text),
            Block::Note { label, text } => outline.note(label, &text),
            Block::Margin(text) => {
                outline.open.clear();
                outline.sentences(&text, UnitKind::Sentence, None);
            }
            Block::Table(rows) => outline.table(rows),
            Block::Literal(text) => {
                _ = outline.add(UnitKind::Literal, &text, outline.parent_within_top())
            }
        }
    }
    outline.notes.attach(&mut outline.units);
    outline.finish_tables();
    outline.units
}

impl Outline<'_> {
    fn close_while(&mut self, test: impl Fn(&Open) -> bool) {
        while self.open.pop_if(|open| test(open)).is_some() {}
    }

    /// What an item nested in the open blocks stands under.
    fn parent(&self) -> Option<usize> {
        let introduces =
            |open: &Open, last: &usize| open.role != Role::Plain || self.units[*last].is_lead_in();
        self.open.iter().rev().find_map(|open| {
            open.last
                .filter(|last| introduces(open, last))
                .or(open.heading)
        })
    }

    /// What a further sentence of the innermost open block stands under.
    fn parent_within_top(&self) -> Option<usize> {
        let open = self.open.last()?;
        open.heading.or_else(|| self.units[open.last?].parent)
    }

    fn push(&mut self, role: Role, marker: Option<Marker>) {
        self.open.truncate(DEEPEST_NESTING);
        let outer = self.open.last().and_then(|open| open.section.clone());
        let section = marker.as_ref().map_or(outer.clone(), |marker| {
            marker.number_under(outer.as_deref())
        });
        self.open.push(Open {
            role,
            marker,
            section,
            heading: None,
            last: None,
        });
    }

    fn add(&mut self, kind: UnitKind, text: &Text, parent: Option<usize>) -> Option<usize> {
        let (first, last) = text.origins()?;
        let (line, page, span) = match self.origins {
            Origins::Bytes(source) => {
                let span = Span::new(first, source.ceil_char_boundary(last.max(first) + 1));
                (
                    Some(self.line_starts.partition_point(|&start| start <= first) + 1),
                    None,
                    Some(span),
                )
            }
            Origins::Lines => (Some(first), None, None),
            Origins::Pages => (None, Some(first), None),
            Origins::Nothing => (None, None, None),
        };
        let opening = text.first_emphasis().filter(|range| {
            (range.start <= "The term \"".len()
                || [" are ", " is ", " means "]
                    .iter()
                    .any(|verb| text.as_str()[range.end..].starts_with(verb)))
                && !text.is_all_emphasised()
        });
        for label in text.citations() {
            self.notes.cite(self.units.len(), label);
        }
        self.units.push(Unit {
            kind,
            text: text.as_str().into(),
            section: self.open.last().and_then(|open| open.section.clone()),
            line,
            page,
            span,
            parent,
            paragraph: self.paragraph,
            marked_term: opening.map(|range| text.as_str()[range].into()),
            notes: Vec::new(),
            caveat: text.caveat(),
        });
        Some(self.units.len() - 1)
    }

    fn add_heading(&mut self, text: &Text, parent: Option<usize>) -> Option<usize> {
        let heading = self.add(UnitKind::Heading, text, parent).or(parent);
        self.open.last_mut()?.heading = heading;
        heading
    }

    fn heading(&mut self, level: usize, text: &Text) {
        let (marker, rest) = match read_marker(text.as_str()).or_else(|| bare_number(text.as_str()))
        {
            Some((readings, length)) => (readings.into_iter().next(), text.rest(length)),
            None => (None, text.clone()),
        };
        self.interrupted = None;
        self.close_while(|open| !matches!(open.role, Role::Heading(outer) if outer < level));
        let parent = self.parent();
        // A heading's plain number is its whole number, whatever stands above it.
        let whole = |marker: Marker| {
            if marker.style == Style::Dotted(Counter::Digits) {
                Marker {
                    style: Style::Decimal(1),
                    ..marker
                }
            } else {
                marker
            }
        };
        self.push(Role::Heading(level), marker.map(whole));
        if rest.is_empty() {
            self.add_heading(text, parent);
        } else if has_modal(rest.as_str())
            && rest.as_str().ends_with(['.', ':'])
            && !could_be_heading(rest.as_str())
        {
            // Contracts often set whole clauses in a heading style.
            self.body(&rest, UnitKind::Sentence, parent);
        } else if let Some(heading) = self
            .add_heading(&rest, parent)
            .filter(|_| level == DEFINED_TERM)
        {
            self.units[heading].marked_term = Some(rest.as_str().into());
        }
    }

    fn paragraph(&mut self, text: &Text, depth: Option<usize>) {
        let mut rest = text.clone();
        let mut marked = false;
        while let Some((readings, length)) =
            read_marker(rest.as_str()).or_else(|| self.numbered_title(&rest).filter(|_| !marked))
        {
            let after = rest.rest(length);
            let is_bullet = matches!(readings[0].style, Style::Bullet(_));
            // The typed "(a)" in "- (a) text" is the marker that counts.
            if !(is_bullet && read_marker(after.as_str()).is_some()) {
                let names_a_part = matches!(readings[0].style, Style::Named(_));
                self.open_marked(readings, depth.filter(|_| !marked));
                marked = true;
                if after.is_empty() && names_a_part {
                    break;
                }
            }
            rest = after;
        }
        if marked {
            return self.body(&rest, UnitKind::Item, self.parent());
        }
        if rest.is_empty() {
            return;
        }
        let words = rest.as_str();
        if is_label(&rest) {
            return self.label(&rest);
        }
        if words.ends_with(".]") && words.rfind('[') == Some(0) {
            // A drafter's note between two items neither ends their list nor leads in to the next.
            return self.aside(&rest);
        }
        let completes = words.starts_with(char::is_lowercase)
            && self
                .units
                .last()
                .is_some_and(|last| last.is_lead_in() || last.kind == UnitKind::Item);
        let awaited = self.open.last().is_some_and(|open| {
            open.last
                .is_some_and(|last| self.units[last].text.ends_with(':'))
                || open.role == Role::Label(false)
                    && !words.ends_with(['.', '?', '!'])
                    && !rest.is_all_emphasised()
                || matches!(
                    open.marker,
                    Some(Marker {
                        style: Style::Bullet(' '),
                        ..
                    })
                ) && open.last.is_some_and(|last| self.units[last].is_lead_in())
        });
        if awaited && !has_modal(words) && !words.ends_with(':') {
            // A list typed without markers, one item a line.
            self.open_marked(
                vec![Marker {
                    style: Style::Bullet(' '),
                    value: 0,
                    label: String::new(),
                }],
                None,
            );
            return self.body(&rest, UnitKind::Item, self.parent());
        }
        if completes
            && let Some(lead_in) = self.open.iter().rposition(|open| {
                open.last
                    .is_some_and(|last| self.units[last].text.ends_with(':'))
            })
        {
            // Words after a list that finish its lead-in.
            self.open.truncate(lead_in + 1);
            self.add(UnitKind::Sentence, &rest, self.parent());
            return;
        }
        if matches!(&lexicon::words(words)[..], [word, number, ..] if ["figure", "table"].contains(&word.as_str()) && number.parse::<u8>().is_ok())
            && !has_modal(words)
        {
            self.add(UnitKind::Literal, &rest, self.parent_within_top());
            return;
        }
        let unpunctuated = !words.trim_end_matches(['"', ')']).ends_with(['.', ':']);
        let explains_mark = words.split(' ').nth(1) == Some("=");
        if could_be_heading(words)
            && !explains_mark
            && !words.starts_with(char::is_lowercase)
            && (unpunctuated || rest.is_all_emphasised() && !words.ends_with(':'))
            && self.run_in(&rest).is_none_or(|end| end == words.len())
        {
            return self.title(&rest);
        }
        self.close_paragraphs();
        let parent = self.parent_within_top();
        self.push(Role::Plain, None);
        self.body(&rest, UnitKind::Sentence, parent);
    }

    /// Closes the paragraphs and items that a new paragraph does not belong to.
    fn close_paragraphs(&mut self) {
        self.close_while(|open| match (open.role, &open.marker) {
            (Role::Marked(None), Some(marker)) => {
                open.heading.is_none()
                    && !matches!(
                        marker.style,
                        Style::Decimal(_) | Style::Named(_) | Style::Dotted(Counter::Digits)
                    )
            }
            (Role::Marked(_), _) => open.last.is_some() || open.heading.is_none(),
            (role, _) => role == Role::Plain,
        });
    }

    /// A label ends the one before it, but an answer's label stands under its question.
    fn label(&mut self, text: &Text) {
        let asks = text.as_str().ends_with('?');
        let ended = self
            .open
            .iter()
            .position(|open| matches!(open.role, Role::Label(asked) if asks || !asked));
        self.open.truncate(ended.unwrap_or(usize::MAX));
        self.close_paragraphs();
        let parent = self.parent_within_top();
        self.push(Role::Label(asks), None);
        self.add_heading(text, parent);
    }

    fn field(&mut self, text: &Text) {
        self.add(UnitKind::Sentence, text, self.parent_within_top());
    }

    /// "4 Customer accounts", with no dot after the number.
    fn numbered_title(&self, text: &Text) -> Option<(Vec<Marker>, usize)> {
        bare_number(text.as_str()).filter(|(_, length)| {
            could_be_heading(&text.as_str()[*length..])
                && !text
                    .as_str()
                    .ends_with(|last: char| last == '.' || last.is_ascii_digit())
        })
    }

    fn title(&mut self, text: &Text) {
        let capitals = !text.as_str().contains(char::is_lowercase);
        let names_the_open_part = |open: &Open| {
            open.last.is_none()
                && matches!(
                    open.marker,
                    Some(Marker {
                        style: Style::Named(_),
                        ..
                    })
                )
                && open.heading.is_none_or(|heading| {
                    heading + 1 == self.units.len()
                        && read_marker(&self.units[heading].text).is_some()
                })
        };
        if self.open.last().is_some_and(names_the_open_part) {
            self.add_heading(text, self.parent());
            return;
        }
        let is_outer = |open: &Open| match (open.role, &open.marker) {
            (Role::Heading(_), _) => true,
            (Role::Title(outer), _) => outer && !capitals,
            (
                _,
                Some(Marker {
                    style: Style::Named(_),
                    ..
                }),
            ) => !capitals || !list("glossary-headings").occurs_in(&lexicon::words(text.as_str())),
            _ => false,
        };
        if self
            .units
            .last()
            .is_some_and(|last| last.kind == UnitKind::Literal && last.text.starts_with("Figure"))
        {
            self.interrupted = Some(self.open.clone());
        }
        self.close_while(|open| !is_outer(open));
        let parent = self.parent();
        self.push(Role::Title(capitals), None);
        self.add_heading(text, parent);
    }

    /// The length of the heading that a paragraph starts with, as in "USE OF DATA. The Recipient shall".
    fn run_in(&self, text: &Text) -> Option<usize> {
        let words = text.as_str();
        let stop = sentences::split(words).first()?.end;
        let plain_stop = words.find(". ").map(|at| at + 1).filter(|&at| {
            at < stop
                && is_title_case(&words[..at])
                && !words[..at - 1].contains('.')
                && words[..at]
                    .rsplit(' ')
                    .next()
                    .is_some_and(|last| last.len() > 4)
        });
        let label = words[..stop].find(": ").map(|at| at + 1);
        let emphasised = text
            .first_emphasis()
            .filter(|range| range.start == 0)
            .map(|range| range.end);
        let dashed = emphasised.and_then(|end| {
            [" - ", " – ", " — "]
                .iter()
                .find(|dash| words[end..].starts_with(**dash))
                .map(|dash| end + dash.len() - 1)
        });
        let in_glossary = self
            .open
            .iter()
            .filter_map(|open| open.heading)
            .any(|heading| {
                list("glossary-headings").occurs_in(&lexicon::words(&self.units[heading].text))
            });
        let followed_by_rule = |end: usize| {
            end < words.len()
                && is_noun_phrase(&words[..end])
                && !lexicon::words(&words[..end])
                    .iter()
                    .any(|word| list("finite-verbs").has(word) || list("articles").has(word))
        };
        [label, dashed, plain_stop, Some(stop)]
            .into_iter()
            .flatten()
            .find(|&end| {
                let title = &words[..end];
                let set_off = is_title_case(title)
                    || emphasised.is_some_and(|emphasised| emphasised + 4 >= end);
                let is_term = in_glossary
                    && end < words.len()
                    && lexicon::words(title).len() <= 6
                    && !list("defining-verbs").occurs_in(&lexicon::words(title));
                let is_item = end == words.len() && title.ends_with(':')
                    || Some(end) == label
                        && sentences::inline_items(&words[..stop]).first() == Some(&(end + 1));
                let is_answer = ["Yes.", "No."].contains(&words);
                could_be_heading(title)
                    && !is_answer
                    && !is_item
                    && (set_off
                        || is_term
                        || title.starts_with(char::is_uppercase) && followed_by_rule(end))
            })
    }

    /// The text of the block just opened.
    fn body(&mut self, text: &Text, kind: UnitKind, parent: Option<usize>) {
        let words = text.as_str();
        // The items of "It is policy that:" are whole sentences, so a fragment among them is a heading.
        let completes_lead_in = parent.is_some_and(|parent| {
            self.units[parent].is_lead_in() && !self.units[parent].text.ends_with("that:")
        });
        let numbered = self
            .open
            .last()
            .and_then(|open| open.marker.as_ref())
            .is_some_and(|marker| {
                matches!(marker.style, Style::Decimal(_) | Style::Named(_))
                    || marker.style == Style::Dotted(Counter::Digits)
                        && self
                            .open
                            .last()
                            .is_some_and(|open| open.role == Role::Marked(None))
            });
        let bare_title = (numbered || kind == UnitKind::Item && is_title_case(words))
            && could_be_heading(words)
            && words.starts_with(char::is_uppercase)
            && !words.ends_with(['.', ':'])
            && self.run_in(text).is_none();
        let is_bullet = matches!(
            self.open.last(),
            Some(Open {
                marker: Some(Marker {
                    style: Style::Bullet(_),
                    ..
                }),
                ..
            })
        );
        let run_in = if bare_title {
            Some(words.len())
        } else {
            self.run_in(text)
        };
        match run_in.filter(|&end| {
            !(completes_lead_in || is_bullet)
                || end < words.len()
                    && (!completes_lead_in
                        || has_modal(&words[end..])
                        || text.first_emphasis().is_some())
        }) {
            Some(end) => {
                let heading = self.add_heading(&text.slice(0..end), parent);
                let rest = text.rest(end);
                match read_marker(rest.as_str()) {
                    Some(_) => self.paragraph(&rest, None),
                    None => self.sentences(&rest, UnitKind::Sentence, heading),
                }
            }
            None => self.sentences(text, kind, parent),
        }
    }

    fn sentences(&mut self, text: &Text, mut kind: UnitKind, parent: Option<usize>) {
        for range in sentences::split(text.as_str()) {
            let sentence = text.slice(range);
            let items = sentences::inline_items(sentence.as_str());
            let own = sentence.slice(0..items.first().copied().unwrap_or(sentence.as_str().len()));
            let added = self.add(
                std::mem::replace(&mut kind, UnitKind::Sentence),
                &own,
                parent,
            );
            let section = self.open.last().and_then(|open| open.section.clone());
            for (index, &start) in items.iter().enumerate() {
                let item = sentence.slice(
                    start
                        ..items
                            .get(index + 1)
                            .copied()
                            .unwrap_or(sentence.as_str().len()),
                );
                let (label, length) =
                    item.as_str().split_once(')').map_or(("", 0), |(label, _)| {
                        (label.trim_start_matches('('), label.len() + 1)
                    });
                if let Some(unit) = self.add(UnitKind::Item, &item.rest(length), added.or(parent)) {
                    self.units[unit].section = Some(format!(
                        "{}({label})",
                        section.as_deref().unwrap_or_default()
                    ));
                }
            }
            if let Some(open) = self.open.last_mut() {
                open.last = added.or(open.last);
            }
        }
    }

    fn note(&mut self, label: String, text: &Text) {
        let first = self.units.len();
        self.aside(text);
        self.notes.define(label, first..self.units.len());
    }

    /// Sentences that leave the open blocks as they are.
    fn aside(&mut self, text: &Text) {
        let heading = self.open.iter().rev().find_map(|open| open.heading);
        self.push(Role::Plain, None);
        self.sentences(text, UnitKind::Sentence, heading);
        self.open.pop();
    }
}
