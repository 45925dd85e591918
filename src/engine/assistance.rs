//! Having the user's own language model read the documents, and storing its answers beside them.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::Engine;
use crate::assist::{self, Answered, ModelServer, Reply, Task};
use crate::error::Result;
use crate::files;
use crate::policy::Kind;
use crate::progress::{Event, Progress};

/// The work that is still open for a language model on some documents.
pub struct Assistance {
    tasks: Vec<Task>,
    documents: Mutex<Vec<Answered>>,
    progress: Progress,
}

/// A task that is still open after it was answered or asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unanswered {
    /// The task's id.
    pub task: String,
    /// What was wrong.
    pub faults: Vec<String>,
}

impl Engine {
    /// The tasks for the text of these files and folders that has no stored answer, and for the doubtful verdicts
    /// against the regulations that the options name.
    pub fn assist(&self, paths: &[impl AsRef<Path>]) -> Result<Assistance> {
        let (cache, paths): (_, Vec<PathBuf>) = (
            self.cache(),
            paths.iter().map(|path| path.as_ref().into()).collect(),
        );
        let inputs = self.read(&paths, &cache)?;
        let policy = self.resolve_and_compare(&inputs, &cache)?;
        let answered = |document| {
            Ok(Answered {
                stored: assist::read_answers(&document)?,
                document,
            })
        };
        let each = inputs.documents.into_iter();
        let (documents, frames): (Vec<_>, Vec<_>) = each
            .map(|each| (answered(each.document), each.frames))
            .unzip();
        let documents: Vec<Answered> = documents.into_iter().collect::<Result<_>>()?;
        let mut tasks: Vec<Task> = documents
            .iter()
            .enumerate()
            .flat_map(|(index, each)| assist::section_tasks(index, each, &frames[index]))
            .collect();
        let terms = [Kind::Role, Kind::Resource].map(|kind| {
            policy.vocabulary[kind]
                .terms()
                .map(String::as_str)
                .collect()
        });
        tasks.extend(assist::set_task(&documents, terms));
        tasks.extend(assist::pair_tasks(&policy, &documents));
        let mut rest = &policy.sentences[..];
        for (index, each) in documents.iter().enumerate() {
            let sentences = rest
                .split_off(..each.document.units.len())
                .unwrap_or_default();
            tasks.extend(assist::verdict_tasks(
                index,
                each,
                sentences,
                &policy.judgements,
            ));
        }
        Ok(Assistance {
            tasks,
            documents: documents.into(),
            progress: self.options.progress.clone(),
        })
    }
}

impl Assistance {
    /// Each is self-contained.
    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// Checks an answer, and stores what holds beside the documents under the model's name. Returns what was wrong.
    pub fn accept(&self, task: &Task, answer: &str, model: &str) -> Result<Vec<String>> {
        let mut documents = self
            .documents
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let before: Vec<_> = documents.iter().map(|each| each.stored.clone()).collect();
        let model = model.split_whitespace().collect::<Vec<_>>().join(" ");
        let faults = assist::accept(task, answer, &model, &mut documents);
        for (Answered { document, stored }, _) in documents
            .iter()
            .zip(before)
            .filter(|(each, before)| each.stored != *before)
        {
            files::write_whole(
                &assist::answers_path(&document.path),
                stored.to_string().as_bytes(),
            )?;
        }
        Ok(faults)
    }

    /// Sends the tasks' text to a server. Each answer is stored as it comes, so a run that is stopped loses nothing.
    pub fn ask(&self, server: &ModelServer) -> Result<Vec<Unanswered>> {
        let (next, done, has_failed) = (
            AtomicUsize::new(0),
            AtomicUsize::new(0),
            AtomicBool::new(false),
        );
        let work = || {
            let mut open = Vec::new();
            while let Some(task) = self
                .tasks
                .get(next.fetch_add(1, Ordering::Relaxed))
                .filter(|_| !has_failed.load(Ordering::Relaxed))
            {
                let faults = self
                    .ask_one(server, task)
                    .inspect_err(|_| has_failed.store(true, Ordering::Relaxed))?;
                open.extend((!faults.is_empty()).then(|| Unanswered {
                    task: task.id().into(),
                    faults,
                }));
                self.progress.work(
                    "asking",
                    done.fetch_add(1, Ordering::Relaxed) + 1,
                    self.tasks.len(),
                );
            }
            Ok(open)
        };
        let each = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..server.requests_at_once.get())
                .map(|_| scope.spawn(work))
                .collect();
            workers
                .into_iter()
                .map(|worker| {
                    worker
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect::<Result<Vec<_>>>()
        });
        if each.is_err() && done.load(Ordering::Relaxed) > 0 {
            self.progress.tell(Event::Note(&format!(
                "{} of {} tasks were asked before the server failed, and what held of their answers is stored",
                done.load(Ordering::Relaxed),
                self.tasks.len()
            )));
        }
        let mut open = each?.concat();
        open.sort_by(|a, b| a.task.cmp(&b.task));
        Ok(open)
    }

    /// An answer with faults goes back once, with what was wrong.
    fn ask_one(&self, server: &ModelServer, task: &Task) -> Result<Vec<String>> {
        self.progress.go_on()?;
        let first = match server.ask(&[task.text()])? {
            Reply::Text(answer) => answer,
            Reply::Unanswered(reason) => return Ok(vec![reason]),
        };
        let faults = self.accept(task, &first, server.model())?;
        if faults.is_empty() {
            return Ok(faults);
        }
        let again = format!(
            "Give the whole answer again, without these faults:\n{}",
            faults.join("\n")
        );
        match server.ask(&[task.text(), &first, &again])? {
            Reply::Text(answer) => self.accept(task, &answer, server.model()),
            Reply::Unanswered(_) => Ok(faults),
        }
    }
}
