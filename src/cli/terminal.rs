//! Results to standard output; progress and diagnostics to standard error.

use std::borrow::Cow;
use std::io::{IsTerminal, Write};
use std::sync::{LazyLock, Mutex};

use comfy_table::{ContentArrangement, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use regex::{Captures, Regex};
use terminal_size::Width;

use super::arguments::TableFormat;
use crate::{Error, Event, Result, read_text, render};

/// A table with more columns than have room for this many letters each is not wrapped.
const NARROWEST_COLUMN: usize = 10;

/// Spells out what a terminal would obey: control codes, and the marks that reorder a line. File names, terms and
/// servers' answers may hold them. The spelling is JSON's and Turtle's own, so those keep their meaning.
fn harmless(text: &str) -> Cow<'_, str> {
    static OBEYED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\r\n|[[\p{Cc}\u{202a}-\u{202e}\u{2066}-\u{2069}]--[\n\t]]")
            .expect("the pattern is valid")
    });
    OBEYED.replace_all(text, |found: &Captures| match &found[0] {
        "\r\n" => "\r\n".into(),
        other => other
            .chars()
            .map(|code| format!("\\u{:04x}", u32::from(code)))
            .collect::<String>(),
    })
}

/// Text for people. It is made harmless in a pipe too, since a log ends on a terminal.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match std::str::from_utf8(text.as_ref()) {
        Ok(text) => write(harmless(text).as_bytes()),
        Err(_) => write(text.as_ref()),
    }
}

/// A format for programs, which get its exact bytes.
pub fn print_data(bytes: impl AsRef<[u8]>) -> Result<()> {
    if std::io::stdout().is_terminal() {
        print(bytes)
    } else {
        write(bytes.as_ref())
    }
}

/// A reader that has gone, as `head` does, is no error.
fn write(bytes: &[u8]) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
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
        read_text(path)?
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
    let _ = writeln!(std::io::stderr(), "{}", harmless(line));
}

/// The arguments, or an exit with the usage. A shell's `*` can pass a file name that looks like an option.
pub fn arguments<T: clap::FromArgMatches>(command: clap::Command) -> T {
    let matches = command.try_get_matches();
    matches
        .and_then(|matches| T::from_arg_matches(&matches))
        .unwrap_or_else(|error| {
            let is_harmless = |word: &str| harmless(word) == word;
            if std::env::args_os().all(|word| is_harmless(&word.to_string_lossy())) {
                error.exit();
            }
            diagnose(error.to_string().trim_end());
            std::process::exit(error.exit_code())
        })
}

pub fn print_json<T: serde::Serialize>(rows: impl IntoIterator<Item = T>) -> Result<()> {
    print(render::json_lines(rows))
}

/// A table whose cells wrap within their columns. A pipe gets one line a row instead, for `grep`.
fn fitted(rows: &[Vec<String>], width: u16) -> String {
    if rows.first().map_or(0, Vec::len) * NARROWEST_COLUMN > width.into() {
        return render::aligned(rows);
    }
    let cell = |text: &String| harmless(&text.replace(char::is_control, " ")).into_owned();
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width)
        .add_rows(rows.iter().map(|row| row.iter().map(cell)));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt() + "\n"
}

/// The first row is the header.
pub fn print_table(rows: &[Vec<String>], format: TableFormat) -> Result<()> {
    match format {
        TableFormat::Table => match terminal_size::terminal_size_of(std::io::stdout()) {
            Some((Width(width), _)) => print(fitted(rows, width)),
            None => print(render::aligned(rows)),
        },
        TableFormat::Csv => print_data(render::csv(rows)),
        TableFormat::Json => print_json(rows.iter().skip(1).map(|row| {
            rows[0]
                .iter()
                .zip(row)
                .collect::<std::collections::BTreeMap<_, _>>()
        })),
        TableFormat::Xlsx if std::io::stdout().is_terminal() => Err(Error::Usage(
            "a workbook is not text; send it to a file with `> access.xlsx`".into(),
        )),
        TableFormat::Xlsx => print_data(render::xlsx(rows)?),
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
            ProgressBar::new(total)
                .with_style(style)
                .with_message(harmless(&name).into_owned())
        });
        bar.set_position(done);
        current
            .take_if(|_| done >= total)
            .iter()
            .for_each(ProgressBar::finish_and_clear);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_cell_wraps_within_its_column() {
        let rows = [
            ["role", "rule"],
            ["clerk", "may view\u{1b} the deeds of any sealed register"],
        ];
        assert_eq!(
            fitted(&rows.map(|row| row.map(String::from).into()), 30),
            "role   rule\nclerk  may view  the deeds\n       of any sealed\n       register\n"
        );
    }
}
