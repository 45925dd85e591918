//! Where rules come from: documents and their sentences.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Some editors add `.txt` to whatever they save.
pub fn is_rules_file(path: impl AsRef<std::path::Path>) -> bool {
    let name = path.as_ref().as_os_str().to_ascii_lowercase();
    let name = name.as_encoded_bytes();
    name.ends_with(b".rules") || name.ends_with(b".rules.txt")
}

/// Whether a path ends in this name, whatever the case and the extension of either.
pub fn is_named(path: &str, name: &str) -> bool {
    let plain = |path: &str| {
        let path = path.replace('\\', "/").to_lowercase();
        let file = path.rfind('/').map_or(0, |slash| slash + 1);
        let end = path[file..].rfind('.').map_or(path.len(), |dot| file + dot);
        format!("/{}", &path[..end])
    };
    plain(path).ends_with(&plain(name))
}

/// A range of bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start..self.end
    }
}

/// What kind of statement a sentence makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Class {
    /// It governs behaviour.
    Policy,
    /// It governs behaviour, and a computer system can enforce it.
    DigitalPolicy,
    /// It states a function of a system.
    Functional,
    /// It states a quality of a system.
    NonFunctional,
    /// It does none of those.
    NotApplicable,
}

/// The part that a policy sentence plays in an issuance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StatementType {
    /// It says what holds.
    Policy,
    /// It assigns a duty to an official.
    Responsibility,
    /// It says how something is done.
    Procedure,
}

/// What became of a sentence. None vanishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// It gave rules, or shaped other sentences' rules.
    Rule,
    /// It defines terms.
    Definition,
    /// It states no rule.
    NotARule,
    /// It seems to state a rule that could not be read.
    Unread,
    /// It seems to forbid something that could not be read.
    UnreadProhibition,
}

/// A sentence, heading, list item or table row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sentence {
    /// Unique in the build.
    pub id: String,
    /// The document's path, as given.
    pub doc: String,
    /// The line on which it starts, from 1, in formats that have lines.
    pub line: Option<usize>,
    /// The page on which it starts, from 1, in formats that have pages.
    pub page: Option<usize>,
    /// Its outline number, such as `3.2.a(1)`.
    pub section: Option<String>,
    /// Where it lies in the decoded file, in formats that are text.
    pub span: Option<Span>,
    /// Its own words, without list marker or markup.
    pub text: String,
    /// The heading or lead-in that it stands under.
    pub parent: Option<String>,
    /// Whether it is a heading.
    pub heading: bool,
    /// Its class.
    pub class: Class,
    /// The probability of that class, in percent.
    pub confidence: u8,
    /// Its type, if it is policy.
    #[serde(rename = "type")]
    pub statement_type: Option<StatementType>,
    /// Whether it says that someone does, may, must or may not do something with data or a system.
    pub access: bool,
    /// What became of it.
    pub outcome: Outcome,
    pub(crate) remarks: BTreeSet<Remark>,
}

impl Sentence {
    /// Whether the classifier was unsure enough that a person should look.
    pub fn has_doubtful_class(&self) -> bool {
        self.confidence < 60
    }

    /// Whether it is a statement of a `.rules` file, and not of a document.
    pub(crate) fn is_review(&self) -> bool {
        is_rules_file(&self.doc)
    }

    /// The ids of the heading, lead-ins and antecedents that its meaning rests on.
    pub(crate) fn context(&self) -> impl Iterator<Item = &String> {
        let others = self.remarks.iter().filter_map(|remark| {
            if let Remark::RestsOn(id) = remark {
                Some(id)
            } else {
                None
            }
        });
        self.parent.iter().chain(others)
    }

    /// The file, with the line or page and the section: `policy.md:12 §3.1`.
    pub fn citation(&self) -> String {
        let place = self
            .line
            .map(|line| format!(":{line}"))
            .or_else(|| self.page.map(|page| format!(" p. {page}")));
        let section = self.section.as_ref().map(|section| format!(" §{section}"));
        format!(
            "{}{}{}",
            self.doc,
            place.unwrap_or_default(),
            section.unwrap_or_default()
        )
    }
}

/// Something that the checks need to know about a sentence besides its rules.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remark {
    /// It defines this term.
    Defines(String),
    /// It cites this section, which its document lacks.
    CitesMissing(String),
    /// Its meaning rests on the sentence with this id, as well as on its parent.
    RestsOn(String),
    /// It seems to have nothing to do with this, such as "its lead-in".
    Misfit(String),
    /// It says this of its whole document's status, scope or dates.
    Governs(String),
    /// Its permit goes to this pronoun, and nothing says who that is.
    UnknownParty(String),
    /// One of the two readers has this frame, and the other has not.
    Disputed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DocumentRecord {
    pub path: String,
    /// The shortest end of its path that no other document shares. Identifiers use it, so that moving a folder
    /// changes none.
    pub name: String,
    pub sha256: String,
    /// What the reader could not take at face value, or why the document was left out.
    pub warnings: Vec<String>,
    /// False for a document that `--keep-going` left out.
    pub read: bool,
    /// Its status, scope and dates. With none, it is in force without limit.
    pub provisos: Vec<super::Proviso>,
}
