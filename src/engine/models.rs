//! The loaded models, and the stages that use them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::cache::Cache;
use super::options::Options;
use crate::classify::{self, Classification, Context, Prediction, TextClassifier, Traversal};
use crate::comply::{Baseline, CrossEncoder, Inference};
use crate::document::Document;
use crate::error::Result;
use crate::files;
use crate::frames::window::Window;
use crate::frames::{self, Reader, StoredFrames, WindowFrames};
use crate::neural::{
    DEBERTA, Embedder, Hub, MINILM, Precision, Pretrained, WordPieces, similarity,
};
use crate::progress::Progress;
use crate::resolve::Analysed;
use crate::syntax::treebank::Tree;
use crate::syntax::{self, Graph, Parser};

static PARSER: &[u8] = include_bytes!("../../models/parser.safetensors");
static READER: &[u8] = include_bytes!("../../models/reader.safetensors");
static CLASSIFIER: &[u8] = include_bytes!("../../models/classifier.safetensors");
static JUDGE: &[u8] = include_bytes!("../../models/judge.safetensors");
static CONFLICTS: &[u8] = include_bytes!("../../models/conflicts.safetensors");

/// The models read this many sentences between two looks at whether the job was cancelled.
const SENTENCES_A_STEP: usize = 2048;

/// A trained model's bytes, built in or from the user's file.
struct Trained {
    name: String,
    bytes: Cow<'static, [u8]>,
    sha256: String,
}

impl Trained {
    fn new(built_in: &'static [u8], path: Option<&Path>) -> Result<Self> {
        let bytes = path
            .map(files::read)
            .transpose()?
            .map_or(built_in.into(), Cow::Owned);
        Ok(Self {
            name: path.map_or("the built-in model".into(), |path| {
                path.display().to_string()
            }),
            sha256: files::sha256(&bytes),
            bytes,
        })
    }
}

/// A model that loads when first needed.
struct Lazy<T: ?Sized>(Mutex<Option<Arc<T>>>);

impl<T: ?Sized> Lazy<T> {
    fn new() -> Self {
        Self(Mutex::new(None))
    }

    fn get(&self, load: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Loading uses the thread pool, so it must not hold a lock that the pool's other jobs may want.
        let loaded = kept().clone();
        loaded.map_or_else(
            || load().map(|loaded| kept().get_or_insert(loaded).clone()),
            Ok,
        )
    }
}

/// A build that the cache answers loads no model.
pub struct Models {
    pub hub: Hub,
    precision: Precision,
    progress: Progress,
    fit: bool,
    trained_reader: Trained,
    trained_parser: Trained,
    /// The built-in one, then the user's, whose columns replace its.
    trained_classifiers: Vec<Trained>,
    trained_judge: Trained,
    /// A checkpoint that the user names for inference, where it is not a trained file.
    checkpoint: Option<String>,
    /// The pinned checkpoints, which several models share: MiniLM and DeBERTa.
    bases: [Lazy<(Arc<Pretrained>, Arc<WordPieces>)>; 2],
    reader: Lazy<Reader>,
    parser: Lazy<Parser>,
    classifiers: Lazy<[TextClassifier]>,
    embedder: Lazy<Embedder>,
    judge: Lazy<dyn Inference>,
    conflict_judge: Lazy<CrossEncoder>,
}

impl Models {
    pub fn new(options: &Options) -> Result<Self> {
        let classifiers = [None]
            .into_iter()
            .chain(options.classifiers.iter().map(|path| Some(path.as_path())));
        let judge = options.nli.as_deref().filter(|path| path.is_file());
        Ok(Self {
            hub: options.hub(),
            precision: if options.full_precision {
                Precision::Float
            } else {
                Precision::Int8
            },
            progress: options.progress.clone(),
            fit: options.fit,
            trained_reader: Trained::new(READER, options.reader.as_deref())?,
            trained_parser: Trained::new(PARSER, options.parser.as_deref())?,
            trained_classifiers: classifiers
                .map(|path| Trained::new(CLASSIFIER, path))
                .collect::<Result<_>>()?,
            trained_judge: Trained::new(JUDGE, judge)?,
            checkpoint: options
                .nli
                .as_ref()
                .filter(|_| judge.is_none())
                .map(|name| name.display().to_string()),
            bases: [Lazy::new(), Lazy::new()],
            reader: Lazy::new(),
            parser: Lazy::new(),
            classifiers: Lazy::new(),
            embedder: Lazy::new(),
            judge: Lazy::new(),
            conflict_judge: Lazy::new(),
        })
    }

