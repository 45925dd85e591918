//! The command line. It is not part of the library's API, and uses that API alone.

mod arguments;
mod ask;
mod assist;
mod classify;
mod commands;
mod compile;
mod comply;
mod diff;
#[cfg(feature = "train")]
mod evaluate;
mod help;
mod inspect;
#[cfg(feature = "train")]
mod learn;
mod map;
mod models;
mod reconcile;
mod session;
mod terminal;
mod test;
mod versions;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::{Error, Result, Settings, quiet_reader_panics, render};
use commands::{Arguments, Command};
use session::{Failed, Session};

pub fn main() -> ExitCode {
    quiet_reader_panics();
    match run(terminal::arguments(help::grouped())) {
        Ok(failed) => ExitCode::from(u8::from(failed)),
        Err(error) => {
            terminal::diagnose(&format!("ordain: {error}"));
            ExitCode::from(2)
        }
    }
}

fn session(arguments: &Arguments) -> Result<Session> {
    let settings = Settings::load(arguments.config.as_deref())?;
    let mut options = settings.options();
    options.models = arguments.models.clone().or(options.models);
    options.reader = arguments.reader.clone().or(options.reader);
    options.parser = arguments.parser.clone().or(options.parser);
    options.nli = arguments.nli.clone().or(options.nli);
    options.classifiers.extend_from_slice(&arguments.classifier);
    options.full_precision = arguments.full_precision;
    // `Session::engine` sets these, for the commands that take their flags.
    (options.checks, options.fit, options.proved_only) = (None, false, false);
    Ok(Session {
        settings,
        options: if arguments.quiet {
            options
        } else {
            options.on_progress(terminal::progress())
        },
        quiet: arguments.quiet,
    })
}

fn run(arguments: Arguments) -> Result<Failed> {
    if let Command::Init { paths } = &arguments.command {
        return compile::init(paths, arguments.config).map(|()| false);
    }
    let session = session(&arguments)?;
    let done = |result: Result<()>| result.map(|()| false);
    match arguments.command {
        Command::Init { .. } => unreachable!("it needs no settings, and has returned"),
        Command::Build {
            documents,
            out,
            no_cache,
            strict,
            format,
        } => compile::build(&session, &documents, out, [no_cache, strict], format),
        Command::Serve {
            documents,
            port,
            author,
            tests,
        } => done(compile::serve(&session, &documents, port, author, tests)),
        Command::Assist(options) => done(assist::assist(&session, options)),
        Command::Comply(options) => comply::comply(&session, &options),
        Command::Nli(options) => done(comply::nli(&session, options)),
        Command::Check(check) => compile::check(&session, &check),
        Command::Export {
            from,
            format,
            checks,
            strict,
        } => compile::export(
            &session.open_with_checks(from.from, checks)?,
            format,
            strict,
        ),
        Command::Diff(options) => diff::diff(&session, options),
        Command::Decide(decide) => done(ask::decide(&session, decide)),
        Command::Query(query) => done(ask::query(&session, query)),
        Command::Who(who) => done(ask::who(&session, who)),
        Command::Map(options) => done(map::map(&session, options)),
        Command::Test(options) => test::test(&session, options),
        Command::Reconcile(options) => reconcile::reconcile(&session, options),
        Command::Push {
            from,
            endpoint,
            update_endpoint,
        } => done(ask::push(
            &session.open(from.from)?,
            &endpoint,
            update_endpoint.as_deref(),
        )),
        Command::Xacml(xacml) => ask::xacml(&session, xacml),
        Command::Rules {
            documents,
            editable: false,
        } => done(terminal::print(render::rules(
            &session.compile(&documents)?,
        ))),
        Command::Rules { documents, .. } => done(terminal::print(render::editable_rules(
            &session.compile(&documents)?,
        ))),
        Command::Explain { what, documents } => done(inspect::explain(&session, &what, &documents)),
        Command::Classify(options) => done(classify::classify(&session, &options)),
        #[cfg(feature = "train")]
        Command::Evaluate(options) => done(evaluate::evaluate(&session, options)),
        Command::Outline { file, format } => done(inspect::outline(&session, &file, format)),
        Command::Parse { conllu } => done(inspect::parse(&session, &conllu)),
        #[cfg(feature = "train")]
        Command::Train(train) => done(learn::train(&session, &train)),
        #[cfg(feature = "train")]
        Command::Dataset(options) => done(learn::dataset(&session, options)),
        Command::Models(options) => done(models::models(&session, options)),
        Command::Man => done(terminal::print(
            help::manual().map_err(Error::io("the manual"))?,
        )),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ordain", &mut script);
            done(terminal::print(script))
        }
    }
}
