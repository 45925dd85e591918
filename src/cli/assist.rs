//! `assist`: the user's own language model as a second reader.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use super::arguments::Documents;
use super::session::Session;
use super::terminal::{diagnose, print};
use crate::{Assistance, Error, ModelServer, Result, read_text, write_whole};

/// It is not OPENAI_API_KEY, so that one service's key never goes to another unasked.
const KEY: &str = "ORDAIN_API_KEY";

#[derive(Args)]
#[command(group = ArgGroup::new("way").required(true).args(["endpoint", "tasks", "answers"]))]
pub struct Assist {
    /// Files or folders [default: `documents` in ordain.toml]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Ask also about the doubtful verdicts against this regulation
    #[arg(long, value_name = "REGULATION")]
    against: Vec<PathBuf>,
    /// Only the requirements under this id
    #[arg(long, value_name = "ID")]
    only: Vec<String>,
    /// A chat server with OpenAI's API, such as http://localhost:8080/v1. A key is taken from ORDAIN_API_KEY
    #[arg(long, value_name = "URL", requires = "model")]
    endpoint: Option<String>,
    /// The model to ask, or the one that wrote the answers
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How many requests to keep open at once
    #[arg(long, value_name = "N", default_value_t = ModelServer::REQUESTS_AT_ONCE)]
    jobs: std::num::NonZeroUsize,
    /// Write a file for each open task into this folder
    #[arg(long, value_name = "DIR")]
    tasks: Option<PathBuf>,
    /// Check the answers in this folder, and store them beside the documents
    #[arg(long, value_name = "DIR")]
    answers: Option<PathBuf>,
}

pub fn assist(session: &Session, options: Assist) -> Result<()> {
    let server = options
        .endpoint
        .as_ref()
        .zip(options.model.as_ref())
        .map(|(url, model)| ModelServer::new(url, model))
        .transpose()?
        .map(|server| server.with_requests_at_once(options.jobs));
    let documents = Documents {
        paths: options.paths,
        against: options.against,
        only: options.only,
        ..Documents::default()
    };
    let assistance = session
        .engine(&documents, Some(session.out(None)))?
        .assist(session.paths(&documents)?)?;
    match (server, options.tasks, options.answers) {
        _ if assistance.tasks().is_empty() => print("Every task has a stored answer.\n"),
        (Some(server), ..) => ask(&assistance, server),
        (_, Some(folder), _) => write_tasks(&assistance, &folder),
        (.., folder) => read_answers(
            &assistance,
            &folder.unwrap_or_default(),
            options.model.as_deref().unwrap_or("unnamed model"),
        ),
    }
}

fn ask(assistance: &Assistance, server: ModelServer) -> Result<()> {
    let server = match std::env::var(KEY).ok().filter(|key| !key.is_empty()) {
        Some(key) => server.with_key(&key),
        None => server,
    };
    let total = assistance.tasks().len();
    diagnose(&format!(
        "Sending the documents' text to {}, in {total} tasks.",
        server.address()
    ));
    let open = assistance.ask(&server)?;
    open.iter()
        .for_each(|each| diagnose(&format!("{}: {}", each.task, each.faults.join("; "))));
    if open.len() == total {
        return Err(Error::input(
            server.address(),
            "it answered no task in full",
        ));
    }
    summary(total - open.len(), total)
}

fn write_tasks(assistance: &Assistance, folder: &Path) -> Result<()> {
    for task in assistance.tasks() {
        write_whole(
            &folder.join(format!("{}.task.md", task.id())),
            task.text().as_bytes(),
        )?;
    }
    print(format!(
        "Wrote {} tasks to {}. Put their answers in one folder, and give it to --answers.\n",
        assistance.tasks().len(),
        folder.display()
    ))
}

fn read_answers(assistance: &Assistance, folder: &Path, model: &str) -> Result<()> {
    let (mut found, mut accepted) = (0, 0);
    for task in assistance
        .tasks()
        .iter()
        .filter(|task| folder.join(task.answer_file()).exists())
    {
        let answer = read_text(&folder.join(task.answer_file()))?;
        let faults = assistance.accept(task, &answer, model)?;
        found += 1;
        if faults.is_empty() {
            accepted += 1;
            continue;
        }
        let again = folder.join(format!("{}.again.task.md", task.id()));
        let text = format!(
            "{}\n## An earlier answer\n\n{answer}\n\n## Its faults, to mend in a whole new answer\n\n{}\n",
            task.text(),
            faults.join("\n")
        );
        write_whole(&again, text.as_bytes())?;
        faults
            .iter()
            .for_each(|fault| diagnose(&format!("{}: {fault}", task.answer_file())));
        diagnose(&format!("{} asks again.", again.display()));
    }
    if found == 0 {
        let example = assistance.tasks()[0].answer_file();
        return Err(Error::input(
            folder.display(),
            format!("it has no answer to an open task, such as {example}"),
        ));
    }
    summary(accepted, assistance.tasks().len())
}

fn summary(accepted: usize, total: usize) -> Result<()> {
    let rest = if accepted < total {
        " The built-in reader reads what is left; run this again to ask about it."
    } else {
        ""
    };
    print(format!(
        "{accepted} of {total} tasks are answered in full, and stored beside the documents.{rest}\n"
    ))
}
