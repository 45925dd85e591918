//! Tasks that ask for a verdict where the built-in judge is doubtful, and the checks on their answers.

use std::collections::{BTreeSet, HashMap};

use super::task::{About, CAUTION, Task, line};
use super::{Answered, name};
use crate::comply::answer_key;
use crate::document::Document;
use crate::files;
use crate::frames::{AnsweredVerdict, unit_key};
use crate::policy::{Judgement, Sentence, Verdict};

const REQUIREMENTS_A_TASK: usize = 6;
/// A document of up to this many words is quoted whole, and a longer one around the nearest passages.
const WHOLE: usize = 4000;

/// `sentences` are those of the document's units, and `judgements` include its own.
pub fn verdict_tasks(
    index: usize,
    Answered { document, stored }: &Answered,
    sentences: &[Sentence],
    judgements: &[Judgement],
) -> Vec<Task> {
    let answered = stored.verdicts(&name(document));
    let is_open = |each: &&Judgement| {
        each.doc == document.path
            && each.needs_review()
            && !answered.contains_key(&answer_key(document, &each.text))
    };
    let open = Vec::from_iter(judgements.iter().filter(is_open));
    let units: HashMap<&String, usize> = sentences.iter().map(|it| &it.id).zip(0..).collect();
    let task = |some: &[&Judgement]| {
        let evidence = some.iter().flat_map(|each| &each.evidence);
        let nearest = evidence.filter_map(|cited| units.get(&cited.sentence).copied());
        let requirements = some.iter().map(|each| each.text.clone()).collect();
        task(index, document, requirements, quoted(document, nearest))
    };
    open.chunks(REQUIREMENTS_A_TASK).map(task).collect()
}

fn quoted(document: &Document, nearest: impl Iterator<Item = usize>) -> BTreeSet<usize> {
    let all = 0..document.units.len();
    let words = document
        .units
        .iter()
        .map(|unit| unit.text.split(' ').count());
    if words.sum::<usize>() <= WHOLE {
        return all.collect();
    }
    let around = |unit: usize| (unit.saturating_sub(1)..=unit + 1).chain(document.ancestors(unit));
    nearest
        .flat_map(around)
        .filter(|unit| all.contains(unit))
        .collect()
}

fn task(
    index: usize,
    document: &Document,
    requirements: Vec<String>,
    units: BTreeSet<usize>,
) -> Task {
    let numbered = requirements.iter().zip(1..);
    let asked = String::from_iter(
        numbered.map(|(text, at)| format!("R{at} {}\n", text.replace('\n', " "))),
    );
    let shown = String::from_iter(units.iter().map(|&unit| line(document, unit) + "\n"));
    let hash = files::sha256(format!("{}\n{asked}\n{shown}", name(document)));
    let id = format!("verdicts-{}", &hash[..12]);
    let text = format!(
        "# Your task\n\nSay whether the numbered units below, from the document {}, meet each requirement. {CAUTION}\n\n\
         A requirement is `met` only if the units bind the right party, now, to every part of it, with any deadline that it gives. \
         A plan, advice, or a duty on a neighbouring subject does not meet it. It is `contradicted` if a unit allows what it forbids, \
         or rules out or falls short of what it demands. Otherwise it is `not-addressed`. The document may have its own names for the parties.\n\n\
         Write one line for each requirement: its number, the verdict, and the units that show it, best first. End with a line that \
         says `end`, and write nothing else. As a file, the answer is named {id}.txt.\n\n\
         \x20   R1 met 14 15\n\
         \x20   R2 contradicted 7\n\
         \x20   R3 not-addressed\n\n\
         ## Requirements\n\n{asked}\n## Units\n\n{shown}",
        name(document)
    );
    Task {
        id,
        text,
        about: About::Verdicts {
            document: index,
            requirements,
            units,
        },
    }
}

/// Nothing is kept of an answer with a fault, so that the task is the same when it is asked again. Stale verdicts are dropped.
pub(super) fn accept(
    lines: &[&str],
    (requirements, units): (&[String], &BTreeSet<usize>),
    reader: &str,
    Answered { document, stored }: &mut Answered,
) -> Vec<String> {
    let (mut answers, mut faults) = (Vec::new(), Vec::new());
    for (requirement, at) in requirements.iter().zip(1..) {
        let own = lines
            .iter()
            .filter_map(|line| line.strip_prefix(&format!("R{at} ")));
        match verdict(&Vec::from_iter(own), units) {
            Ok((verdict, cited)) => answers.push(AnsweredVerdict {
                reader: reader.into(),
                verdict,
                units: cited.iter().map(|&unit| unit_key(document, unit)).collect(),
                requirement: requirement.replace('\n', " "),
            }),
            Err(fault) => faults.push(format!("R{at}: {fault}")),
        }
    }
    if faults.is_empty() {
        let key = |answer: &AnsweredVerdict| answer_key(document, &answer.requirement);
        let kept = stored.verdicts_mut(&name(document));
        kept.retain(|own, answer| *own == key(answer));
        kept.extend(answers.into_iter().map(|answer| (key(&answer), answer)));
    }
    faults
}

fn verdict(lines: &[&str], shown: &BTreeSet<usize>) -> Result<(Verdict, Vec<usize>), String> {
    let [line] = lines else {
        return Err("give it exactly one line".into());
    };
    let mut words = line.split([' ', ',']).filter(|word| !word.is_empty());
    let verdict = words.next().and_then(Verdict::named);
    let verdict = verdict.ok_or("the verdict is `met`, `contradicted` or `not-addressed`")?;
    let unit = |word: &str| {
        let unit = word.parse().ok().filter(|unit| shown.contains(unit));
        unit.ok_or_else(|| format!("`{word}` is no unit of this task"))
    };
    match words.map(unit).collect::<Result<Vec<usize>, _>>()? {
        cited if cited.is_empty() && verdict != Verdict::NotAddressed => {
            Err("cite the units that show it".into())
        }
        cited => Ok((verdict, cited)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_needs_one_line_and_units_that_were_shown() {
        let read = |lines: &[&str]| verdict(lines, &[3, 4].into()).ok();
        assert_eq!(read(&["met 4, 3"]), Some((Verdict::Met, vec![4, 3])));
        assert_eq!(
            read(&["not-addressed"]),
            Some((Verdict::NotAddressed, vec![]))
        );
        for faulty in [
            &["met"][..],
            &["met 5"],
            &["partly 3"],
            &["met 3", "contradicted 4"],
            &[],
        ] {
            assert_eq!(read(faulty), None, "{faulty:?}");
        }
    }
}
