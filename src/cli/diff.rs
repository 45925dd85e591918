//! `ordain diff`: what a new edition says differently, and who gains or loses access by it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::session::Session;
use super::terminal::{print, print_data, print_json};
use crate::{Build, Change, Direction, Engine, Result, Revision, RevisionKind, Revisions, render};

#[derive(Args)]
pub struct Diff {
    /// A build, a document, a folder of documents, or a project: its ordain.toml or the folder that holds it
    old: PathBuf,
    /// The same, for the newer version
    new: PathBuf,
    /// Exit with 1 on any of these
    #[arg(long, value_enum, value_delimiter = ',', value_name = "CHANGE")]
    fail_on: Vec<Failure>,
    /// The same as --fail-on new-access
    #[arg(long)]
    fail_on_new_access: bool,
    /// Compare decisions and not statements, which needs no model for two builds
    #[arg(long, conflicts_with = "fail_on")]
    access_only: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Failure {
    /// Someone gains access
    NewAccess,
    /// A duty is removed, or asks for less
    #[value(alias = "weakened-duties")]
    WeakenedDuty,
    /// A prohibition is removed, or forbids less
    #[value(alias = "removed-prohibitions")]
    RemovedProhibition,
    /// Anything is looser, in whole or in part
    Looser,
    /// Anything changes but the wording
    AnyChange,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    /// JSON Lines
    Json,
    /// A page with both editions side by side
    Html,
}

impl Failure {
    fn is_met(self, revisions: &Revisions, changes: &[Change]) -> bool {
        let is_gain = changes.iter().any(|change| change.gained);
        let any = |test: fn(&Revision) -> bool| revisions.iter().any(test);
        match self {
            Self::NewAccess => is_gain,
            Self::WeakenedDuty => any(Revision::weakens_duty),
            Self::RemovedProhibition => any(Revision::removes_prohibition),
            Self::Looser => {
                is_gain
                    || any(|each| matches!(each.direction, Direction::Looser | Direction::Mixed))
            }
            Self::AnyChange => {
                !changes.is_empty() || any(|each| each.kind != RevisionKind::Reworded)
            }
        }
    }
}

/// Whether something was found that the user asked to fail on.
pub fn diff(session: &Session, mut diff: Diff) -> Result<bool> {
    let names = [&diff.old, &diff.new].map(|path| path.display().to_string());
    let [old, new] = super::versions::open(session, [diff.old, diff.new])?;
    let changes = old.diff(&new);
    let revisions = match diff.access_only {
        true => Revisions::default(),
        false => Engine::new(session.options.clone())?.revisions(&old, &new)?,
    };
    match diff.format {
        Format::Json => {
            let access = changes.iter().map(|change| {
                let mut row: Value = json!(change);
                row["kind"] = "access".into();
                row
            });
            print_json(access.chain(revisions.iter().map(|revision| json!(revision))))
        }
        Format::Html => print_data(revisions.page([&names[0], &names[1]], &changes)),
        Format::Text => {
            let gained = changes.iter().filter(|change| change.gained).count();
            let mut log = render::change_log(&revisions);
            if !log.is_empty() {
                log += &(render::revision_summary(&revisions) + "\n");
            }
            let access = access_text([&old, &new], &changes);
            print(format!(
                "{access}{log}{gained} gained, {} lost.\n",
                changes.len() - gained
            ))
        }
    }?;
    diff.fail_on
        .extend(diff.fail_on_new_access.then_some(Failure::NewAccess));
    Ok(diff
        .fail_on
        .iter()
        .any(|failure| failure.is_met(&revisions, &changes)))
}

/// The changes that have one cause, then the sentences that are that cause.
fn access_text([old, new]: [&Build; 2], changes: &[Change]) -> String {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for change in changes {
        let cause = (!change.gained, &change.new_sentences, &change.old_sentences);
        by_cause.entry(cause).or_default().push(change);
    }
    let mut out = String::new();
    for ((lost, new_sentences, old_sentences), changes) in by_cause {
        let sign = if lost { "- lost  " } else { "+ gained" };
        out.extend(
            changes
                .iter()
                .map(|change| format!("{sign} {}\n", change.example)),
        );
        for (label, build, ids) in [("before", old, old_sentences), ("now", new, new_sentences)] {
            let sentences = ids.iter().filter_map(|id| build.sentence(id));
            out.extend(
                sentences.map(|each| format!("    {label}: {}: {}\n", each.citation(), each.text)),
            );
        }
        out.push('\n');
    }
    out
}
