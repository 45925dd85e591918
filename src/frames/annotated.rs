//! `.frames` files: Markdown with one unit a line, each followed by its frames on lines that start with `=>`.

use super::frame::Frame;
use super::notation;
use crate::document::{self, Document};
use crate::error::{Error, Result};

/// A document with the frames of each unit; `None` where a unit has no label.
pub struct Labelled {
    pub document: Document,
    pub frames: Vec<Option<Vec<Frame>>>,
}

/// The documents of a file, which lines of `====` part.
pub fn read_annotated(name: &str, text: &str) -> Result<Vec<Labelled>> {
    let lines: Vec<(usize, &str)> = (1..).zip(text.lines()).collect();
    let documents = lines.split(|(_, line)| line.starts_with("===="));
    let written = documents.filter(|lines| lines.iter().any(|(_, line)| !line.trim().is_empty()));
    written.map(|lines| labelled(name, lines)).collect()
}

fn labelled(name: &str, lines: &[(usize, &str)]) -> Result<Labelled> {
    let (mut prose, mut labels) = (Vec::new(), Vec::new());
    for &(number, line) in lines {
        match line.trim_start().strip_prefix("=> ") {
            Some(frame) => labels.push((number, prose.len(), frame)),
            None => prose.push(line),
        }
    }
    let markdown = std::path::Path::new(name).with_extension("md");
    let document = document::read(&markdown.to_string_lossy(), prose.join("\n").as_bytes())?;
    let mut frames = vec![Vec::new(); document.units.len()];
    for (number, line, written) in labels {
        // A line can hold several units, or continue one.
        let start = document
            .units
            .iter()
            .filter_map(|unit| unit.line)
            .filter(|&start| start <= line)
            .max();
        let units = (0..frames.len()).filter(|&unit| document.units[unit].line == start);
        let readings =
            units.map(|unit| notation::parse(&document, unit, written).map(|frame| (unit, frame)));
        let best = readings.min_by_key(|reading| reading.is_err());
        let place = format!("{name}:{number}");
        let (unit, frame) = best
            .ok_or_else(|| Error::input(&place, "no unit stands before this frame"))?
            .map_err(|fault| Error::input(&place, fault))?;
        frames[unit].push(frame);
    }
    Ok(Labelled {
        document,
        frames: frames.into_iter().map(Some).collect(),
    })
}