    /// What a build records.
    pub fn versions(&self, judges: bool) -> BTreeMap<String, String> {
        let classifiers: Vec<&str> = self
            .trained_classifiers
            .iter()
            .map(|each| each.sha256.as_str())
            .collect();
        let always = [
            ("ordain", env!("CARGO_PKG_VERSION").into()),
            ("encoder", MINILM.revision.into()),
            ("reader", self.trained_reader.sha256.clone()),
            ("parser", self.trained_parser.sha256.clone()),
            ("classifier", classifiers.join(" ")),
        ];
        let judge = judges.then(|| {
            (
                "judge",
                self.checkpoint
                    .clone()
                    .unwrap_or_else(|| self.trained_judge.sha256.clone()),
            )
        });
        always
            .into_iter()
            .chain(judge)
            .map(|(name, version)| (name.into(), version))
            .collect()
    }

    /// What a cached parse or class depends on besides its sentence.
    pub fn fingerprint(&self) -> String {
        files::sha256(format!("{:?} {:?}", self.versions(false), self.precision))
    }

    pub fn inference_fingerprint(&self) -> String {
        // A folder's checkpoint can change under its name.
        let entries = self
            .checkpoint
            .iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten();
        let changed = entries
            .filter_map(|entry| entry.metadata().and_then(|about| about.modified()).ok())
            .max();
        files::sha256(format!(
            "{:?} {:?} {changed:?}",
            self.versions(true),
            self.precision
        ))
    }

    pub fn checkpoint(&self, name: &str) -> Result<(Arc<Pretrained>, Arc<WordPieces>)> {
        let load = || {
            let (pretrained, splitter) = rayon::join(
                || Pretrained::load(&self.hub, name),
                || WordPieces::load(&self.hub, name),
            );
            Ok((pretrained?.into(), splitter?.into()))
        };
        let mut pinned = [MINILM.repository, DEBERTA.repository].into_iter();
        match pinned.position(|repository| repository == name) {
            Some(at) => self.bases[at]
                .get(|| load().map(Arc::new))
                .map(Arc::unwrap_or_clone),
            None => load(),
        }
    }

    fn in_steps<Q, A>(
        &self,
        questions: &[Q],
        answer: impl Fn(&[Q]) -> Result<Vec<A>>,
    ) -> Result<Vec<A>> {
        questions
            .chunks(SENTENCES_A_STEP)
            .try_fold(Vec::new(), |mut all, some| {
                self.progress.go_on()?;
                all.extend(answer(some)?);
                Ok(all)
            })
    }

    /// Loads what [`Self::analyse`] needs. A failure comes again when the model is used.
    pub fn warm_up(&self) {
        let _ = rayon::join(|| self.reader(), || self.classifiers());
    }

    fn reader(&self) -> Result<Arc<Reader>> {
        let Trained { name, bytes, .. } = &self.trained_reader;
        self.reader.get(|| {
            Reader::load(name, bytes, self.precision, |base| self.checkpoint(base)).map(Arc::new)
        })
    }

    pub fn read(&self, windows: &[Window]) -> Result<Vec<WindowFrames>> {
        let reader = self.reader()?;
        self.in_steps(windows, |some| reader.read(some))
    }

    pub fn graphs(&self, texts: &[&str], cache: &Cache) -> Result<Vec<Graph>> {
        syntax::parse(texts, |sentences| {
            cache.answer("parse", sentences, |missing| self.parse(missing))
        })
    }

