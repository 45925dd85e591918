//! Tables whose cells span rows and columns. A merged cell's text stands in every place that it covers.

use crate::document::text::Text;

/// Wider spans are damage, and would only multiply the text.
const WIDEST_SPAN: usize = 256;

#[derive(Default)]
pub struct Grid {
    rows: Vec<Vec<Text>>,
    /// For each column, how many more rows the cell above covers.
    pending: Vec<usize>,
}

impl Grid {
    pub fn start_row(&mut self) {
        self.fill_covered();
        self.rows.push(Vec::new());
    }

    pub fn add(&mut self, text: Text, columns: usize, rows: usize) {
        self.fill_covered();
        let Some(row) = self.rows.last_mut() else {
            return;
        };
        for _ in 0..columns.clamp(1, WIDEST_SPAN) {
            row.push(text.clone());
            self.pending.resize(self.pending.len().max(row.len()), 0);
            self.pending[row.len() - 1] = rows.saturating_sub(1);
        }
    }

    /// The text above the next cell, for formats that mark a cell as continuing it.
    pub fn above(&self) -> Text {
        match &self.rows[..] {
            [.., above, row] => above.get(row.len()).cloned().unwrap_or_default(),
            _ => Text::default(),
        }
    }

    fn fill_covered(&mut self) {
        while let Some(left) = self
            .rows
            .last()
            .and_then(|row| self.pending.get_mut(row.len()))
            .filter(|left| **left > 0)
        {
            *left -= 1;
            let above = self.above();
            self.rows
                .last_mut()
                .into_iter()
                .for_each(|row| row.push(above.clone()));
        }
    }

    pub fn finish(mut self) -> Vec<Vec<Text>> {
        self.fill_covered();
        self.rows
    }
}
