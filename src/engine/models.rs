//! The loaded models, and the stages that use them.

use std::path::Path;

use super::cache::Cache;
use super::options::Options;
use crate::classify::{self, Classification, TextClassifier};
use crate::document::Document;
use crate::error::Result;
use crate::files;
use crate::neural::{Hub, MINILM, Precision, Pretrained};
use crate::resolve::Analysed;
use crate::syntax::{self, Parser};

static PARSER: &[u8] = include_bytes!("../../models/parser.safetensors");
static CLASSIFIER: &[u8] = include_bytes!("../../models/classifier.safetensors");

/// A trained model's bytes, built in or from the user's file.
pub struct Trained {
    name: String,
    bytes: std::borrow::Cow<'static, [u8]>,
    pub sha256: String,
}

impl Trained {
    fn new(built_in: &'static [u8], path: Option<&Path>) -> Result<Self> {
        let bytes = path.map(files::read).transpose()?.map_or(built_in.into(), std::borrow::Cow::Owned);
        Ok(Self {
            name: path.map_or("the built-in model".into(), |path| path.display().to_string()),
            sha256: files::sha256(&bytes),
            bytes,
        })
    }
}

/// Models load when a sentence first needs them, so a build that the cache answers loads none.
pub struct Models {
    hub: Hub,
    precision: Precision,
    pub parser: Trained,
    pub classifier: Trained,
    loaded: std::sync::Mutex<Option<std::sync::Arc<(Parser, TextClassifier)>>>,
}

impl Models {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            hub: Hub::new(options.models.clone(), options.progress.clone()),
            precision: if options.full_precision { Precision::Float } else { Precision::Int8 },
            parser: Trained::new(PARSER, options.parser.as_deref())?,
            classifier: Trained::new(CLASSIFIER, options.classifier.as_deref())?,
            loaded: std::sync::Mutex::default(),
        })
    }

    /// What a cached answer depends on besides its sentence.
    pub fn fingerprint(&self) -> String {
        files::sha256(format!(
            "{} {} {} {:?} {}",
            self.parser.sha256,
            self.classifier.sha256,
            MINILM.revision,
            self.precision,
            env!("CARGO_PKG_VERSION")
        ))
    }

    pub fn load(&self) -> Result<std::sync::Arc<(Parser, TextClassifier)>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(models) = &*loaded {
            return Ok(models.clone());
        }
        let pretrained = Pretrained::load(&self.hub, &MINILM)?;
        let parser = Parser::load(&self.hub, &pretrained, &self.parser.name, &self.parser.bytes, self.precision)?;
        let classifier = TextClassifier::load(
            &self.hub,
            &pretrained,
            &self.classifier.name,
            &self.classifier.bytes,
            self.precision,
        )?;
        Ok(loaded.insert((parser, classifier).into()).clone())
    }

    pub fn analyse(&self, document: Document, cache: &Cache) -> Result<Analysed> {
        use rayon::prelude::*;
        let parsed = syntax::parse_document(&document, |sentences| {
            cache.answer("parse", sentences, |missing| self.load()?.0.parse(missing))
        })?;
        let statements: Vec<usize> =
            (0..document.units.len()).filter(|&unit| classify::is_statement(&document.units[unit].kind)).collect();
        let contexts: Vec<_> = statements.iter().map(|&unit| classify::context_of(&document, unit)).collect();
        let predictions = cache.answer("class", &contexts, |missing| Ok(self.load()?.1.predict(missing)))?;
        let mut classes = vec![Classification::NO_STATEMENT; document.units.len()];
        statements
            .iter()
            .zip(&predictions)
            .for_each(|(&unit, prediction)| classes[unit] = Classification::from_prediction(prediction));
        let extracted = parsed
            .par_iter()
            .enumerate()
            .map(|(unit, parsed)| crate::extract::extract(&document, unit, parsed))
            .collect();
        Ok(Analysed { document, parsed, classes, extracted })
    }
}
