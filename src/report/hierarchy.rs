//! The links between terms as a picture: a tree, with each term indented beneath the broader one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use quick_xml::escape::escape;

use crate::policy::wording::split_qualifier;
use crate::policy::{Hierarchy, Link, Passage};

const ROW: usize = 26;
const INDENT: usize = 24;
const BOX: usize = 300;
const LONGEST_LABEL: usize = 44;
const MOST_ROWS: usize = 300;

/// A term as a person is shown it. One that documents define differently has its document in brackets.
pub fn term_label(term: &str) -> String {
    match split_qualifier(term) {
        (words, Some(document)) => format!("{words} (in {document})"),
        (words, None) => words.into(),
    }
}

#[derive(Default)]
struct Drawing<'a> {
    beneath: BTreeMap<&'a str, Vec<&'a Link>>,
    drawn: BTreeSet<&'a str>,
    shapes: String,
    rows: usize,
    deepest: usize,
    is_cut: bool,
}

impl<'a> Drawing<'a> {
    fn has_room(&mut self) -> bool {
        self.is_cut |= self.rows >= MOST_ROWS;
        !self.is_cut
    }

    /// A term with two parents is drawn twice, and what is beneath it once.
    fn draw(&mut self, term: &'a str, depth: usize) {
        let (x, y) = (depth * INDENT + 1, self.rows * ROW + 2);
        let whole = term_label(term);
        let mut label: String = whole.chars().take(LONGEST_LABEL).collect();
        if label.len() < whole.len() {
            label.push('…');
        }
        let _ = write!(
            self.shapes,
            r#"<g><title>{}</title><rect x="{x}" y="{y}" width="{BOX}" height="21" rx="4"/><text x="{}" y="{}">{}</text></g>"#,
            escape(whole),
            x + 8,
            y + 15,
            escape(label)
        );
        self.rows += 1;
        self.deepest = self.deepest.max(depth);
        if !self.drawn.insert(term) {
            return;
        }
        for link in self.beneath.get(term).cloned().unwrap_or_default() {
            if !self.has_room() {
                return;
            }
            let dashes = match link.passage {
                Passage::Modifier => r#" stroke-dasharray="3 3""#,
                _ => "",
            };
            let _ = write!(
                self.shapes,
                r#"<path d="M{} {}V{}h{}"{dashes}/>"#,
                x + 8,
                y + 21,
                self.rows * ROW + 12,
                INDENT - 8
            );
            self.draw(&link.narrower, depth + 1);
        }
    }
}

/// An SVG element, or nothing if no terms are linked. What the text states comes before what wording implies.
pub fn picture(hierarchy: &Hierarchy) -> Option<String> {
    let mut drawing = Drawing::default();
    let mut narrower = BTreeSet::new();
    for link in &hierarchy.links {
        let broader = hierarchy.concepts.get(&link.broader);
        if broader.is_some_and(|concept| !concept.stand_in) {
            drawing.beneath.entry(&link.broader).or_default().push(link);
            narrower.insert(link.narrower.as_str());
        }
    }
    // Terms on a cycle have no top above them, and are reached last.
    let mut tops: Vec<&str> = drawing.beneath.keys().copied().collect();
    tops.sort_by_key(|term| {
        let is_implied = drawing.beneath[term]
            .iter()
            .all(|link| link.sentence.is_none());
        (narrower.contains(term), is_implied)
    });
    for top in tops {
        if !drawing.drawn.contains(top) && drawing.has_room() {
            drawing.draw(top, 0);
        }
    }
    if drawing.is_cut {
        let _ = write!(
            drawing.shapes,
            r#"<text y="{}">`ordain query hierarchy` lists the rest.</text>"#,
            drawing.rows * ROW + 16
        );
        drawing.rows += 1;
    }
    let (width, height) = (drawing.deepest * INDENT + BOX + 2, drawing.rows * ROW + 2);
    let shapes = drawing.shapes;
    (drawing.rows > 0).then(|| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" class="hierarchy" role="img" width="{width}" viewBox="0 0 {width} {height}">{shapes}</svg>"#)
    })
}
