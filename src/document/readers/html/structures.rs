//! HTML's lists and tables.

use scraper::ElementRef;

use super::Reader;
use super::looks::has_class;
use crate::document::block::{Block, Refusal};
use crate::document::readers::grid::Grid;
use crate::document::readers::numbering::count_as;
use crate::document::text::Text;
use crate::document::{notes, symbols};

/// A list within a list is deeper than any indent.
const NESTING_STEP: usize = 1000;

impl Reader<'_> {
    pub(super) fn list(&mut self, list: ElementRef, depth: usize) -> Result<(), Refusal> {
        self.end_block();
        let mut number = list
            .attr("start")
            .and_then(|start| start.parse().ok())
            .unwrap_or(1usize);
        let is_notes = |outer: ElementRef| {
            has_class(outer, &["footnotes", "references"])
                || outer.attr("role") == Some("doc-endnotes")
        };
        let lists_notes = is_notes(list)
            || list
                .parent()
                .and_then(ElementRef::wrap)
                .is_some_and(is_notes);
        for item in list.child_elements() {
            let look = self.styles.look(item);
            if !self.shows(item, &look) {
                continue;
            }
            let is_item = item.value().name() == "li";
            let indent = if is_item {
                look.indent(item).min(NESTING_STEP - 1)
            } else {
                0
            };
            self.items
                .push(((self.items.len() + 1) * NESTING_STEP + indent, !is_item));
            if is_item {
                number = item
                    .attr("value")
                    .and_then(|value| value.parse().ok())
                    .unwrap_or(number);
                self.push(&match list.value().name() {
                    "ol" if lists_notes => notes::mark(&number.to_string()) + " ",
                    "ol" => count_as(number, list.attr("type").unwrap_or("1")) + ". ",
                    _ => "• ".into(),
                });
                let state = item
                    .attr("aria-checked")
                    .or(item.attr("data-checked"))
                    .or(item
                        .attr("data-list")
                        .filter(|kind| kind.ends_with("checked")));
                let has = |name: &str| item.value().classes().any(|class| class == name);
                let is_task = (item.attr("data-inline-task-id").is_some() || has("unchecked"))
                    .then(|| has("checked"));
                if let Some(ticked) = state
                    .map(|state| ["true", "checked"].contains(&state))
                    .or(is_task)
                {
                    self.push(symbols::checkbox(ticked));
                }
                number = number.saturating_add(1);
            }
            self.visit(item, false, depth + 1)?;
            self.items.pop();
        }
        Ok(())
    }

    pub(super) fn table(&mut self, table: ElementRef, depth: usize) -> Result<(), Refusal> {
        self.end_block();
        let mut grid = Grid::default();
        let parts = table
            .descendants()
            .filter_map(ElementRef::wrap)
            .filter(|part| {
                ["caption", "tr"].contains(&part.value().name()) || part.attr("role") == Some("row")
            });
        let outer_paint = self.paint;
        for part in parts {
            let mut line = std::iter::once(part).chain(part.parent().and_then(ElementRef::wrap));
            if !line.all(|each| self.shows(each, &self.styles.look(each))) {
                continue;
            } else if part.value().name() == "caption" {
                self.element(part, false, depth + 1)?;
                continue;
            }
            grid.start_row();
            let line = part
                .parent()
                .and_then(ElementRef::wrap)
                .into_iter()
                .chain([part]);
            self.paint = line.fold(outer_paint, |paint, each| {
                paint.within(each, &self.styles.look(each))
            });
            for cell in part.child_elements() {
                // The cells after it move up into its place.
                let look = self.styles.look(cell);
                if (look.get("display") == "none" || cell.attr("hidden").is_some())
                    && !self.shows(cell, &look)
                {
                    self.text = Text::default();
                    continue;
                }
                let span = |name| {
                    cell.attr(name)
                        .and_then(|count| count.parse().ok())
                        .unwrap_or(1)
                };
                self.end_block();
                self.inline += 1;
                self.visit(cell, false, depth + 1)?;
                self.inline -= 1;
                let text = std::mem::take(&mut self.text);
                grid.add(text, span("colspan"), span("rowspan"));
            }
        }
        self.paint = outer_paint;
        self.reading.blocks.push(Block::Table(grid.finish()));
        Ok(())
    }
}
