//! `parse`, `train`, `dataset` and `models`.

use std::path::{Path, PathBuf};

use super::Session;
use super::arguments::{Train, Training};
use super::terminal::{print, print_json};
use crate::engine::{Engine, read_document};
use crate::error::Result;
use crate::neural::{Hub, MINILM, Schedule};
use crate::syntax::treebank::{Tree, read_conllu, read_trees, rewrite_conllu};
use crate::{classify, document, files, syntax};

const PIECES_PER_BATCH: usize = 600;

fn hub(session: &Session) -> Hub {
    Hub::new(session.options.models.clone(), session.options.progress.clone())
}

pub fn parse(session: &Session, path: &Path) -> Result<()> {
    let text = files::read_text(path)?;
    let given = read_conllu(&path.display().to_string(), &text)?;
    let words: Vec<Vec<&str>> = given.iter().map(|tree| tree.iter().map(|word| word.form.as_str()).collect()).collect();
    print(rewrite_conllu(&text, &Engine::new(session.options.clone())?.parse(&words)?))
}

fn treebank(path: &PathBuf) -> Result<Vec<Tree>> {
    let (name, text) = (path.display().to_string(), files::read_text(path)?);
    let trees = if name.ends_with(".trees") { read_trees(&name, &text) } else { read_conllu(&name, &text) }?;
    syntax::check_annotated(&name, &trees).map(|()| trees)
}

pub fn train(session: &Session, train: Train) -> Result<()> {
    let (Train::Parser { training, .. } | Train::Classifier(training)) = &train;
    let Training { files: paths, out, epochs, learning_rate, seed } = training;
    let schedule = Schedule {
        epochs: (*epochs).into(),
        learning_rate: *learning_rate,
        pieces_per_batch: PIECES_PER_BATCH,
        seed: (*seed).into(),
    };
    if let Train::Parser { dev, .. } = &train {
        let trees = paths.iter().map(treebank).collect::<Result<Vec<_>>>()?.concat();
        syntax::train_parser(&hub(session), [trees, treebank(dev)?], schedule, out, &session.options.progress)?;
    } else {
        let examples =
            paths.iter().map(|path| classify::read_examples(&path.display().to_string(), &files::read_text(path)?));
        classify::train_classifier(
            &hub(session),
            &examples.collect::<Result<Vec<_>>>()?.concat(),
            schedule,
            out,
            &session.options.progress,
        )?;
    }
    print(format!("Wrote {}\n", out.display()))
}

pub fn dataset(paths: &[PathBuf]) -> Result<()> {
    let rows = document::find_documents(paths)?
        .iter()
        .map(|path| Ok(classify::statement_types(&read_document(path)?)))
        .collect::<Result<Vec<_>>>()?;
    print_json(rows.concat())
}

pub fn fetch(session: &Session, to: Option<&Path>) -> Result<()> {
    match to {
        Some(folder) => hub(session).copy_to(&MINILM, folder).and_then(|()| {
            print(format!("Copied {} to {1}. Use it with --models {1}\n", MINILM.repository, folder.display()))
        }),
        None => MINILM
            .files
            .iter()
            .try_for_each(|file| hub(session).read(&MINILM, file.name).map(drop))
            .and_then(|()| print(format!("{} is in the cache.\n", MINILM.repository))),
    }
}
