//! The pipeline, and the public API.

mod build;
mod cache;
mod folder;
mod models;
mod options;
mod rows;
mod settings;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use build::{Build, Format};
pub use options::Options;
pub(crate) use rows::lines;
pub(crate) use settings::Settings;

use crate::audit;
use crate::classify::Classification;
use crate::document::{self, Document, Unit, UnitKind};
use crate::error::{Error, Result};
use crate::extract::{Definition, Extracted, from_words};
use crate::files;
use crate::policy::DocumentRecord;
use crate::resolve::{self, Analysed};
use crate::store::Store;
use crate::syntax::treebank::Tree;
use crate::syntax::{Parsed, Passage};
use cache::Cache;
use models::Models;

/// Compiles documents. One engine can be shared between threads, and loads its models once, when first needed.
pub struct Engine {
    options: Options,
    models: Models,
}

/// A document that could not be read, and why.
type Gap = (String, String);

impl Engine {
    /// An engine with these options.
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self { models: Models::new(&options)?, options })
    }

    /// Compiles files and folders of documents. A `.ttl` file among them is read as a SKOS vocabulary.
    pub fn compile(&self, paths: &[impl AsRef<Path>]) -> Result<Build> {
        let cache = self.cache();
        let (analysed, gaps) =
            self.analyse(&paths.iter().map(|path| path.as_ref().to_owned()).collect::<Vec<_>>(), &cache)?;
        self.finish(&analysed, gaps, &cache)
    }

    /// Compiles documents that are in memory, each a name and its bytes. The name's ending hints at the format.
    pub fn compile_bytes(&self, documents: &[(&str, impl AsRef<[u8]>)]) -> Result<Build> {
        if let Some((name, _)) = documents
            .iter()
            .enumerate()
            .find(|(at, (name, _))| documents[..*at].iter().any(|(other, _)| other == name))
            .map(|(_, document)| document)
        {
            return Err(Error::input(name, "two documents have this name"));
        }
        let cache = self.cache();
        let analysed =
            documents.iter().map(|(name, bytes)| self.models.analyse(document::read(name, bytes.as_ref())?, &cache));
        self.finish(&analysed.collect::<Result<Vec<_>>>()?, Vec::new(), &cache)
    }

    fn cache(&self) -> Cache {
        Cache::open(
            self.options.reuse.as_ref().map(|folder| folder.join(folder::CACHE)).as_deref(),
            self.models.fingerprint(),
        )
    }

    /// The stages up to extraction, for commands that show them, with the build that they give.
    pub(crate) fn inspect(&self, paths: &[PathBuf]) -> Result<(Vec<Analysed>, Build)> {
        let cache = self.cache();
        let (analysed, gaps) = self.analyse(paths, &cache)?;
        let build = self.finish(&analysed, gaps, &cache)?;
        Ok((analysed, build))
    }

    pub(crate) fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Tree>> {
        self.models.load()?.0.parse(sentences)
    }

    fn analyse(&self, paths: &[PathBuf], cache: &Cache) -> Result<(Vec<Analysed>, Vec<Gap>)> {
        let (vocabularies, paths): (Vec<PathBuf>, Vec<PathBuf>) = document::find_documents(paths)?
            .into_iter()
            .partition(|path| path.extension().is_some_and(|extension| extension == "ttl"));
        let (mut documents, mut gaps, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for (path, read) in paths.iter().zip(paths.par_iter().map(|path| read_document(path)).collect::<Vec<_>>()) {
            match read {
                Ok(document) => documents.push(document),
                Err(error) => {
                    gaps.push((path.display().to_string(), error.to_string()));
                    failures.push(error);
                }
            }
        }
        if !failures.is_empty() && (!self.options.keep_going || documents.is_empty()) {
            let others: Vec<&str> = gaps[1..].iter().map(|(path, _)| path.as_str()).collect();
            return Err(match (failures.remove(0), paths.len()) {
                (only, 1) => only,
                (first, _) if others.is_empty() => Error::Usage(format!(
                    "{first}. A missing document may hold a prohibition; --keep-going builds the rest"
                )),
                (first, _) => Error::Usage(format!(
                    "{first}. These cannot be read either: {}; --keep-going builds the rest",
                    others.join(", ")
                )),
            });
        }
        let (total, mut done) = (documents.iter().map(|document| document.units.len()).sum(), 0);
        let mut analysed = Vec::new();
        for document in documents {
            done += document.units.len();
            analysed.push(self.models.analyse(document, cache)?);
            self.options.progress.work("reading", done, total);
        }
        vocabularies.iter().try_for_each(|path| read_vocabulary(path).map(|vocabulary| analysed.push(vocabulary)))?;
        Ok((analysed, gaps))
    }

    fn finish(&self, analysed: &[Analysed], gaps: Vec<Gap>, cache: &Cache) -> Result<Build> {
        let mut policy = resolve::resolve(analysed);
        policy.documents.extend(gaps.into_iter().map(|(path, cause)| DocumentRecord {
            name: path.clone(),
            path,
            sha256: String::new(),
            warnings: vec![cause],
            read: false,
        }));
        let tools = [
            ("ordain", env!("CARGO_PKG_VERSION")),
            ("encoder", crate::neural::MINILM.revision),
            ("parser", &self.models.parser.sha256),
            ("classifier", &self.models.classifier.sha256),
        ];
        policy.tools = tools.into_iter().map(|(name, version)| (name.into(), version.into())).collect();
        let checks = self.options.checks.as_deref().map(audit::user_checks).transpose()?.unwrap_or_default();
        let mut build = Build::from_store("the graph", Store::from_policy(&policy), self.options.profile.clone())?;
        (build.extra_checks, build.cache) = (checks, Some(cache.to_text()));
        Ok(build)
    }
}

