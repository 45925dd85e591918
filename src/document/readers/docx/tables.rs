//! Word's tables.

use super::styles::ground_under;
use super::{Reader, TRACKED, Version, is_tracked, shows_placeholder};
use crate::document::Caveat;
use crate::document::block::Block;
use crate::document::readers::grid::Grid;
use crate::document::readers::numbering::value;
use crate::document::readers::package::descendants;
use crate::document::text::Text;
use crate::xml::Element;

fn continues(cell: &Element, merge: &str) -> bool {
    let merge = cell.child("tcPr").and_then(|own| own.child(merge));
    merge.is_some_and(|merge| merge.attribute("val") != Some("restart"))
}

fn span(owner: &Element, properties: &str, name: &str) -> Option<usize> {
    value(owner.child(properties)?, name)?.parse().ok()
}

impl<'a> Reader<'a> {
    pub(super) fn table(&mut self, table: &'a Element) -> Vec<Block> {
        let outside = self.within;
        self.within.table_style = table.child("tblPr").and_then(|own| value(own, "tblStyle"));
        let ground = table.all("tblPr").fold(outside.ground, ground_under);
        let ground = ground.filter(|_| !self.styles.shades(self.within.table_style));
        let rows = descendants(table, "tr");
        let is_frame = rows.iter().all(|row| descendants(row, "tc").len() == 1);
        let (mut grid, mut after) = (Grid::default(), Vec::new());
        for &row in &rows {
            self.within.ground = row.all("tblPrEx").fold(ground, ground_under);
            let is_changed = row.child("trPr").is_some_and(is_tracked);
            self.within.caveat = is_changed
                .then_some(Caveat::PendingChange)
                .or(outside.caveat);
            if is_changed {
                self.reading.warn(TRACKED);
            }
            if is_frame {
                let cells = descendants(row, "tcPr").into_iter();
                self.within.ground = cells.fold(self.within.ground, ground_under);
                after.extend(self.blocks(row));
            } else {
                self.row(row, &mut grid, &mut after);
            }
        }
        self.within = outside;
        let mut tables = Vec::from_iter((!is_frame).then(|| grid.finish()));
        // Under a header that is being changed, the rows are read once more with the header as it was.
        if let Some(table) = tables.first_mut().filter(|_| is_tracked(rows[0])) {
            let earlier = table[1..].to_vec();
            table.remove(1);
            tables.push(earlier);
        }
        tables.into_iter().map(Block::Table).chain(after).collect()
    }

    /// A row with tracked changes is followed by the row as it was.
    fn row(&mut self, row: &'a Element, grid: &mut Grid, after: &mut Vec<Block>) {
        let cells = descendants(row, "tc");
        let versions = [Version::Accepted, Version::Rejected];
        for version in versions.into_iter().take(1 + usize::from(is_tracked(row))) {
            grid.start_row();
            if let Some(skipped) = span(row, "trPr", "gridBefore").filter(|skipped| *skipped > 0) {
                grid.add(Text::default(), skipped, 1);
            }
            let mut left = Text::default();
            for &cell in &cells {
                let mut text = match (continues(cell, "vMerge"), continues(cell, "hMerge")) {
                    (true, _) => grid.above(),
                    (_, true) => left,
                    _ => Text::default(),
                };
                match version {
                    Version::Accepted => self.cell(cell, &mut text, after),
                    Version::Rejected => self.earlier_cell(cell, &mut text),
                }
                let is_placeholder = |control: &Element| {
                    shows_placeholder(control)
                        && descendants(control, "tc")
                            .iter()
                            .any(|inner| std::ptr::eq(*inner, cell))
                };
                if row.all("sdt").any(is_placeholder) {
                    text.flag_from(0, Caveat::Placeholder);
                }
                left = text.clone();
                grid.add(text, span(cell, "tcPr", "gridSpan").unwrap_or(1), 1);
            }
        }
    }

    fn cell(&mut self, cell: &'a Element, text: &mut Text, after: &mut Vec<Block>) {
        let outside = self.within;
        self.within.accepted_only = true;
        self.within.ground = cell.all("tcPr").fold(outside.ground, ground_under);
        for mut block in self.blocks(cell) {
            match block {
                Block::Table(_) | Block::Note { .. } => after.push(block),
                _ => block
                    .texts_mut()
                    .into_iter()
                    .for_each(|line| text.append_line(line)),
            }
        }
        self.within = outside;
        if is_tracked(cell) && text.is_empty() {
            text.push("—", 0, false);
        }
        // Words that are only deleted leave nothing else to carry the caveat.
        if is_tracked(cell) && text.caveat().is_none() {
            text.flag_from(0, Caveat::PendingChange);
        }
    }

    fn earlier_cell(&mut self, cell: &'a Element, text: &mut Text) {
        let (fields, ground) = (self.fields.clone(), self.within.ground.take());
        for paragraph in descendants(cell, "p") {
            text.space();
            self.runs(
                paragraph,
                self.styles.of_paragraph(paragraph),
                Version::Rejected,
                text,
            );
        }
        (self.fields, self.within.ground) = (fields, ground);
        if is_tracked(cell) && text.is_empty() {
            text.push("—", 0, false);
        }
        text.flag_from(0, Caveat::PendingChange);
    }
}
