#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod audit;
mod classify;
#[doc(hidden)]
pub mod cli;
mod document;
mod encoding;
mod engine;
mod error;
mod export;
mod extract;
mod files;
mod http;
mod lexicon;
mod neural;
mod policy;
mod progress;
mod report;
mod resolve;
mod store;
mod syntax;
mod xacml;
mod xml;

pub use audit::{Access, Change, Finding, Severity};
pub use engine::{Build, Engine, Format, Options};
pub use error::{Error, Result};
pub use export::{Departure, Profile};
pub use policy::{
    Answer, Class, Decision, Effect, Fact, FactKind, Outcome, Request, Rule, Sentence, Span, StatementType, Status,
    Value,
};
pub use progress::Event;
pub use store::{Answers, Table};
pub use xacml::{XacmlDecision, XacmlPolicy, XacmlRequest, XacmlResponse};
