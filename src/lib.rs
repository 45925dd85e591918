#![cfg_attr(feature = "compile", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "compile"),
    doc = "Opens, queries, decides and exports what `ordain build` wrote."
)]
#![warn(missing_docs)]
// Some items of the stages serve only the command, or only training.
#![cfg_attr(
    not(all(feature = "cli", feature = "train")),
    allow(dead_code, unused_imports)
)]

mod audit;
mod bind;
mod circuit;
mod compare;
mod encoding;
mod engine;
mod error;
mod exact;
mod expect;
mod export;
mod files;
mod lexicon;
mod policy;
mod reconcile;
mod records;
mod report;
mod store;
mod xacml;
mod xml;

#[cfg(feature = "compile")]
mod assist;
#[cfg(feature = "compile")]
mod catalogue;
#[cfg(feature = "compile")]
mod classify;
#[cfg(feature = "compile")]
mod comply;
#[cfg(feature = "compile")]
mod document;
#[cfg(feature = "compile")]
mod extract;
#[cfg(feature = "compile")]
mod frames;
#[cfg(feature = "compile")]
mod http;
#[cfg(feature = "compile")]
mod mapping;
#[cfg(feature = "compile")]
mod neural;
#[cfg(feature = "compile")]
mod progress;
#[cfg(feature = "compile")]
mod resolve;
#[cfg(feature = "compile")]
mod review;
#[cfg(feature = "compile")]
mod syntax;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(any(feature = "fuzzing", all(test, feature = "compile")))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod serve;
#[cfg(feature = "train")]
pub mod train;

pub use audit::{Access, Change, Finding, FindingKind, Severity, TermLink};
pub use compare::{
    Direction, Force, Quotation, Revision, RevisionKind, Revisions, Shift, ShiftKind,
};
#[cfg(feature = "compile")]
pub use document::quiet_reader_panics;
#[cfg(feature = "compile")]
pub use engine::project::{
    Action, Candidates, Comparison, Edit, ExplainedRule, Explanation, Impact, Item, Obstacle,
    Project, Queue, Reason, Reasoning, Refusal, RulePart, Ruling, SavedQuery, Source, Step,
    TermEntry, Terms,
};
pub use engine::{Build, Format, RuleCounts, render};
#[cfg(feature = "compile")]
pub use engine::{
    Classes, Classified, Compliance, Enforce, Engine, Entailment, Mapper, Neighbour, OpenName,
    Options, Outline, PretrainedModel, Trace, Vote,
};
#[cfg(feature = "cli")]
pub use engine::{Pushed, Settings};
pub use error::{Error, Result};
pub use expect::{Expected, ExportCheck, TestResult, TestRun};
pub use export::{Departure, MOST_DEPARTURES, Profile};
pub use files::{read_text, write_whole};
#[cfg(feature = "compile")]
pub use mapping::{Bindable, Suggestion};
pub use policy::{
    Answer, Aspect, AttributeValue, Catalogue, Class, Control, Decision, Demand, Effect, Element,
    ElementKind, Evidence, Fact, FactKind, Judgement, Kind as TermKind, Outcome, Overruling,
    Proviso, Request, Rule, Sentence, Span, StatementType, Status, Value, Verdict,
};
#[cfg(feature = "compile")]
pub use progress::Event;
pub use reconcile::{Entitlement, Reconciled, Separated, Standing};
#[cfg(feature = "cli")]
pub use serve::Server as Workbench;
pub use store::{Answers, Table};
pub use xacml::{XacmlDecision, XacmlPolicy, XacmlRequest, XacmlResponse, XacmlStep};
#[cfg(feature = "compile")]
pub use {
    assist::{ModelServer, Task},
    engine::{Assistance, Unanswered},
};
