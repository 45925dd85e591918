//! The commands that show what each stage made of a document: `outline`, `parse`, `rules` and `explain`.

use std::path::Path;

use super::arguments::{Documents, TextOrJson};
use super::session::Session;
use super::terminal::{print, print_json};
use crate::engine::{Build, Engine};
use crate::error::{Error, Result};
use crate::frames::notation::{self, Spelling};
use crate::policy::{Outcome, Rule, Sentence};
use crate::report;
use crate::store::word;
use crate::syntax::treebank::{read_conllu, rewrite_conllu};

pub fn outline(session: &Session, file: &Path, format: TextOrJson) -> Result<()> {
    let document = crate::document::read_file(file)?;
    document
        .warnings
        .iter()
        .for_each(|warning| session.warn(&format!("{}: {warning}", document.path)));
    if format == TextOrJson::Json {
        return print_json(&document.units);
    }
    let place = |unit: &crate::document::Unit| {
        unit.page
            .map(|page| format!("p.{page}"))
            .or_else(|| unit.line.map(|line| line.to_string()))
            .unwrap_or_default()
    };
    print(
        document
            .units
            .iter()
            .zip(document.sketch())
            .map(|(unit, line)| format!("{:>5}  {line}\n", place(unit)))
            .collect::<String>(),
    )?;
    // The outline stands without the models, and is how a user looks into a file that does not build.
    match provisos(session, file) {
        Ok(lines) => print(lines)?,
        Err(error) => session.warn(&format!(
            "its status, scope and dates were not read: {error}"
        )),
    }
    Ok(())
}

fn provisos(session: &Session, file: &Path) -> Result<String> {
    let options = crate::Options {
        against: Vec::new(),
        reuse: Some(session.out(None)),
        ..session.options.clone()
    };
    let build = Engine::new(options)?.compile(&[file])?;
    let line = |proviso: &crate::Proviso| {
        let source = build.sentence(&proviso.sentence).map(Sentence::citation);
        format!(
            "\n{:?}: {} ({})",
            proviso.aspect,
            proviso.effect,
            source.unwrap_or_default()
        )
    };
    let sources = build.sources();
    let lines: String = sources
        .iter()
        .flat_map(|it| it.provisos)
        .map(line)
        .collect();
    Ok(match lines.is_empty() {
        true => "\nStatus: taken as in force, with no limit on the whole document\n".into(),
        false => lines + "\n",
    })
}

pub fn parse(session: &Session, path: &Path) -> Result<()> {
    let text = crate::files::read_text(path)?;
    let given = read_conllu(&path.display().to_string(), &text)?;
    let words: Vec<Vec<&str>> = given
        .iter()
        .map(|tree| tree.iter().map(|word| word.form.as_str()).collect())
        .collect();
    super::terminal::print_data(rewrite_conllu(
        &text,
        &Engine::new(session.options.clone())?.models.parse(&words)?,
    ))
}

fn rule_lines(rule: &Rule) -> String {
    let reasons = rule
        .held_because
        .iter()
        .map(|reason| format!("                    held: {reason}\n"));
    let overrides = rule
        .overrides
        .iter()
        .map(|id| format!("                    overrides {id}\n"));
    format!(
        "    {}  {rule}{}\n{}",
        rule.id,
        if rule.is_implied() { " (implied)" } else { "" },
        reasons.chain(overrides).collect::<String>()
    )
}

fn results(build: &Build, sentence: &Sentence) -> String {
    let rules = build
        .rules()
        .iter()
        .filter(|rule| rule.sentence == sentence.id)
        .map(rule_lines);
    rules
        .chain(
            build
                .policy
                .separations
                .iter()
                .filter(|each| each.sentence == sentence.id)
                .map(|each| format!("    {}  {each}\n", each.id)),
        )
        .collect()
}

pub fn rules(build: &Build) -> Result<()> {
    let entry = |sentence: &Sentence| {
        let flag = if sentence.outcome == Outcome::Rule {
            String::new()
        } else {
            format!(" [{}]", word(&sentence.outcome))
        };
        format!(
            "{}{flag}: {}\n{}",
            sentence.citation(),
            sentence.text,
            results(build, sentence)
        )
    };
    print(
        build
            .sentences()
            .iter()
            .filter(|sentence| sentence.outcome != Outcome::NotARule)
            .map(entry)
            .collect::<String>()
            + &report::coverage(&build.policy)
            + "\n",
    )
}

pub fn explain(session: &Session, what: &str, documents: &Documents) -> Result<()> {
    let engine = session.engine(documents, Some(session.out(None)))?;
    let cache = engine.cache();
    let inputs = engine.read(session.paths(documents)?, &cache)?;
    let (analysed, build) = (
        inputs.all(),
        engine.store(engine.resolve(&inputs, &cache)?, None)?,
    );
    let id = build
        .rules()
        .iter()
        .find(|rule| rule.id == what)
        .map_or(what, |rule| &rule.sentence);
    let units = analysed
        .iter()
        .flat_map(|document| (0..document.extracted.len()).map(move |unit| (*document, unit)));
    let mut out = String::new();
    for (sentence, (analysed, unit)) in
        build.sentences().iter().zip(units).filter(|(sentence, _)| {
            sentence.id == id || sentence.text.to_lowercase().contains(&what.to_lowercase())
        })
    {
        let rules: Vec<&Rule> = build
            .rules()
            .iter()
            .filter(|rule| rule.sentence == sentence.id)
            .collect();
        out += &format!(
            "{}\n{}Class: {} ({}%)\n",
            sentence.id,
            report::quotation(sentence, &rules),
            word(&sentence.class),
            sentence.confidence
        );
        out += &format!(
            "Reader: {}\n",
            analysed
                .readers
                .get(&unit)
                .map_or("built-in", String::as_str)
        );
        for frame in &analysed.frames[unit] {
            let line = notation::print(&analysed.document, unit, frame, Spelling::Words);
            out += &format!("Frame ({:.0}%): {line}\n", frame.probability * 100.0);
        }
        out.extend(
            analysed.extracted[unit]
                .definitions
                .iter()
                .map(|definition| format!("Definition: {definition}\n")),
        );
        for graph in engine.models.graphs(&[&sentence.text], &cache)? {
            out += "Parse:\n";
            out.extend(
                graph
                    .to_string()
                    .lines()
                    .map(|line| format!("    {line}\n")),
            );
        }
        for inference in rules
            .iter()
            .flat_map(|rule| &rule.inferences)
            .collect::<std::collections::BTreeSet<_>>()
        {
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
        out += &format!(
            "Result: {}\n{}\n",
            word(&sentence.outcome),
            results(&build, sentence)
        );
    }
    if out.is_empty() {
        Err(Error::Usage(format!(
            "no sentence or rule has the id or the words {what:?}"
        )))
    } else {
        print(out)
    }
}
