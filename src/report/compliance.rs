//! Verdicts as rows, as text and as a coverage matrix.

use std::collections::HashMap;
use std::fmt::Write;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::counted;
use crate::policy::{Judgement, Policy, Sentence, Verdict};
use crate::store::word;

/// The caution that goes with every verdict.
pub const NOT_LEGAL_ADVICE: &str = "This assists a legal review. It does not replace one.";

/// From this probability of meeting a requirement, in percent, a passage that does not is shown.
const NEAR: u8 = 15;

type Sentences<'a> = HashMap<&'a str, &'a Sentence>;

/// A sentence, or an item after its lead-ins and its own number.
fn passage(sentence: &Sentence, sentences: &Sentences) -> String {
    let Some(lead_in) = sentence
        .parent
        .as_deref()
        .and_then(|id| sentences.get(id))
        .filter(|parent| !parent.heading && !parent.text.ends_with('.'))
    else {
        return sentence.text.clone();
    };
    let number = sentence
        .section
        .as_deref()
        .filter(|_| sentence.section != lead_in.section);
    let number = number.and_then(|section| {
        section
            .rsplit(['.', '(', ')'])
            .find(|part| !part.is_empty())
    });
    format!(
        "{} {}{}",
        passage(lead_in, sentences),
        number
            .map(|number| format!("({number}) "))
            .unwrap_or_default(),
        sentence.text
    )
}

/// The citation and the words of the best evidence, unless the document is silent.
pub(super) fn best<'a>(
    judgement: &Judgement,
    sentences: &Sentences<'a>,
) -> Option<(&'a Sentence, String)> {
    let cited = judgement
        .evidence
        .first()
        .filter(|_| judgement.verdict != Verdict::NotAddressed)?;
    sentences
        .get(cited.sentence.as_str())
        .map(|sentence| (*sentence, passage(sentence, sentences)))
}

/// What a document lacks, where it comes near enough for that to say more than the verdict does.
pub(super) fn missing(judgement: &Judgement) -> Option<String> {
    let missing = judgement.missing();
    let nearest = judgement.evidence.first();
    let is_near = nearest.is_some_and(|cited| cited.supports >= NEAR);
    (is_near && !missing.is_empty()).then(|| format!("missing: {}", missing.join(", ")))
}

/// How many of the first passages a verdict rests on: all that a person cites, or else one for each demand.
fn ground_count(judgement: &Judgement) -> usize {
    let meets_a_demand = |id: &String| {
        let mut demands = judgement.demands.iter();
        demands.any(|demand| demand.met_by.as_ref() == Some(id))
    };
    let rest = judgement.evidence.iter().skip(1);
    match judgement.verdict {
        Verdict::NotAddressed => 0,
        _ if judgement.reviewer().is_some() => judgement.evidence.len(),
        Verdict::Met => 1 + rest.take_while(|it| meets_a_demand(&it.sentence)).count(),
        Verdict::Contradicted => 1,
    }
}

/// The passages that a verdict rests on, with their words.
pub(super) fn grounds<'a>(
    judgement: &Judgement,
    sentences: &Sentences<'a>,
) -> Vec<(&'a Sentence, String)> {
    let cited = judgement.evidence.iter().take(ground_count(judgement));
    let ids = IndexSet::<&str>::from_iter(cited.map(|each| each.sentence.as_str()));
    let found = ids.into_iter().filter_map(|id| sentences.get(id).copied());
    found
        .map(|sentence| (sentence, passage(sentence, sentences)))
        .collect()
}

/// Who reviewed a verdict, when and why.
pub(super) fn signed(judgement: &Judgement) -> Option<String> {
    let own = judgement.overruling.as_ref()?;
    let day = own.on.map(|day| format!(" on {day}")).unwrap_or_default();
    let by = format!("by {}{day}", own.by.as_deref()?);
    let because = own.because.as_deref()?;
    let judged = word(&own.judged).replace('-', " ");
    Some(match &own.stale {
        Some(cause) => format!("The review {by} is stale, and is not applied: {cause}"),
        None if own.judged == judgement.verdict => format!("Confirmed {by}: {because}"),
        None => format!("Overruled {by}: {because} (the model's verdict: {judged})"),
    })
}

pub(super) fn verdict(judgement: &Judgement) -> String {
    word(&judgement.verdict).replace('-', " ") + if judgement.needs_review() { "?" } else { "" }
}

pub fn judgement_rows(policy: &Policy) -> Vec<Value> {
    rows(policy, &policy.judgements)
}

/// Those of the documents together, if there are several.
pub fn joint_rows(policy: &Policy) -> Vec<Value> {
    let all = &policy.judgements;
    match all.iter().any(|each| each.doc != all[0].doc) {
        true => rows(policy, &Judgement::together(all)),
        false => Vec::new(),
    }
}

