//! The command line. It is not part of the library's API.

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

use crate::engine::{Options, Settings};
use crate::error::{Error, Result};
use commands::{Arguments, Command};
use session::{Failed, Session};

pub fn main() -> ExitCode {
    // A reader that panics on a damaged file is reported as a refusal, and needs no backtrace.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        _ = (!crate::document::is_reading()).then(|| report_panic(panic))
    }));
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
    let options = Options {
        models: arguments.models.clone().or_else(|| settings.models.clone()),
        reader: arguments.reader.clone().or_else(|| settings.reader.clone()),
        parser: arguments.parser.clone().or_else(|| settings.parser.clone()),
        classifiers: [&settings.classifiers[..], &arguments.classifier].concat(),
        nli: arguments.nli.clone().or_else(|| settings.nli.clone()),
        against: settings.against.clone(),
        full_precision: arguments.full_precision,
        profile: settings.xacml.clone(),
        project: settings.documents.clone(),
        catalogue: settings.catalogue.clone(),
        enforce: settings.enforce,
        ..Options::default()
    };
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
        } => done(inspect::rules(&session.compile(&documents)?)),
        Command::Rules { documents, .. } => done(terminal::print(
            crate::review::Printer::new(&session.compile(&documents)?.policy).file(),
        )),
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
