//! From a file's bytes to an outline of headings, sentences, list items and table rows.

mod block;
mod caveat;
mod choices;
mod colour;
mod fields;
mod foreign;
mod format;
mod legends;
mod listings;
mod marker;
mod notes;
mod outline;
mod radios;
mod readers;
mod sentences;
mod skos;
mod symbols;
mod tables;
mod templates;
#[cfg(test)]
mod tests;
mod text;
mod unit;
mod walk;

pub use caveat::Caveat;
pub use format::{quiet_reader_panics, read, read_file};
pub use marker::section_parts;
#[cfg(any(feature = "fuzzing", test))]
pub use readers::numbering::Numbering;
pub use skos::{Concept, read_concepts};
pub use tables::{Cell, Change, Changes, ColumnName, Row, Table};
pub use unit::{Document, Unit, UnitKind};
pub use walk::{find_documents, find_pictures};

#[cfg(test)]
impl Document {
    pub fn of(name: &str, text: &str) -> Self {
        read(name, text.as_bytes()).unwrap()
    }
}
