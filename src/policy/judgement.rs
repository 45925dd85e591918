//! What a document says about a regulation's requirements.

use std::fmt;

use chrono::NaiveDate;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

/// Whether a document provides for a requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It does.
    Met,
    /// It provides otherwise.
    Contradicted,
    /// It is silent.
    NotAddressed,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Contradicted => "contradicted",
            Self::NotAddressed => "not-addressed",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let mut all = [Self::Met, Self::Contradicted, Self::NotAddressed].into_iter();
        all.find(|each| each.name().eq_ignore_ascii_case(name))
    }
}

/// A sentence that bears on a requirement.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Its id.
    pub sentence: String,
    /// The probability that it meets the requirement, in percent.
    pub supports: u8,
    /// The probability that it contradicts the requirement, in percent.
    pub contradicts: u8,
}

/// The part that some words play in a requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ElementKind {
    /// Who is bound.
    Party,
    /// That it binds now, and is no plan, advice or withdrawn text.
    Force,
    /// What is done.
    Act,
    /// What it is done to.
    Object,
    /// To whom, when or how it is done.
    Circumstance,
    /// A deadline, a period or a frequency.
    Figure,
}

/// Something that a requirement asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Element {
    /// Its part in the requirement.
    pub kind: ElementKind,
    /// The requirement's words for it.
    pub words: String,
    /// Whether the best passage has it.
    pub found: bool,
}

/// One of the things that a requirement demands. "Encrypt and test backups" has two, and most requirements have one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Demand {
    /// As a sentence of its own.
    pub text: String,
    /// The id of the sentence that meets it.
    pub met_by: Option<String>,
    /// The probability that the document meets it, in percent.
    pub supports: u8,
    /// What it asks for, and what the best passage has of that.
    pub elements: Vec<Element>,
}

/// Where an OSCAL catalogue states a requirement.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Control {
    /// The control's id.
    pub id: String,
    /// The id of the part of its statement, if that has one.
    pub statement: Option<String>,
}

/// A person's review of a verdict. Unless it is stale, the verdict and its evidence are theirs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Overruling {
    /// The id of its entry in a `.rules` file.
    pub statement: String,
    /// Its author.
    pub by: Option<String>,
    /// Its day.
    pub on: Option<NaiveDate>,
    /// Its reason.
    pub because: Option<String>,
    /// Why it no longer applies.
    pub stale: Option<String>,
    /// The model's own verdict.
    pub judged: Verdict,
}

/// One document against one requirement. It assists a legal review, and does not replace one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The document's path, as given.
    pub doc: String,
    /// The name of the list of requirements.
    pub regulation: String,
    /// The requirement's id.
    pub requirement: String,
    /// Where the regulation states it.
    pub citation: String,
    /// The requirement's words.
    pub text: String,
    /// The verdict.
    pub verdict: Verdict,
    /// How likely the verdict is to be right, in percent.
    pub confidence: u8,
    /// What the extracted rules or figures add to it.
    pub reason: Option<String>,
    /// Best first. When the document is silent, these are the nearest sentences.
    pub evidence: Vec<Evidence>,
    /// The requirement is met only if each of these is.
    pub demands: Vec<Demand>,
    /// The name of the user's language model, if the verdict is its answer.
    pub model: Option<String>,
    /// The requirement's place, if it comes from an OSCAL catalogue.
    pub control: Option<Control>,
    /// What a person said of it.
    pub overruling: Option<Overruling>,
}

impl Judgement {
    /// Below this confidence, in percent, a person should look at a verdict.
    pub const SURE: u8 = 70;

    /// The `doc` of a verdict on all the documents as one suite.
    pub const TOGETHER: &str = "(together)";

    /// Whether the verdict is doubtful.
    pub fn needs_review(&self) -> bool {
        self.confidence < Self::SURE
            || self
                .overruling
                .as_ref()
                .is_some_and(|it| it.stale.is_some())
    }

    /// The person whose verdict it is.
    pub fn reviewer(&self) -> Option<&str> {
        let standing = self.overruling.as_ref().filter(|it| it.stale.is_none());
        standing?.by.as_deref()
    }

    /// What keeps a requirement that is not addressed from being met, such as `the figure “within 72 hours”`.
    pub fn missing(&self) -> Vec<String> {
        if self.verdict != Verdict::NotAddressed {
            return Vec::new();
        }
        let unmet = self.demands.iter().filter(|each| each.met_by.is_none());
        if unmet.clone().count() < self.demands.len() {
            return unmet.map(|each| format!("“{}”", each.text)).collect();
        }
        let lacking = unmet
            .flat_map(|each| &each.elements)
            .filter(|element| !element.found);
        let once: IndexSet<String> = lacking.map(Element::to_string).collect();
        once.into_iter().collect()
    }