pub(crate) fn read_document(path: &Path) -> Result<Document> {
    // The size is checked before the bytes are read, and a device or a pipe has no end.
    let file = std::fs::File::open(path).map_err(Error::io(path))?;
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut std::io::Read::take(file, document::LARGEST_FILE as u64 + 1), &mut bytes)
        .map_err(Error::io(path))?;
    document::read(&path.display().to_string(), &bytes)
}

/// A SKOS vocabulary as a document with one definition for each concept.
fn read_vocabulary(path: &Path) -> Result<Analysed> {
    let (name, text) = (path.display().to_string(), files::read_text(path)?);
    let store = Store::parse(&name, text.as_bytes())?;
    let concepts = store.to_concepts();
    if concepts.is_empty() || store.to_policy().is_ok() {
        return Err(Error::input(
            name,
            "it is not a SKOS vocabulary with skos:prefLabel; a policy.ttl is read with --from",
        ));
    }
    let mut analysed = Analysed {
        document: Document { path: name, sha256: files::sha256(&text), units: Vec::new(), warnings: Vec::new() },
        parsed: Vec::new(),
        classes: Vec::new(),
        extracted: Vec::new(),
    };
    for (paragraph, (label, others, broader)) in concepts.into_iter().enumerate() {
        let term = |words: &String| from_words(words).words;
        let aliases = others.iter().map(|other| Definition::Alias { short: term(other), long: term(&label) });
        let links = broader.iter().map(|broader| Definition::Beneath {
            narrower: term(&label),
            broader: term(broader),
            sure: true,
        });
        let text = others
            .iter()
            .map(|other| format!(", also {other}"))
            .chain(broader.iter().map(|broader| format!(", a kind of {broader}")))
            .fold(label.clone(), |text, part| text + &part);
        analysed.document.units.push(Unit {
            kind: UnitKind::Literal,
            text,
            section: None,
            line: None,
            page: None,
            span: None,
            parent: None,
            paragraph,
            marked_term: None,
        });
        analysed.parsed.push(Parsed { passage: Passage::default(), graphs: Vec::new() });
        analysed.classes.push(Classification::NO_STATEMENT);
        analysed.extracted.push(Extracted { definitions: aliases.chain(links).collect(), ..Extracted::default() });
    }
    Ok(analysed)
}
