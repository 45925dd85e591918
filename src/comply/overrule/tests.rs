//! Reviews of written verdicts, with no model.

use super::*;
use crate::classify::Classification;
use crate::resolve::{Analysed, resolve};

const TEXT: &str = "# Sessions\n\nSessions end after an hour.\n\nKiosks stay open all day.\n";
const MET: &str = r#"requirement "r1" of "law" is met in "a.md"
  about "Sessions end after an hour." under "Sessions""#;

/// The model's verdict rests on the document's last sentence.
fn reviewing(text: &str, verdict: Verdict, entry: &str) -> Policy {
    let document = crate::document::read("a.md", text.as_bytes()).unwrap();
    let units = document.units.len();
    let classes = vec![Classification::NO_STATEMENT; units];
    let analysed = Analysed::new(document, vec![Vec::new(); units], classes);
    let file = format!("format 1\n{entry}\n  because \"read in full\"\n  by \"audit\"");
    let review = crate::engine::read_review("review.rules", &file).unwrap();
    let mut policy = resolve(&[&analysed, &review]);
    policy.judgements.push(Judgement {
        doc: "a.md".into(),
        regulation: "law.csv".into(),
        requirement: "r1".into(),
        citation: "Art. 1".into(),
        text: "End sessions.".into(),
        verdict,
        confidence: 90,
        reason: None,
        evidence: vec![Evidence {
            sentence: policy.sentences[units - 1].id.clone(),
            supports: 5,
            contradicts: 5,
        }],
        demands: Vec::new(),
        model: None,
        control: None,
        overruling: None,
    });
    overrule(&mut policy, review.entries.iter(), true);
    policy
}

#[test]
fn a_review_gives_its_verdict_its_passage_and_its_author() {
    let moved = format!("# Scope\n\nThis is new.\n\n{TEXT}");
    let policy = reviewing(&moved, Verdict::NotAddressed, MET);
    let own = &policy.judgements[0];
    let cited = policy.sentences_by_id()[own.evidence[0].sentence.as_str()];
    assert_eq!(own.verdict, Verdict::Met);
    assert_eq!(cited.text, "Sessions end after an hour.");
    let overruling = own.overruling.as_ref().unwrap();
    assert_eq!(overruling.by.as_deref(), Some("audit"));
    assert_eq!(overruling.judged, Verdict::NotAddressed);
    let stored = crate::store::Store::from_policy(&policy).to_policy();
    assert_eq!(stored.unwrap().judgements, policy.judgements);
}

#[test]
fn a_stale_review_leaves_the_models_verdict_in_doubt() {
    let planned = TEXT.replace("Sessions end", "We plan that:\n\n- Sessions end");
    for (text, entry, cause) in [
        (
            TEXT.replace("an hour", "a year"),
            MET.into(),
            "words have changed",
        ),
        (
            TEXT.replace("# Sessions", "# Myths"),
            MET.into(),
            "no longer rests on",
        ),
        (planned, MET.into(), "We plan that"),
        (
            TEXT.into(),
            format!("{MET}\n  worded \"End calls.\""),
            "requirement's words",
        ),
    ] {
        let policy = reviewing(&text, Verdict::NotAddressed, &entry);
        let (own, stale) = (&policy.judgements[0], policy.reviews[0].stale.clone());
        assert_eq!(own.verdict, Verdict::NotAddressed, "{cause}");
        assert!(
            own.needs_review() && stale.unwrap().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn a_contradiction_stands_until_the_review_names_it() {
    let verdict = |entry: &str| reviewing(TEXT, Verdict::Contradicted, entry).judgements[0].verdict;
    assert_eq!(verdict(MET), Verdict::Contradicted);
    let seen = format!("{MET}\n  despite \"Kiosks stay open all day.\"");
    assert_eq!(verdict(&seen), Verdict::Met);
}

#[test]
fn a_document_that_is_out_of_force_meets_nothing() {
    let verdict = |entry: &str| reviewing(TEXT, Verdict::Met, entry).judgements[0].verdict;
    assert_eq!(
        verdict("document \"a.md\" is not in force"),
        Verdict::NotAddressed
    );
    assert_eq!(
        verdict("document \"a.md\" grants nothing to guest"),
        Verdict::Met
    );
}

#[test]
fn a_slip_in_a_name_is_reported_and_another_list_is_left_alone() {
    for (old, new, cause) in [
        ("r1", "r9", Some("law has no requirement r9")),
        ("a.md", "b.md", Some("b.md is not in the build")),
        ("law", "other", None),
    ] {
        let policy = reviewing(TEXT, Verdict::NotAddressed, &MET.replace(old, new));
        assert_eq!(policy.reviews[0].stale.as_deref(), cause);
        assert_eq!(policy.judgements[0].verdict, Verdict::NotAddressed);
    }
}

#[test]
fn a_review_needs_its_passage_reason_and_author_and_prints_as_it_reads() {
    let parse = |entry: &str| crate::review::parse(&format!("format 1\n{entry}"));
    let signed = "\n  because \"read\"\n  by \"audit\"";
    let bare = MET.lines().next().unwrap();
    assert!(parse(MET).unwrap_err().message.contains("because"));
    let unfounded = parse(&format!("{bare}{signed}")).unwrap_err();
    assert!(unfounded.message.contains("about"));
    let silent = bare.replace("is met", "is not addressed");
    let whole = format!("{silent}\n  worded \"End.\"\n  despite \"Kiosks.\" under \"A\"{signed}");
    let entry = parse(&whole).unwrap().remove(0);
    let printed = crate::review::entry_text(&entry.directive, &entry.signature);
    assert_eq!(printed, whole);
}
