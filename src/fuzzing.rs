//! What the targets in `fuzz/` call. It is not part of the library's API.

use crate::classify::Classification;
use crate::{XacmlPolicy, XacmlRequest, document, extract, frames, resolve, review, store, xml};

/// The readers of text, and the outline.
pub fn outline(bytes: &[u8]) {
    for name in ["a.txt", "a.md", "a.html", "a.csv"] {
        let units = document::read(name, bytes)
            .map(|document| document.units)
            .unwrap_or_default();
        assert!(
            units
                .iter()
                .enumerate()
                .all(|(index, unit)| unit.parent.is_none_or(|parent| parent < index))
        );
    }
}

/// Word's list definitions.
pub fn numbering(text: &str) {
    let mut numbering = document::Numbering::new(xml::Element::parse(text).unwrap_or_default());
    for (list, level) in [
        ("1", 0),
        ("1", 1),
        ("1", 1),
        ("2", 8),
        ("1", 0),
        ("2", 20),
        ("1", 2),
    ] {
        numbering.next(list, level);
    }
}

/// The notation, and then the lowering of whatever frames it gives.
pub fn frames(text: &str) {
    let _ = frames::StoredFrames::parse("a.labels", text);
    for labelled in frames::read_annotated("a.frames", text).unwrap_or_default() {
        let classes = vec![
            Classification::NO_STATEMENT.corrected(crate::Class::Policy, 1.0);
            labelled.frames.len()
        ];
        let frames = labelled
            .frames
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect();
        let policy =
            resolve::resolve(&[&resolve::Analysed::new(labelled.document, frames, classes)]);
        let read = store::Store::from_policy(&policy).to_policy();
        assert_eq!(read.map(|read| read.rules.len()), Ok(policy.rules.len()));
    }
}

/// Hours, dates, amounts and periods.
pub fn conditions(text: &str) {
    extract::condition_from_text(text).to_string();
    extract::periods(text);
}

/// What the rule language reads, it prints so that it can be read again.
pub fn rules(text: &str) {
    for entry in review::parse(text).unwrap_or_default() {
        let printed = review::entry_text(&entry.directive, &entry.signature);
        assert!(
            review::parse(&review::append("", &printed)).is_ok(),
            "{printed}"
        );
    }
}

/// A policy, a zero byte and a request.
pub fn xacml(text: &str) {
    let (policy, request) = text.split_once('\0').unwrap_or((text, text));
    if let (Ok(policy), Ok(request)) = (XacmlPolicy::parse(policy), XacmlRequest::parse(request)) {
        policy.evaluate(&request).to_xml();
    }
}
