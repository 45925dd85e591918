//! What people see: the report, findings in a terminal, and tables.

mod findings;
mod html;
mod tables;

pub use findings::{coverage, quotation, sarif, text};
pub use html::html;
pub use tables::{aligned, csv, matrix, xlsx};

/// "1 rule", "2 rules"
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
