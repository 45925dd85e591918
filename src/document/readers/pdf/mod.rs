//! PDF: from placed glyphs to lines, and from lines to blocks.

mod annotations;
mod drawing;
mod flow;
mod lines;
mod margins;
mod page;
mod ruled;
mod visible;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

use super::Embedded;
use super::package::damaged;
use crate::document::block::{Block, HIDDEN, Origins, Reading, Refusal, STRUCK_OUT};
use crate::document::outline::has_modal;
use crate::document::text::Text;
use crate::lexicon::{self, list};

const MOST_PAGES: usize = 5000;
/// A page with fewer glyphs than this holds at most a stamp or a page number.
const FEWEST_GLYPHS: usize = 80;

pub fn read(bytes: &[u8], embedded: Embedded) -> Result<Reading, Refusal> {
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
    let mut after = Vec::new();
    for (index, page) in pdf.pages().iter().enumerate() {
        let mut drawn = drawing::draw(page, &cache);
        if drawn.glyphs.len() < FEWEST_GLYPHS && drawn.pictured > 0.25
            || drawn.unmapped > drawn.glyphs.len() / 4 + 10
        {
            pictures.push((index + 1).to_string());
        }
        annotations::paint_shapes(page, &mut drawn);
        if drawn.remove_unseen() {
            reading.warn(HIDDEN);
        }
        let comments = annotations::apply(page, &mut drawn);
        after.extend(
            comments
                .iter()
                .map(|comment| Block::comment(Text::new(comment, index + 1))),
        );
        reading
            .margins
            .extend(drawn.stamps.iter().map(|stamp| Text::new(stamp, index + 1)));
        drawn.read_drawn_boxes();
        if drawn.remove_struck() {
            reading.warn(STRUCK_OUT);
        }
        margins::remove_line_numbers(&mut drawn, index + 1);
        drawn.mark_insertions();
        after.extend(
            drawn
                .carets
                .iter()
                .filter_map(|(_, words)| forbidding_insertion(words, index + 1)),
        );
        for passage in margins::take_turned(&mut drawn, index + 1) {
            let is_prose = passage.as_str().ends_with('.') && !has_modal(passage.as_str());
            if is_prose {
                after.push(Block::Margin(passage));
            } else {
                reading.margins.push(passage);
            }
        }
        pages.push(page::arrange(drawn, index + 1));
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
        let unread = format!(
            "these pages are pictures and were not read: {}",
            pictures.join(", ")
        );
        reading.warn(&format!("{unread}; {remedy}"));
        after.push(Block::unreadable(&unread, pictures[0].parse().unwrap_or(1)));
    }
    let last_page = pages.len();
    reading.blocks = flow::blocks(pages, &mut reading.margins);
    add_attachments(&pdf, embedded, last_page, &mut reading);
    reading.blocks.extend(after);
    Ok(reading)
}

/// A single "not" turns the permit that it is inserted in into a prohibition.
fn forbidding_insertion(words: &str, page: usize) -> Option<Block> {
    list("denying-words")
        .occurs_in(&lexicon::words(words))
        .then(|| Block::unreadable(&format!("a pending insertion says: {words}"), page))
}

fn add_attachments(pdf: &Pdf, embedded: Embedded, page: usize, reading: &mut Reading) {
    for (name, bytes) in annotations::attachments(pdf) {
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        if list("not-documents").has(&extension) && !list("pictures").has(&extension)
            || extension == "joboptions"
        {
            continue;
        }
        match bytes
            .ok_or_else(|| "it is damaged".to_owned())
            .and_then(|bytes| embedded(&name, &bytes))
        {
            Ok(inner) => {
                let blocks = reading.embed(inner, page);
                reading.blocks.push(Block::Heading(
                    0,
                    Text::new(&format!("Attachment: {name}"), page),
                ));
                reading.blocks.extend(blocks);
            }
            Err(cause) => {
                let unread = format!("the attachment {name:?} was not read: {cause}");
                reading.warn(&unread);
                reading.blocks.push(Block::unreadable(&unread, page));
            }
        }
    }
}
