//! `ordain reconcile`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use clap::Args;

use super::arguments::{From, TableFormat};
use super::session::{Failed, Session};
use super::terminal::{diagnose, print, print_json, print_table};
use crate::render::counted;
use crate::{Entitlement, Reconciled, Result, Sentence, Standing};

const COLUMNS: [&str; 9] = [
    "line", "user", "role", "action", "resource", "status", "note", "source", "sentence",
];

#[derive(Args)]
pub struct Reconcile {
    /// CSV with the columns user, role, action and resource
    file: PathBuf,
    #[command(flatten)]
    from: From,
    #[arg(long, value_enum, default_value = "table")]
    format: TableFormat,
    /// Leave out the rows that are allowed and break no separation of duty
    #[arg(long)]
    findings: bool,
}

type Sentences<'a> = HashMap<&'a str, &'a Sentence>;

fn cited<'a>(row: &Reconciled, sentences: &Sentences<'a>) -> Vec<&'a Sentence> {
    let separating = row.separated.iter().map(|other| &other.sentence);
    let ids: indexmap::IndexSet<&String> = row.sentences.iter().chain(separating).collect();
    let found = ids.into_iter().filter_map(|id| sentences.get(id.as_str()));
    found.copied().collect()
}

fn cells(row: &Reconciled, sentences: &Sentences) -> Vec<String> {
    let separated = row.separated.iter();
    let separated =
        separated.map(|other| format!("separation of duty: also holds line {}", other.line));
    let missing = row
        .missing
        .iter()
        .map(|fact| format!("depends on “{}”", fact.text));
    let unknown = row.unknown.iter().map(|name| format!("unknown: {name}"));
    let (own, cited) = (&row.entitlement, cited(row, sentences));
    vec![
        own.line.to_string(),
        own.user.clone(),
        own.role.clone(),
        own.action.clone(),
        own.resource.clone(),
        format!("{:?}", row.status).to_lowercase(),
        Vec::from_iter(separated.chain(missing).chain(unknown)).join("; "),
        Vec::from_iter(cited.iter().map(|own| own.citation())).join("; "),
        Vec::from_iter(cited.iter().map(|own| own.text.as_str())).join(" | "),
    ]
}

fn summary(rows: &[Reconciled]) -> String {
    let count = |status| rows.iter().filter(|row| row.status == status).count();
    let separated = rows.iter().filter(|row| !row.separated.is_empty());
    let people: BTreeSet<String> = separated
        .map(|row| row.entitlement.user.to_lowercase())
        .collect();
    format!(
        "{}: {} forbidden, {} unsupported, {} conditional, {} allowed. {} with both of two separated actions.",
        counted(rows.len(), "entitlement"),
        count(Standing::Forbidden),
        count(Standing::Unsupported),
        count(Standing::Conditional),
        count(Standing::Allowed),
        counted(people.len(), "user"),
    )
}

pub fn reconcile(session: &Session, options: Reconcile) -> Result<Failed> {
    let entitlements = Entitlement::read(&options.file)?;
    let build = session.open(options.from.from)?;
    let mut rows = build.reconcile(&entitlements)?;
    let is_refused =
        |row: &Reconciled| matches!(row.status, Standing::Forbidden | Standing::Unsupported);
    let (summary, failed) = (summary(&rows), rows.iter().any(is_refused));
    if build.awaiting_review() > 0 {
        let awaiting = counted(build.awaiting_review(), "unreviewed permit");
        session.warn(&format!("{awaiting} cannot support an entitlement yet"));
    }
    if options.findings {
        rows.retain(|row| row.status != Standing::Allowed || !row.separated.is_empty());
    }
    let sentences =
        Sentences::from_iter(build.sentences().iter().map(|own| (own.id.as_str(), own)));
    if options.format == TableFormat::Json {
        print_json(rows.iter().map(|row| {
            let source =
                |own: &Sentence| serde_json::json!({"source": own.citation(), "text": own.text});
            let mut json = serde_json::json!(row);
            json["sources"] = cited(row, &sentences).into_iter().map(source).collect();
            json
        }))?;
    } else {
        let header = COLUMNS.map(String::from).into();
        let body = rows.iter().map(|row| cells(row, &sentences));
        print_table(
            &Vec::from_iter([header].into_iter().chain(body)),
            options.format,
        )?;
    }
    if options.format == TableFormat::Table {
        print(format!("\n{summary}\n"))?;
    } else if !session.quiet {
        diagnose(&summary);
    }
    Ok(failed)
}