fn rows(policy: &Policy, judgements: &[Judgement]) -> Vec<Value> {
    let sentences = policy.sentences_by_id();
    let row = |judgement: &Judgement| {
        let mut row = json!(judgement);
        row["review"] = judgement.needs_review().into();
        row["grounds"] = ground_count(judgement).into();
        row["missing"] = judgement.missing().into();
        for (index, cited) in judgement.evidence.iter().enumerate() {
            if let Some(sentence) = sentences.get(cited.sentence.as_str()) {
                row["evidence"][index]["text"] = passage(sentence, &sentences).into();
                row["evidence"][index]["source"] = sentence.citation().into();
            }
        }
        row
    };
    judgements.iter().map(row).collect()
}

pub fn judgement_table(policy: &Policy) -> Vec<Vec<String>> {
    let sentences = policy.sentences_by_id();
    let row = |each: &Judgement| {
        let (source, evidence) = best(each, &sentences)
            .map(|(sentence, words)| (sentence.citation(), words))
            .unwrap_or_default();
        let review = if each.needs_review() { "yes" } else { "" };
        let Judgement {
            doc,
            requirement,
            citation,
            text,
            confidence,
            ..
        } = each.clone();
        vec![
            doc,
            requirement,
            citation,
            text,
            word(&each.verdict),
            format!("{confidence}%"),
            review.into(),
            source,
            evidence,
            signed(each).unwrap_or_default(),
        ]
    };
    let header = [
        "doc",
        "requirement",
        "citation",
        "text",
        "verdict",
        "confidence",
        "review",
        "source",
        "evidence",
        "reviewed",
    ];
    [header.map(String::from).into()]
        .into_iter()
        .chain(policy.judgements.iter().map(row))
        .collect()
}

/// Requirements down the side, and documents along the top.
pub fn coverage_matrix(policy: &Policy) -> Vec<Vec<String>> {
    let mut rows = vec![vec!["requirement".to_owned(), "citation".into()]];
    for (index, regulation) in policy
        .judgements
        .chunk_by(|a, b| a.regulation == b.regulation)
        .enumerate()
    {
        let documents: Vec<&[Judgement]> = regulation.chunk_by(|a, b| a.doc == b.doc).collect();
        let name = |path: &String| {
            policy
                .documents
                .iter()
                .find(|document| document.path == *path)
                .map_or(path, |document| &document.name)
                .clone()
        };
        rows[0].extend(
            documents
                .iter()
                .filter(|_| index == 0)
                .map(|judgements| name(&judgements[0].doc)),
        );
        rows.extend(documents[0].iter().enumerate().map(|(at, first)| {
            let verdicts = documents
                .iter()
                .map(|judgements| judgements.get(at).map(verdict).unwrap_or_default());
            [first.requirement.clone(), first.citation.clone()]
                .into_iter()
                .chain(verdicts)
                .collect()
        }));
    }
    rows
}

/// Each document's verdicts with their evidence, contradictions first, and then the matrix.
pub fn judgement_text(policy: &Policy) -> String {
    let (sentences, mut out) = (policy.sentences_by_id(), String::new());
    let in_order = [Verdict::Contradicted, Verdict::NotAddressed, Verdict::Met];
    for judgements in policy
        .judgements
        .chunk_by(|a, b| (&a.doc, &a.regulation) == (&b.doc, &b.regulation))
    {
        let with = |verdict: Verdict| {
            judgements
                .iter()
                .filter(move |each| each.verdict == verdict)
        };
        let [contradicted, silent, met] = in_order.map(|verdict| with(verdict).count());
        let Judgement {
            doc, regulation, ..
        } = &judgements[0];
        let _ = writeln!(
            out,
            "{doc} against {regulation}: {met} met, {contradicted} contradicted, {silent} not addressed\n"
        );
        for each in in_order.into_iter().flat_map(with) {
            let _ = writeln!(
                out,
                "{} ({}%) {}: {}",
                verdict(each),
                each.confidence,
                each.citation,
                each.text
            );
            let nearest = each.evidence.first().filter(|cited| cited.supports >= NEAR);
            let nearest = nearest.and_then(|cited| sentences.get(cited.sentence.as_str()));
            let nearest = nearest.map(|sentence| (*sentence, passage(sentence, &sentences)));
            if let Some((sentence, text)) = best(each, &sentences).or(nearest) {
                out += &super::quotation(
                    &Sentence {
                        text,
                        ..sentence.clone()
                    },
                    &[],
                );
            }
            let _ = writeln!(
                out,
                "{}",
                each.reason
                    .iter()
                    .chain(&missing(each))
                    .chain(&signed(each))
                    .map(|reason| format!("   = {reason}\n"))
                    .collect::<String>()
            );
        }
    }
    let doubtful = counted(
        policy
            .judgements
            .iter()
            .filter(|each| each.needs_review())
            .count(),
        "doubtful verdict",
    );
    format!(
        "{out}{}\n{doubtful}, marked with ?. {NOT_LEGAL_ADVICE}\n",
        super::aligned(&coverage_matrix(policy))
    )
}
