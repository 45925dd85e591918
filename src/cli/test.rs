//! `ordain test`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::{From, TextOrJson};
use super::session::{Failed, Session};
use super::terminal::{print, print_json};
use crate::{Format, Result, XacmlPolicy, render, write_whole};

#[derive(Args)]
pub struct Test {
    /// JSON Lines or CSV: requests, each with `id` and `expect`
    file: PathBuf,
    #[command(flatten)]
    from: From,
    /// The XACML policy to test [default: the build's policy.xml]
    #[arg(long, value_name = "POLICY")]
    xacml: Option<PathBuf>,
    /// Write the results to this file too, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// List every rule that no test touches
    #[arg(long)]
    untouched: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

pub fn test(session: &Session, test: Test) -> Result<Failed> {
    let from = session.out(test.from.from);
    let build = session.open(Some(from.clone()))?;
    let written = from.is_dir().then(|| from.join("policy.xml"));
    let xacml = match test.xacml.or(written) {
        Some(path) => XacmlPolicy::open(path, None)?,
        None => XacmlPolicy::parse(&build.export(Format::Xacml)?)?,
    };
    let run = build.test(&test.file, &xacml)?;
    for result in &run.results {
        let facts = result.request.iter().flat_map(|own| own.facts.keys());
        for id in facts.filter(|id| !build.has_fact(id)) {
            session.warn(&format!(
                "{}: no rule that decides has the fact {id:?}",
                result.place
            ));
        }
        // A misspelt name would pass every test that expects no permit.
        let answers = result.answer.iter().filter(|_| result.passed);
        for name in answers.flat_map(|answer| &answer.unknown) {
            session.warn(&format!(
                "{}: the build does not know {name:?}",
                result.place
            ));
        }
    }
    if let Some(path) = &test.junit {
        let suite = test.file.display().to_string();
        write_whole(path, render::junit(&build, &run, &suite).as_bytes())?;
    }
    match test.format {
        TextOrJson::Text => print(render::test_run(&build, &run, test.untouched))?,
        TextOrJson::Json => print_json(&run.results)?,
    }
    Ok(!run.passed())
}
