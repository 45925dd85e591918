//! The command line. It is not part of the library's API.

mod arguments;
mod ask;
mod compile;
mod inspect;
mod models;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::engine::{Build, Engine, Options, Settings};
use crate::error::{Error, Result};
use arguments::{Arguments, Command, Documents};

/// Whether a command that did its job found what the user asked to fail on.
type Failed = bool;

/// What every command shares.
struct Session {
    settings: Settings,
    options: Options,
    quiet: bool,
}

pub fn main() -> ExitCode {
    // A reader that panics on a damaged file is reported as a refusal, and needs no backtrace.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| _ = (!crate::document::is_reading()).then(|| report_panic(panic))));
    match run(Arguments::parse()) {
        Ok(failed) => ExitCode::from(u8::from(failed)),
        Err(error) => {
            terminal::diagnose(&format!("ordain: {error}"));
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments) -> Result<Failed> {
    let settings = Settings::load(arguments.config.as_deref())?;
    let options = Options {
        models: arguments.models.or_else(|| settings.models.clone()),
        parser: arguments.parser.or_else(|| settings.parser.clone()),
        classifier: arguments.classifier.or_else(|| settings.classifier.clone()),
        full_precision: arguments.full_precision,
        profile: settings.xacml.clone(),
        ..Options::default()
    };
    let session = Session {
        settings,
        options: if arguments.quiet { options } else { options.on_progress(terminal::progress()) },
        quiet: arguments.quiet,
    };
    let done = |result: Result<()>| result.map(|()| false);
    match arguments.command {
        Command::Build { documents, out, no_cache, strict } => {
            compile::build(&session, &documents, out, no_cache, strict)
        }
        Command::Check(check) => compile::check(&session, &check),
        Command::Export { from, format, strict } => compile::export(&session.open(from.from)?, format, strict),
        Command::Diff { old, new, fail_on_new_access, format } => {
            Ok(compile::diff(&session, [old, new], format)? && fail_on_new_access)
        }
        Command::Decide(decide) => done(ask::decide(&session, decide)),
        Command::Query(query) => done(ask::query(&session, query)),
        Command::Who(who) => done(ask::who(&session, who)),
        Command::Push { from, endpoint, update_endpoint } => {
            done(ask::push(&session.open(from.from)?, &endpoint, update_endpoint.as_deref()))
        }
        Command::Xacml(xacml) => ask::xacml(&session, xacml),
        Command::Rules(documents) => done(inspect::rules(&session.compile(&documents)?)),
        Command::Explain { what, documents } => done(inspect::explain(&session, &what, &documents)),
        Command::Classify { documents, requirements, format } => {
            done(inspect::classify(&session.compile(&documents)?, requirements, format))
        }
        Command::Outline { file, format } => done(inspect::outline(&session, &file, format)),
        Command::Parse { conllu } => done(models::parse(&session, &conllu)),
        Command::Train(train) => done(models::train(&session, train)),
        Command::Dataset { paths } => done(models::dataset(&paths)),
        Command::Models(arguments::Models::Fetch { to }) => done(models::fetch(&session, to.as_deref())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ordain", &mut script);
            done(terminal::print(script))
        }
    }
}

impl Session {
    fn out(&self, named: Option<PathBuf>) -> PathBuf {
        named.or_else(|| self.settings.out.clone()).unwrap_or_else(|| "ordain-out".into())
    }

    fn open(&self, named: Option<PathBuf>) -> Result<Build> {
        Build::open(self.out(named))
    }

    fn paths<'a>(&'a self, documents: &'a Documents) -> Result<&'a [PathBuf]> {
        let paths = [&documents.paths, &self.settings.documents].into_iter().find(|paths| !paths.is_empty());
        paths.map(Vec::as_slice).ok_or_else(|| {
            Error::Usage(
                "name the documents, as in `ordain build policies/`, or list them under `documents` in ordain.toml"
                    .into(),
            )
        })
    }

    fn engine(&self, documents: &Documents, reuse: Option<PathBuf>) -> Result<Engine> {
        Engine::new(Options {
            keep_going: documents.keep_going,
            checks: documents.checks.clone().or_else(|| self.settings.checks.clone()),
            reuse,
            ..self.options.clone()
        })
    }

    fn compile(&self, documents: &Documents) -> Result<Build> {
        self.compile_reusing(documents, Some(self.out(None)))
    }

    fn compile_reusing(&self, documents: &Documents, reuse: Option<PathBuf>) -> Result<Build> {
        let build = self.engine(documents, reuse)?.compile(self.paths(documents)?)?;
        for document in &build.policy.documents {
            document.warnings.iter().for_each(|warning| {
                self.warn(&if document.read {
                    format!("{}: {warning}", document.path)
                } else {
                    format!("left out {warning}")
                })
            });
        }
        Ok(build)
    }

    fn warn(&self, warning: &str) {
        if !self.quiet {
            terminal::diagnose(&format!("warning: {warning}"));
        }
    }
}
