//! Findings as SARIF, in the part of it that GitHub shows.
//!
//! GitHub refuses a file in which a result has no location, shows a related location only if the message links to it,
//! and ignores suppressions.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::findings::{coverage, level};
use crate::audit::{Finding, Severity};
use crate::policy::{Policy, Sentence};

const IN_URI: &percent_encoding::AsciiSet = &crate::store::ID_ESCAPES.remove(b'/');

/// Brackets in a message would make a link, and braces a placeholder.
fn escaped(text: &str) -> String {
    let links = text
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    links.replace('{', "{{").replace('}', "}}")
}

fn place(path: &str, region: Value) -> Value {
    let path = path.replace('\\', "/");
    let uri = percent_encoding::utf8_percent_encode(path.trim_start_matches("./"), IN_URI);
    json!({"physicalLocation": {"artifactLocation": {"uri": uri.to_string()}, "region": region}})
}

fn location(sentence: &Sentence) -> Value {
    let region =
        json!({"startLine": sentence.line.unwrap_or(1), "snippet": {"text": sentence.text}});
    let mut location = place(&sentence.doc, region);
    location["message"] = json!({"text": escaped(&sentence.citation())});
    location
}

fn result(policy: &Policy, sentences: &HashMap<&str, &Sentence>, finding: &Finding) -> Value {
    let mut quoted = finding
        .sentences
        .iter()
        .filter_map(|id| sentences.get(id.as_str()).copied());
    // A finding about the whole policy goes at the top of its first document.
    let first = quoted.next().map(location).unwrap_or_else(|| {
        let path = policy
            .documents
            .first()
            .map_or("ordain.toml", |document| &document.path);
        place(path, json!({"startLine": 1}))
    });
    let said = finding
        .waived
        .iter()
        .chain([&finding.message])
        .chain(&finding.details);
    let mut message: Vec<String> = said.map(|text| escaped(text)).collect();
    message.extend(
        finding
            .witness
            .iter()
            .map(|request| escaped(&format!("Witness: {request}"))),
    );
    let mut related = Vec::new();
    for (sentence, id) in quoted.zip(1..) {
        message.push(format!(
            "See also [{}]({id}): “{}”",
            escaped(&sentence.citation()),
            escaped(&sentence.text)
        ));
        let mut other = location(sentence);
        other["id"] = json!(id);
        related.push(other);
    }
    let suppressions = finding
        .waived
        .iter()
        .map(|reason| json!({"kind": "external", "justification": reason}));
    json!({
        "ruleId": finding.kind,
        "level": level(if finding.waived.is_some() { Severity::Note } else { finding.severity }),
        "message": {"text": message.join(". ")},
        "locations": [first],
        "relatedLocations": related,
        "suppressions": suppressions.collect::<Vec<_>>(),
        "partialFingerprints": {"ordain/v1": finding.id},
    })
}

pub fn sarif(policy: &Policy, findings: &[Finding]) -> String {
    let sentences = policy.sentences_by_id();
    let kinds: BTreeMap<&str, &String> = findings
        .iter()
        .map(|finding| (finding.kind.as_str(), &finding.message))
        .collect();
    let rules = kinds
        .into_iter()
        .map(|(kind, message)| json!({"id": kind, "shortDescription": {"text": message}}));
    let results = findings
        .iter()
        .map(|finding| result(policy, &sentences, finding));
    let run = json!({
        "tool": {"driver": {"name": "ordain", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()}},
        "results": results.collect::<Vec<_>>(),
        "properties": {"coverage": coverage(policy)},
    });
    let log = json!({"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [run]});
    format!("{log:#}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_has_a_place_and_shows_its_other_sentences_and_its_waiver() {
        let mut policy = crate::policy::generate::policy(1, 2);
        policy.sentences[1].text = "See [this](1).".into();
        let finding = |sentences: Value, waived: Value| -> Finding {
            let fields = json!({
                "id": "f", "kind": "k", "severity": "error", "message": "A fault", "sentences": sentences, "waived": waived,
                "rules": [], "details": [], "chain": [], "definitions": [],
            });
            serde_json::from_value(fields).unwrap()
        };
        let findings = [
            finding(json!([]), Value::Null),
            finding(json!(["s-0", "s-1"]), json!("waived by Kim: agreed")),
        ];
        let log: Value = serde_json::from_str(&sarif(&policy, &findings)).unwrap();
        let [general, waived] = [0, 1].map(|place| &log["runs"][0]["results"][place]);
        assert_eq!(
            general["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            "docs/a%20b.md"
        );
        assert_eq!([&general["level"], &waived["level"]], ["error", "note"]);
        assert_eq!(waived["relatedLocations"][0]["id"], 1);
        let message = waived["message"]["text"].as_str().unwrap();
        assert!(
            message.starts_with("waived by Kim: agreed")
                && message.ends_with(r"](1): “See \[this\](1).”"),
            "{message}"
        );
    }
}
