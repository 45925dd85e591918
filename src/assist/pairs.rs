//! Asking the user's model whether two statements disagree.

use std::collections::{BTreeSet, HashMap};

use super::task::{About, CAUTION, Task};
use super::{Answered, name};
use crate::frames::PairAnswer;
use crate::policy::{Pairing, Policy, content_id};

const PAIRS_A_TASK: usize = 25;
/// The pairs that the built-in model scores below this, out of 100, are not worth asking about.
const LEAST_PROBABILITY: u8 = 5;

/// The tasks for the pairs that may disagree and have no stored answer.
pub fn pair_tasks(policy: &Policy, all: &[Answered]) -> Vec<Task> {
    let answered: BTreeSet<String> = all
        .iter()
        .flat_map(|each| each.stored.pair_answers().into_keys())
        .collect();
    let places: HashMap<&str, usize> = all
        .iter()
        .map(|each| each.document.path.as_str())
        .zip(0..)
        .collect();
    let sentences = policy.sentences_by_id();
    let open = policy
        .pairings
        .iter()
        .filter(|pair| pair.probability >= LEAST_PROBABILITY && !answered.contains(&pair.id));
    let open = Vec::from_iter(open.filter_map(|pair| {
        let mut documents = pair
            .sentences
            .iter()
            .map(|id| sentences[id.as_str()].doc.as_str());
        Some((pair, *documents.find_map(|path| places.get(path))?))
    }));
    let quoted = |pair: &Pairing, side: usize| {
        let sentence = sentences[pair.sentences[side].as_str()];
        let above = std::iter::successors(Some(sentence), |each| {
            sentences.get(each.parent.as_deref()?).copied()
        });
        let headings = above
            .filter(|each| each.heading)
            .take(2)
            .map(|each| format!(", under \"{}\"", each.text));
        let file = sentence.doc.rsplit(['/', '\\']).next().unwrap_or_default();
        format!(
            "- ({file}{}) {}",
            headings.collect::<String>(),
            pair.texts[side]
        )
        .replace('\n', " ")
    };
    let task = |pairs: &[(&Pairing, usize)]| {
        let id = content_id(
            "pairs",
            &Vec::from_iter(pairs.iter().map(|(pair, _)| &pair.id)),
        );
        let each = (1..).zip(pairs).map(|(number, (pair, _))| {
            format!(
                "### {number}\n\n{}\n{}\n\n",
                quoted(pair, 0),
                quoted(pair, 1)
            )
        });
        Task {
            text: format!(
                "# Your task\n\nSay of each pair below whether its two statements conflict. {CAUTION}\n\n\
                 They conflict if one allows or requires what the other forbids, if one waives what the other requires, or if they \
                 give different figures or approvers for one thing. They are compatible if they concern different people, things or \
                 circumstances, if one is a stated exception to the other, or if they agree.\n\n\
                 Write one line for each pair: its number, then `conflict` or `compatible`, such as `3 compatible`. End with a line \
                 that says `end`, and write nothing else. As a file, the answer is named {id}.txt.\n\n## Pairs\n\n{}",
                each.collect::<String>()
            ),
            about: About::Pairs(
                pairs
                    .iter()
                    .map(|(pair, document)| (pair.id.clone(), *document))
                    .collect(),
            ),
            id,
        }
    };
    open.chunks(PAIRS_A_TASK).map(task).collect()
}

/// Stores each pair that has one answer. The others stay open.
pub(super) fn accept(
    lines: &[&str],
    pairs: &[(String, usize)],
    reader: &str,
    all: &mut [Answered],
) -> Vec<String> {
    let (mut answers, mut faults) = (vec![Vec::new(); pairs.len()], Vec::new());
    for line in lines {
        let parsed = line.split_once(' ').and_then(|(number, word)| {
            let place = number
                .trim_end_matches(['.', ':'])
                .parse::<usize>()
                .ok()?
                .checked_sub(1)?;
            Some((place, PairAnswer::new(word.trim(), reader)?)).filter(|_| place < pairs.len())
        });
        match parsed {
            Some((place, answer)) => answers[place].push(answer),
            None => faults.push(format!(
                "`{line}` is not a pair's number, then `conflict` or `compatible`"
            )),
        }
    }
    for (number, ((id, document), mut answers)) in (1..).zip(pairs.iter().zip(answers)) {
        answers.dedup();
        let Answered { document, stored } = &mut all[*document];
        match &answers[..] {
            [answer] => stored.answer_pair(&name(document), id, answer.clone()),
            [] => faults.push(format!("pair {number} has no answer")),
            _ => faults.push(format!("pair {number} has two answers")),
        }
    }
    faults
}
