//! The commands that show what each stage made of a document: `outline`, `parse` and `explain`.

use std::path::Path;

use super::arguments::{Documents, TextOrJson};
use super::session::Session;
use super::terminal::{print, print_data, print_json};
use crate::{Engine, Error, Outline, Result, Sentence, read_text};

pub fn outline(session: &Session, file: &Path, format: TextOrJson) -> Result<()> {
    let outline = Outline::read(file)?;
    session.warn_all(&outline.warnings());
    if format == TextOrJson::Json {
        return print_json(outline.rows());
    }
    print(outline.to_string())?;
    // The outline stands without the models, and is how a user looks into a file that does not build.
    match provisos(session, file) {
        Ok(lines) => print(lines)?,
        Err(error) => session.warn(&format!(
            "its status, scope and dates were not read: {error}"
        )),
    }
    Ok(())
}

fn provisos(session: &Session, file: &Path) -> Result<String> {
    let mut options = session.options.clone();
    options.against.clear();
    options.reuse = Some(session.out(None));
    let build = Engine::new(options)?.compile(&[file])?;
    let line = |proviso: &crate::Proviso| {
        let source = build.sentence(&proviso.sentence).map(Sentence::citation);
        format!(
            "\n{:?}: {} ({})",
            proviso.aspect,
            proviso.effect,
            source.unwrap_or_default()
        )
    };
    let sources = build.sources();
    let lines: String = sources
        .iter()
        .flat_map(|it| it.provisos)
        .map(line)
        .collect();
    Ok(match lines.is_empty() {
        true => "\nStatus: taken as in force, with no limit on the whole document\n".into(),
        false => lines + "\n",
    })
}

pub fn parse(session: &Session, path: &Path) -> Result<()> {
    let (text, engine) = (read_text(path)?, Engine::new(session.options.clone())?);
    print_data(engine.parse_conllu(&path.display().to_string(), &text)?)
}

pub fn explain(session: &Session, what: &str, documents: &Documents) -> Result<()> {
    let engine = session.engine(documents, Some(session.out(None)))?;
    let traces = engine.trace(session.paths(documents)?, what)?;
    if traces.is_empty() {
        return Err(Error::Usage(format!(
            "no sentence or rule has the id or the words {what:?}"
        )));
    }
    print(String::from_iter(
        traces.iter().map(|trace| format!("{trace}\n")),
    ))
}
