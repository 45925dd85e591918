//! From documents to a [`Build`].

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::cache::Cache;
use super::inputs::{self, Inputs};
use super::models::Models;
use super::reach::{self, Reach};
use super::{Build, Options, binding, folder};
use crate::classify::{Example, Traversal};
use crate::document::{self, Document};
use crate::error::{Error, Result};
use crate::policy::{Directive, DocumentRecord, Policy, is_rules_file};
use crate::store::Store;
use crate::{assist, audit, comply, resolve};

/// Compiles documents. One engine can be shared between threads, and loads its models once, when first needed.
pub struct Engine {
    pub(crate) options: Options,
    pub(crate) models: Models,
}

impl Engine {
    /// An engine with these options.
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self {
            models: Models::new(&options)?,
            options,
        })
    }

    /// Compiles files and folders of documents, with the `.rules` files among, beside and above them. A `.ttl` file that is
    /// named is read as a SKOS vocabulary.
    pub fn compile(&self, paths: &[impl AsRef<Path>]) -> Result<Build> {
        let (cache, paths): (_, Vec<PathBuf>) = (
            self.cache(),
            paths.iter().map(|path| path.as_ref().to_owned()).collect(),
        );
        let policy = self.resolve_and_compare(&self.read(&paths, &cache)?, &cache)?;
        self.store(policy, Some(&cache))
    }

    /// Compiles documents that are in memory, each a name and its bytes. The name's ending hints at the format.
    pub fn compile_bytes(&self, documents: &[(&str, impl AsRef<[u8]>)]) -> Result<Build> {
        inputs::check_names_differ(documents.iter().map(|(name, _)| *name))?;
        let (cache, mut inputs) = (self.cache(), Inputs::default());
        for (name, bytes) in documents {
            if is_rules_file(name) {
                let text = crate::encoding::decode(bytes.as_ref())
                    .ok_or_else(|| Error::input(name, "it is not text"))?;
                inputs.declarations.push(inputs::read_review(name, &text)?);
            } else if !name.ends_with(".answers") {
                let document = document::read(name, bytes.as_ref())?;
                let beside = documents
                    .iter()
                    .find(|(other, _)| Path::new(other) == assist::answers_path(name));
                let answers = beside
                    .map(|(_, bytes)| String::from_utf8_lossy(bytes.as_ref()))
                    .unwrap_or_default();
                let answers = assist::parse_answers(&document, &answers)?;
                inputs
                    .documents
                    .push(self.models.analyse(document, &answers, &cache)?);
            }
        }
        let policy = self.resolve_and_compare(&inputs, &cache)?;
        self.store(policy, Some(&cache))
    }

    pub(super) fn cache(&self) -> Cache {
        Cache::open(
            self.options
                .reuse
                .as_ref()
                .map(|folder| folder.join(folder::CACHE))
                .as_deref(),
            self.models.fingerprint(),
        )
    }

    /// The graphs of labelled sentences.
    pub(crate) fn traversals_of(&self, examples: &[Example]) -> Result<Vec<Traversal>> {
        let texts: Vec<&str> = examples.iter().map(|each| &*each.context.text).collect();
        let graphs = self.models.graphs(&texts, &self.cache())?;
        Ok(graphs.iter().map(Traversal::of).collect())
    }

    /// The stages up to extraction.
    pub(super) fn read(&self, paths: &[PathBuf], cache: &Cache) -> Result<Inputs> {
        let (mut documents, declarations) =
            reach::find_inputs_within(paths, &self.options.project)?;
        documents.retain(|path| !binding::is_catalogue(&self.options, path));
        let reach = Reach::new(paths, &documents);
        let declarations = declarations
            .iter()
            .filter_map(|path| reach.read_declarations(path).transpose())
            .collect::<Result<_>>()?;
        // After an edit the models will be needed, and can load while the documents are read.
        let changed = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
        let built = self
            .options
            .reuse
            .as_ref()
            .and_then(|out| changed(&out.join(folder::CACHE)));
        let is_edited = built.is_some() && documents.iter().any(|path| changed(path) > built);
        let (read, _) = rayon::join(
            || self.read_documents(&documents),
            || is_edited.then(|| self.models.warm_up()),
        );
        let (documents, mut gaps) = read?;
        gaps.extend(
            document::find_pictures(paths)?
                .iter()
                .map(|path| inputs::picture_gap(path)),
        );
        documents.iter().try_for_each(reach::check_is_prose)?;
        let (total, mut done) = (
            documents.iter().map(|document| document.units.len()).sum(),
            0,
        );
        let analyse = |document: Document| {
            done += document.units.len();
            let answers = assist::read_answers(&document)?;
            self.models
                .analyse(document, &answers, cache)
                .inspect(|_| self.options.progress.work("reading", done, total))
        };
        Ok(Inputs {
            documents: documents.into_iter().map(analyse).collect::<Result<_>>()?,
            declarations,
            gaps,
            reach,
            judged: OnceLock::new(),
        })
    }

    fn read_documents(&self, paths: &[PathBuf]) -> Result<(Vec<Document>, Vec<DocumentRecord>)> {
        let read = paths.par_iter().map(|path| {
            self.options
                .progress
                .go_on()
                .and_then(|()| document::read_file(path))
        });
        let (mut documents, mut failures) = (Vec::new(), Vec::new());
        for (path, read) in paths.iter().zip(read.collect::<Vec<_>>()) {
            match read {
                Ok(document) => documents.push(document),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => failures.push((path.display().to_string(), error)),
            }
        }
        if !failures.is_empty() && (!self.options.keep_going || documents.is_empty()) {
            let (_, first) = failures.remove(0);
            let others: Vec<String> = failures.into_iter().map(|(path, _)| path).collect();
            return Err(match (paths.len(), others.len()) {
                (1, _) => first,
                (_, 0) => Error::Usage(format!(
                    "{first}. A missing document may hold a prohibition; --keep-going builds the rest"
                )),
                _ => Error::Usage(format!(
                    "{first}. These cannot be read either: {}; --keep-going builds the rest",
                    others.join(", ")
                )),
            });
        }
        let gap = |(path, error): (String, Error)| DocumentRecord {
            name: path.clone(),
            path,
            sha256: String::new(),
            warnings: vec![error.to_string()],
            read: false,
            provisos: Vec::new(),
        };
        Ok((documents, failures.into_iter().map(gap).collect()))
    }

    /// The documents are judged once, however often their reviews change.
    pub(super) fn resolve(&self, inputs: &Inputs, cache: &Cache) -> Result<Policy> {
        self.options.progress.go_on()?;
        let mut entries = inputs
            .declarations
            .iter()
            .flat_map(|analysed| &analysed.entries);
        if entries.any(|entry| matches!(&entry.directive, Directive::Correct(correction) if correction.class.is_some())) {
            inputs.documents.iter().try_for_each(|analysed| self.models.traversals(analysed, cache).map(drop))?;
        }
        let mut policy = resolve::resolve(&inputs.all());
        policy.documents.extend(inputs.gaps.iter().cloned());
        policy.tools = self.models.versions(!self.options.against.is_empty());
        if inputs.judged.get().is_none() {
            let judged = self.judge(&inputs.documents, &policy, cache)?;
            inputs.judged.get_or_init(|| judged);
        }
        policy.judgements = inputs.judged().into();
        let entries = inputs.declarations.iter().flat_map(|file| &file.entries);
        comply::overrule(&mut policy, entries, self.options.only.is_empty());
        comply::hold_contradicting(&mut policy);
        binding::apply(&self.options, inputs, &mut policy)?;
        Ok(policy)
    }

    pub(super) fn store(&self, policy: Policy, cache: Option<&Cache>) -> Result<Build> {
        self.options.progress.go_on()?;
        let checks = self
            .options
            .checks
            .as_deref()
            .map(audit::user_checks)
            .transpose()?
            .unwrap_or_default();
        let store = Store::from_policy(&policy);
        drop(policy);
        let mut build = Build::from_store("the graph", store, self.options.profile.clone())?;
        (build.extra_checks, build.cache) = (checks, cache.map(Cache::to_text));
        Ok(build)
    }
}
