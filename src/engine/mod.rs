//! The pipeline, and the public API.

#[cfg(feature = "compile")]
mod assistance;
mod build;
mod deployed;
mod folder;
#[cfg(feature = "compile")]
mod readers;
mod rows;

#[cfg(feature = "compile")]
mod binding;
#[cfg(feature = "compile")]
mod cache;
#[cfg(feature = "compile")]
mod comparison;
#[cfg(feature = "compile")]
mod compliance;
#[cfg(feature = "compile")]
mod inputs;
#[cfg(feature = "compile")]
mod mapper;
#[cfg(feature = "compile")]
mod models;
#[cfg(feature = "compile")]
mod options;
#[cfg(feature = "compile")]
mod pipeline;
#[cfg(feature = "compile")]
pub mod project;
#[cfg(feature = "compile")]
mod reach;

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
#[cfg(feature = "compile")]
pub(crate) use reach::Reach;
pub(crate) use rows::lines;
#[cfg(feature = "cli")]
pub(crate) use settings::Settings;
#[cfg(feature = "compile")]
pub use {
    mapper::{Mapper, OpenName},
    options::{Enforce, Options},
    pipeline::Engine,
};
