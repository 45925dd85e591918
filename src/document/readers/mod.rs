//! One reader for each format. All give the same blocks.

pub mod converted;
pub mod docx;
mod grid;
pub mod html;
pub mod markdown;
pub mod numbering;
pub mod package;
pub mod pdf;
pub mod plain;
pub mod sheets;
