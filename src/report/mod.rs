//! What people see: the report, findings in a terminal, and tables.

mod compliance;
mod deployment;
mod findings;
mod hierarchy;
mod html;
mod marks;
mod oscal;
mod page;
mod revisions;
mod rules;
mod sarif;
mod tables;
mod test_run;

pub use compliance::{
    NOT_LEGAL_ADVICE, coverage_matrix, joint_rows, judgement_rows, judgement_table, judgement_text,
};
pub use deployment::deployment;
pub use findings::{coverage, quotation, text, warnings};
pub use hierarchy::{picture, term_label};
pub use html::{Stamp, html};
pub use marks::runs;
pub use oscal::assessment_results;
pub use revisions::{change_log, revision_summary, side_by_side};
pub use rules::{results, rule_listing};
pub use sarif::sarif;
pub use tables::{aligned, csv, matrix, xlsx};
pub use test_run::{junit, test_text};

/// A count with its noun: "1 rule", "2 rules".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
