//! The pipeline, and the public API.

#[cfg(feature = "compile")]
mod assistance;
mod build;
mod deployed;
mod folder;
#[cfg(feature = "compile")]
mod readers;
pub mod render;
mod rows;
mod summary;

#[cfg(feature = "compile")]
mod binding;
#[cfg(feature = "compile")]
mod cache;
#[cfg(feature = "compile")]
mod classes;
#[cfg(feature = "compile")]
mod comparison;
#[cfg(feature = "compile")]
mod compliance;
#[cfg(feature = "compile")]
mod inputs;
#[cfg(feature = "compile")]
mod language;
#[cfg(feature = "compile")]
mod mapper;
#[cfg(feature = "compile")]
mod models;
#[cfg(feature = "compile")]
mod options;
#[cfg(feature = "compile")]
mod outline;
#[cfg(feature = "compile")]
mod pipeline;
#[cfg(feature = "compile")]
mod pretrained;
#[cfg(feature = "compile")]
pub mod project;
#[cfg(feature = "compile")]
mod reach;
#[cfg(feature = "compile")]
mod trace;
#[cfg(feature = "compile")]
mod verdicts;

#[cfg(feature = "cli")]
mod remote;
#[cfg(feature = "cli")]
mod settings;
#[cfg(test)]
mod tests;

#[cfg(feature = "compile")]
pub use assistance::{Assistance, Unanswered};
pub use build::{Build, Format};
#[cfg(feature = "train")]
pub(crate) use cache::Cache;
#[cfg(test)]
pub(crate) use inputs::read_review;
pub use summary::RuleCounts;
#[cfg(feature = "compile")]
pub use {
    classes::{Classes, Classified, Neighbour, Vote},
    language::Entailment,
    mapper::{Mapper, OpenName},
    options::{Enforce, Options},
    outline::Outline,
    pipeline::Engine,
    pretrained::PretrainedModel,
    trace::Trace,
    verdicts::Compliance,
};
#[cfg(feature = "cli")]
pub use {remote::Pushed, settings::Settings};
