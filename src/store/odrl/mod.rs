//! Conditions and exclusions in ODRL's own operators and lists, so that a reader that knows only ODRL grants no more
//! than `decide`. Our own names only mark how the text put a condition, and change nothing in what it means.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::condition_of;
