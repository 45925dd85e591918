//! Labelled texts for training, from CSV, TSV or JSON Lines.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

/// Columns that are not labels.
const INPUTS: [&str; 10] = [
    "text",
    "hypothesis",
    "heading",
    "lead-in",
    "premise",
    "document",
    "doc",
    "project",
    "id",
    "genre",
];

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
    /// Its file and line.
    pub place: String,
    /// By column.
    pub labels: BTreeMap<String, String>,
}

impl Example {
    /// For training and for validation. One document in eight is held out, by the hash of its name.
    pub fn split(examples: &[Self]) -> Result<[Vec<&Self>; 2]> {
        let hash = |example: &Self| crate::files::sha256(&example.document);
        let lowest = examples.iter().map(hash).min();
        let is_held_out = |hash: String| {
            u8::from_str_radix(&hash[..2], 16).is_ok_and(|byte| byte % 8 == 0)
                || Some(hash) == lowest
        };
        let (dev, train): (Vec<&Self>, Vec<&Self>) = examples
            .iter()
            .partition(|example| is_held_out(hash(example)));
        if train.is_empty() {
            return Err(Error::input(
                "training data",
                "there are too few documents to keep some for validation; add more",
            ));
        }
        Ok([train, dev])
    }
}

pub type Record = (usize, BTreeMap<String, String>);

/// Each row's line, and its cells by column.
pub fn records(name: &str, source: &str) -> Result<Vec<Record>> {
    if source.trim_start().starts_with('{') {
        json_records(name, source)
    } else {
        table_records(name, source)
    }
}

pub fn read_examples(name: &str, source: &str) -> Result<Vec<Example>> {
    let example = |(line, mut fields): Record| {
        let wrong = |cause: String| Error::input(format!("{name}:{line}"), cause);
        // SNLI and MultiNLI have their own names for the columns, and columns that are no labels.
        if let Some(label) = fields.remove("gold_label") {
            let mut own = |column: &str| fields.remove(column).unwrap_or_default();
            fields = [
                ("premise".into(), own("sentence1")),
                ("text".into(), own("sentence2")),
                ("label".into(), label),
            ]
            .into();
        }
        let [
            text,
            hypothesis,
            heading,
            lead_in,
            premise,
            document,
            doc,
            project,
            ..,
        ] = INPUTS.map(|column| fields.remove(column).filter(|value| !value.is_empty()));
        let text = text
            .or(hypothesis)
            .ok_or_else(|| wrong("the `text` column is missing or empty".into()))?;
        fields.retain(|_, label| !label.is_empty());
        if fields.is_empty() {
            return Err(wrong(
                "there is no label; add a column such as `class` or `label`".into(),
            ));
        }
        for (column, label) in &fields {
            if let Some(known) =
                super::labels::known_labels(column).filter(|known| !known.contains(&label.as_str()))
            {
                return Err(wrong(format!(
                    "`{label}` is not a label of `{column}`; use one of {}",
                    known.join(", ")
                )));
            }
        }
        let context = Context {
            heading: heading.unwrap_or_default(),
            lead_in: lead_in.or(premise).unwrap_or_default(),
            text,
        };
        Ok(Example {
            context,
            document: document
                .or(doc)
                .or(project)
                .unwrap_or_else(|| format!("{name}:{line}")),
            place: format!("{name}:{line}"),
            labels: fields,
        })
    };
    let examples: Vec<Example> = records(name, source)?
        .into_iter()
        .filter(|(_, fields)| fields.get("gold_label").is_none_or(|label| label != "-"))
        .map(example)
        .collect::<Result<_>>()?;
    check_spellings(&examples)?;
    if examples.is_empty() {
        Err(Error::input(name, "there is no example in it"))
    } else {
        Ok(examples)
    }
}

