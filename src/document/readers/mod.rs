//! One reader for each format. All give the same blocks.

pub mod converted;
pub mod docx;
mod drawn;
mod grid;
pub mod html;
pub mod markdown;
mod marked;
pub mod numbering;
pub mod package;
pub mod pdf;
pub mod plain;
pub mod rst;
pub mod sheets;

use super::block::{Reading, Refusal};

/// Reads a file, by its name and bytes, that lies within the one being read.
pub type Embedded<'a> = &'a dyn Fn(&str, &[u8]) -> Result<Reading, Refusal>;
