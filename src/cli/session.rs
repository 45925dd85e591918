//! The settings and options that every command shares.

use std::path::PathBuf;

use super::arguments::Documents;
use super::terminal;
use crate::engine::Settings;
use crate::neural::Hub;
use crate::{Build, Engine, Error, Options, Result};

/// Whether a command that did its job found what the user asked to fail on.
pub type Failed = bool;

/// What every command shares.
pub struct Session {
    pub settings: Settings,
    pub options: Options,
    pub quiet: bool,
}

impl Session {
    pub fn out(&self, named: Option<PathBuf>) -> PathBuf {
        named
            .or_else(|| self.settings.out.clone())
            .unwrap_or_else(|| "ordain-out".into())
    }

    pub fn open(&self, named: Option<PathBuf>) -> Result<Build> {
        let path = self.out(named);
        let mut build = Build::open(&path)?;
        // A folder records the profile that it was exported with. A graph on its own has none.
        if path.is_file() {
            build.profile = self.settings.xacml.clone();
        }
        Ok(build)
    }

    /// With the user's own checks: those named, or else those of the settings.
    pub fn open_with_checks(
        &self,
        named: Option<PathBuf>,
        checks: Option<PathBuf>,
    ) -> Result<Build> {
        let build = self.open(named)?;
        match checks.or_else(|| self.settings.checks.clone()) {
            Some(folder) => build.with_checks(folder),
            None => Ok(build),
        }
    }

    pub fn paths<'a>(&'a self, documents: &'a Documents) -> Result<&'a [PathBuf]> {
        let paths = [&documents.paths, &self.settings.documents]
            .into_iter()
            .find(|paths| !paths.is_empty());
        paths.map(Vec::as_slice).ok_or_else(|| {
            Error::Usage(
                "name the documents, as in `ordain build policies/`, or list them under `documents` in ordain.toml"
                    .into(),
            )
        })
    }

    pub fn engine(&self, documents: &Documents, reuse: Option<PathBuf>) -> Result<Engine> {
        if !documents.only.is_empty()
            && documents.against.is_empty()
            && self.options.against.is_empty()
        {
            return Err(Error::Usage(
                "--only chooses among the requirements of --against, so give that too".into(),
            ));
        }
        Engine::new(Options {
            keep_going: documents.keep_going,
            checks: documents
                .checks
                .clone()
                .or_else(|| self.settings.checks.clone()),
            against: [&documents.against, &self.options.against]
                .into_iter()
                .find(|named| !named.is_empty())
                .cloned()
                .unwrap_or_default(),
            only: documents.only.clone(),
            fit: documents.fit || self.settings.fit,
            proved_only: documents.proved_only || self.settings.proved_only,
            judgement_cache: reuse.as_ref().and_then(|_| {
                let home = std::env::var_os("XDG_CACHE_HOME")
                    .filter(|path| !path.is_empty())
                    .map(PathBuf::from);
                Some(
                    home.or_else(|| Some(std::env::home_dir()?.join(".cache")))?
                        .join("ordain/judgements"),
                )
            }),
            reuse,
            ..self.options.clone()
        })
    }

    pub fn compile(&self, documents: &Documents) -> Result<Build> {
        self.compile_reusing(documents, Some(self.out(None)))
    }

    pub fn compile_reusing(&self, documents: &Documents, reuse: Option<PathBuf>) -> Result<Build> {
        let build = self
            .engine(documents, reuse)?
            .compile(self.paths(documents)?)?;
        self.warn_of_gaps(&build.policy);
        Ok(build)
    }

    pub fn warn_of_gaps(&self, policy: &crate::policy::Policy) {
        for document in &policy.documents {
            document.warnings.iter().for_each(|warning| {
                self.warn(&if document.read {
                    format!("{}: {warning}", document.path)
                } else {
                    format!("left out {warning}")
                })
            });
        }
    }

    pub fn hub(&self) -> Hub {
        Hub::new(self.options.models.clone(), self.options.progress.clone())
    }

    pub fn warn(&self, warning: &str) {
        if !self.quiet {
            terminal::diagnose(&format!("warning: {warning}"));
        }
    }
}
