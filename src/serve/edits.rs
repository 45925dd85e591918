//! From what a reviewer does to a change in a `.rules` file, and its effect on access.

use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::{Value, json};

use super::workbench::Workbench;
use crate::audit;
use crate::engine::Reach;
use crate::error::Error;
use crate::policy::{
    Class, Correction, Decider, Directive, Effect, Entry, Origin, Outcome, ReviewKind, Scope,
    Sentence, Signature, Written,
};
use crate::review::{self, Fault, Printer, Rewrite, text_of};

/// An answer lists no more of the changes than this.
const MOST_CHANGES: usize = 200;

#[derive(Deserialize)]
pub struct Edit {
    /// Of the state that the reviewer saw.
    version: u64,
    /// Report the effect, and save nothing.
    #[serde(default)]
    preview: bool,
    by: Option<String>,
    because: Option<String>,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Action {
    Accept {
        sentence: String,
    },
    Reject {
        sentence: String,
    },
    Replace {
        sentence: String,
        rules: String,
    },
    /// Accept, with another subject or resource in the held permits.
    Fill {
        sentence: String,
        subject: Option<String>,
        resource: Option<String>,
    },
    Class {
        sentence: String,
        class: Class,
    },
    /// Remove an entry, by the id of its own statement.
    Withdraw {
        statement: String,
    },
    Merge {
        term: String,
        into: String,
    },
    Place {
        term: String,
        beneath: String,
    },
    Waive {
        finding: String,
        until: Option<NaiveDate>,
    },
    Undo,
}

/// What an edit says about a sentence.
enum Change {
    Class(Class),
    Ruling(ReviewKind, Vec<Written>),
}

pub enum Refusal {
    Outdated,
    Fault(Fault),
    Other(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

fn refused(cause: &str) -> Refusal {
    Error::Usage(cause.into()).into()
}

/// The rules as they stand, with every permit enforced that names who may do what.
fn accepted(mut rules: Vec<Written>, filling: [Option<String>; 2]) -> Vec<Written> {
    for Written { rule, .. } in rules
        .iter_mut()
        .filter(|each| !each.rule.held_because.is_empty() && each.rule.origin != Origin::Suggested)
    {
        for (scope, words) in [&mut rule.subject, &mut rule.resource]
            .into_iter()
            .zip(&filling)
            .filter(|(_, words)| words.is_some())
        {
            *scope = Scope {
                term: words.clone(),
                words: words.clone(),
                ..scope.clone()
            };
        }
        if rule.subject.term.is_some() && rule.resource.term.is_some() {
            rule.held_because.clear();
        }
    }
    rules
}

impl Workbench {
    pub(super) fn edit(&mut self, edit: Edit) -> Result<Value, Refusal> {
        let before = self.current()?;
        if edit.version != self.version {
            return Err(Refusal::Outdated);
        }
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let by = given(edit.by).or_else(|| Some(self.author.clone()));
        let signature = Signature {
            by,
            on: Some(crate::files::today()),
            because: given(edit.because),
            until: None,
        };
        let undoes = matches!(edit.action, Action::Undo);
        let rewrite = self.rewrite(edit.action, signature)?;
        let changes = if edit.preview {
            audit::diff(&before.decider, &Decider::new(&self.try_out(&rewrite)?))
        } else {
            self.save(&rewrite)?;
            if undoes {
                drop(self.history.pop())
            } else {
                self.history.push(rewrite)
            }
            before.diff(&self.build)
        };
        let gained = changes.iter().filter(|change| change.gained).count();
        let listed = changes
            .iter()
            .take(MOST_CHANGES)
            .map(|change| json!({"gained": change.gained, "request": change.example.to_string()}));
        Ok(
            json!({"version": self.version, "gained": gained, "lost": changes.len() - gained, "changes": listed.collect::<Vec<_>>()}),
        )
    }

    fn sentence(&self, id: &str) -> Result<&Sentence, Refusal> {
        self.build.sentence(id).ok_or(Refusal::Outdated)
    }

    /// The entry that is this sentence of a `.rules` file, with the file's path.
    fn entry(&self, statement: &str) -> Option<(PathBuf, &Entry)> {
        let statement = self.build.sentence(statement)?;
        let file = self
            .inputs
            .declarations
            .iter()
            .find(|file| file.document.path == statement.doc)?;
        Some((
            statement.doc.clone().into(),
            file.entries
                .iter()
                .find(|entry| Some(entry.line) == statement.line)?,
        ))
    }

    /// Puts an entry's text in place of an old entry, or else at the end of the file.
    fn write(&self, path: PathBuf, old: Option<&Entry>, text: &str) -> Result<Rewrite, Refusal> {
        let before = text_of(&path)?;
        let read = self
            .inputs
            .declarations
            .iter()
            .find(|file| file.document.path == path.display().to_string());
        if read.map_or(!before.is_empty(), |file| {
            file.document.sha256 != crate::files::sha256(&before)
        }) {
            return Err(Refusal::Outdated);
        }
        let after = old.map_or_else(
            || review::append(&before, text),
            |entry| review::replace(&before, entry.span, text),
        );
        Ok(Rewrite {
            path,
            before,
            after,
        })
    }

    /// Changes a sentence's correction, or renews a stale one, or makes one.
    fn correct(&self, id: &str, signature: &Signature, change: Change) -> Result<Rewrite, Refusal> {
        let (sentence, printer) = (self.sentence(id)?, Printer::new(&self.build.policy));
        let old = self
            .build
            .policy
            .reviews
            .iter()
            .rfind(|review| review.kind != ReviewKind::Waiver && review.about.contains(id));
        let entry = old.and_then(|review| self.entry(&review.statement));
        let mut correction = Correction {
            quote: printer.quote(sentence),
            kind: ReviewKind::Class,
            class: None,
            rules: Vec::new(),
        };
        let is_stale = old.is_some_and(|review| review.stale.is_some());
        if let Some((
            _,
            Entry {
                directive: Directive::Correct(old),
                ..
            },
        )) = entry.as_ref().filter(|_| !is_stale)
        {
            correction = Correction {
                quote: correction.quote,
                ..old.clone()
            };
        }
        let sets_class = matches!(change, Change::Class(_));
        match change {
            Change::Class(class) => correction.class = Some(class),
            Change::Ruling(kind, rules) => (correction.kind, correction.rules) = (kind, rules),
        }
        // A class says nothing about a stale entry's prohibitions, so it must not displace them.
        let entry = entry.filter(|(_, entry)| {
            !is_stale
                || correction.kind != ReviewKind::Class
                || matches!(&entry.directive, Directive::Correct(old) if old.kind == ReviewKind::Class)
        });
        let document = Path::new(&sentence.doc);
        let (file, old) = entry.unzip();
        let file = file.unwrap_or_else(|| self.inputs.reach.review_file(Some(document)));
        if let Some(name) = &mut correction.quote.document {
            *name = Reach::name_in(&file, document, name);
        }
        let signature = match old {
            Some(old) if sets_class && correction.kind != ReviewKind::Class => {
                old.signature.with_class_by(signature)
            }
            _ => signature.clone(),
        };
        let text = review::entry_text(&Directive::Correct(correction), &signature);
        self.write(file, old, &text)
    }

    fn accept(
        &self,
        id: &str,
        signature: &Signature,
        filling: [Option<String>; 2],
    ) -> Result<Rewrite, Refusal> {
        let forbids = self
            .build
            .rules()
            .iter()
            .any(|rule| rule.sentence == id && rule.effect == Effect::Deny);
        if self.sentence(id)?.outcome == Outcome::UnreadProhibition && !forbids {
            return Err(refused(
                "its prohibition was not read; write the rule, or reject the sentence if it forbids nothing",
            ));
        }
        // The rules are written out, so that a later parser cannot change what was accepted.
        let rules = Printer::new(&self.build.policy).rules(self.sentence(id)?);
        let ruling = Change::Ruling(ReviewKind::Accept, accepted(rules, filling));
        self.correct(id, signature, ruling)
    }

    fn rewrite(&self, action: Action, signature: Signature) -> Result<Rewrite, Refusal> {
        let review_file = self.inputs.reach.review_file(None);
        let declare = |directive: Directive| {
            self.write(
                review_file.clone(),
                None,
                &review::entry_text(&directive, &signature),
            )
        };
        match action {
            Action::Accept { sentence } => self.accept(&sentence, &signature, [None, None]),
            Action::Fill {
                sentence,
                subject,
                resource,
            } => self.accept(&sentence, &signature, [subject, resource]),
            Action::Reject { sentence } => self.correct(
                &sentence,
                &signature,
                Change::Ruling(ReviewKind::Reject, Vec::new()),
            ),
            Action::Class { sentence, class } => {
                self.correct(&sentence, &signature, Change::Class(class))
            }
            Action::Replace { sentence, rules } => {
                match review::parse_rules(&rules).map_err(Refusal::Fault)? {
                    rules if rules.is_empty() => {
                        Err(refused("write at least one rule, or reject the sentence"))
                    }
                    rules => self.correct(
                        &sentence,
                        &signature,
                        Change::Ruling(ReviewKind::Replace, rules),
                    ),
                }
            }
            Action::Withdraw { statement } => {
                let (file, entry) = self.entry(&statement).ok_or(Refusal::Outdated)?;
                self.write(file, Some(entry), "")
            }
            Action::Merge { term, into } => declare(Directive::Same(term, into)),
            Action::Place { term, beneath } => declare(Directive::Beneath(term, beneath, true)),
            Action::Waive { .. } if signature.because.is_none() => {
                Err(refused("a waiver needs a reason"))
            }
            Action::Waive {
                until: Some(last), ..
            } if last < crate::files::today() => Err(refused("the waiver's last day has passed")),
            Action::Waive { finding, until } => {
                let finding = self
                    .build
                    .findings()?
                    .iter()
                    .find(|each| each.id == finding)
                    .ok_or(Refusal::Outdated)?;
                let printer = Printer::new(&self.build.policy);
                let quotes = finding
                    .sentences
                    .iter()
                    .map(|id| Ok(printer.quote(self.sentence(id)?)))
                    .collect::<Result<Vec<_>, Refusal>>()?;
                let by_words = !quotes.is_empty()
                    && finding
                        .kind
                        .chars()
                        .all(|letter| letter.is_ascii_lowercase() || letter == '-');
                let waiver = if by_words {
                    Directive::Waive(finding.kind.clone(), quotes)
                } else {
                    Directive::Waive(finding.id.clone(), Vec::new())
                };
                self.write(
                    review_file,
                    None,
                    &review::entry_text(&waiver, &Signature { until, ..signature }),
                )
            }
            Action::Undo => match self.history.last() {
                Some(last) if text_of(&last.path)? == last.after => Ok(Rewrite {
                    path: last.path.clone(),
                    before: last.after.clone(),
                    after: last.before.clone(),
                }),
                Some(_) => Err(refused(
                    "the file was edited elsewhere since, and undoing would lose that edit",
                )),
                None => Err(refused("there is nothing to undo")),
            },
        }
    }
}
