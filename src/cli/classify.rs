//! `classify`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::arguments::{Documents, TableFormat};
use super::session::Session;
use super::terminal::{print_json, print_table};
use crate::{Class, Classified, Result, Vote};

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

fn row(classified: &Classified) -> Value {
    let sentence = &classified.sentence;
    let mut row = json!(sentence);
    row["source"] = sentence.citation().into();
    row["review"] = sentence.has_doubtful_class().into();
    row["cluster"] = classified.cluster.as_str().into();
    row["subcluster"] = classified.subcluster.as_str().into();
    row["unsupervised"] = classified.unsupervised.into();
    for (column, label) in &classified.labels {
        if !["class", "type", "access", "text"].contains(&column.as_str()) {
            row[column] = label.as_str().into();
        }
    }
    row
}

pub fn classify(session: &Session, options: &Classify) -> Result<()> {
    let engine = session.engine(&options.documents, Some(session.out(None)))?;
    let classes = engine.classify(session.paths(&options.documents)?)?;
    session.warn_all(classes.warnings());
    let mut rows: Vec<Value> = classes.sentences().iter().map(row).collect();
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
    for column in classes
        .sentences()
        .iter()
        .flat_map(|each| each.labels.keys())
    {
        if !shown.contains(&column.as_str()) {
            shown.push(column);
        }
    }
    shown.push("text");
    if !options.exemplars.is_empty() {
        let votes = classes.votes(&options.exemplars, options.k.into(), options.threshold)?;
        for (row, vote) in rows.iter_mut().zip(&votes) {
            take_vote(row, vote);
        }
        shown = vec!["source", "class", "review", "text", "neighbours"];
    }
    if options.requirements {
        rows.retain(|row| row["class"] != "not-applicable");
        rows.sort_by_key(|row| serde_json::from_value::<Class>(row["class"].clone()).ok());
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

/// Replaces a row's class by its neighbours' vote, or by none if they are too far.
fn take_vote(row: &mut Value, vote: &Vote) {
    (row["class"], row["confidence"]) = (json!(vote.class), Value::Null);
    row["review"] = vote.neighbours.is_empty().into();
    let shown = vote.neighbours.iter().map(|near| {
        let ratio = (f64::from(near.ratio) * 100.0).round() / 100.0;
        json!({"ratio": ratio, "class": near.class, "text": near.text})
    });
    row["neighbours"] = shown.collect();
}
