//! Results as the commands show them: text, tables and reports for other tools.
//!
//! A table is a list of rows, of which the first is the header. The text is for people, and its wording may change.

use std::collections::{BTreeSet, HashMap};

use super::build::Build;
pub use super::rows::lines as json_lines;
use crate::audit::{Access, Finding};
use crate::error::{Error, Result};
use crate::expect::TestRun;
use crate::report;
pub use crate::report::{
    NOT_LEGAL_ADVICE, aligned, change_log, counted, csv, matrix as access_matrix, quotation,
    revision_summary,
};

/// Each finding with its sentences quoted.
pub fn findings<'a>(build: &Build, findings: impl IntoIterator<Item = &'a Finding>) -> String {
    report::text(&build.policy, findings)
}

/// Findings as a SARIF log.
pub fn sarif(build: &Build, findings: &[Finding]) -> String {
    report::sarif(&build.policy, findings)
}

/// Each sentence that states something, with its rules, and then how much was read.
pub fn rules(build: &Build) -> String {
    report::rule_listing(&build.policy)
}

/// The rules as a `.rules` file to edit.
#[cfg(feature = "compile")]
pub fn editable_rules(build: &Build) -> String {
    crate::review::Printer::new(&build.policy).file()
}

/// What is left to review and to bind. It is empty for a project that uses neither.
pub fn deployment(build: &Build) -> String {
    report::deployment(build.deployed(), build.awaiting_review())
}

/// The results of [`Build::test`]. With `all_untouched`, it lists every rule that no test touches.
pub fn test_run(build: &Build, run: &TestRun, all_untouched: bool) -> String {
    report::test_text(&build.policy, run, all_untouched)
}

/// The same results as JUnit XML, in a suite of this name.
pub fn junit(build: &Build, run: &TestRun, suite: &str) -> String {
    report::junit(&build.policy, run, suite)
}

/// The answer of [`Build::who`] as a table, with the sources of each row.
pub fn access_table(build: &Build, access: &[Access]) -> Vec<Vec<String>> {
    let sentences = build.policy.sentences_by_id();
    let rules: HashMap<_, _> = build
        .decider
        .rules
        .iter()
        .map(|rule| (&rule.id, rule))
        .collect();
    let row = |each: &Access| {
        let sources: BTreeSet<String> = each
            .rules
            .iter()
            .filter_map(|id| Some(sentences.get(rules.get(id)?.sentence())?.citation()))
            .collect();
        vec![
            each.subject.clone(),
            each.action.clone(),
            each.resource.clone(),
            each.condition.clone().unwrap_or_default(),
            Vec::from_iter(sources).join("; "),
        ]
    };
    let header = ["role", "action", "resource", "only if", "source"].map(String::from);
    [header.into()]
        .into_iter()
        .chain(access.iter().map(row))
        .collect()
}

/// A table as an Excel workbook, in which no cell is a formula.
pub fn xlsx(rows: &[Vec<String>]) -> Result<Vec<u8>> {
    report::xlsx(rows).map_err(|error| Error::input("the workbook", error))
}
