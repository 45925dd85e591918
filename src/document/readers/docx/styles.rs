//! Formatting, which an element has of its own, from its styles or by the document's default.

use std::collections::HashMap;

use crate::document::colour::{self, Colour};
use crate::document::readers::numbering::value;
use crate::document::readers::package::descendants;
use crate::xml::Element;

pub struct Styles<'a> {
    by_id: HashMap<&'a str, &'a Element>,
    default_paragraph: Option<&'a str>,
    pub default_run: Option<&'a Element>,
}

/// A flag is on by being there, unless its value says otherwise.
pub fn is_on(flag: &Element) -> bool {
    !matches!(flag.attribute("val"), Some("0" | "false" | "off" | "none"))
}

/// The colour behind the text of a cell, a paragraph or a run with these properties, given that behind itself.
pub fn ground_under(outer: Option<Colour>, properties: &Element) -> Option<Colour> {
    if let Some(highlight) = value(properties, "highlight").filter(|name| *name != "none") {
        return colour::parse(highlight);
    }
    let Some(shade) = properties.child("shd") else {
        return outer;
    };
    match (shade.attribute("val"), shade.attribute("fill")) {
        (Some("nil"), _) | (None | Some("clear"), None | Some("auto")) => outer,
        (None | Some("clear"), Some(fill)) => colour::parse(fill),
        _ => None,
    }
}

impl<'a> Styles<'a> {
    pub fn new(part: &'a Element) -> Self {
        let is_default = |style: &&Element| {
            style.attribute("type") == Some("paragraph")
                && matches!(style.attribute("default"), Some("1" | "true"))
        };
        Self {
            by_id: part
                .all("style")
                .filter_map(|style| Some((style.attribute("styleId")?, style)))
                .collect(),
            default_paragraph: part
                .all("style")
                .find(is_default)
                .and_then(|style| style.attribute("styleId")),
            default_run: part
                .child("docDefaults")
                .and_then(|defaults| defaults.child("rPrDefault")?.child("rPr")),
        }
    }

    pub fn of_paragraph(&self, paragraph: &'a Element) -> Option<&'a str> {
        paragraph
            .child("pPr")
            .and_then(|own| value(own, "pStyle"))
            .or(self.default_paragraph)
    }

    pub fn name(&self, style: Option<&str>) -> &'a str {
        style
            .and_then(|id| value(self.by_id.get(id)?, "name"))
            .unwrap_or_default()
    }

    /// An element's own properties, then those of its style and that style's bases.
    pub fn properties(
        &self,
        own: Option<&'a Element>,
        style: Option<&str>,
        kind: &str,
    ) -> Vec<&'a Element> {
        let inherited = self.lineage(style).filter_map(|style| style.child(kind));
        own.into_iter().chain(inherited).collect()
    }

    /// Whether a table's style shades any of its cells.
    pub fn shades(&self, style: Option<&str>) -> bool {
        self.lineage(style)
            .any(|style| !descendants(style, "shd").is_empty())
    }

    fn lineage(&self, style: Option<&str>) -> impl Iterator<Item = &'a Element> {
        let first = style.and_then(|id| self.by_id.get(id).copied());
        let styles = std::iter::successors(first, |style| {
            self.by_id.get(value(style, "basedOn")?).copied()
        });
        // Styles can be based on one another in a circle.
        styles.take(self.by_id.len())
    }
}