    /// Each unit's graph, parsed when first asked for.
    pub fn traversals<'a>(&self, analysed: &'a Analysed, cache: &Cache) -> Result<&'a [Traversal]> {
        if let Some(known) = analysed.graphs.get() {
            return Ok(known);
        }
        let texts: Vec<&str> = analysed
            .document
            .units
            .iter()
            .map(|unit| unit.text.as_str())
            .collect();
        let graphs = self.graphs(&texts, cache)?;
        Ok(analysed
            .graphs
            .get_or_init(|| graphs.iter().map(Traversal::of).collect()))
    }

    fn parser(&self) -> Result<Arc<Parser>> {
        self.parser.get(|| {
            let ((pretrained, splitter), Trained { name, bytes, .. }) =
                (self.checkpoint(MINILM.repository)?, &self.trained_parser);
            Parser::load(splitter, &pretrained, name, bytes, self.precision).map(Arc::new)
        })
    }

    pub fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Tree>> {
        let parser = self.parser()?;
        self.in_steps(sentences, |some| parser.parse(some))
    }

    fn classifiers(&self) -> Result<Arc<[TextClassifier]>> {
        let load = |each: &Trained| {
            TextClassifier::load(&each.name, &each.bytes, self.precision, |base| {
                self.checkpoint(base)
            })
        };
        self.classifiers
            .get(|| self.trained_classifiers.iter().map(load).collect())
    }

    /// Every column of the classifiers of single sentences.
    pub fn predict(&self, contexts: &[Context]) -> Result<Vec<Prediction>> {
        let classifiers = self.classifiers()?;
        self.in_steps(contexts, |some| {
            let mut all = vec![Prediction::new(); some.len()];
            for classifier in classifiers
                .iter()
                .filter(|classifier| !classifier.predicts("fits"))
            {
                all.iter_mut()
                    .zip(classifier.predict(some))
                    .for_each(|(merged, own)| merged.extend(own));
            }
            Ok(all)
        })
    }

    /// The probability that each text belongs with its lead-in: by the user's classifier of pairs, or else by closeness.
    pub fn co_occur(&self, pairs: &[Context]) -> Result<Vec<f32>> {
        if let Some(classifier) = self
            .classifiers()?
            .iter()
            .rfind(|classifier| classifier.predicts("fits"))
        {
            return Ok(classifier
                .predict(pairs)
                .iter()
                .map(|prediction| prediction["fits"][1].1)
                .collect());
        }
        let mut texts: Vec<&str> = pairs
            .iter()
            .flat_map(|pair| [pair.lead_in.as_str(), &pair.text])
            .collect();
        texts.sort_unstable();
        texts.dedup();
        let vectors: HashMap<&str, Vec<f32>> = texts
            .iter()
            .copied()
            .zip(self.embedder()?(&texts))
            .collect();
        Ok(pairs
            .iter()
            .map(|pair| {
                classify::fit_by_closeness(similarity(
                    &vectors[&*pair.lead_in],
                    &vectors[&*pair.text],
                ))
            })
            .collect())
    }

    pub fn embedder(&self) -> Result<impl Fn(&[&str]) -> Vec<Vec<f32>> + use<>> {
        let (pretrained, splitter) = self.checkpoint(MINILM.repository)?;
        let embedder = self
            .embedder
            .get(|| Embedder::new(&pretrained, self.precision).map(Arc::new))?;
        Ok(move |texts: &[&str]| embedder.embed(&splitter, texts))
    }

    /// The model that judges passages.
    pub fn judge(&self) -> Result<Arc<dyn Inference>> {
        let Trained { name, bytes, .. } = &self.trained_judge;
        self.judge.get(|| {
            Ok(match (&self.checkpoint, Baseline::load(name, bytes)) {
                (Some(checkpoint), _) => Arc::new(CrossEncoder::pretrained(
                    self.checkpoint(checkpoint)?,
                    self.precision,
                )?),
                (None, Some(baseline)) => Arc::new(baseline?),
                (None, None) => Arc::new(CrossEncoder::adapted(
                    name,
                    bytes,
                    self.precision,
                    |base| self.checkpoint(base),
                )?),
            })
        })
    }

    /// The checksum of the model that tells whether two rules disagree.
    pub fn conflict_judge_version() -> &'static str {
        static CHECKSUM: LazyLock<String> = LazyLock::new(|| files::sha256(CONFLICTS));
        &CHECKSUM
    }

    pub fn conflict_judge(&self) -> Result<Arc<CrossEncoder>> {
        self.conflict_judge.get(|| {
            CrossEncoder::adapted("the built-in model", CONFLICTS, self.precision, |base| {
                self.checkpoint(base)
            })
            .map(Arc::new)
        })
    }

    /// The model for any two sentences. The built-in judge reads as a lawyer would, which is looser than logic.
    pub fn plain_inference(&self) -> Result<Arc<dyn Inference>> {
        match (&self.checkpoint, &self.trained_judge.bytes) {
            (None, Cow::Borrowed(_)) => Ok(Arc::new(CrossEncoder::pretrained(
                self.checkpoint(DEBERTA.repository)?,
                self.precision,
            )?)),
            _ => self.judge(),
        }
    }

    pub fn analyse(
        &self,
        document: Document,
        answers: &StoredFrames,
        cache: &Cache,
    ) -> Result<Analysed> {
        self.progress.go_on()?;
        let frames = frames::read_document(&document, |windows| {
            cache.answer("frames", windows, |missing| self.read(missing))
        })?;
        let mut classes = vec![Classification::NO_STATEMENT; document.units.len()];
        for (unit, prediction) in self.predictions(&document, cache)? {
            classes[unit] = Classification::from_prediction(&prediction);
        }
        let pairs = if self.fit {
            classify::fit_pairs(&document)
        } else {
            Vec::new()
        };
        let texts: Vec<Context> = pairs.iter().map(|(.., pair)| pair.clone()).collect();
        let misfits = classify::misfits(
            &pairs,
            &cache.answer("fit", &texts, |missing| self.co_occur(missing))?,
        );
        Ok(Analysed {
            misfits,
            ..super::readers::analysed(document, frames, answers, classes)
        })
    }

    /// For each unit that is a statement.
    pub fn predictions(
        &self,
        document: &Document,
        cache: &Cache,
    ) -> Result<Vec<(usize, Prediction)>> {
        let statements = (0..document.units.len())
            .filter(|&unit| classify::is_statement(&document.units[unit].kind));
        let contexts: Vec<Context> = statements
            .clone()
            .map(|unit| classify::context_of(document, unit))
            .collect();
        let mut predictions = cache.answer("class", &contexts, |missing| self.predict(missing))?;
        classify::smooth_types(&mut predictions);
        Ok(statements.zip(predictions).collect())
    }
}
