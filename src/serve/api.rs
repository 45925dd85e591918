//! The paths under `api/` that take a body. They translate between the page and a [`Project`].

use serde::Deserialize;
use serde_json::{Value, json};

use super::http::Response;
use super::state;
use crate::{Bindable, Edit, Impact, Project, Refusal, RulePart};

/// What a page sends with the version of the state that its reviewer saw.
#[derive(Deserialize)]
pub struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    asked: T,
}

#[derive(Deserialize)]
pub struct Editing {
    /// Report the effect, and save nothing.
    #[serde(default)]
    preview: bool,
    #[serde(flatten)]
    edit: Edit,
}

#[derive(Deserialize)]
pub struct Nothing {}

#[derive(Deserialize)]
pub struct Marking {
    line: String,
    part: RulePart,
    words: String,
}

#[derive(Deserialize)]
pub struct Naming {
    pub kind: Bindable,
    pub words: String,
}

pub fn respond(outcome: Result<Value, Refusal>) -> Response {
    let refusal = match outcome {
        Ok(value) => return Response::json(&value),
        Err(refusal) => refusal,
    };
    let mut body = json!({"message": refusal.to_string()});
    match refusal {
        Refusal::Outdated => return Response::refusal(409, refusal),
        Refusal::Syntax { line, column, .. } => {
            body["line"] = line.into();
            body["column"] = column.into();
        }
        Refusal::DoubtfulName(_) => body["confirmable"] = true.into(),
        _ => {}
    }
    Response {
        status: 422,
        ..Response::json(&body)
    }
}

/// Makes a change, unless the page is behind the project.
pub fn change<T>(
    project: &mut Project,
    sent: Versioned<T>,
    make: impl FnOnce(&mut Project, T) -> Result<Impact, Refusal>,
) -> Response {
    if sent.version != project.version() {
        return respond(Err(Refusal::Outdated));
    }
    let impact = make(project, sent.asked);
    respond(impact.map(|impact| state::impact(&impact, project.version())))
}

pub fn edit(project: &mut Project, editing: Editing) -> Result<Impact, Refusal> {
    if editing.preview {
        project.preview(&editing.edit)
    } else {
        project.apply(&editing.edit)
    }
}

pub fn mark(project: &Project, marking: &Marking) -> Response {
    let line = project.with_part(&marking.line, marking.part, &marking.words);
    respond(line.map(|line| json!({"line": line})))
}
