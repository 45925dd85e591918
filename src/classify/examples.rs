//! Labelled texts for training, from CSV, TSV or JSON Lines.

use std::collections::BTreeMap;

use crate::error::{Error, Result};

/// Columns that are not labels.
const INPUTS: [&str; 6] = ["text", "heading", "lead-in", "document", "doc", "project"];

/// A sentence with what stands above it.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Context {
    pub heading: String,
    /// A list item's lead-in, or the first text of a pair.
    pub lead_in: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub context: Context,
    /// Examples of one document are never split between training and validation.
    pub document: String,
    /// By column.
    pub labels: BTreeMap<String, String>,
}

type Record = (usize, BTreeMap<String, String>);

pub fn read_examples(name: &str, source: &str) -> Result<Vec<Example>> {
    let records =
        if source.trim_start().starts_with('{') { json_records(name, source)? } else { table_records(name, source)? };
    let example = |(line, mut fields): Record| {
        let wrong = |cause: String| Error::input(format!("{name}:{line}"), cause);
        let [text, heading, lead_in, document, doc, project] =
            INPUTS.map(|column| fields.remove(column).filter(|value| !value.is_empty()));
        let text = text.ok_or_else(|| wrong("the `text` column is missing or empty".into()))?;
        fields.retain(|_, label| !label.is_empty());
        if fields.is_empty() {
            return Err(wrong("there is no label; add a column such as `class` or `label`".into()));
        }
        for (column, label) in &fields {
            if let Some(known) = super::known_labels(column).filter(|known| !known.contains(&label.as_str())) {
                return Err(wrong(format!("`{label}` is not a label of `{column}`; use one of {}", known.join(", "))));
            }
        }
        let context = Context { heading: heading.unwrap_or_default(), lead_in: lead_in.unwrap_or_default(), text };
        Ok(Example {
            context,
            document: document.or(doc).or(project).unwrap_or_else(|| format!("{name}:{line}")),
            labels: fields,
        })
    };
    let examples: Vec<Example> = records.into_iter().map(example).collect::<Result<_>>()?;
    if examples.is_empty() { Err(Error::input(name, "there is no example in it")) } else { Ok(examples) }
}

fn json_records(name: &str, source: &str) -> Result<Vec<Record>> {
    let record = |(index, line): (usize, &str)| {
        let fields: BTreeMap<String, serde_json::Value> =
            serde_json::from_str(line).map_err(|error| Error::input(format!("{name}:{}", index + 1), error))?;
        let plain = |value: serde_json::Value| match value {
            serde_json::Value::String(text) => text,
            serde_json::Value::Null => String::new(),
            serde_json::Value::Bool(flag) => u8::from(flag).to_string(),
            other => other.to_string(),
        };
        Ok((index + 1, fields.into_iter().map(|(key, value)| (key, plain(value))).collect()))
    };
    source.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).map(record).collect()
}

fn table_records(name: &str, source: &str) -> Result<Vec<Record>> {
    let header = source.lines().next().unwrap_or_default();
    let separator = [b'\t', b';'].into_iter().find(|&separator| header.contains(char::from(separator))).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .quoting(separator != b'\t')
        .trim(csv::Trim::All)
        .from_reader(source.as_bytes());
    let columns: Vec<String> =
        reader.headers().map_err(|error| Error::input(name, error))?.iter().map(str::to_lowercase).collect();
    let record = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(|error| Error::input(name, error))?;
        let line = record.position().map_or(0, |position| position.line() as usize);
        Ok((line, columns.iter().cloned().zip(record.iter().map(str::to_owned)).collect()))
    };
    reader
        .records()
        .filter(|record| !record.as_ref().is_ok_and(|record| record.iter().all(str::is_empty)))
        .map(record)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_are_refused_with_their_line() {
        let message = |source: &str| read_examples("f", source).unwrap_err().to_string();
        assert!(message("sentence,label\nHello,a\n").starts_with("f:2: the `text` column"));
        assert!(message("text,class\nHello,policy\nBye,polcy\n").starts_with("f:3: `polcy` is not a label"));
        assert!(message("{\"text\": \"Hello\"}\n").starts_with("f:1: there is no label"));
    }
}
