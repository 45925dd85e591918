//! `classify`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::arguments::{Documents, TableFormat};
use super::session::Session;
use super::terminal::{print_json, print_table};
use crate::classify::{self, Clusters, Exemplars, Prediction, Traversal, likeliest};

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::policy::Sentence;

#[derive(Args)]
pub struct Classify {
    #[command(flatten)]
    documents: Documents,
    /// Only the sentences that are policy or requirements, by class
    #[arg(long)]
    requirements: bool,
    /// Classify by the nearest of these labelled sentences alone, and show them
    #[arg(long, value_name = "FILE")]
    exemplars: Vec<PathBuf>,
    /// How many neighbours vote
    #[arg(short, default_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    k: u16,
    /// Decline to answer beyond this distance over the count of words
    #[arg(long, default_value = "0.8", requires = "exemplars")]
    threshold: f32,
    #[arg(long, value_enum, default_value = "table")]
    format: TableFormat,
}

fn row(sentence: &Sentence, prediction: &Prediction, [cluster, subcluster]: [&str; 2]) -> Value {
    let mut row = json!(sentence);
    (row["source"], row["review"]) = (
        sentence.citation().into(),
        sentence.has_doubtful_class().into(),
    );
    let is_own = |column: &str| prediction.contains_key(column);
    (row["cluster"], row["subcluster"]) = (
        cluster.into(),
        if is_own("cluster") { "" } else { subcluster }.into(),
    );
    row["unsupervised"] = (!is_own("cluster") && !is_own("subcluster")).into();
    for column in prediction
        .keys()
        .filter(|column| !["class", "type", "access", "text"].contains(&column.as_str()))
    {
        row[column] = json!(likeliest(prediction, column).map(|(label, _)| label));
    }
    row
}

pub fn classify(session: &Session, options: &Classify) -> Result<()> {
    let engine = session.engine(&options.documents, Some(session.out(None)))?;
    let cache = engine.cache();
    let inputs = engine
        .read(session.paths(&options.documents)?, &cache)?
        .unjudged();
    let (policy, embed) = (engine.resolve(&inputs, &cache)?, engine.models.embedder()?);
    session.warn_of_gaps(&policy);
    let (clusters, mut sentences) = (Clusters::new(&embed), policy.sentences.iter());
    let (mut rows, mut graphs, mut columns) = (Vec::new(), Vec::new(), Vec::new());
    for analysed in &inputs.documents {
        let mut predictions: BTreeMap<usize, Prediction> = engine
            .models
            .predictions(&analysed.document, &cache)?
            .into_iter()
            .collect();
        let vectors = embed(
            &analysed
                .document
                .units
                .iter()
                .map(|unit| unit.text.as_str())
                .collect::<Vec<_>>(),
        );
        for (unit, (vector, sentence)) in vectors
            .iter()
            .zip(sentences.by_ref())
            .enumerate()
            .filter(|(_, (_, sentence))| !sentence.heading)
        {
            let prediction = predictions.remove(&unit).unwrap_or_default();
            rows.push(row(sentence, &prediction, clusters.nearest(vector)));
            if !options.exemplars.is_empty() {
                graphs.push(engine.models.traversals(analysed, &cache)?[unit].clone());
            }
            columns.extend(
                prediction
                    .into_keys()
                    .filter(|column| !columns.contains(column))
                    .collect::<Vec<_>>(),
            );
        }
    }
    if rows.iter().any(|row| row["unsupervised"] == true) && options.exemplars.is_empty() {
        session.warn("clusters are unsupervised: each is the one whose description is nearest");
    }
    let mut shown = vec![
        "source",
        "class",
        "confidence",
        "review",
        "type",
        "access",
        "cluster",
        "subcluster",
    ];
    shown.extend(
        columns
            .iter()
            .map(String::as_str)
            .filter(|column| !shown.contains(column))
            .collect::<Vec<_>>(),
    );
    shown.push("text");
    if !options.exemplars.is_empty() {
        by_neighbours(&engine, options, &graphs, &mut rows)?;
        shown = vec!["source", "class", "review", "text", "neighbours"];
    }
    if options.requirements {
        rows.retain(|row| row["class"] != "not-applicable");
        rows.sort_by_key(|row| serde_json::from_value::<crate::Class>(row["class"].clone()).ok());
    }
    if options.format == TableFormat::Json {
        return print_json(rows);
    }
    let cells = |row: &Value| shown.iter().map(|&column| cell(&row[column])).collect();
    print_table(
        &[shown.iter().map(|&column| column.into()).collect()]
            .into_iter()
            .chain(rows.iter().map(cells))
            .collect::<Vec<_>>(),
        options.format,
    )
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::Bool(true) => "yes".into(),
        Value::Number(percent) => format!("{percent}%"),
        Value::String(text) => text.clone(),
        Value::Array(all) => all.iter().map(cell).collect::<Vec<_>>().join(" | "),
        Value::Object(near) => format!(
            "{} {}: {}",
            near["ratio"],
            cell(&near["class"]),
            cell(&near["text"])
        ),
    }
}

/// Replaces each row's class by its neighbours' vote, or by none if they are too far.
fn by_neighbours(
    engine: &Engine,
    options: &Classify,
    graphs: &[Traversal],
    rows: &mut [Value],
) -> Result<()> {
    let examples = classify::read_example_files(&options.exemplars)?;
    let labels = examples.iter().map(|each| {
        each.labels
            .get("class")
            .ok_or_else(|| Error::input(&each.place, "the `class` column is missing or empty"))
    });
    let (labels, exemplars) = (
        labels.collect::<Result<Vec<_>>>()?,
        Exemplars::new(&engine.traversals_of(&examples)?),
    );
    rows.par_iter_mut().zip(graphs).for_each(|(row, graph)| {
        let neighbours = exemplars.nearest(graph, options.k.into(), options.threshold);
        (row["class"], row["confidence"]) = (json!(classify::vote(&neighbours, |index| labels[index])), Value::Null);
        row["review"] = neighbours.is_empty().into();
        let shown = neighbours.iter().map(|near| {
            json!({"ratio": (f64::from(near.ratio) * 100.0).round() / 100.0, "class": labels[near.index], "text": examples[near.index].context.text})
        });
        row["neighbours"] = shown.collect();
    });
    Ok(())
}
