//! What the sections are written from.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use maud::{Markup, html};

use crate::audit::Finding;
use crate::policy::{Policy, Rule, Sentence};

/// What makes a report evidence: the day on which it was made, and of which build.
pub struct Stamp {
    pub on: NaiveDate,
    /// The hash of the graph's canonical form.
    pub build: String,
    /// The names of the user's own checks that ran.
    pub checks: Vec<String>,
}

/// What the sections are written from.
pub(super) struct Report<'a> {
    pub(super) policy: &'a Policy,
    pub(super) findings: &'a [Finding],
    pub(super) stamp: Option<&'a Stamp>,
    pub(super) sentences: HashMap<&'a str, &'a Sentence>,
    pub(super) rules: HashMap<&'a str, &'a Rule>,
    /// The documents' short names, by path.
    pub(super) names: HashMap<&'a str, &'a str>,
    /// The ids of the sentences in the last section.
    pub(super) listed: HashSet<&'a str>,
}

impl<'a> Report<'a> {
    pub(super) fn name(&self, path: &'a str) -> &'a str {
        self.names.get(path).copied().unwrap_or(path)
    }

    pub(super) fn link(&self, sentence: &'a Sentence) -> Markup {
        let citation = sentence.citation();
        let words = format!(
            "{}{}",
            self.name(&sentence.doc),
            &citation[sentence.doc.len()..]
        );
        let is_listed = self.listed.contains(sentence.id.as_str());
        html! { a href=[is_listed.then(|| format!("#{}", sentence.id))] { (words) } }
    }
}
