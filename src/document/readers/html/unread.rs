//! What a page shows and ordain reads no rule from: menus, and the documents in its frames.

use std::mem::{replace, take};

use scraper::ElementRef;

use super::Reader;
use crate::document::Caveat;
use crate::document::block::{Block, Refusal, forbids_in_words};
use crate::document::outline::has_modal;
use crate::lexicon::{self, list};

fn may_forbid(text: &str) -> bool {
    let words = lexicon::words(text);
    let narrows = |name| list(name).occurs_in(&words);
    forbids_in_words(text) || has_modal(text) && (narrows("denying-words") || narrows("only-words"))
}

impl Reader<'_> {
    /// Reports the lines of a menu that may forbid something, and drops the rest.
    pub(super) fn navigation(&mut self, menu: ElementRef, depth: usize) -> Result<(), Refusal> {
        let outside = (take(&mut self.text), take(&mut self.items));
        let (inline, in_margin) = (take(&mut self.inline), replace(&mut self.in_margin, true));
        let first = self.reading.blocks.len();
        self.in_navigation = true;
        self.element(menu, false, depth)?;
        self.end_block();
        self.in_navigation = false;
        (self.text, self.items) = outside;
        (self.inline, self.in_margin) = (inline, in_margin);
        let mut blocks = self.reading.blocks.split_off(first);
        for text in blocks.iter_mut().flat_map(Block::texts_mut) {
            if may_forbid(text.as_str()) {
                text.flag_from(0, Caveat::Unreadable);
                self.unread.push(Block::Literal(take(text)));
            }
        }
        Ok(())
    }

    /// A frame of a pixel or none shows nothing.
    pub(super) fn frame(&mut self, frame: ElementRef) {
        let is_speck = |side| matches!(frame.attr(side), Some("0" | "1"));
        if is_speck("width") || is_speck("height") {
            return;
        }
        let name = ["src", "data", "title"]
            .into_iter()
            .find_map(|name| frame.attr(name));
        let name: String = name.unwrap_or_default().chars().take(200).collect();
        let unread = format!("the embedded page {name:?} was not read");
        self.reading.warn(&unread);
        let origin = self.offset + self.cursor;
        self.unread.push(Block::unreadable(&unread, origin));
    }
}
