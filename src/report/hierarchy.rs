//! The links between terms as a picture: a tree, with each term indented beneath the broader one.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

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
    shapes: Vec<Markup>,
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
        self.shapes.push(html! {
            g {
                title { (whole) }
                rect x=(x) y=(y) width=(BOX) height="21" rx="4" {}
                text x=(x + 8) y=(y + 15) { (label) }
            }
        });
        self.rows += 1;
        self.deepest = self.deepest.max(depth);
        if !self.drawn.insert(term) {
            return;
        }
        for link in self.beneath.get(term).cloned().unwrap_or_default() {
            if !self.has_room() {
                return;
            }
            let dashes = (link.passage == Passage::Modifier).then_some("3 3");
            let route = format!(
                "M{} {}V{}h{}",
                x + 8,
                y + 21,
                self.rows * ROW + 12,
                INDENT - 8
            );
            self.shapes
                .push(html! { path d=(route) stroke-dasharray=[dashes] {} });
            self.draw(&link.narrower, depth + 1);
        }
    }
}

/// An SVG element, or nothing if no terms are linked.
pub fn picture(hierarchy: &Hierarchy) -> Option<String> {
    drawing(hierarchy).map(Markup::into_string)
}

/// What the text states comes before what wording implies.
pub(super) fn drawing(hierarchy: &Hierarchy) -> Option<Markup> {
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
        let y = drawing.rows * ROW + 16;
        drawing
            .shapes
            .push(html! { text y=(y) { "`ordain query hierarchy` lists the rest." } });
        drawing.rows += 1;
    }
    let (width, height) = (drawing.deepest * INDENT + BOX + 2, drawing.rows * ROW + 2);
    (drawing.rows > 0).then(|| {
        html! {
            svg xmlns="http://www.w3.org/2000/svg" class="hierarchy" role="img" width=(width) viewBox={ "0 0 " (width) " " (height) } {
                @for shape in &drawing.shapes { (shape) }
            }
        }
    })
}
