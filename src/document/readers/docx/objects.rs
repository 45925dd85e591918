//! What a Word document keeps in parts of their own: SmartArt and embedded files.

use std::collections::HashMap;

use super::Reader;
use crate::document::block::Block;
use crate::document::readers::package::descendants;
use crate::document::text::Text;
use crate::xml::Element;

impl Reader<'_> {
    fn linked(&self, id: Option<&str>) -> Option<String> {
        let link = self
            .links
            .iter()
            .find(|link| Some(link.id.as_str()) == id)?;
        Some(link.part.clone())
    }

    pub(super) fn embedded_file(&mut self, reference: &Element) -> Vec<Block> {
        let name = self.linked(reference.attribute("id")).unwrap_or_default();
        if reference
            .attribute("ProgID")
            .is_some_and(|program| program.starts_with("Equation"))
        {
            return Vec::new();
        }
        let bytes = self
            .package
            .bytes(&name)
            .ok_or_else(|| "it is missing".to_owned());
        match bytes.and_then(|bytes| (self.embedded)(&name, &bytes)) {
            Ok(inner) => self.reading.embed(inner, 0),
            Err(cause) => {
                self.unreadable(&format!("the embedded file {name:?} was not read: {cause}"))
            }
        }
    }

    fn unreadable(&mut self, description: &str) -> Vec<Block> {
        self.reading.warn(description);
        vec![Block::unreadable(description, 0)]
    }

    /// The shapes of a diagram, as a list in which each stands under the one that it hangs from.
    pub(super) fn diagram(&mut self, reference: &Element) -> Vec<Block> {
        let name = self.linked(reference.attribute("dm")).unwrap_or_default();
        let data = match self.package.required(&name) {
            Ok(data) => data,
            Err(cause) => return self.unreadable(&format!("a diagram was not read: {cause}")),
        };
        let mut below: HashMap<&str, Vec<(usize, &str)>> = HashMap::new();
        for link in descendants(&data, "cxn")
            .into_iter()
            .filter(|link| link.attribute("type").is_none_or(|kind| kind == "parOf"))
        {
            let order = link
                .attribute("srcOrd")
                .and_then(|order| order.parse().ok())
                .unwrap_or(0);
            let ends = link.attribute("srcId").zip(link.attribute("destId"));
            ends.inspect(|(above, own)| below.entry(above).or_default().push((order, own)));
        }
        let points = descendants(&data, "pt");
        let id = |point: &&'_ Element| point.attribute("modelId").unwrap_or_default().to_owned();
        let mut unread: HashMap<String, &Element> =
            points.iter().map(|point| (id(point), *point)).collect();
        let mut open: Vec<(usize, String)> =
            points.iter().rev().map(|point| (0, id(point))).collect();
        let mut blocks = Vec::new();
        while let Some((depth, id)) = open.pop() {
            let Some(point) = unread.remove(&id) else {
                continue;
            };
            for paragraph in descendants(point, "p") {
                let runs = descendants(paragraph, "r").into_iter();
                let is_kept = |run: &&Element| {
                    run.child("rPr")
                        .and_then(|own| own.attribute("strike"))
                        .is_none_or(|strike| strike == "noStrike")
                };
                let words: String = runs
                    .filter(is_kept)
                    .filter_map(|run| run.child("t"))
                    .map(|words| words.text.as_str())
                    .collect();
                blocks.extend((!words.trim().is_empty()).then(|| Block::Item {
                    depth,
                    text: Text::new(&format!("• {words}"), 0),
                }));
            }
            let mut children = below.remove(id.as_str()).unwrap_or_default();
            children.sort_unstable();
            open.extend(
                children
                    .into_iter()
                    .rev()
                    .map(|(_, child)| (depth + 1, child.to_owned())),
            );
        }
        blocks
    }
}
