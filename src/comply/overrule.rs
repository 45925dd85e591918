//! People's verdicts in place of the model's.

use std::collections::HashMap;

use crate::policy::{
    Aspect, Directive, Entry, Evidence, Judgement, Overruling, OwnVerdict, Policy, Quote, Review,
    Sentence, Verdict, is_named,
};

type Sentences<'a> = HashMap<&'a str, &'a Sentence>;

/// The ids of the sentences for which the model says "contradicted".
pub fn contradicting(judgement: &Judgement) -> impl Iterator<Item = &String> {
    let ranked = judgement.evidence.iter().enumerate();
    ranked
        .filter(|_| judgement.verdict == Verdict::Contradicted)
        .filter(|(rank, cited)| *rank == 0 || cited.contradicts > 50)
        .map(|(_, cited)| &cited.sentence)
}

/// `entries` are those of `policy.reviews`, in their order. Of two on one verdict, the later stands.
/// With `is_whole`, no requirement was left out of its list.
pub fn overrule<'a>(policy: &mut Policy, entries: impl Iterator<Item = &'a Entry>, is_whole: bool) {
    discount_withdrawn(policy);
    let judged = policy.judgements.clone();
    let sentences: Sentences = HashMap::from_iter(policy.sentences.iter().map(|it| (&*it.id, it)));
    for (entry, review) in entries.zip(&mut policy.reviews) {
        let Directive::Overrule(own) = &entry.directive else {
            continue;
        };
        let in_list = || {
            let all = judged.iter().enumerate();
            all.filter(|(_, each)| is_named(&each.regulation, &own.regulation))
        };
        let meant = Vec::from_iter(in_list().filter(|(_, each)| {
            each.requirement.eq_ignore_ascii_case(&own.requirement)
                && is_named(&each.doc, &own.document)
        }));
        let stale = match meant[..] {
            _ if review.stale.is_some() => review.stale.take(),
            [] => (is_whole && in_list().next().is_some())
                .then(|| format!("{} has no requirement {}", own.regulation, own.requirement)),
            [(_, only)] => misfit(own, review, only, &sentences),
            _ => Some(format!("several documents are named {}", own.document)),
        };
        review.stale = stale;
        for (at, judgement) in meant {
            policy.judgements[at] = reviewed(judgement, own, review, &sentences);
        }
    }
}

/// A document that a reviewer takes out of force meets nothing, alone or with others.
fn discount_withdrawn(policy: &mut Policy) {
    let withdrawn = policy.documents.iter().filter(|document| {
        let mut provisos = document.provisos.iter();
        provisos.any(|each| each.aspect == Aspect::Status)
    });
    for document in withdrawn {
        for own in policy
            .judgements
            .iter_mut()
            .filter(|it| it.doc == document.path)
        {
            own.demands
                .iter_mut()
                .for_each(|demand| demand.met_by = None);
            if own.verdict == Verdict::Met {
                own.verdict = Verdict::NotAddressed;
                own.reason = Some("the document is not in force".into());
            }
        }
    }
}

/// Why a review whose passages are unchanged no longer settles its verdict.
fn misfit(
    own: &OwnVerdict,
    review: &Review,
    judgement: &Judgement,
    sentences: &Sentences,
) -> Option<String> {
    let worded = own.worded.as_deref().map(Quote::essence);
    if worded.is_some_and(|words| words != Quote::essence(&judgement.text)) {
        return Some("the requirement's words have changed".into());
    }
    // A clause that was added since must not hide behind an old review.
    let unseen = contradicting(judgement)
        .filter(|_| own.verdict != Verdict::Contradicted)
        .find(|id| !review.about.contains(*id))?;
    Some(format!(
        "“{}” seems to contradict the requirement, and no `about` or `despite` line names it",
        sentences.get(unseen.as_str())?.text
    ))
}

fn reviewed(
    judgement: &Judgement,
    own: &OwnVerdict,
    review: &Review,
    sentences: &Sentences,
) -> Judgement {
    let mut new = judgement.clone();
    new.overruling = Some(Overruling {
        statement: review.statement.clone(),
        by: review.signature.by.clone(),
        on: review.signature.on,
        because: review.signature.because.clone(),
        stale: review.stale.clone(),
        judged: judgement.verdict,
    });
    if review.stale.is_some() {
        return new;
    }
    (new.verdict, new.confidence) = (own.verdict, 100);
    (new.reason, new.model) = (None, None);
    if own.verdict != judgement.verdict {
        new.demands.clear();
    }
    if own.verdict != Verdict::NotAddressed {
        let share = |verdict: Verdict| if own.verdict == verdict { 100 } else { 0 };
        let places = |quote: &Quote| {
            let words = Quote::essence(&quote.words);
            let about = review.about.iter();
            about.filter(move |id| Quote::essence(&sentences[id.as_str()].text) == words)
        };
        let cited = own.about.iter().flat_map(places).map(|id| Evidence {
            sentence: id.clone(),
            supports: share(Verdict::Met),
            contradicts: share(Verdict::Contradicted),
        });
        new.evidence = cited.collect();
    }
    new
}

#[cfg(test)]
mod tests;
