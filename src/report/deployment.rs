//! How far a build is from being deployed.

use super::counted;
use crate::bind::Deployed;

/// The lines of a build's summary on reviews and bindings. A project that uses neither gets none.
pub fn deployment(deployed: Deployed, awaiting_review: usize) -> String {
    let mut lines = String::new();
    if awaiting_review > 0 {
        lines += &format!(
            "Awaiting review: {} of those, which enforce = \"reviewed\" keeps out of the export; accept them in `ordain serve`.\n",
            awaiting_review
        );
    }
    if deployed.bound.is_some() {
        let gaps = deployed.gaps();
        let next = if gaps.open_terms.is_empty() && gaps.open_facts.is_empty() {
            ""
        } else {
            " `ordain map` suggests bindings."
        };
        lines += &format!(
            "Bindings: {} and {} left; {} idle, {} outside your systems.{next}\n",
            counted(gaps.open_terms.len(), "term"),
            counted(gaps.open_facts.len(), "fact"),
            counted(gaps.idle_permits.len(), "permit"),
            counted(gaps.dismissed.len(), "rule"),
        );
    }
    lines
}
