//! PDF: from placed glyphs to lines, and from lines to blocks.

mod drawing;
mod flow;
mod lines;
mod ruled;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

use super::package::damaged;
use crate::document::block::{Origins, Reading, Refusal, STRUCK_OUT};

const MOST_PAGES: usize = 5000;
/// A page with fewer glyphs than this holds at most a stamp or a page number.
const FEWEST_GLYPHS: usize = 80;

pub fn read(bytes: &[u8]) -> Result<Reading, Refusal> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => "the PDF is encrypted; save a copy with no password".into(),
        LoadPdfError::Invalid => damaged("not a whole PDF"),
    })?;
    // The parser recovers what it can from a cut-off file, and the lost pages may hold a prohibition.
    if !bytes[bytes.len().saturating_sub(4096)..]
        .windows(5)
        .any(|window| window == b"%%EOF")
    {
        return Err("the PDF is cut off; download or export it again".into());
    }
    if pdf.pages().len() > MOST_PAGES {
        return Err(format!("it has more than {MOST_PAGES} pages; split it"));
    }
    let mut reading = Reading {
        origins: Origins::Pages,
        ..Reading::default()
    };
    let (cache, mut pages, mut pictures) = (InterpreterCache::new(), Vec::new(), Vec::new());
    for (index, page) in pdf.pages().iter().enumerate() {
        let mut drawn = drawing::draw(page, &cache);
        if drawn.glyphs.len() < FEWEST_GLYPHS && drawn.pictured > 0.25
            || drawn.unmapped > drawn.glyphs.len() / 4 + 10
        {
            pictures.push((index + 1).to_string());
        }
        if drawn.remove_struck() {
            reading.warn(STRUCK_OUT);
        }
        pages.push(lines::arrange(drawn, index + 1));
    }
    let remedy = "run OCR on it, for instance with ocrmypdf";
    if !pictures.is_empty()
        && (pictures.len() == pages.len() || pages.iter().all(|page| page.parts.is_empty()))
    {
        return Err(format!(
            "the PDF is scanned or has no readable text; {remedy}"
        ));
    }
    if !pictures.is_empty() {
        reading.warn(&format!(
            "these pages are pictures and were not read: {}; {remedy}",
            pictures.join(", ")
        ));
    }
    reading.blocks = flow::blocks(pages);
    Ok(reading)
}