/// "Policy." beside "policy" is a slip, and would be learned as a label of its own.
fn check_spellings(examples: &[Example]) -> Result<()> {
    let mut seen = BTreeMap::new();
    for (example, (column, label)) in examples
        .iter()
        .flat_map(|example| example.labels.iter().map(move |label| (example, label)))
    {
        let plain = label
            .nfkc()
            .collect::<String>()
            .trim_end_matches('.')
            .to_lowercase();
        let first = *seen.entry((column, plain)).or_insert(label);
        if first != label {
            return Err(Error::input(
                &example.place,
                format!("`{label}` is spelled `{first}` above; use one spelling"),
            ));
        }
    }
    Ok(())
}

fn json_records(name: &str, source: &str) -> Result<Vec<Record>> {
    let record = |(index, line): (usize, &str)| {
        let fields: BTreeMap<String, serde_json::Value> = serde_json::from_str(line)
            .map_err(|error| Error::input(format!("{name}:{}", index + 1), error))?;
        let plain = |value: serde_json::Value| match value {
            serde_json::Value::String(text) => text,
            serde_json::Value::Null => String::new(),
            serde_json::Value::Bool(flag) => u8::from(flag).to_string(),
            other => other.to_string(),
        };
        Ok((
            index + 1,
            fields
                .into_iter()
                .map(|(key, value)| (key.to_lowercase(), plain(value)))
                .collect(),
        ))
    };
    source
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty())
        .map(record)
        .collect()
}

fn table_records(name: &str, source: &str) -> Result<Vec<Record>> {
    // A spreadsheet may have a title above its header.
    let is_header = |line: &&str| {
        crate::lexicon::words(line)
            .iter()
            .any(|word| word == "text" || word == "hypothesis")
            && (line.contains([',', ';', '\t']) || !line.trim().contains(' '))
    };
    let above = source
        .lines()
        .take(10)
        .position(|line| is_header(&line))
        .unwrap_or(0);
    let source = source.splitn(above + 1, '\n').last().unwrap_or_default();
    let header = source.lines().next().unwrap_or_default();
    let separator = [b'\t', b';']
        .into_iter()
        .find(|&separator| header.contains(char::from(separator)))
        .unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .quoting(separator != b'\t')
        .trim(csv::Trim::All)
        .flexible(true)
        .from_reader(source.as_bytes());
    let columns: Vec<String> = reader
        .headers()
        .map_err(|error| Error::input(name, error))?
        .iter()
        .map(str::to_lowercase)
        .collect();
    let record = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(|error| Error::input(name, error))?;
        let line = record
            .position()
            .map_or(0, |position| position.line() as usize + above);
        if record
            .iter()
            .skip(columns.len())
            .any(|cell| !cell.is_empty())
        {
            return Err(Error::input(
                format!("{name}:{line}"),
                "the row has more cells than the header; put quotation marks around text with a separator in it",
            ));
        }
        Ok((
            line,
            columns
                .iter()
                .cloned()
                .zip(record.iter().map(str::to_owned))
                .collect(),
        ))
    };
    reader
        .records()
        .filter(|record| {
            !record
                .as_ref()
                .is_ok_and(|record| record.iter().all(str::is_empty))
        })
        .map(record)
        .collect()
}

pub fn read_example_files(paths: &[std::path::PathBuf]) -> Result<Vec<Example>> {
    let each = paths
        .iter()
        .map(|path| read_examples(&path.display().to_string(), &crate::files::read_text(path)?));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_are_refused_with_their_line() {
        let message = |source: &str| read_examples("f", source).unwrap_err().to_string();
        assert!(message("sentence,label\nHello,a\n").starts_with("f:2: the `text` column"));
        assert!(
            message("text,class\nHello,policy\nBye,polcy\n")
                .starts_with("f:3: `polcy` is not a label")
        );
        assert!(
            message("text,tone\nHello,mild\nBye,Mild.\n")
                .starts_with("f:3: `Mild.` is spelled `mild`")
        );
        assert!(message("{\"text\": \"Hello\"}\n").starts_with("f:1: there is no label"));
    }
}
