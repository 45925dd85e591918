//! The links between terms as a picture, broad terms on the left.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use quick_xml::escape::escape;

use crate::policy::{Hierarchy, Link, Passage};

const ROW: usize = 26;
const COLUMN: usize = 270;
const LONGEST_LABEL: usize = 32;
const MOST_ROWS: usize = 150;
const MOST_COLUMNS: usize = 4;

struct Drawing<'a> {
    beneath: BTreeMap<&'a str, Vec<&'a Link>>,
    shapes: String,
    rows: usize,
    columns: usize,
}

impl Drawing<'_> {
    /// Draws a term on the next row, and what is beneath it to its right. A term with two parents is drawn twice.
    fn draw(&mut self, term: &str, column: usize) {
        let (x, y) = (column * COLUMN + 1, self.rows * ROW + 2);
        let mut label: String = term.chars().take(LONGEST_LABEL).collect();
        label += if label.len() < term.len() { "…" } else { "" };
        let _ = write!(
            self.shapes,
            r#"<g><title>{}</title><rect x="{x}" y="{y}" width="230" height="21" rx="4"/><text x="{}" y="{}">{}</text></g>"#,
            escape(term),
            x + 8,
            y + 15,
            escape(label)
        );
        self.columns = self.columns.max(column + 1);
        let (first, links) = (
            self.rows,
            self.beneath
                .get(term)
                .filter(|_| column + 1 < MOST_COLUMNS)
                .cloned()
                .unwrap_or_default(),
        );
        for link in links {
            if self.rows < MOST_ROWS {
                let dashes = if link.passage == Passage::Modifier {
                    r#" stroke-dasharray="3 3""#
                } else {
                    ""
                };
                let _ = write!(
                    self.shapes,
                    r#"<path d="M{} {}h20V{}h20"{dashes}/>"#,
                    x + 230,
                    y + 10,
                    self.rows * ROW + 12
                );
                self.draw(&link.narrower, column + 1);
            }
        }
        self.rows = self.rows.max(first + 1);
    }
}

/// An SVG element, or nothing if no terms are linked. What the text states comes before what wording implies.
pub fn picture(hierarchy: &Hierarchy) -> Option<String> {
    let mut drawing = Drawing {
        beneath: BTreeMap::new(),
        shapes: String::new(),
        rows: 0,
        columns: 0,
    };
    let links = || {
        hierarchy.links.iter().filter(|link| {
            hierarchy
                .concepts
                .get(&link.broader)
                .is_some_and(|concept| !concept.stand_in)
        })
    };
    links().for_each(|link| drawing.beneath.entry(&link.broader).or_default().push(link));
    let narrower: BTreeSet<&str> = links().map(|link| link.narrower.as_str()).collect();
    let mut tops: Vec<&str> = drawing
        .beneath
        .keys()
        .copied()
        .filter(|term| !narrower.contains(term))
        .collect();
    tops.sort_by_key(|term| {
        drawing.beneath[term]
            .iter()
            .all(|link| link.sentence.is_none())
    });
    for top in tops {
        if drawing.rows < MOST_ROWS {
            drawing.draw(top, 0);
        }
    }
    let Drawing {
        mut shapes,
        mut rows,
        columns,
        ..
    } = drawing;
    if rows >= MOST_ROWS {
        let _ = write!(
            shapes,
            r#"<text y="{}">`ordain query hierarchy` lists the rest.</text>"#,
            rows * ROW + 16
        );
        rows += 1;
    }
    let (width, height) = (columns * COLUMN, rows * ROW + 2);
    (rows > 0).then(|| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" class="hierarchy" role="img" width="{width}" viewBox="0 0 {width} {height}">{shapes}</svg>"#)
    })
}
