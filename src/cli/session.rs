//! The settings and options that every command shares.

use std::path::PathBuf;

use super::arguments::Documents;
use super::terminal;
use crate::{Build, Engine, Error, Options, Result, Settings};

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
        let build = Build::open(&path)?;
        // A folder records the profile that it was exported with. A graph on its own has none.
        Ok(match path.is_file() {
            true => build.with_profile(self.settings.xacml.clone()),
            false => build,
        })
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
        let mut options = self.options.clone();
        options.keep_going = documents.keep_going;
        options.checks = documents
            .checks
            .clone()
            .or_else(|| self.settings.checks.clone());
        if !documents.against.is_empty() {
            options.against.clone_from(&documents.against);
        }
        options.only.clone_from(&documents.only);
        options.fit = documents.fit || self.settings.fit;
        options.proved_only = documents.proved_only || self.settings.proved_only;
        options.judgement_cache = reuse.as_ref().and_then(|_| judgement_cache());
        options.reuse = reuse;
        Engine::new(options)
    }

    pub fn compile(&self, documents: &Documents) -> Result<Build> {
        self.compile_reusing(documents, Some(self.out(None)))
    }

    pub fn compile_reusing(&self, documents: &Documents, reuse: Option<PathBuf>) -> Result<Build> {
        let build = self
            .engine(documents, reuse)?
            .compile(self.paths(documents)?)?;
        self.warn_all(&build.warnings());
        Ok(build)
    }

    pub fn warn_all(&self, warnings: &[String]) {
        warnings.iter().for_each(|warning| self.warn(warning));
    }

    pub fn warn(&self, warning: &str) {
        if !self.quiet {
            terminal::diagnose(&format!("warning: {warning}"));
        }
    }
}

fn judgement_cache() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty());
    let caches = named
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
    Some(caches.join("ordain/judgements"))
}
