//! Changing one entry of a `.rules` file, and leaving the rest as its author wrote it.

use crate::policy::Span;

fn with_line_ends_of(file: &str, text: &str) -> String {
    if file.contains("\r\n") {
        text.replace('\n', "\r\n")
    } else {
        text.into()
    }
}

pub fn append(file: &str, entry: &str) -> String {
    let has_format = file
        .lines()
        .any(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let open_line = if file.is_empty() || file.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let format = if has_format {
        String::new()
    } else {
        format!("format {}\n", super::FORMAT)
    };
    file.to_owned() + &with_line_ends_of(file, &format!("{open_line}{format}\n{entry}\n"))
}

/// Puts `entry`, which may be empty, in place of the old one. Comments inside the old one move above it.
pub fn replace(file: &str, old: Span, entry: &str) -> String {
    let comments: String = file[old.range()]
        .lines()
        .filter_map(comment)
        .map(|comment| format!("{comment}\n"))
        .collect();
    let new = with_line_ends_of(file, (comments + entry).trim_end());
    let rest = if new.is_empty() {
        file[old.end..].trim_start_matches(['\r', '\n'])
    } else {
        &file[old.end..]
    };
    format!("{}{new}{rest}", &file[..old.start])
}

fn comment(line: &str) -> Option<&str> {
    let (mut closer, mut escaped) = (None, false);
    let start = line.char_indices().find(|&(_, letter)| {
        match (closer, letter) {
            _ if std::mem::take(&mut escaped) => {}
            (Some('"'), '\\') => escaped = true,
            (None, '"') => closer = Some('"'),
            (None, '“') => closer = Some('”'),
            (Some(wanted), _) if wanted == letter => closer = None,
            (None, '#') => return true,
            _ => {}
        }
        false
    });
    start.map(|(at, _)| line[at..].trim_end())
}
