//! The units of a table.

use std::sync::Arc;

use super::{Grid, Outline, Role};
use crate::document::block::DEFINED_TERM;
use crate::document::marker::read_marker;
use crate::document::tables::{Part, Passage, arrange, joined};
use crate::document::text::Text;
use crate::document::{Caveat, Cell, Row, Table, UnitKind, sentences};
use crate::lexicon::{self, list};

impl Outline<'_> {
    pub(super) fn table(&mut self, rows: Vec<Vec<Text>>) {
        // A table after a list is no part of its last item, unless that announces it.
        let last = self.open.last().and_then(|open| open.last);
        let ends_list = last.map(|last| &self.units[last]).is_some_and(|last| {
            last.kind == UnitKind::Item
                && !last.text.ends_with(':')
                && !list("list-announcers").occurs_in(&lexicon::words(&last.text))
                && last
                    .parent
                    .is_some_and(|parent| self.units[parent].is_lead_in())
        });
        if ends_list {
            self.close_paragraphs();
        }
        for part in arrange(rows) {
            self.paragraph += 1;
            match part {
                Part::Paragraph(text) => self.paragraph(&text, None),
                Part::Field(text) => self.field(&text),
                Part::Passage(passage) => self.passage(passage),
                Part::Aside(text) => {
                    _ = self.add(UnitKind::Literal, &text, self.parent_within_top())
                }
                Part::Header(cells) => {
                    let introduction = self.open.last().and_then(|open| open.last);
                    let unit = self.add(
                        UnitKind::TableHeader,
                        &joined(&cells, " | "),
                        introduction.or_else(|| self.parent()),
                    );
                    self.grids.extend(unit.map(|unit| Grid {
                        header: (unit, cells),
                        rows: Vec::new(),
                    }));
                }
                Part::Row(cells) => {
                    let header = self.grids.last().map(|grid| grid.header.0);
                    let unit = self.add(
                        UnitKind::Row(Row::default()),
                        &joined(&cells, " | "),
                        header,
                    );
                    if let Some((unit, grid)) = unit.zip(self.grids.last_mut()) {
                        grid.rows.push((unit, cells));
                    }
                }
            }
        }
        // What follows a table does not complete the sentence that introduced it.
        if let Some(open) = self.open.last_mut() {
            open.heading = open.heading.or_else(|| self.units[open.last?].parent);
            open.last = None;
        }
    }

    fn passage(
        &mut self,
        Passage {
            labels,
            mut text,
            notes,
        }: Passage,
    ) {
        let outside = self.open.clone();
        let label = format!("cell {}", self.paragraph);
        if !notes.is_empty() {
            for sentence in sentences::split(text.as_str()) {
                text.cite_at(sentence.end - 1, label.clone());
            }
        }
        for name in &labels {
            let parent = self.parent();
            self.push(Role::Heading(DEFINED_TERM), None);
            self.add_heading(name, parent);
        }
        if read_marker(text.as_str()).is_some() {
            self.paragraph(&text, None);
        } else {
            let parent = self.parent();
            self.push(Role::Plain, None);
            self.body(&text, UnitKind::Sentence, parent);
        }
        notes.iter().for_each(|note| self.note(label.clone(), note));
        self.open = outside;
    }

    pub(super) fn finish_tables(&mut self) {
        for Grid { header, rows } in std::mem::take(&mut self.grids) {
            let cells = |(unit, texts): &(usize, Vec<Text>)| {
                texts.iter().map(|text| self.cell(*unit, text)).collect()
            };
            let table = Arc::new(Table {
                header: cells(&header),
                rows: rows.iter().map(cells).collect(),
            });
            // A caveat belongs to its cell.
            self.units[header.0].caveat = None;
            for (unit, _) in rows {
                self.units[unit].kind = UnitKind::Row(Row {
                    table: Arc::clone(&table),
                });
                self.units[unit].caveat = None;
            }
        }
    }

    fn cell(&self, unit: usize, text: &Text) -> Cell {
        let notes: Vec<_> = text
            .citations()
            .map(|label| self.notes.find(unit, label))
            .collect();
        let wording = |note: &std::ops::Range<usize>| {
            let sentences: Vec<&str> = self.units[note.clone()]
                .iter()
                .map(|unit| unit.text.as_str())
                .collect();
            sentences.join(" ")
        };
        Cell {
            text: text.as_str().into(),
            notes: notes.iter().flatten().map(wording).collect(),
            caveat: text
                .caveat()
                .or(notes.contains(&None).then_some(Caveat::MissingNote)),
            emphasised: text.is_all_emphasised(),
        }
    }
}