    /// A verdict on each requirement for all the documents as one suite, with [`Self::TOGETHER`] as its `doc`.
    /// A contradiction anywhere stands. Otherwise each demand may be met by a different document.
    pub fn together(judgements: &[Self]) -> Vec<Self> {
        let mut alike: IndexMap<(&str, &str), Vec<&Self>> = IndexMap::new();
        for each in judgements {
            let key = (each.regulation.as_str(), each.requirement.as_str());
            alike.entry(key).or_default().push(each);
        }
        let joint = alike.values().filter_map(|all| Self::joint(all));
        joint
            .map(|joint| Self {
                doc: Self::TOGETHER.into(),
                ..joint
            })
            .collect()
    }

    fn joint(all: &[&Self]) -> Option<Self> {
        let surest = |verdict: Verdict| {
            let such = all.iter().rev().filter(|each| each.verdict == verdict);
            such.max_by_key(|each| each.confidence)
        };
        if let Some(&decisive) = surest(Verdict::Contradicted).or_else(|| surest(Verdict::Met)) {
            return Some(decisive.clone());
        }
        // The set's silence is no surer than that of its most doubtful document.
        let mut joint = (*all.iter().min_by_key(|each| each.confidence)?).clone();
        // A document whose every demand is met, but which is not, was overruled, and lends nothing.
        let partial = all
            .iter()
            .filter(|each| each.reviewer().is_none())
            .filter(|each| each.demands.iter().any(|demand| demand.met_by.is_none()));
        let best = |index: usize| {
            let own = partial.clone().filter_map(|each| each.demands.get(index));
            own.max_by_key(|demand| (demand.met_by.is_some(), demand.supports))
                .cloned()
        };
        joint.demands = (0..joint.demands.len()).filter_map(best).collect();
        let cite = |demand: &Demand| {
            Some(Evidence {
                sentence: demand.met_by.clone()?,
                supports: demand.supports,
                contradicts: 0,
            })
        };
        let cited: Option<Vec<Evidence>> = joint.demands.iter().map(cite).collect();
        if let Some(cited) = cited
            && let Some(weakest) = cited.iter().map(|each| each.supports).min()
        {
            (joint.verdict, joint.confidence) = (Verdict::Met, weakest);
            (joint.evidence, joint.model, joint.overruling) = (cited, None, None);
            joint.reason = Some("several documents each meet a part".into());
        }
        Some(joint)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            ElementKind::Force => return write!(f, "words that bind now"),
            ElementKind::Party => "party",
            ElementKind::Act => "act",
            ElementKind::Object => "object",
            ElementKind::Circumstance => "circumstance",
            ElementKind::Figure => "figure",
        };
        write!(f, "the {kind} “{}”", self.words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `met` says which of two demands the document meets.
    fn judged(doc: &str, verdict: Verdict, confidence: u8, met: [bool; 2]) -> Judgement {
        let demand = |(text, is_met): (&str, bool)| Demand {
            text: text.into(),
            met_by: is_met.then(|| format!("s-{doc}")),
            supports: if is_met { 88 } else { 5 },
            elements: vec![Element {
                kind: ElementKind::Object,
                words: "backups".into(),
                found: is_met,
            }],
        };
        let texts = ["Encrypt backups.", "Test backups."];
        Judgement {
            doc: doc.into(),
            regulation: "act".into(),
            requirement: "1".into(),
            citation: "Art. 1".into(),
            text: "Encrypt and test backups.".into(),
            verdict,
            confidence,
            reason: None,
            evidence: Vec::new(),
            demands: texts.into_iter().zip(met).map(demand).collect(),
            model: None,
            control: None,
            overruling: None,
        }
    }

    #[test]
    fn a_suite_is_judged_as_one() {
        use Verdict::{Contradicted, Met, NotAddressed};
        let joint = |all: &[Judgement]| {
            let joint = Judgement::together(all);
            assert_eq!(joint.len(), 1);
            (joint[0].verdict, joint[0].confidence)
        };
        let silent = || judged("silent", NotAddressed, 97, [false, false]);
        let first = || judged("first", NotAddressed, 80, [true, false]);
        let second = judged("second", NotAddressed, 90, [false, true]);
        let whole = || judged("whole", Met, 95, [true, true]);
        let against = judged("against", Contradicted, 60, [false, false]);
        let overruled = judged("overruled", NotAddressed, 100, [true, true]);
        assert_eq!(joint(&[silent(), whole()]), (Met, 95));
        assert_eq!(joint(&[whole(), against]), (Contradicted, 60));
        assert_eq!(joint(&[silent(), first()]), (NotAddressed, 80));
        assert_eq!(joint(&[first(), second, silent()]), (Met, 88));
        assert_eq!(joint(&[overruled, silent()]), (NotAddressed, 97));
    }

    #[test]
    fn what_is_missing_is_a_demand_or_else_an_element() {
        let missing = |met| judged("a", Verdict::NotAddressed, 90, met).missing();
        assert_eq!(missing([true, false]), ["“Test backups.”"]);
        assert_eq!(missing([false, false]), ["the object “backups”"]);
    }
}
