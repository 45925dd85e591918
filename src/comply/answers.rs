//! The verdicts of the user's language model, in place of doubtful ones.

use super::elements::Obstacle;
use super::passages::Passage;
use crate::document::Document;
use crate::files;
use crate::frames::unit_key;
use crate::policy::{Evidence, Judgement, Verdict};
use crate::resolve::Analysed;

/// What an answer is stored under. Any sentence can bear on a verdict, so any edit makes it stale.
pub fn answer_key(document: &Document, requirement: &str) -> String {
    let texts = document.units.iter().map(|unit| unit.text.as_str());
    let all = Vec::from_iter(texts.chain([requirement.trim()]));
    files::sha256(all.join(" ").replace('\n', " "))[..12].into()
}

/// An answer cannot clear a contradiction, which holds permits, nor have a requirement met by a passage with an obstacle.
pub fn apply(
    mut judgement: Judgement,
    analysed: &Analysed,
    passages: &[Passage],
    obstacle: impl Fn(&Passage) -> Option<Obstacle>,
) -> Judgement {
    let document = &analysed.document;
    if analysed.answered_verdicts.is_empty() || !judgement.needs_review() {
        return judgement;
    }
    let key = answer_key(document, &judgement.text);
    let Some(answer) = analysed.answered_verdicts.get(&key) else {
        return judgement;
    };
    let passage = |key: &String| {
        passages
            .iter()
            .find(|it| unit_key(document, it.unit) == *key)
    };
    let cited: Vec<&Passage> = answer.units.iter().filter_map(passage).collect();
    let obstacles: Option<Vec<Obstacle>> = cited.iter().map(|each| obstacle(each)).collect();
    let objection = match (answer.verdict, obstacles) {
        (Verdict::Met | Verdict::Contradicted, _) if cited.is_empty() => {
            Some("it cites no passage".into())
        }
        (Verdict::Contradicted, _) => None,
        _ if judgement.verdict == Verdict::Contradicted => {
            Some("only a person can clear a contradiction".into())
        }
        (Verdict::Met, Some(obstacles)) => obstacles.first().map(ToString::to_string),
        _ => None,
    };
    if let Some(objection) = objection {
        let verdict = answer.verdict.name().replace('-', " ");
        judgement.reason = Some(format!("{} says {verdict}, but {objection}", answer.reader));
        return judgement;
    }
    if answer.verdict != judgement.verdict {
        judgement.demands.clear();
    }
    let share = |verdict: Verdict| {
        if answer.verdict == verdict {
            Judgement::SURE
        } else {
            0
        }
    };
    let evidence = |passage: &&Passage| Evidence {
        sentence: passage.sentence.id.clone(),
        supports: share(Verdict::Met),
        contradicts: share(Verdict::Contradicted),
    };
    if answer.verdict != Verdict::NotAddressed {
        judgement.evidence = cited.iter().map(evidence).collect();
    }
    Judgement {
        verdict: answer.verdict,
        confidence: Judgement::SURE,
        reason: Some(format!("{} answered it", answer.reader)),
        model: Some(answer.reader.clone()),
        ..judgement
    }
}
