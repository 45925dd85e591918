//! From units in their context to frames: a force, an action and its arguments as spans, each with a probability.

mod annotated;
mod frame;
pub mod network;
pub mod notation;
mod reader;
mod second;
mod stored;
pub mod tagging;
mod tidy;
pub mod window;

pub use annotated::{Labelled, read_annotated};
pub use frame::{Actor, Argument, Extent, Force, Frame, Key, within_reach};
pub use reader::{Reader, WindowFrames, read_document};
pub use second::{combine, is_sure_rule, may_link};
pub use stored::{AnsweredVerdict, PairAnswer, SetAnswer, StoredFrames, unit_key};
