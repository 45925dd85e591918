//! What kind of statement each sentence makes, what it is about, and whether it fits where it stands.

mod examples;
mod labels;
mod neighbours;
pub mod network;
pub mod sections;
mod topics;
mod wordnet;

#[cfg(test)]
pub use examples::read_examples;
pub use examples::{Context, Example, read_example_files, records};
pub use neighbours::{Exemplars, Traversal, vote};
pub use network::{Prediction, TextClassifier, likeliest, smooth_types};
pub use sections::{context_of, is_statement};
pub use topics::{Clusters, fit_by_closeness, fit_pairs, misfits};
pub use wordnet::Senses;

use crate::document::Document;
use crate::policy::{Class, StatementType};
use labels::{CLASSES, TYPES};

/// How much likelier than plain policy a digital one has to be. Real documents have fewer than the training data.
const DIGITAL_ODDS: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Classification {
    pub class: Class,
    pub confidence: f32,
    /// The probability of policy and digital policy together.
    pub policy: f32,
    pub statement_type: Option<StatementType>,
    pub access: bool,
}

impl Classification {
    /// For headings and other units that state nothing.
    pub const NO_STATEMENT: Self = Self {
        class: Class::NotApplicable,
        confidence: 1.0,
        policy: 0.0,
        statement_type: None,
        access: false,
    };

    pub fn from_prediction(prediction: &Prediction) -> Self {
        let probability = |column: &str, label: &str| {
            prediction
                .get(column)
                .and_then(|labels| labels.iter().find(|(name, _)| name == label))
                .map_or(0.0, |(_, probability)| *probability)
        };
        let likeliest = |column: &str, names: &[&str]| {
            (0..names.len())
                .max_by(|&a, &b| {
                    probability(column, names[a]).total_cmp(&probability(column, names[b]))
                })
                .unwrap_or(0)
        };
        let policy = probability("class", "policy") + probability("class", "digital-policy");
        let names = CLASSES.map(|(name, _)| name);
        // The two policy classes split a vote that together they would win.
        let is_policy = names[2..]
            .iter()
            .all(|other| probability("class", other) < policy);
        let is_digital =
            probability("class", "digital-policy") > DIGITAL_ODDS * probability("class", "policy");
        let (name, class) = CLASSES[if is_policy {
            usize::from(is_digital)
        } else {
            likeliest("class", &names)
        }];
        let statement_type = (is_policy && prediction.contains_key("type"))
            .then(|| TYPES[likeliest("type", &TYPES.map(|(name, _)| name))].1);
        Self {
            class,
            confidence: probability("class", name),
            policy,
            statement_type,
            access: probability("access", "1") > 0.5,
        }
    }

    /// With the class that a person gave it, or gave a sentence like it.
    pub fn corrected(self, class: Class, confidence: f32) -> Self {
        let is_policy = matches!(class, Class::Policy | Class::DigitalPolicy);
        let statement_type =
            is_policy.then(|| self.statement_type.unwrap_or(StatementType::Policy));
        Self {
            class,
            confidence,
            policy: f32::from(u8::from(is_policy)),
            statement_type,
            access: self.access && class != Class::NotApplicable,
        }
    }

    pub fn is_policy(&self) -> bool {
        matches!(self.class, Class::Policy | Class::DigitalPolicy)
    }
}

/// The type that a Policy, Responsibilities or Procedures section gives its statements.
pub fn type_by_section(document: &Document, unit: usize) -> Option<StatementType> {
    let named = sections::section_type(document, unit)?;
    TYPES
        .into_iter()
        .find(|(name, _)| *name == named)
        .map(|(_, kind)| kind)
}
