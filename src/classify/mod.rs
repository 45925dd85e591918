//! What kind of statement each sentence makes.

mod dataset;
mod examples;
mod network;

pub use dataset::statement_types;
pub use examples::{Context, read_examples};
pub use network::{Prediction, TextClassifier, train_classifier};

use crate::document::{Document, UnitKind};
use crate::policy::{Class, StatementType};

const CLASSES: [(&str, Class); 5] = [
    ("policy", Class::Policy),
    ("digital-policy", Class::DigitalPolicy),
    ("functional", Class::Functional),
    ("non-functional", Class::NonFunctional),
    ("not-applicable", Class::NotApplicable),
];
const TYPES: [(&str, StatementType); 3] = [
    ("policy", StatementType::Policy),
    ("responsibility", StatementType::Responsibility),
    ("procedure", StatementType::Procedure),
];

/// The labels of the columns that a build reads. Other columns take any labels.
fn known_labels(column: &str) -> Option<Vec<&'static str>> {
    match column {
        "class" => Some(CLASSES.map(|(name, _)| name).into()),
        "type" => Some(TYPES.map(|(name, _)| name).into()),
        "access" => Some(vec!["0", "1"]),
        _ => None,
    }
}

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
    pub const NO_STATEMENT: Self =
        Self { class: Class::NotApplicable, confidence: 1.0, policy: 0.0, statement_type: None, access: false };

    pub fn from_prediction(prediction: &Prediction) -> Self {
        let probability = |column: &str, label: &str| {
            prediction
                .get(column)
                .and_then(|labels| labels.iter().find(|(name, _)| name == label))
                .map_or(0.0, |(_, probability)| *probability)
        };
        let likeliest = |column: &str, names: &[&str]| {
            (0..names.len())
                .max_by(|&a, &b| probability(column, names[a]).total_cmp(&probability(column, names[b])))
                .unwrap_or(0)
        };
        let policy = probability("class", "policy") + probability("class", "digital-policy");
        let names = CLASSES.map(|(name, _)| name);
        // The two policy classes split a vote that together they would win.
        let is_policy = names[2..].iter().all(|other| probability("class", other) < policy);
        let (name, class) = CLASSES[likeliest("class", if is_policy { &names[..2] } else { &names })];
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

    pub fn is_policy(&self) -> bool {
        matches!(self.class, Class::Policy | Class::DigitalPolicy)
    }
}

/// Whether the classifier is asked about a unit.
pub fn is_statement(kind: &UnitKind) -> bool {
    matches!(kind, UnitKind::Sentence | UnitKind::Item)
}

pub fn context_of(document: &Document, unit: usize) -> Context {
    let text = |above: Option<usize>| above.map(|above| document.units[above].text.clone()).unwrap_or_default();
    let lead_in = document.ancestors(unit).find(|&above| document.units[above].is_lead_in());
    Context { heading: text(document.headings(unit).next()), lead_in: text(lead_in), text: text(Some(unit)) }
}
