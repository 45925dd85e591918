//! Formatting, which an element has of its own, from its styles or by the document's default.

use std::collections::HashMap;

use crate::document::readers::numbering::value;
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
        let first = style.and_then(|id| self.by_id.get(id).copied());
        let styles = std::iter::successors(first, |style| {
            self.by_id.get(value(style, "basedOn")?).copied()
        });
        // Styles can be based on one another in a circle.
        let inherited = styles
            .take(self.by_id.len())
            .filter_map(|style| style.child(kind));
        own.into_iter().chain(inherited).collect()
    }
}
