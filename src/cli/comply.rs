//! `comply` and `nli`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Deserialize;
use serde_json::json;

use super::arguments::{Documents, TableFormat};
use super::session::{Failed, Session};
use super::terminal::{diagnose, print, print_json, print_table, read_json_lines};
use crate::{Compliance, Engine, Error, Judgement, Result, Verdict, render};

#[derive(Args)]
pub struct Comply {
    #[command(flatten)]
    documents: Documents,
    #[arg(long, value_enum, default_value = "table")]
    format: TableFormat,
    /// Only the matrix of requirements by documents
    #[arg(long)]
    matrix: bool,
    /// Judge the documents as one suite too. --fail-on then looks at the suite's verdicts alone
    #[arg(long)]
    together: bool,
    /// Exit with 1 on such a verdict
    #[arg(long, value_enum, value_name = "VERDICT")]
    fail_on: Option<FailOn>,
    /// Make every judgement afresh
    #[arg(long)]
    no_cache: bool,
    /// Print the built-in lists of requirements
    #[arg(long, exclusive = true)]
    list: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailOn {
    Contradicted,
    /// Contradicted or not addressed
    Unmet,
}

#[derive(Args)]
pub struct Nli {
    #[arg(required_unless_present = "batch", requires = "hypothesis")]
    premise: Option<String>,
    hypothesis: Option<String>,
    /// JSON Lines of `premise` and `hypothesis`; - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "premise")]
    batch: Option<PathBuf>,
}

pub fn comply(session: &Session, comply: &Comply) -> Result<Failed> {
    if comply.list {
        let row = |(name, count): (&str, usize)| {
            vec![name.to_owned(), render::counted(count, "requirement")]
        };
        return print(render::aligned(
            &Compliance::built_in_regulations()
                .into_iter()
                .map(row)
                .collect::<Vec<_>>(),
        ))
        .map(|()| false);
    } else if comply.documents.against.is_empty() && session.options.against.is_empty() {
        return Err(Error::Usage(
            "name a regulation with --against; `ordain comply --list` prints the built-in ones"
                .into(),
        ));
    }
    let engine = session.engine(
        &comply.documents,
        (!comply.no_cache).then(|| session.out(None)),
    )?;
    let mut compliance = engine.comply(session.paths(&comply.documents)?)?;
    session.warn_all(&compliance.warnings());
    if comply.together {
        compliance = compliance.with_joint_verdicts();
    }
    match comply.format {
        format if comply.matrix => print_table(&compliance.matrix(), format),
        TableFormat::Table => print(compliance.text()),
        TableFormat::Json => print_json(compliance.rows()),
        format => print_table(&compliance.table(), format),
    }?;
    if (comply.matrix || comply.format != TableFormat::Table) && !session.quiet {
        diagnose(render::NOT_LEGAL_ADVICE);
    }
    let fails = |verdict: Verdict| {
        comply.fail_on.is_some_and(|on| {
            verdict == Verdict::Contradicted || on == FailOn::Unmet && verdict != Verdict::Met
        })
    };
    Ok(compliance
        .judgements()
        .iter()
        .filter(|judgement| !comply.together || judgement.doc == Judgement::TOGETHER)
        .any(|judgement| fails(judgement.verdict)))
}

pub fn nli(
    session: &Session,
    Nli {
        premise,
        hypothesis,
        batch,
    }: Nli,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Pair {
        #[serde(alias = "sentence1")]
        premise: String,
        #[serde(alias = "sentence2")]
        hypothesis: String,
    }
    let pairs: Vec<Pair> = match batch {
        Some(batch) => read_json_lines(&batch)?
            .into_iter()
            .map(|(_, pair)| pair)
            .collect(),
        None => vec![Pair {
            premise: premise.unwrap_or_default(),
            hypothesis: hypothesis.unwrap_or_default(),
        }],
    };
    let texts = pairs
        .iter()
        .map(|pair| (pair.premise.as_str(), pair.hypothesis.as_str()));
    Engine::new(session.options.clone())?.entail(&Vec::from_iter(texts), |answers| {
        print_json(answers.iter().map(|answer| json!(answer)))
    })
}
