//! Tables whose cells span rows and columns. A merged cell's text stands in every place that it covers.

use std::ops::Range;

use crate::document::text::Text;

#[derive(Clone)]
struct Cell {
    text: Text,
    columns: Range<usize>,
    /// How many rows below it are covered too.
    rows_below: usize,
}

#[derive(Default)]
pub struct Grid {
    rows: Vec<Vec<Cell>>,
    /// The cells that reach down into the open row, from right to left.
    hanging: Vec<Cell>,
}

impl Grid {
    pub fn start_row(&mut self) {
        self.end_row();
        let above = self.rows.last().into_iter().flatten().rev();
        self.hanging = above
            .filter(|cell| cell.rows_below > 0)
            .map(|cell| Cell {
                rows_below: cell.rows_below - 1,
                ..cell.clone()
            })
            .collect();
        self.rows.push(Vec::new());
    }

    pub fn add(&mut self, text: Text, columns: usize, rows: usize) {
        let Some(row) = self.rows.last_mut() else {
            return;
        };
        while let Some(cell) = self.hanging.pop_if(|cell| cell.columns.start <= end(row)) {
            row.push(cell);
        }
        let start = end(row);
        row.push(Cell {
            text,
            columns: start..start.saturating_add(columns.max(1)),
            rows_below: rows.saturating_sub(1),
        });
    }

    /// How many columns of the open row are taken, by its own cells or from above.
    pub fn filled(&self) -> usize {
        let own = self.rows.last().map_or(0, |row| end(row));
        let reach = |end: usize, cell: &Cell| {
            if cell.columns.start <= end {
                cell.columns.end
            } else {
                end
            }
        };
        self.hanging.iter().rev().fold(own, reach)
    }

    /// The text above the next cell, for formats that mark a cell as continuing it.
    pub fn above(&self) -> Text {
        match &self.rows[..] {
            [.., above, row] => text_at(above, end(row)),
            _ => Text::default(),
        }
    }

    fn end_row(&mut self) {
        if let Some(row) = self.rows.last_mut() {
            row.extend(self.hanging.drain(..).rev());
        }
    }

    /// Only a column in which some cell starts is kept, so a span of any width costs nothing.
    pub fn finish(mut self) -> Vec<Vec<Text>> {
        self.end_row();
        let cells = self.rows.iter().flatten();
        let mut starts: Vec<usize> = cells.map(|cell| cell.columns.start).collect();
        starts.sort_unstable();
        starts.dedup();
        let texts = |row: &Vec<Cell>| {
            let covered = starts.iter().take_while(|&&column| column < end(row));
            covered.map(|&column| text_at(row, column)).collect()
        };
        self.rows.iter().map(texts).collect()
    }
}

fn end(row: &[Cell]) -> usize {
    row.last().map_or(0, |cell| cell.columns.end)
}

fn text_at(row: &[Cell], column: usize) -> Text {
    row.get(row.partition_point(|cell| cell.columns.end <= column))
        .filter(|cell| cell.columns.contains(&column))
        .map(|cell| cell.text.clone())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_very_wide_cell_moves_no_cell_out_of_its_column() {
        let mut grid = Grid::default();
        for row in [
            &[("a", 900, 1), ("b", 1, 2)][..],
            &[("c", 400, 1), ("d", 500, 1)],
        ] {
            grid.start_row();
            for &(text, columns, rows) in row {
                grid.add(Text::new(text, 0), columns, rows);
            }
        }
        let joined = |row: &Vec<Text>| row.iter().map(Text::as_str).collect::<String>();
        let rows: Vec<String> = grid.finish().iter().map(joined).collect();
        assert_eq!(rows, ["aab", "cdb"]);
    }
}
