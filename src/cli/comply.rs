//! `comply` and `nli`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Deserialize;
use serde_json::json;

use super::arguments::{Documents, TableFormat};
use super::session::{Failed, Session};
use super::terminal::{diagnose, print, print_json, print_table, read_json_lines};
use crate::comply::{LABELS, Probabilities, built_in_regulations};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::policy::{Judgement, Verdict};
use crate::report;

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
        let row = |(name, text): (&str, &str)| {
            vec![
                name.to_owned(),
                report::counted(text.lines().count(), "requirement"),
            ]
        };
        return print(report::aligned(
            &built_in_regulations()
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
    let cache = engine.cache();
    let mut policy = engine.resolve(
        &engine.read(session.paths(&comply.documents)?, &cache)?,
        &cache,
    )?;
    session.warn_of_gaps(&policy);
    if comply.together {
        let lists = policy
            .judgements
            .chunk_by(|a, b| a.regulation == b.regulation);
        let with_joint = lists.flat_map(|own| [own.to_vec(), Judgement::together(own)]);
        policy.judgements = with_joint.flatten().collect();
    }
    match comply.format {
        format if comply.matrix => print_table(&report::coverage_matrix(&policy), format),
        TableFormat::Table => print(report::judgement_text(&policy)),
        TableFormat::Json => print_json(report::judgement_rows(&policy)),
        format => print_table(&report::judgement_table(&policy), format),
    }?;
    if (comply.matrix || comply.format != TableFormat::Table) && !session.quiet {
        diagnose(report::NOT_LEGAL_ADVICE);
    }
    let fails = |verdict: Verdict| {
        comply.fail_on.is_some_and(|on| {
            verdict == Verdict::Contradicted || on == FailOn::Unmet && verdict != Verdict::Met
        })
    };
    Ok(policy
        .judgements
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
    let pairs = match batch {
        Some(batch) => read_json_lines(&batch)?
            .into_iter()
            .map(|(_, pair)| pair)
            .collect(),
        None => vec![Pair {
            premise: premise.unwrap_or_default(),
            hypothesis: hypothesis.unwrap_or_default(),
        }],
    };
    let row = |shares: Probabilities| {
        let likeliest = (0..3)
            .max_by(|&a, &b| shares[a].total_cmp(&shares[b]))
            .unwrap_or(1);
        let [entailment, neutral, contradiction] =
            shares.map(|share| (f64::from(share) * 1e4).round() / 1e4);
        json!({"label": LABELS[likeliest], "entailment": entailment, "neutral": neutral, "contradiction": contradiction})
    };
    let (model, mut done) = (
        Engine::new(session.options.clone())?
            .models
            .plain_inference()?,
        0,
    );
    pairs.chunks(256).try_for_each(|some| {
        let shares = model.infer(
            &some
                .iter()
                .map(|pair| (pair.premise.as_str(), pair.hypothesis.as_str()))
                .collect::<Vec<_>>(),
        )?;
        done += some.len();
        session
            .options
            .progress
            .work("inferring", done, pairs.len());
        print_json(shares.into_iter().map(row))
    })
}
