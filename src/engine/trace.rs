//! What each stage made of a sentence.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::{Build, Engine};
use crate::error::Result;
use crate::frames::notation::{self, Spelling};
use crate::policy::{Rule, Sentence};
use crate::report;
use crate::resolve::Analysed;
use crate::store::word;

/// One sentence through every stage. It prints as `ordain explain` shows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The sentence.
    pub sentence: Sentence,
    /// `built-in`, or the name of the user's model.
    pub reader: String,
    /// Each frame's probability, and the frame in its notation.
    pub frames: Vec<(f32, String)>,
    /// The definitions that it makes, in words.
    pub definitions: Vec<String>,
    /// Its dependency graphs, drawn as text.
    pub parses: Vec<String>,
    /// Its rules.
    pub rules: Vec<Rule>,
    /// The steps beyond its own words, and then the rules with why they are held and what they override.
    conclusions: String,
}

impl Engine {
    /// Compiles files and folders, and traces each sentence that has `what` as its id, as a rule's id or among its words.
    pub fn trace(&self, paths: &[impl AsRef<Path>], what: &str) -> Result<Vec<Trace>> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().into()).collect();
        let cache = self.cache();
        let inputs = self.read(&paths, &cache)?;
        let build = self.store(self.resolve(&inputs, &cache)?, None)?;
        let (id, words) = (
            build.rule(what).map_or(what, Rule::sentence),
            what.to_lowercase(),
        );
        let units = inputs
            .all()
            .into_iter()
            .flat_map(|analysed| (0..analysed.extracted.len()).map(move |unit| (analysed, unit)));
        build
            .sentences()
            .iter()
            .zip(units)
            .filter(|(sentence, _)| {
                sentence.id == id || sentence.text.to_lowercase().contains(&words)
            })
            .map(|(sentence, unit)| self.trace_one(&build, sentence, unit, &cache))
            .collect()
    }

    fn trace_one(
        &self,
        build: &Build,
        sentence: &Sentence,
        (analysed, unit): (&Analysed, usize),
        cache: &Cache,
    ) -> Result<Trace> {
        let rules = build
            .rules()
            .iter()
            .filter(|rule| rule.sentence == sentence.id);
        let rules: Vec<Rule> = rules.cloned().collect();
        let frames = analysed.frames[unit].iter().map(|frame| {
            let line = notation::print(&analysed.document, unit, frame, Spelling::Words);
            (frame.probability, line)
        });
        let definitions = analysed.extracted[unit].definitions.iter();
        let graphs = self.models.graphs(&[&sentence.text], cache)?;
        Ok(Trace {
            sentence: sentence.clone(),
            reader: analysed
                .readers
                .get(&unit)
                .map_or("built-in", String::as_str)
                .into(),
            frames: frames.collect(),
            definitions: definitions.map(ToString::to_string).collect(),
            parses: graphs.iter().map(ToString::to_string).collect(),
            conclusions: conclusions(build, sentence, &rules),
            rules,
        })
    }
}

fn conclusions(build: &Build, sentence: &Sentence, rules: &[Rule]) -> String {
    let mut out = String::new();
    for inference in BTreeSet::from_iter(rules.iter().flat_map(|rule| &rule.inferences)) {
        let evidence = inference
            .evidence
            .as_deref()
            .and_then(|id| build.sentence(id))
            .map(|evidence| format!(", from {}: {}", evidence.citation(), evidence.text));
        out += &format!(
            "Inference ({}%): {}{}\n",
            inference.confidence,
            inference.note,
            evidence.unwrap_or_default()
        );
    }
    let results = report::results(&build.policy, sentence);
    out + &format!("Result: {}\n{results}", word(&sentence.outcome))
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = &self.sentence;
        writeln!(f, "{}", sentence.id)?;
        f.write_str(&report::quotation(sentence, &Vec::from_iter(&self.rules)))?;
        writeln!(
            f,
            "Class: {} ({}%)",
            word(&sentence.class),
            sentence.confidence
        )?;
        writeln!(f, "Reader: {}", self.reader)?;
        for (probability, frame) in &self.frames {
            writeln!(f, "Frame ({:.0}%): {frame}", probability * 100.0)?;
        }
        for definition in &self.definitions {
            writeln!(f, "Definition: {definition}")?;
        }
        for parse in &self.parses {
            writeln!(f, "Parse:")?;
            parse
                .lines()
                .try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        f.write_str(&self.conclusions)
    }
}
