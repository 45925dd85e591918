//! Results to standard output; progress and diagnostics to standard error.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::TableFormat;
use crate::error::{Error, Result};
use crate::progress::Event;
use crate::report;

/// A reader that has gone, as `head` does, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::io("standard output")(error))
        }
        _ => Ok(()),
    }
}

/// Each row with its file and line. `-` is standard input.
pub fn read_json_lines<T: serde::de::DeserializeOwned>(
    path: &std::path::Path,
) -> Result<Vec<(String, T)>> {
    let text = if path.as_os_str() == "-" {
        std::io::read_to_string(std::io::stdin()).map_err(Error::io("standard input"))?
    } else {
        crate::files::read_text(path)?
    };
    let row = |(line, number): (&str, usize)| {
        let place = format!("{}:{number}", path.display());
        let row = serde_json::from_str(line).map_err(|error| {
            Error::input(
                &place,
                error.to_string().replace(" at line 1 column", " at column"),
            )
        })?;
        Ok((place, row))
    };
    text.trim_start_matches('\u{feff}')
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty())
        .map(row)
        .collect()
}

pub fn diagnose(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub fn print_json<T: serde::Serialize>(rows: impl IntoIterator<Item = T>) -> Result<()> {
    print(crate::engine::lines(rows))
}

/// The first row is the header.
pub fn print_table(rows: &[Vec<String>], format: TableFormat) -> Result<()> {
    match format {
        TableFormat::Table => print(report::aligned(rows)),
        TableFormat::Csv => print(report::csv(rows)),
        TableFormat::Json => print_json(rows.iter().skip(1).map(|row| {
            rows[0]
                .iter()
                .zip(row)
                .collect::<std::collections::BTreeMap<_, _>>()
        })),
        TableFormat::Xlsx if std::io::stdout().is_terminal() => Err(Error::Usage(
            "a workbook is not text; send it to a file with `> access.xlsx`".into(),
        )),
        TableFormat::Xlsx => {
            print(report::xlsx(rows).map_err(|error| Error::input("the workbook", error))?)
        }
    }
}

pub fn progress() -> impl Fn(Event<'_>) + Send + Sync {
    let current = Mutex::new(None::<ProgressBar>);
    move |event| {
        let Ok(mut current) = current.lock() else {
            return;
        };
        let (name, done, total, figures) = match event {
            Event::Note(line) => return diagnose(line),
            Event::Download { file, done, total } => (
                format!("downloading {file}"),
                done,
                total,
                "{bytes}/{total_bytes}",
            ),
            Event::Work { stage, done, total } => (stage.to_owned(), done, total, "{pos}/{len}"),
        };
        let bar = current.get_or_insert_with(|| {
            // A log shows no bar, but should say why the first run is slow.
            if matches!(event, Event::Download { .. }) && !std::io::stderr().is_terminal() {
                diagnose(&name);
            }
            let style =
                ProgressStyle::with_template(&format!("{{msg}} {{bar:30}} {figures} {{eta}}"))
                    .unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total).with_style(style).with_message(name)
        });
        bar.set_position(done);
        current
            .take_if(|_| done >= total)
            .iter()
            .for_each(ProgressBar::finish_and_clear);
    }
}
