//! Checking an answer against its task, and keeping the part that holds.

use std::collections::BTreeMap;

use super::links::Link;
use super::task::{About, Task};
use super::{Answered, name, verdicts};
use crate::frames::notation::{self, Spelling};
use crate::frames::{Frame, SetAnswer, unit_key};

/// Stores what is right in `all`. Returns what is wrong, in words for the model; units with a fault stay unanswered.
pub fn accept(task: &Task, answer: &str, reader: &str, all: &mut [Answered]) -> Vec<String> {
    let lines = answer
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("```"));
    let lines: Vec<&str> = lines.collect();
    let Some(end) = lines
        .iter()
        .position(|line| line.eq_ignore_ascii_case("end"))
    else {
        return vec!["the answer has no line that says `end`, so it may be cut off".into()];
    };
    match &task.about {
        About::Units { ruling, .. } if end == 0 && ruling.len() > 1 => {
            let numbers = Vec::from_iter(ruling.iter().map(usize::to_string));
            vec![format!(
                "the answer has no frame, though units {} state rules",
                numbers.join(", ")
            )]
        }
        About::Units {
            document, units, ..
        } => accept_frames(&lines[..end], units, reader, &mut all[*document]),
        About::Verdicts {
            document,
            requirements,
            units,
        } => verdicts::accept(
            &lines[..end],
            (requirements, units),
            reader,
            &mut all[*document],
        ),
        About::Set => accept_set(&lines[..end], task, all),
        About::Pairs(pairs) => super::pairs::accept(&lines[..end], pairs, reader, all),
    }
}

fn accept_frames(
    lines: &[&str],
    units: &[usize],
    reader: &str,
    Answered { document, stored }: &mut Answered,
) -> Vec<String> {
    let mut frames: BTreeMap<usize, Option<Vec<Frame>>> =
        units.iter().map(|&unit| (unit, Some(Vec::new()))).collect();
    let mut faults = Vec::new();
    for line in lines {
        let numbered = line
            .split_once(' ')
            .and_then(|(number, frame)| Some((number.parse().ok()?, frame)));
        let Some((unit, frame)) = numbered.filter(|(unit, _)| frames.contains_key(unit)) else {
            // It may be any unit's frame, so no unit can be taken to state nothing.
            return vec![format!(
                "`{line}` is not the number of a unit of this task, followed by a frame"
            )];
        };
        match (
            notation::parse(document, unit, frame),
            frames.entry(unit).or_default(),
        ) {
            (Ok(frame), own) => own.iter_mut().for_each(|own| own.push(frame.clone())),
            (Err(fault), own) => {
                faults.push(format!("`{line}`: {fault}"));
                *own = None;
            }
        }
    }
    let name = name(document);
    for (unit, frames) in frames {
        frames.iter().for_each(|frames| {
            stored.set(&name, (document, unit), reader, frames, Spelling::Words)
        });
    }
    stored.keep_current(&name, document);
    faults
}

fn accept_set(lines: &[&str], task: &Task, all: &mut [Answered]) -> Vec<String> {
    let (mut kept, mut faults) = (vec![Vec::new(); all.len()], Vec::new());
    for line in lines {
        match set_line(line, all) {
            Ok((document, checked)) => kept[document].push(checked),
            Err(fault) => faults.push(format!("`{line}`: {fault}")),
        }
    }
    for (Answered { document, stored }, lines) in all.iter_mut().zip(kept) {
        // Until it has no fault, the task stays open.
        let task = if faults.is_empty() { task.id() } else { "-" };
        stored.answer_set(
            &name(document),
            SetAnswer {
                task: task.into(),
                lines,
            },
        );
    }
    faults
}

/// The document that a line is stored with, and the line with its unit's key for its number.
fn set_line(line: &str, all: &[Answered]) -> Result<(usize, String), String> {
    let (place, statement) = line.split_once(' ').ok_or("it is no statement")?;
    let unlinked = || "write `A is the same as B` or `A is a kind of B`".to_owned();
    if place == "-" {
        return Link::parse(statement)
            .map(|_| (0, line.into()))
            .ok_or_else(unlinked);
    }
    let cited = place.split_once('.').and_then(|(document, unit)| {
        Some((
            document.parse::<usize>().ok()?.checked_sub(1)?,
            unit.parse::<usize>().ok()?,
        ))
    });
    let cited = cited.filter(|&(document, unit)| {
        all.get(document)
            .is_some_and(|each| unit < each.document.units.len())
    });
    let (index, unit) = cited.ok_or_else(|| format!("there is no unit {place}"))?;
    let document = &all[index].document;
    if Link::parse(statement).is_none() {
        let frame =
            notation::parse(document, unit, statement).map_err(|fault| fault.to_string())?;
        if !frame.force.surrounds() {
            return Err(unlinked());
        }
    }
    Ok((index, format!("{} {statement}", unit_key(document, unit))))
}
