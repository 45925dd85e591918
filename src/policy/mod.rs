//! The core types, and `decide`: the one definition of what rules mean. No I/O.

mod attribute;
mod binding;
mod cases;
mod catalogue;
mod condition;
mod correction;
mod decide;
#[cfg(test)]
pub mod generate;
mod id;
mod judgement;
mod kind;
pub mod likeness;
mod network;
mod overruling;
mod pairing;
mod proviso;
mod question;
mod quote;
mod realise;
mod request;
mod review;
mod rule;
mod samples;
mod source;
mod vague;
mod value;
mod vocabulary;
pub mod wording;

pub use attribute::{
    AttributeTest, AttributeType, AttributeValue, OWNERS, Order, Predicate, SUBJECT_ID, TAGS,
};
pub use binding::{Binding, Bindings, FactBinding, Selector, Systems, Target, TermBinding};
pub use cases::{Case, Dimension};
pub use catalogue::{Attribute, Catalogue, CatalogueEntry, CedarName};
pub use condition::{Comparison, Condition, Fact, FactKind, Lean, Truth};
pub use correction::{Correction, Directive, Entry, Part, Written};
pub use decide::{Decider, separation_guards};
pub use id::content_id;
pub use judgement::{
    Control, Demand, Element, ElementKind, Evidence, Judgement, Overruling, Verdict,
};
pub use network::Network;
pub use overruling::OwnVerdict;
pub use pairing::{Ground, Pairing};
pub use proviso::{Aspect, Proviso, Restriction};
pub use quote::Quote;
pub use request::{Answer, Decision, Query, Request};
pub use review::{Review, ReviewKind, Signature};
pub use rule::{
    AWAITING_REVIEW, Effect, Inference, Limit, LimitKind, Mention, Origin, Policy, Rule, Scope,
    Separation, Status,
};
pub use samples::circumstances;
pub use source::{
    Class, DocumentRecord, Outcome, Remark, Sentence, Span, StatementType, is_named, is_rules_file,
};
pub use value::Value;
pub use vocabulary::{Concept, Hierarchy, Kind, Link, Passage, Reach, Term, TermUse, Vocabulary};
