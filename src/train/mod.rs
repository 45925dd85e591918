//! Training the reader, and measuring it on held-out documents.

mod agreement;
mod labels;
mod reader;
mod reviews;
mod targets;

pub use labels::{as_offsets, read_labelled};
pub use reader::{ReaderData, measure_reader, train_reader};
