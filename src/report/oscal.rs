//! Verdicts as OSCAL assessment results: an observation for each document, and a finding for the documents together.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::compliance::{grounds, missing, signed};
use super::{NOT_LEGAL_ADVICE, Stamp};
use crate::policy::{DocumentRecord, Judgement, Policy, Sentence, Verdict};
use crate::store::word;

/// The version of the schema that the output was validated against.
const OSCAL_VERSION: &str = "1.0.4";
const NAMESPACE: &str = "urn:ordain:oscal";
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

struct Results<'a> {
    policy: &'a Policy,
    stamp: &'a Stamp,
    sentences: HashMap<&'a str, &'a Sentence>,
}

pub fn assessment_results(policy: &Policy, stamp: &Stamp) -> String {
    let results = Results {
        policy,
        stamp,
        sentences: policy.sentences_by_id(),
    };
    format!("{:#}\n", json!({"assessment-results": results.whole()}))
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// OSCAL's prose is Markdown, and a document's words must stay words in it.
fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for letter in on_one_line(text).chars() {
        if "\\`*_~^[]<>{}&|\"".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// An id as OSCAL spells them: it starts with a letter or `_`, and has no brackets or spaces.
fn token(id: &str) -> String {
    let spelt = id
        .chars()
        .filter(|letter| *letter != ')')
        .map(|letter| match letter {
            '(' => '.',
            '.' | '-' => letter,
            _ if letter.is_ascii_alphanumeric() => letter,
            _ => '_',
        });
    let spelt = String::from_iter(spelt);
    match spelt.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        true => spelt,
        false => format!("_{spelt}"),
    }
}

fn property(name: &str, value: impl ToString) -> Value {
    json!({"name": name, "ns": NAMESPACE, "value": on_one_line(&value.to_string())})
}

fn verdict_properties(judgement: &Judgement) -> Value {
    json!([
        property("requirement", &judgement.requirement),
        property("verdict", word(&judgement.verdict)),
        property("confidence", judgement.confidence),
        property("needs-review", judgement.needs_review()),
    ])
}

/// The ids of a requirement's control and statement. Outside OSCAL, a requirement is both.
fn target(judgement: &Judgement) -> [String; 2] {
    let own = &judgement.requirement;
    let ids = match &judgement.control {
        Some(control) => [&control.id, control.statement.as_ref().unwrap_or(own)],
        None => [own, own],
    };
    ids.map(|id| token(id))
}

impl Results<'_> {
    /// In the form of version 4, which the schema asks for. The same build on the same day gives the same ones.
    fn uuid(&self, name: &[&str]) -> String {
        let hash = crate::files::sha256(format!("{} {} {name:?}", self.stamp.build, self.stamp.on));
        let [a, b, c, d, e] = [0..8, 8..12, 12..15, 15..18, 18..30].map(|part| &hash[part]);
        format!("{a}-{b}-4{c}-8{d}-{e}")
    }

    fn time(&self) -> String {
        format!("{}T00:00:00Z", self.stamp.on)
    }

    fn whole(&self) -> Value {
        let judgements = &self.policy.judgements;
        let reviewers = BTreeSet::from_iter(judgements.iter().filter_map(Judgement::reviewer));
        let party = |name: &&str| json!({"uuid": self.uuid(&["party", name]), "type": "person", "name": on_one_line(name)});
        let tools = self.policy.tools.iter().filter(|(_, it)| !it.is_empty());
        let versions =
            tools.map(|(name, version)| property(&format!("{}-version", token(name)), version));
        let mut metadata = json!({
            "title": "Assessment of written policy",
            "last-modified": self.time(),
            "version": self.stamp.build,
            "oscal-version": OSCAL_VERSION,
            "props": Vec::from_iter([property("build", &self.stamp.build)].into_iter().chain(versions)),
            "remarks": NOT_LEGAL_ADVICE,
        });
        if !reviewers.is_empty() {
            metadata["parties"] = reviewers.iter().map(party).collect();
        }
        let plan = json!({
            "uuid": self.uuid(&["plan"]),
            "title": "Assessment plan",
            "description": "There is no separate plan. ordain examined each document against each requirement.",
        });
        let documents = self.policy.documents.iter().map(|each| self.resource(each));
        let lists = judgements.chunk_by(|a, b| a.regulation == b.regulation);
        json!({
            "uuid": self.uuid(&[]),
            "metadata": metadata,
            "import-ap": {"href": format!("#{}", self.uuid(&["plan"]))},
            "results": Vec::from_iter(lists.map(|own| self.result(own))),
            "back-matter": {"resources": Vec::from_iter([plan].into_iter().chain(documents))},
        })
    }

    fn resource(&self, document: &DocumentRecord) -> Value {
        let href = utf8_percent_encode(&document.path, NOT_IN_PATH).to_string();
        let mut resource = json!({
            "uuid": self.uuid(&["document", &document.path]),
            "title": prose(&document.name),
            "rlinks": [{"href": href}],
        });
        if document.read {
            resource["rlinks"][0]["hashes"] =
                json!([{"algorithm": "SHA-256", "value": document.sha256}]);
        } else {
            resource["remarks"] = "It could not be read, and was not examined.".into();
        }
        resource
    }

    fn result(&self, all: &[Judgement]) -> Value {
        let regulation = &all[0].regulation;
        let mut controls = IndexMap::<String, IndexSet<String>>::new();
        let mut observed = HashMap::<&str, Vec<Value>>::new();
        for each in all {
            let [control, statement] = target(each);
            controls.entry(control).or_default().insert(statement);
            let related = json!({"observation-uuid": self.observation_id(each)});
            observed.entry(&each.requirement).or_default().push(related);
        }
        let selected = controls.iter().map(|(control, statements)| json!({"control-id": control, "statement-ids": Vec::from_iter(statements)}));
        let together = Judgement::together(all);
        let findings = together
            .iter()
            .map(|joint| self.finding(joint, &observed[joint.requirement.as_str()]));
        json!({
            "uuid": self.uuid(&["result", regulation]),
            "title": prose(regulation),
            "description": "What the documents say about each requirement. Whether it is done was not assessed.",
            "start": self.time(),
            "reviewed-controls": {"control-selections": [{"include-controls": Vec::from_iter(selected)}]},
            "observations": Vec::from_iter(all.iter().map(|each| self.observation(each))),
            "findings": Vec::from_iter(findings),
        })
    }

    fn observation_id(&self, of: &Judgement) -> String {
        self.uuid(&["observation", &of.regulation, &of.requirement, &of.doc])
    }

    fn observation(&self, judgement: &Judgement) -> Value {
        let Judgement { doc, citation, .. } = judgement;
        let document = self.uuid(&["document", doc]);
        let verdict = word(&judgement.verdict).replace('-', " ");
        let mut observation = json!({
            "uuid": self.observation_id(judgement),
            "description": prose(&format!("In {doc}, {citation} is {verdict}.")),
            "props": verdict_properties(judgement),
            "methods": ["EXAMINE"],
            "subjects": [{"subject-uuid": document, "type": "resource"}],
            "collected": self.time(),
        });
        let grounds = grounds(judgement, &self.sentences);
        if !grounds.is_empty() {
            let cited = grounds.iter().map(|(sentence, words)| {
                let description = prose(&format!("“{words}” ({})", sentence.citation()));
                json!({"href": format!("#{document}"), "description": description})
            });
            observation["relevant-evidence"] = cited.collect();
        }
        if let Some(reviewer) = judgement.reviewer() {
            let actor = json!({"type": "party", "actor-uuid": self.uuid(&["party", reviewer])});
            observation["origins"] = json!([{"actors": [actor]}]);
        }
        if let Some(remarks) = signed(judgement).or_else(|| judgement.reason.clone()) {
            observation["remarks"] = prose(&remarks).into();
        }
        observation
    }

    fn finding(&self, joint: &Judgement, observations: &[Value]) -> Value {
        let (state, reason) = match joint.verdict {
            Verdict::Met => ("satisfied", "pass"),
            Verdict::Contradicted => ("not-satisfied", "fail"),
            Verdict::NotAddressed => ("not-satisfied", "other"),
        };
        let mut finding = json!({
            "uuid": self.uuid(&["finding", &joint.regulation, &joint.requirement]),
            "title": prose(&joint.citation),
            "description": prose(&joint.text),
            "props": verdict_properties(joint),
            "target": {"type": "statement-id", "target-id": target(joint)[1], "status": {"state": state, "reason": reason}},
            "related-observations": observations,
        });
        let quoted = grounds(joint, &self.sentences)
            .into_iter()
            .map(|(sentence, _)| sentence.citation());
        let mut remarks = Vec::from_iter(quoted.map(|citation| format!("See {citation}.")));
        remarks.extend(missing(joint).map(|lack| format!("The nearest passage is {lack}.")));
        if joint.needs_review() {
            remarks.push("The verdict is doubtful, and a person should review it.".into());
        }
        if !remarks.is_empty() {
            finding["remarks"] = prose(&remarks.join(" ")).into();
        }
        finding
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_become_tokens_and_words_stay_words() {
        let ids = ["ac-2_smt.a", "3.1.1", "164.308(a)(1)", "Art 5/2"];
        assert_eq!(
            ids.map(token),
            ["ac-2_smt.a", "_3.1.1", "_164.308.a.1", "Art_5_2"]
        );
        assert_eq!(prose("<b>[a](b)\n *c*"), r"\<b\>\[a\](b) \*c\*");
    }
}
