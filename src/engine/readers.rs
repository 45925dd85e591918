//! One document's frames from both readers: the built-in one, and the stored answers of the user's model.

use std::collections::HashMap;

use crate::assist;
use crate::classify::Classification;
use crate::document::Document;
use crate::extract::without_givens;
use crate::frames::{self, Frame, StoredFrames, notation, unit_key};
use crate::resolve::Analysed;

/// A unit with no answer, or with one that has gone stale, keeps the built-in reader's frames.
pub fn analysed(
    document: Document,
    built_in: Vec<Vec<Frame>>,
    stored: &StoredFrames,
    classes: Vec<Classification>,
) -> Analysed {
    if stored.documents().next().is_none() {
        return Analysed::new(document, built_in, classes);
    }
    let name = assist::name(&document);
    let (mut frames, mut readers) = (built_in.clone(), HashMap::new());
    for (unit, own) in frames.iter_mut().enumerate() {
        if let Some((reader, answer)) = stored.get(&name, &document, unit) {
            let checked = without_givens(&document, &built_in[unit]);
            *own = frames::combine(&document, unit, &checked, answer);
            readers.insert(unit, reader.to_owned());
        }
    }
    let units: HashMap<String, usize> = (0..frames.len())
        .rev()
        .map(|unit| (unit_key(&document, unit), unit))
        .collect();
    let mut links = Vec::new();
    for (key, statement) in stored
        .set_answer(&name)
        .iter()
        .flat_map(|answer| &answer.lines)
        .filter_map(|line| line.split_once(' '))
    {
        let unit = units.get(key).copied();
        let link = assist::definitions(
            statement,
            &document,
            unit.map(|unit| (unit, &built_in[unit][..])),
        );
        links.extend(link.map(|link| (unit.unwrap_or(0), link)));
        let Some((unit, frame)) =
            unit.and_then(|unit| Some((unit, notation::parse(&document, unit, statement).ok()?)))
        else {
            continue;
        };
        if frames[unit].iter().all(|other| other.force != frame.force) {
            frames[unit].extend(
                frames::combine(&document, unit, &built_in[unit], vec![frame])
                    .into_iter()
                    .take(1),
            );
        }
    }
    let mut analysed = Analysed {
        readers,
        pair_answers: stored.pair_answers(),
        answered_verdicts: stored.verdicts(&name),
        ..Analysed::new(document, frames, classes)
    };
    for (unit, link) in links {
        analysed
            .extracted
            .get_mut(unit)
            .into_iter()
            .for_each(|found| found.definitions.push(link.clone()));
    }
    analysed
}
